//! A run's individuals as games to watch, for the window and for films.

use crate::{
    base::{Result, Stop, names, numbers},
    game::Game,
    lab::{
        Leader, RunRecord,
        lineage::{Lineage, Milestone, MilestoneKind},
    },
    learn::{GameRecord, Stream},
    play::{Actor, Playback},
    player::{GrownNetwork, Player},
};

/// Structure counts as new for about this many steps.
const GROWING_STEPS: u64 = 10;

impl RunRecord {
    /// "Generation 12".
    pub fn step_title(&self, step: u64) -> String {
        format!("{} {}", names::title(self.experiment.method.step), numbers::count(step))
    }

    /// "Rank 3 of generation 12". Rank 0 is the leader.
    pub fn rank_title(&self, step: u64, rank: u32) -> String {
        let who = if rank == 0 { "Leader".into() } else { format!("Rank {}", numbers::count(u64::from(rank) + 1)) };
        if step == 0 {
            "The first ancestor".into()
        } else {
            format!("{who} of {}", self.step_title(step).to_lowercase())
        }
    }

    /// If `player` grows its own shape: a name for the links that an earlier leader lacked, and their genes.
    pub fn growth(&self, step: u64, player: &dyn Player) -> Option<(String, Vec<usize>)> {
        player.downcast::<GrownNetwork>()?;
        let earlier =
            self.progress.leaders.nearest(step.saturating_sub(GROWING_STEPS)).filter(|leader| leader.step < step)?;
        let known = earlier.individual.player.gene_names(&self.experiment.rules);
        let names = player.gene_names(&self.experiment.rules);
        let new = (0..names.len()).filter(|&gene| !known.contains(&names[gene]));
        Some((format!("new since {}", self.step_title(earlier.step).to_lowercase()), new.collect()))
    }

    /// The individual of a milestone with its game put first, and the pieces that it had placed just before the event.
    pub fn moment(&self, lineage: &Lineage, milestone: &Milestone, stop: &Stop) -> Result<(Leader, u64)> {
        let mut shown = lineage.individual(self, milestone.place(), stop)?;
        let Some(seed) = milestone.game else { return Ok((shown, 0)) };
        let judging = shown.judging;
        let rules = self.experiment.rules_of(&judging);
        let player = shown.individual.player.clone();
        let mut thinker = player.thinker(&rules);
        let mut game = Game::new(&rules, seed);
        let has_happened = |game: &Game| match milestone.kind {
            MilestoneKind::FirstFour => game.tally.fours > 0,
            MilestoneKind::FirstLine | MilestoneKind::Record => game.tally.lines >= milestone.value as u64,
            _ => true,
        };
        while !has_happened(&game) && !judging.cap.ends(&game) {
            stop.check()?;
            game.play(&rules, thinker.best(&game).choice);
        }
        let before = game.tally.pieces.saturating_sub(1);
        thinker.play(&rules, &mut game, judging.cap, stop);
        stop.check()?;
        let games = &mut shown.individual.games;
        games.retain(|other| other.seed != seed);
        games.insert(0, GameRecord::of(&game, &judging));
        Ok((shown, before))
    }

    /// An individual in one of the games that earned its fitness or, past the last of those, in a new one.
    pub fn actor(&self, title: String, Leader { individual, judging, step, .. }: &Leader, game: usize) -> Actor {
        let rules = &self.experiment.rules_of(judging);
        let player = individual.player.clone();
        let playback = match individual.games.get(game) {
            Some(&record) => Playback::of_record(rules, player, *judging, record),
            None => {
                let seed = Stream::Watching.of(self.seed()).child(*step).child(game as u64);
                Playback::fresh(rules, player, seed).judged_by(*judging)
            }
        };
        Actor::new(title, playback)
    }
}
