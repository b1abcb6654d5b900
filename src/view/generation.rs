//! A generation's life as a function of time: selection, breeding, play and ranking.

use emath::easing::cubic_in_out;

use super::{
    Align2, Colour, Font, Rect, Scene, Shape, Style, Vec2, diagrams, pos2, theme, vec2, wall::Wall, well::Grid,
};
use crate::{
    base::numbers::{brief, count, counted, measure},
    game::{Pose, Rules},
    lab::{Contest, Contestant, Still},
};

const HEAD: f32 = 44.0;
/// Of a well that has lost, and of one that has no children.
const DEAD: f32 = 0.3;
const CHILDLESS: f32 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Select,
    Breed,
    Play,
    Rank,
}

/// A moment in the life of `contest`.
#[derive(Clone, Copy)]
pub struct Life<'a> {
    pub contest: &'a Contest,
    /// The generation just before it, if that was shown and it has children in this one.
    pub parents: Option<&'a Contest>,
    /// From 0 to 1.
    pub time: f32,
}

impl<'a> Life<'a> {
    /// The phase, and how far it has come.
    pub fn phase(&self) -> (Phase, f32) {
        let shares: &[(Phase, f32)] = match self.parents {
            Some(_) => &[(Phase::Select, 0.12), (Phase::Breed, 0.23), (Phase::Play, 0.47), (Phase::Rank, 0.18)],
            None => &[(Phase::Breed, 0.12), (Phase::Play, 0.66), (Phase::Rank, 0.22)],
        };
        let mut left = self.time;
        for &(phase, share) in shares {
            if left < share {
                return (phase, left / share);
            }
            left -= share;
        }
        (Phase::Rank, 1.0)
    }

