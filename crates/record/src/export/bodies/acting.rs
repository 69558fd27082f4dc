//! What a row of what someone shows comes to in a performance, whether it is recorded or live.

use passerby_motion::{Change, HeadGesture, Mood, Motif, Person, Posture, Style, Vec3, seed_of};

use super::site::Site;
use crate::{PersonInfo, Shown};

/// Metres above the floor, for an average adult, at which things change hands.
const HANDING: f32 = 1.0;

fn trait_of(person: &PersonInfo, name: &str) -> Option<f32> {
    person.traits.iter().find(|known| known.0 == name).map(|known| known.1)
}

pub(crate) fn figure_of(info: &PersonInfo) -> Person {
    let age = trait_of(info, "age").unwrap_or(Person::default().age);
    Person { seed: seed_of(&info.name), age, gender: info.gender.clone(), role: info.role.clone() }
}

pub(crate) fn style_of(info: &PersonInfo) -> Style {
    let usual = Style::default();
    Style {
        age: trait_of(info, "age").unwrap_or(usual.age),
        haste: trait_of(info, "haste").unwrap_or(usual.haste),
        ..usual
    }
}

/// The changes from one row to the next, but for those of the hands. `seat` is the top of what they sit on.
pub(crate) fn changes_between(
    last: Option<&Shown>,
    row: &Shown,
    own: impl Fn() -> Style,
    seat: Option<Vec3>,
) -> Vec<Change> {
    let head = |row: &Shown| {
        HeadGesture::named(&row.head)
            .or(HeadGesture::named(&row.gesture))
            .or((!row.head.is_empty()).then_some(HeadGesture::Nod))
    };
    let is_speaking = |row: &Shown| row.speaking || matches!(row.gesture.as_str(), "talk" | "radio" | "phone");
    let style = || Style { haste: row.haste, mood: Mood::named(&row.mood), manner: row.manner.into(), ..own() };
    let differs = |same: &dyn Fn(&Shown) -> bool| !last.is_some_and(same);
    let changes = [
        differs(&|last| (last.haste, &last.mood, last.manner) == (row.haste, &row.mood, row.manner))
            .then(|| Change::Style(style())),
        differs(&|last| last.posture == row.posture).then(|| Change::Posture(Posture::named(&row.posture, seat))),
        differs(&|last| head(last) == head(row)).then(|| Change::Head(head(row))),
        differs(&|last| is_speaking(last) == is_speaking(row)).then(|| Change::Speaking(is_speaking(row))),
        differs(&|last| last.look_down == row.look_down).then_some(Change::LookDown(row.look_down)),
    ];
    changes.into_iter().flatten().collect()
}

impl Shown {
    /// The word for the motion of its gesture.
    pub(crate) fn motion(&self) -> &str {
        if self.gesture == "hold" { "grasp" } else { &self.gesture }
    }

    pub(super) fn is_handing(&self) -> bool {
        matches!(Motif::named(&self.gesture), Motif::Give | Motif::Take) && !self.other.is_empty()
    }
}

impl Site {
    /// Where a row's hand goes. Things change hands half way between two people.
    pub(crate) fn aim_of(&self, row: &Shown) -> Option<Vec3> {
        let target = self.local(row.target?);
        if !row.is_handing() {
            return Some(target);
        }
        let floor = self.floors.iter().copied().filter(|&floor| floor < target.z).reduce(f32::max).unwrap_or(0.0);
        Some(target.truncate().midpoint(self.flat(row.at)).extend(floor + HANDING))
    }
}
