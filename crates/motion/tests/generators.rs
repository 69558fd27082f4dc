//! What the generators promise, measured on the scenes that the contact sheets show and on random ones.

mod common;

use common::scenes::{self, SECONDS, Scene, gesture};
use common::{frames, least_bend, placed, skeleton, worst_jump};
use passerby_motion::{
    Change, Gesture, Joint, LOOK_AHEAD, Mood, Motif, Performance, Placed, Posture, Sample, Side, Skeleton, Style, Vec3,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn named(name: &str) -> Scene {
    scenes::all().into_iter().flat_map(|group| group.1).find(|scene| scene.name == name).unwrap()
}

/// A jump is as large at any rate, and quick motion is small at a high one.
fn assert_sound(name: &str, performance: &Performance) {
    let fine = frames(performance, [0.0, SECONDS], 720.0);
    let (jump, joint, frame) = worst_jump(&fine);
    assert!(jump < 0.003, "{name}: {joint:?} jumps {jump} m at {} s", frame as f32 / 720.0);
    assert!(fine.iter().all(|placed| least_bend(placed) > 0.0), "{name}");
}

#[test]
fn nothing_jumps_bends_backwards_or_goes_through_the_floor() {
    for (seed, scene) in (0..).zip(scenes::all().into_iter().flat_map(|group| group.1)) {
        for age in [scene.style.age, 6.0] {
            let performance = scene.perform(&skeleton(seed, age));
            assert_sound(&scene.name, &performance);
            let coarse = frames(&performance, [0.0, SECONDS], 30.0);
            let lowest = coarse.iter().flat_map(|placed| placed.positions.0).map(|at| at.z).fold(0.0, f32::min);
            assert!(lowest > -0.025, "{} at {age}: {lowest}", scene.name);
        }
    }
}

#[test]
fn a_toe_on_the_floor_stays_where_it_is() {
    for name in ["walk", "run", "start, stop", "turn", "sidestep", "circle", "stroll", "old", "child"] {
        let frames = frames(&named(name).perform(&skeleton(1, named(name).style.age)), [1.8, 5.0], 60.0);
        let toes = frames
            .windows(2)
            .flat_map(|pair| Side::BOTH.map(|side| [0, 1].map(|at| pair[at].positions[side.leg()[3]])));
        let mut speeds: Vec<f32> =
            toes.filter(|[now, _]| now.z < 0.025).map(|[now, next]| 60.0 * now.distance(next)).collect();
        speeds.sort_by(f32::total_cmp);
        assert!(speeds.len() > 80 && speeds[speeds.len() * 3 / 5] < 0.001, "{name}: {}", speeds[speeds.len() * 3 / 5]);
    }
}

/// Steps a minute, by when the ankles pass each other.
fn cadence(scene: &Scene, skeleton: &Skeleton) -> f32 {
    let leads = |placed: &Placed| placed.positions[Joint::LeftFoot].x > placed.positions[Joint::RightFoot].x;
    let frames = frames(&scene.perform(skeleton), [2.0, 12.0], 100.0);
    let passings: Vec<usize> = (1..frames.len()).filter(|&at| leads(&frames[at]) != leads(&frames[at - 1])).collect();
    6000.0 * (passings.len() - 1) as f32 / (passings[passings.len() - 1] - passings[0]) as f32
}

#[test]
fn cadence_is_that_of_people() {
    for seed in 0..24 {
        let cadence = cadence(&Scene::walk("", 1.34), &skeleton(seed, 35.0));
        assert!((105.0..=120.0).contains(&cadence), "{seed}: {cadence}");
    }
    let adult = skeleton(1, 35.0);
    assert!(cadence(&Scene::walk("", 1.0), &skeleton(1, 6.0)) > 1.15 * cadence(&Scene::walk("", 1.0), &adult));
    assert!((155.0..185.0).contains(&cadence(&named("run"), &adult)));
}

#[test]
fn a_runner_leaves_the_ground_and_a_walker_does_not() {
    let flies = |name: &str| {
        let is_up = |placed: &Placed, side: Side| {
            placed.positions[side.leg()[3]].z > 0.022 && placed.positions[side.leg()[2]].z > 0.1
        };
        frames(&named(name).perform(&skeleton(1, 35.0)), [2.0, 5.0], 60.0)
            .iter()
            .any(|it| is_up(it, Side::Left) && is_up(it, Side::Right))
    };
    assert!(flies("run") && !flies("walk"));
}

#[test]
fn feet_land_on_every_tread_and_ride_an_escalator() {
    let skeleton = skeleton(1, 35.0);
    for (heights, speed) in [([0.0, 2.0], 0.52), ([2.0, 0.0], 0.68)] {
        let (stair, frames) =
            (scenes::stair(heights), frames(&scenes::stairs("", heights, speed).perform(&skeleton), [0.0, 13.0], 60.0));
        let toes = frames
            .windows(2)
            .flat_map(|pair| Side::BOTH.map(|side| [0, 1].map(|at| pair[at].positions[side.leg()[3]])));
        let mut trodden = vec![false; stair.risers() as usize + 1];
        for [toe, next] in toes {
            let tread =
                (stair.metres(toe.truncate()).0 / stair.going()).round().clamp(0.0, stair.risers() as f32) as u32;
            assert!(toe.z > stair.height(tread) - 0.005, "{toe} is inside tread {tread}");
            trodden[tread as usize] |= toe.distance(next) < 1e-5 && toe.z < stair.height(tread) + 0.025;
        }
        assert!(trodden.iter().all(|&it| it), "{trodden:?}");
    }
    let riding = named("escalator").perform(&skeleton);
    let [early, late] =
        [3.7, 5.2].map(|time| placed(&riding, time).positions[Joint::LeftToes] - riding.pose(time).ground);
    assert!(early.distance(late) < 0.001 && riding.pose(5.2).ground.z > 0.7);
}

#[test]
fn postures_rest_on_what_is_under_them() {
    let at = |name: &str, time: f64| placed(&named(name).perform(&skeleton(1, 35.0)), time).positions;
    let (sitting, kneeling, lying) = (at("sit", 3.6), at("kneel", 3.3), at("stagger, fall", 6.0));
    assert!(sitting[Joint::LeftUpperLeg].x.abs() < 0.08 && (0.5..0.56).contains(&sitting[Joint::LeftUpperLeg].z));
    assert!(sitting[Joint::LeftToes].z < 0.025 && (0.03..0.09).contains(&kneeling[Joint::RightLowerLeg].z));
    assert!(lying.0.iter().all(|at| at.z < 0.35) && at("jump", 2.66)[Joint::LeftToes].z > 0.2);
}

#[test]
fn eyes_head_and_back_share_a_look_and_the_eyes_are_first() {
    let performance = named("glance").perform(&skeleton(1, 35.0));
    let turned = |time: f64| {
        [Joint::Hips, Joint::Chest, Joint::Head, Joint::LeftEye].map(|joint| {
            let ahead = placed(&performance, time).turns[joint] * Vec3::X;
            -ahead.y.atan2(ahead.x)
        })
    };
    let ([hips, chest, head, eyes], early) = (turned(4.0), turned(2.25));
    assert!(
        hips.abs() < 0.05 && chest > 0.3 && head > chest + 0.6 && eyes > head && (eyes - 1.6).abs() < 0.03,
        "{eyes}"
    );
    assert!(early[3] / eyes > early[2] / head);
}

#[test]
fn a_face_blinks_speaks_and_shows_its_mood() {
    let scene = Scene::still("").at(2.0, Change::Speaking(true)).at(4.0, Change::Speaking(false));
    let performance =
        scene.at(5.0, Change::Style(Style { mood: Mood::Angry, ..Style::default() })).perform(&skeleton(1, 35.0));
    let most = |shape: usize, from: u32, to: u32| {
        (50 * from..50 * to).map(|at| performance.pose(f64::from(at) / 50.0).face[shape]).fold(0.0, f32::max)
    };
    assert!(most(0, 0, 7) > 0.95 && most(5, 2, 4) > 0.3 && most(5, 5, 9) == 0.0);
    assert!(most(2, 0, 5) == 0.0 && most(2, 6, 7) == 1.0);
}

#[test]
fn every_quality_of_manner_and_every_style_shows() {
    let skeleton = skeleton(1, 35.0);
    let apart = |a: &Scene, b: &Scene| {
        let [a, b] = [a, b].map(|scene| frames(&scene.perform(&skeleton), [3.0, 5.0], 30.0));
        let upper = [Joint::Head, Joint::LeftHand, Joint::RightHand, Joint::RightLowerArm];
        a.iter()
            .zip(&b)
            .flat_map(|(a, b)| upper.map(|joint| a.positions[joint].distance(b.positions[joint])))
            .fold(0.0, f32::max)
    };
    for quality in 0..8 {
        assert!(apart(&scenes::in_manner(quality, -1.0), &scenes::in_manner(quality, 1.0)) > 0.07, "{quality}");
    }
    let usual = Style::default();
    let moods = [Mood::Happy, Mood::Angry, Mood::Depressed].map(|mood| Style { mood, ..usual });
    for style in moods.into_iter().chain([Style { haste: 1.0, ..usual }, Style { age: 85.0, ..usual }]) {
        assert!(apart(&Scene::walk("", 1.2), &Scene::walk("", 1.2).styled(style)) > 0.07, "{style:?}");
    }
}

#[test]
fn a_hand_that_is_soon_needed_again_does_not_come_down() {
    let lowest = |pause: f64| {
        let scene = Scene::still("").doing(gesture(Motif::Wave, None, 1.0, 2.0)).doing(gesture(
            Motif::Radio,
            None,
            3.0 + pause,
            2.0,
        ));
        let frames = frames(&scene.perform(&skeleton(1, 35.0)), [2.0, 4.5], 30.0);
        frames.iter().map(|placed| placed.grip(Side::Right).z).fold(f32::MAX, f32::min)
    };
    assert!(lowest(0.5) > 1.3 && lowest(1.0) < 1.0);
}

#[test]
fn following_a_running_world_gives_the_same_poses() {
    let (scene, skeleton) = (scenes::medley(""), skeleton(2, 35.0));
    let (whole, mut changes) = (scene.perform(&skeleton), scene.changes.iter().peekable());
    let mut live = Performance::new(skeleton, &scene.style, 7, scene.sample(0));
    for tick in 1..=140 {
        live.push(scene.sample(tick));
        while let Some((time, change)) = changes.next_if(|change| change.0 <= f64::from(tick) / 10.0) {
            live.change(*time, change.clone());
        }
        let shown = f64::from(tick) / 10.0 - LOOK_AHEAD;
        if shown >= 0.0 {
            live.settle(shown);
            live.forget_before(shown);
            let [live, whole] = [&live, &whole].map(|performance| placed(performance, shown).positions);
            assert!(Joint::ALL.iter().all(|&joint| live[joint].distance(whole[joint]) < 1e-4), "{shown}");
        }
    }
}

fn change() -> impl Strategy<Value = (u8, usize, [f32; 3])> {
    (0..4u8, 0..14usize, [0.2..1.2f32, -0.8..0.8f32, 0.1..1.7f32])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_reach_ends_at_its_target(seed in 0..99u64, age in 5.0..90.0f32, ahead in 0.25..1.3f32, angle in -0.6..0.6f32, up in 0.06..1.05f32, is_left: bool) {
        let skeleton = skeleton(seed, age);
        let (target, side) = (Vec3::new(ahead * angle.cos(), ahead * angle.sin(), up * skeleton.height), Side::BOTH[usize::from(!is_left)]);
        let scene = Scene::still("").styled(Style { age, ..Style::default() }).doing(Gesture { side, ..gesture(Motif::Reach, Some(target), 2.0, 0.7) });
        let missed = placed(&scene.perform(&skeleton), 2.7).grip(side).distance(target);
        prop_assert!(missed < 0.002, "{missed}");
    }

    #[test]
    fn any_interruption_is_smooth(changes in prop::collection::vec((0.1..0.8f64, change()), 4..12), speed in 0.0..3.0f32, bend in -1.0..1.0f32) {
        use Motif::*;
        use Posture::*;
        let postures = [Standing, Sitting(None), Sitting(Some(Vec3::Z * 0.45)), Kneeling, Lying, Staggering, Jumping];
        let motifs = [Wave, Point, Beckon, Talk, Radio, Spray, Throw, Drink, Reach, Grasp, Push, Put, Give, Take];
        let path = move |time: f32| {
            let heading = bend * time.min(11.0);
            let position = glam::Quat::from_rotation_z(heading) * Vec3::X * speed * (time - 11.0).max(0.0);
            Sample { position, heading, gaze: 0.9 * heading, ..Sample::default() }
        };
        let (mut scene, mut time) = (Scene::new("", path), 0.0);
        for (pause, (kind, pick, at)) in changes {
            time += pause;
            let target = glam::Quat::from_rotation_z(bend * time as f32) * Vec3::from(at);
            scene = scene.at(time, match kind {
                0 => Change::Posture(postures[pick % postures.len()]),
                1 => Change::Hands(None),
                _ => Change::Hands(Some(gesture(motifs[pick], Some(target), time, 0.8))),
            });
        }
        assert_sound("random", &scene.at(time + 0.5, Change::Hands(None)).at(10.9, Change::Posture(Standing)).perform(&skeleton(3, 35.0)));
    }
}
