//! What a `see` step measures of the user's own run.

use std::{collections::HashMap, ops::RangeInclusive, sync::Arc};

use rayon::prelude::*;

use super::{Outcome, Plot, SettingComparison};
use crate::{
    base::{
        Error, Result, Stop, choices,
        names::{capitalised, listed},
        numbers::{count, measure},
        require,
    },
    game::Rules,
    lab::{
        history::Lineage,
        measure::{HomeAndAway, statistics::Estimate},
        run::RunRecord,
        study::{Findings, Replays, Trend},
    },
    player::Player,
};

const GAMES: u64 = 100;
/// Children of so many generations each play so many games, and their parents play the same.
const GENERATIONS_OF_BIRTHS: u64 = 5;
const GAMES_OF_A_CHILD: u64 = 24;
/// A child clearly differs if luck would give that to one child in 200.
const CHILDREN_PER_TEST: usize = 10;

choices! {
    pub enum Observation as "measure" {
        Comparison = "comparison",
        Lines = "lines",
        FirstShare = "first_share",
        LargestShare = "largest_share",
        HomeAdvantage = "home_advantage",
        HelpfulBirths = "helpful_births",
        ReplaysAlike = "replays_alike",
        ReplaysWon = "replays_won",
    }
}

impl Observation {
    pub(super) fn takes_a_world(self) -> bool {
        matches!(self, Self::Lines | Self::HelpfulBirths)
    }

