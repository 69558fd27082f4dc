//! The parties of the two UCY streets, walked again. Real and simulated tracks are measured by the same code.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use passerby_sim::{Files, Options, Registry, Scene, World};
use passerby_source::Source;

const STREETS: [&str; 2] = ["groups_ucy_zara01", "groups_ucy_zara02"];
const SEEDS: u64 = 20;
/// Ticks between frames.
const FRAME: u32 = 4;
/// Metres a second under which someone counts as standing.
const STANDING: f64 = 0.3;
const SIZES: [&str; 4] = ["1", "2", "3", "4+"];

type Point = [f64; 2];
/// A position for each frame.
type Track = BTreeMap<u32, Point>;

struct Walker {
    id: String,
    /// `x,y,entry_time`.
    start: String,
    last: Point,
    group: String,
}

#[derive(Default)]
struct Samples {
    /// Each person's mean speed, by the size of their party.
    speeds: [Vec<f64>; 4],
    /// For each pair and frame.
    spacings: Vec<f64>,
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Samples {
    fn add(&mut self, walkers: &[Walker], tracks: &[Track]) {
        for (walker, track) in walkers.iter().zip(tracks) {
            let party: Vec<_> = walkers
                .iter()
                .zip(tracks)
                .filter(|(other, _)| other.id == walker.id || other.group == walker.group && walker.group != "0")
                .collect();
            let speed = |frame: &u32| {
                Some(
                    distance(*track.get(&frame.checked_sub(1)?)?, *track.get(&(frame + 1))?) / (0.2 * f64::from(FRAME)),
                )
            };
            let speeds: Vec<f64> = track.keys().filter_map(speed).filter(|&speed| speed >= STANDING).collect();
            self.speeds[party.len().min(4) - 1].extend((!speeds.is_empty()).then(|| mean(&speeds)));
            if let [(first, _), (_, other)] = party[..]
                && first.id == walker.id
            {
                self.spacings.extend(track.iter().filter_map(|(frame, &at)| Some(distance(at, *other.get(frame)?))));
            }
        }
    }

    fn figures(mut self) -> Vec<f64> {
        self.spacings.sort_by(f64::total_cmp);
        self.speeds.iter().map(|speeds| mean(speeds)).chain([self.spacings[self.spacings.len() / 2]]).collect()
    }
}

fn read_walkers(folder: &Path) -> Result<Vec<Walker>, Box<dyn Error>> {
    let walker = |line: &str| match line.split(',').collect::<Vec<_>>()[..] {
        [id, x, y, entry, last_x, last_y, group] => Ok(Walker {
            id: id.into(),
            start: format!("{x},{y},{entry}"),
            last: [last_x.parse()?, last_y.parse()?],
            group: group.into(),
        }),
        _ => Err(format!("`{line}` does not have seven cells").into()),
    };
    Source::read(folder.join("starts.csv"))?.text().lines().skip(1).map(walker).collect()
}

fn read_tracks(folder: &Path, walkers: &[Walker]) -> Result<Vec<Track>, Box<dyn Error>> {
    let mut tracks = vec![Track::new(); walkers.len()];
    for line in Source::read(folder.join("trajectories.txt"))?.text().lines() {
        if let [id, frame, x, y] = line.split(' ').collect::<Vec<_>>()[..]
            && let Some(person) = walkers.iter().position(|walker| walker.id == id)
        {
            tracks[person].insert(frame.parse()?, [x.parse()?, y.parse()?]);
        }
    }
    Ok(tracks)
}

/// People start where and when the real ones did, and make for the side by which the first of their party left. All
/// their traits are the defaults.
fn street(folder: &Path, walkers: &[Walker]) -> Result<Scene, Box<dyn Error>> {
    let plan = Source::read(folder.join("geometry.wkt"))?;
    let numbers: Vec<f64> = plan.text().split(['(', ')', ',', ' ']).filter_map(|word| word.parse().ok()).collect();
    let bound = |axis: usize, pick: fn(f64, f64) -> f64| {
        numbers.iter().copied().skip(axis).step_by(2).reduce(pick).unwrap_or(0.0)
    };
    let [x0, y0, x1, y1] = [bound(0, f64::min), bound(1, f64::min), bound(0, f64::max), bound(1, f64::max)];
    let sides = [[x0, y0, x0 + 0.8, y1], [x1 - 0.8, y0, x1, y1], [x0, y0, x1, y0 + 0.8], [x0, y1 - 0.8, x1, y1]];
    let mut text =
        "level = [{ name = 'street', plan = 'geometry.wkt' }]\ncrowd = [{ name = 'all', people = 'people.csv' }]\n"
            .to_owned();
    for (side, [a, b, c, d]) in sides.iter().enumerate() {
        text += &format!(
            "[[place]]\nname = '{side}'\nkind = 'exit'\narea = 'POLYGON (({a} {b}, {c} {b}, {c} {d}, {a} {d}, {a} {b}))'\n"
        );
    }
    let mut people = "id,x,y,entry_time,goal,group\n".to_owned();
    for walker in walkers {
        let [x, y] =
            walkers.iter().find(|other| other.group == walker.group && walker.group != "0").unwrap_or(walker).last;
        let gaps = [x - x0, x1 - x, y - y0, y1 - y];
        let side = (0..4).min_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(0);
        people += &format!("{},{},{side},{}\n", walker.id, walker.start, walker.group);
    }
    Ok(Scene::load(
        Files::in_folder(Source::new("street", text), folder).with("people.csv", people),
        Registry::standard(),
    )?)
}

pub fn compare() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(std::env::var_os("PASSERBY_CONFORMANCE").ok_or("PASSERBY_CONFORMANCE is not set")?);
    let (mut real, mut ours) = (Samples::default(), Samples::default());
    for folder in STREETS.map(|name| root.join("walking/experiments").join(name)) {
        let walkers = read_walkers(&folder)?;
        real.add(&walkers, &read_tracks(&folder, &walkers)?);
        let scene = std::sync::Arc::new(street(&folder, &walkers)?);
        for seed in 1..=SEEDS {
            let mut world = World::new(scene.clone(), seed, &Options { threads: 1, ..Options::default() })?;
            let mut tracks = vec![Track::new(); walkers.len()];
            while !world.is_over(scene.duration) {
                for state in world.people().filter(|_| world.tick().is_multiple_of(FRAME)) {
                    tracks[state.person as usize].insert(world.tick() / FRAME, [state.position[0], state.position[1]]);
                }
                world.step();
            }
            ours.add(&walkers, &tracks);
        }
    }
    println!("Both streets pooled, {SEEDS} seeds{:>14}{:>8}{:>8}", "measured", "ours", "error");
    let titles = SIZES
        .iter()
        .zip(&real.speeds)
        .map(|(size, speeds)| format!("m/s in parties of {size} ({} people)", speeds.len()));
    let titles: Vec<String> = titles.chain(["metres within a pair, median".into()]).collect();
    for (title, (real, ours)) in titles.iter().zip(real.figures().into_iter().zip(ours.figures())) {
        println!("{title:36}{real:7.2}{ours:8.2}{:7.1}%", 100.0 * (ours / real - 1.0));
    }
    Ok(())
}
