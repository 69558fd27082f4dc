//! Checking and compiling an ensemble.

use std::path::Path;

use passerby_action::expression::Expression;
use passerby_action::file::{Code, Named, StateFile};
use passerby_action::{NEVER, Scope, Symbol, Tick, Type, Typed, ticks};
use passerby_learn::{Controller, MAX_DEPTH, MAX_FEATURES, Ratings, Selection, Settings};
use passerby_source::{Problem, Problems, Span, Spanned};

use super::file::{EnsembleFile, ModelFile, OptionFile};
use super::{
    Choice, Ensemble, Feature, Imitation, MOST_MODELS, MOST_OPTIONS, Model, ModelKind, Panel, learnt_file, learnt_files,
};
use crate::Registry;
use crate::library::builder::{Builder, consult_named};
use crate::library::event::{DEFAULT, NOTHING, single};
use crate::library::{Parsed, Role, Start, locate, within};
use crate::scene::find;

/// Seconds for which an option with no actions holds, unless its file says otherwise.
const USUAL_INTERVAL: f64 = 5.0;

type Name = Spanned<String>;

/// The keys that an ensemble and an inner one share.
struct PanelFile<'a> {
    models: &'a Named<ModelFile>,
    ratings: &'a Option<Name>,
    settings: &'a Option<Spanned<Settings>>,
}

/// An ensemble whose features and options are done, while its models are added.
struct Assembly<'a, 'b> {
    builder: &'a mut Builder<'b>,
    parsed: &'a Parsed,
    registry: &'a Registry,
    name: &'a str,
    scope: Scope,
    ensemble: Ensemble,
}

impl Builder<'_> {
    pub(in crate::library) fn ensemble(
        &mut self,
        parsed: &Parsed,
        name: &Name,
        file: &EnsembleFile,
        registry: &Registry,
    ) -> Result<Ensemble, Problems> {
        let counts = [("features", file.feature.len(), MAX_FEATURES), ("options", file.option.len(), MOST_OPTIONS)];
        if let Some((what, count, most)) = counts.into_iter().find(|&(_, count, most)| !(1..=most).contains(&count)) {
            let cause = format!("`{name}` must have from 1 to {most} {what}, not {count}");
            return Err(parsed.source.problem(name.span(), cause).into());
        }
        let features: Vec<Feature> = file.feature.iter().map(|(name, code)| self.feature(parsed, name, code)).collect();
        let scope = Scope::new(
            features.iter().map(|it| (it.name.as_str(), if it.is_flag { Type::Bool } else { Type::Number })),
        );
        let interval = self.duration(parsed, &file.reconsider);
        let options = file.option.iter().map(|(name, it)| self.option(parsed, name, it, &scope, interval)).collect();
        let file_name = Path::new(parsed.source.name()).file_name().unwrap_or_default().to_string_lossy();
        let path = format!("{}{file_name}", parsed.folder);
        let ensemble = Ensemble { file: path, features, options, models: Vec::new(), notices: Vec::new() };

        let mut assembly = Assembly { builder: self, parsed, registry, name: name.get_ref(), scope, ensemble };
        assembly.liken(&file.option)?;
        let whole = assembly.reserve(name, 0, &ModelFile::default());
        let panel = PanelFile { models: &file.model, ratings: &file.ratings, settings: &file.settings };
        let kind = assembly.panel(name, whole, &panel, 1)?;
        assembly.settle(name, whole, kind)?;
        Ok(assembly.ensemble)
    }

    fn feature(&mut self, parsed: &Parsed, name: &Name, code: &Code) -> Feature {
        let source = &parsed.source;
        let compiled =
            self.compiler.expression(source, code, &Scope::new([]), false).and_then(|(value, typed)| match typed.ty {
                _ if name.get_ref() == "me" => Err(source.problem(name.span(), "a feature cannot be called `me`")),
                Type::Number | Type::Bool => Ok((value, typed.ty == Type::Bool)),
                ty => Err(source.problem(code.span(), format!("a feature is a number, or true or false, not {ty}"))),
            });
        let (value, is_flag) =
            self.compiler.problems.keep(compiled).unwrap_or((Expression::constant(0.0.into()), false));
        Feature { name: name.get_ref().clone(), value, is_flag }
    }

    fn option(
        &mut self,
        parsed: &Parsed,
        name: &Name,
        file: &OptionFile,
        scope: &Scope,
        usual: Option<Tick>,
    ) -> Choice {
        let is_single = file.state.is_empty();
        if !is_single && (!file.steps.is_empty() || file.doing.is_some()) || name.get_ref() == NOTHING {
            let cause = format!("an option has `do` and `doing`, or else states, and a name other than `{NOTHING}`");
            self.compiler.problems.push(parsed.source.problem(name.span(), cause));
        }
        let only = StateFile { steps: file.steps.clone(), doing: file.doing.clone(), ..StateFile::default() };
        let only = single(only, name.span());
        let states = if is_single { &only } else { &file.state };
        let machine = self.machine(parsed, name, states, &file.anytime, Scope::new([]));
        let goal = file.goal.clone().unwrap_or_else(|| name.get_ref().replace('_', " "));
        let behaviour = self.behaviour(parsed);
        self.roles.push(Role { start: Start::Chosen, ..Role::unconditional(behaviour, goal, machine) });

        let acts = !is_single || !file.steps.is_empty();
        let reconsider = self.duration(parsed, &file.reconsider).or(usual);
        let mut typed = |code: &Option<Code>, wanted| {
            code.as_ref().map(|code| self.compiler.typed(&parsed.source, code, scope, false, wanted))
        };
        Choice {
            possible: typed(&file.possible, Type::Bool),
            urgency: typed(&file.urgency, Type::Number),
            health: typed(&file.health, Type::Number),
            benefit: typed(&file.benefit, Type::Number),
            name: name.get_ref().clone(),
            symbol: self.compiler.symbols.intern(name.get_ref()),
            reconsider: reconsider.unwrap_or(if acts { NEVER } else { ticks(USUAL_INTERVAL) }),
            likeness: Vec::new(),
            machine,
            acts,
        }
    }
}

