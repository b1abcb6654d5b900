//! Players that look their values up.

mod diagrams;
mod encoding;
mod entries;
mod packed;
mod sliding;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use diagrams::picture_of_state;
pub use encoding::Encoding;
pub use entries::{Address, Table, TableEntry};
use packed::Packed;
pub use sliding::{Penalties, SlidingTable, Verdict, WINDOWS};

use super::{Candidate, Inspectable, Player, Reason, Rewards, Thinker, first_best, require_placements, rewards};
use crate::{
    base::{Result, names::Choice},
    choices,
    diagram::Diagram,
    game::{Game, MAX_PIECE_SIZE, Move, Placement, Pose, Rules, WIDTHS},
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
pub struct Addressing {
    pub width: u8,
    pub state: Encoding,
    /// Whether mirror images share the smaller of their two addresses.
    pub mirror: bool,
    pub values: Values,
}

impl Addressing {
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

impl fmt::Display for Addressing {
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
pub struct TableMove {
    pub placement: Placement,
    pub address: Address,
    pub reward: f32,
    /// What the player chooses by: reward + γ V(s'), or Q.
    pub value: f32,
}

/// Takes the placement that its table promises most for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TablePlayer {
    #[serde(rename = "layout")]
    pub addressing: Addressing,
    #[serde(with = "rewards::as_table")]
    pub rewards: Rewards,
    pub discount: f32,
    pub table: Table,
}

impl TablePlayer {
    /// Fills `actions` with every placement on offer.
    pub fn list_actions(&self, rules: &Rules, game: &Game, actions: &mut Vec<TableMove>) {
        actions.clear();
        let Self { addressing, rewards, .. } = self;
        let before = addressing.facings(|flipped| addressing.state.state(&game.well, flipped));
        let only_bits_matter = matches!(addressing.state, Encoding::Well { .. }) && rewards.ignore_the_stack();
        if only_bits_matter && let Some(packed) = Packed::new(rules, game) {
            return packed.for_each_drop(rules, game.piece(), |pose, after, landing| {
                let address =
                    addressing.address(rules, pose, before, addressing.facings(|flipped| after.state(flipped)));
                actions.push(self.action(Placement::new(pose, false), address, rewards.for_rows(landing)));
            });
        }
        game.for_each_placement(rules, |placement| {
            let mut after = game.well;
            let landing = rules.land(&mut after, placement.pose);
            let states = addressing.facings(|flipped| addressing.state.state(&after, flipped));
            let reward = rewards.for_rows(landing) + rewards.for_stack(&game.well, &after);
            actions.push(self.action(placement, addressing.address(rules, placement.pose, before, states), reward));
        });
    }

    #[inline(always)]
    fn action(&self, placement: Placement, address: Address, reward: f32) -> TableMove {
        let stored = self.table.get(address).value;
        let value =
            if self.addressing.values == Values::Afterstates { reward + self.discount * stored } else { stored };
        TableMove { placement, address, reward, value }
    }
}

impl From<&TableMove> for Candidate {
    fn from(action: &TableMove) -> Self {
        Self { choice: Move::Place(action.placement), value: action.value }
    }
}

#[typetag::serde(name = "table")]
impl Player for TablePlayer {
    fn check(&self, rules: &Rules) -> Result<()> {
        require!((0.0..=1.0).contains(&self.discount), "the discount must be from 0 to 1");
        require!(self.rewards.is_finite(), "every reward must be a finite number");
        self.addressing.check(rules)?;
        self.table.check()
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let mut actions = Vec::new();
        self.list_actions(rules, game, &mut actions);
        actions.iter().map(Candidate::from).collect()
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        let mut actions = Vec::new();
        Box::new(move |game: &Game| {
            self.list_actions(rules, game, &mut actions);
            first_best(actions.iter().map(Candidate::from))
        })
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Inspectable for TablePlayer {
    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let mut actions = Vec::new();
        self.list_actions(rules, game, &mut actions);
        let found = pair.map(|it| actions.iter().find(|action| Move::Place(action.placement) == it.choice));
        let [Some(one), Some(other)] = found else { return Vec::new() };
        if self.addressing.values != Values::Afterstates {
            return vec![Reason::term(
                "the table",
                "What this move has led to before, its reward included.",
                [one.value, other.value],
            )];
        }
        vec![
            Reason::term("reward now", "What the move itself earns or costs.", [one.reward, other.reward]),
            Reason::term(
                "the table",
                "What the state that the move leaves has led to before, discounted.",
                [one, other].map(|it| it.value - it.reward),
            ),
        ]
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        diagrams::of_table(self, rules, game, choice)
    }
}
