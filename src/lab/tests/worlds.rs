//! Worlds that change, islands, disasters and rivals.

use crate::{
    base::{Stop, files::Source},
    behaviour::Identity,
    game::{Game, Randomizer},
    lab::{
        Assignment, Change, Experiment, PRESETS, Release, Run,
        lineage::{MilestoneKind, Place},
        run::Future,
    },
    learn::{GameRecord, Individual, Snapshot},
    player::SavedPlayer,
    testing::{rules, shrunken, train},
};

fn assignments(text: &str) -> Vec<Assignment> {
    text.split_whitespace().map(|it| it.parse().unwrap()).collect()
}

fn set(run: &mut Run, text: &str) -> crate::Result<()> {
    run.record.experiment.assign_from(run.record.progress.step + 1, &assignments(text))
}

fn advance(run: &mut Run, steps: u64) -> Snapshot {
    (0..steps).map(|_| run.step(&Stop::default()).unwrap()).last().unwrap()
}

fn story(run: &Run) -> String {
    let tree = &run.lineage().tree;
    tree.milestones.iter().map(|it| format!("{} {}\n", it.step, run.record.tell(tree, it))).collect()
}

/// Players of `genetic` that differ.
fn strangers() -> Vec<SavedPlayer> {
    let (_, snapshots, _) = train(shrunken("genetic"), "", 1);
    let named = |(it, name): (&Individual, &str)| {
        let mut saved = SavedPlayer::new(String::new(), rules("classic"), it.player.clone());
        saved.name = name.into();
        saved
    };
    snapshots[0].individuals.iter().zip(["Ada", "Bo"]).map(named).collect()
}

#[test]
fn every_learner_follows_new_odds_and_everyone_is_watched_in_the_world_that_they_lived_in() {
    for preset in PRESETS.names() {
        let (mut run, _, _desk) = train(shrunken(preset), "", 1);
        let before = run.record.experiment.islands_at(2)[0].played();
        let after = before.edited(|book| {
            if book.randomizer == Randomizer::Bag {
                book.randomizer = Randomizer::Weighted;
            }
            book.pieces[0].weight *= 3.0;
        });
        let after = after.unwrap();
        run.record.experiment.log(vec![Change::of_rules(2, "rules", after.clone())]).expect(preset);
        advance(&mut run, 1);
        let record = &run.record;
        let champion = record.progress.champion.as_ref().unwrap();
        assert_eq!(record.player(champion, "").rules, after, "{preset}: the champion earns its title again");
        let watched =
            |step: u64| record.actor(String::new(), record.progress.leaders.nearest(step).unwrap(), 0).playback.rules;
        assert_eq!(watched(2), after, "{preset}");
        assert_ne!(watched(1), after, "{preset}");
    }
}

#[test]
fn a_world_that_cannot_be_played_or_followed_is_refused_and_changes_nothing() {
    for (preset, change, cause) in [
        ("quickstart", "width=2", "width must be a whole number from 3 to 16"),
        ("quickstart", "width=3 rules=keypress", "cannot be played"),
        ("quickstart", "rules=keypress", "a key each frame"),
        ("quickstart", "rules=droughts", "did you mean `drought`"),
        ("quickstart", "season_rules=keypress", "a key each frame"),
        ("quickstart", "islands=7", "2 to 6 islands"),
        ("quickstart", "islands=a,A", "two islands are called a"),
        ("quickstart", "islands=a,=b", "starts with a letter"),
        ("quickstart", "east.rules=drought", "not split into islands"),
        ("quickstart", "disaster=1", "from 2 to"),
        ("islands", "plenti.width=8", "did you mean `plenty`"),
        ("islands", "plenty.activation=softsign", "cannot change in the middle of a run"),
        ("melax", "width=7", "cannot follow into that world: what it has learned is about a well of 6 by"),
        ("single-parent-1", "width=8", "over 10x20 cells"),
        ("neat", "islands=2", "can be split into islands"),
        ("cma-es", "disaster=3", "keeps no players"),
    ] {
        let (mut run, _, _desk) = train(shrunken(preset), "", 1);
        let before = run.record.experiment.to_ron().unwrap();
        let message = set(&mut run, change).unwrap_err().to_string();
        assert!(message.contains(cause), "{change}: {message}");
        assert_eq!(run.record.experiment.to_ron().unwrap(), before, "{change}");
    }
}

