//! How a behaviour's values become a network's inputs.

use passerby_action::expression::Expression;
use passerby_action::file::{Code, CodeList};
use passerby_action::{Compiler, ConsultCall, Scope, Symbol, Type, Typed, Value};
use passerby_belief::{Batch, Input, Kind, Network, Node, NodeId};
use passerby_source::{Problem, Problems, Source, Spanned};

use super::file::ConsultFile;
use super::{Networks, Question, locate};

/// How one input of the network is filled from the values that a machine sends.
#[derive(Debug)]
enum Filling {
    /// One name, or true or false: the value that stands for each state. Anything else is unobserved.
    State(Vec<[Value; 2]>),
    /// One number, for the state at this position of two; the other gets the rest.
    Degree(usize),
    /// A number for each slot.
    Each,
}

#[derive(Debug)]
pub(crate) struct Consult {
    pub question: u32,
    /// The states of the node that is asked.
    pub states: Vec<Symbol>,
    fillings: Vec<Filling>,
    /// If it can be judged, the value that stands for each state. Its first two values are then the truth and whom it is about.
    judged: Option<Vec<[Value; 2]>>,
}

/// The position of the state that `true` and a degree refer to: the one called yes or true, or else the first.
fn affirmative(node: &Node) -> usize {
    node.states().iter().position(|state| ["yes", "true"].contains(&&*state.to_lowercase())).unwrap_or(0)
}

impl Consult {
    /// Compiles it, adds it to `consults`, and returns what a machine needs to call it.
    pub fn compile(
        source: &Source,
        file: &ConsultFile,
        network: usize,
        networks: &mut Networks,
        compiler: &mut Compiler,
        scope: &Scope,
        consults: &mut Vec<Self>,
    ) -> Result<ConsultCall, Problems> {
        let mut binder = Binder {
            source,
            network: networks.network(network),
            compiler,
            scope,
            bound: Vec::new(),
            values: Vec::new(),
        };
        let asked = binder.node(&file.ask)?;
        let states = binder.states(asked);

        let mut problems = Problems::default();
        let judged = problems.keep(binder.truth(file, asked)).flatten();
        let nodes = binder.network;
        let applies =
            |name: &Spanned<String>| !file.optional.contains(name.get_ref()) || nodes.find(name.get_ref()).is_some();
        for (name, code) in file.evidence.iter().filter(|entry| applies(entry.0)) {
            problems.keep(binder.evidence(name, code));
        }
        for (name, codes) in file.likelihood.iter().filter(|entry| applies(entry.0)) {
            problems.keep(binder.weights(name, codes, Input::Likelihood));
        }
        for (name, codes) in file.prior.iter().filter(|entry| applies(entry.0)) {
            problems.keep(binder.weights(name, codes, Input::Prior));
        }
        for (name, code) in &file.parameters {
            problems.keep(binder.parameter(name, code));
        }
        let Binder { mut bound, values, network: consulted, .. } = binder;
        let links = consulted.carried();
        let carried = links.iter().map(|link| consulted.node(link.to).states().len()).sum();
        let sources: Vec<NodeId> = links.iter().map(|link| link.from).collect();
        bound.extend(links.iter().map(|link| (Input::Prior(link.to), Filling::Each)));
        let (inputs, fillings) = bound.into_iter().unzip();
        let question = problems
            .keep(networks.ask(network, asked, inputs, &sources).map_err(|problem| locate(problem, source, &file.ask)));
        // The answer's variables are declared even so, or every use of them would be a further problem.
        compiler.problems.0.extend(problems.0);
        consults.push(Self { question: question.unwrap_or(0), states: states.clone(), fillings, judged });
        Ok(ConsultCall { consult: consults.len() as u32 - 1, inputs: values, states, carried })
    }

    /// The right answer to a call with these `values`, and whom it is about.
    pub fn truth(&self, values: &[Value]) -> (Option<usize>, Option<u32>) {
        self.judged.as_ref().map_or((None, None), |states| {
            (states.iter().position(|aliases| aliases.contains(&values[0])), values[1].person())
        })
    }

    /// Writes one call's `values` to a lane. An input with an unknown value keeps the network's own default.
    pub fn fill(&self, question: &Question, mut values: &[Value], batch: &mut Batch<f32>, lane: usize) {
        values = &values[if self.judged.is_some() { 2 } else { 0 }..];
        for (input, filling) in self.fillings.iter().enumerate() {
            let slots = question.program.input(input);
            let (own, rest) = values.split_at(if matches!(filling, Filling::Each) { slots.len() } else { 1 });
            values = rest;
            let number = |state: usize| match filling {
                Filling::State(states) => {
                    states.iter().position(|aliases| aliases.contains(&own[0])).map(|found| f64::from(found == state))
                }
                Filling::Degree(of) => {
                    own[0].number().map(|p| p.clamp(0.0, 1.0)).map(|p| if state == *of { p } else { 1.0 - p })
                }
                Filling::Each => own[state].number().filter(|_| !own.contains(&Value::Unknown)),
            };
            for (state, slot) in slots.enumerate() {
                batch.input_mut(slot)[lane] = number(state).unwrap_or(question.program.default_inputs()[slot]) as f32;
            }
        }
    }
}

