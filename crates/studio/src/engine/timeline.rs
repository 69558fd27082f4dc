//! The world of one take, at any tick. Going back loads a saved world and steps on from there, so whatever is shown or
//! asked about is a real world, not a record of one.

use std::ops::Range;
use std::sync::Arc;

use passerby_action::Tick;
use passerby_record::Logbook;
use passerby_sim::{Scene, Verdict, World};
use passerby_source::Problem;

use super::inspect::Minds;
use super::take::{Act, Take, options};

/// Ticks between saved worlds, for each thousand people and at the least.
const SAVE_EVERY: (usize, usize) = (20, 50);
/// Beyond this, every other one is dropped.
const MOST_SAVED_BYTES: usize = 400 << 20;

/// As it was on reaching the tick, before the cues there.
struct Saved {
    tick: Tick,
    scene: Arc<Scene>,
    bytes: Vec<u8>,
}

pub struct Timeline {
    /// With the cues of its tick applied.
    pub world: World,
    pub logbook: Logbook,
    pub minds: Minds,
    /// The logbook and the minds hold every step before this tick.
    pub known: Tick,
    saved: Vec<Saved>,
    save_every: Tick,
}

impl Timeline {
    pub fn new(take: &Take) -> Result<Self, Problem> {
        let (world, people) = (take.new_world()?, take.scene.members().len());
        let save_every = (SAVE_EVERY.0 * people / 1000).max(SAVE_EVERY.1) as Tick;
        let (logbook, minds) = (Logbook::new(&world), Minds::new(people));
        let mut timeline = Self { world, logbook, minds, known: 0, saved: Vec::new(), save_every };
        timeline.arrive(take);
        Ok(timeline)
    }

    pub fn apply(&mut self, act: &Act) -> Result<(), Problem> {
        act.apply(&mut self.world)?;
        if let Act::Revise(_) = act {
            self.logbook.note_editions(&self.world);
        }
        Ok(())
    }

    /// A cue that no longer fits, as when its person has left sooner in this take, does nothing.
    fn arrive(&mut self, take: &Take) {
        self.world.take_refusals();
        take.cues_at(self.world.tick()).for_each(|act| _ = self.apply(act));
    }

    pub fn step(&mut self, take: &Take) -> Result<(), Problem> {
        self.world.step();
        if self.world.tick() > self.known {
            self.known = self.world.tick();
            self.logbook.observe(&self.world)?;
            self.minds.observe(&mut self.world);
            if self.known.is_multiple_of(self.save_every) {
                self.save()?;
            }
        }
        self.arrive(take);
        Ok(())
    }

    fn save(&mut self) -> Result<(), Problem> {
        let mut bytes = Vec::new();
        self.world.save(&mut bytes).map_err(|error| Problem::new(error.to_string()))?;
        self.saved.push(Saved { tick: self.known, scene: Arc::clone(self.world.shared_scene()), bytes });
        if self.saved.iter().map(|saved| saved.bytes.len()).sum::<usize>() > MOST_SAVED_BYTES {
            self.save_every = self.save_every.saturating_mul(2);
            self.saved.retain(|saved| saved.tick.is_multiple_of(self.save_every));
        }
        Ok(())
    }

    /// Gets as near to `tick` as can be done without stepping, and no further.
    pub fn approach(&mut self, take: &Take, tick: Tick) -> Result<(), Problem> {
        let nearest = self.saved.iter().rfind(|saved| saved.tick <= tick).map_or(0, |saved| saved.tick);
        if (nearest..=tick).contains(&self.world.tick()) { Ok(()) } else { self.restore(take, tick) }
    }

    /// The last saved world up to `tick`, before its cues.
    fn world_before(&self, take: &Take, tick: Tick) -> Result<World, Problem> {
        match self.saved.iter().rfind(|saved| saved.tick <= tick) {
            Some(Saved { scene, bytes, .. }) => World::load(Arc::clone(scene), &bytes[..], &options()),
            None => take.new_world(),
        }
    }

    fn restore(&mut self, take: &Take, tick: Tick) -> Result<(), Problem> {
        self.world = self.world_before(take, tick)?;
        self.arrive(take);
        Ok(())
    }

    /// What someone's ensemble decides `during` some ticks of a take that goes as this one does until then.
    pub fn try_out(&self, take: &Take, person: u32, during: Range<Tick>) -> Result<Vec<Verdict>, Problem> {
        let (mut world, mut verdicts) = (self.world_before(take, during.start)?, Vec::new());
        while world.tick() < during.end {
            take.cues_at(world.tick()).for_each(|act| _ = act.apply(&mut world));
            world.step();
            let own = world.journal().polls.iter().filter(|poll| poll.person == person && poll.tick >= during.start);
            verdicts.extend(own.filter_map(|poll| world.verdict(poll)));
        }
        Ok(verdicts)
    }

    /// Drops all that came of the steps from `tick` on.
    pub fn forget_from(&mut self, tick: Tick) {
        if tick < self.known {
            self.known = tick;
            self.saved.retain(|saved| saved.tick <= tick);
            self.logbook.forget_from(tick);
            self.minds.forget_from(tick);
        }
    }

    /// Becomes the timeline of a take that goes otherwise from `fork` on.
    pub fn diverge(&mut self, take: &Take, fork: Tick) -> Result<(), Problem> {
        self.forget_from(fork);
        if self.world.tick() >= fork { self.restore(take, fork) } else { Ok(()) }
    }
}