    /// The generation whose wells are on view.
    pub fn on_view(&self) -> &'a Contest {
        self.parents.filter(|_| self.phase().0 == Phase::Select).unwrap_or(self.contest)
    }

    /// The still that play has reached, and how far the next piece has fallen.
    pub fn mark(&self) -> (usize, f32) {
        let last = (self.on_view().marks.len() - 1) as f32;
        let position = match self.phase() {
            (Phase::Breed, _) => 0.0,
            (Phase::Play, share) => last * (share * 1.05).min(1.0),
            _ => last,
        };
        (position as usize, position.fract())
    }

    /// Returns the index, in the generation on view, of the well under the pointer.
    pub fn draw(&self, scene: &mut Scene, room: Rect) -> Option<usize> {
        let (head, area) = room.split_top_bottom_at_y(room.top() + HEAD);
        self.draw_heading(scene, head);
        self.draw_wells(scene, area)
    }

    pub fn draw_wells(&self, scene: &mut Scene, area: Rect) -> Option<usize> {
        let mut painter = Painter { tiles: Vec::new(), labels: Vec::new(), places: Vec::new() };
        match (self.phase(), self.parents) {
            ((Phase::Select, share), Some(parents)) => self.draw_selection(&mut painter, area, parents, share, 1.0),
            ((Phase::Breed, share), _) => self.draw_births(&mut painter, area, share),
            ((Phase::Play, _), _) => self.draw_play(&mut painter, area),
            ((_, share), _) => self.draw_ranking(&mut painter, area, share),
        }
        scene.shapes.push(Shape::Tiles(painter.tiles));
        for (place, text, colour) in painter.labels {
            let style = theme::FIGURE.coloured(colour).shrunk_to(&text, place.width() + 3.0);
            if style.size >= 7.0 {
                scene.text(place.center_bottom() - vec2(0.0, 7.0), Align2::CENTER_CENTER, text, style);
            }
        }
        let (index, place) = painter.places.into_iter().rfind(|(_, place)| scene.hovers(*place))?;
        let contestant = &self.on_view().contestants[index];
        scene.framed(place.expand(2.0), 3.0, Colour::CLEAR, super::Stroke::new(1.5, theme::TEXT));
        scene.tip = Some(format!(
            "rank {}, fitness {}\nClick to watch it.",
            count(u64::from(contestant.rank) + 1),
            measure(contestant.fitness)
        ));
        Some(index)
    }

    fn draw_heading(&self, scene: &mut Scene, room: Rect) {
        let (phase, _) = self.phase();
        let mut right = room.right();
        for (step, name) in
            [(Phase::Breed, "Breed"), (Phase::Select, "Select"), (Phase::Rank, "Rank"), (Phase::Play, "Play")]
        {
            let plate = Rect::from_min_max(pos2(right - 54.0, room.top() + 7.0), pos2(right, room.top() + 29.0));
            scene.fill(plate, 11.0, if step == phase { theme::ACCENT } else { theme::BACKGROUND });
            scene.text(
                plate.center(),
                Align2::CENTER_CENTER,
                name,
                theme::QUIET_TEXT.coloured(if step == phase { theme::BACKGROUND } else { theme::QUIET }),
            );
            right -= 58.0;
        }
        let (headline, detail) = self.captions();
        let width = right - room.left() - 8.0;
        let style = Style::new(Font::Bold, 17.0, theme::TEXT).shrunk_to(&headline, width);
        scene.text(room.left_top() + vec2(0.0, 10.0), Align2::LEFT_CENTER, headline, style);
        scene.text(
            room.left_top() + vec2(0.0, 29.0),
            Align2::LEFT_CENTER,
            theme::QUIET_TEXT.fit(&detail, width),
            theme::QUIET_TEXT,
        );
    }

    /// A headline, and a line of detail.
    pub fn captions(&self) -> (String, String) {
        let contest = self.on_view();
        let shown = contest.contestants.len();
        let size = count(contest.population.size as u64);
        let sample = if shown < contest.population.size {
            format!(" These are {shown} of {size}, from best to worst.")
        } else {
            String::new()
        };
        let games = contest.population.individuals[0].1.games.len();
        let (headline, detail) = match self.phase().0 {
            Phase::Select => {
                let chosen = count(self.contest.children.len() as u64);
                let how = if contest.is_tied() {
                    "All did alike, so it hardly matters which."
                } else {
                    "The others fade away."
                };
                (format!("{chosen} of {size} live on or become parents"), how.into())
            }
            Phase::Breed if contest.children.is_empty() => {
                (format!("{size} new players"), "Each tile is a weight: blue is positive, orange negative.".into())
            }
            Phase::Breed if contest.population.step == 1 => (
                format!("{size} copies of one ancestor"),
                "Each tile is a weight: blue is positive, orange negative.".into(),
            ),
            Phase::Breed => (
                "Children inherit their parent's weights".into(),
                "White weights differ from the parent's; the number says how many.".into(),
            ),
            Phase::Play if contest.is_tournament() => {
                let (mark, _) = self.mark();
                let fighting = contest.contestants.iter().filter(|it| it.lost && it.is_alive(mark)).count();
                let round = if sample.is_empty() { "The tournament's last round" } else { "A round among these" };
                (
                    format!("{} still on", counted(fighting.min(shown / 2) as u64, "duel")),
                    format!("{round}: like records meet. Under each well: its attack."),
                )
            }
            Phase::Rank if contest.is_tournament() => (
                "Ranked by duels won, best first".into(),
                "Under each well: the percentage of its duels that it won.".into(),
            ),
            Phase::Play => {
                let (mark, _) = self.mark();
                let alive = contest.contestants.iter().filter(|contestant| contestant.is_alive(mark)).count();
                let note = if contest.is_tied() {
                    "Each well is a player. All play alike, as copies do."
                } else {
                    "Each well is a player, with its lines under it."
                };
                (format!("{alive} of {shown} alive"), format!("Piece {}. {note}", count(contest.marks[mark])))
            }
            Phase::Rank if contest.is_tied() => (
                "All played alike".into(),
                format!("Everyone's fitness is {}.", measure(contest.contestants[0].fitness)),
            ),
            Phase::Rank if games > 1 => (
                "Ranked by fitness, best first".into(),
                "Fitness is the mean of this game and the others that each played.".into(),
            ),
            Phase::Rank => ("Ranked by fitness, best first".into(), "Under each well: its fitness.".into()),
        };
        (headline, detail + &sample)
    }

    fn draw_selection(&self, painter: &mut Painter, area: Rect, parents: &Contest, share: f32, opacity: f32) {
        let seats = Seats::new(parents, area);
        for (index, contestant) in parents.contestants.iter().enumerate() {
            let chosen = self.contest.children.contains_key(&contestant.rank);
            let light = opacity * if chosen { 1.0 } else { emath::lerp(1.0..=CHILDLESS, (share * 1.6).min(1.0)) };
            let grid = painter.well(&parents.rules, seats.place(index), contestant, light, index);
            painter.cells(&parents.rules, &grid, contestant.still(usize::MAX), light);
            painter.label(seats.place(index), brief(contestant.fitness), theme::QUIET.faded(light));
        }
    }

    fn draw_births(&self, painter: &mut Painter, area: Rect, share: f32) {
        let way = cubic_in_out((share / 0.6).min(1.0));
        if let Some(parents) = self.parents.filter(|_| way < 0.8) {
            self.draw_selection(painter, area, parents, 1.0, 1.0 - way / 0.8);
            painter.places.clear();
            painter.labels.clear();
        }
        let seats = Seats::new(self.contest, area);
        let parents = self.parents.map(|parents| (parents, Seats::new(parents, area)));
        for (index, child) in self.contest.contestants.iter().enumerate() {
            let seat = seats.place(child.seat);
            // A parent that is not among those shown leaves its child to grow in place.
            let origin =
                parents.as_ref().and_then(|(parents, seats)| {
                    Some(seats.place(
                        parents.contestants.binary_search_by_key(&child.parents[0]?, |parent| parent.rank).ok()?,
                    ))
                });
            let origin = origin.unwrap_or(seat);
            let place = origin.scale_from_center(if child.survivor { 1.0 } else { 0.45 }).lerp_towards(&seat, way);
            let light = (share * 6.0).min(1.0);
            let grid = painter.well(&self.contest.rules, place, child, light, index);
            painter.genes(grid.rect, &child.genes, light);
            match child.changed {
                _ if way < 0.8 || child.parents[0].is_none() => {}
                0 => painter.label(place, if child.survivor { "kept" } else { "copy" }.into(), theme::QUIET),
                changed => painter.label(place, brief(changed.into()), theme::TEXT),
            }
        }
    }

    fn draw_play(&self, painter: &mut Painter, area: Rect) {
        let Contest { rules, marks, contestants, .. } = self.contest;
        let seats = Seats::new(self.contest, area);
        let (mark, fall) = self.mark();
        let piece_by_piece = marks.len() < 100;
        for board in contestants.iter().filter_map(|it| it.board).filter(|board| board.seat % 2 == 0) {
            let both = seats.place(board.seat).union(seats.place(board.seat + 1));
            painter.tiles.push((both.shrink2(vec2(1.0, 0.0)), theme::LINE));
        }
        for (index, contestant) in contestants.iter().enumerate() {
            // The two sides of a duel draw together.
            let pull = contestant.board.map_or(0.0, |board| if board.seat % 2 == 0 { 2.5 } else { -2.5 });
            let place = seats.place(contestant.seat).translate(vec2(pull, 0.0));
            let alive = contestant.is_alive(mark);
            let light = if alive { 1.0 } else { DEAD };
            let grid = painter.well(rules, place, contestant, light, index);
            let still = contestant.still(mark);
            painter.cells(rules, &grid, still, light);
            still
                .next
                .filter(|_| piece_by_piece)
                .into_iter()
                .for_each(|pose| painter.falling(rules, &grid, pose, fall));
            painter.label(
                place,
                count(still.lines),
                if alive && still.lines > 0 { theme::TEXT } else { theme::QUIET.faded(light + 0.3) },
            );
        }
    }

    fn draw_ranking(&self, painter: &mut Painter, area: Rect, share: f32) {
        let Contest { rules, contestants, .. } = self.contest;
        let seats = Seats::new(self.contest, area);
        let way = cubic_in_out((share / 0.6).min(1.0));
        for (index, contestant) in contestants.iter().enumerate().rev() {
            let place = seats.place(contestant.seat).lerp_towards(&seats.place(index), way);
            let light = if contestant.lost { emath::lerp(DEAD..=1.0, way) } else { 1.0 };
            let grid = painter.well(rules, place, contestant, light, index);
            painter.cells(rules, &grid, contestant.still(usize::MAX), light);
            if way > 0.8 {
                painter.label(place, brief(contestant.fitness), if index == 0 { theme::ACCENT } else { theme::QUIET });
            }
        }
    }

    /// The leader's game, its lines, and its network as it weighs the move.
    pub fn draw_leader(&self, scene: &mut Scene, room: Rect) {
        let contest = self.on_view();
        let leader = &contest.contestants[0];
        let (mark, _) = self.mark();
        let still = leader.still(mark);
        let (top, rest) = room.split_top_bottom_at_y(room.top() + (room.height() * 0.44).min(room.width() * 1.1));
        let grid = Grid::fit(&contest.rules, top.with_max_x(top.left() + top.width() * 0.55), Align2::LEFT_TOP);
        let mut painter = Painter { tiles: Vec::new(), labels: Vec::new(), places: Vec::new() };
        scene.framed(grid.frame(), 3.0, theme::BACKGROUND, super::Stroke::new(1.0, theme::family(leader.family)));
        for &[left, row, length, piece] in &still.cells {
            let one_by_one =
                Still { cells: (left..left + length).map(|x| [x, row, 1, piece]).collect(), next: None, ..*still };
            painter.cells(&contest.rules, &grid, &one_by_one, if leader.is_alive(mark) { 1.0 } else { 0.55 });
        }
        scene.shapes.push(Shape::Tiles(painter.tiles));

        let figures = top.with_min_x(grid.frame().right() + 16.0);
        let lines = count(still.lines);
        scene.text(
            figures.left_top(),
            Align2::LEFT_TOP,
            if contest.is_tournament() { "ATTACK" } else { "LINES" },
            theme::CAPTION,
        );
        scene.text(
            figures.left_top() + vec2(0.0, 14.0),
            Align2::LEFT_TOP,
            &lines,
            Style::new(Font::Mono, 40.0, theme::ACCENT).shrunk_to(&lines, figures.width()),
        );
        let pieces = count(still.pieces);
        scene.text(figures.left_top() + vec2(0.0, 76.0), Align2::LEFT_TOP, "PIECES", theme::CAPTION);
        scene.text(
            figures.left_top() + vec2(0.0, 90.0),
            Align2::LEFT_TOP,
            &pieces,
            Style::new(Font::Mono, 20.0, theme::TEXT).shrunk_to(&pieces, figures.width()),
        );
        if let Some(diagram) = contest.diagrams.get(mark).or(contest.diagrams.last()) {
            diagrams::draw(scene, rest.with_min_y(rest.top() + 8.0), diagram);
        }
    }
}

