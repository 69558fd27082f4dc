//! Characters and clips: our own, disguised as other programs write them, and other people's.

mod common;

use std::path::{Path, PathBuf};

use common::scenes::{self, Scene, gesture};
use common::{frames, least_bend, person, placed, skeleton, worst_jump};
use passerby_motion::{
    Aim, Asset, Change, Character, Clip, Cut, Detail, Joint, Mapping, Motif, Parts, Person, Playing, Side, Stage, Take,
    Vec3, bvh,
};
use passerby_source::{Problem, Source};
use serde_json::{Value, json};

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

/// A generated character's file, with its JSON changed.
fn disguised(change: impl Fn(&mut Value), mapping: &str) -> Result<Asset, Problem> {
    let glb = Character::generate(&person(1, 35.0), Detail::Low).to_glb("someone").unwrap();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut root: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    change(&mut root);
    let text = root.to_string();
    let bytes =
        [&glb[..8], &[0; 4], &(text.len() as u32).to_le_bytes(), &glb[16..20], text.as_bytes(), &glb[20 + length..]]
            .concat();
    let mapping =
        if mapping.is_empty() { Mapping::default() } else { Mapping::read(&Source::new("hero.joints.toml", mapping))? };
    Asset::from_gltf("hero.glb", bytes, mapping)
}

fn rename(root: &mut Value, name: impl Fn(usize, &str) -> String) {
    for (number, node) in root["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        node["name"] = name(number, node["name"].as_str().unwrap()).into();
    }
}

