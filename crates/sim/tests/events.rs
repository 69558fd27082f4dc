//! Smart events, message boards, priming, and the four kinds of action.

mod common;

use std::sync::Arc;

use common::stage::Deeds;
use common::{Log, exit, files, load, open, position, rectangle, run_checked, run_watched, scene, world};
use passerby_sim::{EventSummary, NoteKind, Options, Primer, Scene, Unheeded, World};

fn place(name: &str, category: &str, [x0, y0, x1, y1]: [f64; 4]) -> String {
    format!("[[place]]\nname = '{name}'\ntype = '{category}'\narea = '{}'\n", rectangle(x0, y0, x1, y1))
}

fn object(name: &str, kind: &str, [x, y]: [f64; 2]) -> String {
    format!("[[object]]\nname = '{name}'\nkind = '{kind}'\nat = [{x}, {y}]\n")
}

/// A hall of 60 x 20 m with a library file of its own, and people.
fn hall(rest: &str, library: &str, people: &str) -> Arc<Scene> {
    let rest = format!("library = ['own.toml']\n{rest}\n[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\n");
    scene(&rectangle(0.0, 0.0, 60.0, 20.0), &rest, &[("own.toml", library), ("cast.csv", people)])
}

fn run(world: &mut World, seconds: f64) -> &mut World {
    run_checked(world, seconds);
    world
}

fn response(world: &World, name: &str) -> String {
    world.response(world.scene().person(name).unwrap()).map_or("", |response| response.1).to_owned()
}

fn primed(world: &World, name: &str) -> String {
    world.primed(world.scene().person(name).unwrap()).unwrap_or("").to_owned()
}

fn notes(world: &mut World, seconds: f64) -> Vec<(String, NoteKind)> {
    let mut notes = Vec::new();
    while !world.is_over(seconds) {
        world.step();
        notes.extend(
            world
                .journal()
                .notes
                .iter()
                .map(|note| (world.scene().members()[note.person as usize].name.clone(), note.kind)),
        );
    }
    notes
}

fn stages(event: &EventSummary) -> Vec<&str> {
    event.stages.iter().map(|stage| stage.name.as_str()).collect()
}

#[test]
fn every_cell_of_table_2() {
    const DOUSE: &str = "pour_water smother";
    let table = [
        ("child", ["stare", "follow_calmly", "follow_in_panic"]),
        ("adult", [DOUSE, "extinguish", "lead_away"]),
        ("elder", [DOUSE, "call_police lead_away", "follow_calmly"]),
        ("firefighter", ["smother", "extinguish", "fight_fire"]),
        ("policeman", ["smother", "extinguish", "manage_crowd"]),
        ("teacher", [DOUSE, "extinguish", "lead_away"]),
        ("student", ["stare", "follow_calmly", "follow_calmly"]),
        ("mother", [DOUSE, "lead_away", "lead_away"]),
        ("father", [DOUSE, "lead_away", "lead_away"]),
        ("daughter", ["stare", "follow_calmly", "follow_in_panic"]),
        ("son", ["stare", "follow_calmly", "follow_in_panic"]),
        ("", [DOUSE, "extinguish", "lead_away"]),
    ];
    const EACH: usize = 60;
    let people: String = table
        .iter()
        .flat_map(|(identity, _)| (0..EACH).map(move |n| format!("{identity}-{n},,,{identity}\n")))
        .collect();
    for (column, stage) in ["small", "medium", "large"].into_iter().enumerate() {
        // The same fire, but that it starts in this stage.
        let others = ["small", "medium", "large", "lost"].into_iter().filter(|&other| other != stage);
        let states: String = [stage]
            .into_iter()
            .chain(others)
            .map(|state| format!("state.{state}.next = [{{ after = 99, to = 'end' }}]\n"))
            .collect();
        let rest = "message_board = [{ name = 'hall', covers = 'ground' }]\nevent = [{ kind = 'drill', at = 1, position = [30, 10] }]";
        let mut world = world(
            &hall(rest, &format!("[event.drill]\nextends = 'fire'\n{states}"), &format!("id,x,y,primed\n{people}")),
            1,
        );
        let mut chosen = vec![String::new(); EACH * table.len()];
        run_watched(&mut world, 1.1, |world| {
            for note in &world.journal().notes {
                if let NoteKind::TookUp { response, .. } = note.kind {
                    chosen[note.person as usize] = world.verb_name(passerby_action::Verb::Action(response)).to_owned();
                }
            }
        });
        for ((identity, row), chosen) in table.iter().zip(chosen.chunks(EACH)) {
            let counts: Vec<usize> =
                row[column].split(' ').map(|option| chosen.iter().filter(|choice| *choice == option).count()).collect();
            assert!(
                counts.iter().sum::<usize>() == EACH && counts.iter().all(|&count| count >= EACH / 4),
                "{identity}, {stage}: {chosen:?}"
            );
        }
    }
}

