//! Levels, gravity and delays, counted in frames.

use serde::{Deserialize, Serialize};

use crate::{base::Result, game::rule_book::within, require};

const MOST_ENTRIES: usize = 256;
const MOST_LINES: u64 = 10_000;

/// What is left out is as on the NTSC cartridge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timing {
    /// The level that a game starts at.
    pub level: u8,
    /// For each starting level, the lines that bring the first new level. The last also serves for higher ones.
    pub first_level_lines: Vec<u16>,
    /// The lines for each level after that.
    pub level_lines: u16,
    /// From each level on, the frames that a piece takes to fall a row. 0.5 is two rows a frame.
    pub gravity: Vec<(u16, f32)>,
    /// The frames before the first piece of a game starts to fall.
    pub first_piece_hangs: u8,
    /// The frames before a held shift repeats, and between its repeats.
    pub shift_delay: u8,
    pub shift_repeat: u8,
    /// The same for the rows of a soft drop.
    pub soft_drop_delay: u8,
    pub soft_drop_repeat: u8,
    /// The frames before the next piece, by the row of the last one's centre, from the floor up. The last also
    /// serves for higher rows.
    pub entry_delays: Vec<u8>,
    /// A clear adds so many steps, each ending on a multiple of so many frames.
    pub clear_steps: u8,
    pub clear_step_frames: u8,
    /// The score stops here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_points: Option<u64>,
    /// The game is over, and not lost, at this many lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_line: Option<u64>,
}

impl Default for Timing {
    fn default() -> Self {
        let slow = (0..).zip([48.0, 43.0, 38.0, 33.0, 28.0, 23.0, 18.0, 13.0, 8.0, 6.0]);
        Self {
            level: 0,
            first_level_lines: (1..=10).chain([10; 6]).chain(11..=20).map(|tens| 10 * tens).collect(),
            level_lines: 10,
            gravity: slow.chain([(10, 5.0), (13, 4.0), (16, 3.0), (19, 2.0), (29, 1.0)]).collect(),
            first_piece_hangs: 96,
            shift_delay: 16,
            shift_repeat: 6,
            soft_drop_delay: 3,
            soft_drop_repeat: 2,
            entry_delays: vec![10, 10, 12, 12, 12, 12, 14, 14, 14, 14, 16, 16, 16, 16, 18],
            clear_steps: 5,
            clear_step_frames: 4,
            most_points: None,
            last_line: None,
        }
    }
}

/// How one piece falls: so many `rows` at a time, in the frame `first` and then every so many `frames`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub first: u32,
    pub frames: u32,
    pub rows: u32,
}

impl Pace {
    /// How often the piece has fallen when this frame begins.
    #[inline]
    pub(super) fn falls_before(self, frame: u32) -> u32 {
        frame.saturating_sub(self.first).div_ceil(self.frames)
    }

    /// The frames that a piece is in play, if it locks after falling so many rows.
    pub(super) fn frames_to_lock(self, depth: u32) -> u32 {
        self.first + depth / self.rows * self.frames + 1
    }
}

fn at_most_last<T: Copy>(table: &[T], index: usize) -> T {
    table[index.min(table.len() - 1)]
}

impl Timing {
    pub(crate) fn check(&self) -> Result<()> {
        let tables = [
            ("first_level_lines", self.first_level_lines.len()),
            ("gravity", self.gravity.len()),
            ("entry_delays", self.entry_delays.len()),
        ];
        for (name, length) in tables {
            require!((1..=MOST_ENTRIES).contains(&length), "{name} needs 1 to {MOST_ENTRIES} entries, not {length}");
        }
        require!(self.gravity[0].0 == 0, "gravity must begin at level 0, not at level {}", self.gravity[0].0);
        for [(earlier, _), (later, _)] in self.gravity.array_windows() {
            require!(earlier < later, "the levels of gravity must rise, but {later} follows {earlier}");
        }
        for &(level, frames) in &self.gravity {
            require!(
                (frames.fract() == 0.0 && (1.0..=255.0).contains(&frames)) || frames == 0.5 || frames == 0.25,
                "gravity at level {level} must be a whole number of frames from 1 to 255, or 0.5 or 0.25, not {frames}"
            );
        }
        require!(
            self.level_lines > 0 && !self.first_level_lines.contains(&0),
            "a level lasts at least 1 line, so level_lines and first_level_lines cannot be 0"
        );
        // A key must come up between two presses.
        within("shift_repeat", self.shift_repeat.into(), 2..=255)?;
        within("shift_delay", self.shift_delay.into(), self.shift_repeat.into()..=255)?;
        within("soft_drop_repeat", self.soft_drop_repeat.into(), 1..=254)?;
        within("soft_drop_delay", self.soft_drop_delay.into(), i64::from(self.soft_drop_repeat) + 1..=255)?;
        within("clear_step_frames", self.clear_step_frames.into(), 1..=255)?;
        within("clear_steps", self.clear_steps.into(), 1..=255)?;
        require!(
            self.last_line.is_none_or(|last| (1..=MOST_LINES).contains(&last)),
            "last_line must be from 1 to 10,000"
        );
        Ok(())
    }

    pub(in crate::game) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The charge of a held shift that has just repeated.
    pub(super) fn repeating_charge(&self) -> u8 {
        self.shift_delay - self.shift_repeat
    }

    /// The lines at which a level begins. The starting level and those below it begin at 0.
    pub fn lines_to_reach(&self, level: u64) -> u64 {
        let first = u64::from(at_most_last(&self.first_level_lines, self.level.into()));
        level.checked_sub(u64::from(self.level) + 1).map_or(0, |later| first + later * u64::from(self.level_lines))
    }

    #[inline]
    pub fn level_at(&self, lines: u64) -> u64 {
        let first = at_most_last(&self.first_level_lines, self.level.into());
        let gained = lines.checked_sub(first.into()).map_or(0, |later| 1 + later / u64::from(self.level_lines));
        u64::from(self.level) + gained
    }

    /// The index of the entry of `gravity` that holds at so many lines.
    #[inline]
    pub fn speed_at(&self, lines: u64) -> usize {
        let level = self.level_at(lines);
        self.gravity.partition_point(|&(from, _)| u64::from(from) <= level) - 1
    }

    #[inline]
    pub fn pace_at(&self, lines: u64) -> Pace {
        let frames = self.gravity[self.speed_at(lines)].1;
        let (frames, rows) = (frames.max(1.0) as u32, (1.0 / frames).max(1.0) as u32);
        Pace { first: frames - 1, frames, rows }
    }

    /// The frame at which the next piece comes, if the last left play at `frame` with its centre in `row`.
    pub(super) fn next_entry(&self, frame: u64, row: usize, clears: bool) -> u64 {
        let entry = frame + u64::from(at_most_last(&self.entry_delays, row));
        let step = u64::from(self.clear_step_frames);
        if clears { (entry / step + u64::from(self.clear_steps)) * step } else { entry }
    }
}
