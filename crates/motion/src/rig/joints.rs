//! Which node of a rig each joint is.

use passerby_source::Problem;

use super::names::{Label, Word};
use super::{names, shape};
use crate::{Asset, JOINTS, Joint, PerJoint, Side, Tree};

/// A rig is searched in time that grows with the square of this.
const MOST_NODES: usize = 3000;
const MOST_KNUCKLES: usize = 3;

pub(super) type Nodes = PerJoint<Option<usize>>;
pub(super) const NONE: Nodes = PerJoint([None; JOINTS]);

#[derive(Clone, Debug)]
pub(crate) struct Joints {
    pub nodes: Nodes,
    /// Each node of a finger: its side, its digit, and how many bend along that finger.
    pub knuckles: Vec<(usize, Side, usize, usize)>,
    found_by: &'static str,
}

fn missing(nodes: &Nodes) -> Vec<Joint> {
    let limbs =
        Side::BOTH.into_iter().flat_map(|side| side.arm().into_iter().skip(1).chain(side.leg().into_iter().take(3)));
    [Joint::Hips, Joint::Chest, Joint::Head].into_iter().chain(limbs).filter(|&joint| nodes[joint].is_none()).collect()
}

/// Adds the hips, the back and the neck from where the limbs and the head hang.
fn add_trunk(nodes: &mut Nodes, tree: &Tree, labels: &[Label]) {
    let fork = |joints: &[Joint]| tree.fork(&joints.iter().map(|&joint| nodes[joint]).collect::<Option<Vec<_>>>()?);
    let and_above = |node: usize| [node].into_iter().chain(tree.ancestors(node));
    let hips = fork(&[Joint::LeftUpperLeg, Joint::RightUpperLeg, Joint::Head]);
    let hips = hips.map(|fork| and_above(fork).take(3).find(|&node| labels[node].word == Word::Hip).unwrap_or(fork));
    let chest = fork(&[Joint::LeftUpperArm, Joint::RightUpperArm]);
    let chest = chest.and_then(|fork| and_above(fork).find(|&node| labels[node].word != Word::Neck));
    let mut fill = |joint: Joint, node: Option<usize>| {
        nodes[joint] = nodes[joint].or(node.filter(|&node| !nodes.0.contains(&Some(node))));
        nodes[joint]
    };
    let (hips, chest, head) = (fill(Joint::Hips, hips), fill(Joint::Chest, chest), fill(Joint::Head, None));
    let first_after = |from: Option<usize>, to: Option<usize>| {
        let (from, to) = from.zip(to).filter(|&(from, to)| tree.is_under(to, from))?;
        tree.ancestors(to).take_while(|&node| node != from).filter(|&node| labels[node].word != Word::Hip).last()
    };
    fill(Joint::Spine, first_after(hips, chest));
    fill(Joint::Neck, first_after(chest, head));
}

fn by_humanoid_map(map: &[(String, usize)]) -> Nodes {
    let find = |name: &str| map.iter().find(|bone| bone.0.eq_ignore_ascii_case(name)).map(|bone| bone.1);
    let mut nodes = PerJoint(Joint::ALL.map(|joint| find(joint.name())));
    nodes[Joint::Chest] = find("upperChest").or(nodes[Joint::Chest]).or_else(|| nodes[Joint::Spine].take());
    nodes
}

fn knuckles(nodes: &Nodes, tree: &Tree, labels: &[Label]) -> Vec<(usize, Side, usize, usize)> {
    let digit = |node: usize| if let Word::Finger(digit) = labels[node].word { Some(digit) } else { None };
    let mut found = Vec::new();
    for (side, hand) in Side::BOTH.into_iter().filter_map(|side| Some((side, nodes[side.arm()[3]]?))) {
        let is_free = |&node: &usize| digit(node).is_some() && !nodes.0.contains(&Some(node));
        let is_first =
            |&node: &usize| !tree.ancestors(node).take_while(|&above| above != hand).any(|above| is_free(&above));
        for first in tree.descendants(hand).into_iter().filter(is_free).filter(is_first) {
            let onward = std::iter::successors(Some(first), |&node| tree.children(node).iter().copied().find(is_free));
            let finger: Vec<usize> = onward.take(MOST_KNUCKLES).collect();
            for &node in &finger {
                if !found.iter().any(|known: &(usize, _, _, _)| known.0 == node) {
                    found.push((node, side, digit(first).unwrap_or(2), finger.len()));
                }
            }
        }
    }
    found
}

