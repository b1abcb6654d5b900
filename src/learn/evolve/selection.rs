use rand::{RngExt, distr::weighted::WeightedIndex};

use crate::{
    base::{Rng, maths},
    choices,
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    enum SelectionKind as "selection" {
        Proportional = "proportional",
        Top = "top",
        TopOrAnyone = "top-or-anyone",
        Tournament = "tournament",
 Chance = "chance" as "pure chance",
    }
}

const SELECTION: Setting<SelectionKind> = Setting::choice("selection", "proportional")
    .live_in(Category::Breeding)
    .titled("How parents are picked").help("How parents are drawn: by fitness, evenly among the top few, the same with a chance for anyone, as the best of a few picked at random, or by pure chance, which leaves only drift");
const TOP: Setting<usize> = Setting::size("top", 5, 1, 100_000)
    .slider(1.0, 50.0)
    .live_in(Category::Breeding)
    .titled("Fittest that may breed")
    .only_if(|settings| matches!(settings.get(&SELECTION), SelectionKind::Top | SelectionKind::TopOrAnyone))
    .help("Parents are drawn evenly from this many of the fittest");
const ANYONE_CHANCE: Setting<f64> = Setting::share("anyone_chance", 0.05)
    .live_in(Category::Breeding)
    .titled("Chance for anyone")
    .only_if(|settings| settings.get(&SELECTION) == SelectionKind::TopOrAnyone)
    .help("Under top-or-anyone, the chance that a parent is drawn from everyone");
const TOURNAMENT_SIZE: Setting<usize> = Setting::size("tournament_size", 3, 1, 1_000)
    .slider(1.0, 20.0)
    .live_in(Category::Breeding)
    .titled("Parent is fittest of").only_if(|settings| settings.get(&SELECTION) == SelectionKind::Tournament).help("The tournament size: each parent is the fittest of this many players, picked at random. At 1, fitness plays no part");

/// Draws parents from one ranked generation.
pub enum Selection {
    Proportional(WeightedIndex<f64>),
    Top { top: usize, anyone_chance: f64, everyone: usize },
    Tournament { size: usize, everyone: usize },
}

impl Selection {
    pub const SETTINGS: [Declaration; 4] =
        [SELECTION.declared(), TOP.declared(), ANYONE_CHANCE.declared(), TOURNAMENT_SIZE.declared()];

    /// `fitness` is sorted, best first.
    pub fn new(settings: &Settings, fitness: &[f64]) -> Self {
        let everyone = fitness.len();
        let top = |anyone_chance| Self::Top { top: settings.get(&TOP).min(everyone), anyone_chance, everyone };
        match settings.get(&SELECTION) {
            SelectionKind::Proportional => {
                // Shares cannot be negative, and if all are zero, all are equal.
                let floor = fitness[everyone - 1].min(0.0);
                WeightedIndex::new(fitness.iter().map(|fitness| fitness - floor))
                    .map_or(Self::evenly(everyone), Self::Proportional)
            }
            SelectionKind::Top => top(0.0),
            SelectionKind::TopOrAnyone => top(settings.get(&ANYONE_CHANCE)),
            SelectionKind::Tournament => Self::Tournament { size: settings.get(&TOURNAMENT_SIZE), everyone },
            SelectionKind::Chance => Self::evenly(everyone),
        }
    }

    /// Whether fitness plays no part at all, so that not even the fittest are kept.
    pub fn is_by_chance(settings: &Settings) -> bool {
        settings.get(&SELECTION) == SelectionKind::Chance
    }

    pub fn evenly(everyone: usize) -> Self {
        Self::Tournament { size: 1, everyone }
    }

    /// The probability that [`Self::pick`] gives this rank.
    pub fn chance(&self, rank: usize) -> f64 {
        match *self {
            Self::Proportional(ref shares) => shares.weight(rank).unwrap_or(0.0) / shares.total_weight(),
            Self::Top { top, anyone_chance, everyone } => {
                anyone_chance / everyone as f64 + if rank < top { (1.0 - anyone_chance) / top as f64 } else { 0.0 }
            }
            Self::Tournament { size, everyone } => {
                let none_before = |rank: usize| maths::powi(1.0 - rank as f64 / everyone as f64, size as u32);
                none_before(rank) - none_before(rank + 1)
            }
        }
    }

    /// A parent's rank, from 0.
    pub fn pick(&self, rng: &mut Rng) -> usize {
        match *self {
            Self::Proportional(ref shares) => rng.sample(shares),
            Self::Top { top, anyone_chance, everyone } => {
                let among = if rng.random_bool(anyone_chance) { everyone } else { top };
                rng.random_range(0..among)
            }
            Self::Tournament { size, everyone } => {
                (0..size).fold(everyone, |best, _| best.min(rng.random_range(0..everyone)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{base::Seed, settings::Value};

    fn assert_shares(kind: &str, fitness: &[f64], expected: &[f64]) {
        let mut settings = Settings::defaults(Selection::SETTINGS.into());
        settings.set("selection", &Value::Name(kind.into())).unwrap();
        settings.set("top", &Value::Number(2.0)).unwrap();
        settings.set("anyone_chance", &Value::Number(0.2)).unwrap();
        let (selection, mut rng) = (Selection::new(&settings, fitness), Seed(1).rng());
        let mut shares = vec![0.0; fitness.len()];
        (0..100_000).for_each(|_| shares[selection.pick(&mut rng)] += 1e-5);
        assert!(
            shares.iter().zip(expected).all(|(share, expected)| (share - expected).abs() < 0.006),
            "{kind}: {shares:?}"
        );
    }

    #[test]
    fn each_selection_has_its_distribution() {
        let fitness = [5.0, 3.0, 2.0, 0.0];
        assert_shares("proportional", &fitness, &[0.5, 0.3, 0.2, 0.0]);
        assert_shares("top", &fitness, &[0.5, 0.5, 0.0, 0.0]);
        assert_shares("top-or-anyone", &fitness, &[0.45, 0.45, 0.05, 0.05]);
        assert_shares("tournament", &fitness, &[37.0, 19.0, 7.0, 1.0].map(|ways| ways / 64.0));
    }

    #[test]
    fn proportional_selection_copes_with_no_fitness_and_less() {
        assert_shares("proportional", &[0.0, 0.0], &[0.5, 0.5]);
        assert_shares("proportional", &[1.0, -1.0, -2.0], &[0.75, 0.25, 0.0]);
    }

    #[test]
    fn each_rank_is_picked_as_often_as_its_chance_says() {
        let fitness = [9.0, 4.0, 1.0, -2.0];
        let proportional = Selection::new(&Settings::defaults(Selection::SETTINGS.into()), &fitness);
        let top = Selection::Top { top: 2, anyone_chance: 0.3, everyone: 4 };
        for selection in [proportional, top, Selection::Tournament { size: 3, everyone: 4 }] {
            let mut rng = crate::base::Seed(0).rng();
            let picks: Vec<usize> = (0..20_000).map(|_| selection.pick(&mut rng)).collect();
            let share = |rank: usize| picks.iter().filter(|&&pick| pick == rank).count() as f64 / 20_000.0;
            assert!((0..4).all(|rank| (share(rank) - selection.chance(rank)).abs() < 0.01));
        }
    }
}
