//! Compiling roles, and the machines that they and events run.

use indexmap::IndexMap;
use passerby_action::expression::Expression;
use passerby_action::file::{Code, CodeList, Ending, Named, StateFile, TransitionFile};
use passerby_action::{Compiler, ConsultCall, MachineId, NEVER, Scope, Symbol, Tick, Type, Value, ticks};
use passerby_source::{Problems, Spanned};

use super::file::RoleFile;
use super::{Behaviour, Consult, Identities, Networks, Parsed, Role, Start, locate, within};
use crate::Files;

/// Seconds after which a goal or an event ends, unless its file says otherwise.
pub(super) const USUAL_EXPIRY: f64 = 600.0;
/// Just above staying put.
const IDLING: f64 = 0.21;

/// What a role that notices something, or an event, is given after `me`.
pub(super) const ABOUT: [(&str, Type); 3] = [("event", Type::Event), ("source", Type::Person), ("thing", Type::Object)];

pub(super) struct Builder<'a> {
    pub compiler: Compiler<'a>,
    pub files: &'a mut Files,
    pub identities: &'a Identities,
    /// The names of the kinds of event.
    pub event_kinds: Vec<&'a str>,
    /// The names of all their responses.
    pub responses: Vec<&'a str>,
    pub networks: Networks,
    pub consults: Vec<Consult>,
    pub behaviours: IndexMap<String, Behaviour>,
    pub roles: Vec<Role>,
}

impl Role {
    pub(super) fn unconditional(behaviour: usize, goal: String, machine: MachineId) -> Self {
        let (when, urgency) = (Expression::constant(Value::Bool(true)), Expression::constant(IDLING.into()));
        let (start, condition) = (Start::Entering, String::new());
        Self { behaviour, goal, machine, start, condition, when, urgency, expires: NEVER, again_after: NEVER }
    }
}

/// The text in quotes after each `opening` in some code.
pub(crate) fn quoted_after<'a>(code: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(opening).skip(1).filter_map(|rest| {
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|quote| ['\'', '"'].contains(quote))?;
        Some(rest[1..].split_once(quote)?.0)
    })
}

/// Compiles the consult of a file that `wanted` names.
pub(super) fn consult_named(
    parsed: &Parsed,
    wanted: &Code,
    scope: &Scope,
    compiler: &mut Compiler,
    files: &mut Files,
    networks: &mut Networks,
    consults: &mut Vec<Consult>,
) -> Result<ConsultCall, Problems> {
    let Some((name, file)) = parsed.file.consult.iter().find(|(name, _)| name.get_ref() == wanted.text()) else {
        let problem = parsed.source.problem(wanted.span(), format!("this file has no [consult.{}]", wanted.text()));
        return Err(problem.suggest(wanted.text(), parsed.file.consult.keys().map(Spanned::get_ref)).into());
    };
    let named = file.network.as_ref().unwrap_or(name);
    let network = networks
        .require(named.get_ref(), &parsed.folder, files)
        .map_err(|problems| locate(problems, &parsed.source, named))?;
    Consult::compile(&parsed.source, file, network, networks, compiler, scope, consults)
}