impl Assembly<'_, '_> {
    fn at<T>(&self, result: Result<T, impl Into<Problems>>, span: Span) -> Result<T, Problems> {
        result.map_err(|problems| locate(problems, &self.parsed.source, &Spanned::new(span, ())))
    }

    fn refuse<T>(&self, span: Span, cause: impl Into<String>) -> Result<T, Problems> {
        Err(self.parsed.source.problem(span, cause).into())
    }

    fn option(&self, name: &str, span: Span) -> Result<usize, Problems> {
        self.at(find(name, "option", self.ensemble.options.iter().map(|option| option.name.as_str())), span)
    }

    fn feature(&self, name: &str, span: Span) -> Result<usize, Problems> {
        self.at(find(name, "feature", self.ensemble.features.iter().map(|feature| feature.name.as_str())), span)
    }

    /// Refuses an answer that is neither an option nor `nothing`.
    fn check_answers(&self, answers: &[Symbol], span: Span) -> Result<(), Problems> {
        let words = answers.iter().map(|&answer| self.builder.compiler.symbols.text(answer));
        words.filter(|&word| word != NOTHING).try_for_each(|word| self.option(word, span.clone()).map(drop))
    }

    fn liken(&mut self, files: &Named<OptionFile>) -> Result<(), Problems> {
        for (own, option) in self.ensemble.options.iter_mut().enumerate() {
            option.likeness = (0..files.len()).map(|other| f32::from(other == own)).collect();
        }
        for (own, file) in files.values().enumerate() {
            for (name, &likeness) in &file.like {
                let other = self.option(name.get_ref(), name.span())?;
                let likeness = self.at(within(likeness, "like", [0.0, 1.0]), name.span())? as f32;
                let options = &mut self.ensemble.options;
                let both = likeness.max(options[own].likeness[other]);
                (options[own].likeness[other], options[other].likeness[own]) = (both, both);
            }
        }
        Ok(())
    }

