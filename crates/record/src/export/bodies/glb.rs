//! The whole stage as binary glTF. People are written one at a time, so that only one's frames are in memory.

use std::io::{Seek, Write};
use std::path::Path;

use foldhash::HashMap;
use passerby_motion::{Detail, MOST_GLB_BYTES, Person, Pose, Quat, Stage, Take, Vec3};
use passerby_source::Problem;
use serde_json::json;

use super::cast::{Cast, Player};
use super::{Production, building};
use crate::export::target::Target;
use crate::folder::Draft;

/// Seconds in which something comes from where it lay to where it is in the hand.
const SETTLING: f64 = 0.3;
/// However few the frames, paths are kept in memory at what this many a second would take.
const LEAST_RATE: f64 = 3.0;

/// By thing and frame, where things are while someone of the cast holds them.
type Carried = HashMap<usize, HashMap<usize, (Vec3, Quat)>>;

impl Production<'_> {
    fn oversize(&self, bytes: Option<f64>) -> Problem {
        let size =
            bytes.map_or(String::new(), |bytes| format!(" about {:.1} GiB, which is", bytes / f64::from(1 << 30)));
        let problem = self.too_large(format!("this selection would be{size} more than the 4 GiB that a .glb can hold"));
        Problem { hint: problem.hint + " or `--detail`", ..problem }
    }

    fn cast_that_fits(&self) -> Result<Cast, Problem> {
        let usual = [Detail::High, Detail::Medium, Detail::Low]
            .map(|detail| passerby_motion::Character::generate(&Person::default(), detail).bytes());
        let rate = self.frames.fps.max(LEAST_RATE);
        let cast = Cast::gather(self, |production, people, seconds| {
            let [_, each, frame] = usual[0].map(|bytes| bytes as f64);
            let least = people as f64 * each + seconds * rate * frame;
            if least > MOST_GLB_BYTES as f64 { Err(production.oversize(None)) } else { Ok(()) }
        })?;
        let generated = usual[self.detail_for(cast.0.len()) as usize];
        let bytes = cast.0.iter().map(|(&person, spans)| {
            let own = self
                .wardrobe
                .costume_of(&self.setting.people[person])
                .map(|costume| &costume.character)
                .or(self.stand_in.as_ref());
            let [model, each, frame] = own.map_or(generated, |own| own.bytes()).map(|bytes| bytes as f64);
            let frames = self.frames.during(&(*spans[0].start()..=*spans[spans.len() - 1].end())).len();
            // A user's model is written once for all who wear it.
            each + frame * frames as f64 + if own.is_some() { 0.0 } else { model }
        });
        match bytes.sum::<f64>() {
            bytes if bytes > MOST_GLB_BYTES as f64 => Err(self.oversize(Some(bytes))),
            _ => Ok(cast),
        }
    }

    pub fn write_glb(&mut self, file: &Path) -> Result<Vec<Target>, Problem> {
        let mut target = Target::create(file.to_owned(), b"")?;
        let players = self.cast_that_fits()?.perform(self)?;
        if players.is_empty() {
            return Ok(vec![target]);
        }
        // The binary data comes last in the file, after JSON whose length is known only at the end.
        let (draft, mut binary) = Draft::create(file.with_added_extension("bin"))?;
        let (mut stage, mut carried, mut written) =
            (Stage::new(self.frames.count, self.frames.fps), Carried::default(), 0);
        let detail = self.detail_for(players.len());
        self.add_building(&mut stage);
        for player in players {
            let is_seen = |frame: &usize| player.seen.iter().any(|seen| seen.contains(frame));
            let frames =
                player.frames.clone().map(|frame| (player.performance.pose(self.frames.time(frame)), is_seen(&frame)));
            let take = Take { first: player.frames.start, frames: frames.collect() };
            self.carry(&player, &take, &mut carried);
            stage.add_person(
                &self.setting.people[player.person].name,
                &self.character_of(player.person, detail),
                Some(&take),
            );
            let bytes = stage.take_binary();
            written += bytes.len() as u64;
            if written > MOST_GLB_BYTES {
                return Err(self.oversize(None));
            }
            binary.write_all(&bytes).map_err(|error| draft.unwritable(error))?;
        }
        self.add_things(&mut stage, &carried);
        binary
            .write_all(&stage.take_binary())
            .and_then(|()| binary.rewind())
            .map_err(|error| draft.unwritable(error))?;

        let extras = json!({ "origin": self.site.origin, "start": self.frames.time(0), "fps": self.frames.fps });
        target.write(&stage.head(&self.setting.title, extras).ok_or_else(|| self.oversize(None))?)?;
        target.append(&mut draft.read_back()?)?;
        Ok(vec![target])
    }

    fn add_building(&self, stage: &mut Stage) {
        let has = |level: usize| self.filter.has_level(level as u16);
        let levels = (0..self.setting.levels.len())
            .filter(|&level| has(level))
            .flat_map(|level| building::level(self.setting, &self.site, level));
        let flights = self.site.flights.iter().filter(|(_, flight)| flight.levels.into_iter().any(has));
        for (name, solid) in levels.chain(flights.map(|(name, flight)| (name.clone(), building::flight(flight)))) {
            stage.add_shape(&name, solid).into_iter().for_each(|shape| stage.add_prop(&name, shape, None));
        }
    }

    /// What is held hangs upright from the grip, and turns with the chest.
    fn carry(&self, player: &Player, take: &Take<Pose>, carried: &mut Carried) {
        for held in &player.holdings {
            let thing = &self.things.all[held.thing];
            let (lay, was_lying) = self.things.lying(thing, held.from - 0.01);
            for frame in
                self.frames.during(&(held.from..=held.until - 0.001)).filter(|frame| player.frames.contains(frame))
            {
                let (pose, true) = &take.frames[frame - take.first] else { continue };
                let placed = player.performance.skeleton().place(pose);
                let left = (placed.turns[passerby_motion::Joint::Chest] * Vec3::Y).with_z(0.0).normalize_or(Vec3::Y);
                // Something wide is carried lengthwise.
                let ahead = if thing.form.size.y > 1.5 * thing.form.size.x && thing.form.hang() > 0.3 {
                    left
                } else {
                    left.cross(Vec3::Z)
                };
                let turn = Quat::from_rotation_z(libm::atan2f(ahead.y, ahead.x));
                let at = placed.grip(held.side) - turn * thing.form.grasp.with_z(thing.form.hang());
                let at = at.with_z(at.z.max(pose.ground.z));
                let settled =
                    if was_lying { ((self.frames.time(frame) - held.from) / SETTLING).min(1.0) as f32 } else { 1.0 };
                let offset = self
                    .things
                    .grip(held.thing, held.from - 0.01)
                    .map_or(Vec3::ZERO, |grip| lay.0 - grip + lay.1 * thing.form.grasp.with_z(thing.form.hang()));
                carried
                    .entry(held.thing)
                    .or_default()
                    .insert(frame, (at + offset * (1.0 - settled), lay.1.slerp(turn, settled)));
            }
        }
    }

    fn add_things(&self, stage: &mut Stage, carried: &Carried) {
        let (mut shapes, frames) = (HashMap::default(), &self.frames);
        for (number, thing) in self.things.all.iter().enumerate().filter(|(_, thing)| !self.things.is_on_a_door(thing))
        {
            let frame = |frame: usize| {
                let (time, in_hand) = (frames.time(frame), carried.get(&number).and_then(|frames| frames.get(&frame)));
                let (place, is_seen) = self.things.lying(thing, time);
                let is_on_level = thing.state(time).is_some_and(|state| self.filter.has_level(state.level));
                in_hand.map_or((place, is_seen && is_on_level), |&place| (place, true))
            };
            let take = match thing.states[..] {
                [ref only] if only.time <= frames.time(0) && !only.is_held() => {
                    Take { first: 0, frames: vec![frame(0); frames.count] }
                }
                _ => Take { first: 0, frames: (0..frames.count).map(frame).collect() },
            };
            let Some(first) = take.frames.iter().position(|frame| frame.1) else { continue };
            let last = take.frames.iter().rposition(|frame| frame.1).unwrap_or(first);
            let key = (&thing.form.kind, thing.form.size.to_array().map(f32::to_bits));
            if let Some(shape) =
                *shapes.entry(key).or_insert_with(|| stage.add_shape(&thing.form.kind, thing.form.solid()))
            {
                stage.add_prop(&thing.name, shape, Some(&Take { first, frames: take.frames[first..=last].to_vec() }));
            }
        }
    }
}
