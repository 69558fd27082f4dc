//! People, objects, events and words that a host adds to a running world.

use std::sync::Arc;

use passerby_action::Symbol;
use passerby_source::Problem;
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::footing::direction;
use crate::library::{Befalls, within};
use crate::scene::{Guest, find};
use crate::world::enter::{draw_traits, trait_purposes};
use crate::world::state::Person;
use crate::world::{Destination, Object, World};
use crate::{MAX_PEOPLE, TraitValue};

/// The most bytes in a name or a sentence, and the most symbols that a host may bring a world to.
const LONGEST_WORD: usize = 200;
const MOST_WORDS: u32 = 100_000;

/// Someone to add. Whatever is left out is their crowd's.
#[derive(Clone, Debug, Default)]
pub struct NewPerson<'a> {
    /// One is made up if there is none.
    pub name: Option<&'a str>,
    /// One of the scene's, which may have `count = 0`. With none, they have the whole default mind and no goal.
    pub crowd: Option<&'a str>,
    /// In the plan's own metres. The height picks the floor.
    pub position: Option<[f64; 3]>,
    pub heading: Option<f32>,
    /// A place.
    pub goal: Option<&'a str>,
    pub traits: &'a [(&'a str, TraitValue<'a>)],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Addition {
    Word(String),
    Person(Guest),
}

impl World {
    /// Returns their number. They are there after the next step, or as soon as there is room. The world must be the
    /// only holder of its scene, whose members they join.
    pub fn add_person(&mut self, new: &NewPerson) -> Result<u32, Problem> {
        let guest = self.guest(new)?;
        self.add_member(&guest)?;
        self.log(Addition::Person(guest));
        let (scene, state) = (&*self.scene, &mut self.state);
        let person = state.people.len();
        draw_traits(scene, state.seed, person, &trait_purposes(scene), &mut state.traits);
        state.people.push(Person { entry: state.tick, ..Person::default() });
        state.memories.push(Default::default());
        state.agendas.push(Default::default());
        state.waiting.push(person as u32);
        Ok(person as u32)
    }

    fn guest(&mut self, new: &NewPerson) -> Result<Guest, Problem> {
        let (scene, ground) = (&*self.scene, &self.scene.ground);
        if scene.members().len() >= MAX_PEOPLE {
            return Err(Problem::new(format!("a scene may have at most {MAX_PEOPLE} people")));
        }
        let number = scene.crowd_to_join(new.crowd)?;
        let (crowd, name) =
            (&scene.cast.crowds[number], scene.free_name(new.name.map(checked_word).transpose()?, new.crowd)?);
        let goal = new.goal.map(|name| ground.place(name)).transpose()?;
        let start = new.position.map(|position| self.place_at(position, None)).transpose()?;
        direction(new.heading, "heading")?;
        let can_start = |(surface, footing): super::footing::Place| {
            let island = ground.surface(surface).mesh.island(footing.triangle);
            goal.map_or_else(
                || crowd.can_start_on(surface, island, ground),
                |goal| ground.reaches(surface, island, goal),
            )
        };
        if start.is_none() && crowd.from.is_empty() {
            return Err(Problem::new("this person needs a position, or a crowd with a `from`"));
        } else if !start.is_none_or(can_start) {
            return Err(Problem::new("this person's goal cannot be reached from their start"));
        }
        let traits = new.traits.iter().map(|&(name, value)| self.held_trait(name, value)).collect::<Result<_, _>>()?;
        Ok(Guest { name, crowd: number, start, heading: new.heading, goal, traits })
    }

    fn add_member(&mut self, guest: &Guest) -> Result<(), Problem> {
        let shared = || Problem::new("people can be added only to a world that shares its scene with nothing else");
        Arc::get_mut(&mut self.scene).ok_or_else(shared)?.enrol(guest);
        self.index.make_room(self.scene.members().len());
        Ok(())
    }

    fn log(&mut self, addition: Addition) {
        self.state.embedding.additions.push((self.state.directing.instructions.len(), addition));
    }

    /// Brings a new index, and the scene, up to the people, words and instructions that the state has been given.
    pub(in crate::world) fn recall_additions(&mut self) -> Result<(), Problem> {
        self.index.script = self.scene.script.clone();
        let mut additions = self.state.embedding.additions.clone().into_iter().peekable();
        for given in 0..=self.state.directing.instructions.len() {
            while let Some((_, addition)) = additions.next_if(|addition| addition.0 == given) {
                match addition {
                    Addition::Word(word) => _ = self.index.script.symbols.intern(&word),
                    Addition::Person(guest) => self.add_member(&guest)?,
                }
            }
            if let Some((tick, text)) = self.state.directing.instructions.get(given) {
                self.index.script.add_at(*tick, text, &self.scene)?;
            }
        }
        let is_whole = self.scene.members().len() == self.state.people.len();
        is_whole.then_some(()).ok_or_else(|| Problem::new("people have been added to this scene; load it afresh"))
    }

    /// The symbol of a word, which the library need not know.
    pub(super) fn word(&mut self, text: &str) -> Result<Symbol, Problem> {
        if let Some(symbol) = self.index.script.symbols.find(text) {
            return Ok(symbol);
        } else if self.index.script.symbols.get(Symbol(MOST_WORDS)).is_some() {
            return Err(Problem::new(format!("a world may hold at most {MOST_WORDS} names and sentences")));
        }
        self.log(Addition::Word(checked_word(text)?.to_owned()));
        Ok(self.index.script.symbols.intern(text))
    }

