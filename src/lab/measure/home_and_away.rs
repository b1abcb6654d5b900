//! How players fare in worlds that are not their own.

use std::sync::Arc;

use rayon::prelude::*;

use super::statistics::Estimate;
use crate::{
    base::{
        Result, Stop,
        names::{capitalised, listed},
    },
    behaviour::{Habits, Identity, Looks},
    game::{Cap, Rules},
    lab::{
        history::{Genealogy, Leader, Place},
        run::{Island, RunRecord},
    },
    learn::{Games, Stream},
    player::Player,
};

/// A longer game would keep a live table waiting.
const MOST_PIECES: u64 = 5_000;

impl RunRecord {
    /// The lines and the fitness of each of `games` fresh games under `rules`, judged as on `island`.
    pub fn visit(
        &self,
        player: &dyn Player,
        island: &Island,
        rules: &Rules,
        games: u64,
        stop: &Stop,
    ) -> Result<Vec<[f64; 2]>> {
        player.check(rules)?;
        let judging = island.judging();
        let cap = Cap { pieces: judging.cap.pieces.min(MOST_PIECES), ..judging.cap };
        let series = Games { rules, cap, seed: Stream::Evaluation.of(self.seed()), stop };
        let played = series.numbers(games).map(|number| series.play(player, number));
        let results = played.map(|game| [game.tally.lines as f64, judging.fitness.of(&game)]).collect();
        stop.check().map(|()| results)
    }
}

/// One island's player, in every island's world.
#[derive(Clone)]
pub struct Traveller {
    pub home: Island,
    pub identity: Identity,
    pub habits: Arc<Habits>,
    /// For each island, the lines of each game.
    lines: Vec<Vec<f64>>,
}

impl Traveller {
    pub fn looks(&self) -> Looks {
        Looks { profile: self.habits.profile(), family: self.identity.family }
    }

    /// In a game on the island with this index.
    pub fn mean_lines(&self, island: usize) -> f64 {
        Estimate::of(&self.lines[island]).mean
    }
}

#[derive(Clone)]
pub struct HomeAndAway(pub Vec<Traveller>);

impl HomeAndAway {
    /// All play the same pieces in each world.
    pub const GAMES: u64 = 30;

    /// Of one player from each island of `step`.
    pub fn of(record: &RunRecord, tree: &Genealogy, step: u64, players: &[Leader], stop: &Stop) -> Result<Self> {
        let homes: Vec<Island> =
            players.iter().map(|it| record.experiment.island_at(step, it.judging.world.island)).collect();
        let traveller = |(leader, home): (&Leader, &Island)| {
            let player = &leader.individual.player;
            let lines = |island: &Island| {
                Ok(record
                    .visit(&**player, island, &island.played(), Self::GAMES, stop)?
                    .iter()
                    .map(|game| game[0])
                    .collect())
            };
            Ok(Traveller {
                home: home.clone(),
                identity: record.identity(tree, Place { step: leader.step, rank: leader.rank }),
                habits: Habits::of(player, &record.experiment.rules, stop)?,
                lines: homes.iter().map(lines).collect::<Result<_>>()?,
            })
        };
        players.iter().zip(&homes).map(traveller).collect::<Result<_>>().map(Self)
    }

    /// Whether the island's own player beats every visitor there, by more than luck could explain.
    pub fn wins_at_home(&self, island: usize) -> bool {
        let own = &self.0[island].lines[island];
        self.0.iter().enumerate().filter(|(visitor, _)| *visitor != island).all(|(_, visitor)| {
            let leads: Vec<f64> = own.iter().zip(&visitor.lines[island]).map(|(own, theirs)| own - theirs).collect();
            let lead = Estimate::of(&leads);
            lead.mean > 0.0 && lead.is_real(self.0.len())
        })
    }

    /// Who does best where, and then the habit in which two of them differ most.
    pub fn sentences(&self) -> [String; 2] {
        let name = |traveller: &Traveller| capitalised(&traveller.home.name);
        let winners: Vec<String> =
            (0..self.0.len()).filter(|&it| self.wins_at_home(it)).map(|it| name(&self.0[it])).collect();
        let is_best_everywhere = |one: &&Traveller| {
            (0..self.0.len())
                .all(|island| self.0.iter().all(|other| other.mean_lines(island) <= one.mean_lines(island)))
        };
        let result = match winners.len() {
            1 if let Some(best) = self.0.iter().find(is_best_everywhere) => {
                format!("The one from {} does best everywhere.", name(best))
            }
            0 => "None is clearly better at home than a visitor.".into(),
            count if count == self.0.len() => "Each does better at home than any visitor.".into(),
            _ => format!("Only on {} does the home player clearly beat visitors.", listed(&winners, "and")),
        };
        let pairs =
            self.0.iter().enumerate().flat_map(|(index, one)| self.0[..index].iter().map(move |other| (one, other)));
        let differences = pairs.filter_map(|(one, other)| {
            let changes = one.habits.changes_from(&other.habits).into_iter();
            Some((
                one,
                other,
                changes.max_by(|a, b| (a.after - a.before).abs().total_cmp(&(b.after - b.before).abs()))?,
            ))
        });
        let habit = match differences
            .max_by(|a, b| (a.2.after - a.2.before).abs().total_cmp(&(b.2.after - b.2.before).abs()))
        {
            Some((one, other, change)) => {
                format!("The one from {} {} than the one from {}.", name(one), change.comparison(), name(other))
            }
            None => "No habit tells them apart.".into(),
        };
        [result, habit]
    }
}
