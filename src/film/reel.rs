//! A script made ready, so that any frame can be drawn from a time.

use emath::easing::cubic_out;

use super::{
    Script, Shot, Size,
    cast::Cast,
    footage::{Content, Footage},
    framing::{self, SMALLEST_TEXT, Words},
    game_views::{self, Extras},
    lane::Pulse,
    run_views,
    script::{Entrance, LONGEST_SECONDS},
};
use crate::{
    base::{Error, Result, Stop},
    require,
    scene::{self, Align2, Font, Placing, Rect, Scene, findings},
};

const TRANSITION_SECONDS: f64 = 0.25;

pub struct Reel {
    footage: Vec<Footage>,
    /// When each shot starts, and then when the last ends.
    pub starts: Vec<f64>,
    title: String,
    /// The script's mistakes that did not keep it from being filmed, each with its line.
    pub warnings: Vec<String>,
    /// For each shot, what a subtitle says if the shot has no words.
    summaries: Vec<String>,
}

/// One moment of a film.
pub struct FilmFrame {
    pub scene: Scene,
    pub shot: usize,
    pub pulse: Pulse,
}

impl Reel {
    /// Every mistake in the script shows here, before any frame is drawn.
    pub fn new(script: &Script, stop: &Stop) -> Result<Self> {
        script.check()?;
        require_glyphs(&script.title).map_err(|error| error.at("the title"))?;
        for (index, shot) in script.shots.iter().enumerate() {
            // A name that only comes from a file's may go without.
            let mut texts = shot.labels.iter().chain([&shot.heading, &shot.caption]);
            texts.try_for_each(|text| require_glyphs(text)).map_err(|error| script.blame(index, error))?;
        }
        Self::in_any_language(script, stop)
    }

    /// For a film whose text is not drawn, so that its words need no glyphs.
    pub fn in_any_language(script: &Script, stop: &Stop) -> Result<Self> {
        script.check()?;
        let mut cast = Cast::new(script);
        let mut prepare = |shot| Footage::of(shot, &mut cast, stop);
        let footage = script.shots.iter().enumerate().map(|(index, shot)| {
            prepare(shot).map_err(|error| if error == Error::Stopped { error } else { script.blame(index, error) })
        });
        let footage = footage.collect::<Result<Vec<_>>>()?;
        let mut starts = vec![0.0];
        footage.iter().for_each(|shot| starts.push(starts[starts.len() - 1] + shot.seconds));
        require!(starts[footage.len()] <= LONGEST_SECONDS + 1e-3, "a film may last at most 86,400 seconds");
        let warnings = footage.iter().enumerate().flat_map(|(index, shot)| {
            shot.warnings.iter().map(move |warning| script.blame(index, Error::input(warning)).to_string())
        });
        let summaries = footage.iter().map(|shot| summary(shot, &cast)).collect::<Result<_>>()?;
        Ok(Self { warnings: warnings.collect(), summaries, footage, starts, title: script.title.clone() })
    }

    pub fn seconds(&self) -> f64 {
        self.starts[self.footage.len()]
    }

    /// Whether its first frames need no long play.
    pub fn opens_at_once(&self) -> bool {
        let Shot { from, to, until, slow, speed, .. } = self.footage[0].shot;
        (from, to, until, slow) == (None, None, None, None) && speed.is_none_or(|speed| speed <= 10.0)
    }

    pub fn chimes(&self, shot: usize) -> bool {
        self.footage[shot].shot.chime
    }

    /// In units of which [`framing::scale`] pixels make one.
    pub fn frame(&mut self, time: f64, size: Size, stop: &Stop) -> Result<FilmFrame> {
        let shot = self.starts[1..self.footage.len()].partition_point(|start| *start <= time + 1e-9);
        let time = (time - self.starts[shot]).max(0.0);
        let eased = |seconds: f64| cubic_out((seconds / TRANSITION_SECONDS).clamp(0.0, 1.0) as f32);
        let entrance = self.footage[shot].shot.transition;
        let fades_out = self.footage.get(shot + 1).is_some_and(|next| next.shot.transition == Entrance::Fade);
        let fade_in = if entrance == Entrance::Cut { 1.0 } else { eased(time + 0.02) };
        let opacity = fade_in * if fades_out { eased(self.footage[shot].seconds - time) } else { 1.0 };

        let mut scene = Scene::default();
        let room = framing::safe_room(&mut scene, size, &self.title);
        let zoom = if entrance == Entrance::Zoom { 1.12 - 0.12 * eased(time / 2.0) } else { 1.0 };
        let placing = Placing { transform: framing::zoomed(room, zoom), opacity, ..Placing::default() };
        let pulse = scene.group(placing, |scene| draw(scene, room, &mut self.footage[shot], time, stop))?;
        if !self.footage[shot].shot.view.is_dashboard() {
            framing::drop_text_below(&mut scene.shapes, SMALLEST_TEXT);
        }
        Ok(FilmFrame { scene, shot, pulse })
    }

