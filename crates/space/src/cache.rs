//! Asking for memory before it is needed. A crowd outgrows the processor's caches, and waiting would take much of a tick.

use std::ops::Range;

const LINE: usize = 64;

/// A hint that `value` will soon be read. It changes no result.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    // Stepping from the start, and not from line to line, makes the count a constant for a sized type.
    for offset in (0..size_of_val(value)).step_by(LINE) {
        prefetch_line(start.wrapping_add(offset));
    }
    if size_of_val(value) > align_of_val(value) {
        prefetch_line(start.wrapping_add(size_of_val(value) - 1));
    }
}

/// The same for any addresses.
#[inline(always)]
pub fn prefetch_bytes(bytes: Range<*const u8>) {
    let mut at = bytes.start.map_addr(|address| address & !(LINE - 1));
    while at < bytes.end {
        prefetch_line(at);
        at = at.wrapping_add(LINE);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_token: Sse2, address: *const u8) {
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        }
    );
    if let Some(token) = fearless_simd::Level::baseline().as_sse2() {
        hint(token, address);
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const u8) {}
