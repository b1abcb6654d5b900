//! `ahead:PLAYER`.

use crate::support::Desk;

#[test]
fn it_makes_a_player_stronger_and_is_reported_as_such() {
    let desk = Desk::new();
    let eval = |line: &str| desk.json(&format!("eval {line} --height 6 --games 30 --max-pieces 3000 --seed 0"));
    let (plain, ahead) = (eval("dellacherie"), eval("ahead:dellacherie --previews 1"));
    assert!(ahead["mean_lines"].as_f64().unwrap() > 3.0 * plain["mean_lines"].as_f64().unwrap());
    assert!(plain["look_ahead"] == 0 && ahead["look_ahead"] == 1 && ahead["previews"] == 1);
    assert!(desk.run("eval ahead:dt10 --pieces 5").contains("look-ahead"));
    desk.refuses("eval ahead3:dt10", &["1 or 2 pieces"]);
    desk.refuses("eval ahead:ahead:dt10", &["ahead2:"]);
    assert_eq!(desk.json("eval ahead:dt10 --rules modern --games 1 --max-pieces 20")["look_ahead"], 1);
    desk.refuses("eval ahead:random --rules keypress", &["a key each frame"]);
}
