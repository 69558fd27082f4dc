use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use passerby_source::Source;
use passerby_space::route::{Directions, Region, Site, Survey, Ways};
use passerby_space::{Shape, Surface, Vec2};

/// A room of 20 x 10 m at survey coordinates, nearly cut in two by a wall 5 cm thick.
const DIVIDED: &str = "POLYGON ((500000 4000000, 500010 4000000, 500010 4000008, 500010.05 4000008, 500010.05 4000000,
    500020 4000000, 500020 4000010, 500000 4000010, 500000 4000000))";

fn surface(wkt: &str) -> Arc<Surface> {
    Surface::new(&Shape::from_wkt(wkt).unwrap(), 0.0).unwrap().into()
}

fn region(surface: &Surface, wkt: &str) -> Region {
    Region::new(surface.area(&Shape::from_wkt(wkt).unwrap()), &surface.mesh).unwrap()
}

struct Field(Site, Arc<Region>, Directions);

fn field(surface: &Arc<Surface>, goal: Region) -> Field {
    let (mut site, goal) = (Site::default(), Arc::new(goal));
    site.add_surface(surface.clone());
    let directions = site.directions(0, &goal, &[], true);
    Field(site, goal, directions)
}

/// The metres walked by following the field from `start`, or `None` if it never arrives.
fn walk(Field(site, goal, directions): &Field, start: Vec2) -> Option<f32> {
    let surface = site.surface(0);
    let mut footing = surface.mesh.nearest(start, &surface.walls)?;
    let mut at = footing.at;
    for steps in 0..100_000 {
        let next = at + directions.way(site, 0, footing).direction * 0.05;
        if goal.area().entered_by(at, next) {
            return Some(steps as f32 * 0.05);
        }
        footing = surface.mesh.follow(footing.triangle, next, &surface.walls);
        // A body can come this much closer to a wall than the mesh does.
        at = footing.at.move_towards(next, 0.05);
    }
    None
}

#[test]
fn a_thin_wall_blocks_sight_and_routes_go_round_it() {
    let surface = surface(DIVIDED);
    let at = |x: f64, y: f64| surface.to_local([500_000.0 + x, 4_000_000.0 + y]);
    assert!(!surface.walls.clear_between(at(9.0, 1.0), at(11.0, 1.0)));
    assert!(surface.walls.clear_between(at(9.0, 9.0), at(11.0, 9.0)));
    let footing = |x, y| surface.mesh.under(at(x, y)).unwrap();
    assert!(!surface.mesh.straight_between(footing(9.0, 1.0), footing(11.0, 1.0)));
    assert!(surface.mesh.straight_between(footing(1.0, 9.0), footing(19.0, 8.5)));

    let goal = region(&surface, "POLYGON ((500012 4000000, 500014 4000000, 500014 4000001, 500012 4000001))");
    let length = walk(&field(&surface, goal), at(8.0, 1.0)).unwrap();
    assert!((14.6..16.5).contains(&length), "{length}");
}

#[test]
fn routes_over_open_ground_are_straight() {
    let surface = surface("POLYGON ((0 0, 100 0, 100 60, 0 60, 0 0))");
    let goal = region(&surface, "POLYGON ((90 50, 91 50, 91 51, 90 51, 90 50))");
    let length = walk(&field(&surface, goal), surface.to_local([10.0, 5.0])).unwrap();
    assert!(length < 1.01 * 80f32.hypot(45.0), "{length}");
}

#[test]
fn a_gap_too_narrow_for_a_body_is_closed() {
    for (gap, open) in [(0.3, false), (0.45, true)] {
        let surface =
            surface(&format!("POLYGON ((0 0, 4 0, 4 2, 5 2, 5 0, 9 0, 9 4, 5 4, 5 {0}, 4 {0}, 4 4, 0 4))", 2.0 + gap));
        let island = |x| surface.mesh.island(surface.mesh.under(surface.to_local([x, 1.0])).unwrap().triangle);
        assert_eq!(island(1.0) == island(8.0), open);
    }
}

