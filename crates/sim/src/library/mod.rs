//! Library files compiled: traits, actions, behaviours, kinds of event and the networks that they consult.

mod actionary;
mod agents;
mod consult;
mod file;
mod kind_file;
mod kinds;
mod offer;
mod question;
mod traits;

use std::path::Path;

use indexmap::IndexMap;
use passerby_action::english::Lexicon;
use passerby_action::expression::Expression;
use passerby_action::file::{Code, Named, StateFile, TransitionFile};
use passerby_action::{
    Channels, Compiler, MachineId, NEVER, Repertoire, Scope, Symbol, Symbols, Tick, Type, Value, Vocabulary, ticks,
};
use passerby_source::{Problem, Problems, Source, Spanned};

pub(crate) use self::agents::{Ability, Agents};
pub(crate) use self::consult::Consult;
use self::file::{EventFile, FORMAT, LibraryFile, RoleFile};
pub(crate) use self::kind_file::StateValue;
pub(crate) use self::kinds::Kinds;
pub(crate) use self::offer::Offer;
pub(crate) use self::question::{Networks, Question};
pub(crate) use self::traits::{Distribution, Traits, within};
use crate::avoidance::Avoidance;
use crate::{Files, Registry};

/// Seconds after which a goal or an event ends, unless its file says otherwise.
const USUAL_EXPIRY: f64 = 600.0;

#[derive(Debug)]
pub(crate) struct Behaviour {
    pub always: bool,
    pub remembers: Vec<Symbol>,
}

/// One part that a person can play in a behaviour.
#[derive(Debug)]
pub(crate) struct Role {
    pub behaviour: usize,
    pub goal: String,
    pub machine: MachineId,
    pub notices: Vec<Symbol>,
    pub when: Expression,
    pub urgency: Expression,
    pub expires: Tick,
    pub again_after: Tick,
}

#[derive(Debug)]
pub(crate) struct EventKind {
    pub name: Symbol,
    pub machine: MachineId,
    pub expires: Tick,
    pub offers: Vec<Offer>,
}

pub(crate) struct Library {
    pub registry: Registry,
    pub symbols: Symbols,
    pub traits: Traits,
    pub kinds: Kinds,
    pub board: IndexMap<String, (Value, Type)>,
    pub agents: Agents,
    pub vocabulary: Vocabulary,
    pub lexicon: Lexicon,
    pub repertoire: Repertoire,
    pub behaviours: IndexMap<String, Behaviour>,
    pub roles: Vec<Role>,
    pub events: IndexMap<String, EventKind>,
    pub networks: Networks,
    pub consults: Vec<Consult>,
    pub avoidance: Avoidance,
    pub notable: Vec<Symbol>,
    /// The posture and the activity of someone for whom no goal sets another.
    pub standing: Symbol,
    pub words: Words,
    /// For each machine, its position among the roles.
    role_by_machine: Vec<Option<u32>>,
}

/// The messages that the engine itself sends.
pub(crate) struct Words {
    pub acquaintance: Symbol,
    pub straggler: Symbol,
}

/// Checks a library file as a scene that lists it would, and says what it holds.
pub fn check_library_file(source: &Source, registry: Registry) -> Result<String, Problems> {
    let path = Path::new(source.name());
    let mut files = Files::in_folder(Source::new("", ""), path.parent().unwrap_or(Path::new("")));
    let own = (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), source.clone());
    Library::load(&mut files, vec![own], Networks::default(), registry)?;
    let file: LibraryFile = source.toml()?;
    let counts = [
        (file.role.len(), "role"),
        (file.action.len(), "action"),
        (file.object.len(), "object"),
        (file.consult.len(), "consult"),
        (file.event.len(), "event"),
        (file.traits.len(), "trait"),
    ];
    let parts: Vec<String> = counts
        .iter()
        .filter(|part| part.0 > 0)
        .map(|&(n, what)| format!("{n} {what}{}", if n == 1 { "" } else { "s" }))
        .collect();
    Ok(format!("a library file with {}", if parts.is_empty() { "nothing in it".into() } else { parts.join(", ") }))
}

/// The JSON Schema of a library file.
pub fn library_schema() -> String {
    passerby_source::schema_of::<LibraryFile>("A Passerby library file")
}

/// A parsed file, and the folder that its paths are relative to.
struct Parsed {
    source: Source,
    folder: String,
    file: LibraryFile,
}

