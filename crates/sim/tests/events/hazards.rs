//! Closed ground, and a fire's sub-events.

use super::*;

#[test]
fn routes_avoid_closed_ground_and_those_with_no_other_way_wait_until_it_opens() {
    let library = "[event.spill]\nbefalls = 'place'\nstage.wet = { level = 0, closes = 4 }\nstate.wet.next = [{ after = 70, to = 'end' }]";
    for (width, waits) in [(20.0, false), (6.0, true)] {
        let rest = format!(
            "library = ['own.toml']\nevent = [{{ kind = 'spill', at = 0, position = [30, {}] }}]\n",
            width / 2.0
        ) + &exit("east", &rectangle(59.0, 0.0, 60.0, width))
            + &place("start", "", [0.0, 0.0, 10.0, width])
            + "[[crowd]]\nname = 'c'\ncount = 12\nfrom = 'start'\ngoal = 'east'\n";
        let mut world = world(&scene(&rectangle(0.0, 0.0, 60.0, width), &rest, &[("own.toml", library)]), 1);
        let mut nearest = f64::MAX;
        let summary = run_watched(&mut world, 69.0, |world| {
            nearest = world
                .people()
                .map(|state| (state.position[0] - 30.0).hypot(state.position[1] - width / 2.0))
                .fold(nearest, f64::min);
        });
        assert!(nearest > 3.5 && (summary.arrived == 0) == waits, "{nearest}, {summary:?}");
        assert!(summary.stuck.iter().any(|stuck| stuck.why == "waiting for closed ground") == waits);
        assert!(run_checked(&mut world, 130.0).cleared_s.is_some());
    }
}

#[test]
fn nobody_takes_a_stair_or_a_lift_into_closed_ground() {
    let library = "[event.spill]\nbefalls = 'place'\nstage.wet = { level = 0, closes = 3 }\nstate.wet.next = [{ after = 60, to = 'end' }]";
    let stair = "[[stair]]\nname = 's'\nfrom = 'ground'\nto = 'u'\nline = 'LINESTRING (6 10, 12 10)'\nwidth = 1.2\n";
    let lift = format!("[[lift]]\nname = 'l'\narea = '{}'\n", rectangle(4.0, 10.0, 6.0, 12.0));
    for join in [stair, &lift] {
        let text = format!(
            "library = ['own.toml']\n\
             place = [{{ name = 'east', level = 'ground', kind = 'exit', area = '{}' }}, {{ name = 'up', level = 'u', area = '{}' }}]\n\
             crowd = [{{ name = 'c', count = 12, from = 'up', goal = 'east' }}]\n\
             event = [{{ kind = 'spill', at = 0, level = 'ground', position = [5, 9] }}]\n{join}\
             [[level]]\nname = 'u'\nplan = 'plan.wkt'\nelevation = 3\n",
            rectangle(38.0, 0.0, 40.0, 12.0),
            rectangle(14.0, 2.0, 20.0, 8.0)
        );
        let mut world = world(&scene(&rectangle(0.0, 0.0, 40.0, 12.0), &text, &[("own.toml", library)]), 1);
        (0..590).for_each(|_| world.step());
        assert!(world.people().all(|state| state.position[2] > 2.9), "{join}");
        assert!(world.summary().stuck.iter().any(|stuck| stuck.why == "waiting for closed ground"), "{join}");
        (0..2500).for_each(|_| world.step());
        assert_eq!(world.summary().arrived, 12, "{join}");
    }
}

#[test]
fn a_fire_has_sub_events_an_extinguisher_runs_out_and_someone_is_hurt() {
    let rest = object("can", "extinguisher", [25.0, 10.0])
        + &place("yard", "assembly", [0.0, 0.0, 5.0, 5.0])
        + "[[event]]\nkind = 'fire'\nat = 0\nposition = [30, 10]\n[[direction]]\nsay = 'sleeper, wait for 200 seconds'\n";
    let mut world = world(&hall(&rest, "", "id,x,y,primed\nbrave,22,10,firefighter\nsleeper,31.8,10,child"), 1);
    let events = run_checked(&mut world, 200.0).events;
    let named = |kind: &str| events.iter().find(|event| event.kind == kind).unwrap_or_else(|| panic!("{events:#?}"));
    assert_eq!([named("spent_extinguisher").parent.as_deref(), named("injury").parent.as_deref()], [Some("fire"); 2]);
    assert!(named("injury").person.as_deref() == Some("sleeper") && named("injury").marks == ["helped"], "{events:#?}");
}
