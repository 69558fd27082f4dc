//! What `check` says of clips, characters and mapping files.

use std::path::Path;

use passerby_motion::{Asset, Character, Clip, Cut, Mapping};
use passerby_source::{Problem, Problems, Source};

/// The file is refused unless it is fit to be a character or a clip, and each of its clips can be played.
pub fn check(path: &Path) -> Result<String, Problems> {
    let asset = Asset::open(path, None)?;
    let (joints, model) = (asset.describe_joints()?, &asset.model);
    let mut lines = Vec::new();
    if model.triangle_count() > 0 {
        let character = Character::from_asset(&asset)?;
        let face = if character.has_expressions() { "a face that moves" } else { "no expressions" };
        let (triangles, height) = (model.triangle_count(), character.own_height());
        lines.push(format!("a character of {triangles} triangles, {height:.2} of its own units tall, with {face}."));
    } else if model.animations.is_empty() {
        return Err(Problem::in_file(path.display(), "it has a skeleton, but neither a mesh nor any motion").into());
    }
    for (number, animation) in model.animations.iter().enumerate() {
        let clip = Clip::from_asset(&asset, &Cut { animation: Some(number.to_string()), ..Cut::default() })?;
        let name = if animation.name.is_empty() { String::new() } else { format!(" {:?}", animation.name) };
        let (reach, leg) = (clip.reach(), clip.skeleton().leg(passerby_motion::Side::Left));
        let kind = match clip.pace() {
            Some(pace) => format!("that travels at {:.2} m/s on an adult", pace * leg),
            None => format!(
                "on the spot, whose {} hand is furthest out at {:.2} s",
                reach.side.name().to_lowercase(),
                reach.contact
            ),
        };
        lines.push(format!("a clip{name} of {:.2} s {kind}.", clip.seconds()));
    }
    Ok(format!("{}\n{joints}", lines.join("\n")))
}

pub fn check_mapping(source: &Source) -> Result<String, Problems> {
    let count = Mapping::read(source)?.count();
    Ok(format!("a mapping file. Joints: {count}. Their nodes are checked with the file that it is for."))
}
