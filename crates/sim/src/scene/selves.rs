//! What people see themselves as, and the places and people that are theirs.

use passerby_action::file::{CodeList, Named};
use passerby_action::{Symbol, Value};
use passerby_source::{Problem, Problems, Source, Spanned};

use super::file::Name;
use super::sheet::Cells;
use super::ties::{Roll, Tie};
use super::{Cast, Ground, find};
use crate::Scene;
use crate::library::{Identities, Occasion, Tagged, locate};

/// Between several values in one cell.
const SEPARATORS: [char; 2] = ['|', '+'];
/// How much people like those who are theirs, unless a tie says otherwise.
const KIN: f32 = 0.9;

/// That of a person or a crowd.
#[derive(Debug, Default)]
pub(crate) struct SelfImage {
    pub identities: Vec<Symbol>,
    pub primed: Option<Symbol>,
    /// A tag and a name, with where it was written, until everyone is known.
    unresolved: Vec<(usize, String, Problem)>,
    pub tags: Vec<(Symbol, Value)>,
}

impl SelfImage {
    pub(super) fn of_crowd(
        source: &Source,
        identities: &CodeList,
        primed: &Option<Name>,
        tags: &Named<CodeList>,
        known: &Identities,
    ) -> Result<Self, Problems> {
        let named =
            |name: &str, span| known.find(name).map_err(|problem| locate(problem, source, &Spanned::new(span, ())));
        let mut image = Self {
            identities: identities.0.iter().map(|name| named(name.text(), name.span())).collect::<Result<_, _>>()?,
            primed: primed.as_ref().map(|name| named(name.get_ref(), name.span())).transpose()?,
            ..Self::default()
        };
        for (tag, names) in tags {
            let tag = find(tag.get_ref(), "tag", known.tags.keys().map(String::as_str))
                .map_err(|problem| locate(problem, source, tag))?;
            image
                .unresolved
                .extend(names.0.iter().map(|name| (tag, name.text().to_owned(), source.problem(name.span(), ""))));
        }
        Ok(image)
    }

    pub(super) fn of_row(cells: &Cells, known: &Identities) -> Result<Self, Problem> {
        let values = |column: &str| {
            cells
                .text(column)
                .into_iter()
                .flat_map(|cell| cell.split(SEPARATORS))
                .map(str::trim)
                .filter(|value| !value.is_empty())
        };
        // An identity is one word, so anything may stand between two.
        let identities =
            values("identities").flat_map(|value| value.split([' ', ',', ';', '/'])).filter(|word| !word.is_empty());
        let tags = known
            .tags
            .keys()
            .enumerate()
            .flat_map(|(tag, column)| values(column).map(move |name| (tag, name.to_owned(), cells.problem())));
        Ok(Self {
            identities: identities.map(|name| known.find(name)).collect::<Result<_, _>>()?,
            primed: cells.text("primed").map(|name| known.find(name)).transpose()?,
            unresolved: tags.collect(),
            tags: Vec::new(),
        })
    }

    fn resolve(
        &self,
        roll: &Roll,
        ground: &Ground,
        known: &Identities,
        problems: &mut Problems,
    ) -> Vec<(usize, Value)> {
        let resolved = self.unresolved.iter().filter_map(|(tag, name, at)| {
            let value = match known.tags[*tag].names {
                Tagged::Place => ground.place(name).map(Value::Place),
                Tagged::Person => roll.find(name).map(Value::Person),
            };
            problems.keep(value.map(|value| (*tag, value)).map_err(|Problem { cause, hint, .. }| Problem {
                cause,
                hint,
                ..at.clone()
            }))
        });
        resolved.collect()
    }
}

impl Cast {
    /// Finds what tags name. Someone who is another's knows them, and has the inverse tag.
    pub(super) fn resolve_tags(&mut self, ground: &Ground, known: &Identities) -> Result<(), Problems> {
        let given = || {
            self.members.iter().zip(0..).filter_map(|(member, person)| Some((&member.given.as_ref()?.image, person)))
        };
        if given()
            .map(|(image, _)| image)
            .chain(self.crowds.iter().map(|crowd| &crowd.image))
            .all(|image| image.unresolved.is_empty())
        {
            return Ok(());
        }
        let (roll, mut problems) = (Roll::new(self), Problems::default());
        let of_crowds: Vec<_> =
            self.crowds.iter().map(|crowd| crowd.image.resolve(&roll, ground, known, &mut problems)).collect();
        let of_people: Vec<(u32, _)> =
            given().map(|(image, person)| (person, image.resolve(&roll, ground, known, &mut problems))).collect();
        for (crowd, tags) in self.crowds.iter_mut().zip(of_crowds) {
            crowd.image.tags = tags.into_iter().map(|(tag, value)| (known.tags[tag].name, value)).collect();
        }
        for (person, (tag, value)) in
            of_people.into_iter().flat_map(|(person, tags)| tags.into_iter().map(move |tag| (person, tag)))
        {
            let mut add =
                |person: u32, tag| self.members[person as usize].given.get_or_insert_default().image.tags.push(tag);
            add(person, (known.tags[tag].name, value));
            if let Some(other) = value.person().filter(|&other| other != person) {
                known.tags[tag].inverse.into_iter().for_each(|inverse| add(other, (inverse, Value::Person(person))));
                self.kin.push(Tie { from: person, to: other, liking: KIN });
            }
        }
        problems.or(())
    }

    /// A person's own, and then their crowd's.
    pub fn images(&self, person: u32) -> impl Iterator<Item = &SelfImage> + Clone {
        let member = self.members.get(person as usize).into_iter();
        member
            .flat_map(|member| member.given.iter().map(|given| &given.image).chain([&self.crowds[member.crowd].image]))
    }

    pub fn tags(&self, person: u32) -> impl Iterator<Item = (Symbol, Value)> + Clone {
        self.images(person).flat_map(|image| image.tags.iter().copied())
    }
}

impl Scene {
    /// The places whose entering may prime someone, the smallest first.
    pub(super) fn find_priming_places(&self) -> Vec<u32> {
        let is_entered =
            |word: Symbol| self.library.identities.primings.iter().any(|priming| priming.on == Occasion::Enters(word));
        let typed = self.place_types.iter().filter(|typed| is_entered(typed.1)).map(|typed| typed.0);
        let images = self.cast.members.iter().flat_map(|member| &member.given).map(|given| &given.image);
        let tags = images.chain(self.cast.crowds.iter().map(|crowd| &crowd.image)).flat_map(|image| &image.tags);
        let tagged =
            tags.filter_map(
                |&(tag, value)| if let Value::Place(place) = value { is_entered(tag).then_some(place) } else { None },
            );
        let mut places: Vec<u32> = typed.chain(tagged).collect();
        places.sort_by_key(|&place| (self.places()[place as usize].route.region.size().to_bits(), place));
        places.dedup();
        places
    }
}
