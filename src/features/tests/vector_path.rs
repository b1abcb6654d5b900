use fearless_simd::Level;
use proptest::{collection::vec, prelude::*, sample::select};
use rand::RngExt;

use super::known_answers::{by_definition, in_lanes};
use crate::{
    base::{Seed, Stop, names::Choice},
    features::{Afterstate, Feature, Inputs},
    game::{Cap, Game, Pose, Status},
    lab::find_player,
    net::{Activation, Perceptron},
    player::{FeatureNetwork, Player, first_best},
    testing::{any_position, rules, seeded, well},
};

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn lanes_give_exactly_the_defined_features((rules, well, piece) in any_position()) {
        let defined = by_definition(&rules, &well, piece);
        prop_assert_eq!(&in_lanes(Level::new(), &rules, &well, piece), &defined);
        prop_assert_eq!(&in_lanes(Level::baseline(), &rules, &well, piece), &defined);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Level::new().as_avx2() {
            prop_assert_eq!(&in_lanes(Level::Avx2(avx2), &rules, &well, piece), &defined);
        }
    }

    #[test]
    fn a_network_explains_the_move_that_it_chooses(
        (rules, well, piece) in any_position(),
        features in proptest::sample::subsequence(Feature::ALL, 1..8),
        hidden in vec(1..12usize, 0..3),
        activation in select(Activation::ALL),
        scaled: bool,
        // The largest overflows to infinities and NaN.
        size in select(&[1.0f32, 1.0, 0.0, 1e30][..]),
        seed: u64,
    ) {
        let game = Game::posed(&rules, well, piece);
        if game.status == Status::Playing {
            let (inputs, mut rng) = (Inputs { features, scaled }, Seed(seed).rng());
            let sizes = [vec![inputs.count(well.width())], hidden, vec![1]].concat();
            let player = FeatureNetwork { inputs, network: Perceptron::new(sizes, activation, || size * rng.random_range(-1.0..1.0)) };
            prop_assert_eq!(player.thinker(&rules).best(&game).choice, first_best(player.explain(&rules, &game)).choice);
        }
    }
}

#[test]
fn both_paths_play_the_same_game_under_garbage_that_ends_it() {
    let rules = rules("classic").edited(|book| book.garbage.acceleration = 0.000_4).unwrap();
    let player = find_player("dt10").unwrap().player;
    let mut played = Game::new(&rules, Seed(1));
    let mut explained = played;
    player.play(&rules, &mut played, Cap::pieces(10_000), &Stop::default());
    while explained.status == Status::Playing {
        explained.play(&rules, first_best(player.explain(&rules, &explained)).choice);
    }
    assert!(played == explained && played.tally.garbage > 20, "{:?}", played.tally);
}

#[test]
fn deep_wells_count_from_their_second_row() {
    let rules = rules("classic");
    let well = well(&rules, &[".#.#....##", ".#.#.#..##", ".#.###..##"]);
    let afterstate = Afterstate::new(&rules, &well, Pose { piece: 1, rotation: 0, column: 8, row: 3 });
    assert_eq!([Feature::DeepWells, Feature::RightHeight].map(|feature| afterstate.value(feature, 0)), [4.0, 5.0]);
}

#[test]
fn both_paths_play_the_same_game_with_tucks_holds_and_discarded_rows() {
    // Its drops are too many to be read at once.
    let wide = rules("bag").edited(|book| (book.width, book.hold) = (16, true)).unwrap();
    for rules in ["guideline", "versus", "odd-pieces", "melax"].map(rules).into_iter().chain([wide]) {
        for player in ["dt20", "dellacherie", "survivor"].map(crate::testing::player) {
            let mut played = Game::new(&rules, Seed(1));
            let mut explained = played;
            let cap = Cap::pieces(400);
            player.play(&rules, &mut played, cap, &Stop::default());
            while !cap.ends(&explained) {
                explained.play(&rules, first_best(player.explain(&rules, &explained)).choice);
            }
            assert_eq!(played, explained, "{}", rules.name);
        }
    }
}

#[test]
fn the_senses_of_style_have_known_answers() {
    use Feature::*;
    let rules = rules("classic");
    let well = well(&rules, &["##........", "#########.", "#########.", "#########.", "#########.", "#########."]);
    let senses = [LeftHeight, LeftHalf, Four, SmallClear, StackBumpiness, ReadyRows];
    let sensed = |pose| senses.map(|sense| Afterstate::new(&rules, &well, pose).value(sense, 0));
    let bar = |column, row| Pose { piece: 0, rotation: 1, column, row };
    assert_eq!(sensed(bar(9, 0)), [2.0, 7.0, 1.0, 0.0, 1.0, 1.0]);
    assert_eq!(sensed(bar(9, 2)), [3.0, 12.0, 0.0, 3.0, 1.0, 0.0]);
    assert_eq!(sensed(bar(0, 6)), [10.0, 31.0, 0.0, 0.0, 5.0, 4.0]);
}
