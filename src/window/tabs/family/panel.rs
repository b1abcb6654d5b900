//! The Family tab: the tree, and under it the weights along the champion's line.

use egui::{Response, Sense, Ui, Vec2, vec2};

use super::{
    FamilyAction, FamilyTab, mutations,
    picture::{Sheet, fitness_range},
};
use crate::{
    base::numbers::{brief, count, measure},
    lab::{
        TrainerStatus,
        lineage::{Place, WeightHistory},
    },
    scene::{Align2, Pos2, Rect, Scene, Stroke, Theme, pos2, theme},
    view::tree::{TreeLayout, Viewport, draw_badge},
    window::{
        shell::{Actions, Pick},
        toolkit::{
            canvas, controls,
            style::styled,
            widgets::{self, link, primary, quiet},
        },
    },
};

/// The closest zoom: this many generations across, and this many individuals down.
const FEWEST_STEPS: f64 = 4.0;
const FEWEST_INDIVIDUALS: f64 = 16.0;

pub fn show(ui: &mut Ui, family: &FamilyTab, run: &TrainerStatus, past: Option<u64>, actions: &mut Actions) {
    let fitness = fitness_range(run);
    let title = if fitness.is_none() {
        "Family tree"
    } else if has_population(run) {
        "Generations"
    } else {
        "Past leaders"
    };
    widgets::header(ui, title, |ui| toolbar(ui, family, run, fitness.is_none(), actions));
    let area = ui.available_rect_before_wrap();
    if run.lineage.tree.steps().is_none() {
        quiet(ui, format!("The history begins with the next {} that is trained.", run.record.experiment.method.step));
        return;
    }
    let sheet = Sheet {
        size: area.size(),
        pixels_per_point: ui.pixels_per_point(),
        palette: Theme::current().palette.fingerprint(),
    };
    actions.when(family.sheet != Some(sheet), FamilyAction::Resize(sheet));
    let (room, below) = sheet.rooms(family.weights().is_some());
    let layout = TreeLayout { tree: &run.lineage.tree, room, viewport: family.viewport(run), fitness };
    let response = controls::name(ui.allocate_rect(area, Sense::click_and_drag()), "tree");
    if let Some(picture) = family.picture.answer() {
        // Until the next picture comes, the last is stretched to where its parts now belong.
        let corner = area.min.to_vec2();
        let stretched = layout.area_of(picture.viewport);
        canvas::image(
            ui,
            &picture.image,
            sheet.size,
            room.expand(6.0),
            stretched.expand(6.0).translate(corner),
            room.expand(6.0).translate(corner),
        );
        let moved = Rect::from_x_y_ranges(stretched.x_range(), below.y_range());
        canvas::image(ui, &picture.image, sheet.size, below, moved.translate(corner), below.translate(corner));
    }
    let pointed = canvas::paint(ui, &response, 1.0, |scene, _| {
        draw_marks(scene, &layout, below, family, past);
        layout.draw_discoverers(scene, &run.record, u64::MAX);
        let on_weights = family.weights().and_then(|weights| describe_weights(scene, &layout, below, weights, family));
        on_weights.or_else(|| describe_individual(scene, &layout, run))
    });
    actions.when(response.clicked(), FamilyAction::Choose(pointed));
    if let Some(place) = pointed.filter(|_| response.double_clicked()) {
        actions.push(Pick::Place(place));
    }
    if let Some(viewport) = zoomed(ui, &response, &layout, run) {
        actions.push(FamilyAction::Zoom(
            Some(viewport).filter(|viewport| *viewport != Viewport::whole(run.record.progress.step)),
        ));
    }
}

fn has_population(run: &TrainerStatus) -> bool {
    run.lineage.tree.generations().next_back().is_some_and(|generation| generation.size > 1)
}

/// From the right.
fn toolbar(ui: &mut Ui, family: &FamilyTab, run: &TrainerStatus, has_descent: bool, actions: &mut Actions) {
    widgets::compact(ui);
    if family.zoom.is_some() {
        actions.when(link(ui, "show all", theme::ACCENT).clicked(), FamilyAction::Zoom(None));
    }
    let note = match family.chosen {
        Some(place) => {
            actions.when(ui.add(primary("Watch this one")).clicked(), Pick::Place(place));
            describe(run, place).replace('\n', " · ")
        }
        None if has_descent => {
            "a dot is a player, a colour is a family, the thick line leads to the champion · scroll to zoom".into()
        }
        None if has_population(run) => {
            "a dot is a player, as high as its fitness; this learner's players have no parents".into()
        }
        None => "a dot is the player after one step, as high as its result".into(),
    };
    ui.label(styled(theme::QUIET_TEXT.fit(&note, ui.available_width() - 110.0), theme::QUIET_TEXT));
}

fn describe(run: &TrainerStatus, place: Place) -> String {
    let tree = &run.lineage.tree;
    let title = format!("{}\n{}", run.record.identity(tree, place).name, run.record.rank_title(place.step, place.rank));
    let Some(node) = tree.node(place) else { return title };
    let origin = match node.changed {
        _ if node.survivor => {
            format!("\nborn in {}", run.record.step_title(tree.birthplace(place).step).to_lowercase())
        }
        _ if node.parent.is_none() => String::new(),
        0 => "\na copy of its parent".into(),
        1 => "\n1 weight changed".into(),
        changed => format!("\n{} weights changed", count(changed.into())),
    };
    format!("{title}\n{} {}{origin}", run.record.experiment.method.measure, measure(node.fitness))
}

