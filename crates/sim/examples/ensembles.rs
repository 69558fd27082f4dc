//! `cargo run --release -p passerby-sim --example ensembles`: the CPU time, on one thread, of a hall of people who each
//! have a trained ensemble of a decision network, a primed response and an imitator.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use cpu_time::ThreadTime;
use passerby_sim::learn::{Controller, Ratings, Settings};
use passerby_sim::{Files, Input, Options, Registry, STARTER_ENSEMBLE, Scene, Verdict, World};
use passerby_source::Source;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Paths from the scene, each with its text.
type Learnt = Vec<(String, String)>;

const PEOPLE: usize = 10_000;
/// Metres, for 0.5 people/m².
const SIDE: f64 = 141.4;
const RATINGS: usize = 1_000;
const PLAYED: usize = 200;
const MODELS: [&str; 3] = ["planner", "habit", "imitator"];
/// Seconds: of a rated stretch, and of a run that is timed.
const STRETCH: f64 = 10.0;
const TIMED: f64 = 30.0;

/// Everyone has the whole default mind and 20 acquaintances. With no `reconsider` nobody has an ensemble.
fn hall(reconsider: Option<f64>, learner: &str, learnt: &Learnt) -> Result<Scene> {
    let mut library: toml::Table = STARTER_ENSEMBLE.parse()?;
    let ensemble = library["ensemble"]["pastime"].as_table_mut().ok_or("the starter has no ensemble")?;
    ensemble["model"].as_table_mut().into_iter().for_each(|models| models.retain(|name, _| MODELS.contains(&name)));
    ensemble["option"]["move_on"]["reconsider"] = reconsider.unwrap_or(1.0).into();
    ensemble.insert("reconsider".into(), reconsider.unwrap_or(1.0).into());
    ensemble.insert("settings".into(), toml::Table::from_iter([("learner".into(), learner.into())]).into());

    let square = |from: f64, to: f64| format!("POLYGON (({from} 0, {to} 0, {to} {SIDE}, {from} {SIDE}, {from} 0))");
    let mut scene = format!(
        "library = ['pastime.toml']\nlevel = [{{ name = 'hall', plan = 'hall.wkt' }}]\n\
         place = [{{ name = 'west', kind = 'exit', area = '{}' }}, {{ name = 'east', kind = 'exit', area = '{}' }}]\n\
         crowd = [{{ name = 'all', count = {PEOPLE}, goal = ['west', 'east'], choose = 'random', acquaintances = 20 }}]\n",
        square(0.0, 1.0),
        square(SIDE - 1.0, SIDE)
    );
    scene += reconsider.map_or("", |_| "ensemble = [{ name = 'pastime', who = 'all' }]\n");
    for at in 0..100 {
        let kind = if at % 4 == 0 { "vending_machine" } else { "bench" };
        scene += &format!("[[object]]\nkind = '{kind}'\nat = [{}, {}]\n", 12 + 13 * (at % 10), 12 + 13 * (at / 10));
    }
    let files = Files::in_folder(Source::new("scene.toml", scene), Path::new("nowhere"));
    let files = files.with("hall.wkt", square(0.0, SIDE)).with("pastime.toml", library.to_string());
    Ok(Scene::load(learnt.iter().fold(files, |files, (path, text)| files.with(path, text)), Registry::standard())?)
}

fn world(scene: Scene, journal: bool) -> Result<World> {
    Ok(World::new(scene.into(), 1, &Options { threads: 1, journal, ..Options::default() })?)
}

fn name(person: usize) -> String {
    format!("all-{}", person + 1)
}

/// A scripted player, who takes the possible options in turn.
fn play() -> Result<Learnt> {
    let mut world = world(hall(Some(1.0), "neighbours", &Vec::new())?, false)?;
    let mut played = Vec::new();
    for person in 0..PLAYED {
        let options = world.possible_options(person as u32);
        let Some(option) = options.get(person % 5).or(options.first()).map(|it| it.to_string()) else { continue };
        world.take(&Input::Choose { person: name(person), option })?;
        played.extend_from_slice(world.played(person as u32));
    }
    Ok(world.scene().training("pastime")?.imitate("imitator", &played)?)
}

