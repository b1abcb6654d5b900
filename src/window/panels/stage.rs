//! The middle panel, which shows the tab that is open.

use egui::{Rect, Ui, UiBuilder};

use super::{family, generation, play, race, rules, transport, watch};
use crate::{
    game::Move,
    scene::{Align2, Chart, theme, vec2},
    window::{
        action::Actions,
        canvas,
        live_game::LiveGame,
        live_run::LiveRun,
        shelf::Shelves,
        tabs::{Tab, Tabs, TransportAction},
        widgets,
    },
};

const FOOTER: f32 = 36.0;

pub fn show(ui: &mut Ui, tabs: &Tabs, run: Option<&LiveRun>, shelves: &Shelves, actions: &mut Actions) {
    match (tabs.tab(), run) {
        (Tab::Generation, Some(run)) => return generation::show(ui, &tabs.generation, run, tabs.is_playing(), actions),
        (Tab::Family, Some(run)) => return family::show(ui, &tabs.family, &run.status, tabs.generation.past, actions),
        (Tab::Generation | Tab::Family, None) => return drop(widgets::quiet(ui, "Choose a preset, or open a run.")),
        _ => {}
    }
    if let (Tab::Rules, Some(editor)) = (tabs.tab(), &tabs.editor) {
        return rules::show(ui, editor, tabs.watch.player.as_ref(), run.map(LiveRun::record), actions);
    }
    widgets::header(ui, title(tabs), |_| ());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = vec2(9.0, 3.0);
        ui.spacing_mut().interact_size.y = 22.0;
        match (tabs.tab(), &tabs.race) {
            (Tab::Race, Some(race)) => {
                race::toolbar(ui, &race.lineup, || race::candidates(&tabs.watch, run, shelves), actions);
            }
            (Tab::Play, _) => play::toolbar(ui, &tabs.play, actions),
            _ => watch::toolbar(ui, &tabs.watch, run, actions),
        }
    });
    let rest = ui.available_rect_before_wrap();
    let (area, footer) = rest.split_top_bottom_at_y(rest.bottom() - FOOTER);
    let scale = (area.size() / vec2(860.0, 500.0)).min_elem().clamp(0.85, 1.0);
    picture(ui, area.shrink2(vec2(0.0, 3.0)), scale, tabs, run, None, actions);
    transport::show(&mut ui.new_child(UiBuilder::new().max_rect(footer.with_min_y(footer.top() + 7.0))), tabs, actions);
}

/// The stage alone, large.
pub fn present(ui: &mut Ui, tabs: &Tabs, run: Option<&LiveRun>, chart: Option<&Chart>, actions: &mut Actions) {
    let whole = ui.max_rect();
    let scale = (whole.size() / vec2(940.0, 590.0)).min_elem().max(0.5);
    match (tabs.tab(), run) {
        (Tab::Generation, Some(run)) => return generation::present(ui, &tabs.generation, run, scale.min(1.4), actions),
        (Tab::Family, Some(run)) => return family::show(ui, &tabs.family, &run.status, tabs.generation.past, actions),
        _ => {}
    }
    let (head, area) = whole.split_top_bottom_at_y(whole.top() + 44.0 * scale);
    canvas::show(ui, head, scale, |scene, room| {
        scene.text(room.left_center(), Align2::LEFT_CENTER, title(tabs), theme::HEADING.sized(20.0))
    });
    picture(ui, area.with_max_y(area.bottom() - 6.0), scale, tabs, run, chart, actions);
}

fn title(tabs: &Tabs) -> &str {
    match tabs.tab() {
        Tab::Generation | Tab::Family | Tab::Watch => {
            tabs.watch.game.as_ref().map_or("Getting ready", |game| &game.actor.title)
        }
        Tab::Race => "Race on the same pieces",
        Tab::Play if tabs.on_view().iter().any(|game| game.person.is_none()) => "The player has your game",
        Tab::Play => "Your game",
        Tab::Rules => "A painted position",
    }
}

fn picture(
    ui: &mut Ui,
    area: Rect,
    scale: f32,
    tabs: &Tabs,
    run: Option<&LiveRun>,
    chart: Option<&Chart>,
    actions: &mut Actions,
) {
    let (_, pointed) = canvas::show(ui, area, scale, |scene, room| match tabs.tab() {
        Tab::Generation | Tab::Family | Tab::Watch => watch::draw(scene, room, &tabs.watch, run, chart),
        Tab::Race => {
            tabs.race.iter().for_each(|race| race::draw(scene, room, race));
            None
        }
        Tab::Play => play::draw(scene, room, &tabs.play, tabs.is_playing()),
        Tab::Rules => rules::draw(scene, room, tabs.editor.as_ref()?).pointed,
    });
    tabs.on_view().iter().take(1).for_each(|game| point_at(game, pointed, actions));
}

/// Has the move under the pointer analysed.
pub(super) fn point_at(game: &LiveGame, pointed: Option<Move>, actions: &mut Actions) {
    actions.when(pointed != game.pointed, TransportAction::PointAt(pointed));
}
