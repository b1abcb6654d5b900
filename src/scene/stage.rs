//! One game in full: the well, its figures, the best moves, and the player's inner workings.

use super::{
    Align2, Font, Name, Rect, Scene, Style, dashboard, diagrams, pos2, theme, vec2,
    well::{Grid, draw_piece},
};
use crate::{
    base::{
        names::{self, Choice},
        numbers::{brief, count, measure},
    },
    diagram::Diagram,
    features::{Afterstate, Feature},
    game::{Game, Move, Movement, Overflow, Rules, Status},
    play::{Analysis, Playback, WellFrame},
    player::Candidate,
};

const FIGURES_WIDTH: f32 = 124.0;
const QUEUE_WIDTH: f32 = 58.0;
const DASHBOARD_WIDTH: f32 = 78.0;
const GAP: f32 = 18.0;
const LISTED_MOVES: usize = 7;
const OUTLINED_MOVES: usize = 3;
const MOVE_HEIGHT: f32 = 21.0;

pub struct Stage<'a> {
    pub playback: &'a Playback,
    /// Drawn in place of the playback's frame, while a person steers.
    pub frame: Option<WellFrame<'a>>,
    /// Whether to show what the player thinks of its moves.
    pub hints: bool,
    /// Whether to make room for the player's view.
    pub workings: bool,
    /// Used in place of the playback's analysis. It may be of an earlier move, and is then not drawn on the well.
    pub analysis: Option<&'a Analysis>,
    /// Shown in place of the player's view.
    pub view: Option<&'a Diagram>,
    /// The share of the view's room to leave free beneath it.
    pub spare: f32,
}

/// Where a stage has put things.
pub struct Placed {
    pub grid: Grid,
    pub spare: Rect,
    /// The move under the pointer.
    pub pointed: Option<Move>,
}

impl<'a> Stage<'a> {
    pub fn of(playback: &'a Playback) -> Self {
        Self { playback, frame: None, hints: true, workings: true, analysis: None, view: None, spare: 0.0 }
    }

    /// Lays out from the left, or with the view underneath if `room` is upright.
    pub fn draw(&self, scene: &mut Scene, room: Rect) -> Placed {
        let playback = self.playback;
        let rules = &playback.rules;
        let workings = self.workings && playback.player().is_some();
        let upright = workings && room.height() > room.width() * 0.95;
        let top = if upright { room.with_max_y(room.top() + room.height() * 0.6) } else { room };
        let queue_width = if rules.counts_frames() { DASHBOARD_WIDTH } else { QUEUE_WIDTH };
        let queue = if has_queue(rules) { queue_width + GAP } else { 0.0 };
        let beside = queue + GAP + FIGURES_WIDTH;
        let widest = if workings && !upright {
            (top.width() - beside) * if rules.width >= rules.height { 0.32 } else { 0.45 }
        } else {
            top.width() - beside
        };
        let mut grid = Grid::fit(rules, top.with_max_x(top.left() + widest), Align2::LEFT_CENTER);
        if !workings || upright {
            grid.rect = grid.rect.translate(vec2((widest - grid.frame().width()) / 2.0, 0.0));
        }
        let column = |left: f32, width: f32| Rect::from_x_y_ranges(left..=left + width, top.y_range());
        let figures = column(grid.frame().right() + queue + GAP, FIGURES_WIDTH);

        let own_frame = playback.frame();
        let frame = self.frame.as_ref().unwrap_or(&own_frame);
        grid.draw(scene, rules, frame, theme::LINE);
        scene.name(Name::Well(0), grid.frame());
        if queue > 0.0 {
            draw_queue(scene, column(grid.frame().right() + GAP, queue_width), rules, playback.game(), frame);
        }
        let list = figures.with_min_y(self.draw_figures(scene, figures) + 10.0);
        let playing = frame.piece.is_some();
        let pointed = if self.hints {
            self.draw_moves(scene, list, frame, playing.then_some(&grid).filter(|_| frame.clearing.is_none()))
        } else {
            None
        };
        if !playing {
            grid.banner(scene, ending(playback));
        }
        let rest = if upright { room.with_min_y(top.bottom() + GAP) } else { room.with_min_x(figures.right() + 12.0) };
        let (view, spare) = rest.split_top_bottom_at_fraction(1.0 - self.spare);
        if workings {
            self.draw_workings(scene, view);
        }
        Placed { grid, spare, pointed }
    }

