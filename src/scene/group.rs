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
        let mut inner =
            Self { pointer, progress: self.progress, zoom: self.zoom, ..Self::with_smallest_text(self.smallest_text) };
        let drawn = draw(&mut inner);
        self.tip = inner.tip.or(self.tip.take());
        self.pointed = inner.pointed.or(self.pointed);
        if placing.is_visible() {
            let placed = |area: Rect| (placing.transform * area).intersect(placing.clip);
            let names = inner.names.into_iter().map(|(name, area)| (name, placed(area)));
            self.names.extend(names.filter(|(_, area)| !area.is_negative()));
            self.written.extend(inner.written.into_iter().map(placed));
            self.shapes.push(Shape::Group { placing, shapes: inner.shapes });
        }
        drawn
    }
}

/// A text as it appears in the whole scene.
#[cfg(test)]
#[derive(Debug)]
pub struct Written {
    pub text: String,
    pub area: Rect,
    pub size: f32,
    /// What the groups around it leave on view.
    pub clip: Rect,
}

#[cfg(test)]
impl Scene {
    pub fn texts(&self) -> Vec<Written> {
        fn gather(shapes: &[Shape], around: Placing) -> Vec<Written> {
            let found = |shape: &Shape| match shape {
                Shape::Group { placing, shapes } => gather(shapes, around.nested(*placing)),
                Shape::Text { at, align, text, style } if !text.is_empty() => {
                    let area = around.transform * style.letters(*at, *align, text);
                    let size = style.size * around.transform.scaling;
                    vec![Written { text: text.clone(), area, size, clip: around.clip }]
                }
                _ => Vec::new(),
            };
            shapes.iter().flat_map(found).collect()
        }
        gather(&self.shapes, Placing::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Name, Pos2, pos2, vec2};

    #[test]
    fn the_pointer_follows_the_transform_and_stops_at_the_clip() {
        let clip = Rect::from_min_size(Pos2::ZERO, vec2(50.0, 50.0));
        let placing = Placing { transform: TSTransform::new(vec2(10.0, 0.0), 2.0), clip, opacity: 1.0 };
        let seen = |pointer| Scene::pointed_at(Some(pointer)).group(placing, |inner| inner.pointer());
        assert_eq!([seen(pos2(30.0, 8.0)), seen(pos2(60.0, 8.0))], [Some(pos2(10.0, 4.0)), None]);
    }

    #[test]
    fn a_name_is_found_and_pointed_at_through_nested_groups() {
        let placing = Placing { transform: TSTransform::new(vec2(10.0, 0.0), 2.0), ..Placing::default() };
        let square = |left: f32, side: f32| Rect::from_min_size(pos2(left, 0.0), vec2(side, side));
        let mut scene = Scene::pointed_at(Some(pos2(36.0, 4.0)));
        scene.group(placing, |scene| scene.group(placing, |scene| scene.name(Name::Node(3), square(1.0, 2.0))));
        scene.clipped(square(0.0, 5.0), |scene| scene.name(Name::Chart, square(9.0, 90.0)));
        assert_eq!((scene.pointed(), scene.find(Name::Node(3))), (Some(Name::Node(3)), Some(square(34.0, 8.0))));
        assert_eq!(scene.find(Name::Chart), None);
    }
}
