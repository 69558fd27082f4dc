//! What a person can be like, and how that is drawn.

use indexmap::IndexMap;
use passerby_action::{Symbol, Symbols, Type, Typed, Value};
use passerby_source::{Problem, Problems, Source, Spanned};

use super::file::TraitFile;
use super::locate;
use crate::Registry;
use crate::random::Random;

/// A normal distribution is cut off at this many deviations.
const CUT_OFF: f64 = 3.0;
/// A draw that is out of range this often is drawn evenly from the range.
const MOST_REDRAWS: usize = 100;

/// A trait's value is held as an `f32`; for a name, that is the number of its symbol.
#[derive(Clone, Debug)]
pub(crate) enum Distribution {
    Fixed(f64),
    Uniform {
        min: f64,
        max: f64,
    },
    Normal {
        mean: f64,
        sd: f64,
        range: [f64; 2],
    },
    /// Values with their weights.
    Choice(Vec<(f64, f64)>),
}

#[derive(Debug)]
pub(crate) struct Trait {
    pub visible: bool,
    /// `None` only for speed, which then follows from age and haste.
    pub default: Option<Distribution>,
    pub range: [f64; 2],
    /// Makes it a name: one of these, or any if there are none.
    names: Option<Vec<Symbol>>,
    /// Other traits, each with its weight.
    follows: Vec<(usize, f32)>,
}

/// All traits in the order in which a person holds them, and where those are that the engine itself reads.
#[derive(Debug)]
pub(crate) struct Traits {
    pub all: IndexMap<String, Trait>,
    pub speed: usize,
    pub age: usize,
    pub haste: usize,
    pub flexible: usize,
    pub role: usize,
}

impl Distribution {
    /// A number, `{ mean, sd }` or `{ min, max }`, within `range`.
    pub fn numeric(value: &toml::Value, name: &str, range: [f64; 2]) -> Result<Self, Problem> {
        let bounded = |value: &toml::Value| within(number(value, name)?, name, range);
        let Some(table) = value.as_table() else { return bounded(value).map(Self::Fixed) };
        const KEYS: [&str; 4] = ["mean", "sd", "min", "max"];
        if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(Problem::new(format!("unknown key `{key}`")).suggest(key, KEYS));
        }
        let bound = |key: &str, otherwise: f64| table.get(key).map_or(Ok(otherwise), bounded);
        let (min, max) = (bound("min", range[0])?, bound("max", range[1])?);
        match KEYS.map(|key| table.get(key)) {
            _ if min > max => Err(Problem::new(format!("the `min` of `{name}` is above its `max`"))),
            [Some(mean), Some(sd), ..] => {
                let (mean, sd) =
                    (within(number(mean, name)?, name, [min, max])?, within(number(sd, "sd")?, "sd", [0.0, 1e9])?);
                Ok(Self::Normal { mean, sd, range: [min.max(mean - CUT_OFF * sd), max.min(mean + CUT_OFF * sd)] })
            }
            [None, None, Some(_), Some(_)] => Ok(Self::Uniform { min, max }),
            _ => Err(Problem::new(format!("`{name}` needs `mean` and `sd`, or `min` and `max`"))),
        }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Fixed(_))
    }

    pub fn draw(&self, random: &mut Random) -> f64 {
        match *self {
            Self::Fixed(value) => value,
            Self::Uniform { min, max } => min + (max - min) * random.uniform(),
            Self::Normal { mean, sd, range: [min, max] } => {
                let mut draws = (0..MOST_REDRAWS).map(|_| mean + sd * random.normal());
                draws.find(|value| (min..=max).contains(value)).unwrap_or_else(|| min + (max - min) * random.uniform())
            }
            Self::Choice(ref choices) => choices[random.weighted(choices.iter().map(|choice| choice.1))].0,
        }
    }
}

fn number(value: &toml::Value, name: &str) -> Result<f64, Problem> {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    number.ok_or_else(|| Problem::new(format!("`{name}` must be a number, but this is {}", value.type_str())))
}

pub(crate) fn within(number: f64, name: &str, [min, max]: [f64; 2]) -> Result<f64, Problem> {
    match (min..=max).contains(&number) {
        true => Ok(number),
        false => {
            let [min, max, number] = [min, max, number].map(passerby_source::brief);
            Err(Problem::new(format!("`{name}` must be from {min} to {max}, but is {number}")))
        }
    }
}

impl Trait {
    pub fn is_name(&self) -> bool {
        self.names.is_some()
    }

    pub fn typed(&self) -> Typed {
        match &self.names {
            None => Type::Number.into(),
            Some(names) if names.is_empty() => Type::Name.into(),
            Some(names) => Typed::one_of(names.clone()),
        }
    }

    pub fn value(&self, held: f32) -> Value {
        if self.is_name() { Value::Name(Symbol(held as u32)) } else { held.into() }
    }

