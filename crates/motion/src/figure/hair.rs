//! Hair, beards, glasses and hats. Lengths are in head heights, as for the head.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::head::{BONE, Head};
use super::looks::{Hair, Looks, Top, colour};
use super::mesher::{Mesher, Point, between};
use super::profile::{Profile, Ring};
use crate::Joint;
use crate::math::{along, direction, mix, pitch, ramp, roll, sin};

/// The height of the hair's edge at each angle from the front.
type Line = &'static [(f32, f32)];

const SHORT: Line = &[
    (0.0, 0.79),
    (0.7, 0.79),
    (1.0, 0.7),
    (1.25, 0.5),
    (1.42, 0.47),
    (1.5, 0.56),
    (1.8, 0.54),
    (2.2, 0.3),
    (PI, 0.22),
];
const DRAWN_BACK: Line = &[(0.0, 0.81), (0.5, 0.76), (1.0, 0.62), (1.35, 0.52), (1.8, 0.52), (2.2, 0.32), (PI, 0.25)];
const BOB: Line = &[(0.0, 0.69), (0.7, 0.68), (0.95, 0.58), (1.12, 0.14), (1.5, 0.08), (PI, 0.08)];
const LONG: Line =
    &[(0.0, 0.84), (0.45, 0.74), (0.9, 0.56), (1.12, 0.1), (1.5, -0.08), (2.1, -0.2), (2.5, -0.45), (PI, -0.5)];
const BALDING: Line = &[(0.0, 0.6), (1.2, 0.6), (1.35, 0.48), (1.5, 0.56), (1.8, 0.54), (2.2, 0.32), (PI, 0.25)];
/// Below this, hair that is long enough hangs straight.
const WIDEST: f32 = 0.54;

pub(super) fn add(mesher: &mut Mesher, head: &Head, looks: &Looks) {
    add_hair(mesher, head, looks);
    match looks.top.0 {
        Top::Uniform => add_cap(mesher, head, looks.top.1),
        Top::Turnout => add_helmet(mesher, head),
        _ => {}
    }
    if looks.beard {
        add_beard(mesher, head, looks.hair.1);
    }
    if looks.glasses && mesher.is_near() {
        add_glasses(mesher, head);
    }
}

