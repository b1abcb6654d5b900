//! A whole generation's games, played ahead so that they can be shown at any speed.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use super::round::{Board, Round};
use crate::{
    base::{Result, Stop, maths},
    behaviour::{HabitChange, Habits, Identity, Looks, Profile},
    game::{Cap, Game, Paint, Pose, Rules},
    lab::{
        RunRecord,
        lineage::{Genealogy, Place, Population},
    },
    learn::{GameRecord, Individual, Judging},
};

/// Each game is kept at no more moments than this. Short games keep every piece.
pub(super) const MOST_STILLS: usize = 240;
/// A long game skips ahead without colours, but not for this many pieces before a still.
const PAINTED_PIECES: u64 = 80;

/// A game between two pieces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Still {
    /// Runs of cells from one piece, as (column, row, length, piece).
    pub cells: Vec<[u8; 4]>,
    pub lines: u64,
    pub pieces: u64,
    /// The lines that the last piece cleared.
    pub cleared: u8,
    /// Where the next piece will land.
    pub next: Option<Pose>,
}

/// One member of a generation, and its game.
#[derive(Clone, Debug)]
pub struct PlayedGame {
    pub rank: u32,
    pub rules: Rules,
    /// The name of its island, if it has one.
    pub island: String,
    /// Its place while it plays, among its relatives.
    pub seat: usize,
    pub fitness: f64,
    pub identity: Identity,
    pub profile: Profile,
    /// The habit in which a newborn clearly differs from its parent.
    pub novelty: Option<HabitChange>,
    /// Ranks in the generation before.
    pub parents: [Option<u32>; 2],
    pub survivor: bool,
    pub changed: u32,
    /// One for each of the generation's marks until the game ends. The last is its end.
    pub stills: Vec<Still>,
    pub lost: bool,
    /// If it fights a duel.
    pub board: Option<Board>,
}

impl PlayedGame {
    pub fn still(&self, mark: usize) -> &Still {
        &self.stills[mark.min(self.stills.len() - 1)]
    }

    pub fn looks(&self) -> Looks {
        Looks { profile: self.profile, family: self.identity.family }
    }

    pub fn is_alive(&self, mark: usize) -> bool {
        !self.lost || mark + 1 < self.stills.len()
    }
}

/// Every member in one of the games that earned its fitness: the game of a milestone, or else the first.
#[derive(Clone, Debug)]
pub struct PlayedGeneration {
    pub population: Arc<Population>,
    /// Those of the leader's game.
    pub rules: Rules,
    /// The pieces placed at each still. They start one apart, and end with the longest game.
    pub marks: Vec<u64>,
    /// Best first.
    pub games: Vec<PlayedGame>,
    /// Those who play the very same game, by their places in `games`. The leader's comes first, and then the largest
    /// and the best by turns.
    pub groups: Vec<Vec<usize>>,
    /// For each rank of the generation before, how many of this one it is a parent of.
    pub children: HashMap<u32, u32>,
}

impl PlayedGeneration {
    pub fn play(record: &RunRecord, population: Arc<Population>, tree: &Genealogy, stop: &Stop) -> Result<Self> {
        let world =
            |judging: &Judging| (record.experiment.island_of(judging.world).name, record.experiment.rules_of(judging));
        let judgings = population.islands.iter().chain([&population.judging]);
        let worlds: HashMap<_, _> = judgings.map(|judging| (judging.world, world(judging))).collect();
        let rules = worlds[&population.judging.world].1.clone();
        let round = record.experiment.method.fights.then(|| Round::last(record, &population, stop)).transpose()?;
        let births = tree.generation(population.step);
        let milestone_game = tree.chief_milestone(population.step).and_then(|milestone| milestone.game);
        let game = |individual: &Individual| {
            individual.games.iter().find(|game| Some(game.seed) == milestone_game).or(individual.games.first()).copied()
        };
        let games = population.individuals.iter().filter_map(|(_, individual)| game(individual));
        let marks =
            round.as_ref().map_or_else(|| marks(games.map(|game| game.pieces).max().unwrap_or(0)), Round::marks);
        let play = |(index, (rank, individual)): (usize, &(u32, Individual))| {
            let judging = population.judging_of(individual);
            let (island, rules) = worlds[&judging.world].clone();
            let (stills, lost) = match &round {
                Some(round) => round.stills(index, &marks),
                None => stills(&rules, &judging, individual, game(individual), &marks, stop)?,
            };
            let board = round.as_ref().and_then(|round| round.board(index));
            let node = births.and_then(|births| births.node(*rank)).copied().unwrap_or_default();
            let habits_of = |player| Habits::of(player, &record.experiment.rules, stop);
            let habits = habits_of(&individual.player)?;
            let parent =
                individual.parents.first().filter(|_| node.changed > 0).map(|parent| habits_of(&parent.player));
            Ok(PlayedGame {
                rank: *rank,
                rules,
                island,
                // Where no one has parents, the order of birth stands in, since the rank would give the result away.
                seat: match (board, node.parent) {
                    (Some(board), _) => board.seat,
                    (None, Some(_)) if round.is_none() => node.slot as usize,
                    _ => population.size + individual.id.index,
                },
                board,
                fitness: individual.fitness,
                identity: record.identity(tree, Place { step: population.step, rank: *rank }),
                profile: habits.profile(),
                novelty: parent.transpose()?.and_then(|parent| habits.changes_from(&parent).first().copied()),
                parents: [node.parent, node.other_parent],
                survivor: node.survivor,
                changed: node.changed,
                stills,
                lost,
            })
        };
        let played = population.individuals.par_iter().enumerate().with_max_len(1).map(play);
        let mut games = played.collect::<Result<Vec<_>>>()?;

        let mut seated: Vec<&mut PlayedGame> = games.iter_mut().collect();
        seated.sort_by_key(|played| played.seat);
        seated.into_iter().enumerate().for_each(|(seat, played)| played.seat = seat);
        let mut children = HashMap::new();
        for parent in
            births.iter().flat_map(|births| &births.nodes).flat_map(|node| [node.parent, node.other_parent]).flatten()
        {
            *children.entry(parent).or_default() += 1;
        }
        Ok(Self { population, rules, marks, groups: groups(&games), games, children })
    }

