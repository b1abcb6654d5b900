//! A player's card: its face, its habits beside its parent's, and what was new at its birth.

use crate::{
    base::{names::capitalised, numbers::counted},
    behaviour::{Example, HABITS},
    game::Rules,
    lab::{Contrast, Description, Relation},
    scene::{
        Align2, Font, Name, Rect, Scene, StillWell, Stroke, Style, Vec2,
        face::{Face, Mood},
        pos2, split, theme, vec2,
    },
};

/// Of a card that is a picture of its own.
pub const SIZE: Vec2 = vec2(640.0, 360.0);

const ROW: f32 = 16.0;
const HABITS_HEIGHT: f32 = (HABITS.len() + 1) as f32 * ROW;
const NEWS_HEIGHT: f32 = 34.0;
const LARGEST_CELL: f32 = 20.0;
const EXAMPLE_HEIGHT: f32 = 104.0;

/// In one column. Returns the room that is left under it.
pub fn draw(scene: &mut Scene, room: Rect, description: &Description, mood: Mood) -> Rect {
    let size = (room.width() * 0.3).min(room.height() * 0.17);
    let (head, rest) = room.split_top_bottom_at_y(room.top() + size);
    draw_face(scene, head.with_max_x(head.left() + size), description, mood);
    draw_name(scene, head.with_min_x(head.left() + size + 10.0), description, 19.0);
    let (habits, rest) = rest.with_min_y(rest.top() + 8.0).split_top_bottom_at_y(rest.top() + 8.0 + HABITS_HEIGHT);
    if rest.height() < 0.0 {
        return Rect::NOTHING;
    }
    draw_habits(scene, habits, description);
    let Some(contrast) = description.contrast.as_ref().filter(|_| rest.height() >= NEWS_HEIGHT + 6.0) else {
        return rest;
    };
    let rest = rest.with_min_y(rest.top() + 6.0);
    let needed = NEWS_HEIGHT + if contrast.example.is_some() { EXAMPLE_HEIGHT } else { 0.0 };
    let (news, rest) = rest.split_top_bottom_at_y((rest.top() + needed).min(rest.bottom()));
    draw_contrast(scene, news, description, contrast);
    rest.with_min_y(rest.top() + 6.0)
}

/// As a picture by itself, in a wide room.
pub fn draw_alone(scene: &mut Scene, room: Rect, description: &Description) {
    scene.fill(room, 14.0, theme::PANEL);
    let columns = split(room.shrink(22.0), true, 26.0, &[0.4, 0.6]);
    let (face, name) = columns[0].split_top_bottom_at_y(columns[0].bottom() - 82.0);
    draw_face(scene, face.shrink(10.0), description, Mood::Calm);
    draw_name(scene, name, description, 26.0);
    let (habits, rest) = columns[1].split_top_bottom_at_y(columns[1].top() + HABITS_HEIGHT * 1.15);
    draw_habits(scene, habits, description);
    let rest = rest.with_min_y(rest.top() + 8.0);
    match &description.contrast {
        Some(contrast) => draw_contrast(scene, rest, description, contrast),
        None => {
            _ = scene.paragraph(
                rest,
                Align2::LEFT_TOP,
                &description.habits.profile().says().join(" "),
                theme::BODY.sized(15.0),
            )
        }
    }
}

fn draw_face(scene: &mut Scene, room: Rect, description: &Description, mood: Mood) {
    let square = Face { mood, ..Face::of(description.looks()) }.draw(scene, room);
    scene.name(Name::Face(0), square);
}

fn draw_name(scene: &mut Scene, room: Rect, Description { identity, origin, .. }: &Description, size: f32) {
    let style = Style::new(Font::Bold, size, theme::family(identity.family));
    let name = scene.title(room.with_max_y(room.top() + size + 6.0), Align2::LEFT_BOTTOM, &identity.name, style);
    let mut rest = room.with_min_y(name.bottom() + 6.0);
    for line in origin {
        rest.min.y = scene
            .paragraph(rest, Align2::LEFT_TOP, line, theme::QUIET_TEXT)
            .map_or(rest.top(), |line| line.bottom() + 4.0);
    }
}

