//! What a person can be primed as, and the rules that prime them.

use indexmap::IndexMap;
use passerby_action::expression::Expression;
use passerby_action::file::{Code, CodeList};
use passerby_action::{Compiler, Scope, Symbol, Type};
use passerby_source::{Problem, Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

use super::actionary::gathered;
use super::{Parsed, locate};
use crate::scene::find;

/// Something that a person can see themselves as, such as a teacher or a mother.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct IdentityFile {
    /// Any word, such as `age`, `vocation` or `relation`.
    category: String,
    /// Whoever this holds for has it, though no scene says so.
    when: Option<Code>,
}

/// A place or a person that is someone's own, such as their workplace or their child.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TagFile {
    names: Tagged,
    /// The tag that the other person then has in return.
    inverse: Option<Spanned<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tagged {
    Place,
    Person,
}

/// One occasion, and what it primes.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PrimingFile {
    /// A tag of one's own, or a type of place.
    enters: Option<Spanned<String>>,
    /// A tag of one's own.
    meets: Option<Spanned<String>>,
    /// The identity, or its category, that the other is primed as.
    meets_primed: Option<Spanned<String>>,
    /// A type of event.
    told_of: Option<Spanned<String>>,
    /// Identities or categories. The first that the person has is primed.
    primes: CodeList,
}

#[derive(Debug)]
pub(crate) struct Identity {
    pub name: Symbol,
    category: String,
    pub when: Option<Expression>,
}

#[derive(Debug)]
pub(crate) struct Tag {
    pub name: Symbol,
    pub names: Tagged,
    pub inverse: Option<Symbol>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Occasion {
    Enters(Symbol),
    Meets(Symbol),
    MeetsPrimed(Vec<Symbol>),
    ToldOf(Symbol),
}

#[derive(Debug)]
pub(crate) struct Priming {
    pub on: Occasion,
    pub primes: Vec<Symbol>,
}

#[derive(Debug, Default)]
pub(crate) struct Identities {
    pub all: IndexMap<String, Identity>,
    pub tags: IndexMap<String, Tag>,
    /// Those of later files first. The first that primes someone counts.
    pub primings: Vec<Priming>,
}

impl Identities {
    pub(super) fn compile(
        parsed: &IndexMap<String, Parsed>,
        is_column: impl Fn(&str) -> bool,
        compiler: &mut Compiler,
    ) -> Self {
        let mut identities = Self::default();
        for (name, (source, _, file)) in gathered(parsed, |file| &file.identity) {
            let when = file.when.as_ref().map(|code| compiler.typed(source, code, &Scope::new([]), false, Type::Bool));
            identities.all.insert(
                name.into(),
                Identity { name: compiler.symbols.intern(name), category: file.category.clone(), when },
            );
        }
        let tags = gathered(parsed, |file| &file.tag);
        for (&name, &(source, key, file)) in &tags {
            if is_column(name) {
                compiler.problems.push(
                    source.problem(key.span(), format!("`{name}` is already a trait, or a column of a people file")),
                );
            }
            let inverse = file.inverse.as_ref().and_then(|inverse| {
                let people = tags
                    .iter()
                    .filter(|(_, tag)| [tag.2.names, file.names] == [Tagged::Person; 2])
                    .map(|(name, _)| *name);
                let found = find(inverse.get_ref(), "tag between people", people)
                    .map_err(|problem| locate(problem, source, inverse));
                compiler.problems.keep(found).map(|_| compiler.symbols.intern(inverse.get_ref()))
            });
            identities
                .tags
                .insert(name.into(), Tag { name: compiler.symbols.intern(name), names: file.names, inverse });
        }
        for Parsed { source, file, .. } in parsed.values().rev() {
            for file in &file.priming {
                let priming = identities.priming(source, file, compiler);
                identities.primings.extend(compiler.problems.keep(priming));
            }
        }
        identities
    }

    fn priming(
        &self,
        source: &Source,
        file: &Spanned<PrimingFile>,
        compiler: &mut Compiler,
    ) -> Result<Priming, Problems> {
        let PrimingFile { enters, meets, meets_primed, told_of, primes } = file.get_ref();
        let named =
            |name: &str, span| self.called(name).map_err(|problem| locate(problem, source, &Spanned::new(span, ())));
        let on = match (enters, meets, meets_primed, told_of) {
            (Some(word), None, None, None) => Occasion::Enters(compiler.symbols.intern(word.get_ref())),
            (None, Some(tag), None, None) => {
                let found = find(tag.get_ref(), "tag", self.tags.keys().map(String::as_str));
                Occasion::Meets(self.tags[found.map_err(|problem| locate(problem, source, tag))?].name)
            }
            (None, None, Some(name), None) => Occasion::MeetsPrimed(named(name.get_ref(), name.span())?),
            (None, None, None, Some(word)) => Occasion::ToldOf(compiler.symbols.intern(word.get_ref())),
            _ => {
                return Err(source
                    .problem(file.span(), "a priming needs one of `enters`, `meets`, `meets_primed` and `told_of`")
                    .into());
            }
        };
        let primes: Result<Vec<_>, _> = primes.0.iter().map(|name| named(name.text(), name.span())).collect();
        Ok(Priming { on, primes: primes?.concat() })
    }

    /// An identity, or all of a category.
    fn called(&self, name: &str) -> Result<Vec<Symbol>, Problem> {
        let names = self.all.iter().flat_map(|(name, identity)| [name.as_str(), &identity.category]);
        find(name, "identity or category", names)?;
        Ok(self
            .all
            .iter()
            .filter(|(own, identity)| *own == name || identity.category == name)
            .map(|(_, identity)| identity.name)
            .collect())
    }

    /// Letter case does not matter.
    pub fn find(&self, name: &str) -> Result<Symbol, Problem> {
        let known = self.all.iter().find(|(known, _)| known.to_lowercase() == name.to_lowercase());
        known.map_or_else(
            || find(name, "identity", self.all.keys().map(String::as_str)).map(|found| self.all[found].name),
            |(_, identity)| Ok(identity.name),
        )
    }

    pub fn rule_for(&self, name: Symbol) -> Option<&Expression> {
        self.all.values().find(|identity| identity.name == name)?.when.as_ref()
    }
}
