//! Values maxout's moves: their points, less what the baseline expected of their lines, plus the network's value.

use fearless_simd::{Level, Simd};

use super::{Maxout, Stage, Style};
use crate::{
    dispatch,
    game::{Field, Game, Landings, Move, Placement, Placements, Rules, Spot, Status, Travel, Well},
    net::deep::{Batch, OUTPUTS, Signals, Target},
    player::{
        Candidate,
        patterns::Sensed,
        search::{Child, Evaluator, NextPiece},
    },
};

/// A value for each piece that may come next.
type ByNext = [f32; OUTPUTS];

/// The network's outputs grow with the root of a value beyond this many fours at level 0, so that a lost game
/// does not drown the small differences between good moves.
const UNIT_IN_FOURS: f32 = 8.0;
/// At full strength, the hint charges this share of a four for each move that leaves the right column covered.
const COVER_COST: f32 = 0.03;
/// In a game that has no last line, it never believes that it is nearer to one than this.
const ENDLESS: u64 = 40;

/// A well between two pieces.
#[derive(Clone, Copy)]
pub struct Position {
    pub well: Well,
    pub lines: u64,
    pub piece: u8,
}

impl Position {
    pub fn of(game: &Game) -> Self {
        Self { well: game.well, lines: game.tally.lines, piece: game.piece() }
    }
}

pub struct MaxoutEvaluator<'a> {
    player: &'a Maxout,
    style: &'a Style,
    pub(super) rules: &'a Rules,
    /// The piece after the current one, if the search may know it.
    pub(super) next: Option<u8>,
    /// From the game's lines to those at which the style met this level.
    offset: i64,
    unit: f32,
    signals: Signals,
    /// The moves that were weighed last, and their values.
    placements: Placements,
    values: Vec<ByNext>,
}

/// What follows from clearing some number of lines.
#[derive(Clone, Copy)]
struct Clear {
    reward: f32,
    cover_cost: f32,
    /// What losing would then cost.
    baseline: f32,
    /// `None` at the end of the game.
    stage: Option<Stage>,
}

impl<'a> MaxoutEvaluator<'a> {
    pub fn new(player: &'a Maxout, rules: &'a Rules) -> Self {
        let style = player.style_for(rules);
        Self {
            player,
            style,
            rules,
            next: None,
            offset: 0,
            unit: UNIT_IN_FOURS * rules.points_for(4).max(1) as f32,
            signals: style.quantised().signals(),
            placements: Placements::new(),
            values: Vec::new(),
        }
    }

    /// Finds where a game stands among those that the style was learned in.
    pub(super) fn meet(&mut self, game: &Game) {
        let (own, theirs) = (&self.style.timing, &self.rules.timing);
        let level = u64::from(own.level.max(theirs.level)) + 1;
        let lines = game.tally.lines as i64;
        let left = theirs.last_line.map_or(ENDLESS, |last| last.saturating_sub(game.tally.lines).clamp(1, ENDLESS));
        let own_lines = lines + own.lines_to_reach(level) as i64 - theirs.lines_to_reach(level) as i64;
        // A game that starts high stays at its first level for longer than the style did.
        let own_lines = own_lines.max(own.lines_to_reach(game.level(self.rules)) as i64);
        self.offset = own_lines.min(self.style.baseline.len() as i64 - left as i64).max(0) - lines;
    }

    fn own_lines(&self, lines: u64) -> u64 {
        lines.saturating_add_signed(self.offset)
    }

    fn baseline(&self, lines: u64) -> f32 {
        self.style.baseline.get(self.own_lines(lines) as usize).copied().unwrap_or(0.0)
    }

    pub(super) fn stage(&self, lines: u64) -> Option<Stage> {
        let lines = self.own_lines(lines);
        (lines < self.style.baseline.len() as u64).then(|| Stage::at(&self.style.timing, lines))
    }

    fn clear(&self, before: u64, lines: u8) -> Clear {
        let after = before + u64::from(lines);
        let points = |lines: u8| self.rules.points_at(&self.style.timing, lines, self.own_lines(after)) as f32;
        let hint = self.player.hint * points(4);
        let baseline = self.baseline(after);
        let reward = points(lines) + baseline - self.baseline(before) + if lines >= 4 { hint } else { 0.0 };
        Clear { reward, cover_cost: hint * COVER_COST, baseline, stage: self.stage(after) }
    }

    pub(super) fn to_points(&self, output: f32) -> f32 {
        self.unit * output * (2.0 + output.abs())
    }

    /// Adds an example for the unrounded network, whose value should be so many points.
    pub fn write(&self, position: &Position, points: f32, batch: &mut Batch) -> Target {
        let mut sensed = Sensed::NOTHING;
        if let Some(stage) = self.stage(position.lines) {
            stage.sense(self.rules, &position.well, &mut sensed);
        }
        sensed.write(batch);
        let value = ((1.0 + points.abs() / self.unit).sqrt() - 1.0).copysign(points);
        Target::new(position.piece.into(), value)
    }

