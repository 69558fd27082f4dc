//! Adding, removing and directing. Each change shows after the next step.

use passerby_sim::{NewPerson, TraitValue};
use passerby_source::Problem;

use super::Simulation;

impl Simulation {
    /// Returns their number. They are there after the next step, or as soon as there is room.
    pub fn add_person(&mut self, person: &NewPerson) -> Result<u32, Problem> {
        self.world.add_person(person)
    }

    /// They give up their places, and take with them what they carry.
    pub fn remove_person(&mut self, person: u32) -> Result<(), Problem> {
        self.world.remove_person(self.world.check_person(person)?);
        Ok(())
    }

    pub fn set_trait(&mut self, person: u32, name: &str, value: TraitValue) -> Result<(), Problem> {
        self.world.set_trait(person, name, value)
    }

    /// In English, such as "Jane, walk to the east exit".
    pub fn instruct(&mut self, text: &str) -> Result<(), Problem> {
        self.world.instruct(text)
    }

    /// Puts an object of one of the library's kinds on a level, and returns its number.
    pub fn add_object(&mut self, kind: &str, position: [f64; 3], heading: f32) -> Result<u32, Problem> {
        self.world.add_object(kind, position, heading)
    }

    /// Actions that need it fail.
    pub fn remove_object(&mut self, object: u32) -> Result<(), Problem> {
        let is_known = (object as usize) < self.world.objects().len();
        is_known
            .then(|| self.world.remove_object(object))
            .ok_or_else(|| Problem::new(format!("no object has the number {object}")))
    }

    /// Starts an event of one of the library's kinds at someone, or else where they stand.
    pub fn start_event_at(&mut self, kind: &str, person: u32) -> Result<(), Problem> {
        self.world.start_event_at(kind, person)
    }

    /// Starts an event of a kind that befalls places.
    pub fn start_event_on(&mut self, kind: &str, position: [f64; 3]) -> Result<(), Problem> {
        self.world.start_event_on(kind, position)
    }

    /// Starts one of the scene's own events, whatever it was waiting for.
    pub fn trigger(&mut self, event: &str) -> Result<(), Problem> {
        self.world.trigger(event)
    }

    /// By its position among the [`events`](Self::events).
    pub fn stop_event(&mut self, event: u32) -> Result<(), Problem> {
        self.world.stop_event(event)
    }

    pub fn set_door(&mut self, door: &str, open: bool) -> Result<(), Problem> {
        self.world.door(door).map(|door| self.world.set_door(door, open))
    }
}