    /// What it needs, and a lesson does not have by then.
    pub(super) fn lack(self, compares: bool, replays: bool, rivals: usize, islands: usize) -> Option<&'static str> {
        match self {
            Self::Comparison if !compares => Some("a step with `compare`"),
            Self::ReplaysAlike | Self::ReplaysWon if !replays => Some("a step with `replay`"),
            Self::FirstShare | Self::LargestShare | Self::ReplaysWon if rivals == 0 => {
                Some("rivals, by `from` or `release`,")
            }
            Self::HomeAdvantage if islands < 2 => Some("islands"),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Reading {
    pub(super) observation: Observation,
    /// In place of the one that the run is in.
    pub(super) world: Option<Rules>,
    pub(super) usually: Option<RangeInclusive<f64>>,
    pub(super) comparison: Option<SettingComparison>,
}

/// All that the user's steps have produced.
#[derive(Clone)]
pub struct Evidence {
    pub record: Arc<RunRecord>,
    pub lineage: Lineage,
    pub findings: Option<Arc<Findings>>,
    pub replays: Option<Arc<Replays>>,
}

fn not_yet() -> Error {
    Error::input("There is nothing to measure yet: go back, and do the step before this one.")
}

impl Reading {
    pub fn take(&self, evidence: &Evidence, stop: &Stop) -> Result<Outcome> {
        let Evidence { record, lineage, .. } = evidence;
        let step = record.progress.step;
        let island = record.experiment.island_at(step, 0);
        let rules = self.world.clone().unwrap_or_else(|| island.played());
        let lines = |player: &dyn Player, games: u64| -> Result<Vec<f64>> {
            Ok(record.visit(player, &island, &rules, games, stop)?.iter().map(|game| game[0]).collect())
        };
        let replays = || evidence.replays.as_deref().ok_or_else(not_yet);
        let (value, sentence, plot) = match self.observation {
            Observation::Comparison => {
                return self.comparison.as_ref().zip(evidence.findings.as_deref()).map(compared).ok_or_else(not_yet);
            }
            Observation::Lines => {
                let champion = record.progress.champion.as_ref().ok_or_else(not_yet)?;
                let lines = Estimate::of(&lines(&*champion.individual.player, GAMES)?);
                let sentence = format!(
                    "Your champion clears {} lines a game in the world {}, over {GAMES} fresh games.",
                    lines.show(1),
                    rules.name
                );
                (lines.mean, sentence, Plot::of_run(record))
            }
            Observation::FirstShare | Observation::LargestShare => {
                let shares = &record.progress.shares;
                let first = shares.first().ok_or_else(not_yet)?.1;
                let named = shares
                    .iter()
                    .map(|&(family, share)| format!("{} has {:.0} %", record.family_name(family), 100.0 * share));
                let sentence = format!(
                    "In generation {} {} of your population.",
                    count(step),
                    listed(&named.collect::<Vec<_>>(), "and")
                );
                let largest = shares.iter().map(|it| it.1).fold(first, f64::max);
                (
                    if self.observation == Observation::FirstShare { first } else { largest },
                    sentence,
                    Plot::of_shares(record),
                )
            }
            Observation::HomeAdvantage => {
                let champions: Vec<_> =
                    record.progress.islands.iter().filter_map(|(_, it)| it.champion.clone()).collect();
                let (value, sentence) =
                    home_advantage(&HomeAndAway::of(record, &lineage.tree, step, &champions, stop)?)
                        .ok_or_else(not_yet)?;
                (value, sentence, Plot::of_run(record))
            }
            Observation::HelpfulBirths => {
                let first = step.saturating_sub(GENERATIONS_OF_BIRTHS - 1).max(2);
                let [born, better, worse] =
                    births(evidence, first..=step, |player| lines(player, GAMES_OF_A_CHILD), stop)?;
                let sentence = format!(
                    "Of {born} children of generations {first} to {step}, {better} clearly outplay their parent in the world {}, and {worse} do clearly worse.",
                    rules.name
                );
                (better as f64 / (better + worse).max(1) as f64, sentence, Plot::of_run(record))
            }
            Observation::ReplaysAlike | Observation::ReplaysWon => {
                let replays = replays()?;
                let trend =
                    if self.observation == Observation::ReplaysWon { Trend::Takeover } else { replays.commonest() };
                require!(
                    replays.trends().any(|it| it == trend),
                    "One line had already taken over where the replays began."
                );
                (replays.finds(trend).len() as f64, replays.sentence(trend), Plot::of_replays(replays))
            }
        };
        let is_usual = self.usually.as_ref().is_none_or(|usual| usual.contains(&value));
        let sentence = if is_usual { sentence } else { sentence + " Most runs come out otherwise, as below." };
        Ok(Outcome { sentence, is_usual, plot })
    }
}

fn compared((comparison, findings): (&SettingComparison, &Findings)) -> Outcome {
    let (labels, found) = (comparison.labels(), comparison.outcome(findings));
    let is_usual = found == Some(comparison.answer);
    let mut sentence =
        found.map_or("Your runs came out tied.".into(), |found| format!("In your runs it was {}.", labels[found]));
    if !is_usual {
        sentence += &format!(" Most often it is {}.", labels[comparison.answer]);
    }
    sentence += &format!(" {}", findings.sentence(&comparison.criterion.metric(findings), &labels));
    Outcome { sentence, is_usual, plot: Plot::of_findings(findings, labels) }
}

/// On the island where it is least: the lines of the home champion, over those of the best visitor.
fn home_advantage(HomeAndAway(travellers): &HomeAndAway) -> Option<(f64, String)> {
    let on = |island: usize| {
        let visitors = travellers.iter().enumerate().filter(|(other, _)| *other != island);
        let visitor = visitors.map(|(_, it)| it.mean_lines(island)).reduce(f64::max)?;
        let (name, home) = (capitalised(&travellers[island].home.name), travellers[island].mean_lines(island));
        let sentence = format!(
            "On {name} the home champion clears {} lines a game, and a visitor {}.",
            measure(home.round()),
            measure(visitor.round())
        );
        Some((home / visitor.max(1.0), sentence))
    };
    let (ratios, sentences): (Vec<f64>, Vec<String>) = (0..travellers.len()).filter_map(on).unzip();
    Some((ratios.into_iter().reduce(f64::min)?, sentences.join(" ")))
}

/// How many children there were, and how many of them do clearly better than their parent, and clearly worse.
fn births(
    evidence: &Evidence,
    steps: RangeInclusive<u64>,
    lines: impl Fn(&dyn Player) -> Result<Vec<f64>> + Sync,
    stop: &Stop,
) -> Result<[usize; 3]> {
    let mut pairs = Vec::new();
    for step in steps {
        let born = evidence.lineage.population(&evidence.record, step, stop)?.individuals.into_iter();
        pairs.extend(
            born.filter(|(_, it)| it.id.step == step)
                .filter_map(|(_, it)| Some([it.parents.first()?.player.clone(), it.player])),
        );
    }
    // Many are copies of each other, and each is played once.
    let genes = |player: &Arc<dyn Player>| Vec::from_iter(player.genes().iter().map(|gene| gene.to_bits()));
    let distinct: HashMap<_, _> = pairs.iter().flatten().map(|player| (genes(player), player)).collect();
    let played = distinct
        .into_par_iter()
        .map(|(genes, player)| Ok((genes, lines(&**player)?)))
        .collect::<Result<HashMap<_, _>>>()?;
    let lead = |[parent, child]: &[Arc<dyn Player>; 2]| {
        Estimate::of(&Vec::from_iter(
            played[&genes(child)].iter().zip(&played[&genes(parent)]).map(|(child, parent)| child - parent),
        ))
    };
    let clear: Vec<Estimate> = pairs.iter().map(lead).filter(|lead| lead.is_real(CHILDREN_PER_TEST)).collect();
    let better = clear.iter().filter(|lead| lead.mean > 0.0).count();
    if pairs.is_empty() { Err(not_yet()) } else { Ok([pairs.len(), better, clear.len() - better]) }
}
