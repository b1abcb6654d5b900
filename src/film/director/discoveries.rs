//! The plot: who learned what, shown in one position and then put to the test. Last comes the row of ancestors.

use super::{
    beat::{Order, Part, Rank, shot},
    teller::{Role, Storyteller},
};
use crate::{
    base::{Result, numbers::counted},
    behaviour::{Habits, infinitive},
    features::Feature,
    lab::lineage::{Milestone, Place, TurningPoint, turning_points},
    view::{
        ViewKind,
        shot::{Entrance, Shot},
        teach::{row_of, telling_change},
    },
};

/// Later discoveries than these are told only in a film that has time to spare.
const CHIEF_DISCOVERIES: usize = 3;

/// One player does something that an earlier one did not.
struct Lesson {
    before: Role,
    after: Role,
    /// The habit that the run's history credits it with.
    credited: Option<Feature>,
}

impl Storyteller<'_> {
    /// The milestones of discoverers that a script can name, oldest first. Of two that found the same thing, the one
    /// from whom the champion descends is kept.
    pub fn discoverers(&self) -> Vec<Milestone> {
        let tree = &self.lineage.tree;
        let line: Vec<Place> = self.record.champions_place().into_iter().flat_map(|end| tree.ancestry(end)).collect();
        let is_at_hand =
            |it: &&Milestone| [it.place(), self.record.foil(tree, it)].iter().all(|it| self.role(*it).is_some());
        let mut all: Vec<Milestone> =
            tree.milestones.iter().filter(|it| it.discovery.is_some()).filter(is_at_hand).copied().collect();
        all.sort_by_key(|it| !line.contains(&it.place()));
        let mut found = Vec::new();
        all.retain(|it| {
            let what = it
                .discovery
                .map(|it| (it.change.feature, it.change.after > it.change.before, it.change.is_a_new_way()));
            let is_new = !found.contains(&what);
            found.push(what);
            is_new
        });
        all.sort_by_key(|it| it.step);
        all
    }

    pub fn discoveries(&mut self) -> Result<()> {
        let points = turning_points(self.record, &self.lineage, self.stop)?;
        let discovery = |it: &Milestone| {
            let (before, after) = (self.role(self.record.foil(&self.lineage.tree, it))?, self.role(it.place())?);
            Some(Lesson { before, after, credited: it.discovery.map(|found| found.change.feature) })
        };
        let mut lessons: Vec<Lesson> = self.discoverers().iter().filter_map(discovery).collect();
        // The discoverers of a learner that draws its players have no rank, so its leaders stand in.
        if lessons.is_empty() {
            let role = |point: &TurningPoint| point.place.map_or(Some(self.champion.clone()), |place| self.role(place));
            let lesson = |pair: &[TurningPoint]| {
                pair[1].change.and(Some(Lesson { before: role(&pair[0])?, after: role(&pair[1])?, credited: None }))
            };
            lessons = points.windows(2).filter_map(lesson).collect();
        }
        let mut told = Vec::new();
        for lesson in lessons {
            self.lesson(&lesson, &mut told)?;
        }

        let ideas = points.iter().filter_map(|point| point.change).count() as u64;
        if ideas > 0 {
            let length = counted(self.champion.step, self.record.experiment.method.step);
            let heading = format!("{length}, {}.", counted(ideas, "idea"));
            let who =
                if self.lineage.tree.has_descent() { "The champion's ancestors" } else { "Its best along the way" };
            let row = Shot { seconds: Some(6.5), transition: Entrance::Fade, ..row_of(&points) };
            let row = row.saying(heading, format!("{who}, and what each one learned."));
            self.add(Part::Ancestors, Rank::Ancestors, row.spoken("This is what the run learned."));
        }
        Ok(())
    }

    /// `told` has the phrases of the lessons so far.
    fn lesson(&mut self, Lesson { before, after, credited }: &Lesson, told: &mut Vec<String>) -> Result<()> {
        let [earlier, later] = [self.sampler.player(&before.name)?, self.sampler.player(&after.name)?];
        let [old, new] = [&earlier, &later].map(|it| Habits::of(&it.player, &later.rules, self.stop));
        let change = telling_change(&*new?, &*old?, *credited).map(|(change, _)| change);
        let Some(phrase) = change.filter(|it| it.is_learned()).map(|it| it.phrase()).filter(|it| !told.contains(it))
        else {
            return Ok(());
        };
        let (name, when) = (&after.title, self.record.step_title(after.step));
        let ways = [
            (format!("{name} learns to {}.", infinitive(&phrase)), format!("{when}. The same piece, and two choices.")),
            (format!("Next, {name} {phrase}."), format!("{when}. One position shows the difference.")),
            (format!("{name} has a new trick: it {phrase}."), format!("{when}. Watch where each puts the piece.")),
        ];
        let Some((heading, caption)) = self.wording("discovery", ways) else { return Ok(()) };
        let order = told.len();
        told.push(phrase);
        let (rank, proof) = match order {
            0 => (Rank::FirstDiscovery, Rank::Proof),
            1..CHIEF_DISCOVERIES => (Rank::Discovery, Rank::Aside),
            _ => (Rank::Aside, Rank::Deeper),
        };
        let part = Part::Step(after.step, Order::Discovery);
        let moves = Shot { chime: true, ..self.pair(ViewKind::Moves, [before, after], 5.5) };
        self.add(part, rank, moves.saying(heading, caption));
        // Many games of a heavy player take long, and a short has no time for them.
        if self.is_short || (order > 0 && !self.sampler.is_light()) {
            return Ok(());
        }
        if let Some(contest) = self.contest([before, after])? {
            self.add(part, proof, contest);
        }
        let sample = self.sampler.of(&after.name, self.stop)?;
        if self.plays_well(&sample) {
            let (figures, games) = self.sampler.figures(&[&sample]);
            let ways = [
                (format!("Watch {name} play."), format!("It averages {figures} in {games}.")),
                (format!("This is {name} at work."), format!("Across {games}, its mean is {figures}.")),
            ];
            if let Some((heading, caption)) = self.wording("interlude", ways) {
                let rank = if order < CHIEF_DISCOVERIES { Rank::Interlude } else { Rank::Deeper };
                self.add_play(part, rank, shot(ViewKind::Well, &[&after.name], 6.0).saying(heading, caption))?;
            }
        }
        Ok(())
    }
}