fn add_hair(mesher: &mut Mesher, head: &Head, looks: &Looks) {
    let ((style, base), has_hat) = (looks.hair, matches!(looks.top.0, Top::Uniform | Top::Turnout));
    let (line, thickness) = match style {
        _ if has_hat => (SHORT, 0.022),
        Hair::Cropped => (SHORT, 0.036),
        Hair::Parted => (SHORT, 0.06),
        Hair::Curly => (SHORT, 0.09 + 0.06 * looks.delicate),
        Hair::Balding => (BALDING, 0.03),
        Hair::Bob => (BOB, 0.06),
        Hair::Long => (LONG, 0.055),
        Hair::Ponytail | Hair::Bun | Hair::Pigtails => (DRAWN_BACK, 0.04),
    };
    let (hangs, is_balding, parting) =
        (matches!(style, Hair::Bob | Hair::Long), style == Hair::Balding, head.quirks[0].signum());
    let angle_at = |u: f32| if is_balding { mix(1.25, TAU - 1.25, u) } else { TAU * u };
    let paint = |u: f32, v: f32| {
        base * (mix(0.72, 1.15, ramp(0.0, 0.7, v))
            + 0.14 * sin(TAU * 9.0 * u + 2.0 * sin(TAU * 2.0 * u)) * (1.0 - v * v))
    };
    mesher.painted_sheet([44.0, if hangs { 20.0 } else { 14.0 }], paint, |u, v| {
        let angle = crate::math::wrapped(angle_at(u));
        let swept = if style == Hair::Parted {
            (0.06 * sin(parting * 2.2 * angle) - 0.025) * (1.0 - ramp(0.7, 1.2, angle.abs()))
        } else {
            0.0
        };
        let edge = [-0.05, 0.0, 0.05].map(|near| along(line, (angle + near).abs())).iter().sum::<f32>() / 3.0 + swept;
        // Below the widest part, `t` goes on at the same rate for hair that hangs.
        let (widest, hanging) = (head.level(WIDEST), 4.0);
        let start = if hangs && edge < WIDEST { widest - hanging * (WIDEST - edge) } else { head.level(edge) };
        let t = mix(start, if is_balding { head.level(0.72) } else { head.skull.end() }, v * (0.6 + 0.4 * v));
        let drop = if hangs { (widest - t).max(0.0) / hanging } else { 0.0 };
        let on_skull = head.skull.point(if hangs { t.max(widest) } else { t }, angle, 0.0);
        let outward = (on_skull.at
            - head.at([-0.01, 0.0, WIDEST.min((on_skull.at.z - head.at([0.0; 3]).z) / head.size)]))
        .normalize_or(Vec3::Z);
        let volume = match style {
            Hair::Curly => {
                mix(0.45, 1.0, ramp(3.0, 5.0, t)) * (1.0 + 0.16 * sin(11.0 * angle) * sin(7.0 * t) * ramp(8.0, 6.5, t))
            }
            _ if hangs => 1.0 - 2.0 * drop * drop,
            Hair::Balding => ramp(1.02, 0.6, v),
            _ => mix(0.5, 1.0, ramp(4.0, 5.6, t)) * (1.0 + 0.35 * ramp(1.3, 0.0, angle.abs()) * ramp(8.0, 6.5, t)),
        };
        let lift = thickness * volume * (0.08 + 0.92 * (1.0 - (1.0 - (v * 7.0).min(1.0)).powi(2)));
        let bones = between(BONE, Joint::Chest as u16, ramp(0.45, 1.1, drop) * 0.8);
        Point { at: on_skull.at + (outward * lift - Vec3::Z * drop) * head.size, outward, bones }
    });

    let mut tail = |points: [[f32; 3]; 5], radii: [f32; 5]| {
        let ring = |at: usize| Ring {
            centre: head.at(points[at]),
            turn: crate::math::arc(
                Vec3::NEG_Z,
                Vec3::from(points[(at + 1).min(4)]) - Vec3::from(points[at.max(1) - 1]),
            ),
            radii: Vec3::splat(radii[at] * head.size),
            bones: between(BONE, 0, 0.0),
        };
        mesher.whole(&Profile { rings: (0..5).map(ring).collect(), squareness: 0.0, sides: 10.0 }, base);
    };
    match style {
        Hair::Ponytail => {
            let top = if has_hat { 0.45 } else { 0.68 };
            let points = [[-0.36, 0.0], [-0.49, 0.0], [-0.57, -0.18], [-0.54, -0.45], [-0.5, -0.68]];
            tail(points.map(|[ahead, up]| [ahead, 0.0, top + up]), [0.06, 0.06, 0.1, 0.075, 0.0]);
        }
        Hair::Pigtails => [1.0, -1.0].into_iter().for_each(|sign: f32| {
            let points = [[0.27, 0.64], [0.39, 0.66], [0.48, 0.52], [0.48, 0.3], [0.45, 0.12]];
            tail(points.map(|[out, up]| [-0.17, sign * out, up]), [0.05, 0.05, 0.09, 0.07, 0.0]);
        }),
        Hair::Bun => {
            mesher.blob(head.at([-0.4, 0.0, 0.86]), Vec3::new(0.16, 0.16, 0.135) * head.size, pitch(-0.9), base, BONE)
        }
        _ => {}
    }
}

fn add_beard(mesher: &mut Mesher, head: &Head, colour: Vec3) {
    const EDGE: Line = &[(0.0, 0.15), (0.35, 0.155), (0.55, 0.27), (0.9, 0.27), (1.2, 0.36), (1.3, 0.5), (1.5, 0.5)];
    mesher.sheet([24.0, 7.0], colour, |u, v| {
        let angle = mix(-1.45, 1.45, u);
        let point = head.skull.point(v * head.level(along(EDGE, angle.abs())), angle, 0.0);
        let outward = (point.at - head.at([0.0, 0.0, 0.35])).normalize_or_zero();
        Point {
            at: point.at + outward * head.size * (0.004 + 0.028 * ramp(1.0, 0.6, v) * ramp(1.5, 0.8, angle.abs())),
            outward,
            ..point
        }
    });
    for sign in [1.0, -1.0].into_iter().filter(|_| mesher.is_near()).collect::<Vec<f32>>() {
        let at = head.on_face(Vec2::new(sign * 0.062, 0.27), 0.0).at;
        mesher.blob(
            at,
            Vec3::new(0.018, 0.085, 0.022) * head.size,
            crate::math::yaw(sign * 0.2) * roll(-sign * 0.22),
            colour,
            BONE,
        );
    }
}