impl Builder<'_> {
    /// The position of a file's behaviour.
    pub fn behaviour(&mut self, parsed: &Parsed) -> usize {
        let remembers = parsed.file.remembers.iter().map(|role| self.compiler.symbols.intern(role)).collect();
        self.behaviours.insert_full(parsed.name.clone(), Behaviour { always: parsed.file.always, remembers }).0
    }

    pub fn role(&mut self, parsed: &Parsed, name: &Spanned<String>, file: &RoleFile) {
        let notices: Vec<Symbol> =
            file.notices.0.iter().map(|kind| self.compiler.symbols.intern(kind.text())).collect();
        let scope = Scope::new(ABOUT.into_iter().filter(|_| !notices.is_empty()));
        let mut typed = |code: &Code, wanted| self.compiler.typed(&parsed.source, code, &scope, true, wanted);
        let role = Role {
            goal: file.goal.clone().unwrap_or_else(|| name.get_ref().clone()),
            start: if notices.is_empty() { Start::Entering } else { Start::Notices(notices) },
            when: file.when.as_ref().map_or(Expression::constant(Value::Bool(true)), |code| typed(code, Type::Bool)),
            condition: file.when.as_ref().map_or("", Code::text).to_owned(),
            urgency: typed(&file.urgency, Type::Number),
            expires: self.duration(parsed, &file.expires).unwrap_or(ticks(USUAL_EXPIRY)),
            again_after: self.duration(parsed, &file.again_after).unwrap_or(NEVER),
            machine: self.machine(parsed, name, &file.state, &file.anytime, scope),
            behaviour: self.behaviour(parsed),
        };
        self.roles.push(role);
    }

    /// What those whose `role` trait is `name` do once they have nowhere to go: one of `actions` after another, by chance.
    pub fn idling(&mut self, parsed: &Parsed, name: &Spanned<String>, actions: &Named<f64>) {
        let span = name.span().start..name.span().start;
        let (code, word) =
            (|text: &str| Code::new(text, span.clone()), |text: &str| Spanned::new(span.clone(), text.to_owned()));
        let list = |code: Code| CodeList(vec![code], span.clone());
        let way =
            |to: &str| TransitionFile { on: None, hears: None, after: None, when: None, to: word(to), because: None };
        let (mut choices, mut doings, mut total) = (Vec::new(), Vec::new(), 0.0);
        for (action, &weight) in actions {
            let weight =
                within(weight, "a weight", [0.0, 1e9]).map_err(|problem| locate(problem, &parsed.source, action));
            total += self.compiler.problems.keep(weight).unwrap_or(0.0);
            let state = choices.len().to_string();
            choices.push(TransitionFile { when: Some(code(&format!("draw < {total}"))), ..way(&state) });
            let steps = vec![list(Code::new(action.get_ref(), action.span()))];
            let next = vec![TransitionFile { on: Some(Ending::Failed), ..way("pause") }];
            doings.push((word(&state), StateFile { steps, next, then: Some(word("pause")), ..StateFile::default() }));
        }
        let arrived = TransitionFile {
            after: Some(code("2")),
            when: Some(code("inside(me.goal).otherwise(true)")),
            ..way("draw")
        };
        let states = [
            (word("arrive"), StateFile { next: vec![arrived], ..StateFile::default() }),
            (
                word("draw"),
                StateFile {
                    enter: list(code(&format!("draw = random(0, {total})"))),
                    next: choices,
                    ..StateFile::default()
                },
            ),
            (
                word("pause"),
                StateFile {
                    steps: vec![list(code("stand(unknown, lasts = random(1, 3))"))],
                    then: Some(word("draw")),
                    ..StateFile::default()
                },
            ),
        ];
        let machine = self.machine(parsed, name, &states.into_iter().chain(doings).collect(), &[], Scope::new([]));
        let when =
            code(&format!("me.role == '{}' and not me.goal.is_exit.otherwise(false)", name.get_ref().to_lowercase()));
        let when = self.compiler.typed(&parsed.source, &when, &Scope::new([]), false, Type::Bool);
        let behaviour = self.behaviour(parsed);
        self.roles.push(Role { when, ..Role::unconditional(behaviour, "passing the time".into(), machine) });
    }

    pub fn machine(
        &mut self,
        parsed: &Parsed,
        name: &Spanned<String>,
        states: &Named<StateFile>,
        anytime: &[TransitionFile],
        scope: Scope,
    ) -> MachineId {
        let Self { compiler, files, networks, consults, event_kinds, responses, .. } = self;
        for code in states.values().flat_map(|state| &state.steps).flat_map(|step| &step.0) {
            let kinds = quoted_after(code.text(), "start_event(").map(|name| (name, "kind of event", &*event_kinds));
            for (name, what, known) in
                kinds.chain(quoted_after(code.text(), "respond(event,").map(|name| (name, "response", &*responses)))
            {
                let found = crate::scene::find(name, what, known.iter().copied());
                compiler
                    .problems
                    .keep(found.map_err(|problem| locate(problem, &parsed.source, &Spanned::new(code.span(), ()))));
            }
        }
        let mut consult = |compiler: &mut Compiler, scope: &Scope, wanted: &str, code: &Code| {
            consult_named(parsed, &Code::new(wanted, code.span()), scope, compiler, files, networks, consults)
        };
        compiler.states(&parsed.source, name, states, anytime, scope, &mut consult)
    }

    pub fn duration(&mut self, parsed: &Parsed, seconds: &Option<Spanned<f64>>) -> Option<Tick> {
        let seconds = seconds.as_ref()?;
        if seconds.get_ref().is_nan() || *seconds.get_ref() < 0.0 {
            self.compiler
                .problems
                .push(parsed.source.problem(seconds.span(), "this must be 0 or more seconds, or inf"));
        }
        Some(ticks(*seconds.get_ref()))
    }
}
