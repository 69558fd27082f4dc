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
    Apply { function: Function, registers: [u16; MOST_ARGUMENTS], count: u8 },
}

/// Where an expression gets its values. A lane is one of the people that it is being computed for.
pub trait Inputs {
    fn variable(&self, lane: usize, variable: usize) -> Value;
    fn cue(&self, lane: usize, cue: CueId, arguments: &[Value]) -> Value;
}

/// Working memory, kept by the caller so that evaluating allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Registers(Vec<Value>);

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
        let values = &mut registers.0;
        values.clear();
        for &operation in &self.operations {
            for lane in 0..lanes {
                values.push(match operation {
                    Operation::Constant(value) => value,
                    Operation::Variable(variable) => inputs.variable(lane, variable),
                    Operation::Apply { function, registers, count } => {
                        let mut arguments = [Value::Unknown; MOST_ARGUMENTS];
                        for index in 0..usize::from(count) {
                            arguments[index] = values[usize::from(registers[index]) * lanes + lane];
                        }
                        match function {
                            Function::Cue(cue) => inputs.cue(lane, cue, &arguments[..usize::from(count)]),
                            function => apply(function, arguments),
                        }
                    }
                });
            }
        }
        &values[values.len() - lanes..]
    }

    /// The value in lane 0.
    #[inline]
    pub fn value(&self, inputs: &impl Inputs, registers: &mut Registers) -> Value {
        match self.operations[..] {
            [Operation::Constant(value)] => value,
            [Operation::Variable(variable)] => inputs.variable(0, variable),
            _ => self.column(1, inputs, registers)[0],
        }
    }
}

/// Unknown spreads, except where the answer is the same either way.
fn apply(function: Function, [a, b, c, _]: [Value; MOST_ARGUMENTS]) -> Value {
    use Value::{Bool, Number, Unknown};
    match (function, a, b) {
        (Function::Known, ..) => Bool(a != Unknown),
        (Function::Otherwise, Unknown, _) | (Function::If, Bool(true), _) => b,
        (Function::Otherwise, ..) => a,
        (Function::If, Bool(false), _) => c,
        (Function::And, Bool(false), _) | (Function::And, _, Bool(false)) => Bool(false),
        (Function::Or, Bool(true), _) | (Function::Or, _, Bool(true)) => Bool(true),
        (Function::And | Function::Or, Bool(_), Bool(_)) => a,
        (Function::Not, Bool(a), _) => Bool(!a),
        (Function::Abs, Number(a), _) => Number(a.abs()),
        (_, Unknown, _) | (_, _, Unknown) => Unknown,
        (Function::Equal, ..) => Bool(a == b),
        (Function::Unequal, ..) => Bool(a != b),
        (Function::Add, Number(a), Number(b)) => (a + b).into(),
        (Function::Subtract, Number(a), Number(b)) => (a - b).into(),
        (Function::Multiply, Number(a), Number(b)) => (a * b).into(),
        (Function::Divide, Number(a), Number(b)) if b != 0.0 => (a / b).into(),
        (Function::Min, Number(a), Number(b)) => Number(a.min(b)),
        (Function::Max, Number(a), Number(b)) => Number(a.max(b)),
        (Function::Less, Number(a), Number(b)) => Bool(a < b),
        (Function::AtMost, Number(a), Number(b)) => Bool(a <= b),
        (Function::Greater, Number(a), Number(b)) => Bool(a > b),
        (Function::AtLeast, Number(a), Number(b)) => Bool(a >= b),
        _ => Unknown,
    }
}