    /// For a name: one name, or a table of names with their weights. Otherwise see [`Distribution::numeric`].
    pub fn distribution(
        &self,
        value: &toml::Value,
        name: &str,
        symbols: &mut Symbols,
    ) -> Result<Distribution, Problem> {
        match value {
            _ if !self.is_name() => Distribution::numeric(value, name, self.range),
            toml::Value::String(word) => self.name(word, name, symbols).map(Distribution::Fixed),
            toml::Value::Table(table) => {
                let choice = |(word, weight): (&String, _)| {
                    Ok((self.name(word, name, symbols)?, within(number(weight, word)?, word, [0.0, 1e9])?))
                };
                let choices: Vec<_> = table.iter().map(choice).collect::<Result<_, Problem>>()?;
                match choices.iter().any(|choice| choice.1 > 0.0) {
                    true => Ok(Distribution::Choice(choices)),
                    false => Err(Problem::new(format!("`{name}` needs a name with a weight above 0"))),
                }
            }
            _ => Err(Problem::new(format!("`{name}` must be a name in quotes, or a table of names and weights"))),
        }
    }

    /// The held form of `word`. Letter case does not matter, and one of a closed set may be shortened.
    pub fn name(&self, word: &str, name: &str, symbols: &mut Symbols) -> Result<f64, Problem> {
        let (word, names) = (word.to_lowercase(), self.names.as_deref().unwrap_or_default());
        if names.is_empty() {
            return Ok(f64::from(symbols.intern(&word).0));
        }
        let starting: Vec<_> = names.iter().filter(|&&known| symbols.text(known).starts_with(&word)).collect();
        match (starting.iter().find(|&&&known| symbols.text(known) == word), &starting[..]) {
            (Some(found), _) | (None, [found]) => Ok(f64::from(found.0)),
            _ => Err(Problem::new(format!("`{word}` is no `{name}`"))
                .suggest(&word, names.iter().map(|&known| symbols.text(known)))),
        }
    }
}

impl Traits {
    /// Shifts those of one person's traits that follow others, unless they are stated.
    pub fn follow_personality(&self, own: &mut [f32], is_stated: impl Fn(usize) -> bool) {
        for (index, declared) in
            self.all.values().enumerate().filter(|(index, declared)| !declared.follows.is_empty() && !is_stated(*index))
        {
            let from_middle =
                |other: usize| own[other] - self.all[other].range[0].midpoint(self.all[other].range[1]) as f32;
            let shift: f32 = declared.follows.iter().map(|&(other, weight)| weight * from_middle(other)).sum();
            own[index] = (own[index] + shift).clamp(declared.range[0] as f32, declared.range[1] as f32);
        }
    }

    /// A later declaration replaces an earlier one of the same name.
    pub fn declare<'a>(
        files: impl Iterator<Item = (&'a Source, &'a Spanned<String>, &'a TraitFile)>,
        registry: &Registry,
        symbols: &mut Symbols,
    ) -> Result<Self, Problems> {
        let (mut all, mut problems, mut last) = (IndexMap::new(), Problems::default(), IndexMap::new());
        for (source, key, file) in files {
            last.insert(key.get_ref(), (source, file));
            let name = key.get_ref().as_str();
            let names = file
                .names
                .as_ref()
                .map(|names| names.iter().map(|name| symbols.intern(&name.to_lowercase())).collect());
            let mut declared = Trait {
                visible: file.visible,
                default: None,
                range: file.range.unwrap_or([0.0, 1.0]),
                names,
                follows: Vec::new(),
            };
            let [min, max] = declared.range;
            let refuse = |cause: String| source.problem(key.span(), cause);
            match &file.default {
                _ if registry.has_cue(name) => problems.push(refuse(format!("`{name}` is already the name of a cue"))),
                _ if !(min.is_finite() && max.is_finite() && min < max) => {
                    problems.push(refuse("a range must rise from one number to another".into()))
                }
                Some(default) => {
                    let distribution = declared.distribution(default.get_ref(), name, symbols);
                    declared.default = problems.keep(distribution.map_err(|problem| locate(problem, source, default)));
                }
                None if name == "speed" => {}
                None => problems.push(refuse(format!("the trait `{name}` needs a `default`"))),
            }
            all.insert(name.to_owned(), declared);
        }
        for (index, (source, file)) in last.into_values().enumerate() {
            for (name, &weight) in &file.follows {
                let other = crate::scene::find(name.get_ref(), "trait", all.keys().map(String::as_str)).and_then(
                    |other| match [index, other]
                        .iter()
                        .any(|&either| all[either].is_name() || all[either].default.is_none())
                    {
                        true => Err(Problem::new("only a number with a default can follow, or be followed")),
                        false => Ok((other, within(weight, "a weight", [-1e6, 1e6])? as f32)),
                    },
                );
                all[index].follows.extend(problems.keep(other.map_err(|problem| locate(problem, source, name))));
            }
        }
        let [speed, age, haste, flexible, role] = ["speed", "age", "haste", "flexible", "role"].map(|name| {
            let found = all.get_index_of(name).filter(|&index| all[index].is_name() == (name == "role"));
            problems
                .keep(found.ok_or_else(|| {
                    Problem::new(format!("the library must declare the trait `{name}` as the shipped one does"))
                }))
                .unwrap_or(0)
        });
        problems.or(Self { all, speed, age, haste, flexible, role })
    }
}
