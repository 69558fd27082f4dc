//! The variables of one machine.

use crate::{Type, Typed};

/// Variables in the order in which a running machine holds them.
#[derive(Clone, Debug)]
pub struct Scope {
    /// Those that the compiler adds for its own use have no name.
    variables: Vec<(String, Typed)>,
    /// This many at the start are handed to the machine, and cannot be set.
    given: usize,
    pub(crate) omniscient: bool,
}

impl Scope {
    /// `me`, and then the `given` variables.
    pub fn new<'a>(given: impl IntoIterator<Item = (&'a str, Type)>) -> Self {
        let all = [("me", Type::Me)].into_iter().chain(given);
        let variables: Vec<_> = all.map(|(name, ty)| (name.to_owned(), ty.into())).collect();
        Self { given: variables.len(), variables, omniscient: false }
    }

    /// The same variables, for an expression that may use the cues that reveal minds.
    pub fn omniscient(&self) -> Self {
        Self { omniscient: true, ..self.clone() }
    }

    pub fn find(&self, name: &str) -> Option<(usize, &Typed)> {
        self.variables
            .iter()
            .position(|(known, _)| known == name)
            .map(|variable| (variable, &self.variables[variable].1))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|(name, _)| name.as_str()).filter(|name| !name.is_empty())
    }

    pub(crate) fn count(&self) -> usize {
        self.variables.len()
    }

    pub(crate) fn declare(&mut self, name: &str, typed: Typed) -> usize {
        self.variables.push((name.to_owned(), typed));
        self.variables.len() - 1
    }

    pub(crate) fn hidden(&mut self) -> usize {
        self.declare("", Type::Nothing.into())
    }

    /// The variable that `name = (a value of type ty)` sets. The first assignment in the file fixes its type.
    pub(crate) fn assign(&mut self, name: &str, ty: Type) -> Result<usize, String> {
        match self.find(name) {
            None if ty == Type::Nothing => Err(format!("the first value given to `{name}` cannot be `unknown`")),
            None => Ok(self.declare(name, ty.into())),
            Some((variable, typed)) if variable < self.given || typed.names.is_some() => {
                Err(format!("`{name}` cannot be set"))
            }
            Some((variable, typed)) if ty.fits(typed.ty) => Ok(variable),
            Some((_, typed)) => Err(format!("`{name}` holds {}, but this is {ty}", typed.ty)),
        }
    }
}
