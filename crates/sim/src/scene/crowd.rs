//! Who takes part, where they start and where they may go.

use passerby_action::Symbol;
use passerby_action::file::{Code, CodeList};
use passerby_source::{Problem, Problems, Source, Spanned};
use passerby_space::route::Footing;

use super::drawn::STARTS;
use super::file::{Choose, CrowdFile, SceneFile, TraitValues};
use super::ground::find;
use super::selves::SelfImage;
use super::starts::{Origin, check_start_areas};
use super::ties::{self, Tie, USUAL_LIKING};
use super::timetable::Timetable;
use super::{Ground, MAX_SECONDS, people_file, repeated};
use crate::Files;
use crate::library::{Distribution, Library, locate, within};
use crate::random::{Random, hash};

/// The most people in one scene, over its whole length.
pub const MAX_PEOPLE: usize = 5_000_000;

/// At 8 bytes each.
const MOST_TIES: f64 = 2e8;

/// One person of the scene.
#[derive(Debug)]
pub struct Member {
    pub name: String,
    /// The hash of the name, from which their random numbers are drawn.
    pub(crate) key: u64,
    pub(crate) crowd: usize,
    pub(crate) given: Option<Box<Given>>,
    pub(crate) group: Option<u32>,
}

impl Member {
    pub(crate) fn given_goal(&self) -> Option<u32> {
        self.given.as_ref()?.goal
    }

    /// What the people file says that they look like: a path, or a name from the scene's `bodies`.
    pub fn character(&self) -> Option<&str> {
        self.given.as_ref()?.character.as_deref()
    }
}

/// What a row of a people file says. Whatever it leaves empty is the crowd's.
#[derive(Debug, Default)]
pub(crate) struct Given {
    pub start: Option<(u16, Footing)>,
    pub heading: Option<f64>,
    pub entry_time: Option<f64>,
    pub goal: Option<u32>,
    pub traits: Vec<(usize, f32)>,
    pub character: Option<String>,
    pub group: Option<String>,
    pub image: SelfImage,
}

#[derive(Debug)]
pub(crate) struct Crowd {
    pub name: String,
    pub from: Vec<Origin>,
    pub goals: Vec<u32>,
    pub choose: Choose,
    /// Places to visit in turn.
    pub round: Vec<u32>,
    pub entry_time: Distribution,
    /// Its times are added to the entry time.
    pub timetable: Option<Timetable>,
    /// For each trait of the library, and whether it is the scene that gives it.
    pub traits: Vec<Option<Distribution>>,
    pub stated: Vec<bool>,
    /// How many of the crowd each knows on average, and how much they like them.
    pub acquaintances: f64,
    pub liking: Distribution,
    /// For each behaviour of the library.
    pub behaviours: Vec<bool>,
    pub avoids: bool,
    pub image: SelfImage,
    pub remembers: Vec<Symbol>,
}

#[derive(Debug, Default)]
pub(crate) struct Cast {
    pub crowds: Vec<Crowd>,
    pub members: Vec<Member>,
    pub groups: Vec<Vec<u32>>,
    pub ties: Vec<Tie>,
    /// Those that follow from tags.
    pub kin: Vec<Tie>,
    /// The members that the files give, in order of key.
    by_key: Vec<u32>,
}

impl Crowd {
    /// Whether someone on this island of a level's mesh can reach a goal, if there are any, and all of the round.
    pub fn can_start_on(&self, level: u16, island: u32, ground: &Ground) -> bool {
        let reaches = |&place: &u32| ground.reaches(level, island, place);
        (self.goals.is_empty() || self.goals.iter().any(reaches)) && self.round.iter().all(reaches)
    }

    /// A point drawn from the start areas, each in proportion to its size; `None` if it is no place to start.
    pub fn draw_start(&self, ground: &Ground, random: &mut Random) -> Option<(u16, Footing)> {
        let origin = self.from.get(random.weighted(self.from.iter().map(|origin| origin.region(ground).size())))?;
        let mesh = &ground.surface(origin.level).mesh;
        let footing = origin.region(ground).sample(mesh, || random.uniform());
        let in_exit = ground.in_an_exit(passerby_space::Spot { surface: origin.level, at: footing.at });
        (!in_exit && self.can_start_on(origin.level, mesh.island(footing.triangle), ground))
            .then_some((origin.level, footing))
    }
}

