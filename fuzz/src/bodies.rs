//! What the fuzz targets require of clips, characters and mapping files.

use passerby_motion::{
    Asset, Change, Character, Clip, Cut, Mapping, Parts, Performance, Playing, Sample, Stage, Style, Take, Vec3,
};
use passerby_source::Source;

/// Seconds of a clip that are retargeted, to keep the fuzzer fast.
const PLAYED: f32 = 0.3;

/// It is refused, or it gives finite poses, and a file that reads back.
fn use_asset(asset: &Asset) {
    let (character, from) = (Character::from_asset(asset), asset.model.animations.first().map(|it| it.span()[0]));
    let to = asset.model.animations.first().map(|it| it.span()[1].min(it.span()[0] + PLAYED));
    let clip = Clip::from_asset(asset, &Cut { animation: Some("0".into()), from, to });
    let Ok(skeleton) = character.as_ref().map(Character::skeleton).or(clip.as_ref().map(Clip::skeleton)) else {
        return;
    };
    let mut performance = Performance::new(skeleton.clone(), &Style::default(), 1, Sample::default());
    performance.push(Sample { time: 1.0, position: Vec3::X, ..Sample::default() });
    if let Ok(clip) = &clip {
        let playing = Playing { clip: clip.clone().into(), parts: Parts::Whole, began: 0.3, repeats: true, aim: None };
        performance.change(0.3, Change::Clip(Some(playing)));
    }
    performance.settle(1.0);
    let take = Take { first: 0, frames: [0.1, 0.9].map(|time| (performance.pose(time), true)).into() };
    assert!(take.frames.iter().flat_map(|frame| skeleton.place(&frame.0).positions.0).all(Vec3::is_finite));
    if let Ok(character) = &character {
        let mut stage = Stage::new(2, 1.0);
        stage.add_person("someone", character, Some(&take));
        let written = stage.finish("fuzzed").expect("it is small");
        Asset::from_gltf("written.glb", written, Mapping::default()).expect("what is written can be read");
    }
}

pub fn bvh(text: &str) {
    Asset::from_bvh(&Source::new("fuzzed.bvh", text), Mapping::default()).iter().for_each(use_asset);
}

pub fn gltf(bytes: &[u8]) {
    Asset::from_gltf("fuzzed.glb", bytes.into(), Mapping::default()).iter().for_each(use_asset);
}

pub fn mapping(text: &str) {
    let rig = Source::new("rig.bvh", include_str!("../seeds/motion_bvh/wave.bvh"));
    Mapping::read(&Source::new("fuzzed.toml", text))
        .and_then(|mapping| Asset::from_bvh(&rig, mapping))
        .iter()
        .for_each(use_asset);
}