#[test]
fn the_priming_column_of_table_2() {
    let rest = place("room", "classroom", [0.0, 0.0, 6.0, 20.0])
        + &place("house", "", [10.0, 0.0, 16.0, 20.0])
        + &place("depot", "", [20.0, 0.0, 26.0, 20.0])
        + "[[event]]\nkind = 'fire'\nat = 3\nposition = [55, 18]\n";
    let people = "id,x,y,role,age,gender,identities,primed,workplace,home,child,group
        teacher,2,2,teacher,,,,,,,,
        student,2,5,student,,,,,,,,
        visitor,2,8,,,,,,,,,
        mum,12,2,,,female,,,,house,girl,
        girl,12,9,,,female,,,,house,,
        fighter,22,2,firefighter,,,,,depot,,,
        bobby,22,5,officer,,,,,depot,,,
        caller,22,8,teacher,,,,,room,,,
        dad,30,2,teacher,,male,,teacher,,,boy,1
        boy,30,3,,,male,,,,,,1
        miss,34,2,teacher,,,,teacher,,,,2
        pupil,34,3,student,,,,,,,,2
        sir,34,8,teacher,,,,,,,,3
        swot,34,9,student,,,,student,,,,3
        grown,38,2,,40,,,adult,,,,4
        kid,38,3,,8,,,,,,,4
        gran,38,4,,80,,,,,,,4
        off_duty,52,14,,,,firefighter|son,son,,,,
        constable,52,17,officer,,,,,,,,";
    let mut world = world(&hall(&rest, "", people), 1);
    let all = |world: &World| {
        world.scene().members().iter().map(|member| primed(world, &member.name)).collect::<Vec<_>>().join(",")
    };
    let before = "teacher,student,,mother,daughter,firefighter,policeman,,father,son,teacher,student,teacher,student,adult,child,elder,";
    assert_eq!(all(run(&mut world, 2.0)), format!("{before}son,"));
    assert_eq!(all(run(&mut world, 4.0)), format!("{before}firefighter,policeman"));
}

/// The six people of section 5, on a floor so long that nothing is fetched in time.
fn six() -> Arc<Scene> {
    let rest = place("school", "", [0.0, 0.0, 300.0, 10.0])
        + &place("class", "classroom", [140.0, 0.0, 150.0, 10.0])
        + &place("yard", "assembly", [0.0, 14.0, 20.0, 30.0])
        + &place("door", "entrance", [200.0, 12.0, 204.0, 16.0])
        + &place("firehouse", "", [330.0, 20.0, 340.0, 30.0])
        + &place("station", "", [310.0, 20.0, 320.0, 30.0])
        + &object("near tap", "tap", [225.0, 1.0])
        + &object("far tap", "tap", [20.0, 1.0])
        + &object("blanket", "blanket", [75.0, 1.0])
        + &object("extinguisher", "extinguisher", [299.0, 1.0])
        + "[[message_board]]\nname = 'school board'\ncovers = 'school'\n[[message_board]]\nname = 'firehouse'\nsubscribers = 'five'\n[[message_board]]\nname = 'police'\nsubscribers = 'six'\n"
        + "[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\ntraits = { speed = 1.3, resourceful = 1 }\n[[event]]\nkind = 'fire'\nat = 2\nposition = [153, 8]\n";
    let people = "id,x,y,role,gender,workplace,child,group
        one,143,4,teacher,,,,
        two,141,2,student,,,,
        three,136,3,parent,female,,four,1
        four,136,4,,male,,,1
        five,335,25,firefighter,,firehouse,,
        six,315,25,officer,,station,,";
    scene(&rectangle(0.0, 0.0, 340.0, 30.0), &rest, &[("cast.csv", people)])
}

