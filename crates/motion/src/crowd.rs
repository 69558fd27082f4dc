//! Bodies for a renderer that draws thousands: meshes that share one skeleton, and poses baked for it.
//!
//! A vertex is placed by blending, over its two joints, the joint's turn of it plus the joint's shift.

use glam::{Quat, Vec3};

use crate::tree::TO_Y_UP;
use crate::{
    Change, Character, Detail, Gesture, JOINTS, Joint, Manner, Motif, Performance, Person, Pose, Posture, Sample, Side,
    Skeleton, Style,
};

/// Seconds: by the first, a performance has settled into its rhythm, and the second is the end of its path.
const STEADY: (f64, f64) = (6.0, 14.0);
/// Seconds between looks for the start of a stride.
const PROBE: f64 = 0.005;
/// Metres.
const SEAT_HEIGHT: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
pub struct CrowdVertex {
    /// With no joint turned, facing +x.
    pub position: Vec3,
    pub normal: Vec3,
    /// Linear.
    pub colour: Vec3,
    pub joints: [u8; 2],
    /// Of the first joint.
    pub share: f32,
}

#[derive(Clone, Debug, Default)]
pub struct CrowdMesh {
    pub vertices: Vec<CrowdVertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// Poses, evenly spaced in time, of someone at the origin who faces +x.
#[derive(Clone, Debug)]
pub struct PoseTable {
    pub seconds: f64,
    /// For a gait, whose last pose leads to its first, the length of a stride. Anything else plays to and fro.
    pub metres: f32,
    /// Each joint's turn and shift.
    pub frames: Vec<[(Quat, Vec3); JOINTS]>,
}

impl CrowdMesh {
    /// The generated character of `person`, stretched to fit `skeleton`.
    pub fn new(person: &Person, detail: Detail, skeleton: &Skeleton) -> Self {
        let character = Character::generate(person, detail);
        let (model, own) = (character.model(), character.skeleton());
        let mut locals = model.tree.rest();
        for (node, turn, moved) in character.rig.drive(&Pose { hips: own.rest(Joint::Hips), ..Pose::default() }) {
            (locals[node].rotation, locals[node].translation) = (turn, moved.unwrap_or(locals[node].translation));
        }
        // A generated character's first nodes are the joints, and the rest are of its hands.
        let joint_of = |node: u16| {
            let mut chain = std::iter::once(usize::from(node)).chain(model.tree.ancestors(node.into()));
            Joint::ALL[chain.find(|&node| node < JOINTS).unwrap_or(0)]
        };
        let (world, upright, mut mesh) = (model.tree.world(&locals), TO_Y_UP.conjugate(), Self::default());
        for (part, primitive) in
            model.parts.iter().flat_map(|part| model.meshes[part.mesh].primitives.iter().map(move |it| (part, it)))
        {
            let (first, vertices) = (mesh.vertices.len() as u32, &primitive.vertices);
            mesh.triangles.extend(primitive.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
            for (at, [position, normal]) in model.deformed(part, vertices, &world, &[]).into_iter().enumerate() {
                let [(strongest, most), (next, less), ..] = vertices.influences[at];
                let (joints, share) = ([strongest, next].map(joint_of), most / (most + less));
                let [by_first, by_second] = joints.map(|joint| {
                    let from_joint = upright * position * character.rig.scale - own.rest(joint);
                    skeleton.rest(joint) + from_joint * skeleton.height / own.height
                });
                mesh.vertices.push(CrowdVertex {
                    position: by_second.lerp(by_first, share),
                    normal: (upright * normal).normalize_or_zero(),
                    colour: vertices.colours[at].truncate(),
                    joints: joints.map(|joint| joint as u8),
                    share,
                });
            }
        }
        mesh
    }
}

fn performance(skeleton: &Skeleton, speed: f32, change: Option<Change>) -> Performance {
    let sample = |time: f64| Sample { time, position: Vec3::X * speed * time as f32, ..Sample::default() };
    let mut performance = Performance::new(skeleton.clone(), &Style::default(), 1, sample(0.0));
    (1..=10 * STEADY.1 as u32).for_each(|tick| performance.push(sample(f64::from(tick) / 10.0)));
    change.into_iter().for_each(|change| performance.change(0.0, change));
    performance.settle(STEADY.1);
    performance
}

impl PoseTable {
    /// One stride at so many metres a second.
    pub fn of_gait(skeleton: &Skeleton, speed: f32, frames: usize) -> Self {
        let walk = performance(skeleton, speed, None);
        let left_leads = |time: f64| {
            let feet = skeleton.place(&walk.pose(time)).positions;
            feet[Joint::LeftFoot].x > feet[Joint::RightFoot].x
        };
        let times = (0..).map(|probe| STEADY.0 + PROBE * f64::from(probe)).take_while(|&time| time < STEADY.1);
        let mut passings = times.filter(|&time| left_leads(time) && !left_leads(time - PROBE));
        let start = passings.next().unwrap_or(STEADY.0);
        Self::sampled(&walk, speed, start, passings.next().map_or(1.0, |end| end - start), frames)
    }

    /// By the word for it. Someone who sits does so on a seat.
    pub fn of_posture(skeleton: &Skeleton, word: &str, seconds: f64, frames: usize) -> Self {
        let posture = Change::Posture(Posture::named(word, Some(Vec3::Z * SEAT_HEIGHT)));
        Self::sampled(&performance(skeleton, 0.0, Some(posture)), 0.0, STEADY.0, seconds, frames)
    }

    /// By the word for it, made while standing.
    pub fn of_gesture(skeleton: &Skeleton, word: &str, seconds: f64, frames: usize) -> Self {
        let motif = Motif::named(word);
        let target = motif.touches().then_some(Vec3::new(0.5, -0.1, 1.1));
        let gesture = Gesture { motif, side: Side::Right, target, began: 0.0, ends: None, manner: Manner::default() };
        Self::sampled(&performance(skeleton, 0.0, Some(Change::Hands(Some(gesture)))), 0.0, STEADY.0, seconds, frames)
    }

    fn sampled(performance: &Performance, speed: f32, start: f64, seconds: f64, frames: usize) -> Self {
        let skeleton = performance.skeleton();
        let frame = |frame: usize| {
            let time = start + seconds * frame as f64 / frames as f64;
            let (placed, walked) = (skeleton.place(&performance.pose(time)), Vec3::X * speed * time as f32);
            Joint::ALL.map(|joint| {
                let turn = placed.turns[joint];
                (turn, placed.positions[joint] - walked - turn * skeleton.rest(joint))
            })
        };
        Self { seconds, metres: speed * seconds as f32, frames: (0..frames).map(frame).collect() }
    }
}
