//! The cues and primitives that library files are written in. A program can add its own.

mod bearings;
mod company;
mod cues;
mod doer;
mod events;
mod handling;
mod models;
mod movement;
mod reading;
mod signs;
mod things;
mod uses;
mod view;

use indexmap::IndexMap;
use passerby_action::{
    Channels, CueSignature, PrimitiveId, PrimitiveRun, PrimitiveSignature, Progress, Type, Value, Vocabulary,
};

pub use self::doer::Doer;
pub use self::models::Suggestion;
pub(crate) use self::view::NOBODY;
pub use self::view::View;
use crate::Body;
use crate::library::{Kinds, Traits};

/// Something that a body can do. It runs in parallel with other people's, and sees the world of the last tick.
pub trait Primitive: Send + Sync {
    /// Called when it starts, whenever the person's mind runs, and by the tick that it last asked for.
    fn advance(&self, doer: &mut Doer, run: &mut PrimitiveRun) -> Progress;

    /// Says what the body does while it runs.
    fn show(&self, _view: &View, _run: &PrimitiveRun, _body: &mut Body) {}
}

impl<F: Fn(&mut Doer, &mut PrimitiveRun) -> Progress + Send + Sync> Primitive for F {
    fn advance(&self, doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
        self(doer, run)
    }
}

/// `None` is unknown.
type Cue = Box<dyn Fn(&View, &[Value]) -> Option<Value> + Send + Sync>;

pub struct Registry {
    cues: IndexMap<String, (CueSignature, Cue)>,
    primitives: IndexMap<String, (PrimitiveSignature, Box<dyn Primitive>)>,
    pub(crate) models: IndexMap<String, models::OwnModel>,
    /// The primitive that an object's use stands in for.
    pub(crate) choosing: PrimitiveId,
}

impl Registry {
    /// Everything that the shipped library needs.
    pub fn standard() -> Self {
        let mut registry =
            Self { cues: IndexMap::new(), primitives: IndexMap::new(), models: IndexMap::new(), choosing: 0 };
        cues::register(&mut registry);
        // Saved worlds hold primitives by position, so new ones go last.
        movement::register(&mut registry);
        signs::register(&mut registry);
        handling::register(&mut registry);
        things::register(&mut registry);
        bearings::register(&mut registry);
        reading::register(&mut registry);
        company::register(&mut registry);
        events::register(&mut registry);
        registry
    }

    /// Adds a cue, or replaces the one of that name. Any argument may be unknown. A cue about someone's mind must take
    /// [`Type::Me`], so that it cannot be asked of another.
    pub fn add_cue(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Type,
        cue: impl Fn(&View, &[Value]) -> Option<Value> + Send + Sync + 'static,
    ) {
        let signature =
            CueSignature { parameters: parameters.into(), result: result.into(), draws: false, reveals: false };
        self.cues.insert(name.to_owned(), (signature, Box::new(cue)));
    }

    /// As [`add_cue`](Self::add_cue), for one that calls [`View::random`].
    pub fn add_random_cue(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Type,
        cue: impl Fn(&View, &[Value]) -> Option<Value> + Send + Sync + 'static,
    ) {
        self.add_cue(name, parameters, result, cue);
        self.cues[name].0.draws = true;
    }

    /// As [`add_cue`](Self::add_cue), for one that tells what no mind can know. Only a consult's `truth` may use it.
    pub fn add_true_cue(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Type,
        cue: impl Fn(&View, &[Value]) -> Option<Value> + Send + Sync + 'static,
    ) {
        self.add_cue(name, parameters, result, cue);
        self.cues[name].0.reveals = true;
    }

    /// Adds a primitive, or replaces the one of that name.
    pub fn add_primitive(
        &mut self,
        name: &str,
        parameters: &[Type],
        channels: Channels,
        primitive: impl Primitive + 'static,
    ) {
        self.primitives.insert(
            name.to_owned(),
            (PrimitiveSignature { parameters: parameters.into(), channels }, Box::new(primitive)),
        );
    }

    pub(crate) fn has_cue(&self, name: &str) -> bool {
        self.cues.contains_key(name)
    }

    pub(crate) fn primitive(&self, primitive: PrimitiveId) -> &dyn Primitive {
        &*self.primitives[primitive as usize].1
    }

    pub(crate) fn primitive_names(&self) -> impl Iterator<Item = &str> {
        self.primitives.keys().map(String::as_str)
    }

    /// The registered cues, and after them one for each trait, each state of objects and each entry of the board.
    pub(crate) fn vocabulary(
        &self,
        traits: &Traits,
        kinds: &Kinds,
        board: &IndexMap<String, (Value, Type)>,
    ) -> Vocabulary {
        let plain =
            |parameters, result: Type| CueSignature { parameters, result: result.into(), draws: false, reveals: false };
        let of_states = kinds.states.iter().map(|(name, &ty)| (name.clone(), plain(vec![Type::Object], ty)));
        let of_board = board.iter().map(|(name, &(_, ty))| (format!("board.{name}"), plain(Vec::new(), ty)));
        let of_traits = traits.all.iter().map(|(name, declared)| {
            let parameters = vec![if declared.visible { Type::Person } else { Type::Me }];
            (name.clone(), CueSignature { parameters, result: declared.typed(), draws: false, reveals: false })
        });
        Vocabulary {
            settable: self.cues.len() as u32..u32::MAX,
            kinds: kinds.all.keys().cloned().collect(),
            cues: self
                .cues
                .iter()
                .map(|(name, (signature, _))| (name.clone(), signature.clone()))
                .chain(of_traits)
                .chain(of_states)
                .chain(of_board)
                .collect(),
            primitives: self
                .primitives
                .iter()
                .map(|(name, (signature, _))| (name.clone(), signature.clone()))
                .collect(),
        }
    }
}
