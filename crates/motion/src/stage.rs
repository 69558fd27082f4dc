//! People, props and scenery, gathered into one binary glTF file with one animation.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Weak};

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::gltf::{Document, List, Shared};
use crate::tree::{TO_Y_UP, y_up};
use crate::{Character, Model, Pose, Solid, Transform};

/// The format counts its length in 32 bits.
pub const MOST_GLB_BYTES: u64 = u32::MAX as u64;
/// Values that differ by less than this are one.
const SAME: f32 = 2e-5;

/// Something's part in the animation.
#[derive(Clone, Debug)]
pub struct Take<T> {
    /// The frame of its first entry.
    pub first: usize,
    /// One for each frame, with whether it is seen then. Before and after them it is not.
    pub frames: Vec<(T, bool)>,
}

#[derive(Debug)]
pub struct Stage {
    document: Document,
    frames: usize,
    fps: f64,
    /// The material of whatever has only colours.
    plain: usize,
    shared: Vec<(Weak<Model>, Arc<Shared>)>,
    /// The accessors of runs of frames, by the first and the count.
    times: HashMap<(usize, usize), usize>,
    credits: BTreeSet<String>,
}

impl Stage {
    pub fn new(frames: usize, fps: f64) -> Self {
        let mut materials = List::default();
        let surface = json!({ "metallicFactor": 0, "roughnessFactor": 0.8 });
        let plain = materials.push(&json!({ "name": "Painted", "pbrMetallicRoughness": surface, "doubleSided": true }));
        let mut document = Document::default();
        document.materials = materials;
        Self { document, frames, fps, plain, shared: Vec::new(), times: HashMap::new(), credits: BTreeSet::new() }
    }

    /// A node of this name goes along the floor with them, and holds their skeleton. With no take they are at rest.
    pub fn add_person(&mut self, name: &str, character: &Character, take: Option<&Take<Pose>>) {
        let (model, rig) = (&character.model, &character.rig);
        let shared = self.share(model);
        let (nodes, first) = (model.tree.nodes(), self.document.nodes.count);
        let mut meshes = vec![None; nodes.len()];
        for part in model.parts.iter().filter(|part| part.skin.is_none()) {
            meshes[part.node] = shared.meshes[part.mesh];
        }
        for (number, (node, mesh)) in nodes.iter().zip(meshes).enumerate() {
            let children = model.tree.children(number).iter().map(|child| first + child).collect();
            let mut node = Document::node(rig.name_of(number).unwrap_or(&node.name), node.rest, children);
            mesh.into_iter().for_each(|mesh| node["mesh"] = mesh.into());
            self.document.nodes.push(&node);
        }
        let tops = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).map(|node| first + node).collect();
        let start = take.and_then(|take| take.frames.first()).map_or(Vec3::ZERO, |frame| y_up(frame.0.ground));
        let holder = self.add_root(&Document::node(
            name,
            Transform { scale: Vec3::splat(rig.scale), ..Transform::at(start) },
            tops,
        ));

        let mut skins = HashMap::new();
        for part in &model.parts {
            // glTF ignores the place of a skinned mesh's node, and wants it to have no parent.
            let node = part.skin.map_or(first + part.node, |skin| {
                let skin = *skins.entry(skin).or_insert_with(|| {
                    let joints: Vec<usize> = model.skins[skin].joints.iter().map(|joint| first + joint).collect();
                    let binds = shared.inverse_binds[skin];
                    self.document.skins.push(&json!({ "name": name, "joints": joints, "inverseBindMatrices": binds }))
                });
                let name = format!("{name} {}", model.meshes[part.mesh].name);
                self.add_root(&json!({ "name": name, "mesh": shared.meshes[part.mesh], "skin": skin }))
            });
            take.into_iter().for_each(|take| self.animate_face(node, model, part.mesh, take));
        }

