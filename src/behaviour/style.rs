//! A player's style, as it is seen in whole games.

use crate::{
    base::{Result, Seed, Stop},
    choices,
    game::{Cap, Game, Rules},
    player::{Player, Thinker},
};

/// The well is looked at after every so many pieces.
const GLANCE_EVERY: u64 = 5;

choices! {
    pub enum Trait as "style" {
        StackHeight = "stack_height",
        Fours = "share_of_fours",
        Holes = "holes_tolerated",
        Side = "favoured_side",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayingStyle {
    /// In rows, on average.
    pub stack_height: f32,
    /// Of its lines.
    pub share_of_fours: f32,
    /// In the well, on average.
    pub holes: f32,
    /// From -1, with all on the left, to +1.
    pub side: f32,
}

/// Plays games, and sums what it sees of them.
#[derive(Default)]
pub struct StyleMeter {
    glances: f32,
    height: f32,
    holes: f32,
    left: f32,
    right: f32,
    lines: u64,
    fours: u64,
}

impl StyleMeter {
    pub fn play(
        &mut self,
        thinker: &mut dyn Thinker,
        rules: &Rules,
        seed: Seed,
        cap: Cap,
        stop: &Stop,
    ) -> Result<Game> {
        let mut game = Game::new(rules, seed);
        while !cap.ends(&game) {
            let pieces = cap.pieces.min(game.tally.pieces + GLANCE_EVERY);
            thinker.play(rules, &mut game, Cap { pieces, ..cap }, stop);
            stop.check()?;
            let [left, right] = game.well.halves();
            self.glances += 1.0;
            self.height += game.well.top() as f32;
            self.holes += game.well.holes() as f32;
            self.left += left as f32;
            self.right += right as f32;
        }
        self.lines += game.tally.lines;
        self.fours += game.tally.fours;
        Ok(game)
    }

    pub fn style(&self) -> PlayingStyle {
        let glances = self.glances.max(1.0);
        PlayingStyle {
            stack_height: self.height / glances,
            share_of_fours: 4.0 * self.fours as f32 / self.lines.max(1) as f32,
            holes: self.holes / glances,
            side: (self.right - self.left) / (self.right + self.left).max(1.0),
        }
    }
}

impl PlayingStyle {
    /// In fixed games, until about this many pieces have been placed.
    pub fn measure(player: &dyn Player, rules: &Rules, pieces: u64, stop: &Stop) -> Result<Self> {
        let mut meter = StyleMeter::default();
        let mut thinker = player.thinker(rules);
        let mut placed = 0;
        for number in 0.. {
            placed +=
                meter.play(&mut *thinker, rules, Seed(number), Cap::pieces(pieces / 4), stop)?.tally.pieces.max(1);
            if placed >= pieces {
                break;
            }
        }
        player.fault().map(|()| meter.style())
    }

    pub fn of(self, style: Trait) -> f32 {
        match style {
            Trait::StackHeight => self.stack_height,
            Trait::Fours => self.share_of_fours,
            Trait::Holes => self.holes,
            Trait::Side => self.side,
        }
    }

    pub fn says(self) -> Vec<String> {
        let stack =
            format!("Its stack is usually {:.0} rows high, with {:.0} holes in it.", self.stack_height, self.holes);
        let stack =
            stack.replace(" 1 rows", " 1 row").replace(" 1 holes", " 1 hole").replace(" 0 holes", " hardly a hole");
        let fours = (self.share_of_fours >= 0.05)
            .then(|| format!("{:.0} % of its lines go four at once.", 100.0 * self.share_of_fours));
        let side = (self.side.abs() >= 0.2)
            .then(|| format!("It favours the {}.", if self.side < 0.0 { "left" } else { "right" }));
        [stack].into_iter().chain(fours).chain(side).collect()
    }
}
