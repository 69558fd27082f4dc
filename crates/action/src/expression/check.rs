//! A tree to a typed program.

use super::evaluate::{Expression, Function, MOST_ARGUMENTS, Operation};
use super::{Kind, Mistake, Node};
use crate::{CueId, Scope, Symbols, Type, Typed, Value, Vocabulary};

use Type::{Bool, Number};

/// The functions and operators whose types are fixed.
const PLAIN: [(&str, Function, &[Type], Type); 14] = [
    ("+", Function::Add, &[Number, Number], Number),
    ("-", Function::Subtract, &[Number, Number], Number),
    ("*", Function::Multiply, &[Number, Number], Number),
    ("/", Function::Divide, &[Number, Number], Number),
    ("min", Function::Min, &[Number, Number], Number),
    ("max", Function::Max, &[Number, Number], Number),
    ("abs", Function::Abs, &[Number], Number),
    ("<", Function::Less, &[Number, Number], Bool),
    ("<=", Function::AtMost, &[Number, Number], Bool),
    (">", Function::Greater, &[Number, Number], Bool),
    (">=", Function::AtLeast, &[Number, Number], Bool),
    ("and", Function::And, &[Bool, Bool], Bool),
    ("or", Function::Or, &[Bool, Bool], Bool),
    ("not", Function::Not, &[Bool], Bool),
];

pub(crate) struct Checker<'a> {
    pub vocabulary: &'a Vocabulary,
    pub symbols: &'a mut Symbols,
    pub scope: &'a Scope,
    /// Whether random numbers may be drawn.
    pub may_draw: bool,
}