    /// Whether it is a round of duels. Its marks are then ticks, and its lines are attack.
    pub fn is_tournament(&self) -> bool {
        self.games.iter().any(|played| played.board.is_some())
    }

    /// Whether everyone earned the same fitness, so that selection has nothing to go on.
    pub fn is_tied(&self) -> bool {
        self.games.windows(2).all(|pair| pair[0].fitness == pair[1].fitness)
    }
}

/// The pieces placed at each still. They grow further apart, to show the first losses slowly and the rest quickly.
fn marks(longest: u64) -> Vec<u64> {
    let last = longest.min(MOST_STILLS as u64);
    let mark = |still: u64| {
        let share = still as f64 / last.max(1) as f64;
        still + (maths::powf((longest - last + 1) as f64, share) * share).floor().min((longest - last) as f64) as u64
    };
    (0..last).map(mark).chain([longest]).collect()
}

fn groups(games: &[PlayedGame]) -> Vec<Vec<usize>> {
    let mut left: Vec<Vec<usize>> = Vec::new();
    for (index, game) in games.iter().enumerate() {
        // The ends differ soonest.
        let is_twin = |other: &PlayedGame| {
            game.board.is_none()
                && other.island == game.island
                && other.stills.iter().rev().eq(game.stills.iter().rev())
        };
        match left.iter_mut().find(|group| is_twin(&games[group[0]])) {
            Some(group) => group.push(index),
            None => left.push(vec![index]),
        }
    }
    let count = left.len();
    let take = |turn: usize| {
        let largest = (0..left.len()).rev().max_by_key(|&group| left[group].len());
        left.remove(largest.filter(|_| turn % 2 == 1).unwrap_or(0))
    };
    (0..count).map(take).collect()
}

/// The stills of one game, and whether it was lost.
fn stills(
    rules: &Rules,
    judging: &Judging,
    individual: &Individual,
    record: Option<GameRecord>,
    marks: &[u64],
    stop: &Stop,
) -> Result<(Vec<Still>, bool)> {
    let Some(record) = record else {
        return Ok((vec![Still::default()], false));
    };
    let mut game = Game::new(rules, record.seed);
    let mut paint = Paint::of(&game.well);
    let mut thinker = individual.player.thinker(rules);
    let mut stills: Vec<Still> = Vec::new();
    for &mark in marks {
        let painted_from = mark.min(record.pieces).saturating_sub(PAINTED_PIECES);
        if game.tally.pieces < painted_from {
            thinker.play(rules, &mut game, Cap { pieces: painted_from, ..judging.cap }, stop);
            paint = Paint::of(&game.well);
        }
        let mut unseen = stills.last_mut().filter(|still| still.pieces == game.tally.pieces);

        let mut cleared = 0;
        while game.tally.pieces < mark && !judging.cap.ends(&game) {
            let choice = thinker.best(&game).choice;
            if let Some((pose, landing)) = game.play(rules, choice) {
                paint.follow(rules, pose, landing, &game.well);
                cleared = landing.lines;
                unseen.take().into_iter().for_each(|still| still.next = Some(pose));
            }
        }
        stop.check()?;
        stills.push(Still {
            cells: runs(&paint),
            lines: game.tally.lines,
            pieces: game.tally.pieces,
            cleared,
            next: None,
        });
        if judging.cap.ends(&game) {
            break;
        }
    }
    Ok((stills, judging.cap.lost(&game)))
}

pub(super) fn runs(paint: &Paint) -> Vec<[u8; 4]> {
    let mut runs: Vec<[u8; 4]> = Vec::new();
    for (x, y, piece) in paint.cells(usize::MAX) {
        match runs.last_mut() {
            Some([left, row, length, same])
                if (usize::from(*left + *length), usize::from(*row), *same) == (x, y, piece) =>
            {
                *length += 1
            }
            _ => runs.push([x as u8, y as u8, 1, piece]),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_rise_from_one_piece_at_a_time_to_the_longest_game() {
        assert_eq!(marks(3), [0, 1, 2, 3]);
        for longest in [0, 240, 241, 700, 1_000_000] {
            let marks = marks(longest);
            assert!(marks.is_sorted_by(|a, b| a < b) && marks.len() <= MOST_STILLS + 1, "{longest}");
            assert_eq!((marks[0], marks[marks.len() - 1]), (0, longest));
        }
        assert_eq!(marks(1_000_000)[20], 20);
    }
}
