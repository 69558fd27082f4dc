//! Acquaintances, partners, groups and moods.

mod common;

use std::sync::Arc;

use common::{Log, exit, files, load, position, rectangle, run_checked, run_watched, scene, world};
use passerby_belief::{Cases, FitOptions, Kind, Network};
use passerby_sim::{Files, NoteKind, Options, Scene, TraitValue, World, shipped_network};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/meeting");

/// A shipped example, with some cells of its people file changed.
fn example(name: &str, changes: &[(&str, &str, &str)], assignments: &[&str]) -> Arc<Scene> {
    let mut files = Files::open(format!("{EXAMPLES}/{name}.toml")).unwrap();
    let text = std::fs::read_to_string(format!("{EXAMPLES}/{name}.csv")).unwrap();
    let mut rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    for &(who, column, value) in changes {
        let column = rows[0].iter().position(|name| *name == column).unwrap();
        rows.iter_mut().find(|row| row[0] == who).unwrap()[column] = value;
    }
    assignments.iter().for_each(|assignment| files.set(assignment).unwrap());
    let text: Vec<String> = rows.iter().map(|row| row.join(",")).collect();
    load(files.with(&format!("{name}.csv"), text.join("\n"))).unwrap()
}

/// In how many of ten seeds.
fn how_often(scene: &Arc<Scene>, holds: impl Fn(&Log) -> bool) -> usize {
    (1..=10).filter(|&seed| holds(&Log::of(&mut world(scene, seed), 70.0))).count()
}

fn did(log: &Log, who: &str, what: &str) -> bool {
    log.when(who, what).is_some()
}

fn mood(world: &World, name: &str) -> String {
    let mood = world.traits(world.scene().person(name).unwrap()).find(|held| held.0 == "mood").unwrap().1;
    if let TraitValue::Name(mood) = mood { mood.into() } else { panic!() }
}

fn number(world: &World, person: u32, name: &str) -> f32 {
    if let TraitValue::Number(value) = world.traits(person).find(|held| held.0 == name).unwrap().1 {
        value
    } else {
        panic!()
    }
}

