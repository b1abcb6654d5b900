//! One table that learns from its own games: Melax's, Carr's and Maltris's learners are its presets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    optimum::least_overflow,
    practice::Practice,
    settings::{self, *},
    update::Updater,
};
use crate::{
    base::{Error, Result},
    game::{Cap, Ending, Movement, Overflow, Rules},
    learn::{Arena, Fitness, Learner, Snapshot, Stream, Trial, reinforce::exploration::Exploration},
    player::{
        Player,
        table::{Table, TablePlayer},
    },
    require,
    settings::{Declaration, Settings},
};

#[derive(Clone, Serialize, Deserialize)]
struct Tabular {
    player: Arc<TablePlayer>,
    /// Played so far.
    games: u64,
}

impl Tabular {
    fn new(arena: &Arena) -> Self {
        let (layout, rewards) = (layout(arena.rules, arena.settings), rewards(arena.settings));
        let table = Table::new(arena.get(&INITIAL_VALUE) as f32);
        Self { player: Arc::new(TablePlayer { layout, rewards, discount: 0.0, table }), games: 0 }
    }

    fn step(&mut self, arena: &Arena, fitness: Fitness) -> Result<Snapshot> {
        let player = Arc::make_mut(&mut self.player);
        if let Some(guest) = arena.guests.last().and_then(|guest| guest.downcast::<TablePlayer>()) {
            player.table = guest.table.clone();
        }
        (player.rewards, player.discount) = (rewards(arena.settings), arena.get(&DISCOUNT) as f32);
        let trial = Trial { cap: Cap::pieces(arena.get(&MAX_PIECES)), fitness };
        let (exploration, greedy_every) = (Exploration::new(arena.settings), arena.get(&GREEDY_EVERY));

        let (mut practice, mut scores, mut pieces) = (Practice::new(player, arena), Vec::new(), 0);
        for index in 0..arena.get(&GAMES) {
            self.games = self.games.wrapping_add(1);
            let exploration = if self.games.is_multiple_of(greedy_every) { Exploration::Greedy } else { exploration };
            let game = practice.play(arena.rules, arena.seed(Stream::Games).child(index), trial.cap, exploration)?;
            scores.push(fitness.of(&game));
            pieces += game.tally.pieces;
        }
        let columns = vec![practice.updater.mean_error(), practice.player.table.size() as f64];
        Ok(Snapshot { columns, ..Snapshot::of_one(arena.step, self.player.clone(), trial, scores, pieces) })
    }
}

/// With the default of one reward, which says what the learner is for.
fn declarations(lines: f64, overflow: f64) -> Vec<Declaration> {
    let (rate, update) = Updater::SETTINGS.split_at(1);
    let lines_and_overflow = [REWARD_LINES.starting_at(lines), REWARD_OVERFLOW.starting_at(overflow)];
    [
        rate,
        &[DISCOUNT.declared()],
        update,
        &Exploration::SETTINGS,
        &[GREEDY_EVERY.declared()],
        &lines_and_overflow.map(|reward| reward.declared()),
        &[REWARD_HEIGHT.declared(), REWARD_HOLES.declared(), REWARD_LOSS.declared(), REWARD_BASIS.declared()],
        &[GAMES.declared(), MAX_PIECES.declared()],
        &[STATE.declared(), TOP_ROWS.declared(), MIRROR.declared(), VALUES.declared(), INITIAL_VALUE.declared()],
    ]
    .concat()
}

fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
    /// The learner's, the one that it is making, the champion's and those of past leaders.
    const COPIES: u64 = 24;
    /// Roughly the most drops that can be made in one state.
    const DROPS: u64 = 200;
    let layout = settings::layout(rules, settings);
    layout.check(rules)?;
    let entries = layout.state.states(rules.width.into())? * DROPS;
    Ok(entries.min(Table::MOST_ENTRIES as u64) * Table::ENTRY_BYTES as u64 * COPIES)
}

fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
    let guest: &TablePlayer = player
        .downcast()
        .ok_or_else(|| Error::Input(format!("a {} player has no table to go on from", player.typetag_name())))?;
    require!(step == 1, "a table has no parents; a new run can start from this one");
    let (theirs, ours) = (guest.layout, layout(rules, settings));
    require!(theirs == ours, "the player's table has {theirs}, but this run's has {ours}");
    Ok(())
}

/// A table judged by the lines that it clears.
#[derive(Clone, Serialize, Deserialize)]
pub struct LineTable(Tabular);

impl Learner for LineTable {
    const NAME: &'static str = "table";
    const STEP: &'static str = "round";
    const MEASURE: &'static str = "lines";
    const COLUMNS: &'static [&'static str] = &["td_error", "entries"];

    fn settings() -> Vec<Declaration> {
        declarations(100.0, 0.0)
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        check(rules, settings)
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        accepts_parent(player, step, rules, settings)
    }

    fn start(arena: &Arena) -> Self {
        Self(Tabular::new(arena))
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        self.0.step(arena, Fitness { lines: 1.0, ..Fitness::default() })
    }
}

/// A table judged by the rows that it throws away, in a well that never ends the game.
#[derive(Clone, Serialize, Deserialize)]
pub struct OverflowTable {
    tabular: Tabular,
    /// The length of game that was last solved, and its optimum.
    solved: (u64, Option<f64>),
}

impl Learner for OverflowTable {
    const NAME: &'static str = "overflow-table";
    const STEP: &'static str = "game";
    const MEASURE: &'static str = "rows thrown away";
    const LOWER_IS_BETTER: bool = true;
    const COLUMNS: &'static [&'static str] = &["overflow_rows", "td_error", "entries"];

    fn settings() -> Vec<Declaration> {
        let mut declarations = declarations(0.0, -100.0);
        declarations.retain(|declared| ![GAMES.declared(), REWARD_LOSS.declared()].contains(declared));
        declarations
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        require!(
            (rules.overflow, rules.ending, rules.movement) == (Overflow::Discard, Ending::NoMove, Movement::Drop),
            "this learner counts the rows thrown away in a game that cannot be lost, and the rules `{}` are not of that kind; the learner `table` counts lines",
            rules.name
        );
        check(rules, settings)
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        accepts_parent(player, step, rules, settings)
    }

    fn start(arena: &Arena) -> Self {
        Self { tabular: Tabular::new(arena), solved: (0, None) }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let length = arena.get(&MAX_PIECES).min(arena.rules.length.unwrap_or(u64::MAX));
        if self.solved.0 != length {
            self.solved = (length, least_overflow(arena.rules, length, arena.stop)?);
        }
        let mut snapshot = self.tabular.step(arena, Fitness { discarded: 1.0, ..Fitness::default() })?;
        snapshot.columns.insert(0, snapshot.members[0].fitness);
        Ok(Snapshot { benchmark: self.solved.1.map(|rows| ("exact optimum", rows)), ..snapshot })
    }
}