impl Library {
    /// The shipped files, and then the scene's `own`, each with its path. One with the name of a shipped file takes
    /// its place.
    pub fn load(
        files: &mut Files,
        own: Vec<(String, Source)>,
        mut networks: Networks,
        registry: Registry,
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let mut parsed = IndexMap::new();
        for (path, source) in files.shipped_library().into_iter().map(|source| (String::new(), source)).chain(own) {
            if let Some(file) = problems.keep(source.check_format(FORMAT).and_then(|()| source.toml())) {
                let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let folder = path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned();
                parsed.insert(name, Parsed { source, folder, file });
            }
        }
        problems.or(())?;

        let mut symbols = Symbols::default();
        let standing = symbols.intern("standing");
        let words = Words { acquaintance: symbols.intern("acquaintance"), straggler: symbols.intern("straggler") };
        let declared = parsed
            .values()
            .flat_map(|parsed| parsed.file.traits.iter().map(move |(name, file)| (&parsed.source, name, file)));
        let traits = Traits::declare(declared, &registry, &mut symbols)?;
        let is_taken = |name: &str| registry.has_cue(name) || traits.all.contains_key(name);
        let mut kinds = Kinds::declare(&actionary::gathered(&parsed, |file| &file.object), is_taken, &mut symbols)?;
        let board = actionary::board(&parsed, &mut symbols);
        let vocabulary = registry.vocabulary(&traits, &kinds, &board);
        let mut compiler = Compiler::new(&vocabulary, symbols);
        let (agents, lexicon) = actionary::compile(&parsed, &vocabulary, registry.choosing, &mut kinds, &mut compiler);

        let avoidance = Avoidance::new(&mut networks, files);
        let mut builder = Builder { compiler, files, networks, consults: Vec::new() };
        let (mut behaviours, mut roles, mut events, mut notable) =
            (IndexMap::new(), Vec::new(), IndexMap::new(), Vec::new());
        for (name, parsed) in &parsed {
            let symbols = &mut builder.compiler.symbols;
            notable.extend(parsed.file.notable.iter().map(|word| symbols.intern(word)));
            if !parsed.file.role.is_empty() {
                let remembers = parsed.file.remembers.iter().map(|role| symbols.intern(role)).collect();
                let behaviour =
                    behaviours.insert_full(name.clone(), Behaviour { always: parsed.file.always, remembers }).0;
                roles.extend(parsed.file.role.iter().map(|(name, file)| builder.role(parsed, behaviour, name, file)));
            }
            events.extend(
                parsed
                    .file
                    .event
                    .iter()
                    .map(|(name, file)| (name.get_ref().clone(), builder.event(parsed, name, file))),
            );
        }

        let Builder { mut compiler, networks, consults, .. } = builder;
        let avoidance = compiler.problems.keep(avoidance);
        let (repertoire, symbols) = compiler.finish()?;
        let avoidance = avoidance.ok_or_else(|| Problem::new("the avoidance networks could not be loaded"))?;
        let mut role_by_machine = vec![None; repertoire.machines().len()];
        roles
            .iter()
            .zip(0..)
            .for_each(|(role, number): (&Role, u32)| role_by_machine[role.machine as usize] = Some(number));
        Ok(Self {
            words,
            role_by_machine,
            registry,
            symbols,
            traits,
            kinds,
            board,
            agents,
            vocabulary,
            lexicon,
            repertoire,
            behaviours,
            roles,
            events,
            networks,
            consults,
            avoidance,
            notable,
            standing,
        })
    }

    pub fn role_of(&self, machine: MachineId) -> Option<&Role> {
        Some(&self.roles[(*self.role_by_machine.get(machine as usize)?)? as usize])
    }

    pub fn roles_noticing(&self, kind: Symbol) -> impl Iterator<Item = &Role> {
        self.roles.iter().filter(move |role| role.notices.contains(&kind))
    }

    /// The number of the network with this name, if a behaviour consults it.
    pub fn consulted(&self, name: &str) -> Result<usize, Problem> {
        let asked = |consult: &Consult| self.networks.questions[consult.question as usize].network;
        let names = self.consults.iter().map(|consult| self.networks.name(asked(consult)));
        crate::scene::find(name, "network that a behaviour consults", names).map(|first| asked(&self.consults[first]))
    }

    /// Whether a machine carries out an instruction. Those come after all of the library's.
    pub fn is_direction(&self, machine: MachineId) -> bool {
        machine as usize >= self.repertoire.machines().len()
    }

    /// The behaviour that a role belongs to, or the machine's own name if it is no role.
    pub fn behaviour_name(&self, machine: MachineId) -> &str {
        if self.is_direction(machine) {
            return "direction";
        }
        let behaviour = self.role_of(machine).and_then(|role| self.behaviours.get_index(role.behaviour));
        behaviour.map_or(&self.repertoire.machine(machine).name, |(name, _)| name)
    }
}

