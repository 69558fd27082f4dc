//! Finding joints with no help from names: a body is two pairs of limbs that mirror each other, and a head.

use glam::{Affine3A, Vec3};

use super::joints::{NONE, Nodes};
use crate::{Joint, Side, Tree};

/// The share by which the limbs of a pair may differ.
const ALIKE: f32 = 0.08;
/// A node with more children than this is no part of a trunk.
const MOST_BRANCHES: usize = 24;

struct Limb {
    /// Its longest way to a tip.
    chain: Vec<usize>,
    /// Where in that its two longest bones in a row begin, and the shorter one's length.
    top: usize,
    length: f32,
}

struct Shape<'a> {
    tree: &'a Tree,
    world: &'a [Affine3A],
    /// For each node, the length of the longest way from its parent through it to a tip.
    reach: Vec<f32>,
}

impl Shape<'_> {
    fn at(&self, node: usize) -> Vec3 {
        self.world[node].translation.into()
    }

    fn chain(&self, first: usize) -> Vec<usize> {
        let next = |&node: &usize| {
            self.tree.children(node).iter().copied().max_by(|&a, &b| self.reach[a].total_cmp(&self.reach[b]))
        };
        std::iter::successors(Some(first), next).collect()
    }

    fn limb(&self, first: usize) -> Option<Limb> {
        let chain = self.chain(first);
        let shorter = |three: &[usize]| {
            self.at(three[0]).distance(self.at(three[1])).min(self.at(three[1]).distance(self.at(three[2])))
        };
        let (top, length) = chain.windows(3).map(shorter).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Limb { chain, top, length })
    }

    /// The two limbs of a node that are most alike, if any are.
    fn pair(&self, fork: usize) -> Option<[Limb; 2]> {
        let children =
            Some(self.tree.children(fork)).filter(|children| (2..=MOST_BRANCHES).contains(&children.len()))?;
        let mut limbs: Vec<Limb> = children.iter().filter_map(|&child| self.limb(child)).collect();
        let is_alike = |&(a, b): &(usize, usize)| {
            let (a, b) = (&limbs[a], &limbs[b]);
            a.top == b.top && a.chain.len() == b.chain.len() && (a.length - b.length).abs() < ALIKE * a.length
        };
        let pairs = (0..limbs.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(is_alike);
        let (a, b) = pairs.max_by(|a, b| limbs[a.0].length.total_cmp(&limbs[b.0].length))?;
        Some([limbs.remove(a), limbs.remove(b)])
    }
}

pub(super) fn find(tree: &Tree, world: &[Affine3A]) -> Option<Nodes> {
    let mut shape = Shape { tree, world, reach: vec![0.0; world.len()] };
    for node in tree.shallowest_first().rev() {
        let bone = tree.nodes()[node].parent.map_or(0.0, |parent| shape.at(parent).distance(shape.at(node)));
        shape.reach[node] = bone + tree.children(node).iter().map(|&child| shape.reach[child]).fold(0.0, f32::max);
    }
    let mut pairs: Vec<(usize, [Limb; 2])> =
        tree.shallowest_first().filter_map(|fork| Some((fork, shape.pair(fork)?))).collect();
    pairs.sort_by(|a, b| b.1[0].length.total_cmp(&a.1[0].length));
    pairs.truncate(2);
    pairs.sort_by_key(|pair| tree.ancestors(pair.0).count());
    let [(_, legs), (chest, arms)] = <[_; 2]>::try_from(pairs).ok()?;

    let middle = |pair: &[Limb; 2], along: usize| {
        shape.at(pair[0].chain[pair[0].top + along]).midpoint(shape.at(pair[1].chain[pair[1].top + along]))
    };
    let up = (middle(&arms, 0) - middle(&legs, 0)).try_normalize()?;
    // Toes show the front. Without them it is where glTF, or else Blender, has it.
    let toes =
        legs.iter().filter_map(|leg| Some(shape.at(*leg.chain.get(leg.top + 3)?) - shape.at(leg.chain[leg.top + 2])));
    let usual = if up.z.abs() > up.y.abs() { Vec3::NEG_Y } else { Vec3::Z };
    let ahead = toes.sum::<Vec3>().reject_from_normalized(up);
    let left = up.cross(if ahead.length() > 0.2 * legs[0].length { ahead } else { usual });

    let mut nodes = NONE;
    for (pair, is_arms) in [(&legs, false), (&arms, true)] {
        let leftness = |limb: &Limb| shape.at(limb.chain[limb.top + 1]).dot(left);
        for (limb, other) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
            let side = if leftness(limb) > leftness(other) { Side::Left } else { Side::Right };
            let joints = if is_arms { side.arm()[1..].to_vec() } else { side.leg().to_vec() };
            joints.into_iter().zip(&limb.chain[limb.top..]).for_each(|(joint, &node)| nodes[joint] = Some(node));
            if is_arms && limb.top > 0 {
                nodes[side.arm()[0]] = Some(limb.chain[0]);
            }
        }
    }
    let others = tree.children(chest).iter().filter(|&&child| arms.iter().all(|arm| arm.chain[0] != child));
    let height = |chain: &Vec<usize>| shape.at(chain[chain.len() - 1]).dot(up);
    let neck = others.map(|&child| shape.chain(child)).max_by(|a, b| height(a).total_cmp(&height(b)))?;
    // A head is where hair and eyes branch off, or else the last but for its tip.
    let branching = neck.iter().position(|&node| tree.children(node).len() > 1);
    nodes[Joint::Head] = Some(neck[branching.unwrap_or(if neck.len() > 2 { neck.len() - 2 } else { neck.len() - 1 })]);
    Some(nodes)
}