impl Cast {
    pub(super) fn load(
        source: &Source,
        file: &SceneFile,
        duration: f64,
        files: &mut Files,
        ground: &Ground,
        library: &mut Library,
        notices: &mut Vec<String>,
    ) -> Result<Self, Problems> {
        let problems = repeated(source, "a crowd", file.crowd.iter().map(|crowd| &crowd.name));
        let clock = file.clock.as_ref().and_then(|clock| super::schedule::time_of_day(clock.get_ref()).ok());
        let mut loader = Loader { clock, source, ground, library, problems, notices };
        let declared = loader.library.traits.all.values().map(|declared| declared.default.clone()).collect();
        let defaults = loader.traits(&file.traits, declared);
        let mut cast = Self::default();
        let (for_all, mut drawn_ties) = (&file.traits, 0.0);
        for file in &file.crowd {
            let mut crowd = loader.crowd(file, defaults.clone());
            let names = loader.library.traits.all.keys();
            crowd.stated =
                names.map(|name| for_all.keys().chain(file.traits.keys()).any(|key| key.get_ref() == name)).collect();
            let members = Timetable::load(source, file, duration).and_then(|timetable| {
                crowd.timetable = timetable;
                loader.members(file, &crowd, &cast, files)
            });
            let first = cast.members.len();
            cast.members.extend(loader.problems.keep(members).unwrap_or_default());
            loader.problems.keep(cast.form_groups(source, file, first));
            let count = (cast.members.len() - first) as f64;
            drawn_ties += count * crowd.acquaintances.min(count);
            if let Some(given) = file.acquaintances.as_ref().filter(|_| drawn_ties > MOST_TIES) {
                loader.problems.push(source.problem(
                    given.span(),
                    format!("people times their acquaintances may come to {MOST_TIES} in a scene"),
                ));
            }
            cast.crowds.push(crowd);
        }

        let members = &cast.members;
        let mut order: Vec<(u64, u32)> = members.iter().map(|member| member.key).zip(0..).collect();
        let name = |person: u32| &members[person as usize].name;
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| (name(a.1), a.1).cmp(&(name(b.1), b.1))));
        let twins = order.windows(2).find(|pair| pair[0].0 == pair[1].0 && name(pair[0].1) == name(pair[1].1));
        cast.by_key = order.iter().map(|&(_, person)| person).collect();
        if let Some(twins) = twins.filter(|_| loader.problems.is_empty()) {
            let twins = [twins[0].1, twins[1].1].map(|person| &members[person as usize]);
            let cause =
                format!("`{}` is in this crowd and also in `{}`", twins[0].name, cast.crowds[twins[0].crowd].name);
            loader.problems.push(source.problem(file.crowd[twins[1].crowd].name.span(), cause));
        }
        loader.problems.or(())?;
        cast.resolve_tags(ground, &library.identities)?;
        cast.ties = ties::load(source, file, files, &cast)?;
        Ok(cast)
    }

    pub fn find(&self, name: &str) -> Result<u32, Problem> {
        let alike = || find(name, "person", self.members.iter().map(|member| member.name.as_str())).map(|it| it as u32);
        self.exactly(name).map_or_else(alike, Ok)
    }

    /// Among those whom the scene's files give.
    pub fn exactly(&self, name: &str) -> Option<u32> {
        let key = hash(name);
        let first = self.by_key.partition_point(|&person| self.members[person as usize].key < key);
        self.by_key.get(first).copied().filter(|&person| self.members[person as usize].name == name)
    }
}

struct Loader<'a> {
    /// The time of day at the start.
    clock: Option<f64>,
    source: &'a Source,
    ground: &'a Ground,
    library: &'a mut Library,
    problems: Problems,
    notices: &'a mut Vec<String>,
}

