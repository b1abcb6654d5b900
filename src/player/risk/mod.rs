//! A player that takes the drop after which it is least likely to lose.

pub mod afterstate;
mod judge;
mod pictures;

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, prelude::*};
use serde::{Deserialize, Serialize};

pub use judge::{Judge, Listed};

use super::{Candidate, Player, Prospect, deep};
use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    dispatch,
    features::Outcome,
    game::{Cap, Game, Move, Movement, Overflow, Placement, Pose, Rules, Well},
    net::deep::{Batch, Network, Pass, Quantised},
    require,
};
use afterstate::{COUNTED, UNIT};

/// The weights of `landing_height`, of `eroded_cells`, and of each of [`COUNTED`].
pub type Scout = [f32; 2 + COUNTED.len()];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Risk {
    scout: Scout,
    /// The network weighs the drops that the scout puts within this much of its best.
    pub margin: f32,
    network: Arc<Network>,
    #[serde(skip)]
    quantised: OnceLock<Quantised>,
}

impl Risk {
    pub fn new(scout: Scout, margin: f32, network: Arc<Network>) -> Self {
        Self { scout, margin, network, quantised: OnceLock::new() }
    }

    pub fn require_rules(rules: &Rules) -> Result<()> {
        require!(
            rules.movement == Movement::Drop && !rules.hold && rules.overflow != Overflow::Discard,
            "a risk network needs rules with \"drop\" movement, no hold, and games that can be lost, unlike `{}`",
            rules.name
        );
        Ok(())
    }

    #[inline]
    pub fn quantised(&self) -> &Quantised {
        self.quantised.get_or_init(|| Quantised::new(&self.network, COUNTED.len(), UNIT))
    }

    /// The drops on the shortlist, and `also` that one, in the order offered and with their risks.
    fn weigh(&self, rules: &Rules, well: &Well, piece: u8, also: Option<Pose>) -> Vec<(Listed, f32)> {
        dispatch!(Level::new(), simd => {
            let (mut judge, mut weighed) = (Judge::new(simd, self, rules), Vec::new());
            judge.shortlist(well, piece, self.margin);
            let mut listed = judge.listed().to_vec();
            if also.is_some_and(|pose| listed.iter().all(|drop| drop.pose != pose)) {
                judge.shortlist(well, piece, f32::INFINITY);
                listed.extend(judge.listed().iter().filter(|drop| Some(drop.pose) == also));
            }
            for drop in listed {
                weighed.push((drop, judge.risk(well, drop)));
            }
            weighed
        })
    }

    #[inline(always)]
    fn safest_move<S: Simd>(&self, judge: &mut Judge<S>, game: &Game) -> Move {
        judge.shortlist(&game.well, game.piece(), self.margin);
        let drop = match judge.unrivalled() {
            Some(only) => only,
            None => judge.safest(&game.well).expect("a game that is on offers a move").0,
        };
        Move::Place(Placement::new(drop.pose, false))
    }
}

#[typetag::serde(name = "risk")]
impl Player for Risk {
    fn check(&self, rules: &Rules) -> Result<()> {
        Self::require_rules(rules)?;
        require!(self.scout.iter().all(|weight| weight.abs() <= 1e6), "the scout's weights must be within ±1,000,000");
        require!(self.margin >= 0.0, "the margin must be 0 or more");
        require!(self.network.is_finite(), "every weight must be a finite number");
        let (layout, well) = (self.network.layout(), rules.empty_well());
        require!(
            (layout.width, layout.height) == (well.width(), well.height()),
            "this player was made for a well of {}x{}, not {}x{}; give it rules of its own size",
            layout.width,
            layout.height,
            well.width(),
            well.height()
        );
        let hidden = &layout.layers[..layout.layers.len() - 1];
        require!(
            !hidden.is_empty() && *layout == afterstate::layout(&well, hidden),
            "a risk network has {} inputs, no convolutions, a hidden layer or more, and one output",
            afterstate::layout(&well, hidden).inputs
        );
        Ok(())
    }

    /// A value is a risk with its sign turned. Drops off the shortlist are left out.
    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let candidate = |(drop, risk): (Listed, f32)| Candidate {
            choice: Move::Place(Placement::new(drop.pose, false)),
            value: -risk,
        };
        self.weigh(rules, &game.well, game.piece(), None).into_iter().map(candidate).collect()
    }

    /// The chances are averaged, not their logarithms, and the deeper view replaces the first.
    fn foresee(&self, _: f32, prospects: &[Prospect]) -> f32 {
        let chance = |next: &Prospect| f64::from(next.chance) * f64::from(-next.value.unwrap_or(0.0).max(0.0)).exp();
        -prospects.iter().map(chance).sum::<f64>().max(f64::MIN_POSITIVE).ln() as f32
    }

    fn play(&self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        dispatch!(Level::new(), simd => {
            let mut judge = Judge::new(simd, self, rules);
            while !cap.ends(game) && !stop.requested() {
                let choice = self.safest_move(&mut judge, game);
                game.play(rules, choice);
            }
        });
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let chosen = choice.pose(game);
        let mut weighed = self.weigh(rules, &game.well, chosen.piece, Some(chosen));
        weighed.sort_by(|one, other| one.1.total_cmp(&other.1));
        let Some((drop, _)) = weighed.iter().find(|(drop, _)| drop.pose == chosen) else { return Diagram::Nothing };
        let (mut batch, mut pass) = (Batch::default(), Pass::default());
        afterstate::write(&Outcome::new(rules, &game.well, chosen).well, drop.counts, &mut batch);
        self.network.forward(&batch, &mut pass);

        let drops: Vec<_> = weighed.iter().map(|(drop, risk)| (drop.pose, *risk)).collect();
        let drops = pictures::drops(rules, &game.well, &drops, chosen);
        Diagram::Across(vec![(3.2, drops), (1.0, deep::hidden_layers(&self.network, &pass))])
    }

    fn history(&self, rules: &Rules, recent: &dyn Fn(usize) -> Vec<(Game, Move)>) -> Option<Diagram> {
        let risk = |(game, choice): (Game, Move)| {
            let pose = choice.pose(&game);
            let weighed = self.weigh(rules, &game.well, pose.piece, Some(pose));
            Some(weighed.iter().find(|(drop, _)| drop.pose == pose)?.1)
        };
        Some(pictures::over_time(recent(pictures::SPAN).into_iter().filter_map(risk).collect()))
    }

    fn safetensors(&self) -> Option<Vec<u8>> {
        Some(Network::safetensors(&[&self.network]))
    }
}
