//! [`passerby::Simulation`] for C. `include/passerby.h` has the calls and the rules that all of them share.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "each call does little but read its caller's pointers")]
#![allow(clippy::missing_safety_doc, reason = "the one contract is at the top of the header")]

mod boundary;
mod changing;
mod driving;
mod lifecycle;
mod posing;
mod reading;
