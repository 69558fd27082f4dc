//! The world as one person can perceive it.

use std::cell::Cell;
use std::sync::LazyLock;

use passerby_action::expression::{Expression, Inputs, Registers};
use passerby_action::{CueId, Symbol, Tick, Value};
use passerby_space::{Spot, Surface};

use crate::Scene;
use crate::library::Library;
use crate::random::Random;
use crate::world::{Index, Memory, SIGHT_RANGE, State, Walker};

/// In place of a person, for an event that befalls a place.
pub(crate) const NOBODY: u32 = u32::MAX;
static NO_MEMORY: LazyLock<Memory> = LazyLock::new(Memory::default);

struct Given<'a, 'v>(&'a View<'v>, &'a [Value]);

impl Inputs for Given<'_, '_> {
    fn variable(&self, _: usize, variable: usize) -> Value {
        self.1[variable]
    }

    fn cue(&self, _: usize, cue: CueId, arguments: &[Value]) -> Value {
        self.0.cue(cue, arguments)
    }
}

pub struct View<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) state: &'a State,
    pub(crate) index: &'a Index,
    me: u32,
    /// `None` only for an event that has no person, or whose person has left.
    pub(crate) walker: Option<&'a Walker>,
    /// The serial number of the goal that is asking, if one is.
    pub(crate) goal: Option<u32>,
    /// Whether that goal is a direction. Its author sees everyone, so it does too.
    pub(crate) directed: bool,
    /// What the next random number is for.
    pub(crate) purpose: Cell<u64>,
    /// The last person whom they tried to make out, and whether they could.
    pub(super) made_out: Cell<(u32, bool)>,
    pub(crate) is_testing_identity: Cell<bool>,
    /// What random numbers are drawn from if there is no person.
    pub(crate) anonymous_key: u64,
}

pub(crate) fn spot_value(Spot { surface, at }: Spot) -> Value {
    Value::Spot { surface, x: at.x, y: at.y }
}

impl<'a> View<'a> {
    pub(crate) fn new(scene: &'a Scene, state: &'a State, index: &'a Index, me: u32, purpose: u64) -> Self {
        Self {
            scene,
            state,
            index,
            me,
            walker: index.walker(state, me),
            goal: None,
            directed: false,
            purpose: purpose.into(),
            made_out: Cell::new((me, false)),
            is_testing_identity: false.into(),
            anonymous_key: 0,
        }
    }

    /// `u32::MAX` for an event that befalls a place.
    pub fn me(&self) -> u32 {
        self.me
    }

    pub fn now(&self) -> Tick {
        self.state.tick
    }

    /// Where they are.
    pub fn here(&self) -> Option<Spot> {
        self.walker.map(Walker::spot)
    }

    /// A number from 0 up to 1 that depends only on the seed, the person, the tick and what is asking.
    pub fn random(&self) -> f64 {
        let purpose = self.purpose.replace(self.purpose.get().wrapping_add(1 << 40));
        Random::new(self.state.seed, self.key(), self.now(), purpose).uniform()
    }

    pub(super) fn key(&self) -> u64 {
        self.scene.members().get(self.me as usize).map_or(self.anonymous_key, |member| member.key)
    }

    pub(crate) fn role(&self) -> Symbol {
        if self.me == NOBODY { Symbol(NOBODY) } else { self.state.role_of(self.scene, self.me) }
    }

    pub(crate) fn value(&self, expression: &Expression, variables: &[Value], registers: &mut Registers) -> Value {
        expression.value(&Given(self, variables), registers)
    }

    /// Whether `spot` is in range and no wall hides it, whichever way they are looking.
    pub fn could_see(&self, spot: Spot) -> bool {
        self.here().is_some_and(|here| {
            here.surface == spot.surface
                && here.at.distance(spot.at) <= SIGHT_RANGE
                && self.index.routing.clear_between(self.scene, here, spot.at)
        })
    }

    pub fn sees(&self, spot: Spot) -> bool {
        self.walker.is_some_and(|walker| walker.has_in_view(spot.at)) && self.could_see(spot)
    }

    /// Where a target is. Another person's whereabouts are known only while they could be seen; a place is at the
    /// middle of its bounds.
    pub fn locate(&self, target: Value) -> Option<Spot> {
        match target {
            Value::Spot { surface, x, y } => Some(Spot { surface, at: [x, y].into() }),
            Value::Event(event) => Some(self.state.events[event as usize].spot),
            Value::Person(person) => Some(self.index.walker(self.state, person)?.spot())
                .filter(|&spot| self.directed || self.could_see(spot)),
            Value::Object(_) => {
                let object = self.object(target)?;
                object.holder.map_or(Some(object.spot), |holder| self.locate(Value::Person(holder)))
            }
            Value::Place(place) => {
                let place = &self.scene.places()[place as usize];
                Some(Spot { surface: place.level, at: place.route.region.middle() })
            }
            _ => None,
        }
    }

    pub(crate) fn surface(&self, spot: Spot) -> &'a Surface {
        self.scene.ground.surface(spot.surface)
    }

    /// A person's body, if it is their own or they see it.
    pub(crate) fn seen(&self, person: Value) -> Option<&'a Walker> {
        self.index
            .walker(self.state, person.person()?)
            .filter(|other| other.person == self.me || self.directed || self.sees(other.spot()))
    }

    pub(crate) fn trait_of(&self, person: u32, index: usize) -> Value {
        self.scene.library.traits.all[index].value(self.state.trait_of(self.scene, person, index))
    }

    pub(crate) fn cue(&self, cue: CueId, arguments: &[Value]) -> Value {
        let Library { registry, traits, kinds, .. } = &self.scene.library;
        let Some(of_trait) = (cue as usize).checked_sub(registry.cues.len()) else {
            return registry.cues[cue as usize].1(self, arguments).into();
        };
        match of_trait.checked_sub(traits.all.len()) {
            None if arguments[0] == Value::Person(self.me) => self.trait_of(self.me, of_trait),
            None => self.seen(arguments[0]).map(|other| self.trait_of(other.person, of_trait)).into(),
            Some(state) if state < kinds.states.len() => {
                self.object(arguments[0]).and_then(|object| object.value(state as u32)).into()
            }
            Some(state) => self.state.board[state - kinds.states.len()],
        }
    }

    pub(crate) fn memory(&self) -> &'a Memory {
        self.state.memories.get(self.me as usize).unwrap_or_else(|| &NO_MEMORY)
    }
}
