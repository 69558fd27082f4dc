//! A number or a vector for each member of a squad. Every operation rounds as it would for one alone.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::Vec2;

use super::SQUAD;

/// Written a member at a time, and read all at once.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Numbers(pub [f32; SQUAD]);

impl Numbers {
    #[inline(always)]
    pub fn of<S: Simd>(lanes: f32x16<S>) -> Self {
        Self(lanes.to_array())
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pairs([Numbers; 2]);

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
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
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
