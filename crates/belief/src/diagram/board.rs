//! The parts of a diagram, for a program that draws its own.

use crate::{Answer, Network, NodeId};

/// What one state of a node shows.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct StateBar {
    /// From 0 to 1.
    pub length: f64,
    /// Empty if nothing is known.
    pub figure: String,
    pub is_best_option: bool,
}

impl Network {
    pub fn state_bars(&self, answer: &Answer, node: NodeId) -> Vec<StateBar> {
        let bar = |super::Bar { length, figure, is_best_option }| StateBar { length, figure, is_best_option };
        super::bars(self, answer, node).into_iter().map(bar).collect()
    }

    /// A centre for each node, with parents above their children, given each one's width and height in pixels.
    pub fn arranged(&self, size: impl Fn(NodeId) -> [f64; 2]) -> Vec<[f64; 2]> {
        super::layered(self, &self.ids().map(size).collect::<Vec<_>>())
    }
}