impl Loader<'_> {
    fn keep<T, U>(&mut self, result: Result<T, Problem>, at: &Spanned<U>) -> Option<T> {
        self.problems.keep(result.map_err(|problem| locate(problem, self.source, at)))
    }

    fn each<T>(&mut self, names: &CodeList, look_up: impl Fn(&str) -> Result<T, Problem>) -> Vec<T> {
        names
            .0
            .iter()
            .filter_map(|name: &Code| self.keep(look_up(name.text()), &Spanned::new(name.span(), ())))
            .collect()
    }

    fn traits(&mut self, values: &TraitValues, mut traits: Vec<Option<Distribution>>) -> Vec<Option<Distribution>> {
        for (name, value) in values {
            let all = &self.library.traits.all;
            let distribution = find(name.get_ref(), "trait", all.keys().map(String::as_str)).and_then(|index| {
                Ok((index, all[index].distribution(value.get_ref(), name.get_ref(), &mut self.library.symbols)?))
            });
            if let Some((index, distribution)) = self.keep(distribution, name) {
                traits[index] = Some(distribution);
            }
        }
        traits
    }

    fn crowd(&mut self, file: &CrowdFile, defaults: Vec<Option<Distribution>>) -> Crowd {
        let ground = self.ground;
        let mut from = self.each(&file.from, |name| Origin::called(name, ground)).concat();
        if file.from.0.is_empty() {
            let only_level = (ground.levels.len() == 1).then_some(Origin { level: 0, place: None });
            let drawn = ground.groups.contains_key(STARTS).then(|| Origin::called(STARTS, ground).ok()).flatten();
            from = drawn.unwrap_or_else(|| only_level.into_iter().collect());
        }
        let goals = self.each(&file.goal, |name| ground.places_called(name));
        let goals = goals.into_iter().flat_map(|places| Origin::in_reach(&from, places, ground)).collect();

        let names: Vec<String> =
            self.library.behaviours.keys().cloned().chain([crate::avoidance::NAME.into()]).collect();
        let listed = file
            .behaviours
            .as_ref()
            .map(|list| self.each(list, |name| find(name, "behaviour", names.iter().map(String::as_str))));
        let has = |behaviour: usize| listed.as_ref().is_none_or(|listed| listed.contains(&behaviour));
        let behaviours: Vec<bool> = self
            .library
            .behaviours
            .values()
            .enumerate()
            .map(|(index, behaviour)| behaviour.always || has(index))
            .collect();
        let remembers = self
            .library
            .behaviours
            .values()
            .zip(&behaviours)
            .filter(|(_, has)| **has)
            .flat_map(|(behaviour, _)| behaviour.remembers.clone())
            .collect();

        let acquaintances = file
            .acquaintances
            .as_ref()
            .and_then(|count| self.keep(within(*count.get_ref(), "acquaintances", [0.0, 1e4]), count));
        let liking = file
            .liking
            .as_ref()
            .and_then(|liking| self.keep(Distribution::numeric(liking.get_ref(), "liking", [0.0, 1.0]), liking));
        let entry_time = file
            .entry_time
            .as_ref()
            .and_then(|time| self.keep(Distribution::numeric(time.get_ref(), "entry_time", [0.0, MAX_SECONDS]), time));
        Crowd {
            name: file.name.get_ref().clone(),
            from,
            goals,
            choose: file.choose,
            round: self.each(&file.round, |name| ground.places_called(name)).concat(),
            entry_time: entry_time.unwrap_or(Distribution::Fixed(0.0)),
            timetable: None,
            traits: self.traits(&file.traits, defaults),
            stated: Vec::new(),
            acquaintances: acquaintances.unwrap_or(0.0),
            liking: liking.unwrap_or(Distribution::Normal { mean: USUAL_LIKING, sd: 0.2, range: [0.1, 1.0] }),
            image: self
                .problems
                .keep(SelfImage::of_crowd(
                    self.source,
                    &file.identities,
                    &file.primed,
                    &file.tags,
                    &self.library.identities,
                ))
                .unwrap_or_default(),
            avoids: has(behaviours.len()),
            behaviours,
            remembers,
        }
    }

    fn members(
        &mut self,
        file: &CrowdFile,
        crowd: &Crowd,
        cast: &Cast,
        files: &mut Files,
    ) -> Result<Vec<Member>, Problems> {
        let refuse = |cause: String| self.source.problem(file.name.span(), cause);
        let room = MAX_PEOPLE - cast.members.len();
        let member =
            |name: String, given| Member { key: hash(&name), name, crowd: cast.crowds.len(), given, group: None };
        let timetabled = crowd.timetable.as_ref().map(|timetable| Spanned::new(file.name.span(), timetable.count));
        let members: Vec<Member> = match (timetabled.as_ref().or(file.count.as_ref()), &file.people) {
            (Some(count), None) if *count.get_ref() > room as u64 => {
                return Err(self
                    .source
                    .problem(count.span(), format!("a scene may have at most {MAX_PEOPLE} people"))
                    .into());
            }
            (Some(count), None) => {
                (1..=*count.get_ref()).map(|number| member(format!("{}-{number}", crowd.name), None)).collect()
            }
            (None, Some(path)) => {
                let table = files.beside_scene(path.get_ref()).map_err(|problem| locate(problem, self.source, path))?;
                let rows = people_file::read(&table, Some((crowd, self.ground, self.clock)), room, self.library)?;
                rows.into_iter().map(|(name, given)| member(name, Some(Box::new(given)))).collect()
            }
            _ => {
                return Err(refuse(format!(
                    "`{}` needs either a `count`, a `rate`, a `timetable` or a `people` file",
                    crowd.name
                ))
                .into());
            }
        };
        let draws_start = |member: &Member| member.given.as_ref().is_none_or(|given| given.start.is_none());
        if members.iter().any(draws_start) && (file.from.0.is_empty() || file.from.0.len() <= crowd.from.len()) {
            let own_goals =
                members.iter().filter(|member| draws_start(member)).filter_map(|member| member.given.as_ref()?.goal);
            check_start_areas(crowd, own_goals, self.ground, self.notices)
                .map_err(|problem| locate(problem, self.source, &file.name))?;
        }
        Ok(members)
    }
}
