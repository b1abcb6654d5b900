//! Numbers that describe one key press. They look one key ahead, and no further.

use super::{Afterstate, GROUND_SHAPES, ground::Ground};
use crate::{
    base::Seed,
    choices,
    game::{Falling, Game, Key, MAX_WIDTH, Pose, Rules, Well},
};

choices! {
    /// A group of inputs, each scaled to about 1.
    pub enum KeyInput as "key input" {
        /// What kind of key it is.
        Key = "key",
        /// What would come of the piece if it fell straight down after the key.
        Landing = "landing",
        /// The part of the well that a shift heads for.
        Side = "side",
        LastKey = "last_key",
        /// The frames since the piece appeared.
        Frames = "frames",
        /// The best ground that a shift heads for, by how low it is and how much the piece likes its shape.
        Ground = "ground",
    }
}

impl KeyInput {
    pub fn about(self) -> &'static str {
        match self {
            Self::Key => "What kind of key it is.",
            Self::Landing => "Of the place where the piece would rest if it fell straight down after the key.",
            Self::Side => "Of the part of the well that a shift heads for.",
            Self::LastKey => "Whether the key repeats or undoes the last one.",
            Self::Frames => "The time since the piece appeared.",
            Self::Ground => {
                "The best ground that a shift heads for: low, and of a shape that this piece has evolved to like."
            }
        }
    }

    pub fn labels(self) -> &'static [&'static str] {
        match self {
            Self::Key => &["is down", "is drop", "is shift", "is turn"],
            Self::Landing => &[
                "height",
                "lines",
                "new holes",
                "bumpiness",
                "wells",
                "snugness",
                "burying",
                "off centre",
                "tall",
                "fall",
            ],
            Self::Side => &["side room", "side lowest", "side ledge", "side mean"],
            Self::LastKey => &["repeats", "undoes"],
            Self::Frames => &["frames"],
            Self::Ground => &["ground"],
        }
    }
}

/// Where a piece comes to rest, and the inputs that this gives to [`KeyInput::Landing`].
#[derive(Clone, Copy, Default)]
struct LandingSpot {
    pose: Pose,
    inputs: [f32; 9],
}

/// The seed of a game, and how many pieces it has placed.
type PieceInPlay = (Seed, u64);

/// The landings worked out so far for the piece in play, since one frame's are mostly the last one's.
/// It only saves time.
pub struct LandingCache {
    /// By rotation and column: the piece, the row that it fell from, its rest.
    known: [[Option<(PieceInPlay, u8, LandingSpot)>; MAX_WIDTH]; 4],
    /// The appeal of the ground, with the piece that it was worked out for.
    ground: Option<(PieceInPlay, Ground)>,
}

impl Default for LandingCache {
    fn default() -> Self {
        Self { known: [[None; MAX_WIDTH]; 4], ground: None }
    }
}

/// What can be sensed of each key in one frame.
pub struct KeyFeatures<'a> {
    rules: &'a Rules,
    game: &'a Game,
    cache: &'a mut LandingCache,
    /// Where the piece lands if no key moves it.
    untouched: LandingSpot,
}

/// A key that nothing blocks.
pub struct Press {
    key: Key,
    /// The rows left to fall after it.
    fall: u8,
    rest: LandingSpot,
}

impl<'a> KeyFeatures<'a> {
    /// `likings` are each piece's for each of [`GROUND_SHAPES`], if the ground is sensed.
    #[inline(always)]
    pub fn new(rules: &'a Rules, game: &'a Game, likings: &[f32], cache: &'a mut LandingCache) -> Self {
        let in_play = (game.seed(), game.tally.pieces);
        if let Some(likings) = likings.as_chunks::<{ GROUND_SHAPES.len() }>().0.get(usize::from(game.piece()))
            && cache.ground.as_ref().is_none_or(|(piece, _)| *piece != in_play)
        {
            cache.ground = Some((in_play, Ground::new(&game.well, likings)));
        }
        let mut frame = Self { rules, game, cache, untouched: LandingSpot::default() };
        frame.untouched = frame.rest_below(game.falling);
        frame
    }

    #[inline(always)]
    pub fn press(&mut self, key: Key) -> Option<Press> {
        let falling = self.game.falling;
        let rest = self.untouched;
        let fall = falling.pose.row - rest.pose.row;
        match key {
            Key::None => Some(Press { key, fall, rest }),
            Key::Down => Some(Press { key, fall: fall.checked_sub(1)?, rest }),
            Key::HardDrop => Some(Press { key, fall: 0, rest }),
            _ => {
                let moved = falling.pressed(self.rules, &self.game.well, key)?;
                let rest = self.rest_below(moved);
                Some(Press { key, fall: moved.pose.row - rest.pose.row, rest })
            }
        }
    }

    #[inline(always)]
    fn rest_below(&mut self, falling: Falling) -> LandingSpot {
        let pose = falling.pose;
        let in_play = (self.game.seed(), self.game.tally.pieces);
        let known = &mut self.cache.known[usize::from(pose.rotation)][usize::from(pose.column)];
        match *known {
            Some((piece, from, rest)) if piece == in_play && (rest.pose.row..=from).contains(&pose.row) => rest,
            _ => {
                let well = &self.game.well;
                let rest = LandingSpot::at(self.rules, well, falling.dropped(self.rules, well).pose);
                *known = Some((in_play, pose.row, rest));
                rest
            }
        }
    }

