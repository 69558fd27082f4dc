//! How events start, and whom they reach.

use super::*;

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
