//! The events of a scene, and what starts each.

use passerby_action::expression::Expression;
use passerby_action::file::Code;
use passerby_action::{Compiler, NEVER, Scope, Symbol, Tick, Type, ticks};
use passerby_source::{Problem, Problems, Source, Spanned};
use passerby_space::Spot;
use schemars::JsonSchema;
use serde::Deserialize;

use super::file::Name;
use super::ground::find;
use super::{repeated, seconds};
use crate::Scene;
use crate::library::{Befalls, locate, quoted_after, within};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EventFile {
    name: Option<Name>,
    kind: Name,
    /// The second at which it starts, or before which it does not.
    at: Option<Spanned<f64>>,
    /// A condition that it waits for.
    when: Option<Code>,
    /// Another event, whose end it waits for, or its `stage`; and `delay` seconds more.
    after: Option<Name>,
    stage: Option<Name>,
    delay: Option<Spanned<f64>>,
    /// Whether it waits for a command.
    #[serde(default)]
    on_command: bool,
    /// The second at which it ends, if it has not.
    until: Option<Spanned<f64>>,
    /// Seconds after its end from which it may start again.
    again_after: Option<Spanned<f64>>,
    person: Option<Name>,
    place: Option<Name>,
    crowd: Option<Name>,
    object: Option<Name>,
    position: Option<Spanned<[f64; 2]>>,
    level: Option<Name>,
}

/// It starts once all that is given holds, and befalls whoever or wherever fits.
#[derive(Debug)]
pub(crate) struct Scheduled {
    pub name: String,
    /// A position among the library's events.
    pub kind: usize,
    pub at: Tick,
    pub when: Option<Expression>,
    pub after: Option<After>,
    pub on_command: bool,
    pub until: Tick,
    pub again_after: Tick,
    pub person: Option<u32>,
    pub place: Option<u32>,
    pub crowd: Option<usize>,
    pub object: Option<u32>,
    pub position: Option<Spot>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct After {
    /// A position among the scene's events.
    pub event: u32,
    /// `None` for its end.
    pub stage: Option<Symbol>,
    pub delay: Tick,
}

fn look_up<T>(
    source: &Source,
    name: &Option<Name>,
    look_up: impl Fn(&str) -> Result<T, Problem>,
) -> Result<Option<T>, Problems> {
    name.as_ref().map(|name| look_up(name.get_ref()).map_err(|problem| locate(problem, source, name))).transpose()
}

impl EventFile {
    fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.kind).get_ref()
    }

    fn load(
        &self,
        source: &Source,
        all: &[Self],
        scene: &Scene,
        compiler: &mut Compiler,
    ) -> Result<Scheduled, Problems> {
        let (library, ground, cast) = (&scene.library, &scene.ground, &scene.cast);
        let kind_of = |file: &Self| {
            find(file.kind.get_ref(), "kind of event", library.events.keys().map(String::as_str))
                .map_err(|problem| locate(problem, source, &file.kind))
        };
        let (kind, refuse) = (kind_of(self)?, |cause: &str| Err(source.problem(self.kind.span(), cause).into()));
        let time = |time: &Option<Spanned<f64>>, name| {
            time.as_ref().map(|time| seconds(source, time, name).map(ticks)).transpose()
        };
        let object =
            |name: &str| find(name, "object", scene.furniture.objects.iter().map(|object| object.name.as_str()));
        let places = [
            self.object.is_some(),
            self.position.is_some(),
            self.person.is_some() || self.place.is_some() || self.crowd.is_some(),
        ];
        match (library.events[kind].befalls, places) {
            _ if self.at.is_none() && self.when.is_none() && self.after.is_none() && !self.on_command => {
                return refuse("an event needs `at`, `when`, `after` or `on_command = true`");
            }
            _ if self.after.is_none() && (self.stage.is_some() || self.delay.is_some()) => {
                return refuse("`stage` and `delay` go only with `after`");
            }
            _ if self.level.is_some() && self.position.is_none() => return refuse("`level` goes only with `position`"),
            (Befalls::Person, [false, false, _])
            | (Befalls::Place, [true, false, false] | [false, true, false] | [false, false, true]) => {}
            (Befalls::Person, _) => {
                return refuse("this kind of event befalls a person, so it takes no `object` or `position`");
            }
            (Befalls::Place, _) => {
                return refuse(
                    "this kind of event needs one of a `position`, an `object`, and a `place` or someone to start beside",
                );
            }
        }

        let after = match look_up(source, &self.after, |name| find(name, "event", all.iter().map(Self::name)))? {
            None => None,
            Some(event) => {
                let stages = || {
                    library.events[kind_of(&all[event]).unwrap_or(kind)].stages.iter().flatten().map(|stage| stage.name)
                };
                let stage = look_up(source, &self.stage, |name| {
                    find(name, "stage", stages().map(|stage| library.symbols.text(stage)))
                })?;
                Some(After {
                    event: event as u32,
                    stage: stage.and_then(|stage| stages().nth(stage)),
                    delay: time(&self.delay, "delay")?.unwrap_or(0),
                })
            }
        };
        if let Some(code) = &self.when {
            let mut named = quoted_after(code.text(), "object_named(").map(object).map(|found| found.map(|_| ()));
            let places = quoted_after(code.text(), "place_named(").try_for_each(|name| ground.place(name).map(|_| ()));
            named
                .try_for_each(|found| found)
                .and(places)
                .map_err(|problem| locate(problem, source, &Spanned::new(code.span(), ())))?;
        }
        let position = self.position.as_ref().map(|point| {
            let surface = ground.level(self.level.as_ref().map(|name| name.get_ref().as_str()));
            let spot = surface.and_then(|surface| {
                let [x, y] = point.get_ref().map(|metres| within(metres, "position", [-1e9, 1e9]));
                let at = ground.surface(surface).to_local([x?, y?]);
                ground
                    .surface(surface)
                    .floor
                    .contains(at)
                    .then_some(Spot { surface, at })
                    .ok_or_else(|| Problem::new("this is outside the walkable area"))
            });
            spot.map_err(|problem| locate(problem, source, point))
        });
        let (at, until) = (time(&self.at, "at")?.unwrap_or(0), time(&self.until, "until")?.unwrap_or(NEVER));
        if until <= at {
            return refuse("its `until` must come after its `at`");
        }
        Ok(Scheduled {
            name: self.name().to_owned(),
            kind,
            at,
            when: self.when.as_ref().map(|code| compiler.typed(source, code, &Scope::new([]), false, Type::Bool)),
            after,
            on_command: self.on_command,
            until,
            again_after: time(&self.again_after, "again_after")?.unwrap_or(NEVER),
            person: look_up(source, &self.person, |name| scene.person(name))?,
            place: look_up(source, &self.place, |name| ground.place(name))?,
            crowd: look_up(source, &self.crowd, |name| {
                find(name, "crowd", cast.crowds.iter().map(|crowd| crowd.name.as_str()))
            })?,
            object: look_up(source, &self.object, object)?.map(|object| object as u32),
            position: position.transpose()?,
        })
    }
}

