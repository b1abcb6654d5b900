//! A generation's life as a function of time: selection, breeding, play and ranking.

use std::{ops::Range, sync::Arc};

use emath::easing::cubic_in_out;

use super::{
    About, View,
    shot::{Cast, Field, Moment, Notes, Shot},
};
use crate::{
    base::{
        Result, Stop,
        numbers::{count, counted, measure, spread},
    },
    game::{Pose, Rules},
    lab::{GenerationPlayback, Phase, PlayedGame, PlayedGeneration, Still, lineage::Population},
    play::{Event, EventKind, Timeline},
    require,
    scene::{
        Align2, Colour, Font, Name, Paragraph, Rect, Scene, Shape, Stroke, Style, Vec2, diagrams, split, theme, vec2,
        wall::{Wall, draw_number},
        well::Grid,
    },
};

/// A film shows a sample of a larger population.
pub const MOST_WELLS: usize = 60;
/// The share of a shot that is left for the births of the next generation.
const BIRTHS_SHARE: f64 = 0.32;
/// The share of its phase in which a well moves to its new place.
const MOVING_SHARE: f32 = 0.6;
/// The brightness of a well that has lost, and of one that has no children.
const DEAD: f32 = 0.3;
const CHILDLESS: f32 = 0.08;
const PHASES: [(Phase, &str); 4] =
    [(Phase::Play, "Compete"), (Phase::Rank, "Rank"), (Phase::Select, "Select"), (Phase::Breed, "Breed")];

/// A generation competes and is ranked. Then its children are born, if it has any.
pub struct GenerationView {
    own: GenerationPlayback,
    children: Option<GenerationPlayback>,
}

impl View for GenerationView {
    fn about() -> About {
        About {
            text: "A generation plays or fights, is ranked, and has children",
            fields: &[Field::Of],
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let (record, lineage, step) = cast.history(shot)?;
        notes.heading = record.step_title(step);
        let playback = |step: u64, parents: Option<Arc<PlayedGeneration>>| {
            let all = lineage.population(&record, step, stop)?;
            require!(all.size > 1, "this run has no population");
            let individuals =
                spread(all.individuals.len(), MOST_WELLS).map(|index| all.individuals[index].clone()).collect();
            let played =
                PlayedGeneration::play(&record, Arc::new(Population { individuals, ..all }), &lineage.tree, stop)?;
            Ok(GenerationPlayback { generation: played.into(), parents, frame: 0.0 })
        };
        let own = playback(step, None)?;
        let has_children = step < record.progress.step && lineage.tree.has_descent();
        let children = has_children.then(|| playback(step + 1, Some(own.generation.clone()))).transpose()?;
        Ok(Self { own, children })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, stop: &Stop) -> Result<Vec<Event>> {
        let births_begin = seconds * if self.children.is_some() { 1.0 - BIRTHS_SHARE } else { 1.0 };
        let frames = |part: Range<f64>, whole: Range<f64>| {
            let frame = |time| emath::remap_clamp(time, part.start..=part.end, whole.start..=whole.end);
            frame(times.start)..frame(times.end)
        };
        let competes = self.own.frames_of(Phase::Play).start;
        let mut events = self.own.events(frames(0.0..births_begin, competes..GenerationPlayback::FRAMES), stop)?;
        if let Some(children) = &mut self.children {
            let born = children.frames_of(Phase::Breed).end - 1.0;
            events.extend(children.events(frames(births_begin..seconds, 0.0..born), stop)?);
        }
        // Only the leader is heard to play, or sixty wells would be noise.
        events.retain(|event| event.game == 0 || matches!(event.kind, EventKind::Loss | EventKind::Birth));
        Ok(events)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let shown = self.children.as_ref().filter(|children| children.frame > 0.0).unwrap_or(&self.own);
        let (wells, foot) = room.split_top_bottom_at_y(room.bottom() - 20.0);
        shown.draw_wells(scene, wells);
        let (headline, _) = shown.captions();
        let unit = if shown.generation.is_tournament() { "attack" } else { "lines" };
        let longer = (shown.phase().0 == Phase::Play).then(|| format!("{headline}. Numbers are {unit}."));
        let style = Style::new(Font::Bold, 15.0, theme::ACCENT);
        scene.label_any(foot, Align2::CENTER_BOTTOM, longer.into_iter().chain([headline]), style);
    }
}

impl GenerationPlayback {
    /// The goal, the phase and the wells. Each well is named by its index in the generation on view.
    pub fn draw(&self, scene: &mut Scene, room: Rect) {
        let goal = self.generation.population.trial.goal(&self.generation.rules);
        let goal = Paragraph::cut(scene, &goal, theme::QUIET_TEXT.coloured(theme::ACCENT), vec2(room.width(), 42.0));
        let room = room.with_min_y(goal.draw(scene, room, Align2::LEFT_TOP).bottom() + 8.0);
        let (head, area) = room.split_top_bottom_at_y(room.top() + 50.0);
        self.draw_heading(scene, head);
        self.draw_wells(scene, area);
    }

