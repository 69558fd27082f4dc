//! The table and the story of Stocker and others.

use super::*;

#[test]
fn every_cell_of_table_2() {
    const DOUSE: &str = "pour_water smother";
    let table = [
        ("child", ["stare", "follow_calmly", "follow_in_panic"]),
        ("adult", [DOUSE, "extinguish", "lead_away"]),
        ("elder", [DOUSE, "call_police lead_away", "follow_calmly"]),
        ("firefighter", ["smother", "extinguish", "fight_fire"]),
        ("policeman", ["smother", "extinguish", "manage_crowd"]),
        ("teacher", [DOUSE, "extinguish", "lead_away"]),
        ("student", ["stare", "follow_calmly", "follow_calmly"]),
        ("mother", [DOUSE, "lead_away", "lead_away"]),
        ("father", [DOUSE, "lead_away", "lead_away"]),
        ("daughter", ["stare", "follow_calmly", "follow_in_panic"]),
        ("son", ["stare", "follow_calmly", "follow_in_panic"]),
        ("", [DOUSE, "extinguish", "lead_away"]),
    ];
    const EACH: usize = 60;
    let people: String = table
        .iter()
        .flat_map(|(identity, _)| (0..EACH).map(move |n| format!("{identity}-{n},,,{identity}\n")))
        .collect();
    for (column, stage) in ["small", "medium", "large"].into_iter().enumerate() {
        // The same fire, but that it starts in this stage.
        let others = ["small", "medium", "large", "lost"].into_iter().filter(|&other| other != stage);
        let states: String = [stage]
            .into_iter()
            .chain(others)
            .map(|state| format!("state.{state}.next = [{{ after = 99, to = 'end' }}]\n"))
            .collect();
        let rest = "message_board = [{ name = 'hall', covers = 'ground' }]\nevent = [{ kind = 'drill', at = 1, position = [30, 10] }]";
        let mut world = world(
            &hall(rest, &format!("[event.drill]\nextends = 'fire'\n{states}"), &format!("id,x,y,primed\n{people}")),
            1,
        );
        let mut chosen = vec![String::new(); EACH * table.len()];
        run_watched(&mut world, 1.1, |world| {
            for note in &world.journal().notes {
                if let NoteKind::TookUp { response, .. } = note.kind {
                    chosen[note.person as usize] = world.verb_name(passerby_action::Verb::Action(response)).to_owned();
                }
            }
        });
        for ((identity, row), chosen) in table.iter().zip(chosen.chunks(EACH)) {
            let counts: Vec<usize> =
                row[column].split(' ').map(|option| chosen.iter().filter(|choice| *choice == option).count()).collect();
            assert!(
                counts.iter().sum::<usize>() == EACH && counts.iter().all(|&count| count >= EACH / 4),
                "{identity}, {stage}: {chosen:?}"
            );
        }
    }
}

#[test]
fn the_priming_column_of_table_2() {
    let rest = place("room", "classroom", [0.0, 0.0, 6.0, 20.0])
        + &place("house", "", [10.0, 0.0, 16.0, 20.0])
        + &place("depot", "", [20.0, 0.0, 26.0, 20.0])
        + "[[event]]\nkind = 'fire'\nat = 3\nposition = [55, 18]\n";
    let people = "id,x,y,role,age,gender,identities,primed,workplace,home,child,group
        teacher,2,2,teacher,,,,,,,,
        student,2,5,student,,,,,,,,
        visitor,2,8,,,,,,,,,
        mum,12,2,,,female,,,,house,girl,
        girl,12,9,,,female,,,,house,,
        fighter,22,2,firefighter,,,,,depot,,,
        bobby,22,5,officer,,,,,depot,,,
        caller,22,8,teacher,,,,,room,,,
        dad,30,2,teacher,,male,,teacher,,,boy,1
        boy,30,3,,,male,,,,,,1
        miss,34,2,teacher,,,,teacher,,,,2
        pupil,34,3,student,,,,,,,,2
        sir,34,8,teacher,,,,,,,,3
        swot,34,9,student,,,,student,,,,3
        grown,38,2,,40,,,adult,,,,4
        kid,38,3,,8,,,,,,,4
        gran,38,4,,80,,,,,,,4
        off_duty,52,14,,,,firefighter|son,son,,,,
        constable,52,17,officer,,,,,,,,";
    let mut world = world(&hall(&rest, "", people), 1);
    let all = |world: &World| {
        world.scene().members().iter().map(|member| primed(world, &member.name)).collect::<Vec<_>>().join(",")
    };
    let before = "teacher,student,,mother,daughter,firefighter,policeman,,father,son,teacher,student,teacher,student,adult,child,elder,";
    assert_eq!(all(run(&mut world, 2.0)), format!("{before}son,"));
    assert_eq!(all(run(&mut world, 4.0)), format!("{before}firefighter,policeman"));
}

