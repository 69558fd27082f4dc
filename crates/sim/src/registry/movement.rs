//! Primitives that move the body.

use passerby_action::Type::{Name, Number, Target};
use passerby_action::{Channels, NEVER, PrimitiveRun, Progress, Tick, Value};

use passerby_space::walking::TOP_SPEED;

use super::view::spot_value;
use super::{Doer, Primitive, Registry, View};
use crate::{Body, Course, Focus};

/// Ticks between looks at where a target is, and whether the way to it is straight.
const STEERING: Tick = 5;
/// Someone within this many more metres who has made no progress for this many ticks settles for where they are.
const NEAR_ENOUGH: (f32, Tick) = (1.0, 15);
/// Ticks without progress after which going to a point fails. Going to a place never does.
const BLOCKED: Tick = 200;
/// But a direction must not wait for ever: it fails after this many ticks of getting nowhere.
const DIRECTED_PATIENCE: Tick = 1200;
/// Ticks that a new walk is given even so.
const FRESH_TRY: Tick = 30;
/// Being jostled is not lingering, so it also fails after these seconds and the time for so many crossings of every level.
const LONGEST_WALK: (f64, f64) = (300.0, 5.0);
const MOST_GIRTH: f64 = 1.0;

pub(super) fn register(registry: &mut Registry) {
    registry.add_primitive("go", &[Target, Number, Number], Channels::LEGS, Go);
    registry.add_primitive(
        "stand",
        &[Target],
        Channels::LEGS,
        Pose(|view, given, body| body.course = Course::Stand { facing: focus(view, given[0]) }),
    );
    registry.add_primitive(
        "hold",
        &[Name, Number],
        Channels::LEGS,
        Pose(|_, given, body| {
            (body.course, body.posture) = (Course::Fixed, given[0].name().unwrap_or(body.posture));
            body.girth = given[1].number().unwrap_or(0.0).clamp(0.0, MOST_GIRTH) as f32;
        }),
    );
    registry.add_primitive(
        "look",
        &[Target],
        Channels::GAZE,
        Pose(|view, given, body| body.looking = focus(view, given[0])),
    );
    registry.add_primitive("gesture", &[Name], Channels::HANDS, Pose(|_, given, body| body.gesture = given[0].name()));
    registry.add_primitive("leave", &[], Channels::LEGS, |doer: &mut Doer, _: &mut PrimitiveRun| {
        doer.leave();
        Progress::Done
    });
}

fn focus(view: &View, target: Value) -> Option<Focus> {
    target.person().map(Focus::Person).or_else(|| view.locate(target).map(|spot| Focus::Point(spot.at)))
}

/// Shapes the body until it is stopped.
struct Pose(fn(&View, &[Value], &mut Body));

impl Primitive for Pose {
    fn advance(&self, _: &mut Doer, _: &mut PrimitiveRun) -> Progress {
        Progress::Until(NEVER)
    }

    fn show(&self, view: &View, run: &PrimitiveRun, body: &mut Body) {
        self.0(view, &run.arguments, body);
    }
}

/// `go(target, speed, within)`. Its memory holds where the target was last known to be, and whether it was their goal.
struct Go;

impl Go {
    /// When a directed walk fails.
    fn deadline(view: &View, run: &PrimitiveRun, lingering_since: Tick) -> Tick {
        let diagonals =
            view.scene.levels().iter().map(|level| level.surface.floor.bounds()).map(|(low, high)| low.distance(high));
        let speed = run.arguments[1].number().unwrap_or(1.0) * f64::from(run.manner.tempo());
        let longest =
            passerby_action::ticks(LONGEST_WALK.0 + LONGEST_WALK.1 * f64::from(diagonals.sum::<f32>()) / speed);
        (lingering_since + DIRECTED_PATIENCE).max(run.started + FRESH_TRY).min(run.started.saturating_add(longest))
    }

    /// Only a body that is to take it need know whether it is straight.
    fn course(view: &View, run: &PrimitiveRun, is_to_take: bool) -> Result<Course, &'static str> {
        let (ground, walker) = (&view.scene.ground, view.walker.ok_or("there is nobody to go")?);
        let speed = (run.arguments[1].number().filter(|&speed| speed > 0.0).ok_or("the speed is not above 0")? as f32
            * run.manner.tempo())
        .min(TOP_SPEED);
        if let Value::Place(place) = run.arguments[0] {
            let surface = view.surface(walker.spot());
            let island = surface.mesh.island_at(walker.triangle, walker.motion.at, &surface.walls);
            return ground
                .reaches(walker.surface, island, place)
                .then_some(Course::Place { place, speed })
                .ok_or("there is no way there");
        }
        let spot = view.locate(run.memory[0]).ok_or("they do not know where it is")?;
        let within = run.arguments[2].number().unwrap_or(0.0) as f32;
        let course = match is_to_take {
            true => view.index.course_to(view.scene, walker, spot, within, speed),
            false => view.index.routed_course_to(view.scene, walker, spot, within, speed).map(|(course, _)| course),
        };
        course.ok_or("there is no way there")
    }
}

impl Primitive for Go {
    fn advance(&self, doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
        if run.fresh {
            doer.set_off(run.arguments[0]);
        }
        let view = &doer.view;
        if let Some(spot) = view.destination(run.arguments[0]) {
            run.memory[0] = spot_value(spot);
        } else if run.arguments[0].object().is_some() {
            return Progress::Failed("it was not there");
        }
        let is_goal = view.state.people[view.me() as usize].goal.map(Value::Place) == Some(run.arguments[0]);
        if std::mem::replace(&mut run.memory[1], is_goal.into()).is_true() && !is_goal && !view.directed {
            return Progress::Failed("another goal had become the better one");
        }
        let (course, walker) = match (Self::course(view, run, false), view.walker) {
            (Ok(course), Some(walker)) => (course, walker),
            (course, _) => return Progress::Failed(course.err().unwrap_or_default()),
        };
        // What the body reports counts only if it has been on this course.
        let underway = run.started < view.now() && walker.body.course.leads_alike(course);
        let stalled = if underway { view.now() - walker.progressed.max(run.started) } else { 0 };
        let gives_up = if view.directed { Self::deadline(view, run, walker.lingering_since) } else { NEVER };
        match course {
            _ if underway && walker.arrived => Progress::Done,
            _ if view.now() >= gives_up => Progress::Failed("the way was blocked"),
            Course::Place { place, .. } if view.scene.places()[place as usize].holds(walker.spot()) => Progress::Done,
            Course::Point { surface, aim, within, .. } => {
                let allowed = within + if stalled >= NEAR_ENOUGH.1 { NEAR_ENOUGH.0 } else { 0.0 };
                if surface == walker.surface
                    && walker.motion.at.distance(aim.at) <= allowed
                    && view.index.routing.clear_between(view.scene, walker.spot(), aim.at)
                {
                    Progress::Done
                } else if stalled >= BLOCKED && surface == walker.surface {
                    Progress::Failed("the way was blocked")
                } else {
                    Progress::Until(view.now() + STEERING)
                }
            }
            _ => Progress::Until(gives_up),
        }
    }

    fn show(&self, view: &View, run: &PrimitiveRun, body: &mut Body) {
        body.course = Self::course(view, run, true).unwrap_or(body.course);
    }
}
