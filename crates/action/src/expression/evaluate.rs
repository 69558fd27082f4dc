//! Running a compiled expression.

use crate::{CueId, Value};

pub(super) const MOST_ARGUMENTS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Abs,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    Not,
    Known,
    Otherwise,
    If,
    Cue(CueId),
}

/// Operation `i` fills register `i`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Constant(Value),
    Variable(usize),
    Apply {
        function: Function,
        registers: [u16; MOST_ARGUMENTS],
        count: u8,
    },
    /// Follows the left side of `and` or `or`. If that is `settled_by`, so is operation `whole`, and those between are skipped.
    Shortcut {
        settled_by: bool,
        whole: u16,
    },
}

/// Where an expression gets its values. A lane is one of the people that it is being computed for.
pub trait Inputs {
    fn variable(&self, lane: usize, variable: usize) -> Value;
    fn cue(&self, lane: usize, cue: CueId, arguments: &[Value]) -> Value;
}

/// Working memory, kept by the caller so that evaluating allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Registers {
    values: Vec<Value>,
    column: Vec<Value>,
}

/// A checked expression. It cannot fail: what cannot be computed is [`Value::Unknown`].
#[derive(Clone, Debug)]
pub struct Expression {
    pub(super) operations: Vec<Operation>,
}

impl Expression {
    pub fn constant(value: Value) -> Self {
        Self { operations: vec![Operation::Constant(value)] }
    }

    pub fn variable(variable: usize) -> Self {
        Self { operations: vec![Operation::Variable(variable)] }
    }

    pub(crate) fn one_more_than(variable: usize) -> Self {
        Self::variable(variable).combined(Function::Add, Operation::Constant(1.0.into()))
    }

    pub(crate) fn exceeds(variable: usize, most: usize) -> Self {
        Self::variable(variable).combined(Function::Greater, Operation::Constant((most as f64).into()))
    }

    /// This condition, but false while the variable is true.
    pub(crate) fn unless(mut self, variable: usize) -> Self {
        let own = self.operations.len() as u16 - 1;
        self.operations.extend([
            Operation::Variable(variable),
            Operation::Constant(false.into()),
            Operation::Apply { function: Function::If, registers: [own + 1, own + 2, own, 0], count: 3 },
        ]);
        self
    }

    fn combined(mut self, function: Function, operand: Operation) -> Self {
        let own = self.operations.len() as u16 - 1;
        self.operations.extend([operand, Operation::Apply { function, registers: [own, own + 1, 0, 0], count: 2 }]);
        self
    }

    /// The value in each of `lanes` lanes.
    pub fn column<'r>(&self, lanes: usize, inputs: &impl Inputs, registers: &'r mut Registers) -> &'r [Value] {
        let Registers { values, column } = registers;
        column.clear();
        column.extend((0..lanes).map(|lane| *self.run(lane, inputs, values)));
        column
    }

    /// Values are read and written in place: copying one that has just been made stalls the processor.
    fn run<'v>(&self, lane: usize, inputs: &impl Inputs, values: &'v mut Vec<Value>) -> &'v Value {
        if values.len() < self.operations.len() {
            values.resize(self.operations.len(), Value::Unknown);
        }
        let (values, mut at) = (&mut values[..self.operations.len()], 0);
        while let Some(operation) = self.operations.get(at) {
            match *operation {
                Operation::Constant(ref value) => values[at] = *value,
                Operation::Variable(variable) => values[at] = inputs.variable(lane, variable),
                Operation::Shortcut { settled_by, whole } => {
                    if matches!(values[at - 1], Value::Bool(left) if left == settled_by) {
                        at = usize::from(whole);
                        values[at] = Value::Bool(settled_by);
                    }
                }
                Operation::Apply { function: Function::Cue(cue), ref registers, count } => {
                    let given = |index: usize| values[usize::from(registers[index])];
                    values[at] = match count {
                        0 => inputs.cue(lane, cue, &[]),
                        1 => inputs.cue(lane, cue, std::slice::from_ref(&values[at - 1])),
                        _ => inputs.cue(lane, cue, &[given(0), given(1), given(2), given(3)][..usize::from(count)]),
                    };
                }
                Operation::Apply { function, ref registers, count } => {
                    let (known, rest) = values.split_at_mut(at);
                    let given = |index: u8| {
                        if index < count { &known[usize::from(registers[usize::from(index)])] } else { &Value::Unknown }
                    };
                    apply(function, [given(0), given(1), given(2)], &mut rest[0]);
                }
            }
            at += 1;
        }
        &values[at - 1]
    }

    /// The value in lane 0.
    #[inline]
    pub fn value(&self, inputs: &impl Inputs, registers: &mut Registers) -> Value {
        match self.operations[..] {
            [Operation::Constant(value)] => value,
            [Operation::Variable(variable)] => inputs.variable(0, variable),
            _ => *self.run(0, inputs, &mut registers.values),
        }
    }
}

/// Unknown spreads, except where the answer is the same either way.
#[inline(always)]
fn apply(function: Function, [a, b, c]: [&Value; 3], into: &mut Value) {
    use Value::{Bool, Number, Unknown};
    match (function, a, b) {
        (Function::Known, ..) => *into = Bool(!matches!(a, Unknown)),
        (Function::Otherwise, Unknown, _) | (Function::If, Bool(true), _) => *into = *b,
        (Function::Otherwise, ..) => *into = *a,
        (Function::If, Bool(false), _) => *into = *c,
        (Function::And, Bool(false), _) | (Function::And, _, Bool(false)) => *into = Bool(false),
        (Function::Or, Bool(true), _) | (Function::Or, _, Bool(true)) => *into = Bool(true),
        (Function::And | Function::Or, &Bool(a), Bool(_)) => *into = Bool(a),
        (Function::Not, Bool(a), _) => *into = Bool(!a),
        (Function::Abs, Number(a), _) => *into = Number(a.abs()),
        (_, Unknown, _) | (_, _, Unknown) => *into = Unknown,
        (Function::Equal, ..) => *into = Bool(a == b),
        (Function::Unequal, ..) => *into = Bool(a != b),
        (Function::Add, Number(a), Number(b)) => *into = (a + b).into(),
        (Function::Subtract, Number(a), Number(b)) => *into = (a - b).into(),
        (Function::Multiply, Number(a), Number(b)) => *into = (a * b).into(),
        (Function::Divide, Number(a), &Number(b)) if b != 0.0 => *into = (a / b).into(),
        (Function::Min, Number(a), &Number(b)) => *into = Number(a.min(b)),
        (Function::Max, Number(a), &Number(b)) => *into = Number(a.max(b)),
        (Function::Less, Number(a), Number(b)) => *into = Bool(a < b),
        (Function::AtMost, Number(a), Number(b)) => *into = Bool(a <= b),
        (Function::Greater, Number(a), Number(b)) => *into = Bool(a > b),
        (Function::AtLeast, Number(a), Number(b)) => *into = Bool(a >= b),
        _ => *into = Unknown,
    }
}
