//! Ensembles in scenes: choosing, learning from scripted ratings and players, and refusing bad files.

mod common;

use std::sync::Arc;

use common::{files, load, rectangle, world};
use passerby_sim::{
    Files, Input, Options, Recast, Registry, Retake, STARTER_ENSEMBLE, Scene, Suggestion, Verdict, World,
};

const SCENE: &str = "library = ['visit.toml']
crowd = [{ name = 'cast', people = 'people.csv' }]
object = [{ kind = 'bench', at = [8, 0.4], heading = 1.57 }, { kind = 'bench', at = [14, 0.4], heading = 1.57 }]
ensemble = [{ name = 'visit', who = 'cast' }]
";
const PEOPLE: &str = "id,x,y,tiredness\nfresh,4,5,0.1\nweary,12,5,0.9\nlively,18,8,0.2\nworn,8,8,0.85\n";
const VISIT: &str = include_str!("../../../examples/park/visit.toml");

/// Paths and texts. A later one takes the place of an earlier.
type Learnt = Vec<(String, String)>;

fn park_files(library: &str, learnt: &Learnt) -> Files {
    let pause = include_str!("../../../examples/park/pause.toml");
    let own = [("people.csv", PEOPLE), ("visit.toml", library), ("pause.toml", pause)];
    learnt
        .iter()
        .fold(files(&rectangle(0.0, 0.0, 22.0, 12.0), SCENE, &own), |files, (path, text)| files.with(path, text))
}

fn park(library: &str, learnt: &Learnt) -> Arc<Scene> {
    load(park_files(library, learnt)).unwrap_or_else(|problems| panic!("{problems}"))
}

/// One person's, from now until `seconds`.
fn watch(world: &mut World, name: &str, seconds: f64) -> Vec<Verdict> {
    let (person, mut verdicts) = (world.scene().person(name).unwrap(), Vec::new());
    while !world.is_over(seconds) {
        world.step();
        let own = world.journal().polls.iter().filter(|poll| poll.person == person);
        verdicts.extend(own.filter_map(|poll| world.verdict(poll)));
    }
    verdicts
}

fn alone(scene: &Arc<Scene>, name: &str, model: Option<&str>, seconds: f64) -> Vec<Verdict> {
    let mut world = world(scene, 1);
    world.take(&Input::Solo { person: name.into(), model: model.map(Into::into) }).unwrap();
    watch(&mut world, name, seconds)
}

fn options(verdicts: &[Verdict]) -> Vec<&str> {
    verdicts.iter().map(|verdict| verdict.option.as_deref().unwrap_or("")).collect()
}

fn first_option(scene: &Arc<Scene>, name: &str) -> String {
    options(&alone(scene, name, None, 0.1))[0].to_owned()
}

fn activity(world: &World, name: &str) -> String {
    let person = world.scene().person(name).unwrap();
    world.people().find(|state| state.person == person).unwrap().activity.to_owned()
}

#[test]
fn every_model_is_weighed_and_only_the_winner_is_started() {
    let mut world = world(&park(VISIT, &vec![]), 1);
    let verdict = watch(&mut world, "weary", 0.1).remove(0);
    let opinions = verdict.ballot.opinions.iter().map(|it| (it.proposal.as_deref(), it.weight.total()));
    // Strolling and jogging are a quarter alike, so each has a quarter of the other's rating.
    let expected = [(Some("rest"), 0.5), (Some("stroll"), 0.625), (Some("jog"), 0.625), (None, 0.0)];
    assert_eq!((opinions.collect::<Vec<_>>(), &verdict.models[..]), (expected.to_vec(), &["habit".to_owned()][..]));
    let goals: Vec<String> =
        world.goal_stack(1).into_iter().filter(|it| it.behaviour == "visit").map(|it| it.name).collect();
    assert_eq!(goals, ["stroll"]);
}

#[test]
fn ratings_of_two_people_teach_the_others_which_model_to_heed_when() {
    let scene = park(VISIT, &vec![]);
    let mut training = scene.training("visit").unwrap();
    for (name, liked) in [("fresh", "athlete"), ("weary", "planner")] {
        for model in ["planner", "habit", "athlete"] {
            let verdicts = alone(&scene, name, Some(model), 30.0);
            assert_eq!(training.rate(name, &verdicts, [0.0, 30.0], f32::from(model == liked)).unwrap(), [model]);
        }
    }
    let trained = park(VISIT, &training.changes());
    assert_eq!(["lively", "worn"].map(|name| first_option(&scene, name)), ["stroll", "stroll"]);
    assert_eq!(["lively", "worn"].map(|name| first_option(&trained, name)), ["jog", "rest"]);

    let mut running = world(&scene, 1);
    watch(&mut running, "worn", 1.0);
    assert!(trained.is_rated_otherwise(&scene));
    running.adopt(trained).unwrap();
    assert_eq!(options(&watch(&mut running, "worn", 30.0))[0], "rest");
}