#[test]
fn seasons_swap_two_worlds_and_a_size_outlasts_the_rules_given_with_it() {
    let preset = r#"(rules: "rising", changes: [
        (step: 3, setting: "Width", value: 8), (step: 3, setting: "rules", value: "plenty"),
        (step: 5, setting: "season_rules", value: "drought"), (step: 5, setting: "season_length", value: 2),
        (step: 10, setting: "season_rules", value: "none"),
    ])"#;
    let read = Experiment::parse(&Source::new("seasons", preset)).unwrap();
    let again = Experiment::parse(&Source::new("again", &read.to_ron().unwrap())).unwrap();
    for experiment in [read, again] {
        let world = |step: u64| {
            let rules = experiment.rules_of(&experiment.island_at(step, 0).judging());
            format!("{}{}/{}", &rules.name[..1], rules.width, rules.garbage.hole_change)
        };
        let worlds: Vec<_> = (2..=11).map(world).collect();
        assert_eq!(worlds.join(" "), "r10/0.2 p8/0 p8/0 d10/0.2 d10/0.2 p8/0 p8/0 d10/0.2 p8/0 p8/0");
    }
}

#[test]
fn what_is_set_for_a_whole_run_holds_on_its_islands() {
    let typo = Source::new("typo", "(settings: {\n\"islands\": 2,\n\"eats.width\": 8})");
    let message = Experiment::parse(&typo).err().unwrap().to_string();
    assert!(message.contains("did you mean `east`") && message.contains('3'), "{message}");

    let mut experiment = shrunken("islands");
    experiment.assign(&assignments("width=7 garbage_rate=0.1 plenty.mutation_rate=0.5"), "".as_ref()).unwrap();
    let seen = experiment.islands_at(1).into_iter().map(|island| {
        let rules = island.played();
        (
            rules.width,
            rules.garbage.rate,
            rules.pieces[0].weight,
            island.settings.find("mutation_rate").unwrap().1.to_string(),
        )
    });
    assert_eq!(Vec::from_iter(seen), [(7, 0.1, 0.0, "0.015".into()), (7, 0.1, 5.0, "0.5".into())]);
    experiment.assign(&assignments("islands=none"), "".as_ref()).unwrap();
    assert!(experiment.check().is_ok() && experiment.changes.iter().all(|change| change.setting == "islands"));
}

#[test]
fn a_disaster_leaves_a_few_who_double_until_the_population_is_whole() {
    for preset in ["quickstart", "single-parent-1", "neat", "map-elites", "coevolution"] {
        let (mut run, snapshots, _desk) = train(shrunken(preset), "", 2);
        set(&mut run, "disaster=2").unwrap();
        let survivors = advance(&mut run, 1).individuals;
        assert!((1..=2).contains(&survivors.len()), "{preset}");
        assert!(survivors.iter().all(|it| snapshots[1].individuals.iter().any(|old| old.id == it.id)), "{preset}");
        let sizes = [advance(&mut run, 1), advance(&mut run, 1)].map(|it| it.individuals.len());
        assert!(sizes == [4, 8] || preset == "map-elites", "{preset}: {sizes:?}");
        assert!(
            story(&run).contains("3 A disaster leaves 2 alive")
                && story(&run).contains("5 The population has grown back to 8"),
            "{preset}"
        );
    }
}

#[test]
fn islands_play_their_own_worlds_and_only_migrants_cross() {
    for (migration, expected) in [("0", 0..1), ("0.25", 20..60)] {
        let (mut run, snapshots, _desk) =
            train(shrunken("islands"), &format!("migration={migration} start=random"), 11);
        let tree = &run.lineage().tree;
        let places = tree.generations().skip(1).flat_map(|generation| generation.places());
        let island = |place: Place| tree.generation(place.step).unwrap().island(place.rank);
        let crossed: Vec<Place> = places.filter(|&it| island(it) != island(tree.parent(it).unwrap())).collect();
        assert!(expected.contains(&crossed.len()), "{} crossed", crossed.len());
        assert!(crossed.iter().all(|place| tree.node(*place).unwrap().survivor));

        let last = snapshots.last().unwrap();
        for (rank, individual) in last.individuals.iter().enumerate() {
            let stored =
                run.lineage().individual(&run.record, Place { step: 11, rank: rank as u32 }, &Stop::default()).unwrap();
            let world = run.record.experiment.rules_of(&stored.judging);
            assert_eq!(world.name, ["drought", "plenty"][usize::from(individual.island) - 1]);
            let mut game = Game::new(&world, individual.games[0].seed);
            stored.individual.player.play(&world, &mut game, stored.judging.cap, &Stop::default());
            assert_eq!(GameRecord::of(&game, &stored.judging), individual.games[0]);
        }

        // No one is born or lost as islands part and join.
        for (islands, sizes) in [("islands=drought,plenty,third", vec![4, 8, 4]), ("islands=none", vec![])] {
            let before = advance(&mut run, 1).individuals;
            set(&mut run, islands).unwrap();
            let after = advance(&mut run, 1).individuals;
            assert!(after.len() == before.len() && after.iter().all(|it| before.iter().any(|old| old.id == it.id)));
            let newest = run.lineage().tree.generations().next_back().unwrap();
            assert_eq!(newest.island_sizes().into_values().collect::<Vec<_>>(), sizes);
        }
    }
}

