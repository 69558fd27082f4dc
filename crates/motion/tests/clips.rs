//! Clips of our own, and other people's clips and characters.

mod common;

use std::path::{Path, PathBuf};

use common::scenes::{self, Scene, gesture};
use common::{assert_follows, frames, least_bend, placed, skeleton, worst_jump};
use passerby_motion::{
    Aim, Asset, Change, Character, Clip, Cut, Joint, Mapping, Motif, Parts, Playing, Side, Vec3, bvh,
};
use passerby_source::{Problem, Source};

fn bvh_of(scene: &Scene, [from, to]: [f64; 2]) -> String {
    let (performance, mut text) = (scene.perform(&skeleton(1, 35.0)), Vec::new());
    let poses = (0..((to - from) * 60.0) as u32).map(|frame| performance.pose(from + f64::from(frame) / 60.0));
    bvh::write(&mut text, performance.skeleton(), 60.0, poses).unwrap();
    String::from_utf8(text).unwrap()
}

fn clip(text: &str) -> Result<Clip, Problem> {
    Clip::from_asset(&Asset::from_bvh(&Source::new("clip.bvh", text), Mapping::default())?, &Cut::default())
}

fn playing(clip: Clip, parts: Parts, began: f64, aim: Option<Aim>) -> Change {
    Change::Clip(Some(Playing { clip: clip.into(), parts, began, repeats: false, aim }))
}

