//! Library files compiled: traits, actions, behaviours, kinds of event, ensembles, and the networks that they consult.

mod actionary;
mod agents;
mod builder;
mod consult;
mod ensemble;
mod event;
mod event_file;
mod file;
mod identity;
mod kind_file;
mod kinds;
mod offer;
mod question;
mod traits;

use std::path::Path;

use indexmap::IndexMap;
use passerby_action::english::Lexicon;
use passerby_action::expression::Expression;
use passerby_action::{Compiler, MachineId, Repertoire, Symbol, Symbols, Tick, Type, Value, Vocabulary};
use passerby_source::{Problem, Problems, Source, Spanned};

pub(crate) use self::agents::{Ability, Agents};
use self::builder::Builder;
pub(crate) use self::builder::quoted_after;
pub(crate) use self::consult::Consult;
pub(crate) use self::ensemble::{Avatar, Choice, Ensemble, MOST_MODELS, ModelKind, Outlook, Panel, Pick};
pub use self::ensemble::{ImitatorOutline, Played, Rated, STARTER_ENSEMBLE, Training};
pub(crate) use self::event::{Cell, EventKind, Stage};
pub(crate) use self::event_file::Befalls;
use self::file::{FORMAT, LibraryFile};
pub(crate) use self::identity::{Identities, Occasion, Tagged};
pub(crate) use self::kind_file::StateValue;
pub(crate) use self::kinds::Kinds;
pub(crate) use self::offer::Offer;
pub(crate) use self::question::{Networks, Question};
pub(crate) use self::traits::{Distribution, Traits, within};
use crate::avoidance::Avoidance;
use crate::{Files, Registry};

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
    pub start: Start,
    pub when: Expression,
    /// `when`, as it was written.
    pub condition: String,
    pub urgency: Expression,
    pub expires: Tick,
    pub again_after: Tick,
}

/// What puts a role on someone's agenda.
#[derive(Debug, PartialEq)]
pub(crate) enum Start {
    Entering,
    Notices(Vec<Symbol>),
    /// An event, of which it is a response.
    Told,
    /// An ensemble, of which it is an option.
    Chosen,
}

pub(crate) struct Library {
    pub registry: Registry,
    pub symbols: Symbols,
    pub traits: Traits,
    pub kinds: Kinds,
    pub board: IndexMap<String, (Value, Type)>,
    pub agents: Agents,
    pub identities: Identities,
    pub vocabulary: Vocabulary,
    pub lexicon: Lexicon,
    pub repertoire: Repertoire,
    pub behaviours: IndexMap<String, Behaviour>,
    pub roles: Vec<Role>,
    pub events: IndexMap<String, EventKind>,
    pub ensembles: IndexMap<String, Ensemble>,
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

/// The messages that the engine itself sends, and the names that stand for message boards.
pub(crate) struct Words {
    pub acquaintance: Symbol,
    pub straggler: Symbol,
    pub local: Symbol,
    pub enclosing: Symbol,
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
        (file.ensemble.len(), "ensemble"),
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
    name: String,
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
            if let Some(file) =
                problems.keep(source.check_format(FORMAT).map_err(Problems::from).and_then(|()| source.toml()))
            {
                let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let folder = path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned();
                parsed.insert(name.clone(), Parsed { name, source, folder, file });
            }
        }
        problems.or(())?;

        let mut symbols = Symbols::default();
        let standing = symbols.intern("standing");
        let [acquaintance, straggler, local, enclosing] =
            ["acquaintance", "straggler", "local", "enclosing"].map(|word| symbols.intern(word));
        let words = Words { acquaintance, straggler, local, enclosing };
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
        let is_column = |name: &str| traits.all.contains_key(name) || crate::scene::PEOPLE_COLUMNS.contains(&name);
        let identities = Identities::compile(&parsed, is_column, &mut compiler);
        let kinds_of_event =
            parsed.values().flat_map(|parsed| parsed.file.event.iter().map(move |(name, file)| (parsed, name, file)));
        let kinds_of_event: event::Declared = kinds_of_event.map(|entry| (entry.1.get_ref().as_str(), entry)).collect();
        let (consults, behaviours, roles, event_kinds) =
            (Vec::new(), IndexMap::new(), Vec::new(), kinds_of_event.keys().copied().collect());
        let responses =
            kinds_of_event.values().flat_map(|kind| kind.2.response.keys()).map(|name| name.get_ref().as_str());
        let responses = responses.chain([event::NOTHING]).collect();
        let mut builder = Builder {
            compiler,
            files,
            identities: &identities,
            event_kinds,
            responses,
            networks,
            consults,
            behaviours,
            roles,
        };
        let mut notable = Vec::new();
        for parsed in parsed.values() {
            notable.extend(parsed.file.notable.iter().map(|word| builder.compiler.symbols.intern(word)));
            parsed.file.role.iter().for_each(|(name, file)| builder.role(parsed, name, file));
            let idlers = parsed.file.agent.iter().filter(|(_, file)| !file.default.is_empty());
            idlers.for_each(|(name, file)| builder.idling(parsed, name, &file.default));
        }
        let events = kinds_of_event
            .keys()
            .filter_map(|&name| Some((name.to_owned(), builder.event(&kinds_of_event, name)?)))
            .collect();
        // Last, so that adding one renumbers nothing else.
        let mut ensembles = IndexMap::new();
        for parsed in parsed.values() {
            for (name, file) in &parsed.file.ensemble {
                let ensemble = match ensembles.contains_key(name.get_ref()) {
                    true => {
                        Err(parsed.source.problem(name.span(), format!("there is already an ensemble `{name}`")).into())
                    }
                    false => builder.ensemble(parsed, name, file, &registry),
                };
                ensembles.extend(builder.compiler.problems.keep(ensemble).map(|it| (name.get_ref().clone(), it)));
            }
        }

        let Builder { mut compiler, networks, consults, behaviours, roles, .. } = builder;
        let avoidance = compiler.problems.keep(avoidance);
        let (repertoire, symbols) = compiler.finish()?;
        let avoidance = avoidance.ok_or_else(|| Problem::new("the avoidance networks could not be loaded"))?;
        let mut role_by_machine = vec![None; repertoire.machines().len()];
        roles
            .iter()
            .zip(0..)
            .for_each(|(role, number): (&Role, u32)| role_by_machine[role.machine as usize] = Some(number));
        Ok(Self {
            identities,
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
            ensembles,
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
        self.roles.iter().filter(move |role| matches!(&role.start, Start::Notices(kinds) if kinds.contains(&kind)))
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

/// Gives the problems that have no line the place of the name that led to them.
pub(crate) fn locate<T>(problems: impl Into<Problems>, source: &Source, name: &Spanned<T>) -> Problems {
    let place = |problem: Problem| match problem.line {
        Some(_) => problem,
        None if problem.file.is_empty() => source.problem(name.span(), problem.cause).hint(problem.hint),
        None => source.problem(name.span(), format!("{}: {}", problem.file, problem.cause)).hint(problem.hint),
    };
    Problems(problems.into().0.into_iter().map(place).collect())
}
