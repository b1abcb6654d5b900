//! The rows that the tab's forms are made of.

use std::{fmt::Display, path::Path, str::FromStr};

use egui::{TextEdit, Ui};

use crate::{
    base::{
        Error, Result, files,
        names::{self, Choice},
    },
    film::Script,
    game::{RULES, Rules},
    scene::{Target, theme},
    window::{
        shell::{Action, Actions, FileUse},
        toolkit::{
            controls,
            widgets::{self, entry, labelled, quiet},
        },
    },
};

/// What a field shows, and takes, for a value that is left to the film.
const AUTO: &str = "auto";
const NONE: &str = "none";
const SOUND_FILES: &[&str] = &["wav", "mp3", "flac", "ogg", "oga"];

/// What was done to a form in one frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    None,
    /// Typing, which goes on in the next frames.
    Letters,
    Value,
}

/// Rows that change values in place. It remembers whether any did, or why one could not.
pub struct Form<'a> {
    pub ui: &'a mut Ui,
    /// Goes before the name of each control, to tell apart the entries of a list.
    prefix: String,
    outcome: Result<Change>,
}

impl<'a> Form<'a> {
    pub fn new(ui: &'a mut Ui) -> Self {
        Self { ui, prefix: String::new(), outcome: Ok(Change::None) }
    }

    pub fn finish(self) -> Result<Change> {
        self.outcome
    }

    pub fn set<T>(&mut self, value: &mut T, new: Option<Result<T>>) {
        match new {
            Some(Ok(new)) => {
                *value = new;
                self.note(Change::Value);
            }
            Some(Err(error)) => self.outcome = Err(error),
            None => {}
        }
    }

    fn note(&mut self, change: Change) {
        self.outcome.iter_mut().for_each(|greatest| *greatest = change.max(*greatest));
    }

    /// Returns the text that was typed in place of `shown`.
    pub fn typed(&mut self, label: &str, shown: &str) -> Option<String> {
        let name = format!("{}{}", self.prefix, label.to_lowercase());
        labelled(self.ui, label, |ui| widgets::field(ui, &name, shown)).map(|text| text.trim().into())
    }

    pub fn number<T: Display + FromStr>(&mut self, label: &str, value: &mut T) {
        let typed = self.typed(label, &value.to_string());
        self.set(value, typed.map(|text| parse(label, &text)));
    }

    pub fn optional<T: Display + FromStr>(&mut self, label: &str, value: &mut Option<T>) {
        let typed = self.typed(label, &value.as_ref().map_or(AUTO.into(), T::to_string));
        let is_auto = |text: &str| text.is_empty() || text.eq_ignore_ascii_case(AUTO);
        self.set(value, typed.map(|text| (!is_auto(&text)).then(|| parse(label, &text)).transpose()));
    }

    pub fn text(&mut self, label: &str, value: &mut String) {
        let typed = self.typed(label, if value.is_empty() { NONE } else { value });
        self.set(value, typed.map(Ok));
    }