/// A bar for each, from the middle, which is chance. Its name is that of the side on which the player is.
fn draw_habits(scene: &mut Scene, room: Rect, Description { habits, contrast, identity, .. }: &Description) {
    let rows = split(room, false, 0.0, &[1.0; HABITS.len() + 1]);
    let bars_from = room.right() - (room.width() * 0.36).max(60.0);
    for (habit, &row) in HABITS.iter().zip(&rows) {
        let own = habits.habit(habit.feature);
        let side = own.filter(|own| *own != 0.0).unwrap_or(habit.good_side).signum();
        let (name, bar) = row.split_left_right_at_x(bars_from);
        let ink = if own.is_some_and(|own| own != 0.0) { theme::TEXT } else { theme::QUIET };
        let words = capitalised(habit.way(side));
        let wordings = [&*words, words.trim_end_matches(" for a long bar")];
        scene.label_any(
            name.with_max_x(name.right() - 6.0),
            Align2::LEFT_CENTER,
            wordings,
            theme::QUIET_TEXT.coloured(ink),
        );
        let track = Rect::from_center_size(bar.center(), vec2(bar.width(), 6.0));
        let x = |value: f32| track.center().x + value * side * track.width() / 2.0;
        scene.fill(track, 3.0, theme::LINE);
        scene.fill(track.with_min_x(x(0.0)).with_max_x(x(own.unwrap_or(0.0))), 3.0, theme::family(identity.family));
        let other = contrast.as_ref().and_then(|other| other.habits.habit(habit.feature));
        if let Some(x) = other.map(x) {
            scene.line([pos2(x, track.top() - 3.0), pos2(x, track.bottom() + 3.0)], Stroke::new(1.5, theme::TEXT));
        }
        scene.tip(row, || match own {
            Some(own) => format!(
                "{words}: {:+.2} in {}.\n+1 is always, 0 is by chance, -1 is never.",
                own * side + 0.0,
                counted(habits.positions() as u64, "position")
            ),
            None => "Too few positions test this.".into(),
        });
    }
    let (key, ends) = rows[HABITS.len()].split_left_right_at_x(bars_from);
    let small = theme::QUIET_TEXT.sized(10.0);
    if let Some(other) = contrast {
        scene.label(
            key.with_max_x(key.right() - 8.0),
            Align2::LEFT_CENTER,
            &format!("thin mark: {}", other.identity.first_name()),
            small,
        );
    }
    let (never, always) = ends.split_left_right_at_fraction(0.44);
    scene.label(never.with_max_x(never.right() - 3.0), Align2::LEFT_CENTER, "never", small);
    scene.label(always, Align2::RIGHT_CENTER, "always", small);
}

fn draw_contrast(scene: &mut Scene, room: Rect, description: &Description, contrast: &Contrast) {
    let other = &contrast.identity;
    let heading = match contrast.relation {
        Relation::Parent if contrast.example.is_none() => "BESIDE ITS PARENT".into(),
        Relation::Parent => "NEW AT ITS BIRTH".into(),
        Relation::LastDiscoverer => format!("NEW SINCE {}", other.name.to_uppercase()),
        Relation::Stranger => format!("BESIDE {}", other.name.to_uppercase()),
    };
    let (words, below) = room.split_top_bottom_at_y(room.top() + NEWS_HEIGHT);
    scene.label(
        words.with_max_y(words.top() + 13.0),
        Align2::LEFT_TOP,
        &heading,
        theme::CAPTION.sized(10.0).coloured(theme::GOAL),
    );
    scene.label(words.with_min_y(words.top() + 15.0), Align2::LEFT_TOP, &contrast.news, theme::BODY);
    if let Some(example) = contrast.example.as_ref().filter(|_| below.height() >= 50.0) {
        let first = if contrast.relation == Relation::Parent { "its parent" } else { other.first_name() };
        draw_example(scene, below, &description.rules, example, [first, description.identity.first_name()]);
    }
}

/// Two moves in one position, side by side, with the cells lit in which they differ.
fn draw_example(
    scene: &mut Scene,
    room: Rect,
    rules: &Rules,
    Example { well, poses, lit }: &Example,
    names: [&str; 2],
) {
    let still = StillWell::new(rules, well, *poses);
    for (who, place) in split(room, true, 10.0, &[1.0; 2]).into_iter().enumerate() {
        let height = (place.height() - ROW).min(LARGEST_CELL * still.size().y);
        let grid = still.fit(place.with_max_y(place.top() + height), Align2::CENTER_TOP);
        still.draw(scene, &grid, poses[who], 1.0);
        grid.light(scene, &lit[who], theme::TEXT);
        let caption = Rect::from_center_size(
            grid.rect.center_bottom() + vec2(0.0, 3.0 + ROW / 2.0),
            Vec2::new(place.width(), ROW - 2.0),
        );
        scene.label(caption, Align2::CENTER_CENTER, names[who], theme::QUIET_TEXT.sized(11.0));
    }
}
