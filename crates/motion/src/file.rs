//! A user's file of characters or motion, with all that it needs.

use std::io::Read;
use std::path::{Path, PathBuf};

use passerby_source::{MAX_FILE_BYTES, Problem, Source};

use crate::{Mapping, Model, bvh, gltf};

/// The endings of the files that are read.
pub const ENDINGS: [&str; 5] = ["bvh", "glb", "gltf", "vrm", "vrma"];

#[derive(Clone, Debug)]
pub struct Asset {
    /// For messages.
    pub name: String,
    pub model: std::sync::Arc<Model>,
    pub mapping: Mapping,
    /// The file, with any buffers and images that it led to put into it.
    pub bytes: Vec<u8>,
}

/// Takes its length from what is `left` of the limit.
fn read_bytes(path: &Path, left: &mut u64) -> Result<Vec<u8>, String> {
    let too_large = || format!("is beyond the limit of {} MiB", MAX_FILE_BYTES >> 20);
    let unreadable = |error: std::io::Error| format!("cannot be read: {error}");
    let about = std::fs::metadata(path).map_err(unreadable)?;
    if !about.is_file() {
        return Err("cannot be read: it is not a file".into());
    }
    *left = left.checked_sub(about.len()).ok_or_else(too_large)?;
    let mut bytes = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(about.len()).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

impl Asset {
    /// Where the mapping of the file at `path` is looked for: `hero.joints.toml` for `hero.glb`.
    pub fn mapping_path(path: &Path) -> PathBuf {
        path.with_extension("joints.toml")
    }

    /// With no `mapping` given, one beside the file is used.
    pub fn open(path: &Path, mapping: Option<&Path>) -> Result<Self, Problem> {
        let (name, mut left) = (path.display().to_string(), MAX_FILE_BYTES);
        let refuse = |cause: String| Problem::in_file(&name, cause);
        let bytes = read_bytes(path, &mut left).map_err(refuse)?;
        let beside = Self::mapping_path(path);
        let mapping = mapping.or(beside.exists().then_some(&beside));
        let mapping = mapping.map_or(Ok(Mapping::default()), |path| Mapping::read(&Source::read(path)?))?;
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if gltf::is_gltf(&bytes) {
            let needed = |needed: &str| {
                read_bytes(&path.with_file_name(needed), &mut left)
                    .map_err(|cause| format!("it needs `{needed}`, which {cause}"))
            };
            Self::from_gltf(&name, gltf::pack(&bytes, needed).map_err(refuse)?.into_owned(), mapping)
        } else if ending == "bvh" {
            Self::from_bvh(&Source::read_lossy(path)?, mapping)
        } else {
            let hint = "BVH, glTF 2 and VRM are read; Blender can convert FBX and others to .glb";
            Err(refuse("this is neither glTF nor a .bvh file".into()).hint(hint))
        }
    }

    /// Text or binary, that needs no other file.
    pub fn from_gltf(name: &str, bytes: Vec<u8>, mapping: Mapping) -> Result<Self, Problem> {
        Ok(Self { name: name.into(), model: gltf::read(name, &bytes)?.into(), mapping, bytes })
    }

    pub fn from_bvh(source: &Source, mapping: Mapping) -> Result<Self, Problem> {
        Ok(Self { name: source.name().into(), model: bvh::read(source)?.into(), mapping, bytes: source.text().into() })
    }

    /// Which node each joint was taken to be, and how that was found, in words.
    pub fn describe_joints(&self) -> Result<String, Problem> {
        crate::rig::Joints::find(self).map(|joints| joints.describe(&self.model.tree))
    }
}