#[test]
fn polygons_that_touch_are_one_floor() {
    let surface = surface("polygon((0 0,4 0,4 4,0 4,0 0))\nPOLYGON Z ((4 0 1, 8 0 1, 8 4 1, 4 4 1, 4 0 1))\n");
    assert!(surface.walls.clear_between(surface.to_local([1.0, 1.0]), surface.to_local([7.0, 3.0])));
}

#[test]
fn bad_plans_are_refused_with_line_and_cause() {
    let deep = "GEOMETRYCOLLECTION (".repeat(100_000);
    for (text, expected) in [
        ("POLYGON ((0 0, 4 0,\n4 4o, 0 4))", "p.wkt:2: this is not valid WKT: unexpected `4o`"),
        ("POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))", "crosses itself"),
        ("POLYGON ((0 0, 4 0, 4 4, 0 4)", "closing bracket is missing"),
        ("POLYGON ((0 0, 40000 0, 40000 4000, 0 4000))", "is it in metres?"),
        ("LINESTRING (0 0, 1 1)", "only polygons"),
        ("", "no polygon"),
        (&deep, "one bracket too many"),
    ] {
        let problem = Shape::read(&Source::new("p.wkt", text)).unwrap_err().to_string();
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn on_real_plans_the_field_leads_to_the_goal_from_everywhere() {
    let Some(folder) = std::env::var_os("PASSERBY_CONFORMANCE") else {
        return eprintln!("skipped: PASSERBY_CONFORMANCE is not set");
    };
    for name in ["shinjuku_B1_concourse", "university_floor", "arena_stand", "site_arrival", "event_entrance"] {
        let source = Source::read(std::path::Path::new(&folder).join(format!("walking/plans/{name}.wkt"))).unwrap();
        let surface = Arc::new(Surface::new(&Shape::read(&source).unwrap(), 0.0).unwrap());
        let everywhere = Region::everywhere(&surface.floor, &surface.mesh);
        let mut state = 0.1f64;
        let mut somewhere = || {
            everywhere.sample(&surface.mesh, || {
                state = (state * 9301.0 + 0.211_324_865).fract();
                state
            })
        };
        for _ in 0..4 {
            let target = somewhere().triangle;
            let goal = Region::triangle(target, &surface.mesh);
            let field = field(&surface, goal);
            for start in (0..100).map(|_| somewhere()) {
                if surface.mesh.island(start.triangle) == surface.mesh.island(target) {
                    let arrives = walk(&field, start.at).is_some();
                    assert!(arrives, "{name}: lost from {:?}", surface.to_plan(start.at));
                }
            }
        }
    }
}

#[test]
fn ways_are_the_same_surveyed_in_pieces_and_read_for_a_squad() {
    let surface = surface(DIVIDED);
    let goal = region(&surface, "POLYGON ((500019 4000000, 500020 4000000, 500020 4000002, 500019 4000000))");
    let Field(site, goal, at_once) = field(&surface, goal);
    let mut survey = Survey::new(&site, 0, &goal, &[], true);
    let pieces = (1..).find(|_| survey.advance(&site, &[], &mut 7)).unwrap();
    assert!(pieces > 10);
    let in_pieces = survey.finish(&site, &[]);

    let (mut ways, mut answered) = (Ways::default(), 0);
    let points =
        (0..800).map(|step| [500_000.3 + f64::from(step % 40) * 0.49, 4_000_000.3 + f64::from(step / 40) * 0.49]);
    for from in points.filter_map(|point| surface.mesh.under(surface.to_local(point))) {
        let expected = at_once.way(&site, 0, from);
        ways.ask(3, &in_pieces, 0, &surface.mesh, from);
        dispatch!(Level::new(), simd => ways.blend(simd));
        answered += usize::from(ways.get(3).is_some());
        let way = ways.get(3).unwrap_or_else(|| in_pieces.way(&site, 0, from));
        assert_eq!((way.direction, way.remaining), (expected.direction, expected.remaining));
    }
    assert!(answered > 600);
}
