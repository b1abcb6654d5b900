//! The Design tab: what the players sense, how large their brain is, and what they are rewarded for.

mod brain;
mod rewards;
mod sample;
mod senses;

use sample::Sample;

use crate::{
    base::Result,
    features::Feature,
    settings::Value,
    window::{
        jobs::Latest,
        live_game::Tick,
        panels::story,
        shell::{Margin, Page, Request, RunAction, Shell, Tab, TabAction},
        toolkit::widgets,
    },
};

/// In seconds: long enough to count what is lit.
const TURN: f64 = 0.6;

#[derive(Default)]
pub struct DesignTab {
    /// By the number of its turn.
    sample: Latest<u64, Sample>,
    turns: u64,
    seconds: f64,
    /// The sense that was last pointed at.
    pointed: Option<Feature>,
}

enum DesignAction {
    Point(Feature),
    /// A list of senses or of layers.
    Set(&'static str, Vec<Value>),
}

impl TabAction for DesignAction {
    type Tab = DesignTab;

    fn apply(self, tab: &mut DesignTab, shell: &mut Shell) -> Result<()> {
        match self {
            Self::Point(sense) => tab.pointed = Some(sense),
            Self::Set(setting, list) => {
                // Another design is a new question, even while the well stands still.
                tab.seconds = TURN;
                shell.runs.apply(RunAction::Set(setting, Value::List(list)), &mut shell.disk)?;
            }
        }
        Ok(())
    }
}

impl Tab for DesignTab {
    fn name(&self) -> &'static str {
        "Design"
    }

    fn show(&self, mut page: Page) {
        let shell = page.shell;
        let Some(run) = shell.run().filter(|run| senses::chosen(run).is_some()) else {
            return page.card("stage", |ui, _| {
                widgets::quiet(ui, "This is for players that evolve, and judge each landing by a few senses. The preset quickstart has such players.");
            });
        };
        let sample = self.sample.answer();
        if page.roomy_run().is_some() {
            let width = page.width(0.18, 190.0, 300.0);
            let mut left = page.cut(Margin::Left, width);
            if left.size().y > 560.0 {
                left.cut(Margin::Bottom, 150.0)
                    .card("corner", |ui, actions| story::show(ui, shell, run, None, actions));
            }
            left.card("well", |ui, _| senses::show_well(ui, sample, self.pointed));
        }
        let width = page.width(0.3, 250.0, 520.0);
        let mut side = page.cut(Margin::Right, width);
        let needed: f32 = if run.record().experiment.challenge.is_some() { 330.0 } else { 240.0 };
        let height = needed.min(side.size().y * 0.56);
        side.cut(Margin::Bottom, height).card("rewards", |ui, actions| rewards::show(ui, run, actions));
        side.card("brain", |ui, actions| brain::show(ui, run, sample, actions));
        page.card("senses", |ui, actions| senses::show_cards(ui, run, sample, self.pointed, actions));
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::NewRun => *self = Self::default(),
            Request::Design => shell.show::<Self>(true),
            _ => {}
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        self.sample.poll()?;
        self.seconds += tick.seconds;
        let is_due = (self.seconds >= TURN || self.turns == 0) && !self.sample.is_busy();
        if let Some(run) = shell.run().filter(|run| is_due && senses::chosen(run).is_some()) {
            (self.seconds, self.turns) = (0.0, self.turns + 1);
            self.sample.ask(self.turns, Sample::after(self.sample.answer(), run, self.turns));
        }
        Ok(())
    }

    fn is_moving(&self) -> bool {
        self.turns > 0
    }
}
