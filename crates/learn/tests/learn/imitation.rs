//! The record, the fitted network, and each self-learning rule.

use passerby_belief::{Case, Cases, Network};
use passerby_learn::imitation::{Cue, Experience, Imitator, Prospect, Record, Rules};
use passerby_source::Source;

use crate::cause;

const FIXTURE: &str = include_str!("../data/record.csv");
const ATTACK: usize = 0;
const USE: usize = 1;
const LEAVE: usize = 2;
const FIT_AT_ENEMY: &[usize] = &[1, 0];
const ANY: [Option<Prospect>; 3] = [Some(Prospect { health: 1.0, benefit: 0.0 }); 3];

fn blank() -> Record {
    let cues = [Cue::banded("health", &[50.0]), Cue::new("object", ["enemy", "kit"])];
    Record::new(&cues, &["attack", "use", "leave"], &["fighter", "collector"]).unwrap()
}

fn read(text: &str) -> Result<Record, passerby_source::Problem> {
    let mut record = blank();
    record.read(&Source::new("record.csv", text)).map(|()| record)
}

fn by_hand(rules: Rules) -> Imitator {
    let text = r#"
        [chance]
        health = { states = ["low", "high"], prior = [0.5, 0.5] }
        object = { states = ["enemy", "kit"], prior = [0.5, 0.5] }
        action = { states = ["attack", "use", "leave"], given = ["health", "object"], table = { "*" = [0.6, 0.1, 0.3] } }
        player_type = { states = ["fighter", "collector"], given = ["action"], table = { "*" = [0.25, 0.75], attack = [0.9, 0.1] } }
    "#;
    Imitator::new(&Network::read(&Source::new("n.toml", format!("format = 1\n{text}"))).unwrap(), rules).unwrap()
}

fn play<const N: usize>(
    imitator: &Imitator,
    prospects: &[Option<Prospect>],
    experience: &mut Experience,
) -> [usize; N] {
    std::array::from_fn(|_| {
        let action = imitator.choose(FIT_AT_ENEMY, prospects, experience).unwrap().action;
        imitator.learn(FIT_AT_ENEMY, prospects, action, experience);
        action
    })
}

#[test]
fn a_record_is_a_file_of_cases_and_its_fit_an_ordinary_network() {
    let record = read(FIXTURE).unwrap();
    assert_eq!(record.to_csv(), FIXTURE);
    assert_eq!(read(&(FIXTURE.replace(',', ";").to_uppercase() + ";;;\r\n")).unwrap().to_csv(), FIXTURE);
    let network = record.fit().unwrap();
    assert_eq!(Network::read(&Source::new("n.toml", network.to_toml())).unwrap(), network);
    assert_eq!(Cases::read(&Source::new("record.csv", FIXTURE), &network).unwrap().len(), 5);

    let imitator = Imitator::new(&network, Rules::default()).unwrap();
    let action = |health, object| imitator.choose(&[Cue::band(&[50.0], health), object], &ANY, &imitator.experience());
    let actions = [action(50.0, 0), action(49.9, 0), action(10.0, 1)].map(|choice| choice.unwrap().action);
    assert_eq!(actions, [ATTACK, LEAVE, USE]);
}

#[test]
fn a_situation_never_met_is_answered_from_its_cues() {
    let mut record = blank();
    for (seen, action) in [([0, 0], LEAVE), ([1, 0], LEAVE), ([0, 1], USE)].repeat(20) {
        record.push(&seen, action, None).unwrap();
    }
    let imitator = Imitator::new(&record.fit().unwrap(), Rules::default()).unwrap();
    assert_eq!(imitator.choose(&[1, 1], &ANY, &imitator.experience()).unwrap().action, USE);
}

#[test]
fn acting_as_a_type_is_inference_in_the_network() {
    let imitator = by_hand(Rules { play_as: Some("collector".to_owned()), ..Rules::default() });
    let choice = imitator.choose(FIT_AT_ENEMY, &ANY, &imitator.experience()).unwrap();
    let network = imitator.network(&imitator.experience()).unwrap();
    let case =
        Case::default().evidence("health", "high").evidence("object", "enemy").evidence("player_type", "collector");
    let belief = network.query(&case).unwrap().belief(network.find("action").unwrap()).unwrap()[LEAVE];
    assert!(choice.action == LEAVE && (f64::from(choice.probability) - belief).abs() < 1e-6);
}

