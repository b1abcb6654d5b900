//! What a film shows from moment to moment.

use std::time::{Duration, Instant};

use super::{
    Size,
    cast::{Cast, WallGame, champion},
    story::Story,
};
use crate::{
    base::{Result, Seed, Stop, names::Choice},
    choices,
    diagram::Diagram,
    game::Rules,
    play::{Actor, FRAMES_PER_SECOND, Playback},
    require,
    scene::{
        Align2, Chart, ChartOptions, Font, Rect, Scene, Stroke, Style, Vec2, chart, race, split,
        stage::Stage,
        theme, vec2,
        wall::{self, Wall},
    },
};

const MARGIN: f32 = 12.0;
const USUAL_SPEED: f64 = 2.0;
/// A lost game stays on view this long before the next begins.
const PAUSE_AFTER_LOSS: f64 = 1.5;

choices! {
    pub enum FilmLayout as "layout" {
        Well = "well",
        Lab = "lab",
        /// The lab, with the learner's own view in place of the player's.
        Learner = "learner",
        Wall = "wall",
        Race = "race",
        Story = "story",
        Chart = "chart",
    }
}

/// The choices of whoever makes the film.
#[derive(Default)]
pub struct Direction {
    /// By default a race for several, the story for a run, and otherwise the lab.
    pub layout: Option<FilmLayout>,
    pub title: Option<String>,
    pub rules: Option<Rules>,
    pub seed: Option<Seed>,
    pub seconds: Option<f64>,
    /// Times the normal speed of play.
    pub speed: Option<f64>,
    /// Games start with this many pieces placed.
    pub start: u64,
}

enum Act {
    Solo { actor: Box<Actor>, workings: bool, over_for: f64 },
    Race(Vec<Actor>),
    Wall(String, Vec<WallGame>),
    Story(Story),
    Chart,
}

pub struct Script {
    act: Act,
    chart: Option<Chart>,
    learner_view: Option<Diagram>,
    title: Option<String>,
    speed: f64,
    start: u64,
    stop: Stop,
    time: f64,
    pub seconds: f64,
    /// The seed of the pieces, unless all the games are recorded ones.
    pub seed: Option<Seed>,
}

impl Script {
    pub fn new(names: &[String], direction: Direction, stop: &Stop) -> Result<Self> {
        let cast = Cast::gather(names, &direction)?;
        let layout = direction.layout.unwrap_or(match (cast.actors.len(), cast.runs.len()) {
            (1, 0) => FilmLayout::Lab,
            (1, _) => FilmLayout::Story,
            _ => FilmLayout::Race,
        });
        let seconds = direction.seconds.unwrap_or(if layout == FilmLayout::Story { 30.0 } else { 10.0 });
        // Other learners have other columns, so runs are compared by their scores.
        let options = if let [(record, _)] = &cast.runs[..] {
            ChartOptions::usual(record.experiment.method)
        } else {
            ChartOptions::default()
        };
        let mut chart = cast.runs.first().map(|(record, _)| Chart::of_run(record.curves(), options));
        let last_view = cast.runs.first().and_then(|(_, last)| Some(last.as_ref()?.view.clone()));
        let learner_view = last_view.filter(|view| layout == FilmLayout::Learner && *view != Diagram::Nothing);
        require!(
            layout != FilmLayout::Learner || learner_view.is_some(),
            "the learner layout takes a run folder whose learner has a view of its own, such as cma-es or neat"
        );
        let act = match layout {
            FilmLayout::Well | FilmLayout::Lab | FilmLayout::Learner => {
                require!(
                    cast.actors.len() == 1,
                    "the {} layout shows one game; race and wall show several",
                    layout.name()
                );
                if let (Some(chart), Some((record, _))) = (&mut chart, cast.runs.first()) {
                    chart.point_at(&record.history, options, champion(record)?.step);
                }
                Act::Solo {
                    actor: Box::new(cast.actors[0].clone()),
                    workings: layout != FilmLayout::Well,
                    over_for: 0.0,
                }
            }
            FilmLayout::Race => {
                require!(
                    (2..=4).contains(&cast.actors.len()),
                    "a race takes two to four players, not {}",
                    cast.actors.len()
                );
                Act::Race(cast.actors.clone())
            }
            FilmLayout::Wall => {
                let (title, places) = cast.wall()?;
                Act::Wall(title, places)
            }
            FilmLayout::Story => Act::Story(Story::new(&cast, seconds)?),
            FilmLayout::Chart => {
                require!(cast.runs.len() == cast.actors.len(), "the chart layout takes run folders");
                let Direction { rules, seed, speed, start, .. } = &direction;
                require!(
                    rules.is_none() && seed.is_none() && speed.is_none() && *start == 0,
                    "the chart layout shows no game, so it takes no --rules, --seed, --speed or --start"
                );
                if let Some(chart) = &mut chart {
                    for (index, ((record, _), name)) in cast.runs.iter().zip(&cast.names).skip(1).enumerate() {
                        chart.overlay(&record.history, options, name.clone(), theme::overlay(index));
                    }
                }
                Act::Chart
            }
        };
        let chart = chart.filter(|_| {
            matches!(layout, FilmLayout::Lab | FilmLayout::Learner | FilmLayout::Story | FilmLayout::Chart)
        });
        let mut script = Self {
            act,
            chart,
            learner_view,
            title: direction.title,
            speed: direction.speed.unwrap_or(USUAL_SPEED),
            start: direction.start,
            stop: stop.clone(),
            time: 0.0,
            seconds,
            seed: None,
        };
        script.seed = cast.seed_of(script.actors().into_iter().map(|actor| &*actor));
        script.actors().into_iter().for_each(|actor| skip_ahead(&mut actor.playback, direction.start, stop));
        stop.check()?;
        Ok(script)
    }

