//! The parts of glTF's JSON that are read. No index in them is trusted.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

macro_rules! objects {
    ($($name:ident { $($(#[$more:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$more])* pub $field: $type,)* }
    )*};
}

pub(super) type Attributes = BTreeMap<String, usize>;

objects! {
    Root {
        asset: Asset,
        extensions_required: Vec<String>,
        extensions: Value,
        buffers: Vec<Buffer>,
        buffer_views: Vec<View>,
        accessors: Vec<Accessor>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Value>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Value>,
    }
    Asset { version: String, copyright: Option<String> }
    Buffer { uri: Option<String> }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: Option<usize> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
    }
    Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<f32>, extras: Value }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extras: Value,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Sampler> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    Sampler { input: usize, output: usize, interpolation: String }
    Texture { source: Option<usize>, sampler: Option<usize> }
    Image { uri: Option<String>, buffer_view: Option<usize> }
}
