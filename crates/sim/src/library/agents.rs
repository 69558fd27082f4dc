//! What people in each role can do, and how fast.

use indexmap::IndexMap;
use passerby_action::file::Named;
use passerby_action::{Compiler, MachineId, Symbol};
use passerby_source::{Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Distribution, locate};

/// The slowest and the fastest, as multiples of the nominal rate.
const RATES: [f64; 2] = [0.1, 5.0];

/// People whose `role` trait has this name.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AgentFile {
    /// A more general role.
    extends: Option<Spanned<String>>,
    /// Actions that only the roles that list them can do.
    can: Vec<Spanned<String>>,
    cannot: Vec<Spanned<String>>,
    /// For an action, a multiple of its nominal rate, or a distribution that is drawn from each time it is done.
    #[schemars(with = "crate::schema::Rates")]
    rates: Named<toml::Value>,
    /// Actions for when they have nothing else to do, each with the weight of its chance.
    pub default: Named<f64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Ability {
    Nominal,
    Rated(Distribution),
    Unable,
}

/// By machine. It is empty for an action that everyone does alike, and otherwise ends with the entry for all other roles.
#[derive(Debug, Default)]
pub(crate) struct Agents(Vec<Vec<(Option<Symbol>, Ability)>>);

impl Agents {
    pub fn compile(files: &IndexMap<&str, (&Source, &Spanned<String>, &AgentFile)>, compiler: &mut Compiler) -> Self {
        let mut agents = Self(vec![Vec::new(); compiler.repertoire().machines().len()]);
        for role in files.keys() {
            let symbol = compiler.symbols.intern(&role.to_lowercase());
            let added = agents.add(symbol, role, files, compiler, &mut Vec::new());
            compiler.problems.keep(added);
        }
        agents
    }

    /// Gives `role` the abilities of `name`, after those of what that extends.
    fn add<'a>(
        &mut self,
        role: Symbol,
        name: &'a str,
        files: &IndexMap<&'a str, (&Source, &Spanned<String>, &AgentFile)>,
        compiler: &Compiler,
        path: &mut Vec<&'a str>,
    ) -> Result<(), Problems> {
        let (source, key, file) = files[name];
        if path.contains(&name) || path.len() > 24 {
            return Err(source.problem(key.span(), format!("`{name}` extends itself, or too many others")).into());
        }
        path.push(name);
        if let Some(parent) = &file.extends {
            let found = crate::scene::find(parent.get_ref(), "agent", files.keys().copied());
            let parent = found.map_err(|problem| locate(problem, source, parent))?;
            self.add(role, files.keys()[parent], files, compiler, path)?;
        }
        let mut set = |action: &Spanned<String>, ability: Ability, is_reserved: bool| -> Result<(), Problems> {
            let actions = compiler.repertoire().actions();
            let found = crate::scene::find(action.get_ref(), "action", actions.keys().map(String::as_str));
            let entries =
                &mut self.0[actions[found.map_err(|problem| locate(problem, source, action))?].machine as usize];
            let others = entries.pop().filter(|_| !is_reserved).map_or(Ability::Nominal, |(_, others)| others);
            entries.insert(0, (Some(role), ability));
            entries.push((None, if is_reserved { Ability::Unable } else { others }));
            Ok(())
        };
        file.can.iter().try_for_each(|action| set(action, Ability::Nominal, true))?;
        for (action, rate) in &file.rates {
            let rate = Distribution::numeric(rate, action.get_ref(), RATES)
                .map_err(|problem| locate(problem, source, action))?;
            set(action, Ability::Rated(rate), false)?;
        }
        file.cannot.iter().try_for_each(|action| set(action, Ability::Unable, false))
    }

    /// `role` is asked only if it matters.
    #[inline]
    pub fn ability(&self, action: MachineId, role: impl FnOnce() -> Symbol) -> &Ability {
        let Some(entries) = self.0.get(action as usize).filter(|entries| !entries.is_empty()) else {
            return &Ability::Nominal;
        };
        let role = role();
        entries
            .iter()
            .find(|entry| entry.0.is_none_or(|known| known == role))
            .map_or(&Ability::Nominal, |entry| &entry.1)
    }
}
