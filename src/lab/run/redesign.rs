//! Senses and nodes that are given to a living population or taken from it, and the first use that is made of them.

use super::{Change, Experiment, Island, Progress, events::WorldEvent, keys::split_key};
use crate::{
    base::{
        Result, Stop,
        names::{Choice, listed},
        numbers::counted,
    },
    behaviour::Habits,
    game::Rules,
    lab::history::{Milestone, MilestoneKind, Place},
    learn::{Design, Part},
    settings::Value,
};

/// A part is in use once this many of the positions that habits are measured in get another move without it.
const FEWEST_MOVES: usize = 3;

impl Change {
    pub fn is_of_design(&self) -> bool {
        [Design::SENSES, Design::BRAIN].contains(&split_key(&self.setting).1)
    }
}

impl Island {
    pub(super) fn change_of_design(&self, before: &Self) -> Option<WorldEvent> {
        let (old, new) = Design::of(&before.settings).zip(Design::of(&self.settings))?;
        let (given, taken) = (in_words(&new.beyond(&old)), in_words(&old.beyond(&new)));
        let (caption, sentence) = match (given, taken) {
            (Some(given), None) => (format!("given {given}"), format!("everyone is given {given}, with no effect yet")),
            (None, Some(taken)) => (format!("lost {taken}"), format!("everyone loses {taken}")),
            (Some(given), Some(taken)) => {
                ("a new design".into(), format!("everyone loses {taken}, and is given {given}"))
            }
            (None, None) => return None,
        };
        Some(self.event(MilestoneKind::Design, caption, sentence))
    }
}

/// "the sense of holes and 2 nodes".
fn in_words(parts: &[Part]) -> Option<String> {
    let sense = |part: &Part| if let Part::Sense(feature) = part { Some(feature.label()) } else { None };
    let senses: Vec<String> = parts.iter().filter_map(sense).collect();
    let nodes = (parts.len() > senses.len()).then(|| counted((parts.len() - senses.len()) as u64, "node"));
    let senses = match senses.len() {
        0 => None,
        1 => Some(format!("the sense of {}", senses[0])),
        2 | 3 => Some(format!("the senses of {}", listed(&senses, "and"))),
        many => Some(format!("{many} senses")),
    };
    let words: Vec<String> = senses.into_iter().chain(nodes).collect();
    (!words.is_empty()).then(|| words.join(" and "))
}

impl Experiment {
    /// Whether anyone in `step` may have another design than its parent had, as after a change or a migration.
    pub(super) fn refits_in(&self, step: u64) -> bool {
        let designs =
            || [step - 1, step].into_iter().flat_map(|step| self.islands_at(step)).map(|it| Design::of(&it.settings));
        self.changes.iter().any(Change::is_of_design) && designs().zip(designs().skip(1)).any(|(one, next)| one != next)
    }

    /// Refuses a design that the players of the step before could not be given unharmed.
    pub(super) fn check_design(&self, step: u64, island: &Island) -> Result<()> {
        let earlier = (step > 1).then(|| Design::of(&self.island_at(step - 1, island.id()).settings)).flatten();
        Design::of(&island.settings).zip(earlier).map_or(Ok(()), |(new, old)| new.check_after(&old))
    }

    /// Sums in another order round differently, so senses that stay keep their order.
    pub(super) fn keep_order_of_senses(&self, change: &mut Change) {
        if let (Design::SENSES, Value::List(senses)) = (split_key(&change.setting).1, &mut change.value)
            && let Ok((_, old)) = self.settings_at(change.step - 1).find(Design::SENSES)
            && change.step > 1
        {
            senses.sort_by_key(|sense| old.items().iter().position(|known| known == sense).unwrap_or(usize::MAX));
        }
    }
}

impl Progress {
    /// Keeps track of what has been given and not yet used.
    pub(super) fn follow_design(&mut self, before: &Design, now: &Design) {
        let taken = before.beyond(now);
        self.unused.retain(|part| !taken.contains(part));
        self.unused.extend(now.silent_beyond(before));
    }

    /// The parts that a champion of this step is the first to use. Of several nodes, one is news enough.
    pub(super) fn new_uses(&mut self, rules: &Rules, stop: &Stop) -> Result<Vec<Milestone>> {
        let Some(champion) = self.champion.as_ref().filter(|it| it.step == self.step) else { return Ok(Vec::new()) };
        let player = &champion.individual.player;
        let is_node = |part: &Part| matches!(part, Part::Node { .. });
        let mut found = Vec::new();
        for part in self.unused.clone() {
            let silenced =
                self.unused.contains(&part).then(|| part.silenced_in(&**player, rules.width.into())).flatten();
            let Some(silenced) = silenced.filter(|silenced| silenced.genes() != player.genes()) else { continue };
            let (moves, all) = Habits::of(player, rules, stop)?.disagreements(&*Habits::of(&silenced, rules, stop)?);
            if moves >= FEWEST_MOVES {
                let place = Place { step: self.step, rank: 0 };
                let milestone = Milestone::new(MilestoneKind::NewUse, place, moves as f64 / all as f64);
                found.push(Milestone { part: Some(part), ..milestone });
                self.unused.retain(|other| *other != part && !(is_node(other) && is_node(&part)));
            }
        }
        Ok(found)
    }
}
