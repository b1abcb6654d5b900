//! The turns of the story: what the user did, and what befell the run. Each is told by its own sentence.

use super::{
    beat::{FOLLOWABLE, Order, Part, Rank, shot},
    teller::Storyteller,
};
use crate::{
    base::{
        Result,
        names::{Choice, capitalised},
    },
    lab::lineage::{Milestone, MilestoneKind},
    view::{ViewKind, shot::Shot, sliders::slider_moves},
};

/// The effect of a change is looked for this many steps later.
const SETTLING: u64 = 8;
/// A film has a shot of changed settings for each so many seconds. If there are more changes, several share a shot.
const SECONDS_A_CHANGE: f64 = 20.0;
const MOST_SHOTS_OF_CHANGES: usize = 4;
/// A setting's help that is longer than this cannot be read in its shot.
const LONGEST_HELP: usize = 110;

/// What is on view while a milestone's sentence is told.
enum Staging {
    /// Its player's game, slowed where it happens.
    Moment,
    /// Its player among its generation, under the rules of that step.
    Crowd,
    /// The worlds of its step, and all who live in them.
    Worlds,
    /// A view of the whole run, up to a little after it.
    Run(ViewKind),
}

/// How each kind of milestone is told, if it is.
fn staging(kind: MilestoneKind) -> Option<(Rank, Staging)> {
    use MilestoneKind::*;
    match kind {
        // `discoveries` tells these, through what the player does differently.
        Habit | Champion | FirstLine => None,
        World | Disaster | Islands | Release => Some((Rank::Essential, Staging::Worlds)),
        Design => Some((Rank::Essential, Staging::Crowd)),
        NewUse => Some((Rank::Event, Staging::Crowd)),
        Recovery => Some((Rank::Selection, Staging::Run(ViewKind::Chart))),
        LineLost | LineWon => Some((Rank::Selection, Staging::Run(ViewKind::Shares))),
        Regrown => Some((Rank::Aside, Staging::Worlds)),
        FirstFour => Some((Rank::Aside, Staging::Moment)),
        Record => Some((Rank::Deeper, Staging::Moment)),
        Spread | Takeover => Some((Rank::Deeper, Staging::Crowd)),
        Stall => Some((Rank::Deeper, Staging::Run(ViewKind::Chart))),
        Collapse => Some((Rank::Event, Staging::Crowd)),
    }
}

