use super::*;

/// Moves everyone as they wish.
pub fn follow_wishes(simulation: &mut Simulation) {
    let (people, mut positions) = (simulation.people().person.clone(), simulation.people().position.clone());
    for ([x, y, _], velocity) in positions.iter_mut().zip(&simulation.wishes().velocity) {
        (*x, *y) = (*x + 0.1 * f64::from(velocity[0]), *y + 0.1 * f64::from(velocity[1]));
    }
    simulation.place(&people, &positions, None).unwrap();
}

#[test]
fn nobody_moves_unless_the_host_moves_them() {
    let mut hall = hall("crowd = [{ name = 'c', count = 5, from = 'start', goal = 'east' }]");
    hall.set_minds_only(true);
    let start = hall.people().position.clone();
    run(&mut hall, 3.0);
    assert_eq!(hall.people().position, start);
    let wishes = hall.wishes().clone();
    assert!(wishes.target.iter().all(|target| target[0] > 39.0) && wishes.speed.iter().all(|&speed| speed > 0.5));
    assert!(hall.people().gaze.iter().all(|gaze| gaze[0] > 0.8));

    // A little outside the wall is on its edge, and far outside is refused.
    hall.place(&[0, 1], &[[39.5, 6.0, 0.9], [20.0, -0.3, 0.0]], Some(&[0.0, 0.0])).unwrap();
    refused(hall.place(&[2, 3], &[[30.0, 6.0, 0.0], [20.0, -5.0, 0.0]], None), "`c-4`");
    run(&mut hall, 0.5);
    assert_eq!(hall.people().person, [1, 2, 3, 4]);
    assert!(apart(position(&mut hall, 1), [20.0, 0.0, 0.0]) < 0.25 && position(&mut hall, 2) == start[2]);
}

#[test]
fn a_host_that_follows_the_wishes_empties_a_building_as_the_engine_does() {
    let scene = "level = [{ name = 'low', plan = 'floor.wkt' }, { name = 'high', plan = 'floor.wkt', elevation = 3 }]
        place = [{ name = 'out', kind = 'exit', level = 'low', area = 'POLYGON ((0 0, 1 0, 1 10, 0 10, 0 0))' }]
        stair = [{ name = 'stair', from = 'low', to = 'high', line = 'LINESTRING (8 5, 14 5)', width = 2 }]
        crowd = [{ name = 'c', count = 30, from = 'high', goal = 'out' }]";
    let [engine, host] = [false, true].map(|minds_only| {
        let mut setup = Setup::from_text(scene);
        setup.file("floor.wkt", "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))");
        let mut building = setup.start(settings()).unwrap();
        building.set_minds_only(minds_only);
        while !building.is_over() && building.time() < 200.0 {
            building.step();
            if minds_only {
                follow_wishes(&mut building);
            }
        }
        building.time()
    });
    assert!(engine < 100.0 && (host / engine - 1.0).abs() < 0.15, "{engine} {host}");
}

#[test]
fn triangles_with_cracks_and_either_winding_give_the_floor_that_they_were_baked_from() {
    let vertices = [[0.3, 0.3], [5.0, 0.3], [5.0, 3.7], [0.3, 3.7], [5.002, 0.3], [9.7, 0.3], [9.7, 3.7], [5.002, 3.7]];
    let mut setup = Setup::from_text("level = [{ name = 'l', plan = 'l.wkt' }]");
    refused(setup.triangles("l.wkt", &vertices, &[[0, 1, 8]], 0.3), "triangle 0 has vertex 8");
    refused(setup.triangles("l.wkt", &vertices, &[[0, 1, 1]], 0.3), "l.wkt");
    setup.triangles("l.wkt", &vertices, &[[0, 1, 2], [0, 3, 2], [4, 5, 6], [7, 6, 4]], 0.3).unwrap();
    let room = setup.start(settings()).unwrap();
    let outline = room.world().scene().levels()[0].shape.outline();
    assert_eq!((outline.len(), outline[0].len()), (1, 1));
    for corner in [[0.0, 0.0], [10.0, 0.0], [10.0, 4.0], [0.0, 4.0]] {
        assert!(outline[0][0].iter().any(|[x, y]| (x - corner[0]).hypot(y - corner[1]) < 0.01), "{outline:?}");
    }
}
