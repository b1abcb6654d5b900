//! Fitted value iteration, its search, and DQN.

use std::collections::{HashMap, HashSet};

use crate::{
    base::{Seed, files::Source},
    game::{Game, Move, Rules, Status, Well},
    lab::{ChosenParent, Experiment, find_player},
    player::{
        Beam, Player, Random,
        deep::{Observation, StateValues, ValueEvaluator},
        first_best,
    },
    testing::{rules, train, well},
};

/// A dense network over the cells, which learns small games in a moment.
const DENSE: &str = "filter_sizes= filter_counts= inputs=cells,pieces fits=1 games=1 max_pieces=1 validation_games=1";

/// The last step's player.
fn fitted(rules: &Rules, assignments: &str, steps: u64) -> StateValues {
    let experiment = Experiment { rules: rules.clone(), ..Experiment::find("fitted-value").unwrap() };
    let (_, snapshots, _) = train(experiment, &format!("{DENSE} {assignments}"), steps);
    snapshots.last().unwrap().individuals[0].player.downcast::<StateValues>().unwrap().clone()
}

#[test]
fn every_variant_finds_the_worked_value_of_five_squares_in_a_row() {
    let text = r###"(height: 2, previews: 2, points: [10, 30], pieces: [(letter: "O", shape: "##/##")])"###;
    let squares: Rules = Source::new("squares", text).parse().unwrap();
    let base = "hidden_layers=32 samples=200 replay=3 epochs=2 batch_size=50 value_unit=100 n_steps=5 epsilon=0.1";
    let last_gap = Game::posed(&squares, well(&squares, &["########.."; 2]), 0);
    let mut values = HashSet::new();
    for variant in [
        "",
        "n_steps=9",
        "fits=2",
        "fits=2 choose_again=true",
        "replay=2",
        "skip_explored=true",
        "exploration=softmax temperature=20",
        "previews_seen=2 unknown_previews=average",
        "previews_seen=2 unknown_previews=learned",
        "reward_score=0.5 reward_lines=7.5 reward_height=-0.01",
        "ensemble=2",
        "ensemble=2 ensemble_teaches=true",
        "search_depth=2",
    ] {
        let player =
            fitted(&squares, &format!("{base} learning_rate=0.002 reward_loss=0 previews_seen=0 {variant}"), 60);
        let value = first_best(player.explain(&squares, &last_gap)).value - 30.0;
        assert!((value - 102.61).abs() < 6.0, "{variant}: {value}");
        assert!(values.insert(value.to_bits()), "{variant} changed nothing");
    }
}

/// Exact values of wells with their current and next piece, under uniform pieces and no penalty.
struct Exact<'a> {
    rules: &'a Rules,
    values: HashMap<(Well, u8, u8), f32>,
}

impl<'a> Exact<'a> {
    fn solve(rules: &'a Rules, discount: f32) -> Self {
        let (mut exact, pieces) = (Self { rules, values: HashMap::new() }, rules.pieces.len() as u8);
        let wells = (0..512).map(|bits| [bits & 7, bits >> 3 & 7, bits >> 6]).filter(|rows| !rows.contains(&7));
        let wells: Vec<Well> = wells.map(|rows| rules.empty_well().with_rows(&rows)).collect();
        for _ in 0..40 {
            for (well, pair) in wells.iter().flat_map(|well| (0..pieces * pieces).map(move |pair| (well, pair))) {
                let (game, next) = (Game::posed(rules, *well, pair / pieces), pair % pieces);
                let best =
                    game.moves(rules).into_iter().map(|choice| exact.weigh(&game, choice, next)).fold(0.0, f32::max);
                exact.values.insert((*well, game.piece(), next), discount * best);
            }
        }
        exact
    }

    fn weigh(&self, game: &Game, choice: Move, next: u8) -> f32 {
        let (mut well, pieces) = (game.well, self.rules.pieces.len() as u8);
        let lines = self.rules.land(&mut well, choice.pose(game)).lines;
        let futures = (0..pieces).filter_map(|unknown| self.values.get(&(well, next, unknown)));
        f32::from(lines) + futures.sum::<f32>() / f32::from(pieces)
    }
}

