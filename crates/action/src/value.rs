//! What expressions compute with.

use std::fmt;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

/// A name or a phrase, numbered at load so that the tick never handles text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symbol(pub u32);

/// The text of every [`Symbol`].
#[derive(Clone, Debug, Default)]
pub struct Symbols(IndexSet<String>);

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        Symbol(self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.to_owned()).0) as u32)
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.0.get_index_of(text).map(|index| Symbol(index as u32))
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.0[symbol.0 as usize]
    }

    pub fn get(&self, symbol: Symbol) -> Option<&str> {
        self.0.get_index(symbol.0 as usize).map(String::as_str)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// Any value may be `Unknown`: what was not observed is neither true nor false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Unknown,
    Bool(bool),
    /// Never NaN.
    Number(f64),
    Name(Symbol),
    Person(u32),
    Event(u32),
    Place(u32),
    Object(u32),
    Spot {
        surface: u16,
        x: f32,
        y: f32,
    },
}

impl Value {
    pub fn is_true(self) -> bool {
        self == Self::Bool(true)
    }

    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn name(self) -> Option<Symbol> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub fn person(self) -> Option<u32> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }

    pub fn object(self) -> Option<u32> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// Whether it is somewhere.
    pub fn is_target(self) -> bool {
        matches!(self, Self::Person(_) | Self::Event(_) | Self::Place(_) | Self::Object(_) | Self::Spot { .. })
    }

    pub fn event(self) -> Option<u32> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        if value.is_nan() { Self::Unknown } else { Self::Number(value) }
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        f64::from(value).into()
    }
}

impl From<Symbol> for Value {
    fn from(value: Symbol) -> Self {
        Self::Name(value)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Number,
    Name,
    /// The name of a kind of object.
    Kind,
    /// The person who is thinking. Cues about the mind take only this, so nobody can read another's.
    Me,
    Person,
    Event,
    Place,
    Object,
    Spot,
    /// Anything that is somewhere: a person, an event, a place, an object or a spot.
    Target,
    /// The type of the word `unknown`, which fits everywhere, and of a parameter that takes anything.
    Nothing,
}

impl Type {
    /// Those that a parameter can have, as authors write them.
    pub(crate) const NAMED: [(&str, Self); 10] = [
        ("bool", Self::Bool),
        ("number", Self::Number),
        ("name", Self::Name),
        ("kind", Self::Kind),
        ("person", Self::Person),
        ("event", Self::Event),
        ("place", Self::Place),
        ("object", Self::Object),
        ("spot", Self::Spot),
        ("target", Self::Target),
    ];

    /// Whether a value of this type may stand where `wanted` is needed.
    pub fn fits(self, wanted: Self) -> bool {
        use Type::*;
        self == wanted
            || matches!((self, wanted), (Nothing, _) | (_, Nothing) | (Me, Person) | (Name, Kind) | (Kind, Name))
            || matches!((self, wanted), (Me | Person | Event | Place | Object | Spot, Target))
    }

    /// The narrowest type that both fit.
    pub(crate) fn join(self, other: Self) -> Option<Self> {
        let both_fit =
            |&wanted: &Self| (wanted != Self::Nothing || self == other) && self.fits(wanted) && other.fits(wanted);
        [self, other, Self::Target].into_iter().find(both_fit)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Name => "a name",
            Self::Kind => "a kind of object",
            Self::Object => "an object",
            Self::Me => "`me`",
            Self::Person => "a person",
            Self::Event => "an event",
            Self::Place => "a place",
            Self::Spot => "a spot",
            Self::Target => "a person, event, place, object or spot",
            Self::Nothing => "unknown",
        })
    }
}

/// A type and, for names, all that it can be if that is known, so that a misspelt name is caught at load.
#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub ty: Type,
    pub names: Option<Vec<Symbol>>,
}

impl From<Type> for Typed {
    fn from(ty: Type) -> Self {
        Self { ty, names: None }
    }
}

impl Typed {
    pub fn one_of(names: Vec<Symbol>) -> Self {
        Self { ty: Type::Name, names: Some(names) }
    }
}
