//! The tabular learners reach their published results, and their parts combine.

use std::{collections::HashSet, sync::Arc};

use crate::{
    base::{Seed, Stop, files},
    diagram::Diagram,
    game::{Cap, Game, Rules},
    lab::{Evaluation, Experiment},
    learn::{Arena, Snapshot},
    player::{
        Player, Random,
        table::{SlidingTable, TablePlayer},
    },
    testing::{rules, well},
};

/// Every step's mean, the last step and the rules, with no folder and no validation.
fn train(preset: &str, steps: u64, assignments: &str) -> (Vec<f64>, Snapshot, Rules) {
    let mut experiment = Experiment::find(preset).unwrap();
    assignments
        .split_whitespace()
        .for_each(|assignment| experiment.assign(&[assignment.parse().unwrap()], "".as_ref()).unwrap());
    experiment.check().unwrap();
    let (Experiment { rules, settings, method, .. }, stop) = (experiment, Stop::default());
    let arena = |step| Arena::new(&rules, &settings, step, Seed(1), &stop);
    let (mut learner, mut means, mut last) = ((method.start)(&arena(0)), Vec::new(), None);
    for step in 1..=steps {
        let (next, snapshot) = learner.stepped(&arena(step)).unwrap();
        means.push(snapshot.individuals[0].fitness);
        (learner, last) = (next, Some(snapshot));
    }
    (means, last.unwrap(), rules)
}

fn trained(preset: &str, steps: u64, assignments: &str) -> (Arc<dyn Player>, Rules) {
    let (_, snapshot, rules) = train(preset, steps, assignments);
    (snapshot.individuals[0].player.clone(), rules)
}

fn evaluate((player, rules): (Arc<dyn Player>, Rules), games: u64) -> Evaluation {
    Evaluation::of_games(
        &*player,
        Evaluation::games(&rules, Cap::pieces(50_000), Seed(2), &Stop::default()),
        games,
        |_| {},
    )
}

#[test]
fn melax_s_program_gives_his_table_and_stays_above_the_optimum() {
    let (rows, snapshot, _) = train("melax-original", 256, "");
    for (game, published) in [(1, 1485.0), (8, 902.0), (32, 644.0), (64, 395.0), (256, 289.0)] {
        assert!((rows[game - 1] / published - 1.0).abs() < 0.12, "game {game}: {}", rows[game - 1]);
    }
    let (optimum, late) = (snapshot.benchmark.unwrap().1, rows[224..].iter().sum::<f64>() / 32.0);
    assert!(0.6 * late < optimum && optimum < late, "{optimum} against {late}");
}

#[test]
fn mirroring_learns_as_much_in_far_fewer_games() {
    let last_four = |preset, games: u64| train(preset, games, "").0[games as usize - 4..].iter().sum::<f64>();
    assert!(last_four("melax-mirror", 32) < last_four("melax", 48));
}

#[test]
fn a_mirrored_table_thinks_alike_of_mirrored_wells() {
    let melax = rules("melax");
    let values = |player: &dyn Player, rows: &[&str]| {
        let of_piece = |piece| player.explain(&melax, &Game::posed(&melax, well(&melax, rows), piece));
        let mut values: Vec<f32> = (0..5).flat_map(of_piece).map(|candidate| candidate.value).collect();
        values.sort_by(f32::total_cmp);
        values
    };
    for state in ["well", "contour", "top-rows"] {
        for (kind, mirror) in [("afterstates", true), ("actions", true), ("transitions", true), ("actions", false)] {
            // Lines, since the learner that counts overflow would solve the game each time.
            let settings = format!("rules=melax state={state} values={kind} mirror={mirror} games=1");
            let (player, _) = trained("q-table", 1, &settings);
            let alike = values(&*player, &["##...."]) == values(&*player, &["....##"]);
            assert_eq!(alike, mirror, "{settings}");
        }
    }
}

#[test]
fn every_combination_of_parts_learns_a_table_of_its_own() {
    let mut tables = HashSet::new();
    for state in ["state=well", "state=contour", "state=top-rows"] {
        for values in ["afterstates", "actions", "transitions"] {
            for update in ["td", "sarsa-lambda", "sarsa", "q-learning"] {
                for exploration in ["epsilon-greedy", "softmax"] {
                    let parts = format!("{state} values={values} update={update} exploration={exploration}");
                    let (player, _) =
                        trained("q-table", 1, &format!("{parts} height=6 games=300 n_steps=2 temperature=20"));
                    let text = files::to_ron(&player).unwrap();
                    assert!(tables.insert(text.split_once("entries").unwrap().1.to_owned()), "{parts}");
                }
            }
        }
    }
}