#[test]
fn on_a_3x3_well_the_network_agrees_with_exact_value_iteration() {
    let tiny = rules("contour").edited(|book| {
        (book.width, book.height, book.previews) = (3, 3, 1);
        book.pieces.retain(|piece| "BDE".contains(&piece.letter));
    });
    let tiny = tiny.unwrap();
    let learning = "samples=1000 epochs=6 batch_size=64 learning_rate=0.002 discount=0.8 reward_loss=0 epsilon=0.7";
    let player = fitted(&tiny, &format!("{learning} hidden_layers=64,32 unknown_previews=average"), 60);

    let (exact, mut pairs) = (Exact::solve(&tiny, 0.8), Vec::new());
    for seed in 0..100 {
        let mut game = Game::new(&tiny, Seed(seed));
        while game.status == Status::Playing {
            let next = game.previews(&tiny).next().unwrap();
            let candidates = player.explain(&tiny, &game).into_iter();
            pairs.extend(candidates.map(|candidate| (candidate.value, exact.weigh(&game, candidate.choice, next))));
            game.play(&tiny, <dyn Player>::choose(&Random {}, &tiny, &game));
        }
    }
    let mean = |of: &dyn Fn(&(f32, f32)) -> f32| pairs.iter().map(of).sum::<f32>() / pairs.len() as f32;
    let centre = mean(&|(_, exact)| *exact);
    let (error, spread) = (mean(&|(found, exact)| (found - exact).abs()), mean(&|(_, exact)| (exact - centre).abs()));
    assert!(spread > 0.5 && error < 0.1 * spread, "off by {error}, where the values spread by {spread}");
}

fn pro(search: Beam) -> StateValues {
    StateValues { search, ..find_player("fitted-value-pro").unwrap().player.downcast::<StateValues>().unwrap().clone() }
}

#[test]
fn a_beam_wide_enough_finds_the_best_pair_of_moves() {
    let (modern, player) = (rules("modern"), pro(Beam { depth: 2, width: 1_000 }));
    let (mut game, mut evaluator) = (Game::new(&modern, Seed(3)), ValueEvaluator::new(&player, &modern));
    for _ in 0..20 {
        let root = Observation::of(&modern, &game);
        let best_pair = |placement| {
            let next = root.after(&modern, placement);
            evaluator.evaluate_moves(&next);
            let second = evaluator.values.iter().copied().fold(f32::MIN, f32::max);
            player.rewards.of_move(&modern, &game, &next.game) + player.discount * second
        };
        let best = game.placements(&modern).map(best_pair).fold(f32::MIN, f32::max);
        let chosen = first_best(player.explain(&modern, &game));
        assert!((chosen.value - best).abs() < 1e-3, "{} against {best}", chosen.value);
        game.play(&modern, chosen.choice);
    }
}

#[test]
fn the_deepest_search_sees_the_last_preview_and_nothing_beyond() {
    let explained = |pieces: &str| {
        let rules = rules("modern").with_sequence(&Source::new("pieces", pieces)).unwrap();
        pro(Beam { depth: 6, width: 8 }).explain(&rules, &Game::new(&rules, Seed(0)))
    };
    assert_eq!(explained("LJSZTIIIIII"), explained("LJSZTOOOOOO"));
    assert_ne!(explained("LJSZTIIIIII"), explained("LJSZOIIIIII"));
}

#[test]
fn a_run_that_learns_nothing_exports_the_weights_that_it_started_from() {
    let player = find_player("fitted-value").unwrap().player;
    let mut experiment = Experiment::find("fitted-value").unwrap();
    experiment.invite(ChosenParent::new(1, player.clone())).unwrap();
    let (mut run, _, folder) = train(experiment, "learning_rate=0 samples=20 max_pieces=20 validation_games=1", 1);
    run.save().unwrap();
    assert!(Some(std::fs::read(folder.path().join("champion.safetensors")).unwrap()) == player.safetensors());
}
