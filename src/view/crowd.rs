//! The faces of a generation: under their wells as they play, in rows as they are ranked, and on the way between.

use emath::easing::cubic_in_out;

use crate::{
    base::{
        names::capitalised,
        numbers::{count, counted, measure},
    },
    game::{Pose, Rules},
    lab::{GenerationPlayback, Phase, PlayedGame, PlayedGeneration, Still},
    scene::{
        Align2, Colour, Name, Rect, Scene, Shape, Stroke, Vec2,
        face::{Face, Mood},
        pos2, split, theme, vec2,
        wall::draw_number,
        well::{Grid, SMALLEST_ROUNDED_CELL},
    },
};

/// The share of its phase in which a face moves to its new place, and the same as play begins.
pub(super) const MOVING_SHARE: f32 = 0.6;
const SEATING_SHARE: f32 = 0.07;
/// The brightness of a well that has lost, and of a face that has no children.
const DEAD: f32 = 0.3;
const CHILDLESS: f32 = 0.14;
const LARGEST_FACE: f32 = 72.0;
const LARGEST_FACE_AT_PLAY: f32 = 44.0;
/// A line of text over a well or under a face.
const LINE: f32 = 15.0;
/// Faces narrower than this have no name under them, and places narrower than this no well.
const NARROWEST_NAMED: f32 = 34.0;
const NARROWEST_WELL: f32 = 13.0;

/// Where a generation plays.
struct Seating {
    /// Each with the best of those who play in it, and the room for its heading.
    wells: Vec<(Grid, usize, Rect)>,
    /// By place in the generation.
    faces: Vec<Rect>,
    /// Over the small wells, with their number.
    note: Option<(Rect, usize)>,
}

/// The largest of `count` equal places that fit `room`, row after row. Each is `tall` times as high as it is wide,
/// and `extra` more. Rows hold a multiple of `together`.
fn grid(room: Rect, count: usize, (tall, extra): (f32, f32), widest: f32, together: usize, align: Align2) -> Vec<Rect> {
    let width = |columns: usize| {
        let rows = count.div_ceil(columns) as f32;
        (room.width() / columns as f32).min((room.height() / rows - extra) / tall).clamp(0.0, widest)
    };
    let choices = (1..=count.div_ceil(together)).map(|sets| sets * together);
    let columns = choices.max_by(|a, b| width(*a).total_cmp(&width(*b))).unwrap_or(1);
    let size = vec2(width(columns), width(columns) * tall + extra);
    let corner = align.align_size_within_rect(size * vec2(columns as f32, count.div_ceil(columns) as f32), room).min;
    (0..count)
        .map(|index| {
            Rect::from_min_size(corner + size * vec2((index % columns) as f32, (index / columns) as f32), size)
        })
        .collect()
}

/// Squares for `count` faces, at the top of `room`.
pub(super) fn huddle(room: Rect, count: usize, largest: f32) -> impl Iterator<Item = Rect> {
    grid(room, count, (1.0, 0.0), largest, 1, Align2::CENTER_TOP).into_iter().map(|place| place.scale_from_center(0.92))
}

/// Everyone in rows, each as its face's square. There is room under each for one line, or for two if it is named.
fn rows(area: Rect, count: usize) -> Vec<Rect> {
    let with = |lines: f32, largest: f32| {
        grid(area, count, (0.86, lines * LINE + 3.0), largest / 0.86, 1, Align2::CENTER_CENTER)
    };
    let places = Some(with(2.0, LARGEST_FACE))
        .filter(|named| named[0].width() * 0.86 >= NARROWEST_NAMED)
        .unwrap_or_else(|| with(1.0, NARROWEST_NAMED - 0.5));
    let face = |place: Rect| Align2::CENTER_TOP.align_size_within_rect(Vec2::splat(place.width() * 0.86), place);
    places.into_iter().map(face).collect()
}