    /// A move's reward, and the discounted value of what follows it.
    #[inline(always)]
    fn value_with(&mut self, simd: impl Simd, after: &Well, clear: Clear, sensed: &mut Sensed) -> (f32, ByNext) {
        let Some(stage) = clear.stage else { return (clear.reward, [0.0; OUTPUTS]) };
        stage.sense(self.rules, after, sensed);
        let mut values = self.style.quantised().values(simd, &sensed.counts, sensed.ones(), &mut self.signals);
        for value in &mut values {
            *value = self.player.discount * self.to_points(*value).max(-clear.baseline);
        }
        if after.top() + 2 > self.rules.height.into() {
            for (value, piece) in values.iter_mut().zip(0..self.rules.pieces.len() as u8) {
                let spawn = self.rules.spawn_pose(piece);
                if !after.has_room(self.rules.shape(spawn), spawn.column.into(), spawn.row.into()) {
                    *value = -clear.baseline;
                }
            }
        }
        let is_covered =
            after.heights().split_last().is_some_and(|(right, rest)| rest.iter().any(|other| other < right));
        (clear.reward - if is_covered { clear.cover_cost } else { 0.0 }, values)
    }

    /// The reward for leaving this well, and its discounted value given the next piece.
    pub(super) fn value(&mut self, from: &Position, after: &Well, lines: u8) -> [f32; 2] {
        let clear = self.clear(from.lines, lines);
        let (reward, values) =
            dispatch!(Level::new(), simd => self.value_with(simd, after, clear, &mut { Sensed::NOTHING }));
        [reward, self.given(from.piece, self.next, &values)]
    }

    /// Fills `values` for `placements`.
    fn weigh(&mut self, from: &Position) {
        let plain = self.clear(from.lines, 0);
        let mut sensed = Sensed::NOTHING;
        self.values.clear();
        dispatch!(Level::new(), simd => for index in 0..self.placements.len() {
            let mut after = from.well;
            let lines = self.rules.land(&mut after, self.placements[index].pose).lines;
            let clear = if lines == 0 { plain } else { self.clear(from.lines, lines) };
            let (reward, mut values) = self.value_with(simd, &after, clear, &mut sensed);
            for value in &mut values {
                *value += reward;
            }
            self.values.push(values);
        });
    }

    /// Weighs the moves that need no premove.
    fn weigh_direct(&mut self, from: &Position) -> (Field<'a>, Landings) {
        let field = Field::new(self.rules, &from.well, from.piece, self.rules.timing.pace_at(from.lines));
        let landings = field.landings(false);
        self.placements.clear();
        field.list(&landings, Travel::Direct, &mut self.placements);
        self.weigh(from);
        (field, landings)
    }

    fn mean(&self, piece: u8, values: &ByNext) -> f32 {
        self.rules.chances_after(piece).iter().zip(values).map(|(chance, value)| chance * value).sum()
    }

    fn given(&self, piece: u8, next: Option<u8>, values: &ByNext) -> f32 {
        next.map_or_else(|| self.mean(piece, values), |next| values[usize::from(next)])
    }

