//! The strip under the top bar that leads through a lesson.

use egui::{Label, Ui, vec2};

use crate::{
    lab::Lesson,
    scene::theme,
    window::{
        shell::{Actions, LessonAction, LessonPart, LiveLesson, LiveRun},
        toolkit::{
            controls,
            style::styled,
            widgets::{self, primary, quiet},
        },
    },
};

const TEXT_SIZE: f32 = 14.0;

/// Room for the longest of its texts, so that the stage stays put.
pub fn height(Lesson { intro, question, task, point, .. }: &Lesson, width: f32) -> f32 {
    let lines = |text: &str| (theme::BODY.sized(TEXT_SIZE).measure(text).x / (width - 90.0)).ceil();
    66.0 + 18.0 * (lines(intro) + lines(question) - 1.0).max(lines(task)).max(lines(point) + 1.0)
}

pub fn show(ui: &mut Ui, live: &LiveLesson, run: Option<&LiveRun>, actions: &mut Actions) {
    let LiveLesson { lesson, part, guess } = live;
    let label = |index: usize| lesson.setting.label(&lesson.values[index]);
    let say = |ui: &mut Ui, text: &str, ink| {
        _ = ui.add(Label::new(styled(text, theme::BODY.sized(TEXT_SIZE).coloured(ink))).wrap())
    };
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 22.0;
    ui.spacing_mut().button_padding = vec2(10.0, 3.0);
    let number = match part {
        LessonPart::Guessing => 1,
        LessonPart::Trying => 2,
        LessonPart::Comparing => 3,
        LessonPart::Finished(_) => 4,
    };
    widgets::header(ui, &format!("Lesson: {}", lesson.title), |ui| {
        actions.when(ui.button("End the lesson").clicked(), LessonAction::End);
        quiet(ui, format!("{number} of 4"));
    });
    match *part {
        LessonPart::Guessing => {
            say(ui, &lesson.intro, theme::TEXT);
            ui.horizontal_wrapped(|ui| {
                say(ui, &lesson.question, theme::GOAL);
                for index in 0..lesson.values.len() {
                    let button = controls::name(ui.add(primary(&label(index))), &format!("guess {}", index + 1));
                    actions.when(button.clicked(), LessonAction::Guess(index));
                }
            });
        }
        LessonPart::Finished(ahead) => {
            let outcome = match ahead {
                Some(found) if found == *guess => {
                    format!("You guessed {}, and so it came out in your runs.", label(found))
                }
                Some(found) => format!("You guessed {}. In your runs it was {}.", label(*guess), label(found)),
                None => format!("You guessed {}. Your runs came out tied.", label(*guess)),
            };
            let usually = ahead != Some(lesson.answer);
            let usually = if usually { format!(" Most often it is {}.", label(lesson.answer)) } else { String::new() };
            say(ui, &format!("{outcome}{usually} The bottom line says what could be chance."), theme::GOAL);
            say(ui, &lesson.point, theme::TEXT);
        }
        LessonPart::Comparing => {
            say(ui, &format!("{} You guessed {}.", lesson.question, label(*guess)), theme::GOAL);
            say(
                ui,
                "Each value now evolves in a column of its own, from several seeds. Watch the curves.",
                theme::TEXT,
            );
        }
        LessonPart::Trying => {
            say(ui, &lesson.task, theme::TEXT);
            let setting = lesson.setting.name;
            let moved =
                run.is_some_and(|run| run.settings.find(setting).ok() != lesson.experiment.settings.find(setting).ok());
            let text = "Now run the experiment";
            actions.when(
                if moved { ui.add(primary(text)) } else { ui.button(text) }.clicked(),
                LessonAction::RunExperiment,
            );
        }
    }
}
