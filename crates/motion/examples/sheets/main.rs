//! Contact sheets, drawn from glTF as it is exported.
//!
//!     sheets DIR [NAME]...                              the characters and every generator, or only those named
//!     sheets OUT.png FILE.glb PERSON METRES SECONDS...  an export, following one person
//!     sheets OUT.png CHARACTER|CLIP...                  characters or clips (FILE or FILE#ANIMATION), retargeted

mod picture;
#[path = "../../tests/common/scenes.rs"]
mod scenes;

use std::error::Error;
use std::path::Path;

use passerby_motion::{
    Asset, Change, Character, Clip, Cut, Detail, EXPRESSIONS, Mapping, Model, Parts, Person, Playing, Pose, Stage,
    Take, Vec3,
};
use picture::{Camera, Sheet};
use scenes::Scene;

const COLUMNS: usize = 10;
const CELL: [usize; 2] = [180, 230];

type Outcome = Result<(), Box<dyn Error>>;

/// Written as glTF with a frame a second, and read back.
fn exported(character: &Character, poses: impl IntoIterator<Item = Pose>, scene: Option<&Scene>) -> Model {
    let take = Take { first: 0, frames: poses.into_iter().map(|pose| (pose, true)).collect() };
    let mut stage = Stage::new(take.frames.len(), 1.0);
    stage.add_person("someone", character, Some(&take));
    if let Some(shape) = scene.and_then(|scene| stage.add_shape("props", scene.props.clone())) {
        stage.add_prop("props", shape, None);
    }
    let asset = Asset::from_gltf("sheet", stage.finish("sheet").unwrap_or_default(), Mapping::default());
    (*asset.expect("what is written can be read").model).clone()
}

fn camera(ground: Vec3, up: f32, from: f32, shows: f32) -> Camera {
    Camera {
        looks_at: Vec3::new(ground.x, ground.z + up, -ground.y),
        from,
        down: 0.16,
        shows,
        floor: ground.z.min(0.0),
        chequered: true,
    }
}

fn draw_row(sheet: &mut Sheet, row: usize, scene: &Scene, character: &Character) {
    let (performance, [from, to]) = (scene.perform(character.skeleton()), scene.shown);
    let times = (0..COLUMNS).map(|at| from + (to - from) * at as f64 / (COLUMNS - 1) as f64);
    let poses: Vec<Pose> = times.clone().map(|time| performance.pose(time)).collect();
    let model = exported(character, poses.iter().copied(), Some(scene));
    for (column, (time, pose)) in times.zip(poses).enumerate() {
        let triangles = model.triangles(Some((&model.animations[0], column as f32)));
        let label = if column == 0 { scene.name.clone() } else { format!("{time:.2} s") };
        let view = if scene.close {
            camera(pose.ground, 1.4, scene.seen_from, 1.1)
        } else {
            camera(pose.ground, 0.92, scene.seen_from, 2.45)
        };
        sheet.draw([column, row], &triangles, view, &label);
    }
}

fn person(seed: u64, age: f32, gender: &str, role: &str) -> Person {
    Person { seed, age, gender: gender.into(), role: role.into() }
}

fn standing(character: &Character) -> Pose {
    Scene::still("").perform(character.skeleton()).pose(0.2)
}

fn draw_cast(folder: &Path) -> Outcome {
    let kinds = [
        (30.0, "commuter"),
        (42.0, "commuter"),
        (24.0, "commuter"),
        (55.0, "parent"),
        (6.0, "commuter"),
        (11.0, "student"),
        (78.0, "commuter"),
        (45.0, "teacher"),
        (35.0, "officer"),
        (35.0, "firefighter"),
    ];
    let (mut whole, mut faces) = (Sheet::new([180, 400], [COLUMNS, 3]), Sheet::new([180, 210], [COLUMNS, 5]));
    for (row, column) in (0..4).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        let ((age, role), gender) = (kinds[column], ["female", "male"][(row + column) % 2]);
        let character = Character::generate(&person((row * COLUMNS + column) as u64, age, gender, role), Detail::High);
        let model = exported(&character, [Pose { face: Default::default(), ..standing(&character) }], None);
        let (triangles, label) = (model.triangles(Some((&model.animations[0], 0.0))), format!("{role} {age}"));
        let from = [0.35, -0.5, 2.5, 1.2][row];
        if row < 3 {
            whole.draw([column, row], &triangles, camera(Vec3::ZERO, 0.95, from, 2.1), &label);
        }
        let view = camera(Vec3::ZERO, character.skeleton().height - 0.15, [0.35, -0.5, 0.0, 1.2][row], 0.5);
        faces.draw([column, row], &triangles, Camera { down: 0.05, chequered: false, ..view }, &label);
    }
    let shown = EXPRESSIONS.into_iter().enumerate().map(|(at, name)| (Some(at), Detail::High, name));
    let details = [(None, Detail::High, "high"), (None, Detail::Medium, "medium"), (None, Detail::Low, "low")];
    for (column, (expression, detail, name)) in shown.chain(details).enumerate() {
        let character = Character::generate(&person(2, 24.0, "female", ""), detail);
        let face = std::array::from_fn(|at| f32::from(Some(at) == expression));
        let model = exported(&character, [Pose { face, ..standing(&character) }], None);
        let (view, label) = match expression {
            Some(_) => (camera(Vec3::ZERO, character.skeleton().height - 0.13, 0.2, 0.36), name.to_owned()),
            None => (camera(Vec3::ZERO, 0.9, 0.4, 1.9), format!("{name}: {}", model.triangle_count())),
        };
        faces.draw(
            [column, 4],
            &model.triangles(Some((&model.animations[0], 0.0))),
            Camera { chequered: false, ..view },
            &label,
        );
    }
    whole.save(&folder.join("cast.png"))?;
    faces.save(&folder.join("faces.png"))
}

