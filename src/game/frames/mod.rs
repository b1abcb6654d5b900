//! Rules that count frames: pieces fall by the level, and a player's hands decide where it can put them.

mod descent;
mod hands;
mod keys;
mod landings;
mod timing;

pub use descent::{Buttons, Descent};
pub use hands::Hands;
pub(super) use landings::Stencil;
pub use landings::WIDEST;
pub use landings::{Field, Landings, Spot};
pub use timing::{Pace, Timing};

use super::{
    Ending, Game, Landing, Movement, Overflow, Piece, Placement, Placements, Pose, RuleBook, Rules, Status, Travel,
};
use crate::{
    base::{Result, is_default},
    require,
};

pub(super) fn check(book: &RuleBook, pieces: &[Piece]) -> Result<()> {
    if book.movement != Movement::Frames {
        require!(book.timing.is_default(), "timing needs movement: \"frames\"");
        require!(is_default(&book.hands), "hands need movement: \"frames\"");
        require!(book.pieces.iter().all(|piece| piece.states.is_empty()), "a piece's states need movement: \"frames\"");
        return Ok(());
    }
    book.timing.check()?;
    book.hands.check()?;
    require!(book.width <= WIDEST, "\"frames\" movement needs a well at most {} wide", WIDEST);
    require!(!book.hold, "no key holds a piece, so \"frames\" movement cannot have hold");
    require!(book.spawn.is_none(), "under \"frames\" movement a piece appears by its centre, so spawn cannot be given");
    require!(book.overflow == Overflow::Refuse, "no piece can reach above the well, so overflow must be \"refuse\"");
    for (piece, spec) in pieces.iter().zip(&book.pieces) {
        let (letter, above) = (piece.letter, piece.side / 2);
        require!(
            spec.orientations.is_empty(),
            "under \"frames\" movement, list piece {letter}'s states, not orientations"
        );
        require!(
            book.hidden_rows >= above,
            "piece {letter} turns above the well, so hidden_rows must be at least {above}"
        );
        require!(
            piece.side <= book.width && piece.side <= book.height,
            "piece {letter} has no room to turn in this well"
        );
    }
    Ok(())
}

/// With the centre of its square in the middle of the top row.
pub(super) fn spawn_pose(book: &RuleBook, index: u8, piece: &Piece) -> Pose {
    let (left, bottom) = piece.turns[0].offset;
    let column = book.width / 2 - piece.side / 2 + left as u8;
    Pose { piece: index, rotation: 0, column, row: book.height + piece.side / 2 - piece.side + bottom as u8 }
}

impl Rules {
    /// Whether the rules have levels, gravity and hands.
    #[inline]
    pub(crate) fn counts_frames(&self) -> bool {
        self.movement == Movement::Frames
    }

    /// The points for a clear that brings a game to `total` lines.
    #[inline]
    pub(crate) fn points_at(&self, timing: &Timing, lines: u8, total: u64) -> u64 {
        u64::from(self.points_for(lines)) * (timing.level_at(total) + 1)
    }

    fn is_long_bar(&self, piece: u8) -> bool {
        let shape = &self.piece(piece).shapes[0];
        shape.size >= 4 && shape.width.min(shape.height) == 1
    }

    /// The same rules with all the time in the world, to show what the hands miss.
    pub(crate) fn unhurried(&self) -> Self {
        let slow = |book: &mut RuleBook| book.timing.gravity = vec![(0, 255.0)];
        self.edited(slow).unwrap_or_else(|_| self.clone())
    }
}

impl Game {
    pub(crate) fn level(&self, rules: &Rules) -> u64 {
        rules.timing.level_at(self.tally.lines)
    }

    /// The pieces that have come since the last long bar, the one in play included.
    pub(crate) fn wait_for_bar(&self, rules: &Rules) -> u64 {
        if rules.is_long_bar(self.piece()) { 0 } else { u64::from(self.drought) + 1 }
    }

    /// The places that the hands would reach if the piece fell slowly, but do not.
    pub(crate) fn out_of_reach(&self, rules: &Rules) -> Vec<Pose> {
        if !rules.counts_frames() {
            return Vec::new();
        }
        let offered: Vec<Placement> = self.placements(rules).collect();
        self.placements(&rules.unhurried()).filter(|it| !offered.contains(it)).map(|it| it.pose).collect()
    }