    /// Returns the y at which the figures end.
    fn draw_figures(&self, scene: &mut Scene, room: Rect) -> f32 {
        let playback = self.playback;
        let tally = self.playback.game().tally;
        let second = match playback.rules.overflow {
            Overflow::Discard => ("ROWS THROWN AWAY", count(tally.discarded)),
            _ if playback.rules.versus.is_some() => ("ATTACK", count(tally.attack)),
            _ if tally.score == tally.lines && playback.rules.points.starts_with(&[1, 2, 3, 4]) => {
                ("FOUR AT ONCE", count(tally.fours))
            }
            _ => ("SCORE", count(tally.score)),
        };
        let mut figures = vec![("LINES", count(tally.lines)), second, ("PIECES", count(tally.pieces))];
        figures.extend(
            playback
                .fitness()
                .filter(|_| playback.rules.overflow != Overflow::Discard)
                .map(|fitness| (if playback.rules.versus.is_some() { "SECONDS" } else { "FITNESS" }, measure(fitness))),
        );
        let pitch = (room.height() * 0.135).clamp(38.0, 60.0);
        figures.truncate((room.height() / pitch) as usize);
        for ((label, value), index) in figures.iter().zip(0u8..) {
            let place = room.with_min_y(room.top() + 5.0 + pitch * f32::from(index));
            scene.label(place, Align2::LEFT_TOP, label, theme::CAPTION);
            let style = Style::new(Font::Mono, (pitch * 0.39).round(), theme::TEXT);
            scene.label(place.with_min_y(place.top() + 16.0), Align2::LEFT_TOP, value, style);
        }
        room.top() + pitch * figures.len() as f32
    }

    /// Lists the best moves and outlines some on the well. Returns the one under the pointer.
    fn draw_moves(&self, scene: &mut Scene, room: Rect, frame: &WellFrame, grid: Option<&Grid>) -> Option<Move> {
        let rules = &self.playback.rules;
        let candidates = &self.analysis().candidates;
        let game = self.analysis().game.as_ref()?;
        let current = self.playback.decision().is_some_and(|(on_view, _)| on_view == game);
        let grid = grid.filter(|_| current);
        let fitting = ((room.height() - 22.0) / MOVE_HEIGHT) as usize;
        let listed = &candidates[..candidates.len().min(LISTED_MOVES).min(fitting)];
        let row = |index: usize| {
            Rect::from_min_size(
                room.left_top() + vec2(0.0, 22.0 + MOVE_HEIGHT * index as f32),
                vec2(room.width(), MOVE_HEIGHT),
            )
        };
        let outlined = grid.map_or(Vec::new(), |grid| outlines(rules, grid, candidates));
        let on_list = (0..listed.len()).find(|&index| current && scene.hovers(row(index))).map(|index| listed[index]);
        let hovered = on_list.or(outlined
            .iter()
            .find(|outline| outline.squares.iter().any(|&square| scene.hovers(square)))
            .map(|outline| outline.candidate));

        if let (Some(best), Some(last)) = (listed.first(), listed.last()) {
            let heading = if rules.movement == Movement::Keys { "BEST KEYS" } else { "BEST MOVES" };
            scene.label(room.with_min_y(room.top() + 5.0), Align2::LEFT_TOP, heading, theme::CAPTION);
            for (index, candidate) in listed.iter().enumerate() {
                let row = row(index);
                let lit = hovered.unwrap_or(*best).choice == candidate.choice;
                let share = if best.value > last.value {
                    (candidate.value - last.value) / (best.value - last.value)
                } else {
                    1.0
                };
                let bar = Rect::from_min_size(row.left_center() - vec2(0.0, 7.0), vec2(14.0 + 48.0 * share, 14.0));
                let figure = theme::FIGURE.sized(12.0).coloured(if lit { theme::TEXT } else { theme::QUIET });
                let (left, right) = row.with_max_x(row.right() - 6.0).split_left_right_at_x(row.left() + 68.0);
                scene.label(right, Align2::RIGHT_CENTER, &value_text(candidate.value), figure);
                match candidate.choice {
                    Move::Place(_) => scene.fill(bar, 3.0, if lit { theme::ACCENT } else { theme::LINE }),
                    Move::Press(key) => {
                        let style = theme::QUIET_TEXT.coloured(if lit { theme::ACCENT } else { theme::QUIET });
                        scene.label(left, Align2::LEFT_CENTER, key.name(), style);
                    }
                }
            }
        }
        if let Some(grid) = grid {
            grid.mark_out_of_reach(scene, rules, &self.analysis().out_of_reach);
            let shown =
                hovered.filter(|_| on_list.is_some()).map_or(outlined, |candidate| outlines(rules, grid, &[candidate]));
            for Outline { candidate, label, .. } in shown {
                let pose = candidate.choice.pose(game);
                let colour = match hovered {
                    Some(hovered) if hovered.choice == candidate.choice => theme::ACCENT,
                    _ if candidate.choice == candidates[0].choice => theme::piece(rules, pose.piece),
                    _ => theme::QUIET,
                };
                grid.outline(scene, rules, pose, colour);
                let mut falling = frame
                    .piece
                    .iter()
                    .flat_map(|&(pose, next, _)| grid.squares(rules, pose).chain(grid.squares(rules, next)));
                if falling.any(|square| square.intersects(label)) {
                    continue;
                }
                scene.fill(label, 3.0, theme::BACKGROUND.faded(0.75));
                let room = label.intersect(grid.rect);
                scene.label(room, Align2::CENTER_CENTER, &value_text(candidate.value), theme::FIGURE.coloured(colour));
            }
        }
        if let Some(candidate) = hovered {
            let features = self.playback.player().map(|player| player.features()).unwrap_or_default();
            scene.tip = Some(describe(rules, game, candidate, features));
        }
        hovered.map(|candidate| candidate.choice)
    }