#[test]
fn the_story_of_section_5() {
    const CAST: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
    let responses = |world: &World| CAST.map(|name| response(world, name));
    let doing = |world: &World, name: &str| {
        let person = world.scene().person(name).unwrap();
        let running = world.running_actions().filter(|entry| entry.person == person);
        running
            .map(|entry| format!("{} {}", world.verb_name(entry.deed.verb), world.target_name(entry.deed.target)))
            .collect::<Vec<_>>()
    };
    let is_doing =
        |world: &World, name: &str, action: &str| doing(world, name).iter().any(|running| running.starts_with(action));
    // Each of the two adults has an even chance; the paper's draw is that of some seeds.
    let scene = six();
    let as_told = |world: &mut World| responses(run(world, 3.0))[..3] == ["pour_water", "stare", "smother"];
    let mut world =
        (1..30).map(|seed| world(&scene, seed)).find_map(|mut world| as_told(&mut world).then_some(world)).unwrap();

    assert_eq!(
        CAST.map(|name| primed(&world, name)),
        ["teacher", "student", "mother", "son", "firefighter", "policeman"]
    );
    assert_eq!(responses(&world), ["pour_water", "stare", "smother", "stare", "", ""]);
    run(&mut world, 20.0);
    assert!(
        is_doing(&world, "one", "fetch_water") && is_doing(&world, "one", "run_to near tap"),
        "{:?}",
        doing(&world, "one")
    );
    assert!(
        is_doing(&world, "three", "fetch blanket") && is_doing(&world, "two", "watch fire"),
        "{:?}",
        doing(&world, "three")
    );

    // After a minute it is medium, the alarm reaches the two services, and fetching water is aborted.
    assert_eq!(run(&mut world, 61.0).event(0).stage, Some("small"));
    let deeds = Deeds::of(&mut world, 66.0);
    assert!(
        deeds.0.iter().any(|deed| deed.who == "one" && deed.action == "pour_water" && deed.outcome == "interrupted")
    );
    let event = world.event(0);
    assert!(
        event.stage == Some("medium")
            && event.emergency_level > 0.55
            && event.boards.contains(&"firehouse")
            && event.boards.contains(&"police")
    );
    assert_eq!(
        responses(&world),
        ["extinguish", "follow_calmly", "lead_away", "follow_calmly", "extinguish", "extinguish"]
    );
    assert!(is_doing(&world, "one", "fetch extinguisher"));
    assert!(is_doing(&world, "two", "follow_leader three") && is_doing(&world, "four", "follow_leader three"));

    // It grows large. Two now lead, the student stays calm, the son panics, and the services take their parts.
    let mut log = Log::of(&mut world, 139.0);
    assert_eq!(world.event(0).stage, Some("large"));
    assert_eq!(
        responses(&world),
        ["lead_away", "follow_calmly", "lead_away", "follow_in_panic", "fight_fire", "manage_crowd"]
    );
    log.0.extend(Log::of(&mut world, 300.0).0);
    for (who, what) in [("four", "said cry"), ("five", "doing hosing"), ("six", "said keep_out")] {
        assert!(log.when(who, what).is_some(), "{who} {what}");
    }
    for name in &CAST[..4] {
        assert!(matches!(position(&world, name), [x, y] if x < 22.0 && y > 12.0), "{name}");
    }
}

#[test]
fn followers_follow_the_nearest_leader() {
    let rest = place("yard", "assembly", [25.0, 16.0, 35.0, 20.0])
        + "[[message_board]]\nname = 'hall'\ncovers = 'ground'\n[[event]]\nkind = 'drill'\nat = 1\nposition = [30, 2]\n";
    let library =
        "[event.drill]\nextends = 'fire'\ntable.mother.small = 'lead_away'\ntable.student.small = 'follow_calmly'";
    let mut world = world(
        &hall(
            &rest,
            library,
            "id,x,y,primed\nwest,5,3,mother\neast,55,3,mother\na,9,3,student\nb,24,3,student\nc,40,3,student",
        ),
        1,
    );
    run(&mut world, 4.0);
    assert_eq!([0, 1].map(|leader| world.companions(leader).collect::<Vec<_>>()), [vec![2, 3], vec![4]]);
}

