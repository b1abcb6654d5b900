//! What is particular to each evolutionary method. `lab::tests::presets` holds what they all promise.

use std::{collections::HashSet, sync::Arc};

use crate::{
    base::Stop,
    features::{GROUND_SHAPES, KeyFeatures, KeyInput, LandingCache},
    game::{Game, Key, Move},
    lab::{ChosenParent, Experiment, Run},
    learn::{Arena, Individual, Snapshot, evolve::population::game_seed},
    player::Player,
    testing::{rules, shrunken, train, well},
};

fn champion(run: &Run) -> Arc<dyn Player> {
    run.record.progress.champion.as_ref().unwrap().individual.player.clone()
}

#[test]
fn differential_evolution_plays_495_games_and_keeps_each_place_for_the_better_player() {
    let (run, snapshots, _) = train(Experiment::find("differential").unwrap(), "max_pieces=1000", 11);
    assert_eq!(run.record.progress.games, 495);
    let kept_up = |pair: &[Snapshot]| pair[0].scores.iter().zip(&pair[1].scores).all(|(before, after)| before <= after);
    assert!(snapshots.windows(2).all(kept_up), "a holder gives way only to one as good");
}

#[test]
fn search_distributions_narrow() {
    for preset in ["cross-entropy", "cma-es"] {
        let small = "height=8 games=1 max_pieces=500 validation_games=1";
        let (_, snapshots, _) = train(Experiment::find(preset).unwrap(), small, 15);
        let spread = |step: usize| snapshots[step].columns[0];
        assert!(spread(0) > 0.99 && spread(14) < 0.5, "{preset}: {}", spread(14));
    }
}

#[test]
fn neat_starts_bare_then_grows_nodes_and_species() {
    let small = "population=60 games=1 max_pieces=150 validation_games=1";
    let (_, snapshots, _) = train(Experiment::find("neat").unwrap(), small, 25);
    assert_eq!(snapshots[0].columns, [1.0, 0.0, 9.0]);
    assert!(snapshots[24].columns[0] > 1.0 && snapshots[24].columns[1] > 0.0);
}

#[test]
fn the_better_half_lives_on_and_each_has_one_child() {
    let (_, snapshots, _) = train(shrunken("single-parent-1"), "", 2);
    let sorted = |mut places: Vec<usize>| {
        places.sort_unstable();
        places
    };
    let better_half = sorted(snapshots[0].individuals[..4].iter().map(|individual| individual.id.index).collect());
    let (old, young): (Vec<&Individual>, Vec<&Individual>) =
        snapshots[1].individuals.iter().partition(|individual| individual.id.step == 1);
    let parents = young.iter().flat_map(|child| &child.parents);
    assert_eq!(sorted(old.iter().map(|individual| individual.id.index).collect()), better_half);
    assert_eq!(sorted(parents.map(|parent| parent.id.unwrap().index).collect()), better_half);
}

#[test]
fn mates_share_out_their_genes_between_two_children() {
    let (_, snapshots, _) = train(shrunken("single-parent-crossover"), "mutation_rate=0", 2);
    let child = |index| {
        snapshots[1].individuals.iter().find(|individual| (individual.id.step, individual.id.index) == (2, index))
    };
    let (one, other) = (child(4).unwrap(), child(5).unwrap());
    let sum = |a: &dyn Player, b: &dyn Player| a.genes().iter().zip(b.genes()).map(|(a, b)| a + b).collect::<Vec<_>>();
    assert_eq!(sum(&*one.player, &*other.player), sum(&*one.parents[0].player, &*one.parents[1].player));
    assert!(one.parents.iter().all(|parent| parent.player.genes() != one.player.genes()));
}

