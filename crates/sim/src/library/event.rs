//! Kinds of event. Each carries the responses to itself, after the smart events of Stocker and others.

use indexmap::IndexMap;
use passerby_action::expression::Expression;
use passerby_action::file::{Code, CodeList, Named, StateFile};
use passerby_action::{Channels, MachineId, NEVER, Scope, Symbol, Tick, Type, ticks};
use passerby_source::{Problem, Problems, Span, Spanned};

use super::builder::{ABOUT, Builder, USUAL_EXPIRY};
use super::event_file::{Befalls, CellFile, EventFile, ResponseFile, StageFile};
use super::{Offer, Parsed, Role, Start, locate, within};
use crate::scene::find;

/// The row of a table for those whom no other fits, and the cell that asks nothing of someone.
pub(super) const DEFAULT: &str = "default";
pub(super) const NOTHING: &str = "nothing";
const LONGEST_LINEAGE: usize = 24;

#[derive(Debug)]
pub(crate) struct EventKind {
    pub name: Symbol,
    pub category: Option<Symbol>,
    pub befalls: Befalls,
    pub machine: MachineId,
    pub expires: Tick,
    pub update_every: Tick,
    pub offers: Vec<Offer>,
    /// For each state of its machine.
    pub stages: Vec<Option<Stage>>,
    /// Each with its position among the library's roles.
    pub responses: Vec<(Symbol, u32)>,
}

#[derive(Debug)]
pub(crate) struct Stage {
    pub name: Symbol,
    /// The emergency level, the radius and the metres closed.
    pub numbers: [Expression; 3],
    pub boards: Vec<Symbol>,
    pub capacity: usize,
    /// By identity. The one with none is the default.
    cells: Vec<(Option<Symbol>, Cell)>,
}

/// Roles with their weights. `None` is no response.
pub(crate) type Cell = Vec<(Option<u32>, f64)>;

impl Stage {
    /// `None` if the event is no concern of someone who is so primed.
    #[inline]
    pub fn cell(&self, primed: Option<Symbol>) -> Option<&Cell> {
        let row = |row: Option<Symbol>| self.cells.iter().find(|cell| cell.0 == row);
        row(primed)
            .or_else(|| row(None))
            .map(|cell| &cell.1)
            .filter(|cell| cell.iter().any(|choice| choice.0.is_some()))
    }

    pub fn concerns_anyone(&self) -> bool {
        !self.cells.is_empty()
    }
}

impl EventKind {
    pub fn response(&self, name: Symbol) -> Option<u32> {
        self.responses.iter().find(|response| response.0 == name).map(|response| response.1)
    }
}

/// An event's file, and those that it extends before it.
type Lineage<'a> = Vec<(&'a Parsed, &'a EventFile)>;
pub(super) type Declared<'a> = IndexMap<&'a str, (&'a Parsed, &'a Spanned<String>, &'a EventFile)>;

fn lineage<'a>(all: &Declared<'a>, name: &str) -> Result<Lineage<'a>, Problems> {
    let mut lineage = vec![(all[name].0, all[name].2)];
    while let (parsed, EventFile { extends: Some(parent), .. }) = lineage[0] {
        let found =
            find(parent.get_ref(), "kind of event", all.keys().copied()).and_then(|found| match lineage.len() {
                LONGEST_LINEAGE => Err(Problem::new(format!("`{name}` extends itself, or too many others"))),
                _ => Ok(all[found]),
            });
        let (parsed, _, file) = found.map_err(|problem| locate(problem, &parsed.source, parent))?;
        lineage.insert(0, (parsed, file));
    }
    Ok(lineage)
}

/// One table of every generation. A later entry replaces an earlier one of the same name.
fn merged<'a, T>(
    lineage: &Lineage<'a>,
    table: impl Fn(&'a EventFile) -> &'a Named<T>,
) -> IndexMap<&'a str, (&'a Parsed, &'a Spanned<String>, &'a T)> {
    let entries =
        lineage.iter().flat_map(|&(parsed, file)| table(file).iter().map(move |(name, entry)| (parsed, name, entry)));
    entries.map(|entry| (entry.1.get_ref().as_str(), entry)).collect()
}

