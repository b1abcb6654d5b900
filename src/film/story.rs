//! A run told from its first hopeless step to its champion.

use crate::{
    base::numbers,
    lab::{Leader, RunRecord},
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
    /// The run must have a champion.
    pub fn new(record: &RunRecord, champion: &Leader, seconds: f64) -> Self {
        let (progress, last) = (&record.progress, record.progress.step);
        let step_name = record.experiment.method.step;
        let mut cast: Vec<(String, &Leader, u64)> = Vec::new();
        cast.extend(
            progress.novice.iter().map(|novice| (format!("{}: the beginning", record.step_title(1)), novice, 1)),
        );
        for part in 1..=MOST_LEADERS {
            // Most of the change comes early, so the early chapters lie closer together.
            let wanted = last as f64 * (part as f64 / (MOST_LEADERS + 1) as f64).powi(2);
            let leader = progress
                .leaders
                .nearest(wanted.ceil() as u64)
                .filter(|leader| cast.last().is_none_or(|(.., step)| leader.step > *step));
            cast.extend(
                leader.map(|leader| (format!("{}: the leader", record.step_title(leader.step)), leader, leader.step)),
            );
        }
        cast.push((format!("The champion, from {step_name} {}", numbers::count(champion.step)), champion, last));

        let (count, length) = (cast.len() as f64, seconds / (cast.len() as f64 - 1.0 + FINALE));
        let chapter = |(index, (title, leader, step)): (usize, (String, &Leader, u64))| Chapter {
            actor: record.actor(title, leader, 0),
            step,
            pace: 1.0 + 2.0 * index as f64 / count,
            start: index as f64 * length,
        };
        let mut story = Self { chapters: cast.into_iter().enumerate().map(chapter).collect(), captions: Vec::new() };
        let changes = record.experiment.captions().into_iter().filter(|(step, _)| *step <= last);
        story.captions = changes
            .map(|(step, caption)| {
                (story.time_of(step as f64 - 1.0), format!("{}: {caption}", record.step_title(step)))
            })
            .collect();
        story
    }

    pub fn chapter_at(&self, time: f64) -> usize {
        self.chapters.partition_point(|chapter| chapter.start <= time).saturating_sub(1)
    }

    /// How far the chart has grown.
    pub fn step_at(&self, time: f64) -> f64 {
        let index = self.chapter_at(time);
        let (now, next) = (&self.chapters[index], self.chapters.get(index + 1));
        next.map_or(now.step as f64, |next| {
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