#[test]
fn a_fatal_action_is_passed_over_only_under_that_rule() {
    let choose = |survive, healths: [Option<f32>; 3]| {
        let prospects = healths.map(|health| health.map(|health| Prospect { health, benefit: 0.0 }));
        let choice =
            by_hand(Rules { survive, ..Rules::default() }).choose(FIT_AT_ENEMY, &prospects, &Experience::default());
        choice.map(|choice| (choice.action, choice.passed_over))
    };
    assert_eq!(choose(false, [Some(-1.0), Some(9.0), Some(0.0)]), Some((ATTACK, None)));
    assert_eq!(choose(true, [Some(-1.0), Some(9.0), Some(0.0)]), Some((LEAVE, Some(ATTACK))));
    assert_eq!(choose(true, [Some(-9.0), Some(-1.0), None]), Some((USE, Some(ATTACK))));
    assert_eq!(choose(true, [None; 3]), None);
}

#[test]
fn a_starved_action_gets_its_turn() {
    let [plain, fair] = [0.0, 0.12].map(|starvation| by_hand(Rules { starvation, ..Rules::default() }));
    assert_eq!(play(&plain, &ANY, &mut plain.experience()), [ATTACK; 7]);
    assert_eq!(play(&fair, &ANY, &mut fair.experience()), [ATTACK, ATTACK, ATTACK, LEAVE, ATTACK, USE, ATTACK]);
}

#[test]
fn feedback_moves_probability_to_the_most_beneficial_action() {
    let type_weights = [("collector".to_owned(), 0.5)].into();
    let imitator = by_hand(Rules { feedback: 0.16, type_weights, ..Rules::default() });
    let (mut experience, mut prospects) = (imitator.experience(), ANY);
    play::<3>(&imitator, &prospects, &mut experience);
    assert_eq!(experience, imitator.experience());

    prospects[LEAVE] = Some(Prospect { health: 1.0, benefit: 5.0 });
    assert_eq!(allocation_counter::measure(|| _ = play::<1>(&imitator, &prospects, &mut experience)).count_total, 0);
    // The gain is 0.16 * (0.25 * 1 + 0.75 * 0.5) = 0.1, and only the row of this situation changes.
    let network = imitator.network(&experience).unwrap();
    let table = network.node(network.find("action").unwrap()).probabilities();
    let percent: Vec<f64> = table[3..9].iter().map(|p| (p * 100.0).round()).collect();
    assert_eq!(percent, [60.0, 10.0, 30.0, 55.0, 5.0, 40.0]);

    let mut saved = serde_json::from_str(&serde_json::to_string(&experience).unwrap()).unwrap();
    assert_eq!(play::<20>(&imitator, &prospects, &mut saved)[2..], [LEAVE; 18]);
    assert_eq!(imitator.choose(FIT_AT_ENEMY, &prospects, &saved).unwrap().probability, 1.0);
}

#[test]
fn mistakes_are_named() {
    assert!(
        cause(read(&FIXTURE.replace("format 1", "format 12"))).starts_with("record.csv:1: this file has format 12")
    );
    assert!(
        cause(read(&FIXTURE.replace("kit,use", "kit,usse"))).starts_with("record.csv:6: `action` has no state `usse`")
    );
    assert!(cause(read("health,object\nbelow 50,kit")).contains("the column `action` is missing"));
    assert!(cause(blank().push(&[0, 2], 0, None)).contains("does not fit"));
    assert!(cause(blank().push(&[0], 0, None)).contains("does not fit"));
    assert!(cause(blank().fit()).contains("no choices"));
    let many: Vec<Cue> = (0..16).map(|at| Cue::new(format!("cue {at}"), ["yes", "no"])).collect();
    assert!(cause(Record::new(&many, &["a", "b"], &["any"])).contains("limit of 65536"));
    let rules = Rules { play_as: Some("figter".to_owned()), ..Rules::default() };
    assert!(cause(Imitator::new(&read(FIXTURE).unwrap().fit().unwrap(), rules)).contains("did you mean `fighter`?"));
}
