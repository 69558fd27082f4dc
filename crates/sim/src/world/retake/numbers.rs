//! Events and made objects are numbered as they come, which may differ between takes. This finds one in another.

use passerby_action::Value;

use super::Take;
use crate::world::{Effect, Event, Handling, Request, Signal, Site, World};

/// For each object: its kind, and who had it first if it was made.
#[derive(Default)]
pub(super) struct Made(Vec<(u32, Option<u32>)>);

impl Made {
    pub fn catch_up(&mut self, world: &World) {
        self.0.extend(world.state.objects[self.0.len()..].iter().map(|object| (object.kind, object.holder)));
    }
}

/// The position in `to` of the one that is as many of its sort along as `number` is in `from`.
fn counterpart<T>(from: &[T], number: u32, to: &[T], alike: impl Fn(&T, &T) -> bool) -> Option<u32> {
    let sort = from.get(number as usize)?;
    let before = from[..number as usize].iter().filter(|other| alike(other, sort)).count();
    (0..).zip(to).filter(|other| alike(other.1, sort)).nth(before).map(|found| found.0)
}

/// From the numbers of one take to those of the next. `None` is something that the next does not have.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a>(pub &'a Take, pub &'a Take);

/// Keeps an absent number absent.
fn optional(number: Option<u32>, find: impl Fn(u32) -> Option<u32>) -> Option<Option<u32>> {
    number.map_or(Some(None), |number| find(number).map(Some))
}

impl Numbers<'_> {
    pub fn event(self, number: u32) -> Option<u32> {
        let alike = |a: &Event, b: &Event| (a.kind, a.scheduled) == (b.kind, b.scheduled);
        counterpart(&self.0.world.state.events, number, &self.1.world.state.events, alike)
    }

    fn object(self, number: u32) -> Option<u32> {
        match (number as usize) < self.0.world.scene.object_count() {
            true => Some(number),
            false => counterpart(&self.0.made.0, number, &self.1.made.0, |a, b| a == b),
        }
    }

    fn value(self, value: Value) -> Option<Value> {
        match value {
            Value::Event(event) => self.event(event).map(Value::Event),
            Value::Object(object) => self.object(object).map(Value::Object),
            other => Some(other),
        }
    }

    /// What others can notice or run into. Effects that only steer a mind give `None`.
    pub fn effect(self, effect: Effect) -> Option<Effect> {
        let (event, object) = (|number| self.event(number), |number| self.object(number));
        Some(match effect {
            Effect::Signal(signal) => Effect::Signal(Signal {
                event: optional(signal.event, event)?,
                object: optional(signal.object, object)?,
                ..signal
            }),
            Effect::Request(request) => Effect::Request(Request { owner: self.value(request.owner)?, ..request }),
            Effect::Mark { event, mark } => Effect::Mark { event: self.event(event)?, mark },
            Effect::Start { kind, site, parent } => {
                let site = Site { object: optional(site.object, object)?, ..site };
                Effect::Start { kind, site, parent: optional(parent, event)? }
            }
            Effect::Handle(handling) => Effect::Handle(match handling {
                Handling::Set { owner, variable, value, adds } => {
                    Handling::Set { owner: self.value(owner)?, variable, value, adds }
                }
                Handling::Pass { object, from, to } => Handling::Pass { object: self.object(object)?, from, to },
                Handling::Hand { on } => {
                    Handling::Hand { on: on.and_then(|(held, firm)| Some((self.object(held)?, firm))) }
                }
                Handling::Chose { object, number } => Handling::Chose { object: self.object(object)?, number },
                Handling::Make { .. } | Handling::Rest { .. } | Handling::Depart { .. } => handling,
            }),
            Effect::Release { .. } | Effect::Ended { .. } | Effect::Intend(_) | Effect::Meet { .. } | Effect::Leave => {
                effect
            }
            _ => return None,
        })
    }
}
