//! The World tab's page: the controls, a card for each island, and how their champions compare.

use egui::{Align, Layout, Ui};

use super::{Trial, WorldAction, WorldTab, controls, focus, handles, islands_on_view, menus};
use crate::{
    base::{names::capitalised, numbers::measure},
    lab::{Census, Island, Outlook, lineage::Place},
    scene::{Name, Rect, theme, vec2},
    view::{
        home_and_away,
        islands::{self, HEAD, IslandPicture},
    },
    window::{
        panels::{chart, stage, story},
        shell::{Actions, GAP, LiveRun, Margin, Page, Request, Shell},
        toolkit::{canvas, controls::name, style::styled, widgets},
    },
};

pub fn show(tab: &WorldTab, mut page: Page) {
    let shell = page.shell;
    let Some(run) = shell.run() else {
        return page.card("stage", |ui, actions| {
            widgets::quiet(ui, "Choose a preset, to change the world of its players.");
            if ui.button("Write rules of your own").clicked() {
                actions.attempt(shell.usual_rules().map(Request::EditRules));
            }
        });
    };
    let islands = islands_on_view(run, shell.past);
    if page.roomy_run().is_some() {
        let mut side = page.side();
        if islands.len() > 1 {
            let height = (170.0 + 84.0 * islands.len() as f32).min(side.size().y * 0.62);
            side.cut(Margin::Top, height).card("side", |ui, _| table(ui, tab, &islands, shell.past.is_some()));
        }
        side.card("corner", |ui, actions| story::show(ui, shell, run, None, actions));
    }
    if !shell.screen.presenting {
        let width = page.width(0.165, 200.0, 260.0);
        page.cut(Margin::Left, width).card("controls", |ui, actions| controls::show(ui, tab, run, shell, actions));
    }
    chart::card(&mut page, focus(shell));
    page.bare(|ui, room, actions| worlds(ui, room, tab, &islands, run, shell, actions));
}

fn table(ui: &mut Ui, tab: &WorldTab, islands: &[Island], is_past: bool) {
    widgets::header(ui, "Home and away", |ui| _ = widgets::quiet(ui, "lines a game"));
    widgets::quiet(
        ui,
        if is_past { "Each island's best, in every world" } else { "Each island's champion, in every world" },
    );
    let table =
        tab.table.answer().filter(|table| table.0.iter().map(|it| &it.home.name).eq(islands.iter().map(|it| &it.name)));
    if let Some(table) = table {
        canvas::show(ui, ui.available_rect_before_wrap(), 1.0, |scene, room| home_and_away::draw(scene, room, table));
    }
}

fn worlds(
    ui: &mut Ui,
    area: Rect,
    tab: &WorldTab,
    islands: &[Island],
    run: &LiveRun,
    shell: &Shell,
    actions: &mut Actions,
) {
    let scale = if shell.screen.presenting { stage::presenting_scale(ui).min(1.4) } else { 1.0 };
    let rules: Vec<_> = islands.iter().map(|island| tab.rules_of(island)).collect();
    let pictures = islands.iter().zip(&rules).map(|(island, rules)| {
        let foreseen = tab.foreseen(island);
        IslandPicture {
            island,
            rules,
            census: foreseen.map(|(census, _)| census).or(tab.census_of(island)),
            game: tab.games.iter().find(|(id, ..)| *id == island.id()).map(|(.., game)| game.playback()),
            outlook: foreseen.map(|(_, outlook)| outlook),
            note: tab.note(island, run),
        }
    });
    let pictures: Vec<_> = pictures.collect();
    let (response, (places, layouts, pointed)) = canvas::show(ui, area, scale, |scene, room| {
        let places = islands::places(room, islands.len(), GAP);
        let layouts = islands::draw(scene, &places, &pictures, tab.crossed(shell.playing));
        (places, layouts, scene.pointed())
    });
    if let (true, Some(Name::Face(rank)), Some((step, ..))) =
        (name(response, "islands").clicked(), pointed, tab.census.answer())
    {
        actions.push(Request::Card(Place { step: *step, rank: rank as u32 }));
    }

    let to_screen = emath::TSTransform::new(area.min.to_vec2(), scale);
    let mut trial = None;
    for ((island, place), layout) in islands.iter().zip(places).zip(layouts) {
        let head = (to_screen * place.with_max_y(place.top() + HEAD)).shrink2(vec2(12.0, 5.0));
        let ui = &mut widgets::part_laid_out(ui, &island.name, head, Layout::right_to_left(Align::Center));
        widgets::compact(ui);
        if shell.past.is_none() {
            let pointed = menus::show(ui, tab, island, run, shell, actions);
            let dragged = handles::show(ui, island, &layout, to_screen, actions);
            trial = trial.or(dragged.or(pointed.map(Ok)).map(|rules| Trial { island: island.id(), rules }));
        }
        let (title, ink) = match shell.past {
            _ if island.id() != 0 => (capitalised(&island.name), theme::island(island.id())),
            Some(step) => (
                format!("The world of {}: {}", run.record().step_title(step).to_lowercase(), island.rules.name),
                theme::TEXT,
            ),
            None => ("The world".into(), theme::TEXT),
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(styled(title, theme::HEADING.coloured(ink))).truncate())
        });
    }
    actions.when(trial != tab.trial, WorldAction::Try(trial));
}

impl WorldTab {
    /// The players who were tried in the world on view, and how they did.
    fn foreseen(&self, island: &Island) -> Option<(&Census, &Outlook)> {
        let (census, outlook) = self.outlook.answer().filter(|_| self.is_new_to_them(island))?;
        (census.island.name == island.name && outlook.rules == self.rules_of(island)).then_some((census, outlook))
    }

    fn note(&self, island: &Island, run: &LiveRun) -> String {
        let step = run.record().experiment.method.step;
        let trial = self.trial.as_ref().filter(|trial| trial.island == island.id());
        if let Some(Err(fault)) = trial.map(|trial| &trial.rules) {
            return capitalised(&format!("{fault}."));
        }
        let Some(census) = self.census_of(island) else { return format!("Its players come with the next {step}.") };
        if let Some(change) = self.rules_of(island).news_since(&census.island.played()) {
            let forecast = self.foreseen(island).map_or(String::new(), |(_, Outlook { lines: [here, there], .. })| {
                let [here, there] = [here, there].map(|lines| measure(lines.round()));
                let before = if here == there { "as now".into() } else { format!("not {here}") };
                format!(" Today's players would clear {there} lines a game, {before}.")
            });
            return format!("{}.{forecast}", capitalised(&change));
        }
        let seasons = island.seasons.as_ref().map(|it| format!(" The season turns in {step} {}.", it.turns));
        census.key() + &seasons.unwrap_or_default()
    }
}
