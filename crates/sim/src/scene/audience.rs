//! Who can be addressed, and all the names that instructions can use.

use std::collections::BTreeSet;

use passerby_action::english::{Entity, KindOfObject, Names};
use passerby_action::file::{Code, CodeList};
use passerby_action::{Symbol, Value};
use passerby_source::{Problem, Problems, Source, Spanned};

use crate::Scene;
use crate::library::{Distribution, locate};

const EVERYONE: [&str; 2] = ["everyone", "everybody"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Audience {
    Person(u32),
    Crowd(usize),
    Role(Symbol),
    Everyone,
}

impl Audience {
    /// Numbers run through the people, then the crowds, then everyone, and then the roles by their symbols.
    pub fn numbered(number: u32, scene: &Scene) -> Self {
        let (people, crowds) = (scene.members().len() as u32, scene.cast.crowds.len() as u32);
        match number.checked_sub(people) {
            None => Self::Person(number),
            Some(crowd) if crowd < crowds => Self::Crowd(crowd as usize),
            Some(rest) if rest == crowds => Self::Everyone,
            Some(rest) => Self::Role(Symbol(rest - crowds - 1)),
        }
    }

    pub fn named(name: &str, scene: &Scene) -> Result<Self, Problem> {
        let unknown = || {
            Problem::new(format!("there is no person, crowd or role called `{name}`"))
                .suggest(name, scene.names().audience_names())
        };
        scene.names().audience(name).map(|number| Self::numbered(number, scene)).ok_or_else(unknown)
    }

    pub fn all_named(source: &Source, names: &CodeList, scene: &Scene) -> Result<Vec<Self>, Problems> {
        let named = |name: &Code| {
            Self::named(name.text(), scene).map_err(|problem| locate(problem, source, &Spanned::new(name.span(), ())))
        };
        names.0.iter().map(named).collect()
    }

    pub fn includes(self, person: u32, role: Symbol, scene: &Scene) -> bool {
        match self {
            Self::Person(named) => named == person,
            Self::Crowd(crowd) => scene.members().get(person as usize).is_some_and(|member| member.crowd == crowd),
            Self::Role(named) => named == role,
            Self::Everyone => true,
        }
    }
}

impl Scene {
    /// Made when the first instruction needs them, since a crowd may be large.
    pub(crate) fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let (mut names, kinds) = (Names::default(), &self.library.kinds);
            for (member, person) in self.members().iter().zip(0..) {
                names.add_entity(Entity { name: member.name.clone(), value: Value::Person(person), kind: None });
                names.add_audience(&member.name, person);
            }
            let first_crowd = self.members().len() as u32;
            let everyone = first_crowd + self.cast.crowds.len() as u32;
            self.cast
                .crowds
                .iter()
                .zip(first_crowd..)
                .for_each(|(crowd, number)| names.add_audience(&crowd.name, number));
            EVERYONE.iter().for_each(|word| names.add_audience(word, everyone));
            for role in self.roles() {
                let word = self.library.symbols.text(role);
                names.add_role(word);
                let plural = if word == "child" { "children".into() } else { format!("{word}s") };
                [word, &plural].iter().for_each(|word| names.add_audience(word, everyone + 1 + role.0));
            }

            for (place, number) in self.places().iter().zip(0..) {
                names.add_entity(Entity { name: place.name.clone(), value: Value::Place(number), kind: None });
            }
            for (object, number) in self.furniture.objects.iter().zip(0..) {
                let kind = Some(kinds.name(object.kind).to_owned());
                names.add_entity(Entity { name: object.name.clone(), value: Value::Object(number), kind });
            }
            for (name, kind) in &kinds.all {
                let lineage = kind.lineage.iter().map(|&kind| kinds.name(kind).to_owned()).collect();
                let parts = kind.parts.iter().map(|&(kind, _)| kinds.name(kind).to_owned()).collect();
                names.add_kind(name, &kind.nouns, KindOfObject { lineage, parts });
            }
            names
        })
    }

    /// Every value of the `role` trait that someone may have.
    fn roles(&self) -> BTreeSet<Symbol> {
        let role = self.library.traits.role;
        let of_crowds = self.cast.crowds.iter().flat_map(|crowd| match &crowd.traits[role] {
            Some(Distribution::Fixed(held)) => vec![*held as u32],
            Some(Distribution::Choice(choices)) => choices.iter().map(|choice| choice.0 as u32).collect(),
            _ => Vec::new(),
        });
        let given = self.members().iter().flat_map(|member| &member.given).flat_map(|given| &given.traits);
        // A host may give a role that the library has no word for.
        let known = self.library.symbols.texts().count() as u32;
        let given = given.filter(|given| given.0 == role).map(|given| given.1 as u32).filter(|&role| role < known);
        of_crowds.chain(given).map(Symbol).collect()
    }
}
