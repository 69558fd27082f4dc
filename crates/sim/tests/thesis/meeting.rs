//! Sections 6.2, 6.3, 7.2 and 7.3.

use passerby_belief::Case;

use super::{belief, best, degrees, network, observed};

/// Every combination of two states, the last changing fastest.
fn combinations(states: &[[&'static str; 2]]) -> impl Iterator<Item = Vec<&'static str>> {
    (0..1 << states.len())
        .map(|row| states.iter().enumerate().map(|(at, pair)| pair[row >> (states.len() - 1 - at) & 1]).collect())
}

const YES_NO: [&str; 2] = ["yes", "no"];

/// The expected utility of one option less that of another.
fn edge(name: &str, node: &str, [option, other]: [usize; 2], case: &Case) -> f64 {
    let network = network(name);
    let utilities = network.act_now(case).unwrap().utilities(network.find(node).unwrap()).unwrap().to_vec();
    utilities[option] - utilities[other]
}

/// Whether `figure` rises (1) or falls (-1) at every step as a trait goes from 0 to 1.
fn direction(name: &str, figure: impl Fn(&Case) -> f64, rest: &Case) -> i8 {
    let figures = [0.0, 0.25, 0.5, 0.75, 1.0].map(|degree| figure(&degrees(rest.clone(), &[(name, degree)])));
    i8::from(figures.is_sorted_by(|a, b| a < b)) - i8::from(figures.is_sorted_by(|a, b| a > b))
}

#[test]
fn table_7_1_how_to_greet() {
    for (row, intent, greeting) in [
        ("yes yes talk", "talk", "talk"),
        ("yes yes ack", "ack", "ack"),
        ("yes yes ig", "ack", "ack"),
        ("yes no talk", "talk", "talk"),
        ("yes no ack", "ack", "ack"),
        ("yes no ig", "ig", "ack"),
        ("no yes talk", "ack", "ack"),
        ("no yes ack", "ack", "ack"),
        ("no yes ig", "ig", "ig"),
        ("no no talk", "ack", "ack"),
        ("no no ack", "ack", "ack"),
        ("no no ig", "ig", "ack"),
    ] {
        let case = observed("friendly haste desire", row).evidence("other_intent", "talk").evidence("close", "yes");
        assert_eq!(
            [best(&network("greet"), "own_intent", &case), best(&network("greet"), "greeting", &case)],
            [intent, greeting],
            "{row}"
        );
    }
}

#[test]
fn tables_7_2_and_7_3_whether_to_join() {
    let network = network("join");
    for row in combinations(&[YES_NO; 6]) {
        let case = observed("haste flexible social friendly desire dominant", &row.join(" "))
            .evidence("same_direction", "yes")
            .evidence("other_willing", "unknown");
        let (matches, wants) = (row[..2] != ["yes", "no"], row[3..5] == ["yes", "yes"]);
        let expected = [matches, wants, wants].map(|holds| YES_NO[usize::from(!holds)]);
        assert_eq!(["goal_match", "own_intent", "join"].map(|node| best(&network, node, &case)), expected, "{row:?}");
    }
    assert_eq!(belief(&network, "goal_match", &observed("same_direction haste flexible", "yes no yes")), 1.0);
    assert_eq!(belief(&network, "goal_match", &observed("same_direction haste flexible", "no yes no")), 0.0);
    assert_eq!(belief(&network, "own_intent", &observed("social friendly desire", "yes yes yes")), 1.0);
    assert_eq!(belief(&network, "own_intent", &observed("social friendly desire", "no no no")), 0.0);
    assert_eq!(
        edge("join", "join", [0, 1], &observed("dominant goal_match own_intent other_willing", "yes yes yes yes")),
        20.0
    );
}

#[test]
fn figure_6_12_whether_to_accept() {
    let published = [
        0.9, 1.0, 0.8, 0.9, 0.6, 0.7, 0.3, 0.4, 0.7, 0.7, 0.7, 0.7, 0.1, 0.2, 0.1, 0.1, 0.2, 0.3, 0.1, 0.1, 0.0, 0.1,
        0.0, 0.0, 0.1, 0.2, 0.0, 0.1, 0.0, 0.1, 0.0, 0.0,
    ];
    for (row, expected) in combinations(&[YES_NO, YES_NO, YES_NO, ["long", "short"], YES_NO]).zip(published) {
        let case = observed("friendly social desire asked_for persistent", &row.join(" "));
        assert!((belief(&network("accept"), "accept", &case) - expected).abs() < 1e-9, "{row:?}");
    }
}

#[test]
fn figures_7_5_to_7_7_someone_is_still_dodging_and_meets_nobody() {
    let case = observed("swerving changing_pace obstacle previous", "no no yes yes");
    assert_eq!(
        ["starting", "already", "dodging"].map(|node| best(&network("read_dodging"), node, &case)),
        ["no", "yes", "yes"]
    );
    // Once the earlier reading has lapsed, so does this one.
    assert_eq!(
        best(&network("read_dodging"), "dodging", &observed("swerving changing_pace obstacle previous", "no no no no")),
        "no"
    );
    let case = observed("swerving looking slowing heading stopped facing previous", "no no no no no no no");
    assert_eq!(["starting", "already", "meeting"].map(|node| best(&network("read_meeting"), node, &case)), ["no"; 3]);
    let behaviour = |row| best(&network("read_behaviour"), "behaviour", &observed("dodging meeting", row));
    assert_eq!(["yes no", "yes yes", "no yes", "no no"].map(behaviour), ["dodging", "dodging", "meeting", "walking"]);
}

#[test]
fn figure_7_8_someone_is_already_on_their_way_to_talk() {
    let case = observed("saw_me turning looking slowing heading previous", "yes no yes no yes talk");
    assert_eq!(["already", "intent"].map(|node| best(&network("read_intent"), node, &case)), ["talk"; 2]);
    let intent = |row| {
        best(&network("read_intent"), "intent", &observed("saw_me turning looking slowing heading previous", row))
    };
    assert_eq!(
        ["yes yes yes yes no ignore", "yes no yes no no ignore", "no no no no no ignore"].map(intent),
        ["talk", "greet", "ignore"]
    );
}

#[test]
fn figure_7_9_matching_intents_talk_and_others_are_watched_until_they_are_close() {
    let keen = degrees(Case::default().prior("desire", &[0.8, 0.15, 0.05]), &[("friendly", 0.9), ("haste", 0.2)]);
    let greeting = |other, close, bonus| {
        best(
            &network("greet"),
            "greeting",
            &keen.clone().evidence("other_intent", other).evidence("close", close).parameter("ut", bonus),
        )
    };
    assert_eq!([greeting("talk", "no", 0.0), greeting("talk", "yes", 0.0)], ["talk"; 2]);
    assert_eq!(
        [greeting("ack", "no", 0.0), greeting("ack", "yes", 0.0), greeting("ack", "yes", 5.0)],
        ["obs", "ack", "talk"]
    );
}

#[test]
fn figures_7_10_to_7_13_asking_being_refused_and_asking_again() {
    let traits =
        [("haste", 0.3), ("flexible", 0.6), ("social", 0.8), ("friendly", 0.9), ("desire", 0.8), ("dominant", 0.5)];
    let case = degrees(observed("same_direction other_willing", "yes unknown"), &traits);
    assert_eq!(["goal_match", "own_intent", "join"].map(|node| best(&network("join"), node, &case)), ["yes"; 3]);
    let unwilling = degrees(observed("asked_for", "short"), &[("friendly", 0.8), ("desire", 0.2)]);
    assert_eq!(best(&network("accept"), "accept", &unwilling), "no");
    let answer = |row| best(&network("read_answer"), "answer", &observed("looking stopped facing", row));
    assert_eq!(["yes no no", "yes yes no", "yes yes yes", "no no yes"].map(answer), ["no", "yes", "yes", "no"]);

    let keen = belief(&network("join"), "own_intent", &case);
    let insists = |too_long| {
        degrees(observed("too_long", too_long), &[("takes_rejection", 0.8), ("persistent", 0.8)])
            .likelihood("own_intent", &[keen, 1.0 - keen])
    };
    assert_eq!(
        ["no", "yes"].map(|too_long| best(&network("take_rejection"), "insist", &insists(too_long))),
        ["yes", "no"]
    );
}

#[test]
fn each_trait_moves_its_decision_as_6_2_and_7_3_say() {
    let joins = |case: &Case| edge("join", "join", [0, 1], case);
    for way in ["yes", "no"] {
        let rest = observed("same_direction other_willing", &format!("{way} unknown"));
        assert_eq!(
            ["haste", "flexible", "social", "friendly", "desire"].map(|name| direction(name, joins, &rest)),
            [-1, 1, 1, 1, 1]
        );
    }
    // Where the goals differ, a dominant person does not bend, and a submissive one does.
    let differing =
        observed("same_direction haste flexible social friendly desire other_willing", "no yes no yes yes yes unknown");
    assert_eq!(direction("dominant", joins, &differing), -1);
    assert_eq!(
        YES_NO.map(|dominant| best(&network("join"), "join", &differing.clone().evidence("dominant", dominant))),
        ["no", "yes"]
    );
    assert!(joins(&observed("other_willing", "yes")) > joins(&observed("other_willing", "unknown")));
    assert!(joins(&observed("other_willing", "unknown")) > joins(&observed("other_willing", "no")));

    let accepts = |case: &Case| belief(&network("accept"), "accept", case);
    assert_eq!(
        ["friendly", "social", "desire", "asked_for", "persistent"].map(|name| direction(
            name,
            accepts,
            &Case::default()
        )),
        [1, 1, 1, 1, -1]
    );
    let insists = |case: &Case| belief(&network("take_rejection"), "insist", case);
    assert_eq!(
        ["takes_rejection", "persistent", "own_intent"].map(|name| direction(
            name,
            insists,
            &observed("too_long", "no")
        )),
        [1; 3]
    );
    let talks = |case: &Case| edge("greet", "greeting", [0, 2], case);
    assert_eq!(
        ["friendly", "haste"].map(|name| direction(name, talks, &observed("other_intent close", "talk yes"))),
        [1, -1]
    );
}

#[test]
fn figure_6_9_a_depressed_person_ignores_what_they_would_have_walked_over_to() {
    let response = |moods| {
        let active = belief(&network("emotion"), "emotion", &observed("depressed angry happy", moods));
        best(
            &network("respond"),
            "response",
            &degrees(observed("serious helpful courage", "yes yes weak"), &[("emotion", active)]),
        )
    };
    assert_eq!(["no no no", "yes no no"].map(response), ["observe", "ignore"]);
}