/// The six people of section 5, on a floor so long that nothing is fetched in time.
fn six() -> Arc<Scene> {
    let rest = place("school", "", [0.0, 0.0, 300.0, 10.0])
        + &place("class", "classroom", [140.0, 0.0, 150.0, 10.0])
        + &place("yard", "assembly", [0.0, 14.0, 20.0, 30.0])
        + &place("door", "entrance", [200.0, 12.0, 204.0, 16.0])
        + &place("firehouse", "", [330.0, 20.0, 340.0, 30.0])
        + &place("station", "", [310.0, 20.0, 320.0, 30.0])
        + &object("near tap", "tap", [225.0, 1.0])
        + &object("far tap", "tap", [20.0, 1.0])
        + &object("blanket", "blanket", [75.0, 1.0])
        + &object("extinguisher", "extinguisher", [299.0, 1.0])
        + "[[message_board]]\nname = 'school board'\ncovers = 'school'\n[[message_board]]\nname = 'firehouse'\nsubscribers = 'five'\n[[message_board]]\nname = 'police'\nsubscribers = 'six'\n"
        + "[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\ntraits = { speed = 1.3, resourceful = 1 }\n[[event]]\nkind = 'fire'\nat = 2\nposition = [153, 8]\n";
    let people = "id,x,y,role,gender,workplace,child,group
        one,143,4,teacher,,,,
        two,141,2,student,,,,
        three,136,3,parent,female,,four,1
        four,136,4,,male,,,1
        five,335,25,firefighter,,firehouse,,
        six,315,25,officer,,station,,";
    scene(&rectangle(0.0, 0.0, 340.0, 30.0), &rest, &[("cast.csv", people)])
}

#[test]
fn the_story_of_section_5() {
    const CAST: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
    let responses = |world: &World| CAST.map(|name| response(world, name));
    let doing = |world: &World, name: &str| {
        let person = world.scene().person(name).unwrap();
        let running = world.running_actions().filter(|entry| entry.person == person);
        running
            .map(|entry| format!("{} {}", world.verb_name(entry.deed.verb), world.target_name(entry.deed.target)))
            .collect::<Vec<_>>()
    };
    let is_doing =
        |world: &World, name: &str, action: &str| doing(world, name).iter().any(|running| running.starts_with(action));
    // Each of the two adults has an even chance; the paper's draw is that of some seeds.
    let scene = six();
    let as_told = |world: &mut World| responses(run(world, 3.0))[..3] == ["pour_water", "stare", "smother"];
    let mut world =
        (1..30).map(|seed| world(&scene, seed)).find_map(|mut world| as_told(&mut world).then_some(world)).unwrap();

    assert_eq!(
        CAST.map(|name| primed(&world, name)),
        ["teacher", "student", "mother", "son", "firefighter", "policeman"]
    );
    assert_eq!(responses(&world), ["pour_water", "stare", "smother", "stare", "", ""]);
    run(&mut world, 20.0);
    assert!(
        is_doing(&world, "one", "fetch_water") && is_doing(&world, "one", "run_to near tap"),
        "{:?}",
        doing(&world, "one")
    );
    assert!(
        is_doing(&world, "three", "fetch blanket") && is_doing(&world, "two", "watch fire"),
        "{:?}",
        doing(&world, "three")
    );

    // After a minute it is medium, the alarm reaches the two services, and fetching water is aborted.
    assert_eq!(run(&mut world, 61.0).event(0).stage, Some("small"));
    let deeds = Deeds::of(&mut world, 66.0);
    assert!(
        deeds.0.iter().any(|deed| deed.who == "one" && deed.action == "pour_water" && deed.outcome == "interrupted")
    );
    let event = world.event(0);
    assert!(
        event.stage == Some("medium")
            && event.emergency_level > 0.55
            && event.boards.contains(&"firehouse")
            && event.boards.contains(&"police")
    );
    assert_eq!(
        responses(&world),
        ["extinguish", "follow_calmly", "lead_away", "follow_calmly", "extinguish", "extinguish"]
    );
    assert!(is_doing(&world, "one", "fetch extinguisher"));
    assert!(is_doing(&world, "two", "follow_leader three") && is_doing(&world, "four", "follow_leader three"));

    // It grows large. Two now lead, the student stays calm, the son panics, and the services take their parts.
    let mut log = Log::of(&mut world, 139.0);
    assert_eq!(world.event(0).stage, Some("large"));
    assert_eq!(
        responses(&world),
        ["lead_away", "follow_calmly", "lead_away", "follow_in_panic", "fight_fire", "manage_crowd"]
    );
    log.0.extend(Log::of(&mut world, 300.0).0);
    for (who, what) in [("four", "said cry"), ("five", "doing hosing"), ("six", "said keep_out")] {
        assert!(log.when(who, what).is_some(), "{who} {what}");
    }
    for name in &CAST[..4] {
        assert!(matches!(position(&world, name), [x, y] if x < 22.0 && y > 12.0), "{name}");
    }
}

#[test]
fn followers_follow_the_nearest_leader() {
    let rest = place("yard", "assembly", [25.0, 16.0, 35.0, 20.0])
        + "[[message_board]]\nname = 'hall'\ncovers = 'ground'\n[[event]]\nkind = 'drill'\nat = 1\nposition = [30, 2]\n";
    let library =
        "[event.drill]\nextends = 'fire'\ntable.mother.small = 'lead_away'\ntable.student.small = 'follow_calmly'";
    let mut world = world(
        &hall(
            &rest,
            library,
            "id,x,y,primed\nwest,5,3,mother\neast,55,3,mother\na,9,3,student\nb,24,3,student\nc,40,3,student",
        ),
        1,
    );
    run(&mut world, 4.0);
    assert_eq!([0, 1].map(|leader| world.companions(leader).collect::<Vec<_>>()), [vec![2, 3], vec![4]]);
}
