//! Outside bots, driven move by move. `tests/suite/bots.rs` has what the commands can show.
#![cfg(unix)]

use std::{env, fs, io};

use tempfile::TempDir;

use super::{check_moves, serve};
use crate::{
    base::Seed,
    game::Game,
    lab::find_player,
    play::Playback,
    testing::{rules, wait_until},
};

/// Unit tests have no `tetrarium` binary, so this test program stands in for `tetrarium bot dt20`.
/// The test harness prints to standard output, so the answers go to a file of their own.
#[test]
#[ignore = "not a test: the bot that `logged` starts"]
fn dt20_as_a_bot() {
    let Some(answers) = env::var_os("BOT_ANSWERS") else { return };
    let answers = fs::File::options().write(true).open(answers).unwrap();
    let saved = find_player("dt20").unwrap();
    let rules = if check_moves(&saved.rules).is_ok() { saved.rules } else { rules("guideline") };
    serve("dt20", &*saved.player, &rules, io::stdin().lock(), answers).unwrap();
}

/// The name of that bot as a player, with a log of what it hears.
fn logged(desk: &TempDir, thinking_time: &str) -> String {
    let script = desk.path().join("bot");
    let text = format!(
        r#"while read -r line; do echo "$line" >> "$0.log"; echo "$line"; case "$line" in *quit*) exit;; esac; done |
        BOT_ANSWERS=/dev/fd/3 '{}' --ignored --exact bot::tests::dt20_as_a_bot 3>&1 >/dev/null"#,
        env::current_exe().unwrap().display()
    );
    fs::write(&script, text).unwrap();
    format!("tbp@{thinking_time}:sh '{}'", script.display())
}

fn times_heard(desk: &TempDir, kind: &str) -> usize {
    fs::read_to_string(desk.path().join("bot.log")).unwrap().matches(&format!(r#""type":"{kind}""#)).count()
}

#[test]
fn an_idle_bot_is_stopped_and_then_goes_on_where_it_was() {
    let desk = TempDir::new().unwrap();
    let bot = find_player(&logged(&desk, "30ms")).unwrap();
    let direct = find_player("dt20").unwrap().player;
    let mut game = Game::new(&bot.rules, Seed(1));
    for piece in 0..6 {
        if piece == 3 {
            wait_until(|| times_heard(&desk, "stop") == 1);
        }
        let choice = bot.player.choose(&bot.rules, &game);
        assert_eq!(choice, direct.choose(&bot.rules, &game));
        game.play(&bot.rules, choice);
    }
    drop(bot);
    assert_eq!(["start", "quit"].map(|kind| times_heard(&desk, kind)), [2, 1]);
}

#[test]
fn a_watched_bot_can_be_stepped_back_and_taken_to_another_game() {
    let desk = TempDir::new().unwrap();
    let guideline = rules("guideline");
    let bot = logged(&desk, "1ms");
    let players = [bot.as_str(), "dt20"].map(|name| find_player(name).unwrap().player);
    for seed in [1, 2, 1] {
        let [outside, direct] = players.clone().map(|player| {
            let mut playback = Playback::fresh(&guideline, player, Seed(seed));
            playback.seek_piece(40, None);
            playback.seek_piece(20, None);
            playback.leave_course();
            playback.seek_piece(40 + seed, None);
            playback.fault().unwrap();
            *playback.game()
        });
        assert_eq!((outside, outside.tally.pieces), (direct, 40 + seed));
    }
}

#[test]
fn an_empty_bag_is_sent_as_a_full_one() {
    let guideline = rules("guideline");
    let mut game = Game::new(&guideline, Seed(1));
    game.play(&guideline, game.moves(&guideline)[0]);
    assert_eq!(game.bag_after_previews(&guideline).pieces(&guideline).count(), 7);
}
