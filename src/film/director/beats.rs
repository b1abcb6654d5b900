//! The shots that a run's story could have.

use super::samples::{SampleGames, Sampler};
use crate::{
    base::{
        Result, Stop, names,
        numbers::{count, counted},
    },
    diagram::Diagram,
    game::{DuelResult, Game, Status},
    lab::{
        RunRecord, SliderMove,
        lineage::{AncestorGames, Descent, Lineage, Milestone, MilestoneKind, Place},
        statistics::interval_of_share,
    },
    learn::StepKind,
    scene::Chart,
    view::{
        ChartOptions, ViewKind,
        generation::MOST_WELLS,
        shot::{CHAMPION, Entrance, Happening, Shot, champion},
        sliders::slider_moves,
    },
};

/// A tree of more generations than this has no single births to see.
const TREE_STEPS: u64 = 30;
/// The effect of a change is looked for this many steps later.
const SETTLING: u64 = 8;
/// Past players of a run that was more work than this, in pieces times their effort, are used only if it has kept them.
const LONGEST_RERUN: u64 = 60_000_000;
/// Finding the mutations that mattered takes thousands of games, so it is done only for players of this much effort.
const MOST_EFFORT_FOR_MUTATIONS: u64 = 20;
/// A player that clears fewer lines a game cannot be said to have learned Tetris.
const FEWEST_LINES_OF_A_PLAYER: f64 = 10.0;

/// Shots that are kept or left out together.
pub(super) struct Beat {
    /// Its place in the film: the opening is before step 0, and the ending after the last.
    pub step: f64,
    /// 0 is never left out. The rest are taken in this order for as long as there is time.
    pub rank: u8,
    pub shots: Vec<Shot>,
}

pub(super) struct Storyteller<'a> {
    pub record: &'a RunRecord,
    pub lineage: Lineage,
    pub sampler: Sampler,
    /// Whether the film is under the run's own rules, so that its recorded games can be shown.
    pub own_games: bool,
    pub seconds: f64,
    pub stop: &'a Stop,
    pub beats: Vec<Beat>,
}

fn shot(view: ViewKind, of: &[&str], seconds: f64) -> Shot {
    Shot { seconds: Some(seconds), transition: Entrance::Fade, ..Shot::of(view, of.iter().map(|name| (*name).into())) }
}

fn address(Place { step, rank }: Place) -> String {
    if rank == 0 { format!("@{step}") } else { format!("@{step}:{}", rank + 1) }
}

/// Through to the end of `game`.
fn whole_game(shot: Shot, game: &Game) -> Shot {
    Shot { game: Some(game.seed()), to: Some(game.tally.pieces), ..shot }
}