    /// A box of text. It changes at each letter, so that none is lost with the cursor still in it.
    pub fn words(&mut self, label: &str, text: &mut String, longest: usize) {
        let name = format!("{}{} field", self.prefix, label.to_lowercase());
        quiet(self.ui, label);
        let field = TextEdit::multiline(text).id(self.ui.id().with(&name)).desired_rows(1).desired_width(f32::INFINITY);
        let response = controls::name(self.ui.add(field.return_key(None).char_limit(longest)), &name);
        if self.ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            response.surrender_focus();
        }
        if response.changed() {
            self.note(Change::Letters);
        }
    }

    /// A name as on the command line. A path is kept in full, since the script may be saved anywhere.
    pub fn subject(&mut self, label: &str, name: &mut String) {
        let typed = self.typed(label, if name.is_empty() { NONE } else { name });
        self.set(name, typed.map(|typed| Script::anchored(&typed, &std::env::current_dir().unwrap_or_default())));
    }

    pub fn target(&mut self, label: &str, value: &mut Target) {
        let typed = self.typed(label, &value.to_string());
        self.set(value, typed.map(Target::try_from));
    }

    pub fn choice<T: Choice>(&mut self, label: &str, value: &mut T) {
        let mut picked = *value;
        labelled(self.ui, label, |ui| widgets::pick_choice(ui, &mut picked));
        self.set(value, (picked != *value).then_some(Ok(picked)));
    }

    /// A menu of `names`, after an entry that stands for none of them.
    pub fn one_of<T>(
        &mut self,
        label: &str,
        (unset, current): (&str, Option<&str>),
        names: impl IntoIterator<Item = &'static str>,
        find: impl FnOnce(&str) -> Result<T>,
    ) -> Option<Result<Option<T>>> {
        let options = names.into_iter().map(|name| -> &str { name });
        let picked = labelled(self.ui, label, |ui| {
            widgets::pick(ui, current.unwrap_or(unset), [unset].into_iter().chain(options))
        });
        picked.map(|name| (name != unset).then(|| find(name)).transpose())
    }

    pub fn rules(&mut self, rules: &mut Option<Rules>) {
        let current = rules.as_ref().map(|rules| rules.name.as_str());
        let picked =
            self.one_of("Rules", ("their own", current), RULES.names(), |name| Rules::find(&format!("rules/{name}")));
        self.set(rules, picked);
    }

    pub fn switch(&mut self, label: &str, on: &mut bool) {
        let flipped =
            labelled(self.ui, label, |ui| widgets::switch(ui, &format!("{} switch", label.to_lowercase()), *on));
        self.set(on, flipped.then_some(Ok(!*on)));
    }

    /// Entries that can be added and removed. `what` is the name of one, and `rows` draws it.
    pub fn list<T>(&mut self, what: &str, entries: &mut Vec<T>, new: Option<T>, rows: impl Fn(&mut Form, &mut T)) {
        let mut removed = None;
        for (index, entry) in entries.iter_mut().enumerate() {
            let name = format!("{what} {}", index + 1);
            let remove = |ui: &mut Ui| controls::name(ui.small_button("Remove"), &format!("remove {name}")).clicked();
            if widgets::row(self.ui, remove, |ui| _ = quiet(ui, names::capitalised(&name))) {
                removed = Some(index);
            }
            self.prefix = format!("{name} ");
            rows(self, entry);
        }
        self.prefix.clear();
        if let Some(index) = removed {
            entries.remove(index);
            self.note(Change::Value);
        }
        if let Some(new) = new.filter(|_| self.ui.button(format!("Add a {what}")).clicked()) {
            entries.push(new);
            self.note(Change::Value);
        }
    }
}

fn parse<T: FromStr>(label: &str, text: &str) -> Result<T> {
    text.parse().map_err(|_| {
        let kind = if "0.5".parse::<T>().is_ok() { "a number such as 3.5" } else { "a whole number" };
        Error::Input(format!("{label} takes {kind}, and `{text}` is not one"))
    })
}

/// A menu that asks for a sound file, or takes it away. `read` is given the file away from the drawing thread.
pub fn sound_file(
    ui: &mut Ui,
    label: &str,
    current: Option<&Path>,
    read: impl Fn(Option<&Path>) -> Result<Action> + Send + Sync + 'static,
    actions: &mut Actions,
) {
    let shown = theme::BODY.fit(&current.map_or(format!("no {}", label.to_lowercase()), files::short_name), 150.0);
    labelled(ui, label, |ui| {
        widgets::menu(ui, &shown, |ui| {
            let is_wanted = entry(ui, "Choose a file…", false);
            if entry(ui, "None", current.is_none()) {
                actions.attempt(read(None));
            }
            let title = "Choose a WAV, MP3, FLAC or Ogg file";
            actions.when(is_wanted, FileUse::ask(title, SOUND_FILES, move |path| read(Some(path))));
        });
    });
}
