use passerby::{NewPerson, TraitValue};

use super::*;

#[test]
fn an_added_person_is_of_their_crowd_can_be_addressed_and_is_explained() {
    let mut hall =
        hall("crowd = [{ name = 'late', count = 0, from = 'start', goal = 'east', traits = { speed = 2 } }]");
    run(&mut hall, 1.0);
    let drawn = hall.add_person(&NewPerson { crowd: Some("late"), ..NewPerson::default() }).unwrap();
    let traits = [("role", TraitValue::Name("Guide")), ("age", TraitValue::Number(70.0))];
    let guide = hall.add_person(&NewPerson { name: Some("guide"), traits: &traits, ..at(20.0, 2.0) }).unwrap();
    hall.step();
    assert_eq!(hall.people().person, [drawn, guide]);
    assert_eq!((position(&mut hall, guide), hall.name(drawn).unwrap()), ([20.0, 2.0, 0.0], "late-1"));
    assert!(hall.traits(guide).unwrap().contains(&("role", TraitValue::Name("guide"))));

    run(&mut hall, 22.0);
    assert_eq!(hall.people().person, [guide]);
    hall.instruct("Guide, walk to west").unwrap();
    run(&mut hall, 3.0);
    assert!(hall.actions(guide).unwrap().iter().any(|it| (&*it.action, &*it.target) == ("walk_to", "west")));
    assert!(hall.why(guide).unwrap().to_string().contains("Was directed"));
    assert!(hall.why(drawn).unwrap().to_string().contains("Left by east"));
}

#[test]
fn people_are_removed_before_or_after_they_enter() {
    let mut hall = hall("");
    let [early, late] = [5.0, 9.0].map(|x| hall.add_person(&at(x, 5.0)).unwrap());
    hall.remove_person(early).unwrap();
    hall.step();
    assert_eq!(hall.people().person, [late]);
    hall.remove_person(late).unwrap();
    hall.step();
    assert!(hall.happenings().iter().any(|it| (it.kind, it.person) == ("left", late)));
    assert!(hall.people().person.is_empty() && hall.is_over());
}

#[test]
fn an_added_object_is_used_and_an_event_is_started_and_stopped() {
    let mut hall = hall("");
    let person = hall.add_person(&NewPerson { name: Some("sitter"), ..at(10.0, 5.0) }).unwrap();
    let chair = hall.add_object("chair", [14.0, 5.0, 0.0], 0.0).unwrap();
    let posture = |hall: &mut Simulation| {
        let posture = hall.people().posture[0];
        hall.word(posture).unwrap().to_owned()
    };
    hall.instruct("Sitter, sit down").unwrap();
    run(&mut hall, 15.0);
    assert!(posture(&mut hall) == "sitting" && apart(position(&mut hall, person), [14.0, 5.0, 0.0]) < 0.8);

    hall.remove_object(chair).unwrap();
    hall.start_event_at("collapse", person).unwrap();
    run(&mut hall, 5.0);
    assert!(posture(&mut hall) == "lying" && hall.objects().all(|object| object.gone));
    hall.stop_event(0).unwrap();
    run(&mut hall, 6.0);
    assert!(hall.events().all(|event| event.ended.is_some()) && posture(&mut hall) != "lying");
}

#[test]
fn what_is_refused_names_its_cause_and_changes_nothing() {
    let mut hall = hall("crowd = [{ name = 'walkers', count = 2, from = 'start', goal = 'east' }]");
    let before = hall.to_bytes().unwrap();
    let with = |traits| NewPerson { traits, ..at(5.0, 5.0) };
    refused(hall.add_person(&at(50.0, 5.0)), "not on the floor");
    refused(hall.add_person(&at(f64::NAN, 5.0)), "no position");
    refused(hall.add_person(&NewPerson { name: Some("walkers-1"), ..at(5.0, 5.0) }), "already someone");
    refused(hall.add_person(&NewPerson { crowd: Some("walker"), ..at(5.0, 5.0) }), "walkers");
    refused(hall.add_person(&with(&[("corage", TraitValue::Number(1.0))])), "courage");
    refused(hall.add_person(&with(&[("courage", TraitValue::Number(f32::NAN))])), "from 0 to 1");
    refused(hall.set_trait(0, "mood", TraitValue::Name("hapy")), "happy");
    refused(hall.set_trait(9, "haste", TraitValue::Number(1.0)), "nobody has the number 9");
    refused(hall.add_object("bnech", [5.0, 5.0, 0.0], 0.0), "bench");
    refused(hall.start_event_on("collapse", [5.0, 5.0, 0.0]), "befalls a person");
    refused(hall.stop_event(0), "no event");
    refused(hall.remove_object(0), "no object");
    refused(hall.say(0, "stnad back"), "stand_back");
    refused(hall.place(&[0], &[[5.0, 5.0, 0.0]], None), "minds only");
    refused(hall.pose(0, 3.0), "last step");
    assert!(hall.to_bytes().unwrap() == before);
}
