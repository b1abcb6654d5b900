//! The Tetris Bot Protocol, both ways. Bots that are written for `sh` run only on Unix.

use std::{io::Write, process::Stdio};

use serde_json::{Value, json};

use crate::support::Desk;

const BINARY: &str = env!("CARGO_BIN_EXE_tetrarium");

/// The exit code, the JSON and the messages of `eval`.
fn eval(desk: &Desk, player: &str, options: &str) -> (Option<i32>, Value, String) {
    let output = desk.command(&format!("eval --json --seed 1 {options}")).arg(player).output().unwrap();
    let mut result = serde_json::from_slice(&output.stdout).unwrap_or(json!({}));
    result["pieces_per_second"].take();
    (output.status.code(), result, String::from_utf8_lossy(&output.stderr).into())
}

/// A bot that greets as it should, logs what it hears, and runs `reply` on each `suggest`.
#[cfg(unix)]
fn scripted(desk: &Desk, name: &str, reply: &str) -> String {
    let script = format!(
        r#"echo '{{"type":"news"}}'; echo '{{"type":"info","name":"","version":"","author":"","features":["x"]}}'
        suggest() {{ echo '{{"type":"suggestion","moves":['"$1"'],"move_info":{{}}}}'; }}
        o_at() {{ echo '{{"location":{{"type":"O","orientation":"north","x":'$1',"y":'$2'}},"spin":"none"}}'; }}
        while read -r line; do
            echo "$line" >> {name}.log
            case "$line" in *'"rules"'*) echo '{{"type":"ready"}}';; *'"suggest"'*) {reply};; *'"quit"'*) exit;; esac
        done"#
    );
    desk.write(name, script);
    format!("tbp@0s:sh {name}")
}

