//! What the director's captions say, against what `describe`, `lineage` and `eval` report of the same run.

use serde::Deserialize;
use serde_json::Value;

use crate::support::Desk;

#[derive(Deserialize)]
struct Script {
    shots: Vec<Shot>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Shot {
    view: String,
    of: Vec<String>,
    labels: Vec<String>,
    heading: String,
    caption: String,
    captions: Vec<Shot>,
}

/// Of the run in the folder that is named by its seed.
struct Checker<'a> {
    desk: &'a Desk,
    seed: u64,
    lineage: Value,
}

/// The number that stands before `unit`, and the one before that if an arrow joins them.
fn figures(text: &str, unit: &str) -> Vec<f64> {
    let before = text.split_once(&format!(" {unit}")).unwrap_or_else(|| panic!("no {unit} in `{text}`")).0;
    let words: Vec<&str> = before.split(' ').collect();
    let taken = if words.len() > 2 && words[words.len() - 2] == "→" { 3 } else { 1 };
    words[words.len() - taken..].iter().step_by(2).map(|word| word.replace(',', "").parse().unwrap()).collect()
}

impl Checker<'_> {
    fn player(&self, name: &str) -> String {
        format!("{}{}", self.seed, name.trim_start_matches("@champion"))
    }

    fn describe(&self, name: &str) -> Value {
        self.desk.json(&format!("describe {}", self.player(name)))
    }

    /// Each habit in which `later` differs, as "avoids holes".
    fn news(&self, earlier: &str, later: &str) -> (Value, Vec<String>) {
        let described = self.desk.json(&format!("describe {} --against {}", self.player(later), self.player(earlier)));
        let phrase = |change: &Value| change["says"].as_str().unwrap().replace("It now ", "").replace('.', "");
        (described["name"].clone(), described["changes"].as_array().unwrap().iter().map(phrase).collect())
    }

    /// `text` has the mean lines of each of `players`, and how many games they played.
    fn means(&self, text: &str, players: &[String]) {
        let games = figures(text, "new games")[0];
        let cap = if text.contains("at most") { figures(text, "pieces")[0] } else { 2_000.0 };
        let told = figures(text, "lines");
        assert_eq!(told.len(), players.len(), "{text}");
        for (player, told) in players.iter().zip(told) {
            let call = format!("eval {} --seed {} --games {games} --max-pieces {cap}", self.player(player), self.seed);
            let mean = self.desk.json(&call)["mean_lines"].as_f64().unwrap();
            assert!((mean - told).abs() <= if mean < 10.0 { 0.0501 } else { 0.501 }, "{call}: {mean} in `{text}`");
        }
    }

    fn is_an_ancestor(&self, name: &Value) -> bool {
        self.lineage["line"].as_array().unwrap().iter().any(|ancestor| ancestor["name"] == *name)
    }

    fn discovery(&self, shot: &Shot) {
        let (name, news) = self.news(&shot.of[0], &shot.of[1]);
        let is_told = |phrase: &String| {
            [phrase.clone(), phrase.replacen("s ", " ", 1)].iter().any(|it| shot.heading.ends_with(&format!(" {it}.")))
        };
        assert!(shot.heading.contains(name.as_str().unwrap()) && news.iter().any(is_told), "{news:?} {shot:?}");
        let step = figures(&shot.caption.replacen('.', " !", 1), "!")[0];
        let milestones = self.lineage["milestones"].as_array().unwrap();
        let is_its_own =
            |it: &Value| it["step"] == step && it["text"].as_str().unwrap().starts_with(name.as_str().unwrap());
        assert!(self.is_an_ancestor(&name) || milestones.iter().any(is_its_own), "{shot:?}");
    }

    fn ancestors(&self, shot: &Shot) {
        let mut ideas = 0.0;
        for (pair, label) in shot.of.windows(2).zip(&shot.labels[1..]).filter(|(_, label)| *label != "the champion") {
            let (name, news) = self.news(&pair[0], &pair[1]);
            assert!(news.contains(label) && self.is_an_ancestor(&name), "{news:?} {shot:?}");
            ideas += 1.0;
        }
        assert_eq!(figures(&shot.heading, "idea"), [ideas]);
    }

    fn ending(&self, shot: &Shot) {
        let champion = self.describe("@champion");
        let says: Vec<&str> = champion["says"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        assert!(shot.heading.starts_with(champion["name"].as_str().unwrap()), "{shot:?}");
        assert!(!shot.caption.is_empty() && says.join(" ").starts_with(&shot.caption), "{says:?} {shot:?}");
        let Shot { heading, caption, .. } = &shot.captions[0];
        let start = if caption.contains("the best of") { "@1" } else { "@1:31" };
        self.means(&format!("{heading} {caption}"), &[start.into(), "@champion".into()]);
    }
}

#[test]
fn the_captions_of_ten_runs_agree_with_describe_lineage_and_eval() {
    let desk = Desk::new();
    let mut checked = Vec::new();
    for seed in 1..=10 {
        desk.run(&format!("train quickstart --seed {seed} --steps 14 --out {seed}"));
        let checker = Checker { desk: &desk, seed, lineage: desk.json(&format!("lineage {seed}")) };
        let printed = desk.run(&format!("script {seed} --seconds 300"));
        let shots = ron::from_str::<Script>(&format!("{})", printed.split("as_of").next().unwrap())).unwrap().shots;
        checker.ending(shots.last().unwrap());
        for shot in &shots {
            match shot.view.as_str() {
                "moves" => checker.discovery(shot),
                "ancestors" => checker.ancestors(shot),
                _ if shot.caption.contains("new games") => checker.means(&shot.caption, &shot.of),
                "population" | "well" if shot.caption.starts_with("Generation") && !shot.caption.contains('.') => {
                    let told = |it: &Value| format!("{}.", it["text"].as_str().unwrap()) == shot.heading;
                    let found = checker.lineage["milestones"].as_array().unwrap().iter().find(|it| told(it)).unwrap();
                    assert_eq!(shot.caption, format!("Generation {}", found["step"]));
                }
                _ => continue,
            }
            checked.push(shot.view.clone());
        }
    }
    for view in ["moves", "ancestors", "race", "well", "population"] {
        assert!(checked.iter().filter(|it| *it == view).count() >= 5, "too few of {view} in {checked:?}");
    }
}
