//! Generated characters, and the same disguised as other programs write them.

mod common;

use common::{assert_follows, person, skeleton};
use passerby_motion::{Asset, Character, Detail, Joint, Mapping, Person, Side};
use passerby_source::{Problem, Source};
use serde_json::{Value, json};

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
    type Damage = fn(&mut Value);
    let cases: [(Damage, &str); 6] = [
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
