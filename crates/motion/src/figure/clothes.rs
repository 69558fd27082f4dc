//! The trunk and the limbs: clothed where they are covered, and skin only where it shows.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::body::{self, ANKLE, BELT, CHEST, HIPS, KNEE, NECKLINE, UPPER_ARM, WAIST, WRIST};
use super::frame::Frame;
use super::looks::{Bottom, Looks, Top, colour};
use super::mesher::{Mesher, Point, between};
use super::profile::{Profile, Ring};
use crate::math::{mix, ramp, sin};
use crate::{Joint, Side};

const REFLECTIVE: [u32; 2] = [0xe4ee3c, 0xd5d9dc];
const LEATHER: u32 = 0x221e1c;
const BRASS: u32 = 0xe2b94a;
/// Metres between layers, which is enough for the coarsest triangles not to cut through each other.
const LAYER: f32 = 0.004;

pub(super) fn add(mesher: &mut Mesher, frame: &Frame, looks: &Looks) {
    let trunk = body::trunk(frame);
    let pad = frame.girth
        * match looks.top.0 {
            Top::Shirt | Top::Uniform => 0.003,
            Top::Jersey(_) => 0.008,
            Top::Jacket(_) => 0.012,
            Top::Turnout => 0.02,
        };
    add_top(mesher, &trunk, looks, pad);
    mesher.tube(&trunk, [NECKLINE - 0.3, trunk.end()], 0.0, looks.skin);
    match looks.bottom.0 {
        Bottom::Skirt => add_skirt(mesher, frame, &trunk, looks.bottom.1),
        _ => mesher.tube(&trunk, [0.0, BELT], 0.0, looks.bottom.1),
    }
    for side in Side::BOTH {
        add_arm(mesher, frame, side, looks, pad);
        add_leg(mesher, frame, side, looks);
    }
    looks.backpack.into_iter().for_each(|colour| add_backpack(mesher, frame, &trunk, pad, colour));
}

/// A tube that, if it is a firefighter's, has a band of this width round it at each of the `bands`.
fn cloth(mesher: &mut Mesher, profile: &Profile, [from, to]: [f32; 2], pad: f32, base: Vec3, bands: &[(f32, f32)]) {
    let mut start = from;
    for &(at, width) in bands {
        mesher.tube(profile, [start, at], pad, base);
        let stripes: &[usize] = if mesher.is_near() { &[0, 1, 0] } else { &[0] };
        for (number, &stripe) in stripes.iter().enumerate() {
            let edge = |number: usize| at + width * number as f32 / stripes.len() as f32;
            mesher.tube(profile, [edge(number), edge(number + 1)], pad, colour(REFLECTIVE[stripe]));
        }
        start = at + width;
    }
    mesher.tube(profile, [start, to], pad, base);
}

fn bands<'a>(looks: &Looks, bands: &'a [(f32, f32)]) -> &'a [(f32, f32)] {
    if looks.top.0 == Top::Turnout { bands } else { &[] }
}

