use serde::{Deserialize, Serialize};

use super::{Duel, Move, Placement, Rules, name_or_rules};
use crate::{
    base::{Error, Result, Seed, files::Format},
    require,
};

/// A duel as its moves, each with the tick at which it locked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "DuelFile", into = "DuelFile")]
pub struct DuelReplay {
    pub rules: Rules,
    pub seed: Seed,
    pub names: [String; 2],
    pub sides: [Vec<(u64, Placement)>; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DuelFile {
    #[serde(default)]
    format: Format,
    #[serde(deserialize_with = "name_or_rules")]
    rules: Rules,
    seed: Seed,
    names: Vec<String>,
    /// For each side, lines of `TICK:MOVE` parted by spaces.
    sides: Vec<Vec<String>>,
}

impl DuelReplay {
    /// Starts the next move of each side that is choosing and has one left.
    pub fn feed(&self, duel: &mut Duel) -> Result<()> {
        for side in duel.choosing() {
            let made = duel.games[side].tally.pieces as usize;
            if let Some(&(locks, placement)) = self.sides[side].get(made) {
                let place = format!("move {} of side {}, `{}`", made + 1, side + 1, Move::Place(placement));
                duel.choose_at(&self.rules, side, placement, locks).map_err(|error| error.at(place))?;
            }
        }
        Ok(())
    }
}

impl TryFrom<DuelFile> for DuelReplay {
    type Error = Error;

    fn try_from(DuelFile { rules, seed, names, sides, .. }: DuelFile) -> Result<Self> {
        rules.duelling()?;
        let timed = |word: &str| match word.split_once(':').map(|(tick, made)| (tick.parse(), made.parse())) {
            Some((Ok(tick), Ok(Move::Place(placement)))) => Ok((tick, placement)),
            _ => {
                Err(Error::Input(format!("`{word:.40}` is not a move of a duel: write tick:piece.rotation.column.row")))
            }
        };
        let side = |lines: &Vec<String>| {
            let words = || lines.iter().flat_map(|line| line.split_whitespace());
            require!(words().count() as u64 <= Duel::MOST_PIECES, "a side of a duel has at most 50,000 moves");
            words().map(timed).collect()
        };
        let two = || Error::input("a duel has two names and two sides");
        let sides = sides.iter().map(side).collect::<Result<Vec<_>>>()?.try_into().map_err(|_| two())?;
        let replay = Self { rules, seed, names: names.try_into().map_err(|_| two())?, sides };
        let mut duel = Duel::new(&replay.rules, seed);
        while replay.feed(&mut duel).map(|()| duel.advance(&replay.rules))?.is_some() {}
        Ok(replay)
    }
}

impl From<DuelReplay> for DuelFile {
    fn from(DuelReplay { rules, seed, names, sides }: DuelReplay) -> Self {
        let word = |&(tick, placement): &(u64, Placement)| format!("{tick}:{}", Move::Place(placement));
        let line = |moves: &[(u64, Placement)]| moves.iter().map(word).collect::<Vec<_>>().join(" ");
        let sides = sides.iter().map(|moves| moves.chunks(6).map(line).collect()).collect();
        Self { format: Format, rules, seed, names: names.into(), sides }
    }
}