    /// The best that the hands can make of the moves that were weighed last, before the next piece is known.
    fn prospect(&self, piece: u8, field: &Field, direct: &Landings) -> Prospect {
        let best_of = |keeps: &dyn Fn(usize) -> bool| {
            let kept = self.values.iter().enumerate().filter(|(index, _)| keeps(*index));
            self.mean(piece, &kept.fold([f32::MIN / 2.0; OUTPUTS], |best, (_, values)| larger(best, values)))
        };
        let bound = best_of(&|_| true);
        if self.rules.hands.reaction == 0 && self.rules.previews > 0 {
            return Prospect { value: bound, plan: Plan::Free };
        }
        let spots: Vec<Spot> = self.placements.iter().map(|placement| self.rules.spot(placement.pose)).collect();
        let means = self.values.iter().map(|values| self.mean(piece, values)).enumerate();
        let (index, value) = means.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best });
        let mut best = Prospect { value, plan: Plan::Blind };
        // The premove that heads for the best blind move is often as good as any, which ends the search.
        let likely = direct.premoves().filter(|&premove| spots[index].is_under(premove));
        let others = direct.premoves().filter(|&premove| !spots[index].is_under(premove));
        for premove in likely.chain(others).filter(|_| self.rules.previews > 0) {
            if best.value >= bound {
                break;
            }
            let landings = field.landings_after(premove);
            let value = best_of(&|index| landings.has(spots[index]));
            if value > best.value {
                best = Prospect { value, plan: Plan::Premove(premove, Box::new(landings)) };
            }
        }
        best
    }

    /// The moves that were weighed last and that a plan leaves open, valued by what it may know.
    fn open_moves(&self, piece: u8, plan: &Plan, next: Option<u8>) -> Vec<Candidate> {
        let candidate = |(&placement, values): (&Placement, &ByNext)| {
            let (travel, next) = match plan {
                Plan::Free => (placement.travel, next),
                Plan::Blind => (placement.travel, None),
                Plan::Premove(premove, open) if open.has(self.rules.spot(placement.pose)) => {
                    (Travel::Via(*premove), next)
                }
                Plan::Premove(..) => return None,
            };
            Some(Candidate {
                choice: Move::Place(Placement { travel, ..placement }),
                value: self.given(piece, next, values),
            })
        };
        self.placements.iter().zip(&self.values).filter_map(candidate).collect()
    }

    /// `each` has the game's moves for each piece that may be next. Only the last step looks at the real one.
    pub(super) fn react(&mut self, game: &Game, each: &[Vec<Candidate>], next: u8) -> Vec<Candidate> {
        let placement = |it: &Candidate| if let Move::Place(placement) = it.choice { Some(placement) } else { None };
        self.placements = each[0].iter().filter_map(placement).collect();
        let values =
            |index: usize| std::array::from_fn(|piece| each.get(piece).map_or(0.0, |moves| moves[index].value));
        self.values = (0..self.placements.len()).map(values).collect();
        let field = game.field(self.rules);
        let plan = self.prospect(game.piece(), &field, &field.landings(game.charged)).plan;
        self.open_moves(game.piece(), &plan, Some(next))
    }

    /// For learning: what a position is worth before the next piece is known, and its moves without a search.
    pub fn practise(&mut self, game: &Game) -> (f32, Vec<Candidate>) {
        let from = Position::of(game);
        let (field, landings) = self.weigh_direct(&from);
        if self.placements.is_empty() {
            return (-self.baseline(from.lines), Vec::new());
        }
        let Prospect { value, plan } = self.prospect(from.piece, &field, &landings);
        (value, self.open_moves(from.piece, &plan, game.previews(self.rules).next()))
    }

    /// What the network alone makes of a game.
    pub fn guess(&mut self, game: &Game) -> f32 {
        let clear = Clear { reward: 0.0, cover_cost: 0.0, ..self.clear(game.tally.lines, 0) };
        let (_, values) =
            dispatch!(Level::new(), simd => self.value_with(simd, &game.well, clear, &mut { Sensed::NOTHING }));
        values[usize::from(game.piece())] / self.player.discount.max(f32::MIN_POSITIVE)
    }
}

#[inline(always)]
fn larger(mut best: ByNext, values: &ByNext) -> ByNext {
    for (best, &value) in best.iter_mut().zip(values) {
        *best = if value > *best { value } else { *best };
    }
    best
}

struct Prospect {
    value: f32,
    plan: Plan,
}

/// What the hands do before they can react to the next piece.
enum Plan {
    /// They react at once.
    Free,
    /// The whole move.
    Blind,
    Premove(u8, Box<Landings>),
}

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "a search has only a few")]
pub enum Line {
    /// The game itself, whose hands may have more on offer than those of a later position.
    Root(Game),
    After {
        position: Position,
        reward: f32,
    },
}

impl Evaluator for MaxoutEvaluator<'_> {
    type State = Line;

    fn root(&mut self, game: &Game) -> Line {
        self.meet(game);
        Line::Root(*game)
    }

    fn expand(&mut self, line: &Line, mut take: impl FnMut(Child)) {
        let (from, earned, weight, next) = match line {
            Line::Root(game) => {
                self.placements = game.placements(self.rules).collect();
                self.weigh(&Position::of(game));
                (Position::of(game), 0.0, 1.0, self.next)
            }
            Line::After { position, reward } => {
                self.weigh_direct(position);
                (*position, *reward, self.player.discount, None)
            }
        };
        for (&placement, values) in self.placements.iter().zip(&self.values) {
            let value = earned + weight * self.given(from.piece, next, values);
            take(Child { choice: Some(Move::Place(placement)), earned, value });
        }
    }

    fn best_value(&mut self, line: &Line) -> f32 {
        let Line::After { position, reward } = line else { return f32::MIN };
        let (field, landings) = self.weigh_direct(position);
        if self.placements.is_empty() {
            return reward - self.baseline(position.lines);
        }
        reward + self.player.discount * self.prospect(position.piece, &field, &landings).value
    }

    /// There is none where the game ends or the next piece is unknown: the move then keeps its first value.
    fn successors(&self, line: &Line, child: &Child, successors: &mut Vec<(f32, Option<Line>)>) {
        let after = || {
            let (Line::Root(game), Some(choice), Some(piece)) = (line, child.choice, self.next) else { return None };
            let mut well = game.well;
            let lines = self.rules.land(&mut well, choice.pose(game)).lines;
            let clear = self.clear(game.tally.lines, lines);
            let position = Position { well, lines: game.tally.lines + u64::from(lines), piece };
            let goes_on = Game::posed(self.rules, well, piece).status == Status::Playing;
            (clear.stage.is_some() && goes_on).then_some(Line::After { position, reward: clear.reward })
        };
        successors.push((1.0, after()));
    }

    fn back_up(&self, value: f32, branches: &[NextPiece]) -> f32 {
        branches[0].value.unwrap_or(value)
    }
}