fn gap(world: &World, a: &str, b: &str) -> f64 {
    let (a, b) = (position(world, a), position(world, b));
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn street(length: f64, width: f64, rest: &str, others: &[(&str, &str)]) -> Arc<Scene> {
    let exits =
        exit("west", &rectangle(0.0, 0.0, 1.0, width)) + &exit("east", &rectangle(length - 1.0, 0.0, length, width));
    scene(&rectangle(0.0, 0.0, length, width), &format!("{rest}\n{exits}"), others)
}

fn cast(length: f64, width: f64, people: &str, rest: &str) -> Arc<Scene> {
    street(length, width, &format!("{rest}\n[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\n"), &[("cast.csv", people)])
}

#[test]
fn figure_8_4_refused_and_then_persuaded() {
    let persuaded = |log: &Log| {
        log.when("lisa", "accept no") < log.when("lisa", "accept yes")
            && did(log, "lisa", "accept no")
            && did(log, "jane", "doing walking together")
    };
    assert!(how_often(&example("persuaded", &[], &[]), persuaded) >= 9);
    assert_eq!(
        how_often(&example("persuaded", &[("lisa", "social", "0.1")], &[]), |log| did(log, "lisa", "accept yes")),
        0
    );
    assert_eq!(
        how_often(&example("persuaded", &[("lisa", "desire_to_partner", "0.9")], &[]), |log| did(
            log,
            "lisa",
            "accept no"
        )),
        0
    );
    let asks_once = |log: &Log| log.all("said walk_together").count() == 1 && !did(log, "lisa", "accept yes");
    assert!(how_often(&example("persuaded", &[("jane", "persistent", "0.1")], &[]), asks_once) >= 9);
}

#[test]
fn figure_8_5_shunned_until_he_gives_up() {
    let gives_up = |log: &Log| {
        log.all("said refusal").count() >= 3
            && did(log, "tom", "doing giving up")
            && !did(log, "tom", "doing walking together")
    };
    assert!(how_often(&example("shunned", &[], &[]), gives_up) >= 9);
    assert!(
        how_often(&example("shunned", &[("mia", "likes_strangers", "0.9")], &[]), |log| did(
            log,
            "tom",
            "doing walking together"
        )) >= 9
    );
    assert_eq!(
        how_often(&example("shunned", &[("tom", "likes_strangers", "0.3")], &[]), |log| did(
            log,
            "tom",
            "said walk_together"
        )),
        0
    );

    let mut world = world(&example("shunned", &[], &[]), 1);
    run_checked(&mut world, 30.0);
    assert_eq!([mood(&world, "tom"), mood(&world, "mia")], ["depressed", "neutral"]);
}

#[test]
fn figure_8_6_meet_chat_and_walk_on() {
    let chat = |log: &Log| did(log, "ann", "doing chatting") && did(log, "beth", "doing chatting");
    let walk_on = |log: &Log| log.all("doing walking together").count() > 0;
    let usual = how_often(&example("chat", &[], &[]), |log| chat(log) && did(log, "ann", "doing walking together"));
    assert!(usual >= 7, "{usual}");
    let busy = example("chat", &[("ann", "desire_to_partner", "0.1")], &[]);
    assert!(how_often(&busy, chat) >= 7 && how_often(&busy, walk_on) == 0);
    // A chat needs both.
    assert_eq!(
        how_often(&example("chat", &[("beth", "desire_to_chat", "0")], &[]), |log| log.all("doing chatting").count()
            > 0),
        0
    );
}

#[test]
fn a_wave_that_is_not_returned_comes_of_a_misreading() {
    let mut world = world(&example("unreturned", &[], &["perception.noise=0"]), 1);
    let mut told = Vec::new();
    run_watched(&mut world, 20.0, |world| {
        told.extend(world.journal().notes.iter().filter(|note| note.person == 0).filter_map(|note| match note.kind {
            NoteKind::Misread { believed, truth, .. } => {
                Some(format!("{} for {}", world.text(believed), world.text(truth)))
            }
            NoteKind::Doing { activity, .. } if world.text(activity) == "waving" => Some("waving".into()),
            NoteKind::GaveUp { reason, .. } => Some(world.reason(reason).into()),
            _ => None,
        }));
    });
    assert_eq!(told, ["greet for ignore", "waving", "the wave was not returned"]);
    let both = |log: &Log| did(log, "ben", "doing waving") && did(log, "carl", "doing waving");
    assert!(
        how_often(&example("unreturned", &[("carl", "desire_to_greet", "1"), ("carl", "haste", "0.3")], &[]), both)
            >= 8
    );
}

#[test]
fn two_who_step_to_the_same_side_always_get_past() {
    let (mut dances, mut slowest) = (0, 0.0f64);
    for (width, noise) in [(10.0, 0.1), (10.0, 0.5), (1.4, 0.1), (1.4, 0.5)] {
        for offset in [0.0, 0.1, 0.16, 0.2, 0.3] {
            let people =
                format!("id,x,y,goal,speed\na,3,{},east,1.3\nb,13,{},west,1.3", width / 2.0, width / 2.0 - offset);
            let scene = cast(16.0, width, &people, &format!("perception.noise = {noise}"));
            for seed in 1..=25 {
                let (mut world, mut danced) = (world(&scene, seed), false);
                let summary = run_watched(&mut world, 30.0, |world| {
                    danced |= world.journal().notes.iter().any(|note| matches!(note.kind, NoteKind::Danced { .. }))
                });
                dances += usize::from(danced);
                slowest = slowest.max(summary.cleared_s.unwrap_or(f64::MAX));
            }
        }
    }
    println!("{dances} dances in 500; slowest {slowest} s");
    // Alone, each would take 9.5 s.
    assert!(dances > 10 && slowest < 14.0, "{dances}, {slowest}");
}

#[test]
fn a_third_joins_a_conversation_and_the_circle_opens() {
    let mut world = world(&example("circle", &[], &["perception.noise=0"]), 1);
    let (mut as_two, mut as_three, mut through) = (None, None, 0);
    run_watched(&mut world, 45.0, |world| {
        let talking = |name| {
            world.people().any(|state| {
                state.person == world.scene().person(name).unwrap()
                    && state.activity == "chatting"
                    && state.velocity == [0.0; 2]
            })
        };
        match [talking("ann"), talking("beth"), talking("cleo")] {
            [true, true, false] if world.companions(0).count() == 1 => {
                as_two = as_two.or(Some(gap(world, "ann", "beth")))
            }
            [true, true, true] => {
                as_three = Some([gap(world, "ann", "beth"), gap(world, "beth", "cleo"), gap(world, "cleo", "ann")]);
                let middle = [0, 1].map(|axis| {
                    ["ann", "beth", "cleo"].iter().map(|name| position(world, name)[axis]).sum::<f64>() / 3.0
                });
                through += world
                    .people()
                    .filter(|state| {
                        state.person > 2 && (state.position[0] - middle[0]).hypot(state.position[1] - middle[1]) < 0.7
                    })
                    .count();
            }
            _ => {}
        }
    });
    println!("{as_two:?} {as_three:?}");
    assert!(
        (0.7..1.7).contains(&as_two.unwrap())
            && as_three.unwrap().iter().all(|gap| (0.7..1.7).contains(gap))
            && through == 0
    );
}

/// The mean extent of a party of three across its way and along it, while it is in the middle of the street.
fn shape(width: f64, others: usize) -> [f64; 2] {
    let people = "id,x,y,goal,group,speed\na,3,Y,east,g,1.2\nb,3.7,Y,east,g,1.4\nc,4.4,Y,east,g,1.3"
        .replace('Y', &(width / 2.0).to_string());
    let crowd = format!("[[crowd]]\nname = 'others'\ncount = {others}\ngoal = 'east'\ntraits.speed = 1.2\n");
    let (mut sums, mut count) = ([0.0; 2], 0.0);
    for seed in 1..=3 {
        let scene = street(
            70.0,
            width,
            &format!("[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\n{crowd}"),
            &[("cast.csv", &people)],
        );
        run_watched(&mut world(&scene, seed), 30.0, |world| {
            if world.time() > 12.0 {
                let along = |axis: usize| ["a", "b", "c"].map(|name| position(world, name)[axis]);
                let extent = |values: [f64; 3]| {
                    values.into_iter().fold(f64::MIN, f64::max) - values.into_iter().fold(f64::MAX, f64::min)
                };
                (sums, count) = ([sums[0] + extent(along(1)), sums[1] + extent(along(0))], count + 1.0);
            }
        });
    }
    sums.map(|sum| sum / count)
}

#[test]
fn a_group_walks_abreast_and_folds_into_a_v_or_a_file() {
    let [open, crowd, crush, passage] = [shape(10.0, 0), shape(10.0, 350), shape(10.0, 1100), shape(1.1, 0)];
    println!("{open:.2?} {crowd:.2?} {crush:.2?} {passage:.2?}");
    assert!(open[0] > 1.4 && open[1] < 0.15);
    assert!(crowd[0] < open[0] && crowd[1] > open[1] + 0.15);
    assert!(crush[1] > crush[0] && passage[0] < 0.3 && passage[1] > 1.2);
}

#[test]
fn groups_come_in_together_and_arrive_together_by_the_same_exit() {
    let rest = "[[crowd]]\nname = 'c'\nrate = 2\ncount = 120\ngoal = ['west', 'east']\nchoose = 'random'\ngroups = { 1 = 2, 2 = 3, 3 = 2, 5 = 1 }\n";
    let mut world = world(&street(60.0, 12.0, rest, &[]), 1);
    let mut left = vec![None; 120];
    run_watched(&mut world, 200.0, |world| {
        for note in &world.journal().notes {
            if let NoteKind::Left { exit } = note.kind {
                left[note.person as usize] = Some((exit, world.time()));
            }
        }
    });
    let pairs: Vec<_> =
        (0..120).flat_map(|person| world.acquaintances(person).map(move |(other, _)| (person, other))).collect();
    assert!(pairs.len() > 100);
    for (a, b) in pairs {
        let (a, b) = (left[a as usize].unwrap(), left[b as usize].unwrap());
        // The bound is that of NIST's technical note 1822.
        assert!(a.0 == b.0 && (a.1 - b.1).abs() < 10.0, "{a:?}, {b:?}");
    }
}

#[test]
fn a_group_waits_for_one_who_has_stopped() {
    let direction = "[[direction]]\nsay = 'b, wait for 20 seconds'\nat = 3\n";
    let mut world = world(&cast(50.0, 8.0, "id,x,y,goal,group\na,3,4,east,1\nb,3,4.8,east,1", direction), 1);
    let log = Log::of(&mut world, 22.0);
    assert!(did(&log, "a", "doing waiting for the group") && gap(&world, "a", "b") < 9.0);
    run_checked(&mut world, 38.0);
    assert!(gap(&world, "a", "b") < 1.2);
}

#[test]
fn someone_with_another_goal_parts_from_a_leader_who_stays() {
    let mut world = world(&cast(50.0, 8.0, "id,x,y,goal,group\na,3,4,,1\nb,3,4.8,east,1", ""), 1);
    assert_eq!(run_checked(&mut world, 90.0).arrived, 1);
}

#[test]
fn a_group_of_zero_means_alone_however_the_number_is_written() {
    for alone in ["0", "0.0", "-1.0"] {
        let people = format!("id,x,y,goal,group\na,25,4,east,{alone}\nb,25,4.8,west,{alone}");
        let log = Log::of(&mut world(&cast(50.0, 8.0, &people, ""), 1), 5.0);
        assert!(!did(&log, "b", "doing walking with the group"), "{alone}");
    }
}

#[test]
fn others_go_round_a_group_and_not_through_it() {
    let splits = |group: &str| {
        let tries = (0..9).map(|step| 4.4 + 0.15 * f64::from(step));
        let is_between = |y: f64| {
            let people = format!(
                "id,x,y,goal,group,speed\na,3,4.3,east,{group},1.2\nb,3,5.7,east,{group},1.2\nc,3,5,east,{group},1.2\nx,27,{y},west,,1.3"
            );
            let (mut world, mut between) = (world(&cast(30.0, 10.0, &people, ""), 1), false);
            run_watched(&mut world, 14.0, |world| {
                let [a, b, x] = ["a", "b", "x"].map(|name| position(world, name));
                between |= (x[0] - a[0]).abs() < 0.2 && (a[1]..b[1]).contains(&x[1]);
            });
            between
        };
        tries.filter(|&y| is_between(y)).count()
    };
    assert!(splits("g") == 0 && splits("") > 3, "{} and {}", splits("g"), splits(""));
}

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

fn town(rest: &str, others: &[(&str, &str)]) -> Arc<Scene> {
    let crowd = "[[crowd]]\nname = 'c'\ncount = 150\ngoal = ['west', 'east']\nchoose = 'random'\nacquaintances = 30\n";
    street(150.0, 14.0, &format!("{rest}\n{crowd}"), others)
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
fn a_drawn_network_has_the_size_asked_for_and_friends_in_common() {
    let world = world(
        &street(
            100.0,
            50.0,
            "[[crowd]]\nname = 'c'\ncount = 2000\nacquaintances = 15\nliking = { min = 0.6, max = 0.8 }",
            &[],
        ),
        1,
    );
    let known = |person| world.acquaintances(person).map(|(other, _)| other);
    let ties: Vec<_> = (0..2000)
        .flat_map(|person| world.acquaintances(person).map(move |(other, liking)| (person, other, liking)))
        .collect();
    assert!((14.5..15.5).contains(&(ties.len() as f64 / 2000.0)));
    assert!(
        ties.iter().all(|&(a, b, liking)| a != b && known(b).any(|back| back == a) && (0.5..=0.9).contains(&liking))
    );
    let closed = ties.iter().filter(|&&(a, b, _)| known(a).any(|third| known(b).any(|same| same == third))).count();
    assert!(closed > ties.len() * 2 / 3);
}

#[test]
fn ties_come_from_the_scene_and_from_a_spreadsheet() {
    let people = "id,x,y\nann,2,2\nbo,4,2\ncy,6,2";
    let with = |sheet: &str| {
        load(files(
            &rectangle(0.0, 0.0, 9.0, 9.0),
            "ties = 'ties.csv'\ntie = [{ between = ['ann', 'bo'], liking = [0.9, 0.2] }]\ncrowd = [{ name = 'c', people = 'c.csv' }]",
            &[("c.csv", people), ("ties.csv", sheet)],
        ))
    };
    for sheet in [
        "person,knows,liking\ncy,ann,0.4\ncy,bo,\nbo,cy,0.1",
        "Our ties\r\n Person ;KNOWS;Liking\r\n\r\ncy; ann ;0,4\r\ncy;bo;\r\nbo;cy;0,1\r\n;;\r\n",
    ] {
        let world = world(&with(sheet).unwrap(), 1);
        let all: Vec<Vec<_>> = (0..3).map(|person| world.acquaintances(person).collect()).collect();
        assert_eq!(all, [[(1, 0.9), (2, 0.4)], [(0, 0.2), (2, 0.1)], [(0, 0.4), (1, 0.7)]]);
    }
    let refusal = with("person,knows,liking\nann,cz,0.5\nann,ann,\nbo,cy,7").err().unwrap().to_string();
    for part in ["ties.csv:2", "cy", "both sides", "ties.csv:4", "from 0 to 1"] {
        assert!(refusal.contains(part), "{refusal}");
    }
}

#[test]
fn the_big_five_shift_the_traits_that_a_scene_leaves_open() {
    let mean = |traits: &str, name: &str| {
        let world =
            world(&street(40.0, 20.0, &format!("[[crowd]]\nname = 'c'\ncount = 200\ntraits = {{ {traits} }}"), &[]), 1);
        (0..200).map(|person| number(&world, person, name)).sum::<f32>() / 200.0
    };
    for (factor, name, sign) in [
        ("extraversion", "social", 1.0),
        ("agreeableness", "caring", 1.0),
        ("neuroticism", "courage", -1.0),
        ("conscientiousness", "persistent", 1.0),
        ("openness", "flexible", 1.0),
    ] {
        assert!(sign * (mean(&format!("{factor} = 1"), name) - mean("", name)) > 0.2, "{factor}");
    }
    assert!((mean("extraversion = 1, social = 0.25", "social") - 0.25).abs() < 1e-4);
}

fn response(traits: &str, rest: &str, others: &[(&str, &str)]) -> Vec<String> {
    let people = "id,x,y,heading,age,gender\npatient,5,5,0,20,female\nann,9,4,3,,\nbo,9,6,3,,";
    let rest = format!(
        "{rest}\n[[crowd]]\nname = 'c'\npeople = 'c.csv'\ntraits = {{ caring = 1, {traits} }}\n[[event]]\nkind = 'collapse'\nat = 0\nperson = 'patient'"
    );
    let log = Log::of(&mut world(&street(20.0, 10.0, &rest, &[&[("c.csv", people)], others].concat()), 1), 6.0);
    let choice = |who| {
        log.by(who)
            .into_iter()
            .find(|what| what.starts_with("respond") || what.starts_with("contrary"))
            .unwrap()
            .to_owned()
    };
    vec![choice("ann"), choice("bo")]
}

#[test]
fn mood_feeds_the_emergency_decision() {
    let choice = |mood: &str| {
        response(&format!("helpful = 0.7, courage = 0.45, mood = '{mood}', mood_strength = 1"), "", &[]).remove(0)
    };
    assert_eq!(["depressed", "neutral", "happy"].map(choice), ["respond ignore", "respond observe", "respond run"]);
}

#[test]
fn the_contrary_character_of_6_1_2_has_tables_of_their_own() {
    let contrary = shipped_network("respond").unwrap().text().replace("[-10, 2, 8]", "[8, 2, -10]");
    let tables = "tables = [{ who = 'bo', network = 'respond', file = 'contrary.toml' }]";
    assert_eq!(
        response("helpful = 1, courage = 1", tables, &[("contrary.toml", &contrary)]),
        ["respond run", "contrary ignore"]
    );

    let rest = format!("{tables}\ncrowd = [{{ name = 'bo', count = 1 }}]");
    let other =
        load(files(&rectangle(0.0, 0.0, 9.0, 9.0), &rest, &[("contrary.toml", &contrary.replace("strong", "brave"))]));
    assert!(other.err().unwrap().to_string().contains("does not have `courage` as `respond` does"));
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

#[test]
fn company_is_the_same_at_any_thread_count_and_across_a_save() {
    let crowd = "[[crowd]]\nname = 'c'\ncount = 1500\ngoal = ['west', 'east']\nchoose = 'random'\nacquaintances = 60\ngroups = { 1 = 3, 2 = 1, 4 = 1 }\ntraits.desire_to_chat = 0.9\n";
    let scene = street(150.0, 60.0, crowd, &[]);
    let mut unbroken = world(&scene, 1);
    let summary = run_checked(&mut unbroken, 25.0);
    assert!(summary.consults["accept"] > 0 && unbroken.people().any(|state| state.activity == "chatting"));
    let mut broken = World::new(scene.clone(), 1, &Options::default()).unwrap();
    for (seconds, threads) in [(7.3, 2), (13.1, 8), (19.9, 1), (25.0, 1)] {
        while !broken.is_over(seconds) {
            broken.step();
        }
        let mut bytes = Vec::new();
        broken.save(&mut bytes).unwrap();
        broken = World::load(scene.clone(), &bytes[..], &Options { threads, ..Options::default() }).unwrap();
    }
    assert_eq!(broken.digest(), unbroken.digest());
}
