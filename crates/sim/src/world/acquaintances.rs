//! Who knows whom in a run: the scene's ties and groups, and a small world drawn for each crowd that asks for one.

use crate::Scene;
use crate::random::{Random, hash};

/// How much those of one group like each other.
const IN_A_GROUP: f32 = 0.85;
/// The share of drawn ties that go to anyone in the crowd. The rest go to neighbours on a ring, so that friends have
/// friends in common (after Watts and Strogatz).
const FAR_TIES: f64 = 0.2;
/// The most by which one side of a drawn tie likes the other more, or less, than the two do on average.
const UNEVENNESS: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Known {
    pub person: u32,
    pub liking: f32,
}

/// It follows from the scene and the seed, so it is not saved.
#[derive(Default)]
pub(crate) struct Acquaintances {
    /// For each member, where their list starts and ends; empty if nobody knows anybody.
    spans: Vec<[usize; 2]>,
    /// Each list is in order of person.
    known: Vec<Known>,
}

impl Acquaintances {
    pub fn new(scene: &Scene, seed: u64) -> Self {
        let rings = rings(scene, seed);
        if rings.is_empty() && scene.cast.ties.is_empty() && scene.cast.kin.is_empty() && scene.cast.groups.is_empty() {
            return Self::default();
        }
        let mut spans = vec![[0; 2]; scene.members().len()];
        let drawn = draw_ties(scene, seed, &rings);
        each_tie(scene, &drawn, |from, _| spans[from as usize][1] += 1);
        let mut total = 0;
        for span in &mut spans {
            (*span, total) = ([total; 2], total + span[1]);
        }
        let mut known = vec![Known::default(); total];
        each_tie(scene, &drawn, |from, other| {
            let end = &mut spans[from as usize][1];
            known[*end] = other;
            *end += 1;
        });
        for [start, end] in &mut spans {
            let list = &mut known[*start..*end];
            list.sort_by_key(|known| known.person);
            let mut kept = 0;
            for at in 0..list.len() {
                if kept == 0 || list[kept - 1].person != list[at].person {
                    list[kept] = list[at];
                    kept += 1;
                }
            }
            *end = *start + kept;
        }
        Self { spans, known }
    }

    #[inline]
    pub fn of(&self, person: u32) -> &[Known] {
        self.spans.get(person as usize).map_or(&[], |&[start, end]| &self.known[start..end])
    }

    /// A hint that [`of`](Self::of) will soon be called.
    #[inline]
    pub fn prefetch(&self, person: u32) {
        self.spans.get(person as usize).into_iter().for_each(passerby_space::prefetch);
    }

    /// `None` for a stranger.
    pub fn liking(&self, person: u32, other: u32) -> Option<f32> {
        let known = self.of(person);
        known.binary_search_by_key(&other, |known| known.person).ok().map(|found| known[found].liking)
    }
}

/// The members of each crowd that has acquaintances, in a drawn order.
fn rings(scene: &Scene, seed: u64) -> Vec<Vec<u32>> {
    let mut rings = Vec::new();
    let mut first = 0;
    for members in scene.members().chunk_by(|a, b| a.crowd == b.crowd) {
        if scene.cast.crowds[members[0].crowd].acquaintances > 0.0 && members.len() > 1 {
            let mut ring: Vec<u32> = (first..).take(members.len()).collect();
            let draw = |key: u64| Random::new(seed, key, 0, const { hash("ring") }).uniform().to_bits();
            ring.sort_by_cached_key(|&person| draw(scene.members()[person as usize].key));
            rings.push(ring);
        }
        first += members.len() as u32;
    }
    rings
}

/// Calls `visit` for each direction of each tie. Of two for the same people, the first counts.
fn each_tie(scene: &Scene, drawn: &[[Known; 2]], mut visit: impl FnMut(u32, Known)) {
    let cast = &scene.cast;
    for ties in [&cast.ties, &cast.kin] {
        ties.iter().for_each(|tie| visit(tie.from, Known { person: tie.to, liking: tie.liking }));
        ties.iter().for_each(|tie| visit(tie.to, Known { person: tie.from, liking: tie.liking }));
    }
    for group in &cast.groups {
        for &from in group {
            group
                .iter()
                .filter(|&&to| to != from)
                .for_each(|&person| visit(from, Known { person, liking: IN_A_GROUP }));
        }
    }
    for &[one, other] in drawn {
        visit(one.person, other);
        visit(other.person, one);
    }
}

/// The two people of each, with how much the other likes them.
fn draw_ties(scene: &Scene, seed: u64, rings: &[Vec<u32>]) -> Vec<[Known; 2]> {
    let (cast, mut drawn) = (&scene.cast, Vec::new());
    for ring in rings {
        let crowd = &cast.crowds[cast.members[ring[0] as usize].crowd];
        let all = (ring.len() / 2) as f64;
        // Each tie has two ends. Where all know all, a far tie would only repeat another.
        let (each, far) = if crowd.acquaintances >= ring.len() as f64 - 1.0 {
            (all, 0.0)
        } else {
            (crowd.acquaintances / 2.0, FAR_TIES)
        };
        for (position, &from) in ring.iter().enumerate() {
            let mut random = Random::new(seed, cast.members[from as usize].key, 0, const { hash("acquaintances") });
            for step in 1..=(each + random.uniform()) as usize {
                let step = if random.uniform() < far { 1 + random.below(ring.len() - 1) } else { step };
                let (to, liking) = (ring[(position + step) % ring.len()], crowd.liking.draw(&mut random) as f32);
                let uneven = (UNEVENNESS * (2.0 * random.uniform() as f32 - 1.0)) * f32::from(!crowd.liking.is_fixed());
                drawn.push([
                    Known { person: from, liking: (liking - uneven).clamp(0.0, 1.0) },
                    Known { person: to, liking: (liking + uneven).clamp(0.0, 1.0) },
                ]);
            }
        }
    }
    drawn
}