#[cfg(unix)]
fn heard(desk: &Desk, name: &str) -> Vec<Value> {
    desk.read(&format!("{name}.log")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn our_bot_plays_the_same_games_through_the_protocol() {
    let desk = Desk::new();
    // Weighing holes alone soon loses, so games are also played out at the top of the well.
    desk.write(
        "weak.ron",
        r#"(rules: "guideline", player: {"linear": (inputs: (features: ["holes"]), weights: [-1])})"#,
    );
    for (player, rules) in [("dellacherie", "guideline"), ("dellacherie", "modern"), ("weak.ron", "guideline")] {
        let options = format!("--rules {rules} --games 3 --max-pieces 150");
        let direct = eval(&desk, player, &options);
        assert_eq!((direct.0, direct.1["lost"] != 0), (Some(0), player == "weak.ron"));
        assert_eq!(eval(&desk, &format!("tbp@0s:'{BINARY}' bot {player} --rules {rules}"), &options), direct);
    }
}

/// Our own bot, with a log of what it hears.
#[cfg(unix)]
fn logged(desk: &Desk, name: &str) -> String {
    let log = desk.path(&format!("{name}.log"));
    desk.write(name, format!(r#"while read -r line; do echo "$line" >> '{}'; echo "$line"; case "$line" in *quit*) exit;; esac; done | '{BINARY}' bot dt20"#, log.display()));
    format!("tbp@30ms:sh '{}'", desk.path(name).display())
}

#[cfg(unix)]
fn times_heard(desk: &Desk, name: &str, kind: &str) -> usize {
    desk.read(&format!("{name}.log")).matches(&format!(r#""type":"{kind}""#)).count()
}

#[cfg(unix)]
#[test]
fn a_bot_keeps_its_search_tree_through_a_budget_of_pieces() {
    let desk = Desk::new();
    assert_eq!(eval(&desk, &logged(&desk, "bot"), "--pieces 12").0, Some(0));
    assert_eq!(["start", "play", "quit"].map(|kind| times_heard(&desk, "bot", kind)), [1, 12, 1]);
}

#[test]
fn rules_that_a_bot_cannot_be_told_are_refused_before_it_starts() {
    let desk = Desk::new();
    let guideline = desk.run("show guideline");
    for (old, new, cause) in [
        ("hold: true", "hold: false", "a hold"),
        ("previews: 5", "previews: 0", "preview"),
        (" height: 20", " height: 8", "10x20"),
        ("hidden_rows: 20", "hidden_rows: 0", "hidden rows"),
        ("spawn_lift: 1", "spawn: (column: 0, below_top: 0)", "spawn"),
        ("spawn_lift: 1", "garbage: (rate: 0.1)", "garbage"),
        ("lock-out", "cannot-fall", "has room"),
    ] {
        desk.write("rules.ron", guideline.replace(old, new));
        desk.refuses("eval tbp:./absent --rules rules.ron", &["Protocol needs", cause]);
    }
    desk.write("low.ron", guideline.replace(" height: 20", " height: 8"));
    desk.refuses("bot dt20 --rules low.ron", &["10x20"]);
}

#[test]
fn our_bot_plays_on_beside_a_tall_column_and_over_a_blocked_spawn() {
    for (column, height) in [(0, 30), (4, 20)] {
        let mut board = vec![vec![Value::Null; 10]; 40];
        board[..height].iter_mut().for_each(|row| row[column] = json!("G"));
        let start = json!({
            "type": "start", "hold": null, "queue": ["T", "S", "O"], "combo": 0, "back_to_back": false, "board": board,
        });
        let (_, answers) = converse("fitted-value-pro", &[start, json!({ "type": "suggest" })]);
        assert!(answers[1]["moves"].as_array().unwrap().len() > 30, "column {column}");
    }
}

#[test]
fn moves_asks_only_about_the_pieces_that_it_was_given() {
    let desk = Desk::new();
    desk.write("board.txt", "###..#####");
    let ask = |rest: &str| format!("moves --board board.txt --piece S {rest}");
    let moves = |rest: &str| desk.json(&ask(rest))["moves"].clone();
    desk.refuses(&ask("ahead:dt10 --previews 1"), &["--next"]);
    desk.refuses(&ask("ahead:dt10 --previews 2 --next I"), &["--next"]);
    assert_ne!(moves("ahead:dt10 --next I"), moves("ahead:dt10 --next O"));
    desk.write("previews.ron", "(previews: 1)");
    assert_eq!(moves("ahead:dt10 --rules previews.ron"), moves("ahead:dt10"));
    assert_eq!(desk.json(&ask("fitted-value-pro"))["next"].as_str().unwrap().len(), 4);

    // This bot would rather hold the S and play the I.
    desk.write("board.txt", "#########.\n".repeat(4));
    let output = desk.command(&ask("--next I")).arg(format!("tbp@0s:'{BINARY}' bot dellacherie")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("best"));
}

#[cfg(unix)]
#[test]
fn a_bot_is_told_what_cold_clear_needs() {
    let desk = Desk::new();
    let bot = scripted(&desk, "crash", "exit 3");
    assert!(eval(&desk, &bot, "--games 1").2.contains("exit status: 3"));
    let messages = heard(&desk, "crash");
    assert_eq!(messages[0], json!({ "type": "rules", "randomizer": "seven_bag" }));
    let start = &messages[1];
    assert_eq!(start["board"], json!(vec![vec![Value::Null; 10]; 40]));
    let letters = start["queue"].as_array().unwrap().iter().chain(start["randomizer"]["bag_state"].as_array().unwrap());
    let mut letters: Vec<_> = letters.map(|letter| letter.as_str().unwrap()).collect();
    letters.sort();
    assert_eq!((letters.concat().as_str(), &start["randomizer"]["type"]), ("IJLOSTZ", &json!("seven_bag")));

    // Like Cold Clear, this one has nothing to say at first. Then its first choice is in mid-air.
    let bot =
        scripted(&desk, "slow", r#"[ -e asked ] && suggest "$(o_at 0 5),$(o_at 0 0)" || { : > asked; suggest; }"#);
    desk.write("pieces.txt", "OTIJLSZ");
    let (code, result, _) = eval(&desk, &bot, "--sequence pieces.txt --max-pieces 1");
    assert_eq!((code, &result["board"]), (Some(0), &json!(["##........", "##........"])));
    let kinds: Vec<_> =
        heard(&desk, "slow").iter().map(|message| message["type"].as_str().unwrap().to_owned()).collect();
    assert_eq!(kinds, ["rules", "start", "suggest", "suggest", "play", "new_piece", "stop", "quit"]);
}

#[cfg(unix)]
#[test]
fn a_bot_that_misbehaves_gives_a_clear_message() {
    let desk = Desk::new();
    let cases = [
        ("hangs", ":", "no `suggestion` within 5 seconds"),
        ("mute", "suggest", "suggested no move"),
        ("floats", r#"suggest "$(o_at 0 5)""#, "illegal moves for piece 1, first O facing north at x 0, y 5"),
        ("strays", r#"suggest "$(o_at -9 32767)""#, "illegal"),
        ("chats", "echo thinking", "`thinking` is not a message"),
        ("refuses", r#"echo '{"type":"error","reason":"unsupported_rules"}'"#, "unsupported_rules"),
    ];
    // Side by side, since two of them take their full five seconds.
    std::thread::scope(|scope| {
        for (name, reply, expected) in cases {
            let desk = &desk;
            scope.spawn(move || {
                let (code, _, message) = eval(desk, &scripted(desk, name, reply), "--games 1");
                let forfeits = message.contains("forfeited 1 game");
                assert_eq!(forfeits, ["mute", "floats", "strays"].contains(&name), "{name}: {message}");
                assert!(
                    code == Some((!forfeits).into()) && message.contains(expected) && message.contains(name),
                    "{name}: {message}"
                );
            });
        }
    });
    desk.refuses("eval tbp:./absent", &["absent", "cannot be started"]);
    desk.refuses("eval tbp@soon:x", &["50ms"]);
    desk.refuses("eval tbp:", &["command"]);
    desk.refuses("eval tbp:x --rules classic", &["guideline"]);
}

#[cfg(unix)]
#[test]
fn a_bot_with_only_illegal_moves_loses_each_game_and_the_command_goes_on() {
    let desk = Desk::new();
    let bot = scripted(&desk, "floats", r#"suggest "$(o_at 0 5)""#);
    let against_dt20 = |command: &str| {
        let output = desk.command(&format!("{command} --games 3 --seed 1 --json dt20")).arg(&bot).output().unwrap();
        assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("forfeited 3 games"));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let duels = against_dt20("duel");
    assert_eq!([&duels["wins"], &duels["forfeits"]], [&json!([3, 0]), &json!([0, 3])]);
    assert_eq!(against_dt20("compare --max-pieces 20")["players"][1]["lost"], 3);
}

#[cfg(unix)]
#[test]
fn a_bot_that_gives_up_is_filmed_losing() {
    let desk = Desk::new();
    let bot = scripted(&desk, "floats", r#"suggest "$(o_at 0 5)""#);
    for (layout, others) in [("well", ""), ("lab", ""), ("race", "--rules guideline dt20"), ("versus", "dt20")] {
        let call = format!("record --layout {layout} --out {layout}.gif --size 64x36 --seconds 0.5 {others}");
        let output = desk.command(&call).arg(&bot).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && message.contains("forfeited 1 game"), "{layout}: {message}");
        assert!(desk.path(&format!("{layout}.gif")).exists());
    }
}

#[cfg(unix)]
#[test]
fn no_shell_is_involved_and_no_file_starts_a_command() {
    let desk = Desk::new();
    eval(&desk, "tbp:true > made ; touch made", "--games 1");
    desk.write("bot.ron", r#"(rules: "guideline", player: {"outside": (words: ["touch", "made"])})"#);
    desk.refuses("eval bot.ron", &["command line"]);
    desk.write("plan.ron", r#"(preset: "tbp:touch made")"#);
    desk.refuses("study plan.ron --out s", &["unknown preset"]);
    assert!(!desk.path("made").exists());
}

fn converse(player: &str, messages: &[Value]) -> (Option<i32>, Vec<Value>) {
    let mut command = Desk::new().command(&format!("bot {player}"));
    let command = command.current_dir(std::env::temp_dir()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let text: String = messages.iter().map(|message| format!("{message}\r\n")).collect();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let answers = String::from_utf8(output.stdout).unwrap();
    (output.status.code(), answers.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn our_bot_answers_a_frontend_as_the_specification_asks() {
    let mut board = vec![vec![Value::Null; 10]; 40];
    board[..4].iter_mut().for_each(|row| row[..9].fill(json!("G")));
    let start = json!({
        "type": "start", "hold": "I", "queue": ["S"], "combo": 0, "back_to_back": false, "board": board,
        "randomizer": { "type": "of the future" },
    });
    let four_lines = json!({ "location": { "type": "I", "orientation": "east", "x": 9, "y": 2 }, "spin": "none" });
    let (suggest, play) = (json!({ "type": "suggest" }), json!({ "type": "play", "move": four_lines }));
    let (rules, unknown) = (json!({ "type": "rules", "randomizer": "uniform" }), json!({ "type": "garbage", "n": 1 }));
    let next = json!({ "type": "new_piece", "piece": "S" });

    let (code, answers) =
        converse("dellacherie", &[rules, unknown, start.clone(), suggest.clone(), play.clone(), next, suggest]);
    assert_eq!((code, &answers[0]["type"], &answers[1]), (Some(0), &json!("info"), &json!({ "type": "ready" })));
    assert_eq!(answers[2]["moves"][0], four_lines);
    let after = answers[3]["moves"].as_array().unwrap();
    assert!(
        after.len() == 17
            && after.iter().all(|it| it["location"]["type"] == "S" && it["location"]["y"].as_i64() < Some(2))
    );
    assert_eq!(converse("dellacherie", &[start, play.clone(), play]).0, Some(2), "there is no second I");
}
