//! Levels, places and the shared routes over them.

use std::sync::{Arc, OnceLock};

use passerby_source::{Problem, Problems, Source, Spanned};
use passerby_space::route::{Directions, Footing, Hindrances, Island, Region, Site};
use passerby_space::{Grid, Shape, Spot, Surface};

use super::doors::Door;
use super::drawn::{Drawn, Groups};
use super::file::{LevelFile, PlaceFile, PlaceKind, SceneFile};
use super::joins::{Join, Landings, MOST_SURFACES, Passage, Plans};
use super::repeated;
use crate::Files;
use crate::library::locate;

pub struct Level {
    pub name: String,
    pub shape: Shape,
    pub surface: Arc<Surface>,
    /// What its plans' layers were taken for, a line a role. Empty for WKT.
    pub legend: Vec<String>,
    /// The storeys that its plans hold, if they hold several.
    pub storeys: Vec<f64>,
    pub(crate) everywhere: Region,
}

pub struct Place {
    pub name: String,
    pub is_exit: bool,
    pub level: u16,
    pub shape: Shape,
    pub(crate) route: Route,
}

/// A flight, a lift or a door, as seen on one level.
#[derive(Clone, Debug)]
pub struct Fixture<'a> {
    pub name: &'a str,
    /// `stair`, `escalator`, `ramp`, `lift` or `door`.
    pub kind: &'static str,
    pub level: u16,
    pub shape: &'a Shape,
    /// The middle line of a flight, in the plan's own metres.
    pub course: Vec<[f64; 2]>,
    /// The seconds at which a door shuts, opens, shuts again and so on.
    pub turns_at: Vec<f64>,
}

/// A goal and, once someone has asked, where it can be reached from and the way to it when nothing hinders.
pub(crate) struct Route {
    pub region: Arc<Region>,
    reached_from: OnceLock<Vec<Island>>,
    unhindered: OnceLock<Directions>,
}

impl Place {
    pub fn holds(&self, spot: Spot) -> bool {
        self.level == spot.surface && self.route.region.area().contains(spot.at)
    }
}

impl Route {
    pub fn new(region: Region) -> Self {
        Self { region: region.into(), reached_from: OnceLock::new(), unhindered: OnceLock::new() }
    }
}

#[derive(Default)]
pub(crate) struct Ground {
    /// The site's surfaces are the levels and then the joins.
    pub site: Site,
    pub levels: Vec<Level>,
    pub joins: Vec<Join>,
    /// For each link of the site.
    pub passages: Vec<Passage>,
    /// For each level.
    pub landings: Vec<Landings>,
    pub doors: Vec<Door>,
    pub places: Vec<Place>,
    pub(super) groups: Groups,
    /// The longitude and latitude of (0, 0), if any plan is in degrees.
    pub origin: Option<[f64; 2]>,
    pub notices: Vec<String>,
    pub empty_grid: Grid,
    /// On all surfaces.
    pub triangles: usize,
}

impl Ground {
    pub(super) fn load(source: &Source, file: &SceneFile, files: &mut Files) -> Result<Self, Problems> {
        let names = file.level.iter().map(|level| &level.name).chain(file.place.iter().map(|place| &place.name));
        let mut problems = repeated(source, "a level or place", names);
        let flights = file.stair.iter().chain(&file.escalator).chain(&file.ramp).map(|flight| &flight.name);
        let joins = flights.chain(file.lift.iter().map(|lift| &lift.name));
        if file.level.len() + joins.clone().count() > MOST_SURFACES {
            let cause = format!("a scene may have at most {MOST_SURFACES} levels, flights and lifts together");
            return Err(Problem::in_file(source.name(), cause).into());
        }
        problems
            .0
            .extend(repeated(source, "a flight, lift or door", joins.chain(file.door.iter().map(|door| &door.name))).0);
        if file.level.is_empty() {
            problems.push(Problem::in_file(source.name(), "a scene needs a [[level]], with a `name` and a `plan`"));
        }

        let (plans, mut ground) = (Plans::read(source, file, &mut problems), Self::default());
        let Some(drawn) = problems.keep(Drawn::read(source, file, files)) else { return Err(problems) };
        for ((level, (plan, elevation)), number) in file.level.iter().zip(&drawn.levels).zip(0..) {
            let holes = [&plans.holes_in(number), drawn.holes_in(number.into())].concat();
            if let Some(level) = problems.keep(Level::new(source, level, plan, *elevation, &holes)) {
                ground.add_level(level);
            }
        }
        if ground.levels.len() < file.level.len().max(1) {
            return Err(problems);
        }
        plans.build(source, &mut ground, &mut problems);
        let notes: indexmap::IndexSet<_> = drawn.levels.iter().flat_map(|(plan, _)| &plan.notes).collect();
        (ground.origin, ground.notices) = (drawn.origin, notes.into_iter().cloned().collect());
        drawn.add_joins(&mut ground);

        let surfaces = || ground.site.surfaces().iter().map(|surface| &**surface);
        let too_many =
            || Problem::in_file(source.name(), "the levels together are more than 190 km from south to north");
        (ground.empty_grid, ground.triangles) = (
            Grid::new(surfaces()).ok_or_else(too_many)?,
            surfaces().map(|surface| surface.mesh.triangle_count()).sum(),
        );
        ground.doors = file.door.iter().filter_map(|door| problems.keep(Door::load(source, door, &ground))).collect();
        ground.places = file.place.iter().filter_map(|place| problems.keep(ground.load_place(source, place))).collect();
        problems.keep(drawn.add_places(&mut ground));
        problems.or(ground)
    }

