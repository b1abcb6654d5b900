use fearless_simd::Level;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use rand::RngExt;
use tetrarium::{
    base::{Seed, Stop, names::Choice},
    features::{Afterstate, Feature, Inputs},
    game::{Cap, Game, Overflow, PieceSpec, Pose, Rules, Status, Well},
    lab::find_player,
    net::{Activation, Perceptron},
    player::{FeatureNetwork, Player, first_best},
};

use crate::{
    known_answers::{by_definition, in_lanes},
    support::{rules, well},
};

fn any_piece() -> impl Strategy<Value = PieceSpec> {
    let picture =
        (1..=5usize, 1..=5usize).prop_flat_map(|(width, height)| vec(vec(select(&['#', '#', '.'][..]), width), height));
    picture.prop_filter_map("not a piece", |rows| {
        let text = rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/");
        Some(PieceSpec { letter: "X".into(), shape: text.try_into().ok()?, weight: 1.0, orientations: Vec::new() })
    })
}

/// Any size of well, the tetrominoes and one odd piece, on a stack with shafts, holes and nearly full rows.
pub fn any_position() -> impl Strategy<Value = (Rules, Well, u8)> {
    let overflow = select(&[Overflow::Refuse, Overflow::ClearFirst][..]);
    let parts = (3..=16u8, 2..=40u8, any_piece(), overflow, any::<bool>(), any::<u64>(), 0..10u8);
    parts.prop_filter_map("the piece does not fit", |(width, height, odd, overflow, hold, seed, piece)| {
        let rules = rules("classic").edited(|book| {
            (book.width, book.height, book.overflow, book.hold) = (width, height, overflow, hold);
            book.pieces.push(odd);
        });
        let (rules, mut rng) = (rules.ok()?, Seed(seed).rng());
        let (shaft, clutter) = (1u16 << rng.random_range(0..width), rng.random_range(0.0..1.0));
        let rows = 0..rng.random_range(0..=height);
        let rows: Vec<u16> = rows
            .map(|_| {
                if rng.random_bool(clutter) { rng.random::<u16>() & !(1 << rng.random_range(0..width)) } else { !shaft }
            })
            .collect();
        let well = rules.empty_well().with_rows(&rows);
        Some((rules, well, piece.min(7)))
    })
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn lanes_give_exactly_the_defined_features((rules, well, piece) in any_position()) {
        let defined = by_definition(&rules, &well, piece);
        prop_assert_eq!(&in_lanes(Level::new(), &rules, &well, piece), &defined);
        prop_assert_eq!(&in_lanes(Level::baseline(), &rules, &well, piece), &defined);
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
