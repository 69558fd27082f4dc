//! A simulation as one file that stands alone: its scene's files and its world, in compressed CBOR.

use std::io::Read;
use std::path::Path;

use ciborium::Value;
use passerby_sim::{Files, Scene, World};
use passerby_source::{Problem, Problems, Source};
use serde::{Deserialize, Serialize};

use super::setup::options;
use super::{Settings, Simulation};

/// A file starts with these bytes, and then one for its format.
const MARK: &[u8] = b"passerby save ";
const FORMAT: u8 = 1;
/// Quick enough to save during a game.
const COMPRESSION: i32 = 1;
/// Unpacked. It is far above what the most people take.
const MOST_BYTES: u64 = 16 << 30;

/// The world follows it.
#[derive(Serialize, Deserialize)]
struct Saved {
    title: String,
    /// Each file's key, its name in errors, and its text.
    files: Vec<(String, String, String)>,
}

impl Simulation {
    /// All that is needed to go on exactly as this would, but for the [`Settings`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        let scene = self.world.scene();
        let files = scene.files().all().map(|(key, source)| (key.into(), source.name().into(), source.text().into()));
        let write = || {
            let mut packer = zstd::Encoder::new([MARK, &[FORMAT]].concat(), COMPRESSION)?;
            packer.include_checksum(true)?;
            ciborium::into_writer(&Saved { title: scene.title.clone(), files: files.collect() }, &mut packer)
                .map_err(std::io::Error::other)?;
            self.world.save(&mut packer)?;
            packer.finish()
        };
        write().map_err(|error| Problem::new(format!("cannot save: {error}")))
    }

    /// Stories start afresh from here.
    pub fn from_bytes(bytes: &[u8], Settings { threads, explains, registry }: Settings) -> Result<Self, Problems> {
        let packed = match bytes.strip_prefix(MARK) {
            Some([FORMAT, packed @ ..]) => packed,
            Some([format, ..]) => {
                return Err(Problem::new(format!(
                    "this save has format {format}, and this release reads format {FORMAT}"
                ))
                .into());
            }
            _ => return Err(Problem::new("this is not a saved simulation").into()),
        };
        let damaged = |cause: &dyn std::fmt::Display| Problem::new(format!("the save is damaged: {cause}"));
        let mut whole = Vec::new();
        zstd::Decoder::new(packed)
            .and_then(|unpacker| unpacker.take(MOST_BYTES).read_to_end(&mut whole))
            .map_err(|error| damaged(&error))?;
        let mut rest = &whole[..];
        let saved: Value = ciborium::from_reader(&mut rest).map_err(|error| damaged(&error))?;
        let Saved { title, files } = saved.deserialized().map_err(|error| damaged(&error))?;
        let files = files.into_iter().map(|(key, name, text)| (key, Source::new(name, text)));
        let mut scene = Scene::load(Files::stored(files), registry)?;
        scene.title = title;
        Ok(Self::of(World::load(scene.into(), rest, &options(threads))?, explains))
    }

    /// A file that is there is replaced only once the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Problem> {
        passerby_record::folder::write_whole(path.as_ref().to_owned(), &self.to_bytes()?)
    }

    /// A file from [`save`](Self::save), or a run folder where it ended.
    pub fn load(path: impl AsRef<Path>, settings: Settings) -> Result<Self, Problems> {
        let path = path.as_ref();
        if path.is_dir() {
            let world = passerby_record::last_world(path, settings.threads, settings.registry)?;
            return Ok(Self::of(world, settings.explains));
        }
        let bytes = std::fs::read(path)
            .map_err(|error| Problem::in_file(path.display(), format!("cannot be read: {error}")))?;
        let located = |problem: Problem| match problem.file.is_empty() {
            true => Problem { file: path.display().to_string(), ..problem },
            false => problem,
        };
        Self::from_bytes(&bytes, settings).map_err(|problems| Problems(problems.0.into_iter().map(located).collect()))
    }
}
