//! k nearest neighbours, in a k-d tree whose dimensions are known only at run time and whose search does not allocate.

use std::cmp::Ordering;

use super::{Sample, mean, tame};
use crate::{MAX_FEATURES, MAX_NEIGHBOURS};

/// Points in a leaf. Their distances are summed side by side, in the same order at any SIMD width.
const LEAF: usize = 32;
/// In standard deviations: added to a distance before it is inverted to a weight.
const NEAR: f32 = 0.01;
/// A feature that varies less than this counts as constant.
const LEAST_SPREAD: f64 = 1e-6;
/// In standard deviations. The squares of [`MAX_FEATURES`] such distances still have a finite sum.
const FARTHEST: f32 = 1e17;

#[derive(Clone, Copy, Debug)]
struct Axis {
    feature: usize,
    mean: f32,
    per_deviation: f32,
}

impl Axis {
    fn place(&self, features: &[f32]) -> f32 {
        ((tame(features[self.feature]) - self.mean) * self.per_deviation).clamp(-FARTHEST, FARTHEST)
    }
}

#[derive(Clone, Copy, Debug)]
enum Node {
    /// The lower side is the next node.
    Split { axis: usize, at: f32, upper: usize },
    /// Where its rows start.
    Leaf(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Neighbours {
    axes: Vec<Axis>,
    nodes: Vec<Node>,
    /// For each leaf a row of ratings, and then a row for each axis. Empty places are infinitely far.
    rows: Vec<[f32; LEAF]>,
    count: usize,
}

/// Squared distances and ratings, nearest first.
type Nearest = [(f32, f32)];

/// One sample for each place, with the mean of its ratings, in an order that does not depend on the given one.
/// Otherwise a state that was rated often would fill the neighbourhood with an arbitrary few of its ratings.
fn merged<'a>(samples: &[Sample<'a>], features: &[usize]) -> Vec<Sample<'a>> {
    let order = |a: &Sample, b: &Sample| {
        let mut orders = features.iter().map(|&at| a.features[at].partial_cmp(&b.features[at]));
        orders.find_map(|order| order.filter(|order| order.is_ne())).unwrap_or(Ordering::Equal)
    };
    let mut sorted = samples.to_vec();
    sorted.sort_unstable_by(|a, b| order(a, b).then_with(|| a.value.total_cmp(&b.value)));
    let places = sorted.chunk_by(|a, b| order(a, b).is_eq());
    places.map(|alike| Sample { value: mean(alike.iter().map(|it| it.value)) as f32, ..alike[0] }).collect()
}

/// Inlined into the search, this is not vectorised.
#[inline(never)]
fn add_squares(sums: &mut [f32; LEAF], rows: &[[f32; LEAF]], place: &[f32]) {
    for (row, own) in rows.iter().zip(place) {
        sums.iter_mut().zip(row).for_each(|(sum, other)| *sum += (other - own) * (other - own));
    }
}

impl Neighbours {
    /// There must be a sample.
    pub fn fit(samples: &[Sample], features: &[usize], count: usize) -> Self {
        let mut points = merged(samples, features);
        let axis = |&feature: &usize| {
            let centre = mean(points.iter().map(|it| it.features[feature])) as f32;
            let offsets = points.iter().map(|it| it.features[feature] - centre);
            let deviation = mean(offsets.map(|offset| offset * offset)).sqrt();
            (deviation > LEAST_SPREAD).then(|| Axis { feature, mean: centre, per_deviation: deviation.recip() as f32 })
        };
        let axes = features.iter().filter_map(axis).collect();
        let mut tree = Self { axes, nodes: Vec::new(), rows: Vec::new(), count: count.min(points.len()) };
        if tree.axes.is_empty() {
            (points, tree.count) = (merged(samples, &[]), 1);
        }
        tree.grow(&mut points);
        tree
    }

