//! A player that takes the drop after which it is least likely to lose.

pub mod afterstate;
mod diagrams;
mod evaluator;

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

pub use evaluator::{RiskEvaluator, Shortlisted};

use super::{Candidate, Inspectable, Player, Reason, RecentMoves, Thinker, deep, reasons, thinker::vectorized};
use crate::{
    base::{Result, names},
    diagram::Diagram,
    dispatch,
    features::{Afterstate, Feature},
    game::{Game, Move, Movement, Overflow, Pose, Rules, Well},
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
    /// A risk is the mean for the well and for its mirror image, whose errors partly cancel.
    #[serde(default)]
    pub both_ways: bool,
    network: Arc<Network>,
    #[serde(skip)]
    quantised: OnceLock<Quantised>,
}

impl Risk {
    pub fn new(scout: Scout, margin: f32, network: Arc<Network>) -> Self {
        Self { scout, margin, both_ways: false, network, quantised: OnceLock::new() }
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
    fn weigh(&self, rules: &Rules, well: &Well, piece: u8, also: Option<Pose>) -> Vec<(Shortlisted, f32)> {
        dispatch!(Level::new(), simd => {
            let mut evaluator = RiskEvaluator::new(simd, self, rules);
            let mut weighed = Vec::new();
            evaluator.shortlist(well, piece, self.margin);
            let mut listed = evaluator.listed().to_vec();
            if also.is_some_and(|pose| listed.iter().all(|drop| drop.pose != pose)) {
                evaluator.shortlist(well, piece, f32::INFINITY);
                listed.extend(evaluator.listed().iter().filter(|drop| Some(drop.pose) == also));
            }
            for drop in listed {
                weighed.push((drop, evaluator.risk(well, drop)));
            }
            weighed
        })
    }
}

#[typetag::serde(name = "risk")]
impl Player for Risk {
    fn check(&self, rules: &Rules) -> Result<()> {
        Self::require_rules(rules)?;
        require!(self.scout.iter().all(|weight| weight.abs() <= 1e6), "the scout's weights must be within ±1,000,000");
        require!(self.margin >= 0.0, "the margin must be 0 or more");
        require!(self.network.is_finite(), "every weight must be a finite number");
        let architecture = self.network.architecture();
        let well = rules.empty_well();
        require!(
            (architecture.width, architecture.height) == (well.width(), well.height()),
            "this player was made for a well of {}x{}, not {}x{}; give it rules of its own size",
            architecture.width,
            architecture.height,
            well.width(),
            well.height()
        );
        let hidden = &architecture.layers[..architecture.layers.len() - 1];
        require!(
            !hidden.is_empty() && *architecture == afterstate::architecture(&well, hidden),
            "a risk network has {} inputs, no convolutions, a hidden layer or more, and one output",
            afterstate::architecture(&well, hidden).inputs
        );
        Ok(())
    }

    /// A value is a risk with its sign turned. Drops off the shortlist are left out.
    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let candidate = |(drop, risk): (Shortlisted, f32)| Candidate { choice: drop.choice(), value: -risk };
        self.weigh(rules, &game.well, game.piece(), None).into_iter().map(candidate).collect()
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        dispatch!(Level::new(), simd => vectorized(simd, RiskEvaluator::new(simd, self, rules)))
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Inspectable for Risk {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let chosen = choice.pose(game);
        let mut weighed = self.weigh(rules, &game.well, chosen.piece, Some(chosen));
        weighed.sort_by(|one, other| one.1.total_cmp(&other.1));
        let Some((drop, _)) = weighed.iter().find(|(drop, _)| drop.pose == chosen) else { return Diagram::Nothing };
        let mut batch = Batch::default();
        let mut pass = Pass::default();
        afterstate::write(&Afterstate::new(rules, &game.well, chosen).well, drop.counts, &mut batch);
        self.network.forward(&batch, &mut pass);

        let drops: Vec<_> = weighed.iter().map(|(drop, risk)| (drop.pose, *risk)).collect();
        let drops = diagrams::drops(rules, &game.well, &drops, chosen);
        Diagram::Across(vec![(3.2, drops), (1.0, deep::hidden_layers(&self.network, &pass))])
    }

    fn features(&self) -> &[Feature] {
        &COUNTED
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let afterstates = pair.map(|it| Afterstate::new(rules, &game.well, it.choice.pose(game)));
        let of_side = |mirrored: bool| {
            let mut both = Batch::default();
            for after in &afterstates {
                let features = COUNTED.map(|feature| after.value(feature, 0) as u16);
                let well = if mirrored { after.well.mirrored() } else { after.well };
                afterstate::write(&well, afterstate::Counts::new(&well, features), &mut both);
            }
            reasons::of_runs(&self.network, &both, &afterstate::runs(&game.well), |risk| -risk[0])
        };
        let mut reasons = of_side(false);
        if self.both_ways {
            for (reason, mirrored) in reasons.iter_mut().zip(of_side(true)) {
                reason.share = reason.share.midpoint(mirrored.share);
            }
        }
        for (reason, feature) in reasons.iter_mut().zip(COUNTED) {
            reason.label = names::spoken(&reason.label);
            reason.feature = Some((feature, 0));
            reason.values = Some(afterstates.map(|after| after.value(feature, 0)));
        }
        Reason::with_rest(reasons, pair, "rounding", "It plays with its weights rounded to whole numbers, for speed.")
    }

    fn history(&self, rules: &Rules, recent: RecentMoves) -> Option<Diagram> {
        let risk = |(game, choice): (Game, Move)| {
            let pose = choice.pose(&game);
            let weighed = self.weigh(rules, &game.well, pose.piece, Some(pose));
            Some(weighed.iter().find(|(drop, _)| drop.pose == pose)?.1)
        };
        Some(diagrams::over_time(recent(diagrams::SPAN).into_iter().filter_map(risk).collect()))
    }

    fn networks(&self) -> Vec<&Network> {
        vec![&self.network]
    }
}
