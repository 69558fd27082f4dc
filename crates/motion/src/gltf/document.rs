//! A binary glTF file in the making. Its JSON is kept as text, and its binary data can be taken away as it grows.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Value, json};

use super::container::head;

pub(super) const VERTICES: Option<u32> = Some(34962);
pub(super) const INDICES: Option<u32> = Some(34963);

#[derive(Debug, Default)]
pub(crate) struct List {
    text: String,
    pub count: usize,
}

impl List {
    /// Returns its index.
    pub fn push(&mut self, item: &Value) -> usize {
        let _ = write!(self.text, "{}{item}", if self.count == 0 { "" } else { "," });
        self.count += 1;
        self.count - 1
    }
}

#[derive(Debug, Default)]
pub(crate) struct Document {
    pub nodes: List,
    pub roots: Vec<usize>,
    pub meshes: List,
    pub skins: List,
    pub materials: List,
    pub textures: List,
    pub images: List,
    pub samplers: List,
    /// Of its one animation.
    pub channels: List,
    pub curves: List,
    pub extensions: BTreeSet<String>,
    accessors: List,
    views: List,
    /// What has not been taken yet, and the length of all of it.
    binary: Vec<u8>,
    length: u64,
}

fn shape(width: usize) -> &'static str {
    ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4")
}

impl Document {
    pub(super) fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": self.binary.len() - start });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.length += (self.binary.len() - start) as u64;
        self.views.push(&view)
    }

    /// Positions and times must be `bounded`.
    pub fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>, bounded: bool) -> usize {
        let view = self.view(numbers.iter().flat_map(|number| number.to_le_bytes()), target);
        let mut accessor =
            json!({ "bufferView": view, "componentType": 5126, "count": numbers.len() / width, "type": shape(width) });
        if bounded {
            let bound = |pick: fn(f32, f32) -> f32| -> Value {
                (0..width)
                    .map(|axis| numbers[axis..].iter().step_by(width).copied().reduce(pick).map(f64::from))
                    .collect()
            };
            (accessor["min"], accessor["max"]) = (bound(f32::min), bound(f32::max));
        }
        self.accessors.push(&accessor)
    }

    /// In two bytes each, or four for indices that need them.
    pub(super) fn integers(&mut self, numbers: &[u32], width: usize, target: Option<u32>, normalized: bool) -> usize {
        let is_wide = target == INDICES && numbers.iter().any(|&number| number >= u32::from(u16::MAX));
        let (size, code) = if is_wide { (4, 5125) } else { (2, 5123) };
        let view = self.view(numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(size)), target);
        let mut accessor =
            json!({ "bufferView": view, "componentType": code, "count": numbers.len() / width, "type": shape(width) });
        if normalized {
            accessor["normalized"] = true.into();
        }
        self.accessors.push(&accessor)
    }

    pub fn take_binary(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.binary)
    }

    /// All of the file that comes before its binary data; `None` if the whole is too long for the format.
    pub fn head(&self, title: &str, asset: &Value) -> Option<Vec<u8>> {
        let mut text = format!(r#"{{"asset":{asset}"#);
        if !self.roots.is_empty() {
            let _ = write!(text, r#","scene":0,"scenes":[{}]"#, json!({ "name": title, "nodes": self.roots }));
        }
        let lists = [
            ("nodes", &self.nodes),
            ("meshes", &self.meshes),
            ("skins", &self.skins),
            ("materials", &self.materials),
            ("textures", &self.textures),
            ("images", &self.images),
            ("samplers", &self.samplers),
            ("accessors", &self.accessors),
            ("bufferViews", &self.views),
        ];
        // glTF allows no empty list.
        for (name, list) in lists.into_iter().filter(|list| list.1.count > 0) {
            let _ = write!(text, r#","{name}":[{}]"#, list.text);
        }
        if self.channels.count > 0 {
            let (name, channels, curves) = (json!(title), &self.channels.text, &self.curves.text);
            let _ = write!(text, r#","animations":[{{"name":{name},"channels":[{channels}],"samplers":[{curves}]}}]"#);
        }
        if !self.extensions.is_empty() {
            let _ = write!(text, r#","extensionsUsed":{}"#, json!(self.extensions));
        }
        if self.length > 0 {
            let _ = write!(text, r#","buffers":[{{"byteLength":{}}}]"#, self.length);
        }
        head((text + "}").as_bytes(), self.length)
    }
}