struct Builder<'a> {
    compiler: Compiler<'a>,
    files: &'a mut Files,
    networks: Networks,
    consults: Vec<Consult>,
}

/// What a role that notices something, or an event, is given after `me`.
const ABOUT: [(&str, Type); 3] = [("event", Type::Event), ("source", Type::Person), ("thing", Type::Object)];

impl Builder<'_> {
    fn role(&mut self, parsed: &Parsed, behaviour: usize, name: &Spanned<String>, file: &RoleFile) -> Role {
        let notices: Vec<Symbol> =
            file.notices.0.iter().map(|kind| self.compiler.symbols.intern(kind.text())).collect();
        let scope = Scope::new(ABOUT.into_iter().filter(|_| !notices.is_empty()));
        let mut typed = |code: &Code, wanted| self.compiler.typed(&parsed.source, code, &scope, true, wanted);
        Role {
            behaviour,
            goal: file.goal.clone().unwrap_or_else(|| name.get_ref().clone()),
            notices,
            when: file.when.as_ref().map_or(Expression::constant(Value::Bool(true)), |code| typed(code, Type::Bool)),
            urgency: typed(&file.urgency, Type::Number),
            expires: self.duration(parsed, &file.expires).unwrap_or(ticks(USUAL_EXPIRY)),
            again_after: self.duration(parsed, &file.again_after).unwrap_or(NEVER),
            machine: self.machine(parsed, name, &file.state, &file.anytime, scope),
        }
    }

    fn event(&mut self, parsed: &Parsed, name: &Spanned<String>, file: &EventFile) -> EventKind {
        let machine = self.machine(parsed, name, &file.state, &file.anytime, Scope::new([ABOUT[0]]));
        if self.compiler.machine(machine).channels() != Channels::NONE {
            let problem =
                parsed.source.problem(name.span(), "an event has no body, so it cannot move, look, gesture or speak");
            self.compiler.problems.push(problem.hint("give those actions to a role that notices the event"));
        }
        let mut offers = Vec::new();
        for (name, offer) in &file.offer {
            let offer = Offer::compile(&parsed.source, name, offer, &mut self.compiler.symbols);
            offers.extend(self.compiler.problems.keep(offer));
        }
        let expires = self.duration(parsed, &file.expires).unwrap_or(ticks(USUAL_EXPIRY));
        EventKind { name: self.compiler.symbols.intern(name.get_ref()), machine, expires, offers }
    }

    fn machine(
        &mut self,
        parsed: &Parsed,
        name: &Spanned<String>,
        states: &Named<StateFile>,
        anytime: &[TransitionFile],
        scope: Scope,
    ) -> MachineId {
        let Self { compiler, files, networks, consults } = self;
        let mut consult = |compiler: &mut Compiler, scope: &Scope, wanted: &str, code: &Code| {
            let Some((name, file)) = parsed.file.consult.iter().find(|(name, _)| name.get_ref() == wanted) else {
                let problem = parsed.source.problem(code.span(), format!("this file has no [consult.{wanted}]"));
                return Err(problem.suggest(wanted, parsed.file.consult.keys().map(Spanned::get_ref)).into());
            };
            let named = file.network.as_ref().unwrap_or(name);
            let network = networks
                .require(named.get_ref(), &parsed.folder, files)
                .map_err(|problems| locate(problems, &parsed.source, named))?;
            Consult::compile(&parsed.source, file, network, networks, compiler, scope, consults)
        };
        compiler.states(&parsed.source, name, states, anytime, scope, &mut consult)
    }

    fn duration(&mut self, parsed: &Parsed, seconds: &Option<Spanned<f64>>) -> Option<Tick> {
        let seconds = seconds.as_ref()?;
        if seconds.get_ref().is_nan() || *seconds.get_ref() < 0.0 {
            self.compiler
                .problems
                .push(parsed.source.problem(seconds.span(), "this must be 0 or more seconds, or inf"));
        }
        Some(ticks(*seconds.get_ref()))
    }
}

/// Gives the problems that have no line the place of the name that led to them.
pub(crate) fn locate<T>(problems: impl Into<Problems>, source: &Source, name: &Spanned<T>) -> Problems {
    let place = |problem: Problem| match problem.line {
        Some(_) => problem,
        None if problem.file.is_empty() => source.problem(name.span(), problem.cause).hint(problem.hint),
        None => source.problem(name.span(), format!("{}: {}", problem.file, problem.cause)).hint(problem.hint),
    };
    Problems(problems.into().0.into_iter().map(place).collect())
}