fn school_fire(assignments: &[&str], seed: u64) -> EventSummary {
    let mut world =
        World::new(open("school", assignments), seed, &Options { threads: 1, ..Options::default() }).unwrap();
    let is_settled = |world: &World| {
        world.events().any(|event| event.name == "fire" && (event.ended.is_some() || event.stage == Some("lost")))
    };
    while !world.is_over(1200.0) && !is_settled(&world) {
        world.step();
    }
    world.step();
    world.summary().events.into_iter().find(|event| event.name == "fire").unwrap()
}

#[test]
fn the_fire_reaches_each_ending_by_what_people_did_in_time() {
    let ending = |assignments: &[&str], seed| {
        let fire = school_fire(assignments, seed);
        let has = |mark: &str| fire.marks.iter().any(|made| made == mark);
        match stages(&fire)[..] {
            ["small"] if has("treated") && has("put_out") => "put out",
            ["small", "medium", .., "small"] if has("sprayed") && has("put_out") => "beaten back",
            [.., "large"] if has("hosed") && has("fought_down") => "fought down",
            [.., "large", "lost"] if has("building_lost") => "lost",
            _ => panic!("{fire:?}"),
        }
    };
    let endings: Vec<&str> = (1..=12).map(|seed| ending(&[], seed)).collect();
    println!("{endings:?}");
    assert!(["put out", "beaten back", "fought down"].iter().all(|one| endings.contains(one)));
    // The same seeds end otherwise if the fire is nearer to water, or if too few come to fight it.
    let seeds = || (1..).zip(&endings).filter(|(_, one)| **one == "fought down").map(|(seed, _)| seed);
    assert!(seeds().all(|seed| ["put out", "beaten back"].contains(&ending(&["event.fire.place=classroom 3"], seed))));
    // A lone firefighter may come before it is large, but cannot fight it down.
    let alone: Vec<&str> = seeds().map(|seed| ending(&["crowd.firefighters.count=1"], seed)).collect();
    assert!(alone.contains(&"lost") && !alone.contains(&"fought down"), "{alone:?}");
}

#[test]
fn two_teachers_differ_by_courage_where_a_cell_consults_a_network() {
    let mut world = world(&open("school", &["traits.resourceful=0"]), 1);
    while world.events().all(|event| event.stage != Some("medium")) {
        assert!(!world.is_over(600.0));
        world.step();
    }
    let later = world.time() + 1.0;
    run(&mut world, later);
    assert_eq!(
        ["teacher-3", "teacher-4"].map(|name| (primed(&world, name), response(&world, name))),
        [("teacher".into(), "extinguish".into()), ("teacher".into(), "lead_away".into())]
    );
}

#[test]
fn the_school_keeps_its_timetable_cleans_its_coffee_machine_and_resumes_alike() {
    let scene = open("school", &[]);
    let mut unbroken = world(&scene, 2);
    let summary = run_checked(&mut unbroken, 325.0);
    let seated = unbroken.people().filter(|state| state.posture == "sitting" && state.activity == "studying").count();
    assert!(
        seated >= 34 && summary.directions.is_empty() && summary.stuck.is_empty(),
        "{seated} {:?} {:?}",
        summary.directions,
        summary.stuck
    );
    assert!(
        summary.events[0].kind == "dirty_machine"
            && summary.events[0].ended_s.is_some()
            && summary.events[0].responses >= 1
    );

    let reloaded = |world: &World| {
        let mut bytes = Vec::new();
        world.save(&mut bytes).unwrap();
        World::load(scene.clone(), &bytes[..], &Options { threads: 2, ..Options::default() }).unwrap()
    };
    let mut broken = reloaded(&unbroken);
    while !unbroken.is_over(520.0) {
        unbroken.step();
        broken.step();
        if unbroken.tick().is_multiple_of(37) {
            broken = reloaded(&broken);
        }
        assert_eq!(broken.digest(), unbroken.digest(), "at {} s", unbroken.time());
    }
}

const CHORE: &str = r#"
[event.chore]
type = "work"
befalls = "place"
stage.open = { level = 0.4, boards = ["local", "staff"] }
table.default.open = "help"
response.help.do = ["wait(20)", "mark(event, 'done')"]
state.open.next = [{ when = "event.times('done') >= 3", to = "end" }]
"#;

