//! `duel`, and the learners that fight.

use crate::support::Desk;

#[test]
fn a_duel_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let on = |threads: u8| desk.json(&format!("duel dt20 bcts --games 12 --seed 3 --threads {threads}"));
    let result = on(1);
    assert_eq!(result, on(3));
    let count = |value: &serde_json::Value| value.as_u64().unwrap();
    assert_eq!(
        count(&result["wins"][0]) + count(&result["wins"][1]) + count(&result["draws"]),
        count(&result["games"])
    );
    let rate = result["win_rate"].as_f64().unwrap();
    assert_eq!(rate, count(&result["wins"][0]) as f64 / 12.0);
    assert!((result["ci95"][0].as_f64().unwrap()..=result["ci95"][1].as_f64().unwrap()).contains(&rate));
    assert!(result["attack_per_piece"][1].as_f64().unwrap() > 0.0);
}

#[test]
fn more_than_two_players_are_rated_and_the_unfit_are_refused() {
    let desk = Desk::new();
    let table = desk.run("duel random duelist dt20 --games 2 --seed 1");
    let place = |name: &str| table.find(name).unwrap();
    assert!(place("duelist") < place("dt20") && place("dt20") < place("random"), "{table}");
    desk.refuses("duel dt20 dqn", &["dqn", "drop rules"]);
    desk.refuses("duel dt20 bcts --rules classic", &["versus"]);
    desk.refuses("eval duelist --rules guideline", &["versus"]);
}

#[test]
fn fighting_teaches_a_player_to_beat_its_first_self() {
    let learners = [
        ("coevolution", "--steps 12 --set population=20 --set games=3 --set rating_games=1 --set validation_games=2"),
        (
            "duelist",
            "--steps 40 --set samples=2000 --set hidden_layers=[32] --set batch_size=128 --set validation_every=10",
        ),
    ];
    for (preset, options) in learners {
        let desk = Desk::new();
        let wins = |seed: u8| {
            desk.run(&format!("train presets/{preset} --seed {seed} --out {seed}.run {options}"));
            desk.json(&format!("duel {seed}.run {seed}.run@1 --games 20 --seed 1"))["wins"][0].as_u64().unwrap()
        };
        let wins = [1, 2].map(wins);
        assert!(wins.iter().all(|&wins| wins >= 15), "{preset}: {wins:?}");
    }
}

#[test]
fn duels_and_reasons_are_filmed() {
    let desk = Desk::new();
    desk.run("record dt20 bcts --layout versus --out duel.png --size 320x180 --seed 1");
    desk.run("record dt20 --layout why --start 12 --out why.png --size 320x180 --seed 1");
    desk.run("record dt20 --layout why --start 0 --out empty.png --size 320x180 --seed 1");
    desk.run("record dt20 --layout why --out usual.png --size 320x180 --seed 1");
    let picture = |name: &str| std::fs::read(desk.path(name)).unwrap();
    assert!(picture("empty.png") != picture("usual.png"), "--start 0 is an empty well, not the default position");
    desk.refuses("record dt20 --layout versus --out one.png", &["two players"]);
    desk.run("train coevolution --seed 1 --steps 4 --out run --set population=6 --set games=2 --set rating_games=1");
    assert!(desk.run("script run").contains("view: \"versus\""));
    let views = desk.json("list")["views"].clone();
    assert!(
        ["why", "versus", "learner", "network"].iter().all(|name| views
            .as_array()
            .unwrap()
            .iter()
            .any(|view| view["name"] == *name))
    );
}

#[test]
fn a_board_can_be_a_fumen() {
    let desk = Desk::new();
    desk.write("rows.txt", "#########.\n");
    desk.write("link.txt", "https://fumen.zui.jp/?v115@bhI8KepIJvhAAgH\r\n");
    let moves = desk.json("moves dt10 --board rows.txt --piece I");
    assert_eq!(desk.json("moves dt10 --board v115@bhI8KepIJvhAAgH"), moves);
    assert_eq!(desk.json("moves dt10 --board link.txt --piece i"), moves);
    desk.refuses("moves dt10 --board v115@vnvqSEJFT0e --piece T", &["broken"]);
    desk.refuses("moves dt10 --board link.txt --width 6", &["10 wide"]);
    desk.refuses("moves dt10 --board rows.txt", &["--piece"]);
}
