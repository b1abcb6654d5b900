//! The promises that every preset keeps. A new preset is covered as soon as it is listed.

use std::path::Path;

use tempfile::TempDir;

use crate::{
    base::{Error, Seed, Stop, files},
    diagram::{Correction, Diagram},
    game::{Cap, Game},
    lab::{PRESETS, Row, Run, find_player},
    learn::{METHODS, Snapshot},
    play::MoveExplanation,
    player::PLAYERS,
    settings::{Kind, Value},
    testing::{most, shrunken},
};

fn advance(run: &mut Run, steps: u64) -> Snapshot {
    (0..steps).map(|_| run.step(&Stop::default()).unwrap()).last().unwrap()
}

fn results(run: &Run) -> (Vec<Row>, String) {
    let rows = run.record.history.rows().iter().map(|row| Row { seconds: 0.0, ..Row::clone(row) });
    (rows.collect(), files::to_ron(&run.record.progress.champion).unwrap())
}

fn on_threads(threads: usize, preset: &str, folder: &Path) -> (Vec<Row>, String) {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let mut run = Run::create(shrunken(preset), folder).unwrap();
        advance(&mut run, 4);
        results(&run)
    })
}

#[test]
fn one_seed_gives_one_result_on_any_threads_stopped_or_resumed() {
    for preset in PRESETS.names() {
        let desk = TempDir::new().unwrap();
        let straight = on_threads(1, preset, &desk.path().join("one"));
        assert_eq!(on_threads(3, preset, &desk.path().join("three")), straight, "{preset}");

        let folder = desk.path().join("resumed");
        let mut run = Run::create(shrunken(preset), &folder).unwrap();
        advance(&mut run, 2);
        let stopped = Stop::default();
        stopped.request();
        assert!(matches!(run.step(&stopped), Err(Error::Stopped)), "{preset}");
        run.save().unwrap();
        // As after a kill: this step reaches the metrics, but no checkpoint.
        advance(&mut run, 1);
        drop(run);
        let mut run = Run::open(&folder).unwrap();
        advance(&mut run, 2);
        assert_eq!(results(&run), straight, "{preset}");

        run.save().unwrap();
        let read = find_player(folder.join(crate::lab::CHAMPION).to_str().unwrap()).unwrap();
        let champion = &run.record.progress.champion.as_ref().unwrap().individual.player;
        assert!(files::to_ron(&read.player) == files::to_ron(champion), "{preset}");
    }
}

#[test]
fn a_game_played_again_move_by_move_earns_its_recorded_fitness() {
    for preset in PRESETS.names() {
        let desk = TempDir::new().unwrap();
        let mut run = Run::create(shrunken(preset), desk.path()).unwrap();
        let snapshot = advance(&mut run, 2);
        assert_eq!(snapshot.columns.len(), run.record.experiment.method.columns.len(), "{preset}");
        for individual in
            snapshot.individuals.iter().chain(run.record.progress.champion.iter().map(|champion| &champion.individual))
        {
            let rules = &run.record.experiment.rules_of(&snapshot.judging_of(individual));
            for record in &individual.games {
                let mut game = Game::new(rules, record.seed);
                while !snapshot.judging.cap.ends(&game) {
                    let choice = individual.player.choose(rules, &game);
                    assert_eq!(
                        choice,
                        crate::player::first_best(individual.player.explain(rules, &game)).choice,
                        "{preset}"
                    );
                    game.play(rules, choice);
                }
                assert_eq!(
                    (snapshot.judging.fitness.of(&game), game.tally.pieces),
                    (record.fitness, record.pieces),
                    "{preset}"
                );
            }
        }
    }
}

fn extremes(name: &str, kind: Kind) -> Vec<Value> {
    let named = |name: &&str| Value::Name(name.to_string());
    match kind {
        Kind::Flag { .. } => vec![Value::Flag(false), Value::Flag(true)],
        Kind::Number { range, .. } => vec![Value::Number(range.min), Value::Number(range.max.min(most(name)))],
        Kind::Choice { options, .. } => options.iter().map(named).collect(),
        Kind::Choices { options, .. } => vec![named(&options[0]), Value::List(options.iter().map(named).collect())],
        Kind::Sizes { max, .. } => {
            vec![Value::List(Vec::new()), Value::List(vec![Value::Number(1.0); 8]), Value::Number(max.into())]
        }
    }
}

