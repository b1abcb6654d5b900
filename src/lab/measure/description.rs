//! All that there is to say of one player: who it is, what it does, and what was new in it.

use std::sync::Arc;

use crate::{
    base::{Result, Stop},
    behaviour::{Example, Habits, Identity, Looks},
    game::Rules,
    lab::{
        history::{Leader, Lineage, Place},
        run::RunRecord,
    },
    player::{Player, SavedPlayer},
};

#[derive(Clone)]
pub struct Description {
    pub identity: Identity,
    /// Short lines on where it comes from.
    pub origin: Vec<String>,
    pub rules: Rules,
    pub habits: Arc<Habits>,
    pub contrast: Option<Contrast>,
}

/// What sets a player apart from another, which is usually its parent.
#[derive(Clone)]
pub struct Contrast {
    pub relation: Relation,
    pub identity: Identity,
    pub habits: Arc<Habits>,
    pub news: String,
    /// Unless no habit differs clearly.
    pub example: Option<Example>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Parent,
    /// The discoverer before it, where its own discovery took several births.
    LastDiscoverer,
    Stranger,
}

impl Description {
    pub fn of(saved: &SavedPlayer, stop: &Stop) -> Result<Self> {
        Ok(Self {
            identity: Identity::of_saved(saved),
            origin: Vec::from_iter((!saved.about.is_empty()).then(|| saved.about.clone())),
            rules: saved.rules.clone(),
            habits: Habits::of(&saved.player, &saved.rules, stop)?,
            contrast: None,
        })
    }

    /// Of `shown`, who stands at `place` in its run. Its parent is left out if that would have to be bred again.
    pub fn in_run(record: &RunRecord, lineage: &Lineage, place: Place, shown: &Leader, stop: &Stop) -> Result<Self> {
        let (tree, rules) = (&lineage.tree, &record.experiment.rules);
        let born = tree.birthplace(place);
        let parent = tree.parent(born);
        let mut origin = vec![match tree.namesake(place) == born {
            _ if born.step == 0 => "The first ancestor".into(),
            true => format!("Born in {}", record.step_title(born.step).to_lowercase()),
            false => format!("After {}", record.step_title(born.step).to_lowercase()),
        }];
        origin.extend(parent.map(|parent| format!("Child of {}", record.identity(tree, parent).name)));
        let habits = Habits::of(&shown.individual.player, rules, stop)?;
        let alone =
            Self { identity: record.identity(tree, place), origin, rules: rules.clone(), habits, contrast: None };

        let slow_discovery = tree
            .milestones
            .iter()
            .rev()
            .take_while(|it| it.step >= born.step)
            .find(|it| it.place() == born && it.discovery.is_some_and(|discovery| !discovery.at_birth));
        let forebear = slow_discovery.map(|it| (Relation::LastDiscoverer, record.foil(tree, it)));
        for (relation, other) in forebear.into_iter().chain(parent.map(|parent| (Relation::Parent, parent))) {
            let at_hand =
                shown.individual.parents.first().filter(|_| relation == Relation::Parent).map(|it| it.player.clone());
            let stored = || lineage.stored_individual(record, other).ok().flatten().map(|it| it.individual.player);
            if let Some(player) = at_hand.or_else(stored) {
                return alone.against(relation, record.identity(tree, other), &player, stop);
            }
        }
        Ok(alone)
    }

    pub fn against(self, relation: Relation, identity: Identity, other: &Arc<dyn Player>, stop: &Stop) -> Result<Self> {
        other.check(&self.rules).map_err(|error| error.at(&identity.name))?;
        let habits = Habits::of(other, &self.rules, stop)?;
        let change = self.habits.changes_from(&habits).first().copied();
        let example = change.and_then(|change| self.habits.example(&habits, change));
        let news = match change.filter(|_| relation == Relation::Stranger) {
            Some(change) => format!("It {} than {}.", change.comparison(), identity.name),
            None => self.habits.news_since(&habits),
        };
        Ok(Self { contrast: Some(Contrast { relation, identity, habits, news, example }), ..self })
    }

    pub fn looks(&self) -> Looks {
        Looks { profile: self.habits.profile(), family: self.identity.family }
    }
}
