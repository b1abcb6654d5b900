//! The frame of the story: the hook, the start, the run in review, and the champion at the end.

use super::{
    beat::{Beat, FOLLOWABLE, Part, Rank, shot},
    samples::SampleGames,
    teller::{Role, Storyteller},
};
use crate::{
    base::{
        Result,
        numbers::{count, counted},
    },
    behaviour::Habits,
    scene::{Chart, Name, Target},
    view::{
        ChartOptions, ViewKind,
        shot::{CHAMPION, CameraMove, Shot, champion},
    },
};

/// How the champion compares with the start.
struct Verdict {
    /// Beyond chance.
    has_learned: bool,
    heading: String,
    caption: String,
}

/// The camera starts on `shape`, and pulls back from second `at`.
fn pull_back(shape: Name, zoom: Option<f32>, at: f64) -> Vec<CameraMove> {
    vec![CameraMove { seconds: 0.0, zoom, ..CameraMove::to(Target(shape), 0.0) }, CameraMove::to(Target::ALL, at)]
}

impl Storyteller<'_> {
    pub fn frame(&mut self) -> Result<()> {
        // Among players made at random, some are good by luck. Only a gain on the best of them was learned.
        let [typical, best] = [self.typical(1), self.leader(1)];
        let [usual, lucky] = [self.sampler.of(&typical.name, self.stop)?, self.sampler.of(&best.name, self.stop)?];
        let is_best = self.sampler.is_gain(&usual, &lucky);
        let first = if is_best { &best } else { &typical };
        let verdict = self.verdict(first, is_best)?;

        self.hook(verdict.has_learned)?;
        self.start(&typical, &usual, &lucky, verdict.has_learned)?;
        if verdict.has_learned
            && let Some(contest) = self.contest([first, &self.champion.clone()])?
        {
            let fights = self.record.experiment.method.fights;
            self.add(Part::Review, if fights { Rank::Speciality } else { Rank::Aside }, contest);
        }
        self.review()?;
        self.ending(verdict)
    }

    fn verdict(&mut self, first: &Role, is_best: bool) -> Result<Verdict> {
        let [before, after] = [self.sampler.of(&first.name, self.stop)?, self.sampler.of(CHAMPION, self.stop)?];
        let start = self.record.step_title(1).to_lowercase();
        let whom = format!(
            "{} of {start}",
            if is_best || self.population(1).is_none() { "the best" } else { "a typical player" }
        );
        let (has_learned, heading, caption) = if after.rules.versus.is_some() {
            let duels = self.sampler.duels([&before, &after], self.stop)?;
            let heading = format!("It wins {} of {} duels.", duels.won_by(1), duels.count());
            (duels.clear_winner() == Some(1), heading, format!("Against {whom}."))
        } else {
            let (figures, games) = self.sampler.figures(&[&before, &after]);
            let caption = format!("From {whom} to the champion: the average of {games}.");
            (self.sampler.is_gain(&before, &after), format!("{figures} a game."), caption)
        };
        if self.last() == 1 || (has_learned && champion(self.record)?.individual.id.step <= 1) {
            let (figures, games) = self.sampler.figures(&[&after]);
            let caption =
                format!("The average of {games}. Its best player is of {start}, so there is no gain to show yet.");
            return Ok(Verdict { has_learned: false, heading: format!("{figures} a game."), caption });
        }
        let caption = if has_learned { caption } else { format!("No clear gain. {caption}") };
        Ok(Verdict { has_learned, heading, caption })
    }

    /// Close on the champion's best moment.
    fn hook(&mut self, has_learned: bool) -> Result<()> {
        let sample = self.sampler.of(CHAMPION, self.stop)?;
        let chosen = || self.record.experiment.chosen_parents.iter().filter(|chosen| chosen.step <= self.last());
        let heading = if !has_learned || chosen().any(|chosen| chosen.step == 1) {
            "Can it learn Tetris?"
        } else if !self.plays_well(&sample) {
            "It has begun to learn Tetris."
        } else if chosen().next().is_some() {
            "It learned this, with a little help."
        } else if self.record.experiment.method.fights {
            "It learned this by fighting."
        } else {
            "Nobody taught it this."
        };
        let floor =
            if sample.rules.garbage.rises() { "In this game, grey rows rise from below as time goes on." } else { "" };
        let mut hook = shot(ViewKind::Well, &[CHAMPION], 5.0).saying(heading, floor);
        // A short has no time to show how a move is picked, so it says it.
        if let Some(how) = self.how_it_plays().filter(|_| self.is_short) {
            hook = hook.then(0.45, heading, how);
        }
        let Some(highlight) = self.sampler.take_highlight(&sample, self.stop)? else {
            return self.add_play(Part::Hook, Rank::Essential, hook);
        };
        let (lead_in, close_until) = if self.is_short { (1, 2.4) } else { (3, 3.4) };
        let hook = Shot {
            game: Some(highlight.game.seed()),
            from: Some(highlight.piece.saturating_sub(lead_in)),
            slow: Some(highlight.piece),
            speed: Some(FOLLOWABLE),
            camera: if highlight.is_low { pull_back(Name::Stack, None, close_until) } else { Vec::new() },
            ..hook
        };
        let good_until = Some(SampleGames::worth_watching(&highlight.game));
        self.beats.push(Beat { good_until, ..Beat::new(Part::Hook, Rank::Essential, hook) });
        Ok(())
    }

    fn start(&mut self, novice: &Role, typical: &SampleGames, best: &SampleGames, has_learned: bool) -> Result<()> {
        let mut start = self.crowd(novice, 5.0)?;
        let is_crowd = start.view == ViewKind::Population;
        let heading = match (has_learned, self.plays_well(typical), self.plays_well(best), is_crowd) {
            (true, false, false, true) => "At first, none of them could play.",
            (true, false, true, true) => "At first, most could not play.",
            (true, false, _, false) => "At first, it could hardly play.",
            _ => "This is how it began.",
        };
        let genes = typical.player.genes();
        let detail = match () {
            () if !genes.is_empty() && genes.iter().all(|gene| *gene == 0.0) => " This player's network is blank.",
            () if !self.evolves() => " It learns by practice, from trial and error.",
            () => "",
        };
        if is_crowd {
            start.camera = pull_back(Name::Face(0), Some(4.0), 0.9);
        }
        self.add(Part::Start, Rank::Start, start.saying(heading, format!("{}.{detail}", self.record.step_title(1))));
        Ok(())
    }

    /// The chart, and the champion in many games at once.
    fn review(&mut self) -> Result<()> {
        let method = self.record.experiment.method;
        if self.last() >= 3 {
            let chart = Chart::of_run(self.record.curves(), ChartOptions::usual(method));
            let meaning =
                if self.evolves() && !method.fights { " Fitness says how well a player's games went." } else { "" };
            let curves = Shot { to: Some(self.last()), ..shot(ViewKind::Chart, &[], 5.0) };
            let caption = format!("{} by {}.{meaning}", chart.title, chart.x_name);
            self.add(Part::Review, Rank::Aside, curves.saying("The whole run, in one picture.", caption));
        }
        if self.sampler.is_light() {
            let wall = Shot { game: Some(self.sampler.new_seed()), ..shot(ViewKind::Wall, &[CHAMPION], 7.0) };
            let wall = wall
                .saying("The champion, in many games at once.", "Each well has its own pieces, and its game's number.");
            self.add(Part::Review, Rank::Deeper, wall);
        }
        Ok(())
    }

    /// The champion, alive: what it does, and then what that is worth.
    fn ending(&mut self, Verdict { has_learned, heading, caption }: Verdict) -> Result<()> {
        let sample = self.sampler.of(CHAMPION, self.stop)?;
        let rules = if self.own_games { &self.record.experiment.rules } else { &sample.rules };
        let mut habits = Habits::of(&sample.player, rules, self.stop)?.profile().says();
        habits.truncate(2);
        let (name, method) = (self.champion.title.clone(), self.record.experiment.method);
        let effort = match self.evolves() {
            true => format!("{} of random changes", counted(self.last(), method.step)),
            false => format!("{} pieces of practice", count(self.record.progress.pieces)),
        };
        let ending =
            shot(ViewKind::Well, &[CHAMPION], 8.0).saying(format!("{name}, after {effort}."), habits.join(" "));
        let line = if has_learned { format!("This is {name}, the champion.") } else { "So far, no clear gain.".into() };
        let ending = Shot { chime: has_learned, ..ending.then(0.5, heading, caption).spoken(line) };
        self.add_play(Part::Ending, Rank::Essential, ending)
    }
}