        let Some(take) = take.filter(|take| !take.frames.is_empty()) else { return };
        self.show(holder, rig.scale, take);
        self.translate(holder, take.first, take.frames.iter().map(|frame| y_up(frame.0.ground)), true);
        let driven: Vec<_> = take.frames.iter().map(|frame| rig.drive(&frame.0).collect::<Vec<_>>()).collect();
        for (at, &(node, _, moved)) in driven[0].iter().enumerate() {
            self.rotate(first + node, take.first, driven.iter().map(|frame| frame[at].1), true);
            if moved.is_some() {
                self.translate(first + node, take.first, driven.iter().filter_map(|frame| frame[at].2), true);
            }
        }
    }

    /// Returns its number, or `None` for an empty one.
    pub fn add_shape(&mut self, name: &str, solid: Solid) -> Option<usize> {
        let plain = self.plain;
        solid.into_mesh(name).map(|mesh| self.document.mesh(&mesh, &mut |_, _| plain))
    }

    /// With no take it stays at the origin.
    pub fn add_prop(&mut self, name: &str, shape: usize, take: Option<&Take<(Vec3, Quat)>>) {
        let turned = |turn: Quat| (TO_Y_UP * turn * TO_Y_UP.conjugate()).normalize();
        let (at, turn) =
            take.and_then(|take| take.frames.first()).map_or((Vec3::ZERO, Quat::IDENTITY), |frame| frame.0);
        let mut node =
            Document::node(name, Transform { rotation: turned(turn), ..Transform::at(y_up(at)) }, Vec::new());
        node["mesh"] = shape.into();
        let node = self.add_root(&node);
        let Some(take) = take else { return };
        self.show(node, 1.0, take);
        if take.frames.iter().any(|frame| frame.0 != (at, turn)) {
            self.translate(node, take.first, take.frames.iter().map(|frame| y_up(frame.0.0)), false);
            self.rotate(node, take.first, take.frames.iter().map(|frame| turned(frame.0.1)), false);
        }
    }

    /// The binary data added since the last call. The file is the [`head`](Self::head), and then all of these in order.
    pub fn take_binary(&mut self) -> Vec<u8> {
        self.document.take_binary()
    }

    /// `None` if the file would be longer than [`MOST_GLB_BYTES`]. `extras` goes in its `asset`.
    pub fn head(&self, title: &str, extras: Value) -> Option<Vec<u8>> {
        let mut asset = json!({ "version": "2.0", "generator": "Passerby", "extras": extras });
        if !self.credits.is_empty() {
            asset["copyright"] =
                format!("Characters: {}", Vec::from_iter(self.credits.iter().cloned()).join("; ")).into();
        }
        self.document.head(title, &asset)
    }

    /// The whole file, if none of it has been taken.
    pub fn finish(mut self, title: &str) -> Option<Vec<u8>> {
        Some([self.head(title, json!({}))?, self.take_binary()].concat())
    }

    fn add_root(&mut self, node: &Value) -> usize {
        let node = self.document.nodes.push(node);
        self.document.roots.push(node);
        node
    }

    fn share(&mut self, model: &Arc<Model>) -> Arc<Shared> {
        self.shared.retain(|known| known.0.strong_count() > 0);
        if let Some(known) = self.shared.iter().find(|known| known.0.as_ptr() == Arc::as_ptr(model)) {
            return known.1.clone();
        }
        self.credits.extend(model.copyright.clone());
        let shared = Arc::new(self.document.share(model, self.plain));
        self.shared.push((Arc::downgrade(model), shared.clone()));
        shared
    }

    /// glTF has no visibility, so what is not there has no size.
    fn show<T>(&mut self, node: usize, scale: f32, take: &Take<T>) {
        let is_seen =
            |frame: usize| frame.checked_sub(take.first).and_then(|at| take.frames.get(at)).is_some_and(|it| it.1);
        let changes = (take.first..=take.first + take.frames.len()).filter(|&frame| (1..self.frames).contains(&frame));
        let keys: Vec<usize> =
            [0].into_iter().chain(changes.filter(|&frame| is_seen(frame) != is_seen(frame - 1))).collect();
        if keys.len() > 1 || !is_seen(0) {
            let sizes: Vec<f32> =
                keys.iter().flat_map(|&frame| [if is_seen(frame) { scale } else { 0.0 }; 3]).collect();
            let times = self.times_of(&keys);
            self.channel(node, "scale", times, &sizes, "STEP");
        }
    }

    fn animate_face(&mut self, node: usize, model: &Model, mesh: usize, take: &Take<Pose>) {
        let bindings: Vec<_> = model.bindings.iter().filter(|binding| binding.mesh == mesh).collect();
        if bindings.is_empty() || take.frames.is_empty() {
            return;
        }
        let weights = take.frames.iter().flat_map(|(pose, _)| {
            let mut weights: Vec<f32> = model.meshes[mesh].targets.iter().map(|target| target.1).collect();
            for binding in &bindings {
                weights[binding.target] =
                    (weights[binding.target] + binding.weight * pose.face[binding.expression]).min(1.0);
            }
            weights
        });
        self.curve(node, "weights", take.first, &weights.collect::<Vec<_>>(), model.meshes[mesh].targets.len(), false);
    }

    fn translate(&mut self, node: usize, first: usize, places: impl Iterator<Item = Vec3>, dense: bool) {
        self.curve(node, "translation", first, &places.flat_map(|at| at.to_array()).collect::<Vec<_>>(), 3, dense);
    }

    fn rotate(&mut self, node: usize, first: usize, turns: impl Iterator<Item = Quat>, dense: bool) {
        // Programs that interpolate the four numbers one by one need each on the same side as the last.
        let near = turns.scan(Quat::IDENTITY, |last, turn| {
            *last = if last.dot(turn) < 0.0 { -turn } else { turn }.normalize();
            Some(last.to_array())
        });
        self.curve(node, "rotation", first, &near.flatten().collect::<Vec<_>>(), 4, dense);
    }

    /// One that never changes has one key. Otherwise a `dense` one has a key in every frame, and any other has none
    /// while it holds still.
    fn curve(&mut self, node: usize, path: &str, first: usize, numbers: &[f32], width: usize, dense: bool) {
        let count = numbers.len() / width;
        let value = |frame: usize| &numbers[frame * width..][..width];
        let is_same = |a: usize, b: usize| value(a).iter().zip(value(b)).all(|(a, b)| (a - b).abs() < SAME);
        let is_constant = (1..count).all(|frame| is_same(0, frame));
        if dense && !is_constant {
            let times = match self.times.get(&(first, count)) {
                Some(&times) => times,
                None => self.times_of(&Vec::from_iter(first..first + count)),
            };
            self.times.insert((first, count), times);
            return self.channel(node, path, times, numbers, "LINEAR");
        }
        let mut keys = vec![0];
        for frame in (1..count).filter(|_| !is_constant) {
            if frame + 1 == count || !is_same(keys[keys.len() - 1], frame + 1) || !is_same(frame, frame + 1) {
                keys.push(frame);
            }
        }
        let times = self.times_of(&keys.iter().map(|key| first + key).collect::<Vec<_>>());
        self.channel(node, path, times, &keys.into_iter().flat_map(value).copied().collect::<Vec<_>>(), "LINEAR");
    }

    fn times_of(&mut self, frames: &[usize]) -> usize {
        let times: Vec<f32> = frames.iter().map(|&frame| (frame as f64 / self.fps) as f32).collect();
        self.document.floats(&times, 1, None, true)
    }

    fn channel(&mut self, node: usize, path: &str, times: usize, numbers: &[f32], interpolation: &str) {
        let width = match path {
            "weights" => 1,
            "rotation" => 4,
            _ => 3,
        };
        let values = self.document.floats(numbers, width, None, false);
        let curve =
            self.document.curves.push(&json!({ "input": times, "output": values, "interpolation": interpolation }));
        self.document.channels.push(&json!({ "sampler": curve, "target": { "node": node, "path": path } }));
    }
}
