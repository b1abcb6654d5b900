//! A fitness landscape as a heat map, with the population on it.

use super::{Colour, Pos2, Rect, Scene, Shape, Stroke, Vec2, theme, vec2};
use crate::{
    base::numbers::measure,
    lab::landscape::{Landscape, SIDE},
};

/// What lies on a landscape's plane, from -1 to 1 each way.
pub struct LandscapeOverlay {
    /// The population, best first.
    pub dots: Vec<[f32; 2]>,
    /// The leaders so far.
    pub path: Vec<[f32; 2]>,
    /// Of one mutation.
    pub reach: Option<f32>,
}

/// The lowest and the highest fitness on it.
pub fn fitness_span(landscape: &Landscape) -> (f64, f64) {
    super::scale::range(landscape.points().map(|point| landscape.fitness(point)))
}

/// Returns the point under the pointer.
pub fn draw(
    scene: &mut Scene,
    area: Rect,
    landscape: &Landscape,
    wanderers: Option<&LandscapeOverlay>,
) -> Option<[usize; 2]> {
    let half = area.size() / 2.0 * (1.0 - 1.0 / SIDE as f32);
    let at = |[x, y]: [f32; 2]| area.center() + vec2(x, -y) * half;
    let cell = area.size() / SIDE as f32 * landscape.stride as f32;
    let square = |point: [usize; 2]| Rect::from_center_size(at(Landscape::place(point)), cell).intersect(area);
    let (low, high) = fitness_span(landscape);
    let tile =
        |point| (square(point), theme::heat((landscape.fitness(point) - low) / (high - low).max(f64::MIN_POSITIVE)));
    scene.shapes.push(Shape::Tiles(landscape.points().map(tile).collect()));
    if let Some(wanderers) = wanderers {
        scene.clipped(area, |scene| draw_wanderers(scene, wanderers, at, half));
    }
    let point = landscape.points().find(|&point| scene.hovers(square(point)))?;
    scene.framed(square(point), 0.0, Colour::CLEAR, Stroke::new(1.5, theme::TEXT));
    scene.tip = Some(format!("fitness {}\nClick to watch this player.", measure(landscape.fitness(point))));
    Some(point)
}

fn draw_wanderers(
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
