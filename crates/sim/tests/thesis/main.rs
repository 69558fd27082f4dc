//! The shipped networks against the tables and worked cases of Yu's thesis. Its figures' numbers are lost, so inputs
//! that it describes in words ("quite caring") are given numbers here.

mod meeting;

use passerby_belief::{Case, Network};
use passerby_sim::shipped_network;
use passerby_source::Source;

fn network(name: &str) -> Network {
    Network::read(&shipped_network(name).unwrap()).unwrap()
}

fn best(network: &Network, node: &str, case: &Case) -> String {
    let node = network.find(node).unwrap();
    network.node(node).states()[network.act_now(case).unwrap().best(node).unwrap()].clone()
}

fn belief(network: &Network, node: &str, case: &Case) -> f64 {
    network.act_now(case).unwrap().belief(network.find(node).unwrap()).unwrap()[0]
}

fn observed(nodes: &str, states: &str) -> Case {
    nodes.split(' ').zip(states.split(' ')).fold(Case::default(), |case, (node, state)| case.evidence(node, state))
}

fn degrees(case: Case, degrees: &[(&str, f64)]) -> Case {
    degrees.iter().fold(case, |case, &(node, degree)| case.prior(node, &[degree, 1.0 - degree]))
}

#[test]
fn table_6_1_how_to_respond() {
    for (row, expected) in [
        ("yes yes strong", "run"),
        ("yes yes weak", "observe"),
        ("yes no strong", "observe"),
        ("yes no weak", "ignore"),
        ("no yes strong", "run"),
        ("no yes weak", "observe"),
        ("no no strong", "ignore"),
        ("no no weak", "ignore"),
    ] {
        assert_eq!(best(&network("respond"), "response", &observed("serious helpful courage", row)), expected, "{row}");
    }
}

#[test]
fn table_7_4_when_to_leave() {
    for (row, expected) in [
        ("yes yes yes", "no"),
        ("yes yes no", "yes"),
        ("yes no yes", "no"),
        ("yes no no", "no"),
        ("no yes yes", "yes"),
        ("no yes no", "yes"),
        ("no no yes", "no"),
        ("no no no", "no"),
    ] {
        let case = observed("patient haste caring", row).evidence("inaction", "short").evidence("handled", "no");
        assert_eq!(best(&network("leave"), "leave", &case), expected, "{row}");
    }
    assert_eq!(
        belief(&network("leave"), "leave", &observed("patient haste inaction handled caring", "no yes long yes no")),
        1.0
    );
}

#[test]
fn the_tuning_story_of_6_1_2() {
    let text = shipped_network("seriousness").unwrap().text().to_owned();
    let serious = |strength: f64, caring: f64| {
        let weak = 1.0 - strength;
        let tuned = text.replace(
            "yes = [0.9, 0.1], no = [0.1, 0.9]",
            &format!("yes = [{strength}, {weak}], no = [{weak}, {strength}]"),
        );
        let case = observed("age gender", "prime male").likelihood("caring", &[caring, 1.0 - caring]);
        belief(&Network::read(&Source::new("tuned.toml", tuned)).unwrap(), "serious", &case)
    };
    // Figures 6.6 (a) to (c): a fully caring person finds a man in his prime serious only at 0.9.
    assert!(serious(0.6, 1.0) < serious(0.8, 1.0) && serious(0.8, 1.0) < 0.5 && serious(0.9, 1.0) > 0.5);
    // (d) and (e): short of fully caring, it depends on how much. (f): at 0.95, less caring is needed.
    assert!(serious(0.9, 0.8) < 0.5 && serious(0.9, 0.95) > 0.5);
    assert!(serious(0.95, 0.91) > serious(0.9, 0.95) && serious(0.9, 0.91) < 0.5);
}

#[test]
fn reversing_a_row_makes_the_contrary_character_of_6_1_2() {
    let text = shipped_network("respond").unwrap().text().replace("[-10, 2, 8]", "[8, 2, -10]");
    let contrary = Network::read(&Source::new("contrary.toml", text)).unwrap();
    assert_eq!(best(&contrary, "response", &observed("serious helpful courage", "yes yes strong")), "ignore");
}

#[test]
fn figure_6_7_the_more_helpful_of_two_runs() {
    let response = |helpful| {
        best(
            &network("respond"),
            "response",
            &degrees(Case::default(), &[("serious", 0.8), ("courage", 0.7), ("helpful", helpful)]),
        )
    };
    assert_eq!([response(0.6), response(0.9)], ["observe", "run"]);
}

#[test]
fn figure_7_1_reading_a_turn_to_the_left() {
    let network = network("read_avoidance");
    assert_eq!(best(&network, "other", &observed("saw_me turn pace", "yes left same")), "left");
    assert_eq!(best(&network, "other", &Case::default()), "none");
}

#[test]
fn figure_7_3_steering_away_from_both_the_other_and_a_wall() {
    let case = observed("other wall", "left right").parameter("wt_left", 0.3).parameter("wt_right", 1.2);
    assert_eq!(best(&network("avoid"), "strategy", &case), "right");
}

#[test]
fn section_7_1_2_steering_towards_a_wall_must_weigh_twice_as_much() {
    let choice = |left| {
        best(
            &network("avoid"),
            "strategy",
            &observed("other wall", "none right").parameter("wt_left", left).parameter("wt_right", 1.0),
        )
    };
    assert_eq!([choice(1.9), choice(2.1)], ["right", "left"]);
}

#[test]
fn figure_7_4_the_least_turn_that_is_free() {
    let left = observed("steer", "left").parameter("occupancy_IV", 2.0).parameter("boundary_IV", 1.0);
    assert_eq!(best(&network("sector"), "sector", &left), "III");
    assert_eq!(best(&network("sector"), "sector", &left.parameter("occupancy_III", 10.0)), "II");
}

#[test]
fn figures_7_14_and_7_15_a_helpful_but_timid_person_walks_over() {
    let serious = belief(
        &network("seriousness"),
        "serious",
        &observed("age gender", "young female").likelihood("caring", &[0.8, 0.2]),
    );
    assert!((0.7..0.95).contains(&serious), "{serious}");
    let case = degrees(Case::default(), &[("serious", serious), ("helpful", 0.7), ("courage", 0.3)]);
    assert_eq!(best(&network("respond"), "response", &case), "observe");
}

#[test]
fn figures_7_16_and_7_17_with_nobody_gone_for_help_a_resourceful_person_goes() {
    let called = |cues| belief(&network("help_coming"), "called", &observed("running_away better_placed", cues));
    assert!(called("no no") < 0.5 && called("yes yes") > 0.5);
    // Someone who is running, but is no better placed, does not count.
    assert!(called("yes no") < called("no yes"));
    let action = |cues, saw| {
        let case = degrees(
            observed("saw_officer", saw),
            &[("serious", 0.85), ("resourceful", 0.85), ("called", called(cues))],
        );
        best(&network("fetch_help"), "action", &case)
    };
    assert_eq!([action("no no", "yes"), action("no no", "no"), action("yes yes", "yes")], ["fetch", "call", "none"]);
}

#[test]
fn figure_7_18_a_caring_but_impatient_person_leaves_once_it_is_handled() {
    let case = degrees(observed("inaction handled", "long yes"), &[("caring", 0.8), ("patient", 0.3), ("haste", 0.1)]);
    assert_eq!(best(&network("leave"), "leave", &case), "yes");
}
