//! The plot: who learned what, shown in one position and then put to the test. Last comes the row of ancestors.

use super::{
    beat::{Order, Part, Rank, shot},
    teller::{Role, Storyteller},
};
use crate::{
    base::{Result, numbers::counted},
    behaviour::{HabitChange, Habits, infinitive},
    lab::lineage::{Milestone, TurningPoint, turning_points},
    view::{
        ViewKind,
        shot::{Entrance, Shot},
        teach::{credited_habit, row_of, telling_change},
    },
};

/// A discoverer's game is good play if it clears at least this share of the champion's lines.
const WORTH_WATCHING: f64 = 0.2;

/// One player does something that an earlier one did not.
struct Lesson {
    before: Role,
    after: Role,
    change: HabitChange,
}

impl Storyteller<'_> {
    pub fn discoveries(&mut self) -> Result<()> {
        let points = turning_points(self.record, &self.lineage, self.stop)?;
        let kept: Vec<String> = points.iter().filter_map(|point| Some(point.change?.phrase())).collect();
        let mut lessons = self.lessons(&points)?;
        // What the champion has kept is the plot. Among that, a new way of playing is easier to see than a leaning.
        let is_aside = |lesson: &Lesson| !kept.is_empty() && !kept.contains(&lesson.change.phrase());
        lessons.sort_by_key(|it| (is_aside(it), !it.change.is_a_new_way(), it.after.place.step));
        self.first_discoverer = lessons.first().map(|lesson| lesson.after.place);
        for (order, lesson) in lessons.iter().enumerate() {
            let ranks = match order {
                0 => [Rank::FirstDiscovery, Rank::Proof, Rank::Interlude],
                _ if is_aside(lesson) => [Rank::Aside, Rank::Deeper, Rank::Deeper],
                _ => [Rank::Discovery, Rank::Aside, Rank::Interlude],
            };
            self.tell_lesson(lesson, ranks)?;
        }

        if !kept.is_empty() {
            let length = counted(self.last(), self.record.experiment.method.step);
            let heading = format!("{length}, {}.", counted(kept.len() as u64, "idea"));
            let who =
                if self.lineage.tree.has_descent() { "The champion's ancestors" } else { "Its best along the way" };
            let row = Shot { seconds: Some(6.0), transition: Entrance::Fade, ..row_of(&points) };
            let row = row.saying(heading, format!("{who}, and what each one learned."));
            self.add(Part::Ancestors, Rank::Ancestors, row.spoken("This is what the run learned."));
        }
        Ok(())
    }

    /// How the champion plays differently from the last leader before the world of step `since`.
    pub fn adapted_habit(&mut self, since: u64) -> Result<()> {
        let (before, after) = (self.leader(since - 1), self.champion.clone());
        if let Some(change) =
            self.shown_change(&before, &after)?.filter(|_| before.place.step < since && since <= after.place.step)
        {
            let heading = format!("In the new world, {} {}.", after.title, change.comparison());
            let caption = format!("{} was the best of the old one. The same piece, and two choices.", before.title);
            let moves = self.pair(ViewKind::Moves, [&before, &after], 5.5).saying(heading, caption);
            self.add(Part::Review, Rank::FirstDiscovery, moves);
        }
        Ok(())
    }

    /// The habit that a `moves` shot of these two will show.
    fn shown_change(&mut self, before: &Role, after: &Role) -> Result<Option<HabitChange>> {
        let [earlier, later] = [self.sampler.player(&before.name)?, self.sampler.player(&after.name)?];
        let [old, new] = [&earlier, &later].map(|it| Habits::of(&it.player, &later.rules, self.stop));
        let shown = telling_change(&*new?, &*old?, credited_habit(&self.lineage.tree, after.place));
        Ok(shown.map(|(change, _)| change))
    }

    /// One for each thing that was learned. Where several learned it, a discoverer from whom the champion descends
    /// comes first, then the ancestor in whom it first showed, and then any other discoverer.
    fn lessons(&mut self, points: &[TurningPoint]) -> Result<Vec<Lesson>> {
        let (tree, line) = (&self.lineage.tree, self.champions_line());
        let discoveries = tree.milestones.iter().filter(|it| it.discovery.is_some());
        let (on_the_line, others): (Vec<_>, Vec<_>) = discoveries.partition(|it| line.contains(&it.place()));
        let discovery = |it: &Milestone| {
            Some((self.role(self.record.foil(tree, it))?, self.role(it.place())?, it.discovery?.change))
        };
        let role = |point: &TurningPoint| point.place.map_or(Some(self.champion.clone()), |place| self.role(place));
        let turn = |pair: &[TurningPoint]| {
            let (after, change) = (role(&pair[1])?, pair[1].change?);
            let parent = tree.parent(tree.birthplace(after.place)).and_then(|parent| self.role(parent));
            Some(parent.into_iter().chain(role(&pair[0])).map(move |before| (before, after.clone(), change)))
        };
        let turns = points.windows(2).filter_map(turn).flatten();
        let [first, last] = [on_the_line, others].map(|milestones| milestones.into_iter().filter_map(discovery));
        let claims: Vec<(Role, Role, HabitChange)> = first.chain(turns).chain(last).collect();

        let mut lessons: Vec<Lesson> = Vec::new();
        for (before, after, claimed) in claims {
            if lessons.iter().any(|it| it.change.phrase() == claimed.phrase() || it.after.place == after.place) {
                continue;
            }
            // The claim stands only if it is what the shot will show.
            if let Some(change) = self.shown_change(&before, &after)?.filter(|shown| shown.phrase() == claimed.phrase())
            {
                lessons.push(Lesson { before, after, change });
            }
        }
        Ok(lessons)
    }

    /// The ranks are of its position, its race, and its discoverer's game.
    fn tell_lesson(&mut self, Lesson { before, after, change }: &Lesson, ranks: [Rank; 3]) -> Result<()> {
        let (name, when, phrase) = (&after.title, self.record.step_title(after.place.step), change.phrase());
        let ways = [
            (format!("{name} learns to {}.", infinitive(&phrase)), format!("{when}. The same piece, and two choices.")),
            (format!("{name} has a new trick: it {phrase}."), format!("{when}. Watch where each puts the piece.")),
            (format!("Now {name} {phrase}."), format!("{when}. One position shows the difference.")),
        ];
        let Some((heading, caption)) = self.wording("discovery", ways) else { return Ok(()) };
        let part = Part::Step(after.place.step, Order::Discovery);
        let moves = Shot { chime: true, ..self.pair(ViewKind::Moves, [before, after], 5.0) };
        self.add(part, ranks[0], moves.saying(heading, caption));
        // Many games of a heavy player take long, and a short has no time for them.
        if self.is_short || (ranks[0] > Rank::FirstDiscovery && !self.sampler.is_light()) {
            return Ok(());
        }
        if let Some(contest) = self.contest([before, after])? {
            self.add(part, ranks[1], contest);
        }
        let [sample, best] =
            [self.sampler.of(&after.name, self.stop)?, self.sampler.of(&self.champion.name, self.stop)?];
        if self.plays_well(&sample) && sample.mean() >= WORTH_WATCHING * best.mean() {
            let (figures, games) = self.sampler.figures(&[&sample]);
            let ways = [
                (format!("Watch {name} play."), format!("It averages {figures} a game, over {games}.")),
                (format!("This is {name} at work."), format!("Across {games}, its mean is {figures}.")),
            ];
            if let Some((heading, caption)) = self.wording("interlude", ways) {
                self.add_play(part, ranks[2], shot(ViewKind::Well, &[&after.name], 6.0).saying(heading, caption))?;
            }
        }
        Ok(())
    }
}
