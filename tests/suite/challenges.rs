use std::fs;

use crate::support::Desk;

const LINEAR: &str = "hidden_layers=none mutation_rate=0.3 mutation_size=0.2 crossover=uniform";
const EIGHT: &str = "inputs=holes,landing_height,row_transitions,column_transitions,cumulative_wells,eroded_cells,hole_depth,rows_with_holes";

/// For each challenge, what to set and how many generations to train then. With 0, it is to the end of the budget.
fn solution(challenge: &str) -> Vec<(String, u64)> {
    let at_once = |settings: String| vec![(settings, 0)];
    match challenge {
        "drought" | "frugal" => at_once(format!("{EIGHT} {LINEAR} games=1 population=40")),
        "no-holes" => at_once(format!("inputs=landing_height,row_transitions,cumulative_wells,eroded_cells,bumpiness,column_transitions {LINEAR}")),
        "left-side" => at_once("inputs=holes,landing_height,bumpiness,left_half,lines,row_transitions,column_transitions,max_height,small_clear \
            reward_side=1 reward_pieces=0 penalty_height=0.2 mutation_rate=0.1 crossover=uniform".into()),
        "tiny-brain" => at_once(format!("inputs=holes,bumpiness {LINEAR}")),
        "seasons" => at_once(format!("{EIGHT},deep_wells,bumpiness hidden_layers=none mutation_rate=0.3 mutation_size=0.15 crossover=uniform games=2 population=48")),
        "fours" => vec![
            ("inputs=holes,four,small_clear,stack_bumpiness,ready_rows,right_height,row_transitions,column_transitions,diversity,landing_height,max_height,hole_depth \
              hidden_layers=none mutation_rate=0.3 crossover=uniform games=3 weight_limit=8 max_pieces=250 reward_lines=0 reward_fours=20".into(), 25),
            ("reward_lines=-8 reward_fours=60 mutation_size=0.2".into(), 108),
        ],
        "duel" => at_once(format!("inputs=holes,landing_height,four,small_clear,stack_bumpiness,row_transitions,column_transitions,hole_depth,max_height {LINEAR}")),
        _ => panic!("{challenge} has no solution"),
    }
}

fn options(settings: &str, steps: u64) -> String {
    let steps = (steps > 0).then(|| format!("--steps {steps}"));
    settings.split_whitespace().map(|it| format!("--set {it} ")).chain(steps).collect()
}

fn challenges(desk: &Desk) -> Vec<String> {
    let listed = desk.json("list")["challenges"].as_array().unwrap().clone();
    assert!(listed.len() >= 8);
    listed.iter().map(|entry| entry["name"].as_str().unwrap().into()).collect()
}

#[test]
fn each_challenge_has_a_solution_that_earns_three_stars() {
    let desk = Desk::new();
    for name in challenges(&desk) {
        let stages = solution(&name);
        let stars = |seed: u64| {
            let start = format!("train challenges/{name} --seed {seed} --out {name}{seed}");
            let commands = [start].into_iter().chain(std::iter::repeat(format!("resume {name}{seed}")));
            let verdicts: Vec<_> = commands
                .zip(&stages)
                .map(|(command, (settings, steps))| desk.json(&format!("{command} {}", options(settings, *steps))))
                .collect();
            verdicts.last().unwrap()["challenge"]["stars"].clone()
        };
        assert!((1..=3).any(|seed| stars(seed) == 3), "{name}");
    }
}

#[test]
fn doing_nothing_earns_at_most_one_star() {
    let desk = Desk::new();
    for name in challenges(&desk) {
        let verdict = &desk.json(&format!("train challenges/{name} --seed 2 --out {name}"))["challenge"];
        let number = |field: &str| verdict[field].as_u64().unwrap();
        assert!(
            number("stars") <= 1 && (number("budget") * 9 / 10..=number("budget")).contains(&number("spent")),
            "{verdict}"
        );
    }
}

#[test]
fn a_challenge_refuses_what_its_terms_forbid() {
    let desk = Desk::new();
    desk.run("train challenges/no-holes --seed 1 --steps 1 --out r");
    for (line, cause) in [
        ("train challenges/frugal --set rules=plenty", "the rules"),
        ("train challenges/frugal --set validation_games=500", "validation_games"),
        ("train challenges/frugal --from plenty-bred", "no player"),
        ("train challenges/frugl", "did you mean `frugal`"),
        ("resume r --set inputs=holes,lines", "forbids the sense holes"),
        ("resume r --set garbage_rate=0.1", "garbage_rate"),
        ("resume r --set width=8", "width"),
        ("resume r --release r", "no player"),
        ("branch r@1 --seed 4 --out b", "seed"),
    ] {
        desk.refuses(line, &[cause]);
    }
}