impl Checker<'_> {
    pub fn check(&mut self, node: &Node) -> Result<(Expression, Typed), Mistake> {
        let mut operations = Vec::new();
        let typed = self.emit(node, &mut operations)?;
        Ok((Expression { operations }, typed))
    }

    /// An argument of `name`, which must be of the `wanted` type.
    pub fn argument(&mut self, name: &str, node: &Node, wanted: Type) -> Result<Expression, Mistake> {
        let (expression, typed) = self.check(node)?;
        self.fit(node.at, name, &[typed], &[wanted]).map(|()| expression)
    }

    /// The owner, the cue and the value of `owner.cue = value`. The owner of a shared value is unknown.
    pub fn assignment(
        &mut self,
        target: &Node,
        adds: bool,
        value: &Node,
    ) -> Result<(Expression, CueId, Expression), Mistake> {
        let (Expression { mut operations }, held) = self.check(target)?;
        let (Some(Operation::Apply { function: Function::Cue(cue), .. }), Kind::Call(name, owner)) =
            (operations.pop(), &target.kind)
        else {
            return Err(Mistake::new(
                target.at,
                "only an object's state, one's own traits and the board can be set here",
            ));
        };
        if !self.vocabulary.settable.contains(&cue) {
            return Err(Mistake::new(target.at, format!("`{name}` can be read, but not set")));
        }
        match self.vocabulary.cues[cue as usize].parameters[..] {
            [] => operations.push(Operation::Constant(Value::Unknown)),
            [Type::Person] if self.check(&owner[0])?.1.ty != Type::Me => {
                return Err(Mistake::new(target.at, format!("only one's own `{name}` can be set")));
            }
            _ => {}
        }
        let (expression, given) = self.check(value)?;
        self.fit(value.at, name, std::slice::from_ref(&given), &[held.ty])?;
        if adds {
            self.fit(target.at, "+=", std::slice::from_ref(&held), &[Number])?;
        } else if given.ty != Type::Nothing {
            self.comparable(value.at, &held, &given)?;
        }
        Ok((Expression { operations }, cue, expression))
    }

    fn fit(&self, at: usize, name: &str, given: &[Typed], wanted: &[Type]) -> Result<(), Mistake> {
        fit_types(at, name, given, wanted)?;
        let kinds = &self.vocabulary.kinds;
        let named = given.iter().zip(wanted).filter(|(_, wanted)| **wanted == Type::Kind);
        let mut names = named.flat_map(|(given, _)| given.names.iter().flatten()).map(|&name| self.symbols.text(name));
        match names.find(|&name| !kinds.iter().any(|kind| kind == name)) {
            Some(name) => {
                Err(Mistake::new(at, format!("there is no kind of object called `{name}`")).among(name, kinds))
            }
            None => Ok(()),
        }
    }

    /// Appends the operations that compute `node`. The last of them holds its value.
    fn emit(&mut self, node: &Node, operations: &mut Vec<Operation>) -> Result<Typed, Mistake> {
        let (operation, typed) = match &node.kind {
            Kind::Number(number) => (Operation::Constant(Value::Number(*number)), Number.into()),
            Kind::Quoted(text) => {
                let symbol = self.symbols.intern(text);
                (Operation::Constant(symbol.into()), Typed::one_of(vec![symbol]))
            }
            Kind::Word(word @ ("true" | "false")) => (Operation::Constant(Value::Bool(*word == "true")), Bool.into()),
            Kind::Word("unknown") => (Operation::Constant(Value::Unknown), Type::Nothing.into()),
            Kind::Word("inf") => (Operation::Constant(f64::INFINITY.into()), Number.into()),
            Kind::Named(name, _) => return Err(Mistake::new(node.at, format!("to compare `{name}`, write `==`"))),
            Kind::Word(word) => self.variable(word).ok_or_else(|| {
                let cause = match self.vocabulary.cues.contains_key(*word) {
                    true => format!("`{word}` is a cue: write `me.{word}` or `{word}(...)`"),
                    false => format!("`{word}` has no value here"),
                };
                Mistake::new(node.at, cause).among(word, self.scope.names())
            })?,
            Kind::Call(name, arguments) => self.call(node.at, name, arguments, operations)?,
        };
        operations.push(operation);
        Ok(typed)
    }

    fn variable(&self, name: &str) -> Option<(Operation, Typed)> {
        self.scope.find(name).map(|(variable, typed)| (Operation::Variable(variable), typed.clone()))
    }

    fn call(
        &mut self,
        at: usize,
        name: &str,
        arguments: &[Node],
        operations: &mut Vec<Operation>,
    ) -> Result<(Operation, Typed), Mistake> {
        // The answer of a consult has a variable for each state, such as `respond.run`.
        let owner = if let [Node { kind: Kind::Word(word), .. }] = arguments { format!("{word}.") } else { ".".into() };
        if let Some(found) = self.variable(&format!("{owner}{name}")) {
            return Ok(found);
        }

        // A shared value, such as `board.alarm`, is a cue that takes nothing.
        let shared = || self.vocabulary.cues.keys().filter_map(|cue| cue.strip_prefix(&owner));
        if self.scope.find(owner.trim_end_matches('.')).is_none() && shared().next().is_some() {
            let unknown = || Mistake::new(at, format!("there is no `{owner}{name}`")).among(name, shared());
            let (cue, _, signature) = self.vocabulary.cues.get_full(&format!("{owner}{name}")).ok_or_else(unknown)?;
            let function = Function::Cue(cue as CueId);
            return Ok((
                Operation::Apply { function, registers: [0; MOST_ARGUMENTS], count: 0 },
                signature.result.clone(),
            ));
        }

        let (mut types, mut registers) = (Vec::new(), [0; MOST_ARGUMENTS]);
        let has_shortcut = matches!(name, "and" | "or") && arguments.len() == 2;
        for (index, argument) in arguments.iter().enumerate() {
            types.push(self.emit(argument, operations)?);
            registers[index.min(MOST_ARGUMENTS - 1)] = operations.len() as u16 - 1;
            if has_shortcut && index == 0 {
                operations.push(Operation::Constant(Value::Unknown));
            }
        }
        if has_shortcut {
            let whole = operations.len() as u16;
            operations[usize::from(registers[0]) + 1] = Operation::Shortcut { settled_by: name == "or", whole };
        }
        let (function, result) = match (name, &types[..]) {
            ("known", [_]) => (Function::Known, Bool.into()),
            ("==", [a, b]) => (Function::Equal, self.comparable(at, a, b)?),
            ("!=", [a, b]) => (Function::Unequal, self.comparable(at, a, b)?),
            ("otherwise", [a, b]) => (Function::Otherwise, either(at, a, b)?),
            ("if", [_, a, b]) => {
                (Function::If, self.fit(at, name, &types[..1], &[Bool]).and_then(|()| either(at, a, b))?)
            }
            ("known" | "otherwise", _) => {
                return Err(Mistake::new(at, format!("`{name}` has the wrong number of arguments")));
            }
            _ => self.by_signature(at, name, &types, &owner)?,
        };
        Ok((Operation::Apply { function, registers, count: arguments.len() as u8 }, result))
    }

    fn by_signature(&self, at: usize, name: &str, types: &[Typed], owner: &str) -> Result<(Function, Typed), Mistake> {
        if let Some(&(_, function, parameters, result)) = PLAIN.iter().find(|plain| plain.0 == name) {
            return self.fit(at, name, types, parameters).map(|()| (function, result.into()));
        }
        let Some((cue, _, signature)) = self.vocabulary.cues.get_full(name) else {
            let states = self.scope.names().filter_map(|variable| variable.strip_prefix(owner));
            let cues =
                self.vocabulary.cues.keys().map(String::as_str).chain(["known", "otherwise", "min", "max", "abs"]);
            return Err(Mistake::new(at, format!("there is no cue called `{name}`")).among(name, states.chain(cues)));
        };
        if signature.parameters.len() > MOST_ARGUMENTS {
            return Err(Mistake::new(
                at,
                format!("`{name}` takes more than the {MOST_ARGUMENTS} arguments that a cue may have"),
            ));
        }
        if signature.reveals && !self.scope.omniscient {
            return Err(Mistake::new(
                at,
                format!("`{name}` reads another's mind, so only the `truth` of a consult may use it"),
            ));
        }
        if signature.draws && !self.may_draw {
            let cause =
                format!("`{name}` would be drawn again at every test; draw it once, into a variable, in `enter`");
            return Err(Mistake::new(at, cause));
        }
        self.fit(at, name, types, &signature.parameters).map(|()| (Function::Cue(cue as u32), signature.result.clone()))
    }

    fn comparable(&self, at: usize, a: &Typed, b: &Typed) -> Result<Typed, Mistake> {
        if a.ty == Type::Nothing || b.ty == Type::Nothing {
            return Err(Mistake::new(at, "nothing equals `unknown`; ask `known(...)` instead"));
        }
        if !a.ty.fits(b.ty) && !b.ty.fits(a.ty) {
            return Err(Mistake::new(at, format!("{} cannot be compared with {}", a.ty, b.ty)));
        }
        if let (Some(a), Some(b)) = (&a.names, &b.names) {
            let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
            if let [only] = few[..]
                && !many.contains(&only)
            {
                let word = self.symbols.text(only);
                let known = many.iter().map(|&name| self.symbols.text(name));
                return Err(Mistake::new(at, format!("this can never be `{word}`")).among(word, known));
            }
        }
        Ok(Bool.into())
    }
}