    fn actors(&mut self) -> Vec<&mut Actor> {
        match &mut self.act {
            Act::Solo { actor, .. } => vec![actor],
            Act::Race(actors) => actors.iter_mut().collect(),
            Act::Wall(_, places) => places.iter_mut().map(|(actor, _)| actor).collect(),
            Act::Story(story) => story.chapters.iter_mut().map(|chapter| &mut chapter.actor).collect(),
            Act::Chart => Vec::new(),
        }
    }

    /// What went wrong with an outside bot in it, if anything did.
    pub fn fault(&mut self) -> Result<()> {
        self.actors().into_iter().try_for_each(|actor| actor.playback.fault())
    }

    pub fn advance(&mut self, seconds: f64) {
        self.time += seconds;
        let frames = seconds * FRAMES_PER_SECOND * self.speed;
        match &mut self.act {
            Act::Story(story) => {
                let index = story.chapter_at(self.time);
                let chapter = &mut story.chapters[index];
                chapter.actor.playback.advance(frames * chapter.pace, None);
            }
            Act::Solo { actor, over_for, .. } if actor.playback.is_over() => {
                *over_for += seconds;
                if *over_for >= PAUSE_AFTER_LOSS
                    && let Some(next) = actor.playback.next_game()
                {
                    actor.playback = next;
                    *over_for = 0.0;
                    skip_ahead(&mut actor.playback, self.start, &self.stop);
                }
            }
            Act::Race(actors) => Playback::advance_abreast(
                &mut Vec::from_iter(actors.iter_mut().map(|actor| &mut actor.playback)),
                frames,
                None,
            ),
            _ => self.actors().into_iter().for_each(|actor| actor.playback.advance(frames, None)),
        }
    }

    /// Pixels for each unit of the scene. Upright films are for phones, so their text is larger.
    pub fn scale(size: Size) -> f32 {
        let width = size.width as f32;
        let height = size.height as f32;
        if height > width { (width / 520.0).min(height / 880.0) } else { (height / 640.0).min(width / 900.0) }
    }