    pub(crate) fn pace(&self, rules: &Rules) -> Pace {
        let pace = rules.timing.pace_at(self.tally.lines);
        let hangs = if self.tally.pieces == 0 && self.well.top() == 0 { rules.timing.first_piece_hangs } else { 0 };
        Pace { first: pace.first.max(hangs.into()), ..pace }
    }

    pub(crate) fn field<'a>(&self, rules: &'a Rules) -> Field<'a> {
        Field::new(rules, &self.well, self.piece(), self.pace(rules))
    }

    #[inline(never)]
    pub(super) fn list_timed(&self, rules: &Rules, placements: &mut Placements) {
        self.field(rules).list_all(self.charged, placements);
    }

    /// A person is not held to the rules' hands, and may lock a piece where it appeared inside the stack.
    pub(super) fn allows_timed(&self, rules: &Rules, placement: Placement) -> bool {
        let pose = placement.pose;
        let Some(shape) = rules.piece(self.piece()).shapes.get(usize::from(pose.rotation)) else { return false };
        let room = |fall: i32| self.well.has_room(shape, pose.column.into(), i32::from(pose.row) - fall);
        let is_sound = self.status == Status::Playing
            && placement == Placement::new(Pose { piece: self.piece(), ..pose }, false)
            && usize::from(pose.row) + usize::from(shape.height) <= self.well.height();
        is_sound
            && match placement.travel {
                Travel::ByHand { .. } => (room(0) || pose == self.falling.pose) && !room(1),
                _ => self.placements(rules).any(|it| it == placement) && self.key_run(rules, placement).is_some(),
            }
    }

    /// Locks a piece, and counts its frames and its points. `None` if it overlaps the stack, which loses.
    #[inline(never)]
    pub(super) fn lock_timed(&mut self, rules: &Rules, mut placement: Placement) -> Option<Landing> {
        let (pose, timing) = (placement.pose, &rules.timing);
        let run = if rules.hands.tap.is_none() { self.key_run(rules, placement) } else { None };
        self.charged = run.as_ref().is_some_and(|run| run.end.charge == timing.repeating_charge());
        placement = run.map_or(placement, |run| run.end.by_hand());
        let depth = rules.spot(pose).depth;
        let (frames, pushed) = match placement.travel {
            Travel::ByHand { frames, pushed } => (frames.into(), pushed),
            _ => (self.pace(rules).frames_to_lock(depth.into()), 0),
        };
        let before = self.tally;
        self.tally.ticks += u64::from(frames);
        if !self.well.has_room(rules.shape(pose), pose.column.into(), pose.row.into()) {
            self.status = Status::Lost;
            return None;
        }
        let landing = self.lock(rules, pose);
        self.drought = if rules.is_long_bar(pose.piece) { 0 } else { self.drought.saturating_add(1) };
        let tally = &mut self.tally;
        let score = with_soft_drop(before.score, pushed) + rules.points_at(timing, landing.lines, tally.lines);
        tally.score = score.min(timing.most_points.unwrap_or(u64::MAX));
        let centre = (rules.height - 1).saturating_sub(depth);
        tally.ticks = timing.next_entry(before.ticks + u64::from(frames), centre.into(), landing.lines > 0);
        if timing.last_line.is_some_and(|last| tally.lines >= last) {
            self.status = Status::Finished;
        } else if rules.ending != Ending::NoMove && self.well.top() > rules.height.into() {
            self.status = Status::Lost;
        }
        Some(landing)
    }
}

/// A soft drop pays a point for each row but one. The cartridge adds them in binary to a score that it keeps in
/// decimal digits, so a carry loses six points, or more.
fn with_soft_drop(score: u64, pushed: u8) -> u64 {
    let digits = score / 10 % 10 * 16 + score % 10 + u64::from(pushed.saturating_sub(1));
    let low = digits / 16 * 10 + digits % 16;
    score / 100 * 100 + if low >= 100 { low / 10 * 10 } else { low }
}