#[test]
fn every_nth_game_is_greedy() {
    let lines = |assignments: &str| train("q-table", 1, &format!("games=200 {assignments}")).1.scores;
    assert_eq!(lines("epsilon=1 greedy_every=1"), lines("exploration=greedy"));
    assert_ne!(lines("epsilon=1 greedy_every=2"), lines("exploration=greedy"));
}

#[test]
fn contour_players_learn_to_outlast_their_games() {
    for (preset, steps, cap) in
        [("contour", 50, "max_pieces=10000 settling_visits=100"), ("contour-sarsa", 40, "max_pieces=2000")]
    {
        assert!(evaluate(trained(preset, 1, cap), 4).lines < 4_000, "{preset}");
        let result = evaluate(trained(preset, steps, cap), 4);
        assert!(result.lines > 40_000, "{preset}: {result:?}");
    }
}

#[test]
fn the_sliding_table_earns_its_place() {
    let lines = |more: &str| {
        let settings = format!("trials=4 games=4 tower_weight=5 {more}");
        evaluate(trained("contour-full", 8, &settings), 60).mean_lines()
    };
    let (with, without) = (lines(""), lines("practice_pieces=0 hole_weight=20"));
    assert!(with > 300.0 && without > 50.0 && without < with / 2.0, "{with} and {without}");
}

#[test]
fn the_verdicts_on_view_add_up_to_the_drop_s_value() {
    let (player, classic) = trained("contour-full", 1, "trials=1 games=1");
    let game =
        Game::posed(&classic, well(&classic, &["#.......##", "###...####"]), classic.piece_lettered('T').unwrap());
    let choice = "2.0.3.0".parse().unwrap();
    let value = player.explain(&classic, &game).iter().find(|candidate| candidate.choice == choice).unwrap().value;
    let Diagram::Across(parts) = player.view(&classic, &game, choice) else { panic!() };
    let [(_, Diagram::Windows(windows)), (_, Diagram::Down(parts))] = &parts[..] else { panic!() };
    let Diagram::Bars(terms) = &parts[0].1 else { panic!() };
    assert_eq!((windows.verdicts.len(), &windows.piece[..]), (7, &[(4, 0)][..]), "the T's stem is all that is left");
    assert!(value != 0.0 && (windows.verdicts.iter().sum::<f32>() - terms.bars[0].value).abs() < 0.01);
    assert_eq!(terms.bars.iter().map(|bar| bar.value).sum::<f32>(), value);
}

#[test]
fn tuning_finds_its_way_from_bad_weights() {
    let (lines, ..) = train("contour-full", 12, "practice_pieces=0 hole_weight=1 tower_weight=10 spread=1 games=4");
    assert!(lines[11] > 2.0 * lines[0], "{lines:?}");
}

#[test]
fn the_q_table_beats_random_play_and_its_published_result() {
    let low = evaluate(trained("q-table", 100, ""), 500).mean_lines_interval().0;
    let random = evaluate((Arc::new(Random {}), rules("narrow")), 500).mean_lines_interval().1;
    assert!(low > 1.07 && low > 2.0 * random, "{low} against {random}");
}

#[test]
fn mirror_images_share_no_value_if_the_pieces_are_lopsided() {
    for (preset, settings) in [("contour", "mirror=true"), ("contour-full", "")] {
        let shares = |left_out: &str| {
            let mut experiment = crate::testing::shrunken(preset);
            experiment.rules = rules("classic").resized(Some(experiment.rules.width.into()), None).unwrap();
            experiment.rules = experiment.rules.edited(|book| book.pieces.retain(|it| it.letter != left_out)).unwrap();
            let player = crate::testing::train(experiment, settings, 1).1[0].individuals[0].player.clone();
            let Some(sliding) = player.downcast::<SlidingTable>() else {
                return player.downcast::<TablePlayer>().unwrap().addressing.mirror;
            };
            // The digits of a contour are its three steps, so its mirror image has them reversed and negated.
            (0..343).all(|at| sliding.values[at] == sliding.values[342 - (at % 7 * 49 + at / 7 % 7 * 7 + at / 49)])
        };
        assert_eq!([shares(""), shares("L")], [true, false], "{preset}");
    }
}