struct Binder<'a, 'v> {
    source: &'a Source,
    network: &'a Network,
    compiler: &'a mut Compiler<'v>,
    scope: &'a Scope,
    bound: Vec<(Input, Filling)>,
    values: Vec<Expression>,
}

impl Binder<'_, '_> {
    fn node(&self, name: &Spanned<String>) -> Result<NodeId, Problems> {
        self.network.require(name.get_ref()).map_err(|problem| locate(problem, self.source, name))
    }

    fn states(&mut self, node: NodeId) -> Vec<Symbol> {
        self.network.node(node).states().iter().map(|state| self.compiler.symbols.intern(state)).collect()
    }

    fn chance_node(&self, name: &Spanned<String>) -> Result<NodeId, Problems> {
        let node = self.node(name)?;
        match self.network.node(node).kind() {
            Kind::Chance => Ok(node),
            _ => Err(self.source.problem(name.span(), format!("`{name}` is not a chance node")).into()),
        }
    }

    fn truth(&mut self, file: &ConsultFile, asked: NodeId) -> Result<Option<Vec<[Value; 2]>>, Problems> {
        let Some(code) = &file.truth else {
            return file.about.as_ref().map_or(Ok(None), |about| {
                Err(self.source.problem(about.span(), "`about` goes only with `truth`").into())
            });
        };
        let aliases = self.state_of(asked, code, &self.scope.omniscient())?;
        let about =
            file.about.as_ref().map(|code| self.compiler.typed(self.source, code, self.scope, false, Type::Person));
        self.values.push(about.unwrap_or(Expression::constant(Value::Unknown)));
        Ok(Some(aliases))
    }

    fn evidence(&mut self, name: &Spanned<String>, code: &Code) -> Result<(), Problems> {
        let id = self.chance_node(name)?;
        let aliases = self.state_of(id, code, self.scope)?;
        self.bound.push((Input::Likelihood(id), Filling::State(aliases)));
        Ok(())
    }

    /// Adds an expression that names a state of a node, and returns the values that stand for each.
    fn state_of(&mut self, id: NodeId, code: &Code, scope: &Scope) -> Result<Vec<[Value; 2]>, Problems> {
        let (node, states) = (self.network.node(id), self.states(id));
        let name = node.name();
        let (value, Typed { ty, names }) = self.compiler.expression(self.source, code, scope, false)?;
        let refuse = |cause: String| self.source.problem(code.span(), cause);
        if !(ty == Type::Name || (ty == Type::Bool && states.len() == 2)) {
            return Err(refuse(format!("evidence for `{name}` must name one of its states, but this is {ty}")).into());
        }
        // A trait may have more names than the node has states, and the others are then unobserved.
        let names = names.unwrap_or_default();
        if let Some(&stray) = names.iter().find(|name| !states.contains(name))
            && !states.iter().all(|state| names.contains(state))
        {
            let stray = self.compiler.symbols.text(stray);
            return Err(refuse(format!("`{name}` has no state `{stray}`")).suggest(stray, node.states()).into());
        }
        let aliases = states
            .iter()
            .enumerate()
            .map(|(state, &name)| [Value::Name(name), Value::Bool(state == affirmative(node))]);
        self.values.push(value);
        Ok(aliases.collect())
    }

    /// A number for a node of two states, a number for each state, or the name of an earlier consult.
    fn weights(
        &mut self,
        name: &Spanned<String>,
        codes: &CodeList,
        input: fn(NodeId) -> Input,
    ) -> Result<(), Problems> {
        let id = self.chance_node(name)?;
        let node = self.network.node(id);
        if let [code] = &codes.0[..]
            && self.scope.find(code.text()).is_some_and(|(_, typed)| typed.names.is_some())
        {
            for state in node.states() {
                let missing = || self.source.problem(code.span(), format!("`{}` has no state `{state}`", code.text()));
                let (variable, _) = self.scope.find(&format!("{}.{state}", code.text())).ok_or_else(missing)?;
                self.values.push(Expression::variable(variable));
            }
            self.bound.push((input(id), Filling::Each));
            return Ok(());
        }
        let filling = match (codes.0.len(), node.states().len()) {
            (1, 2) => Filling::Degree(affirmative(node)),
            (given, states) if given == states => Filling::Each,
            (given, states) => {
                let cause =
                    format!("`{name}` has {states} states, and so needs a list of {states} numbers, not {given}");
                return Err(self.source.problem(codes.1.clone(), cause).into());
            }
        };
        self.numbers(input(id), filling, &codes.0);
        Ok(())
    }

    fn parameter(&mut self, name: &Spanned<String>, code: &Code) -> Result<(), Problems> {
        let parameter =
            self.network.parameter(name.get_ref()).map_err(|problem: Problem| locate(problem, self.source, name))?;
        self.numbers(Input::Parameter(parameter), Filling::Each, std::slice::from_ref(code));
        Ok(())
    }

    fn numbers(&mut self, input: Input, filling: Filling, codes: &[Code]) {
        self.values
            .extend(codes.iter().map(|code| self.compiler.typed(self.source, code, self.scope, false, Type::Number)));
        self.bound.push((input, filling));
    }
}
