//! The tree and the weights, painted away from the drawing thread.

use std::sync::Arc;

use egui::{ColorImage, Rect, Vec2, vec2};

use crate::{
    film::{Raster, Size},
    lab::{
        TrainerStatus,
        lineage::{Genealogy, Place, WeightHistory},
    },
    scene::{Scene, range, theme},
    view::tree::{TreeLayout, Viewport},
};

/// The area that the tree and the weights are drawn in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    pub size: Vec2,
    pub pixels_per_point: f32,
    /// The fingerprint of the theme's colours, so that another theme has the picture painted again.
    pub palette: u64,
}

impl Sheet {
    /// The room for the tree and for the weights, from the sheet's corner. Their sides line up with the chart's.
    pub fn rooms(&self, has_weights: bool) -> (Rect, Rect) {
        let whole = Rect::from_min_max(vec2(42.0, 8.0).to_pos2(), (self.size - vec2(12.0, 2.0)).to_pos2());
        let (tree, weights) = whole.split_top_bottom_at_fraction(if has_weights { 0.68 } else { 0.98 });
        (tree, weights.with_min_y((weights.top() + 30.0).min(weights.bottom())))
    }
}

/// The tree and the weights as pixels: thousands of curves are too many to shape in every frame.
pub struct TreePicture {
    pub image: Arc<ColorImage>,
    pub viewport: Viewport,
}

/// Where no one has parents, fitness gives the tree its height.
pub fn fitness_range(run: &TrainerStatus) -> Option<(f64, f64)> {
    let scores = run.record.history.rows().iter().flat_map(|row| [row.best, row.worst]);
    (!run.lineage.tree.has_descent())
        .then(|| range(scores))
        .map(|(low, high)| if low < high { (low, high) } else { (low - 1.0, low + 1.0) })
}

pub fn paint(
    tree: &Genealogy,
    viewport: Viewport,
    fitness: Option<(f64, f64)>,
    sheet: Sheet,
    line: Option<Place>,
    weights: Option<&WeightHistory>,
) -> ColorImage {
    let (room, below) = sheet.rooms(weights.is_some());
    let layout = TreeLayout { tree, room, viewport, fitness };
    let mut scene = Scene::default();
    let whole = Rect::from_min_size(Default::default(), sheet.size).expand(2.0);
    scene.fill(whole, 0.0, theme::PANEL);
    scene.clipped(room.expand(6.0), |scene| layout.draw(scene, line));
    weights.into_iter().for_each(|weights| layout.draw_weights(&mut scene, below, weights));
    let pixels = (sheet.size * sheet.pixels_per_point).round().max(Vec2::splat(1.0));
    let pixmap =
        Raster::new(Size { width: pixels.x as u32, height: pixels.y as u32 }, sheet.pixels_per_point).paint(&scene);
    ColorImage::from_rgba_premultiplied([pixels.x as usize, pixels.y as usize], pixmap.data())
}
