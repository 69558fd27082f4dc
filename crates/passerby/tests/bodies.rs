//! Animated exports, as a user makes them.

mod common;

use std::path::Path;
use std::sync::Arc;

use common::{listing, refused, succeeds};
use passerby::motion::{Asset, Character, Detail, Model, Person, Vec3};
use tempfile::TempDir;

/// A folder with a copy of the example in `scene`.
fn example() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    succeeds(
        folder.path(),
        &format!("new scene --from {}/../../examples/bodies", env!("CARGO_MANIFEST_DIR").replace(' ', "~")),
    );
    folder
}

fn edit(path: impl AsRef<Path>, old: &str, new: &str) {
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "{old}");
    std::fs::write(path, text.replace(old, new)).unwrap();
}

struct Film(Arc<Model>);

impl Film {
    fn of(folder: &Path, run: &str, options: &str) -> Self {
        succeeds(folder, format!("export {run} film.glb --detail low {options}").trim());
        Self(Asset::open(&folder.join("film.glb"), None).unwrap().model)
    }

    fn node(&self, name: &str) -> Option<usize> {
        let (root, joint) = name.split_once('/').map_or((name, None), |(root, joint)| (root, Some(joint)));
        let nodes = self.0.tree.nodes();
        let root = nodes
            .iter()
            .position(|node| node.parent.is_none() && node.name.starts_with(root) && !node.name.ends_with("body"))?;
        joint.map_or(Some(root), |joint| {
            self.0.tree.descendants(root).into_iter().find(|&node| nodes[node].name == joint)
        })
    }

    /// With z up, in each tenth of a second; `None` while it is not there.
    fn path(&self, name: &str) -> Vec<Option<Vec3>> {
        let (node, animation) = (self.node(name).unwrap(), &self.0.animations[0]);
        let place = |tenth: u32| {
            let world = self.0.world(Some((animation, tenth as f32 / 10.0 + 1e-5)))[node];
            (world.matrix3.determinant() > 0.0)
                .then(|| Vec3::new(world.translation.x, -world.translation.z, world.translation.y))
        };
        (0..=(10.0 * animation.span()[1]).round() as u32).map(place).collect()
    }

    fn highest(&self, name: &str) -> f32 {
        self.path(name).into_iter().flatten().map(|at| at.z).fold(f32::MIN, f32::max)
    }
}

#[test]
fn people_do_in_the_file_what_they_did_in_the_run() {
    let project = example();
    let folder = project.path();
    succeeds(folder, "run scene --out run");
    let film = Film::of(folder, "run", "--fps 10");
    assert!(
        ["ground floor", "gallery walls", "stair", "escalator", "bench"].iter().all(|name| film.node(name).is_some())
    );

    succeeds(folder, "export run eva.csv --person eva");
    let (rows, hips) = (std::fs::read_to_string(folder.join("eva.csv")).unwrap(), film.path("eva/Hips"));
    for (row, hips) in rows.lines().skip(1).zip(&hips) {
        let at: Vec<f32> = row.split(',').skip(3).take(3).map(|cell| cell.parse().unwrap()).collect();
        let offset = hips.unwrap() - Vec3::from_slice(&at);
        assert!(offset.truncate().length() < 0.1 && (0.65..1.05).contains(&offset.z), "{row}: {offset}");
    }
    assert!(film.highest("eva/Hips") > 3.8 && film.highest("finn/Hips") > 3.8);
    assert!(film.path("dev/Hips").iter().flatten().any(|at| (at.y - 1.0).abs() < 0.1 && (0.5..0.65).contains(&at.z)));

    // The coffee is on the table, then with Ana, then with Ben, and at last drunk; and it never leaps.
    let (coffee, grips) = (film.path("coffee"), ["ana", "ben"].map(|name| film.path(&format!("{name}/RightGrip"))));
    let holder =
        |at: usize| (0..2).find(|&who| coffee[at].is_some_and(|cup| cup.distance(grips[who][at].unwrap()) < 0.07));
    let mut holders: Vec<_> = (0..coffee.len()).filter(|&at| coffee[at].is_some()).map(holder).collect();
    holders.dedup();
    assert_eq!(holders, [None, Some(0), Some(1)]);
    assert!((coffee[0].unwrap().z - 0.75).abs() < 0.001 && coffee[coffee.len() - 1].is_none());
    assert!(coffee.windows(2).filter_map(|pair| pair[0].zip(pair[1])).all(|(a, b)| a.distance(b) < 0.3));
    let bag = film.path("bag").last().unwrap().unwrap();
    assert!(bag.z == 0.0 && bag.distance(Vec3::new(5.0, 2.0, 0.0)) < 1.0 && film.highest("bag") > 0.05);

    let instant = Film::of(folder, "run", "--from 41.3 --to 41.3 --fps 10 --person eva");
    assert!(instant.path("eva/LeftToes")[0].unwrap().distance(film.path("eva/LeftToes")[413].unwrap()) < 1e-4);
    let upstairs = Film::of(folder, "run", "--level gallery --fps 10");
    assert!(
        upstairs.node("ana").is_none() && upstairs.node("ground floor").is_none() && upstairs.path("eva")[0].is_none()
    );

    succeeds(folder, "run scene --out halves --duration 13");
    succeeds(folder, "resume halves --duration 45");
    assert_eq!(Film::of(folder, "halves", "--fps 10").path("ben/RightHand"), film.path("ben/RightHand"));
}

