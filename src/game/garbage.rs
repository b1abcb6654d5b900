//! Rows that rise from the floor, each full but for one hole.

use serde::{Deserialize, Serialize};

use crate::{
    base::{Result, Seed},
    require,
};

/// The child of a game's seed that the holes come from. Pieces use the children from 0 up, and
/// `Game::luck` those from the last down. Stored replays depend on it.
const HOLES: u64 = 1 << 63;

/// Piece n adds `rate + n × acceleration` to a counter, and each whole one raises a row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Garbage {
    /// Rows for each piece.
    pub rate: f64,
    /// What each piece adds to the rate.
    pub acceleration: f64,
    /// The chance that a row's hole is in another column than the last row's.
    pub hole_change: f64,
}

impl Default for Garbage {
    fn default() -> Self {
        Self { rate: 0.0, acceleration: 0.0, hole_change: 0.2 }
    }
}

impl Garbage {
    #[inline(always)]
    pub fn rises(&self) -> bool {
        self.rate > 0.0 || self.acceleration > 0.0
    }

    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn check(&self) -> Result<()> {
        for (name, value) in
            [("rate", self.rate), ("acceleration", self.acceleration), ("hole_change", self.hole_change)]
        {
            require!((0.0..=1.0).contains(&value), "the garbage's {name} must be from 0 to 1, not {value}");
        }
        Ok(())
    }

    /// The rows raised by a game's first `pieces` pieces.
    pub(super) fn rows_due(&self, pieces: u64) -> u64 {
        let n = pieces as f64;
        // In binary, a sum such as 100 × 0.29 falls just short of its whole number.
        (self.rate * n + self.acceleration * n * (n + 1.0) / 2.0 + 1e-9) as u64
    }

    /// The hole of a game's row number `row`, given that of the row before.
    pub(super) fn hole(&self, game: Seed, row: u64, last: u8, width: u8) -> u8 {
        const SIDES: usize = 1 << 24;
        let draw = game.child(HOLES).child(row);
        if row == 0 {
            draw.below(width.into()) as u8
        } else if (draw.below(SIDES) as f64) < self.hole_change * SIDES as f64 {
            (last + 1 + draw.child(0).below(usize::from(width) - 1) as u8) % width
        } else {
            last
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        base::files::{Source, to_ron},
        game::{Game, Move, Paint, RULES, Replay, Rules, Status},
    };

    fn rules(name: &str, rate: f64) -> Rules {
        Rules::find(name).unwrap().edited(|book| book.garbage.rate = rate).unwrap()
    }

    fn any_move(rules: &Rules, game: &Game) -> Move {
        let moves = game.moves(rules);
        moves[game.luck().below(moves.len())]
    }

    #[test]
    fn rows_come_as_the_counter_passes_whole_numbers() {
        let quickening = Garbage { acceleration: 1.0 / 2_500.0, ..Garbage::default() };
        let mut counter = 0;
        for piece in 1..20_000 {
            counter += piece;
            assert_eq!(quickening.rows_due(piece), counter / 2_500);
        }
        assert_eq!([99, 100].map(|pieces| Garbage { rate: 0.29, ..Garbage::default() }.rows_due(pieces)), [28, 29]);
    }

    #[test]
    fn the_hole_moves_as_often_as_asked_and_visits_every_column() {
        for hole_change in [0.0, 0.2, 1.0] {
            let garbage = Garbage { hole_change, ..Garbage::default() };
            let mut holes = vec![garbage.hole(Seed(1), 0, 0, 10)];
            (1..=10_000).for_each(|row| holes.push(garbage.hole(Seed(1), row, holes[holes.len() - 1], 10)));
            let moved = holes.windows(2).filter(|pair| pair[0] != pair[1]).count();
            assert!((moved as f64 / 1e4 - hole_change).abs() < 0.01, "{moved}");
            assert_eq!((0..10).all(|column| holes.contains(&column)), hole_change > 0.0);
        }
    }

    #[test]
    fn one_seed_gives_the_same_holes_under_every_movement_and_leaves_the_pieces_alone() {
        let floors = |name: &str, seed: u64| {
            let rules = rules(name, 1.0).edited(|book| (book.height, book.garbage.hole_change) = (36, 0.5)).unwrap();
            let mut game = Game::new(&rules, Seed(seed));
            let mut floors = Vec::new();
            while floors.len() < 7 {
                if game.play(&rules, any_move(&rules, &game)).is_some() {
                    assert_eq!(game.well.row(0).count_ones(), 9);
                    floors.push(game.well.row(0));
                }
            }
            floors
        };
        assert!(["bag", "keypress", "guideline"].iter().all(|name| floors(name, 1) == floors("classic", 1)));
        assert_ne!(floors("classic", 1), floors("classic", 2));

        let pieces = |rules: Rules| {
            let mut game = Game::new(&rules, Seed(1));
            [0; 5].map(|_| game.play(&rules, game.moves(&rules)[0]).unwrap().0.piece)
        };
        assert_eq!(pieces(rules("classic", 0.5)), pieces(rules("classic", 0.0)));
    }

    #[test]
    fn a_stack_pushed_over_the_top_loses() {
        let rules = rules("classic", 1.0);
        for (height, status) in [(19, Status::Playing), (20, Status::Lost)] {
            let mut game = Game::posed(&rules, rules.empty_well().with_rows(&vec![1 << 9; height]), 0);
            let choice = game.moves(&rules)[0];
            assert_eq!(game.well_after(&rules, choice).top(), height, "players are not shown the rows to come");
            game.play(&rules, choice);
            assert_eq!((game.well.top(), game.status), (height + 1, status));
        }
    }

    #[test]
    fn paint_and_replays_keep_in_step_with_the_game() {
        for name in ["classic", "keypress", "guideline"] {
            let rules = rules(name, 0.4).resized(Some(4), None).unwrap();
            let mut game = Game::new(&rules, Seed(3));
            let mut paint = Paint::of(&game.well);
            let mut moves = Vec::new();
            while game.status == Status::Playing {
                moves.push(any_move(&rules, &game));
                let Some((pose, landing)) = game.play(&rules, moves[moves.len() - 1]) else { continue };
                paint.follow(&rules, pose, landing, &game.well);
                assert_eq!(paint.cells(64).count() as u32, game.well.cells());
                assert!(paint.cells(64).all(|(x, y, _)| game.well.filled(x, y)));
                assert!(paint.cells(landing.raised.into()).all(|(.., piece)| piece == Paint::UNKNOWN));
            }
            assert!(game.tally.garbage > 1);
            let replay = Replay { rules, seed: Seed(3), moves };
            assert_eq!(Source::new("replay", &to_ron(&replay).unwrap()).parse(), Ok(replay));
        }
    }

    #[test]
    fn rules_without_garbage_do_not_mention_it_and_bad_garbage_is_refused() {
        assert!(
            RULES
                .names()
                .map(|name| rules(name, 0.0))
                .all(|it| to_ron(&it).unwrap().contains("garbage: (") == it.garbage.rises())
        );
        for (text, cause) in [
            ("(garbage: (rate: -1))", "rate must be from 0 to 1"),
            ("(garbage: (hole_change: NaN))", "hole_change"),
            (r#"(garbage: (rate: 0.1), overflow: "discard")"#, "discard"),
        ] {
            assert!(Source::new("rules", text).parse::<Rules>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
