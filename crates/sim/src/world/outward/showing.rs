//! What bodies do, beyond where they are: all that an animation needs.

use passerby_action::{PrimitiveRun, Symbol, Value, seconds, ticks};
use passerby_space::Spot;

use crate::world::{Focus, RESTING, Walker, World};

/// The primitives during which lips move.
const SPEECH: [&str; 2] = ["speak", "address"];
/// Metres above the floor: eyes, and the face of someone in any posture but on their feet.
const EYES: f64 = 1.55;
const LOW_POSTURES: [(&str, f64); 3] = [("lying", 0.2), ("sitting", 1.15), ("kneeling", 1.15)];
/// Metres from a point within which someone is what is looked at there.
const AT_POINT: f32 = 0.3;
/// A target that moves, and a look up or down, are rounded to so many parts of a metre and of a radian, so that they
/// seldom change.
const PARTS: f64 = 10.0;

/// What the hands are at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandWork {
    Gesture(Symbol),
    /// Resting on an object, or gripping it.
    Contact {
        firm: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hands {
    pub work: HandWork,
    /// Seconds, for a motion of a set length.
    pub span: Option<[f64; 2]>,
    /// An object's nearest grasp site, a person's face, or a point of the floor, in the plan's own metres.
    pub target: Option<[f64; 3]>,
    pub object: Option<u32>,
    pub other: Option<u32>,
}

/// It changes far less often than a position. [`World::text`] gives the words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Showing {
    /// A position among the flights and lifts, for [`World::fixture_name`].
    pub fixture: Option<usize>,
    pub posture: Symbol,
    /// The object that they rest on, and their place at it.
    pub seat: Option<(u32, [f64; 2])>,
    pub hands: Option<Hands>,
    pub head: Option<Symbol>,
    pub speaking: bool,
    /// Radians below level.
    pub look_down: f32,
    pub mood: Option<Symbol>,
    pub haste: f32,
    /// In the order of [`QUALITIES`](passerby_action::QUALITIES).
    pub manner: [f32; 8],
}

/// A kind of object.
#[derive(Clone, Debug)]
pub struct KindOfObject<'a> {
    /// Its name, and then that of each more general kind.
    pub lineage: Vec<&'a str>,
    /// Its first grasp site: ahead, to the left and up.
    pub grasp: [f32; 3],
}

fn rounded(value: f64) -> f64 {
    (value * PARTS).round() / PARTS
}

impl World {
    /// Everyone present, in the order of [`people`](Self::people).
    pub fn showings(&self) -> impl Iterator<Item = (u32, Showing)> {
        self.showings_of(&self.state.walkers)
    }

    /// `None` for someone who is not there.
    pub fn showing(&self, person: u32) -> Option<Showing> {
        self.showings_of(std::slice::from_ref(self.index.walker(&self.state, person)?)).next().map(|shown| shown.1)
    }