/// Wright and Fisher's model: a neutral line takes over as often as its starting share, in a time that grows with the
/// population.
#[test]
fn by_chance_alone_an_ancestor_takes_over_as_often_as_its_share_and_sooner_among_few() {
    const RUNS: u64 = 240;
    let players = strangers();
    let drift = |population: u64| {
        let mut experiment = shrunken("genetic");
        let neutral = "selection=chance mutation_rate=0 crossover=none max_pieces=1 games=1 validation_every=1000000";
        experiment
            .assign(&assignments(&format!("{neutral} population={population} history_budget=0")), "".as_ref())
            .unwrap();
        for player in [0, 1, 1, 1] {
            experiment.release(&players[player], Release { step: 1, ..Release::default() }).unwrap();
        }
        let (run, _, desk) = train(experiment, "", 0);
        (run, desk)
    };
    let outcomes = |population: u64| {
        let (run, _desk) = drift(population);
        let futures = Future::several(&run.record, run.lineage(), 0, RUNS, &Stop::default()).unwrap();
        let end = |mut future: Future| loop {
            let living = future.step(&Stop::default()).unwrap().individuals;
            if living.iter().all(|it| it.rival == living[0].rival) {
                let name = &future.record.experiment.rival(living[0].rival).unwrap().name;
                break (name == "Ada", future.record.progress.step);
            }
        };
        let ends: Vec<_> = futures.into_iter().map(end).collect();
        (
            ends.iter().filter(|end| end.0).count() as f64 / RUNS as f64,
            ends.iter().map(|end| end.1).sum::<u64>() as f64 / RUNS as f64,
        )
    };
    let [(few, sooner), (many, later)] = [8, 32].map(outcomes);
    // Three standard errors are 0.084.
    assert!((few - 0.25).abs() < 0.084 && (many - 0.25).abs() < 0.084, "{few} {many}");
    assert!((2.5..5.5).contains(&(later / sooner)), "{sooner} {later}");
}

#[test]
fn a_rivals_descendants_carry_its_name_and_colour_until_it_is_lost_or_has_won() {
    let players = strangers();
    let (mut run, _, _desk) = train(shrunken("genetic"), "selection=chance", 2);
    let release = |copies| Release { step: 3, copies: Some(copies), ..Release::default() };
    let refusal = run.record.experiment.release(&players[0], release(9)).unwrap_err();
    assert_eq!(refusal.to_string(), "9 players cannot join a population of 8");
    run.record.experiment.release(&players[0], release(4)).unwrap();
    run.record.experiment.release(&players[1], release(4)).unwrap();
    advance(&mut run, 60);

    let (tree, record) = (&run.lineage().tree, &run.record);
    let rivals = record.experiment.rivals();
    assert_ne!(rivals[0].1.family, rivals[1].1.family);
    for (generation, row) in tree.generations().zip(record.history.rows()).skip(2) {
        for (_, rival) in &rivals {
            let founder = |place: Place| tree.ancestry(place).last().unwrap();
            let line: Vec<_> =
                generation.places().filter(|&it| record.identity(tree, founder(it)).name == rival.name).collect();
            assert_eq!(row.figure(&rival.column()), Some(line.len() as f64 / 8.0));
            let is_marked = |it: Identity| it.name.ends_with(&rival.name) && it.family == rival.family;
            assert!(line.into_iter().all(|place| is_marked(record.identity(tree, place))));
        }
    }
    let count = |kind| tree.milestones.iter().filter(|it| it.kind == kind).count();
    assert_eq!([MilestoneKind::Release, MilestoneKind::LineLost, MilestoneKind::LineWon].map(count), [1, 1, 1]);
    assert!(story(&run).contains("3 Released: 4 copies of Ada and 4 copies of Bo"), "{}", story(&run));
}
