//! Surfaces joined by links, and the way to one goal from all of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::field::{End, Field};
use super::march::March;
use super::{Footing, Hindrances, Mesh, Region, Survey, Way};
use crate::Surface;

/// Metres that a march goes past its reach, since a vertex can still gain from one that is a little farther.
const PAST_REACH: f32 = 3.0;

/// A surface, and a connected part of its mesh.
pub type Island = (u16, u32);

/// A one-way step from one surface to another, in an area that both have.
#[derive(Debug)]
pub struct Link {
    pub from: u16,
    pub to: u16,
    /// The area, on `from` and on `to`.
    pub entry: Arc<Region>,
    pub landing: Arc<Region>,
    /// Metres of level walking that taking it is worth, beyond those walked. It must be above 0.
    pub cost: f32,
}

#[derive(Debug, Default)]
pub struct Site {
    surfaces: Vec<Arc<Surface>>,
    links: Vec<Link>,
    /// For each surface, the links that lead to it.
    pub(super) arriving: Vec<Vec<u32>>,
}

/// The cheapest way to a goal from everywhere.
#[derive(Debug)]
pub struct Directions {
    /// For each surface that has a way.
    pub(super) fields: Vec<Option<Box<Field>>>,
}

impl Site {
    pub fn add_surface(&mut self, surface: Arc<Surface>) -> u16 {
        self.surfaces.push(surface);
        self.arriving.push(Vec::new());
        (self.surfaces.len() - 1) as u16
    }

    pub fn add_link(&mut self, link: Link) {
        self.arriving[usize::from(link.to)].push(self.links.len() as u32);
        self.links.push(link);
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub fn surfaces(&self) -> &[Arc<Surface>] {
        &self.surfaces
    }

    #[inline]
    pub fn surface(&self, surface: u16) -> &Surface {
        &self.surfaces[usize::from(surface)]
    }

    #[inline]
    pub fn link(&self, link: u32) -> &Link {
        &self.links[link as usize]
    }

    /// Every island from which one of `goals` can be reached, in order.
    pub fn islands_reaching(&self, goals: impl IntoIterator<Item = Island>) -> Vec<Island> {
        let (mut open, mut found): (Vec<Island>, _) = (goals.into_iter().collect(), BTreeSet::new());
        while let Some((surface, island)) = open.pop() {
            if found.insert((surface, island)) {
                let links = self.arriving[usize::from(surface)].iter().map(|&link| self.link(link));
                for link in links.filter(|link| link.landing.islands() == [island]) {
                    open.extend(link.entry.islands().iter().map(|&island| (link.from, island)));
                }
            }
        }
        found.into_iter().collect()
    }

    /// The way to `goal`, which is on `surface`. `hindrances` are by surface, and may stop short. Without `linked`, only
    /// that surface is covered.
    pub fn directions(&self, surface: u16, goal: &Arc<Region>, hindrances: &[Hindrances], linked: bool) -> Directions {
        Survey::new(self, surface, goal, hindrances, linked).finish(self, hindrances)
    }

    /// The way to `goal` from its own surface, as far out as `reach` metres. See [`Directions::most_remaining`].
    pub fn directions_near(
        &self,
        surface: u16,
        goal: Arc<Region>,
        hindrances: &[Hindrances],
        reach: f32,
    ) -> Directions {
        let (surface, none) = (usize::from(surface), Hindrances::default());
        let mut march = March::new(&self.surfaces[surface].mesh, hindrances.get(surface).unwrap_or(&none));
        march.end_in(&goal, 0.0);
        march.run(reach + PAST_REACH, &mut { usize::MAX });
        let mut fields: Vec<_> = self.surfaces.iter().map(|_| None).collect();
        fields[surface] = Some(Box::new(Field::new(march, vec![End { region: goal, beyond: 0.0, link: None }])));
        Directions { fields }
    }
}

impl Directions {
    #[inline(always)]
    pub fn way(&self, site: &Site, surface: u16, from: Footing) -> Way {
        match &self.fields[usize::from(surface)] {
            Some(field) => field.way(from, site.surface(surface)),
            None => Way::NONE,
        }
    }

    /// A hint that the way from a triangle will soon be asked for. `mesh` is that of `surface`.
    #[inline(always)]
    pub fn prefetch(&self, surface: u16, mesh: &Mesh, triangle: u32) {
        if let Some(field) = self.field(surface) {
            field.prefetch(triangle, mesh);
        }
    }

    #[inline(always)]
    pub(super) fn field(&self, surface: u16) -> Option<&Field> {
        self.fields[usize::from(surface)].as_deref()
    }

    /// The most metres left from anywhere in a triangle. The way from there is known if that is within the reach.
    pub fn most_remaining(&self, site: &Site, surface: u16, triangle: u32) -> f32 {
        let field = self.fields[usize::from(surface)].as_ref();
        field.map_or(f32::INFINITY, |field| field.most_remaining(triangle, &site.surface(surface).mesh))
    }

    /// The link off a surface that leaves the least to go.
    pub fn best_link(&self, surface: u16) -> Option<u32> {
        self.fields[usize::from(surface)].as_ref()?.ends.first()?.link
    }
}