impl Seating {
    fn of(generation: &PlayedGeneration, area: Rect) -> Self {
        let PlayedGeneration { rules, games, groups, .. } = generation;
        let mut seating = Self { wells: Vec::new(), faces: vec![Rect::NOTHING; games.len()], note: None };
        if generation.is_tournament() {
            let mut sides: Vec<Vec<usize>> = groups.clone();
            sides.sort_by_key(|side| games[side[0]].seat);
            seating.seat_small(generation, &sides, area, true);
            return seating;
        }
        let height = area.height() * 0.56;
        let width = ((height - LINE) * Grid::size(rules).x / Grid::size(rules).y).clamp(80.0, 200.0) + 10.0;
        let all_fit = groups.len() as f32 * width <= area.width().max(width);
        let large = if all_fit { groups.len() } else { ((0.7 * area.width() / width) as usize).max(1) };
        let span = if all_fit { area.width() } else { (large as f32 * width).min(0.7 * area.width()) };
        let (left, right) = area.split_left_right_at_x(area.left() + span);
        for (group, column) in groups.iter().zip(split(left, true, 10.0, &vec![1.0; large])) {
            let (above, below) = column.split_top_bottom_at_y(column.top() + height);
            let well =
                Grid::fit(&games[group[0]].rules, above.with_min_y(above.top() + LINE + 3.0), Align2::CENTER_BOTTOM);
            let heading = Rect::from_center_size(
                well.frame().center_top() - vec2(0.0, 2.0 + LINE / 2.0),
                vec2((width - 10.0).max(well.frame().width()).min(column.width()), LINE),
            );
            seating.wells.push((well, group[0], heading));
            let places = huddle(below.with_min_y(below.top() + 6.0), group.len(), LARGEST_FACE_AT_PLAY);
            group.iter().zip(places).for_each(|(&member, place)| seating.faces[member] = place);
        }
        if !all_fit {
            let (note, rest) = right.with_min_x(right.left() + 14.0).split_top_bottom_at_y(right.top() + LINE + 3.0);
            seating.note = Some((note, groups.len() - large));
            seating.seat_small(generation, &groups[large..], rest, false);
        }
        seating
    }

    /// A small well for each group, with its faces under it, or faces alone where there is no room for wells.
    fn seat_small(&mut self, generation: &PlayedGeneration, groups: &[Vec<usize>], area: Rect, in_pairs: bool) {
        let PlayedGeneration { rules, games, .. } = generation;
        let tall = 0.9 * Grid::size(rules).y / Grid::size(rules).x;
        let (head, together) = if in_pairs { (LINE, 2) } else { (0.0, 1) };
        let places = grid(area, groups.len(), (tall + 0.95, head + 4.0), 60.0, together, Align2::CENTER_TOP);
        if places[0].width() < NARROWEST_WELL {
            let everyone = groups.concat();
            let places = huddle(area, everyone.len(), LARGEST_FACE_AT_PLAY);
            return everyone.into_iter().zip(places).for_each(|(member, place)| self.faces[member] = place);
        }
        for (index, (group, place)) in groups.iter().zip(places).enumerate() {
            // The two sides of a duel draw together.
            let pull = if in_pairs { place.width() * if index % 2 == 0 { 0.04 } else { -0.04 } } else { 0.0 };
            let (heading, place) = place.translate(vec2(pull, 0.0)).split_top_bottom_at_y(place.top() + head);
            let (above, below) = place.split_top_bottom_at_y(place.top() + tall * place.width());
            self.wells.push((Grid::fit(&games[group[0]].rules, above, Align2::CENTER_TOP), group[0], heading));
            let places = huddle(below.with_max_y(below.bottom() - 4.0), group.len(), LARGEST_FACE_AT_PLAY);
            group.iter().zip(places).for_each(|(&member, place)| self.faces[member] = place);
        }
    }
}

impl GenerationPlayback {
    pub(super) fn draw_crowd(&self, scene: &mut Scene, area: Rect) {
        match (self.phase(), &self.parents) {
            ((Phase::Select, share), Some(parents)) => self.draw_selection(scene, area, parents, share),
            ((Phase::Breed, share), _) => self.draw_births(scene, area, share),
            ((Phase::Play, share), _) => self.draw_play(scene, area, share),
            ((_, share), _) => self.draw_ranking(scene, area, share),
        }
        if let Some(pointed @ (Name::Face(index) | Name::Well(index))) = scene.pointed() {
            let PlayedGame { rank, fitness, identity, profile, novelty, island, .. } = &self.on_view().games[index];
            scene.find(pointed).into_iter().for_each(|place| ring(scene, place, theme::TEXT));
            let habits =
                profile.says().into_iter().take(3).chain(novelty.map(|change| format!("New: it {}.", change.phrase())));
            let click = if pointed == Name::Face(index) { "Click for its card." } else { "Click to watch it." };
            let home = if island.is_empty() { String::new() } else { format!(" on {}", capitalised(island)) };
            let heading =
                format!("{}{home}: rank {}, fitness {}", identity.name, count(u64::from(*rank) + 1), measure(*fitness));
            scene.tip = Some([heading].into_iter().chain(habits).chain([click.into()]).collect::<Vec<_>>().join("\n"));
        }
    }

