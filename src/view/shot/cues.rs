//! What happens at a given second of a shot: the camera moves, the words change, or something is pointed at.

use serde::{Deserialize, Serialize};

use super::{Shot, is_default};
use crate::{base::Result, choices, require, scene::Target};

const MOST_CUES: usize = 100;

/// From second `at`, the camera moves to a shape and then follows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraMove {
    #[serde(default)]
    pub at: f64,
    pub on: Target,
    /// How long the move takes. With 0 it is a cut.
    #[serde(default = "CameraMove::usual_seconds")]
    pub seconds: f64,
    /// How many times larger the picture is. By default the shape nearly fills it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zoom: Option<f32>,
}

impl CameraMove {
    fn usual_seconds() -> f64 {
        1.0
    }

    pub fn to(on: Target, at: f64) -> Self {
        Self { at, on, seconds: Self::usual_seconds(), zoom: None }
    }
}

/// From second `at`, these are the shot's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimedCaption {
    pub at: f64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub heading: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub caption: String,
}

choices! {
    #[derive(Default)]
    pub enum Mark as "mark" {
        #[default]
        Ring = "ring",
        Arrow = "arrow",
    }
}

/// A mark on a shape, from second `at` to second `until` or the end of the shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pointer {
    #[serde(default)]
    pub at: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
    pub on: Target,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mark: Mark,
}

/// The shape `from` of the shot before turns into this shot's shape `into`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    pub from: Target,
    pub into: Target,
}

impl Shot {
    /// Checks the camera, the timed captions and the pointers against the shot's length.
    pub fn check_cues(&self, seconds: f64) -> Result<()> {
        let lists: [(&str, Vec<f64>); 3] = [
            ("camera", self.camera.iter().map(|cue| cue.at).collect()),
            ("captions", self.captions.iter().map(|cue| cue.at).collect()),
            ("pointers", self.pointers.iter().map(|cue| cue.at).collect()),
        ];
        for (field, times) in &lists {
            require!(times.len() <= MOST_CUES, "`{field}` may have at most {MOST_CUES} entries");
            for at in times {
                require!(
                    (0.0..seconds).contains(at),
                    "`{field}` has an entry at second {at}, but this shot lasts from 0 to {seconds}"
                );
            }
            require!(*field == "pointers" || times.is_sorted(), "the entries of `{field}` must be in order of `at`");
        }
        for CameraMove { seconds, zoom, .. } in &self.camera {
            require!((0.0..=60.0).contains(seconds), "a move of the camera takes from 0 to 60 seconds, not {seconds}");
            let zoom = zoom.unwrap_or(1.0);
            require!((1.0..=20.0).contains(&zoom), "the camera's zoom must be from 1 to 20, not {zoom}");
        }
        for Pointer { at, until, .. } in &self.pointers {
            require!(until.is_none_or(|until| until > *at), "a pointer's `until` must be after its `at`");
        }
        Ok(())
    }

    /// Each of its headings and captions in turn, with the second at which they come.
    pub fn wordings(&self) -> impl Iterator<Item = (f64, &str, &str)> {
        let later = self.captions.iter().map(|timed| (timed.at, &*timed.heading, &*timed.caption));
        std::iter::once((0.0, &*self.heading, &*self.caption)).chain(later)
    }

    /// Those of its [`Self::wordings`] that are on view.
    pub fn words_at(&self, time: f64) -> (f64, &str, &str) {
        self.wordings().take_while(|(at, ..)| *at <= time).last().unwrap_or_default()
    }

    /// The shapes of its own picture that it names.
    pub fn targets(&self) -> impl Iterator<Item = Target> {
        let pointed = self.pointers.iter().map(|pointer| pointer.on);
        self.camera.iter().map(|cue| cue.on).chain(pointed).chain(self.flow.map(|flow| flow.into))
    }

    /// Gives it another length, and keeps each cue at the same share of it.
    pub fn set_seconds(&mut self, seconds: f64) {
        let stretch = self.seconds.replace(seconds).map_or(1.0, |old| seconds / old);
        let moves = self.camera.iter_mut().map(|cue| &mut cue.at);
        let captions = self.captions.iter_mut().map(|cue| &mut cue.at);
        let pointers = self.pointers.iter_mut().flat_map(|cue| std::iter::once(&mut cue.at).chain(&mut cue.until));
        moves.chain(captions).chain(pointers).for_each(|time| *time = (*time * stretch * 1e3).floor() / 1e3);
    }
}
