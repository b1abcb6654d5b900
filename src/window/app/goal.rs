//! A goal in the lesson's strip: its stars, the budget, how the champion stands, and what to do next.

use egui::{ProgressBar, Ui};

use super::lesson::say;
use crate::{
    base::{Seed, numbers::measure},
    lab::{Challenge, Exam},
    scene::theme,
    window::{
        shell::{Action, Actions, LessonAction, LiveLesson, LiveRun, Pace, Request, RunAction, Shell, ShellAction},
        tabs::film::FilmTab,
        toolkit::{
            style::colour,
            widgets::{self, primary, quiet},
        },
    },
};

pub fn show(ui: &mut Ui, live: &LiveLesson, shell: &Shell, actions: &mut Actions) {
    let Some((run, challenge)) = shell.run().and_then(|run| Some((run, run.record().experiment.challenge.as_ref()?)))
    else {
        return actions.when(ui.add(primary("Start the challenge")).clicked(), LessonAction::Do);
    };
    let record = run.record();
    let budget = |ui: &mut Ui| {
        quiet(ui, challenge.budget_in_words(record.games_spent()))
            .on_hover_text("Training games. A run and its branches spend them together");
        let share = record.games_spent() as f32 / challenge.goal.games as f32;
        ui.add(ProgressBar::new(share).desired_width(140.0).desired_height(6.0).fill(colour(theme::ACCENT)));
    };
    widgets::row(ui, budget, |ui| say(ui, &stars(challenge), theme::SOFT));
    let rating = live.attempt.rating();
    let earned = rating.filter(|(_, is_verdict)| *is_verdict).map_or(0, |(rating, _)| rating.stars);
    let standing = |ui: &mut Ui| match rating {
        Some((rating, true)) => say(ui, &challenge.verdict_in_words(&rating, Exam::VERDICT), theme::GOAL),
        Some((rating, false)) => {
            let lines =
                (challenge.goal.lines > 0.0).then(|| format!(", and {} lines a game", measure(rating.lines.round())));
            say(
                ui,
                &format!(
                    "So far about {} {}{}.",
                    challenge.figure(rating.result),
                    challenge.unit(),
                    lines.unwrap_or_default()
                ),
                theme::TEXT,
            );
        }
        None if record.progress.step == 0 => {
            say(ui, "Design your player below, then start. You can go on changing it as it evolves.", theme::GOAL)
        }
        None => say(ui, "Measuring the champion…", theme::QUIET),
    };
    widgets::row(ui, |ui| buttons(ui, run, shell, (earned, challenge.goal.stars.len()), actions), standing);
}

/// "★ 40   ★★ 90   ★★★ 130 lines a game".
fn stars(challenge: &Challenge) -> String {
    let each: Vec<_> = challenge
        .goal
        .stars
        .iter()
        .zip(1..)
        .map(|(star, count)| format!("{} {}", "★".repeat(count), challenge.figure(*star)))
        .collect();
    let lines =
        (challenge.goal.lines > 0.0).then(|| format!(", with at least {} lines a game", measure(challenge.goal.lines)));
    format!("{} {}{}", each.join("    "), challenge.unit(), lines.unwrap_or_default())
}

/// From the right.
fn buttons(ui: &mut Ui, run: &LiveRun, shell: &Shell, (earned, most): (usize, usize), actions: &mut Actions) {
    let record = run.record();
    if record.progress.step > 0 {
        let again =
            if record.is_spent() && earned < most { ui.add(primary("Try again")) } else { ui.button("Try again") };
        let again = again.on_hover_text(
            "A new run with your design, new luck and the whole budget. This one stays under Recent runs",
        );
        actions.when(again.clicked(), RunAction::Restart(Seed::fresh()));
    }
    if run.status.training() {
        actions.when(
            shell.pace != Pace::FlatOut && ui.button("Skip to the end").clicked(),
            ShellAction::Pace(Pace::FlatOut),
        );
    } else if !record.is_spent() {
        let text = if record.progress.step == 0 { "Start evolving" } else { "Go on" };
        actions.when(ui.add(primary(text)).clicked(), RunAction::ToggleTraining);
    }
    if let Some(place) = record.champions_place().filter(|_| earned > 0) {
        actions.when(ui.button("Its film").clicked(), Action::show::<FilmTab>());
        actions.when(ui.button("Its card").clicked(), Request::Card(place));
    }
}
