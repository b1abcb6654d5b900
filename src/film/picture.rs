//! One scene as a PNG.

use std::path::Path;

use super::{Container, Film, Raster, Size};
use crate::{
    base::Result,
    require,
    scene::{Pos2, Rect, Scene, Vec2},
};

/// Pixels for each unit of the scene, so that it stays sharp on a dense screen.
const SCALE: f32 = 2.0;
const MARGIN: f32 = 8.0;

pub fn save_picture(path: &Path, size: Vec2, draw: impl FnOnce(&mut Scene, Rect)) -> Result<()> {
    require!(Container::of(path) == Ok(Container::Png), "{} must end in .png", path.display());
    let mut scene = Scene::default();
    draw(&mut scene, Rect::from_min_size(Pos2::ZERO, size).shrink(MARGIN));
    let size = Size::new((size.x * SCALE) as u32, (size.y * SCALE) as u32)?;
    let film = Film::start(path, size, 1)?;
    film.add(0, Raster::new(size, SCALE).paint(&scene));
    film.finish().map(drop)
}
