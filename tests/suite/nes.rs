//! The NES rules through the command line.

use crate::support::Desk;

#[test]
fn eval_gives_the_mean_score_with_its_interval_and_the_share_that_reach_230_lines() {
    let desk = Desk::new();
    let result = desk.json("eval dt20 --rules nes-12hz --games 20 --seed 1");
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let mean = number(&result["mean_score"]);
    assert_eq!(mean, number(&result["score"]) / 20.0);
    assert!(number(&result["score_ci95"][0]) < mean && mean < number(&result["score_ci95"][1]));
    assert!(number(&result["share_230_lines"]) > 0.8);
    assert_eq!(desk.json("eval random --rules nes --games 5 --seed 1")["share_230_lines"], 0.0);
    assert!(desk.json("eval dt20 --games 2 --max-pieces 9")["share_230_lines"].is_null());
}

#[test]
fn players_are_compared_by_score_and_a_game_that_runs_to_its_last_line_is_not_cut_off() {
    let text = Desk::new().run("compare dt20 dellacherie --rules nes-30hz --games 12 --seed 1");
    assert!(text.contains("points a game") && !text.contains("cut off"), "{text}");
}

#[test]
fn blank_networks_evolve_to_score() {
    let desk = Desk::new();
    for seed in 1..=3 {
        let small = "--set population=30 --set games=2 --set max_pieces=100 --set validation_games=2";
        desk.run(&format!("train nes --seed {seed} --out run{seed} --steps 12 {small}"));
        let score = |player: &str| {
            desk.json(&format!("eval {player} --games 10 --max-pieces 100 --seed 0"))["mean_score"].as_f64().unwrap()
        };
        let (first, last) = (score(&format!("run{seed}@1:15")), score(&format!("run{seed}")));
        assert!(last > 2.0 * first + 10_000.0, "seed {seed}: {last} against {first}");
    }
}

#[test]
fn rules_that_do_not_suit_are_refused() {
    let desk = Desk::new();
    desk.refuses("eval maxout --rules classic", &["rules such as `nes`"]);
    desk.refuses("train maxout --set rules=nes", &["last_line"]);
    desk.refuses("eval dt20 --rules nes --previews 0 --rare", &["ever faster"]);
}
