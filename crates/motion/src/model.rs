//! What a file of characters or motion holds, checked and decoded.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use crate::{Transform, Tree};

/// Each list is empty, or as long as the positions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vertices {
    pub positions: Vec<Vec3>,
    /// Unit vectors.
    pub normals: Vec<Vec3>,
    /// Linear, from 0 to 1.
    pub colours: Vec<Vec4>,
    pub texture_points: Vec<Vec<Vec2>>,
    /// Joints of a skin, with weights that add up to 1.
    pub influences: Vec<[(u16, f32); 4]>,
    /// For each morph target, how far each vertex moves.
    pub targets: Vec<Vec<Vec3>>,
}

/// The four strongest of any influences, merged and scaled as glTF requires.
pub(crate) fn strongest(influences: impl IntoIterator<Item = (u16, f32)>) -> [(u16, f32); 4] {
    let mut merged: Vec<(u16, f32)> = Vec::new();
    for (joint, weight) in influences.into_iter().filter(|influence| influence.1 > 1e-5) {
        match merged.iter_mut().find(|known| known.0 == joint) {
            Some(known) => known.1 += weight.min(1e6),
            None => merged.push((joint, weight.min(1e6))),
        }
    }
    merged.sort_by(|a, b| b.1.total_cmp(&a.1));
    merged.resize(4, (0, 0.0));
    let sum = merged.iter().map(|influence| influence.1).sum::<f32>().max(1e-9);
    let mut four: [(u16, f32); 4] = std::array::from_fn(|at| (merged[at].0, merged[at].1 / sum));
    four[0].1 = 1.0 - (four[1].1 + four[2].1 + four[3].1);
    four
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Primitive {
    /// Primitives often share them.
    pub vertices: Arc<Vertices>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
    /// The name and the resting weight of each morph target, which every primitive has.
    pub targets: Vec<(String, f32)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_binds: Vec<Affine3A>,
}

/// A mesh at a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub node: usize,
    pub mesh: usize,
    pub skin: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    /// PNG or JPEG, with its media type. `None` is any other kind, which is left out.
    pub image: Option<(Arc<[u8]>, &'static str)>,
    pub sampler: Option<serde_json::Value>,
}

/// How much of a morph target one of the [`EXPRESSIONS`](crate::EXPRESSIONS) is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    pub expression: usize,
    pub mesh: usize,
    pub target: usize,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    /// At least one, and never falling.
    pub times: Arc<[f32]>,
    /// As many for each time; three times as many if `cubic`.
    pub values: Vec<f32>,
    pub stepped: bool,
    pub cubic: bool,
}

#[derive(Clone, Debug)]
pub struct Animation {
    pub name: String,
    pub(crate) channels: Vec<Channel>,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub tree: Tree,
    pub animations: Vec<Animation>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) parts: Vec<Part>,
    /// As glTF has them.
    pub(crate) materials: Vec<serde_json::Value>,
    pub(crate) textures: Vec<Texture>,
    /// VRM's name for each of these nodes.
    pub(crate) humanoid: Vec<(String, usize)>,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) copyright: Option<String>,
}

/// In the file's frame, with linear colours that leave out any texture.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub colours: [Vec3; 3],
}

impl Channel {
    /// As section 3.11 and appendix C of the glTF specification have it.
    fn sample(&self, time: f32, into: &mut Vec<f32>) {
        let next = self.times.partition_point(|&key| key <= time);
        let (before, after) = (next.max(1) - 1, next.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let t = if span > 0.0 && !self.stepped { (time - self.times[before]) / span } else { 0.0 };
        let runs = if self.cubic { 3 } else { 1 };
        let width = self.values.len() / self.times.len() / runs;
        let run = |key: usize, run: usize| &self.values[(key * runs + run) * width..][..width];
        into.clear();
        if self.cubic {
            let (held, rest) = (crate::math::ease(t), 1.0 - t);
            let [from, out, arriving, to] = [run(before, 1), run(before, 2), run(after, 0), run(after, 1)];
            let tangents = |at: usize| span * t * rest * (rest * out[at] - t * arriving[at]);
            into.extend((0..width).map(|at| crate::math::mix(from[at], to[at], held) + tangents(at)));
        } else if self.property == Property::Rotation {
            into.extend(rotation(run(before, 0)).slerp(rotation(run(after, 0)), t).to_array());
        } else {
            into.extend(run(before, 0).iter().zip(run(after, 0)).map(|(&from, &to)| crate::math::mix(from, to, t)));
        }
    }
}

pub(crate) fn rotation(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}

impl Animation {
    /// The times of its first key and its last.
    pub fn span(&self) -> [f32; 2] {
        let keys =
            || self.channels.iter().flat_map(|channel| [channel.times[0], channel.times[channel.times.len() - 1]]);
        [keys().reduce(f32::min).unwrap_or(0.0), keys().reduce(f32::max).unwrap_or(0.0)]
    }

