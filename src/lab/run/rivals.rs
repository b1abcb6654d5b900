//! Players that are released into a population, whose descendants are then counted.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ChosenParent, Experiment, Island};
use crate::{
    base::Result,
    behaviour::Identity,
    lab::history::{FIRST_RIVAL, HUES, is_same_player},
    learn::{Id, Individual, POPULATION, START, Snapshot},
    player::{Player, SavedPlayer},
    require,
    settings::Value,
};

/// Each line has a colour of its own.
const MOST_RIVALS: usize = HUES as usize;
const LONGEST_NAME: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rival {
    pub name: String,
    /// The family of all its descendants.
    pub family: u32,
    /// How many copies of it join. Those with no number share the whole population equally.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copies: Option<usize>,
}

impl Rival {
    /// The name of its column in `metrics.csv`.
    pub fn column(&self) -> String {
        let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        format!("share_{}", self.name.to_lowercase().chars().map(plain).collect::<String>())
    }

    pub(super) fn check(&self) -> Result<()> {
        require!(
            (1..=LONGEST_NAME + 4).contains(&self.name.chars().count()),
            "a rival's name has 1 to {LONGEST_NAME} characters"
        );
        require!(self.family >= FIRST_RIVAL, "a rival's family is at least {FIRST_RIVAL}");
        require!(
            self.copies.is_none_or(|copies| (1..=100_000).contains(&copies)),
            "a rival comes in 1 to 100,000 copies"
        );
        Ok(())
    }
}

/// How a rival enters a run.
#[derive(Clone, Debug, Default)]
pub struct Release {
    pub step: u64,
    /// On each island that it is released on.
    pub copies: Option<usize>,
    /// With no name, every island.
    pub island: String,
    /// The families of the living, whose colours it should not take.
    pub living: Vec<u32>,
}

impl Experiment {
    /// Each line once, in the order of their first release.
    pub fn rivals(&self) -> Vec<(u64, &Rival)> {
        let mut rivals: Vec<(u64, &Rival)> = Vec::new();
        for (step, rival) in self.chosen_parents.iter().filter_map(|it| Some((it.step, it.rival.as_ref()?))) {
            if rivals.iter().all(|(_, known)| known.family != rival.family) {
                rivals.push((step, rival));
            }
        }
        rivals
    }

    pub fn rival(&self, family: u32) -> Option<&Rival> {
        self.chosen_parents.iter().filter_map(|chosen| chosen.rival.as_ref()).find(|rival| rival.family == family)
    }

    /// Puts copies of a named player into a step. One that was released before goes on with its line.
    pub fn release(&mut self, saved: &SavedPlayer, release: Release) -> Result<()> {
        let Release { step, copies, island, living } = release;
        let islands = if island.is_empty() { self.islands_at(step) } else { vec![self.island_named(step, &island)?] };
        for home in &islands {
            let here = self.chosen_parents.iter().filter(|it| it.joins && it.is_for(step, home));
            let joining: usize = here.map(ChosenParent::fewest_copies).sum::<usize>() + copies.unwrap_or(1);
            let room = home.clone().regrowing(step).settings.get(&POPULATION);
            require!(joining <= room, "{joining} players cannot join a population of {room}");
        }
        let is_the_same =
            |chosen: &&ChosenParent| chosen.rival.is_some() && is_same_player(&*chosen.player, &*saved.player);
        let line = match self.chosen_parents.iter().find(is_the_same).and_then(|chosen| chosen.rival.clone()) {
            Some(line) => line,
            None => self.new_line(saved, &living)?,
        };
        let island = if island.is_empty() { island } else { islands[0].name.clone() };
        let rival = Some(Rival { copies, ..line });
        self.invite(ChosenParent { joins: true, rival, island, ..ChosenParent::new(step, saved.player.clone()) })
    }

    /// Has the run start from these players, best first. Copies of the first fill any places that are left.
    pub fn start_from(&mut self, players: Vec<Arc<dyn Player>>) -> Result<()> {
        let founders = players[..1].iter().chain(&players);
        self.chosen_parents = founders.map(|player| ChosenParent::new(1, player.clone())).collect();
        self.settings.set(START.declared().name, &Value::Name("copies".into()))
    }

    /// It keeps the player's colour, unless that is taken.
    fn new_line(&self, saved: &SavedPlayer, living: &[u32]) -> Result<Rival> {
        let known = self.rivals();
        require!(known.len() < MOST_RIVALS, "a run can have at most {MOST_RIVALS} different rivals");
        let hues = || (0..HUES).map(|turn| (saved.family % HUES + turn) % HUES);
        let is_no_rivals = |hue: &u32| known.iter().all(|(_, rival)| rival.family % HUES != *hue);
        let is_no_ones =
            |hue: &u32| is_no_rivals(hue) && living.iter().all(|family| *family == 0 || family % HUES != *hue);
        let family = FIRST_RIVAL + hues().find(is_no_ones).or(hues().find(is_no_rivals)).unwrap_or(0);
        let name: String = Identity::of_saved(saved).name.chars().take(LONGEST_NAME).collect();
        let named = |number: u32| Rival {
            name: if number == 1 { name.clone() } else { format!("{name} {number}") },
            family,
            copies: None,
        };
        let is_free = |new: &Rival| known.iter().all(|(_, rival)| rival.column() != new.column());
        Ok((1..).map(named).find(is_free).expect("there is no last number"))
    }

    /// The edited players and the rivals that join `island` in `step`.
    pub(super) fn newcomers(&self, step: u64, island: &Island) -> Vec<Individual> {
        let joining = self.chosen_parents.iter().filter(|chosen| chosen.joins && chosen.is_for(step, island));
        let (sharing, counted): (Vec<_>, Vec<_>) =
            joining.partition(|chosen| chosen.rival.as_ref().is_some_and(|rival| rival.copies.is_none()));
        let counted = counted.into_iter().flat_map(|chosen| std::iter::repeat_n(chosen, chosen.fewest_copies()));
        let newcomer = |chosen: &ChosenParent| Individual {
            rival: chosen.rival.as_ref().map_or(0, |rival| rival.family),
            ..Individual::newborn(Id { step, index: 0 }, chosen.player.clone(), Vec::new())
        };
        counted.chain(sharing.iter().copied().cycle()).take(island.settings.get(&POPULATION)).map(newcomer).collect()
    }

    /// For each line that has been released by `step`, the share of the generation that descends from it.
    pub(super) fn shares(&self, step: u64, snapshot: &Snapshot) -> Vec<(u32, f64)> {
        let share = |family: u32| {
            snapshot.individuals.iter().filter(|it| it.rival == family).count() as f64
                / snapshot.individuals.len() as f64
        };
        self.rivals().iter().filter(|(since, _)| *since <= step).map(|(_, it)| (it.family, share(it.family))).collect()
    }
}

impl ChosenParent {
    pub(super) fn is_for(&self, step: u64, island: &Island) -> bool {
        self.step == step && (self.island.is_empty() || self.island == island.name)
    }

    fn fewest_copies(&self) -> usize {
        self.rival.as_ref().and_then(|rival| rival.copies).unwrap_or(1)
    }
}
