//! Putting a model's meshes, materials and skins into a document.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::Document;
use super::document::{INDICES, VERTICES};
use crate::model::{Mesh, Primitive, Vertices};
use crate::{Model, Transform};

/// Where the document has what all who wear one model share.
#[derive(Debug)]
pub(crate) struct Shared {
    /// For each of the model's meshes, unless no part has it.
    pub meshes: Vec<Option<usize>>,
    /// An accessor for each of its skins.
    pub inverse_binds: Vec<usize>,
}

impl Document {
    pub fn share(&mut self, model: &Model, plain: usize) -> Shared {
        let (mut textures, mut materials) = (HashMap::new(), HashMap::new());
        let mut meshes = vec![None; model.meshes.len()];
        for part in &model.parts {
            if meshes[part.mesh].is_none() {
                let mut material = |document: &mut Self, material: Option<usize>| {
                    let Some(material) = material else { return plain };
                    *materials.entry(material).or_insert_with(|| {
                        let mut copy =
                            Value::Object(model.materials[material].as_object().cloned().unwrap_or_default());
                        document.adopt(&mut copy, model, &mut textures);
                        document.materials.push(&copy)
                    })
                };
                meshes[part.mesh] = Some(self.mesh(&model.meshes[part.mesh], &mut material));
            }
        }
        let binds = model.skins.iter().map(|skin| {
            let numbers: Vec<f32> =
                skin.inverse_binds.iter().flat_map(|&bind| Mat4::from(bind).to_cols_array()).collect();
            self.floats(&numbers, 16, None, false)
        });
        Shared { meshes, inverse_binds: binds.collect() }
    }

    /// Makes part of a material refer to this document's textures, and drops extensions that mean nothing here.
    fn adopt(&mut self, value: &mut Value, model: &Model, textures: &mut HashMap<u64, Option<usize>>) {
        let Some(object) = value.as_object_mut() else { return };
        object.retain(|key, value| {
            if key == "extensions" {
                let Some(extensions) = value.as_object_mut() else { return false };
                extensions.retain(|name, _| {
                    name == "KHR_texture_transform"
                        || name.starts_with("KHR_materials_") && name != "KHR_materials_variants"
                });
                self.extensions.extend(extensions.keys().cloned());
            } else if key.ends_with("Texture") {
                let texture = value["index"].as_u64();
                let Some(texture) =
                    texture.and_then(|at| *textures.entry(at).or_insert_with(|| self.texture(model, at)))
                else {
                    return false;
                };
                value["index"] = texture.into();
            }
            self.adopt(value, model, textures);
            key != "extras"
        });
    }

    fn texture(&mut self, model: &Model, index: u64) -> Option<usize> {
        let texture = model.textures.get(usize::try_from(index).ok()?)?;
        let (bytes, kind) = texture.image.as_ref()?;
        let view = self.view(bytes.iter().copied(), None);
        let mut copy = json!({ "source": self.images.push(&json!({ "bufferView": view, "mimeType": kind })) });
        texture.sampler.iter().for_each(|sampler| copy["sampler"] = self.samplers.push(sampler).into());
        Some(self.textures.push(&copy))
    }

    pub fn mesh(&mut self, mesh: &Mesh, material: &mut dyn FnMut(&mut Self, Option<usize>) -> usize) -> usize {
        let (mut written, mut primitives) = (HashMap::new(), Vec::new());
        for Primitive { vertices, triangles, material: own } in &mesh.primitives {
            let mut primitive = written.entry(Arc::as_ptr(vertices)).or_insert_with(|| self.vertices(vertices)).clone();
            primitive["indices"] = self.integers(triangles.as_flattened(), 1, INDICES, false).into();
            primitive["material"] = material(self, *own).into();
            primitives.push(primitive);
        }
        let mut copy = json!({ "name": mesh.name, "primitives": primitives });
        if !mesh.targets.is_empty() {
            let (names, weights): (Vec<String>, Vec<f32>) = mesh.targets.iter().cloned().unzip();
            (copy["weights"], copy["extras"]) = (json!(weights), json!({ "targetNames": names }));
        }
        self.meshes.push(&copy)
    }

    fn vectors(&mut self, vectors: &[Vec3], bounded: bool) -> Value {
        self.floats(&vectors.iter().flat_map(Vec3::to_array).collect::<Vec<_>>(), 3, VERTICES, bounded).into()
    }

    fn vertices(&mut self, vertices: &Vertices) -> Value {
        let mut attributes = json!({ "POSITION": self.vectors(&vertices.positions, true) });
        if !vertices.normals.is_empty() {
            attributes["NORMAL"] = self.vectors(&vertices.normals, false);
        }
        if !vertices.colours.is_empty() {
            let levels = vertices
                .colours
                .iter()
                .flat_map(|colour| colour.to_array().map(|level| (level * 65535.0 + 0.5) as u32));
            attributes["COLOR_0"] = self.integers(&levels.collect::<Vec<_>>(), 4, VERTICES, true).into();
        }
        for (set, points) in vertices.texture_points.iter().enumerate() {
            let numbers: Vec<f32> = points.iter().flat_map(|point| point.to_array()).collect();
            attributes[format!("TEXCOORD_{set}")] = self.floats(&numbers, 2, VERTICES, false).into();
        }
        if !vertices.influences.is_empty() {
            let influences = vertices.influences.as_flattened().iter();
            let (joints, weights): (Vec<u32>, Vec<f32>) =
                influences.map(|&(joint, weight)| (u32::from(joint), weight)).unzip();
            attributes["JOINTS_0"] = self.integers(&joints, 4, VERTICES, false).into();
            attributes["WEIGHTS_0"] = self.floats(&weights, 4, VERTICES, false).into();
        }
        let mut primitive = json!({ "attributes": attributes });
        if !vertices.targets.is_empty() {
            primitive["targets"] =
                vertices.targets.iter().map(|moves| json!({ "POSITION": self.vectors(moves, true) })).collect();
        }
        primitive
    }

    /// A node's JSON, without what is the default.
    pub fn node(name: &str, Transform { translation, rotation, scale }: Transform, children: Vec<usize>) -> Value {
        let mut node = json!({ "name": name });
        let given = [
            ("translation", translation != Vec3::ZERO, json!(translation.to_array())),
            ("rotation", rotation != glam::Quat::IDENTITY, json!(rotation.to_array())),
            ("scale", scale != Vec3::ONE, json!(scale.to_array())),
            ("children", !children.is_empty(), json!(children)),
        ];
        given.into_iter().filter(|it| it.1).for_each(|(key, _, value)| node[key] = value);
        node
    }
}

impl Model {
    /// About what [`Document::share`] adds.
    pub(crate) fn bytes(&self) -> u64 {
        let primitives = self.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let geometry = primitives.map(|Primitive { vertices, triangles, .. }| {
            let each = 56 + 8 * vertices.texture_points.len() + 12 * vertices.targets.len();
            vertices.positions.len() * each / Arc::strong_count(vertices) + 6 * triangles.len()
        });
        geometry
            .chain(self.textures.iter().flat_map(|texture| &texture.image).map(|image| image.0.len()))
            .sum::<usize>() as u64
    }
}
