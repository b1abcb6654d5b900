//! Shapes that move, grow, clip and fade together.

use emath::TSTransform;

use super::{Rect, Scene, Shape};

/// How a group's shapes are shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    /// From the group's own coordinates to those around it. Text and strokes grow with it.
    pub transform: TSTransform,
    /// Nothing is drawn outside this, which is in the coordinates around the group.
    pub clip: Rect,
    /// From 0 to 1. Each shape fades by itself, as egui cannot blend a finished layer.
    pub opacity: f32,
}

impl Default for Placing {
    fn default() -> Self {
        Self { transform: TSTransform::IDENTITY, clip: Rect::EVERYTHING, opacity: 1.0 }
    }
}

impl Placing {
    /// That of a group within this one.
    pub fn nested(self, inner: Self) -> Self {
        Self {
            transform: self.transform * inner.transform,
            clip: self.clip.intersect(self.transform * inner.clip),
            opacity: self.opacity * inner.opacity,
        }
    }

    pub fn is_visible(self) -> bool {
        self.opacity > 0.0 && self.clip.is_positive() && self.transform.scaling > 0.0
    }
}

impl Scene {
    pub fn clipped<T>(&mut self, clip: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.group(Placing { clip, ..Placing::default() }, draw)
    }

    /// Makes a group of what `draw` draws. It sees the pointer in the group's own coordinates.
    pub fn group<T>(&mut self, placing: Placing, draw: impl FnOnce(&mut Self) -> T) -> T {
        let pointer = self.pointer.filter(|&pointer| placing.is_visible() && placing.clip.contains(pointer));
        let pointer = pointer.map(|pointer| placing.transform.inverse() * pointer);
        let mut inner = Self { pointer, progress: self.progress, ..Self::default() };
        let drawn = draw(&mut inner);
        self.tip = inner.tip.or(self.tip.take());
        if placing.is_visible() {
            self.shapes.push(Shape::Group { placing, shapes: inner.shapes });
        }
        drawn
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Pos2, pos2, vec2};

    #[test]
    fn the_pointer_follows_the_transform_and_stops_at_the_clip() {
        let clip = Rect::from_min_size(Pos2::ZERO, vec2(50.0, 50.0));
        let placing = Placing { transform: TSTransform::new(vec2(10.0, 0.0), 2.0), clip, opacity: 1.0 };
        let seen = |pointer| Scene::pointed_at(Some(pointer)).group(placing, |inner| inner.pointer());
        assert_eq!([seen(pos2(30.0, 8.0)), seen(pos2(60.0, 8.0))], [Some(pos2(10.0, 4.0)), None]);
    }
}
