//! Reading each other, rightly and wrongly.

use super::*;

#[test]
fn an_incident_spreads_by_looks_to_those_who_had_their_backs_to_it() {
    // The watchers face away, out of earshot of the fall, towards onlookers who look past them.
    let row = |name: &str, x: f64, heading: f64| {
        (0..8).map(move |n| format!("{name}{n},{x},{},{heading},1,0\n", 4.0 + f64::from(n) * 1.1)).collect::<String>()
    };
    let people = format!(
        "id,x,y,heading,curious,helpful\npatient,4,8,0,0,0\n{}{}",
        row("back", 12.0, 0.0),
        row("front", 14.0, 3.1)
    );
    let seen = |behaviours: &str| {
        let rest = format!(
            "[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\nbehaviours = [{behaviours}]\n[[event]]\nkind = 'collapse'\nat = 1\nperson = 'patient'\n"
        );
        let log = Log::of(&mut world(&street(30.0, 16.0, &rest, &[("cast.csv", &people)]), 1), 15.0);
        log.all("saw collapse").filter(|happening| happening.who.starts_with("back")).count()
    };
    assert_eq!(seen("'emergency'"), 0);
    assert!(seen("'emergency', 'gaze'") >= 5);
}

fn accuracy(scene: &Arc<Scene>, seeds: std::ops::Range<u64>, network: &str) -> f64 {
    let scores: Vec<_> = seeds.map(|seed| run_checked(&mut world(scene, seed), 60.0).readings[network]).collect();
    scores.iter().map(|score| score.right).sum::<u64>() as f64
        / scores.iter().map(|score| score.cases).sum::<u64>() as f64
}

#[test]
fn noise_makes_readings_worse_and_bodies_hide_faces() {
    let [clear, noisy] =
        ["perception.noise = 0", "perception.noise = 0.5"].map(|rest| accuracy(&town(rest, &[]), 1..3, "read_intent"));
    assert!(clear > noisy + 0.05, "{clear}, {noisy}");
    let recognised = |hiding: f64| {
        let rest = format!("perception.hiding = {hiding}\ntie = [{{ between = ['a', 'b'] }}]");
        let people = "id,x,y,goal,speed\na,3,5,east,1\nb,14,5,west,1\nbetween,5,5,east,1";
        Log::of(&mut world(&cast(20.0, 10.0, people, &rest), 1), 1.5)
            .by("a")
            .iter()
            .any(|what| what.starts_with("greet"))
    };
    assert!(recognised(0.0) && !recognised(0.5));
}

#[test]
fn learning_from_a_run_raises_the_accuracy_of_the_intent_network_on_other_seeds() {
    let network = Network::read(&shipped_network("read_intent").unwrap()).unwrap();
    let nodes: Vec<_> = network.of_kind(Kind::Chance).collect();
    let (usual, mut cases) = (town("", &[]), Cases::new(&nodes));
    run_watched(&mut world(&usual, 1), 60.0, |world| {
        for words in world
            .journal()
            .decisions
            .iter()
            .map(|entry| world.decision(entry))
            .filter(|words| words.network == "read_intent")
        {
            let state = |node| {
                let node = network.node(node);
                let observed = if node.name() == "intent" {
                    words.truth
                } else {
                    words.inputs.evidence.get(node.name()).map(String::as_str)
                };
                observed.map(|state| node.state(state).unwrap())
            };
            cases.push(&nodes.iter().copied().map(state).collect::<Vec<_>>());
        }
    });
    let learnt =
        network.fit(&cases, FitOptions { max_iterations: 100, ..FitOptions::default() }).unwrap().network.to_toml();
    let taught = town("networks.read_intent = 'learnt.toml'", &[("learnt.toml", &learnt)]);
    let [before, after] = [usual, taught].map(|scene| accuracy(&scene, 11..14, "read_intent"));
    println!("{} cases: {before:.3} to {after:.3}", cases.len());
    assert!(after > before + 0.03);
}

#[test]
fn no_mind_can_read_the_truth() {
    let library = "[role.spy]\nnotices = 'acquaintance'\nwhen = 'source.really_dodging'\nurgency = 1\nstate.a = {}";
    let refusal = load(files(&rectangle(0.0, 0.0, 9.0, 9.0), "library = ['own.toml']", &[("own.toml", library)]))
        .err()
        .unwrap()
        .to_string();
    assert!(refusal.contains("reads another's mind"), "{refusal}");
}
