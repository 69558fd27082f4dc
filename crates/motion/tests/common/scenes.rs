//! A short scene for each generator. The tests measure them, and the `sheets` example draws them.
#![allow(dead_code, reason = "each user needs its own part")]

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use passerby_motion::{
    Change, Colour, Footing, Gesture, HeadGesture, Load, Manner, Mood, Motif, Performance, Posture, Sample, Side,
    Skeleton, Solid, Stair, Style, Vec2, Vec3,
};

pub const SECONDS: f64 = 14.0;
const WOOD: Colour = Colour(0xa9825a);

#[derive(Clone)]
pub struct Scene {
    pub name: String,
    pub style: Style,
    pub path: Arc<dyn Fn(f32) -> Sample>,
    pub changes: Vec<(f64, Change)>,
    pub props: Solid,
    /// For drawing: the seconds, the side to look from, and whether to show only the upper body.
    pub shown: [f64; 2],
    pub seen_from: f32,
    pub close: bool,
}

fn standing_at(position: Vec3, heading: f32) -> Sample {
    Sample { position, heading, gaze: heading, ..Sample::default() }
}

/// How far something has come that gets up to a speed of 1 over half a second from time 0, as the simulator's people do.
fn gone(time: f32) -> f32 {
    if time < 0.5 { time.max(0.0).powi(2) } else { time - 0.25 }
}

pub fn gesture(motif: Motif, target: Option<Vec3>, began: f64, seconds: f64) -> Gesture {
    Gesture { motif, side: Side::Right, target, began, ends: Some(began + seconds), manner: Manner::default() }
}

impl Scene {
    pub fn new(name: &str, path: impl Fn(f32) -> Sample + 'static) -> Self {
        let (style, path, props) = (Style::default(), Arc::new(path), Solid::default());
        Self {
            name: name.into(),
            style,
            path,
            changes: Vec::new(),
            props,
            shown: [2.0, 5.0],
            seen_from: -0.7,
            close: false,
        }
    }

    pub fn still(name: &str) -> Self {
        Self::new(name, |_| Sample::default())
    }

    pub fn walk(name: &str, speed: f32) -> Self {
        Self::new(name, move |time| standing_at(Vec3::X * speed * time, 0.0)).showing(3.0, 4.0).seen(-1.35)
    }

    pub fn at(mut self, time: f64, change: Change) -> Self {
        self.changes.push((time, change));
        self
    }

    pub fn showing(self, from: f64, to: f64) -> Self {
        Self { shown: [from, to], ..self }
    }

    fn seen(self, seen_from: f32) -> Self {
        Self { seen_from, ..self }
    }