fn draw_marks(scene: &mut Scene, layout: &TreeLayout, below: Rect, family: &FamilyTab, past: Option<u64>) {
    let room = layout.room;
    if family.weights().is_some() {
        scene.text(pos2(0.0, below.top() - 13.0), Align2::LEFT_CENTER, "Weights along the thick line", theme::HEADING);
        scene.text(
            below.right_top() - vec2(0.0, 13.0),
            Align2::RIGHT_CENTER,
            "a row is a weight, a tick is a change",
            theme::QUIET_TEXT,
        );
    }
    if let Some((low, high)) = layout.fitness.filter(|_| layout.viewport.shares == (0.0, 1.0)) {
        for (value, share) in [(high, 0.03), (low, 0.97)] {
            scene.text(
                room.lerp_inside(vec2(0.0, share)) - vec2(8.0, 0.0),
                Align2::RIGHT_CENTER,
                brief(value),
                theme::FIGURE,
            );
        }
    }
    scene.clipped(room.union(below).expand(10.0), |scene| {
        if let Some(x) = past.map(|step| layout.x(step as f64)) {
            scene.dashes(pos2(x, room.top()), pos2(x, below.bottom()), Stroke::new(1.0, theme::TEXT.faded(0.7)));
        }
    });
    scene.clipped(room.expand(10.0), |scene| {
        family.chosen.into_iter().for_each(|place| layout.draw_choice(scene, place, theme::ACCENT));
        for (mutation, number) in family.mutations.answer().into_iter().flatten().zip(1..=mutations::MOST_LISTED) {
            // A discoverer's face stands where it was born.
            let is_discoverer =
                layout.tree.chief_milestone(mutation.place.step).is_some_and(|it| it.discovery.is_some());
            let shift = if is_discoverer { vec2(-18.0, 18.0) } else { Vec2::ZERO };
            layout.position(mutation.place).into_iter().for_each(|at| draw_badge(scene, at + shift, number));
        }
    });
}

fn describe_individual(scene: &mut Scene, layout: &TreeLayout, run: &TrainerStatus) -> Option<Place> {
    let place = layout.nearest(scene.pointer().filter(|&pointer| layout.room.expand(6.0).contains(pointer))?)?;
    scene.clipped(layout.room.expand(10.0), |scene| layout.draw_choice(scene, place, theme::TEXT));
    scene.tip = Some(describe(run, place) + "\nDouble-click to watch it.");
    Some(place)
}

/// Returns the ancestor under the pointer.
fn describe_weights(
    scene: &mut Scene,
    layout: &TreeLayout,
    room: Rect,
    weights: &WeightHistory,
    family: &FamilyTab,
) -> Option<Place> {
    let pointer: Pos2 = scene.pointer().filter(|&pointer| room.contains(pointer))?;
    let step = layout.step_at(pointer.x);
    let (born, genes) = weights.columns.iter().rfind(|(born, _)| *born as f64 <= step)?;
    let row = (((pointer.y - room.top()) / room.height() * genes.len() as f32) as usize).min(genes.len() - 1);
    let place = family
        .line
        .answer()?
        .descent
        .ancestors
        .iter()
        .map(|ancestor| ancestor.place)
        .find(|place| place.step == *born)?;
    scene.clipped(layout.room.expand(10.0), |scene| layout.draw_choice(scene, place, theme::TEXT));
    scene.tip = Some(format!(
        "{}: {:+.3}\nin the ancestor born in generation {}\nDouble-click to watch it.",
        weights.names[row],
        genes[row],
        count(*born)
    ));
    Some(place)
}

/// The wheel zooms about the pointer, and dragging pans. The height is zoomed too once births would crowd it.
fn zoomed(ui: &Ui, response: &Response, layout: &TreeLayout, run: &TrainerStatus) -> Option<Viewport> {
    let pointer = response.hover_pos()? - response.rect.min.to_vec2();
    let factor = (-f64::from(ui.input(|input| input.smooth_scroll_delta.y)) / 250.0).exp();
    let drag = response.drag_delta() / layout.room.size();
    if factor == 1.0 && drag == vec2(0.0, 0.0) {
        return None;
    }
    let anchor = (pointer - layout.room.min) / layout.room.size();
    let moved = |(low, high): (f64, f64), span: f64, anchor: f32, drag: f32, end: f64| {
        let span = span.min(end);
        let start = (low + (high - low - span) * f64::from(anchor.clamp(0.0, 1.0)) - f64::from(drag) * span)
            .clamp(0.0, end - span);
        (start, start + span)
    };
    let Viewport { steps, shares } = layout.viewport;
    let size = f64::from(run.lineage.tree.generations().next_back()?.size);
    let across = steps.1 - steps.0;
    let down = shares.1 - shares.0;
    // Zooming in takes the generations first, and zooming out takes the height first.
    let by_height =
        if factor < 1.0 { across <= FEWEST_STEPS * 3.0 && down * size > FEWEST_INDIVIDUALS } else { down < 1.0 };
    let (across, down) = if by_height {
        (across, (down * factor).max(FEWEST_INDIVIDUALS / size))
    } else {
        ((across * factor).max(FEWEST_STEPS), down)
    };
    let end = Viewport::whole(run.record.progress.step).steps.1;
    Some(Viewport {
        steps: moved(steps, across, anchor.x, drag.x, end),
        shares: moved(shares, down, anchor.y, drag.y, 1.0),
    })
}