    /// Gives a model its number, before its members get theirs. It abstains until it is [settled](Self::settle).
    fn reserve(&mut self, name: &Name, parent: usize, file: &ModelFile) -> usize {
        let mut typed = |code: &Option<Code>, wanted| {
            code.as_ref().map(|code| self.builder.compiler.typed(&self.parsed.source, code, &self.scope, true, wanted))
        };
        let (when, urgency) = (typed(&file.when, Type::Bool), typed(&file.urgency, Type::Number));
        let kind = ModelKind::Primed(Vec::new());
        self.ensemble.models.push(Model { name: name.get_ref().clone(), parent, when, urgency, kind });
        self.ensemble.models.len() - 1
    }

    fn settle(&mut self, name: &Name, number: usize, kind: ModelKind) -> Result<(), Problems> {
        if let Some(path) = learnt_files(&kind).iter().find(|&&it| self.ensemble.learnt_files().any(|own| own == it)) {
            return self.refuse(name.span(), format!("another model of `{}` already learns into `{path}`", self.name));
        }
        self.ensemble.models[number].kind = kind;
        Ok(())
    }

    fn model(&mut self, name: &Name, parent: usize, file: &ModelFile, depth: usize) -> Result<usize, Problems> {
        let is_inner = !file.model.is_empty();
        let kinds = [file.rule.is_some(), file.primed.is_some(), is_inner].into_iter().filter(|&is| is).count()
            + [&file.consult, &file.imitates, &file.registered].into_iter().flatten().count();
        let cause = if self.ensemble.models.len() == MOST_MODELS {
            format!("`{}` may have at most {} models at all its levels", self.name, MOST_MODELS - 1)
        } else if self.ensemble.models[1..].iter().any(|model| model.name == *name.get_ref()) {
            format!("`{}` already has a model called `{name}`", self.name)
        } else if kinds != 1 {
            format!("`{name}` needs just one of `rule`, `consult`, `primed`, `imitates`, `registered` and `model`")
        } else if !is_inner && (file.ratings.is_some() || file.settings.is_some()) {
            "`ratings` and `settings` are for a model that has models of its own".to_owned()
        } else if file.imitates.is_none() && (file.rules.is_some() || file.cues.len() + file.types.len() > 0) {
            "`cues`, `types` and `rules` go only with `imitates`".to_owned()
        } else if is_inner && depth == MAX_DEPTH {
            format!("`{name}` takes ensembles past the limit of {MAX_DEPTH} levels")
        } else {
            let number = self.reserve(name, parent, file);
            let kind = self.kind(name, number, file, depth)?;
            return self.settle(name, number, kind).map(|()| number);
        };
        self.refuse(name.span(), cause)
    }

    fn kind(&mut self, name: &Name, number: usize, file: &ModelFile, depth: usize) -> Result<ModelKind, Problems> {
        match file {
            ModelFile { rule: Some(code), .. } => self.rule(code),
            ModelFile { consult: Some(consult), .. } => {
                let Builder { compiler, files, networks, consults, .. } = &mut *self.builder;
                let wanted = Code::new(consult.get_ref(), consult.span());
                let call = consult_named(self.parsed, &wanted, &self.scope, compiler, files, networks, consults)?;
                self.check_answers(&call.states, consult.span()).map(|()| ModelKind::Consult(call))
            }
            ModelFile { primed: Some(rows), .. } => self.primed(rows),
            ModelFile { imitates: Some(path), .. } => self.imitator(path, file),
            ModelFile { registered: Some(wanted), .. } => self.registered(wanted),
            ModelFile { model, ratings, settings, .. } => {
                self.panel(name, number, &PanelFile { models: model, ratings, settings }, depth + 1)
            }
        }
    }

    fn rule(&mut self, code: &Code) -> Result<ModelKind, Problems> {
        let (rule, Typed { ty, names }) =
            self.builder.compiler.expression(&self.parsed.source, code, &self.scope, true)?;
        if !ty.fits(Type::Name) {
            return self.refuse(code.span(), format!("a rule must name an option, but this is {ty}"));
        }
        self.check_answers(&names.unwrap_or_default(), code.span()).map(|()| ModelKind::Rule(rule))
    }