/// Exports the character in a few poses, and checks that the file has a node wherever the pose has a joint.
fn assert_follows(name: &str, character: &Character) {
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

#[test]
fn generated_people_differ_but_keep_their_skeleton_at_every_detail() {
    let cast = [(6.0, ""), (35.0, ""), (80.0, ""), (35.0, "officer"), (35.0, "firefighter"), (f32::NAN, "?")];
    for (seed, (age, role)) in (0..).zip(cast) {
        let person = Person { role: role.into(), ..person(seed, age) };
        let [high, medium, low] =
            [Detail::High, Detail::Medium, Detail::Low].map(|detail| Character::generate(&person, detail));
        let [most, some, few] = [&high, &medium, &low].map(|character| character.model().triangle_count());
        assert!(
            high.skeleton() == low.skeleton() && most > 2 * some && some > 2 * few && few < 2000,
            "{most} {some} {few}"
        );
        let heights =
            high.model().triangles(None).into_iter().flat_map(|triangle| triangle.corners).map(|corner| corner.y);
        let (low, top) = heights.fold((f32::MAX, 0.0f32), |(low, top), y| (low.min(y), top.max(y)));
        assert!(low.abs() < 0.005 && (0.0..0.05).contains(&(top - person.height() + 0.001)), "{person:?}: {low} {top}");
    }
    assert!(person(1, 6.0).height() < 1.25 && person(1, 35.0).height() > 1.65);
}

#[test]
fn rigs_are_placed_by_the_names_of_many_programs() {
    // The hips, spine, chest, neck and head, and then an arm and a leg, where # is the side.
    let schemes = [
        (
            ["Left", "Right"],
            "mixamorig:Hips mixamorig:Spine mixamorig:Spine2 mixamorig:Neck mixamorig:Head mixamorig:#Shoulder mixamorig:#Arm mixamorig:#ForeArm mixamorig:#Hand mixamorig:#UpLeg mixamorig:#Leg mixamorig:#Foot mixamorig:#ToeBase",
        ),
        (
            ["l", "r"],
            "pelvis spine_01 spine_03 neck_01 head clavicle_# upperarm_# lowerarm_# hand_# thigh_# calf_# foot_# ball_#",
        ),
        (
            ["L", "R"],
            "Bip01_Pelvis Bip01_Spine Bip01_Spine1 Bip01_Neck Bip01_Head Bip01_#_Clavicle Bip01_#_UpperArm Bip01_#_Forearm Bip01_#_Hand Bip01_#_Thigh Bip01_#_Calf Bip01_#_Foot Bip01_#_Toe0",
        ),
        (["l", "r"], "hip abdomen chest neck head #Collar #ShldrBend #ForearmBend #Hand #ThighBend #Shin #Foot #Toe"),
        (
            ["left", "right"],
            "pelvis spine1 spine3 neck head #_collar #_shoulder #_elbow #_wrist #_hip #_knee #_ankle #_foot",
        ),
        (
            ["l", "r"],
            "root lowerback thorax lowerneck head #clavicle #humerus #radius #wrist #femur #tibia #foot #toes",
        ),
        (
            ["L", "R"],
            "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Neck J_Bip_C_Head J_Bip_#_Shoulder J_Bip_#_UpperArm J_Bip_#_LowerArm J_Bip_#_Hand J_Bip_#_UpperLeg J_Bip_#_LowerLeg J_Bip_#_Foot J_Bip_#_ToeBase",
        ),
    ];
    for (sides, names) in schemes {
        let names: Vec<&str> = names.split(' ').collect();
        let name = |node: usize, _: &str| match node {
            0..5 => names[node].into(),
            7..23 => names[5 + (node - 7) / 8 * 4 + (node - 7) % 4].replace('#', sides[(node - 7) / 4 % 2]),
            _ => format!("extra{node}"),
        };
        let asset = disguised(|root| rename(root, name), "").unwrap();
        let found = asset.describe_joints().unwrap();
        let is_found = |joint: &Joint| {
            matches!(*joint as usize, 5 | 6)
                || found.contains(&format!("\n{} = {:?}", joint.name(), name(*joint as usize, "")))
        };
        assert!(found.contains("by their names") && Joint::ALL.iter().all(is_found), "{found}");
    }
}

#[test]
fn a_rig_with_no_names_lying_down_in_centimetres_is_stood_up() {
    let asset = disguised(
        |root| {
            let holder = root["scenes"][0]["nodes"][0].as_u64().unwrap() as usize;
            (root["nodes"][holder]["rotation"], root["nodes"][holder]["scale"]) =
                (json!([0.5, -0.5, 0.5, 0.5]), json!([100, 100, 100]));
            rename(root, |node, _| format!("Bone.{node:03}"));
        },
        "",
    );
    let (asset, own) = (asset.unwrap(), skeleton(1, 35.0));
    assert!(asset.describe_joints().unwrap().contains("LeftLowerLeg = \"Bone.016\""));
    let character = Character::from_asset(&asset).unwrap().sized(own.height);
    assert!((character.skeleton().leg(Side::Left) - own.leg(Side::Left)).abs() < 0.02);
    assert_follows("lying", &character);
}

#[test]
fn a_mapping_file_places_what_cannot_be_guessed() {
    // With one leg shorter, its shape tells nothing either.
    let odd = |root: &mut Value| {
        rename(root, |node, name| if node >= 19 { format!("peg{node}") } else { name.into() });
        root["nodes"][20]["translation"][1] = (-0.25).into();
    };
    let character = |mapping: &str| disguised(odd, mapping).and_then(|asset| Character::from_asset(&asset));
    let refusal = character("").unwrap_err().to_string();
    assert!(
        refusal.contains("RightUpperLeg, RightLowerLeg, RightFoot") && refusal.contains("hero.joints.toml"),
        "{refusal}"
    );
    assert_follows(
        "peg",
        &character("[joints]\nRightUpperLeg = 'peg19'\nright_lower_leg = 20\nrightFoot = 'peg21'").unwrap(),
    );
    for (mapping, cause) in [
        ("RightFot = 1", "did you mean `RightFoot`?"),
        ("Head = 'Haed'", "did you mean `Head`?"),
        ("Head = 900", "no node 900"),
    ] {
        let problem = character(&format!("[joints]\n{mapping}")).unwrap_err();
        assert!(problem.line == Some(2) && problem.to_string().contains(cause), "{problem}");
    }
}

#[test]
fn damaged_gltf_is_refused_with_the_cause() {
    let cases: [(fn(&mut Value), &str); 6] = [
        (|root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]), "KHR_draco_mesh_compression"),
        (|root| root["nodes"][4]["children"] = json!([0]), "two parents"),
        (|root| root["accessors"][0]["count"] = 4_000_000_000u64.into(), "far more data"),
        (|root| root["bufferViews"][0]["byteLength"] = 8.into(), "runs past"),
        (|root| root["skins"][0]["joints"] = json!([0, 1]), "a joint that its skin lacks"),
        (|root| root["buffers"][0]["uri"] = "body.bin".into(), "needs `body.bin`"),
    ];
    for (damage, cause) in cases {
        let problem = disguised(damage, "").unwrap_err().to_string();
        assert!(problem.starts_with("hero.glb") && problem.contains(cause), "{problem}");
    }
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
