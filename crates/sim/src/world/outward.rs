//! What people show, and what they are like, for whoever records or draws them.

mod showing;

use passerby_action::Symbol;

pub use self::showing::{HandWork, Hands, KindOfObject, Showing};
use super::{Walker, World};

/// Someone present, in the plan's own metres.
#[derive(Clone, Copy, Debug)]
pub struct PersonState<'a> {
    pub person: u32,
    /// On a flight or in a lift, the nearer level.
    pub level: u16,
    /// The flight or lift that they are on.
    pub fixture: Option<&'a str>,
    pub position: [f64; 3],
    /// Metres a second.
    pub velocity: [f32; 2],
    /// Unit vectors.
    pub facing: [f32; 2],
    pub gaze: [f32; 2],
    pub posture: &'a str,
    pub gesture: Option<&'a str>,
    pub activity: &'a str,
}

/// A [`PersonState`] with numbers for its words.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub level: u16,
    pub position: [f64; 3],
    pub velocity: [f32; 2],
    pub facing: [f32; 2],
    pub gaze: [f32; 2],
    pub posture: Symbol,
    pub gesture: Option<Symbol>,
    pub activity: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum TraitValue<'a> {
    Number(f32),
    Name(&'a str),
}

impl World {
    /// Everyone present, in no useful order.
    pub fn people(&self) -> impl ExactSizeIterator<Item = PersonState<'_>> {
        self.state.walkers.iter().map(|walker| self.state_of(walker))
    }

    /// `None` for someone who is not there.
    pub fn person_state(&self, person: u32) -> Option<PersonState<'_>> {
        self.index.walker(&self.state, person).map(|walker| self.state_of(walker))
    }

    #[inline]
    fn state_of(&self, walker: &Walker) -> PersonState<'_> {
        let Figure { level, position, velocity, facing, gaze, posture, gesture, activity } = self.figure_of(walker);
        PersonState {
            person: walker.person,
            level,
            fixture: self.scene.ground.join(walker.surface).map(|(_, join)| join.name.as_str()),
            position,
            velocity,
            facing,
            gaze,
            posture: self.text(posture),
            gesture: gesture.map(|gesture| self.text(gesture)),
            activity: self.text(activity),
        }
    }

    /// `None` for someone who is not there.
    #[inline]
    pub fn figure(&self, person: u32) -> Option<Figure> {
        self.index.walker(&self.state, person).map(|walker| self.figure_of(walker))
    }

    #[inline]
    fn figure_of(&self, walker: &Walker) -> Figure {
        let (level, position) = self.locate(walker.spot());
        Figure {
            level,
            position,
            velocity: walker.motion.velocity.into(),
            facing: walker.facing.into(),
            gaze: walker.gaze.into(),
            posture: walker.body.posture,
            gesture: walker.body.gesture,
            activity: walker.activity,
        }
    }

    /// As [`text`](Self::text), for a number that may be no symbol's.
    pub fn word_of(&self, symbol: Symbol) -> Option<&str> {
        self.index.script.symbols.get(symbol)
    }

    pub fn traits(&self, person: u32) -> impl Iterator<Item = (&str, TraitValue<'_>)> {
        let library = &self.scene.library;
        library.traits.all.iter().enumerate().map(move |(index, (name, declared))| {
            let held = self.state.trait_of(&self.scene, person, index);
            (
                name.as_str(),
                if declared.is_name() {
                    TraitValue::Name(self.text(Symbol(held as u32)))
                } else {
                    TraitValue::Number(held)
                },
            )
        })
    }
}
