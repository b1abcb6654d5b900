//! The room that a tab is given, from which it cuts its cards.

use egui::{Rect, Ui, Vec2};

use super::{Actions, LiveRun, Shell};
use crate::window::toolkit::widgets;

pub const GAP: f32 = 10.0;

pub enum Margin {
    Top,
    Left,
    Right,
    Bottom,
}

pub struct Page<'a> {
    pub shell: &'a Shell,
    ui: &'a mut Ui,
    actions: &'a mut Actions,
    /// What no card has taken yet.
    room: Rect,
}

impl<'a> Page<'a> {
    pub fn new(ui: &'a mut Ui, room: Rect, shell: &'a Shell, actions: &'a mut Actions) -> Self {
        Self { shell, ui, actions, room }
    }

    /// The run, if there is room for cards about it beside the stage.
    pub fn roomy_run(&self) -> Option<&'a LiveRun> {
        let window = self.ui.max_rect().size();
        self.shell.run().filter(|_| window.x >= 900.0 && window.y >= 520.0 && !self.shell.screen.presenting)
    }

    /// A share of the window's width, within these bounds.
    pub fn width(&self, share: f32, least: f32, most: f32) -> f32 {
        (self.ui.max_rect().width() * share).clamp(least, most)
    }

    pub fn side_width(&self) -> f32 {
        self.width(0.21, 230.0, 380.0)
    }

    /// Of the cards along the bottom.
    pub fn low_height(&self) -> f32 {
        (self.room.height() * 0.28).clamp(150.0, 280.0)
    }

    /// Takes a strip, and the gap beside it, off one side.
    pub fn cut(&mut self, side: Margin, size: f32) -> Page<'_> {
        let whole = self.room;
        let strip;
        (strip, self.room) = match side {
            Margin::Top => (whole.with_max_y(whole.top() + size), whole.with_min_y(whole.top() + size + GAP)),
            Margin::Left => (whole.with_max_x(whole.left() + size), whole.with_min_x(whole.left() + size + GAP)),
            Margin::Right => (whole.with_min_x(whole.right() - size), whole.with_max_x(whole.right() - size - GAP)),
            Margin::Bottom => (whole.with_min_y(whole.bottom() - size), whole.with_max_y(whole.bottom() - size - GAP)),
        };
        Page::new(self.ui, strip, self.shell, self.actions)
    }

    /// The column on the right.
    pub fn side(&mut self) -> Page<'_> {
        self.cut(Margin::Right, self.side_width())
    }

    /// The strip along the bottom.
    pub fn low(&mut self) -> Page<'_> {
        self.cut(Margin::Bottom, self.low_height())
    }

    pub fn size(&self) -> Vec2 {
        self.room.size()
    }

    /// Gives what is left to something that draws its own cards.
    pub fn bare(self, contents: impl FnOnce(&mut Ui, Rect, &mut Actions)) {
        contents(self.ui, self.room, self.actions);
    }

    /// Fills what is left with one card.
    pub fn card(self, name: &str, contents: impl FnOnce(&mut Ui, &mut Actions)) {
        widgets::card(self.ui, name, self.room, |ui| contents(ui, self.actions));
    }
}
