//! Who knows whom, personality and mood.

use super::*;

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