    fn add_level(&mut self, level: Level) {
        self.site.add_surface(level.surface.clone());
        self.landings.push(Landings::default());
        self.levels.push(level);
    }

    fn load_place(&self, source: &Source, file: &PlaceFile) -> Result<Place, Problems> {
        let name = file.name.get_ref().clone();
        let level = self.level(file.level.as_ref().map(|name| name.get_ref().as_str()));
        let level = level.map_err(|problem| locate(problem, source, file.level.as_ref().unwrap_or(&file.name)))?;
        let shape =
            Shape::from_wkt(file.area.get_ref()).map_err(|(_, cause)| source.problem(file.area.span(), cause))?;
        let surface = self.surface(level);
        let region = Region::new(surface.area(&shape), &surface.mesh).ok_or_else(|| {
            let problem = source.problem(file.area.span(), format!("nobody can stand in `{name}`"));
            problem.hint("it must overlap the level's floor, and reach at least 0.2 m from its walls")
        })?;
        Ok(Place { name, is_exit: file.kind == PlaceKind::Exit, level, shape, route: Route::new(region) })
    }

    /// The level of this name, or the only one.
    pub fn level(&self, name: Option<&str>) -> Result<u16, Problem> {
        match name {
            None if self.levels.len() == 1 => Ok(0),
            None => Err(Problem::new("this needs a `level`, since the scene has several")),
            Some(name) => {
                find(name, "level", self.levels.iter().map(|level| level.name.as_str())).map(|level| level as u16)
            }
        }
    }

    pub fn door(&self, name: &str) -> Result<usize, Problem> {
        find(name, "door", self.doors.iter().map(|door| door.name.as_str()))
    }

    #[inline]
    pub fn surface(&self, surface: u16) -> &Surface {
        self.site.surface(surface)
    }

    /// The nearer of two levels, and the height, when a `share` of the way from the first to the second is done.
    pub fn between(&self, levels: [u16; 2], share: f64) -> (u16, f64) {
        let [from, to] = levels.map(|level| self.surface(level).elevation);
        (levels[usize::from(share > 0.5)], from + (to - from) * share)
    }

    /// The nearest point to `spot` where a route can end.
    pub fn footing(&self, spot: Spot) -> Option<Footing> {
        let surface = self.surface(spot.surface);
        surface.mesh.nearest(spot.at, &surface.walls)
    }

    /// Whether one can get to `place` from an island of a surface's mesh, with all doors open.
    pub fn reaches(&self, surface: u16, island: u32, place: u32) -> bool {
        let Place { level, route, .. } = &self.places[place as usize];
        let find = || self.site.islands_reaching(route.region.islands().iter().map(|&island| (*level, island)));
        route.reached_from.get_or_init(find).binary_search(&(surface, island)).is_ok()
    }

    /// The way to a place with all doors open and nobody in the way.
    #[inline]
    pub fn unhindered(&self, place: u32) -> &Directions {
        self.places[place as usize].route.unhindered.get_or_init(|| self.directions(place, &[]))
    }

    pub fn directions(&self, place: u32, hindrances: &[Hindrances]) -> Directions {
        let Place { level, route, .. } = &self.places[place as usize];
        self.site.directions(*level, &route.region, hindrances, true)
    }

    /// The smallest place that holds a spot.
    pub fn place_at(&self, spot: Spot) -> Option<u32> {
        let holding = self.places.iter().zip(0..).filter(|(place, _)| place.holds(spot));
        holding.min_by_key(|(place, _)| place.route.region.size().to_bits()).map(|(_, number)| number)
    }

    pub fn in_an_exit(&self, spot: Spot) -> bool {
        self.places.iter().any(|place| place.is_exit && place.holds(spot))
    }
}

impl Level {
    fn new(
        source: &Source,
        file: &LevelFile,
        plan: &passerby_drawing::Level,
        elevation: f64,
        holes: &[Shape],
    ) -> Result<Self, Problems> {
        let at_plan = |problem: Problem| locate(problem, source, &Spanned::new(file.plan.1.clone(), ()));
        let shape = plan.floor.clone();
        let shape = match holes {
            [] => shape,
            _ => shape
                .without(holes)
                .ok_or_else(|| at_plan(Problem::new("flights and lifts take up all of this level")))?,
        };
        let surface = Arc::new(
            Surface::new(&shape, elevation).map_err(|cause| at_plan(Problem::in_file(file.plan.0[0].text(), cause)))?,
        );
        Ok(Self {
            name: file.name.get_ref().clone(),
            shape,
            legend: plan.legend.clone(),
            storeys: plan.storeys.clone(),
            everywhere: Region::everywhere(&surface.floor, &surface.mesh),
            surface,
        })
    }
}

/// The position of `name`, or of the only name that differs from it in letter case alone.
pub(crate) fn find<'a>(name: &str, what: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize, Problem> {
    names.clone().position(|known| known == name).map_or_else(
        || {
            let mut alike = names.clone().enumerate().filter(|(_, known)| passerby_source::is_same_name(known, name));
            match (alike.next(), alike.next()) {
                (Some((position, _)), None) => Ok(position),
                _ => Err(Problem::new(format!("there is no {what} called `{name}`")).suggest(name, names.clone())),
            }
        },
        Ok,
    )
}
