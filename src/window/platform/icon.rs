//! The window's icon: a T about to fill its slot.

use crate::{
    film::{Raster, Size},
    scene::{Rect, Scene, Vec2, pos2, theme},
};

const PICTURE: [&str; 3] = ["TTT", "#T#", "###"];
/// In the icon's own units, which are the pixels of the smallest.
const SIDE: f32 = 16.0;
const CELL: f32 = 4.0;

/// Opaque RGBA, row by row from the top, for a square of `BYTES / 4` pixels.
pub fn pixels<const BYTES: usize>() -> [u8; BYTES] {
    let mut scene = Scene::default();
    for (row, y) in PICTURE.iter().zip(0u8..) {
        for (cell, x) in row.chars().zip(0u8..) {
            let corner = pos2(f32::from(x) + 0.5, f32::from(y) + 0.5) * CELL;
            let colour = if cell == 'T' { theme::ACCENT } else { theme::LINE.towards(theme::QUIET, 0.35) };
            scene.fill(Rect::from_min_size(corner, Vec2::splat(CELL)).shrink(0.25), 0.6, colour);
        }
    }
    let side = (BYTES / 4).isqrt() as u32;
    let picture = Raster::new(Size { width: side, height: side }, side as f32 / SIDE).paint(&scene);
    picture.data().try_into().expect("the icon is square")
}