/// A machine's only state.
pub(super) fn single(state: StateFile, span: Span) -> Named<StateFile> {
    [(Spanned::new(span, "only".to_owned()), state)].into()
}

impl Builder<'_> {
    pub(super) fn event(&mut self, all: &Declared, name: &str) -> Option<EventKind> {
        let lineage = self.compiler.problems.keep(lineage(all, name))?;
        let newest = || lineage.iter().rev().copied();
        let (parsed, file) = newest().find(|(_, file)| !file.state.is_empty()).unwrap_or(lineage[0]);
        let (source, key) = (&all[name].0.source, all[name].1);
        let own_key =
            parsed.file.event.iter().find(|(_, known)| std::ptr::eq(*known, file)).map_or(key, |(key, _)| key);
        let machine = self.machine(parsed, own_key, &file.state, &file.anytime, Scope::new([ABOUT[0]]));
        if self.compiler.machine(machine).channels() != Channels::NONE {
            let problem = source.problem(key.span(), "an event has no body, so it cannot move, look, gesture or speak");
            self.compiler
                .problems
                .push(problem.hint("give those actions to a response, or to a role that notices the event"));
        }
        let mut duration = |of: fn(&EventFile) -> &Option<Spanned<f64>>| {
            newest().find_map(|(parsed, file)| self.duration(parsed, of(file)))
        };
        let (expires, update_every) = (duration(|file| &file.expires), duration(|file| &file.update_every));
        let mut kind = EventKind {
            name: self.compiler.symbols.intern(name),
            category: newest()
                .find_map(|(_, file)| file.category.as_ref())
                .map(|category| self.compiler.symbols.intern(category)),
            befalls: newest().find_map(|(_, file)| file.befalls).unwrap_or_default(),
            machine,
            expires: expires.unwrap_or(ticks(USUAL_EXPIRY)),
            update_every: update_every.map_or(NEVER, |every| every.max(1)),
            offers: Vec::new(),
            stages: file.state.keys().map(|_| None).collect(),
            responses: Vec::new(),
        };
        for (parsed, name, offer) in merged(&lineage, |file| &file.offer).into_values() {
            let offer = Offer::compile(&parsed.source, name, offer, &mut self.compiler.symbols);
            kind.offers.extend(self.compiler.problems.keep(offer));
        }
        for (parsed, name, response) in merged(&lineage, |file| &file.response).into_values() {
            kind.responses.push((self.compiler.symbols.intern(name.get_ref()), self.response(parsed, name, response)));
        }
        for (parsed, name, stage) in merged(&lineage, |file| &file.stage).into_values() {
            let state = find(name.get_ref(), "state", file.state.keys().map(|name| name.get_ref().as_str()));
            if let Some(state) =
                self.compiler.problems.keep(state.map_err(|problem| locate(problem, &parsed.source, name)))
            {
                kind.stages[state] = Some(self.stage(parsed, name, stage));
            }
        }
        for &(parsed, file) in &lineage {
            for (row, stage, cell) in
                file.table.iter().flat_map(|(row, cells)| cells.iter().map(move |(stage, cell)| (row, stage, cell)))
            {
                let filled = self.fill(parsed, &mut kind, row, stage, cell);
                self.compiler.problems.keep(filled);
            }
        }
        Some(kind)
    }

    fn stage(&mut self, parsed: &Parsed, name: &Spanned<String>, file: &StageFile) -> Stage {
        let number = |code: Option<&Code>| match code {
            Some(code) => self.compiler.typed(&parsed.source, code, &Scope::new([ABOUT[0]]), false, Type::Number),
            None => Expression::constant(0.0.into()),
        };
        Stage {
            numbers: [Some(&file.level), file.radius.as_ref(), file.closes.as_ref()].map(number),
            name: self.compiler.symbols.intern(name.get_ref()),
            boards: file.boards.0.iter().map(|board| self.compiler.symbols.intern(board.text())).collect(),
            capacity: file.capacity.map_or(usize::MAX, |capacity| capacity as usize),
            cells: Vec::new(),
        }
    }

    /// Returns its position among the roles.
    fn response(&mut self, parsed: &Parsed, name: &Spanned<String>, file: &ResponseFile) -> u32 {
        if file.steps.is_empty() == file.state.is_empty() || name.get_ref() == NOTHING {
            let cause = format!("a response needs either `do` or states, and a name other than `{NOTHING}`");
            self.compiler.problems.push(parsed.source.problem(name.span(), cause));
        }
        let steps = single(StateFile { steps: file.steps.clone(), ..StateFile::default() }, name.span());
        let machine = self.machine(
            parsed,
            name,
            if file.state.is_empty() { &steps } else { &file.state },
            &file.anytime,
            Scope::new([ABOUT[0]]),
        );
        let goal = file.goal.clone().unwrap_or_else(|| name.get_ref().replace('_', " "));
        let behaviour = self.behaviour(parsed);
        self.roles.push(Role { start: Start::Told, ..Role::unconditional(behaviour, goal, machine) });
        self.roles.len() as u32 - 1
    }

    fn fill(
        &mut self,
        parsed: &Parsed,
        kind: &mut EventKind,
        row: &Spanned<String>,
        stage: &Spanned<String>,
        file: &Spanned<CellFile>,
    ) -> Result<(), Problems> {
        let source = &parsed.source;
        let rows = self.identities.all.keys().map(String::as_str).chain([DEFAULT]);
        let identity = find(row.get_ref(), "identity", rows).map_err(|problem| locate(problem, source, row))?;
        let identity = self.identities.all.get_index(identity).map(|(_, identity)| identity.name);
        let names = kind.stages.iter().flatten().map(|stage| self.compiler.symbols.text(stage.name));
        let position = find(stage.get_ref(), "stage", names).map_err(|problem| locate(problem, source, stage))?;

        let choice = |builder: &Self, name: &str, weight: f64| {
            let names =
                kind.responses.iter().map(|response| builder.compiler.symbols.text(response.0)).chain([NOTHING]);
            let role = kind.responses.get(find(name, "response", names)?).map(|response| response.1);
            Ok((role, within(weight, "a weight", [1e-9, 1e9])?))
        };
        let cell: Result<Cell, Problem> = match file.get_ref() {
            CellFile::One(name) => choice(self, name, 1.0).map(|choice| vec![choice]),
            CellFile::Even(names) => names.iter().map(|name| choice(self, name, 1.0)).collect(),
            CellFile::Weighted(weights) => weights.iter().map(|(name, &weight)| choice(self, name, weight)).collect(),
            CellFile::Consult { consult } => {
                let (asked_before, role) = (self.consults.len(), self.consulting(parsed, consult, file.span()));
                let mut options = self.consults[asked_before..].iter().flat_map(|consult| &consult.states);
                options
                    .try_for_each(|&option| choice(self, self.compiler.symbols.text(option), 1.0).map(|_| ()))
                    .map(|()| vec![(Some(role), 1.0)])
            }
        };
        let cell = cell.map_err(|problem| locate(problem, source, file))?;
        if let Some(Stage { cells, .. }) = kind.stages.iter_mut().flatten().nth(position) {
            cells.retain(|cell| cell.0 != identity);
            cells.push((identity, cell));
        }
        Ok(())
    }

    /// A response that asks a network which response to make.
    fn consulting(&mut self, parsed: &Parsed, consult: &str, span: Span) -> u32 {
        let code = |text: String| CodeList(vec![Code::new(text, span.start..span.start)], span.clone());
        let state = StateFile {
            enter: code(format!("consult {consult}")),
            steps: vec![code(format!("respond(event, {consult})"))],
            ..StateFile::default()
        };
        let file = ResponseFile {
            goal: Some("weighing what to do".into()),
            state: single(state, span.clone()),
            ..ResponseFile::default()
        };
        self.response(parsed, &Spanned::new(span, consult.to_owned()), &file)
    }
}
