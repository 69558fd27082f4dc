//! Scenes and library files as authors write them.

mod common;

use common::{Log, exit, files, load, position, rectangle, scene, world};
use passerby_action::{Channels, PrimitiveRun, Progress, Type};
use passerby_sim::{Doer, Files, Registry, Scene, TraitValue};

const SPLIT: &str = "MULTIPOLYGON (((0 0, 10 0, 10 10, 0 10, 0 0)), ((11 0, 20 0, 20 10, 11 10, 11 0)))";

fn refusal(plan: &str, rest: &str, others: &[(&str, &str)]) -> String {
    load(files(plan, rest, others)).err().map_or("accepted".into(), |problems| problems.to_string())
}

#[test]
fn mistakes_in_a_scene_are_refused_with_line_cause_and_suggestion() {
    let crowd = |rest: &str| {
        format!("[[crowd]]\nname = 'c'\ncount = 5\n{rest}\n{}", exit("east", &rectangle(9.0, 0.0, 10.0, 10.0)))
    };
    for (rest, expected) in [
        (
            crowd("goal = 'eats'"),
            "scene.toml:4: there is no place called `eats`\n    | goal = 'eats'\n    did you mean `east`?",
        ),
        (crowd("gaol = 'east'"), "did you mean `goal`?"),
        (crowd("traits = { helpfull = 1 }"), "did you mean `helpful`?"),
        (crowd("traits = { helpful = 1.5 }"), "scene.toml:4: `helpful` must be from 0 to 1, but is 1.5"),
        (crowd("traits = { speed = { mean = nan, sd = 1 } }"), "must be from 0.1 to 4.5"),
        (crowd("traits = { speed = { mean = 1 } }"), "needs `mean` and `sd`"),
        (crowd("from = 'east'"), "nobody starts in an exit"),
        (crowd("behaviours = ['emergancy']"), "did you mean `emergency`?"),
        (crowd("[[event]]\nkind = 'colapse'\nat = 1"), "did you mean `collapse`?"),
        (crowd("[[event]]\nkind = 'collapse'\nat = -1"), "scene.toml:6: `at` must be from 0"),
        (crowd("[[event]]\nkind = 'collapse'\nat = 1\nperson = 'c-6'"), "there is no person called `c-6`"),
        (crowd("").replace("count = 5", "count = 99999999999"), "at most 5000000 people"),
        (exit("out", &rectangle(30.0, 0.0, 31.0, 1.0)), "nobody can stand in `out`"),
        ("format = 2".into(), "this file has format 2"),
        ("library = ['lost.toml']".into(), "scene.toml:1: nowhere/lost.toml: cannot be read"),
    ] {
        let refusal = refusal(&rectangle(0.0, 0.0, 10.0, 10.0), &rest, &[]);
        assert!(refusal.contains(expected), "{rest}\n{refusal}");
    }
}

#[test]
fn an_unreachable_goal_is_an_error_at_load() {
    let east = exit("east", &rectangle(19.0, 0.0, 20.0, 10.0));
    let west = format!("[[place]]\nname = 'west'\narea = '{}'\n", rectangle(0.0, 0.0, 5.0, 5.0));
    let crowd = |rest: &str| format!("{east}{west}[[crowd]]\nname = 'c'\ngoal = 'east'\n{rest}");
    assert!(
        refusal(SPLIT, &crowd("count = 1\nfrom = 'west'"), &[])
            .contains("`east` cannot be reached from where `c` starts")
    );
    assert!(refusal(SPLIT, &crowd("count = 1"), &[]).contains("no goal can be reached from 93 m²"));
    let refused = refusal(SPLIT, &crowd("people = 'p.csv'"), &[("p.csv", "id,x,y\na,15,5\nb,5,5\nc,10.5,5\na,16,5")]);
    for expected in [
        "p.csv:3: this person's goal cannot be reached",
        "p.csv:4: (10.5 5) is outside",
        "p.csv:5: the id `a` is used twice",
    ] {
        assert!(refused.contains(expected), "{refused}");
    }
}