#[test]
fn the_published_network_has_its_size_and_its_starting_weights() {
    let (run, ..) =
        train(Experiment::find("single-parent-1").unwrap(), "population=2 validation_games=1 connectivity=0.5", 1);
    let player = champion(&run);
    assert_eq!(player.genes().len(), 214 * 1_000 + 1_001 * 7);
    for (block, divisor) in player.gene_blocks().into_iter().zip([213.0, 10_000.0, 1_000.0]) {
        let linked: Vec<f32> = player.genes()[block.clone()].iter().copied().filter(|&weight| weight != 0.0).collect();
        let variance = linked.iter().map(|weight| (weight * divisor).powi(2)).sum::<f32>() / linked.len() as f32;
        assert!((variance - 1.0).abs() < 0.2 && (linked.len() as f32 / block.len() as f32 - 0.5).abs() < 0.05);
    }
}

#[test]
fn a_cell_network_sees_each_of_its_213_inputs_in_its_place() {
    let (rules, (run, ..)) = (rules("keypress"), train(shrunken("single-parent-1"), "hidden_layers=1", 1));
    let mut game = Game::posed(&rules, well(&rules, &["..#.......", "#.#......#"]), 2);
    game.play(&rules, Move::Press(Key::Clockwise));
    let pose = game.falling.pose;
    let seen = |input: usize| {
        // One hidden node that listens to one input, and that the first key listens to.
        let mut genes = vec![0.0; champion(&run).genes().len()];
        (genes[input], genes[214]) = (0.005, 1.0);
        let player = champion(&run).with_genes(genes).unwrap();
        let activation = player.explain(&rules, &game)[0].value;
        ((activation / (1.0 - activation)).ln() * 10.0).round() as u8
    };
    let lit: Vec<(usize, u8)> = (0..213).map(|input| (input, seen(input))).filter(|&(_, value)| value > 0).collect();
    assert_eq!(lit, [(0, 1), (2, 1), (9, 1), (12, 1), (202, 1), (207, pose.column), (208, pose.row), (210, 1)]);
}

#[test]
fn a_key_is_sensed_by_where_the_piece_would_then_land() {
    let rules = rules("keypress");
    let mut game = Game::posed(&rules, well(&rules, &["#.........", "####..####"]), 1);
    game.play(&rules, Move::Press(Key::Left));
    let mut cache = LandingCache::default();
    let mut frame = KeyFeatures::new(&rules, &game, &[], &mut cache);
    let mut sensed = |key: Key, sense: KeyInput| {
        let (press, mut inputs) = (frame.press(key).unwrap(), Vec::new());
        frame.read(&press, sense, |values| inputs.extend_from_slice(values));
        assert_eq!(inputs.len(), sense.labels().len());
        inputs
    };
    // The O is over columns 3 and 4. One step right it fills the gap; where it is, it leaves a hole.
    assert_eq!(sensed(Key::Right, KeyInput::Landing)[1..3], [1.0, 0.0]);
    assert_eq!(sensed(Key::HardDrop, KeyInput::Landing)[1..3], [0.0, 0.5]);
    assert_eq!(sensed(Key::Right, KeyInput::Side)[..3], [5.0 / 4.0, -1.0 / 4.0, 0.0]);
    assert_eq!(sensed(Key::Clockwise, KeyInput::Side), [0.0; 4]);
    assert_eq!([Key::Left, Key::Right].map(|key| sensed(key, KeyInput::LastKey)), [[1.0, 0.0], [0.0, 1.0]]);
    assert_eq!([KeyInput::Key, KeyInput::Frames].map(|sense| sensed(Key::Down, sense)[0]), [1.0, 1.0 / 8.0]);
}

