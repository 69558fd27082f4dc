//! `bodies.parquet`: a row whenever what someone's body shows changes.

use passerby_source::Problem;

use crate::schema::bodies::Column;
use crate::table::Cell::{self, Double, Flag, Float, Index, OptionalDouble, Text};
use crate::table::{Group, Rows};

/// What someone shows from `time` on. Absent text is empty, and points are in the plan's own metres.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    pub time: f64,
    pub person: u32,
    /// Where they were then.
    pub at: [f64; 2],
    /// A flight or a lift.
    pub on: String,
    pub posture: String,
    /// The object that they rest on, and their place at it.
    pub seat: Option<(String, [f64; 2])>,
    pub gesture: String,
    /// Seconds, if it has a set length.
    pub span: Option<[f64; 2]>,
    pub target: Option<[f64; 3]>,
    /// The object and the person that it is aimed at.
    pub object: String,
    pub other: String,
    pub head: String,
    pub speaking: bool,
    /// Radians below level.
    pub look_down: f32,
    pub mood: String,
    pub haste: f32,
    /// Effort and Shape.
    pub manner: [f32; 8],
}

impl Shown {
    pub(crate) fn cells<'a>(&'a self, name: &'a str) -> [Cell<'a>; 31] {
        let (seat, [weight, space, time, flow, advancing, spreading, rising, opening]) =
            (self.seat.as_ref(), self.manner.map(Float));
        let [seat_x, seat_y] = [0, 1].map(|axis| OptionalDouble(seat.map(|seat| seat.1[axis])));
        let [began, ends] = [0, 1].map(|end| OptionalDouble(self.span.map(|span| span[end])));
        let [target_x, target_y, target_z] =
            [0, 1, 2].map(|axis| OptionalDouble(self.target.map(|target| target[axis])));
        [
            Double(self.time),
            Text(name),
            Double(self.at[0]),
            Double(self.at[1]),
            Text(&self.on),
            Text(&self.posture),
            Text(seat.map_or("", |seat| &seat.0)),
            seat_x,
            seat_y,
            Text(&self.gesture),
            began,
            ends,
            target_x,
            target_y,
            target_z,
            Text(&self.object),
            Text(&self.other),
            Text(&self.head),
            Flag(self.speaking),
            Float(self.look_down),
            Text(&self.mood),
            Float(self.haste),
            weight,
            space,
            time,
            flow,
            advancing,
            spreading,
            rising,
            opening,
            Index(self.person),
        ]
    }

    /// The rows for which `is_wanted` holds of the person and the other's name.
    pub(crate) fn read(
        group: Group<'_>,
        people: usize,
        is_wanted: impl Fn(u32, &str) -> bool,
    ) -> Result<Vec<Self>, Problem> {
        use Column::*;
        fn each<T>(columns: &[Column], read: impl Fn(Column) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
            columns.iter().copied().map(read).collect()
        }
        let (person, speaking) = (group.people(PersonIndex, Rows::All, people)?, group.flags(Speaking, Rows::All)?);
        let doubles = each(&[Time, X, Y], |column| group.doubles(column, Rows::All))?;
        let words =
            each(&[On, Posture, Seat, Gesture, Object, Other, Head, Mood], |column| group.words(column, Rows::All))?;
        let given = each(&[SeatX, SeatY, Began, Ends, TargetX, TargetY, TargetZ], |column| {
            group.optional_doubles(column, Rows::All)
        })?;
        let floats = [LookDown, Haste, Weight, Space, Tempo, Flow, Advancing, Spreading, Rising, Opening];
        let floats = each(&floats, |column| group.floats(column, Rows::All))?;
        let shown = |row: usize| {
            let [on, posture, seat, gesture, object, other, head, mood] =
                std::array::from_fn(|at| words[at].get(row).to_owned());
            let pair = |first: usize| given[first][row].zip(given[first + 1][row]).map(<[f64; 2]>::from);
            Self {
                time: doubles[0][row],
                person: person[row],
                at: [doubles[1][row], doubles[2][row]],
                on,
                posture,
                seat: pair(0).map(|place| (seat, place)),
                gesture,
                span: pair(2),
                target: pair(4).zip(given[6][row]).map(|([x, y], z)| [x, y, z]),
                object,
                other,
                head,
                speaking: speaking[row],
                look_down: floats[0][row],
                mood,
                haste: floats[1][row],
                manner: std::array::from_fn(|quality| floats[2 + quality][row]),
            }
        };
        Ok((0..person.len()).filter(|&row| is_wanted(person[row], words[5].get(row))).map(shown).collect())
    }
}