    fn draw_selection(&self, scene: &mut Scene, area: Rect, parents: &PlayedGeneration, share: f32) {
        for (index, (game, place)) in parents.games.iter().zip(rows(area, parents.games.len())).enumerate() {
            let children = self.generation.children.get(&game.rank);
            let light = if children.is_some() { 1.0 } else { emath::lerp(1.0..=CHILDLESS, (share * 1.6).min(1.0)) };
            draw_face(scene, place, index, Face { light, ..Face::of(game.looks()) });
            if let Some(&children) = children {
                let below = draw_name(scene, place, game, theme::QUIET);
                draw_number(scene, below, children.into(), theme::FIGURE.coloured(theme::TEXT));
            }
        }
    }

    fn draw_births(&self, scene: &mut Scene, area: Rect, share: f32) {
        let way = cubic_in_out((share / MOVING_SHARE).min(1.0));
        let seats = rows(area, self.generation.games.len());
        let parents = self.parents.as_ref().map(|parents| (&parents.games, rows(area, parents.games.len())));
        for (parent, &place) in
            parents.iter().flat_map(|(games, places)| games.iter().zip(places)).filter(|_| way < 0.6)
        {
            let light = if self.generation.children.contains_key(&parent.rank) { 1.0 } else { CHILDLESS };
            Face { light: light * (1.0 - way / 0.6), ..Face::of(parent.looks()) }.draw(scene, place);
        }
        for (index, child) in self.generation.games.iter().enumerate() {
            let seat = seats[child.seat];
            // A parent that is not among those shown leaves its child to grow in place.
            let origin = parents.as_ref().and_then(|(games, places)| {
                Some(places[games.binary_search_by_key(&child.parents[0]?, |parent| parent.rank).ok()?])
            });
            let place = origin
                .unwrap_or(seat)
                .scale_from_center(if child.survivor { 1.0 } else { 0.3 })
                .lerp_towards(&seat, way);
            draw_face(scene, place, index, Face::of(child.looks()));
            if share >= MOVING_SHARE {
                let ink = if child.novelty.is_some() { theme::GOAL } else { theme::QUIET };
                let below = draw_name(scene, place, child, ink);
                let word = match child.changed {
                    _ if child.novelty.is_some() => "new",
                    0 if child.survivor => "kept",
                    0 if child.parents[0].is_some() => "copy",
                    _ => "",
                };
                scene.label(below, Align2::CENTER_CENTER, word, theme::FIGURE.coloured(ink));
                child.novelty.iter().for_each(|_| ring(scene, place, theme::GOAL));
            }
        }
    }

    fn draw_play(&self, scene: &mut Scene, area: Rect, share: f32) {
        let games = &self.generation.games;
        let (seating, seats) = (Seating::of(&self.generation, area), rows(area, games.len()));
        let way = cubic_in_out((share / SEATING_SHARE).min(1.0));
        self.draw_wells(scene, &seating, way);
        for (index, game) in games.iter().enumerate() {
            let place = seats[game.seat].lerp_towards(&seating.faces[index], way);
            draw_face(scene, place, index, Face { mood: self.mood(game), ..Face::of(game.looks()) });
        }
    }

    fn draw_ranking(&self, scene: &mut Scene, area: Rect, share: f32) {
        let games = &self.generation.games;
        let (seating, ranks) = (Seating::of(&self.generation, area), rows(area, games.len()));
        let way = cubic_in_out((share / MOVING_SHARE).min(1.0));
        if way < 0.3 {
            self.draw_wells(scene, &seating, 1.0 - way / 0.3);
        }
        let has_winner = !self.generation.is_tied();
        for (index, game) in games.iter().enumerate().rev() {
            let place = seating.faces[index].lerp_towards(&ranks[index], way);
            let leads = index == 0 && has_winner;
            draw_face(
                scene,
                place,
                index,
                Face { mood: if leads { Mood::Glad } else { Mood::Calm }, ..Face::of(game.looks()) },
            );
            if share >= MOVING_SHARE {
                let below = draw_name(scene, place, game, if leads { theme::TEXT } else { theme::QUIET });
                draw_number(
                    scene,
                    below,
                    game.fitness,
                    theme::FIGURE.coloured(if leads { theme::ACCENT } else { theme::QUIET }),
                );
            }
        }
    }

    fn is_piece_by_piece(&self) -> bool {
        self.generation.marks.len() < 100
    }

    fn mood(&self, game: &PlayedGame) -> Mood {
        let (mark, _) = self.mark();
        // A game that races by is glanced at only now and then, or its face would flicker.
        let (glance, gladdening) = if self.is_piece_by_piece() { (mark, 1) } else { (mark / 16 * 16, 2) };
        let still = game.still(glance);
        let top = still.cells.iter().map(|run| run[1] + 1).max().unwrap_or(0);
        Mood::of(!game.is_alive(mark), still.cleared >= gladdening, f32::from(top) / f32::from(game.rules.height))
    }

