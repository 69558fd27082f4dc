//! What keeps a tick short: routes that are made over several, and a limit on live events.

mod common;

use common::{exit, rectangle, scene, world};
use passerby_sim::{Options, World};

#[test]
fn a_save_while_routes_are_being_renewed_goes_on_the_same() {
    // A floor of many triangles, with a queue at a gap and a longer way round.
    let plan = "POLYGON ((0 0, 120 0, 120 100, 0 100, 0 0), \
        (20 0.1, 20.3 0.1, 20.3 10, 20 10, 20 0.1), (20 10.8, 20.3 10.8, 20.3 30, 20 30, 20 10.8))";
    let rest = exit("east", &rectangle(40.0, 8.0, 42.0, 12.0))
        + &format!("[[place]]\nname = 'start'\narea = '{}'\n", rectangle(8.0, 4.0, 19.0, 17.0))
        + "[[crowd]]\nname = 'c'\ncount = 250\nfrom = 'start'\ngoal = 'east'\n";
    let (scene, options) = (scene(plan, &rest, &[]), Options { threads: 2, ..Options::default() });
    let (mut unbroken, mut broken) = (world(&scene, 1), world(&scene, 1));
    while !unbroken.is_over(30.0) {
        if broken.tick() % 2 == 1 {
            let mut bytes = Vec::new();
            broken.save(&mut bytes).unwrap();
            broken = World::load(scene.clone(), &bytes[..], &options).unwrap();
        }
        broken.step();
        unbroken.step();
        assert_eq!(broken.digest(), unbroken.digest(), "at {} s", unbroken.time());
    }
}

#[test]
fn events_that_start_each_other_stop_at_a_limit() {
    let library = "[event.rumour]\nbefalls = 'place'\n\
        state.spread = { do = [\"start_event('rumour', event, event)\"], then = 'spread' }";
    let rest = "library = ['own.toml']\nevent = [{ kind = 'rumour', at = 0, position = [5, 5] }]\n\
        crowd = [{ name = 'c', count = 1 }]";
    let mut world = world(&scene(&rectangle(0.0, 0.0, 9.0, 9.0), rest, &[("own.toml", library)]), 1);
    (0..40).for_each(|_| world.step());
    assert_eq!(world.events().len(), 2001);
}
