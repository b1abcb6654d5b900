//! Donald Carr's way to play a wide well with the table of a narrow one.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{
    Address, Encoding, TableEntry, TablePlayer, diagrams,
    encoding::{contour, heights_of},
};
use crate::{
    base::Result,
    choices,
    diagram::Diagram,
    game::{Game, Move, Pose, Rules, Well},
    player::{Candidate, Inspectable, Player, Reason, Thinker, first_best, require_placements, rewards::new_holes},
    require,
};

/// The widths that a window can have.
pub const WINDOWS: RangeInclusive<usize> = 3..=6;

choices! {
    /// How the windows' values for a drop are combined.
    pub enum Verdict as "verdict" {
        /// The change in value, summed over all windows.
        Change = "change",
        /// The best value among the windows that hold the piece.
        Best = "best",
        /// The mean value of those windows.
        Mean = "mean",
    }
}

/// The price of what no window can see.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Penalties {
    /// For each new hole.
    pub holes: f32,
    /// For each unit that the sum of the squared column heights grows by.
    pub towers: f32,
}

/// Slides a table of contour values across the well.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SlidingTable {
    /// In columns.
    pub window: usize,
    pub verdict: Verdict,
    pub weights: Penalties,
    /// One for each contour that the window can hold.
    pub values: Vec<f32>,
    pub visits: Vec<u32>,
}

/// The three parts of a drop's value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    pub windows: f32,
    pub holes: f32,
    pub towers: f32,
}

impl SlidingTable {
    /// From a table of contour afterstates, learned in a well as wide as the window.
    pub fn new(narrow: &TablePlayer, verdict: Verdict, weights: Penalties) -> Result<Self> {
        let window = usize::from(narrow.addressing.width);
        let entry = |state: u32| {
            let flipped = contour(heights_of(state, window).iter().rev());
            let state = if narrow.addressing.mirror { state.min(flipped) } else { state };
            let TableEntry { value, visits } = narrow.table.get(Address::new(state, 0));
            (value, visits)
        };
        let (values, visits) = (0..Encoding::Contour.states(window)? as u32).map(entry).unzip();
        Ok(Self { window, verdict, weights, values, visits })
    }

    /// Whether a window this wide fits the well and holds every piece.
    pub fn check_window(window: usize, rules: &Rules) -> Result<()> {
        require_placements(rules)?;
        require!(WINDOWS.contains(&window), "the window must be {} to {} wide", WINDOWS.start(), WINDOWS.end());
        require!(window <= rules.width.into(), "a window of {window} is wider than the well's {}", rules.width);
        for piece in (0..rules.pieces.len() as u8).map(|piece| rules.piece(piece)) {
            let held = piece.shapes.iter().all(|shape| usize::from(shape.width) <= window);
            require!(held, "a window of {window} cannot hold piece {}", piece.letter);
        }
        Ok(())
    }

    /// The value of the window whose leftmost column is `left`.
    #[inline(always)]
    pub(super) fn value_at(&self, well: &Well, left: usize) -> f32 {
        self.values[contour(&well.heights()[left..left + self.window]) as usize]
    }

    /// The leftmost columns of the windows that have a say on a drop.
    #[inline(always)]
    pub(super) fn windows_that_count(&self, rules: &Rules, pose: Pose) -> Range<usize> {
        let column = usize::from(pose.column);
        let all = usize::from(rules.width) + 1 - self.window;
        let right = column + usize::from(rules.shape(pose).width);
        match self.verdict {
            Verdict::Change => 0..all,
            Verdict::Best | Verdict::Mean => right.saturating_sub(self.window)..all.min(column + 1),
        }
    }

    /// Gives the terms of any drop into `before`.
    #[inline(always)]
    pub(super) fn terms_for<'a>(&'a self, rules: &'a Rules, before: &'a Well) -> impl Fn(Pose) -> Terms + 'a {
        let towers = |well: &Well| well.padded_heights().iter().map(|&height| i32::from(height).pow(2)).sum::<i32>();
        let standing: f32 = (0..=before.width() - self.window).map(|left| self.value_at(before, left)).sum();
        let old_towers = towers(before);
        move |pose| {
            let mut after = *before;
            rules.land(&mut after, pose);
            let windows_that_count = self.windows_that_count(rules, pose);
            let opinions = windows_that_count.clone().map(|left| self.value_at(&after, left));
            Terms {
                windows: match self.verdict {
                    Verdict::Change => opinions.sum::<f32>() - standing,
                    Verdict::Best => opinions.fold(f32::MIN, f32::max),
                    Verdict::Mean => opinions.sum::<f32>() / windows_that_count.len() as f32,
                },
                holes: -self.weights.holes * new_holes(before, &after) as f32,
                towers: -self.weights.towers * (towers(&after) - old_towers) as f32,
            }
        }
    }

    fn weigh(&self, rules: &Rules, game: &Game, candidates: &mut Vec<Candidate>) {
        let terms_for = self.terms_for(rules, &game.well);
        game.for_each_placement(rules, |placement| {
            let Terms { windows, holes, towers } = terms_for(placement.pose);
            candidates.push(Candidate { choice: Move::Place(placement), value: windows + holes + towers });
        });
    }
}

#[typetag::serde(name = "sliding_table")]
impl Player for SlidingTable {
    fn check(&self, rules: &Rules) -> Result<()> {
        Self::check_window(self.window, rules)?;
        let contours = Encoding::Contour.states(self.window)? as usize;
        require!(
            self.values.len() == contours && self.visits.len() == contours,
            "a window of {} needs {contours} values and as many visits",
            self.window
        );
        let mut numbers = self.values.iter().chain([&self.weights.holes, &self.weights.towers]);
        require!(numbers.all(|number| number.is_finite()), "every value and weight must be a finite number");
        Ok(())
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        self.weigh(rules, game, &mut candidates);
        candidates
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        let mut candidates = Vec::new();
        Box::new(move |game: &Game| {
            self.weigh(rules, game, &mut candidates);
            first_best(candidates.drain(..))
        })
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Inspectable for SlidingTable {
    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let terms_for = self.terms_for(rules, &game.well);
        let terms = pair.map(|it| terms_for(it.choice.pose(game)));
        vec![
            Reason::term(
                "windows",
                "What the table says of the surface under each window.",
                terms.map(|it| it.windows),
            ),
            Reason::term("new holes", "The price of the holes that the move makes.", terms.map(|it| it.holes)),
            Reason::term("towers", "The price of making high columns higher.", terms.map(|it| it.towers)),
        ]
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        diagrams::of_sliding(self, rules, game, choice.pose(game))
    }
}