    fn draw_workings(&self, scene: &mut Scene, room: Rect) {
        scene.name(Name::Diagram, room);
        if let Some(view) = self.view {
            return diagrams::draw(scene, room, view);
        }
        scene.progress = self.playback.progress();
        let Analysis { view, history, .. } = self.analysis();
        let room = history.as_ref().map_or(room, |history| {
            let (above, below) = room.split_top_bottom_at_fraction(0.68);
            diagrams::draw(scene, below, history);
            above
        });
        diagrams::draw(scene, room, view);
    }

    fn analysis(&self) -> &Analysis {
        self.analysis.unwrap_or_else(|| self.playback.analysis())
    }
}

pub fn ending(playback: &Playback) -> &'static str {
    match playback.game().status {
        _ if playback.cap().reached(playback.game()) => "Survived",
        Status::Lost => "Game over",
        Status::Finished => "Finished",
        Status::Playing if playback.fault().is_err() => "The bot stopped",
        Status::Playing => "End of the replay",
    }
}

fn value_text(value: f32) -> String {
    match value.abs() {
        1e5.. => brief(value.into()),
        100.0..1e3 if value.fract() != 0.0 => format!("{value:.1}"),
        1.0.. => measure(value.into()),
        _ => format!("{value:.3}"),
    }
}

/// A move drawn on the well.
struct Outline {
    candidate: Candidate,
    squares: Vec<Rect>,
    label: Rect,
}

/// The best few placements that can be drawn without covering one another.
fn outlines(rules: &Rules, grid: &Grid, candidates: &[Candidate]) -> Vec<Outline> {
    let mut drawn: Vec<Outline> = Vec::new();
    for &candidate in candidates.iter().take(LISTED_MOVES) {
        let Move::Place(placement) = candidate.choice else { break };
        let squares: Vec<Rect> = grid.squares(rules, placement.pose).collect();
        let bounds = squares.iter().fold(Rect::NOTHING, |bounds, &square| bounds.union(square));
        let size = theme::FIGURE.measure(&value_text(candidate.value)) + vec2(4.0, 0.0);
        let x = bounds.center().x.min(grid.rect.right() - size.x / 2.0).max(grid.rect.left() + size.x / 2.0);
        let label = Rect::from_center_size(pos2(x, (bounds.top() - 10.0).max(grid.rect.top() + 8.0)), size);
        let taken = |area: &Rect| {
            drawn
                .iter()
                .flat_map(|other| other.squares.iter().chain([&other.label]))
                .any(|other| other.shrink(1.0).intersects(*area))
        };
        if drawn.len() < OUTLINED_MOVES && !squares.is_empty() && !squares.iter().chain([&label]).any(taken) {
            drawn.push(Outline { candidate, squares, label });
        }
    }
    drawn
}