#[test]
fn own_characters_and_clips_stay_with_the_run() {
    let project = example();
    let folder = project.path();
    succeeds(folder, "run scene --out plain --duration 16");
    std::fs::create_dir(folder.join("assets")).unwrap();
    assert!(succeeds(folder, "export plain assets/wave.bvh --person cleo --from 4 --to 5").ends_with("y is up\n"));
    let hero = Character::generate(&Person { age: 4.0, ..Person::default() }, Detail::Low).to_glb("hero").unwrap();
    std::fs::write(folder.join("assets/hero.glb"), hero).unwrap();
    let bodies = "[character.giant]\nfile = 'hero.glb'\nheight = 2.5\nroles = 'Officer'\n\n\
                  [clip.nod]\nfile = 'wave.bvh'\nparts = 'arms'\nrepeat = true\n\n[clip.salute]\nfile = 'wave.bvh'\n";
    std::fs::write(folder.join("assets/bodies.toml"), bodies).unwrap();
    edit(folder.join("scene/scene.toml"), "duration = 45", "duration = 16\nbodies = '../assets/bodies.toml'");
    edit(folder.join("scene/people.csv"), "role,mood", "role,character");
    edit(folder.join("scene/people.csv"), "happy", "../assets/hero.glb");
    for (file, verdict) in [
        ("bodies.toml", "Characters: 1. Clips: 2."),
        ("hero.glb", "LeftToes = \"LeftToes\""),
        ("wave.bvh", "a clip of 1.00 s"),
    ] {
        assert!(succeeds(folder, &format!("check assets/{file}")).contains(verdict), "{file}");
    }
    succeeds(folder, "run scene --out run");
    succeeds(folder, "new copy --from scene");
    refused(folder, "export run assets/hero.glb --character assets/hero.glb", "one of the characters");

    for (old, new, cause) in [
        ("'Officer'", "'Officer'\npeople = 'evs'", "bodies.toml:5: there is no person called `evs`"),
        ("'hero.glb'", "'wave.bvh'", "it has no mesh"),
        ("repeat = true", "from = 7", "nothing from 7 s"),
    ] {
        edit(folder.join("assets/bodies.toml"), old, new);
        refused(folder, "run scene --out bad", cause);
        std::fs::write(folder.join("assets/bodies.toml"), bodies).unwrap();
    }
    std::fs::remove_dir_all(folder.join("assets")).unwrap();
    refused(folder, "check scene", "cannot be read");
    succeeds(folder, "check copy");
    succeeds(folder, "run run/inputs --out again");
    assert!(succeeds(folder, "export again out.glb --to 1").contains("the clip `salute` is not played"));
    let (plain, film) = (Film::of(folder, "plain", "--to 13"), Film::of(folder, "again", "--to 13"));
    assert!(film.path("eva/Head")[0].unwrap().z > 1.9 && plain.path("eva/Head")[0].unwrap().z < 1.7);
    assert!(film.highest("ben/RightHand") > 1.5 && plain.highest("ben/RightHand") < 1.5);
    assert!(!folder.join("bad").exists());
}

#[test]
fn a_plan_in_survey_coordinates_is_brought_near_a_stated_origin() {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path();
    std::fs::write(
        folder.join("site.wkt"),
        "POLYGON ((3500010 5400010, 3500030 5400010, 3500030 5400030, 3500010 5400030, 3500010 5400010))",
    )
    .unwrap();
    std::fs::write(folder.join("people.csv"), "id,x,y,entry_time\nA/b,3500012.5,5400020,0\na:b,3500015,5400020,1\n")
        .unwrap();
    let scene = "duration = 3\nlevel = [{ name = 'site', plan = 'site.wkt' }]\ncrowd = [{ name = 'all', people = 'people.csv' }]";
    std::fs::write(folder.join("scene.toml"), scene).unwrap();
    succeeds(folder, "run . --out run");
    assert!(succeeds(folder, "export run out.bvh").starts_with(
        "out.A_b.bvh\nout.a_b_.bvh\nnote: time 0 is 0 s of the run, and the origin is (3500000, 5400000, 0)"
    ));
    let late = Film::of(folder, "run", "").path("a:b");
    assert!(late[9].is_none() && late[10].unwrap().distance(Vec3::new(15.0, 20.0, 0.0)) < 0.001);

    // As a run of an earlier release is.
    ["bodies.parquet", "staging.json"]
        .iter()
        .for_each(|name| std::fs::remove_file(folder.join("run").join(name)).unwrap());
    assert!(succeeds(folder, "export run old.glb").contains("before bodies were recorded"));
    succeeds(folder, "resume run --duration 4");
    succeeds(folder, "export run old.glb");
}

#[test]
fn an_export_too_large_for_the_format_is_refused_and_leaves_nothing() {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path();
    succeeds(folder, "run station --out run --duration 30");
    for file in ["all.glb", "all.bvh"] {
        refused(folder, &format!("export run {file} --fps 1000"), "narrow it with `--from` and `--to`, `--person`");
    }
    assert_eq!(listing(folder), ["run"]);
}
