//! A toy world: a line to walk along and a handle at its far end.
#![allow(dead_code, reason = "each test file uses its own part of these")]

use passerby_action::expression::Registers;
use passerby_action::file::{ActionFile, Code, MannerFile, Named, StateFile};
use passerby_action::*;
use passerby_source::{Problems, Source};
use serde::Deserialize;

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    action: Named<ActionFile>,
    #[serde(default)]
    goal: Named<Named<StateFile>>,
}

pub fn vocabulary() -> Vocabulary {
    let cue = |parameters: &[Type], result: Type, draws| CueSignature {
        parameters: parameters.into(),
        result: result.into(),
        draws,
        reveals: false,
    };
    let primitive = |parameters: &[Type], channels| PrimitiveSignature { parameters: parameters.into(), channels };
    Vocabulary {
        cues: [
            ("position".into(), cue(&[Type::Me], Type::Number, false)),
            ("friend".into(), cue(&[], Type::Person, false)),
            ("dice".into(), cue(&[], Type::Number, true)),
        ]
        .into(),
        primitives: [
            ("walk".into(), primitive(&[Type::Number], Channels::LEGS)),
            ("turn".into(), primitive(&[], Channels::HANDS)),
            ("note".into(), primitive(&[Type::Name], Channels::NONE)),
        ]
        .into(),
        ..Vocabulary::default()
    }
}

#[derive(Default)]
pub struct Toy {
    pub now: Tick,
    pub position: f64,
    pub notes: Vec<(Tick, Symbol)>,
    pub reports: Vec<Report>,
    /// Of each turn.
    pub manners: Vec<Manner>,
    pub consulted: u32,
    pub choice: Value,
}

impl Host for Toy {
    fn now(&self) -> Tick {
        self.now
    }
    fn attend_to(&mut self, _: MachineId, _: u32) {}
    fn cue(&self, cue: CueId, _: &[Value]) -> Value {
        if cue == 0 { self.position.into() } else { Value::Unknown }
    }
    fn heard(&self, _: Symbol) -> bool {
        self.now == 7
    }
    fn advance(&mut self, run: &mut PrimitiveRun) -> Progress {
        self.manners.extend((run.fresh && run.primitive == 1).then_some(run.manner));
        match (run.primitive, &run.arguments[..]) {
            (0, &[Value::Number(to)]) if to == self.position => Progress::Done,
            (0, &[Value::Number(to)]) if to > 100.0 => Progress::Failed("too far"),
            (0, _) => Progress::Until(self.now + 1),
            (1, _) if self.now < run.started + 5 => Progress::Until(run.started + 5),
            (_, arguments) => {
                self.notes.extend(arguments.first().and_then(|name| name.name()).map(|name| (self.now, name)));
                Progress::Done
            }
        }
    }
    fn consult(&mut self, _: u32, _: &[Value]) -> Option<u32> {
        self.consulted += 1;
        Some(0)
    }
    fn answer(&mut self, _: u32, into: &mut [Value]) {
        into.copy_from_slice(&[self.choice, 0.7.into(), 0.3.into()]);
    }
    fn report(&mut self, report: Report) {
        self.reports.push(report);
    }
}

pub fn compile(text: &str) -> Result<(Repertoire, Symbols, Vec<MachineId>), Problems> {
    let (source, vocabulary) = (Source::new("t.toml", text), vocabulary());
    let file: File = source.toml()?;
    let mut compiler = Compiler::new(&vocabulary, Symbols::default());
    let states = vec![compiler.symbols.intern("yes"), compiler.symbols.intern("no")];
    compiler.name_manner("slowly", Source::new("", "time = -1").toml::<MannerFile>()?.0);
    compiler.actions(file.action.iter().map(|(name, action)| (&source, name, action)));
    let mut consults = |compiler: &mut Compiler, scope: &Scope, _: &str, _: &Code| {
        let input: Named<Code> = Source::new("", "far = 'me.position > 2'").toml()?;
        Ok(ConsultCall {
            consult: 0,
            inputs: vec![compiler.expression(&source, &input[0], scope, false)?.0],
            states: states.clone(),
            carried: 0,
        })
    };
    let goals = file
        .goal
        .iter()
        .map(|(name, states)| compiler.states(&source, name, states, &[], Scope::new([]), &mut consults))
        .collect();
    compiler.finish().map(|(repertoire, symbols)| (repertoire, symbols, goals))
}

/// Proposes each goal at its (tick, urgency), runs 100 ticks, and returns the toy and its notes.
pub fn run(text: &str, proposals: &[(Tick, f32)]) -> (Toy, Vec<(Tick, String)>) {
    let (repertoire, symbols, goals) = compile(text).unwrap();
    let (mut toy, mut agenda, mut wake) = (Toy { choice: Symbol(0).into(), ..Toy::default() }, Agenda::default(), 0);
    for now in 0..100 {
        toy.now = now;
        for (&machine, &(_, urgency)) in goals.iter().zip(proposals).filter(|(_, proposal)| proposal.0 == now) {
            let proposal = Proposal {
                machine,
                given: &[Value::Person(0)],
                topic: Value::Unknown,
                urgency,
                expires: now + 60,
                turn: Turn::Incumbent,
            };
            agenda.propose(&repertoire, proposal, now);
            wake = now;
        }
        if now >= wake || toy.heard(Symbol(0)) {
            wake = agenda.run(&repertoire, &mut toy, &mut Registers::default());
        }
        agenda.primitives(|run| {
            if let (0, &[Value::Number(to)]) = (run.primitive, &run.arguments[..]) {
                toy.position += (to - toy.position).signum();
            }
        });
    }
    let notes = toy.notes.iter().map(|&(tick, name)| (tick, symbols.text(name).to_owned())).collect();
    (toy, notes)
}

pub fn notes(expected: &[(Tick, &str)]) -> Vec<(Tick, String)> {
    expected.iter().map(|&(tick, name)| (tick, name.to_owned())).collect()
}

pub const OPEN: &str = r#"
[action.open]
takes = { at = "number" }
applicable = "at >= 0"
prepare = [{ need = "me.position == at", by = "walk(at)" }]
steps = ["turn"]
assert = "note('open')"
"#;
