//! The H.264 level, which tells a decoder in advance how much work a film is.

use super::Size;

/// From table A-1 of the standard: ten times the level, and its most macroblocks a second and a frame. The levels
/// below 3.1 are left out, as their limits on the bit rate are too tight for crisp text.
const LEVELS: [(u8, u32, u32); 9] = [
    (31, 108_000, 3_600),
    (32, 216_000, 5_120),
    (40, 245_760, 8_192),
    (42, 522_240, 8_704),
    (50, 589_824, 22_080),
    (51, 983_040, 36_864),
    (52, 2_073_600, 36_864),
    (60, 4_177_920, 139_264),
    (61, 8_355_840, 139_264),
];

/// The lowest that holds the film.
pub(super) fn level(size: Size, fps: u32) -> u8 {
    let across = size.width.div_ceil(16);
    let down = size.height.div_ceil(16);
    let holds = |&(_, a_second, a_frame): &(u8, u32, u32)| {
        across * down * fps <= a_second && across * down <= a_frame && across.max(down).pow(2) <= 8 * a_frame
    };
    LEVELS.into_iter().find(holds).unwrap_or(LEVELS[LEVELS.len() - 1]).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_level_allows_for_the_size_and_the_rate() {
        let level = |size: &str, fps| level(size.parse().unwrap(), fps);
        assert_eq!([level("1280x720", 30), level("1280x720", 120), level("1920x1080", 30)], [31, 42, 40]);
        assert_eq!([level("1920x1080", 120), level("3840x2160", 120), level("3840x16", 1)], [51, 60, 40]);
    }
}
