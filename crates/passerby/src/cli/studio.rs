//! `studio`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use passerby_sim::Registry;
use passerby_source::Problems;

use super::{print, remark};

#[derive(clap::Args)]
pub struct Studio {
    /// A scene, a run folder, or a folder to start a scene in [default: this folder]
    #[arg(value_name = "SCENE|RUN")]
    target: Option<PathBuf>,
    /// 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Studio {
    pub fn execute(self) -> Result<(), Problems> {
        let studio =
            passerby_studio::Studio::open(self.target.as_deref(), Path::new("."), self.port, Registry::standard)?;
        let (address, problems) = (studio.address(), studio.problems());
        print(&address)?;
        if !problems.is_empty() {
            remark(&format!("error: {problems}"));
        }
        remark("The studio is open at that address. Ctrl-C closes it, and drops any edits that are not saved.");
        if !self.no_open {
            std::thread::spawn(move || open_browser(&address));
        }
        studio.serve();
        Ok(())
    }
}

fn open_browser(address: &str) {
    let opener = match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    };
    if Command::new(opener).arg(address).stdout(Stdio::null()).stderr(Stdio::null()).status().is_err() {
        remark("No browser could be started; open the address in one.");
    }
}
