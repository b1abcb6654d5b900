use std::{collections::HashMap, path::Path};

use tempfile::TempDir;

use super::{beat::seconds_to_say, *};
use crate::{
    base::{Seed, files},
    behaviour::{HABITS, infinitive},
    film::{
        Reel,
        tests::{WIDE, quickstart, story, texts, train_on, trained},
    },
    lab::{Experiment, find_player},
    play::EventKind,
    testing::shrunken,
    view::ViewKind::{self, *},
};

fn directed(run: &str, direction: Direction) -> Script {
    direction.script(&[run.into()], &Stop::default()).unwrap()
}

fn views(script: &Script) -> Vec<ViewKind> {
    script.shots.iter().map(|shot| shot.view).collect()
}

fn words(script: &Script) -> String {
    let all = script.shots.iter().flat_map(Shot::wordings);
    all.map(|(_, heading, caption)| format!("{heading} {caption}\n")).collect()
}

fn shown(reel: &mut Reel, time: f64) -> Vec<String> {
    texts(reel, time, WIDE).into_iter().map(|(text, ..)| text).collect()
}

/// A heading or a caption with its names, numbers and habits taken out.
fn form(text: &str) -> String {
    let ways = HABITS.iter().flat_map(|habit| [-1.0, 1.0].map(|side| habit.way(side)));
    let text = ways.fold(text.to_owned(), |text, way| text.replace(way, "").replace(&infinitive(way), ""));
    text.split(' ').filter(|word| word.starts_with(char::is_lowercase)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_story_of_any_length_keeps_the_rules_of_a_good_film() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[(14, "mutation_rate=0.05")]), 30, desk.path());
    let mut shots_before = 0;
    for seconds in [Some(20.0), Some(45.0), Some(90.0), None, Some(300.0)] {
        let script = directed(&run, Direction { seconds, ..Direction::default() });
        let mut reel = Reel::new(&script, &Stop::default()).unwrap();
        assert_eq!(reel.warnings, [""; 0]);
        assert!(seconds.map_or((91.0..120.001).contains(&reel.seconds()), |it| (reel.seconds() - it).abs() < 1e-3));
        assert!(script.shots.len() > shots_before, "{seconds:?} has no more to tell than a shorter film");
        shots_before = script.shots.len();

        // These two go on in the position of `scores`.
        let games = script.shots.iter().filter(|shot| ![Landings, Senses].contains(&shot.view));
        let games: Vec<Seed> = games.filter_map(|shot| shot.game).collect();
        assert!(games.iter().enumerate().all(|(index, game)| !games[..index].contains(game)), "{games:?}");
        let mut uses = HashMap::<String, usize>::new();
        for shot in &script.shots {
            let mut forms: Vec<String> = shot.wordings().flat_map(|(_, one, other)| [form(one), form(other)]).collect();
            forms.sort();
            forms.dedup();
            forms.into_iter().filter(|form| !form.is_empty()).for_each(|form| *uses.entry(form).or_default() += 1);
            assert!(!shot.say.is_empty() && seconds_to_say(&shot.say) <= shot.seconds.unwrap() + 0.05, "{shot:?}");
        }
        assert!(uses.values().all(|uses| *uses <= 2), "{uses:#?}");

        let mut good_play = 0.0;
        for (shot, span) in script.shots.iter().zip(reel.starts.clone().windows(2)) {
            let events = reel.play(span[0]..span[1] - 1e-3, &Stop::default()).unwrap();
            let count = |kind| events.iter().filter(|event| event.kind == kind).count() as f64;
            let is_followed = count(EventKind::Loss) == 0.0 && count(EventKind::Lock) <= 4.0 * (span[1] - span[0]);
            let is_good_play = [Well, Network].contains(&shot.view) && is_followed;
            good_play += if is_good_play { span[1] - span[0] } else { 0.0 };
            if shot.view == Race {
                let end = shown(&mut reel, span[1] - 0.3).join(" ");
                assert_eq!(end.matches("Game over").count(), 1, "{end}");
            }
            assert!(span[1] < reel.seconds() || (is_good_play && shot.of == ["@champion"]), "it ends on {shot:?}");
        }
        assert!(good_play >= reel.seconds() / 4.0, "{good_play} of {seconds:?}");
        assert!(!words(&script).contains("Fitness:"));
    }
}

#[test]
fn the_story_teaches_names_every_change_and_draws_any_frame_alone() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[(14, "mutation_rate=0.05"), (17, "population=30")]), 24, desk.path());
    assert_eq!(views(&story(&run, 0.5)), [Well]);
    for seconds in [15.0, 90.0] {
        let mut reel = Reel::new(&story(&run, seconds), &Stop::default()).unwrap();
        let times: Vec<f64> = (0..90).map(|moment| seconds * f64::from(moment) / 90.0).collect();
        let all: Vec<String> = times.iter().flat_map(|&time| shown(&mut reel, time)).collect();
        let answers = ["It senses 7 things", "The best is played", "random changes", "learns to", "ancestors"];
        for text in ["1.5 % → 5 %", "60 → 30"].iter().chain(answers.iter().filter(|_| seconds == 90.0)) {
            assert!(all.iter().any(|it| it.contains(text)), "{seconds} seconds lack `{text}`");
        }
        let mut scene = |time: &f64| reel.frame(*time, WIDE, &Stop::default()).unwrap().scene;
        let forwards: Vec<_> = times.iter().map(&mut scene).collect();
        assert!(times.iter().rev().map(scene).eq(forwards.into_iter().rev()));
    }
}

