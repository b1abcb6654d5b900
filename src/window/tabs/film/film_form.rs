//! The form of what belongs to the whole film.

use std::path::Path;

use egui::Ui;

use super::{
    FilmAction, FilmTab,
    fields::{Change, Form, sound_file},
};
use crate::{
    base::{Result, Seed, files, numbers::count},
    film::{Asset, Script, sound::Clip},
    scene::Theme,
    window::{
        shell::{Action, Actions, theme_entries},
        toolkit::widgets::{self, labelled, quiet, section},
    },
};

fn change(change: impl FnOnce(&mut Script) + Send + 'static) -> Action {
    FilmAction::Change(Box::new(change)).into()
}

fn choose_theme(name: &str) -> Result<Action> {
    Asset::read(name, Theme::find).map(|theme| change(|script| script.theme = Some(theme)))
}

fn choose_music(path: Option<&Path>) -> Result<Action> {
    let music = path.map(|path| Asset::read(&path.display().to_string(), Clip::music)).transpose()?;
    Ok(change(|script| script.music = music))
}

pub fn show(ui: &mut Ui, film: &FilmTab, actions: &mut Actions) {
    let script = &film.script;
    let theme = script.theme.as_ref().map_or("night", |theme| &theme.name);
    labelled(ui, "Theme", |ui| {
        widgets::menu(ui, &files::short_name(theme.as_ref()), |ui| theme_entries(ui, theme, choose_theme, actions));
    });
    sound_file(ui, "Music", script.music.as_ref().map(|music| music.name.as_ref()), choose_music, actions);

    let (mut title, mut run, mut rules) = (script.title.clone(), script.run.clone(), script.rules.clone());
    let (mut subtitles, mut seed) = (script.subtitles, script.seed.map(|Seed(seed)| seed));
    let mut form = Form::new(ui);
    form.text("Title", &mut title);
    form.switch("Subtitles", &mut subtitles);
    quiet(form.ui, "Subtitles are a .srt file beside the film, with the line that each shot says.");

    section(form.ui, "Voice");
    let command = film.speaker.as_ref().map_or("none", |(command, _)| command);
    actions.maybe(form.typed("Speech program", command).map(FilmAction::Speaker));
    quiet(
        form.ui,
        "Such as espeak-ng --stdout. It reads the lines as the MP4 is exported, and shots grow to fit them.",
    );

    section(form.ui, "Games");
    form.subject("Run", &mut run);
    form.optional("Seed", &mut seed);
    form.rules(&mut rules);
    if let Some(as_of) = &script.as_of {
        let hint = "Show the run as it is when the film is made. The captions may then be out of date";
        let fixed = format!("As of step {}", count(as_of.step));
        let follows = labelled(form.ui, &fixed, |ui| widgets::button(ui, "Follow the run", hint));
        actions.when(follows, change(|script| script.as_of = None));
    }
    let outcome = form.finish();
    if outcome != Ok(Change::None) {
        let edit = move |script: &mut Script| {
            // The players that were fixed are those of the old run.
            script.as_of.take_if(|_| run != script.run);
            (script.title, script.run, script.rules) = (title, run, rules);
            (script.subtitles, script.seed) = (subtitles, seed.map(Seed));
        };
        actions.attempt(outcome.map(|_| change(edit)));
    }
}
