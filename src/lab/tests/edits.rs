//! What is done to a run by hand: settings, picked parents, branches and deleting.

use std::path::Path;

use crate::{
    base::{Stop, files::Source},
    lab::{
        Branch, ChosenParent, Experiment, PRESETS, Run, branch_names, delete_run, holds_run,
        lineage::{Lineage, Place},
        new_branch_folder,
    },
    settings::{Kind, Value},
    testing::{contents, shrunken, train},
};

#[test]
fn a_setting_that_does_not_apply_changes_nothing() {
    let quickstart = Experiment::find("presets/quickstart").unwrap().settings;
    let applies = |name: &str| quickstart.applies(&quickstart.find(name).unwrap().0);
    assert_eq!(
        ["key_inputs", "steepness", "top", "inputs", "tournament_size"].map(applies),
        [false, false, false, true, true]
    );

    for preset in PRESETS.names() {
        let usual = shrunken(preset);
        let mut changed = usual.clone();
        for (declared, value) in usual.settings.iter().filter(|(declared, _)| !usual.settings.applies(declared)) {
            let other = match declared.kind {
                Kind::Choices { options, .. } => Value::Name(options[0].into()),
                _ => declared.values_to_try(value).into_iter().rfind(|other| other != value).unwrap(),
            };
            changed.settings.set(declared.name, &other).unwrap();
        }
        if changed.settings != usual.settings {
            let scores = |experiment| train(experiment, "", 2).1.into_iter().map(|it| (it.scores, it.columns));
            assert!(scores(usual).eq(scores(changed)), "{preset}");
        }
    }
}

#[test]
fn undoing_later_edits_brings_back_the_presets_schedule() {
    let preset = r#"(settings: {"elite": 1}, changes: [(step: 30, setting: "elite", value: 3)])"#;
    let mut edited = Experiment::parse(&Source::new("preset", preset)).unwrap();
    edited.change(10, "mutation_rate", &Value::Number(0.5)).unwrap();
    let expected = edited.to_ron().unwrap();
    edited.change(23, "elite", &Value::Number(2.0)).unwrap();
    edited.change(25, "mutation_rate", &Value::Number(0.9)).unwrap();

    let mut reopened = Experiment::parse(&Source::new("run", &edited.to_ron().unwrap())).unwrap();
    reopened.undo_edits_after(25);
    assert_eq!(reopened.to_ron(), edited.to_ron());
    reopened.undo_edits_after(20);
    assert_eq!(reopened.to_ron().unwrap(), expected);
}

#[test]
fn children_of_picked_parents_descend_from_them() {
    for (preset, settings) in [("quickstart", "start=random"), ("genetic", ""), ("neat", ""), ("map-elites", "")] {
        for picked_step in [3, 1] {
            let (mut run, steps, _folder) = train(shrunken(preset), settings, 3);
            let picked = steps[picked_step - 1].individuals.last().unwrap().player.clone();
            run.record.experiment.invite(ChosenParent::new(4, picked.clone())).unwrap();
            run.step(&Stop::default()).unwrap();
            run.save().unwrap();

            let lineage = Lineage::read(&run.record).unwrap();
            let children = lineage.tree.generation(4).unwrap().nodes.iter().filter(|node| !node.survivor);
            for child in children {
                let parent = lineage.tree.parent(Place { step: 4, rank: child.rank }).expect(preset);
                let parent = lineage.individual(&run.record, parent, &Stop::default()).unwrap();
                assert_eq!(parent.individual.player.genes(), picked.genes(), "{preset}");
            }
        }
    }
}

#[test]
fn a_refused_deletion_deletes_nothing() {
    let (mut run, _, desk) = train(shrunken("quickstart"), "", 2);
    run.save().unwrap();
    let branches = ["First", "Second"].map(|name| {
        let folder = new_branch_folder(desk.path()).unwrap();
        run.record.branch(run.lineage(), &Branch::new(name, 1), &folder, &Stop::default(), |_| Ok(())).unwrap();
        folder
    });
    drop(run);
    assert_eq!(branch_names(desk.path()), ["First", "Second"]);

    let on_view = Run::open(&branches[1]).unwrap();
    let before = contents(desk.path());
    assert!(delete_run(desk.path()).unwrap_err().to_string().contains("in use"));
    assert!(contents(desk.path()) == before);
    drop(on_view);
    delete_run(desk.path()).unwrap();
    assert!(!holds_run(desk.path()) && !Path::exists(&branches[0]));
}