    /// Changes the transforms that it animates.
    pub fn apply(&self, time: f32, locals: &mut [Transform]) {
        let mut numbers = Vec::new();
        for channel in self.channels.iter().filter(|channel| channel.property != Property::Weights) {
            channel.sample(time, &mut numbers);
            let local = &mut locals[channel.node];
            match channel.property {
                Property::Translation => local.translation = Vec3::from_slice(&numbers),
                Property::Rotation => local.rotation = rotation(&numbers),
                _ => local.scale = Vec3::from_slice(&numbers),
            }
        }
    }
}

impl Model {
    /// From each node's frame to the file's, at a time of an animation or else at rest.
    pub fn world(&self, moment: Option<(&Animation, f32)>) -> Vec<Affine3A> {
        let mut locals = self.tree.rest();
        moment.into_iter().for_each(|(animation, time)| animation.apply(time, &mut locals));
        self.tree.world(&locals)
    }

    /// Where a part's vertices are, and their normals if they have any.
    pub(crate) fn deformed(
        &self,
        part: &Part,
        vertices: &Vertices,
        world: &[Affine3A],
        weights: &[f32],
    ) -> Vec<[Vec3; 2]> {
        let skin = part.skin.map(|skin| &self.skins[skin]);
        let joints: Vec<Affine3A> = skin
            .iter()
            .flat_map(|skin| skin.joints.iter().zip(&skin.inverse_binds))
            .map(|(&node, bind)| world[node] * *bind)
            .collect();
        let vertex = |at: usize| {
            let morphs = vertices.targets.iter().zip(weights).map(|(target, weight)| target[at] * *weight);
            let position = vertices.positions[at] + morphs.sum::<Vec3>();
            let normal = vertices.normals.get(at).copied().unwrap_or_default();
            let by = |to: &Affine3A| [to.transform_point3(position), to.transform_vector3(normal)];
            match vertices.influences.get(at).filter(|_| skin.is_some()) {
                None => by(&world[part.node]),
                Some(influences) => influences.iter().fold([Vec3::ZERO; 2], |sum, &(joint, weight)| {
                    let moved = by(&joints[usize::from(joint)]);
                    [sum[0] + moved[0] * weight, sum[1] + moved[1] * weight]
                }),
            }
        };
        (0..vertices.positions.len()).map(vertex).collect()
    }

    /// Everything that there is to draw, morphed and skinned.
    pub fn triangles(&self, moment: Option<(&Animation, f32)>) -> Vec<Triangle> {
        let (world, mut triangles) = (self.world(moment), Vec::new());
        for part in &self.parts {
            let mesh = &self.meshes[part.mesh];
            let mut weights: Vec<f32> = mesh.targets.iter().map(|target| target.1).collect();
            if let Some((animation, time)) = moment {
                let morphs = |channel: &&Channel| (channel.node, channel.property) == (part.node, Property::Weights);
                animation.channels.iter().filter(morphs).for_each(|channel| channel.sample(time, &mut weights));
            }
            for Primitive { vertices, triangles: corners, material } in &mesh.primitives {
                let deformed = self.deformed(part, vertices, &world, &weights);
                let factor =
                    material.map(|material| &self.materials[material]["pbrMetallicRoughness"]["baseColorFactor"]);
                let tint = Vec3::from([0, 1, 2].map(|at| factor.and_then(|it| it[at].as_f64()).unwrap_or(1.0) as f32));
                triangles.extend(corners.iter().map(|corners| Triangle {
                    corners: corners.map(|at| deformed[at as usize][0]),
                    normals: corners.map(|at| deformed[at as usize][1].normalize_or_zero()),
                    colours:
                        corners.map(|at| vertices.colours.get(at as usize).map_or(tint, |it| it.truncate() * tint)),
                }));
            }
        }
        triangles
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().flat_map(|part| &self.meshes[part.mesh].primitives).map(|it| it.triangles.len()).sum()
    }
}