#[test]
fn branches_spend_the_budget_wherever_they_are_kept() {
    let desk = Desk::new();
    let games = |line: &str| {
        let run = desk.json(line);
        [&run["games"], &run["challenge"]["spent"]].map(|it| it.as_u64().unwrap())
    };
    // A generation is 240 of the 2,000 games.
    assert_eq!(games("train challenges/frugal --seed 1 --steps 3 --out r"), [720, 720]);
    desk.run("branch r@1 --out elsewhere/b");
    assert_eq!(games("resume elsewhere/b --steps 2"), [720, 1_200]);
    desk.run("branch r@2 --out r/branches/c");
    assert_eq!(games("resume r/branches/c --steps 1"), [720, 1_440]);
    assert_eq!(games("resume r"), [1_200, 1_920]);
    assert_eq!(games("resume elsewhere/b"), [720, 1_920]);
    fs::remove_dir_all(desk.path("elsewhere")).unwrap();
    let branch = "r/branches/c/experiment.ron";
    desk.write(branch, desk.read(branch).replacen("learner:", "student: \"Ann\", learner:", 1));
    let entry = &desk.json("judge r")["entries"][0];
    assert!(entry["student"] == "Ann" && entry["games"] == 1_920 && entry["reason"].is_null(), "{entry}");
    assert_eq!(games("resume r --steps 5"), [1_200, 1_920]);
}

#[test]
fn a_class_is_ranked_and_pooled_whatever_some_have_handed_in() {
    let desk = Desk::new();
    let good = options(&solution("frugal")[0].0, 12);
    desk.run(&format!("train challenges/frugal --seed 1 --out class/R&D's {good}"));
    (1..=3).for_each(|seed| {
        drop(desk.run(&format!("train challenges/frugal --seed {seed} --steps 2 --out class/idle{seed}/run")))
    });
    desk.run("train quickstart --seed 1 --steps 1 --out class/stray");
    // One made the world easier in their own copy of the terms, one enlarged the budget, and one file is cut short.
    let terms = desk.read("class/idle1/run/experiment.ron");
    desk.write(
        "easy.ron",
        terms
            .replace("acceleration: 0.0004", "acceleration: 0.0")
            .replace("acceleration\": 0.0004", "acceleration\": 0"),
    );
    desk.run("train easy.ron --steps 1 --out class/easy");
    desk.write("rich.ron", terms.replace("games: 2000,", "games: 9000,"));
    desk.run("train rich.ron --steps 9 --out class/rich");
    desk.run("train challenges/frugal --seed 9 --steps 1 --out class/torn");
    desk.write("class/torn/checkpoint.bin", "torn");

    let judged = desk.json("judge class --out ranking.html");
    let entries = judged["entries"].as_array().unwrap();
    let results: Vec<f64> = entries.iter().map_while(|entry| entry["result"].as_f64()).collect();
    assert!(entries.len() == 8 && results.len() == 4 && results.is_sorted_by(|a, b| a >= b), "{judged}");
    assert!(entries[0]["name"] == "R&D's" && entries[0]["stars"].as_u64().unwrap() >= 1, "{judged}");
    let refused =
        |name: &str| entries.iter().find(|entry| entry["name"] == name).filter(|entry| entry["stars"] == 0).unwrap();
    for (name, cause) in
        [("stray", "not a run of"), ("easy", "the rules"), ("rich", "2,160 of 2,000"), ("torn", "damaged")]
    {
        assert!(refused(name)["reason"].as_str().unwrap().contains(cause), "{}", refused(name));
    }
    let page = desk.read("ranking.html");
    assert!(page.contains("R&#38;D&#39;s") && !page.contains("R&D's") && page.matches("<td><svg").count() == 7);

    let report = desk.json("report class --out class.svg");
    assert_eq!(report["class"]["entries"], judged["entries"]);
    assert!(desk.read("class.svg").contains("in 4 runs"));
}

#[test]
fn many_players_are_compared_in_a_ranked_table() {
    let text = Desk::new()
        .run("compare random drought-bred dt20 survivor four-liner plenty-bred --rules rising --games 20 --seed 1");
    let rows: Vec<Vec<&str>> = text.lines().skip(2).take(6).map(|line| line.split_whitespace().collect()).collect();
    let means: Vec<f64> = rows.iter().map(|row| row[2].parse().unwrap()).collect();
    assert!(means.is_sorted_by(|a, b| a >= b) && rows[5][..2] == ["6", "random"], "{text}");
    assert!(text.lines().count() <= 11 && rows[0].last().unwrap().ends_with('6'), "{text}");
}

#[test]
fn a_pooled_lesson_on_drift_counts_who_took_over() {
    let desk = Desk::new();
    let share = |seed| {
        desk.json(&format!("train lessons/no-selection --seed {seed} --out class/{seed}"))["rivals"][0]["share"]
            .as_f64()
            .unwrap()
    };
    let shares: Vec<f64> = (1..=8).map(share).collect();
    let [won, lost] = [1.0, 0.0].map(|end| shares.iter().filter(|share| **share == end).count());
    desk.run("report class --out class.svg");
    let picture = desk.read("class.svg");
    assert!(won > 0 && lost > 0 && picture.contains(&format!("took over in {won}, died out in {lost}")), "{shares:?}");
    assert!(!picture.contains("Champions:"));
}
