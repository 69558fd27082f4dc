//! The meshes and baked poses of the 3D view. The page only plays and cross-fades them.

use passerby_motion::{Character, CrowdMesh, Detail, Joint, Person, PoseTable, Skeleton, seed_of};
use serde::Serialize;

/// The gender, role and age of each figure. Those with no role take turns by gender.
const FIGURES: [(&str, &str, f32); 10] = [
    ("female", "", 28.0),
    ("male", "", 31.0),
    ("female", "", 44.0),
    ("male", "", 47.0),
    ("female", "", 22.0),
    ("male", "", 24.0),
    ("female", "", 66.0),
    ("male", "", 63.0),
    ("male", "officer", 38.0),
    ("male", "firefighter", 35.0),
];
const PLAIN_FIGURES: u64 = 8;
/// Each with its metres a second.
const GAITS: [(&str, f32); 3] = [("strolling", 0.6), ("walking", 1.34), ("running", 3.2)];
const STILL_POSTURES: [&str; 4] = ["sitting", "kneeling", "crouching", "lying"];
const MOVING_POSTURES: [&str; 2] = ["standing", "staggering"];
const GESTURES: [&str; 9] = ["talk", "wave", "point", "beckon", "radio", "play", "spray", "drink", "reach"];
const FRAMES: usize = 32;
const LOOP_SECONDS: f64 = 1.6;
/// Lengths go to the page in millimetres, and the parts of a turn in thousandths.
const THOUSAND: f32 = 1000.0;

/// Which figure stands for someone, and how tall it is beside an average adult.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Likeness(u8, f32);

impl Likeness {
    pub fn of(name: &str, role: &str, gender: &str, age: Option<f32>) -> Self {
        let (seed, age) = (seed_of(name), age.unwrap_or(Person::default().age));
        let drawn = (seed % PLAIN_FIGURES) as u8;
        let plain = match gender {
            "female" => drawn & !1,
            "male" => drawn | 1,
            _ => drawn,
        };
        let uniformed = FIGURES.iter().position(|figure| !role.is_empty() && figure.1 == role);
        let height = Person { seed, age, gender: gender.into(), role: role.into() }.height();
        Self(uniformed.map_or(plain, |at| at as u8), (100.0 * height / Person::default().height()).round() / 100.0)
    }
}

/// Whole numbers, vertex by vertex, since those deflate well.
#[derive(Serialize)]
struct Mesh {
    positions: Vec<i16>,
    /// In 15ths.
    normals: Vec<i8>,
    /// The square roots of linear values, in 255ths.
    colours: Vec<u8>,
    /// Two joints, and the first one's share in 15ths.
    joints: Vec<u8>,
    /// Each corner less the one before.
    corners: Vec<i32>,
}

#[derive(Serialize)]
struct Clip {
    name: &'static str,
    seconds: f64,
    metres: f32,
    frames: usize,
    /// For each frame and joint, a quaternion and a shift.
    poses: Vec<i16>,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    joints: usize,
    /// The first and last of the joints that turn with the gaze.
    head: [u8; 2],
    plain: u64,
    /// For each figure, from near and from further off.
    meshes: Vec<[Mesh; 2]>,
    clips: Vec<Clip>,
}

fn mesh(CrowdMesh { vertices, triangles }: CrowdMesh) -> Mesh {
    let mut last = 0;
    let step = |corner: u32| corner as i32 - std::mem::replace(&mut last, corner as i32);
    let each = || vertices.iter();
    Mesh {
        positions: each().flat_map(|it| (it.position * THOUSAND).round().to_array().map(|it| it as i16)).collect(),
        normals: each().flat_map(|it| (it.normal * 15.0).round().to_array().map(|it| it as i8)).collect(),
        colours: each().flat_map(|it| it.colour.to_array().map(|it| (it.sqrt() * 255.0) as u8)).collect(),
        joints: each().flat_map(|it| [it.joints[0], it.joints[1], (it.share * 15.0).round() as u8]).collect(),
        corners: triangles.into_iter().flatten().map(step).collect(),
    }
}

fn clip(name: &'static str, PoseTable { seconds, metres, frames }: PoseTable) -> Clip {
    let numbers = frames.iter().flatten().flat_map(|(turn, shift)| turn.to_array().into_iter().chain(shift.to_array()));
    Clip {
        name,
        seconds,
        metres,
        frames: frames.len(),
        poses: numbers.map(|it| (it * THOUSAND).round() as i16).collect(),
    }
}

fn clips(skeleton: &Skeleton) -> Vec<Clip> {
    let gaits = GAITS.map(|(name, speed)| clip(name, PoseTable::of_gait(skeleton, speed, FRAMES)));
    let posture = |name, frames| clip(name, PoseTable::of_posture(skeleton, name, LOOP_SECONDS, frames));
    let gestures = GESTURES.map(|name| clip(name, PoseTable::of_gesture(skeleton, name, LOOP_SECONDS, FRAMES)));
    let postures =
        STILL_POSTURES.map(|it| posture(it, 1)).into_iter().chain(MOVING_POSTURES.map(|it| posture(it, FRAMES)));
    gaits.into_iter().chain(postures).chain(gestures).collect()
}

impl Figures {
    pub fn bake() -> Self {
        let usual = Character::generate(&Person::default(), Detail::Low);
        let meshes = FIGURES.iter().zip(11..).map(|(&(gender, role, age), seed)| {
            let person = Person { seed, age, gender: gender.into(), role: role.into() };
            [Detail::Medium, Detail::Low].map(|detail| mesh(CrowdMesh::new(&person, detail, usual.skeleton())))
        });
        Self {
            joints: Joint::ALL.len(),
            head: [Joint::Head as u8, Joint::RightEye as u8],
            plain: PLAIN_FIGURES,
            meshes: meshes.collect(),
            clips: clips(usual.skeleton()),
        }
    }
}