/// The places of a generation's wells, in the middle of the room that they have.
struct Seats {
    wall: Wall,
    corner: Vec2,
}

impl Seats {
    fn new(contest: &Contest, area: Rect) -> Self {
        let count = contest.contestants.len();
        let mut wall = Wall::fitting(&contest.rules, area.size(), count);
        // The two sides of a duel must share a row.
        if contest.is_tournament() && wall.columns % 2 == 1 {
            wall = Wall::with_columns(&contest.rules, wall.size(count).x, wall.columns + 1);
        }
        Self { wall, corner: area.center().to_vec2() - wall.size(count) / 2.0 }
    }

    fn place(&self, index: usize) -> Rect {
        self.wall.place(index).translate(self.corner)
    }
}

/// Gathers every well into one batch of tiles, which is what keeps two hundred of them cheap.
struct Painter {
    tiles: Vec<(Rect, Colour)>,
    labels: Vec<(Rect, String, Colour)>,
    places: Vec<(usize, Rect)>,
}

impl Painter {
    fn well(&mut self, rules: &Rules, place: Rect, contestant: &Contestant, light: f32, index: usize) -> Grid {
        let grid = Grid::fit(rules, Wall::well_room(place).shrink(1.0), Align2::CENTER_BOTTOM);
        let edge = grid.rect.expand(if grid.cell < 4.0 { 1.0 } else { 2.0 });
        self.tiles.push((edge, theme::PANEL.towards(theme::family(contestant.family), light)));
        self.tiles.push((grid.rect, theme::PANEL.towards(theme::BACKGROUND, light * 3.0)));
        self.places.push((index, edge));
        grid
    }