#[test]
fn all_the_mistakes_of_a_people_file_come_together() {
    let rest = exit("east", &rectangle(9.0, 0.0, 10.0, 10.0)) + "[[crowd]]\nname = 'c'\npeople = 'p.csv'";
    let people = "id,x,y,hsate,heading,goal\nann,one,2,0.5,90,eats\nbo,30,4,,,";
    let refused = refusal(&rectangle(0.0, 0.0, 10.0, 10.0), &rest, &[("p.csv", people)]);
    for expected in
        ["p.csv:1: unknown column `hsate`", "p.csv:2: `one`", "in radians", "`east`?", "p.csv:3: (30 4) is outside"]
    {
        assert!(refused.contains(expected), "{refused}");
    }
    assert_eq!(refused.matches("p.csv:").count(), 5, "{refused}");
}

#[test]
fn a_people_file_from_a_spreadsheet_reads_as_the_clean_one() {
    let rest = exit("east", &rectangle(9.0, 0.0, 10.0, 10.0))
        + "[[crowd]]\nname = 'c'\npeople = 'p.csv'\ntraits = { haste = 0.25 }";
    let outcome = |people: &str| {
        let mut world = world(&scene(&rectangle(0.0, 0.0, 10.0, 10.0), &rest, &[("p.csv", people)]), 1);
        Log::of(&mut world, 3.0);
        assert!(world.traits(1).any(|found| found == ("haste", TraitValue::Number(0.25))));
        (world.digest(), format!("{:?}", world.traits(0).collect::<Vec<_>>()))
    };
    assert_eq!(
        outcome(
            "Cast;;\r\n\r\nID; X; Y; Entry time; Goal; Gender; Haste\r\nann; 1,5; 2; 0,5; East; F; 0,9\r\n;;\r\nbo;3;4\r\n"
        ),
        outcome("id,x,y,entry_time,goal,gender,haste\nann,1.5,2,0.5,east,female,0.9\nbo,3,4,,,,")
    );
}

#[test]
fn traits_follow_their_distributions_within_three_deviations_and_their_range() {
    let rest = "[[crowd]]\nname = 'c'\ncount = 4000\nentry_time = 9\ntraits = { speed = { mean = 1.34, sd = 0.26 }, caring = { mean = 0.9, sd = 0.3 } }";
    let world = world(&scene(&rectangle(0.0, 0.0, 10.0, 10.0), rest, &[]), 1);
    let values = |name: &str| -> Vec<f32> {
        let of = |person| {
            world.traits(person).find_map(|(found, value)| {
                if let (true, TraitValue::Number(value)) = (found == name, value) { Some(value) } else { None }
            })
        };
        (0..4000).filter_map(of).collect()
    };
    let speeds = values("speed");
    let mean = speeds.iter().sum::<f32>() / 4000.0;
    let deviation = (speeds.iter().map(|speed| (speed - mean).powi(2)).sum::<f32>() / 4000.0).sqrt();
    assert!((mean - 1.34).abs() < 0.015 && (deviation - 0.257).abs() < 0.01, "{mean} {deviation}");
    assert!(
        speeds.iter().all(|speed| (speed - 1.34).abs() <= 0.7801)
            && values("caring").iter().all(|&caring| caring < 1.0)
    );
}

#[test]
fn an_assignment_reaches_list_items_by_name() {
    let mut files = Files::open("station").unwrap();
    assert!(files.set("crowd.comuters.count=1").unwrap_err().to_string().contains("did you mean `commuters`?"));
    files.set("crowd.commuters.count=7").unwrap();
    files.set("crowd.commuters.traits.role=tourist").unwrap();
    let world = world(&load(files).unwrap(), 1);
    assert_eq!(world.scene().members().iter().filter(|member| member.name.starts_with("commuters")).count(), 7);
    assert!(world.traits(0).any(|found| found == ("role", TraitValue::Name("tourist"))));
}

#[test]
fn a_scene_can_replace_a_shipped_network() {
    let contrary = passerby_sim::shipped_network("respond").unwrap().text().replace("[-10, 2, 8]", "[99, 2, -10]");
    let rest = "networks.respond = 'mine.toml'\n[[crowd]]\nname = 'c'\ncount = 9\ntraits = { helpful = 1, courage = 1, caring = 1 }\n[[event]]\nkind = 'collapse'\nat = 1";
    let log = Log::of(&mut world(&scene(&rectangle(0.0, 0.0, 4.0, 4.0), rest, &[("mine.toml", &contrary)]), 1), 10.0);
    assert_eq!(log.all("respond ignore").count(), 8);
}

