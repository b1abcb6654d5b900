//! Players that look their values up.

mod encoding;
mod entries;
mod packed;
mod pictures;
mod rewards;
mod sliding;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use encoding::Encoding;
pub use entries::{Address, Entry, Table};
use packed::Packed;
pub use rewards::{Basis, Rewards};
pub use sliding::{SlidingTable, Verdict, WINDOWS, Weights};

use super::{Candidate, Player, first_best, require_placements};
use crate::{
    base::{Result, Stop, names::Choice},
    choices,
    diagram::Diagram,
    game::{Cap, Game, MAX_PIECE_SIZE, Move, Placement, Pose, Rules, WIDTHS},
    require,
};

choices! {
    /// What a table holds a value for.
    pub enum Values as "values" {
        /// V(s'): the state that a move leads to.
        Afterstates = "afterstates",
        /// Q(s, a): a state, and a shape dropped in a column.
        Actions = "actions",
        /// Q(s, s'): a state, and the state that a move leads to.
        Transitions = "transitions",
    }
}

/// How a move is turned into an address in the table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    pub width: u8,
    pub state: Encoding,
    /// Whether mirror images share the smaller of their two addresses.
    pub mirror: bool,
    pub values: Values,
}

impl Layout {
    pub fn check(&self, rules: &Rules) -> Result<()> {
        require_placements(rules)?;
        require!(WIDTHS.contains(&self.width.into()), "no well is {} wide", self.width);
        require!(self.width == rules.width, "the table is for a well {} wide, not {}", self.width, rules.width);
        if let Encoding::Well { height } = self.state {
            let actual = rules.empty_well().height();
            require!(usize::from(height) == actual, "the table is for a well {height} high, not {actual}");
        }
        self.state.states(self.width.into()).map(drop)
    }

    /// From the [`Self::facings`] of the states on either side of a move.
    #[inline(always)]
    fn address(&self, rules: &Rules, pose: Pose, before: [u32; 2], after: [u32; 2]) -> Address {
        let plain = self.address_facing(rules, pose, before[0], after[0], false);
        if self.mirror { plain.min(self.address_facing(rules, pose, before[1], after[1], true)) } else { plain }
    }

    #[inline(always)]
    fn address_facing(&self, rules: &Rules, pose: Pose, before: u32, after: u32, flipped: bool) -> Address {
        match self.values {
            Values::Afterstates => Address::new(after, 0),
            Values::Transitions => Address::new(before, after),
            // Named by its cells, a drop has a mirror image even where that is another piece.
            Values::Actions => {
                let shape = rules.shape(pose);
                let column = if flipped { self.width - shape.width - pose.column } else { pose.column };
                let cells = encoding::pack(shape.rows(), shape.width.into(), flipped);
                let form = cells * MAX_PIECE_SIZE as u32 + u32::from(shape.width - 1);
                Address::new(before, form << 4 | u32::from(column))
            }
        }
    }

    /// A state as it stands and, if that matters, flipped.
    #[inline(always)]
    fn facings(&self, state: impl Fn(bool) -> u32) -> [u32; 2] {
        [state(false), if self.mirror { state(true) } else { 0 }]
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.state {
            Encoding::Well { height } => format!("wells {height} high and"),
            Encoding::Contour => "contours".into(),
            Encoding::TopRows { rows } => format!("{rows} top rows"),
        };
        let mirrored = if self.mirror { "mirrored " } else { "" };
        write!(f, "{mirrored}{} of {state} {} wide", self.values.name(), self.width)
    }
}

/// A placement on offer, as a table sees it.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub placement: Placement,
    pub address: Address,
    pub reward: f32,
    /// What the player chooses by: reward + γ V(s'), or Q.
    pub worth: f32,
}

/// Takes the placement that its table promises most for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TablePlayer {
    pub layout: Layout,
    pub rewards: Rewards,
    pub discount: f32,
    pub table: Table,
}

impl TablePlayer {
    /// Fills `prospects` with every placement on offer.
    pub fn survey(&self, rules: &Rules, game: &Game, prospects: &mut Vec<Prospect>) {
        prospects.clear();
        let Self { layout, rewards, .. } = self;
        let before = layout.facings(|flipped| layout.state.state(&game.well, flipped));
        let only_bits_matter = matches!(layout.state, Encoding::Well { .. }) && rewards.ignore_the_stack();
        if only_bits_matter && let Some(packed) = Packed::new(rules, game) {
            return packed.for_each_drop(rules, game.piece(), |pose, after, landing| {
                let address = layout.address(rules, pose, before, layout.facings(|flipped| after.state(flipped)));
                prospects.push(self.prospect(Placement::new(pose, false), address, rewards.for_rows(landing)));
            });
        }
        game.for_each_placement(rules, |placement| {
            let mut after = game.well;
            let landing = rules.land(&mut after, placement.pose);
            let states = layout.facings(|flipped| layout.state.state(&after, flipped));
            let reward = rewards.for_rows(landing) + rewards.for_stack(&game.well, &after);
            prospects.push(self.prospect(placement, layout.address(rules, placement.pose, before, states), reward));
        });
    }

    #[inline(always)]
    fn prospect(&self, placement: Placement, address: Address, reward: f32) -> Prospect {
        let value = self.table.get(address).value;
        let worth = if self.layout.values == Values::Afterstates { reward + self.discount * value } else { value };
        Prospect { placement, address, reward, worth }
    }
}

impl From<&Prospect> for Candidate {
    fn from(prospect: &Prospect) -> Self {
        Self { choice: Move::Place(prospect.placement), value: prospect.worth }
    }
}

#[typetag::serde(name = "table")]
impl Player for TablePlayer {
    fn check(&self, rules: &Rules) -> Result<()> {
        require!((0.0..=1.0).contains(&self.discount), "the discount must be from 0 to 1");
        require!(self.rewards.are_finite(), "every reward must be a finite number");
        self.layout.check(rules)?;
        self.table.check()
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let mut prospects = Vec::new();
        self.survey(rules, game, &mut prospects);
        prospects.iter().map(Candidate::from).collect()
    }

    fn play(&self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        let mut prospects = Vec::new();
        while !cap.ends(game) && !stop.requested() {
            self.survey(rules, game, &mut prospects);
            game.play(rules, first_best(prospects.iter().map(Candidate::from)).choice);
        }
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        pictures::of_table(self, rules, game, choice)
    }
}