    /// Each shot's words, or else what it shows, in SubRip's format.
    pub fn subtitles(&self) -> String {
        let clock = |seconds: f64| {
            let millis = (seconds * 1e3).round() as u64;
            format!(
                "{:02}:{:02}:{:02},{:03}",
                millis / 3_600_000,
                millis / 60_000 % 60,
                millis / 1_000 % 60,
                millis % 1_000
            )
        };
        // The format has no escapes. An invisible joiner keeps text from being read as a tag, a code or a time.
        let plain = |text: &String| {
            let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
            ["<", "{", "\\", "--"].iter().fold(line, |line, mark| line.replace(mark, &format!("{mark}\u{2060}")))
        };
        let cues = self.starts.windows(2).enumerate().filter_map(|(index, span)| {
            let shot = &self.footage[index].shot;
            let texts = [&self.summaries[index], &shot.heading, &shot.caption];
            let lines: Vec<String> = texts.map(plain).into_iter().filter(|line| !line.is_empty()).collect();
            (!lines.is_empty()).then(|| format!("{} --> {}\n{}\n\n", clock(span[0]), clock(span[1]), lines.join("\n")))
        });
        cues.zip(1..).map(|(cue, number): (String, u32)| format!("{number}\n{cue}")).collect()
    }
}

/// What a shot with no words shows.
fn summary(Footage { shot, content, .. }: &Footage, cast: &Cast) -> Result<String> {
    Ok(match content {
        _ if !(shot.heading.is_empty() && shot.caption.is_empty()) => String::new(),
        Content::Games { lanes, .. } => {
            lanes.iter().map(|lane| lane.actor.title.as_str()).collect::<Vec<_>>().join(", ")
        }
        Content::Duel(_) => cast.duellists(shot)?.join(" against "),
        Content::Title => String::new(),
        _ => shot.view.about().into(),
    })
}

fn require_glyphs(text: &str) -> Result<()> {
    match text
        .chars()
        .find(|&letter| !letter.is_whitespace() && ![Font::Regular, Font::Bold].iter().all(|font| font.has(letter)))
    {
        Some(letter) => Err(Error::Input(format!(
            "the bundled fonts have no `{letter}` (U+{:04X}). They cover Latin, Greek and Cyrillic; for other text, record with --no-text --subtitles",
            u32::from(letter)
        ))),
        None => Ok(()),
    }
}

fn draw(
    scene: &mut Scene,
    room: Rect,
    Footage { shot, seconds, content, .. }: &mut Footage,
    time: f64,
    stop: &Stop,
) -> Result<Pulse> {
    let share = (time / *seconds).min(1.0) as f32;
    let words = Words::of(shot, room.width());
    if let Content::Games { lanes, tempo, learner, chart, change } = content {
        let pulses = lanes.iter_mut().map(|lane| lane.show(tempo, time, stop)).collect::<Result<Vec<_>>>()?;
        let actors: Vec<_> = lanes.iter().map(|lane| &lane.actor).collect();
        game_views::draw(
            scene,
            room,
            shot,
            &actors,
            Extras { learner: learner.as_deref(), chart: chart.as_deref(), change },
            time,
        );
        // The one that does best is heard to play.
        let most = |part: fn(&Pulse) -> u64| pulses.iter().map(part).max().unwrap_or(0);
        return Ok(Pulse {
            locks: most(|it| it.locks),
            lines: most(|it| it.lines),
            deaths: pulses.iter().map(|it| it.deaths).sum(),
        });
    }
    if let Content::Title = content {
        words.draw(scene, room, Align2::CENTER_CENTER, time);
        return Ok(Pulse::default());
    }
    let room = words.above(scene, room, time);
    Ok(match content {
        Content::Generation(contest, next) => run_views::generation(scene, room, contest, next.as_deref(), share),
        Content::Tree { tree, steps, line } => run_views::tree(scene, room, tree, *steps, *line, share),
        Content::Landscape(map, wanderers) => run_views::landscape(scene, room, map, wanderers, share),
        Content::Chart(chart, steps) => run_views::chart(scene, room, chart, *steps, share),
        Content::Sliders(moves) => run_views::sliders(scene, room, moves, share, time),
        Content::Comparison(study) => {
            framing::dashboard(scene, room, |scene, room| findings::draw(scene, room, study, true));
            Pulse::default()
        }
        Content::Why(inquiry) => {
            scene::inquiry::draw(scene, room, inquiry, false);
            Pulse::default()
        }
        Content::Duel(duel) => duel.draw(scene, room, time),
        Content::Games { .. } | Content::Title => Pulse::default(),
    })
}