impl Joints {
    pub fn of_own(tree: &Tree) -> Self {
        let nodes = PerJoint(Joint::ALL.map(|joint| Some(joint as usize)));
        let labels: Vec<Label> = tree.nodes().iter().map(|node| Label::of(&node.name)).collect();
        Self { nodes, knuckles: knuckles(&nodes, tree, &labels), found_by: "" }
    }

    /// By VRM's humanoid map, the usual names, or else the shape of the rig. A mapping file has the last word.
    pub fn find(asset: &Asset) -> Result<Self, Problem> {
        let (model, tree) = (&*asset.model, &asset.model.tree);
        if tree.nodes().len() > MOST_NODES {
            return Err(Problem::in_file(
                &asset.name,
                format!("it has more than the {MOST_NODES} nodes that one rig may have"),
            ));
        }
        let mut labels: Vec<Label> = tree.nodes().iter().map(|node| Label::of(&node.name)).collect();
        // A mesh may be named after the part of the body that it shows.
        let is_joint = |node: usize| model.skins.iter().any(|skin| skin.joints.contains(&node));
        for part in model.parts.iter().filter(|part| !model.skins.is_empty() && !is_joint(part.node)) {
            labels[part.node].word = Word::Helper;
        }
        model.humanoid.iter().for_each(|(name, node)| labels[*node] = Label::of(name));

        let given = asset.mapping.nodes(tree)?;
        let completed = |mut nodes: Nodes| {
            for joint in Joint::ALL {
                let is_taken = nodes[joint].is_some()
                    && (given.0.contains(&nodes[joint]) || nodes.0[..joint as usize].contains(&nodes[joint]));
                nodes[joint] = given[joint].or(nodes[joint].filter(|_| !is_taken));
            }
            add_trunk(&mut nodes, tree, &labels);
            nodes
        };
        let (mut nodes, mut found_by) = match model.humanoid.is_empty() {
            true => (completed(names::find(tree, &labels)), "their names"),
            false => (completed(by_humanoid_map(&model.humanoid)), "its humanoid map"),
        };
        if !missing(&nodes).is_empty()
            && let Some(shaped) =
                shape::find(tree, &model.world(None)).map(completed).filter(|nodes| missing(nodes).is_empty())
        {
            (nodes, found_by) = (shaped, "the shape of the rig");
        }
        if !missing(&nodes).is_empty() {
            return Err(unplaced(asset, &nodes));
        }
        let found_by = if given == NONE { found_by } else { "its mapping file" };
        Ok(Self { nodes, knuckles: knuckles(&nodes, tree, &labels), found_by })
    }

    pub fn describe(&self, tree: &Tree) -> String {
        let line = |joint: Joint| match self.nodes[joint] {
            Some(node) if tree.nodes()[node].name.is_empty() => format!("\n{} = {node}", joint.name()),
            Some(node) => format!("\n{} = {:?}", joint.name(), tree.nodes()[node].name),
            None => format!("\n# {}: none, and none is needed", joint.name()),
        };
        let lines: String = Joint::ALL.map(line).concat();
        format!(
            "Joints were placed by {}, with {} in the fingers.\n\n[joints]{lines}",
            self.found_by,
            self.knuckles.len()
        )
    }
}

fn unplaced(asset: &Asset, nodes: &Nodes) -> Problem {
    let lacks = |joints: [Joint; 2]| joints.iter().all(|&joint| nodes[joint].is_none());
    let hinges = [("knees", Joint::LeftLowerLeg), ("elbows", Joint::LeftLowerArm)];
    let absent: Vec<&str> =
        hinges.iter().filter(|hinge| lacks([hinge.1, hinge.1.mirrored()])).map(|hinge| hinge.0).collect();
    let opening =
        if absent.is_empty() { String::new() } else { format!("no {} were found in this rig; ", absent.join(" or ")) };
    let joints: Vec<&str> = missing(nodes).into_iter().map(Joint::name).collect();
    let names = asset.model.tree.nodes().iter().enumerate().take(40);
    let names: Vec<String> = names
        .map(|(at, node)| if node.name.is_empty() { at.to_string() } else { node.name.escape_debug().to_string() })
        .collect();
    Problem::in_file(&asset.name, format!("{opening}these joints could not be placed: {}", joints.join(", "))).hint(
        format!(
            "if it has them, name them under [joints] in {}, as in {} = \"NODE\". Its nodes begin: {}",
            Asset::mapping_path(asset.name.as_ref()).display(),
            joints[0],
            names.join(", ")
        ),
    )
}
