use std::{collections::HashSet, sync::Arc};

use rand::RngExt;

use super::*;
use crate::{
    base::{Seed, Stop},
    features::Feature,
    game::{RULES, Rules},
    player::{Linear, PLAYERS, Player, Random, SavedPlayer},
    testing::rules,
};

fn habits(player: &dyn Player, bank: &Arc<Bank>) -> Habits {
    Habits::measure(player, bank, &Stop::default()).unwrap()
}

fn caring_for(feature: Feature, weight: f32) -> Linear {
    Linear::new(vec![feature], vec![weight])
}

#[test]
fn a_player_that_cares_for_one_feature_measures_all_the_way_for_it() {
    let bank = Bank::of(&rules("classic"));
    for (feature, weight) in
        [(Feature::Holes, -1.0), (Feature::Holes, 1.0), (Feature::LandingHeight, -1.0), (Feature::Lines, 1.0)]
    {
        let measured = habits(&caring_for(feature, weight), &bank);
        assert!(measured.positions() >= 1_000);
        assert!((measured.habit(feature).unwrap() - weight).abs() < 1e-4, "{feature:?}");
    }
    assert!(
        habits(&caring_for(Feature::Holes, -1.0), &bank)
            .profile()
            .says()
            .contains(&"It nearly always avoids holes.".into())
    );
}

#[test]
fn the_random_player_has_no_habit_under_any_rules_of_placement() {
    for name in RULES.names() {
        let rules = rules(name);
        let measured = habits(&Random {}, &Bank::of(&rules));
        assert!(measured.positions() >= 100, "{name}");
        if crate::player::require_placements(&rules).is_ok() {
            assert!(measured.positions() > 500, "{name}");
            assert!(Habits::features().all(|feature| measured.habit(feature).is_none_or(|it| it == 0.0)), "{name}");
            assert_eq!(measured.profile().says(), ["It has no clear habit."]);
        }
    }
}

#[test]
fn a_feature_that_no_position_tests_is_left_out() {
    let too_wide_to_clear: Rules = rules("classic").edited(|book| (book.width, book.length) = (16, Some(3))).unwrap();
    let measured = habits(&caring_for(Feature::Holes, -1.0), &Bank::of(&too_wide_to_clear));
    assert_eq!([Feature::Lines, Feature::Holes].map(|feature| measured.habit(feature).is_some()), [false, true]);
}

/// Dellacherie's player, which now and then plays at random, each at other times.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
struct Slipping(Arc<dyn Player>, u64);

#[typetag::serde(name = "slipping")]
impl Player for Slipping {
    fn check(&self, _: &Rules) -> crate::Result<()> {
        Ok(())
    }

    fn explain(&self, rules: &Rules, game: &crate::Game) -> Vec<crate::Candidate> {
        let luck = game.luck().child(self.1);
        if luck.below(4) == 0 {
            Random {}.explain(rules, &game.reseeded(luck))
        } else {
            vec![self.0.thinker(rules).best(game)]
        }
    }
}

#[test]
fn of_pairs_that_play_alike_at_most_one_in_twenty_is_said_to_differ() {
    let bank = Bank::of(&rules("classic"));
    let teacher = SavedPlayer::parse(&PLAYERS.built_in("dellacherie").unwrap()).unwrap().player;
    let slipping = |seed: u64| habits(&Slipping(teacher.clone(), seed), &bank);
    let nudged = |seed: u64| {
        let mut rng = Seed(seed).rng();
        let genes = teacher.genes().iter().map(|gene| gene * rng.random_range(0.9..1.1));
        habits(&*teacher.with_genes(genes.collect()).unwrap(), &bank)
    };
    for alike in [&slipping as &dyn Fn(u64) -> Habits, &nudged] {
        let pairs = (0..40).map(|pair| [alike(2 * pair), alike(2 * pair + 1)]);
        let told =
            pairs.inspect(|[a, b]| assert!(a.disagreements(b).0 > 0)).filter(|[a, b]| !a.changes_from(b).is_empty());
        let told: Vec<_> = told.map(|[a, b]| a.changes_from(&b)).collect();
        assert!(told.len() <= 2, "{told:?}");
    }
    assert!(!slipping(0).changes_from(&nudged(0)).is_empty(), "a real difference is told");
}

#[test]
fn a_change_is_put_in_words_and_comes_with_a_position_that_shows_it() {
    let rules = rules("classic");
    let bank = Bank::of(&rules);
    let careless = habits(&caring_for(Feature::LandingHeight, -1.0), &bank);
    let careful = habits(&Linear::new(vec![Feature::LandingHeight, Feature::Holes], vec![-1.0, -9.0]), &bank);
    let change = careful.change_from(&careless, Feature::Holes).unwrap();
    assert!(["It now avoids holes.", "It now makes fewer holes."].contains(&&*careful.news_since(&careless)));
    let Example { well, poses, lit } = careful.example(&careless, change).unwrap();
    let holes = poses.map(|pose| crate::features::Afterstate::new(&rules, &well, pose).well.holes());
    assert!(holes[0] > holes[1] && !lit[0].is_empty());
    assert_eq!(careful.news_since(&careful), "It makes the very same moves.");
    assert_eq!(
        HABITS.each_ref().map(|habit| infinitive(habit.way(habit.good_side)))[..2],
        ["avoid holes", "build low"]
    );
}

#[test]
fn names_differ_within_a_generation_and_between_families() {
    let names: HashSet<_> = (500..1_400).map(|number| Identity::of_birth(Seed(3), number, 0).name).collect();
    let surnames: HashSet<_> = (0..300).map(|family| surname(Seed(3), family)).collect();
    assert_eq!((names.len(), surnames.len()), (900, 300));
}
