#![allow(dead_code, reason = "each test file uses its own part")]

pub mod scenes;

use passerby_motion::{
    Asset, Character, Detail, Joint, Mapping, Performance, Person, Placed, Side, Skeleton, Stage, Take, Vec3,
};

pub fn person(seed: u64, age: f32) -> Person {
    Person { seed, age, gender: ["female", "male"][seed as usize % 2].into(), role: String::new() }
}

pub fn skeleton(seed: u64, age: f32) -> Skeleton {
    Character::generate(&person(seed, age), Detail::Low).skeleton().clone()
}

pub fn placed(performance: &Performance, time: f64) -> Placed {
    performance.skeleton().place(&performance.pose(time))
}

pub fn frames(performance: &Performance, [from, to]: [f64; 2], fps: f64) -> Vec<Placed> {
    (0..((to - from) * fps) as u32).map(|frame| placed(performance, from + f64::from(frame) / fps)).collect()
}

/// The sine of the least bend of a knee or an elbow; below 0 is backwards.
pub fn least_bend(placed: &Placed) -> f32 {
    let limbs = Side::BOTH.into_iter().flat_map(|side| [(side.leg(), 0, 1.0), (side.arm(), 1, -1.0)]);
    let bend = |(joints, top, sign): ([Joint; 4], usize, f32)| {
        let [a, b, c] = [0, 1, 2].map(|along| placed.positions[joints[top + along]]);
        sign * (b - a).normalize().cross((c - b).normalize()).dot(placed.turns[joints[top]] * glam::Vec3::Y)
    };
    limbs.map(bend).fold(f32::MAX, f32::min)
}

/// The most by which a joint's move in one frame exceeds its moves in both the frames beside it, and where.
pub fn worst_jump(frames: &[Placed]) -> (f32, Joint, usize) {
    let jumps = frames.windows(4).enumerate().flat_map(|(frame, four)| {
        Joint::ALL.map(|joint| {
            let [before, now, after] =
                [0, 1, 2].map(|at| four[at].positions[joint].distance(four[at + 1].positions[joint]));
            (now - before.max(after), joint, frame + 1)
        })
    });
    jumps.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// Exports the character in a few poses, and checks that the file has a node wherever the pose has a joint.
pub fn assert_follows(name: &str, character: &Character) {
    let performance = scenes::medley("").perform(character.skeleton());
    let take = Take { first: 0, frames: [0.5, 3.5, 5.6, 8.0].map(|time| (performance.pose(time), true)).into() };
    let mut stage = Stage::new(4, 1.0);
    stage.add_person("someone", character, Some(&take));
    let model = Asset::from_gltf("out.glb", stage.finish("").unwrap(), Mapping::default()).unwrap().model;
    for (frame, (pose, _)) in take.frames.iter().enumerate() {
        let (world, at) =
            (model.world(Some((&model.animations[0], frame as f32))), character.skeleton().place(pose).positions);
        for joint in Side::BOTH
            .into_iter()
            .flat_map(|side| [side.arm()[2], side.arm()[3], side.leg()[1], side.leg()[2]])
            .chain([Joint::Head])
        {
            let wanted = Vec3::new(at[joint].x, at[joint].z, -at[joint].y);
            assert!(
                world.iter().any(|node| Vec3::from(node.translation).distance(wanted) < 0.002),
                "{name}: {joint:?} in {frame}"
            );
        }
    }
    let standing = character.skeleton().place(&take.frames[1].0).positions;
    assert!(
        (1.1..1.7).contains(&standing[Joint::Head].z) && standing[Joint::LeftFoot].z < 0.25,
        "{name}: {standing:?}"
    );
}