#[test]
fn a_full_message_reopens_when_someone_drops_out_and_the_end_is_announced() {
    let rest = "message_board = [{ name = 'all', covers = 'ground', capacity = 2 }]\nevent = [{ kind = 'chore', at = 1, position = [1, 1] }]";
    let mut world = world(&hall(rest, CHORE, "id,x,y\nd,20,1\nc,15,1\nb,10,1\na,5,1"), 1);
    let told = notes(&mut world, 2.0);
    assert_eq!(world.event(0).participants, [3, 2]);
    assert_eq!(told.iter().filter(|note| matches!(note.1, NoteKind::Unheeded { why: Unheeded::Full, .. })).count(), 2);
    world.remove_person(3);
    assert_eq!(run(&mut world, 3.0).event(0).participants, [2, 1]);
    let told = notes(&mut world, 60.0);
    assert!(world.event(0).ended.is_some() && world.event(0).participants.is_empty());
    assert!(told.iter().any(|note| matches!(note.1, NoteKind::Dismissed { board: Some(0), .. })));
}

#[test]
fn boards_reach_those_who_are_there_and_their_static_subscribers() {
    let rest = place("room", "", [0.0, 0.0, 10.0, 20.0])
        + &place("wing", "", [0.0, 0.0, 30.0, 20.0])
        + "[[message_board]]\nname = 'wing board'\ncovers = 'wing'\n[[message_board]]\nname = 'room board'\ncovers = 'room'\n"
        + "[[message_board]]\nname = 'staff'\nsubscribers = 'janitors'\n[[event]]\nkind = 'chore'\nat = 1\nplace = 'room'\n";
    let people = "id,x,y,role,goal\ninside,5,5,,\nnext_door,20,5,,\nfar,55,5,janitor,\ncomer,22,10,,room";
    let mut world = world(&hall(&rest, CHORE, people), 1);
    let event = run(&mut world, 2.0).event(0);
    assert_eq!((event.participants, event.location, event.category), (&[0, 2][..], Some("room"), Some("work")));
    assert_eq!(run(&mut world, 18.0).event(0).participants, [0, 2, 3]);
}

#[test]
fn the_busy_ignore_an_event_until_they_are_idle_or_a_greater_one_comes() {
    let rest = "message_board = [{ name = 'all', covers = 'ground' }]
        schedule = [{ who = 'a', from = 0, until = 8, do = 'Wait for 99 seconds', urgency = 0.5 }, { who = 'b', from = 0, do = 'Wait for 99 seconds', urgency = 0.5 }]
        event = [{ kind = 'chore', at = 1, position = [1, 1] }, { kind = 'fire', at = 12, position = [50, 10] }]";
    let mut world = world(&hall(rest, CHORE, "id,x,y,primed\na,5,1,student\nb,8,1,student"), 1);
    let told = notes(&mut world, 7.0);
    assert_eq!(
        told.iter()
            .filter(|note| matches!(note.1, NoteKind::Unheeded { why: Unheeded::Busy { urgency: 0.5, .. }, .. }))
            .count(),
        2
    );
    assert_eq!(["a", "b"].map(|name| response(run(&mut world, 10.0), name)), ["help", ""]);
    assert_eq!(["a", "b"].map(|name| response(run(&mut world, 13.0), name)), ["stare"; 2]);
    assert!(world.event(0).participants.is_empty() && world.event(0).ended.is_none());
}

#[test]
fn someone_who_is_never_idle_checks_their_boards_after_a_set_time() {
    let rest = "message_board = [{ name = 'all', covers = 'ground' }]
        schedule = [{ who = 'a', from = 0, until = 5, do = 'Wait for 99 seconds', urgency = 0.5 }, { who = 'a', from = 5, do = 'Wait for 99 seconds', urgency = 0.3 }]
        event = [{ kind = 'chore', at = 1, position = [1, 1] }]";
    let mut world = world(&hall(rest, CHORE, "id,x,y\na,5,1"), 1);
    assert_eq!([29.0, 33.0].map(|seconds| response(run(&mut world, seconds), "a")), ["", "help"]);
}

