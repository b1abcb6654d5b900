//! Pictures as lists of plain shapes. The window paints them with egui, films with tiny-skia, and reports as SVG.

pub mod chart;
mod chart_data;
mod dashboard;
pub mod diagrams;
pub mod face;
mod fonts;
mod group;
mod labels;
mod names;
mod scale;
pub mod stage;
mod still;
mod target;
mod text;
pub mod theme;
pub mod wall;
pub mod well;

pub use chart_data::{Chart, Flag, Series};
pub use emath::{Align2, Pos2, Rect, TSTransform, Vec2, pos2, vec2};
pub use fonts::{Font, Fonts, Glyph, Typeface};
pub use group::Placing;
pub use labels::{Legend, Paragraph};
pub use names::Name;
pub use scale::{Scale, range, round_numbers, widened};
pub use still::StillWell;
pub use target::Target;
pub use text::Style;
pub use theme::{Colour, Theme};

/// The smallest text that the window and reports show.
pub const SMALL_PRINT: f32 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub width: f32,
    pub colour: Colour,
}

impl Stroke {
    pub const NONE: Self = Self::new(0.0, Colour::CLEAR);

    pub const fn new(width: f32, colour: Colour) -> Self {
        Self { width, colour }
    }

    /// As it looks in a group.
    pub fn placed(self, placing: Placing) -> Self {
        Self::new(self.width * placing.transform.scaling, self.colour.faded(placing.opacity))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// The stroke lies inside the rectangle.
    Box {
        rect: Rect,
        radius: f32,
        fill: Colour,
        stroke: Stroke,
    },
    /// Many small squares, snapped to pixels and so cheap to paint.
    Tiles(Vec<(Rect, Colour)>),
    Circle {
        centre: Pos2,
        radius: f32,
        fill: Colour,
        stroke: Stroke,
    },
    Line {
        points: Vec<Pos2>,
        stroke: Stroke,
    },
    /// A cubic Bézier curve.
    Curve {
        points: [Pos2; 4],
        stroke: Stroke,
    },
    /// The area between two lines, as pairs of points one above the other.
    Band {
        pairs: Vec<(Pos2, Pos2)>,
        fill: Colour,
    },
    /// One line, with the `align` point of its box at `at`.
    Text {
        at: Pos2,
        align: Align2,
        text: String,
        style: Style,
    },
    /// Made by [`Scene::group`].
    Group {
        placing: Placing,
        shapes: Vec<Shape>,
    },
}

/// Shapes from back to front, with y downwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub shapes: Vec<Shape>,
    /// Where the pointer is, if there is one.
    pointer: Option<Pos2>,
    /// What there is to say about the topmost thing under the pointer.
    pub tip: Option<String>,
    /// How far the move on view has come, from 0 to 1, for views that move with it.
    pub progress: f32,
    /// Text that would have to be smaller than this is left out.
    pub smallest_text: f32,
    /// How many times a camera enlarges it, so that small things can be drawn in full detail.
    pub zoom: f32,
    names: Vec<(Name, Rect)>,
    pointed: Option<Name>,
    /// The areas that text has taken.
    written: Vec<Rect>,
}

impl Default for Scene {
    fn default() -> Self {
        Self::with_smallest_text(SMALL_PRINT)
    }
}

impl Scene {
    pub fn with_smallest_text(smallest_text: f32) -> Self {
        let (shapes, names, written) = Default::default();
        Self {
            shapes,
            pointer: None,
            tip: None,
            progress: 0.0,
            smallest_text,
            zoom: 1.0,
            names,
            pointed: None,
            written,
        }
    }

    pub fn pointed_at(pointer: Option<Pos2>) -> Self {
        Self { pointer, ..Self::default() }
    }

    pub fn pointer(&self) -> Option<Pos2> {
        self.pointer
    }

    pub fn hovers(&self, area: Rect) -> bool {
        self.pointer.is_some_and(|pointer| area.contains(pointer))
    }

    pub fn tip(&mut self, area: Rect, text: impl FnOnce() -> String) {
        if self.hovers(area) {
            self.tip = Some(text());
        }
    }

    pub fn fill(&mut self, rect: Rect, radius: f32, fill: Colour) {
        self.framed(rect, radius, fill, Stroke::NONE);
    }

    pub fn framed(&mut self, rect: Rect, radius: f32, fill: Colour, stroke: Stroke) {
        if rect.is_positive() && rect.is_finite() {
            self.shapes.push(Shape::Box { rect, radius, fill, stroke });
        }
    }

    pub fn circle(&mut self, centre: Pos2, radius: f32, fill: Colour, stroke: Stroke) {
        self.shapes.push(Shape::Circle { centre, radius, fill, stroke });
    }

    pub fn line(&mut self, points: impl Into<Vec<Pos2>>, stroke: Stroke) {
        self.shapes.push(Shape::Line { points: points.into(), stroke });
    }

    pub fn dashes(&mut self, from: Pos2, to: Pos2, stroke: Stroke) {
        let count = ((to - from).length() / 7.0).ceil().clamp(1.0, 1_000.0);
        for dash in 0..count as usize {
            self.line([0.0, 0.5].map(|part| from.lerp(to, (dash as f32 + part) / count)), stroke);
        }
    }

    /// Writes text for which room has been made; [`Self::label`] checks that there is. Returns the area that it takes.
    pub fn text(&mut self, at: Pos2, align: Align2, text: impl Into<String>, style: Style) -> Rect {
        let text = text.into();
        let area = align.anchor_size(at, style.measure(&text));
        self.written.push(area.shrink2(vec2(0.0, style.leading())));
        self.shapes.push(Shape::Text { at, align, text, style });
        area
    }

    /// A panel with a heading. Returns the room left inside it.
    pub fn card(&mut self, rect: Rect, title: &str, note: &str) -> Rect {
        self.fill(rect, 10.0, theme::PANEL);
        let inner = rect.shrink2(vec2(16.0, 14.0));
        let head = Rect::from_x_y_ranges(inner.x_range(), inner.top() - 6.0..=inner.top() + 24.0);
        let title = self.title(head, Align2::LEFT_CENTER, title, theme::HEADING);
        self.label(head.with_min_x(title.right() + 12.0), Align2::RIGHT_CENTER, note, theme::QUIET_TEXT);
        inner.with_min_y(inner.top() + 30.0)
    }
}

/// Cuts `rect` into parts by their shares, side by side or one under another.
pub fn split(rect: Rect, across: bool, gap: f32, shares: &[f32]) -> Vec<Rect> {
    let axis = usize::from(!across);
    let unit = (rect.size()[axis] - gap * (shares.len() as f32 - 1.0)).max(0.0) / shares.iter().sum::<f32>();
    let mut start = rect.min[axis];
    let part = |share: &f32| {
        let mut part = rect;
        part.min[axis] = start;
        part.max[axis] = start + share * unit;
        start = part.max[axis] + gap;
        part
    };
    shares.iter().map(part).collect()
}
