//! The fitness landscape, small in a corner or large on the stage.

use egui::{Ui, vec2};

use super::{FamilyAction, landscape::LandscapeView};
use crate::{
    base::{
        Seed,
        numbers::{brief, count, spread},
    },
    lab::landscape::{Directions, Landscape},
    player::SavedPlayer,
    scene::{Align2, Name, Rect, Scene, Shape, Vec2, theme},
    view::landscape,
    window::{
        shell::{Actions, NamedPlayer, Pick},
        toolkit::{
            canvas,
            widgets::{self, entry, link, menu, quiet},
        },
    },
};

const MOST_WEIGHTS_LISTED: usize = 200;

pub fn show(ui: &mut Ui, view: &LandscapeView, large: bool, actions: &mut Actions) {
    let map = view.map.answer();
    widgets::header(ui, "Fitness landscape", |ui| {
        ui.spacing_mut().button_padding = vec2(9.0, 3.0);
        let text = if large { "back to the tree" } else { "enlarge" };
        actions.when(link(ui, text, theme::ACCENT).clicked(), FamilyAction::Enlarge(!large));
        map.filter(|_| large).into_iter().for_each(|(_, map)| axes(ui, view.directions, map, actions));
    });
    let Some((step, map)) = map else { return drop(quiet(ui, "Playing…")) };
    let clicked = canvas::clickable(ui, ui.available_rect_before_wrap(), 1.0, "landscape", |scene, room| {
        let area = if large {
            Rect::from_min_size(room.min, Vec2::splat(room.height()).min(room.size() * vec2(0.62, 1.0)))
        } else {
            room
        };
        if large {
            draw_key(scene, room.with_min_x(area.right() + 22.0), map, *step, view);
        }
        landscape::draw(scene, area, map, view.overlay())
    });
    if let Some(Name::Point(point)) = clicked {
        let name = "A player on the landscape".to_owned();
        let saved = SavedPlayer::new(
            name.clone(),
            map.plane.centre.rules.clone(),
            map.plane.player_at(Landscape::place(point)),
        );
        actions.push(Pick::Player(NamedPlayer { name, saved }, Seed::fresh()));
    }
}

/// From the right.
fn axes(ui: &mut Ui, directions: Directions, map: &Landscape, actions: &mut Actions) {
    let centre = &map.plane.centre;
    let chosen = if let Directions::Genes(genes) = directions { Some(genes) } else { None };
    for (axis, title) in [(1, "Up"), (0, "Across")] {
        menu(ui, title, |ui| {
            let main = entry(ui, "The population's main directions", chosen.is_none());
            actions.when(main, FamilyAction::Directions(Directions::Main));
            let names = centre.player.gene_names(&centre.rules);
            for gene in spread(names.len(), MOST_WEIGHTS_LISTED) {
                let text = format!("{}: {:+.2}", names[gene], centre.player.genes()[gene]);
                if entry(ui, text, chosen.is_some_and(|genes| genes[axis] == gene)) {
                    let mut genes = chosen.unwrap_or(map.plane.largest_genes());
                    genes[1 - axis] = if genes[1 - axis] == gene { genes[axis] } else { genes[1 - axis] };
                    genes[axis] = gene;
                    actions.push(FamilyAction::Directions(Directions::Genes(genes)));
                }
            }
        });
    }
}

fn draw_key(scene: &mut Scene, room: Rect, map: &Landscape, step: u64, view: &LandscapeView) {
    let (low, high) = landscape::fitness_span(map);
    let bar = Rect::from_min_size(room.min + vec2(0.0, 20.0), vec2(room.width().min(220.0), 12.0));
    let part = |index: u8| Rect::from_min_max(bar.lerp_inside(vec2(f32::from(index) / 32.0, 0.0)), bar.max);
    scene.shapes.push(Shape::Tiles((0..32).map(|index| (part(index), theme::heat(f64::from(index) / 31.0))).collect()));
    scene.text(room.min, Align2::LEFT_TOP, "FITNESS", theme::CAPTION);
    scene.text(bar.left_bottom() + vec2(0.0, 3.0), Align2::LEFT_TOP, brief(low), theme::FIGURE);
    scene.text(bar.right_bottom() + vec2(0.0, 3.0), Align2::RIGHT_TOP, brief(high), theme::FIGURE);
    let [across, up] = &map.plane.names;
    let mut lines = vec![
        (format!("{} players, each really played", count(map.points().count() as u64)), theme::TEXT),
        (format!("The middle is the leader of generation {}", count(step)), theme::QUIET),
        (format!("Across: {across}"), theme::QUIET),
        (format!("Up: {up}"), theme::QUIET),
        (format!("Weights change by {:.2} to the edge", map.plane.radius), theme::QUIET),
        (String::new(), theme::QUIET),
        ("Dots: the population now".into(), theme::TEXT),
        ("Line: the leaders so far".into(), theme::TEXT),
        ("Each is drawn at its nearest point".into(), theme::QUIET),
        ("Orange dot: the leader now".into(), theme::NEGATIVE),
    ];
    if view.overlay().is_some_and(|it| it.reach.is_some_and(|reach| reach > 0.0)) {
        lines.push(("Ring: the reach of 9 mutations in 10".into(), theme::NEGATIVE));
    }
    for ((text, ink), line) in lines.into_iter().zip(0u8..) {
        let style = theme::QUIET_TEXT.coloured(ink);
        scene.text(
            bar.left_bottom() + vec2(0.0, 34.0 + 19.0 * f32::from(line)),
            Align2::LEFT_TOP,
            style.fit(&text, room.width()),
            style,
        );
    }
}
