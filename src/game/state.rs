use rayon::iter::Either;
use serde::{Deserialize, Serialize};

use super::{
    Ending, Falling, Key, Landing, MAX_PIECE_SIZE, Move, Movement, Overflow, Placement, Placements, Pose, Rules, Spin,
    Streak, Well,
    dealer::{Bag, Dealer},
};
use crate::base::{Seed, names::Choice};

pub(super) const MAX_PREVIEWS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Playing,
    Lost,
    /// The rules' length or sequence has run out.
    Finished,
}

/// Running totals of one game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub moves: u64,
    pub pieces: u64,
    pub lines: u64,
    pub score: u64,
    /// Rows fallen plus one, summed over pieces. Under versus rules, and those that count frames, the clock.
    pub ticks: u64,
    /// Clears of four lines or more.
    pub fours: u64,
    /// Spins that cleared lines, and those lines.
    pub spins: u64,
    pub spin_lines: u64,
    /// Rows thrown away.
    pub discarded: u64,
    /// Rows of garbage raised.
    pub garbage: u64,
    /// Rows of garbage earned by clears, whether they cancelled or were sent.
    pub attack: u64,
    /// The well's total height and its holes after each piece, summed.
    pub height_sum: u64,
    pub hole_sum: u64,
    /// Likewise, the total height of its right half less that of its left.
    pub lean_sum: i64,
}

/// Where a game is cut off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cap {
    pub pieces: u64,
    pub ticks: u64,
}

impl Cap {
    pub const NONE: Self = Self::pieces(u64::MAX);

    pub const fn pieces(pieces: u64) -> Self {
        Self { pieces, ticks: u64::MAX }
    }

    #[inline]
    pub fn reached(self, game: &Game) -> bool {
        game.tally.pieces >= self.pieces || game.tally.ticks >= self.ticks
    }

    #[inline]
    pub fn ends(self, game: &Game) -> bool {
        game.status != Status::Playing || self.reached(game)
    }

    /// A game that got as far as the cap is not lost.
    pub fn lost(self, game: &Game) -> bool {
        game.status == Status::Lost && !self.reached(game)
    }
}

/// The whole state of a game. Every method takes the rules that it was started with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Game {
    /// The settled cells, without the current piece.
    pub well: Well,
    /// The current piece. Except under key rules, it waits where it appeared.
    pub(crate) falling: Falling,
    pub(crate) held: Option<u8>,
    pub(crate) tally: Tally,
    pub(crate) status: Status,
    /// Kept only under reach rules.
    pub(crate) streak: Streak,
    /// Kept only under versus rules.
    pub(crate) incoming: super::Incoming,
    /// Kept only under rules that count frames: whether a held shift is still repeating, and the pieces placed
    /// since the last long bar.
    pub(crate) charged: bool,
    pub(super) drought: u16,
    dealer: Dealer,
    /// The column of the hole in the newest row of garbage.
    hole: u8,
}

impl Game {
    /// Every move on offer. There is at least one while the game is on.
    pub fn moves(&self, rules: &Rules) -> Vec<Move> {
        match rules.movement {
            _ if self.status != Status::Playing => Vec::new(),
            Movement::Drop | Movement::Reach | Movement::Frames => self.placements(rules).map(Move::Place).collect(),
            Movement::Keys => Key::ALL.iter().copied().map(Move::Press).collect(),
        }
    }

    /// The well once a move that is on offer has been made, and its lines have cleared.
    pub fn well_after(&self, rules: &Rules, choice: Move) -> Well {
        let mut after = *self;
        after.imagine(rules, choice);
        after.well
    }
}

impl Game {
    pub(crate) fn new(rules: &Rules, seed: Seed) -> Self {
        let mut dealer = Dealer::new(seed);
        let first = dealer.deal(rules).expect("checked rules deal at least one piece");
        Self { dealer, ..Self::posed(rules, rules.empty_well(), first) }
    }