#[test]
fn a_short_has_the_one_idea_of_its_kind_of_learner() {
    for (preset, change, idea) in [
        ("neat", "new_node_chance=1", &[Growth][..]),
        ("keypress-pro", "games=1", &[Keys, Keys]),
        ("melax", "validation_games=2", &[Table]),
        ("coevolution", "games=2", &[Generation]),
    ] {
        let desk = TempDir::new().unwrap();
        let mut experiment = shrunken(preset);
        experiment.assign(&[change.parse().unwrap()], desk.path()).unwrap();
        let run = trained(experiment, 3, &desk.path().join("run"));
        let script = directed(&run, Direction { upright: true, ..Direction::default() });
        let reel = Reel::new(&script, &Stop::default()).unwrap();
        // A duel follows the fights only if the champion has become clearly better.
        let told: Vec<ViewKind> = views(&script).into_iter().filter(|view| *view != Versus).collect();
        assert_eq!(told, [&[Well], idea, &[Well]].concat(), "{preset}");
        assert!(reel.seconds() <= LONGEST_SHORT && reel.warnings.is_empty(), "{preset}: {:?}", reel.warnings);
    }
}

#[test]
fn a_short_clears_lines_in_its_first_two_seconds() {
    let desk = TempDir::new().unwrap();
    let script =
        directed(&trained(quickstart(&[]), 16, desk.path()), Direction { upright: true, ..Direction::default() });
    assert_eq!(views(&script), [Well, Birth, Moves, Well]);
    let events = Reel::new(&script, &Stop::default()).unwrap().play(0.0..2.0, &Stop::default()).unwrap();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Clear { .. })), "{events:?}");
}

#[test]
fn a_run_that_learned_nothing_says_so() {
    let desk = TempDir::new().unwrap();
    let words = words(&story(&trained(quickstart(&[(1, "mutation_rate=0")]), 8, desk.path()), 90.0));
    assert!(words.starts_with("Can it learn Tetris?") && words.contains("No clear gain"), "{words}");
    assert!(["learns", "idea", "A child", "beats"].iter().all(|claim| !words.contains(claim)), "{words}");
}

#[test]
fn the_luck_of_a_first_generation_is_not_told_as_learning() {
    let desk = TempDir::new().unwrap();
    let neat = Experiment { seed: Some(Seed(5)), ..Experiment::find("presets/neat").unwrap() };
    let run = trained(neat, 1, desk.path());
    let first = words(&story(&run, 60.0));
    assert!(first.starts_with("Can it learn Tetris?") && first.contains("no gain to show"), "{first}");
    assert!(["→", "drawn", "children"].iter().all(|claim| !first.contains(claim)), "{first}");

    train_on(&run, &[], 1);
    let second = words(&story(&run, 60.0));
    assert!(second.contains("the best of generation 1") && !second.contains("drawn"), "{second}");
}

#[test]
fn a_script_does_not_depend_on_how_long_training_took() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[]), 14, desk.path());
    let mut record = RunRecord::read(Path::new(&run)).unwrap();
    let [quick, slow] = [0.001, 1e6].map(|seconds| {
        record.progress.seconds = seconds;
        files::to_ron(&cut(&record, &Direction::default(), &Stop::default()).unwrap()).unwrap()
    });
    assert_eq!(quick, slow);
}

#[test]
fn all_figures_come_from_the_same_two_hundred_games_under_the_same_rules() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[(13, "garbage_rate=0.2")]), 20, desk.path());
    let script = story(&run, 300.0);
    let rules = find_player(&run).unwrap().rules;
    let with_figures: Vec<_> = script.shots.iter().filter(|shot| shot.caption.contains("new games")).collect();
    assert!(with_figures.len() >= 2 && with_figures.iter().any(|shot| shot.rules.is_some()));
    for shot in with_figures {
        assert!(shot.caption.contains("200 new games"), "{}", shot.caption);
        let (actors, _) = script.cast().actors(shot, &Stop::default()).unwrap();
        assert!(actors.iter().all(|actor| actor.playback.rules == rules), "{}", shot.caption);
    }
}

#[test]
fn what_was_done_to_the_world_is_told_in_order_even_in_a_short_film() {
    let desk = TempDir::new().unwrap();
    let events =
        [(6, "rules=drought"), (9, "disaster=4"), (13, "islands=east,plenty"), (15, "east.mutation_rate=0.05")];
    let script = directed(
        &trained(quickstart(&events), 18, desk.path()),
        Direction { seconds: Some(60.0), ..Direction::default() },
    );
    assert_eq!(Reel::new(&script, &Stop::default()).unwrap().warnings, [""; 0]);
    let words = words(&script);
    let told = [
        "The world turns to drought. Generation 6. No long bar ever falls",
        "A disaster leaves 4 alive",
        "split between the islands East and Plenty",
        "we changed the mutation rate on East",
        "at home and away",
    ];
    assert!(told.map(|it| words.find(it).unwrap_or_else(|| panic!("no `{it}` in {words}"))).is_sorted(), "{words}");
}
