//! A player for rules that count frames. It values a well by the points still to come, for each piece that may be next.

mod evaluator;
mod inputs;
mod view;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use evaluator::{MaxoutEvaluator, Position};
pub use inputs::Stage;

use super::{Beam, Candidate, Inspectable, Player, Thinker, first_best, patterns, search::Searcher};
use crate::{
    base::{Result, Stop},
    game::{Game, Hands, Rules, Timing},
    net::deep::{Network, OUTPUTS, Quantised},
    require,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Maxout {
    pub search: Beam,
    pub discount: f32,
    /// How much it is still nudged towards fours and an open right column. 0 is not at all.
    #[serde(default)]
    pub hint: f32,
    /// It plays by the one whose hands are most like those of the rules.
    pub styles: Vec<Style>,
}

/// What was learned with one pair of hands.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Style {
    pub hands: Hands,
    pub timing: Timing,
    /// The points usually still to come, at each number of lines before the last. Values are counted from this.
    pub baseline: Vec<f32>,
    pub network: Arc<Network>,
    #[serde(skip)]
    pub quantised: OnceLock<Quantised>,
}

impl Style {
    fn quantised(&self) -> &Quantised {
        self.quantised.get_or_init(|| Quantised::new(&self.network, patterns::COUNTS, patterns::UNIT))
    }

    fn check(&self, rules: &Rules) -> Result<()> {
        self.timing.check()?;
        require!(self.timing.last_line == Some(self.baseline.len() as u64), "the baseline needs a value for each line");
        require!(
            self.network.is_finite() && self.baseline.iter().all(|points| points.is_finite()),
            "every weight must be a finite number"
        );
        let architecture = self.network.architecture();
        let hidden = &architecture.layers[..architecture.layers.len() - 1];
        require!(
            !hidden.is_empty() && *architecture == Stage::at(&self.timing, 0).architecture(rules, hidden),
            "this player's network was made for other pieces, or for a well of {}x{}",
            architecture.width,
            architecture.height
        );
        Ok(())
    }
}

impl Maxout {
    pub fn require_rules(rules: &Rules) -> Result<()> {
        require!(
            rules.counts_frames(),
            "this player builds for what its hands can reach, so it needs rules such as `nes`, not `{}`",
            rules.name
        );
        require!(rules.pieces.len() <= OUTPUTS, "this player knows at most {OUTPUTS} pieces");
        Ok(())
    }

    pub fn style_for(&self, rules: &Rules) -> &Style {
        let distance = |style: &&Style| {
            let interval = style.hands.interval(&style.timing).abs_diff(rules.hands.interval(&rules.timing));
            (interval, style.hands.reaction.abs_diff(rules.hands.reaction))
        };
        self.styles.iter().min_by_key(distance).expect("the player has been checked")
    }

    fn searcher<'a>(&'a self, rules: &'a Rules, beam: Beam) -> Searcher<MaxoutEvaluator<'a>> {
        Searcher { beam, evaluator: MaxoutEvaluator::new(self, rules) }
    }
}

impl Searcher<MaxoutEvaluator<'_>> {
    /// With a reaction time, it settles on its first keys over every piece that may be next, and only then looks.
    fn moves(&mut self, game: &Game) -> Vec<Candidate> {
        let rules = self.evaluator.rules;
        let next = game.previews(rules).next();
        let mut given = |next: Option<u8>| {
            self.evaluator.next = next;
            self.candidates(game, &Stop::default())
        };
        let Some(next) = next.filter(|_| rules.hands.reaction > 0) else { return given(next) };
        let each: Vec<_> = (0..rules.pieces.len() as u8).map(|piece| given(Some(piece))).collect();
        self.evaluator.react(game, &each, next)
    }
}

#[typetag::serde(name = "maxout")]
impl Player for Maxout {
    fn check(&self, rules: &Rules) -> Result<()> {
        Self::require_rules(rules)?;
        self.search.check()?;
        require!(self.search.depth <= 2, "this player searches no further than the next piece: a depth of 2");
        require!((0.0..=1.0).contains(&self.discount) && self.hint.is_finite(), "the discount must be from 0 to 1");
        require!(!self.styles.is_empty(), "this player needs at least one of styles");
        self.style_for(rules).check(rules)
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        self.searcher(rules, self.search).moves(game)
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        let mut searcher = self.searcher(rules, self.search);
        Box::new(move |game: &Game| first_best(searcher.moves(game)))
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}
