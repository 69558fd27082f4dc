//! From the bytes of a file that needs no other, to a [`Model`].

use std::collections::HashSet;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};
use passerby_source::Problem;

use super::accessor::Buffers;
use super::container::{embedded, media_type, split};
use super::schema::{self, Root};
use super::{Refusal, item, meshes, vrm};
use crate::model::{Channel, Mesh, Part, Property, Skin, Texture, rotation};
use crate::{Animation, Model, Node, Transform, Tree};

/// Those that a file may require, besides the ones for materials. Any other changes how its data is stored.
const UNDERSTOOD: [&str; 4] = ["KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_punctual", "VRM"];

pub(crate) fn read(name: &str, bytes: &[u8]) -> Result<Model, Problem> {
    let refuse = |cause: Refusal| Problem::in_file(name, cause);
    let (json, binary) = split(bytes).map_err(refuse)?;
    let root: Root = serde_json::from_slice(json).map_err(|error| Problem {
        line: (!bytes.starts_with(b"glTF")).then_some(error.line()),
        ..refuse(format!("this is not glTF 2: {error}"))
    })?;
    if !root.asset.version.starts_with("2.") {
        return Err(refuse("this is not glTF 2: its `asset.version` does not say so".into()));
    }
    let is_understood =
        |name: &str| name.starts_with("KHR_materials_") || UNDERSTOOD.iter().any(|it| name.starts_with(it));
    if let Some(extension) = root.extensions_required.iter().find(|name| !is_understood(name)) {
        let problem = refuse(format!("it requires the extension {extension}, which is not supported"));
        return Err(problem.hint("export it again without compression, and with PNG or JPEG textures"));
    }
    Buffers::new(&root, binary, bytes.len()).and_then(|buffers| model(&root, &buffers)).map_err(refuse)
}

fn model(root: &Root, buffers: &Buffers) -> Result<Model, Refusal> {
    let (tree, meshes) = (tree(&root.nodes)?, meshes::read(root, buffers)?);
    let skins = root.skins.iter().map(|it| skin(it, root, buffers)).collect::<Result<Vec<_>, _>>()?;
    let mut parts = Vec::new();
    for (number, node) in root.nodes.iter().enumerate() {
        if let Some(mesh) = node.mesh {
            parts.extend(part(Part { node: number, mesh, skin: node.skin }, &meshes, &skins, buffers)?);
        }
    }
    let animations = root.animations.iter().map(|it| animation(it, root, buffers));
    Ok(Model {
        animations: animations.collect::<Result<_, _>>()?,
        materials: root.materials.clone(),
        textures: textures(root, buffers)?,
        humanoid: vrm::humanoid(root)?,
        bindings: vrm::bindings(root, &meshes),
        copyright: root.asset.copyright.clone().or_else(|| vrm::credit(root)),
        tree,
        meshes,
        skins,
        parts,
    })
}

fn tree(given: &[schema::Node]) -> Result<Tree, Refusal> {
    let mut nodes = Vec::new();
    for (number, node) in given.iter().enumerate() {
        let (scale, turn, translation) = match node.matrix {
            Some(matrix) => Mat4::from_cols_array(&matrix).to_scale_rotation_translation(),
            None => {
                let turn = rotation(&node.rotation.unwrap_or_default());
                (node.scale.map_or(Vec3::ONE, Vec3::from), turn, node.translation.into())
            }
        };
        if !(scale.is_finite() && translation.is_finite()) {
            return Err(format!("node {number} is at no finite place"));
        }
        let rest = Transform { translation, rotation: rotation(&turn.to_array()), scale };
        nodes.push(Node { name: node.name.clone(), parent: None, rest });
    }
    for (parent, node) in given.iter().enumerate() {
        for &child in &node.children {
            item(&nodes, child, "node")?;
            if nodes[child].parent.replace(parent).is_some() {
                return Err(format!("node {child} has two parents"));
            }
        }
    }
    Tree::new(nodes).ok_or_else(|| "a node is its own ancestor".into())
}

