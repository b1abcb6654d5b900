use super::Title;
use crate::{
    base::numbers::{brief, measure},
    diagram::Culling,
    scene::{Align2, Legend, Rect, Scale, Scene, Shape, pos2, range, theme, vec2},
};

const TITLE: &str = "The last generation's fitness, best first";

pub fn draw(scene: &mut Scene, room: Rect, Culling(players): &Culling) {
    let (title, area) = Title::new(scene, room, TITLE);
    title.draw(scene, area);
    let fates = [("dies", theme::ALERT.faded(0.75)), ("lives on, and has one child", theme::ACCENT)];
    let legend = Legend::new(scene, fates.into_iter().rev(), theme::QUIET_TEXT, area.size() * vec2(1.0, 0.4));
    legend.draw(scene, area, Align2::CENTER_BOTTOM);
    let plot = Rect::from_min_max(area.min + vec2(36.0, 0.0), area.max - vec2(0.0, legend.height() + 3.0));
    let (low, high) = range(players.iter().map(|(fitness, _)| *fitness));
    // The worst still gets a stub, so that every player can be seen.
    let up = Scale::new(low..=high.max(low + 1e-9), plot.bottom() - 6.0..=plot.top());
    for end in [low, high] {
        scene.annotate(
            room,
            pos2(plot.left() - 4.0, up.place(end)),
            Align2::RIGHT_CENTER,
            &brief(end),
            theme::FIGURE.sized(10.0),
        );
    }
    let pitch = plot.width() / players.len() as f32;
    let mut tiles = Vec::new();
    for (index, &(fitness, lives)) in players.iter().enumerate() {
        let column = Rect::from_min_size(plot.min + vec2(pitch * index as f32, 0.0), vec2(pitch, plot.height()));
        let (fate, colour) = fates[usize::from(lives)];
        tiles.push((column.with_min_y(up.place(fitness)).shrink2(vec2(pitch * 0.12, 0.0)), colour));
        scene.tip(column, || format!("fitness {}: {fate}", measure(fitness)));
    }
    scene.shapes.push(Shape::Tiles(tiles));
}
