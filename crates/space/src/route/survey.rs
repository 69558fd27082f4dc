//! Finding the way to one goal over all surfaces, at once or a little at a time.

use std::sync::Arc;

use super::field::{End, Field};
use super::march::{March, Paused};
use super::{Directions, Hindrances, Region, Site};

/// A link's end is moved only if its cost falls by more than this many metres.
const WORTH_RELINKING: f32 = 0.05;
/// Surfaces with fewer triangles are marched first, so that a large one gets all its ends before it is marched.
const SMALL: usize = 2000;

static UNHINDERED: Hindrances = Hindrances::NONE;

/// [`Site::directions`] under way. Each call must be given the same site and hindrances. The result does not depend on
/// how the work is divided.
#[derive(Debug)]
pub struct Survey {
    goal: (usize, Arc<Region>),
    linked: bool,
    /// By surface, and the one that is part marched.
    marches: Vec<Option<Paused>>,
    in_hand: Option<usize>,
    /// By link: the metres still to go from it.
    beyond: Vec<f32>,
}

impl Survey {
    pub fn new(site: &Site, surface: u16, goal: &Arc<Region>, hindrances: &[Hindrances], linked: bool) -> Self {
        let mut survey = Self {
            goal: (surface.into(), goal.clone()),
            linked,
            marches: site.surfaces().iter().map(|_| None).collect(),
            in_hand: None,
            beyond: vec![f32::INFINITY; site.links().len()],
        };
        survey.end_in(site, hindrances, surface.into(), goal, 0.0);
        survey
    }

    /// Makes up to `visits` visits to vertices, and takes them off. True once there is nothing left to do.
    pub fn advance(&mut self, site: &Site, hindrances: &[Hindrances], visits: &mut usize) -> bool {
        while let Some(surface) = self.in_hand.take().or_else(|| self.most_urgent(site)) {
            let mut march = self.take(site, hindrances, surface);
            if !march.run(f32::INFINITY, visits) {
                (self.marches[surface], self.in_hand) = (Some(march.pause()), Some(surface));
                return false;
            }
            let linked = self.linked;
            for &number in site.arriving[surface].iter().filter(|_| linked) {
                // With the worst of the landing, each link taken leaves strictly less to go, so nobody shuttles.
                let link = site.link(number);
                let wait = hindrances.get(usize::from(link.from)).map_or(0.0, |hindrances| hindrances.wait_at(number));
                let cost = march.most_remaining_in(&link.landing) + link.cost + wait;
                if cost < self.beyond[number as usize] - WORTH_RELINKING {
                    self.beyond[number as usize] = cost;
                    self.end_in(site, hindrances, link.from.into(), &link.entry, cost);
                }
            }
            self.marches[surface] = Some(march.pause());
        }
        true
    }

    /// Does whatever is left.
    pub fn finish(mut self, site: &Site, hindrances: &[Hindrances]) -> Directions {
        self.advance(site, hindrances, &mut { usize::MAX });
        let mut ends = vec![Vec::new(); self.marches.len()];
        ends[self.goal.0].push(End { region: self.goal.1.clone(), beyond: 0.0, link: None });
        let links = site.links().iter().zip(&self.beyond).zip(0..);
        for ((link, &beyond), number) in links.filter(|((_, cost), _)| cost.is_finite()) {
            ends[usize::from(link.from)].push(End { region: link.entry.clone(), beyond, link: Some(number) });
        }
        let field = |(surface, ends): (usize, _)| {
            self.marches[surface].is_some().then(|| Box::new(Field::new(self.take(site, hindrances, surface), ends)))
        };
        Directions { fields: ends.into_iter().enumerate().map(field).collect() }
    }

    fn most_urgent(&self, site: &Site) -> Option<usize> {
        let urgency = |(surface, march): (usize, &Option<Paused>)| {
            let cost = march.as_ref()?.next_cost()?;
            Some((site.surfaces()[surface].mesh.triangle_count() >= SMALL, cost.to_bits(), surface))
        };
        self.marches.iter().enumerate().filter_map(urgency).min().map(|(.., surface)| surface)
    }

    /// A surface's march, which is begun if it has not been.
    fn take<'a>(&mut self, site: &'a Site, hindrances: &'a [Hindrances], surface: usize) -> March<'a> {
        let (mesh, hindrances) = (&site.surfaces()[surface].mesh, hindrances.get(surface).unwrap_or(&UNHINDERED));
        self.marches[surface]
            .take()
            .map_or_else(|| March::new(mesh, hindrances), |paused| paused.resume(mesh, hindrances))
    }

    fn end_in(&mut self, site: &Site, hindrances: &[Hindrances], surface: usize, region: &Region, beyond: f32) {
        let mut march = self.take(site, hindrances, surface);
        march.end_in(region, beyond);
        self.marches[surface] = Some(march.pause());
    }
}
