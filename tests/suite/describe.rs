//! `describe`, and names in `lineage`.

use crate::{common::stored, support::Desk};

fn caring_for(feature: &str) -> String {
    format!(r#"(rules: "classic", player: {{"linear": (inputs: (features: ["{feature}"]), weights: [-1.0])}})"#)
}

#[test]
fn a_player_is_described_alone_and_against_another() {
    let desk = Desk::new();
    desk.write("careful.ron", caring_for("holes"));
    desk.write("low.ron", caring_for("landing_height"));
    let careful = desk.json("describe careful.ron");
    assert_eq!(
        (&careful["habits"]["holes"], careful["says"][0].as_str()),
        (&(-1.0).into(), Some("It nearly always avoids holes."))
    );
    assert!(
        careful["name"].as_str().unwrap().contains(' ') && careful["style"]["stack_height"].as_f64().unwrap() > 1.0
    );
    assert!(desk.json("describe random")["habits"].as_object().unwrap().values().all(|habit| habit == 0.0));

    let changes = &desk.json("describe low.ron --against careful.ron --rules rising --out card.png")["changes"];
    let lower = changes.as_array().unwrap().iter().find(|change| change["habit"] == "landing_height").unwrap();
    assert!(
        lower["after"] == -1.0
            && lower["before"].as_f64().unwrap() > -0.8
            && lower["says"].as_str().unwrap().contains("low")
    );
    assert_eq!(tiny_skia::Pixmap::load_png(desk.path("card.png")).unwrap().width(), 1_280);
    assert_eq!(desk.json("describe dt20 --against dt20")["changes"], serde_json::json!([]));

    desk.refuses("describe dt20 --out card.png", &["--force"]);
    desk.refuses("describe dt20 --out card.jpg", &[".png"]);
    desk.refuses("describe dt20 --rules keypress", &["a key each frame"]);
}

#[test]
fn a_player_has_one_name_in_its_run_its_file_and_its_lineage() {
    let desk = Desk::new();
    desk.run("train quickstart --seed 5 --steps 12 --out run");
    let lineage = desk.json("lineage run");
    let champion = lineage["line"].as_array().unwrap().last().unwrap();
    for name in ["run", "run/champion.ron", &format!("run@{}:{}", champion["step"], champion["rank"])] {
        assert_eq!(desk.json(&format!("describe {name}"))["name"], champion["name"], "{name}");
    }
    let mutations = lineage["key_mutations"].as_array().unwrap();
    assert!(
        !mutations.is_empty()
            && mutations.iter().all(|it| it["says"].as_str().is_some_and(|says| !says.contains("node")))
    );
    let found = lineage["milestones"].as_array().unwrap().iter().find(|it| it["kind"] == "habit").unwrap();
    let discoverer =
        desk.json(&format!("describe run@{} --against run@{}:{}", found["step"], found["since"], found["since_rank"]));
    assert!(found["text"].as_str().unwrap().starts_with(discoverer["name"].as_str().unwrap()));
    assert!(discoverer["changes"].as_array().unwrap().iter().any(|change| change["habit"] == found["habit"]));
}

#[test]
fn the_players_of_stored_runs_of_every_learner_have_names_and_habits() {
    let desk = Desk::new();
    for run in ["quickstart", "genetic", "keypress-pro", "melax", "q-table", "dqn", "cma-es", "neat"] {
        let described = desk.json(&format!("describe {}", stored(&format!("runs/{run}")).display()));
        assert!(described["name"].as_str().unwrap().contains(' ') && described["habits"]["holes"].is_number(), "{run}");
    }
}
