use passerby::motion::{Joint, Vec3};

use super::*;

#[test]
fn poses_between_ticks_follow_the_body_without_jumps_or_sliding() {
    let mut setup = Setup::open("station").unwrap();
    setup.set("event.faint.at=5").unwrap();
    let mut station = setup.start(settings()).unwrap();
    let people: Vec<u32> = station.people().person.iter().copied().step_by(4).collect();
    let (mut jumps, mut slides, mut strays) = (Vec::new(), Vec::new(), Vec::new());
    let joints = |station: &mut Simulation, person: u32, time: f64| {
        let pose = station.pose(person, time).unwrap()?;
        Some((station.skeleton(person).unwrap().place(&pose).positions, pose.ground))
    };
    while station.time() < 40.0 {
        let then = station.time();
        let before: Vec<_> = people.iter().map(|&person| joints(&mut station, person, then)).collect();
        station.step();
        for (&person, before) in people.iter().zip(before).filter(|_| then > 1.0) {
            let [again, later, now] = [0.0, 0.02, 0.1].map(|later| joints(&mut station, person, then + later));
            let (Some(before), Some(again), Some(later), Some(now)) = (before, again, later, now) else { continue };
            jumps.push(before.0.0.iter().zip(again.0.0).map(|(a, b)| a.distance(b)).fold(0.0, f32::max));
            let slide = |toes: Joint| again.0[toes].distance(later.0[toes]) / 0.02;
            slides.push(slide(Joint::LeftToes).min(slide(Joint::RightToes)));
            strays.push(now.1.distance(Vec3::from(position(&mut station, person).map(|metres| metres as f32))));
        }
    }
    let [jumps, slides, strays] = [jumps, slides, strays].map(|mut all| {
        all.sort_by(f32::total_cmp);
        [0.5, 0.9, 0.99, 0.9999].map(|share| all[(all.len() as f64 * share) as usize])
    });
    println!("{jumps:?} {slides:?} {strays:?}");
    assert!(jumps[2] < 0.02 && slides[0] < 0.02 && strays[1] < 0.05, "{jumps:?} {slides:?} {strays:?}");
}
