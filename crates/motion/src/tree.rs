//! A hierarchy of named nodes, as a file has it.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Affine3A, Quat, Vec3};

use crate::math::roll;
use crate::{Joint, Side, Skeleton};

/// From the world, where z is up, to glTF's and BVH's, where y is. Blender's importers undo exactly this.
pub(crate) const TO_Y_UP: Quat = Quat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);

/// [`TO_Y_UP`], without rounding.
pub(crate) fn y_up(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, -vector.y)
}

/// From a body's own frame to that of a character in a file, who faces +z.
pub(crate) fn facing_z(vector: Vec3) -> Vec3 {
    Vec3::new(vector.y, vector.z, vector.x)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    children: Vec<Vec<usize>>,
    /// Shallowest first.
    order: Vec<usize>,
}

impl Tree {
    /// `None` if some node is its own ancestor, or has a parent that is not there.
    pub(crate) fn new(nodes: Vec<Node>) -> Option<Self> {
        let (mut children, mut order) = (vec![Vec::new(); nodes.len()], Vec::new());
        for (number, node) in nodes.iter().enumerate() {
            match node.parent {
                Some(parent) => children.get_mut(parent)?.push(number),
                None => order.push(number),
            }
        }
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(&children[node]);
            next += 1;
        }
        (order.len() == nodes.len()).then_some(Self { nodes, children, order })
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    pub(crate) fn shallowest_first(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.order.iter().copied()
    }

    /// From its parent up.
    pub(crate) fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// Shallowest first, without the node itself.
    pub fn descendants(&self, node: usize) -> Vec<usize> {
        let (mut found, mut next) = (self.children[node].clone(), 0);
        while let Some(&node) = found.get(next) {
            found.extend(&self.children[node]);
            next += 1;
        }
        found
    }

    pub(crate) fn is_under(&self, node: usize, ancestor: usize) -> bool {
        self.ancestors(node).any(|above| above == ancestor)
    }

    /// The deepest node that all are under.
    pub(crate) fn fork(&self, nodes: &[usize]) -> Option<usize> {
        self.ancestors(*nodes.first()?).find(|&above| nodes.iter().all(|&node| self.is_under(node, above)))
    }

    pub fn rest(&self) -> Vec<Transform> {
        self.nodes.iter().map(|node| node.rest).collect()
    }

    /// From each node's frame to the file's.
    pub fn world(&self, locals: &[Transform]) -> Vec<Affine3A> {
        let mut world = vec![Affine3A::IDENTITY; self.nodes.len()];
        for &node in &self.order {
            let Transform { translation, rotation, scale } = locals[node];
            let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            world[node] = self.nodes[node].parent.map_or(local, |parent| world[parent] * local);
        }
        world
    }
}

/// The turn of an arm that is `spread` radians out from hanging.
pub(crate) fn spread_arm(side: Side, spread: f32) -> Quat {
    roll(side.sign() * spread)
}

/// A node for each joint, in their order and with none turned, for a body whose arms are spread.
pub(crate) fn humanoid_nodes(skeleton: &Skeleton, spread: f32) -> Vec<Node> {
    let node = |joint: Joint| {
        let side = Side::BOTH.into_iter().find(|side| side.arm()[2..].contains(&joint));
        let offset = side.map_or(Quat::IDENTITY, |side| spread_arm(side, spread)) * skeleton.offsets[joint];
        let parent = joint.parent().map(|parent| parent as usize);
        Node { name: joint.name().into(), parent, rest: Transform::at(facing_z(offset)) }
    };
    Joint::ALL.map(node).into()
}