/// A scripted rater watches each model alone in a third of the rated people, and likes each by two features of its own.
fn rate(learnt: &Learnt) -> Result<Learnt> {
    let mut world = world(hall(Some(1.0), "neighbours", learnt)?, true)?;
    let solo = |person| Input::Solo { person: name(person), model: Some(MODELS[person % 3].into()) };
    (0..2 * RATINGS).try_for_each(|person| world.take(&solo(person)))?;
    let mut verdicts: BTreeMap<usize, Vec<Verdict>> = BTreeMap::new();
    while !world.is_over(STRETCH) {
        world.step();
        for poll in world.journal().polls.iter().filter(|poll| (poll.person as usize) < 2 * RATINGS) {
            verdicts.entry(poll.person as usize).or_default().extend(world.verdict(poll));
        }
    }
    let mut training = world.scene().training("pastime")?;
    for (&person, verdicts) in verdicts.iter().take(RATINGS) {
        let feature = |name: &str| verdicts[0].ballot.features[name];
        let near = |name| 1.0 / (1.0 + feature(name) / 5.0);
        let likings = [
            feature("haste") + near("to_seat"),
            feature("tiredness") + feature("age") / 120.0,
            feature("appetite") + near("to_machine"),
        ];
        training.rate(&name(person), verdicts, [0.0, STRETCH], likings[person % 3] / 2.0)?;
    }
    let states: usize = training.list().map(|rating| rating.states).sum();
    println!("{PEOPLE} people, and {} scripted ratings of {states} states", training.list().count());
    Ok(training.changes())
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = ThreadTime::now();
    let result = work();
    (1000.0 * began.elapsed().as_secs_f64(), result)
}

/// The mean and the longest.
fn ticks(scene: Scene) -> Result<String> {
    let mut world = world(scene, false)?;
    let times: Vec<f64> = (0..passerby_action::ticks(TIMED)).map(|_| milliseconds(|| world.step()).0).collect();
    let (mean, longest) =
        (times.iter().sum::<f64>() / times.len() as f64, times[1..].iter().copied().fold(0.0, f64::max));
    let left = world.people().len();
    Ok(format!(
        "{mean:.1} ms a tick, {:.1} times real time; longest but the first {longest:.0} ms; {left} still there",
        100.0 / mean
    ))
}

/// The median of five.
fn retraining(ratings: &str, learner: &str) -> Result<f64> {
    let features: Vec<&str> = ratings.lines().nth(1).unwrap_or_default().split(',').skip(4).collect();
    let settings: Settings = toml::from_str(&format!("learner = '{learner}'"))?;
    let mut controller = Controller::new(&MODELS, &features, settings)?;
    let ratings = Ratings::read(&Source::new("ratings.csv", ratings), &controller)?;
    let mut times = [(); 5].map(|()| milliseconds(|| controller.train(&ratings)).0);
    times.sort_by(f64::total_cmp);
    Ok(times[2])
}

fn main() -> Result<()> {
    let mut learnt = play()?;
    let ratings = rate(&learnt)?;
    learnt.extend_from_slice(&ratings);
    println!("no ensemble: {}", ticks(hall(None, "neighbours", &learnt)?)?);
    for learner in ["neighbours", "tree"] {
        println!("{learner}: retraining {:.1} ms", retraining(&ratings[0].1, learner)?);
        let mut running = world(hall(Some(1.0), learner, &learnt[..learnt.len() - 1].to_vec())?, false)?;
        let (time, adopted) =
            milliseconds(|| Ok::<_, Box<dyn Error>>(running.adopt(hall(Some(1.0), learner, &learnt)?.into())?));
        println!("  loading the scene with the ratings, and adopting it: {:.0} ms", adopted.map(|()| time)?);
        for reconsider in [1.0, 0.1] {
            println!("  deciding every {reconsider} s: {}", ticks(hall(Some(reconsider), learner, &learnt)?)?);
        }
    }
    Ok(())
}