    /// A trait's position, and a value of it as it is held.
    fn held_trait(&mut self, name: &str, value: TraitValue) -> Result<(usize, f32), Problem> {
        let traits = &self.scene.library.traits.all;
        let index = find(name, "trait", traits.keys().map(String::as_str))?;
        let (declared, range) = (&traits[index], traits[index].range);
        let held = match (value, declared.typed().names.is_some()) {
            (TraitValue::Number(_), _) if declared.is_name() => Err(Problem::new(format!("`{name}` is not a number"))),
            // The ends of a range need not be an `f32`.
            (TraitValue::Number(number), _) if range.map(|end| end as f32).contains(&number) => Ok(number),
            (TraitValue::Number(number), _) => within(number.into(), name, range).map(|_| number),
            (TraitValue::Name(_), _) if !declared.is_name() => Err(Problem::new(format!("`{name}` must be a number"))),
            (TraitValue::Name(word), true) => {
                declared.name(word, name, &mut self.index.script.symbols).map(|it| it as f32)
            }
            (TraitValue::Name(word), false) => self.word(&word.to_lowercase()).map(|symbol| symbol.0 as f32),
        };
        Ok((index, held?))
    }

    /// It holds at once, and they think again in the next step.
    pub fn set_trait(&mut self, person: u32, name: &str, value: TraitValue) -> Result<(), Problem> {
        let person = self.check_person(person)?;
        let (index, held) = self.held_trait(name, value)?;
        self.state.traits[person as usize * self.scene.library.traits.all.len() + index] = held;
        if self.is_present(person) {
            self.note_whether_on_call(person);
            if index == self.scene.library.traits.role {
                self.state.memorable.retain(|&other| other != person);
                self.note_whether_memorable(person);
            }
        }
        self.wake(person);
        Ok(())
    }

    /// Puts an object of one of the library's kinds on a level, and returns its number.
    pub fn add_object(&mut self, kind: &str, position: [f64; 3], heading: f32) -> Result<u32, Problem> {
        let kinds = &self.scene.library.kinds.all;
        let number = find(kind, "kind of object", kinds.keys().map(String::as_str))?;
        let (spot, facing) = (self.spot_on_a_level(position)?, direction(Some(heading), "heading")?.unwrap_or(Vec2::X));
        if !kinds[number].parts.is_empty() {
            return Err(Problem::new(format!("a `{kind}` has parts, so only a scene can place one")));
        }
        let (values, object) = (kinds[number].values.clone(), self.state.objects.len() as u32);
        self.state.objects.push(Object { kind: number as u32, spot, facing, values, ..Object::default() });
        self.relocate(object, Destination::Floor(spot));
        Ok(object)
    }

    fn spot_on_a_level(&self, position: [f64; 3]) -> Result<Spot, Problem> {
        let (level, _) =
            self.place_at(position, None).map(|(surface, footing)| self.locate(Spot { surface, at: footing.at }))?;
        self.on_floor(&self.scene.levels()[usize::from(level)].name, [position[0], position[1]])
    }

    /// Starts an event of one of the library's kinds in the next step: at someone, or else where they stand.
    pub fn start_event_at(&mut self, kind: &str, person: u32) -> Result<(), Problem> {
        let (kind, row) = (self.kind_of_event(kind)?, self.row_of_present(person)?);
        self.state.hosting.starts.push((kind, Some(person), self.state.walkers[row].spot()));
        Ok(())
    }

    /// As [`start_event_at`](Self::start_event_at), for a kind that befalls places.
    pub fn start_event_on(&mut self, kind: &str, position: [f64; 3]) -> Result<(), Problem> {
        self.start_event_on_spot(kind, self.spot_on_a_level(position)?)
    }

    pub(in crate::world) fn start_event_on_spot(&mut self, name: &str, spot: Spot) -> Result<(), Problem> {
        let kind = self.kind_of_event(name)?;
        if self.scene.library.events[kind as usize].befalls == Befalls::Person {
            return Err(Problem::new(format!("`{name}` befalls a person, not a place")));
        }
        self.state.hosting.starts.push((kind, None, spot));
        Ok(())
    }

    fn kind_of_event(&self, name: &str) -> Result<u32, Problem> {
        find(name, "kind of event", self.scene.library.events.keys().map(String::as_str)).map(|kind| kind as u32)
    }

    /// Ends one of the [`events`](Self::events) in the next step, unless it is over.
    pub fn stop_event(&mut self, number: u32) -> Result<(), Problem> {
        let unknown = || Problem::new(format!("no event has the number {number}"));
        let event = self.state.events.get_mut(number as usize).ok_or_else(unknown)?;
        event.agenda.cancel(|_| true);
        event.wake = self.state.tick;
        Ok(())
    }
}

fn checked_word(text: &str) -> Result<&str, Problem> {
    let fits = !text.trim().is_empty() && text.len() <= LONGEST_WORD;
    fits.then_some(text)
        .ok_or_else(|| Problem::new(format!("a name or a sentence must have from 1 to {LONGEST_WORD} bytes")))
}