    fn cells(&mut self, rules: &Rules, grid: &Grid, still: &Still, light: f32) {
        let gap = if grid.cell >= 7.0 { 0.5 } else { 0.0 };
        let ground = theme::PANEL.towards(theme::BACKGROUND, light * 3.0);
        for &[left, row, length, piece] in still.cells.iter().filter(|run| usize::from(run[1]) < grid.rows) {
            let first = grid.square(left.into(), row.into());
            let run = first.with_max_x(first.left() + grid.cell * f32::from(length));
            self.tiles.push((run.shrink(gap), ground.towards(theme::piece(rules, piece), light)));
        }
    }

    fn falling(&mut self, rules: &Rules, grid: &Grid, pose: Pose, share: f32) {
        let height = (grid.rows as f32 - f32::from(pose.row + rules.shape(pose).height)).max(0.0);
        let lift = vec2(0.0, -height * (1.0 - share) * grid.cell);
        self.tiles
            .extend(grid.squares(rules, pose).map(|square| (square.translate(lift), theme::piece(rules, pose.piece))));
    }

    fn genes(&mut self, room: Rect, genes: &[(f32, bool)], light: f32) {
        let columns = (genes.len() as f32 * room.aspect_ratio()).sqrt().round().max(1.0) as usize;
        let size = room.shrink(1.0).size() / vec2(columns as f32, genes.len().div_ceil(columns) as f32);
        for (index, &(gene, changed)) in genes.iter().enumerate() {
            let corner = room.min + Vec2::splat(1.0) + size * vec2((index % columns) as f32, (index / columns) as f32);
            let colour =
                if changed { theme::TEXT } else { theme::PANEL.towards(theme::signed(gene), gene.abs().sqrt()) };
            self.tiles.push((Rect::from_min_size(corner, size).shrink(0.5), colour.faded(light)));
        }
    }

    fn label(&mut self, place: Rect, text: String, colour: Colour) {
        self.labels.push((place, text, colour));
    }
}
