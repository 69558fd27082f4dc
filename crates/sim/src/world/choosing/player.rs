//! What a host does with someone's ensemble: has one model decide alone, or lets a player choose the options.

use std::sync::Arc;

use passerby_action::expression::Registers;
use passerby_source::Problem;

use super::poll::holds;
use crate::library::Ensemble;
use crate::scene::find;
use crate::{Played, View, World};

/// Above everything but opening a door, an instruction and a collapse.
const PLAYERS_URGENCY: f32 = 0.9;

impl World {
    fn ensemble_number(&self, person: u32) -> Result<usize, Problem> {
        let none = || Problem::new(format!("`{}` has no ensemble", self.scene.members()[person as usize].name));
        self.scene.ensemble_for(person, self.state.role_of(&self.scene, person)).ok_or_else(none)
    }

    /// The name of the ensemble that the scene gives someone.
    pub fn ensemble_of(&self, person: u32) -> Result<&str, Problem> {
        self.ensemble_number(person).map(|number| self.scene.ensemble_names().nth(number).unwrap_or_default())
    }

    /// The model that has been made to decide alone for someone, if one has.
    pub fn soloist(&self, person: u32) -> Option<&str> {
        let chooser = self.state.choosers.get(&person)?;
        let role = || self.state.role_of(&self.scene, person);
        let model = chooser.soloist.or_else(|| self.scene.soloist(person, chooser.ensemble, self.state.tick, role))?;
        Some(&self.scene.library.ensembles[chooser.ensemble].models[model].name)
    }

    /// What a player has chosen for someone since last taking them over.
    pub fn played(&self, person: u32) -> &[Played] {
        self.state.choosers.get(&person).map_or(&[], |chooser| &chooser.played)
    }

    /// The features now, and whether each option is possible.
    fn situation(&self, person: u32, ensemble: &Ensemble) -> (Vec<f32>, Vec<bool>) {
        let (view, registers) =
            (View::new(&self.scene, &self.state, &self.index, person, 0), &mut Registers::default());
        let mut features = vec![0.0; ensemble.features.len()];
        ensemble.describe(&view, registers, &mut features);
        let variables = ensemble.variables(person, &features);
        (features, ensemble.options.iter().map(|it| holds(&it.possible, &view, &variables, registers)).collect())
    }

    /// The options of their ensemble that someone could take now.
    pub fn possible_options(&self, person: u32) -> Vec<&str> {
        let present = self.ensemble_number(person).ok().filter(|_| self.index.row(person).is_some());
        let Some(ensemble) = present.map(|number| &self.scene.library.ensembles[number]) else { return Vec::new() };
        let options = ensemble.options.iter().zip(self.situation(person, ensemble).1);
        options.filter(|(_, possible)| *possible).map(|(option, _)| option.name.as_str()).collect()
    }

    /// With no model, the whole ensemble decides again. Either way it decides in the next step.
    pub(in crate::world) fn give_solo(&mut self, person: u32, model: Option<&str>) -> Result<(), Problem> {
        let ensemble = &self.scene.library.ensembles[self.ensemble_number(person)?];
        let model = model.map(|name| ensemble.model(name)).transpose()?;
        self.enrol(person).into_iter().for_each(|chooser| (chooser.soloist, chooser.due) = (model, 0));
        Ok(())
    }

    pub(in crate::world) fn play_option(&mut self, person: u32, name: &str) -> Result<(), Problem> {
        let scene = Arc::clone(&self.scene);
        let ensemble = &scene.library.ensembles[self.ensemble_number(person)?];
        let option = find(name, "option", ensemble.options.iter().map(|option| option.name.as_str()))?;
        let (features, possible) = self.situation(person, ensemble);
        if !possible[option] {
            return Err(Problem::new(format!("`{name}` is not possible just now")));
        } else if !self.is_taken_over(person) {
            self.take_over(person, &Default::default())?;
        }
        self.halt_puppet(person);
        self.enrol(person).into_iter().for_each(|it| it.played.push(Played { features: features.clone(), option }));
        self.start_option(person, ensemble, option, PLAYERS_URGENCY);
        Ok(())
    }

    /// Whether someone who has been taken over is still doing what the player chose.
    pub(in crate::world) fn is_playing_option(&self, person: u32) -> bool {
        let agenda = &self.state.agendas[person as usize];
        self.state.choosers.get(&person).is_some_and(|chooser| chooser.is_busy(&self.scene, agenda, self.state.tick))
    }

    /// When a player steers. One who has only just taken over starts with no choices on record.
    pub(in crate::world) fn abandon_option(&mut self, person: u32) {
        let is_new = !self.is_taken_over(person);
        if let Some(chooser) = self.state.choosers.get_mut(&person) {
            chooser.abandon(&self.scene, &mut self.state.agendas[person as usize]);
            chooser.played.retain(|_| !is_new);
        }
    }

    /// When a player lets go, the ensemble decides at once, and so lowers or ends what the player had chosen.
    pub(in crate::world) fn reconsider(&mut self, person: u32) {
        self.state.choosers.get_mut(&person).into_iter().for_each(|chooser| chooser.due = 0);
    }
}
