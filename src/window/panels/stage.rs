//! The middle panel, which shows the tab that is open.

use egui::{Rect, Ui, UiBuilder};

use super::{
    compare, family, generation, landscape, play, race, rules, studio, transport, versus, watch, why, workbench,
};
use crate::{
    base::numbers::count,
    diagram::Part,
    game::Move,
    lab::lineage::Place,
    scene::{Align2, Chart, theme, vec2},
    window::{action::Action, watch::Pick},
    window::{
        action::Actions,
        canvas,
        live_game::LiveGame,
        live_run::LiveRun,
        race::Race,
        shelf::Shelves,
        tabs::{Tab, Tabs, TransportAction},
        widgets,
    },
};

const FOOTER: f32 = 36.0;

pub fn show(ui: &mut Ui, tabs: &Tabs, run: Option<&LiveRun>, shelves: &Shelves, actions: &mut Actions) {
    match (tabs.tab(), run) {
        (Tab::Generation, Some(run)) => return generation::show(ui, &tabs.generation, run, tabs.is_playing(), actions),
        (Tab::Family, Some(_)) if tabs.landscape.enlarged => {
            return landscape::show(ui, &tabs.landscape, true, actions);
        }
        (Tab::Film, _) => return studio::show(ui, &tabs.studio, tabs.is_playing(), actions),
        (Tab::Compare, _) => return compare::show(ui, tabs.comparison.as_ref(), run, actions),
        (Tab::Family, Some(run)) => return family::show(ui, &tabs.family, &run.status, tabs.generation.past, actions),
        (Tab::Generation | Tab::Family, None) => return drop(widgets::quiet(ui, "Choose a preset, or open a run.")),
        _ => {}
    }
    if let (Tab::Rules, Some(editor)) = (tabs.tab(), &tabs.editor) {
        return rules::show(ui, editor, tabs.watch.player.as_ref(), run.map(LiveRun::record), actions);
    }
    widgets::header(ui, &title(tabs), |ui| {
        if tabs.tab() == Tab::Watch && run.is_some() && !tabs.watch.following {
            ui.spacing_mut().button_padding.y = 2.0;
            actions.when(
                ui.add(widgets::primary("Follow")).on_hover_text("Go back to the newest leader").clicked(),
                Pick::Newest,
            );
        }
        if tabs.tab() == Tab::Race && tabs.race.as_ref().is_some_and(|race| race.lineup.start.is_some()) {
            actions.when(widgets::link(ui, "back to the weights", theme::ACCENT).clicked(), Action::ShowTab(Tab::Edit));
        } else if tabs.tab() == Tab::Race {
            actions.when(
                widgets::link(ui, "compare settings instead", theme::ACCENT).clicked(),
                Action::ShowTab(Tab::Compare),
            );
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = vec2(9.0, 3.0);
        ui.spacing_mut().interact_size.y = 22.0;
        let candidates = || race::candidates(&tabs.watch, run, shelves);
        match (tabs.tab(), &tabs.race) {
            _ if tabs.is_asking_why() => why::toolbar(ui, &tabs.why, tabs.watch.player.as_ref(), candidates, actions),
            (Tab::Versus, _) => tabs.versus.iter().for_each(|live| versus::toolbar(ui, live, candidates, actions)),
            (Tab::Race, Some(race)) => {
                race::toolbar(ui, &race.lineup, candidates, actions);
            }
            (Tab::Edit, _) => tabs.workbench.iter().for_each(|bench| workbench::toolbar(ui, bench, run, actions)),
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
        (Tab::Family, Some(_)) if tabs.landscape.enlarged => {
            return landscape::show(ui, &tabs.landscape, true, actions);
        }
        (Tab::Film, _) => return studio::show(ui, &tabs.studio, tabs.is_playing(), actions),
        (Tab::Compare, _) => return compare::show(ui, tabs.comparison.as_ref(), run, actions),
        (Tab::Family, Some(run)) => return family::show(ui, &tabs.family, &run.status, tabs.generation.past, actions),
        _ => {}
    }
    let (head, area) = whole.split_top_bottom_at_y(whole.top() + 44.0 * scale);
    canvas::show(ui, head, scale, |scene, room| {
        scene.text(room.left_center(), Align2::LEFT_CENTER, title(tabs), theme::HEADING.sized(20.0))
    });
    picture(ui, area.with_max_y(area.bottom() - 6.0), scale, tabs, run, chart, actions);
}

fn title(tabs: &Tabs) -> String {
    let disagreement = tabs.race.as_ref().and_then(|race| race.lineup.start);
    match (tabs.tab(), &tabs.workbench, disagreement) {
        (Tab::Edit, Some(bench), _) if bench.is_mutation => format!("A mutation of: {}", bench.original.name),
        (Tab::Edit, Some(bench), _) => format!("Editing: {}", bench.original.name),
        (Tab::Race, _, Some(alike)) => format!("They first disagree on piece {}: see the outlines", count(alike + 1)),
        (Tab::Race, ..) => tabs.race.as_ref().and_then(Race::verdict).unwrap_or("Race on the same pieces".into()),
        (Tab::Versus, ..) => "Clears send garbage to the other well. The last one standing wins".into(),
        (Tab::Watch, ..)
            if let Some(game) = &tabs.watch.game
                && tabs.is_asking_why() =>
        {
            why::title(&tabs.why, &game.actor.title)
        }
        (Tab::Play, ..) if tabs.on_view().iter().any(|game| game.person.is_none()) => "The player has your game".into(),
        (Tab::Play, ..) => "Your game".into(),
        (Tab::Rules, ..) => "A painted position".into(),
        _ => tabs.watch.game.as_ref().map_or("Getting ready", |game| &game.actor.title).into(),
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
    if let (Tab::Edit, Some(bench)) = (tabs.tab(), &tabs.workbench) {
        let pointed = workbench::stage(ui, area, scale, bench, actions);
        return point_at(&bench.game, pointed, actions);
    }
    if tabs.is_asking_why() {
        return why::show(ui, area, scale, &tabs.why, actions);
    }
    let (response, (pointed, part)) = canvas::show(ui, area, scale, |scene, room| {
        let pointed = match tabs.tab() {
            Tab::Race => {
                tabs.race.iter().for_each(|race| race::draw(scene, room, race));
                None
            }
            Tab::Versus => {
                tabs.versus.iter().for_each(|live| versus::draw(scene, room, live, tabs.is_playing()));
                None
            }
            Tab::Play => play::draw(scene, room, &tabs.play, tabs.is_playing()),
            Tab::Rules => tabs.editor.as_ref().and_then(|editor| rules::draw(scene, room, editor).pointed),
            _ => watch::draw(scene, room, &tabs.watch, run, chart),
        };
        (pointed, scene.part)
    });
    if let (true, Some(Part::Individual { rank }), Some(run)) = (response.clicked(), part, run) {
        actions.push(Pick::Place(Place { step: run.record().progress.step, rank }));
    }
    tabs.on_view().iter().take(1).for_each(|game| point_at(game, pointed, actions));
}

/// Has the move under the pointer analysed.
pub(super) fn point_at(game: &LiveGame, pointed: Option<Move>, actions: &mut Actions) {
    actions.when(pointed != game.pointed, TransportAction::PointAt(pointed));
}
