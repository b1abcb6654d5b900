//! Habits in plain words.

use super::{HabitChange, Habits, Profile};
use crate::{base::names::Choice, features::Feature};

/// A habit this strong is the player's way. One half as strong is a leaning.
const PLAIN: f32 = 0.5;

/// A habit that can be seen in a game. Each phrase follows "It", and each pair is for less and for more of the feature.
pub struct Habit {
    pub feature: Feature,
    /// The side that good players are on: -1 or +1.
    pub good_side: f32,
    ways: [&'static str; 2],
    changes: [&'static str; 2],
    /// How much a change of it matters to a story.
    weight: f32,
}

/// The other features mostly repeat these: a move that makes no hole also makes no overhang.
pub const HABITS: [Habit; 6] = [
    Habit {
        feature: Feature::Holes,
        good_side: -1.0,
        ways: ["avoids holes", "makes holes"],
        changes: ["makes fewer holes", "makes more holes"],
        weight: 1.5,
    },
    Habit {
        feature: Feature::LandingHeight,
        good_side: -1.0,
        ways: ["builds low", "builds towers"],
        changes: ["builds lower", "builds higher"],
        weight: 1.3,
    },
    Habit {
        feature: Feature::Bumpiness,
        good_side: -1.0,
        ways: ["keeps the top flat", "leaves the top rough"],
        changes: ["keeps the top flatter", "leaves the top rougher"],
        weight: 1.0,
    },
    Habit {
        feature: Feature::Lines,
        good_side: 1.0,
        ways: ["holds lines back", "takes lines at once"],
        changes: ["takes lines later", "takes lines sooner"],
        weight: 1.0,
    },
    Habit {
        feature: Feature::DeepWells,
        good_side: -1.0,
        ways: ["fills deep gaps", "leaves deep gaps for a long bar"],
        changes: ["leaves fewer deep gaps", "leaves more deep gaps"],
        weight: 0.9,
    },
    Habit {
        feature: Feature::RightHeight,
        good_side: -1.0,
        ways: ["keeps the right side clear", "piles on the right"],
        changes: ["uses the right side less", "uses the right side more"],
        weight: 0.6,
    },
];

impl Habit {
    pub fn of(feature: Feature) -> Option<&'static Self> {
        HABITS.iter().find(|habit| habit.feature == feature)
    }

    /// For a player on that side of chance.
    pub fn way(&self, value: f32) -> &'static str {
        self.ways[usize::from(value > 0.0)]
    }
}

/// "avoids holes" as "avoid holes". Every verb above is regular.
pub fn infinitive(phrase: &str) -> String {
    phrase.replacen("s ", " ", 1)
}

impl Profile {
    /// A sentence for each habit that is strong enough to see, the strongest first.
    pub fn says(self) -> Vec<String> {
        let mut seen: Vec<_> = HABITS.iter().zip(self.0).filter(|(_, value)| value.abs() >= PLAIN / 2.0).collect();
        seen.sort_by(|(a, x), (b, y)| (b.weight * y.abs()).total_cmp(&(a.weight * x.abs())));
        let sentence = |(habit, value): (&Habit, f32)| match value.abs() {
            0.9.. => format!("It nearly always {}.", habit.way(value)),
            PLAIN.. => format!("It {}.", habit.way(value)),
            _ => format!("It tends to {}.", infinitive(habit.way(value))),
        };
        if seen.is_empty() { vec!["It has no clear habit.".into()] } else { seen.into_iter().map(sentence).collect() }
    }
}

impl HabitChange {
    /// What follows "It now": its new way if it has one, and otherwise which way it has moved.
    pub fn phrase(self) -> String {
        let side = (self.after - self.before).signum();
        match Habit::of(self.feature) {
            Some(habit) if self.is_a_new_way() => habit.way(side).into(),
            _ => self.comparison(),
        }
    }

    /// What stands before "than".
    pub fn comparison(self) -> String {
        let side = (self.after - self.before).signum();
        match Habit::of(self.feature) {
            Some(habit) => habit.changes[usize::from(side > 0.0)].into(),
            None => format!(
                "picks moves that are {} in {}",
                if side > 0.0 { "higher" } else { "lower" },
                self.feature.label()
            ),
        }
    }

    pub fn says(self) -> String {
        format!("It now {}.", self.phrase())
    }

    /// Whether it can be called learning: it is a new way, or a step towards what good players do.
    pub fn is_learned(self) -> bool {
        let is_good = |habit: &Habit| habit.good_side * (self.after - self.before) > 0.0;
        self.is_a_new_way() || Habit::of(self.feature).is_some_and(is_good)
    }

    pub fn is_a_new_way(self) -> bool {
        let side = (self.after - self.before).signum();
        self.after * side >= PLAIN && self.before * side < PLAIN
    }

    /// How much it is worth telling. Taking up a way counts for more than dropping one.
    pub fn weight(self) -> f32 {
        let weight = Habit::of(self.feature).map_or(0.0, |habit| habit.weight);
        weight * (self.after - self.before).abs() * if self.is_a_new_way() { 2.0 } else { 1.0 }
    }
}

impl Habits {
    /// What sets this player apart from an earlier one, in one sentence.
    pub fn news_since(&self, earlier: &Self) -> String {
        if let Some(change) = self.changes_from(earlier).first() {
            return change.says();
        }
        match self.disagreements(earlier) {
            (0, _) => "It makes the very same moves.".into(),
            (differing, all) if 3 * differing > 2 * all => "Most of its moves are different, but no habit is.".into(),
            (differing, all) => format!("1 move in {:.0} is different.", all as f64 / differing as f64),
        }
    }
}
