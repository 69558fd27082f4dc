//! What people show, and what they are like, for whoever records or draws them.

mod showing;

use passerby_action::Symbol;

pub use self::showing::{HandWork, Hands, KindOfObject, Showing};
use super::World;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TraitValue<'a> {
    Number(f32),
    Name(&'a str),
}

impl World {
    /// Everyone present, in no useful order.
    pub fn people(&self) -> impl ExactSizeIterator<Item = PersonState<'_>> {
        let symbols = &self.index.script.symbols;
        self.state.walkers.iter().map(|walker| {
            let (level, position) = self.locate(walker.spot());
            PersonState {
                person: walker.person,
                level,
                fixture: self.scene.ground.join(walker.surface).map(|(_, join)| join.name.as_str()),
                position,
                velocity: walker.motion.velocity.into(),
                facing: walker.facing.into(),
                gaze: walker.gaze.into(),
                posture: symbols.text(walker.body.posture),
                gesture: walker.body.gesture.map(|gesture| symbols.text(gesture)),
                activity: symbols.text(walker.activity),
            }
        })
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
