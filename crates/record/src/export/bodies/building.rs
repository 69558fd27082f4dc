//! Floors, walls and flights, as plain shapes.

use passerby_motion::{Colour, Solid, Vec2, Vec3};

use super::site::{Flight, Site, twice_area};
use crate::{Polygons, Setting};

const FLOOR: Colour = Colour(0xcfcac0);
const WALL: Colour = Colour(0xeae6de);
const IRON: Colour = Colour(0x4a4e55);
/// The places that are marked on the floor, each a little higher than the last so that they do not flicker.
const MARKED: [(&str, Colour); 3] =
    [("exit", Colour(0x8fbf9a)), ("lift", Colour(0x8f9bb0)), ("door", Colour(0xa89a88))];
/// Metres.
const WALL_HEIGHT: f32 = 2.6;
const WALL_PIECE: f32 = 0.1;
const SLAB: f32 = 0.3;
const RAIL: [f32; 2] = [0.9, 0.96];

fn rings(site: &Site, polygon: &[Vec<[f64; 2]>]) -> Vec<Vec<Vec2>> {
    polygon.iter().map(|ring| ring.iter().map(|&point| site.flat(point)).collect()).collect()
}

fn cover(solid: &mut Solid, site: &Site, polygons: &Polygons, height: f32, colour: Colour) {
    let (mut cutter, mut indices) = (earcut::Earcut::new(), Vec::<u32>::new());
    for rings in polygons.iter().map(|polygon| rings(site, polygon)) {
        let (points, starts) = (
            rings.concat(),
            rings.iter().scan(0, |start, ring| Some(std::mem::replace(start, *start + ring.len() as u32))),
        );
        cutter.earcut(
            points.iter().map(|point| point.as_dvec2().to_array()),
            &starts.skip(1).collect::<Vec<u32>>(),
            &mut indices,
        );
        for corners in indices.as_chunks::<3>().0 {
            let mut corners = corners.map(|at| points[at as usize]);
            if twice_area(&corners) < 0.0 {
                corners.reverse();
            }
            solid.face(&corners.map(|corner| corner.extend(height)), colour);
        }
    }
}

/// Each part of a level, with its name. They are apart so that an animator can hide the walls.
pub(super) fn level(setting: &Setting, site: &Site, level: usize) -> [(String, Solid); 2] {
    let (outline, height) = (&setting.levels[level], site.floors[level]);
    let (mut floor, mut walls) = (Solid::default(), Solid::default());
    cover(&mut floor, site, &outline.polygons, height - 0.006, FLOOR);
    let places = || setting.places.iter().filter(|place| place.level == level);
    for (layer, (kind, colour)) in MARKED.into_iter().enumerate() {
        let marked = places().filter(|place| place.kind == kind);
        marked
            .for_each(|place| cover(&mut floor, site, &place.polygons, height - 0.004 + 0.002 * layer as f32, colour));
    }

    let is_over = |name: &str| {
        site.flights.get(name).is_some_and(|flight| flight.levels.iter().all(|&end| site.floors[end] >= height))
    };
    places()
        .filter(|place| is_over(&place.name))
        .for_each(|place| cover(&mut floor, site, &place.polygons, height - 0.01, FLOOR));

    // Flights and lifts are holes in the floor, but no wall stands round them. Each gap is a middle and a radius.
    let flights = site.flights.values().filter(|flight| flight.levels.contains(&level)).flat_map(
        |Flight { stair, width, .. }| {
            let count = (stair.length() / (0.25 * width).max(WALL_PIECE)).ceil();
            (0..=count as u32).map(move |at| (stair.point(stair.length() * at as f32 / count).0, 0.52 * width + 0.1))
        },
    );
    let lifts = places().filter(|place| place.kind == "lift").filter_map(|place| {
        let corners = rings(site, place.polygons.first()?).concat();
        let (low, high) = (corners.iter().copied().reduce(Vec2::min)?, corners.iter().copied().reduce(Vec2::max)?);
        Some((low.midpoint(high), 0.5 * low.distance(high)))
    });
    let gaps: Vec<(Vec2, f32)> = flights.chain(lifts).collect();
    for ring in outline.polygons.iter().flat_map(|polygon| rings(site, polygon)) {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let length = from.distance(to);
            let near: Vec<_> = gaps.iter().filter(|gap| gap.0.distance(from) < length + gap.1).collect();
            let pieces = if near.is_empty() { 1 } else { (length / WALL_PIECE).ceil().min(1e5) as usize };
            let at = |piece: f32| from.lerp(to, piece / pieces as f32);
            let stands = |piece: &usize| near.iter().all(|gap| gap.0.distance(at(*piece as f32 + 0.5)) > gap.1);
            for run in (0..pieces).filter(stands).collect::<Vec<_>>().chunk_by(|a, b| a + 1 == *b) {
                let (start, end) = (at(run[0] as f32), at((run[0] + run.len()) as f32));
                walls.face(
                    &[
                        end.extend(height),
                        start.extend(height),
                        start.extend(height + WALL_HEIGHT),
                        end.extend(height + WALL_HEIGHT),
                    ],
                    WALL,
                );
            }
        }
    }
    [(format!("{} floor", outline.name), floor), (format!("{} walls", outline.name), walls)]
}

/// A stair has the treads that feet land on. Anything else is an even slope.
pub(super) fn flight(Flight { kind, stair, width, .. }: &Flight) -> Solid {
    let mut solid = Solid::default();
    let edge = |metres: f32, height: f32| {
        let (middle, onward) = stair.point(metres.clamp(0.0, stair.length()));
        [-0.5, 0.5].map(|side| (middle + onward.perp() * side * *width).extend(height))
    };
    for tread in 0..=stair.risers() {
        let (metres, height) = (tread as f32 * stair.going(), stair.height(tread));
        let ([right, left], [far_right, far_left], colour) = match kind.as_str() {
            "stair" => (
                edge(metres - 0.5 * stair.going(), height),
                edge(metres + 0.5 * stair.going(), height),
                Colour(0xb9b3a8),
            ),
            _ if tread == stair.risers() => break,
            kind => (
                edge(metres, height),
                edge(metres + stair.going(), stair.height(tread + 1)),
                if kind == "ramp" { FLOOR } else { Colour(0x6d737b) },
            ),
        };
        solid.prism(&[right, far_right, far_left, left].map(|corner| corner - Vec3::Z * SLAB), SLAB, colour);
        if tread < stair.risers() {
            let (from, to) = (edge(metres, height), edge(metres + stair.going(), stair.height(tread + 1)));
            for (from, to) in from.into_iter().zip(to) {
                let [low, high] = RAIL.map(|height| Vec3::Z * height);
                solid.face(&[from + low, to + low, to + high, from + high], IRON);
            }
        }
    }
    solid
}
