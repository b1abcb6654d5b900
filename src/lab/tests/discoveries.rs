//! Who is said to have learned what, and the names that follow from it.

use std::sync::Arc;

use crate::{
    base::{Seed, Stop},
    behaviour::{Bank, Habits},
    lab::{Experiment, PlayedGeneration, Run, lineage::Place},
    testing::train,
};

fn quickstart(seed: u64, steps: u64) -> (Run, tempfile::TempDir) {
    let (run, _, desk) =
        train(Experiment { seed: Some(Seed(seed)), ..Experiment::find("presets/quickstart").unwrap() }, "", steps);
    (run, desk)
}

#[test]
fn every_seed_makes_two_discoveries_and_each_holds_on_a_second_bank() {
    let stop = Stop::default();
    let other_bank = Arc::new(Bank::dealt(&crate::testing::rules("rising"), Seed(99)));
    for seed in 1..=10 {
        let (run, _desk) = quickstart(seed, 100);
        let (record, lineage) = (&run.record, run.lineage());
        let habits = |place: Place| {
            Habits::measure(&*lineage.individual(record, place, &stop).unwrap().individual.player, &other_bank, &stop)
                .unwrap()
        };
        let found: Vec<_> = lineage.tree.milestones.iter().filter_map(|it| Some((it, it.discovery?.change))).collect();
        assert!(found.len() >= 2, "seed {seed}: {found:?}");
        for (milestone, told) in found {
            let earlier = habits(record.foil(&lineage.tree, milestone));
            let again = habits(milestone.place()).change_from(&earlier, told.feature);
            let agrees = again.is_some_and(|again| (again.after - again.before) / (told.after - told.before) > 0.5);
            assert!(agrees, "seed {seed}: {told:?} became {again:?}");
        }
    }
}

#[test]
fn a_name_never_changes_and_only_a_discoverer_takes_a_new_surname() {
    let (mut run, desk) = quickstart(5, 12);
    let everyone = |run: &Run| {
        let places = run.lineage().tree.generations().take(13).flat_map(|generation| generation.places());
        places.map(|place| run.record.identity(&run.lineage().tree, place)).collect::<Vec<_>>()
    };
    let named = everyone(&run);
    run.save().unwrap();
    drop(run);
    let mut run = Run::open(desk.path()).unwrap();
    (0..10).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
    assert_eq!(everyone(&run), named);

    let tree = &run.lineage().tree;
    let surname = |place: Place| run.record.identity(tree, place).name.split_once(' ').unwrap().1.to_owned();
    let places = tree.generations().flat_map(|generation| generation.places());
    let founders: Vec<_> =
        places.filter(|&place| tree.parent(place).is_some_and(|it| surname(it) != surname(place))).collect();
    let discoverers: Vec<_> = tree.milestones.iter().filter(|it| it.discovery.is_some()).map(|it| it.place()).collect();
    assert!(founders == discoverers && !founders.is_empty());
}

#[test]
fn players_share_a_well_only_if_their_games_are_the_same() {
    let (run, _desk) = quickstart(5, 12);
    let (record, lineage, stop) = (&run.record, run.lineage(), Stop::default());
    let played = |step| {
        PlayedGeneration::play(record, lineage.population(record, step, &stop).unwrap().into(), &lineage.tree, &stop)
    };
    assert_eq!(played(1).unwrap().groups, [Vec::from_iter(0..60)]);
    let later = played(12).unwrap();
    let moves = |index: usize| {
        let mut playback = record.actor(String::new(), &later.population.entrant(index).unwrap(), 0).playback;
        playback.seek_piece(u64::MAX, None);
        *playback.game()
    };
    assert!(later.groups.len() > 1 && later.groups[0][0] == 0 && later.groups.concat().len() == 60);
    assert!(later.groups.iter().all(|group| group.iter().all(|&member| moves(member) == moves(group[0]))));
}

#[test]
fn a_way_that_is_found_again_in_a_line_that_avoids_holes_is_a_discovery() {
    let (run, _desk) = quickstart(5, 10);
    let tree = &run.lineage().tree;
    let found = tree.milestones.iter().filter(|it| it.discovery.is_some());
    let told: Vec<_> = found.map(|it| (it.step, run.record.tell(tree, it))).collect();
    let expected = [(5, " learns to avoid holes"), (7, " learns to build low"), (10, " also learns to build low")];
    assert!(told.len() == 3 && told.iter().zip(expected).all(|(a, b)| a.0 == b.0 && a.1.ends_with(b.1)), "{told:?}");
}
