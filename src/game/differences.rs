//! How one world differs from another, in words.

use super::{Garbage, Rules};
use crate::base::{
    names::{listed, uncapitalised},
    numbers::measure,
};

impl Rules {
    /// The share of all pieces that have this letter.
    pub(crate) fn odds(&self, letter: &str) -> f64 {
        let own = self.pieces.iter().find(|piece| piece.letter == letter).map_or(0.0, |piece| piece.weight);
        own / self.pieces.iter().map(|piece| piece.weight).sum::<f64>()
    }

    /// What is new here, to follow a colon. Rules of another name say that themselves.
    pub(crate) fn news_since(&self, old: &Self) -> Option<String> {
        let mut clauses = self.differences_from(old);
        if self.name != old.name && !self.about.is_empty() && !clauses.is_empty() {
            clauses = vec![uncapitalised(&self.about)];
            let size = (self.width, self.height);
            clauses.extend((size != (old.width, old.height)).then(|| format!("the well is {} by {}", size.0, size.1)));
            return Some(clauses.join("; "));
        }
        (!clauses.is_empty()).then(|| listed(&clauses, "and"))
    }

    /// Clauses such as "no I piece falls". There are none only if the two play alike.
    pub(crate) fn differences_from(&self, old: &Self) -> Vec<String> {
        let mut clauses = self.piece_differences_from(old);
        if self.width != old.width {
            clauses.push(format!("the well is {} wide", self.width));
        }
        if self.height != old.height {
            clauses.push(format!("the well is {} high", self.height));
        }
        if self.counts_frames() && self.hands != old.hands {
            clauses.push(format!("hands manage {}", self.hands.words()));
        }
        if self.counts_frames() && self.timing.level != old.timing.level {
            clauses.push(format!("games start at level {}", self.timing.level));
        }
        clauses.extend(floor_difference(old.garbage, self.garbage).map(String::from));
        clauses.extend(gap_difference(old.garbage, self.garbage).map(String::from));
        if clauses.is_empty() && !self.plays_like(old) {
            clauses.push("the rules differ".into());
        }
        clauses
    }

    fn piece_differences_from(&self, old: &Self) -> Vec<String> {
        let mut letters: Vec<&str> = old.pieces.iter().map(|piece| piece.letter.as_str()).collect();
        let added: Vec<&str> =
            self.pieces.iter().map(|it| it.letter.as_str()).filter(|it| !letters.contains(it)).collect();
        letters.extend(added);
        let weight =
            |rules: &Self, letter: &str| rules.pieces.iter().find(|it| it.letter == letter).map_or(0.0, |it| it.weight);
        let those = |test: &dyn Fn(f64, f64) -> bool| {
            Vec::from_iter(letters.iter().copied().filter(|letter| test(weight(old, letter), weight(self, letter))))
        };
        let mut clauses = Vec::new();
        let gone = those(&|before, now| before > 0.0 && now == 0.0);
        clauses.extend((!gone.is_empty()).then(|| format!("no {} piece falls", listed(&gone, "or"))));
        for changed in [those(&|before, now| now > before), those(&|before, now| now > 0.0 && now < before)] {
            let share = 100.0 * changed.iter().map(|letter| self.odds(letter)).sum::<f64>();
            clauses.extend(
                (!changed.is_empty())
                    .then(|| format!("{} % of pieces are {}", measure(share.round()), listed(&changed, "or"))),
            );
        }
        clauses
    }
}

fn floor_difference(old: Garbage, new: Garbage) -> Option<&'static str> {
    /// About the length of a game over a rising floor.
    const PIECES: u64 = 1_000;
    match (old.rises(), new.rises()) {
        (false, true) => Some("the floor rises"),
        (true, false) => Some("the floor stays still"),
        _ if new.rows_due(PIECES) > old.rows_due(PIECES) => Some("the floor rises faster"),
        _ if new.rows_due(PIECES) < old.rows_due(PIECES) => Some("the floor rises more slowly"),
        _ => None,
    }
}

fn gap_difference(old: Garbage, new: Garbage) -> Option<&'static str> {
    match new.hole_change {
        chance if !new.rises() || chance == old.hole_change => None,
        0.0 => Some("the gap in the floor never moves"),
        chance if chance > old.hole_change => Some("the gap in the floor moves more often"),
        _ => Some("the gap in the floor moves less often"),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::rules;

    #[test]
    fn a_change_of_world_is_told_by_what_differs() {
        let (rising, drought, plenty) = (rules("rising"), rules("drought"), rules("plenty"));
        assert_eq!(drought.differences_from(&rising), ["no I piece falls"]);
        assert_eq!(plenty.differences_from(&rising), ["45 % of pieces are I", "the gap in the floor never moves"]);
        let narrow = rules("classic").resized(Some(6), None).unwrap();
        assert_eq!(narrow.differences_from(&rising), ["the well is 6 wide", "the floor stays still"]);
        assert_eq!(rising.news_since(&rising), None);
        assert_eq!(
            drought.news_since(&narrow).unwrap(),
            "no long bar ever falls, over a rising floor; the well is 10 by 20"
        );
    }
}