#[test]
fn events_start_by_the_clock_a_condition_another_event_or_a_command() {
    let rest = place("room", "", [50.0, 0.0, 60.0, 20.0])
        + "[[event]]\nname = 'clock'\nkind = 'chore'\nat = 2\nuntil = 5\nposition = [1, 1]\n"
        + "[[event]]\nname = 'condition'\nkind = 'chore'\nwhen = \"head_count(place_named('room')) > 0\"\nposition = [1, 1]\n"
        + "[[event]]\nname = 'sequel'\nkind = 'chore'\nafter = 'clock'\ndelay = 3\nposition = [1, 1]\n"
        + "[[event]]\nname = 'companion'\nkind = 'chore'\nafter = 'clock'\nstage = 'open'\nposition = [1, 1]\n"
        + "[[event]]\nname = 'fire drill'\nkind = 'chore'\non_command = true\nperson = 'a'\n";
    let mut world = world(&hall(&rest, CHORE, "id,x,y,goal,speed\na,37,10,room,1.3"), 1);
    run(&mut world, 14.0).instruct("Start the fire drill.").unwrap();
    let events = run_checked(&mut world, 15.0).events;
    let started: Vec<f64> = events.iter().map(|event| event.started_s.unwrap().round()).collect();
    assert_eq!((&started[..], events[0].ended_s), (&[2.0, 11.0, 8.0, 3.0, 14.0][..], Some(5.0)));
    assert!(
        world.trigger("fire drill").unwrap_err().cause.contains("under way") && world.trigger("fire dril").is_err()
    );
}

#[test]
fn routes_avoid_closed_ground_and_those_with_no_other_way_wait_until_it_opens() {
    let library = "[event.spill]\nbefalls = 'place'\nstage.wet = { level = 0, closes = 4 }\nstate.wet.next = [{ after = 70, to = 'end' }]";
    for (width, waits) in [(20.0, false), (6.0, true)] {
        let rest = format!(
            "library = ['own.toml']\nevent = [{{ kind = 'spill', at = 0, position = [30, {}] }}]\n",
            width / 2.0
        ) + &exit("east", &rectangle(59.0, 0.0, 60.0, width))
            + &place("start", "", [0.0, 0.0, 10.0, width])
            + "[[crowd]]\nname = 'c'\ncount = 12\nfrom = 'start'\ngoal = 'east'\n";
        let mut world = world(&scene(&rectangle(0.0, 0.0, 60.0, width), &rest, &[("own.toml", library)]), 1);
        let mut nearest = f64::MAX;
        let summary = run_watched(&mut world, 69.0, |world| {
            nearest = world
                .people()
                .map(|state| (state.position[0] - 30.0).hypot(state.position[1] - width / 2.0))
                .fold(nearest, f64::min);
        });
        assert!(nearest > 3.5 && (summary.arrived == 0) == waits, "{nearest}, {summary:?}");
        assert!(summary.stuck.iter().any(|stuck| stuck.why == "waiting for closed ground") == waits);
        assert!(run_checked(&mut world, 130.0).cleared_s.is_some());
    }
}

#[test]
fn nobody_takes_a_stair_or_a_lift_into_closed_ground() {
    let library = "[event.spill]\nbefalls = 'place'\nstage.wet = { level = 0, closes = 3 }\nstate.wet.next = [{ after = 60, to = 'end' }]";
    let stair = "[[stair]]\nname = 's'\nfrom = 'ground'\nto = 'u'\nline = 'LINESTRING (6 10, 12 10)'\nwidth = 1.2\n";
    let lift = format!("[[lift]]\nname = 'l'\narea = '{}'\n", rectangle(4.0, 10.0, 6.0, 12.0));
    for join in [stair, &lift] {
        let text = format!(
            "library = ['own.toml']\n\
             place = [{{ name = 'east', level = 'ground', kind = 'exit', area = '{}' }}, {{ name = 'up', level = 'u', area = '{}' }}]\n\
             crowd = [{{ name = 'c', count = 12, from = 'up', goal = 'east' }}]\n\
             event = [{{ kind = 'spill', at = 0, level = 'ground', position = [5, 9] }}]\n{join}\
             [[level]]\nname = 'u'\nplan = 'plan.wkt'\nelevation = 3\n",
            rectangle(38.0, 0.0, 40.0, 12.0),
            rectangle(14.0, 2.0, 20.0, 8.0)
        );
        let mut world = world(&scene(&rectangle(0.0, 0.0, 40.0, 12.0), &text, &[("own.toml", library)]), 1);
        (0..590).for_each(|_| world.step());
        assert!(world.people().all(|state| state.position[2] > 2.9), "{join}");
        assert!(world.summary().stuck.iter().any(|stuck| stuck.why == "waiting for closed ground"), "{join}");
        (0..2500).for_each(|_| world.step());
        assert_eq!(world.summary().arrived, 12, "{join}");
    }
}

