//! A beat: one shot that a story could have, with its place in the film and its worth.

use crate::view::{
    ViewKind,
    shot::{Entrance, Shot, TimedCaption},
};

/// The speed of play that is meant to be followed, as a shot's `speed`.
pub(super) const FOLLOWABLE: f64 = 1.0;
/// A shot can be cut to this share of its usual length.
const TIGHTEST: f64 = 0.6;
/// How fast a line is spoken. A digit takes as long as a short word.
const LETTERS_A_SECOND: f64 = 15.0;
const LETTERS_A_DIGIT: usize = 6;
const BREATH: f64 = 0.3;

/// Beats are taken in this order for as long as there is time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// The hook, the ending and what the user did. They are never left out.
    Essential,
    /// What is special to the run's kind of learner.
    Speciality,
    Start,
    Scores,
    Landings,
    Senses,
    Birth,
    FirstDiscovery,
    /// Up to here, shots are cut short to let another in. The rest come in only at their full length.
    Ancestors,
    Selection,
    /// Something that befell the run.
    Event,
    Discovery,
    /// A race that shows what a change or a discovery was worth.
    Proof,
    /// Good play, between the explanations.
    Interlude,
    Tree,
    Aside,
    /// Only for a film that is asked to be longer than its story.
    Deeper,
}

/// Where a beat comes in the film.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Hook,
    Start,
    Workings,
    Breeding,
    /// In order of step. What is done by hand comes before what happens in its step.
    Step(u64, Order),
    Review,
    Ancestors,
    Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Change,
    Discovery,
    Aftermath,
}

pub(super) struct Beat {
    pub part: Part,
    pub rank: Rank,
    pub shot: Shot,
    /// For good play at a pace that can be followed: the piece up to which its game is worth watching. Such a shot can
    /// be of any length.
    pub good_until: Option<u64>,
}

impl Beat {
    pub fn new(part: Part, rank: Rank, mut shot: Shot) -> Self {
        if shot.say.is_empty() {
            shot.say.clone_from(&shot.heading);
        }
        Self { part, rank, shot, good_until: None }
    }

    pub fn usual_seconds(&self) -> f64 {
        self.shot.seconds.unwrap_or(0.0).max(seconds_to_say(&self.shot.say))
    }

    pub fn least_seconds(&self) -> f64 {
        (TIGHTEST * self.shot.seconds.unwrap_or(0.0)).max(seconds_to_say(&self.shot.say))
    }
}

pub(super) fn seconds_to_say(line: &str) -> f64 {
    let letters: usize = line.chars().map(|letter| if letter.is_ascii_digit() { LETTERS_A_DIGIT } else { 1 }).sum();
    letters as f64 / LETTERS_A_SECOND + BREATH
}

pub(super) fn shot(view: ViewKind, of: &[&str], seconds: f64) -> Shot {
    Shot { seconds: Some(seconds), transition: Entrance::Fade, ..Shot::of(view, of.iter().map(|name| (*name).into())) }
}

impl Shot {
    /// With other words from this share of its length on.
    pub(super) fn then(mut self, share: f64, heading: impl Into<String>, caption: impl Into<String>) -> Self {
        let at = share * self.seconds.unwrap_or(0.0);
        self.captions.push(TimedCaption { at, heading: heading.into(), caption: caption.into() });
        self
    }

    /// With a spoken line other than its heading.
    pub(super) fn spoken(self, line: impl Into<String>) -> Self {
        Self { say: line.into(), ..self }
    }
}
