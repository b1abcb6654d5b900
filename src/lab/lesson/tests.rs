use std::{fs, sync::Arc};

use tempfile::TempDir;

use super::*;
use crate::{
    base::{Seed, Stop},
    lab::{Run, study::Replays},
    testing::{shrunken, train},
};

/// What each `see` step shows to a student who does as they are told.
fn outcomes(lesson: &Lesson, seed: u64) -> Vec<Outcome> {
    let (desk, stop) = (TempDir::new().unwrap(), Stop::default());
    let experiment = Experiment { seed: Some(Seed(seed)), ..lesson.experiment.clone() };
    let mut run = Run::create(experiment.clone(), &desk.path().join("run")).unwrap();
    let go_on = |run: &mut Run, steps: u64| {
        let until = run.record.progress.step + steps;
        run.train(&stop, |progress| progress.step >= until, |_, _| {}).and_then(|()| run.finish(&stop)).unwrap();
    };
    go_on(&mut run, lesson.head_start().unwrap_or(0));
    let (mut findings, mut replays, mut outcomes) = (None, None, Vec::new());
    for step in &lesson.steps {
        let (record, lineage) = (Arc::new(run.record.clone()), run.lineage().clone());
        match (step.task(), &step.activity) {
            (Some(task @ Task::Train { steps, .. }), _) => {
                task.prepare(&mut run.record.experiment, record.progress.step + 1).unwrap();
                go_on(&mut run, *steps);
            }
            (Some(Task::Compare(asked)), _) => {
                let study = asked.study(experiment.clone(), 1).unwrap();
                findings = Some(study.run_side_by_side(&desk.path().join("study"), &stop, drop).unwrap().into());
            }
            (Some(&Task::Replay { origin, steps }), _) => {
                replays = Some(Replays::play(record, &lineage, (origin, steps), &stop, &drop).unwrap().into());
            }
            (_, Activity::See(Some(reading))) => {
                let evidence = Evidence { record, lineage, findings: findings.clone(), replays: replays.clone() };
                outcomes.push(reading.take(&evidence, &stop).unwrap());
            }
            _ => {}
        }
    }
    outcomes
}

#[track_caller]
fn holds_on_nine_seeds_of_ten(name: &str) {
    let lesson = Lesson::built_in(&format!("lessons/{name}")).unwrap().unwrap();
    let states_its_point = |step: &Step| match &step.activity {
        Activity::See(reading) => reading.as_ref().is_some_and(|it| it.usually.is_some() || it.comparison.is_some()),
        _ => true,
    };
    assert!(lesson.steps.iter().all(states_its_point), "{name}");
    let all: Vec<_> = (1..=10).map(|seed| outcomes(&lesson, seed)).collect();
    let said: Vec<_> = all.iter().flatten().map(|outcome| &outcome.sentence).collect();
    let held = all.iter().filter(|outcomes| !outcomes.is_empty() && outcomes.iter().all(|it| it.is_usual)).count();
    assert!(held >= 9, "{name}: {said:#?}");
}

#[test]
fn each_lesson_on_a_slider_holds_on_nine_seeds_of_ten() {
    LESSONS.names().take(6).for_each(holds_on_nine_seeds_of_ten);
}

#[test]
fn each_lesson_on_evolution_holds_on_nine_seeds_of_ten() {
    LESSONS.names().skip(6).for_each(holds_on_nine_seeds_of_ten);
}

fn parse(text: &str) -> Result<Lesson> {
    Lesson::parse(&Source::new("mine.ron", text))
}

