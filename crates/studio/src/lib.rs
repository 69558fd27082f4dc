//! The studio: a local server whose page shows a running scene, and edits its files.
//!
//! ```no_run
//! use passerby_studio::Studio;
//!
//! let studio = Studio::open(Some("station".as_ref()), ".".as_ref(), 0, passerby_sim::Registry::standard)?;
//! println!("{}", studio.address());
//! studio.serve();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! One thread owns the world. The page asks for what it shows, and answers are written on other threads, so no page
//! can hold the simulation up.

mod api;
mod edit;
mod engine;
mod project;
mod server;

pub use project::Folder;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use passerby_sim::Registry;
use passerby_source::{Problem, Problems};

use self::api::Api;

/// Between looks at the project's files.
const WATCH_EVERY: Duration = Duration::from_millis(300);

/// Makes the cues and primitives for each load of a scene.
pub type MakeRegistry = fn() -> Registry;

pub struct Studio {
    listener: TcpListener,
    port: u16,
    api: Arc<Api>,
}

impl Studio {
    /// Opens a scene file, a folder, a run folder or a shipped scene; with none, the folder `here`. Copies of shipped
    /// scenes and of runs are saved under `here`. Port 0 picks a free one.
    pub fn open(target: Option<&Path>, here: &Path, port: u16, registry: MakeRegistry) -> Result<Self, Problems> {
        let refused = |error| Problem::new(format!("cannot listen on port {port}: {error}")).hint("try `--port 0`");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let port = listener.local_addr().map_err(refused)?.port();
        Ok(Self { listener, port, api: Api::open(target.unwrap_or(here), here, registry)?.into() })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// What is wrong with the scene. The page shows it too, until the files are mended.
    pub fn problems(&self) -> Problems {
        self.api.problems()
    }

    /// Answers requests and watches the files for as long as the program runs.
    pub fn serve(self) {
        let api = Arc::clone(&self.api);
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(WATCH_EVERY);
                api.notice_changes();
            }
        });
        server::serve(&self.listener, self.port, &self.api);
    }
}