    fn primed(&self, rows: &Named<Name>) -> Result<ModelKind, Problems> {
        let identities = &self.builder.identities.all;
        let row = |(row, option): (&Name, &Name)| {
            let names = identities.keys().map(String::as_str).chain([DEFAULT]);
            let identity = identities.get_index(self.at(find(row.get_ref(), "identity", names), row.span())?);
            Ok((identity.map(|(_, identity)| identity.name), self.option(option.get_ref(), option.span())?))
        };
        rows.iter().map(row).collect::<Result<_, _>>().map(ModelKind::Primed)
    }

    fn imitator(&mut self, path: &Name, file: &ModelFile) -> Result<ModelKind, Problems> {
        let cue = |(name, cuts): (&Name, &Vec<f32>)| {
            if cuts.is_empty() || !cuts.iter().all(|cut| cut.is_finite()) || !cuts.is_sorted_by(|a, b| a < b) {
                return self.refuse(name.span(), "a cue needs one or more rising numbers, at which its bands start");
            }
            Ok((self.feature(name.get_ref(), name.span())?, cuts.clone()))
        };
        let cues = file.cues.iter().map(cue).collect::<Result<_, _>>()?;
        let Builder { files, networks, .. } = &mut *self.builder;
        let whole = format!("{}{path}", self.parsed.folder);
        let imitation = Imitation::load(whole, cues, file, &self.ensemble, files, networks);
        self.at(imitation, path.span()).map(|imitation| ModelKind::Imitator(imitation.into()))
    }

    fn registered(&self, name: &Name) -> Result<ModelKind, Problems> {
        let models = &self.registry.models;
        let model =
            self.at(find(name.get_ref(), "registered model", models.keys().map(String::as_str)), name.span())?;
        let features = models[model].features.iter().map(|it| self.feature(it, name.span()));
        let options = models[model].options.iter().map(|it| self.option(it, name.span()));
        Ok(ModelKind::Registered {
            model,
            features: features.collect::<Result<_, _>>()?,
            options: options.collect::<Result<_, _>>()?,
        })
    }

    fn panel(&mut self, name: &Name, number: usize, file: &PanelFile, depth: usize) -> Result<ModelKind, Problems> {
        let settings = file.settings.as_ref().map_or_else(Settings::default, |it| it.get_ref().clone());
        let span = file.settings.as_ref().map_or(name.span(), Spanned::span);
        if settings.selection == Selection::Blend {
            return self.at(Err(Problem::new("options cannot be blended").hint("select by `top` or `chance`")), span);
        }
        let names: Vec<&String> = file.models.keys().map(Spanned::get_ref).collect();
        let features: Vec<&String> = self.ensemble.features.iter().map(|feature| &feature.name).collect();
        self.at(Controller::new(&names, &features, Settings::default()), name.span())?;
        let mut controller = self.at(Controller::new(&names, &features, settings), span)?;

        let mut problems = Problems::default();
        let members = file.models.iter().filter_map(|(name, it)| problems.keep(self.model(name, number, it, depth)));
        let members = members.collect();
        problems.or(())?;

        let stem = if number == 0 { self.name.to_owned() } else { format!("{}-{name}", self.name) };
        let usual = Spanned::new(name.span(), format!("{stem}-ratings.csv"));
        let named = file.ratings.as_ref().unwrap_or(&usual);
        let path = format!("{}{named}", self.parsed.folder);
        let source = learnt_file(self.builder.files, &path);
        let ratings = match self.at(source, named.span())? {
            Some(source) => Ratings::read(&source, &controller)?,
            None => Ratings::new(&controller),
        };
        if ratings.is_empty() {
            self.ensemble.notices.push(format!("`{name}` has no ratings in {path} yet, so its models count alike"));
        }
        controller.train(&ratings)?;
        Ok(ModelKind::Panel(Panel { members, controller, ratings, path }.into()))
    }
}