#[test]
fn a_dislike_and_a_preference_change_that_moment_and_leave_the_rest() {
    let scene = park(VISIT, &vec![]);
    let (seen, mut training) = (alone(&scene, "weary", None, 40.0), scene.training("visit").unwrap());
    let stretch = [seen[2].time, seen[3].time];
    training.dislike("weary", &seen, stretch).unwrap();
    assert_eq!(training.rivals(&seen[2]), ["planner", "athlete", "imitator"]);
    let mut files = park_files(VISIT, &vec![]);
    files.add_solo("weary", "planner", Some(stretch)).unwrap();
    let instead = alone(&load(files).unwrap(), "weary", None, stretch[1]);
    assert_eq!((&instead[..2], &instead[2].ballot.features), (&seen[..2], &seen[2].ballot.features));
    training.prefer("weary", &instead, stretch).unwrap();
    let after = alone(&park(VISIT, &training.changes()), "weary", None, stretch[1]);
    assert_eq!(options(&after)[..3], ["stroll", "stroll", "rest"]);

    let before = training.list().count();
    training.rate("weary", &seen, stretch, 0.4).unwrap();
    assert_eq!((training.list().count(), training.list().any(|it| it.value == 0.0)), (before, false));
}

#[test]
fn an_inner_ensemble_is_rated_with_the_model_that_it_chose() {
    let inner = "[ensemble.visit.model.moods]\nwhen = 'tiredness < 0.5'\nurgency = 0.7\n\
        model.calm.rule = \"'stroll'\"\nmodel.wild.rule = \"'jog'\"\n";
    let library = format!("{VISIT}{inner}");
    let scene = park(&library, &vec![]);
    assert_eq!(options(&alone(&scene, "weary", Some("moods"), 0.1)), [""]);
    let (verdicts, mut training) = (alone(&scene, "fresh", Some("moods"), 0.1), scene.training("visit").unwrap());
    assert_eq!(training.rate("fresh", &verdicts, [0.0; 2], 0.9).unwrap(), ["calm", "moods"]);
    training.rate("fresh", &alone(&scene, "fresh", Some("wild"), 0.1), [0.0; 2], 1.0).unwrap();
    let learnt = training.changes();
    assert_eq!(learnt.iter().map(|it| &it.0).collect::<Vec<_>>(), ["visit-ratings.csv", "visit-moods-ratings.csv"]);
    let mut world = world(&park(&format!("{library}[ensemble.visit.settings]\nagreement = 0"), &learnt), 1);
    assert_eq!(watch(&mut world, "fresh", 0.1)[0].models, ["moods", "wild"]);
    assert_eq!(world.goal_stack(0)[0].urgency, 0.7);
}

/// A scripted player makes each choice three times.
fn played(choices: [(&str, &str); 2]) -> Learnt {
    let (mut world, mut played) = (world(&park(VISIT, &vec![]), 1), Vec::new());
    for (name, option) in choices {
        (0..3).for_each(|_| world.take(&Input::Choose { person: name.into(), option: option.into() }).unwrap());
        played.extend_from_slice(world.played(world.scene().person(name).unwrap()));
    }
    world.scene().training("visit").unwrap().imitate("imitator", &played).unwrap()
}

#[test]
fn an_imitator_chooses_for_others_as_its_player_did_under_each_rule() {
    let choices = |rules: &str, learnt: &Learnt, name| {
        let library = VISIT.replace("[0.5] }", &format!("[0.5] }}, rules = {{ {rules} }}"));
        let mut options: Vec<String> = alone(&park(&library, learnt), name, Some("imitator"), 90.0)
            .into_iter()
            .filter_map(|it| it.option)
            .collect();
        options.dedup();
        options
    };
    let (sensible, reckless) =
        (played([("fresh", "jog"), ("weary", "rest")]), played([("fresh", "rest"), ("weary", "jog")]));
    assert_eq!([choices("", &sensible, "lively"), choices("", &sensible, "worn")], [["jog"], ["rest"]]);
    assert_eq!([choices("", &reckless, "lively"), choices("", &reckless, "worn")], [["rest"], ["jog"]]);
    assert!(!choices("survive = true", &reckless, "worn").contains(&"jog".into()));
    assert!(choices("starvation = 0.3", &reckless, "worn").contains(&"stroll".into()));
    assert_eq!(choices("feedback = 0.2", &reckless, "worn"), ["jog", "rest"]);
}

#[test]
fn someone_who_is_played_does_what_is_chosen_and_then_waits() {
    let mut world = world(&park(VISIT, &vec![]), 1);
    world.take(&Input::Choose { person: "fresh".into(), option: "rest".into() }).unwrap();
    assert_eq!(watch(&mut world, "fresh", 40.0), []);
    assert_eq!(activity(&world, "fresh"), "sitting");
    world.take(&Input::Release { person: "fresh".into() }).unwrap();
    assert_eq!(watch(&mut world, "fresh", 43.0)[0].time, 40.0);
    assert_eq!(activity(&world, "fresh"), "walking");
}

