//! `export`.

use std::path::PathBuf;

use passerby_motion::Detail;
use passerby_record::{Dressing, Selection};
use passerby_source::Problems;

use super::{print, remark, seconds};

#[derive(clap::Args)]
pub struct Export {
    /// A run folder
    run: PathBuf,
    /// Its ending chooses the format: .csv, .txt (PedPy), .html (a replay), .glb or .bvh
    file: PathBuf,
    /// Start at this many seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    from: Option<f64>,
    /// End at this many seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    to: Option<f64>,
    /// Frames a second [default: as recorded, or 30 for .glb and .bvh]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// Only this level
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Only this person, and any others named in the same way
    #[arg(long, value_name = "ID")]
    person: Vec<String>,
    /// A rigged glTF or VRM for everyone who has no character of their own
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    /// A file of characters and clips, in place of the scene's
    #[arg(long, value_name = "FILE")]
    bodies: Option<PathBuf>,
    /// Of generated characters [default: by the size of the cast]
    #[arg(long, value_parser = ["high", "medium", "low"])]
    detail: Option<String>,
}

impl Export {
    pub fn execute(self) -> Result<(), Problems> {
        let Self { run, file, from, to, fps, level, person: people, character, bodies, detail } = self;
        let detail = detail.map(|detail| match detail.as_str() {
            "high" => Detail::High,
            "medium" => Detail::Medium,
            _ => Detail::Low,
        });
        let (selection, dressing) =
            (Selection { from, to, fps, level, people }, Dressing { character, bodies, detail });
        let exported = passerby_record::export_dressed(&run, &file, &selection, &dressing)?;
        exported.notes.iter().for_each(|note| remark(&format!("note: {note}")));
        Ok(exported.files.iter().try_for_each(|path| print(&path.display().to_string()))?)
    }
}
