//! What a sweep is to run, and the settings that it comes to.

use std::path::PathBuf;
use std::str::FromStr;

use passerby_record::RunOptions;
use passerby_sim::{Files, Registry, Scene};
use passerby_source::{Problem, Problems};

use crate::job::Inputs;

/// Scenes times varied values. All their files are held in memory.
pub const MAX_SETTINGS: u64 = 1000;
pub const MAX_RUNS: u64 = 100_000;
/// Characters of a folder's name that describe its setting.
const LONGEST_SLUG: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Files, folders or shipped names.
    pub scenes: Vec<PathBuf>,
    /// Each setting is run with the seeds from 1 to this.
    pub seeds: u64,
    pub vary: Vec<Varied>,
    /// `KEY=VALUE`, for every run.
    pub set: Vec<String>,
    /// Seconds, at most; `None` is each scene's own.
    pub duration: Option<f64>,
    /// Ticks between recorded poses; `None` keeps only each run's summary.
    pub record_every: Option<u32>,
}

/// A dotted key of the scene, and its values as they would follow `--set KEY=`.
#[derive(Clone, Debug, PartialEq)]
pub struct Varied {
    pub key: String,
    pub values: Vec<String>,
}

/// One scene with one value of each varied key.
pub(crate) struct Setting {
    /// As it was named.
    pub scene: String,
    pub values: Vec<String>,
    /// What tells it from the others.
    pub label: String,
    /// Its name ends in a hash of the inputs, so that results of other inputs are never taken for its own.
    pub folder: String,
    pub inputs: Inputs,
    /// How many events the scene lists. They come first in a summary.
    pub events: usize,
    pub notices: Vec<String>,
}

impl FromStr for Varied {
    type Err = Problem;

    /// Reads `KEY=A,B,C`. A comma within brackets or quotes is part of its value.
    fn from_str(text: &str) -> Result<Self, Problem> {
        let refuse = |why: &str| Problem::new(format!("cannot vary `{text}`: {why}"));
        let (key, list) = text.split_once('=').ok_or_else(|| refuse("expected KEY=A,B,C"))?;
        let (mut values, mut start, mut depth, mut quote, mut is_escaped) = (Vec::new(), 0, 0_usize, None, false);
        for (at, letter) in list.char_indices() {
            match (quote, letter) {
                _ if std::mem::take(&mut is_escaped) => {}
                (Some('"'), '\\') => is_escaped = true,
                (Some(open), _) => quote = quote.filter(|_| letter != open),
                // Within a bare name it is an apostrophe.
                (None, '"' | '\'') if depth > 0 || list[start..at].trim().is_empty() => quote = Some(letter),
                (None, '[' | '{' | '(') => depth += 1,
                (None, ']' | '}' | ')') => depth = depth.saturating_sub(1),
                (None, ',') if depth == 0 => values.push(&list[std::mem::replace(&mut start, at + 1)..at]),
                _ => {}
            }
        }
        if depth > 0 || quote.is_some() {
            return Err(refuse("a bracket or quote is not closed"));
        }
        values.push(&list[start..]);
        Ok(Self { key: key.trim().to_owned(), values: values.into_iter().map(|it| it.trim().to_owned()).collect() })
    }
}

impl Plan {
    /// Loads every setting, so that a mistake in the last is known before the first is run. The last key varies fastest.
    pub(crate) fn settings(&self) -> Result<Vec<Setting>, Problems> {
        self.check()?;
        let mut combinations = vec![Vec::new()];
        for varied in &self.vary {
            let extend = |before: Vec<String>| {
                varied.values.iter().map(move |it| [&before[..], std::slice::from_ref(it)].concat())
            };
            combinations = combinations.into_iter().flat_map(extend).collect();
        }
        let mut settings: Vec<Setting> = Vec::new();
        for scene in &self.scenes {
            for values in &combinations {
                let mut setting = self.setting(scene, values)?;
                // Two names may lead to the same scene.
                let twins = settings.iter().filter(|other| other.folder.starts_with(&setting.folder)).count();
                if twins > 0 {
                    setting.folder += &format!("-{}", twins + 1);
                }
                settings.push(setting);
            }
        }
        Ok(settings)
    }

