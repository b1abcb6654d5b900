use std::fs;

use super::*;
use crate::{base::Seed, lab::Openable, learn::Design, window::tabs::design::DesignTab};

impl TestWindow {
    fn write(&mut self, field: &str, text: &str) {
        self.click(&format!("{field} field"));
        self.send(Event::Text(text.into()));
    }

    fn open_file(&mut self, path: PathBuf) {
        self.act(ShellAction::Open(Openable::read(&path).unwrap(), path, Seed(0)));
    }
}

#[test]
fn a_search_for_the_brain_leads_to_the_designer_which_changes_the_living() {
    let mut window = TestWindow::on("quickstart");
    window.click("settings search");
    window.send(Event::Text("brain".into()));
    window.click("Design the senses and the brain");
    assert!(window.app.shell.shows::<DesignTab>());
    ["sense four", "sense deep_wells", "sense left_half", "Add a node to layer 1"]
        .into_iter()
        .for_each(|name| window.click(name));
    window.slide_to_the_end("reward_fours");
    window.area("2,000 for clearing four at once");
    window.area("71 weights");
    window.generation();
    window.area(
        "Everyone loses the sense of deep wells, and is given the senses of four at once and left half and 1 node",
    );
    let leader = &window.record().progress.leaders.all().last().unwrap().individual.player;
    assert!(leader.genes().len() == 71 && window.errors().is_empty());
    assert_eq!(Design::of(&window.record().settings()).unwrap().hidden, [7]);
}

#[test]
fn a_challenge_waits_stops_at_its_budget_and_remembers_its_stars() {
    let mut window = TestWindow::on("quickstart");
    let file = window.path("easy.ron");
    let goal = r#"(measure: "weights", stars: [60, 50, 3], games: 40, without: ["four"], fixes: ["reward_lines"])"#;
    let settings = r#"{"population": 8, "games": 1, "validation_games": 2}"#;
    fs::write(&file, format!(r#"(kind: "lesson", about: "Be small", preset: "quickstart", settings: {settings}, steps: [(do: "", goal: {goal})])"#)).unwrap();
    window.open_file(file);
    window.click("Remove a node from layer 1");
    window.click("sense four");
    assert!(window.find("reward_lines slider").is_none() && window.record().progress.step == 0);
    window.act(ShellAction::Pace(Pace::FlatOut));
    window.click("Start evolving");
    window.area("★★☆ 46 weights");
    window.area("Its film");
    assert_eq!((window.record().progress.games, window.errors()), (40, Vec::new()));

    window.start_again();
    window.area("★★☆ 46 weights");
    window.click("Challenges menu");
    window.area("★★☆  Be small");
    window.press(Key::Escape, Modifiers::NONE);
    window.click("Try again");
    window.area("0 of 40 games");
    window.area("46 weights");
    assert!(!window.run().status.training());
}

#[test]
fn a_lesson_changes_the_world_outlives_a_restart_and_ends_in_a_page_to_hand_in() {
    let mut window = TestWindow::on("quickstart");
    fs::create_dir_all(window.path("data/lessons")).unwrap();
    let text = r#"(kind: "lesson", about: "Mine", preset: "quickstart", from: ["plenty-bred"], seed: 1,
        settings: {"population": 8, "games": 1, "max_pieces": 200, "validation_games": 2, "mutation_rate": 0},
        steps: [
            (guess: "Who wins?", options: ["<old>", "new"]),
            (do: "Dry it.", set: {"rules": "drought"}, release: ["drought-bred"], copies: 4, train: 4),
            (see: "So it goes.", measure: "first_share", usually: [1, 1]),
            (do: "Again.", replay: (from: 2, steps: 4)),
            (see: "And again.", measure: "replays_won"),
            (write: "Why?"),
        ])"#;
    fs::write(window.path("data/lessons/mine.ron"), text).unwrap();
    window.start_again();
    ["Lessons menu", "Mine", "guess 1", "do the step"].into_iter().for_each(|name| window.click(name));
    window.act(ShellAction::Pace(Pace::FlatOut));
    window.area("You guessed “<old>”. In generation 5 the line of drought-bred has 100 %");
    ["Next", "do the step"].into_iter().for_each(|name| window.click(name));
    window.area("And again.");
    window.area("of 20 the line of drought-bred took over");
    window.click("Next");
    window.write("answer", "<script>alert(1)</script> & so on");

    window.start_again();
    window.open_file(Places::within(&window.path("data")).drafts().pop().unwrap());
    window.click("Hand in");
    window.write("name", "Zoë</title>");
    window.until(|window| window.record().experiment.student == "Zoë</title>");
    window.app.shell.screen.last_folder = Some(window.path(""));
    window.click("Save the page");
    window.area("Save the page to hand in");
    window.press(Key::Enter, Modifiers::NONE);
    window.until(|window| window.path("Zoë--title-.html").exists());
    let page = fs::read_to_string(window.path("Zoë--title-.html")).unwrap();
    for part in [
        "Zoë&#60;/title&#62;",
        "&#60;old&#62;",
        "&#60;script&#62;alert(1)",
        "has 100 %",
        "<td>5</td><td>100</td>",
        "replay 20",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && page.matches("<svg xmlns").count() == 3 && window.errors().is_empty());
}