#[test]
fn a_lesson_of_one_question_becomes_steps_and_reads_diversity_from_its_own_column() {
    let text = r#"(kind: "lesson", about: "", preset: "coevolution", intro: "a", question: "b", task: "c", point: "d",
        settings: {"population": 4, "games": 1, "hall_games": 0, "rating_games": 1, "validation_games": 1},
        setting: "mutation_rate", values: [0, 1], steps: 1, measure: "diversity", asks_for: "highest", answer: 1)"#;
    let lesson = parse(text).unwrap();
    let steps: Vec<_> = lesson.steps.iter().map(|step| format!("{} {}", step.verb(), step.text)).collect();
    assert_eq!(steps, ["read a", "guess b", "do c", "see d"]);
    assert!(matches!(&lesson.steps[1].activity, Activity::Guess(options) if *options == ["0 %", "100 %"]));
    let Some(Task::Compare(asked)) = lesson.steps[2].task() else { panic!() };
    let mut study = asked.study(lesson.experiment.clone(), 1).unwrap();
    study.plan.evaluation.games = 1;
    let findings = study.run_side_by_side(TempDir::new().unwrap().path(), &Stop::default(), drop).unwrap();
    let run = &findings.cases[0].runs[&1];
    assert_eq!(lesson.experiment.method.columns[2], "diversity");
    assert_eq!((asked.criterion.metric(&findings).of)(run).value, run.history.rows()[0].own[2]);
    assert!(parse(&text.replace("answer: 1", "answer: 0.5")).err().unwrap().to_string().contains("line 3: the answer"));
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let compare = |part: &str| {
        format!(r#"(do: "", compare: (setting: "mutation_rate", measure: "typical", asks_for: "highest", {part}))"#)
    };
    for (step, cause) in [
        (r#"(reed: "")"#.into(), "did you mean `read`"),
        (r#"(read: "", write: "")"#.into(), "exactly one"),
        ("()".into(), "exactly one"),
        (r#"(read: "", train: 5)"#.into(), "belongs in a `do` step"),
        (r#"(guess: "")"#.into(), "needs `options`"),
        (r#"(guess: "", options: ["one"])"#.into(), "2 to 5"),
        (r#"(do: "", slider: "mutaton_rate")"#.into(), "did you mean `mutation_rate`"),
        (r#"(do: "", set: {"rules": "drouht"})"#.into(), "did you mean `drought`"),
        (r#"(do: "", set: {"elite": 1, "Elite": 2})"#.into(), "set twice"),
        (r#"(do: "", set: {"activation": "softsign"})"#.into(), "cannot change in the middle"),
        (r#"(do: "", train: 0)"#.into(), "from 1 to 1,000"),
        (r#"(do: "", release: ["tbp:sh"])"#.into(), "player"),
        (r#"(do: "", release: ["dt20"])"#.into(), "cannot breed"),
        (r#"(do: "", train: 1, replay: (from: 1, steps: 2))"#.into(), "two steps"),
        (r#"(do: "", replay: (from: 9, steps: 2))"#.into(), "generations 1 to 4"),
        (r#"(do: "", goal: (measure: "lines", stars: [9, 5], games: 5000))"#.into(), "harder than"),
        (r#"(do: "", goal: (measure: "share_of_fours", stars: [50], games: 5000))"#.into(), "0.5 for 50 %"),
        (r#"(do: "", goal: (measure: "lines", stars: [5], games: 10))"#.into(), "one generation"),
        (
            r#"(do: "", goal: (measure: "lines", stars: [5], games: 5000, fixes: ["poplation"]))"#.into(),
            "did you mean `population`",
        ),
        (r#"(see: "", measure: "first_share")"#.into(), "needs rivals"),
        (r#"(see: "", measure: "lines", usually: [3])"#.into(), "the least and the most"),
        (compare("values: [0, 7], steps: 2, answer: 0"), "from 0 to 1"),
        (compare("values: [0], steps: 2, answer: 0"), "from 2 to 5"),
        (compare("values: [0, 1], steps: 2, answer: 0.7"), "one of the values"),
    ] {
        let step: String = step;
        let head = r#"(kind: "lesson", about: "", preset: "quickstart", steps: ["#;
        let text =
            [head, r#"(do: "", set: {"elite": 2, "rules": "drought"}, train: 3),"#, "", &step, "])"].join("\r\n");
        let error = parse(&text).err().unwrap_or_else(|| panic!("{step}")).to_string();
        assert!(error.contains("mine.ron, line 4:") && error.contains(cause), "{step}: {error}");
    }
}

#[test]
fn a_lesson_can_start_from_the_whole_population_of_a_run() {
    let (mut run, snapshots, desk) = train(shrunken("quickstart"), "mutation_rate=0.5", 3);
    run.save().unwrap();
    let file = desk.path().join("mine.ron");
    fs::write(&file, r#"(kind: "lesson", about: "", preset: "quickstart", from: ["."], steps: [(read: "")])"#).unwrap();
    let (_, first, _) = train(Lesson::parse(&Source::read(&file).unwrap()).unwrap().experiment, "games=1", 1);
    for (player, _) in snapshots[2].ranking() {
        assert!(first[0].ranking().any(|(founder, _)| founder.genes() == player.genes()));
    }
}

#[test]
fn a_notebook_keeps_its_answers_when_the_teacher_adds_a_step() {
    let lesson = |steps: &str| {
        parse(&format!(r#"(kind: "lesson", about: "", preset: "quickstart", steps: [{steps}])"#)).unwrap()
    };
    let mut notebook = Notebook::new(&lesson(r#"(write: "Why?")"#), Notebook::default());
    notebook.pages[0].answer = "Because.".into();
    let later = Notebook::new(&lesson(r#"(read: "First this."), (write: "Why?")"#), notebook);
    assert_eq!(Vec::from_iter(later.pages.iter().map(|page| &*page.answer)), ["", "Because."]);
}

#[test]
fn a_goal_takes_its_forbidden_senses_from_the_start() {
    let goal = r#"(measure: "lines", stars: [5], games: 5000, without: ["holes", "lines"])"#;
    let lesson =
        parse(&format!(r#"(kind: "lesson", about: "", preset: "quickstart", steps: [(do: "", goal: {goal})])"#));
    let senses = lesson.unwrap().experiment.settings.find("inputs").unwrap().1.to_string();
    assert_eq!(senses, "bumpiness, landing_height, deep_wells, max_height, right_height");
}
