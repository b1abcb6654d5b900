//! The frame around a tab's games: a title and a toolbar above, and room for the transport below.

use egui::{Rect, Response, Ui, vec2};

use crate::{
    game::Move,
    scene::{Align2, Scene, theme},
    window::{
        live_game::LiveGame,
        shell::{Actions, LiveRun, Shell, TransportAction},
        toolkit::{canvas, widgets},
    },
};

const FOOTER: f32 = 36.0;

/// Where the games go, and how much they are enlarged.
#[derive(Clone, Copy)]
pub struct Picture {
    pub area: Rect,
    pub scale: f32,
}

impl Picture {
    pub fn show<T>(self, ui: &mut Ui, draw: impl FnOnce(&mut Scene, Rect) -> T) -> (Response, T) {
        canvas::show(ui, self.area, self.scale, draw)
    }
}

/// Draws the title and the toolbar, or for an audience only a large title.
pub fn frame(ui: &mut Ui, shell: &Shell, title: &str, toolbar: impl FnOnce(&mut Ui)) -> Picture {
    if shell.screen.presenting {
        let (whole, scale) = (ui.max_rect(), presenting_scale(ui));
        let (head, area) = whole.split_top_bottom_at_y(whole.top() + 44.0 * scale);
        canvas::show(ui, head, scale, |scene, room| {
            scene.title(room, Align2::LEFT_CENTER, title, theme::HEADING.sized(20.0))
        });
        return Picture { area: area.with_max_y(area.bottom() - 6.0), scale };
    }
    widgets::header(ui, title, |_| ());
    ui.horizontal_wrapped(|ui| {
        widgets::compact(ui);
        toolbar(ui);
    });
    let rest = ui.available_rect_before_wrap();
    let area = rest.with_max_y(rest.bottom() - FOOTER);
    Picture {
        area: area.shrink2(vec2(0.0, 3.0)),
        scale: (area.size() / vec2(860.0, 500.0)).min_elem().clamp(0.85, 1.0),
    }
}

pub fn presenting_scale(ui: &Ui) -> f32 {
    (ui.max_rect().size() / vec2(940.0, 590.0)).min_elem().max(0.5)
}

/// The strip under the picture.
pub fn footer(ui: &mut Ui, picture: Picture) -> Ui {
    let top = picture.area.bottom() + 10.0;
    widgets::part(ui, "footer", picture.area.with_min_y(top).with_max_y(top + FOOTER - 7.0))
}

/// Has the move under the pointer analysed.
pub fn point_at(game: &LiveGame, pointed: Option<Move>, actions: &mut Actions) {
    actions.when(pointed != game.pointed, TransportAction::PointAt(pointed));
}

/// With how far the step has come, and how the learner works.
pub fn draw_waiting(scene: &mut Scene, room: Rect, text: &str, run: Option<&LiveRun>) {
    scene.text(room.center() - vec2(0.0, 40.0), Align2::CENTER_CENTER, text, theme::QUIET_TEXT.sized(15.0));
    let Some(run) = run else { return };
    let track = Rect::from_center_size(room.center() - vec2(0.0, 12.0), vec2(room.width().min(420.0), 6.0));
    if let Some((words, share)) = run.progress() {
        scene.fill(track, 3.0, theme::LINE);
        scene.fill(track.with_max_x(track.left() + track.width() * share), 3.0, theme::ACCENT);
        scene.text(track.center_bottom() + vec2(0.0, 6.0), Align2::CENTER_TOP, words, theme::FIGURE.sized(12.0));
    }
    let below = Rect::from_min_size(track.left_bottom() + vec2(0.0, 30.0), vec2(track.width(), 76.0));
    scene.paragraph(below, Align2::LEFT_CENTER, run.record().experiment.method.about, theme::BODY);
}