    fn draw_wells(&self, scene: &mut Scene, area: Rect) {
        let mut painter = Painter::default();
        match (self.phase(), &self.parents) {
            ((Phase::Select, share), Some(parents)) => self.draw_selection(&mut painter, area, parents, share, 1.0),
            ((Phase::Breed, share), _) => self.draw_births(&mut painter, area, share),
            ((Phase::Play, _), _) => self.draw_play(&mut painter, area),
            ((_, share), _) => self.draw_ranking(&mut painter, area, share),
        }
        scene.shapes.push(Shape::Tiles(painter.tiles));
        for (place, number, colour) in painter.numbers {
            draw_number(scene, place, number, theme::FIGURE.coloured(colour));
        }
        for (place, word) in painter.words {
            scene.label(Wall::label_room(place), Align2::CENTER_CENTER, word, theme::FIGURE);
        }
        let pointed = painter.places.into_iter().filter(|&(index, place)| scene.name(Name::Well(index), place)).last();
        if let Some((index, place)) = pointed {
            let PlayedGame { rank, fitness, .. } = self.on_view().games[index];
            scene.framed(place.expand(2.0), 3.0, Colour::CLEAR, Stroke::new(1.5, theme::TEXT));
            scene.tip =
                Some(format!("rank {}, fitness {}\nClick to watch it.", count(u64::from(rank) + 1), measure(fitness)));
        }
    }

    fn draw_heading(&self, scene: &mut Scene, room: Rect) {
        let (top, below) = room.split_top_bottom_at_y(room.top() + 22.0);
        let (left, plates) = top.split_left_right_at_x(top.right() - (top.width() * 0.45).min(264.0));
        for ((phase, name), plate) in PHASES.into_iter().zip(split(plates, true, 4.0, &[1.25, 1.0, 1.0, 1.0])) {
            let (fill, ink) = if phase == self.phase().0 {
                (theme::ACCENT, theme::BACKGROUND)
            } else {
                (theme::BACKGROUND, theme::QUIET)
            };
            scene.fill(plate, 11.0, fill);
            scene.label(plate.shrink(3.0), Align2::CENTER_CENTER, name, theme::QUIET_TEXT.coloured(ink));
        }
        let (headline, detail) = self.captions();
        scene.paragraph(
            left.with_max_x(left.right() - 8.0),
            Align2::LEFT_CENTER,
            &headline,
            Style::new(Font::Bold, 17.0, theme::TEXT),
        );
        scene.paragraph(below.shrink2(vec2(0.0, 2.0)), Align2::LEFT_TOP, &detail, theme::QUIET_TEXT);
    }

    /// A headline, and a line of detail.
    fn captions(&self) -> (String, String) {
        let generation = self.on_view();
        let shown = generation.games.len();
        let size = count(generation.population.size as u64);
        let sample = if shown < generation.population.size {
            format!(" These are {shown} of {size}, from best to worst.")
        } else {
            String::new()
        };
        let games = generation.population.individuals[0].1.games.len();
        let (headline, detail) = match self.phase().0 {
            Phase::Select => {
                let chosen = count(self.generation.children.len() as u64);
                let how = if generation.is_tied() {
                    "All did alike, so it hardly matters which."
                } else {
                    "The others fade away."
                };
                (format!("{chosen} of {size} live on or become parents"), how.into())
            }
            Phase::Breed if generation.children.is_empty() => {
                (format!("{size} new players"), "Each tile is a weight: blue is positive, orange negative.".into())
            }
            Phase::Breed if generation.population.step == 1 => (
                format!("{size} copies of one ancestor"),
                "Each tile is a weight: blue is positive, orange negative.".into(),
            ),
            Phase::Breed => (
                "Children inherit their parent's weights".into(),
                "White weights differ from the parent's; the number says how many.".into(),
            ),
            Phase::Play if generation.is_tournament() => {
                let (mark, _) = self.mark();
                let fighting = generation.games.iter().filter(|it| it.lost && it.is_alive(mark)).count();
                let round = if sample.is_empty() { "The tournament's last round" } else { "A round among these" };
                (
                    format!("{} still on", counted(fighting.min(shown / 2) as u64, "duel")),
                    format!("{round}: players with similar scores are paired. Under each well: its attack."),
                )
            }
            Phase::Rank if generation.is_tournament() => (
                "Ranked by duels won, best first".into(),
                "Under each well: the percentage of its duels that it won.".into(),
            ),
            Phase::Play => {
                let (mark, _) = self.mark();
                let alive = generation.games.iter().filter(|game| game.is_alive(mark)).count();
                let note = if generation.is_tied() {
                    "Each well is a player. All play alike, as copies do."
                } else {
                    "Each well is a player, with its lines under it."
                };
                (format!("{alive} of {shown} alive"), format!("Piece {}. {note}", count(generation.marks[mark])))
            }
            Phase::Rank if generation.is_tied() => {
                ("All played alike".into(), format!("Everyone's fitness is {}.", measure(generation.games[0].fitness)))
            }
            Phase::Rank if games > 1 => (
                "Ranked by fitness, best first".into(),
                "Fitness is the mean of this game and the others that each played.".into(),
            ),
            Phase::Rank => ("Ranked by fitness, best first".into(), "Under each well: its fitness.".into()),
        };
        (headline, detail + &sample)
    }

