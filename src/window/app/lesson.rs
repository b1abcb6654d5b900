//! The strip under the top bar that leads through a lesson.

use egui::{Button, Label, TextEdit, Ui, vec2};

use super::goal;
use crate::{
    base::{
        names::capitalised,
        numbers::{count, counted},
    },
    lab::lesson::{Activity, Page, Step, Task},
    scene::{Colour, theme},
    window::{
        shell::{Actions, FileAction, LessonAction, LiveLesson, Pace, Shell, ShellAction},
        toolkit::{
            controls,
            style::styled,
            widgets::{self, primary, quiet},
        },
    },
};

const TEXT_SIZE: f32 = 14.0;
const LINE: f32 = 18.0;

/// Room for the longest of its steps, so that the stage stays put.
pub fn height(live: &LiveLesson, width: f32) -> f32 {
    let lines = |text: &str| {
        (theme::BODY.sized(TEXT_SIZE).measure(text).x / (width - 90.0)).ceil() + text.matches('\n').count() as f32
    };
    let needed = |(step, page): (&Step, &Page)| match &step.activity {
        Activity::Do { task: Some(Task::Goal(_)), .. } => lines(&step.text) + 1.5,
        Activity::See(Some(_)) => {
            lines(&step.text) - 1.0
                + page.outcome.as_ref().map_or(1.0, |it| lines(&format!("{:60}{}", "", it.sentence)))
        }
        _ => lines(&step.text),
    };
    70.0 + LINE * live.lesson.steps.iter().zip(&live.notebook.pages).map(needed).fold(1.0, f32::max)
}

pub(super) fn say(ui: &mut Ui, text: &str, ink: Colour) {
    ui.add(Label::new(styled(text, theme::BODY.sized(TEXT_SIZE).coloured(ink))).wrap());
}

pub fn show(ui: &mut Ui, live: &LiveLesson, shell: &Shell, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.y = 3.0;
    widgets::compact(ui);
    header(ui, live, actions);
    let Some((step, page)) = live.step().zip(live.notebook.pages.get(live.notebook.at)) else {
        return hand_in(ui, live, shell, actions);
    };
    match &step.activity {
        Activity::Read | Activity::See(None) => say(ui, &step.text, theme::TEXT),
        Activity::Guess(options) => {
            say(ui, &step.text, theme::GOAL);
            guess(ui, options, page, actions);
        }
        Activity::Do { task, .. } => {
            say(ui, &step.text, theme::TEXT);
            match task {
                Some(Task::Goal(_)) => goal::show(ui, live, shell, actions),
                Some(task) => _ = ui.horizontal(|ui| work(ui, task, page, live, shell, actions)),
                None => {}
            }
        }
        Activity::See(Some(_)) => match (&page.outcome, live.outcome.answer()) {
            (Some(outcome), _) => {
                let guessed =
                    live.notebook.open_guess().map(|guess| format!("You guessed “{guess}”. ")).unwrap_or_default();
                say(ui, &(guessed + &outcome.sentence), theme::GOAL);
                say(ui, &step.text, theme::TEXT);
            }
            (None, Some(Err(error))) => say(ui, &capitalised(&error.to_string()), theme::ALERT),
            _ => say(ui, "Measuring your run…", theme::QUIET),
        },
        Activity::Write => {
            say(ui, &step.text, theme::GOAL);
            actions.maybe(
                line(ui, "answer", &page.answer, "Write your answer here", f32::INFINITY).map(LessonAction::Write),
            );
        }
    }
}

fn header(ui: &mut Ui, live: &LiveLesson, actions: &mut Actions) {
    let (at, steps) = (live.notebook.at, live.lesson.steps.len());
    let kind = if live.lesson.planned.challenge.is_some() { "challenge" } else { "lesson" };
    let page = live.notebook.pages.get(at);
    let (awaited, is_next_up) = match live.step().map(|step| &step.activity).zip(page) {
        Some((Activity::Guess(_), page)) if page.answer.is_empty() => (Some("Make your guess first"), false),
        Some((Activity::Do { task: Some(Task::Goal(_)), .. }, _)) => (None, false),
        Some((Activity::Do { task: Some(_), .. }, page)) if !page.is_done => (Some("Do this step first"), false),
        _ => (None, true),
    };
    widgets::header(ui, &format!("{}: {}", capitalised(kind), live.lesson.title), |ui| {
        actions.when(ui.button(format!("End the {kind}")).clicked(), LessonAction::End);
        if let Some(page) = page {
            let text = if at + 1 == steps { "Hand in" } else { "Next" };
            let next = if is_next_up { primary(text) } else { Button::new(text) };
            actions.maybe(widgets::add_for(ui, next, "", awaited.map_or(Ok(at + 1), Err)).map(LessonAction::GoTo));
            back(ui, live, actions);
            quiet(ui, format!("{}: step {} of {steps}", capitalised(&page.verb), at + 1));
        } else {
            back(ui, live, actions);
        }
    });
}

