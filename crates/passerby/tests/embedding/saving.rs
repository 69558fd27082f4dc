use passerby::{Drive, TraitValue};

use super::minds_only::follow_wishes;
use super::*;

fn reloaded(simulation: &Simulation) -> Simulation {
    Simulation::from_bytes(&simulation.to_bytes().unwrap(), settings()).unwrap()
}

#[test]
fn every_shipped_scene_goes_on_the_same_from_saves_at_random_ticks() {
    for scene in ["station", "school"] {
        let start = || Setup::open(scene).unwrap().start(Settings { explains: false, ..settings() }).unwrap();
        let (mut unbroken, mut broken, mut random, mut saves) = (start(), start(), 7u64, 0);
        let ticks = unbroken.world().scene().duration as u64 * 10;
        while !unbroken.is_over() {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            if (random >> 33) % ticks < 20 {
                (broken, saves) = (reloaded(&broken), saves + 1);
            }
            unbroken.step();
            broken.step();
            assert_eq!(broken.digest(), unbroken.digest(), "{scene} at {} s", unbroken.time());
        }
        assert!(saves >= 8 && broken.to_bytes().unwrap() == unbroken.to_bytes().unwrap(), "{scene}: {saves}");
    }
}

#[test]
fn all_that_a_host_does_is_saved_even_before_it_has_taken_effect() {
    let play = |reloads: bool| {
        let mut hall = hall("crowd = [{ name = 'c', count = 30, from = 'start', goal = 'east', acquaintances = 8 }]");
        let mut contacts = 0;
        for tick in 0..120 {
            let traits = [("role", TraitValue::Name("drone"))];
            match tick {
                2 => hall.instruct("c-1, say “One”").unwrap(),
                3 => _ = hall.add_person(&NewPerson { name: Some("drone"), traits: &traits, ..at(16.0, 6.0) }).unwrap(),
                5 => _ = hall.add_person(&NewPerson { crowd: Some("c"), ..NewPerson::default() }).unwrap(),
                8 => hall.instruct("Everyone, look at drone").unwrap(),
                20 => _ = hall.add_object("chair", [20.0, 2.0, 0.0], 0.0).unwrap(),
                30 => hall.start_event_at("collapse", 4).unwrap(),
                50 => _ = hall.say(30, "Make way!").unwrap(),
                70 => hall.set_minds_only(true),
                71.. => follow_wishes(&mut hall),
                _ => {}
            }
            if tick >= 3 {
                let drive = Drive::to([16.0 - f64::from(tick) * 0.05, 6.0, 0.0]);
                hall.drive(30, &Drive { radius: 1.0, heeded: 0.5, gesture: Some("blink"), ..drive }).unwrap();
            }
            if reloads && [2, 3, 5, 8, 20, 30, 50, 60, 70, 80, 100].contains(&tick) {
                hall = reloaded(&hall);
            }
            hall.step();
            contacts += hall.contacts().len();
        }
        (hall.digest(), contacts, hall.people().clone(), hall.to_bytes().unwrap())
    };
    let unbroken = play(false);
    assert!(unbroken.1 > 0 && play(true) == unbroken);
}

#[test]
fn a_save_stands_alone_and_a_damaged_or_newer_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut hall) =
        (folder.path().join("game.save"), hall("crowd = [{ name = 'c', count = 3, goal = 'east' }]"));
    run(&mut hall, 2.0);
    hall.save(&path).unwrap();
    let loaded = Simulation::load(&path, settings()).unwrap();
    assert_eq!(loaded.digest(), hall.digest());
    assert!(loaded.why(0).unwrap().to_string().contains("up to 2.0 s is no longer kept"));

    let whole = std::fs::read(&path).unwrap();
    let changed = |at: usize| [&whole[..at], &[whole[at] ^ 8], &whole[at + 1..]].concat();
    let cut = whole[..whole.len() - 9].to_vec();
    for (bytes, expected) in
        [(cut, "damaged"), (changed(999), "damaged"), (changed(14), "format 9"), (vec![], "not a saved")]
    {
        std::fs::write(&path, bytes).unwrap();
        let text = Simulation::load(&path, settings()).err().unwrap().to_string();
        assert!(text.contains("game.save") && text.contains(expected), "{text}");
    }
}

#[test]
fn a_run_of_the_command_line_has_the_same_digest_and_can_be_carried_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_passerby"));
    assert!(
        command.args(["run", "station", "--duration", "3"]).current_dir(&folder).output().unwrap().status.success()
    );
    let (mut carried_on, mut own) =
        (Simulation::load(folder.path().join("runs/1"), settings()).unwrap(), Simulation::open("station").unwrap());
    carried_on.step();
    run(&mut own, 3.15);
    assert_eq!(carried_on.digest(), own.digest());
}