fn add_glasses(mesher: &mut Mesher, head: &Head) {
    let (level, dark) = (head.eye_level() + 0.004, colour(0x2a2320));
    let mut wire = |pieces: f32, path: &dyn Fn(f32) -> Vec3| {
        mesher.sheet([4.0, pieces], dark, |u, v| {
            let onward = (path(v + 0.01) - path(v - 0.01)).normalize_or(Vec3::Y);
            let across = onward.cross(Vec3::new(1.0, 0.0, 0.3)).normalize_or(Vec3::Z);
            let round = direction(TAU * u);
            let outward = across * round.x + across.cross(onward) * round.y;
            Point { at: path(v) + outward * 0.008 * head.size, outward, bones: between(BONE, 0, 0.0) }
        });
    };
    let in_front = |left: f32, up: f32| head.at([0.42 - 1.05 * left * left, left, level + up]);
    wire(3.0, &|v| in_front(mix(-0.05, 0.05, v), 0.02 + 0.012 * sin(PI * v)));
    for sign in [1.0, -1.0] {
        wire(16.0, &|v| in_front(sign * 0.152 + 0.108 * direction(TAU * v).x, 0.082 * direction(TAU * v).y));
        let ear = head.at([-0.02, sign * 0.362, level + 0.04]);
        wire(4.0, &|v| in_front(sign * 0.26, 0.02).lerp(ear, v) + Vec3::Y * sign * 0.03 * head.size * sin(PI * v));
    }
}

/// Through rings, each with its height, how far forward it is, and its radii.
fn hat(head: &Head, tilt: f32, rings: &[(f32, f32, [f32; 3])]) -> Profile {
    let turn: Quat = pitch(tilt);
    let ring = |&(up, ahead, radii): &(f32, f32, [f32; 3])| Ring {
        centre: head.at([0.0, 0.0, 0.7]) + turn * Vec3::new(ahead, 0.0, up - 0.7) * head.size,
        turn,
        radii: Vec3::from(radii) * head.size,
        bones: between(BONE, 0, 0.0),
    };
    Profile { rings: rings.iter().map(ring).collect(), squareness: 0.04, sides: 22.0 }
}

fn add_cap(mesher: &mut Mesher, head: &Head, cloth: Vec3) {
    let (band, wide) = ([0.395, 0.43, 0.372], [0.5, 0.49, 0.46]);
    let cap = hat(
        head,
        -0.1,
        &[
            (0.69, 0.0, band),
            (0.8, 0.0, band),
            (0.88, 0.0, [0.43, 0.45, 0.4]),
            (0.98, 0.0, wide),
            (1.04, 0.0, [0.4; 3]),
            (1.07, 0.0, [0.0; 3]),
        ],
    );
    let black = colour(0x111216);
    mesher.tube(&cap, [0.0, 1.0], 0.0, black);
    mesher.tube(&cap, [1.0, cap.end()], 0.0, cloth);
    mesher.sheet([12.0, 2.0], black, |u, v| {
        let (angle, point) = (mix(-1.25, 1.25, u), cap.point(0.05, mix(-1.25, 1.25, u), 0.0));
        let reach = 0.22 * v * direction(1.25 * angle).x.max(0.0).sqrt() * head.size;
        Point { at: point.at + Vec3::new(1.0, 0.0, -0.33) * reach, outward: Vec3::Z, ..point }
    });
    mesher.patch(
        &cap,
        [1.0, 2.6],
        |v| [-1.0, 1.0].map(|sign| sign * 0.15 * (0.4 + 0.6 * sin(PI * v * 0.8))),
        0.004,
        colour(0xe2b94a),
    );
}

fn add_helmet(mesher: &mut Mesher, head: &Head) {
    let shell = colour(0xc9302a);
    let dome = hat(
        head,
        -0.14,
        &[
            (0.7, 0.0, [0.43, 0.46, 0.41]),
            (0.86, 0.0, [0.41, 0.44, 0.39]),
            (1.03, -0.02, [0.3, 0.32, 0.28]),
            (1.11, -0.02, [0.12; 3]),
            (1.125, -0.02, [0.0; 3]),
        ],
    );
    let brim = hat(
        head,
        -0.14,
        &[
            (0.69, 0.0, [0.36, 0.4, 0.34]),
            (0.66, 0.0, [0.55, 0.72, 0.5]),
            (0.685, 0.0, [0.55, 0.72, 0.5]),
            (0.74, 0.0, [0.4, 0.44, 0.38]),
        ],
    );
    mesher.whole(&dome, shell);
    mesher.whole(&brim, shell * 0.8);
    mesher.patch(
        &dome,
        [0.4, 1.9],
        |v| [-1.0, 1.0].map(|sign| sign * 0.3 * (1.0 - 0.5 * v * v)),
        0.006,
        colour(0xf0d060),
    );
}