#[test]
fn a_run_is_the_same_on_any_threads_across_a_save_and_in_a_retake() {
    let library = VISIT.replace("[0.5] }", "[0.5] }, rules = { starvation = 0.1, feedback = 0.1 }")
        + "[ensemble.visit]\nreconsider = 1.5\nsettings = { selection = 'chance', boost = 0.5 }";
    let mut files = park_files(&library, &played([("fresh", "jog"), ("weary", "rest")]));
    let crowd = "crowd=[{ name = 'cast', count = 600 }]";
    files = files.with("plan.wkt", rectangle(0.0, 0.0, 50.0, 40.0));
    files.set(crowd).unwrap();
    let scene = load(files).unwrap();
    let (mut whole, threaded) = (world(&scene, 3), Options { threads: 3, scalar: true, ..Options::default() });
    let (mut saved, mut first) = (Vec::new(), World::new(scene.clone(), 3, &threaded).unwrap());
    watch(&mut first, "cast-1", 4.0);
    first.save(&mut saved).unwrap();
    let mut resumed = World::load(scene, &saved[..], &threaded).unwrap();
    watch(&mut resumed, "cast-1", 9.0);
    assert!(watch(&mut whole, "cast-1", 9.0).len() >= 5);
    assert_eq!(resumed.digest(), whole.digest());

    let mut retake =
        Retake::new(&whole, &[Recast { people: vec!["cast-1".into()], ..Recast::default() }], &threaded).unwrap();
    (0..90).for_each(|_| retake.step());
    assert_eq!(retake.world().digest(), whole.digest());
}

#[test]
fn an_ensemble_that_nobody_has_changes_nothing() {
    let digest = |library: &str| {
        let mut files = park_files(library, &vec![]);
        files.set("ensemble=[]").unwrap();
        let mut world = world(&load(files).unwrap(), 1);
        assert_eq!(watch(&mut world, "fresh", 10.0), []);
        world.digest()
    };
    assert_eq!(digest(STARTER_ENSEMBLE), digest(""));
}

#[test]
fn a_registered_model_gets_its_own_features_and_options() {
    let library = format!("{VISIT}[ensemble.visit.model.own]\nregistered = 'own'");
    let with = |feature| {
        let mut registry = Registry::standard();
        registry.add_model("own", &["to_seat", feature], &["rest", "jog"], |_, features| {
            Some(Suggestion { option: if features[1] > 0.5 { 1 } else { 7 }, urgency: Some(0.6) })
        });
        Scene::load(park_files(&library, &vec![]), registry).map(Arc::new)
    };
    let scene = with("tiredness").unwrap();
    assert_eq!(["weary", "fresh"].map(|name| options(&alone(&scene, name, Some("own"), 0.1)).concat()), ["jog", ""]);
    assert!(with("tired").err().unwrap().to_string().contains("feature"));
}

#[test]
fn mistakes_are_refused_with_their_place() {
    let ratings = |text: &str| vec![("visit-ratings.csv".to_owned(), text.to_owned())];
    let nested = "model.a.model.b.model.c.model.d.model.e.rule = 'unknown'";
    let cases = [
        ("\"'jog'\"", "\"'jig'\"", vec![], "did you mean `jog`"),
        ("\"'jog'\"", "\"tiredness\"", vec![], "must name an option"),
        ("elder =", "eldar =", vec![], "did you mean `elder`"),
        ("rest = {", "pause = {", vec![], "`rest`"),
        ("\"me.tiredness\"", "\"me.role\"", vec![], "a feature is a number"),
        ("athlete.rule", "athlete.when = true\nhabit.rule", vec![], "just one of"),
        ("[0.5]", "[0.5, 0.2]", vec![], "rising numbers"),
        ("[0.5] }", "[0.5] }, rules.feedback = 2", vec![], "from 0 to 1"),
        ("[0.5]", "[0.4]", played([("fresh", "jog"), ("weary", "rest")]), "visitor.csv:3"),
        ("athlete.rule = \"'jog'\"", &format!("deep.{nested}"), vec![], "limit of 4 levels"),
        ("[consult.", "[ensemble.visit.settings]\nselection = 'blend'\n[consult.", vec![], "cannot be blended"),
        ("", "", ratings("model,rating,tiredness,to_seat\nhabbit,1,0,0"), "visit-ratings.csv:2"),
        ("", "", ratings("# Passerby ratings format 2\nmodel,rating,tiredness,to_seat"), "format 2"),
    ];
    for (from, to, learnt, expected) in cases {
        let problems = load(park_files(&VISIT.replacen(from, to, 1), &learnt)).err().unwrap_or_else(|| panic!("{to}"));
        assert!(problems.to_string().contains(expected) && problems.0[0].line.is_some(), "{to}: {problems}");
    }
}
