//! A model, fitted to be posed.

use std::sync::Arc;

use passerby_source::Problem;

use crate::figure::{self, Detail, Person};
use crate::rig::{Fit, Joints, Rig};
use crate::{Asset, Model, Skeleton, Stage};

/// Metres.
const USUAL_HEIGHT: f32 = 1.72;
/// Of JSON in a glTF file, for each node and for each channel.
const BYTES_OF_JSON: (u64, u64) = (200, 320);

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Character {
    pub(crate) model: Arc<Model>,
    pub(crate) rig: Arc<Rig>,
    fit: Arc<Fit>,
}

impl Character {
    /// The same person has the same skeleton and the same looks at every level of detail.
    pub fn generate(person: &Person, detail: Detail) -> Self {
        let (model, height) = (figure::model(person, detail), person.height());
        let fit = Fit::of_own(&model, height);
        Self { rig: Rig::new(&model.tree, &fit, height).into(), model: model.into(), fit: fit.into() }
    }

    /// Upright and as tall as an average adult, whatever the file's axes and units.
    pub fn from_asset(asset: &Asset) -> Result<Self, Problem> {
        if asset.model.parts.is_empty() {
            return Err(Problem::in_file(&asset.name, "it has no mesh, so it can be a clip but not a character"));
        }
        let fit = Fit::new(asset, Joints::find(asset)?, None)?;
        Ok(Self {
            model: asset.model.clone(),
            rig: Rig::new(&asset.model.tree, &fit, USUAL_HEIGHT).into(),
            fit: fit.into(),
        })
    }

    /// The same, so many metres tall.
    #[must_use]
    pub fn sized(&self, height: f32) -> Self {
        Self { rig: Rig::new(&self.model.tree, &self.fit, height).into(), ..self.clone() }
    }

    /// Its own proportions, so that a performance plants its own feet and reaches with its own arms.
    pub fn skeleton(&self) -> &Skeleton {
        &self.rig.skeleton
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Its height in the file's own units.
    pub fn own_height(&self) -> f32 {
        self.skeleton().height / self.rig.scale
    }

    /// Whether its face can show anything.
    pub fn has_expressions(&self) -> bool {
        !self.model.bindings.is_empty()
    }

    /// About how many bytes it takes on a [`Stage`]: once, for each person who wears it, and for each of their frames.
    /// The last is for someone who walks; fingers and faces add to it while they move.
    pub fn bytes(&self) -> [u64; 3] {
        let channels = self.rig.drive(&crate::Pose::default()).count() as u64;
        let each = BYTES_OF_JSON.0 * self.model.tree.nodes().len() as u64 + BYTES_OF_JSON.1 * channels;
        [self.model.bytes(), each, 16 * crate::JOINTS as u64 + 32]
    }

    /// As binary glTF, at rest.
    pub fn to_glb(&self, name: &str) -> Option<Vec<u8>> {
        let mut stage = Stage::new(0, 1.0);
        stage.add_person(name, self, None);
        stage.finish(name)
    }
}
