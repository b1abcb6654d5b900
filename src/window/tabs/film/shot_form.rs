//! The form of the chosen shot.

use std::path::Path;

use egui::Ui;

use super::{
    FilmAction, FilmTab, cue_form,
    fields::{Change, Form, sound_file},
};
use crate::{
    base::{Seed, names::Choice},
    film::{LONGEST_LINE, sound::Clip},
    view::shot::{CHAMPION, Field, Happening, LONGEST_TEXT, Shot},
    window::{
        shell::Actions,
        toolkit::widgets::{button_for, section},
    },
};

pub fn buttons(ui: &mut Ui, film: &FilmTab, actions: &mut Actions) {
    let index = film.chosen();
    let later = Some(index + 1).filter(|next| *next < film.script.shots.len());
    ui.horizontal(|ui| {
        for (text, to) in [("Earlier", index.checked_sub(1)), ("Later", later)] {
            let to = button_for(ui, text, "Or drag it along the strip", to.ok_or("It is at that end already"));
            actions.maybe(to.map(|to| FilmAction::Move(index, to)));
        }
        actions.maybe(
            ui.button("Copy").clicked().then(|| FilmAction::Insert(index + 1, film.script.shots[index].clone())),
        );
        actions.when(ui.button("Delete").clicked(), FilmAction::Delete(index));
    });
}

pub fn show(ui: &mut Ui, film: &FilmTab, actions: &mut Actions) {
    let index = film.chosen();
    let mut shot = film.script.shots[index].clone();
    let mut form = Form::new(ui);
    form.words("Heading", &mut shot.heading, LONGEST_TEXT);
    form.words("Caption", &mut shot.caption, LONGEST_TEXT);
    form.words("Say", &mut shot.say, LONGEST_LINE);
    let voice = move |path: Option<&Path>| {
        path.map(Clip::voice).transpose().map(|_| FilmAction::Voice(index, path.map(Into::into)).into())
    };
    sound_file(form.ui, "Voice", shot.voice.as_deref(), voice, actions);
    timing(&mut form, &mut shot, film.preview.length_of(index));
    subjects(&mut form, &mut shot);
    cue_form::show(&mut form, &mut shot, film.time_in_shot());
    match form.finish() {
        Ok(Change::None) => {}
        Ok(Change::Letters) => actions.push(FilmAction::Reword(index, shot)),
        outcome => actions.attempt(outcome.map(|_| FilmAction::Replace(index, shot))),
    }
}

/// `found` is the length that the shot has in the preview.
fn timing(form: &mut Form, shot: &mut Shot, found: Option<f64>) {
    let shown = shot.seconds.or(found).map(|seconds| (seconds * 100.0).round() / 100.0);
    let mut seconds = shown;
    form.optional("Seconds", &mut seconds);
    match seconds {
        _ if seconds == shown => {}
        Some(seconds) => resize(shot, shown, seconds),
        None => shot.seconds = None,
    }
    let view = shot.view;
    let unit = if view.has_games() { "piece" } else { "step" };
    if view.uses(Field::Pace) {
        form.optional("Speed", &mut shot.speed);
    }
    if view.uses(Field::From) {
        let mut from = shot.from;
        form.optional(&format!("Starts at {unit}"), &mut from);
        match from {
            _ if from == shot.from => {}
            Some(from) => *shot = shot.clone().starting_at(from),
            None => shot.from = None,
        }
    }
    let (to, until, slow) = (shot.to, shot.until, shot.slow);
    if view.uses(Field::To) {
        form.optional(&format!("Ends at {unit}"), &mut shot.to);
    }
    if view.uses(Field::Pace) {
        let current = ("no event", until.map(Choice::name));
        let picked = form.one_of("Ends on", current, Happening::NAMES.iter().copied(), Happening::named);
        form.set(&mut shot.until, picked);
    }
    if view.uses(Field::Slow) {
        form.optional("Slow piece", &mut shot.slow);
    }
    // A shot has only one of the three, so the newest takes the others' place.
    if (shot.to, shot.until, shot.slow) != (to, until, slow) {
        shot.to.take_if(|it| Some(*it) == to);
        shot.until.take_if(|it| Some(*it) == until);
        shot.slow.take_if(|it| Some(*it) == slow);
    }
}

/// Its cues keep their shares of it, even if its length was `found` and not given.
pub fn resize(shot: &mut Shot, found: Option<f64>, seconds: f64) {
    shot.seconds = shot.seconds.or(found);
    shot.set_seconds(seconds);
}

fn subjects(form: &mut Form, shot: &mut Shot) {
    section(form.ui, "What it shows");
    let before = shot.view;
    form.choice("View", &mut shot.view);
    if shot.view != before {
        drop_unused(shot);
    }
    if shot.view.uses(Field::Of) {
        form.list("subject", &mut shot.of, Some(CHAMPION.into()), |form, name| form.subject("Name", name));
    }
    form.list("stored player", &mut shot.players, None, |_, _| {});
    form.list("stored replay", &mut shot.replays, None, |_, _| {});
    if shot.view.uses(Field::Labels) {
        let new = (shot.labels.len() < shot.shown_subjects()).then(|| "Your label".into());
        form.list("label", &mut shot.labels, new, |form, label| form.text("Text", label));
    }
    if shot.view.has_games() {
        form.rules(&mut shot.rules);
        let mut game = shot.game.map(|Seed(seed)| seed);
        form.optional("Game's seed", &mut game);
        shot.game = game.map(Seed);
    }
}

/// The form hides the fields that a view has no use for, so they must not stay behind.
fn drop_unused(shot: &mut Shot) {
    let lacks = |field| !shot.view.uses(field);
    let [of, games, labels, from, to, pace, slow, duel] =
        [Field::Of, Field::Games, Field::Labels, Field::From, Field::To, Field::Pace, Field::Slow, Field::Duel]
            .map(lacks);
    shot.of.retain(|_| !of);
    shot.players.retain(|_| !games);
    shot.replays.retain(|_| !games);
    shot.labels.retain(|_| !labels);
    shot.rules.take_if(|_| games);
    shot.game.take_if(|_| games);
    shot.from.take_if(|_| from);
    shot.to.take_if(|_| to);
    shot.until.take_if(|_| pace);
    shot.speed.take_if(|_| pace);
    shot.slow.take_if(|_| slow);
    shot.duel.take_if(|_| duel);
}
