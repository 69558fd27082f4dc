//! Greeting, partnering and talking.

use super::*;

#[test]
fn figure_8_4_refused_and_then_persuaded() {
    let persuaded = |log: &Log| {
        log.when("lisa", "accept no") < log.when("lisa", "accept yes")
            && did(log, "lisa", "accept no")
            && did(log, "jane", "doing walking together")
    };
    assert!(how_often(&example("persuaded", &[], &[]), persuaded) >= 9);
    assert_eq!(
        how_often(&example("persuaded", &[("lisa", "social", "0.1")], &[]), |log| did(log, "lisa", "accept yes")),
        0
    );
    assert_eq!(
        how_often(&example("persuaded", &[("lisa", "desire_to_partner", "0.9")], &[]), |log| did(
            log,
            "lisa",
            "accept no"
        )),
        0
    );
    let asks_once = |log: &Log| log.all("said walk_together").count() == 1 && !did(log, "lisa", "accept yes");
    assert!(how_often(&example("persuaded", &[("jane", "persistent", "0.1")], &[]), asks_once) >= 9);
}

#[test]
fn figure_8_5_shunned_until_he_gives_up() {
    let gives_up = |log: &Log| {
        log.all("said refusal").count() >= 3
            && did(log, "tom", "doing giving up")
            && !did(log, "tom", "doing walking together")
    };
    assert!(how_often(&example("shunned", &[], &[]), gives_up) >= 9);
    assert!(
        how_often(&example("shunned", &[("mia", "likes_strangers", "0.9")], &[]), |log| did(
            log,
            "tom",
            "doing walking together"
        )) >= 9
    );
    assert_eq!(
        how_often(&example("shunned", &[("tom", "likes_strangers", "0.3")], &[]), |log| did(
            log,
            "tom",
            "said walk_together"
        )),
        0
    );

    let mut world = world(&example("shunned", &[], &[]), 1);
    run_checked(&mut world, 30.0);
    assert_eq!([mood(&world, "tom"), mood(&world, "mia")], ["depressed", "neutral"]);
}

#[test]
fn figure_8_6_meet_chat_and_walk_on() {
    let chat = |log: &Log| did(log, "ann", "doing chatting") && did(log, "beth", "doing chatting");
    let walk_on = |log: &Log| log.all("doing walking together").count() > 0;
    let usual = how_often(&example("chat", &[], &[]), |log| chat(log) && did(log, "ann", "doing walking together"));
    assert!(usual >= 7, "{usual}");
    let busy = example("chat", &[("ann", "desire_to_partner", "0.1")], &[]);
    assert!(how_often(&busy, chat) >= 7 && how_often(&busy, walk_on) == 0);
    // A chat needs both.
    assert_eq!(
        how_often(&example("chat", &[("beth", "desire_to_chat", "0")], &[]), |log| log.all("doing chatting").count()
            > 0),
        0
    );
}

#[test]
fn a_wave_that_is_not_returned_comes_of_a_misreading() {
    let mut world = world(&example("unreturned", &[], &["perception.noise=0"]), 1);
    let mut told = Vec::new();
    run_watched(&mut world, 20.0, |world| {
        told.extend(world.journal().notes.iter().filter(|note| note.person == 0).filter_map(|note| match note.kind {
            NoteKind::Misread { believed, truth, .. } => {
                Some(format!("{} for {}", world.text(believed), world.text(truth)))
            }
            NoteKind::Doing { activity, .. } if world.text(activity) == "waving" => Some("waving".into()),
            NoteKind::GaveUp { reason, .. } => Some(world.reason(reason).into()),
            _ => None,
        }));
    });
    assert_eq!(told, ["greet for ignore", "waving", "the wave was not returned"]);
    let both = |log: &Log| did(log, "ben", "doing waving") && did(log, "carl", "doing waving");
    assert!(
        how_often(&example("unreturned", &[("carl", "desire_to_greet", "1"), ("carl", "haste", "0.3")], &[]), both)
            >= 8
    );
}

#[test]
fn two_who_step_to_the_same_side_always_get_past() {
    let (mut dances, mut slowest) = (0, 0.0f64);
    for (width, noise) in [(10.0, 0.1), (10.0, 0.5), (1.4, 0.1), (1.4, 0.5)] {
        for offset in [0.0, 0.1, 0.16, 0.2, 0.3] {
            let people =
                format!("id,x,y,goal,speed\na,3,{},east,1.3\nb,13,{},west,1.3", width / 2.0, width / 2.0 - offset);
            let scene = cast(16.0, width, &people, &format!("perception.noise = {noise}"));
            for seed in 1..=25 {
                let (mut world, mut danced) = (world(&scene, seed), false);
                let summary = run_watched(&mut world, 30.0, |world| {
                    danced |= world.journal().notes.iter().any(|note| matches!(note.kind, NoteKind::Danced { .. }))
                });
                dances += usize::from(danced);
                slowest = slowest.max(summary.cleared_s.unwrap_or(f64::MAX));
            }
        }
    }
    println!("{dances} dances in 500; slowest {slowest} s");
    // Alone, each would take 9.5 s.
    assert!(dances > 10 && slowest < 14.0, "{dances}, {slowest}");
}

#[test]
fn a_third_joins_a_conversation_and_the_circle_opens() {
    let mut world = world(&example("circle", &[], &["perception.noise=0"]), 1);
    let (mut as_two, mut as_three, mut through) = (None, None, 0);
    run_watched(&mut world, 45.0, |world| {
        let talking = |name| {
            world.people().any(|state| {
                state.person == world.scene().person(name).unwrap()
                    && state.activity == "chatting"
                    && state.velocity == [0.0; 2]
            })
        };
        match [talking("ann"), talking("beth"), talking("cleo")] {
            [true, true, false] if world.companions(0).count() == 1 => {
                as_two = as_two.or(Some(gap(world, "ann", "beth")))
            }
            [true, true, true] => {
                as_three = Some([gap(world, "ann", "beth"), gap(world, "beth", "cleo"), gap(world, "cleo", "ann")]);
                let middle = [0, 1].map(|axis| {
                    ["ann", "beth", "cleo"].iter().map(|name| position(world, name)[axis]).sum::<f64>() / 3.0
                });
                through += world
                    .people()
                    .filter(|state| {
                        state.person > 2 && (state.position[0] - middle[0]).hypot(state.position[1] - middle[1]) < 0.7
                    })
                    .count();
            }
            _ => {}
        }
    });
    println!("{as_two:?} {as_three:?}");
    assert!(
        (0.7..1.7).contains(&as_two.unwrap())
            && as_three.unwrap().iter().all(|gap| (0.7..1.7).contains(gap))
            && through == 0
    );
}
