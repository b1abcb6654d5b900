//! A run told from its first hopeless step to its champion.

use super::cast::{Cast, champion};
use crate::{
    base::{Result, numbers},
    lab::Leader,
    play::Actor,
};

const MOST_LEADERS: usize = 4;
/// The champion's part of the film, as against one for each other chapter.
const FINALE: f64 = 1.8;
const CAPTION_SECONDS: f64 = 3.0;

pub(super) struct Chapter {
    pub actor: Actor,
    /// The chart has grown to this step by the chapter's start.
    pub step: u64,
    /// Better players are shown faster, or they would all look alike.
    pub pace: f64,
    start: f64,
}

pub(super) struct Story {
    pub chapters: Vec<Chapter>,
    /// Each change made by hand, with the time at which the chart passes it.
    captions: Vec<(f64, String)>,
}

impl Story {
    pub fn new(cast: &Cast, seconds: f64) -> Result<Self> {
        let record = cast.only_run("story")?;
        let champion = champion(record)?;
        let progress = &record.progress;
        let last = progress.step;
        let step_name = record.experiment.method.step;
        let mut parts: Vec<(String, &Leader, u64)> = Vec::new();
        parts.extend(
            progress.novice.iter().map(|novice| (format!("{}: the beginning", record.step_title(1)), novice, 1)),
        );
        for part in 1..=MOST_LEADERS {
            // Most of the change comes early, so the early chapters lie closer together.
            let wanted = last as f64 * (part as f64 / (MOST_LEADERS + 1) as f64).powi(2);
            let leader = progress
                .leaders
                .nearest(wanted.ceil() as u64)
                .filter(|leader| parts.last().is_none_or(|(.., step)| leader.step > *step));
            parts.extend(
                leader.map(|leader| (format!("{}: the leader", record.step_title(leader.step)), leader, leader.step)),
            );
        }
        parts.push((format!("The champion, from {step_name} {}", numbers::count(champion.step)), champion, last));

        let count = parts.len() as f64;
        let length = seconds / (count - 1.0 + FINALE);
        let chapter = |(index, (title, leader, step)): (usize, (String, &Leader, u64))| {
            let pace = 1.0 + 2.0 * index as f64 / count;
            Ok(Chapter { actor: cast.individual(title, leader)?, step, pace, start: index as f64 * length })
        };
        let chapters = parts.into_iter().enumerate().map(chapter).collect::<Result<_>>()?;
        let mut story = Self { chapters, captions: Vec::new() };
        let changes = record.experiment.captions().into_iter().filter(|(step, _)| *step <= last);
        story.captions = changes
            .map(|(step, caption)| {
                (story.time_of(step as f64 - 1.0), format!("{}: {caption}", record.step_title(step)))
            })
            .collect();
        Ok(story)
    }

    pub fn chapter_at(&self, time: f64) -> usize {
        self.chapters.partition_point(|chapter| chapter.start <= time).saturating_sub(1)
    }

    /// How far the chart has grown.
    pub fn step_at(&self, time: f64) -> f64 {
        let index = self.chapter_at(time);
        let now = &self.chapters[index];
        self.chapters.get(index + 1).map_or(now.step as f64, |next| {
            emath::remap(time, now.start..=next.start, now.step as f64..=next.step as f64)
        })
    }

    pub fn caption_at(&self, time: f64) -> Option<&str> {
        let showing = self.captions.iter().rfind(|(start, _)| (*start..start + CAPTION_SECONDS).contains(&time));
        showing.map(|(_, caption)| caption.as_str())
    }

    fn time_of(&self, step: f64) -> f64 {
        let around = self.chapters.windows(2).find(|pair| (pair[0].step as f64..pair[1].step as f64).contains(&step));
        around.map_or(0.0, |pair| {
            emath::remap(step, pair[0].step as f64..=pair[1].step as f64, pair[0].start..=pair[1].start)
        })
    }
}
