//! A file that says which node each joint is, for rigs in which that cannot be guessed.

use std::collections::BTreeMap;

use passerby_source::{Problem, Source, Span, Spanned};
use serde::Deserialize;

use super::joints::{NONE, Nodes};
use crate::{Joint, Tree};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a node's name in quotes, or its number")]
enum NodeName {
    Number(usize),
    Name(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MappingFile {
    #[serde(default, rename = "format")]
    _format: u32,
    joints: BTreeMap<String, Spanned<NodeName>>,
}

/// The default says nothing.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    source: Option<Source>,
    joints: Vec<(Joint, NodeName, Span)>,
}

impl Mapping {
    pub fn read(source: &Source) -> Result<Self, Problem> {
        source.check_format(FORMAT)?;
        let mut joints: Vec<(Joint, NodeName, Span)> = Vec::new();
        for (name, node) in source.toml::<MappingFile>().map_err(passerby_source::Problems::first)?.joints {
            let plain = name.replace(['_', ' ', '-'], "");
            let unknown = || source.problem(node.span(), format!("there is no joint called `{name}`"));
            let joint = Joint::ALL.into_iter().find(|joint| joint.name().eq_ignore_ascii_case(&plain));
            let joint = joint.ok_or_else(|| unknown().suggest(&plain, Joint::ALL.map(Joint::name)))?;
            if joints.iter().any(|known| known.0 == joint) {
                return Err(source.problem(node.span(), format!("{} is given twice", joint.name())));
            }
            joints.push((joint, node.get_ref().clone(), node.span()));
        }
        Ok(Self { source: Some(source.clone()), joints })
    }

    /// The file's text, if it came from one.
    pub fn text(&self) -> Option<&str> {
        self.source.as_ref().map(Source::text)
    }

    /// How many joints it names.
    pub fn count(&self) -> usize {
        self.joints.len()
    }

    pub(super) fn nodes(&self, tree: &Tree) -> Result<Nodes, Problem> {
        let (mut nodes, names) = (NONE, || tree.nodes().iter().map(|node| node.name.as_str()));
        let Some(source) = &self.source else { return Ok(nodes) };
        for (joint, given, span) in &self.joints {
            let refuse = |cause: String| source.problem(span.clone(), cause);
            let node = match given {
                NodeName::Number(number) if *number < tree.nodes().len() => *number,
                NodeName::Number(number) => return Err(refuse(format!("the rig has no node {number}"))),
                NodeName::Name(name) => names()
                    .position(|known| known == name)
                    .ok_or_else(|| refuse(format!("the rig has no node called `{name}`")).suggest(name, names()))?,
            };
            if nodes.0.contains(&Some(node)) {
                return Err(refuse("this node is given for two joints".into()));
            }
            nodes[*joint] = Some(node);
        }
        Ok(nodes)
    }
}
