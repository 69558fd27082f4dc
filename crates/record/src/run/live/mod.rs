//! What a run folder gives, from a world that is still running and is not recorded.

mod diary;
mod happenings;
mod poser;

pub use self::diary::{Diary, Tale};
#[cfg(feature = "replay")]
pub(super) use self::diary::{MOMENT, running_deeds};
pub use self::happenings::{Happening, happenings};
pub use self::poser::Poser;