#[test]
fn settings_at_their_extremes_train_or_say_why_not() {
    let mut tried = Vec::new();
    for base in PRESETS.names().map(shrunken) {
        if tried.contains(&base.method.name) {
            continue;
        }
        tried.push(base.method.name);
        for (declared, _) in base.settings.iter() {
            assert!(
                !declared.help.is_empty() && declared.check(&declared.default_value()).is_ok(),
                "{}",
                declared.name
            );
            for value in extremes(declared.name, declared.kind) {
                let (desk, mut experiment) = (TempDir::new().unwrap(), base.clone());
                let case = format!("{} with {} = {value}", base.name, declared.name);
                experiment.settings.set(declared.name, &value).unwrap();
                let mut run = match Run::create(experiment, desk.path()) {
                    Ok(run) => run,
                    Err(refusal) => {
                        assert!(refusal.to_string().contains(declared.name), "{case}: {refusal}");
                        continue;
                    }
                };
                if let Err(failure) = (0..3).try_for_each(|_| run.step(&Stop::default()).map(drop)) {
                    assert!(failure.to_string().contains("diverged"), "{case}: {failure}");
                }
                // As a word of its own: Base64 weights can hold those letters by chance.
                assert!(
                    !results(&run).1.split([' ', ',', '[', ']', '(', ')', '\n']).any(|word| word == "NaN"),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn every_players_shares_add_up_to_the_difference_between_two_moves() {
    let trained = PRESETS.names().map(|preset| {
        let desk = TempDir::new().unwrap();
        let mut run = Run::create(shrunken(preset), desk.path()).unwrap();
        (preset, advance(&mut run, 2).individuals[0].player.clone(), run.record.experiment.rules.clone())
    });
    let names = PLAYERS.names().filter(|name| *name != "random").chain(["ahead:dt10"]);
    let shipped =
        names.map(|name| (name, find_player(name).unwrap())).map(|(name, saved)| (name, saved.player, saved.rules));
    for (name, player, rules) in trained.chain(shipped) {
        let mut game = Game::new(&rules, Seed(5));
        player.play(&rules, &mut game, Cap::pieces(3), &Stop::default());
        let candidates = player.explain(&rules, &game);
        let worst = candidates.iter().min_by(|a, b| a.value.total_cmp(&b.value)).unwrap().choice;
        let alike = player.reasons(&rules, &game, [candidates[0]; 2]);
        assert!(alike.iter().all(|reason| reason.share == 0.0), "{name}, a move against itself: {alike:?}");
        for picked in [None, Some(worst)] {
            let MoveExplanation { pair: [a, b], reasons, .. } =
                MoveExplanation::new(&*player, &rules, &game, player.choose(&rules, &game), [None, picked]);
            let scale = 1.0 + a.value.abs().max(b.value.abs());
            let sum: f32 = reasons.iter().map(|reason| reason.share).sum();
            assert!(!reasons.is_empty() && (sum - (a.value - b.value)).abs() < 1e-4 * scale, "{name}: {reasons:?}");
            // A remainder makes any shares add up, so it must be small.
            let rest = reasons.iter().find(|reason| ["the rest", "rounding"].contains(&&*reason.label));
            assert!(rest.is_none_or(|rest| rest.share.abs() < 0.05 * scale), "{name}: {reasons:?}");
        }
    }
}

#[test]
fn every_learner_says_in_two_sentences_how_it_learns() {
    for method in METHODS {
        assert_eq!(method.about.matches('.').count(), 2, "{}", method.name);
    }
}

#[test]
fn a_learners_own_view_comes_back_when_its_run_is_opened() {
    for preset in [
        "single-parent-1",
        "melax",
        "contour",
        "q-table",
        "dqn",
        "differential",
        "cross-entropy",
        "neat",
        "coevolution",
    ] {
        let desk = TempDir::new().unwrap();
        let mut run = Run::create(shrunken(preset), desk.path()).unwrap();
        let view = format!("{:?}", advance(&mut run, 3).view);
        run.save().unwrap();
        drop(run);
        assert_ne!(view, "Nothing", "{preset}");
        assert_eq!(format!("{:?}", Run::open(desk.path()).unwrap().last_snapshot().unwrap().view), view);
    }
}

#[test]
fn the_update_that_a_table_shows_is_the_sum_that_it_says() {
    for preset in ["melax", "melax-sarsa", "contour", "contour-sarsa", "q-table"] {
        let desk = TempDir::new().unwrap();
        let view = advance(&mut Run::create(shrunken(preset), desk.path()).unwrap(), 3).view;
        let Diagram::Correction(Correction { old, reward, next, weight, rate, new, .. }) = view else {
            panic!("{preset}")
        };
        assert!(new != old && (old + rate * (reward + weight * next - old) - new).abs() < 1e-3, "{preset}");
    }
}