    fn draw_selection(&self, painter: &mut Painter, area: Rect, parents: &PlayedGeneration, share: f32, opacity: f32) {
        let seats = seats_of(parents, area);
        for (index, game) in parents.games.iter().enumerate() {
            let chosen = self.generation.children.contains_key(&game.rank);
            let light = opacity * if chosen { 1.0 } else { emath::lerp(1.0..=CHILDLESS, (share * 1.6).min(1.0)) };
            let grid = painter.well(&parents.rules, seats.place(index), game, light, index);
            painter.cells(&parents.rules, &grid, game.still(usize::MAX), light);
            painter.numbers.push((seats.place(index), game.fitness, theme::QUIET.faded(light)));
        }
    }

    fn draw_births(&self, painter: &mut Painter, area: Rect, share: f32) {
        let way = cubic_in_out((share / MOVING_SHARE).min(1.0));
        if let Some(parents) = self.parents.as_ref().filter(|_| way < 0.8) {
            self.draw_selection(painter, area, parents, 1.0, 1.0 - way / 0.8);
            painter.places.clear();
            painter.numbers.clear();
        }
        let seats = seats_of(&self.generation, area);
        let parents = self.parents.as_ref().map(|parents| (parents, seats_of(parents, area)));
        for (index, child) in self.generation.games.iter().enumerate() {
            let seat = seats.place(child.seat);
            // A parent that is not among those shown leaves its child to grow in place.
            let origin = parents.as_ref().and_then(|(parents, seats)| {
                Some(seats.place(parents.games.binary_search_by_key(&child.parents[0]?, |parent| parent.rank).ok()?))
            });
            let origin = origin.unwrap_or(seat);
            let place = origin.scale_from_center(if child.survivor { 1.0 } else { 0.45 }).lerp_towards(&seat, way);
            let light = (share * 6.0).min(1.0);
            let grid = painter.well(&self.generation.rules, place, child, light, index);
            painter.genes(grid.rect, &child.genes, light);
            match child.changed {
                _ if share < MOVING_SHARE || child.parents[0].is_none() => {}
                0 => painter.words.push((place, if child.survivor { "kept" } else { "copy" })),
                changed => painter.numbers.push((place, changed.into(), theme::TEXT)),
            }
        }
    }

    fn draw_play(&self, painter: &mut Painter, area: Rect) {
        let PlayedGeneration { rules, marks, games, .. } = &*self.generation;
        let seats = seats_of(&self.generation, area);
        let (mark, fall) = self.mark();
        let piece_by_piece = marks.len() < 100;
        for board in games.iter().filter_map(|it| it.board).filter(|board| board.seat % 2 == 0) {
            let both = seats.place(board.seat).union(seats.place(board.seat + 1));
            painter.tiles.push((both.shrink2(vec2(1.0, 0.0)), theme::LINE));
        }
        for (index, game) in games.iter().enumerate() {
            // The two sides of a duel draw together.
            let pull = game.board.map_or(0.0, |board| if board.seat % 2 == 0 { 2.5 } else { -2.5 });
            let place = seats.place(game.seat).translate(vec2(pull, 0.0));
            let alive = game.is_alive(mark);
            let light = if alive { 1.0 } else { DEAD };
            let grid = painter.well(rules, place, game, light, index);
            let still = game.still(mark);
            painter.cells(rules, &grid, still, light);
            if let Some(pose) = still.next.filter(|_| piece_by_piece) {
                painter.falling(rules, &grid, pose, fall);
            }
            let ink = if alive && still.lines > 0 { theme::TEXT } else { theme::QUIET.faded(light + 0.3) };
            painter.numbers.push((seats.place(game.seat), still.lines as f64, ink));
        }
    }

