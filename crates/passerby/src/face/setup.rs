//! Putting a scene together, and starting it.

use std::fmt::Write;
use std::path::Path;

use passerby_sim::{Files, Options, Registry, Scene, World};
use passerby_source::{Problem, Problems, Source};
use passerby_space::Shape;

use super::Simulation;

/// A scene that has not started.
#[derive(Debug)]
pub struct Setup {
    files: Files,
    seed: Option<u64>,
}

/// How to run. Only the registry can change what happens.
pub struct Settings {
    /// 0 uses every core, and 1 only the caller's thread.
    pub threads: usize,
    /// Whether to keep what [`Simulation::why`] needs.
    pub explains: bool,
    /// The cues, primitives and models that library files may use.
    pub registry: Registry,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 0, explains: true, registry: Registry::standard() }
    }
}

pub(super) fn options(threads: usize) -> Options {
    Options { threads, journal: true, ..Options::default() }
}

impl Setup {
    /// A scene file, a folder that holds `scene.toml`, or the name of a shipped scene.
    pub fn open(scene: impl AsRef<Path>) -> Result<Self, Problem> {
        Ok(Self { files: Files::open(scene)?, seed: None })
    }

    /// A scene from its TOML. A file that it names and that is not [supplied](Self::file) is read from the working folder.
    pub fn from_text(scene: &str) -> Self {
        Self { files: Files::in_folder(Source::new("scene.toml", scene), Path::new("")), seed: None }
    }

    /// In place of the scene's own.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.seed = Some(seed);
        self
    }

    /// As `--set KEY=VALUE` does.
    pub fn set(&mut self, assignment: &str) -> Result<&mut Self, Problem> {
        self.files.set(assignment).map(|()| self)
    }

    /// Supplies a file that the scene names: a plan, people, a behaviour or a network.
    pub fn file(&mut self, path: &str, text: &str) -> &mut Self {
        self.files.supply(path, text);
        self
    }

    /// Supplies the `.wkt` plan at `path` as navigation triangles, seen from above. A mesh that was baked for an agent
    /// stops short of the walls by `agent_radius` metres, which are given back.
    pub fn triangles(
        &mut self,
        path: &str,
        vertices: &[[f64; 2]],
        triangles: &[[u32; 3]],
        agent_radius: f64,
    ) -> Result<&mut Self, Problem> {
        let shape =
            Shape::from_triangles(vertices, triangles, agent_radius).map_err(|cause| Problem::in_file(path, cause))?;
        let mut wkt = String::new();
        for rings in shape.outline() {
            let ring =
                |ring: &Vec<[f64; 2]>| ring.iter().map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join(", ");
            _ = writeln!(wkt, "POLYGON (({}))", rings.iter().map(ring).collect::<Vec<_>>().join("), ("));
        }
        Ok(self.file(path, &wkt))
    }

    /// Checks the scene, and brings in everyone who is due at time 0.
    pub fn start(self, Settings { threads, explains, registry }: Settings) -> Result<Simulation, Problems> {
        let scene = Scene::load(self.files, registry)?;
        let seed = self.seed.unwrap_or(scene.seed);
        Ok(Simulation::of(World::new(scene.into(), seed, &options(threads))?, explains))
    }
}
