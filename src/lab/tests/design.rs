use crate::{
    base::{Result, Seed, Stop},
    behaviour::PlayingStyle,
    game::{Cap, Game},
    lab::{
        Assignment, Experiment, Run,
        lineage::{MilestoneKind, Place},
    },
    learn::Snapshot,
    player::Player,
    testing::{shrunken, train},
};

const SENSES: &str = "holes,bumpiness,landing_height,deep_wells,max_height,lines,right_height";

fn set(run: &mut Run, assignments: &str) -> Result<()> {
    let assignments: Vec<Assignment> = assignments.split_whitespace().map(|it| it.parse().unwrap()).collect();
    run.record.experiment.assign_from(run.record.progress.step + 1, &assignments)
}

fn step(run: &mut Run) -> Snapshot {
    run.step(&Stop::default()).unwrap()
}

#[test]
fn a_new_sense_node_or_layer_changes_nobodys_games() {
    for (preset, start) in
        [("quickstart", "start=random"), ("islands", "start=random"), ("quickstart", "start=random hidden_layers=none")]
    {
        let games = |change: &str| {
            let (mut run, _, _desk) = train(shrunken(preset), start, 3);
            set(&mut run, &format!("mutation_rate=0 {change}")).unwrap();
            let snapshots = [step(&mut run), step(&mut run)];
            let genes = snapshots[1].individuals[0].player.genes().len();
            (snapshots.map(|it| Vec::from_iter(it.individuals.iter().map(|it| it.games.clone()))), genes)
        };
        let (usual, genes) = games("");
        // The old senses are given in another order, too.
        let senses = "inputs=four,right_height,lines,heights,max_height,deep_wells,landing_height,bumpiness,holes";
        for change in [senses, "hidden_layers=9", "hidden_layers=6,2"] {
            let (changed, more) = games(change);
            assert!(changed == usual && more > genes, "{preset} {start} {change}");
        }
    }
}

#[test]
fn every_past_player_keeps_the_design_that_it_had() {
    let (mut run, mut snapshots, _desk) =
        train(shrunken("quickstart"), "start=random mutation_rate=0.3 crossover=uniform", 2);
    let changes = [
        "inputs=holes,four hidden_layers=3,2",
        "islands=2",
        "east.inputs=holes,lines,left_half migration=0.5",
        "",
        "islands=none hidden_layers=none",
    ];
    for change in changes {
        set(&mut run, change).unwrap();
        snapshots.push(step(&mut run));
    }
    run.save().unwrap();
    let rules = &run.record.experiment.rules;
    let game = |player: &dyn Player| {
        let mut game = Game::new(rules, Seed(1));
        player.play(rules, &mut game, Cap::pieces(30), &Stop::default());
        (game, player.genes().to_vec())
    };
    for (snapshot, step) in snapshots.iter().zip(1..) {
        for (individual, rank) in snapshot.individuals.iter().zip(0..) {
            let stored = run.lineage().stored_individual(&run.record, Place { step, rank }).unwrap().unwrap();
            assert!(game(&*stored.individual.player) == game(&*individual.player), "{step}:{rank}");
        }
    }
    assert_eq!(run.record.progress.champion.as_ref().unwrap().individual.player.genes().len(), 3);
    run.lineage().rerun(&run.record, (1, 7), &Stop::default(), |_, _| {}).unwrap();
}

#[test]
fn a_sense_that_is_given_is_put_to_use_and_the_story_says_so() {
    for seed in 1..=3 {
        let experiment = Experiment { seed: Some(Seed(seed)), ..Experiment::find("presets/quickstart").unwrap() };
        let start = "inputs=landing_height,max_height hidden_layers=none mutation_rate=0.3 population=20 games=2 validation_games=8";
        let (mut run, before, _desk) = train(experiment, start, 10);
        set(&mut run, "inputs=landing_height,max_height,holes").unwrap();
        let after = (0..25).map(|_| step(&mut run)).last().unwrap();
        assert!(after.mean() > 1.3 * before[9].mean(), "{} {}", after.mean(), before[9].mean());
        let tree = &run.lineage().tree;
        let told = |kind| {
            Vec::from_iter(tree.milestones.iter().filter(|it| it.kind == kind).map(|it| run.record.tell(tree, it)))
        };
        assert_eq!(told(MilestoneKind::Design), ["Everyone is given the sense of holes, with no effect yet"]);
        let uses = told(MilestoneKind::NewUse);
        assert!(uses.len() == 1 && uses[0].contains("first champion to use its new sense of holes"), "{uses:?}");
    }
}

#[test]
fn what_no_mutation_has_touched_is_never_told_as_used() {
    let (mut run, _, _desk) = train(shrunken("quickstart"), "start=random validation_every=1", 2);
    set(&mut run, &format!("mutation_rate=0 inputs={SENSES},four hidden_layers=8,3")).unwrap();
    (0..4).for_each(|_| drop(step(&mut run)));
    assert!(run.lineage().tree.milestones.iter().all(|it| it.kind != MilestoneKind::NewUse));
}

#[test]
fn a_design_that_cannot_be_given_is_refused_with_its_cause() {
    for (preset, change, cause) in [
        ("quickstart", "hidden_layers=6,1", "at least 2 nodes"),
        ("keypress-pro", "hidden_layers=3", "cannot change in the middle"),
        ("neat", "inputs=holes", "cannot change in the middle"),
    ] {
        let (mut run, _, _desk) = train(shrunken(preset), "", 1);
        let refusal = set(&mut run, change).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_reward_for_a_side_is_read_back_and_moves_the_stack_there() {
    for (reward, side) in [(1.0, "right side outgrows the left"), (-1.0, "left side outgrows the right")] {
        let start = format!(
            "inputs=holes,bumpiness,left_half,lines hidden_layers=none mutation_rate=0.3 reward_side={reward} penalty_holes=0.5 population=20 games=1 max_pieces=100 validation_games=4"
        );
        let (run, snapshots, _desk) = train(Experiment::find("presets/quickstart").unwrap(), &start, 25);
        let sentence = snapshots[0].judging.sentence();
        let expected = format!(
            "A player earns 1 for each piece, 10 for each line and 1 for each cell by which the {side}, and loses 0.5 for each hole."
        );
        assert!(sentence.starts_with(&expected), "{sentence}");
        let champion = &*run.record.progress.champion.as_ref().unwrap().individual.player;
        let style = PlayingStyle::measure(champion, &run.record.experiment.rules, 400, &Stop::default()).unwrap();
        assert!(style.side * reward > 0.1, "{reward}: {style:?}");
    }
}
