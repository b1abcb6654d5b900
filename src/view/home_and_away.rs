//! The table of how each island's player does on every island.

use crate::{
    base::{names::capitalised, numbers::brief},
    lab::HomeAndAway,
    scene::{Align2, Paragraph, Rect, Scene, face::Face, split, theme, vec2},
};

const LINE: f32 = 17.0;
const LARGEST_CELL: f32 = 84.0;

/// A row for each player and a column for each world, and then what they come to in words.
pub fn draw(scene: &mut Scene, room: Rect, table: &HomeAndAway) {
    let count = table.0.len();
    let words = Paragraph::fitting(scene, &table.sentences().join(" "), theme::BODY, room.size() * vec2(1.0, 0.4));
    let high = room.height() - LINE - words.as_ref().map_or(0.0, |words| words.size().y + 8.0);
    let (head, rest) = room.split_top_bottom_at_y(room.top() + LINE);
    let body = rest.with_max_y(rest.top() + high.min(LARGEST_CELL * count as f32));
    let across = |line: Rect| split(line, true, 3.0, &vec![1.0; count + 1]);
    for (traveller, place) in table.0.iter().zip(&across(head)[1..]) {
        let name = capitalised(&traveller.home.name);
        let style = theme::QUIET_TEXT.coloured(theme::island(traveller.home.id()));
        scene.label_any(
            *place,
            Align2::CENTER_CENTER,
            [format!("on {name}"), name.clone(), name.chars().take(2).collect()],
            style,
        );
    }
    for (row, (traveller, line)) in table.0.iter().zip(split(body, false, 3.0, &vec![1.0; count])).enumerate() {
        let cells = across(line);
        let name = capitalised(&traveller.home.name);
        let (face, below) = cells[0].split_top_bottom_at_y(line.bottom() - LINE.min(line.height() * 0.4));
        Face::of(traveller.looks()).draw(scene, face.shrink(2.0));
        let style = theme::QUIET_TEXT.sized(11.0).coloured(theme::island(traveller.home.id()));
        scene.label_any(
            below,
            Align2::CENTER_CENTER,
            [format!("from {name}"), name.clone(), name.chars().take(2).collect()],
            style,
        );
        scene.tip(cells[0], || {
            [traveller.identity.name.clone()]
                .into_iter()
                .chain(traveller.looks().profile.says())
                .collect::<Vec<_>>()
                .join("\n")
        });
        for (column, cell) in cells[1..].iter().enumerate() {
            let lines = traveller.mean_lines(column);
            let best = table.0.iter().map(|other| other.mean_lines(column)).fold(0.0, f64::max);
            let fill = if lines < best {
                theme::NEGATIVE.faded(0.4 * (1.0 - lines / best) as f32 + 0.05)
            } else {
                theme::POSITIVE.faded(0.35)
            };
            scene.fill(*cell, 6.0, fill);
            scene.label(
                cell.shrink(2.0),
                Align2::CENTER_CENTER,
                &brief(lines.round()),
                theme::FIGURE.sized(18.0).coloured(theme::TEXT),
            );
            scene.tip(*cell, || {
                let place = if column == row {
                    "at home".into()
                } else {
                    format!("on {}", capitalised(&table.0[column].home.name))
                };
                format!(
                    "{} clears {lines:.1} lines a game {place},\nover {} fresh games.",
                    traveller.identity.name,
                    HomeAndAway::GAMES
                )
            });
        }
    }
    words.into_iter().for_each(|words| _ = words.draw(scene, room.with_min_y(body.bottom() + 8.0), Align2::LEFT_TOP));
}
