//! Timetables, priming by place, needs and idling.

use super::*;

#[test]
fn a_timetable_runs_on_past_midnight() {
    let rest =
        "clock = '23:59:50'\nschedule = [{ who = 'ann', from = '00:00', until = '00:30', do = 'Go to the office' }]\n";
    let mut world =
        world(&hall(&(rest.to_owned() + &place("office", "", [20.0, 0.0, 25.0, 20.0])), "", "id,x,y\nann,5,5\n"), 1);
    assert!(run(&mut world, 9.0).people().all(|state| state.position[0] < 6.0));
    assert!(run(&mut world, 40.0).people().all(|state| state.position[0] > 19.0));
}

#[test]
fn entering_a_place_primes_one_identity_in_place_of_another() {
    let rest = place("house", "", [0.0, 0.0, 6.0, 20.0]) + &place("office", "", [14.0, 0.0, 20.0, 20.0]);
    let library = "[identity.clerk]\ncategory = 'vocation'\n[identity.gardener]\ncategory = 'pastime'\n[[priming]]\nenters = 'home'\nprimes = 'pastime'";
    let mut world = world(
        &hall(&rest, library, "id,x,y,goal,identities,home,workplace\na,3,10,office,Clerk gardener,house,office"),
        1,
    );
    let primings: Vec<_> = notes(&mut world, 20.0)
        .into_iter()
        .filter_map(|note| if let NoteKind::Primed { identity, by } = note.1 { Some((identity, by)) } else { None })
        .collect();
    assert_eq!(
        primings.iter().map(|&(identity, by)| (world.text(identity), by)).collect::<Vec<_>>(),
        [("gardener", Primer::Entered(0)), ("clerk", Primer::Entered(1))]
    );
}

#[test]
fn a_timetable_reads_the_same_however_a_spreadsheet_saved_it() {
    let with = |clock: &str, sheet: &str| {
        let rest = format!(
            "{clock}\nschedules = 'day.csv'\ncrowd = [{{ name = 'staff', count = 3, traits.role = 'cook' }}]\n"
        ) + &place("kitchen", "", [0.0, 0.0, 4.0, 4.0])
            + &place("hall", "", [16.0, 0.0, 20.0, 4.0]);
        load(files(&rectangle(0.0, 0.0, 20.0, 4.0), &rest, &[("day.csv", sheet)]))
    };
    let outcome = |clock, sheet| {
        let mut world = world(&with(clock, sheet).unwrap(), 1);
        let places = [28.0, 58.0].map(|seconds| {
            run(&mut world, seconds).people().map(|state| (state.position[0] / 10.0) as u32).collect::<Vec<_>>()
        });
        assert_eq!(places, [[0; 3], [1; 3]]);
        world.digest()
    };
    let plain = outcome("", "who,from,until,do\ncooks,0,30,Visit the kitchen\nstaff,30,,Visit the hall");
    assert_eq!(
        plain,
        outcome(
            "clock = '12:59:30'",
            "Rota\r\nWho;From;Until;Do;# note\r\nCooks;12:00;13:00:00;Visit the kitchen;early\r\n;;;;\r\nstaff; 1:00 PM;;Visit the hall;"
        )
    );
    for (clock, row, part) in [
        ("", "cooks,9:00,,Wait", "`clock`"),
        ("clock = '9:00'", "cooks,9.30,,Wait", "time of day"),
        ("", "cooks,9,3,Wait", "must come after"),
        ("", "cocks,0,,Wait", "cook"),
        ("", "cooks,0,,Frobnicate", "day.csv:2"),
    ] {
        let refusal = with(clock, &format!("who,from,until,do\n{row}")).err().unwrap().to_string();
        assert!(refusal.contains(part) && refusal.contains("day.csv:2"), "{refusal}");
    }
}

#[test]
fn a_growing_need_is_met_along_the_way_but_not_far_out_of_it() {
    let bought = |y: f64, metabolism: f64| {
        let rest = object("machine", "vending_machine", [40.0, y])
            + &exit("east", &rectangle(79.0, 0.0, 80.0, 80.0))
            + "[[crowd]]\nname = 'c'\npeople = 'c.csv'\n";
        let people = format!("id,x,y,goal,hunger,thirst,metabolism\na,2,2,east,0,0.3,{metabolism}");
        let mut world = world(&scene(&rectangle(0.0, 0.0, 80.0, 80.0), &rest, &[("c.csv", &people)]), 1);
        let bought = Deeds::of(&mut world, 150.0).by("a").contains(&"drink");
        assert!(world.is_empty());
        bought
    };
    assert_eq!([bought(5.0, 50.0), bought(70.0, 50.0), bought(5.0, 1.0)], [true, false, false]);
}

#[test]
fn the_idle_fall_back_on_their_roles_default_actions_by_weighted_chance() {
    let library = "[agent.guard]\ndefault = { nod = 3, wave = 1 }";
    let deeds = Deeds::of(&mut world(&hall("", library, "id,x,y,role\na,5,5,guard\nb,50,5,"), 1), 1500.0);
    let count = |who: &str, action: &str| deeds.by(who).iter().filter(|done| **done == action).count() as f64;
    assert!((2.3..3.9).contains(&(count("a", "nod") / count("a", "wave"))) && count("b", "nod") == 0.0);
}