#[test]
fn reading_another_mind_and_misnaming_a_state_are_errors_at_load() {
    let behaviour = |consult: &str| {
        format!(
            "[consult.respond]\nask = 'response'\n{consult}\n[role.r]\nnotices = 'x'\nurgency = 1\nstate.s.enter = 'consult respond'"
        )
    };
    for (consult, expected) in [
        ("prior.helpful = 'source.helpful'", "b.toml:3: `helpful` is in another person's mind"),
        ("evidence.courage = \"'strnog'\"", "did you mean `strong`?"),
        ("prior.helpfull = 0.5", "did you mean `helpful`?"),
    ] {
        let refusal =
            refusal(&rectangle(0.0, 0.0, 4.0, 4.0), "library = ['b.toml']", &[("b.toml", &behaviour(consult))]);
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_program_can_add_cues_and_primitives_and_the_view_has_seven_sectors() {
    let mut registry = Registry::standard();
    registry.add_cue("northing", &[], Type::Number, |view, _| Some(view.here()?.at.y.into()));
    registry.add_primitive("vanish", &[], Channels::LEGS, |doer: &mut Doer, _: &mut PrimitiveRun| {
        doer.leave();
        Progress::Done
    });
    // Only `a` is in the north, with someone at their left shoulder and nobody on the right.
    let behaviour = "[role.shy]\nwhen = 'northing() > 0 and occupancy(1) >= 10 and occupancy(7) == 0'\nurgency = 1\nstate.s.do = ['vanish']";
    let people = "id,x,y,heading\na,10,15,0\nb,10.05,15.4,0\nc,10,5,0\nd,10.05,5.4,0";
    let rest = "library = ['shy.toml']\n[[crowd]]\nname = 'c'\npeople = 'p.csv'";
    let scene = Scene::load(
        files(&rectangle(0.0, 0.0, 20.0, 20.0), rest, &[("shy.toml", behaviour), ("p.csv", people)]),
        registry,
    )
    .unwrap();
    let mut world = world(&scene.into(), 1);
    Log::of(&mut world, 1.0);
    assert_eq!((world.people().len(), position(&world, "c")), (3, [10.0, 5.0]));
    assert!(world.people().all(|state| state.person != 0));
}

#[test]
fn a_behaviour_builds_up_an_impression_over_time_and_can_name_a_network_of_any_format() {
    let network = "[chance.shifty]\nstates = ['yes', 'no']\nprior = [0.05, 0.95]\nprevious = 'shifty'\n\
        [chance.loiters]\nstates = ['yes', 'no']\ngiven = ['shifty']\ntable = { yes = [0.8, 0.2], no = [0.4, 0.6] }";
    let bif =
        "network n {}\nvariable alarm { type discrete [2] { yes, no }; }\nprobability (alarm) { table 0.5, 0.5; }";
    let behaviour = "consult.suspect = { network = 'suspect.toml', ask = 'shifty', evidence.loiters = true }\n\
        consult.act = { network = 'act.bif', ask = 'alarm', prior.alarm = 'suspect' }\n\
        [role.guard]\nurgency = 1\n\
        state.watch = { enter = ['consult suspect', 'consult act'], do = ['wait(1)'], then = 'watch' }";
    let others = [("b.toml", behaviour), ("suspect.toml", network), ("act.bif", bif)];
    let scene =
        scene(&rectangle(0.0, 0.0, 4.0, 4.0), "library = ['b.toml']\n[[crowd]]\nname = 'c'\ncount = 1", &others);
    // Each look doubles odds of 1 to 19, so the fifth tips them.
    let log = Log::of(&mut world(&scene, 1), 10.0);
    assert_eq!([log.when("c-1", "suspect yes"), log.when("c-1", "act yes")], [Some(4.0); 2]);
}

#[test]
fn a_footer_is_no_person_and_a_column_of_remarks_is_passed_over() {
    let read = |people: &str| {
        refusal(&rectangle(0.0, 0.0, 10.0, 10.0), "[[crowd]]\nname = 'c'\npeople = 'p.csv'", &[("p.csv", people)])
    };
    assert!(read("id,x,y\na,1,1\nExported on Monday").contains("p.csv:3: the row `Exported on Monday` stops before"));
    assert!(read("id,x,y\na,1,1\nTotal: 1,,").contains("p.csv:3: the row `Total: 1` looks like a total"));
    assert_eq!(read("id,x,y,# remarks\na,1,1,limps\nb,,"), "accepted");
}