#[test]
fn a_shift_senses_the_ground_that_it_heads_for_by_the_likings_of_its_own_piece() {
    let rules = rules("keypress");
    let game = Game::posed(&rules, well(&rules, &["#.#.#.####"]), 1);
    let sensed = |fond: usize| {
        let mut likings = [[0.0; GROUND_SHAPES.len()]; 7];
        likings[fond][GROUND_SHAPES.iter().position(|&shape| shape == "flat").unwrap()] = 1.0;
        let mut cache = LandingCache::default();
        let mut frame = KeyFeatures::new(&rules, &game, likings.as_flattened(), &mut cache);
        [Key::Left, Key::Right, Key::Clockwise].map(|key| {
            let (press, mut rows) = (frame.press(key).unwrap(), 0.0);
            frame.read(&press, KeyInput::Ground, |values| rows = (40.0 * values[0]).round() / 10.0);
            rows
        })
    };
    // Both sides have an empty column, 3.7 rows under the limit. Only the right is flat, one row higher.
    assert_eq!([sensed(0), sensed(1)], [[3.7, 3.7, 0.0], [3.7, 6.7, 0.0]]);
}

#[test]
fn a_key_network_that_is_asked_about_another_game_forgets_the_first() {
    let rules = rules("keypress");
    let player = champion(&train(shrunken("keypress-pro"), "", 1).0);
    let mut thinker = player.thinker(&rules);
    for (seed, row) in [(1, "###....###"), (2, ".########.")] {
        let game = Game::posed(&rules, well(&rules, &[row]), 2).reseeded(crate::base::Seed(seed));
        assert_eq!(thinker.best(&game), player.thinker(&rules).best(&game));
    }
}

#[test]
fn a_strategy_breeds_twins_round_one_parent() {
    let (_, snapshots, _) = train(shrunken("keypress-pro"), "", 2);
    let parent = snapshots[0].contender.as_ref().unwrap().genes();
    let mut born: Vec<&Individual> = snapshots[1].individuals.iter().collect();
    born.sort_by_key(|individual| individual.id.index);
    for twins in born.chunks(2) {
        let [one, other] = [0, 1].map(|twin| twins[twin].player.genes());
        assert_ne!(one, other);
        assert!((0..parent.len()).all(|gene| (one[gene] + other[gene] - 2.0 * parent[gene]).abs() < 1e-5));
    }
}

#[test]
fn players_picked_by_hand_found_a_run_or_parent_a_generation() {
    let still = [
        ("single-parent-2", "mutation_rate=0"),
        ("keypress-pro", "mutation_rate=0"),
        ("differential", "difference_low=0 difference_high=0 crossover_rate=1 max_pieces=1"),
        ("cross-entropy", ""),
        ("cma-es", ""),
        ("neat", "mutation_rate=0 new_node_chance=0 new_link_chance=0"),
    ];
    for (preset, unchanging) in still {
        let guest = champion(&train(shrunken(preset), "population=5 games=1", 3).0);
        for step in [1, 3] {
            let mut experiment = shrunken(preset);
            experiment.invite(ChosenParent::new(step, guest.clone())).unwrap();
            let last = train(experiment, unchanging, step).1.pop().unwrap();
            let heir =
                |individual: &Individual| individual.id.step == step && individual.player.genes() == guest.genes();
            assert!(last.individuals.iter().any(heir), "{preset}, step {step}");
        }
    }
}

#[test]
fn clones_and_relatives_that_share_a_game_get_the_games_that_each_would_have_played() {
    let (run, snapshots, _desk) = train(shrunken("quickstart"), "population=20 mutation_rate=0.01", 4);
    let (newest, rules) = (&snapshots[3], &run.record.experiment.rules);
    let players: HashSet<_> = newest.individuals.iter().map(|it| Arc::as_ptr(&it.player).addr()).collect();
    assert!((2..20).contains(&players.len()), "some are clones, and some are not");
    let (settings, stop) = (run.record.settings(), Stop::default());
    let arena = Arena::new(rules, &settings, 4, run.record.seed(), &stop);
    let seed = game_seed(&arena, 0);
    for individual in newest.individuals.iter() {
        let games = arena.play(&*individual.player, &newest.judging, seed, individual.games.len() as u64).unwrap();
        assert_eq!(games, individual.games);
    }
}
