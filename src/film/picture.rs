//! One scene as a picture.

use std::path::Path;

use super::{Container, Film, Pixmap, Raster, Size};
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
    let picture = paint_picture(size, draw)?;
    let film = Film::start(path, Size::new(picture.width(), picture.height())?, 1)?;
    film.add(0, picture);
    film.finish().map(drop)
}

pub fn paint_picture(size: Vec2, draw: impl FnOnce(&mut Scene, Rect)) -> Result<Pixmap> {
    let mut scene = Scene::default();
    draw(&mut scene, Rect::from_min_size(Pos2::ZERO, size).shrink(MARGIN));
    let size = Size::new((size.x * SCALE) as u32, (size.y * SCALE) as u32)?;
    Ok(Raster::new(size, SCALE).paint(&scene))
}
