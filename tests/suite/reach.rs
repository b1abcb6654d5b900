//! Reach rules, through `perft` and `moves`.

use crate::support::Desk;

#[test]
fn the_perft_command_prints_the_bare_count() {
    let desk = Desk::new();
    assert_eq!(desk.run("perft t,i,o,l"), "201082\n");
    assert_eq!(desk.json("perft IO")["count"], 153);
    desk.refuses("perft IOX", &["`X`", "IOTSZJL"]);
    desk.refuses("perft IIIIIIIIIII", &["1 to 10"]);
}

#[test]
fn a_blocked_guideline_piece_appears_one_row_higher_but_stored_rules_keep_their_ending() {
    let desk = Desk::new();
    let moves = |rules: &str, rows: usize| {
        desk.write("tower.txt", "....#.....\n".repeat(rows));
        desk.json(&format!("moves dt20 --rules {rules} --piece T --board tower.txt"))["moves"].as_array().unwrap().len()
    };
    // As Cold Clear 2 and the battletris referee count them.
    assert_eq!(moves("guideline", 20), 31);
    assert_eq!(moves("guideline", 21), 0);
    desk.write("stored.ron", desk.run("show guideline").replace("spawn_lift: 1,", ""));
    assert_eq!(moves("stored.ron", 20), 0);
}