impl Storyteller<'_> {
    pub fn gather(mut self) -> Result<Vec<Beat>> {
        self.frame_story()?;
        self.changes()?;
        self.progress()?;
        if self.own_games {
            self.milestones()?;
            self.generations();
            self.descent()?;
        }
        Ok(self.beats)
    }

    fn add(&mut self, step: f64, rank: u8, shots: impl Into<Vec<Shot>>) {
        self.beats.push(Beat { step, rank, shots: shots.into() });
    }

    fn last(&self) -> u64 {
        self.record.progress.step
    }

    /// Has `shot` played under the rules of the figures, where those are not its players' own.
    fn under_shared_rules(&self, shot: Shot, players: &[&SampleGames]) -> Shot {
        let moved = players.iter().find(|player| self.own_games && !player.has_own_rules);
        let Some(player) = moved else { return shot };
        let caption = format!("{} Played by the champion's rules.", shot.caption).trim_start().into();
        Shot { rules: Some(player.rules.clone()), caption, ..shot }
    }

    /// The size of a step's population, if it can be had without long work.
    fn population(&self, step: u64) -> Option<u32> {
        let size = self.lineage.tree.generation(step).filter(|generation| generation.size > 1)?.size;
        let is_stored = || {
            self.lineage
                .stored_individual(self.record, Place { step, rank: size / 2 })
                .is_ok_and(|found| found.is_some())
        };
        (self.record.progress.pieces.saturating_mul(self.sampler.effort) <= LONGEST_RERUN || is_stored())
            .then_some(size)
    }

    /// The middle player of a step, or else the nearest leader that is kept. With its step.
    fn typical(&self, step: u64) -> (String, u64) {
        match self.population(step) {
            Some(size) => (address(Place { step, rank: size / 2 }), step),
            None => self.leader(step),
        }
    }

    fn leader(&self, step: u64) -> (String, u64) {
        let step = self.record.progress.leaders.nearest(step).map_or(step, |leader| leader.step);
        (format!("@{step}"), step)
    }

    /// The champion, the start, the chart, and before beside after.
    fn frame_story(&mut self) -> Result<()> {
        let method = self.record.experiment.method;
        let (novice, _) = self.typical(1);
        let before = self.sampler.of(&novice, self.stop)?;
        let after = self.sampler.of(CHAMPION, self.stop)?;
        let (ending, has_learned) = self.ending(&novice)?;
        let length = counted(self.last(), method.step);

        let opening = Shot {
            game: Some(after.typical().seed()),
            slow: after.best_clear(self.stop)?,
            ..shot(ViewKind::Well, &[CHAMPION], 4.0)
        };
        let rises = after.rules.garbage.rises();
        let how = match method.step_kind {
            StepKind::Generation if method.fights => format!("It evolved for {length}, by fighting its own kind."),
            StepKind::Generation if rises => format!("It evolved for {length}, over a grey floor that keeps rising."),
            StepKind::Generation => format!("It evolved for {length}."),
            StepKind::Practice => format!("It practised for {} pieces.", count(self.record.progress.pieces)),
        };
        let chosen = || self.record.experiment.chosen_parents.iter().filter(|chosen| chosen.step <= self.last());
        let plays = self.sampler.measure.lower_is_better()
            || after.rules.versus.is_some()
            || after.mean() >= FEWEST_LINES_OF_A_PLAYER;
        let opening = if !has_learned || chosen().any(|chosen| chosen.step == 1) {
            opening.saying("Can it learn Tetris?", format!("Its best player, after {length}."))
        } else if !plays {
            opening.saying("It has begun to learn Tetris.", how)
        } else if chosen().next().is_some() {
            opening.saying("It learned Tetris, with a person's help.", how)
        } else {
            opening.saying("It taught itself Tetris.", how)
        };
        self.add(-1.0, 0, [Shot { transition: Entrance::Cut, ..opening }]);

        let genes = before.player.genes();
        let caption = match novice.contains(':') {
            true if !genes.is_empty() && genes.iter().all(|gene| *gene == 0.0) => {
                "A network picks each move. Every weight is zero."
            }
            true => "A typical player at the start.",
            false => "The best that it could do at the start.",
        };
        let start = shot(ViewKind::Well, &[&novice], 4.0).saying(self.record.step_title(1), caption);
        let lost = before.typical().status == Status::Lost;
        let start = Shot { game: Some(before.typical().seed()), until: lost.then_some(Happening::Death), ..start };
        self.add(0.0, 0, [self.under_shared_rules(start, &[&before])]);

        let end = self.last() as f64;
        if self.last() >= 3 {
            let goal = if method.step_kind == StepKind::Generation {
                champion(self.record)?.judging.goal(&after.rules) + "."
            } else {
                String::new()
            };
            let chart = Chart::of_run(self.record.curves(), ChartOptions::usual(method));
            let curves = shot(ViewKind::Chart, &[], 4.0).saying(format!("{} by {}", chart.title, chart.x_name), goal);
            self.add(end + 1.0, 3, [Shot { to: Some(self.last()), ..curves }]);
        }
        let rules = &self.record.experiment.rules;
        let game = Game::new(rules, after.typical().seed());
        if after.player.view(rules, &game, after.player.choose(rules, &game)) != Diagram::Nothing {
            let size = match after.player.genes().len() {
                0 => "How it weighs each move.".into(),
                genes => format!("{} numbers decide every move.", count(genes as u64)),
            };
            let inside = shot(ViewKind::Network, &[CHAMPION], 4.0).saying("Inside the champion", size);
            let from = Some(after.typical().tally.pieces / 4);
            self.add(end + 2.0, 6, [Shot { game: Some(game.seed()), from, speed: Some(1.0), ..inside }]);
        }

        self.add(end + 3.0, 0, [ending]);
        Ok(())
    }

    /// The last shot, and whether the champion is better than the start beyond chance.
    fn ending(&mut self, novice: &str) -> Result<(Shot, bool)> {
        let after = self.sampler.of(CHAMPION, self.stop)?;
        if self.last() == 1 {
            return Ok((self.ending_with_no_progress(&after), false));
        }
        // Among players made at random, some are good by luck. Only a gain on the best of them was learned.
        let (leader, _) = self.leader(1);
        let [typical, best] = [self.sampler.of(novice, self.stop)?, self.sampler.of(&leader, self.stop)?];
        let (first, before) = if self.sampler.is_gain(&typical, &best) { (&*leader, best) } else { (novice, typical) };
        let whose = if first == novice {
            String::new()
        } else {
            format!(" Before is the best of {}.", self.record.step_title(1).to_lowercase())
        };
        let (ending, has_learned) = if after.rules.versus.is_some() {
            let (duels, typical) = self.sampler.duels([&before, &after], self.stop)?;
            let won = duels.iter().filter(|duel| duel.result() == Some(DuelResult::WonBy(1))).count();
            let has_learned = interval_of_share(won as u64, duels.len() as u64).0 > 0.5;
            let verdict = if has_learned { "" } else { "No clear gain. " };
            let duel = Shot {
                game: Some(typical),
                until: Some(Happening::Death),
                ..shot(ViewKind::Versus, &[first, CHAMPION], 8.0)
            };
            let figures = format!("After wins {won} of {} duels", duels.len());
            (duel.saying(figures, format!("{verdict}Clears send garbage to the other well.{whose}")), has_learned)
        } else {
            let has_learned = self.sampler.is_gain(&before, &after);
            let (figures, method) = self.sampler.figures(&[&before, &after]);
            let verdict = if has_learned { names::title(&method) } else { format!("No clear gain {method}") };
            let floor = if after.rules.garbage.rises() { " The rising floor ends every game." } else { "" };
            let race = whole_game(shot(ViewKind::Race, &[first, CHAMPION], 6.5), after.typical());
            (race.saying(figures, format!("{verdict}.{whose}{floor}")), has_learned)
        };
        if has_learned && champion(self.record)?.individual.id.step <= 1 {
            return Ok((self.ending_with_no_progress(&after), false));
        }
        let ending = Shot { labels: vec!["Before".into(), "After".into()], chime: has_learned, ..ending };
        Ok((self.under_shared_rules(ending, &[&before]), has_learned))
    }

    /// A champion that was there in the first step has no before and after.
    fn ending_with_no_progress(&self, champion: &SampleGames) -> Shot {
        let (figures, method) = self.sampler.figures(&[champion]);
        let first = self.record.step_title(1).to_lowercase();
        let caption =
            format!("{}. Its best player is of {first}, so there is no gain to show yet.", names::title(&method));
        whole_game(shot(ViewKind::Well, &[CHAMPION], 6.5), champion.typical()).saying(figures, caption)
    }

    /// Every change is named. If they are many, several share a shot.
    fn changes(&mut self) -> Result<()> {
        let mut steps: Vec<u64> = slider_moves(self.record, 0..=u64::MAX).iter().map(|moved| moved.step).collect();
        steps.dedup();
        let most = ((self.seconds / 20.0) as usize).max(1);
        let groups: Vec<&[u64]> = steps.chunks(steps.len().div_ceil(most).max(1)).collect();
        for (index, group) in groups.iter().enumerate() {
            let (first, last) = (group[0], group[group.len() - 1]);
            let moves = slider_moves(self.record, first..=last);
            let seconds = (2.4 * moves.len() as f64).min(self.seconds / 3.0);
            let mut shots = vec![Shot {
                from: Some(first),
                to: Some(last),
                ..shot(ViewKind::Sliders, &[], seconds).saying("A setting is changed", "")
            }];

            let next = groups.get(index + 1).map_or(self.last(), |next| next[0] - 1);
            let [(old, from), (new, to)] =
                [first.max(2) - 1, (last + SETTLING).min(next)].map(|step| self.typical(step));
            if from < first && to >= last {
                let [before, after] = [self.sampler.of(&old, self.stop)?, self.sampler.of(&new, self.stop)?];
                let (figures, method) = self.sampler.figures(&[&before, &after]);
                let longer =
                    [before.typical(), after.typical()].into_iter().max_by_key(|game| game.tally.pieces).copied();
                let named = moves.iter().take(2).map(SliderMove::caption).collect::<Vec<_>>().join(", ");
                let who = if new.contains(':') { "A typical player" } else { "The leader" };
                let race = Shot {
                    labels: [from, to].map(|step| self.record.step_title(step)).into(),
                    ..shot(ViewKind::Race, &[&old, &new], 4.5)
                };
                let doubt = if self.sampler.differ(&before, &after) { "" } else { " No clear difference." };
                let race = race.saying(figures, format!("{who} before and after {named}, {method}.{doubt}"));
                let race = self.under_shared_rules(race, &[&before, &after]);
                shots.extend(longer.map(|game| whole_game(race, &game)));
            }
            self.add(first as f64 - 0.5, 0, shots);
        }
        Ok(())
    }

    /// Leaders from all through the run: side by side, and in a long film one by one.
    fn progress(&mut self) -> Result<()> {
        let best = champion(self.record)?.step;
        // Most of the change comes early, so the early ones lie closer together.
        let spaced = |parts: u64| {
            let steps = (1..parts).map(|part| (best as f64 * (part as f64 / parts as f64).powi(2)).ceil() as u64);
            let mut leaders: Vec<(String, u64)> =
                steps.map(|step| self.leader(step)).filter(|(_, step)| (2..best).contains(step)).collect();
            leaders.dedup();
            leaders
        };
        let (few, many) = (spaced(4), spaced((self.seconds / 9.0).clamp(3.0, 40.0) as u64));
        let champion = self.sampler.of(CHAMPION, self.stop)?;
        if few.len() >= 2 {
            let game = *champion.typical();
            let of: Vec<&str> = few.iter().map(|(who, _)| who.as_str()).chain([CHAMPION]).collect();
            let labels =
                few.iter().map(|(_, step)| *step).chain([best]).map(|step| self.record.step_title(step)).collect();
            let race = Shot {
                labels,
                game: Some(game.seed()),
                to: Some(game.tally.pieces * 2 / 3),
                ..shot(ViewKind::Race, &of, 5.0)
            };
            self.add(self.last() as f64 + 1.5, 5, [race.saying("The same pieces for all", "")]);
        }
        for (who, step) in many {
            let sample = self.sampler.of(&who, self.stop)?;
            let (figures, method) = self.sampler.figures(&[&sample]);
            let doubt =
                if self.sampler.differ(&sample, &champion) { "" } else { " No clear difference from the champion." };
            let leader = shot(ViewKind::Well, &[&who], 4.5)
                .saying(self.record.step_title(step), format!("Its best: {figures} {method}.{doubt}"));
            let leader = self.under_shared_rules(whole_game(leader, sample.typical()), &[&sample]);
            self.add(step as f64 + 0.4, 9, [leader]);
        }
        Ok(())
    }

    fn milestones(&mut self) -> Result<()> {
        let all = self.lineage.tree.milestones.clone();
        let last_record = all.iter().rfind(|milestone| milestone.kind == MilestoneKind::Record);
        for milestone @ &Milestone { step, kind, .. } in &all {
            let rank = match kind {
                // A line in the first step is luck, and no event.
                MilestoneKind::FirstLine if step > 1 => 4,
                MilestoneKind::Habit => 6,
                MilestoneKind::FirstFour => 7,
                MilestoneKind::Record if Some(milestone) == last_record => 8,
                MilestoneKind::Record => 10,
                _ => continue,
            };
            let place = milestone.place();
            // A contender has no rank for a script to name it by.
            if self.lineage.tree.generation(step).is_some_and(|generation| place.rank >= generation.size) {
                continue;
            }
            if self.population(step).is_none() && self.lineage.stored_individual(self.record, place)?.is_none() {
                continue;
            }
            if kind == MilestoneKind::FirstLine && !self.beats_the_start(place)? {
                continue;
            }
            let (_, piece) = self.record.moment(&self.lineage, milestone, self.stop)?;
            let moment = shot(ViewKind::Well, &[&address(place)], 3.5)
                .saying(self.record.step_title(step), self.record.tell(&self.lineage.tree, milestone) + ".");
            self.add(
                step as f64 + 0.2,
                rank,
                [Shot { game: milestone.game, slow: milestone.game.map(|_| piece), chime: true, ..moment }],
            );
        }
        Ok(())
    }

    /// Whether a player is better than a typical one of the first step, beyond chance. If not, its line was luck.
    fn beats_the_start(&mut self, place: Place) -> Result<bool> {
        let novice = self.sampler.of(&self.typical(1).0, self.stop)?;
        let player = self.sampler.of(&address(place), self.stop)?;
        Ok(self.sampler.is_gain(&novice, &player))
    }

    /// How the players of `step` led to those of the next, as far as the history shows it.
    fn succession(&self, step: u64, size: u32) -> &'static str {
        let next = self.lineage.tree.generation(step + 1).filter(|next| next.is_whole());
        let children = next.iter().flat_map(|next| &next.nodes).filter(|node| !node.survivor);
        let parents: Vec<u32> = children.flat_map(|node| [node.parent, node.other_parent]).flatten().collect();
        let of_the_better_half = parents.iter().filter(|rank| **rank < size / 2).count();
        if next.is_some() && self.record.progress.contender.is_some() {
            "The next are drawn to be like the best."
        } else if interval_of_share(of_the_better_half as u64, parents.len() as u64).0 > 0.5 {
            "The better they do, the more children they have."
        } else {
            "They play, and are ranked."
        }
    }

    /// The first in which the players clearly differ, and for a long film, later ones.
    fn generations(&mut self) {
        let rows = self.record.history.rows();
        let differs = rows.iter().find(|row| row.quartiles.1 > row.worst && row.best > row.worst + row.worst.abs());
        let first = differs.map_or(1, |row| row.step);
        let later =
            std::iter::successors(Some(first), |step| Some(step * 2 + 2)).take_while(|step| *step <= self.last());
        for (step, size) in later.filter_map(|step| Some((step, self.population(step)?))).collect::<Vec<_>>() {
            let selects = self.succession(step, size);
            let sample = if size as usize > MOST_WELLS { format!("{MOST_WELLS} of ") } else { String::new() };
            let life = shot(ViewKind::Generation, &[&format!("@{step}")], 7.0);
            let life =
                life.saying(self.record.step_title(step), format!("{sample}{} players. {selects}", count(size.into())));
            self.add(
                step as f64 + 0.3,
                if step == first { 1 } else { 9 },
                [Shot { transition: Entrance::Zoom, ..life }],
            );
        }
        // With time for just one of them, a generation's life says more than the beginner, who is in the ending too.
        if let [_, beginner, others @ ..] = &mut self.beats[..]
            && (15.0..18.0).contains(&self.seconds)
            && others.iter().filter(|beat| beat.rank <= 1).map(|beat| beat.rank).eq([0, 1])
        {
            beginner.rank = 2;
        }
        let is_light = champion(self.record).is_ok_and(|it| (2..2_000).contains(&it.individual.player.genes().len()));
        if is_light && self.seconds >= 90.0 && self.population(self.last()).is_some() {
            let map = shot(ViewKind::Landscape, &[], 5.0).saying(
                "The fitness landscape",
                "Each square is a player; brighter is fitter. Dots are the population.",
            );
            self.add(self.last() as f64 + 0.9, 8, [map]);
        }
    }

    /// The mutations that mattered, and the tree.
    fn descent(&mut self) -> Result<()> {
        let Some(steps) = self.lineage.steps().filter(|_| self.lineage.tree.has_descent() && self.last() >= 3) else {
            return Ok(());
        };
        let descent = Descent::of(self.record, &self.lineage, false, self.stop)?;
        let is_quick = self.sampler.effort <= MOST_EFFORT_FOR_MUTATIONS;
        let mutations = if is_quick {
            descent.key_mutations(self.record, &mut AncestorGames::default(), self.stop)?
        } else {
            Vec::new()
        };
        for (mutation, order) in mutations.iter().filter(|it| it.parents_place.step > 0).zip(0..4) {
            let [parent, child] = [mutation.parents_place, mutation.place].map(address);
            let [elder, name] =
                [mutation.parents_place, mutation.place].map(|it| self.record.identity(&self.lineage.tree, it).name);
            let heading = format!("{name} is born");
            let pair = Shot {
                labels: vec![format!("{elder}, the parent"), name],
                chime: true,
                ..shot(ViewKind::Mutation, &[&parent, &child], 5.5)
            };
            let pair = Shot { game: Some(mutation.typical[0].seed), to: Some(mutation.typical[0].pieces), ..pair };
            let caption = format!("A birth in {}.", self.record.step_title(mutation.place.step).to_lowercase());
            self.add(
                mutation.place.step as f64 + 0.1,
                if order == 0 { 2 } else { 8 + order },
                [pair.saying(heading, caption)],
            );
        }
        let after = mutations.first().map_or(0, |mutation| mutation.place.step);
        let to = (after + TREE_STEPS / 3).max(steps.start() + TREE_STEPS - 1).min(*steps.end());
        let from = to.saturating_sub(TREE_STEPS).max(steps.start() - 1);
        let tree = shot(ViewKind::Tree, &[], 4.0)
            .saying("The family tree", "A colour is a family. White leads to the champion.");
        self.add(to as f64 + 0.5, 3, [Shot { from: Some(from), to: Some(to), ..tree }]);
        Ok(())
    }
}
