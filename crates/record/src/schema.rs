//! The columns of the tables.
//!
//! `person_index` repeats `person` as a position in the setting, because numbers are many times quicker to scan than
//! names.

use crate::table::{Kind, Layout};

/// Declares a module with the table's `TABLE` layout and its `Column` positions.
macro_rules! table {
    ($table:ident, $rows_per_group:expr, { $($column:ident $name:literal $kind:ident,)* }) => {
        pub mod $table {
            use super::{Kind, Layout};

            #[derive(Clone, Copy)]
            #[allow(dead_code, reason = "every column is written, and only some are read back")]
            pub enum Column { $($column,)* }

            impl From<Column> for usize {
                fn from(column: Column) -> Self {
                    column as Self
                }
            }

            pub const TABLE: Layout = Layout {
                file: concat!(stringify!($table), ".parquet"),
                rows_per_group: $rows_per_group,
                columns: &[$(($name, Kind::$kind),)*],
            };
        }
    };
}

table!(trajectories, 1 << 18, {
    Time "time" Time,
    Person "person" Word,
    Level "level" Word,
    X "x" Double,
    Y "y" Double,
    Z "z" Double,
    Heading "heading" Float,
    Gaze "gaze" Float,
    Speed "speed" Float,
    Posture "posture" Word,
    Activity "activity" Word,
    PersonIndex "person_index" Index,
});

table!(decisions, 1 << 16, {
    Time "time" Time,
    Person "person" Word,
    Network "network" Word,
    Choice "choice" Word,
    Inputs "inputs" Text,
    Behaviour "behaviour" Word,
    Node "node" Word,
    PersonIndex "person_index" Index,
});

table!(actions, 1 << 16, {
    Person "person" Word,
    Action "action" Word,
    Target "target" Word,
    Start "start" Time,
    End "end" OptionalDouble,
    Outcome "outcome" Word,
    Reason "reason" Word,
    Purpose "purpose" Word,
    PersonIndex "person_index" Index,
});

table!(objects, 1 << 16, {
    Time "time" Time,
    Object "object" Word,
    Kind "kind" Word,
    Level "level" Word,
    X "x" Double,
    Y "y" Double,
    Heading "heading" Float,
    Depth "depth" Float,
    Width "width" Float,
    Holder "holder" Word,
    Gone "gone" Flag,
    State "state" Word,
});

table!(bodies, 1 << 15, {
    Time "time" Time,
    Person "person" Word,
    X "x" Double,
    Y "y" Double,
    On "on" Word,
    Posture "posture" Word,
    Seat "seat" Word,
    SeatX "seat_x" OptionalDouble,
    SeatY "seat_y" OptionalDouble,
    Gesture "gesture" Word,
    Began "began" OptionalDouble,
    Ends "ends" OptionalDouble,
    TargetX "target_x" OptionalDouble,
    TargetY "target_y" OptionalDouble,
    TargetZ "target_z" OptionalDouble,
    Object "object" Word,
    Other "other" Word,
    Head "head" Word,
    Speaking "speaking" Flag,
    LookDown "look_down" Float,
    Mood "mood" Word,
    Haste "haste" Float,
    Weight "weight" Float,
    Space "space" Float,
    Tempo "tempo" Float,
    Flow "flow" Float,
    Advancing "advancing" Float,
    Spreading "spreading" Float,
    Rising "rising" Float,
    Opening "opening" Float,
    PersonIndex "person_index" Index,
});

table!(notes, 1 << 16, {
    Time "time" Time,
    Person "person" Word,
    Kind "kind" Word,
    Subject "subject" Word,
    Detail "detail" Word,
    Other "other" Word,
    Level "level" Word,
    X "x" Double,
    Y "y" Double,
    Notable "notable" Flag,
    PersonIndex "person_index" Index,
});
