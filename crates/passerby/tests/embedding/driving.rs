use std::collections::BTreeSet;

use passerby::{Drive, TraitValue};

use super::*;

const STREAM: &str =
    "crowd = [{ name = 'c', count = 60, from = 'start', goal = 'east', entry_time = { min = 0, max = 30 } }]";

/// Who touches a body that goes from the middle of the hall at `speed` towards a stream, and when the stream has left.
fn meet_a_stream(radius: f32, heeded: f32, speed: f64) -> (BTreeSet<u32>, f64) {
    let mut hall = hall(STREAM);
    let (robot, mut touched) = (hall.add_person(&at(30.0, 6.0)).unwrap(), BTreeSet::new());
    while hall.summary().arrived < 60 && hall.time() < 120.0 {
        let x = (30.0 - speed * hall.time()).max(16.0);
        hall.drive(robot, &Drive { radius, heeded, ..Drive::to([x, 6.0, 0.0]) }).unwrap();
        hall.step();
        assert!(apart(position(&mut hall, robot), [x, 6.0, 0.0]) < 1e-3);
        touched.extend(hall.contacts().iter().map(|contact| contact.other));
    }
    (touched, hall.time())
}

#[test]
fn people_go_round_a_body_of_any_size() {
    let unhindered = meet_a_stream(0.2, 0.0, 0.0).1;
    for (radius, speed) in [(0.1, 0.0), (0.2, 0.0), (1.0, 0.0), (3.0, 0.0), (0.2, 0.5), (1.0, 0.5)] {
        let (touched, cleared) = meet_a_stream(radius, 1.0, speed);

        assert!(touched.len() <= usize::from(speed > 0.0) && cleared < unhindered + 15.0, "{radius} m at {speed} m/s");
    }
}

#[test]
fn those_who_do_not_heed_it_walk_into_it() {
    let [none, half] = [0.0, 0.5].map(|heeded| meet_a_stream(3.0, heeded, 0.0).0.len());
    assert!(none > 45 && (15..=40).contains(&half), "{none} {half}");
}

#[test]
fn people_read_its_gaze_gesture_and_role_and_its_own_mind_waits() {
    let reader = "[role.reader]\nnotices = 'salute'\nurgency = 0.5
        when = \"source.role == 'robot' and source.looks_at_me and source.gesturing('salute') and source.posture == 'docked'\"
        state.reply = { doing = 'saluting back', do = ['wait(9)'] }";
    let reply = |gaze: f32| {
        let mut setup = Setup::from_text("library = ['reader.toml']\nlevel = [{ name = 'l', plan = 'l.wkt' }]");
        setup.file("reader.toml", reader).file("l.wkt", "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))");
        let mut room = setup.start(settings()).unwrap();
        room.add_person(&NewPerson { heading: Some(0.0), ..at(3.0, 4.0) }).unwrap();
        let traits = [("role", TraitValue::Name("robot"))];
        let robot = room.add_person(&NewPerson { name: Some("robot"), traits: &traits, ..at(5.0, 4.0) }).unwrap();
        let docked = Drive { gaze: Some(gaze), posture: Some("docked"), ..Drive::to([5.0, 4.0, 0.0]) };
        room.drive(robot, &docked).unwrap();
        room.instruct("Robot, turn round").unwrap();
        run(&mut room, 1.0);
        room.drive(robot, &Drive { gesture: Some("salute"), ..docked }).unwrap();
        run(&mut room, 1.0);
        assert!(room.actions(robot).unwrap().is_empty());
        let activity = room.people().activity[0];
        room.let_go(robot).unwrap();
        room.step();
        assert!(!room.actions(robot).unwrap().is_empty());
        room.word(activity).unwrap().to_owned()
    };
    assert_eq!([reply(3.1), reply(1.5)], ["saluting back", "standing"]);
}

/// The metres from a speaker of each of those who comply and of those who refuse, six seconds after "Stand back".
fn stand_back(role: &str) -> [Vec<f64>; 2] {
    let mut hall = hall("");
    let traits = [("role", TraitValue::Name(role))];
    let mut answers = [Vec::new(), Vec::new()];
    let speaker = hall.add_person(&NewPerson { traits: &traits, ..at(20.0, 6.0) }).unwrap();
    hall.drive(speaker, &Drive::to([20.0, 6.0, 0.0])).unwrap();
    for _ in 0..6 {
        let round = |at: u32| f64::from(at) * std::f64::consts::TAU / 8.0;
        let person = |n| NewPerson {
            heading: Some((round(n) - 3.1) as f32),
            ..at(20.0 + 1.3 * round(n).cos(), 6.0 + 1.3 * round(n).sin())
        };
        let ring: Vec<u32> = (0..8).map(|n| hall.add_person(&person(n)).unwrap()).collect();
        hall.step();
        assert_eq!(hall.say(speaker, "Stand back, please.").unwrap(), None);
        let mut decided = Vec::new();
        for _ in 0..60 {
            hall.step();
            decided.extend(hall.happenings().into_iter().filter(|it| it.subject == "comply"));
        }
        assert_eq!(decided.len(), 8);
        for answer in decided {
            answers[usize::from(answer.detail == "refuse")]
                .push(apart(position(&mut hall, answer.person), [20.0, 6.0, 0.0]));
        }
        ring.iter().for_each(|&person| hall.remove_person(person).unwrap());
        hall.step();
    }
    answers
}

#[test]
fn some_refuse_to_stand_back_and_fewer_refuse_an_officer() {
    let ([complied, refused], [_, defiant]) = (stand_back("robot"), stand_back("officer"));
    assert!(complied.len() > 10 && refused.len() > 10 && defiant.len() < 4, "{complied:?} {refused:?} {defiant:?}");
    assert!(
        complied.iter().all(|&metres| metres > 2.4) && refused.iter().all(|&metres| metres < 1.5),
        "{complied:?} {refused:?}"
    );
}

#[test]
fn whoever_is_looked_at_is_sent_for_help_and_brings_an_officer() {
    let mut hall = hall("");
    let mut add = |x, y, traits| hall.add_person(&NewPerson { traits, heading: Some(0.0), ..at(x, y) }).unwrap();
    let willing = [("helpful", TraitValue::Number(0.7)), ("resourceful", TraitValue::Number(0.0))];
    let (player, patient, sent) = (add(5.0, 6.0, &[]), add(4.0, 5.0, &[]), add(8.0, 6.0, &willing));
    let (_, officer) = (add(5.0, 8.0, &willing), add(29.0, 6.0, &[("role", TraitValue::Name("officer"))]));
    hall.drive(player, &Drive { gaze: Some(0.0), ..Drive::to([5.0, 6.0, 0.0]) }).unwrap();
    run(&mut hall, 2.0);
    hall.start_event_at("collapse", patient).unwrap();
    run(&mut hall, 2.5);
    assert_eq!(hall.say(player, "You, get help!").unwrap(), Some(sent));
    refused(hall.say(player, "Excuse me, get help, person-5"), "out of earshot");
    run(&mut hall, 35.0);
    let story = hall.why(sent).unwrap().to_string();
    assert!(story.contains("say “You, get help!”") && story.contains("Someone needs your help"), "{story}");
    assert!(apart(position(&mut hall, officer), position(&mut hall, patient)) < 1.5);
}