fn skin(skin: &schema::Skin, root: &Root, buffers: &Buffers) -> Result<Skin, Refusal> {
    skin.joints.iter().try_for_each(|&joint| item(&root.nodes, joint, "node").map(drop))?;
    let mut inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => buffers.each(accessor, &[16], |matrix| Affine3A::from_mat4(Mat4::from_cols_slice(matrix)))?,
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    if skin.joints.is_empty() || inverse_binds.len() < skin.joints.len() {
        return Err("a skin has no joints, or fewer bind matrices than joints".into());
    }
    if skin.joints.iter().collect::<HashSet<_>>().len() < skin.joints.len() {
        return Err("a skin lists a joint twice".into());
    }
    inverse_binds.truncate(skin.joints.len());
    Ok(Skin { joints: skin.joints.clone(), inverse_binds })
}

/// `None` if there is nothing to draw. A skin that its mesh does not use is dropped.
fn part(part: Part, meshes: &[Mesh], skins: &[Skin], buffers: &Buffers) -> Result<Option<Part>, Refusal> {
    let primitives = &item(meshes, part.mesh, "mesh")?.primitives;
    buffers.spend(primitives.iter().map(|primitive| primitive.vertices.positions.len() / 4 + 1).sum())?;
    let skin = part.skin.filter(|_| primitives.iter().all(|primitive| !primitive.vertices.influences.is_empty()));
    if let Some(skin) = skin {
        let joints = item(skins, skin, "skin")?.joints.len();
        let mut influences = primitives.iter().flat_map(|primitive| primitive.vertices.influences.as_flattened());
        if influences.any(|influence| usize::from(influence.0) >= joints) {
            return Err("a vertex follows a joint that its skin lacks".into());
        }
    }
    Ok((!primitives.is_empty()).then_some(Part { skin, ..part }))
}

fn animation(animation: &schema::Animation, root: &Root, buffers: &Buffers) -> Result<Animation, Refusal> {
    let mut channels = Vec::new();
    for channel in &animation.channels {
        let (node, property, width) = match (channel.target.node, channel.target.path.as_str()) {
            (Some(node), "translation") => (node, Property::Translation, 3),
            (Some(node), "rotation") => (node, Property::Rotation, 4),
            (Some(node), "scale") => (node, Property::Scale, 3),
            (Some(node), "weights") => (node, Property::Weights, 1),
            _ => continue,
        };
        item(&root.nodes, node, "node")?;
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        let (times, values) = (buffers.read(sampler.input, &[1])?.0, buffers.read(sampler.output, &[width])?.0);
        let cubic = sampler.interpolation == "CUBICSPLINE";
        let expected = times.len() * width * if cubic { 3 } else { 1 };
        let fits = if width == 1 { values.len().is_multiple_of(expected) } else { values.len() == expected };
        if times.is_empty() || !fits || !times.is_sorted() {
            return Err(format!("the keys of node {node} do not fit their times, or are out of order"));
        }
        channels.push(Channel {
            node,
            property,
            times: times.into(),
            values,
            stepped: sampler.interpolation == "STEP",
            cubic,
        });
    }
    Ok(Animation { name: animation.name.clone(), channels })
}

fn textures(root: &Root, buffers: &Buffers) -> Result<Vec<Texture>, Refusal> {
    let image = |image: &schema::Image| {
        let bytes: Arc<[u8]> = match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                buffers.view(view).and_then(|bytes| buffers.spend(bytes.len()).map(|()| bytes.into()))?
            }
            (None, uri) => embedded(uri.as_deref().unwrap_or_default())?.into(),
        };
        Ok(media_type(&bytes).map(|kind| (bytes, kind)))
    };
    let images = root.images.iter().map(image).collect::<Result<Vec<_>, Refusal>>()?;
    let texture = |texture: &schema::Texture| {
        Ok(Texture {
            image: texture.source.map(|source| item(&images, source, "image")).transpose()?.cloned().flatten(),
            sampler: texture.sampler.map(|sampler| item(&root.samplers, sampler, "sampler")).transpose()?.cloned(),
        })
    };
    root.textures.iter().map(texture).collect()
}
