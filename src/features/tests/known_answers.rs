//! The files in `tests/data` come from an independent program that agrees with mdptetris.

use fearless_simd::{Level, dispatch};
use serde_json::Value;

use crate::{
    base::{Seed, Stop, files::Source, names::Choice},
    features::{Afterstate, AfterstateBatch, Feature, Touchdown, floats},
    game::{Cap, DropBatch, Game, NOWHERE, Pose, Rules, Well},
    lab::{Evaluation, find_player},
    player::{Linear, Scorer},
    testing::{rules, well},
};

fn cases(json: &str) -> Vec<(Rules, Value)> {
    let cases: Vec<Value> = serde_json::from_str(json).unwrap();
    assert!(!cases.is_empty());
    let sized =
        |case: Value| (rules("classic").resized(case["width"].as_i64(), case["height"].as_i64()).unwrap(), case);
    cases.into_iter().map(sized).collect()
}

fn board(rules: &Rules, case: &Value) -> Well {
    well(rules, &case["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect::<Vec<_>>())
}

/// Each drop that fits, with every number of every feature.
pub type Described = Vec<(Pose, Vec<f32>)>;

pub fn by_definition(rules: &Rules, well: &Well, piece: u8) -> Described {
    let describe = |pose| {
        let afterstate = Afterstate::new(rules, well, pose);
        (pose, Feature::ALL.iter().flat_map(|&feature| afterstate.values(feature)).collect())
    };
    rules.drops(well, piece).map(describe).collect()
}

pub fn in_lanes(level: Level, rules: &Rules, well: &Well, piece: u8) -> Described {
    dispatch!(level, simd => {
        let (mut lanes, mut described) = (AfterstateBatch::new(simd, well), Vec::new());
        for batch in &rules.piece(piece).batches {
            let landed = Touchdown::new(simd, well, batch);
            lanes.land(well, batch, &landed);
            let places = landed.places(well, batch, rules.overflow, lanes.count(Feature::Lines, 0));
            let columns = Feature::ALL.iter().flat_map(|&feature| (0..feature.count(well.width())).map(move |column| (feature, column)));
            let values: Vec<_> = columns.map(|(feature, column)| floats(lanes.count(feature, column)) * feature.unit()).collect();
            for lane in (0..16).filter(|&lane| places[lane] != NOWHERE) {
                let pose = DropBatch::pose(piece, places[lane]);
                described.push((pose, values.iter().map(|value| value[lane]).collect()));
            }
        }
        described.sort_by_key(|(pose, _): &(Pose, _)| (pose.rotation, pose.column));
        described
    })
}

#[test]
fn every_feature_of_every_drop_matches_on_both_paths() {
    for (rules, case) in cases(include_str!("../../../tests/data/moves.json")) {
        let (well, piece) =
            (board(&rules, &case), rules.piece_lettered(case["piece"].as_str().unwrap().parse().unwrap()).unwrap());
        let expected = case["moves"].as_array().unwrap();
        for found in [
            by_definition(&rules, &well, piece),
            in_lanes(Level::new(), &rules, &well, piece),
            in_lanes(Level::baseline(), &rules, &well, piece),
        ] {
            assert_eq!(found.len(), expected.len());
            for ((pose, values), expected) in found.iter().zip(expected) {
                assert!(expected["rotation"] == pose.rotation && expected["column"] == pose.column);
                assert_eq!(expected["lines"], values[Feature::Lines as usize] as u64);
                for (name, value) in expected["features"].as_object().unwrap() {
                    assert_eq!(value.as_f64(), Some(values[Feature::named(name).unwrap() as usize].into()), "{name}");
                }
            }
        }
    }
}

#[test]
fn whole_games_match_on_both_paths() {
    for (rules, case) in cases(include_str!("../../../tests/data/games.json")) {
        let rules = rules.with_sequence(&Source::new("sequence", case["sequence"].as_str().unwrap())).unwrap();
        let player = find_player(case["player"].as_str().unwrap()).unwrap().player;
        let (player, stop) = (player.downcast::<Linear>().unwrap(), Stop::default());
        let mut games = [Game::new(&rules, Seed(0)); 3];
        player.scalar_thinker(&rules).play(&rules, &mut games[0], Cap::NONE, &stop);
        player.thinker_at(Level::new(), &rules).play(&rules, &mut games[1], Cap::NONE, &stop);
        player.thinker_at(Level::baseline(), &rules).play(&rules, &mut games[2], Cap::NONE, &stop);
        for game in games {
            assert!(case["lines"] == game.tally.lines && case["pieces"] == game.tally.pieces);
            assert_eq!(game.well, board(&rules, &case));
        }
    }
}

fn evaluate(player: &str, rules: &Rules, games: u64) -> Evaluation {
    let player = find_player(player).unwrap().player;
    Evaluation::of_games(&*player, Evaluation::games(rules, Cap::NONE, Seed(1), &Stop::default()), games, |_| ())
}

#[test]
fn dt10_is_as_strong_as_published() {
    let (low, high) = evaluate("dt10", &rules("classic-10"), 600).mean_lines_interval();
    // mdptetris gives 5,302 ± 355.
    assert!(low < 5_657.0 && 4_947.0 < high && high - low < 1_000.0, "{low} to {high}");
}

#[test]
fn random_play_on_narrow_lasts_as_long_as_published() {
    let result = evaluate("random", &rules("narrow"), 20_000);
    assert!((result.pieces as f64 / 20_000.0 - 12.3).abs() < 0.15, "{result:?}");
    assert!((result.mean_lines() - 0.38).abs() < 0.025, "{result:?}");
}

#[test]
fn the_other_features_have_the_values_counted_by_eye() {
    let rules = rules("classic").resized(Some(5), Some(8)).unwrap();
    let before = well(&rules, &["#....", "...#.", "#..#."]);
    let o = rules.drops(&before, rules.piece_lettered('O').unwrap()).find(|pose| pose.column == 2).unwrap();
    let afterstate = Afterstate::new(&rules, &before, o);
    assert_eq!(afterstate.well.picture(), ["..##.", "#.##.", "...#.", "#..#."]);
    let values = |feature| afterstate.values(feature).collect::<Vec<_>>();
    assert_eq!(values(Feature::Heights), [3.0, 0.0, 4.0, 4.0, 0.0]);
    assert_eq!(values(Feature::HeightSteps), [3.0, 4.0, 0.0, 4.0]);
    let singles =
        [Feature::MaxHeight, Feature::MinHeight, Feature::TotalHeight, Feature::Bumpiness, Feature::Overhangs];
    assert_eq!(singles.map(|feature| values(feature)[0]), [4.0, 0.0, 11.0, 11.0, 2.0]);
}
