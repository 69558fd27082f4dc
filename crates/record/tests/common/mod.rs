//! A made-up run that needs no simulator: people circle a hall in survey coordinates, `jane` collapses at 10 s, and
//! `bob` judges it, runs over and calls out.
#![allow(dead_code, reason = "each test file uses its own part")]

mod networks;

use std::ops::Range;
use std::path::Path;

use passerby_belief::Case;
use passerby_record::{
    Action, Decision, LevelOutline, Note, NoteKind, PersonInfo, PlaceOutline, Pose, Recorder, Setting,
};
use passerby_source::Problem;

pub const ORIGIN: [f64; 2] = [3_500_000.0, 5_400_000.0];
pub const HOSTILE: &str = "</script><img src=x onerror=alert(1)>\u{1b}[2J";
pub const JANE: u32 = 0;
pub const BOB: u32 = 1;
const OFFICER: u32 = 2;
const SHOUTER: u32 = 3;
const UPSTAIRS: u32 = 4;

#[derive(Clone, Copy)]
pub struct Hall {
    pub people: u32,
    /// Metres.
    pub size: [f64; 2],
}

pub const SMALL: Hall = Hall { people: 40, size: [60.0, 40.0] };

/// Evenly spread from 0 to 1.
pub fn noise(a: u32, b: u32) -> f64 {
    let mut bits = (u64::from(a) << 32 | u64::from(b)).wrapping_add(0x9e37_79b9_7f4a_7c15);
    for factor in [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
        bits = (bits ^ (bits >> 29)).wrapping_mul(factor);
    }
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}

impl Hall {
    /// From shares of the hall's size.
    fn rectangle(self, [left, bottom]: [f64; 2], [right, top]: [f64; 2]) -> Vec<[f64; 2]> {
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
        corners.map(|[x, y]| [ORIGIN[0] + x * self.size[0], ORIGIN[1] + y * self.size[1]]).to_vec()
    }

    pub fn setting(self) -> Setting {
        let person = |index: u32| PersonInfo {
            name: ["jane", "bob", "olga", HOSTILE].get(index as usize).map_or(format!("p{index}"), |&name| name.into()),
            crowd: "commuters".into(),
            role: if index % 500 == OFFICER { "officer" } else { "commuter" }.into(),
            gender: ["female", "male"][index as usize % 2].into(),
            traits: vec![("age".into(), 34.0), ("speed".into(), 1.34), ("caring".into(), noise(index, 0) as f32)],
        };
        let hall = self.rectangle([0.0, 0.0], [1.0, 1.0]);
        let holes = [self.rectangle([0.03, 0.85], [0.1, 0.95]), self.rectangle([0.88, 0.05], [0.96, 0.15])];
        let place = |name: &str, kind: &str, from, to| PlaceOutline {
            name: name.into(),
            kind: kind.into(),
            level: 0,
            polygons: vec![vec![self.rectangle(from, to)]],
            ..PlaceOutline::default()
        };
        let networks = [("judge", networks::JUDGE), ("respond", networks::RESPOND), ("steer", networks::STEER)];
        Setting {
            title: "A made-up hall </title>".into(),
            ticks_per_pose: 1,
            levels: vec![
                LevelOutline { name: "ground".into(), elevation: 0.0, polygons: vec![[&[hall][..], &holes].concat()] },
                LevelOutline {
                    name: "gallery".into(),
                    elevation: 5.0,
                    polygons: vec![vec![self.rectangle([0.05, 0.05], [0.95, 0.95])]],
                },
            ],
            places: vec![
                place("east", "exit", [0.97, 0.4], [1.0, 0.6]),
                place("waiting_room", "area", [0.15, 0.7], [0.45, 0.98]),
            ],
            people: (0..self.people).map(person).collect(),
            networks: networks.map(|(name, text)| (name.to_owned(), text.to_owned())).to_vec(),
        }
    }

