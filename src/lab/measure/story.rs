//! A run's milestones in sentences: who learned what, and which family is spreading.

use crate::{
    base::{
        names,
        numbers::{count, measure},
    },
    behaviour::infinitive,
    lab::{
        history::{Discovery, Genealogy, Milestone, MilestoneKind, Place},
        run::RunRecord,
    },
    learn::{Method, StepKind},
};

/// One line of the story so far.
#[derive(Clone)]
pub struct StoryLine {
    /// The newest, if it stands for several.
    pub milestone: Milestone,
    pub text: String,
}

impl RunRecord {
    /// Whom a milestone is about.
    pub fn subject(&self, tree: &Genealogy, milestone: &Milestone) -> Place {
        let is_the_ancestor = |place: &Place| place.step as f64 == milestone.value;
        let ancestor =
            (milestone.kind == MilestoneKind::Takeover).then(|| tree.ancestry(milestone.place()).find(is_the_ancestor));
        ancestor.flatten().unwrap_or(milestone.place())
    }

    pub fn tell(&self, tree: &Genealogy, milestone: &Milestone) -> String {
        let method @ Method { step, measure: what, .. } = self.experiment.method;
        let name = self.identity(tree, self.subject(tree, milestone)).name;
        let (whole, figure) = (count(milestone.value as u64), measure(milestone.value));
        let practises = method.step_kind == StepKind::Practice;
        match (milestone.kind, milestone.discovery) {
            (_, Some(Discovery { change, at_birth, .. })) if at_birth || practises => {
                format!("{name} learns to {}", infinitive(&change.phrase()))
            }
            (_, Some(Discovery { change, .. })) if tree.parent(milestone.place()).is_some() => {
                format!("{name}'s line has learned to {}", infinitive(&change.phrase()))
            }
            (_, Some(Discovery { change, .. })) => format!("{name}, the new champion, {}", change.phrase()),
            (MilestoneKind::Habit, None) => format!("{name} has a new habit"),
            // A stored history may have this in step 1, before anything was learned.
            (MilestoneKind::FirstLine, _) if milestone.step == 1 => "A line is cleared before any learning".into(),
            (MilestoneKind::FirstLine, _) => format!("{name} clears lines in nearly every game"),
            (MilestoneKind::FirstFour, _) => format!("{name} clears the first four lines at once"),
            (MilestoneKind::Record, _) => format!("{name} sets a record: {whole} lines in one game"),
            (MilestoneKind::Champion, _) => {
                let news = if practises { "does better than ever" } else { "is the new champion" };
                format!("{name} {news}: {} {figure} in the test games", method.solo_measure())
            }
            (MilestoneKind::Spread, _) => {
                format!(
                    "{} have spread to most of the population",
                    names::capitalised(&self.family_name(milestone.value as u32))
                )
            }
            (MilestoneKind::Takeover, _) => format!("Everyone now descends from {name}, of {step} {whole}"),
            (MilestoneKind::Collapse, _) => format!("A collapse: the mean {what} has fallen to {figure}"),
            (MilestoneKind::Stall, _) => format!("No better champion for {whole} {step}s"),
        }
    }

    /// The newest `most` lines up to step `last`, newest first. Champions and records that follow each other are
    /// folded into one line, and a discoverer's other feats are left to its discovery.
    pub fn story(&self, tree: &Genealogy, last: u64, most: usize) -> Vec<StoryLine> {
        let all: Vec<&Milestone> = tree.milestones.iter().rev().filter(|it| it.step <= last).collect();
        let discoverers: Vec<Place> = all.iter().filter(|it| it.discovery.is_some()).map(|it| it.place()).collect();
        let is_progress = |it: &Milestone| matches!(it.kind, MilestoneKind::Champion | MilestoneKind::Record);
        let told: Vec<_> =
            all.into_iter().filter(|it| !is_progress(it) || !discoverers.contains(&it.place())).collect();
        let line = |run: &[&Milestone]| {
            let champions = run.iter().filter(|it| it.kind == MilestoneKind::Champion).count();
            let milestone = **run.iter().find(|it| it.kind == MilestoneKind::Record).unwrap_or(&run[0]);
            let text = match (milestone.kind, self.experiment.method.step_kind) {
                (MilestoneKind::Champion, StepKind::Generation) if champions > 1 => {
                    format!(
                        "{champions} new champions in a row, the last {}",
                        self.identity(tree, milestone.place()).name
                    )
                }
                _ => self.tell(tree, &milestone),
            };
            StoryLine { milestone, text }
        };
        told.chunk_by(|a, b| is_progress(a) && is_progress(b)).take(most).map(line).collect()
    }
}