#[test]
fn bvh_reads_back_as_it_was_written_however_it_is_saved() {
    let scene = Scene::still("").doing(gesture(Motif::Wave, None, 0.5, 1.5));
    let (text, performance) = (bvh_of(&scene, [0.0, 2.0]), scene.perform(&skeleton(1, 35.0)));
    let saved = [
        text.clone(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace("\t", "  ").replace("End Site", "End site") + "\n\n",
    ];
    for text in saved {
        let (read, written) = (clip(&text).unwrap().pose(1.5), performance.pose(1.5));
        assert!(
            Joint::ALL[1..]
                .iter()
                .filter(|joint| !joint.name().ends_with("Eye"))
                .all(|&it| read.turns[it].angle_between(written.turns[it]) < 0.01)
        );
    }
    let (lines, last) = (text.lines().count(), text.trim_end().rfind('\n').unwrap());
    let damaged = [
        (text[..last].to_owned(), lines - 1, "after 119 of its 120"),
        (text[..last + 20].to_owned(), lines, "numbers, and there are 66"),
        (text.replacen("OFFSET 0.00000", "OFFSET 0,0", 1), 4, "`0,0`"),
    ];
    for (text, line, cause) in damaged {
        let problem = clip(&text).unwrap_err();
        assert!(problem.line == Some(line) && problem.cause.contains(cause), "{problem}");
    }
}

#[test]
fn a_clip_moves_only_its_parts_and_a_walk_keeps_pace_with_the_path() {
    let child = skeleton(2, 8.0);
    let wave = clip(&bvh_of(&Scene::still("").doing(gesture(Motif::Wave, None, 0.0, 3.0)), [0.0, 3.0])).unwrap();
    let (plain, waving) = (Scene::walk("", 1.0), Scene::walk("", 1.0).at(2.0, playing(wave, Parts::Whole, 2.0, None)));
    let [plain, waving] = [plain, waving].map(|scene| placed(&scene.perform(&child), 3.5).positions);
    assert!(
        plain[Joint::LeftToes].distance(waving[Joint::LeftToes]) < 1e-5
            && waving[Joint::RightHand].z > plain[Joint::RightHand].z + 0.3
    );

    let walk = clip(&bvh_of(&Scene::walk("", 1.2), [2.0, 6.0])).unwrap();
    assert!((walk.pace().unwrap() * skeleton(1, 35.0).leg(Side::Left) - 1.2).abs() < 0.03);
    let frames = frames(
        &Scene::walk("", 0.7).at(0.0, playing(walk, Parts::Whole, 0.0, None)).perform(&child),
        [1.0, 12.0],
        60.0,
    );
    let toes = frames
        .windows(2)
        .map(|pair| [0, 1].map(|at| pair[at].positions[Joint::LeftToes]))
        .filter(|toe| toe[0].z < 0.02);
    let mut speeds: Vec<f32> = toes.map(|[now, next]| 60.0 * now.distance(next)).collect();
    speeds.sort_by(f32::total_cmp);
    assert!(
        speeds[speeds.len() / 2] < 0.07 && worst_jump(&frames).0 < 0.02,
        "{} {:?}",
        speeds[speeds.len() / 2],
        worst_jump(&frames)
    );
}

fn assert_goes_to_new_targets(captured: &Clip) {
    let targets = [[0.6, 0.2, 1.4], [0.9, -0.3, 0.8], [0.5, 0.0, 0.15], [0.4, -0.2, 1.75]].map(Vec3::from);
    for (target, side) in targets.into_iter().flat_map(|target| Side::BOTH.map(|side| (target, side))) {
        let scene =
            Scene::still("").doing(passerby_motion::Gesture { side, ..gesture(Motif::Reach, Some(target), 2.0, 1.0) });
        let scene = scene
            .at(2.0, playing(captured.clone(), Parts::Whole, 2.0, Some(Aim { side, target, arrives: 3.0 })))
            .at(3.1, Change::Clip(None));
        let performance = scene.perform(&skeleton(4, 35.0));
        let (missed, frames) =
            (placed(&performance, 3.0).grip(side).distance(target), frames(&performance, [1.0, 5.0], 240.0));
        assert!(missed < 0.002 && worst_jump(&frames).0 < 0.01, "{target}: {missed} {:?}", worst_jump(&frames));
        assert!(frames.iter().all(|placed| least_bend(placed) > -0.05), "{target}");
    }
}

#[test]
fn a_captured_reach_goes_to_new_targets() {
    let captured = clip(&bvh_of(&scenes::reach("", Vec3::new(0.5, -0.2, 1.2)), [1.0, 5.0])).unwrap();
    let reach = captured.reach();
    assert!(
        reach.side == Side::Right && (0.9..1.2).contains(&reach.start) && (1.5..1.8).contains(&reach.contact),
        "{reach:?}"
    );
    assert_goes_to_new_targets(&captured);
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn other_peoples_clips_and_characters_retarget_or_are_refused_with_the_cause() {
    let Some(folder) = std::env::var_os("PASSERBY_CONFORMANCE").map(|folder| Path::new(&folder).join("bodies")) else {
        return eprintln!("skipped: PASSERBY_CONFORMANCE is not set");
    };
    let is_asset =
        |path: &PathBuf| passerby_motion::ENDINGS.iter().any(|ending| path.extension().is_some_and(|it| it == *ending));
    let (own, mut counts) = (skeleton(1, 35.0), [0; 3]);
    for path in files_under(&folder).into_iter().filter(is_asset) {
        let asset = Asset::open(&path, None).unwrap();
        if let Err(refusal) = asset.describe_joints() {
            assert!(refusal.cause.contains("no knees") && refusal.cause.contains("LeftLowerLeg"), "{refusal}");
            counts[0] += 1;
            continue;
        }
        if asset.model.triangle_count() > 0 {
            assert_follows(&asset.name, &Character::from_asset(&asset).unwrap());
            counts[1] += 1;
        }
        for (number, animation) in asset.model.animations.iter().enumerate() {
            let clip =
                Clip::from_asset(&asset, &Cut { animation: Some(number.to_string()), ..Cut::default() }).unwrap();
            counts[2] += 1;
            if asset.model.animations.len() == 1
                || ["Walk_Loop", "Idle_Loop", "Interact", "Death01"].contains(&animation.name.as_str())
            {
                let scene =
                    Scene::walk("", 0.83 * clip.pace().unwrap_or(0.0)).at(0.0, playing(clip, Parts::Whole, 0.0, None));
                let (performance, name) = (scene.perform(&own), format!("{} {}", asset.name, animation.name));
                let at = placed(&performance, 0.05).positions;
                let feet = at[Joint::LeftToes].z.min(at[Joint::RightToes].z);
                assert!(
                    (0.75..0.95).contains(&(at[Joint::Head].z / own.height)) && feet.abs() < 0.12,
                    "{name}: {} {feet}",
                    at[Joint::Head]
                );
            }
        }
        if asset.name.contains("reach") {
            assert_goes_to_new_targets(&Clip::from_asset(&asset, &Cut::default()).unwrap());
        }
    }
    eprintln!("refused, characters and clips: {counts:?}");
    assert!(counts[1] > 0 && counts[2] > 0);
}
