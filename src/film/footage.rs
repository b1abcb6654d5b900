//! A shot made ready: its view, its words and its length.

use crate::{
    base::{Result, Stop},
    view::{
        View,
        shot::{Cast, Notes, Shot, USUAL_SECONDS},
    },
};

pub(super) struct Footage {
    /// With the words that its view has added.
    pub shot: Shot,
    pub seconds: f64,
    pub view: Box<dyn View>,
    /// What a subtitle says if the shot has no words.
    pub summary: String,
    /// What is wrong with the shot, short of making it impossible to film.
    pub warnings: Vec<String>,
}

impl Footage {
    pub fn of(shot: &Shot, cast: &mut Cast, stop: &Stop) -> Result<Self> {
        let mut notes = Notes { warnings: shot.unused_fields(), ..Notes::default() };
        let view = shot.view.prepare(shot, cast, &mut notes, stop)?;
        let mut shot = shot.clone();
        if shot.heading.is_empty() && shot.caption.is_empty() {
            shot.heading = notes.heading;
        }
        show_lone_label(&mut shot);
        let has_words = !(shot.heading.is_empty() && shot.caption.is_empty());
        let summary = if has_words { String::new() } else { notes.summary.unwrap_or(shot.view.about().text.into()) };
        if let Some(rules) = notes.rules {
            shot.caption = format!("{} {rules}", shot.caption).trim_start().into();
        }
        let seconds = notes.seconds.or(shot.seconds).unwrap_or(USUAL_SECONDS);
        shot.check_cues(seconds)?;
        Ok(Self { shot, seconds, view, summary, warnings: notes.warnings })
    }
}

/// A view of one subject has no place for a name, so its label joins the shot's words.
fn show_lone_label(shot: &mut Shot) {
    let is_alone = shot.view.has_games() && shot.shown_subjects() == 1;
    let Some(label) = shot.labels.first().filter(|label| is_alone && !shot.heading.starts_with(*label)) else { return };
    match (shot.heading.is_empty(), shot.caption.is_empty()) {
        (true, _) => shot.heading.clone_from(label),
        (false, true) => shot.caption.clone_from(label),
        (false, false) => shot.caption = format!("{label}: {}", shot.caption),
    }
}
