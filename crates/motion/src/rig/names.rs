//! Finding joints by the names that Mixamo, MotionBuilder, Unreal, Blender, 3ds Max, Daz, Xsens, SMPL and others use.

use super::joints::{NONE, Nodes};
use crate::{Joint, Side, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    /// A control, a twist bone or a tip, which is never a joint.
    Helper,
    /// The thumb, the index finger or another.
    Finger(usize),
    LowerArm,
    UpperArm,
    Collar,
    Hand,
    Toes,
    Foot,
    UpperLeg,
    LowerLeg,
    /// Either half.
    Leg,
    Hip,
    Neck,
    Head,
    Eye,
    Other,
}

/// A name has the first meaning of which it holds any spelling.
const SPELLINGS: [(Word, &[&str]); 20] = [
    (Word::Helper, &["twist", "share", "fingerbase", "palm", "brow", "lid", "lash", "headtop"]),
    (Word::Finger(0), &["thumb"]),
    (Word::Helper, &["carpal"]),
    (Word::Toes, &["toe", "ball"]),
    (Word::Finger(1), &["index", "pointer"]),
    (Word::LowerArm, &["forearm", "lowerarm", "armlower", "lowarm", "elbow", "radius"]),
    (Word::UpperArm, &["upperarm", "armupper", "uparm", "humerus", "shldr"]),
    (Word::Collar, &["clavicle", "collar", "shoulder"]),
    (Word::Finger(2), &["finger", "middle", "mid", "ring", "pink", "little"]),
    (Word::Hand, &["hand", "wrist"]),
    (Word::Foot, &["ankle", "foot"]),
    (Word::UpperLeg, &["thigh", "upleg", "upperleg", "legupper", "femur"]),
    (Word::LowerLeg, &["shin", "calf", "knee", "lowerleg", "leglower", "lowleg", "tibia"]),
    (Word::Leg, &["leg"]),
    (Word::UpperArm, &["arm"]),
    (Word::Hip, &["hip", "pelvis"]),
    (Word::Neck, &["neck"]),
    (Word::Eye, &["eye"]),
    (Word::Helper, &["forehead"]),
    (Word::Head, &["head"]),
];
const HELPERS: [&str; 12] = ["ik", "fk", "pole", "target", "end", "nub", "tip", "roll", "mch", "org", "ctrl", "tweak"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub word: Word,
    side: Option<Side>,
}

/// `LHipJoint_01` is `l`, `hip`, `joint` and `01`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().take(200).collect();
    let mut words = vec![String::new()];
    for (at, &letter) in letters.iter().enumerate() {
        let (last, next) = (letters[at.max(1) - 1], letters.get(at + 1).copied().unwrap_or(' '));
        let begins = letter.is_uppercase() && (last.is_lowercase() || next.is_lowercase())
            || letter.is_numeric() != last.is_numeric();
        if begins || !letter.is_alphanumeric() {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .filter(|_| letter.is_alphanumeric())
            .for_each(|word| word.extend(letter.to_lowercase()));
    }
    words.retain(|word| !word.is_empty() && word != "armature");
    words
}

impl Label {
    pub fn of(name: &str) -> Self {
        let words = words(name.rsplit([':', '|']).next().unwrap_or(name));
        let mut whole: String =
            words.iter().filter(|word| word.len() > 1 || word.starts_with(char::is_numeric)).cloned().collect();
        let is_spelling = |rest: &str| SPELLINGS.iter().flat_map(|it| it.1).any(|spelling| rest.starts_with(spelling));
        let side = [(Side::Left, "left", "l"), (Side::Right, "right", "r")].into_iter().find(|&(_, long, short)| {
            whole.contains(long)
                || words.iter().any(|word| word == short || word.strip_prefix(short).is_some_and(is_spelling))
        });
        side.into_iter().for_each(|side| whole = whole.replace(side.1, ""));
        // 3ds Max numbers its fingers from the thumb, and each one's bones after it.
        let is_biped = words.first().is_some_and(|word| word == "bip") || whole.starts_with("valvebiped");
        let whole = if is_biped { whole.replace("finger0", "thumb").replace("finger1", "index") } else { whole };
        let word = match words.iter().any(|word| HELPERS.contains(&word.as_str())) {
            true => Word::Helper,
            false => SPELLINGS
                .iter()
                .find(|it| it.1.iter().any(|spelling| whole.contains(spelling)))
                .map_or(Word::Other, |it| it.0),
        };
        Self { word, side: side.map(|side| side.0) }
    }
}

pub(super) fn find(tree: &Tree, labels: &[Label]) -> Nodes {
    let mut nodes = NONE;
    let all = |word: Word, side: Option<Side>| {
        tree.shallowest_first().filter(move |&node| labels[node] == Label { word, side })
    };
    nodes[Joint::Head] = all(Word::Head, None).next();
    for side in Side::BOTH {
        let is = |node: usize, word: Word| labels[node] == Label { word, side: Some(side) };
        let below = |above: usize, word: Word| tree.descendants(above).into_iter().find(|&node| is(node, word));
        // The longest of its bones, where the end has no name.
        let onward = |node: usize| {
            let length = |&child: &usize| tree.nodes()[child].rest.translation.length().to_bits();
            tree.children(node).iter().copied().filter(|child| length(child) > 0).max_by_key(length)
        };
        let limb = |upper: Word, lower: &[Word], end: Word| {
            let middles: Vec<usize> = lower.iter().flat_map(|&word| all(word, Some(side))).collect();
            let hangs = |&&node: &&usize| !is(node, Word::Leg) || tree.ancestors(node).any(|above| is(above, upper));
            let middle = middles.iter().filter(hangs).min_by_key(|&&node| below(node, end).is_none()).copied();
            let top = match middle {
                Some(middle) => tree.ancestors(middle).filter(|&node| is(node, upper)).last().or_else(|| {
                    tree.ancestors(middle)
                        .find(|&node| labels[node].word != Word::Helper)
                        .filter(|&node| labels[node].side == Some(side))
                }),
                None => all(upper, Some(side)).chain(middles.first().copied()).next(),
            };
            let named_end = middle.and_then(|middle| below(middle, end)).or_else(|| all(end, Some(side)).next());
            [top, middle, named_end.or_else(|| onward(middle?))]
        };
        let ([collar, shoulder, elbow, wrist], [hip, knee, ankle, toes]) = (side.arm(), side.leg());
        [nodes[shoulder], nodes[elbow], nodes[wrist]] = limb(Word::UpperArm, &[Word::LowerArm], Word::Hand);
        [nodes[hip], nodes[knee], nodes[ankle]] = limb(Word::UpperLeg, &[Word::LowerLeg, Word::Leg], Word::Foot);
        nodes[collar] =
            nodes[shoulder].and_then(|arm| tree.ancestors(arm).filter(|&node| is(node, Word::Collar)).last());
        nodes[toes] = nodes[ankle].and_then(|foot| below(foot, Word::Toes).or_else(|| below(foot, Word::Foot)));
        nodes[side.eye()] = nodes[Joint::Head].and_then(|head| below(head, Word::Eye));
    }
    nodes
}