    fn draw_ranking(&self, painter: &mut Painter, area: Rect, share: f32) {
        let PlayedGeneration { rules, games, .. } = &*self.generation;
        let seats = seats_of(&self.generation, area);
        let way = cubic_in_out((share / MOVING_SHARE).min(1.0));
        for (index, game) in games.iter().enumerate().rev() {
            let place = seats.place(game.seat).lerp_towards(&seats.place(index), way);
            let light = if game.lost { emath::lerp(DEAD..=1.0, way) } else { 1.0 };
            let grid = painter.well(rules, place, game, light, index);
            painter.cells(rules, &grid, game.still(usize::MAX), light);
            if share >= MOVING_SHARE {
                painter.numbers.push((place, game.fitness, if index == 0 { theme::ACCENT } else { theme::QUIET }));
            }
        }
    }

    /// The leader's game, its lines, and its network as it weighs the move.
    pub fn draw_leader(&self, scene: &mut Scene, room: Rect) {
        let generation = self.on_view();
        let leader = &generation.games[0];
        let (mark, _) = self.mark();
        let still = leader.still(mark);
        let (top, rest) = room.split_top_bottom_at_y(room.top() + (room.height() * 0.44).min(room.width() * 1.1));
        let grid = Grid::fit(&generation.rules, top.with_max_x(top.left() + top.width() * 0.55), Align2::LEFT_TOP);
        let mut painter = Painter::default();
        scene.framed(grid.frame(), 3.0, theme::BACKGROUND, Stroke::new(1.0, theme::family(leader.family)));
        for &[left, row, length, piece] in &still.cells {
            let one_by_one =
                Still { cells: (left..left + length).map(|x| [x, row, 1, piece]).collect(), next: None, ..*still };
            painter.cells(&generation.rules, &grid, &one_by_one, if leader.is_alive(mark) { 1.0 } else { 0.55 });
        }
        scene.shapes.push(Shape::Tiles(painter.tiles));

        let figures = top.with_min_x(grid.frame().right() + 16.0);
        let lines = (if generation.is_tournament() { "ATTACK" } else { "LINES" }, still.lines, 40.0, theme::ACCENT);
        let rows = split(figures.with_max_y(figures.bottom().min(figures.top() + 120.0)), false, 8.0, &[0.6, 0.4]);
        for ((name, number, size, ink), row) in
            [lines, ("PIECES", still.pieces, 20.0, theme::TEXT)].into_iter().zip(rows)
        {
            scene.label(row, Align2::LEFT_TOP, name, theme::CAPTION);
            scene.label(
                row.with_min_y(row.top() + 16.0),
                Align2::LEFT_TOP,
                &count(number),
                Style::new(Font::Mono, size, ink),
            );
        }
        if let Some(diagram) = generation.diagrams.get(mark).or(generation.diagrams.last()) {
            diagrams::draw(scene, rest.with_min_y(rest.top() + 8.0), diagram);
        }
    }
}

/// The places of a generation's wells, in the middle of the room that they have.
fn seats_of(generation: &PlayedGeneration, area: Rect) -> Wall {
    let count = generation.games.len();
    let mut wall = Wall::fitting(&generation.rules, area.size(), count);
    // The two sides of a duel must share a row.
    if generation.is_tournament() && wall.columns % 2 == 1 {
        wall = Wall::with_columns(&generation.rules, wall.size(count).x, wall.columns + 1);
    }
    wall.within(area, Align2::CENTER_CENTER, count)
}

/// Gathers every well into one batch of tiles, which is what keeps two hundred of them cheap.
#[derive(Default)]
struct Painter {
    tiles: Vec<(Rect, Colour)>,
    /// What stands under the wells of these places.
    numbers: Vec<(Rect, f64, Colour)>,
    words: Vec<(Rect, &'static str)>,
    places: Vec<(usize, Rect)>,
}

impl Painter {
    fn well(&mut self, rules: &Rules, place: Rect, game: &PlayedGame, light: f32, index: usize) -> Grid {
        let grid = Grid::fit(rules, Wall::well_room(place).shrink(1.0), Align2::CENTER_BOTTOM);
        let edge = grid.rect.expand(if grid.cell < 4.0 { 1.0 } else { 2.0 });
        self.tiles.push((edge, theme::PANEL.towards(theme::family(game.family), light)));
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
}
