//! Direction: instructions compiled to machines, and decisions that are pinned.

use passerby_action::english::Instruction;
use passerby_action::file::CodeList;
use passerby_action::{Compiler, MachineId, NEVER, Repertoire, Symbol, Symbols, Tick, Turn, Value, ticks};
use passerby_source::{Problem, Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

use super::file::Name;
use super::{Audience, find, seconds};
use crate::Scene;
use crate::library::{locate, within};

/// Above every shipped role but that of someone who collapses.
const USUAL_URGENCY: f32 = 0.95;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DirectionFile {
    /// The instruction, in English.
    say: Spanned<String>,
    /// People, crowds or roles, if the instruction does not name them.
    #[serde(default)]
    who: CodeList,
    /// Seconds. Without it, each is told on entering.
    at: Option<Spanned<f64>>,
    urgency: Option<Spanned<f64>>,
}

/// A decision that one person always takes.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PinFile {
    person: Name,
    network: Name,
    choice: Name,
    /// The seconds between which it holds.
    from: Option<Spanned<f64>>,
    until: Option<Spanned<f64>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub text: Symbol,
    pub machine: MachineId,
    /// What the machine is given: two places for `me` and the trigger's person, and then all that it names.
    pub given: Vec<Value>,
    pub audience: Vec<Audience>,
    pub at: Option<Tick>,
    /// For an entry of a timetable, when it ends. Those who come in before then are given it too.
    pub until: Option<Tick>,
    /// A signal, and whose it must be if that is known.
    pub trigger: Option<(Symbol, Value)>,
    pub turn: Turn,
    pub cancels: bool,
    pub urgency: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Pin {
    pub person: u32,
    pub network: usize,
    pub choice: Symbol,
    pub during: std::ops::Range<Tick>,
    pub text: Symbol,
}

/// The library's machines and symbols, followed by those of instructions. A world has its own copy, which grows with
/// each instruction that it is given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub repertoire: Repertoire,
    pub symbols: Symbols,
    pub orders: Vec<Order>,
    pub pins: Vec<Pin>,
    /// The signals that an instruction may be waiting for.
    pub awaited: Vec<Symbol>,
}

impl Script {
    pub(super) fn load(
        source: &Source,
        directions: &[DirectionFile],
        pins: &[PinFile],
        scene: &Scene,
    ) -> Result<Self, Problems> {
        let (repertoire, mut symbols) = (scene.library.repertoire.clone(), scene.library.symbols.clone());
        let awaited = scene.library.lexicon.signals().map(|signal| symbols.intern(signal)).collect();
        let (mut script, mut problems) =
            (Self { repertoire, symbols, awaited, ..Self::default() }, Problems::default());
        directions.iter().for_each(|file| _ = problems.keep(script.direct(source, file, scene)));
        pins.iter().for_each(|file| _ = problems.keep(script.pin(source, file, scene)));
        problems.or(script)
    }

    fn direct(&mut self, source: &Source, file: &DirectionFile, scene: &Scene) -> Result<(), Problems> {
        let who = Audience::all_named(source, &file.who, scene)?;
        let at = file.at.as_ref().map(|at| seconds(source, at, "at")).transpose()?;
        let urgency = file.urgency.as_ref().map(|given| {
            within(*given.get_ref(), "urgency", [0.0, 100.0]).map_err(|problem| locate(problem, source, given))
        });
        let urgency = urgency.transpose()?.map_or(USUAL_URGENCY, |urgency| urgency as f32);
        let order = self.add(file.say.get_ref(), who, scene).map_err(|problem| locate(problem, source, &file.say))?;
        if order.at.is_some() && at.is_some() {
            return Err(source.problem(file.say.span(), "this has a time both in its words and in `at`").into());
        }
        (order.at, order.urgency) = (order.at.or(at.map(ticks)), urgency);
        Ok(())
    }

    /// Compiles an instruction, for those whom it names and for `audience`. A failure changes nothing.
    pub fn add(&mut self, text: &str, mut audience: Vec<Audience>, scene: &Scene) -> Result<&mut Order, Problem> {
        let instruction = Instruction::parse(text, &scene.library.lexicon, scene.names())?;
        audience.extend(instruction.audience.iter().map(|&number| Audience::numbered(number, scene)));
        if audience.is_empty() && scene.members().len() != 1 {
            return Err(Problem::new("this does not say who is to do it")
                .hint("start with a name, a crowd or “everyone”, and a comma"));
        } else if audience.is_empty() {
            audience.push(Audience::Person(0));
        }
        let mut compiler =
            Compiler::extending(&scene.library.vocabulary, self.symbols.clone(), self.repertoire.clone());
        let (machine, named) = instruction.compile(&mut compiler, text);
        let unplaced =
            |problems: Problems| problems.0.into_iter().next().map(|first| Problem::new(first.cause).hint(first.hint));
        (self.repertoire, self.symbols) =
            compiler.finish().map_err(|problems| unplaced(problems).unwrap_or_default())?;
        Ok(self.orders.push_mut(Order {
            text: self.symbols.intern(text.trim()),
            machine,
            given: [Value::Unknown; 2].into_iter().chain(named).collect(),
            audience,
            at: instruction.at.map(ticks),
            until: None,
            trigger: instruction.trigger.map(|trigger| (self.symbols.intern(&trigger.signal), trigger.whom)),
            turn: if instruction.queued { Turn::Last } else { Turn::First },
            cancels: instruction.cancels,
            urgency: USUAL_URGENCY,
        }))
    }

    fn pin(&mut self, source: &Source, file: &PinFile, scene: &Scene) -> Result<(), Problems> {
        let (library, networks) = (&scene.library, &scene.library.networks);
        let person = scene.person(file.person.get_ref()).map_err(|problem| locate(problem, source, &file.person))?;
        let asked = |consult: &crate::library::Consult| networks.questions[consult.question as usize].network;
        let network =
            library.consulted(file.network.get_ref()).map_err(|problem| locate(problem, source, &file.network))?;
        let consults = library.consults.iter().filter(|consult| asked(consult) == network);
        let choices: Vec<&str> =
            consults.flat_map(|consult| &consult.states).map(|&state| library.symbols.text(state)).collect();
        let choice = find(file.choice.get_ref(), "choice", choices.iter().copied())
            .map_err(|problem| locate(problem, source, &file.choice))?;
        let time = |time: &Option<Spanned<f64>>, name| {
            time.as_ref().map(|time| seconds(source, time, name).map(ticks)).transpose()
        };
        self.pins.push(Pin {
            person,
            network,
            choice: self.symbols.intern(choices[choice]),
            during: time(&file.from, "from")?.unwrap_or(0)..time(&file.until, "until")?.unwrap_or(NEVER),
            text: self.symbols.intern(&format!(
                "Whenever you weigh `{}`, choose `{}`.",
                networks.name(network),
                choices[choice]
            )),
        });
        Ok(())
    }

    /// The position of the order that a machine carries out.
    pub fn order_of(&self, machine: MachineId) -> Option<usize> {
        machine.checked_sub(self.orders.first()?.machine).map(|order| order as usize)
    }

    pub fn pinned(&self, person: u32, network: usize, now: Tick) -> Option<Symbol> {
        let holds = |pin: &&Pin| (pin.person, pin.network) == (person, network) && pin.during.contains(&now);
        self.pins.iter().rfind(holds).map(|pin| pin.choice)
    }
}