    fn grow(&mut self, points: &mut [Sample]) {
        if points.len() <= LEAF {
            self.nodes.push(Node::Leaf(self.rows.len()));
            self.rows.push(std::array::from_fn(|at| points.get(at).map_or(0.0, |point| point.value)));
            self.rows.extend(self.axes.iter().map(|axis| {
                std::array::from_fn(|at| points.get(at).map_or(f32::INFINITY, |point| axis.place(point.features)))
            }));
            return;
        }
        let extent = |axis: &Axis| {
            let places = points.iter().map(|point| point.features[axis.feature]);
            let (least, most) = places.fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it), most.max(it)));
            (most - least) * axis.per_deviation
        };
        let widest = self.axes.iter().map(extent).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let axis = widest.map_or(0, |(axis, _)| axis);
        let feature = self.axes[axis].feature;
        points.sort_by(|a, b| a.features[feature].total_cmp(&b.features[feature]));
        let (lower, upper) = points.split_at_mut(points.len().div_ceil(LEAF) / 2 * LEAF);
        let (node, at) = (self.nodes.len(), self.axes[axis].place(upper[0].features));
        self.nodes.push(Node::Leaf(0));
        self.grow(lower);
        self.nodes[node] = Node::Split { axis, at, upper: self.nodes.len() };
        self.grow(upper);
    }

    /// `gaps` is how far `place` lies outside the node's box along each axis, and `least` the sum of their squares.
    fn search(&self, node: usize, place: &[f32], gaps: &mut [f32], least: f32, nearest: &mut Nearest) {
        let last = nearest.len() - 1;
        match self.nodes[node] {
            Node::Split { axis, at, upper } => {
                let (gap, before) = (place[axis] - at, gaps[axis]);
                let (near, far) = if gap < 0.0 { (node + 1, upper) } else { (upper, node + 1) };
                self.search(near, place, gaps, least, nearest);
                let least = least - before * before + gap * gap;
                if least < nearest[last].0 {
                    gaps[axis] = gap;
                    self.search(far, place, gaps, least, nearest);
                    gaps[axis] = before;
                }
            }
            Node::Leaf(first) => {
                let mut distances = [0.0; LEAF];
                add_squares(&mut distances, &self.rows[first + 1..], place);
                for (&distance, &value) in distances.iter().zip(&self.rows[first]) {
                    if distance < nearest[last].0 {
                        let mut at = last;
                        while at > 0 && distance < nearest[at - 1].0 {
                            nearest[at] = nearest[at - 1];
                            at -= 1;
                        }
                        nearest[at] = (distance, value);
                    }
                }
            }
        }
    }

    pub fn predict(&self, features: &[f32]) -> f32 {
        let place = &mut [0.0; MAX_FEATURES][..self.axes.len()];
        place.iter_mut().zip(&self.axes).for_each(|(own, axis)| *own = axis.place(features));
        let nearest = &mut [(f32::INFINITY, 0.0); MAX_NEIGHBOURS][..self.count];
        self.search(0, place, &mut [0.0; MAX_FEATURES], 0.0, nearest);
        let (sum, whole) = nearest.iter().fold((0.0, 0.0), |(sum, whole), &(distance, value)| {
            let weight = (distance.sqrt() + NEAR).recip();
            (sum + weight * value, whole + weight)
        });
        sum / whole
    }

    pub fn features(&self) -> impl Iterator<Item = usize> {
        self.axes.iter().map(|axis| axis.feature)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_a_full_scan_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for (size, width, count) in [(1, 1, 5), (32, 2, 32), (33, 1, 1), (700, 3, 5), (300, 9, 7)] {
            let mut state = || (0..width).map(|_| random.f32() * 50.0).collect::<Vec<_>>();
            let (states, questions): (Vec<_>, Vec<_>) = (0..size).map(|_| (state(), state())).unzip();
            let samples: Vec<_> =
                states.iter().map(|it| Sample { features: it, value: it[0] % 1.0, stretch: 0 }).collect();
            let tree = Neighbours::fit(&samples, &(0..width).collect::<Vec<_>>(), count);
            for question in questions.iter().take(50) {
                let distance = |it: &Sample| {
                    let gaps = tree.axes.iter().map(|axis| axis.place(it.features) - axis.place(question));
                    gaps.map(|gap| gap * gap).sum::<f32>().sqrt()
                };
                let mut all: Vec<_> = samples.iter().map(|it| (1.0 / (distance(it) + NEAR), it.value)).collect();
                all.sort_by(|a, b| b.0.total_cmp(&a.0));
                all.truncate(count);
                let expected = all.iter().map(|it| it.0 * it.1).sum::<f32>() / all.iter().map(|it| it.0).sum::<f32>();
                assert!((tree.predict(question) - expected).abs() < 1e-5);
            }
        }
    }
}
