//! Pointers in, buffers out, and errors and panics as codes.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use passerby::{Happening, Problem, Problems, Simulation};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PasserbyStatus {
    Ok = 0,
    /// A file, a name, a number or a position is wrong.
    Refused = 1,
    /// A pointer that is needed is null, or text is not UTF-8.
    BadPointer = 2,
    /// Nothing was written but the length that is needed.
    BufferTooSmall = 3,
    /// The person is not in the scene just now.
    Absent = 4,
    /// A fault in Passerby. The handle can only be freed.
    Internal = 5,
}

/// A running scene.
pub struct PasserbySimulation {
    pub(crate) simulation: Simulation,
    /// Those of the last step, once they have been asked for.
    pub(crate) happenings: Option<Vec<Happening>>,
    is_broken: bool,
}

pub(crate) struct Failure(pub PasserbyStatus, pub String);
pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self(PasserbyStatus::Refused, problems.to_string())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Problems::from(problem).into()
    }
}

impl From<Simulation> for PasserbySimulation {
    fn from(simulation: Simulation) -> Self {
        Self { simulation, happenings: None, is_broken: false }
    }
}

thread_local! {
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Copies the message of this thread's last failure, cut short if need be, and returns the bytes that all of it takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_error(buffer: *mut c_char, capacity: usize) -> usize {
    let copy = |message: &RefCell<String>| {
        if !buffer.is_null() {
            copy_cut(&message.borrow(), std::slice::from_raw_parts_mut(buffer, capacity));
        }
        message.borrow().len() + 1
    };
    MESSAGE.try_with(copy).unwrap_or(0)
}

pub(crate) fn guarded(call: impl FnOnce() -> Outcome) -> PasserbyStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(PasserbyStatus::Internal, format!("a fault in Passerby: {}", cause.unwrap_or("unknown"))))
    });
    let Err(Failure(status, message)) = outcome else { return PasserbyStatus::Ok };
    _ = MESSAGE.try_with(|last| last.replace(message));
    status
}

pub(crate) unsafe fn with_handle(
    handle: *mut PasserbySimulation,
    call: impl FnOnce(&mut PasserbySimulation) -> Outcome,
) -> PasserbyStatus {
    guarded(|| {
        let handle = needed(handle.as_mut(), "the simulation")?;
        // A panic leaves it set.
        if std::mem::replace(&mut handle.is_broken, true) {
            return Err(Failure(PasserbyStatus::Internal, "an earlier fault has left this simulation unusable".into()));
        }
        let outcome = call(handle);
        handle.is_broken = false;
        outcome
    })
}

pub(crate) unsafe fn with(
    handle: *mut PasserbySimulation,
    call: impl FnOnce(&mut Simulation) -> Outcome,
) -> PasserbyStatus {
    with_handle(handle, |handle| call(&mut handle.simulation))
}

pub(crate) fn needed<T>(given: Option<T>, what: &str) -> Outcome<T> {
    given.ok_or_else(|| Failure(PasserbyStatus::BadPointer, format!("{what} is null")))
}

pub(crate) unsafe fn optional_text<'a>(text: *const c_char) -> Outcome<Option<&'a str>> {
    let read = (!text.is_null()).then(|| CStr::from_ptr(text).to_str());
    read.transpose().map_err(|error| Failure(PasserbyStatus::BadPointer, format!("text is not UTF-8: {error}")))
}

pub(crate) unsafe fn text<'a>(text: *const c_char) -> Outcome<&'a str> {
    needed(optional_text(text)?, "a name or a text")
}

pub(crate) unsafe fn slice<'a, T>(items: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        Ok(&[])
    } else {
        needed((!items.is_null()).then(|| std::slice::from_raw_parts(items, count)), "an array")
    }
}

pub(crate) unsafe fn point(xyz: *const f64) -> Outcome<[f64; 3]> {
    needed(xyz.cast::<[f64; 3]>().as_ref().copied(), "the position")
}

/// NaN stands for none.
pub(crate) fn angle(radians: f32) -> Option<f32> {
    (!radians.is_nan()).then_some(radians)
}

pub(crate) unsafe fn store<T>(result: *mut T, value: T) -> Outcome {
    if !result.is_null() {
        result.write(value);
    }
    Ok(())
}

/// Stores the length, and fails unless it fits.
pub(crate) unsafe fn fits(needs: usize, capacity: usize, length: *mut usize) -> Outcome {
    store(length, needs)?;
    let too_small =
        || Failure(PasserbyStatus::BufferTooSmall, format!("the buffer holds {capacity}, and {needs} are needed"));
    (needs <= capacity).then_some(()).ok_or_else(too_small)
}

/// Does nothing if `buffer` is null.
pub(crate) unsafe fn copy<T: Copy>(items: &[T], buffer: *mut T) {
    if !buffer.is_null() {
        buffer.copy_from_nonoverlapping(items.as_ptr(), items.len());
    }
}

pub(crate) unsafe fn fill<T: Copy>(items: &[T], buffer: *mut T, capacity: usize, length: *mut usize) -> Outcome {
    fits(items.len(), if buffer.is_null() { 0 } else { capacity }, length).map(|()| copy(items, buffer))
}

pub(crate) unsafe fn fill_text(text: &str, buffer: *mut c_char, capacity: usize, length: *mut usize) -> Outcome {
    fill(&[text.as_bytes(), &[0]].concat(), buffer.cast(), capacity, length)
}

/// As much as fits, in whole characters, and a zero.
pub(crate) fn copy_cut(text: &str, buffer: &mut [c_char]) {
    let kept = &text[..text.floor_char_boundary(buffer.len().saturating_sub(1))];
    buffer.iter_mut().zip(kept.bytes().chain([0])).for_each(|(to, byte)| *to = byte as c_char);
}

#[test]
fn a_panic_is_a_code_and_ends_the_use_of_the_handle() {
    let handle = &mut PasserbySimulation::from(Simulation::open("school").unwrap());
    let statuses =
        unsafe { [with(handle, |_| Ok(())), with(handle, |_| panic!("on purpose")), with(handle, |_| Ok(()))] };
    assert_eq!(statuses, [PasserbyStatus::Ok, PasserbyStatus::Internal, PasserbyStatus::Internal]);
}