    fn near(self) -> Self {
        Self { close: true, seen_from: -0.45, ..self }
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    pub fn doing(self, gesture: Gesture) -> Self {
        self.at(gesture.began, Change::Hands(Some(gesture))).at(gesture.ends.unwrap_or(SECONDS), Change::Hands(None))
    }

    fn posed(self, changes: &[(f64, Posture)]) -> Self {
        changes.iter().fold(self.seen(-1.0), |scene, &(time, posture)| scene.at(time, Change::Posture(posture)))
    }

    fn with_box(mut self, least: [f32; 3], most: [f32; 3]) -> Self {
        self.props.cuboid(least, most, WOOD);
        self
    }

    pub fn sample(&self, tick: u32) -> Sample {
        Sample { time: f64::from(tick) / 10.0, ..(self.path)(tick as f32 / 10.0) }
    }

    pub fn perform(&self, skeleton: &Skeleton) -> Performance {
        let mut performance = Performance::new(skeleton.clone(), &self.style, 7, self.sample(0));
        (1..=10 * SECONDS as u32).for_each(|tick| performance.push(self.sample(tick)));
        self.changes.iter().for_each(|(time, change)| performance.change(*time, change.clone()));
        performance.settle(SECONDS);
        performance
    }
}

pub fn stair(heights: [f32; 2]) -> Stair {
    Stair::new(vec![Vec2::new(1.5, 0.0), Vec2::new(5.0, 0.0)], heights).unwrap()
}

pub fn stairs(name: &str, heights: [f32; 2], speed: f32) -> Scene {
    let (stair, mut props) = (Arc::new(stair(heights)), Solid::default());
    for tread in 0..=stair.risers() {
        let edge = |offset: f32, end: u32| {
            1.5 + stair.going() * (tread as f32 + offset * if tread == end { 30.0 } else { 1.0 })
        };
        props.cuboid([edge(-0.5, 0), -0.5, -0.01], [edge(0.5, stair.risers()), 0.5, stair.height(tread)], WOOD);
    }
    let path = move |time: f32| {
        let x = speed * time;
        let z = heights[0] + (heights[1] - heights[0]) * ((x - 1.5) / 3.5).clamp(0.0, 1.0);
        let footing = if (0.8..5.7).contains(&x) { Footing::Stair(stair.clone()) } else { Footing::Floor };
        Sample { footing, ..standing_at(Vec3::new(x, 0.0, z), 0.0) }
    };
    Scene { props, ..Scene::new(name, path).showing(4.0, 5.2).seen(-1.5) }
}

pub fn reach(name: &str, target: Vec3) -> Scene {
    let (least, most) = ((target - 0.03).into(), (target + 0.03).into());
    let scene = Scene::still(name).with_box(least, most).showing(1.2, 4.3).seen(-1.2);
    scene.doing(gesture(Motif::Reach, Some(target), 2.0, 0.7)).doing(gesture(Motif::Grasp, Some(target), 2.7, 0.5))
}

/// A walk, a wave, a reach and a kneel, for trying a character.
pub fn medley(name: &str) -> Scene {
    let scene = Scene::new(name, |time| standing_at(Vec3::X * 1.3 * (time - gone(time - 2.2)), 0.0)).showing(0.8, 8.0);
    let scene = scene.doing(gesture(Motif::Wave, None, 2.6, 1.6)).doing(gesture(
        Motif::Reach,
        Some(Vec3::new(3.8, 0.0, 0.8)),
        4.9,
        0.8,
    ));
    scene.at(6.3, Change::Posture(Posture::Kneeling))
}

fn going() -> Vec<Scene> {
    let turned = |time: f32| PI * ((time - 2.0) / 0.8).clamp(0.0, 1.0);
    let round = |time: f32| standing_at(Vec3::new((0.8 * time).sin(), -(0.8 * time).cos(), 0.0) * 1.5, 0.8 * time);
    vec![
        Scene::walk("walk", 1.34),
        Scene::walk("run", 3.2).showing(3.0, 3.65),
        Scene::new("start, stop", |time| standing_at(Vec3::X * 1.3 * (gone(time - 2.0) - gone(time - 3.5)), 0.0))
            .showing(1.8, 4.8)
            .seen(-1.35),
        Scene::new("turn", move |time| standing_at(Vec3::ZERO, turned(time))).showing(1.7, 3.8),
        Scene::new("sidestep", |time| standing_at(Vec3::Y * 0.6 * (gone(time - 2.0) - gone(time - 3.5)), 0.0))
            .showing(1.8, 4.3)
            .seen(0.0),
        Scene::new("circle", round),
    ]
}

fn climbing() -> Vec<Scene> {
    let ride = |time: f32| {
        let on = (time - 2.0).clamp(0.0, 4.0);
        let footing = if (2.0..6.0).contains(&time) { Footing::Belt } else { Footing::Floor };
        Sample { footing, ..standing_at(Vec3::new(time - 0.57 * on, 0.0, 0.25 * on), 0.0) }
    };
    vec![
        stairs("upstairs", [0.0, 2.0], 0.52),
        stairs("downstairs", [2.0, 0.0], 0.68),
        Scene::new("escalator", ride).showing(1.2, 7.0).seen(-1.35),
        Scene::walk("stroll", 0.6).showing(3.0, 4.3),
        Scene::new("dash", |time| standing_at(Vec3::X * 3.5 * (gone(time - 2.0) - gone(time - 4.0)), 0.0))
            .showing(1.9, 4.9)
            .seen(-1.35),
    ]
}

fn postures() -> Vec<Scene> {
    use Posture::{Jumping, Kneeling, Lying, Sitting, Staggering, Standing};
    let seated = Scene::still("sit").with_box([-0.27, -0.3, 0.0], [0.27, 0.3, 0.45]);
    vec![
        seated.posed(&[(3.0, Sitting(Some(Vec3::Z * 0.45))), (5.0, Standing)]).showing(1.6, 5.2),
        Scene::still("kneel").posed(&[(2.0, Kneeling), (4.5, Standing)]).showing(2.0, 4.6),
        Scene::still("lie down").posed(&[(4.0, Lying), (9.0, Standing)]).showing(2.3, 4.3),
        Scene::still("stagger, fall").posed(&[(2.0, Staggering), (3.4, Lying)]).showing(2.1, 3.7),
        Scene::still("get up")
            .posed(&[(1.0, Staggering), (2.4, Lying), (7.0, Kneeling), (9.0, Standing)])
            .showing(5.0, 7.3),
        Scene::still("jump").posed(&[(2.0, Jumping), (4.4, Standing)]).showing(2.1, 3.2),
    ]
}

fn handling() -> Vec<Scene> {
    let meeting = Some(Vec3::new(0.5, 0.0, 1.05));
    vec![
        reach("reach", Vec3::new(0.7, -0.1, 1.0)),
        reach("floor", Vec3::new(0.6, 0.0, 0.12)),
        reach("shelf", Vec3::new(0.6, 0.0, 1.85)),
        reach("far", Vec3::new(1.25, 0.2, 0.8)),
        Scene::still("give")
            .at(0.0, Change::Carry(Side::Right, Some(Load::InFront)))
            .doing(gesture(Motif::Give, meeting, 2.0, 0.8))
            .at(2.8, Change::Carry(Side::Right, None))
            .showing(1.8, 3.6),
        Scene::walk("carry", 1.2)
            .at(0.0, Change::Carry(Side::Right, Some(Load::Hanging)))
            .at(0.0, Change::Carry(Side::Left, Some(Load::InFront)))
            .seen(-0.6),
    ]
}

fn gestures(names: &[&str]) -> Vec<Scene> {
    let scene = |name: &&str| {
        let target =
            matches!(*name, "point" | "beckon" | "spray" | "throw" | "wipe").then_some(Vec3::new(4.0, -1.0, 1.3));
        Scene::still(name).doing(gesture(Motif::named(name), target, 2.0, 2.4)).showing(2.2, 4.7)
    };
    names.iter().map(scene).collect()
}

fn looking() -> Vec<Scene> {
    let glance = |time: f32| Sample { gaze: -1.6 * ((time - 2.0) / 0.3).clamp(0.0, 1.0), ..Sample::default() };
    let head = |name: &str, gesture| {
        Scene::still(name).at(2.0, Change::Head(Some(gesture))).at(3.0, Change::Head(None)).showing(2.1, 3.0).near()
    };
    let all_at_once = Scene::new("in parallel", |time| Sample { gaze: -0.9, ..standing_at(Vec3::X * 1.3 * time, 0.0) });
    vec![
        Scene::new("glance", glance).showing(1.8, 2.7).near(),
        head("nod", HeadGesture::Nod),
        head("shake", HeadGesture::Shake),
        Scene::still("speak").at(2.0, Change::Speaking(true)).at(2.5, Change::LookDown(0.6)).showing(2.0, 3.0).near(),
        all_at_once.doing(gesture(Motif::Wave, None, 2.0, 2.0)).at(2.0, Change::Speaking(true)).showing(2.0, 4.5),
    ]
}

fn styles() -> Vec<Scene> {
    let usual = Style::default();
    let walk = |name: &str, speed: f32, style: Style| Scene::walk(name, speed).styled(style).seen(-1.1);
    vec![
        walk("happy", 1.34, Style { mood: Mood::Happy, ..usual }),
        walk("angry", 1.34, Style { mood: Mood::Angry, ..usual }),
        walk("depressed", 1.0, Style { mood: Mood::Depressed, ..usual }),
        walk("hasty", 1.7, Style { haste: 1.0, ..usual }),
        walk("old", 0.85, Style { age: 84.0, ..usual }),
        walk("child", 0.95, Style { age: 6.0, ..usual }),
    ]
}

/// A wave on the move, with one quality of Effort or Shape at `value`.
pub fn in_manner(quality: usize, value: f32) -> Scene {
    let name = ["weight", "space", "time", "flow", "advancing", "spreading", "rising", "opening"][quality];
    let manner = Manner::from(std::array::from_fn(|at| if at == quality { value } else { 0.0 }));
    let scene = Scene::walk(&format!("{name} {value}"), 1.2).styled(Style { manner, ..Style::default() });
    scene.doing(Gesture { manner, ..gesture(Motif::Wave, None, 3.0, 2.0) }).showing(2.2, 4.0).seen(if quality == 4 {
        -FRAC_PI_2
    } else {
        -0.5
    })
}

pub fn all() -> Vec<(&'static str, Vec<Scene>)> {
    let manners = |qualities: std::ops::Range<usize>| {
        qualities.flat_map(|at| [in_manner(at, -1.0), in_manner(at, 1.0)]).collect()
    };
    vec![
        ("going", going()),
        ("climbing", climbing()),
        ("postures", postures()),
        ("handling", handling()),
        ("gestures", gestures(&["wave", "point", "beckon", "talk", "radio", "drink"])),
        ("work", gestures(&["spray", "throw", "wipe", "play", "pay", "eat"])),
        ("looking", looking()),
        ("styles", styles()),
        ("effort", manners(0..4)),
        ("shape", manners(4..8)),
    ]
}