#[test]
fn a_timetable_runs_on_past_midnight() {
    let rest =
        "clock = '23:59:50'\nschedule = [{ who = 'ann', from = '00:00', until = '00:30', do = 'Go to the office' }]\n";
    let mut world =
        world(&hall(&(rest.to_owned() + &place("office", "", [20.0, 0.0, 25.0, 20.0])), "", "id,x,y\nann,5,5\n"), 1);
    assert!(run(&mut world, 9.0).people().all(|state| state.position[0] < 6.0));
    assert!(run(&mut world, 40.0).people().all(|state| state.position[0] > 19.0));
}

#[test]
fn a_fire_has_sub_events_an_extinguisher_runs_out_and_someone_is_hurt() {
    let rest = object("can", "extinguisher", [25.0, 10.0])
        + &place("yard", "assembly", [0.0, 0.0, 5.0, 5.0])
        + "[[event]]\nkind = 'fire'\nat = 0\nposition = [30, 10]\n[[direction]]\nsay = 'sleeper, wait for 200 seconds'\n";
    let mut world = world(&hall(&rest, "", "id,x,y,primed\nbrave,22,10,firefighter\nsleeper,31.8,10,child"), 1);
    let events = run_checked(&mut world, 200.0).events;
    let named = |kind: &str| events.iter().find(|event| event.kind == kind).unwrap_or_else(|| panic!("{events:#?}"));
    assert_eq!([named("spent_extinguisher").parent.as_deref(), named("injury").parent.as_deref()], [Some("fire"); 2]);
    assert!(named("injury").person.as_deref() == Some("sleeper") && named("injury").marks == ["helped"], "{events:#?}");
}

#[test]
fn entering_a_place_primes_one_identity_in_place_of_another() {
    let rest = place("house", "", [0.0, 0.0, 6.0, 20.0]) + &place("office", "", [14.0, 0.0, 20.0, 20.0]);
    let library = "[identity.clerk]\ncategory = 'vocation'\n[identity.gardener]\ncategory = 'pastime'\n[[priming]]\nenters = 'home'\nprimes = 'pastime'";
    let mut world = world(
        &hall(&rest, library, "id,x,y,goal,identities,home,workplace\na,3,10,office,Clerk gardener,house,office"),
        1,
    );
    let primings: Vec<_> = notes(&mut world, 20.0)
        .into_iter()
        .filter_map(|note| if let NoteKind::Primed { identity, by } = note.1 { Some((identity, by)) } else { None })
        .collect();
    assert_eq!(
        primings.iter().map(|&(identity, by)| (world.text(identity), by)).collect::<Vec<_>>(),
        [("gardener", Primer::Entered(0)), ("clerk", Primer::Entered(1))]
    );
}

#[test]
fn a_timetable_reads_the_same_however_a_spreadsheet_saved_it() {
    let with = |clock: &str, sheet: &str| {
        let rest = format!(
            "{clock}\nschedules = 'day.csv'\ncrowd = [{{ name = 'staff', count = 3, traits.role = 'cook' }}]\n"
        ) + &place("kitchen", "", [0.0, 0.0, 4.0, 4.0])
            + &place("hall", "", [16.0, 0.0, 20.0, 4.0]);
        load(files(&rectangle(0.0, 0.0, 20.0, 4.0), &rest, &[("day.csv", sheet)]))
    };
    let outcome = |clock, sheet| {
        let mut world = world(&with(clock, sheet).unwrap(), 1);
        let places = [28.0, 58.0].map(|seconds| {
            run(&mut world, seconds).people().map(|state| (state.position[0] / 10.0) as u32).collect::<Vec<_>>()
        });
        assert_eq!(places, [[0; 3], [1; 3]]);
        world.digest()
    };
    let plain = outcome("", "who,from,until,do\ncooks,0,30,Visit the kitchen\nstaff,30,,Visit the hall");
    assert_eq!(
        plain,
        outcome(
            "clock = '12:59:30'",
            "Rota\r\nWho;From;Until;Do;# note\r\nCooks;12:00;13:00:00;Visit the kitchen;early\r\n;;;;\r\nstaff; 1:00 PM;;Visit the hall;"
        )
    );
    for (clock, row, part) in [
        ("", "cooks,9:00,,Wait", "`clock`"),
        ("clock = '9:00'", "cooks,9.30,,Wait", "time of day"),
        ("", "cooks,9,3,Wait", "must come after"),
        ("", "cocks,0,,Wait", "cook"),
        ("", "cooks,0,,Frobnicate", "day.csv:2"),
    ] {
        let refusal = with(clock, &format!("who,from,until,do\n{row}")).err().unwrap().to_string();
        assert!(refusal.contains(part) && refusal.contains("day.csv:2"), "{refusal}");
    }
}

