//! Many cases at once.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::unbounded::SecondRun;
use super::{Real, kernel};
use crate::Program;
use crate::compile::circuit::Code;

/// The most cases in a [`Batch`].
pub const LANES: usize = 64;

/// Buffers for up to [`LANES`] cases of one [`Program`]. A case's result has the same bits in any lane, beside any
/// other cases, at any SIMD level, and in an [`Evaluator`](crate::Evaluator) of the same precision.
#[derive(Debug)]
pub struct Batch<T: Real> {
    code: Arc<Code>,
    inputs: Vec<[T; LANES]>,
    outputs: Vec<[T; LANES]>,
    registers: Vec<T::Strip>,
    second_run: SecondRun,
    /// A bit for each lane.
    possible: u64,
}

impl<T: Real> Batch<T> {
    /// The inputs start as [`Program::default_inputs`].
    pub fn new(program: &Program) -> Self {
        Self {
            code: Arc::clone(&program.code),
            inputs: program.defaults.iter().map(|&number| [T::from_f64(number); LANES]).collect(),
            outputs: vec![[T::default(); LANES]; program.output_slots()],
            registers: kernel::registers(&program.code, T::strip),
            second_run: SecondRun::new(program),
            possible: 0,
        }
    }

    /// Inputs keep their values from one run to the next.
    #[inline]
    pub fn input_mut(&mut self, slot: usize) -> &mut [T; LANES] {
        &mut self.inputs[slot]
    }

    /// Every slot.
    #[inline]
    pub fn inputs_mut(&mut self) -> &mut [[T; LANES]] {
        &mut self.inputs
    }

    #[inline]
    pub fn input(&self, slot: usize) -> &[T; LANES] {
        &self.inputs[slot]
    }

    /// Makes the likelihood input with these slots hard evidence, or unobserved, in one lane.
    #[inline]
    pub fn observe(&mut self, slots: Range<usize>, lane: usize, state: Option<usize>) {
        for (at, slot) in self.inputs[slots].iter_mut().enumerate() {
            slot[lane] = weight(state, at);
        }
    }

    /// Runs the first `cases` lanes, 16 at a time in `f32` and 8 in `f64`.
    ///
    /// # Panics
    ///
    /// If `cases` is more than [`LANES`], or the batch was not made for `program` or a clone of it.
    pub fn run(&mut self, program: &Program, cases: usize, level: Level) {
        assert!(Arc::ptr_eq(&self.code, &program.code), "this batch was made for another program");
        assert!(cases <= LANES, "a batch holds {LANES} cases, not {cases}");
        self.possible = 0;
        for first in (0..cases).step_by(T::WIDTH) {
            for (register, input) in self.registers.iter_mut().zip(&self.inputs) {
                register.as_mut().copy_from_slice(&input[first..first + T::WIDTH]);
            }
            let trusted = T::run_strip(program, &mut self.registers, level);
            for (output, &register) in self.outputs.iter_mut().zip(&program.code.outputs) {
                output[first..first + T::WIDTH].copy_from_slice(self.registers[register as usize].as_ref());
            }
            let used = (1 << T::WIDTH.min(cases - first)) - 1;
            self.possible |= (trusted & used) << first;
            let mut doubtful = !trusted & used;
            while doubtful != 0 {
                let lane = first + doubtful.trailing_zeros() as usize;
                doubtful &= doubtful - 1;
                let evidence = self.registers[program.code.evidence as usize].as_ref()[lane - first];
                let inputs = self.inputs.iter().map(|slot| slot[lane]);
                let outputs = self.outputs.iter_mut().map(|slot| &mut slot[lane]);
                self.possible |= u64::from(self.second_run.run(program, evidence, inputs, outputs).is_some()) << lane;
            }
        }
    }

    /// In the lanes that were run, outputs are never NaN, and are zero for an impossible case.
    #[inline]
    pub fn output(&self, slot: usize) -> &[T; LANES] {
        &self.outputs[slot]
    }

    /// False if the evidence is impossible, a weight is negative, or an input that matters is not a number.
    #[inline]
    pub fn possible(&self, lane: usize) -> bool {
        self.possible >> lane & 1 == 1
    }

    /// The index within `slots` of the largest output. Ties go to the first.
    #[inline]
    pub fn best(&self, slots: Range<usize>, lane: usize) -> usize {
        first_largest(self.outputs[slots].iter().map(|slot| slot[lane]))
    }
}

/// The likelihood of the state `at`, when `observed` is seen.
#[inline]
pub(super) fn weight<T: Real>(observed: Option<usize>, at: usize) -> T {
    T::from_f64(f64::from(observed.is_none_or(|state| state == at)))
}

#[inline]
pub(super) fn first_largest<T: Real>(values: impl Iterator<Item = T>) -> usize {
    values.enumerate().reduce(|best, other| if other.1 > best.1 { other } else { best }).map_or(0, |(at, _)| at)
}
