//! A fitness landscape as a heat map, with the population on it.

use std::ops::Range;

use super::{
    About, View,
    shot::{Cast, Field, Moment, Notes, Shot, growth, steps_passed},
};
use crate::{
    base::{Result, Seed, Stop, numbers::measure},
    lab::{
        Island, Probe,
        landscape::{Directions, Landscape, Plane, SIDE},
        lineage::Place,
    },
    learn::Mutation,
    play::{Event, EventKind},
    require,
    scene::{Colour, Name, Pos2, Rect, Scene, Shape, Stroke, Vec2, range, theme, vec2},
};

const LEADERS_ON_PATH: u64 = 64;

pub struct LandscapeView {
    landscape: Landscape,
    overlay: LandscapeOverlay,
}

impl View for LandscapeView {
    fn about() -> About {
        About { text: "The fitness of really played games around the leader", fields: &[Field::Of], small_print: false }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, _: &mut Notes, stop: &Stop) -> Result<Self> {
        let (record, lineage, last) = cast.history(shot)?;
        let population = lineage.population(&record, last, stop)?;
        let leader = &population.individuals[0].1;
        require!(
            population.size > 1 && leader.player.as_evolvable().is_some(),
            "this run has no population with genes"
        );
        let Island { rules, settings, .. } = record.experiment.island_at(last, leader.island);
        let centre = Probe::new(leader.player.clone(), &leader.games, &rules, &settings, Seed(0));
        let players: Vec<_> = population.individuals.iter().map(|(_, it)| it.player.clone()).collect();
        let plane = Plane::new(centre, &players, Directions::Main, Mutation::new(&settings).size);
        // From the history, as the leaders that a run keeps are thinned out when it goes on.
        let stride = last.div_ceil(LEADERS_ON_PATH).next_power_of_two();
        let steps = (1..=last).filter(|step| step.is_power_of_two() || step.is_multiple_of(stride) || *step == last);
        let leaders = steps.filter_map(|step| lineage.stored_individual(&record, Place { step, rank: 0 }).transpose());
        let path = leaders.map(|leader| Ok(plane.project(&*leader?.individual.player))).collect::<Result<_>>()?;
        let dots = players.iter().map(|player| plane.project(&**player)).collect();
        Ok(Self {
            overlay: LandscapeOverlay { dots, path, reach: None },
            landscape: Landscape::play(plane, stop, |_| {})?,
        })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        Ok(steps_passed(0.0..self.overlay.path.len() as f64, times, seconds, EventKind::Step))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        // The map is coarse at first, and then as fine as it was played.
        let mut landscape = self.landscape.clone();
        landscape.stride = landscape.stride.max(8 >> ((moment.share() * 7.0) as usize).min(3));
        let so_far = |all: &[[f32; 2]]| all[..(all.len() as f64 * growth(moment.share())).ceil() as usize].to_vec();
        let overlay =
            LandscapeOverlay { path: so_far(&self.overlay.path), dots: so_far(&self.overlay.dots), reach: None };
        let area = Rect::from_center_size(room.center(), room.size().min(Vec2::splat(room.size().min_elem() * 1.7)));
        draw(scene, area, &landscape, Some(&overlay));
    }
}

/// What lies on a landscape's plane, from -1 to 1 each way.
pub struct LandscapeOverlay {
    /// The population, best first.
    pub dots: Vec<[f32; 2]>,
    /// The leaders so far.
    pub path: Vec<[f32; 2]>,
    /// How far one mutation can move a player.
    pub reach: Option<f32>,
}

/// The lowest and the highest fitness on it.
pub fn fitness_span(landscape: &Landscape) -> (f64, f64) {
    range(landscape.points().map(|point| landscape.fitness(point)))
}

pub fn draw(scene: &mut Scene, area: Rect, landscape: &Landscape, overlay: Option<&LandscapeOverlay>) {
    let half = area.size() / 2.0 * (1.0 - 1.0 / SIDE as f32);
    let at = |[x, y]: [f32; 2]| area.center() + vec2(x, -y) * half;
    let cell = area.size() / SIDE as f32 * landscape.stride as f32;
    let square = |point: [usize; 2]| Rect::from_center_size(at(Landscape::place(point)), cell).intersect(area);
    let (low, high) = fitness_span(landscape);
    let tile =
        |point| (square(point), theme::heat((landscape.fitness(point) - low) / (high - low).max(f64::MIN_POSITIVE)));
    scene.shapes.push(Shape::Tiles(landscape.points().map(tile).collect()));
    if let Some(overlay) = overlay {
        scene.clipped(area, |scene| draw_overlay(scene, overlay, at, half));
    }
    for point in landscape.points() {
        scene.name(Name::Point(point), square(point));
    }
    if let Some(Name::Point(point)) = scene.pointed() {
        scene.framed(square(point), 0.0, Colour::CLEAR, Stroke::new(1.5, theme::TEXT));
        scene.tip = Some(format!("fitness {}\nClick to watch this player.", measure(landscape.fitness(point))));
    }
}

fn draw_overlay(
    scene: &mut Scene,
    LandscapeOverlay { dots, path, reach }: &LandscapeOverlay,
    at: impl Fn([f32; 2]) -> Pos2,
    half: Vec2,
) {
    let radius = (half.min_elem() / 45.0).clamp(2.0, 4.5);
    let path: Vec<Pos2> = path.iter().map(|point| at(point.map(|along| along.clamp(-50.0, 50.0)))).collect();
    scene.line(&path[..], Stroke::new(radius * 0.9, theme::BACKGROUND.faded(0.5)));
    scene.line(path, Stroke::new(radius * 0.45, theme::TEXT));
    for &dot in dots.iter().rev() {
        scene.circle(at(dot), radius, theme::TEXT, Stroke::new(1.0, theme::BACKGROUND));
    }
    let Some(&[x, y]) = dots.first() else { return };
    scene.circle(at([x, y]), radius * 1.5, theme::NEGATIVE, Stroke::new(1.5, theme::BACKGROUND));
    if let Some(reach) = reach.filter(|reach| *reach > 0.0) {
        let around =
            (0..=48u8).map(|part| Vec2::angled(f32::from(part) * std::f32::consts::TAU / 48.0) * reach.min(50.0));
        scene.line(around.map(|way| at([x + way.x, y + way.y])).collect::<Vec<_>>(), Stroke::new(1.5, theme::NEGATIVE));
    }
}