fn add_top(mesher: &mut Mesher, trunk: &Profile, looks: &Looks, pad: f32) {
    let ((top, base), over) = (looks.top, |layers: f32| pad + layers * LAYER);
    let hem = match top {
        Top::Shirt | Top::Uniform => BELT,
        _ if looks.bottom.0 == Bottom::Skirt => BELT - 0.2,
        Top::Jersey(_) => HIPS + 0.45,
        Top::Jacket(_) | Top::Turnout => HIPS + 0.02,
    };
    cloth(mesher, trunk, [hem, NECKLINE], pad, base, bands(looks, &[(HIPS + 0.3, 0.8), (CHEST - 0.4, 0.65)]));
    mesher.hem(trunk, hem, pad, base);
    mesher.hem(trunk, NECKLINE, pad, base);
    let strip = |mesher: &mut Mesher, span: [f32; 2], middle: f32, half: f32, layers: f32, colour: Vec3| {
        mesher.patch(trunk, span, |_| [middle - half, middle + half], over(layers), colour);
    };
    if let Top::Jacket(shirt) = top {
        let is_buttoned = looks.tie.is_some();
        let opening = |v: f32| {
            if is_buttoned { mix(0.0, 0.3, v) + 0.55 * ramp(0.75, 1.0, v) } else { 0.22 + 0.6 * ramp(0.7, 1.0, v) }
        };
        let span = [if is_buttoned { WAIST + 0.6 } else { hem }, NECKLINE];
        mesher.patch(trunk, span, |v| [-opening(v), opening(v)], over(0.6), shirt);
        for sign in [1.0, -1.0].into_iter().filter(|_| mesher.is_near()).collect::<Vec<f32>>() {
            let lapel = |v: f32| [opening(v), opening(v) + 0.04 + 0.24 * ramp(0.3, 0.8, v)].map(|angle| sign * angle);
            mesher.patch(trunk, span, lapel, over(1.4), base * 0.72);
        }
    }
    if let Some(tie) = looks.tie.or((top == Top::Uniform).then(|| colour(0x10141f))) {
        let half = |v: f32| mix(0.13, 0.06, ramp(0.1, 0.7, v)) * ramp(-0.02, 0.12, v) + 0.16 * ramp(0.8, 1.0, v);
        mesher.patch(trunk, [WAIST + 0.9, NECKLINE], |v| [-half(v), half(v)], over(1.1), tie);
    }
    if hem == BELT {
        mesher.tube(trunk, [BELT - 0.25, BELT + 0.15], over(0.8), colour(LEATHER));
        strip(
            mesher,
            [BELT - 0.27, BELT + 0.17],
            0.0,
            0.13,
            1.8,
            colour(if top == Top::Uniform { BRASS } else { 0xb8b8b4 }),
        );
    }
    if !mesher.is_near() {
        return;
    }
    match top {
        Top::Jersey(_) => mesher.tube(trunk, [NECKLINE - 0.22, NECKLINE + 0.08], over(0.7), base * 0.7),
        Top::Turnout => {
            strip(mesher, [hem, NECKLINE], 0.0, 0.09, 1.0, base * 0.6);
            mesher.tube(trunk, [NECKLINE - 0.2, NECKLINE + 0.9], over(0.5), base * 0.6);
        }
        Top::Jacket(shirt) => add_collar(mesher, trunk, pad, shirt),
        Top::Shirt | Top::Uniform => {
            add_collar(mesher, trunk, over(0.8), base * 1.15);
            strip(mesher, [BELT + 0.15, NECKLINE - 0.4], 0.0, 0.055, 0.6, base * 0.82);
        }
    }
    if top == Top::Uniform {
        [0.55, -0.55]
            .into_iter()
            .for_each(|angle| strip(mesher, [CHEST - 0.55, CHEST + 0.2], angle, 0.2, 0.8, base * 0.65));
        let shield = |v: f32| [-1.0, 1.0].map(|sign| 0.55 + sign * 0.12 * ramp(-0.1, 0.5, v));
        mesher.patch(trunk, [CHEST + 0.3, CHEST + 0.8], shield, over(1.2), colour(BRASS));
        for (t, angle, radii) in [
            (BELT - 0.3, -1.45, [0.03, 0.02, 0.055]),
            (BELT - 0.1, 1.1, [0.022, 0.026, 0.04]),
            (CHEST + 0.75, -0.6, [0.014, 0.02, 0.03]),
        ] {
            let Point { at, bones, .. } = trunk.point(t, angle, 0.012);
            mesher.blob(at, radii.into(), Quat::IDENTITY, colour(LEATHER), bones[if t > WAIST { 2 } else { 0 }].0);
        }
    }
}

/// It stands up round the neck and turns down again, with a gap in front.
fn add_collar(mesher: &mut Mesher, trunk: &Profile, pad: f32, colour: Vec3) {
    mesher.sheet([22.0, 2.0], colour, |u, v| {
        let (gap, front) = (mix(0.2, 0.55, v), 1.0 - sin(PI * u).abs());
        let point =
            trunk.point(NECKLINE, mix(gap, TAU - gap, u), mix(-0.006, pad + 0.014 + 0.012 * front, v.max(0.0).sqrt()));
        Point { at: point.at + Vec3::Z * mix(0.026 - 0.016 * front, -0.002 - 0.02 * front * front, v), ..point }
    });
}

fn add_arm(mesher: &mut Mesher, frame: &Frame, side: Side, looks: &Looks, pad: f32) {
    let is_short = looks.top.0 == Top::Jersey(true);
    let (cuff, pad) = (if is_short { UPPER_ARM + 0.45 } else { WRIST - 0.45 }, 0.002 + 0.55 * pad);
    let (sleeve, bare) = (body::arm(frame, side, 0.031), body::arm(frame, side, 0.0));
    cloth(mesher, &sleeve, [0.0, cuff], pad, looks.top.1, bands(looks, &[(UPPER_ARM, 0.5), (WRIST - 1.9, 0.7)]));
    mesher.hem(&sleeve, cuff, pad, looks.top.1);
    mesher.tube(&bare, [cuff - 0.3, WRIST], 0.0, looks.gloves.unwrap_or(looks.skin));
}

