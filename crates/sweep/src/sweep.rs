//! A sweep's folder: which runs it has, taking in more, and writing the results.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use passerby_record::folder::{Lock, unwritable, write_whole};
use passerby_source::{Problem, Problems};
use serde_json::{Value, json};

use crate::figures::Figures;
use crate::job::{Job, Performed};
use crate::plan::Setting;
use crate::results::{Results, Row};
use crate::{Plan, page, parcel};

pub const RESULTS_FILE: &str = "results.csv";
pub const PAGE_FILE: &str = "index.html";
pub(crate) const MEANS_FILE: &str = "means.csv";
const PLAN_FILE: &str = "sweep.json";
const FORMAT: u64 = 1;
const RUNS: &str = "runs";
/// Holds the runs of settings that the sweep no longer has.
const EARLIER: &str = "earlier";
/// Holds runs until they are whole.
const UNFINISHED: &str = "unfinished";

/// A sweep that is open for running. Its runs are numbered from 0: every setting with the first seed, then with the
/// second, so that what is done at any time can be compared.
pub struct Sweep {
    plan: Plan,
    settings: Vec<Setting>,
    folder: PathBuf,
    notes: Vec<String>,
    failures: Mutex<BTreeMap<usize, String>>,
    _lock: Lock,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub runs: usize,
    pub done: usize,
    /// What went wrong in each run that failed, with its setting and seed.
    pub failures: Vec<String>,
    /// A few lines on what was found.
    pub account: String,
}

impl Sweep {
    /// Checks every setting, and makes `folder` or picks up the sweep that is in it. Runs of other inputs are set aside.
    pub fn open(plan: &Plan, folder: &Path) -> Result<Self, Problems> {
        let settings = plan.settings()?;
        std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        let lock = Lock::take(folder)?;
        check_folder(folder)?;
        let described = settings
            .iter()
            .map(|it| json!({ "scene": it.scene, "values": it.values, "folder": format!("{RUNS}/{}", it.folder) }));
        let description = json!({
            "format": FORMAT,
            "release": parcel::RELEASE,
            "seeds": plan.seeds,
            "duration": plan.duration,
            "set": plan.set,
            "vary": plan.vary.iter().map(|it| &it.key).collect::<Vec<_>>(),
            "settings": described.collect::<Vec<_>>(),
        });
        write_whole(folder.join(PLAN_FILE), format!("{description:#}\n").as_bytes())?;

        let mut seen = HashSet::new();
        let notes = settings.iter().flat_map(|it| &it.notices).filter(|notice| seen.insert(*notice)).cloned().collect();
        let mut sweep = Self {
            plan: plan.clone(),
            settings,
            folder: folder.to_owned(),
            notes,
            failures: Mutex::default(),
            _lock: lock,
        };
        sweep.sort_out().map_err(|error| unwritable(folder, error))?;
        Ok(sweep)
    }

    /// Leaves under `runs` just the settings of this plan, and no results that may be of another.
    fn sort_out(&mut self) -> std::io::Result<()> {
        let [runs, earlier] = [RUNS, EARLIER].map(|name| self.folder.join(name));
        [UNFINISHED, RESULTS_FILE, MEANS_FILE, PAGE_FILE]
            .iter()
            .try_for_each(|name| remove(&self.folder.join(name)))?;
        std::fs::create_dir_all(&runs)?;
        let mut moved = 0;
        for entry in std::fs::read_dir(&runs)?.collect::<Result<Vec<_>, _>>()? {
            let aside = earlier.join(entry.file_name());
            let is_own = self.settings.iter().any(|it| entry.file_name() == *it.folder);
            if entry.path().is_dir() && !is_own && !aside.exists() {
                std::fs::create_dir_all(&earlier)?;
                std::fs::rename(entry.path(), aside)?;
                moved += 1;
            }
        }
        for name in self.settings.iter().map(|it| &it.folder) {
            if earlier.join(name).is_dir() && !runs.join(name).exists() {
                std::fs::rename(earlier.join(name), runs.join(name))?;
            }
        }
        if moved > 0 {
            let settings = if moved == 1 { "1 setting".into() } else { format!("{moved} settings") };
            self.notes.push(format!(
                "the inputs have changed, so the runs of {settings} were moved to {}",
                earlier.display()
            ));
        }
        Ok(())
    }

