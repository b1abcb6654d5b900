//! The middle panel, which shows the tab that is open.

use egui::{Rect, Ui, UiBuilder};

use super::{play, race, rules, transport, watch};
use crate::{
    game::Move,
    scene::{Align2, Chart, theme, vec2},
    window::{
        action::Actions,
        canvas,
        games::{Games, Tab, TransportAction},
        live_game::LiveGame,
        live_run::LiveRun,
        shelf::Shelves,
        widgets,
    },
};

const FOOTER: f32 = 36.0;

pub fn show(ui: &mut Ui, games: &Games, run: Option<&LiveRun>, shelves: &Shelves, actions: &mut Actions) {
    if let (Tab::Rules, Some(editor)) = (games.tab(), &games.editor) {
        return rules::show(ui, editor, games.watch.player.as_ref(), run.map(LiveRun::record), actions);
    }
    widgets::header(ui, title(games), |_| ());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = vec2(9.0, 3.0);
        ui.spacing_mut().interact_size.y = 22.0;
        match (games.tab(), &games.race) {
            (Tab::Race, Some(race)) => {
                race::toolbar(ui, &race.lineup, || race::candidates(&games.watch, run, shelves), actions);
            }
            (Tab::Play, _) => play::toolbar(ui, &games.play, actions),
            _ => watch::toolbar(ui, &games.watch, run, actions),
        }
    });
    let rest = ui.available_rect_before_wrap();
    let (area, footer) = rest.split_top_bottom_at_y(rest.bottom() - FOOTER);
    let scale = (area.size() / vec2(860.0, 500.0)).min_elem().clamp(0.85, 1.0);
    picture(ui, area.shrink2(vec2(0.0, 3.0)), scale, games, run, None, actions);
    transport::show(
        &mut ui.new_child(UiBuilder::new().max_rect(footer.with_min_y(footer.top() + 7.0))),
        games,
        actions,
    );
}

/// The stage alone, large.
pub fn present(ui: &mut Ui, games: &Games, run: Option<&LiveRun>, chart: Option<&Chart>, actions: &mut Actions) {
    let whole = ui.max_rect();
    let scale = (whole.size() / vec2(940.0, 590.0)).min_elem().max(0.5);
    let (head, area) = whole.split_top_bottom_at_y(whole.top() + 44.0 * scale);
    canvas::show(ui, head, scale, |scene, room| {
        scene.text(room.left_center(), Align2::LEFT_CENTER, title(games), theme::HEADING.sized(20.0))
    });
    picture(ui, area.with_max_y(area.bottom() - 6.0), scale, games, run, chart, actions);
}

fn title(games: &Games) -> &str {
    match games.tab() {
        Tab::Watch => games.watch.game.as_ref().map_or("Getting ready", |game| &game.actor.title),
        Tab::Race => "Race on the same pieces",
        Tab::Play if games.on_view().iter().any(|game| game.person.is_none()) => "The player has your game",
        Tab::Play => "Your game",
        Tab::Rules => "A painted position",
    }
}

fn picture(
    ui: &mut Ui,
    area: Rect,
    scale: f32,
    games: &Games,
    run: Option<&LiveRun>,
    chart: Option<&Chart>,
    actions: &mut Actions,
) {
    let (_, pointed) = canvas::show(ui, area, scale, |scene, room| match games.tab() {
        Tab::Watch => watch::draw(scene, room, &games.watch, run, chart),
        Tab::Race => {
            games.race.iter().for_each(|race| race::draw(scene, room, race));
            None
        }
        Tab::Play => play::draw(scene, room, &games.play, games.is_playing()),
        Tab::Rules => rules::draw(scene, room, games.editor.as_ref()?).pointed,
    });
    games.on_view().iter().take(1).for_each(|game| point_at(game, pointed, actions));
}

/// Has the move under the pointer analysed.
pub(super) fn point_at(game: &LiveGame, pointed: Option<Move>, actions: &mut Actions) {
    actions.when(pointed != game.pointed, TransportAction::PointAt(pointed));
}