    pub fn pose(self, person: u32, tick: u32) -> Pose<'static> {
        let time = f64::from(tick) * 0.1;
        let [x, y] = [0, 1].map(|axis| ORIGIN[axis] + self.size[axis] / 2.0);
        let still = Pose { time, person, x, y, posture: "standing", activity: "walking", ..Pose::default() };
        let facing = |heading: f64, pose| Pose { heading: heading as f32, gaze: heading as f32, ..pose };
        match (person, tick) {
            (JANE, ..100) => Pose { x: x + time - 10.0, speed: 1.0, ..still },
            (JANE, ..120) => Pose { posture: "staggering", activity: "collapsing", ..still },
            (JANE, _) => Pose { posture: "lying", activity: "unconscious", ..still },
            (BOB, ..110) => facing(1.57, Pose { y: y - 10.0, ..still }),
            (BOB, ..140) => {
                facing(1.57, Pose { y: y - 43.0 + 3.0 * time, speed: 3.0, activity: "running over", ..still })
            }
            (BOB, _) => facing(1.57, Pose { y: y - 1.0, posture: "kneeling", activity: "checking", ..still }),
            (OFFICER, _) => facing(-2.6, Pose { x: x + 2.0, y: y + 1.5, activity: "patrolling", ..still }),
            (SHOUTER, _) => facing(-0.4, Pose { x: x - 3.0, y: y + 1.5, activity: HOSTILE, ..still }),
            _ => {
                let [a, b] = self.size.map(|size| size * (0.1 + 0.33 * noise(person, 1)));
                let rate = (if person.is_multiple_of(2) { 2.6 } else { -2.6 }) / (a + b);
                let (sin, cos) = (rate * time + 7.0 * noise(person, 2)).sin_cos();
                // People weave as they would in a crowd, so that their paths are not trivial to simplify.
                let (weave, swerve) = (time * (0.5 + noise(person, 3))).sin_cos();
                let velocity = [-a * rate * sin + 0.3 * swerve, b * rate * cos];
                let heading = velocity[1].atan2(velocity[0]) as f32;
                Pose {
                    level: u16::from(person == UPSTAIRS),
                    x: x + a * cos + 0.3 * weave,
                    y: y + b * sin,
                    heading,
                    gaze: heading + if (tick + 7 * person) % 150 < 15 { 0.9 } else { 0.0 },
                    speed: velocity[0].hypot(velocity[1]) as f32,
                    ..still
                }
            }
        }
    }

    fn note(
        self,
        person: u32,
        tick: u32,
        kind: NoteKind,
        subject: &'static str,
        detail: &'static str,
    ) -> Note<'static> {
        let Pose { time, level, x, y, .. } = self.pose(person, tick);
        Note { time, person, kind, subject, detail, other: None, level, x, y, notable: false }
    }

    /// What befalls jane and bob.
    fn drama(self, recorder: &mut Recorder, tick: u32) -> Result<(), Problem> {
        use NoteKind::*;
        let time = f64::from(tick) * 0.1;
        let notable =
            |person, kind, subject, detail| Note { notable: true, ..self.note(person, tick, kind, subject, detail) };
        let mut decide = |behaviour, network, node, choice, inputs: &Case| {
            recorder.decision(&Decision {
                time,
                person: BOB,
                behaviour,
                network,
                node,
                choice,
                inputs: passerby_record::Grounds::Case(inputs),
            })
        };
        decide("avoidance", "steer", "side", "right", &Case::default())?;
        let old = Case::default().evidence("age", "old");
        if tick == 110 {
            decide("emergency", "judge", "serious", "yes", &old)?;
            decide("emergency", "respond", "response", "run_over", &Case::default().prior("serious", &[0.8, 0.2]))?;
        } else if (160..220).contains(&tick) && tick.is_multiple_of(10) {
            decide("emergency", "judge", "serious", "yes", &old)?;
        }
        let action = |action, start, outcome, reason| Action {
            person: BOB,
            action,
            target: "jane",
            start,
            end: Some(time),
            outcome,
            reason,
            purpose: "",
        };
        match tick {
            100 => recorder.note(&notable(JANE, EventStarted, "collapse", "")),
            110 => {
                recorder.note(&notable(BOB, Doing, "running over", "emergency"))?;
                recorder.note(&Note { other: Some(JANE), ..self.note(BOB, tick, Saw, "collapse", "") })
            }
            120 => recorder.note(&notable(JANE, EventChanged, "collapse", "lying")),
            140 => recorder.action(&action("run_to", 11.0, "done", "")),
            150 => {
                recorder.note(&notable(BOB, Said, "call_for_help", "Somebody get help!"))?;
                recorder.note(&notable(SHOUTER, Said, "shout", HOSTILE))
            }
            230 => recorder.action(&action("wake", 14.0, "failed", "she did not answer")),
            _ => Ok(()),
        }
    }

    /// Records `ticks` and finishes, reporting bob's last action as running.
    pub fn record(self, mut recorder: Recorder, ticks: Range<u32>) -> Result<(), Problem> {
        for tick in ticks {
            for person in (0..self.people).map(|at| (at + tick) % self.people) {
                let pose = self.pose(person, tick);
                recorder.pose(&pose)?;
                if tick == 0 {
                    recorder.note(&self.note(person, tick, NoteKind::Entered, "east", ""))?;
                } else if person > UPSTAIRS && (tick + person).is_multiple_of(200) {
                    self.routine_of_the_crowd(&mut recorder, &pose, tick)?;
                }
            }
            self.drama(&mut recorder, tick)?;
        }
        recorder.action(&Action {
            person: BOB,
            action: "watch",
            start: 0.0,
            outcome: "running",
            ..Action::default()
        })?;
        recorder.finish()
    }

    /// A note, a decision and an action for everyone every 20 s, so that the other tables grow with the run too.
    fn routine_of_the_crowd(self, recorder: &mut Recorder, pose: &Pose<'_>, tick: u32) -> Result<(), Problem> {
        let Pose { time, person, .. } = *pose;
        let serious = 0.3 * noise(person, tick);
        let inputs = &Case::default().prior("serious", &[serious, 1.0 - serious]);
        let (behaviour, network, node, choice) = ("emergency", "respond", "response", "ignore");
        recorder
            .note(&Note { other: Some(OFFICER), ..self.note(person, tick, NoteKind::Remembered, "officer", "") })?;
        recorder.decision(&Decision {
            time,
            person,
            behaviour,
            network,
            node,
            choice,
            inputs: passerby_record::Grounds::Case(inputs),
        })?;
        let (action, target) = ("look_at", "olga");
        recorder.action(&Action {
            person,
            action,
            target,
            start: time,
            end: Some(time),
            outcome: "done",
            ..Action::default()
        })
    }

    pub fn write(self, dir: &Path, ticks: u32) -> Result<(), Problem> {
        self.record(Recorder::create(dir, &self.setting())?, 0..ticks)
    }

    pub fn folder(self, ticks: u32) -> tempfile::TempDir {
        let dir = tempfile::tempdir().unwrap();
        self.write(dir.path(), ticks).unwrap();
        dir
    }
}