    /// What the user should know before it runs.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn runs(&self) -> usize {
        self.settings.len() * self.plan.seeds as usize
    }

    /// The runs that have no result yet.
    pub fn pending(&self) -> Vec<usize> {
        (0..self.runs()).filter(|&run| self.figures(run).is_none()).collect()
    }

    /// Everything that a run needs, for [`perform`](crate::perform).
    pub fn job(&self, run: usize) -> Vec<u8> {
        parcel::pack(&self.job_of(run))
    }

    /// Keeps what [`perform`](crate::perform) made of a run's job.
    pub fn accept(&self, run: usize, result: &[u8]) -> Result<(), Problem> {
        let (performed, job): (Performed, _) = (parcel::unpack(result, "a job's result")?, self.job_of(run));
        if (performed.fingerprint, performed.seed) != (job.inputs.fingerprint(), job.seed) {
            return Err(Problem::new("this is the result of another job"));
        }
        performed.run.write(&self.working_folder(run))?;
        self.put_in_place(run)
    }

    /// Notes why a run has no result. It is tried again when the sweep is next opened.
    pub fn fail(&self, run: usize, why: String) {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner).insert(run, why);
    }

    /// Writes the tables and the page, from the runs that are done.
    pub fn finish(self) -> Result<Outcome, Problem> {
        let unfinished = self.folder.join(UNFINISHED);
        remove(&unfinished).map_err(|error| unwritable(&unfinished, error))?;
        let mut failed = std::mem::take(&mut *self.failures.lock().unwrap_or_else(PoisonError::into_inner));
        let told =
            |(&run, why): (&usize, &String)| format!("{}, seed {}: {why}", self.setting(run).label, self.seed(run));
        let failures = failed.iter().map(told).collect();
        let mut row = |run| Row { figures: self.figures(run), folder: self.path(run), error: failed.remove(&run) };
        let by_setting = (0..self.settings.len()).map(|first| (first..self.runs()).step_by(self.settings.len()));
        let rows = by_setting.map(|runs| runs.map(&mut row).collect()).collect();

        let results = Results::new(&self.plan, &self.settings, rows);
        for (name, text) in
            [(RESULTS_FILE, results.table()), (MEANS_FILE, results.means()), (PAGE_FILE, page::html(&results))]
        {
            write_whole(self.folder.join(name), text.as_bytes())?;
        }
        Ok(Outcome { runs: self.runs(), done: results.done(), failures, account: results.account() })
    }

    fn setting(&self, run: usize) -> &Setting {
        &self.settings[run % self.settings.len()]
    }

    fn seed(&self, run: usize) -> u64 {
        (run / self.settings.len()) as u64 + 1
    }

    /// From the sweep's folder.
    fn path(&self, run: usize) -> String {
        format!("{RUNS}/{}/{}", self.setting(run).folder, self.seed(run))
    }

    fn figures(&self, run: usize) -> Option<Figures> {
        let summary = read_json(&self.folder.join(self.path(run)).join("summary.json"))?;
        Figures::of(&summary, self.setting(run).events)
    }

    pub(crate) fn job_of(&self, run: usize) -> Job<'_> {
        Job { inputs: Cow::Borrowed(&self.setting(run).inputs), seed: self.seed(run) }
    }

    pub(crate) fn working_folder(&self, run: usize) -> PathBuf {
        self.folder.join(UNFINISHED).join(run.to_string())
    }

    /// In one move, so that a run is either whole or not there.
    pub(crate) fn put_in_place(&self, run: usize) -> Result<(), Problem> {
        let target = self.folder.join(self.path(run));
        std::fs::create_dir_all(target.parent().unwrap_or(&self.folder))
            .and_then(|()| remove(&target))
            .and_then(|()| std::fs::rename(self.working_folder(run), &target))
            .map_err(|error| unwritable(&target, error))
    }
}

fn check_folder(folder: &Path) -> Result<(), Problem> {
    // A kill may have left the plan's first draft.
    let is_other =
        |entry: std::fs::DirEntry| !entry.file_name().to_string_lossy().starts_with(&format!("{PLAN_FILE}."));
    let is_empty = !std::fs::read_dir(folder).map_err(|error| unwritable(folder, error))?.flatten().any(is_other);
    let description = read_json(&folder.join(PLAN_FILE)).filter(|it| it["release"].is_string());
    match description.and_then(|it| it["format"].as_u64()) {
        Some(FORMAT) => Ok(()),
        Some(format) => Err(Problem::in_file(
            folder.display(),
            format!("this sweep has format {format}, and this release reads format {FORMAT}"),
        )),
        None if is_empty => Ok(()),
        None => Err(Problem::in_file(folder.display(), "this folder holds other files, and is not a sweep")
            .hint("name a new or empty folder")),
    }
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

/// A file or a folder, if it is there.
fn remove(path: &Path) -> std::io::Result<()> {
    match std::fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => std::fs::remove_dir_all(path),
        Ok(_) => std::fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
