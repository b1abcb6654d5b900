//! Saved tables, and the rules that a table refuses.

use crate::support::Desk;

#[test]
fn a_run_goes_on_from_a_saved_table() {
    let desk = Desk::new();
    for (preset, frozen) in [("q-table", "learning_rate=0"), ("contour-full", "practice_pieces=0 --set spread=0")] {
        let small = "--steps 1 --seed 1 --set games=2 --set validation_games=1";
        desk.run(&format!("train {preset} {small} --out {preset}-a"));
        desk.run(&format!("train {preset} {small} --out {preset}-b --from {preset}-a --set {frozen}"));
        let lines = |run: &str| desk.json(&format!("eval {preset}-{run} --seed 1 --games 20"))["pieces"].clone();
        assert_eq!(lines("a"), lines("b"), "{preset}");
    }
    desk.refuses("train q-table --from q-table-a --set top_rows=1", &["2 top rows", "1 top rows"]);
    desk.refuses("train contour --from dellacherie", &["linear", "no table"]);
    desk.refuses("train contour-full --from contour-full-a --set window=5", &["4 wide"]);
    desk.refuses("eval q-table-a --width 6", &["5 wide, not 6"]);
    desk.refuses("eval contour-full-a --rules keypress", &["key"]);
    desk.refuses("eval contour-full-a --rules contour --width 3", &["window of 4"]);

    desk.write("wide.ron", desk.read("contour-full-a/champion.ron").replace("window: 4", "window: 5"));
    desk.refuses("eval wide.ron", &["2401 values"]);
    desk.write("deep.ron", desk.read("q-table-a/champion.ron").replace("rows: 2", "rows: 200"));
    desk.refuses("eval deep.ron", &["2^32 states"]);
}

#[test]
fn rules_that_a_table_cannot_learn_are_refused() {
    let desk = Desk::new();
    desk.refuses("train melax --set rules=classic", &["cannot be lost"]);
    desk.refuses("train contour --set state=well", &["4x20 well", "states"]);
    desk.refuses("train contour-full --set window=3", &["cannot hold piece I"]);
}