    fn setting(&self, path: &PathBuf, values: &[String]) -> Result<Setting, Problems> {
        let varied: Vec<String> =
            self.vary.iter().zip(values).map(|(it, value)| format!("{}={value}", it.key)).collect();
        let mut files = Files::open(path)?;
        self.set.iter().chain(&varied).try_for_each(|assignment| files.set(assignment))?;
        let scene = Scene::load(files, Registry::standard()).map_err(|mut problems| {
            let with = |problem: &mut Problem| problem.cause += &format!(" (with {})", varied.join(" and "));
            problems.0.iter_mut().filter(|_| !varied.is_empty()).for_each(with);
            problems
        })?;
        let inputs = Inputs::of(&scene, self.duration.unwrap_or(scene.duration), self.record_every)?;

        let name = path.display().to_string();
        let named = (self.scenes.len() > 1 || self.vary.is_empty()).then(|| name.clone());
        let told = self.vary.iter().zip(values).map(|(it, value)| format!("{} = {value}", self.short(&it.key)));
        Ok(Setting {
            label: named.into_iter().chain(told).collect::<Vec<_>>().join(", "),
            // From the inputs alone, so that it is the same however the scene was reached.
            folder: format!("{}{:016x}", slug(&format!("{} {}", scene.title, values.join(" "))), inputs.fingerprint()),
            scene: name,
            values: values.to_vec(),
            inputs,
            events: scene.event_count(),
            notices: scene.notices,
        })
    }

    /// The last part of a key, if no other varied key ends in the same way.
    fn short<'k>(&self, key: &'k str) -> &'k str {
        let last = key.rsplit('.').next().unwrap_or(key);
        if self.vary.iter().filter(|other| other.key.rsplit('.').next() == Some(last)).count() == 1 {
            last
        } else {
            key
        }
    }

    fn check(&self) -> Result<(), Problem> {
        if self.scenes.is_empty() || self.seeds == 0 {
            return Err(Problem::new("a sweep needs at least one scene and one seed"));
        }
        self.duration.map(RunOptions::duration).transpose()?;
        let settings =
            self.vary.iter().fold(self.scenes.len() as u64, |all, it| all.saturating_mul(it.values.len() as u64));
        for (count, most, what) in
            [(settings, MAX_SETTINGS, "settings"), (settings.saturating_mul(self.seeds), MAX_RUNS, "runs")]
        {
            if count > most {
                return Err(Problem::new(format!("this sweep has {count} {what}, and the limit is {most}")));
            }
        }
        let is_set = |key: &str| self.set.iter().any(|set| set.split('=').next().map(str::trim) == Some(key));
        for (at, Varied { key, values }) in self.vary.iter().enumerate() {
            let why = match values.iter().enumerate().find(|&(at, value)| values[..at].contains(value)) {
                _ if key == "seed" => "a sweep gives the seeds itself".to_owned(),
                _ if self.vary[..at].iter().any(|other| other.key == *key) => "it is varied twice".to_owned(),
                _ if is_set(key) || (key == "duration" && self.duration.is_some()) => {
                    "it is also given one value for every run".to_owned()
                }
                _ if values.is_empty() || values.contains(&String::new()) => "a value is missing".to_owned(),
                Some((_, value)) => format!("the value {value} is listed twice"),
                None => continue,
            };
            return Err(Problem::new(format!("cannot vary `{key}`: {why}")));
        }
        if is_set("seed") { Err(Problem::new("cannot set `seed`: a sweep gives the seeds itself")) } else { Ok(()) }
    }
}

/// Words that are safe in a file's name, each followed by a hyphen.
fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
    let words = words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty());
    words.flat_map(|word| [word, "-"]).flat_map(str::chars).take(LONGEST_SLUG).collect::<String>().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_within_brackets_and_quotes_do_not_part_values() {
        let values = |text: &str| text.parse::<Varied>().map(|it| it.values.join("|"));
        assert_eq!(values("a.b = 1, 2.5 ,x").unwrap(), "1|2.5|x");
        assert_eq!(
            values("a={mean=1,sd=2},['b]','c'],POLYGON ((0 0, 1 1))").unwrap(),
            "{mean=1,sd=2}|['b]','c']|POLYGON ((0 0, 1 1))"
        );
        assert_eq!(values(r#"a=king's cross,"b\", c",d"#).unwrap(), r#"king's cross|"b\", c"|d"#);
        assert!(values("a=[1,2").is_err() && values("a").is_err());
    }
}
