//! What one person sees, has in mind and is making for. Asking changes nothing. Points are in the plan's own metres.

use passerby_action::seconds;
use passerby_space::route::Footing;
use passerby_space::{Spot, Vec2};
use serde::Serialize;

use super::{Course, Focus, SIGHT_RANGE, World};

/// Rays across the 180° of a view, and the halvings that find where each ends.
const RAYS: u16 = 90;
const HALVINGS: usize = 8;
/// Metres of each step along a route, and the most steps.
const STRIDE: f32 = 0.4;
const MOST_STRIDES: usize = 1000;

/// One entry of a goal stack.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Goal {
    pub name: String,
    pub behaviour: String,
    /// Whom or what it is about, or empty.
    pub topic: String,
    pub urgency: f32,
    /// Whether a more urgent goal has the part of the body that it needs.
    pub set_aside: bool,
    pub activity: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sight {
    /// Everyone whom they could make out, with the metres to them, the nearest first.
    pub people: Vec<(u32, f32)>,
    /// Whom they look at, and whether that person has seized their attention.
    pub attending: Option<(u32, bool)>,
    /// Their own position, and then the edge of what they see.
    pub outline: Vec<[f64; 2]>,
}

/// Where someone was last seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Recollection<'a> {
    pub person: u32,
    pub role: &'a str,
    pub time: f64,
    pub believed: [f64; 3],
    /// `None` if they have left.
    pub truth: Option<[f64; 3]>,
}

impl World {
    /// The most urgent first.
    pub fn goal_stack(&self, person: u32) -> Vec<Goal> {
        let goal = |goal: passerby_action::Standing| Goal {
            name: self.goal_name(goal.machine).to_owned(),
            behaviour: self.behaviour_name(goal.machine).to_owned(),
            topic: self.target_name(goal.topic).into_owned(),
            urgency: goal.urgency,
            set_aside: goal.set_aside,
            activity: goal.activity.map_or("", |activity| self.text(activity)).to_owned(),
        };
        self.state.agendas[person as usize].standings(&self.index.script.repertoire).map(goal).collect()
    }

    /// The actions of theirs that have started and not yet ended.
    pub fn actions_of(&self, person: u32) -> impl Iterator<Item = crate::ActionEntry> {
        let deeds = self.state.agendas[person as usize].actions().into_iter();
        deeds.map(move |deed| crate::ActionEntry { person, deed, ended: None })
    }

    /// Empty for someone who is not present.
    pub fn sight(&self, person: u32) -> Sight {
        let Some(me) = self.index.walker(&self.state, person) else { return Sight::default() };
        let (here, surface) = (me.spot(), self.scene.ground.surface(me.surface));
        let is_clear = |point: Vec2| self.index.routing.clear_between(&self.scene, here, point);
        let near = self.index.within(&self.state, here, SIGHT_RANGE).map(|(_, other)| other);
        let seen = near.filter(|it| it.person != person && me.has_in_view(it.motion.at) && is_clear(it.motion.at));
        let mut people: Vec<_> = seen.map(|other| (other.person, other.motion.at.distance(here.at))).collect();
        people.sort_by(|a, b| a.1.total_cmp(&b.1));

        let end_of = |ray: u16| {
            let angle = std::f32::consts::PI * (f32::from(ray) / f32::from(RAYS) - 0.5);
            let point = |metres: f32| here.at + Vec2::from_angle(angle).rotate(me.gaze) * metres;
            let halve = |[clear, blocked]: [f32; 2], _| {
                let middle = clear.midpoint(blocked);
                if is_clear(point(middle)) { [middle, blocked] } else { [clear, middle] }
            };
            point((0..HALVINGS).fold([0.0, SIGHT_RANGE], halve)[0])
        };
        let outline = [here.at].into_iter().chain((0..=RAYS).map(end_of)).map(|at| surface.to_plan(at)).collect();
        let facing = if let Course::Stand { facing } = me.body.course { facing } else { None };
        let attending = match me.body.looking.or(facing) {
            _ if self.state.tick < me.startled_until => Some((me.startled_by, true)),
            Some(Focus::Person(other)) => Some((other, false)),
            _ => None,
        };
        Sight { people, attending: attending.filter(|it| self.index.row(it.0).is_some()), outline }
    }

    pub fn recollections(&self, person: u32) -> impl Iterator<Item = Recollection<'_>> {
        self.state.memories[person as usize].sightings.iter().map(|sighting| Recollection {
            person: sighting.person,
            role: self.text(sighting.role),
            time: seconds(sighting.tick),
            believed: self.locate(sighting.spot).1,
            truth: self.index.walker(&self.state, sighting.person).map(|walker| self.locate(walker.spot()).1),
        })
    }

    /// The way that they are making, as far as their goal or the flight or lift that leads there.
    pub fn route(&self, person: u32) -> Vec<[f64; 2]> {
        let Some(me) = self.index.walker(&self.state, person) else { return Vec::new() };
        let (scene, routing, surface) = (&*self.scene, &self.index.routing, self.scene.ground.surface(me.surface));
        let mut from = Footing { triangle: me.triangle, at: me.motion.at };
        let mut points = vec![from.at];
        while points.len() < MOST_STRIDES {
            let way = match me.body.course {
                Course::Place { place, .. }
                    if scene.places()[place as usize].holds(Spot { at: from.at, ..me.spot() }) =>
                {
                    break;
                }
                Course::Place { place, .. } => routing.way_to_place(scene, place, me.surface, from),
                Course::Point { surface: there, aim, .. }
                    if there == me.surface && surface.mesh.straight_between(from, aim) =>
                {
                    points.push(aim.at);
                    break;
                }
                Course::Point { surface: there, aim, .. } => {
                    let route = routing.to_point(scene, (me.surface, from.triangle), (there, aim.triangle));
                    route.way(&scene.ground.site, me.surface, from)
                }
                Course::Stand { .. } | Course::Fixed => break,
            };
            let is_at_link = way.link.is_some_and(|link| scene.ground.site.link(link).entry.area().contains(from.at));
            let next = surface.mesh.follow(from.triangle, from.at + way.direction * STRIDE, &surface.walls);
            if is_at_link || next.at.distance(from.at) < 0.05 * STRIDE {
                break;
            }
            from = next;
            points.push(from.at);
        }
        points.into_iter().map(|point| surface.to_plan(point)).collect()
    }
}