    /// A game from a given position, to ask a player about.
    pub(crate) fn posed(rules: &Rules, well: Well, piece: u8) -> Self {
        let mut game = Self {
            well,
            falling: Falling::new(Pose::default()),
            held: None,
            tally: Tally::default(),
            status: Status::Playing,
            streak: Streak::default(),
            incoming: super::Incoming::default(),
            charged: false,
            drought: 0,
            dealer: Dealer::new(Seed(0)),
            hole: 0,
        };
        game.spawn(rules, piece);
        // Its hold and its next piece are not known, so they cannot rescue it.
        if game.must_hold(rules) {
            game.status = Status::Lost;
        }
        game
    }

    /// The same position, later in a game. Under rules that count frames, the lines give its level.
    pub(crate) fn after_lines(mut self, rules: &Rules, lines: u64) -> Self {
        if rules.counts_frames() {
            self.tally.lines = lines;
            self.replace_well(rules, self.well);
        }
        self
    }

    /// The same position, with other pieces to come. The bag keeps what it holds.
    pub(crate) fn reseeded(mut self, seed: Seed) -> Self {
        self.dealer.seed = seed;
        self
    }

    /// Puts the current piece over another well, even if the last one had no room for it.
    pub(crate) fn replace_well(&mut self, rules: &Rules, well: Well) {
        self.well = well;
        self.status = Status::Playing;
        self.spawn(rules, self.piece());
    }

    pub(crate) fn seed(&self) -> Seed {
        self.dealer.seed
    }

    /// A seed for a player that plays at random. It is the same whenever this move of this game comes up.
    pub(crate) fn luck(&self) -> Seed {
        self.seed().child(!self.tally.moves)
    }

    #[inline]
    pub(crate) fn piece(&self) -> u8 {
        self.falling.pose.piece
    }