fn describe(rules: &Rules, game: &Game, Candidate { choice, value }: Candidate, features: &[Feature]) -> String {
    let mut lines = vec![format!("{:<19}{:>8}", "value", measure(value.into()))];
    if let Move::Place(placement) = choice {
        let afterstate = Afterstate::new(rules, &game.well, placement.pose);
        let single = features.iter().filter(|feature| feature.count(rules.width.into()) == 1);
        lines.extend(
            single.map(|&feature| format!("{:<19}{:>8}", names::spoken(feature.name()), afterstate.value(feature, 0))),
        );
        lines.extend(placement.hold.then(|| "after a hold".into()));
    }
    lines.join("\n")
}

/// Whether [`draw_queue`] has anything to draw.
pub fn has_queue(rules: &Rules) -> bool {
    rules.hold || rules.previews > 0 || rules.counts_frames()
}

/// The held piece, the previews and any dashboard, down a narrow column.
pub fn draw_queue(scene: &mut Scene, room: Rect, rules: &Rules, game: &Game, frame: &WellFrame) {
    let game = if frame.after_hold { game.after_hold(rules) } else { *game };
    // A short column shows fewer previews, so that each can still be made out.
    let slots = ((room.height() - 50.0) / 20.0).floor().clamp(2.0, f32::from(rules.previews.max(1) + 1));
    let pitch = ((room.height() - 50.0) / slots).min(room.width() * 0.75);
    let mut at = room.left_top() + vec2(0.0, 4.0);
    let mut section = |label: &str, pieces: Vec<Option<u8>>| {
        scene.label(room.with_min_y(at.y + 1.0), Align2::LEFT_TOP, label, theme::CAPTION);
        at.y += 18.0;
        for piece in pieces {
            let slot = Rect::from_min_size(at, vec2(room.width(), pitch - 4.0));
            scene.fill(slot, 5.0, theme::BACKGROUND);
            piece.into_iter().for_each(|piece| draw_piece(scene, rules, piece, slot.shrink(5.0)));
            at.y += pitch;
        }
        at.y += 6.0;
    };
    if rules.hold {
        section("HOLD", vec![game.held]);
    }
    if rules.previews > 0 {
        section("NEXT", game.previews(rules).take(slots as usize - 1).map(Some).collect());
    }
    if rules.counts_frames() {
        dashboard::draw(scene, room.with_min_y(at.y), rules, &game, frame.buttons);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        base::Seed,
        play::{Control, HumanInput},
        scene::{Colour, Pos2, Shape},
        testing::player,
    };

    /// The colours of the pieces in HOLD and NEXT, from the top.
    fn queue(playback: &Playback, frame: &WellFrame) -> Vec<Colour> {
        let mut scene = Scene::default();
        draw_queue(
            &mut scene,
            Rect::from_min_size(Pos2::ZERO, vec2(60.0, 400.0)),
            &playback.rules,
            playback.game(),
            frame,
        );
        let fill = |shape: &Shape| if let Shape::Box { fill, .. } = shape { Some(*fill) } else { None };
        let mut colours: Vec<_> = scene.shapes.iter().filter_map(fill).collect();
        colours.dedup();
        colours.retain(|colour| *colour != theme::BACKGROUND);
        colours
    }

    #[test]
    fn hold_and_next_change_at_the_moment_of_the_hold() {
        let rules = Rules::find("guideline").unwrap().edited(|book| book.previews = 2).unwrap();
        let long = rules.edited(|book| book.previews = 3).unwrap();
        let mut playback = Playback::fresh(&rules, player("dt20"), Seed(1));
        let pieces = [playback.game().piece()].into_iter().chain(playback.game().previews(&long));
        let [first, second, third, fourth] = pieces.map(|piece| theme::piece(&rules, piece)).collect::<Vec<_>>()[..]
        else {
            panic!("three previews")
        };

        let mut steered = playback.clone();
        let mut person = HumanInput::take_over(&mut steered);
        assert_eq!(queue(&steered, &person.frame(&steered).unwrap()), [second, third]);
        person.update(&mut steered, &[Control::Hold], 0.0, crate::testing::falling_at(1.0));
        assert_eq!(queue(&steered, &person.frame(&steered).unwrap()), [first, third, fourth]);

        let mut holds = 0;
        while playback.game().tally.pieces < 30 {
            let frame = playback.frame();
            if frame.piece.unwrap().0.piece != playback.game().piece() {
                assert_eq!(queue(&playback, &frame)[0], theme::piece(&rules, playback.game().piece()));
                holds += 1;
            }
            playback.next_frame();
        }
        assert!(holds > 0);
    }
}
