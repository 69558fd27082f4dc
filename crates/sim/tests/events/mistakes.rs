//! What a wrong file is told.

use super::*;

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
