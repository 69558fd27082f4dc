//! A number or a vector for each member of a squad. Every operation rounds as it would for one alone.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, mask32x16};
use glam::Vec2;

/// The people who are worked on together.
pub const SQUAD: usize = 16;
/// Loops over neighbours take half a squad at a time, so that their sums fit in the processor's registers.
pub(crate) const OCTET: usize = 8;

/// Written a member at a time, and read all at once.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Numbers(pub [f32; SQUAD]);

impl Numbers {
    #[inline(always)]
    pub fn of<S: Simd>(lanes: f32x16<S>) -> Self {
        Self(lanes.to_array())
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn octet<S: Simd>(&self, simd: S, octet: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0.as_chunks().0[octet])
    }

    #[inline(always)]
    pub(crate) fn set_octet<S: Simd>(&mut self, octet: usize, lanes: f32x8<S>) {
        self.0.as_chunks_mut().0[octet] = lanes.to_array();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pairs(pub(crate) [Numbers; 2]);

impl Pairs {
    #[inline(always)]
    pub fn of<S: Simd>(Vectors { x, y }: Vectors<S>) -> Self {
        Self([Numbers::of(x), Numbers::of(y)])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors { x: self.0[0].load(simd), y: self.0[1].load(simd) }
    }

    #[inline(always)]
    pub fn get(&self, member: usize) -> Vec2 {
        Vec2::new(self.0[0].0[member], self.0[1].0[member])
    }

    #[inline(always)]
    pub fn set(&mut self, member: usize, value: Vec2) {
        (self.0[0].0[member], self.0[1].0[member]) = (value.x, value.y);
    }

    #[inline(always)]
    pub(crate) fn octet<S: Simd>(&self, simd: S, octet: usize) -> [f32x8<S>; 2] {
        [self.0[0].octet(simd, octet), self.0[1].octet(simd, octet)]
    }

    #[inline(always)]
    pub(crate) fn set_octet<S: Simd>(&mut self, octet: usize, [x, y]: [f32x8<S>; 2]) {
        self.0[0].set_octet(octet, x);
        self.0[1].set_octet(octet, y);
    }
}

#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> f32x16<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn length(self) -> f32x16<S> {
        self.dot(self).sqrt()
    }

    /// Unit vectors, and the lanes that have one.
    #[inline(always)]
    pub fn normalized(self) -> (Self, mask32x16<S>) {
        let inverse = f32x16::splat(self.x.simd, 1.0) / self.length();
        (self * inverse, inverse.simd_gt(0.0) & inverse.simd_lt(f32::INFINITY))
    }

    /// These where `mask` is set, and elsewhere the others.
    #[inline(always)]
    pub fn or_else(self, mask: mask32x16<S>, others: Self) -> Self {
        Self { x: mask.select(self.x, others.x), y: mask.select(self.y, others.y) }
    }

    #[inline(always)]
    pub fn is_zero(self) -> mask32x16<S> {
        self.x.simd_eq(0.0) & self.y.simd_eq(0.0)
    }

    #[inline(always)]
    pub fn zero_where(self, mask: mask32x16<S>) -> Self {
        let zero = f32x16::splat(self.x.simd, 0.0);
        Self { x: mask.select(zero, self.x), y: mask.select(zero, self.y) }
    }
}

macro_rules! by_component {
    ($trait:ident, $method:ident, $operand:ty, |$other:ident| $components:expr) => {
        impl<S: Simd> $trait<$operand> for Vectors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $operand) -> Self {
                let (x, y) = $components;
                Self { x: self.x.$method(x), y: self.y.$method(y) }
            }
        }
    };
}

by_component!(Add, add, Self, |other| (other.x, other.y));
by_component!(Sub, sub, Self, |other| (other.x, other.y));
by_component!(Mul, mul, f32, |factor| (factor, factor));
by_component!(Mul, mul, f32x16<S>, |factor| (factor, factor));
by_component!(Div, div, f32x16<S>, |divisor| (divisor, divisor));

/// A number for each member of an octet.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Eight(pub [f32; OCTET]);

impl Eight {
    #[inline(always)]
    pub fn of<S: Simd>(lanes: f32x8<S>) -> Self {
        Self(lanes.to_array())
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }
}

/// Eight records of four numbers, as a vector for each field.
#[inline(always)]
pub(crate) fn by_field<S: Simd>(simd: S, records: [&[f32; 4]; OCTET]) -> [f32x8<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = simd.level().as_avx2() {
        let [a, b, c, d] = by_field_with_avx2(token, records);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
    }
    let mut fields = [f32x8::splat(simd, 0.0); 4];
    for (field, vector) in fields.iter_mut().enumerate() {
        *vector = f32x8::from_fn(simd, |lane| records[lane][field]);
    }
    fields
}

// The portable shuffles cross the halves of a register, which takes three times as many.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn by_field_with_avx2(token: Avx2, records: [&[f32; 4]; OCTET]) -> [[f32; OCTET]; 4] {
        use std::arch::x86_64::{__m256, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let mut pairs: [__m256; 4] = [f32x8::splat(token, 0.0).into(); 4];
        for (at, pair) in pairs.iter_mut().enumerate() {
            *pair = token.combine_f32x4((*records[at]).simd_into(token), (*records[at + 4]).simd_into(token)).into();
        }
        let [a, b, c, d] = pairs;
        let (low, high) = (
            [_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d)],
            [_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d)],
        );
        [
            f32x8::simd_from(token, _mm256_shuffle_ps::<0x44>(low[0], low[1])).to_array(),
            f32x8::simd_from(token, _mm256_shuffle_ps::<0xee>(low[0], low[1])).to_array(),
            f32x8::simd_from(token, _mm256_shuffle_ps::<0x44>(high[0], high[1])).to_array(),
            f32x8::simd_from(token, _mm256_shuffle_ps::<0xee>(high[0], high[1])).to_array(),
        ]
    }
);

/// The positions of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
