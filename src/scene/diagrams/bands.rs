use std::collections::BTreeSet;

use super::Title;
use crate::{
    diagram::{Band, Bands},
    scene::{Rect, Scene, Shape, pos2, theme},
};

pub fn draw(scene: &mut Scene, room: Rect, Bands { title, columns, details }: &Bands) {
    let (title, area) = Title::new(scene, room, title);
    title.draw(scene, area);
    // A lone column is stretched across the whole width.
    let columns: Vec<&Vec<Band>> = columns.iter().chain(columns.first().filter(|_| columns.len() == 1)).collect();
    let x = |column: usize| emath::lerp(area.left()..=area.right(), column as f32 / (columns.len() - 1) as f32);
    let totals: Vec<f32> = columns.iter().map(|bands| bands.iter().map(|band| band.size).sum()).collect();

    let groups: BTreeSet<u64> = columns.iter().copied().flatten().map(|band| band.group).collect();
    let mut floors = vec![area.bottom(); columns.len()];
    for group in groups {
        let mut pairs = Vec::new();
        for (column, floor) in floors.iter_mut().enumerate() {
            let bands = columns[column];
            let size = bands.binary_search_by_key(&group, |band| band.group).map_or(0.0, |index| bands[index].size);
            let ceiling = *floor - area.height() * size / totals[column];
            pairs.push((pos2(x(column), ceiling), pos2(x(column), std::mem::replace(floor, ceiling))));
        }
        let alive = |(ceiling, floor): &(emath::Pos2, emath::Pos2)| ceiling.y < floor.y;
        let (Some(first), Some(last)) = (pairs.iter().position(alive), pairs.iter().rposition(alive)) else { continue };
        let pairs = pairs[first.saturating_sub(1)..(last + 2).min(pairs.len())].to_vec();

        let reach = area.width() / (columns.len() - 1) as f32 / 2.0;
        let hovered = pairs
            .iter()
            .any(|&(top, bottom)| scene.hovers(Rect::from_two_pos(top, bottom).expand2((reach, 0.0).into())));
        if hovered {
            let detail = details.iter().find(|(known, _)| *known == group);
            scene.tip = Some(detail.map_or("died out".into(), |(_, detail)| detail.clone()));
        }
        let colour = theme::PIECES[(group.wrapping_sub(1) % theme::PIECES.len() as u64) as usize];
        scene.shapes.push(Shape::Band { pairs, fill: theme::PANEL.towards(colour, if hovered { 0.9 } else { 0.4 }) });
    }
}
