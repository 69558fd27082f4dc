//! The layers of a drawing, for someone who is about to map them.

use std::collections::BTreeMap;

use crate::Drawing;

/// The tags that name a layer, the usual one first.
const KEYS: [&str; 5] = ["layer", "class", "type", "kind", "category"];

impl Drawing {
    /// Each layer's name, and how many figures are on it.
    pub fn layers(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        let names = self.features.iter().filter_map(|it| KEYS.iter().find_map(|key| self.tags[it.tags].get(key)));
        names.for_each(|name| *counts.entry(name).or_default() += 1);
        counts
    }
}
