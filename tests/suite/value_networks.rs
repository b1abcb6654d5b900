//! The shipped value networks, and runs that start from them.

use crate::support::Desk;

#[test]
fn the_shipped_players_play_well_and_refuse_other_games() {
    let desk = Desk::new();
    for (name, least) in [("fitted-value", 300), ("fitted-value-odd", 300), ("fitted-value-pro", 900), ("dqn", 20)] {
        let result = desk.json(&format!("eval {name} --games 2 --max-pieces 120 --seed 0"));
        assert!(result["score"].as_u64().unwrap() >= 2 * least, "{name}: {result}");
    }
    desk.refuses("eval players/fitted-value --rules classic", &["preview"]);
    desk.refuses("eval fitted-value --rules odd-pieces", &["pieces IOTSZJL"]);
    desk.refuses("eval fitted-value-pro --width 8", &["10x20"]);
    desk.refuses("eval dqn --rules modern", &["drop rules"]);
}

#[test]
fn a_run_goes_on_from_a_saved_player_and_leaves_its_weights_as_safetensors() {
    let desk = Desk::new();
    let small = "--steps 1 --seed 0 --set samples=20 --set max_pieces=20 --set validation_games=1";
    desk.run(&format!("train fitted-value --from fitted-value --out run --set learning_rate=0 {small}"));
    let written = std::fs::read(desk.path("run/champion.safetensors")).unwrap();
    assert_eq!(
        safetensors::SafeTensors::deserialize(&written).unwrap().tensor("conv1.weight").unwrap().shape(),
        [16, 256]
    );
    desk.refuses(&format!("train fitted-value --from fitted-value-pro --out other {small}"), &["differ"]);
}
