//! Bodies that the host moves: a player or a robot, or everyone.

use passerby_sim::{Contact, Drive};
use passerby_source::Problem;

use super::Simulation;

impl Simulation {
    /// Takes a body from its mind, or drives it on. Others see it, read it and avoid it. Nothing stops it but the
    /// edge of the floor: touching people is reported in [`contacts`](Self::contacts).
    pub fn drive(&mut self, person: u32, drive: &Drive) -> Result<(), Problem> {
        self.world.drive(person, drive)
    }

    /// Gives a driven body back to its mind.
    pub fn let_go(&mut self, person: u32) -> Result<(), Problem> {
        self.world.let_go(self.world.check_person(person)?);
        Ok(())
    }

    /// Those of driven bodies that began in the last step.
    pub fn contacts(&self) -> &[Contact] {
        self.world.contacts()
    }

    /// Has someone say a message that behaviours know, such as "stand back" or "you, get help!". Those who hear it
    /// may refuse. Returns whom it is addressed to, if it is to one person.
    pub fn say(&mut self, person: u32, sentence: &str) -> Result<Option<u32>, Problem> {
        self.world.say(person, sentence)
    }

    /// While it is on, only [`place`](Self::place) moves people, and [`wishes`](Self::wishes) tells where they would go.
    pub fn set_minds_only(&mut self, on: bool) {
        self.world.set_minds_only(on);
    }

    /// Says where people are now and, if the host turns them too, their headings. Those who have left are passed over.
    pub fn place(&mut self, people: &[u32], positions: &[[f64; 3]], headings: Option<&[f32]>) -> Result<(), Problem> {
        if positions.len() != people.len() || headings.is_some_and(|headings| headings.len() != people.len()) {
            return Err(Problem::new(format!(
                "each of the {} people needs one position, and one heading or none",
                people.len()
            )));
        }
        self.world.place((0..people.len()).map(|row| (people[row], positions[row], headings.map(|all| all[row]))))
    }
}