fn back(ui: &mut Ui, live: &LiveLesson, actions: &mut Actions) {
    let before = live.notebook.at.checked_sub(1).ok_or("This is the first step");
    let before = before.and_then(|step| widgets::only_if(!live.is_working, "This step is under way").map(|()| step));
    actions.maybe(widgets::button_for(ui, "Back", "", before).map(LessonAction::GoTo));
}

/// A guess stands once it is made, or it would be no guess.
fn guess(ui: &mut Ui, options: &[String], page: &Page, actions: &mut Actions) {
    if !page.answer.is_empty() {
        return say(ui, &format!("You guessed “{}”.", page.answer), theme::TEXT);
    }
    ui.horizontal_wrapped(|ui| {
        for (option, number) in options.iter().zip(1..) {
            let button = controls::name(ui.add(primary(option)), &format!("guess {number}"));
            actions.when(button.clicked(), LessonAction::Guess(option.clone()));
        }
    });
}

fn work(ui: &mut Ui, task: &Task, page: &Page, live: &LiveLesson, shell: &Shell, actions: &mut Actions) {
    let Some(run) = shell.run() else { return };
    let step = run.record().experiment.method.step;
    let text = match (task, live.until) {
        (_, Some(until)) => {
            quiet(ui, format!("{} of {}", run.record().step_title(run.record().progress.step), count(until)));
            actions.when(!run.status.training() && ui.add(primary("Go on")).clicked(), LessonAction::Do);
            return actions.when(
                shell.pace != Pace::FlatOut && ui.button("Skip to the end").clicked(),
                ShellAction::Pace(Pace::FlatOut),
            );
        }
        // The lesson's count of generations starts from the first.
        (Task::Train { .. } | Task::Replay { .. }, _)
            if run.record().progress.step == 0 && run.trainer.status().goal > 0 =>
        {
            return;
        }
        (Task::Replay { .. }, _) if live.is_working => {
            return drop(quiet(ui, "Each replay now evolves with luck of its own."));
        }
        _ if live.is_working => {
            return drop(quiet(
                ui,
                "Each value now evolves in a column of its own, from several seeds. Watch the curves.",
            ));
        }
        (Task::Train { .. }, _) if page.is_done => return drop(quiet(ui, "This has been done.")),
        (&Task::Train { steps, .. }, _) => format!("Run {}", counted(steps, step)),
        (Task::Replay { .. }, _) => "Replay history".into(),
        _ => "Now run the experiment".into(),
    };
    // Where the user is to move a slider first, that is the thing to do.
    let is_unmoved = |name: &str| run.settings.find(name).ok() == live.lesson.experiment.settings.find(name).ok();
    let button = if live.pointed().is_some_and(is_unmoved) { ui.button(&text) } else { ui.add(primary(&text)) };
    actions.when(controls::name(button, "do the step").clicked(), LessonAction::Do);
}

fn hand_in(ui: &mut Ui, live: &LiveLesson, shell: &Shell, actions: &mut Actions) {
    say(
        ui,
        "The page has your guesses, answers, charts and data. The run is a folder, which a teacher can pool with the class's.",
        theme::TEXT,
    );
    ui.horizontal(|ui| {
        actions.maybe(line(ui, "name", &live.notebook.student, "Your name", 220.0).map(LessonAction::Name));
        if ui.add(primary("Save the page…")).clicked() {
            actions.push(FileAction::HandIn(live.notebook.clone(), shell.runs.status().map(|run| run.record.clone())));
        }
        actions.when(ui.button("Save the run…").clicked(), FileAction::SaveRun(live.notebook.file_name()));
    });
}

/// Returns the text as soon as it changes, so that nothing that was typed is lost.
fn line(ui: &mut Ui, name: &str, text: &str, hint: &str, width: f32) -> Option<String> {
    let mut text = text.to_owned();
    let field = TextEdit::singleline(&mut text)
        .hint_text(styled(hint, theme::QUIET_TEXT))
        .margin(vec2(6.0, 4.0))
        .desired_width(width);
    controls::name(ui.add(field), &format!("{name} field")).changed().then_some(text)
}