fn fit_types(at: usize, name: &str, given: &[Typed], wanted: &[Type]) -> Result<(), Mistake> {
    if given.len() != wanted.len() {
        let list: Vec<String> = wanted.iter().map(Type::to_string).collect();
        let cause = format!("`{name}` takes {} arguments ({}), not {}", wanted.len(), list.join("; "), given.len());
        return Err(Mistake::new(at, cause));
    }
    match given.iter().zip(wanted).find(|&(given, &wanted)| !given.ty.fits(wanted)) {
        Some((Typed { ty: Type::Person, .. }, Type::Me)) => Err(Mistake::new(
            at,
            format!("`{name}` is in another person's mind, and cannot be perceived; only `me.{name}` can"),
        )),
        Some((given, wanted)) => Err(Mistake::new(at, format!("`{name}` needs {wanted}, but this is {}", given.ty))),
        None => Ok(()),
    }
}

/// The type of something that is either `a` or `b`.
fn either(at: usize, a: &Typed, b: &Typed) -> Result<Typed, Mistake> {
    let ty =
        a.ty.join(b.ty).ok_or_else(|| Mistake::new(at, format!("one result is {} and the other is {}", a.ty, b.ty)))?;
    let names = |typed: &Typed| if typed.ty == Type::Nothing { Some(Vec::new()) } else { typed.names.clone() };
    Ok(Typed { ty, names: names(a).zip(names(b)).map(|(a, b)| [a, b].concat()) })
}