fn draw_generators(folder: &Path, wanted: &[String]) -> Outcome {
    std::fs::create_dir_all(folder)?;
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    for (name, scenes) in scenes::all().into_iter().filter(|group| is_wanted(group.0)) {
        let mut sheet = Sheet::new(CELL, [COLUMNS, scenes.len()]);
        for (row, scene) in scenes.iter().enumerate() {
            let person = person(row as u64 + 50, scene.style.age, ["male", "female"][row % 2], "");
            draw_row(&mut sheet, row, scene, &Character::generate(&person, Detail::High));
        }
        sheet.save(&folder.join(format!("{name}.png")))?;
    }
    if is_wanted("cast") { draw_cast(folder) } else { Ok(()) }
}

fn draw_export(out: &Path, file: &str, person: &str, numbers: &[String]) -> Outcome {
    let numbers = numbers.iter().map(|number| number.parse()).collect::<Result<Vec<f32>, _>>()?;
    let (&shows, times) = numbers.split_first().ok_or("give the metres to show, and the times")?;
    let model = Asset::open(file.as_ref(), None)?.model;
    let node = model.tree.nodes().iter().position(|node| node.name == person).ok_or("nobody has that name")?;
    let mut sheet = Sheet::new([450, 330], [4, times.len().div_ceil(4)]);
    for (at, &time) in times.iter().enumerate() {
        let moment = model.animations.first().map(|animation| (animation, time));
        let ground = Vec3::from(model.world(moment)[node].translation);
        let view = Camera {
            looks_at: ground + Vec3::Y * 0.8,
            from: -1.0,
            down: 0.5,
            shows,
            floor: ground.y,
            chequered: false,
        };
        // Walls would be in the way.
        let mut triangles = model.triangles(moment);
        triangles.retain(|it| it.corners.iter().all(|corner| (corner.y - it.corners[0].y).abs() < 2.5));
        sheet.draw([at % 4, at / 4], &triangles, view, &format!("{time} s"));
    }
    sheet.save(out)
}

fn draw_assets(out: &Path, files: &[String]) -> Outcome {
    let mut sheet = Sheet::new(CELL, [COLUMNS, files.len()]);
    for (row, file) in files.iter().enumerate() {
        let (path, animation) =
            file.split_once('#').map_or((file.as_str(), None), |(path, name)| (path, Some(name.into())));
        let (asset, name) = (Asset::open(path.as_ref(), None)?, file.rsplit(['/', '#']).next().unwrap_or(file));
        match Character::from_asset(&asset).ok().filter(|_| animation.is_none()) {
            Some(character) => draw_row(&mut sheet, row, &scenes::medley(name), &character),
            None => {
                let clip = Clip::from_asset(&asset, &Cut { animation, ..Cut::default() })?;
                let scene = match clip.pace() {
                    Some(pace) => Scene::walk(name, 0.83 * pace).showing(2.0, 3.2),
                    None => Scene::still(name).showing(0.0, clip.seconds().into()),
                };
                let playing = Playing { clip: clip.into(), parts: Parts::Whole, began: 0.0, repeats: false, aim: None };
                let scene = scene.at(0.0, Change::Clip(Some(playing)));
                draw_row(
                    &mut sheet,
                    row,
                    &scene,
                    &Character::generate(&person(row as u64, 30.0, "male", ""), Detail::High),
                );
            }
        }
    }
    sheet.save(out)
}

fn main() -> Outcome {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => Err("give a folder, or a picture's name and what to draw".into()),
        [folder, wanted @ ..] if !folder.ends_with(".png") => draw_generators(folder.as_ref(), wanted),
        [out, file, person, numbers @ ..] if numbers.first().is_some_and(|it| it.parse::<f32>().is_ok()) => {
            draw_export(out.as_ref(), file, person, numbers)
        }
        [out, files @ ..] => draw_assets(out.as_ref(), files),
    }
}
