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
    learn::{Method, Part, StepKind},
};

/// One line of the story so far.
#[derive(Clone)]
pub struct StoryLine {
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

    /// Whom a discoverer differs from.
    pub fn foil(&self, tree: &Genealogy, milestone: &Milestone) -> Place {
        let parent = tree.parent(milestone.place()).filter(|_| milestone.discovery.is_some_and(|it| it.at_birth));
        let mut discoveries = tree.milestones.iter().rev().filter(|it| it.discovery.is_some());
        let last = || discoveries.find(|it| it.step as f64 == milestone.value).map(Milestone::place);
        parent.or_else(last).unwrap_or(Place { step: milestone.value as u64, rank: 0 })
    }

    pub fn tell(&self, tree: &Genealogy, milestone: &Milestone) -> String {
        let sentence = self.sentence(tree, milestone);
        if milestone.island == 0 || milestone.is_from_outside() {
            return sentence;
        }
        format!("{}: {sentence}", names::capitalised(&self.experiment.island_at(milestone.step, milestone.island).name))
    }

    fn sentence(&self, tree: &Genealogy, milestone: &Milestone) -> String {
        let rival = || self.experiment.rival(milestone.value as u32).map_or("a rival", |rival| &rival.name);
        let method @ Method { step, measure: what, .. } = self.experiment.method;
        let name = self.identity(tree, self.subject(tree, milestone)).name;
        let (whole, figure) = (count(milestone.value as u64), measure(milestone.value));
        let practises = method.step_kind == StepKind::Practice;
        match (milestone.kind, milestone.discovery) {
            (_, Some(Discovery { change, at_birth, .. })) if at_birth || practises => {
                let earlier = tree.milestones.iter().take_while(|it| it.step < milestone.step);
                let is_known = earlier.filter_map(|it| it.discovery).any(|it| it.change.phrase() == change.phrase());
                let too = if is_known && !practises { " also" } else { "" };
                format!("{name}{too} learns to {}", infinitive(&change.phrase()))
            }

            (_, Some(Discovery { change, .. })) => {
                let other = self.identity(tree, self.foil(tree, milestone)).name;
                format!("{name}, the new champion, {} than {other}", change.comparison())
            }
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
            (MilestoneKind::LineLost, _) => format!("The line of {} has died out", rival()),
            (MilestoneKind::LineWon, _) => format!("The line of {} has taken over", rival()),
            (MilestoneKind::Recovery, _) => {
                format!("A recovery: the mean {what} is {:.1} times what it fell to", milestone.value)
            }
            (MilestoneKind::Regrown, _) => format!("The population has grown back to {whole}"),
            (MilestoneKind::NewUse, _) => format!(
                "{name} is the first champion to use its {}, in 1 move of {:.0}",
                milestone.part.map_or("new part".into(), Part::words),
                1.0 / milestone.value
            ),
            (
                MilestoneKind::World
                | MilestoneKind::Disaster
                | MilestoneKind::Islands
                | MilestoneKind::Release
                | MilestoneKind::Design,
                _,
            ) => {
                let mut events = self.experiment.world_events(milestone.step).into_iter();
                let event = events.find(|event| (event.kind, event.island) == (milestone.kind, milestone.island));
                event.map_or_else(|| names::capitalised(&milestone.label()), |event| event.sentence)
            }
        }
    }

    /// The newest `most` lines up to step `last`, newest first. Lesser news would push the discoveries out of sight,
    /// so only the newest is told, and a discoverer's other feats are left to its discovery.
    pub fn story(&self, tree: &Genealogy, last: u64, most: usize) -> Vec<StoryLine> {
        use MilestoneKind::{Champion, FirstFour, FirstLine, Habit, Record, Spread, Stall, Takeover};
        let all: Vec<&Milestone> = tree.milestones.iter().rev().filter(|it| it.step <= last).collect();
        let discoverers: Vec<Place> = all.iter().filter(|it| it.kind == Habit).map(|it| it.place()).collect();
        let champions = all.iter().filter(|it| it.kind == Champion).count();
        let mut seen = Vec::new();
        let is_told = |it: &&Milestone| {
            let follows = |kinds: &[MilestoneKind]| kinds.iter().any(|kind| seen.contains(kind));
            let is_told = match it.kind {
                Champion | Record | FirstLine | FirstFour if discoverers.contains(&it.place()) => false,
                Champion | Record | Takeover => !follows(&[Champion, Record, Takeover]),
                Stall => !follows(&[Champion, Habit, Stall]),
                Spread => !follows(&[Spread]),

                _ => true,
            };
            seen.extend((!seen.contains(&it.kind)).then_some(it.kind));
            is_told
        };
        let line = |&milestone: &Milestone| {
            let text = match (milestone.kind, self.experiment.method.step_kind) {
                (Champion, StepKind::Generation) if champions > 1 && milestone.island == 0 => {
                    format!("{} is the latest of {champions} champions", self.identity(tree, milestone.place()).name)
                }
                _ => self.tell(tree, &milestone),
            };
            StoryLine { milestone, text }
        };
        all.into_iter().filter(is_told).take(most).map(line).collect()
    }
}