fn add_leg(mesher: &mut Mesher, frame: &Frame, side: Side, looks: &Looks) {
    let (bare, (bottom, base)) = (body::leg(frame, side, 0.0), looks.bottom);
    let is_heavy = looks.top.0 == Top::Turnout;
    let end = match bottom {
        Bottom::Trousers => ANKLE - 0.12,
        Bottom::Shorts => KNEE - 1.2,
        Bottom::Skirt => KNEE - 1.6,
    };
    let cloth_of_leg = body::leg(
        frame,
        side,
        if is_heavy || bottom == Bottom::Shorts { 0.068 } else { 0.051 - 0.009 * frame.womanly },
    );
    cloth(mesher, &cloth_of_leg, [0.0, end], 0.002, base, bands(looks, &[(ANKLE - 1.6, 0.5)]));
    mesher.hem(&cloth_of_leg, end, 0.002, base);
    let shin = if bottom == Bottom::Trousers { looks.shoes * 0.6 } else { looks.skin };
    mesher.tube(&bare, [end - 0.3, bare.end()], 0.0, shin);
    mesher.whole(&body::shoe(frame, side, false), looks.shoes);
    if mesher.is_near() {
        let is_sporty = matches!(looks.top.0, Top::Jersey(_));
        mesher.whole(&body::shoe(frame, side, true), colour(if is_sporty { 0xdedbd2 } else { 0x171514 }));
    }
}

/// Each half goes with its own thigh, and the cloth between them stretches.
fn add_skirt(mesher: &mut Mesher, frame: &Frame, trunk: &Profile, colour: Vec3) {
    let (belt, hips) = (trunk.rings[BELT as usize], trunk.rings[HIPS as usize]);
    let lower = |down: f32, flare: f32| Ring {
        centre: hips.centre - Vec3::Z * down * frame.skeleton.leg(Side::Left),
        radii: hips.radii + Vec3::new(1.0, 0.6, 0.9) * flare * frame.girth,
        ..hips
    };
    let rings = vec![belt, lower(0.0, 0.003), lower(0.14, 0.016), lower(0.3, 0.02), lower(0.46, 0.02)];
    let skirt = Profile { rings, squareness: 0.1, sides: trunk.sides };
    mesher.sheet([skirt.sides, 10.0], colour, |u, v| {
        let mut point = skirt.point(4.0 * v, TAU * u, 0.0);
        let (left, on_legs) = (ramp(-0.3, 0.3, sin(TAU * u)), ramp(0.1, 0.55, v));
        let [thigh, other] = [Joint::LeftUpperLeg, Joint::RightUpperLeg].map(|joint| joint as u16);
        point.bones =
            [(Joint::Hips as u16, 1.0 - on_legs), (thigh, on_legs * left), (other, on_legs * (1.0 - left)), (0, 0.0)];
        point
    });
}

fn add_backpack(mesher: &mut Mesher, frame: &Frame, trunk: &Profile, pad: f32, colour: Vec3) {
    let ring = |(t, fullness): (f32, f32)| Ring {
        centre: trunk.point(CHEST, PI, 0.04 * frame.girth).at.with_z(trunk.point(t, PI, 0.0).at.z),
        turn: Quat::IDENTITY,
        radii: Vec3::new(0.06, 0.08, 0.125) * fullness * frame.girth,
        bones: between(Joint::Spine as u16, Joint::Chest as u16, ramp(WAIST - 1.0, CHEST, t)),
    };
    let rings = [(3.7, 0.0), (3.8, 0.85), (4.6, 1.0), (6.0, 0.95), (6.9, 0.7), (7.2, 0.0)].map(ring).into();
    let pack = Profile { rings, squareness: 0.14, sides: 16.0 };
    mesher.whole(&pack, colour);
    if mesher.is_near() {
        mesher.patch(&pack, [1.4, 2.5], |_| [PI - 0.6, PI + 0.6], 0.008, colour * 0.65);
        for sign in [1.0, -1.0] {
            let strap = |v: f32| {
                let middle = 0.72 + 0.65 * (1.0 - ramp(0.0, 0.4, v)) + 0.85 * ramp(0.7, 1.0, v);
                [middle - 0.13, middle + 0.13].map(|angle| sign * angle)
            };
            let behind = |v: f32| strap(0.7 + 0.3 * v).map(|angle| sign * PI - angle);
            for (from, edges) in [(WAIST + 0.8, &strap as &dyn Fn(f32) -> [f32; 2]), (CHEST + 0.5, &behind)] {
                mesher.sheet([1.0, 12.0], colour * 0.55, |u, v| {
                    let (t, [left, right]) = (mix(from, NECKLINE - 0.95, v), edges(v));
                    let point = trunk.point(t, mix(left, right, u), pad + 2.6 * LAYER);
                    // Over the shoulder, outward is up.
                    Point { at: point.at + Vec3::Z * 0.018 * ramp(CHEST, NECKLINE - 1.5, t), ..point }
                });
            }
        }
    }
}