    /// Gives `take` each number of the input, in the order of its labels.
    #[inline(always)]
    pub fn read(&self, press: &Press, input: KeyInput, mut take: impl FnMut(&[f32])) {
        let key = press.key;
        let before = self.game.falling;
        match input {
            KeyInput::Key => {
                let shift = matches!(key, Key::Left | Key::Right);
                let turn = matches!(key, Key::Clockwise | Key::Anticlockwise);
                take(&[key == Key::Down, key == Key::HardDrop, shift, turn].map(f32::from));
            }
            KeyInput::Landing => {
                take(&press.rest.inputs);
                take(&[f32::from(press.fall) / 16.0]);
            }
            KeyInput::Side => take(&self.side(press)),
            KeyInput::LastKey => take(&[key == before.last_key, undoes(key, before.last_key)].map(f32::from)),
            KeyInput::Frames => take(&[f32::from(before.frames) / 8.0]),
            KeyInput::Ground => take(&[self.ground(key)]),
        }
    }

    /// From the piece's far side after the shift, on to the wall.
    #[inline(always)]
    fn ground(&self, key: Key) -> f32 {
        let pose = self.game.falling.pose;
        match (key, &self.cache.ground) {
            (Key::Left, Some((_, ground))) => {
                ground.left_of[usize::from(pose.column + self.rules.shape(pose).width - 1)]
            }
            (Key::Right, Some((_, ground))) => ground.from[usize::from(pose.column + 1)],
            _ => 0.0,
        }
    }

    /// The columns left to the wall, and their heights over where the piece would land: the lowest,
    /// the lowest stretch two columns wide, and the mean.
    #[inline(always)]
    fn side(&self, press: &Press) -> [f32; 4] {
        let heights = self.game.well.heights();
        let pose = self.untouched.pose;
        let beyond = match press.key {
            Key::Left => &heights[..pose.column.into()],
            Key::Right => &heights[usize::from(pose.column + self.rules.shape(pose).width)..],
            _ => return [0.0; 4],
        };
        let mut lowest = u8::MAX;
        let mut total = 0;
        let mut ledge = if beyond.len() == 1 { beyond[0] } else { u8::MAX };
        let mut last = u8::MAX;
        for &height in beyond {
            (lowest, total) = (lowest.min(height), total + u32::from(height));
            (ledge, last) = (ledge.min(height.max(last)), height);
        }
        let room = beyond.len() as f32;
        let row = f32::from(pose.row);
        [room, f32::from(lowest) - row, f32::from(ledge) - row, total as f32 / room - row].map(|cells| cells / 4.0)
    }
}

impl LandingSpot {
    #[inline(always)]
    fn at(rules: &Rules, well: &Well, pose: Pose) -> Self {
        let shape = rules.shape(pose);
        let afterstate = Afterstate::new(rules, well, pose);
        let before = Roughness::of(well);
        let after = Roughness::of(&afterstate.well);
        // The sides of the piece's cells that touch the stack or a wall.
        let mut touching = 0;
        for (&bits, y) in shape.rows().iter().zip(pose.row.into()..) {
            let solid = (u32::from(well.row(y)) | u32::MAX << well.width()) << 1 | 1;
            let cells = u32::from(bits) << (pose.column + 1);
            touching += (cells << 1 & solid).count_ones() + (cells >> 1 & solid).count_ones();
        }
        let middle = f32::from(pose.row) + f32::from(shape.height) / 2.0;
        let inputs = [
            (middle - well.total_height() as f32 / well.width() as f32) / 4.0,
            f32::from(afterstate.landing.lines),
            (afterstate.well.holes() as f32 - well.holes() as f32).clamp(-4.0, 4.0) / 2.0,
            (after.bumpiness - before.bumpiness) as f32 / 4.0,
            (after.wells - before.wells) as f32 / 4.0,
            touching as f32 / 4.0,
            burying(&afterstate.well, ((1u32 << shape.width) - 1) << pose.column),
            (f32::from(2 * pose.column + shape.width) / well.width() as f32 - 1.0).abs(),
            f32::from(shape.height) - 2.0,
        ];
        Self { pose, inputs }
    }
}

/// How many of these columns lie over the highest holes, which are the next to be dug out.
#[inline(always)]
fn burying(well: &Well, columns: u32) -> f32 {
    let mut covered = 0;
    for &row in well.rows().iter().rev() {
        if covered & !row != 0 {
            return (u32::from(covered & !row) & columns).count_ones() as f32;
        }
        covered |= row;
    }
    0.0
}

#[inline(always)]
fn undoes(key: Key, last: Key) -> bool {
    use Key::{Anticlockwise, Clockwise, Left, Right};
    matches!((key, last), (Left, Right) | (Right, Left) | (Clockwise, Anticlockwise) | (Anticlockwise, Clockwise))
}

#[derive(Clone, Copy)]
struct Roughness {
    bumpiness: i32,
    /// Rows by which columns lie more than one below both neighbours. Walls count as high.
    wells: i32,
}

impl Roughness {
    #[inline(always)]
    fn of(well: &Well) -> Self {
        let mut surface = Self { bumpiness: 0, wells: 0 };
        let heights = well.heights();
        let mut left = u8::MAX;
        for (x, &height) in heights.iter().enumerate() {
            let right = heights.get(x + 1).copied();
            surface.bumpiness += i32::from(height.abs_diff(right.unwrap_or(height)));
            surface.wells += i32::from(left.min(right.unwrap_or(u8::MAX)).saturating_sub(height + 1));
            left = height;
        }
        surface
    }
}
