//! What a host has someone say. The words name a message, and behaviours decide what comes of it.

use passerby_source::Problem;
use passerby_space::Vec2;

use crate::NoteKind;
use crate::library::Start;
use crate::world::{Sense, Signal, Walker, World};

/// Metres that speech carries, and a shout.
const SPOKEN: f32 = 6.0;
const SHOUTED: f32 = 25.0;
/// Metres within which an event is what is being talked about.
const AT_HAND: f32 = 15.0;
/// "You" is someone within the angle of this cosine, 45°, of the gaze. A metre to its side counts as so many along it.
const POINTED_AT: f32 = 0.707;
const ASIDE: f32 = 4.0;
const TO_ALL: [&str; 2] = ["everyone", "everybody"];
const COURTESIES: [&str; 5] = ["please", "excuse me", "sorry", "hey", "thank you"];
const FORM: &str = "a sentence is one message, and perhaps a name or “you” after a comma or before it";

impl World {
    /// Has someone say, in the next step, a message that behaviours know: "Stand back" is `stand_back`. Beside it, parted by
    /// a comma, may stand a name, or "you" for whoever they look at, who is returned. With "!" it is shouted.
    pub fn say(&mut self, person: u32, sentence: &str) -> Result<Option<u32>, Problem> {
        let (speaker, sentence) = (self.state.walkers[self.row_of_present(person)?], sentence.trim());
        let range = if sentence.ends_with('!') { SHOUTED } else { SPOKEN };
        let clauses = sentence.split(',').map(|clause| clause.trim_matches(|it: char| !it.is_alphanumeric()));
        let is_courtesy = |words: &str| COURTESIES.iter().any(|it| it.eq_ignore_ascii_case(words));
        let message = |said: &str| {
            let words: Vec<&str> = said.split_whitespace().filter(|word| !is_courtesy(word)).collect();
            let message = words.join("_").to_lowercase();
            self.scene.library.symbols.find(&message).ok_or_else(|| self.unheard_of(&message))
        };
        let is_to_all = |whom: &str| TO_ALL.iter().any(|all| whom.eq_ignore_ascii_case(all));
        let is_someone = |whom: &str| whom.eq_ignore_ascii_case("you") || self.scene.person(whom).is_ok();
        let (whom, kind) = match clauses.filter(|it| !is_courtesy(it) && !is_to_all(it)).collect::<Vec<_>>()[..] {
            [said] => (None, message(said)?),
            [whom, said] | [said, whom] if is_someone(whom) => (Some(whom), message(said)?),
            _ => return Err(Problem::new(format!("cannot tell what is said to whom in “{sentence}”")).hint(FORM)),
        };
        let to = whom.map(|whom| self.listener(&speaker, whom, range)).transpose()?;

        let words = self.word(sentence)?;
        let sense = to.map_or(Sense::Speech(words), |to| Sense::Address { to, words });
        let at_hand = self.state.live.iter().filter_map(|&number| {
            let spot = self.state.events[number as usize].spot;
            let metres = spot.at.distance(speaker.motion.at);
            (spot.surface == speaker.surface && metres <= AT_HAND).then_some((metres.to_bits(), number))
        });
        let event = at_hand.min().map(|nearest| nearest.1);
        self.state.embedding.speeches.push(Signal { range, event, ..Signal::quiet(kind, sense, &speaker) });
        Ok(to)
    }

    fn unheard_of(&self, message: &str) -> Problem {
        let library = &self.scene.library;
        let noticed = library
            .roles
            .iter()
            .flat_map(|role| if let Start::Notices(kinds) = &role.start { &kinds[..] } else { &[] });
        Problem::new(format!("no behaviour knows the message `{message}`"))
            .suggest(message, noticed.map(|&kind| library.symbols.text(kind)))
    }

    fn listener(&self, speaker: &Walker, whom: &str, range: f32) -> Result<u32, Problem> {
        let mut in_earshot =
            self.index.within(&self.state, speaker.spot(), range).map(|(_, other)| other).filter(|other| {
                other.person != speaker.person
                    && self.index.routing.clear_between(&self.scene, other.spot(), speaker.motion.at)
            });
        if !whom.eq_ignore_ascii_case("you") {
            let person = self.scene.person(whom)?;
            let hears = in_earshot.any(|other| other.person == person);
            return hears.then_some(person).ok_or_else(|| Problem::new(format!("`{whom}` is out of earshot")));
        }
        let in_view = in_earshot.filter_map(|other| {
            let offset: Vec2 = other.motion.at - speaker.motion.at;
            let (ahead, aside) = (speaker.gaze.dot(offset), speaker.gaze.perp_dot(offset).abs());
            (ahead > POINTED_AT * offset.length()).then_some(((ahead + ASIDE * aside).to_bits(), other.person))
        });
        in_view
            .min()
            .map(|nearest| nearest.1)
            .ok_or_else(|| Problem::new("the speaker is looking at nobody in earshot"))
    }

    pub(super) fn utter_speeches(&mut self) {
        for signal in std::mem::take(&mut self.state.embedding.speeches) {
            if let Sense::Speech(words) | Sense::Address { words, .. } = signal.sense {
                self.note(signal.source, NoteKind::Said { kind: signal.kind, words });
            }
            self.state.signals.push(signal);
        }
    }
}
