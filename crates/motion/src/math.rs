//! Angles, easing and noise. All of it gives the same bits on every platform.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

/// Within 4e-6 of the truth, and several times as quick as `libm`.
#[inline]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    // Adding and taking away 1.5 × 2²³ rounds to a whole number without a call.
    const ROUNDER: f32 = 12_582_912.0;
    let half = 0.5 * (angle - TAU * ((angle * (1.0 / TAU) + ROUNDER) - ROUNDER));
    let x = half * half;
    let sin = half * (1.0 + x * (-0.166_666_57 + x * (8.333_017e-3 + x * (-1.980_662e-4 + x * 2.600_055e-6))));
    let cos = 1.0 + x * (-0.499_999_3 + x * (4.166_391e-2 + x * (-1.385_593e-3 + x * 2.319_439e-5)));
    (2.0 * sin * cos, 1.0 - 2.0 * sin * sin)
}

#[inline]
pub fn sin(angle: f32) -> f32 {
    sin_cos(angle).0
}

#[inline]
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = sin_cos(angle);
    Vec2::new(cos, sin)
}

pub fn angle_of(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}

/// The same angle, from -π to π.
pub fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

/// About x: positive leans to the right.
#[inline]
pub fn roll(angle: f32) -> Quat {
    let (sin, cos) = sin_cos(0.5 * angle);
    Quat::from_xyzw(sin, 0.0, 0.0, cos)
}

/// About y: positive bows forward, and swings a hanging limb back.
#[inline]
pub fn pitch(angle: f32) -> Quat {
    let (sin, cos) = sin_cos(0.5 * angle);
    Quat::from_xyzw(0.0, sin, 0.0, cos)
}

/// About z: positive turns to the left.
#[inline]
pub fn yaw(angle: f32) -> Quat {
    let (sin, cos) = sin_cos(0.5 * angle);
    Quat::from_xyzw(0.0, 0.0, sin, cos)
}

/// A turn about `vector` by its length, to within 1% up to a radian and a half.
#[inline]
pub fn turn(vector: Vec3) -> Quat {
    let tangent = vector * (0.5 + vector.length_squared() * (1.0 / 20.0));
    Quat::from_xyzw(tangent.x, tangent.y, tangent.z, 1.0).normalize()
}

/// The shortest turn from one direction to another, or none if either has no length.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    from.try_normalize().zip(to.try_normalize()).map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

#[inline]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// From 0 at or below 0 to 1 at or above 1, level at both ends.
#[inline]
pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// [`ease`] as `value` goes from `low` to `high`.
#[inline]
pub fn ramp(low: f32, high: f32, value: f32) -> f32 {
    ease((value - low) / (high - low))
}

/// 0 at both ends and outside them, and 1 in the middle.
#[inline]
pub fn arch(share: f32) -> f32 {
    (4.0 * share * (1.0 - share)).max(0.0)
}

/// Never above either value, and with no corner where they are within `width` of each other.
#[inline]
pub fn soft_min(a: f32, b: f32, width: f32) -> f32 {
    let near = (width - (a - b).abs()).max(0.0);
    a.min(b) - near * near / (4.0 * width)
}

/// Close to `value` while that is small, and never beyond `limit` either way.
#[inline]
pub fn soft_limit(value: f32, limit: f32) -> f32 {
    value * limit / (value * value + limit * limit).sqrt()
}

/// From 0 up to 1, and the same for the same arguments.
#[inline]
pub fn chance(seed: u64, purpose: u64) -> f32 {
    let mut bits = seed ^ purpose.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    for factor in [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
        bits = (bits ^ (bits >> 29)).wrapping_mul(factor);
    }
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// Wanders smoothly between -1 and 1, to a new value with each whole `step`.
#[inline]
pub fn wander(seed: u64, step: f64) -> f32 {
    // Positive, so that the cast rounds down.
    let step = step + 1024.0;
    let whole = step as u64;
    2.0 * mix(chance(seed, whole), chance(seed, whole + 1), ease((step - whole as f64) as f32)) - 1.0
}

/// A seed that depends only on the name.
pub fn seed_of(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The value at `at` of the line through `points`, which is level beyond its ends.
pub fn along(points: &[(f32, f32)], at: f32) -> f32 {
    let after = points.partition_point(|point| point.0 < at).clamp(1, points.len() - 1);
    let ((from, before), (to, later)) = (points[after - 1], points[after]);
    mix(before, later, ((at - from) / (to - from)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn sines_and_cosines_are_close_to_the_true_ones() {
        for angle in (-2000..2000).map(|step| step as f32 * 0.005) {
            let (sin, cos) = super::sin_cos(angle);
            assert!((sin - libm::sinf(angle)).abs() < 4e-6 && (cos - libm::cosf(angle)).abs() < 4e-6, "{angle}");
        }
    }
}