    fn showings_of<'a>(&'a self, walkers: &'a [Walker]) -> impl Iterator<Item = (u32, Showing)> {
        let library = &self.scene.library;
        let id = |name: &str| library.registry.primitive_names().position(|known| known == name).map(|id| id as u32);
        let (hand, head, speech) = (id("move_hand"), id("move_head"), SPEECH.map(id));
        let mood = library.traits.all.get_full("mood").filter(|mood| mood.2.is_name()).map(|mood| mood.0);
        walkers.iter().enumerate().map(move |(row, walker)| {
            self.prefetch_showings(&walkers[row..], mood);
            let (person, memory) = (walker.person, &self.state.memories[walker.person as usize]);
            let trait_of = |index: usize| self.state.trait_of(&self.scene, person, index);
            let seat = memory.rest.and_then(|_| memory.places.iter().find(|held| held.goal == RESTING));
            let on_plan = |spot: Spot| self.scene.ground.surface(spot.surface).to_plan(spot.at);
            let mut showing = Showing {
                fixture: self.scene.ground.join(walker.surface).map(|join| join.0),
                posture: walker.body.posture,
                seat: seat.and_then(|held| Some((held.owner.object()?, on_plan(held.spot)))),
                hands: None,
                head: None,
                speaking: false,
                look_down: self.look_down(walker).unwrap_or(0.0),
                mood: mood.map(|mood| Symbol(trait_of(mood) as u32)),
                haste: trait_of(library.traits.haste),
                manner: walker.body.manner.values(),
            };
            self.state.agendas[person as usize].primitives(|run| match Some(run.primitive) {
                id if id == hand => showing.hands = self.hand_motion(walker, run),
                id if id == head => showing.head = run.arguments[0].name(),
                id => showing.speaking |= speech.contains(&id),
            });
            let gesture = walker.body.gesture.filter(|&name| Some(name) != showing.head);
            let gesture = gesture.map(|name| (HandWork::Gesture(name), Value::Unknown));
            let contact = memory.hand.filter(|hand| !memory.carried.contains(&hand.0));
            let contact = contact.map(|(object, firm)| (HandWork::Contact { firm }, Value::Object(object)));
            showing.hands =
                showing.hands.or_else(|| gesture.or(contact).map(|(work, at)| self.hands(walker, work, at)));
            (person, showing)
        })
    }

    pub fn fixture_name(&self, fixture: usize) -> &str {
        &self.scene.ground.joins[fixture].name
    }

    pub fn kinds_of_object(&self) -> impl Iterator<Item = KindOfObject<'_>> {
        let kinds = &self.scene.library.kinds;
        kinds.all.values().map(|kind| KindOfObject {
            lineage: kind.lineage.iter().map(|&kind| kinds.name(kind)).collect(),
            grasp: kind.grasp.first().map_or([0.0; 3], |&(at, height)| [at.x, at.y, height]),
        })
    }

    fn hand_motion(&self, walker: &Walker, run: &PrimitiveRun) -> Option<Hands> {
        let length = ticks(run.arguments[2].number().unwrap_or(0.0) / f64::from(run.manner.tempo()));
        let span = Some([run.started, run.started.saturating_add(length)].map(seconds));
        Some(Hands { span, ..self.hands(walker, HandWork::Gesture(run.arguments[0].name()?), run.arguments[1]) })
    }

    fn hands(&self, walker: &Walker, work: HandWork, target: Value) -> Hands {
        let holder = target.object().and_then(|object| self.state.objects[object as usize].holder);
        let other = target.person().or(holder).filter(|&other| other != walker.person);
        let point = match (other, target) {
            (Some(other), _) => self.index.walker(&self.state, other).map(|other| {
                let [x, y, z] = self.face_of(other);
                [rounded(x), rounded(y), z]
            }),
            (None, Value::Object(object)) => self.nearest_site(walker, object).filter(|_| holder.is_none()),
            (None, _) => {
                let view = crate::View::new(&self.scene, &self.state, &self.index, walker.person, 0);
                view.locate(target).map(|spot| self.locate(spot).1)
            }
        };
        Hands { work, span: None, target: point, object: target.object(), other }
    }

    fn nearest_site(&self, walker: &Walker, object: u32) -> Option<[f64; 3]> {
        let object = &self.state.objects[object as usize];
        let sites = self.scene.library.kinds.all[object.kind as usize].grasp.iter();
        let sites = sites.map(|&(offset, height)| (object.spot.at + object.facing.rotate(offset), height));
        let (at, height) = sites.min_by_key(|site| site.0.distance(walker.motion.at).to_bits())?;
        let [x, y, z] = self.locate(Spot { at, ..object.spot }).1;
        Some([x, y, z + f64::from(height)])
    }

    fn face_of(&self, walker: &Walker) -> [f64; 3] {
        let ([x, y, z], posture) = (self.locate(walker.spot()).1, self.text(walker.body.posture));
        [x, y, z + LOW_POSTURES.iter().find(|low| low.0 == posture).map_or(EYES, |low| low.1)]
    }

    /// The gaze itself is level, so this is how far below their own the face is that they look at.
    fn look_down(&self, walker: &Walker) -> Option<f32> {
        let startled = (self.state.tick < walker.startled_until).then_some(Focus::Person(walker.startled_by));
        let other = match startled.or(walker.body.looking)? {
            Focus::Person(person) => self.index.walker(&self.state, person)?,
            Focus::Point(at) => self.index.within(&self.state, Spot { at, ..walker.spot() }, AT_POINT).next()?.1,
        };
        let ([x, y, z], [other_x, other_y, other_z]) = (self.face_of(walker), self.face_of(other));
        Some(rounded(libm::atan2(z - other_z, libm::hypot(x - other_x, y - other_y))) as f32)
    }
}