    pub fn scene(&self, size: Size) -> Scene {
        let mut scene = Scene::default();
        let whole =
            Rect::from_min_size(Default::default(), vec2(size.width as f32, size.height as f32) / Self::scale(size));
        let mut room = whole.shrink(MARGIN);
        if let Some(title) = &self.title {
            let style = Style::new(Font::Bold, 22.0, theme::TEXT);
            let style = style.sized(style.shrunk_to(title, room.width()).size.max(14.0));
            scene.text(
                room.center_top() + vec2(0.0, 15.0),
                Align2::CENTER_CENTER,
                style.fit(title, room.width()),
                style,
            );
            room.min.y += 40.0;
        }
        match &self.act {
            Act::Solo { actor, workings, .. } => {
                draw_lab(&mut scene, room, actor, *workings, self.learner_view.as_ref(), self.chart.as_ref());
            }
            Act::Race(actors) => {
                let first = &actors[0].playback;
                let fair = actors.iter().all(|actor| actor.playback.game().seed() == first.game().seed());
                let note = format!("{}{}", first.rules.name, if fair { ", the same pieces for all" } else { "" });
                let inner = scene.card(room, "Race", &note);
                race::draw(&mut scene, inner, &actors.iter().map(|actor| (actor, None)).collect::<Vec<_>>());
            }
            Act::Wall(title, places) => draw_wall(&mut scene, room, title, places),
            Act::Story(story) => self.draw_story(&mut scene, room, story),
            Act::Chart => self.chart.iter().for_each(|chart| chart::draw_card(&mut scene, room, chart)),
        }
        scene
    }

    fn draw_story(&self, scene: &mut Scene, room: Rect, story: &Story) {
        let chart = self.chart.clone().map(|chart| Chart { revealed: Some(story.step_at(self.time)), ..chart });
        let place =
            draw_lab(scene, room, &story.chapters[story.chapter_at(self.time)].actor, true, None, chart.as_ref());
        if let Some(caption) = story.caption_at(self.time) {
            let style = theme::HEADING.sized(16.0).coloured(theme::NEGATIVE).shrunk_to(caption, place.width() - 50.0);
            let plate = Rect::from_center_size(place.center_top() + vec2(0.0, 22.0), vec2(place.width() - 16.0, 36.0));
            scene.framed(plate, 8.0, theme::BACKGROUND, Stroke::new(1.0, theme::NEGATIVE));
            scene.text(plate.center(), Align2::CENTER_CENTER, caption, style);
        }
    }
}

fn skip_ahead(playback: &mut Playback, pieces: u64, stop: &Stop) {
    while !playback.seek_piece(pieces, Some(Instant::now() + Duration::from_millis(100))) && !stop.requested() {}
}

/// The well gets the full height, so the chart goes under the network. Returns the chart's place.
fn draw_lab(
    scene: &mut Scene,
    room: Rect,
    actor: &Actor,
    workings: bool,
    view: Option<&Diagram>,
    chart: Option<&Chart>,
) -> Rect {
    let upright = room.height() > room.width() * 0.9;
    let rooms = split(room, false, MARGIN, if upright && chart.is_some() { &[0.79, 0.21] } else { &[1.0] });
    let inner = scene.card(rooms[0], &actor.title, &actor.playback.rules.name);
    let spare = if chart.is_some() && !upright { 0.42 } else { 0.0 };
    let placed = Stage { workings, view, spare, ..Stage::of(&actor.playback) }.draw(scene, inner);
    let place = rooms.get(1).copied().unwrap_or(placed.spare.expand2(vec2(12.0, 4.0)).translate(vec2(4.0, 10.0)));
    chart.into_iter().for_each(|chart| chart::draw_card(scene, place, chart));
    place
}

fn draw_wall(scene: &mut Scene, room: Rect, title: &str, places: &[WallGame]) {
    let rules = &places[0].0.playback.rules;
    let inner = scene.card(room, title, &rules.name);
    let layout = Wall::fitting(rules, inner.size(), places.len());
    let corner: Vec2 = inner.center().to_vec2() - layout.size(places.len()) / 2.0;
    for (index, (actor, fitness)) in places.iter().enumerate() {
        let place = layout.place(index).translate(corner);
        let label = fitness.map_or(actor.title.clone(), |fitness| wall::fitness_label(fitness, place.width()));
        wall::draw_place(
            scene,
            place,
            &actor.playback,
            &label,
            (index == 0 && fitness.is_some()).then_some(theme::ACCENT),
        );
    }
}