    /// All their cells go in one batch of tiles, which is what keeps two hundred of them cheap.
    fn draw_wells(&self, scene: &mut Scene, seating: &Seating, light: f32) {
        let games = &self.generation.games;
        let (mark, fall) = self.mark();
        let mut tiles = Vec::new();
        for (well, index, _) in &seating.wells {
            let game @ PlayedGame { rules, .. } = &games[*index];
            let lit = light * if game.is_alive(mark) { 1.0 } else { DEAD };
            let edge = well.rect.expand(if well.cell < 4.0 { 1.0 } else { 1.5 });
            tiles.push((edge, theme::PANEL.towards(theme::family(game.identity.family), lit * 0.8)));
            tiles.push((well.rect, theme::PANEL.towards(theme::BACKGROUND, light)));
            cells(&mut tiles, rules, well, game.still(mark), lit);
            if let Some(pose) = game.still(mark).next.filter(|_| self.is_piece_by_piece() && light == 1.0) {
                falling(&mut tiles, rules, well, pose, fall);
            }
            scene.name(Name::Well(*index), edge);
        }
        scene.shapes.push(Shape::Tiles(tiles));
        for &(_, index, heading) in seating.wells.iter().filter(|(.., heading)| heading.is_positive()) {
            let PlayedGame { identity, board, island, .. } = &games[index];
            let (lines, figure) = (games[index].still(mark).lines, theme::FIGURE.coloured(theme::TEXT.faded(light)));
            if board.is_some() {
                draw_number(scene, heading, lines as f64, figure);
                continue;
            }
            let number = scene.label(heading, Align2::RIGHT_CENTER, &count(lines), figure.sized(12.0));
            let room = heading.with_max_x(number.map_or(heading.right(), |number| number.left() - 6.0));
            let style = theme::HEADING.sized(12.0).coloured(theme::family(identity.family).faded(light));
            let initial: String = identity.name.chars().take(3).chain(['.']).collect();
            let placed = format!("{} on {}", identity.first_name(), capitalised(island));
            let full = if island.is_empty() { &identity.name } else { &placed };
            scene.label_any(room, Align2::LEFT_CENTER, [full, identity.first_name(), &initial], style);
        }
        if let Some((room, more)) = seating.note {
            let style = theme::QUIET_TEXT.coloured(theme::QUIET.faded(light));
            scene.label(
                room.with_max_y(room.top() + LINE),
                Align2::CENTER_CENTER,
                &counted(more as u64, "more game"),
                style,
            );
        }
    }
}

pub fn ring(scene: &mut Scene, place: Rect, colour: Colour) {
    scene.framed(place.expand(2.0), (place.width() * 0.2).min(8.0), Colour::CLEAR, Stroke::new(1.5, colour));
}

fn draw_face(scene: &mut Scene, place: Rect, index: usize, face: Face) {
    let square = face.draw(scene, place);
    scene.name(Name::Face(index), square);
}

/// Under a face in the rows, if there is room for it. Returns the line under that.
fn draw_name(scene: &mut Scene, face: Rect, game: &PlayedGame, ink: Colour) -> Rect {
    let line = Rect::from_min_size(pos2(face.left(), face.bottom() + 2.0), vec2(face.width(), LINE))
        .expand2(vec2(face.width() * 0.04, 0.0));
    if face.width() < NARROWEST_NAMED {
        return line;
    }
    scene.label(line, Align2::CENTER_CENTER, game.identity.first_name(), theme::QUIET_TEXT.sized(11.0).coloured(ink));
    line.translate(vec2(0.0, LINE - 1.0))
}

fn cells(tiles: &mut Vec<(Rect, Colour)>, rules: &Rules, well: &Grid, still: &Still, light: f32) {
    let one_by_one = well.cell >= SMALLEST_ROUNDED_CELL / 2.0;
    for &[left, row, length, piece] in still.cells.iter().filter(|run| usize::from(run[1]) < well.rows) {
        let colour = theme::PANEL.towards(theme::piece(rules, piece), light);
        let first = well.square(left.into(), row.into());
        if one_by_one {
            tiles.extend(
                (0..length).map(|x| (first.translate(vec2(f32::from(x) * well.cell, 0.0)).shrink(0.5), colour)),
            );
        } else {
            tiles.push((first.with_max_x(first.left() + well.cell * f32::from(length)), colour));
        }
    }
}

fn falling(tiles: &mut Vec<(Rect, Colour)>, rules: &Rules, well: &Grid, pose: Pose, share: f32) {
    let height = (well.rows as f32 - f32::from(pose.row + rules.shape(pose).height)).max(0.0);
    let lift = vec2(0.0, -height * (1.0 - share) * well.cell);
    tiles.extend(well.squares(rules, pose).map(|square| (square.translate(lift), theme::piece(rules, pose.piece))));
}
