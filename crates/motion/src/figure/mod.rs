//! The default characters: smooth, skinned people made from a few numbers.

mod body;
mod clothes;
mod face;
mod frame;
mod hair;
mod hands;
mod head;
mod looks;
mod mesher;
mod profile;

use glam::Affine3A;

use self::frame::Frame;
use self::looks::Looks;
use self::mesher::Mesher;
use crate::math::{along, chance, mix, ramp};
use crate::model::{Binding, Part, Skin};
use crate::{EXPRESSIONS, Model};

/// Metres at each age, between the sexes. Rounded from growth charts.
const HEIGHT_BY_AGE: [(f32, f32); 8] =
    [(0.0, 0.7), (2.0, 0.87), (5.0, 1.1), (10.0, 1.39), (14.0, 1.62), (18.0, 1.705), (55.0, 1.7), (90.0, 1.63)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// For close shots.
    High,
    Medium,
    /// For distant crowds: the face does not move.
    Low,
}

/// Who a character is to look like.
#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    /// Chooses their build, face, hair and clothes.
    pub seed: u64,
    /// Years.
    pub age: f32,
    /// `female` or `male`; any other word is between the two.
    pub gender: String,
    /// `officer`, `firefighter`, `teacher` and `student` have clothes of their own.
    pub role: String,
}

impl Default for Person {
    fn default() -> Self {
        Self { seed: 0, age: 35.0, gender: String::new(), role: String::new() }
    }
}

impl Person {
    /// Metres.
    pub fn height(&self) -> f32 {
        let own = chance(self.seed, 100) + chance(self.seed, 101) - 1.0;
        along(&HEIGHT_BY_AGE, self.years()) * (1.0 + 0.06 * own + 0.04 * self.grown() * (1.0 - 2.0 * self.feminine()))
    }

    fn years(&self) -> f32 {
        if self.age.is_nan() { Self::default().age } else { self.age.clamp(0.0, 120.0) }
    }

    fn feminine(&self) -> f32 {
        match self.gender.as_str() {
            "female" => 1.0,
            "male" => 0.0,
            _ => mix(0.3, 0.7, chance(self.seed, 102)),
        }
    }

    /// From 0 for a child to 1 for an adult.
    fn grown(&self) -> f32 {
        ramp(11.0, 19.0, self.years())
    }
}

pub(crate) fn model(person: &Person, detail: Detail) -> Model {
    let (frame, looks) = (Frame::new(person), Looks::new(person));
    let (head, mut mesher) = (head::Head::new(&frame, person), Mesher::new(detail));
    clothes::add(&mut mesher, &frame, &looks);
    hands::add(&mut mesher, &frame, &looks);
    head.add(&mut mesher, &looks);
    hair::add(&mut mesher, &head, &looks);
    let meshes = vec![mesher.into_mesh("body", Vec::new()), face::mesh(&head, &looks, detail)];

    let tree = frame.tree();
    let world = tree.world(&tree.rest());
    let inverse_binds =
        world.iter().map(|bone| Affine3A::from_translation(-glam::Vec3::from(bone.translation))).collect();
    let bind = |expression: usize| Binding { expression, mesh: 1, target: expression, weight: 1.0 };
    Model {
        skins: vec![Skin { joints: (0..world.len()).collect(), inverse_binds }],
        parts: [0, 1].map(|mesh| Part { node: 0, mesh, skin: Some(0) }).into(),
        bindings: (0..EXPRESSIONS.len().min(meshes[1].targets.len())).map(bind).collect(),
        meshes,
        tree,
        ..Model::default()
    }
}
