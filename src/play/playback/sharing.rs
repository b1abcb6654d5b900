//! Games to and from fumens.

use super::Playback;
use crate::{
    base::{Result, Seed},
    game::{
        Ending, Game, Move, Placement, Randomizer, Rules,
        fumen::{self, Page},
    },
    require,
};

impl Playback {
    /// The well on view, and the piece that is to be placed in it.
    pub fn position_as_fumen(&self) -> Result<String> {
        let piece = Some(self.game().falling.pose).filter(|_| !self.cap().ends(self.game()));
        Ok(fumen::encode(&[Page::new(&self.rules, &self.now.paint, piece, false)?]))
    }

    /// A page for each piece, as far as the game has been seen.
    pub fn as_fumen(&self) -> Result<String> {
        let mut again = self.recording();
        require!(
            self.furthest <= Page::MOST as u64,
            "a fumen may have at most 10,000 pages, and this game has more pieces"
        );
        let mut pages = Vec::new();
        while let Some(turn) = again.turn() {
            if let Some((pose, _)) = turn.landed {
                pages.push(Page::new(&self.rules, &again.now.paint, Some(pose), true)?);
            }
            again.finish_turn();
        }
        if pages.is_empty() { self.position_as_fumen() } else { Ok(fumen::encode(&pages)) }
    }

    /// The pieces that lock, each in its page's well. `None` if there are fewer than two.
    pub fn of_fumen(pages: &[Page]) -> Result<Option<Self>> {
        let pages: Vec<_> = pages.iter().zip(1..).filter(|(page, _)| page.locks && page.letter().is_some()).collect();
        if pages.len() < 2 {
            return Ok(None);
        }
        let rules = Rules::find("rules/guideline")?.edited(|book| {
            book.name = "fumen".into();
            book.hold = false;
            book.ending = Ending::Overlap;
            // A page may have a piece over a stack that would leave it no room to appear.
            book.spawn_lift = 8;
            book.randomizer = Randomizer::Sequence;
            book.sequence = pages.iter().filter_map(|(page, _)| page.letter()).collect();
        })?;
        let (mut game, mut positions, mut moves) = (Game::new(&rules, Seed(0)), Vec::new(), Vec::new());
        for (page, number) in pages {
            let pose = page.pose(&rules).map_err(|error| error.at(format_args!("page {number} of the fumen")))?;
            let Some(choice) = pose.map(|pose| Move::Place(Placement::new(pose, false))) else { continue };
            game.replace_well(&rules, page.well(&rules)?);
            positions.push(game);
            moves.push(choice);
            game.play(&rules, choice);
        }
        positions.push(game);
        Ok(Some(Self::of_positions(rules, moves, positions)))
    }
}
