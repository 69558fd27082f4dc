//! Making the next routes a little in each tick. When they take over is in the state, and what they are follows from it,
//! so how far this has got has no bearing on a run.

use passerby_action::Tick;
use passerby_space::route::{Directions, Hindrances, Survey};

use super::workers::Workers;
use crate::Scene;

/// Visits to vertices that a route takes for each triangle, with some to spare.
const VISITS_A_TRIANGLE: f64 = 0.75;

pub(super) struct Renewal {
    pub hindrances: Vec<Hindrances>,
    jobs: Vec<Job>,
    /// For each job, in a tick.
    visits: usize,
}

struct Job {
    place: u32,
    survey: Option<Survey>,
    route: Option<Directions>,
}

impl Renewal {
    /// It is paced to be done in `ticks`.
    pub fn new(scene: &Scene, hindrances: Vec<Hindrances>, places: Vec<u32>, ticks: Tick) -> Self {
        let visits = (scene.ground.triangles as f64 * VISITS_A_TRIANGLE / f64::from(ticks.max(1))).ceil() as usize;
        Self {
            hindrances,
            visits,
            jobs: places.into_iter().map(|place| Job { place, survey: None, route: None }).collect(),
        }
    }

    /// Does a tick's share. Each thread finishes one route before it begins the next, which keeps it in the cache.
    pub fn advance(&mut self, scene: &Scene, workers: &Workers) {
        let (Self { hindrances, jobs, visits }, ground) = (self, &scene.ground);
        let size = jobs.len().div_ceil(workers.threads()).max(1);
        workers.each(jobs.chunks_mut(size), |_, jobs| {
            let mut visits = *visits * jobs.len();
            for job in jobs.iter_mut().filter(|job| job.route.is_none()) {
                let place = &scene.places()[job.place as usize];
                let begin = || Survey::new(&ground.site, place.level, &place.route.region, hindrances, true);
                if !job.survey.get_or_insert_with(begin).advance(&ground.site, hindrances, &mut visits) {
                    break;
                }
                job.route = job.survey.take().map(|survey| survey.finish(&ground.site, hindrances));
            }
        });
    }

    /// The routes that have been begun, each with its place.
    pub fn finish(&mut self, scene: &Scene) -> impl Iterator<Item = (u32, Directions)> {
        self.jobs.drain(..).filter_map(|Job { place, survey, route }| {
            Some((place, route.or_else(|| Some(survey?.finish(&scene.ground.site, &self.hindrances)))?))
        })
    }
}
