//! One table that learns from its own games: Melax's, Carr's and Maltris's learners are its presets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    episodes::Episodes,
    optimum::least_overflow,
    settings::{self, *},
    update::{TableUpdate, Updater},
};
use crate::{
    base::{Error, Result},
    diagram::Diagram,
    game::{Cap, Ending, Movement, Overflow, Rules},
    learn::{Arena, CutOffs, Judging, Learner, Snapshot, StepKind, Stream, reinforce::exploration::Exploration},
    player::{
        Player, Rewards,
        table::{Table, TablePlayer},
    },
    require,
    settings::{Declaration, Settings},
};

/// A table judged by the lines that it clears.
#[derive(Clone, Serialize, Deserialize)]
pub struct LineTable {
    player: Arc<TablePlayer>,
    /// The games played so far.
    games: u64,
    #[serde(default)]
    update: Option<TableUpdate>,
}

impl LineTable {
    fn run_episodes(&mut self, arena: &Arena, fitness: Rewards) -> Result<Snapshot> {
        let player = Arc::make_mut(&mut self.player);
        if let Some(saved) = arena.chosen_parents.last().and_then(|saved| saved.downcast::<TablePlayer>()) {
            player.table = saved.table.clone();
        }
        (player.rewards, player.discount) = (rewards(arena.settings), arena.get(&DISCOUNT) as f32);
        let judging = Judging { world: arena.world, ..Judging::new(Cap::pieces(arena.get(&MAX_PIECES)), fitness) };
        let exploration = Exploration::new(arena.settings);
        let greedy_every = arena.get(&GREEDY_EVERY);

        let mut episodes = Episodes::new(player, arena);
        let mut scores = Vec::new();
        let mut pieces = 0;
        arena.stop.begin("games", arena.get(&GAMES));
        for index in 0..arena.get(&GAMES) {
            self.games = self.games.wrapping_add(1);
            let exploration = if self.games.is_multiple_of(greedy_every) { Exploration::Greedy } else { exploration };
            let game = episodes.play(arena.rules, arena.seed(Stream::Games).child(index), judging.cap, exploration)?;
            arena.count(CutOffs::of(&game, judging.cap));
            scores.push(fitness.of(&game));
            pieces += game.tally.pieces;
            arena.stop.advance(1);
        }
        let columns = vec![episodes.updater.mean_error(), episodes.player.table.size() as f64];
        self.update = episodes.updater.largest;
        Ok(Snapshot {
            columns,
            view: self.view(),
            ..Snapshot::of_one(arena.step, self.player.clone(), judging, scores, pieces)
        })
    }
}

/// A table's settings, with these defaults for the reward for a line and for overflow.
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

impl Learner for LineTable {
    const NAME: &'static str = "table";
    const ABOUT: &'static str = "A table holds a value for each state, and the player takes the move that it promises most for. \
        After each move, the last value is nudged towards the reward plus the next value.";
    const STEP: &'static str = "round";
    const STEP_KIND: StepKind = StepKind::Practice;
    const MEASURE: &'static str = "lines";
    const COLUMNS: &'static [&'static str] = &["td_error", "entries"];

    fn settings() -> Vec<Declaration> {
        declarations(100.0, 0.0)
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        /// The learner's, the one that it is making, the champion's and those of past leaders.
        const COPIES: u64 = 24;
        /// Roughly the most drops that can be made in one state.
        const DROPS: u64 = 200;
        let addressing = settings::addressing(rules, settings);
        addressing.check(rules)?;
        let entries = addressing.state.states(rules.width.into())? * DROPS;
        Ok(entries.min(Table::MOST_ENTRIES as u64) * Table::ENTRY_BYTES as u64 * COPIES)
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        let saved: &TablePlayer = player
            .downcast()
            .ok_or_else(|| Error::Input(format!("a {} player has no table to go on from", player.typetag_name())))?;
        require!(step == 1, "a table has no parents; a new run can start from this one");
        let theirs = saved.addressing;
        let ours = addressing(rules, settings);
        require!(theirs == ours, "the player's table has {theirs}, but this run's has {ours}");
        Ok(())
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        let addressing = addressing(arena.rules, arena.settings);
        let rewards = rewards(arena.settings);
        let table = Table::new(arena.get(&INITIAL_VALUE) as f32);
        Self { player: Arc::new(TablePlayer { addressing, rewards, discount: 0.0, table }), games: 0, update: None }
    }

    fn view(&self) -> Diagram {
        self.update.map(|update| update.view(self.player.addressing)).unwrap_or_default()
    }

    fn is_sound(&self, rules: &Rules, _: &Settings) -> bool {
        self.player.addressing.check(rules).is_ok()
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        self.run_episodes(arena, Rewards { lines: 1.0, ..Rewards::default() })
    }
}

/// A table judged by the rows that it throws away, in a well that never ends the game.
#[derive(Clone, Serialize, Deserialize)]
pub struct OverflowTable {
    tabular: LineTable,
    /// The length of game that was last solved, and its optimum.
    solved: (u64, Option<f64>),
}

impl Learner for OverflowTable {
    const NAME: &'static str = "overflow-table";
    const ABOUT: &'static str = "A table holds a value for each state, and the player takes the move that it promises most for. \
        After each move, the last value is nudged towards the reward plus the next value.";
    const STEP: &'static str = "game";
    const STEP_KIND: StepKind = StepKind::Practice;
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
        LineTable::check(rules, settings)
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        LineTable::accepts_parent(player, step, rules, settings)
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        Self { tabular: LineTable::start(arena), solved: (0, None) }
    }

    fn view(&self) -> Diagram {
        self.tabular.view()
    }

    fn is_sound(&self, rules: &Rules, settings: &Settings) -> bool {
        self.tabular.is_sound(rules, settings)
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let length = arena.get(&MAX_PIECES).min(arena.rules.length.unwrap_or(u64::MAX));
        if self.solved.0 != length || arena.has_new_world() {
            self.solved = (length, least_overflow(arena.rules, length, arena.stop)?);
        }
        let mut snapshot = self.tabular.run_episodes(arena, Rewards { discarded: 1.0, ..Rewards::default() })?;
        snapshot.columns.insert(0, snapshot.individuals[0].fitness);
        Ok(Snapshot { benchmark: self.solved.1.map(|rows| ("exact optimum", rows)), ..snapshot })
    }
}
