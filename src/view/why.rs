//! Two moves side by side, and each input's share of the difference between their values.

use std::ops::RangeInclusive;

use super::{
    About, View,
    shot::{Cast, Field, Moment, Notes, Shot},
};
use crate::{
    base::{
        Error, Result, Stop,
        names::{self, Choice},
        numbers::{brief, measure},
    },
    diagram::Diagram,
    features::Afterstate,
    game::Move,
    play::{MoveExplanation, Playback, reviewer},
    player::{Candidate, Player, Reason, pictures, sort_best_first},
    scene::{Align2, Colour, Font, Name, Rect, Scale, Scene, Stroke, Style, diagrams, pos2, split, theme, vec2},
};

const NAMES: [&str; 2] = ["A", "B"];
const INKS: [Colour; 2] = [theme::POSITIVE, theme::NEGATIVE];
const ROW: f32 = 21.0;
const MOST_REASONS: usize = 12;
/// Late enough for there to be a stack.
const MOVES_TO_EXPLAIN: RangeInclusive<u64> = 6..=24;

/// The move that follows `from` pieces, or else a clear one. A replay's is weighed by a strong player.
pub struct WhyView(MoveExplanation);

impl View for WhyView {
    fn about() -> About {
        About {
            text: "One move beside the next best, and each input's share of the difference",
            fields: &[Field::Of, Field::Games, Field::Labels, Field::From],
            small_print: true,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let [actor] = &mut cast.actors(shot, stop)?.0[..] else {
            return Err(Error::input("this view is of one player or replay"));
        };
        let playback = &mut actor.playback;
        let player;
        (notes.heading, player) = match playback.player() {
            Some(player) => ("Why this move?".into(), player.clone()),
            None => {
                reviewer(&playback.rules).map(|(name, player)| (format!("What {name} makes of this move"), player))?
            }
        };
        let from = shot.from.map_or_else(|| clearest_move(playback.clone(), &*player, stop), Ok)?;
        playback.skip_to(from, stop)?;
        let (game, made) = playback.decision().ok_or_else(|| Error::input("this game has no move"))?;
        let why = MoveExplanation::new(&*player, &playback.rules, game, made, [None; 2]);
        player.fault().map(|()| Self(why))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        draw(scene, room, &self.0, false);
    }
}

/// Of the game's first moves, the one at which the best is furthest ahead of the next best.
fn clearest_move(mut playback: Playback, player: &dyn Player, stop: &Stop) -> Result<u64> {
    let mut clearest = (0.0, 0);
    for piece in MOVES_TO_EXPLAIN {
        playback.skip_to(piece, stop)?;
        let Some((game, _)) = playback.decision().filter(|_| !playback.is_over()) else { break };
        let mut candidates = player.explain(&playback.rules, game);
        sort_best_first(&mut candidates);
        if let [best, next, ..] = candidates[..]
            && (clearest.0..f32::MAX).contains(&(best.value - next.value))
        {
            clearest = (best.value - next.value, piece);
        }
    }
    Ok(clearest.1)
}

/// Lists every move at the left if `with_list`.
pub fn draw(scene: &mut Scene, room: Rect, why: &MoveExplanation, with_list: bool) {
    let list_width = if with_list { (room.width() * 0.27).clamp(190.0, 340.0) } else { 0.0 };
    let (list, rest) = room.split_left_right_at_x(room.left() + list_width);
    let rest = rest.with_min_x(rest.left() + if with_list { 14.0 } else { 0.0 });
    let rest = match why.missed {
        Some(pose) => {
            let words = format!(
                "Its best move was out of reach: its hands cannot get the piece to column {} in time",
                pose.column
            );
            scene.label_any(
                rest,
                Align2::LEFT_TOP,
                [&words, "Its best was out of reach"],
                theme::HEADING.coloured(theme::GOAL),
            );
            rest.with_min_y(rest.top() + ROW + 4.0)
        }
        None => rest,
    };
    let is_wide = rest.aspect_ratio() > if with_list { 1.0 } else { 1.5 };
    let parts = split(rest, is_wide, 14.0, &[0.44, 0.56]);
    let has_network = with_list && why.difference != Diagram::Nothing;
    let (reasons, network) = parts[1].split_top_bottom_at_fraction(if has_network { 0.54 } else { 1.0 });
    let pointed = draw_reasons(scene, reasons, why, with_list);
    diagrams::draw(scene, network.with_min_y(network.top() + 6.0), &why.difference);

    let (wells, foot) = parts[0].split_top_bottom_at_y(parts[0].bottom() - if with_list { 52.0 } else { 0.0 });
    let shares = if why.has_rival() { &[1.0, 1.0][..] } else { &[1.0] };
    for (side, place) in split(wells, true, 10.0, shares).into_iter().enumerate() {
        draw_move(scene, place, why, side, pointed.as_ref());
    }
    let hint = "Point at an input to see what it counts.";
    let words = pointed.map_or(hint.into(), |reason| format!("{}: {}", names::title(&reason.label), reason.about));
    if with_list {
        scene.paragraph(foot, Align2::LEFT_CENTER, &words, theme::QUIET_TEXT);
        draw_list(scene, list, why);
    }
}

fn describe(why: &MoveExplanation, choice: Move) -> String {
    match choice {
        Move::Press(key) => key.name().into(),
        Move::Place(placement) => {
            let pose = placement.pose;
            let letter = why.rules.piece(pose.piece).letter;
            format!("{letter} turn {} col {}", pose.rotation, pose.column)
        }
    }
}

fn draw_move(scene: &mut Scene, room: Rect, why: &MoveExplanation, side: usize, pointed: Option<&Reason>) {
    let MoveExplanation { rules, game, pair, .. } = why;
    let Candidate { choice, value } = pair[side];
    let pose = match choice {
        Move::Place(placement) => placement.pose,
        Move::Press(key) => game.falling.pressed(rules, &game.well, key).unwrap_or(game.falling).pose,
    };
    let highest = pair.iter().map(|it| usize::from(it.choice.pose(game).row) + 4).fold(0, usize::max);
    let rows = pictures::rows_to_show(rules, &game.well).max(highest.min(game.well.height() + 4));
    let mut picture = pictures::well("", &game.well, rows).with_piece(rules, pose.piece, "", rules.cells(pose));
    if let Some(missed) = why.missed.filter(|_| side == 0) {
        picture = picture.with("out of reach", rules.cells(missed));
    }
    if let Some((feature, column)) = pointed.and_then(|reason| reason.feature) {
        picture = picture.with("", feature.cells(column, rules, pose, &Afterstate::new(rules, &game.well, pose)));
    }
    let cell = ((room.size() - vec2(4.0, 44.0)) / vec2(rules.width.into(), rows as f32)).min_elem().min(26.0);
    let area = Rect::from_center_size(room.center(), vec2(room.width(), cell * rows as f32 + 44.0));
    let played = if choice == why.made {
        "played"
    } else if choice == why.candidates[0].choice {
        "its best"
    } else {
        "other"
    };
    let title = format!("{}: {}", NAMES[side], if let Move::Press(key) = choice { key.name() } else { played });
    scene.name(Name::Well(side), area);
    scene.label_any(area, Align2::CENTER_TOP, [&title, NAMES[side]], theme::HEADING.coloured(INKS[side]));
    diagrams::draw(scene, area.shrink2(vec2(2.0, 20.0)), &Diagram::Well(picture));
    let value = measure(value.into());
    scene.label_any(
        area,
        Align2::CENTER_BOTTOM,
        [format!("value {value}"), value],
        Style::new(Font::Mono, 13.0, theme::TEXT),
    );
}

/// Returns the reason under the pointer. Reasons that make no difference are listed only `in_full`.
fn draw_reasons(scene: &mut Scene, room: Rect, why: &MoveExplanation, in_full: bool) -> Option<Reason> {
    let total = why.pair[0].value - why.pair[1].value;
    let for_the_better = |reason: &&Reason| reason.share * total.signum();
    let chief = why.reasons.iter().max_by(|one, other| for_the_better(one).total_cmp(&for_the_better(other)));
    let verdict = match total {
        _ if !why.has_rival() => "It weighed no other move".into(),
        0.0 => "A and B are worth the same".into(),
        _ => format!("{} is worth {} more", NAMES[usize::from(total < 0.0)], measure(total.abs().into())),
    };
    let longer = chief.filter(|_| total != 0.0).map(|chief| format!("{verdict}. Main reason: {}", chief.label));
    scene.label_any(room, Align2::LEFT_TOP, longer.into_iter().chain([verdict]), theme::HEADING);
    if !why.has_rival() {
        return None;
    }
    if why.reasons.is_empty() {
        scene.paragraph(
            room.with_min_y(room.top() + ROW),
            Align2::LEFT_CENTER,
            "This player does not say why.",
            theme::QUIET_TEXT,
        );
        return None;
    }
    let mut reasons = why.reasons.clone();
    reasons.retain(|reason| in_full || reason.share != 0.0);
    reasons.sort_by(|one, other| other.share.abs().total_cmp(&one.share.abs()));
    let fitting = (((room.height() - 44.0) / 15.0) as usize).clamp(2, MOST_REASONS);
    if reasons.len() > fitting {
        let others = reasons.split_off(fitting - 1);
        let share = others.iter().map(|reason| reason.share).sum();
        reasons.push(Reason::new(
            &format!("{} others", others.len()),
            "The inputs with the smallest shares, added up.",
            share,
        ));
    }
    let pitch = ((room.height() - 44.0) / reasons.len() as f32).min(26.0);
    let label = theme::QUIET_TEXT.sized(if pitch < 18.0 { 11.0 } else { 12.0 });
    let both =
        |reason: &Reason| reason.values.map_or(String::new(), |values| values.map(|it| brief(it.into())).join(" : "));
    let labels = label.widest(reasons.iter().map(|reason| &reason.label)).min(room.width() * 0.45);
    // The inputs' own values give way to the bars.
    let values = theme::FIGURE.widest(reasons.iter().map(both));
    let values = if room.width() - labels - values < 140.0 { 0.0 } else { values };
    let left = room.left() + labels + values + 18.0;
    let share =
        |reason: &Reason| format!("{}{}", if reason.share > 0.0 { "+" } else { "" }, measure(reason.share.into()));
    let right = room.right() - theme::FIGURE.widest(reasons.iter().map(share)).max(44.0) - 6.0;
    let track = Scale::new(-1.0..=1.0, left..=right.max(left + 10.0));
    let scale = reasons.iter().map(|reason| reason.share.abs()).fold(f32::MIN_POSITIVE, f32::max);
    let head = room.top() + 31.0;
    if values > 0.0 {
        scene.annotate(room, pos2(left - 8.0, head), Align2::RIGHT_CENTER, "A : B", theme::FIGURE);
    }
    scene.annotate(room, pos2(track.place(0.0) - 5.0, head), Align2::RIGHT_CENTER, "for B", label.coloured(INKS[1]));
    scene.annotate(room, pos2(track.place(0.0) + 5.0, head), Align2::LEFT_CENTER, "for A", label.coloured(INKS[0]));
    let mut pointed = None;
    for (index, reason) in reasons.iter().enumerate() {
        let row =
            Rect::from_min_size(room.left_top() + vec2(0.0, 42.0 + pitch * index as f32), vec2(room.width(), pitch));
        let y = row.center().y;
        if scene.hovers(row) {
            scene.fill(row, 4.0, theme::LINE);
            pointed = Some(reason.clone());
        }
        let ink = if reason.share == 0.0 { theme::QUIET } else { theme::TEXT };
        scene.paragraph(
            row.with_max_x(row.left() + labels + 1.0),
            Align2::LEFT_CENTER,
            &reason.label,
            label.coloured(ink),
        );
        if values > 0.0 {
            scene.label(row.with_max_x(left - 8.0), Align2::RIGHT_CENTER, &both(reason), theme::FIGURE);
        }
        scene.line(
            [pos2(track.place(0.0), row.top()), pos2(track.place(0.0), row.bottom())],
            Stroke::new(1.0, theme::LINE),
        );
        let bar = Rect::from_two_pos(
            pos2(track.place(0.0), y - pitch * 0.3),
            pos2(track.place(reason.share / scale), y + pitch * 0.3),
        );
        scene.fill(bar, 2.0, theme::signed(reason.share));
        scene.label(row, Align2::RIGHT_CENTER, &share(reason), theme::FIGURE.coloured(ink));
    }
    pointed
}

/// In two or more columns, if that is what it takes to have every move.
fn draw_list(scene: &mut Scene, room: Rect, why: &MoveExplanation) {
    scene.label(room, Align2::LEFT_TOP, "MOVES, BEST FIRST: PICK A AND B", theme::CAPTION);
    let area = room.with_min_y(room.top() + 20.0);
    let count = why.candidates.len();
    let columns = (count as f32 * 15.0 / area.height().max(15.0)).ceil().max(1.0) as usize;
    let each = count.div_ceil(columns);
    let size = vec2(area.width() / columns as f32, (area.height() / each as f32).min(ROW));
    for (index, candidate) in why.candidates.iter().enumerate() {
        let row = Rect::from_min_size(area.min + size * vec2((index / each) as f32, (index % each) as f32), size);
        let button = (row.width() * 0.2).min(20.0);
        let name = describe(why, candidate.choice);
        let value = measure(candidate.value.into());
        scene.tip(row, || format!("{name}: {value}"));
        for side in 0..2 {
            let place = Rect::from_min_size(row.min + vec2(button * side as f32, 0.0), vec2(button, size.y));
            let is_picked = why.pair[side].choice == candidate.choice;
            // A click on the rest of the row picks B, which is the one that is mostly changed.
            let target = if side == 0 { place } else { row.with_min_x(place.left()) };
            let is_pointed = scene.name(Name::Pick { side, choice: candidate.choice }, target);
            let fill = if is_picked {
                INKS[side]
            } else if is_pointed {
                theme::LINE.towards(theme::QUIET, 0.4)
            } else {
                theme::BACKGROUND
            };
            scene.fill(place.shrink(1.0), 3.0, fill);
            let style = theme::CAPTION.sized(10.0).coloured(if is_picked { theme::BACKGROUND } else { theme::QUIET });
            scene.label(place, Align2::CENTER_CENTER, NAMES[side], style);
        }
        let rest = row.with_min_x(row.left() + 2.0 * button + 4.0).with_max_x(row.right() - 4.0);
        let ink = if candidate.choice == why.made { theme::ACCENT } else { theme::QUIET };
        if let Some(value) = scene
            .label(rest, Align2::RIGHT_CENTER, &value, theme::FIGURE.coloured(ink))
            .filter(|_| rest.width() >= 110.0)
        {
            let style = theme::QUIET_TEXT.sized(11.0).coloured(ink);
            scene.label(rest.with_max_x(value.left() - 4.0), Align2::LEFT_CENTER, &name, style);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Game,
        testing::{player, rules, well},
    };

    /// The texts of an explanation of where an O goes, in a well two rows high that has this row twice.
    fn texts(row: &str) -> Vec<String> {
        let rules = rules("classic").resized(None, Some(2)).unwrap();
        let game = Game::posed(&rules, well(&rules, &[row, row]), rules.piece_lettered('O').unwrap());
        let player = player("dellacherie");
        let why = MoveExplanation::new(&*player, &rules, &game, player.choose(&rules, &game), [None; 2]);
        let mut scene = Scene::default();
        draw(&mut scene, Rect::from_min_size(pos2(0.0, 0.0), vec2(1200.0, 600.0)), &why, true);
        scene.texts().into_iter().map(|written| written.text).collect()
    }

    #[test]
    fn a_move_with_no_rival_is_not_set_against_itself() {
        for (row, has_rival) in [("#.######..", false), ("..######..", true)] {
            let texts = texts(row);
            let says = |start: &str| texts.iter().any(|text| text.starts_with(start));
            assert!(says("A: played"), "{texts:?}");
            assert_eq!([says("B: "), says("for B"), !says("It weighed no other move")], [has_rival; 3], "{texts:?}");
        }
    }
}
