//! The window's theme, and the system's fonts for letters that the theme lacks.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use egui::{Context, Ui};

use super::{Action, Actions, FileUse, Places, ShellAction};
use crate::{
    base::{Result, Stop, files::Source},
    scene::{
        Font, Theme, Typeface,
        theme::{THEMES, ThemeScope},
    },
    window::{
        jobs::{Job, JobQueue},
        toolkit::{controls, style, widgets},
    },
};

pub struct Look {
    /// A built-in name or a file.
    pub name: String,
    pub theme: Arc<Theme>,
    /// Whether egui has the theme as it now is.
    is_installed: bool,
    /// The letters that have been looked for already, whether or not a font had them.
    seen: BTreeSet<char>,
    search: Option<Job<Vec<Typeface>>>,
}

impl Default for Look {
    fn default() -> Self {
        Self { name: "night".into(), theme: Arc::default(), is_installed: false, seen: BTreeSet::new(), search: None }
    }
}

impl Look {
    pub fn find(name: &str) -> Result<Self> {
        Ok(Self { name: name.into(), theme: Theme::find(name)?.into(), ..Self::default() })
    }

    /// Makes it the window's theme from now on.
    pub fn choose(name: &str) -> Result<Action> {
        Ok(ShellAction::SetLook(Self::find(name)?).into())
    }

    pub(super) fn last_chosen(places: &Places) -> Result<Self> {
        if !places.theme().exists() {
            return Ok(Self::default());
        }
        let name: String = Source::read(&places.theme())?.parse()?;
        Self::find(&name).map_err(|error| error.at("the window's theme"))
    }

    /// Call as a frame begins, and keep what it returns until the frame ends.
    pub fn enter(&mut self, context: &Context) -> ThemeScope {
        let scope = self.theme.enter();
        if !std::mem::replace(&mut self.is_installed, true) {
            style::install(context);
            context.request_repaint();
        }
        scope
    }

    /// Call when a frame has been drawn.
    pub fn find_missing_letters(&mut self, context: &Context) -> Result<()> {
        for typeface in Job::take(&mut self.search).transpose()?.unwrap_or_default() {
            Arc::make_mut(&mut self.theme).fonts.add_fallback(&typeface);
            self.is_installed = false;
        }
        if self.search.is_some() || !self.is_installed {
            return Ok(());
        }
        let mut letters = Vec::new();
        controls::each_text(context, |text| {
            letters.extend(text.galley.text().chars().filter(|letter| !letter.is_ascii() && self.seen.insert(*letter)));
        });
        let body = style::font(Font::Regular, 13.0);
        letters.retain(|&letter| {
            !self.theme.fonts.has(Font::Regular, letter) && !context.fonts(|fonts| fonts.has_glyph(&body, letter))
        });
        let is_wanted = !letters.is_empty();
        let search = |_: &Stop| {
            let mut system = fontdb::Database::new();
            system.load_system_fonts();
            Ok(typefaces_for(letters, &system))
        };
        self.search = is_wanted.then(|| JobQueue::default().run(search));
        Ok(())
    }
}

/// Enough of the system's fonts to draw those of `letters` that any has.
fn typefaces_for(mut letters: Vec<char>, system: &fontdb::Database) -> Vec<Typeface> {
    let mut faces: Vec<_> = system.faces().collect();
    // Upright and of the usual weight, as ours are.
    faces
        .sort_by_key(|face| (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), &face.post_script_name));
    let mut found = Vec::new();
    for face in faces {
        let read = |bytes: &[u8], index| {
            let font = ab_glyph::FontRef::try_from_slice_and_index(bytes, index).ok()?;
            let lacks = |letter: &char| ab_glyph::Font::glyph_id(&font, *letter).0 == 0;
            let typeface = (!letters.iter().all(lacks)).then(|| Typeface::new(bytes.into(), index))??;
            letters.retain(lacks);
            Some(typeface)
        };
        found.extend(system.with_face_data(face.id, read).flatten());
    }
    found
}

/// A menu's entries for the built-in themes and for a file. `choose` is given the name away from the drawing thread.
pub fn theme_entries(ui: &mut Ui, current: &str, choose: fn(&str) -> Result<Action>, actions: &mut Actions) {
    for name in THEMES.names() {
        actions.when(widgets::entry(ui, name, name == current), Action::after(move || choose(name)));
    }
    let read = move |path: &Path| choose(&path.display().to_string());
    actions.when(widgets::entry(ui, "A theme of your own…", false), FileUse::ask("Choose a theme", &["ron"], read));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_font_that_has_a_missing_letter_is_taken() {
        let mut system = fontdb::Database::new();
        Font::ALL.iter().for_each(|font| system.load_font_data(font.bytes().into()));
        // Of the three, only the monospaced one draws boxes, and none has kanji.
        let found = typefaces_for(vec!['┼', '語'], &system);
        assert!(found.iter().map(Typeface::bytes).eq([Font::Mono.bytes()]));
        assert!(typefaces_for(vec!['語'], &system).is_empty());
    }
}
