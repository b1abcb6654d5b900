//! What a run's players are called.

use super::{Experiment, RunRecord};
use crate::{
    base::Result,
    behaviour::{Identity, surname},
    lab::history::{FIRST_RIVAL, Genealogy, Leader, Place},
    player::SavedPlayer,
    require,
};

const LONGEST_NAME: usize = 40;

impl Genealogy {
    /// Where the bearer of a name was born. A learner with no population has one player all along.
    pub fn namesake(&self, place: Place) -> Place {
        let is_alone = self.generation(place.step).is_some_and(|it| it.size == 1) && !self.has_descent();
        if is_alone { Place { step: 1, rank: 0 } } else { self.birthplace(place) }
    }
}

impl RunRecord {
    pub fn identity(&self, tree: &Genealogy, place: Place) -> Identity {
        let born = tree.namesake(place);
        let family = tree.node(born).map_or(0, |node| node.family);
        // With no history there are no numbers of births, so the place stands in.
        let number = match tree.generation(born.step) {
            Some(_) => tree.number(born),
            None => born.step.wrapping_mul(211) + u64::from(born.rank),
        };
        match self.experiment.names.iter().rfind(|(bearer, _)| *bearer == born) {
            Some((_, name)) => Identity { name: name.clone(), family },
            None => {
                let own = Identity::of_birth(self.seed(), number, if family < FIRST_RIVAL { family } else { 0 });
                let name = match self.experiment.rival(family) {
                    Some(rival) if tree.parent(born).is_none() => rival.name.clone(),
                    Some(rival) => format!("{} of {}", own.first_name(), rival.name),
                    None => own.name,
                };
                Identity { name, family }
            }
        }
    }

    /// "the Orens", or "the line of Mira Oren" if that is a rival.
    pub fn family_name(&self, family: u32) -> String {
        match self.experiment.rival(family) {
            Some(rival) => format!("the line of {}", rival.name),
            None => format!("the {}s", surname(self.seed(), family)),
        }
    }

    /// The player of `shown`, who stands at `place`, with its name.
    pub fn named_player(&self, tree: &Genealogy, place: Place, shown: &Leader, role: &str) -> SavedPlayer {
        let Identity { name, family } = self.identity(tree, place);
        let mut saved = self.player(shown, role);
        (saved.name, saved.family) = (name, family);
        saved
    }

    pub fn named_champion(&self, tree: &Genealogy) -> Option<SavedPlayer> {
        Some(self.named_player(tree, self.champions_place()?, self.progress.champion.as_ref()?, "Champion"))
    }
}

impl Experiment {
    /// `born` comes from [`Genealogy::namesake`]. An empty name brings the invented one back.
    pub fn rename(&mut self, born: Place, name: &str) -> Result<()> {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        require!(name.chars().count() <= LONGEST_NAME, "a name may have at most {LONGEST_NAME} characters");
        self.names.retain(|(bearer, _)| *bearer != born);
        self.names.extend((!name.is_empty()).then_some((born, name)));
        Ok(())
    }
}