pub(super) fn schedule(source: &Source, files: &[EventFile], scene: &mut Scene) -> Result<Vec<Scheduled>, Problems> {
    let mut compiler = Compiler::new(&scene.library.vocabulary, scene.library.symbols.clone());
    compiler.problems = repeated(source, "an event", files.iter().filter_map(|file| file.name.as_ref()));
    let mut events = Vec::new();
    for file in files {
        let event = file.load(source, files, scene, &mut compiler);
        events.extend(compiler.problems.keep(event));
    }
    scene.library.symbols = compiler.finish()?.1;
    match never_starting(&events).and_then(|event| files[event].after.as_ref()) {
        Some(after) => Err(source
            .problem(after.span(), "this leads to events that wait for each other, so it would never start")
            .into()),
        None => Ok(events),
    }
}

/// The first event whose chain of `after` has no end. A command can start any link of it.
fn never_starting(events: &[Scheduled]) -> Option<usize> {
    let earlier =
        |&event: &usize| events[event].after.filter(|_| !events[event].on_command).map(|after| after.event as usize);
    let mut ends = vec![false; events.len()];
    (0..events.len()).find(|&first| {
        let chain = std::iter::successors(Some(first), earlier).take_while(|&event| !ends[event]);
        let chain: Vec<usize> = chain.take(events.len() + 1).collect();
        chain.iter().for_each(|&event| ends[event] = true);
        chain.len() > events.len()
    })
}