    pub(crate) fn previews<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = u8> + use<'a> {
        let mut dealer = self.dealer;
        (0..rules.previews).map_while(move |_| dealer.deal(rules))
    }

    /// What the bag will hold once the previews have been dealt. An empty bag is a full one.
    pub(crate) fn bag_after_previews(&self, rules: &Rules) -> Bag {
        let mut dealer = self.dealer;
        for _ in 0..rules.previews {
            dealer.deal(rules);
        }
        dealer.bag
    }

    /// For a game whose pieces are a fixed sequence: the bag that follows its previews.
    pub(crate) fn expect_bag(&mut self, bag: Bag) {
        self.dealer.bag = bag;
    }

    /// The piece that holding the current one would bring out, if the rules allow that.
    #[inline(always)]
    pub(crate) fn piece_after_hold(&self, rules: &Rules) -> Option<u8> {
        if rules.hold { self.held.or_else(|| self.dealer.clone().deal(rules)) } else { None }
    }

    /// The hold and the previews once the current piece has gone into the hold. It is only to be shown.
    pub(crate) fn after_hold(&self, rules: &Rules) -> Self {
        let mut game = *self;
        game.hold(rules);
        game
    }

    #[inline(always)]
    fn hold(&mut self, rules: &Rules) {
        if self.held.replace(self.piece()).is_none() {
            self.dealer.deal(rules);
        }
    }

    /// Every placement on offer: the current piece's, then those after a hold.
    pub(crate) fn placements<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Placement> + 'a {
        if matches!(rules.movement, Movement::Reach | Movement::Frames) {
            return Either::Left(self.listed_placements(rules).into_vec().into_iter());
        }
        let drops = move |(piece, hold)| rules.drops(&self.well, piece).map(move |pose| Placement::new(pose, hold));
        Either::Right(self.pieces_to_place(rules).flat_map(drops))
    }

    /// As [`Self::placements`], but it seldom allocates.
    #[inline]
    pub(crate) fn for_each_placement(&self, rules: &Rules, mut take: impl FnMut(Placement)) {
        if matches!(rules.movement, Movement::Reach | Movement::Frames) {
            return self.listed_placements(rules).iter().copied().for_each(take);
        }
        for (piece, hold) in self.pieces_to_place(rules) {
            rules.drops(&self.well, piece).for_each(|pose| take(Placement::new(pose, hold)));
        }
    }

    fn listed_placements(&self, rules: &Rules) -> Placements {
        let mut placements = Placements::new();
        if rules.counts_frames() {
            self.list_timed(rules, &mut placements);
        } else {
            self.pieces_to_place(rules).for_each(|(piece, hold)| rules.reach(&self.well, piece, hold, &mut placements));
        }
        placements
    }

    /// The pieces that can be placed now, each with whether that takes a hold.
    fn pieces_to_place(&self, rules: &Rules) -> impl Iterator<Item = (u8, bool)> + use<> {
        std::iter::once((self.piece(), false)).chain(self.piece_after_hold(rules).map(|piece| (piece, true)))
    }

    /// Whether a move is on offer, or is one on offer with less of a spin, as a person may make it.
    pub(crate) fn allows(&self, rules: &Rules, chosen: Move) -> bool {
        if let (true, Move::Place(placement)) = (rules.counts_frames(), chosen) {
            return self.allows_timed(rules, placement);
        }
        self.moves(rules).into_iter().any(|offered| match (offered, chosen) {
            (Move::Place(best), Move::Place(made)) => {
                made.spin <= best.spin && Placement { spin: best.spin, ..made } == best
            }
            _ => offered == chosen,
        })
    }

    /// Makes a move that is on offer. If a piece came to rest, says where and to what effect.
    #[inline(always)]
    pub(crate) fn play(&mut self, rules: &Rules, chosen: Move) -> Option<(Pose, Landing)> {
        if let (Some(versus), Move::Place(placement)) = (&rules.versus, chosen) {
            return Some((placement.pose, self.spar(rules, versus, placement)));
        }
        self.advance(rules, chosen, rules.garbage.rises())
    }

    /// As [`Self::play`], but no garbage rises: a player that tries a move must not see the holes to come.
    #[inline(always)]
    pub(crate) fn imagine(&mut self, rules: &Rules, chosen: Move) -> Option<(Pose, Landing)> {
        self.advance(rules, chosen, false)
    }

    #[inline(always)]
    fn advance(&mut self, rules: &Rules, chosen: Move, garbage_rises: bool) -> Option<(Pose, Landing)> {
        self.tally.moves += 1;
        let (pose, spin) = match chosen {
            Move::Place(Placement { pose, hold, spin, .. }) => {
                if hold {
                    self.hold(rules);
                }
                (pose, spin)
            }
            Move::Press(key) => (self.press(rules, key)?, Spin::None),
        };
        let mut landing = match chosen {
            Move::Place(placement) if rules.counts_frames() => self.lock_timed(rules, placement)?,
            _ => self.lock(rules, pose),
        };
        if rules.movement == Movement::Reach {
            self.settle(rules, pose, spin, landing.lines);
        }
        if garbage_rises {
            landing.raised = self.raise_garbage(rules);
        }
        match self.dealer.deal(rules) {
            Some(piece) if rules.length != Some(self.tally.pieces) && self.status != Status::Finished => {
                self.spawn(rules, piece)
            }
            _ if self.status == Status::Playing => self.status = Status::Finished,
            _ => {}
        }
        Some((pose, landing))
    }

    /// One frame of key play. Gives the piece's pose if gravity cannot move it.
    fn press(&mut self, rules: &Rules, key: Key) -> Option<Pose> {
        let pressed = self.falling.pressed(rules, &self.well, key).unwrap_or(self.falling);
        let Some(fallen) = pressed.pressed(rules, &self.well, Key::Down) else { return Some(pressed.pose) };
        self.falling = Falling { frames: fallen.frames.saturating_add(1), last_key: key, ..fallen };
        None
    }

    #[inline(always)]
    pub(super) fn lock(&mut self, rules: &Rules, pose: Pose) -> Landing {
        let landing = rules.land(&mut self.well, pose);
        let tally = &mut self.tally;
        tally.pieces += 1;
        tally.lines += u64::from(landing.lines);
        tally.score += u64::from(rules.points_for(landing.lines));
        tally.ticks += u64::from(rules.spawn_pose(pose.piece).row.saturating_sub(pose.row)) + 1;
        tally.fours += u64::from(landing.lines >= 4);
        tally.discarded += u64::from(landing.discarded);
        tally.height_sum += u64::from(self.well.total_height());
        tally.hole_sum += u64::from(self.well.holes());
        let [left, right] = self.well.halves();
        tally.lean_sum += i64::from(right) - i64::from(left);
        landing
    }

    /// What reach rules add to a lock: the bonuses in place of the plain points, and the lock-out.
    #[inline(never)]
    fn settle(&mut self, rules: &Rules, pose: Pose, spin: Spin, lines: u8) {
        let tally = &mut self.tally;
        tally.score -= u64::from(rules.points_for(lines));
        tally.score += self.streak.score(rules, lines, spin, &self.well);
        if spin != Spin::None && lines > 0 {
            tally.spins += 1;
            tally.spin_lines += u64::from(lines);
        }
        if rules.ending == Ending::LockOut && pose.row >= rules.height && lines == 0 {
            self.status = Status::Lost;
        }
    }

    /// Raises the rows that are due, and counts them.
    #[inline(never)]
    fn raise_garbage(&mut self, rules: &Rules) -> u8 {
        let before = self.tally.garbage;
        let due = rules.garbage.rows_due(self.tally.pieces);
        while self.tally.garbage < due && self.well.top() <= self.well.height() {
            self.raise_row(rules, rules.garbage);
        }
        if self.well.top() > self.well.height() {
            self.status = Status::Lost;
        }
        (self.tally.garbage - before) as u8
    }

    /// A stack that is over the top loses, and rises no further.
    pub(super) fn raise_row(&mut self, rules: &Rules, garbage: super::Garbage) {
        if self.well.top() <= self.well.height() {
            self.hole = garbage.hole(self.seed(), self.tally.garbage, self.hole, rules.width);
            self.well.raise(self.hole);
            self.tally.garbage += 1;
        }
        if self.well.top() > self.well.height() {
            self.status = Status::Lost;
        }
    }

    #[inline(always)]
    pub(super) fn spawn(&mut self, rules: &Rules, piece: u8) {
        self.falling = Falling::new(rules.spawn_in(&self.well, piece));
        let low_stack =
            self.well.top() + MAX_PIECE_SIZE <= self.well.height() && self.well.top() < self.falling.pose.row.into();
        if !low_stack && self.is_stuck(rules) {
            self.status = Status::Lost;
        }
    }

    /// Whether the current piece has no room to appear, but the game goes on with the one from the hold.
    pub(crate) fn must_hold(&self, rules: &Rules) -> bool {
        let appears = |piece: u8| {
            let pose = rules.spawn_in(&self.well, piece);
            self.well.has_room(rules.shape(pose), pose.column.into(), pose.row.into())
        };
        rules.versus.as_ref().is_some_and(|versus| versus.hold_rescues)
            && !appears(self.piece())
            && self.piece_after_hold(rules).is_some_and(appears)
    }

    fn is_stuck(&self, rules: &Rules) -> bool {
        let pose = self.falling.pose;
        let room = |fall: i32| self.well.has_room(rules.shape(pose), pose.column.into(), i32::from(pose.row) - fall);
        (rules.needs_spawn_room() && !room(0) && !self.must_hold(rules))
            || (rules.ending == Ending::CannotFall && !room(1))
            || match rules.movement {
                Movement::Drop => rules.overflow != Overflow::Discard && self.placements(rules).next().is_none(),
                Movement::Keys => self.well.top() > self.well.height(),
                Movement::Reach => false,
                Movement::Frames => self.placements(rules).next().is_none(),
            }
    }
}
