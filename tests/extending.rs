//! The public interface, used as another crate would. It has no test harness, because it starts
//! itself again as the extended program.
#![allow(clippy::unwrap_used)]

use std::{
    env, fs,
    process::{Command, ExitCode},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tetrarium::{
    Arena, Candidate, Declaration, Error, Game, Learner, Player, Result, Rules, Setting, Settings, Snapshot,
    add_learner, add_preset,
};

#[derive(Debug, Serialize, Deserialize)]
struct Tidy {
    hole_cost: [f32; 1],
}

#[typetag::serde(name = "tidy")]
impl Player for Tidy {
    fn check(&self, _: &Rules) -> Result<()> {
        Ok(())
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let weigh = |choice| {
            let well = game.well_after(rules, choice);
            let bulk: f32 = well.heights().iter().map(|&height| f32::from(height).powi(2)).sum();
            Candidate { choice, value: -bulk - self.hole_cost[0] * well.holes() as f32 }
        };
        game.moves(rules).into_iter().map(weigh).collect()
    }

    fn genes(&self) -> &[f32] {
        &self.hole_cost
    }
}

const STRIDE: Setting<f64> = Setting::number("stride", 20.0, 0.0, 100.0).live("Search");

#[derive(Clone, Serialize, Deserialize)]
struct Climb(f32);

impl Learner for Climb {
    const NAME: &'static str = "climb";
    const COLUMNS: &'static [&'static str] = &["hole_cost"];

    fn settings() -> Vec<Declaration> {
        [vec![STRIDE.declared()], Arena::ranking_settings()].concat()
    }

    fn check(_: &Rules, settings: &Settings) -> Result<u64> {
        if settings.get(&STRIDE) > 0.0 { Ok(0) } else { Err(Error::input("a stride of 0 goes nowhere")) }
    }

    fn start(_: &Arena) -> Self {
        Self(-60.0)
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        arena.go_on()?;
        let tidy = |way: f32| Arc::new(Tidy { hole_cost: [self.0 + way * arena.get(&STRIDE) as f32] }) as _;
        let generation = arena.rank(vec![tidy(1.0), tidy(-1.0)])?;
        self.0 = generation.ranking().next().unwrap().0.genes()[0];
        Ok(generation.with_columns(vec![self.0.into()]))
    }
}

fn extend() {
    let preset = |settings: &str| format!(r#"(name: "climb", learner: "climb", seed: 0, settings: {{{settings}}})"#);
    let refusal = |outcome: Result<()>| outcome.unwrap_err().to_string();
    assert!(refusal(add_preset(&preset(""))).contains("unknown learner"));
    add_learner::<Climb>().unwrap();
    assert!(refusal(add_learner::<Climb>()).contains("already"));
    assert!(refusal(add_preset(&preset(r#""stride": 0"#))).contains("goes nowhere"));
    add_preset(&preset(r#""games": 10, "max_pieces": 150, "stride": 40"#)).unwrap();
    assert!(refusal(add_preset(&preset(""))).contains("already"));
}

fn an_outside_learner_and_its_player_train_resume_and_are_saved() {
    let desk = TempDir::new().unwrap();
    let call = |line: &str| {
        let mut program = Command::new(env::current_exe().unwrap());
        program.args(line.split(' ')).env(AS_PROGRAM, "1").current_dir(desk.path());
        let output = program.output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    };
    call("train climb --out run --steps 1");
    (0..3).for_each(|_| call("resume run --steps 1"));
    call("eval run --games 1 --max-pieces 20");

    let metrics = csv::Reader::from_path(desk.path().join("run/metrics.csv")).unwrap();
    let rows: Vec<Row> = metrics.into_deserialize().map(|row| row.unwrap()).collect();
    assert!(rows[3].hole_cost > 0.0 && rows[3].mean > rows[0].mean + 10.0, "{rows:?}");
    let champion = fs::read_to_string(desk.path().join("run/champion.ron")).unwrap();
    let (_, cost) = champion.split_once("hole_cost:").unwrap();
    let cost = cost.split([' ', '\n', '(', ')', ',']).find(|word| !word.is_empty()).unwrap();
    assert!(cost.parse::<f32>().unwrap() > 0.0, "{champion}");
}

#[derive(Debug, Deserialize)]
struct Row {
    mean: f64,
    hole_cost: f64,
}

const AS_PROGRAM: &str = "EXTENDED_TETRARIUM";

fn main() -> ExitCode {
    extend();
    if env::var_os(AS_PROGRAM).is_some() {
        return tetrarium::run();
    }
    an_outside_learner_and_its_player_train_resume_and_are_saved();
    ExitCode::SUCCESS
}