#[test]
fn a_growing_need_is_met_along_the_way_but_not_far_out_of_it() {
    let bought = |y: f64, metabolism: f64| {
        let rest = object("machine", "vending_machine", [40.0, y])
            + &exit("east", &rectangle(79.0, 0.0, 80.0, 80.0))
            + "[[crowd]]\nname = 'c'\npeople = 'c.csv'\n";
        let people = format!("id,x,y,goal,hunger,thirst,metabolism\na,2,2,east,0,0.3,{metabolism}");
        let mut world = world(&scene(&rectangle(0.0, 0.0, 80.0, 80.0), &rest, &[("c.csv", &people)]), 1);
        let bought = Deeds::of(&mut world, 150.0).by("a").contains(&"drink");
        assert!(world.is_empty());
        bought
    };
    assert_eq!([bought(5.0, 50.0), bought(70.0, 50.0), bought(5.0, 1.0)], [true, false, false]);
}

#[test]
fn the_idle_fall_back_on_their_roles_default_actions_by_weighted_chance() {
    let library = "[agent.guard]\ndefault = { nod = 3, wave = 1 }";
    let deeds = Deeds::of(&mut world(&hall("", library, "id,x,y,role\na,5,5,guard\nb,50,5,"), 1), 1500.0);
    let count = |who: &str, action: &str| deeds.by(who).iter().filter(|done| **done == action).count() as f64;
    assert!((2.3..3.9).contains(&(count("a", "nod") / count("a", "wave"))) && count("b", "nod") == 0.0);
}

#[test]
fn mistakes_in_events_name_their_line_and_what_was_meant() {
    for (scene, library, part) in [
        ("", "[event.e]\nextends = 'fire'\ntable.techer.small = 'stare'", "teacher"),
        ("", "[event.e]\nextends = 'fire'\ntable.teacher.smal = 'stare'", "small"),
        ("", "[event.e]\nextends = 'fire'\ntable.teacher.small = { stair = 1 }", "stare"),
        (
            "",
            "[event.e]\nextends = 'fire'\ntable.teacher.small = { consult = 'respond' }\n[consult.respond]\nask = 'response'",
            "no response called `ignore`",
        ),
        ("", "[event.e]\nextends = 'e'", "extends itself"),
        ("", "[event.e]\nstate.a.do = [\"start_event('injry', me, event)\"]", "injury"),
        ("", "[[priming]]\nmeets = 'chld'\nprimes = 'mother'", "child"),
        ("event = [{ kind = 'fire', at = 1 }]", "", "needs one of"),
        ("event = [{ kind = 'fire', position = [1, 1] }]", "", "needs `at`"),
        ("event = [{ kind = 'fire', at = 1, position = [100, 1] }]", "", "outside"),
        (
            "event = [{ kind = 'fire', position = [1, 1], when = \"head_count(place_named('nowhere')) > 0\" }]",
            "",
            "nowhere",
        ),
        ("message_board = [{ name = 'b', covers = 'grund' }]", "", "ground"),
        ("event = [{ name = 'a', kind = 'collapse', after = 'a' }]", "", "never start"),
        (r#"event = [{ kind = 'collapse', when = 'head_count(place_named("nowhere")) > 0' }]"#, "", "nowhere"),
        ("", "[event.e]\nextends = 'fire'\nresponse.r.do = [\"respond(event, 'lead_awy')\"]", "lead_away"),
        ("clock = 08:55:00", "", "in quotes"),
        ("event = [{ kind = 'collapse', at = 08:55:00 }]", "", "seconds from the start"),
        ("crowd = [{ name = 'c', count = 1, tags.workplace = 'grnd' }]", "", "grnd"),
    ] {
        let problems = load(files(
            &rectangle(0.0, 0.0, 9.0, 9.0),
            &format!("library = ['own.toml']\n{scene}"),
            &[("own.toml", library)],
        ))
        .err()
        .unwrap();
        assert!(problems.to_string().contains(part) && problems.0[0].line.is_some(), "{problems}");
    }
}
