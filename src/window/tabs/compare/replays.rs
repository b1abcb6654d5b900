//! Replays of the run on view from one of its steps, as they are trained.

use egui::Ui;

use super::CompareTab;
use crate::{
    base::{Result, Seed, names::capitalised},
    lab::{
        TrainerStatus,
        study::{REPLAYS, Replays, Trend},
    },
    scene::{Name, theme},
    view,
    window::{
        jobs::Latest,
        shell::{Actions, Figure, Proposal, Request, RunAction, Shell, TabAction, Table},
        toolkit::{
            canvas,
            style::styled,
            widgets::{self, entry, menu, quiet},
        },
    },
};

enum ReplayAction {
    Ask(Trend),
    /// Makes the one with this seed a branch.
    Keep(Seed),
    Close,
}

impl TabAction for ReplayAction {
    type Tab = CompareTab;

    fn apply(self, tab: &mut CompareTab, shell: &mut Shell) -> Result<()> {
        match self {
            Self::Ask(trend) => tab.replays.iter_mut().for_each(|replays| replays.asked = Some(trend)),
            Self::Keep(seed) => {
                if let Some(LiveReplays { origin, steps, is_branching, .. }) = &mut tab.replays {
                    *is_branching = true;
                    shell.next.push(RunAction::Replay { origin: *origin, seed, steps: *steps });
                }
            }
            Self::Close => tab.replays = None,
        }
        Ok(())
    }
}

pub struct LiveReplays {
    origin: u64,
    steps: u64,
    pub work: Latest<(), Replays>,
    /// Until the user picks one, it is the one that most have found.
    asked: Option<Trend>,
    /// Whether the next run to come on view is one of these, and so has the same past.
    pub is_branching: bool,
}

impl LiveReplays {
    pub fn start(run: &TrainerStatus, origin: u64, steps: u64) -> Self {
        let TrainerStatus { record, lineage, .. } = run.clone();
        let mut work = Latest::default();
        work.ask_in_parts((), move |stop, show| Replays::play(record, &lineage, (origin, steps), stop, show));
        Self { origin, steps, work, asked: None, is_branching: false }
    }

    fn shown(&self) -> Option<(&Replays, Trend)> {
        self.work.answer().map(|replays| (replays, self.asked.unwrap_or_else(|| replays.commonest())))
    }

    pub fn figure(&self) -> Option<Figure> {
        let (replays, trend) = self.shown()?;
        let mut rows =
            vec![["seed", "step", if replays.rival.is_some() { "percent" } else { "mean" }].map(String::from).into()];
        for future in &replays.futures {
            let row = |(mean, step): (&f64, u64)| vec![future.seed.0.to_string(), step.to_string(), mean.to_string()];
            rows.extend(future.curve.iter().zip(self.origin + 1..).map(row));
        }
        Some(Figure { chart: view::replays::chart(replays, trend, None), table: Table::Rows(rows) })
    }

    pub fn show(&self, ui: &mut Ui, step: &str, actions: &mut Actions) {
        let Self { origin, steps, .. } = *self;
        widgets::compact(ui);
        widgets::header(ui, &format!("{REPLAYS} replays from {step} {origin}, each with new luck"), |ui| {
            actions.when(ui.button("Close").clicked(), ReplayAction::Close);
            menu(ui, &format!("{steps} {step}s"), |ui| {
                for length in Proposal::LENGTHS {
                    actions.when(
                        entry(ui, format!("{length} {step}s"), length == steps),
                        Request::Replay { origin, steps: length },
                    );
                }
            });
            let Some((replays, shown)) = self.shown() else { return };
            menu(ui, &format!("Ringed: {}", shown.comparison()), |ui| {
                for trend in replays.trends() {
                    let text =
                        format!("{}: {} of {REPLAYS}", capitalised(&trend.comparison()), replays.finds(trend).len());
                    actions.when(entry(ui, text, trend == shown), ReplayAction::Ask(trend));
                }
            });
        });
        let Some((replays, trend)) = self.shown() else { return };
        ui.label(styled(replays.sentence(trend), theme::BODY.sized(15.0)));
        let measure = replays.quantity();
        let done = replays.futures.iter().map(|future| future.curve.len()).min().unwrap_or(0);
        quiet(
            ui,
            format!(
                "{done} of {steps} {step}s. Each curve is one replay's {measure}, and each face its newest leader, ringed if that came about."
            ),
        );
        let clicked = canvas::clickable(ui, ui.available_rect_before_wrap(), 1.0, "replays", |scene, room| {
            view::replays::draw(scene, room, replays, trend)
        });
        if let Some(Name::Face(index)) = clicked {
            actions.push(ReplayAction::Keep(replays.futures[index].seed));
        }
    }
}