impl Storyteller<'_> {
    pub fn milestones(&mut self) -> Result<()> {
        let all = self.lineage.tree.milestones.clone();
        // Of the records, the last is the one that stands.
        let last_record = all.iter().rfind(|it| it.kind == MilestoneKind::Record);
        for milestone in all.iter().filter(|it| it.kind != MilestoneKind::Record || Some(*it) == last_record) {
            let Some((rank, staging)) = staging(milestone.kind).filter(|_| !self.is_short) else { continue };
            let sentence = self.record.tell(&self.lineage.tree, milestone) + ".";
            let Some(sentence) = self.wording(milestone.kind.name(), [sentence]) else { continue };
            if let Some(shot) = self.staged(milestone, staging)? {
                let when = self.record.step_title(milestone.step);
                // What follows a colon is too long for a heading.
                let shot = match sentence.split_once(": ").filter(|_| milestone.kind == MilestoneKind::World) {
                    Some((what, how)) => shot.saying(format!("{what}."), format!("{when}. {}", capitalised(how))),
                    None => shot.saying(sentence, when),
                };
                let order = if milestone.is_from_outside() { Order::Change } else { Order::Aftermath };
                self.add(Part::Step(milestone.step, order), rank, shot);
            }
        }
        if self.is_short { Ok(()) } else { self.adaptation() }
    }

    /// What the last world has made of its players: islands side by side, or else a new habit and a race.
    fn adaptation(&mut self) -> Result<()> {
        let islands = self.record.experiment.islands_at(self.last());
        if islands.len() > 1 && self.population(self.last()).is_some() {
            let table = shot(ViewKind::Islands, &[&format!("@{}", self.last())], 8.0);
            let table = table.saying(
                "Each island's best, at home and away.",
                "The table gives the lines that each clears in a game.",
            );
            self.add(Part::Review, Rank::Speciality, table);
        } else if let since @ 2.. = islands[0].world.since {
            self.adapted_habit(since)?;
            let before = self.leader(since - 1);
            let Some(contest) = self.contest([&before, &self.champion.clone()])?.filter(|_| before.place.step < since)
            else {
                return Ok(());
            };
            let labels = vec!["Before".into(), "After".into()];
            self.add(
                Part::Review,
                Rank::Selection,
                Shot { heading: "Before and after, in the new world.".into(), labels, ..contest },
            );
        }
        Ok(())
    }

    fn staged(&mut self, milestone: &Milestone, staging: Staging) -> Result<Option<Shot>> {
        let role = self.role(milestone.place());
        Ok(match (staging, role, milestone.game) {
            (Staging::Run(view), ..) => {
                Some(Shot { to: Some((milestone.step + SETTLING).min(self.last())), ..shot(view, &[], 5.0) })
            }
            (Staging::Worlds, ..) if self.population(milestone.step).is_some() => {
                Some(shot(ViewKind::Islands, &[&format!("@{}", milestone.step)], 5.5))
            }
            (Staging::Crowd | Staging::Worlds, role, _) => {
                Some(self.crowd(&role.unwrap_or_else(|| self.typical(milestone.step)), 5.5)?)
            }
            // A feat in the first step is luck.
            (Staging::Moment, Some(role), Some(game)) if milestone.step > 1 && self.sampler.take_seed(game) => {
                let (_, piece) = self.record.moment(&self.lineage, milestone, self.stop)?;
                let moment = shot(ViewKind::Well, &[&role.name], 4.5);
                Some(Shot { game: Some(game), slow: Some(piece), speed: Some(FOLLOWABLE), chime: true, ..moment })
            }
            (Staging::Moment, ..) => None,
        })
    }

    /// Every change that the user made is named. If there are none, those that the preset planned are told as an aside.
    pub fn changes(&mut self, seconds: f64) -> Result<()> {
        self.picked_players()?;
        let mut changes = self.record.experiment.slider_moves();
        changes.retain(|change| change.step <= self.last());
        let changes = changes.iter();
        let is_by_hand = changes.clone().any(|change| change.logged);
        let mut steps: Vec<u64> = changes.filter(|change| change.logged == is_by_hand).map(|it| it.step).collect();
        steps.dedup();
        let most = if is_by_hand { ((seconds / SECONDS_A_CHANGE) as usize).clamp(1, MOST_SHOTS_OF_CHANGES) } else { 1 };
        let groups: Vec<&[u64]> = steps.chunks(steps.len().div_ceil(most).max(1)).collect();
        for (index, group) in groups.iter().enumerate() {
            let (first, last) = (group[0], group[group.len() - 1]);
            let moves = slider_moves(self.record, first..=last);
            let [moved, others @ ..] = &moves[..] else { continue };
            let what = if others.is_empty() { format!("the {}", moved.subject()) } else { "some settings".into() };
            let heading = match is_by_hand {
                true => self.wording(
                    "change",
                    [format!("Then we changed {what}."), format!("Now we try another value of {what}.")],
                ),
                false => Some(format!("The run changes {what}, as planned.")),
            };
            let help = Some(moved.setting.help).filter(|help| others.is_empty() && help.len() <= LONGEST_HELP);
            let help = help.and_then(|help| self.wording(moved.setting.name, [format!("{help}.")]));
            let length = (2.0 + 2.4 * moves.len() as f64).min(seconds / 3.0);
            let sliders = Shot { from: Some(first), to: Some(last), ..shot(ViewKind::Sliders, &[], length) };
            let mut sliders = sliders.saying(heading.unwrap_or_default(), help.unwrap_or_default());

            let next = groups.get(index + 1).map_or(self.last(), |next| next[0] - 1);
            let [before, after] = [first.max(2) - 1, (last + SETTLING).min(next)].map(|step| self.typical(step));
            let mut contest = None;
            if before.place.step < first && after.place.step >= last {
                let samples = [self.sampler.of(&before.name, self.stop)?, self.sampler.of(&after.name, self.stop)?];
                contest = self.contest([&before, &after])?;
                if contest.is_none() && !self.sampler.differ(&samples[0], &samples[1]) {
                    let ways = ["No clear difference followed.", "Play stayed much as it was."];
                    let (heading, caption) = (sliders.heading.clone(), self.wording("no effect", ways));
                    sliders = sliders.then(0.6, heading, caption.unwrap_or_default());
                }
            }
            let part = Part::Step(first, Order::Change);
            self.add(part, if is_by_hand { Rank::Essential } else { Rank::Aside }, sliders);
            if let Some(contest) = contest {
                let [from, to] = [&before, &after].map(|role| self.record.step_title(role.place.step).to_lowercase());
                let ways = [
                    format!("Before and after: {from} against {to}."),
                    format!("A player of {from} meets one of {to}."),
                ];
                let heading = self.wording("consequence", ways).unwrap_or_default();
                let contest = Shot { heading, labels: vec!["Before".into(), "After".into()], ..contest };
                self.add(part, if is_by_hand { Rank::Event } else { Rank::Deeper }, contest);
            }
        }
        Ok(())
    }

    /// Parents that the user picked, and players that they put into the run.
    fn picked_players(&mut self) -> Result<()> {
        let chosen = self
            .record
            .experiment
            .chosen_parents
            .iter()
            .filter(|it| (2..=self.last()).contains(&it.step) && it.rival.is_none());
        let mut turns: Vec<(u64, bool)> = chosen.map(|it| (it.step, it.joins)).collect();
        turns.dedup();
        for (step, joins) in turns {
            let sentence =
                if joins { "Then we put in a player of our own." } else { "Then we picked the parents by hand." };
            if let Some(sentence) = self.wording(sentence, [sentence]) {
                let crowd = self.crowd(&self.typical(step), 4.5)?.saying(sentence, self.record.step_title(step));
                self.add(Part::Step(step, Order::Change), Rank::Essential, crowd);
            }
        }
        Ok(())
    }
}
