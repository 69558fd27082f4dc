//! Those who come and go together.

use indexmap::IndexMap;
use passerby_action::file::Named;
use passerby_source::{Problem, Problems, Source, Spanned};

use super::Cast;
use super::file::CrowdFile;
use crate::library::{locate, within};
use crate::random::{Random, hash};

const LARGEST: usize = 50;

impl Cast {
    /// Forms the groups of the crowd whose members start at `first`: those that its people file names, and then
    /// drawn ones of everyone else. They are the same for every seed.
    pub(super) fn form_groups(&mut self, source: &Source, file: &CrowdFile, first: usize) -> Result<(), Problems> {
        let sizes = sizes(source, &file.groups)?;
        let (mut named, mut rest) = (IndexMap::<&str, Vec<u32>>::new(), Vec::new());
        for (member, person) in self.members[first..].iter().zip(first as u32..) {
            match member.given.as_ref().and_then(|given| given.group.as_deref()) {
                // A column of numbers marks those who are alone so.
                Some(name) if name.replace(',', ".").parse().is_ok_and(|number: f64| [0.0, -1.0].contains(&number)) => {
                }
                Some(name) => named.entry(name).or_default().push(person),
                None if sizes.is_empty() => {}
                None => rest.push(person),
            }
        }
        if let Some((name, group)) = named.iter().find(|(_, group)| group.len() > LARGEST) {
            let cause = format!("the group `{name}` has {} people, and a group may have {LARGEST}", group.len());
            return Err(locate(Problem::new(cause), source, file.people.as_ref().unwrap_or(&file.name)));
        }
        let mut groups: Vec<Vec<u32>> = named.into_values().collect();
        let (mut rest, mut random) = (&rest[..], Random::new(0, hash(file.name.get_ref()), 0, hash("groups")));
        while !rest.is_empty() {
            let size = sizes[random.weighted(sizes.iter().map(|size| size.1))].0.min(rest.len());
            groups.extend(rest.split_off(..size).map(<[u32]>::to_vec));
        }
        for group in groups.into_iter().filter(|group| group.len() > 1) {
            group.iter().for_each(|&person| self.members[person as usize].group = Some(self.groups.len() as u32));
            self.groups.push(group);
        }
        Ok(())
    }

    /// Everyone in a person's group, in the order of the scene; nobody if they are in none.
    #[inline]
    pub fn group_of(&self, person: u32) -> &[u32] {
        self.members[person as usize].group.map_or(&[], |group| &self.groups[group as usize])
    }
}

/// Each size with its weight.
fn sizes(source: &Source, table: &Named<Spanned<f64>>) -> Result<Vec<(usize, f64)>, Problems> {
    let mut problems = Problems::default();
    let size = |(key, weight): (&Spanned<String>, &Spanned<f64>)| {
        let size = key.get_ref().parse().ok().filter(|size| (1..=LARGEST).contains(size));
        let size = size.ok_or_else(|| {
            Problem::new(format!("`{key}` is no size of group"))
                .hint(format!("write {{ 1 = 5, 2 = 3 }}, with sizes up to {LARGEST}"))
        });
        size.and_then(|size| Ok((size, within(*weight.get_ref(), "a size's weight", [0.0, 1e9])?)))
            .map_err(|problem| locate(problem, source, key))
    };
    let sizes: Vec<_> =
        table.iter().filter_map(|entry| problems.keep(size(entry))).filter(|size| size.1 > 0.0).collect();
    problems.or(sizes)
}
