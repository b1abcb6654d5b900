//! A player as a small creature. Each trait is drawn from one habit, so those who play alike look alike.

use super::{Colour, Pos2, Rect, Scene, Shape, Stroke, Vec2, pos2, theme, vec2};
use crate::behaviour::{HABITS, Looks};

const INK: Colour = Colour::hex(0x151822);
const WHITE: Colour = Colour::hex(0xffffff);
/// A face smaller than this is made of plain tiles, which is what keeps a crowd cheap.
const SMALLEST_ROUNDED: f32 = 17.0;
/// Pointing at a face this large explains the trait under the pointer. A smaller one explains them all.
const SMALLEST_EXPLAINED: f32 = 56.0;
/// The heights of the blocks on a rough head.
const SKYLINE: [f32; 5] = [0.55, 1.0, 0.0, 0.8, 0.3];

/// How it feels about its game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mood {
    #[default]
    Calm,
    /// It has just cleared lines.
    Glad,
    /// Its stack is near the top.
    Worried,
    Lost,
}

impl Mood {
    /// `height` is that of the stack, as a share of the well's.
    pub fn of(lost: bool, has_cleared: bool, height: f32) -> Self {
        match () {
            () if lost => Self::Lost,
            () if has_cleared => Self::Glad,
            () if height >= 0.7 => Self::Worried,
            () => Self::Calm,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Face {
    pub looks: Looks,
    pub mood: Mood,
    /// From 0, where it has faded into the panel, to 1.
    pub light: f32,
}

/// Each from 0 to 1, but for the gaze, which is from -1 to 1.
struct Traits {
    gappy: f32,
    tall: f32,
    rough: f32,
    eager: f32,
    waiting: f32,
    gaze: f32,
}

impl Face {
    pub fn of(looks: Looks) -> Self {
        Self { looks, mood: Mood::Calm, light: 1.0 }
    }

    /// Good players all lie near one end of a habit, so that end is given the most room.
    fn traits(&self) -> Traits {
        let [holes, height, bumpiness, lines, gaps, right] = self.looks.profile.0;
        let from_the_good_end = |value: f32| ((value + 1.0) / 2.0).clamp(0.0, 1.0).powf(0.7);
        Traits {
            gappy: from_the_good_end(holes),
            tall: ((height + 1.0) / 2.0).powf(0.7),
            rough: from_the_good_end(bumpiness),
            eager: ((lines + 0.4) / 1.4).clamp(0.0, 1.0),
            waiting: (gaps / 0.5).clamp(0.0, 1.0),
            gaze: right,
        }
    }

    /// Fills the largest square in the middle of `room`, and returns that.
    pub fn draw(&self, scene: &mut Scene, room: Rect) -> Rect {
        let square = Rect::from_center_size(room.center(), Vec2::splat(room.size().min_elem().max(0.0)));
        let unit = square.width();
        let Traits { gappy, tall, rough, eager, waiting, gaze } = self.traits();
        let light = self.light * if self.mood == Mood::Lost { 0.45 } else { 1.0 };
        let mut pen = Pen { tiles: Vec::new(), is_rounded: unit * scene.zoom >= SMALLEST_ROUNDED, light, scene };
        let skin = theme::family(self.looks.family);

        let hop = if self.mood == Mood::Glad { 0.05 * unit } else { 0.0 };
        let size = vec2(0.96 - 0.4 * tall, 0.52 + 0.27 * tall) * unit;
        let body = Rect::from_min_size(pos2(square.center().x - size.x / 2.0, square.bottom() - size.y - hop), size);
        let at = |x: f32, y: f32| body.lerp_inside(vec2(x, y));
        let bar = Rect::from_min_max(
            at(0.8, 0.1) - vec2(0.04, 0.1 + 0.25 * waiting) * unit,
            at(0.8, 0.1) + vec2(0.04 * unit, 0.0),
        );
        if waiting > 0.0 {
            pen.block(bar.with_min_y(bar.top().max(square.top() - hop)), 0.015 * unit, theme::PIECES[0]);
        }
        for (index, height) in SKYLINE.into_iter().enumerate().filter(|(_, height)| height * rough > 0.08) {
            let left = 0.1 + 0.16 * index as f32;
            let tuft =
                Rect::from_min_max(at(left, 0.0) - vec2(0.0, 0.24 * height * rough * unit), at(left + 0.16, 0.2));
            pen.block(tuft, 0.025 * unit, skin);
        }
        pen.block(body, 0.16 * unit, skin);

        let radius = (0.075 + 0.06 * eager).min(0.22 * size.x / unit) * unit;
        let eyes = [at(0.27, 0.34), at(0.73, 0.34)];
        eyes.into_iter().for_each(|eye| pen.eye(eye, radius, gaze, self.mood, unit));
        let mouth = Rect::from_center_size(at(0.5, 0.79), vec2(0.56 * size.x, 0.15 * unit));
        pen.mouth(mouth, gappy, self.mood);
        if self.mood == Mood::Worried {
            pen.disc(at(0.94, 0.16), 0.065 * unit, Colour::hex(0xbae6fd));
        }
        let Pen { tiles, .. } = pen;
        scene.shapes.extend((!tiles.is_empty()).then_some(Shape::Tiles(tiles)));

        if unit >= SMALLEST_EXPLAINED {
            let eyes = eyes.map(|eye| Rect::from_center_size(eye, Vec2::splat(2.0 * radius)));
            let head = square.with_max_y(body.top() + 0.05 * unit);
            let parts = [(square, 1), (head, 2), (eyes[0].union(eyes[1]), 3), (mouth.expand(0.04 * unit), 0)];
            let pupils = eyes.map(|eye| (eye.scale_from_center(0.5), 5));
            let bar = (waiting > 0.0).then_some((bar.expand(0.03 * unit), 4));
            for (area, habit) in parts.into_iter().chain(pupils).chain(bar) {
                scene.tip(area, || self.explain(habit));
            }
        }
        square
    }

    /// What one trait means, by the index of its habit.
    fn explain(&self, index: usize) -> String {
        let meaning = [
            "Teeth are holes: a smile makes none",
            "A tall body builds high, and a squat one low",
            "A rough head leaves the top of its stack rough",
            "Wide eyes take lines at once",
            "The long bar is the piece that it leaves deep gaps for",
            "It looks to the side that it builds on",
        ];
        let (habit, value) = (&HABITS[index], self.looks.profile.0[index]);
        let own = if value == 0.0 {
            "no more than by chance".into()
        } else {
            format!("it {}, {:.0} % of the way", habit.way(value), 100.0 * value.abs())
        };
        format!("{}.\nThis one: {own}.", meaning[index])
    }
}

struct Pen<'a> {
    scene: &'a mut Scene,
    tiles: Vec<(Rect, Colour)>,
    is_rounded: bool,
    light: f32,
}

impl Pen<'_> {
    /// Its parts overlap, so it fades towards the panel's colour, and not by opacity.
    fn lit(&self, colour: Colour) -> Colour {
        theme::PANEL.towards(colour, self.light)
    }

    fn block(&mut self, rect: Rect, radius: f32, colour: Colour) {
        match self.is_rounded {
            true => self.scene.fill(rect, radius, self.lit(colour)),
            false => self.tiles.push((rect, self.lit(colour))),
        }
    }

    fn disc(&mut self, centre: Pos2, radius: f32, colour: Colour) {
        match self.is_rounded {
            true => self.scene.circle(centre, radius, self.lit(colour), Stroke::NONE),
            false => self.block(Rect::from_center_size(centre, Vec2::splat((1.7 * radius).max(1.0))), 0.0, colour),
        }
    }

    /// A stroke across `area` that sags by `sag` of its height, or arches if that is negative.
    fn arc(&mut self, area: Rect, sag: f32, width: f32) {
        if !self.is_rounded {
            return self.block(Rect::from_center_size(area.center(), vec2(area.width(), 1.0)), 0.0, INK);
        }
        let point = |x: f32, y: f32| area.lerp_inside(vec2(x, 0.5 + sag * y));
        let points = [point(0.0, -0.45), point(0.25, 0.8), point(0.75, 0.8), point(1.0, -0.45)];
        self.scene.shapes.push(Shape::Curve { points, stroke: Stroke::new(width.max(1.2), self.lit(INK)) });
    }

    fn eye(&mut self, centre: Pos2, radius: f32, gaze: f32, mood: Mood, unit: f32) {
        let lid = Rect::from_center_size(centre, vec2(0.2, 0.09) * unit);
        match mood {
            Mood::Lost => self.arc(lid, 0.0, 0.045 * unit),
            Mood::Glad => self.arc(lid, -1.0, 0.05 * unit),
            Mood::Calm | Mood::Worried => {
                let pupil = radius * if mood == Mood::Worried { 0.36 } else { 0.55 };
                let middle = centre + vec2(gaze * (radius - pupil), 0.0);
                self.disc(centre, radius, WHITE);
                self.disc(middle, pupil, INK);
                if unit >= SMALLEST_EXPLAINED {
                    self.disc(middle - Vec2::splat(0.35 * pupil), 0.28 * pupil, WHITE);
                }
            }
        }
    }

    /// A smile, or the more holes it makes, the more teeth it lacks.
    fn mouth(&mut self, area: Rect, gappy: f32, mood: Mood) {
        const TEETH: usize = 5;
        // This is where its words become "avoids holes". The smile widens from there.
        const SMILING: f32 = 0.38;
        if gappy < SMILING {
            let sag = match mood {
                Mood::Calm | Mood::Glad => 1.0,
                Mood::Worried => 0.0,
                Mood::Lost => -0.6,
            };
            return self.arc(area.shrink2(vec2((0.05 + 0.8 * gappy) * area.width(), 0.0)), sag, 0.36 * area.height());
        }
        let area = area.scale_from_center2(vec2(1.0, 0.8 + 0.6 * gappy));
        self.block(area, 0.3 * area.height(), INK);
        let missing = 1 + ((gappy - SMILING) / 0.15) as usize;
        for tooth in [1, 3, 4, 0, 2].into_iter().skip(missing) {
            let corner = |x: f32, y: f32| area.lerp_inside(vec2(0.06 + 0.88 * (tooth as f32 + x) / TEETH as f32, y));
            self.block(Rect::from_min_max(corner(0.06, 0.08), corner(0.94, 0.62)), 0.08 * area.height(), WHITE);
        }
    }
}
