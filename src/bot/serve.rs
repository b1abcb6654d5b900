//! One of our players as a bot.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Write},
};

use super::{
    ROWS, check_moves,
    messages::{self, BotMove, FromBot, Start, ToBot},
    with_full_room,
};
use crate::{
    base::{Error, Result},
    game::{Bag, Game, Move, Randomizer, Rules, Streak, Well},
    player::{Player, sort_best_first},
    require,
};

/// Answers a frontend until it says `quit` or goes away. `rules` fill in what the protocol leaves open.
pub fn serve(name: &str, player: &dyn Player, rules: &Rules, mut from: impl BufRead, mut to: impl Write) -> Result<()> {
    check_moves(rules)?;
    let name = format!("Tetrarium {name}");
    let version = env!("CARGO_PKG_VERSION").into();
    let mut answer =
        Some(FromBot::Info { name, version, author: "Tetrarium".into(), features: vec!["randomizer".into()] });
    let mut position = None;
    let mut ready = None;
    loop {
        if let Some(answer) = answer.take() {
            match to.write_all(messages::line(&answer).as_bytes()).and_then(|()| to.flush()) {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
                written => written.map_err(Error::failure)?,
            }
        }
        let message = messages::read(&mut from)?;
        let reveals = matches!(message, Some(ToBot::Start(_) | ToBot::NewPiece { .. }));
        if reveals || matches!(message, Some(ToBot::Play { .. })) {
            ready = None;
        }
        match (message, &mut position) {
            (None | Some(ToBot::Quit), _) => return Ok(()),
            (Some(ToBot::Rules { .. }), _) => answer = Some(FromBot::Ready),
            (Some(ToBot::Start(start)), _) => position = Some(ToldGame::new(rules, start)?),
            (Some(ToBot::Stop), _) => position = None,
            (Some(ToBot::Suggest), Some(position)) => {
                answer = Some(FromBot::Suggestion {
                    moves: ready.take().map_or_else(|| position.suggest(rules, player), Ok)?,
                })
            }
            (Some(ToBot::Play { made }), Some(position)) => position.play(rules, made)?,
            (Some(ToBot::NewPiece { piece }), Some(position)) => position.reveal(rules, rules.piece_lettered(piece)?),
            (Some(ToBot::Suggest), None) => answer = Some(FromBot::Suggestion { moves: Vec::new() }),
            (Some(ToBot::Play { .. } | ToBot::NewPiece { .. } | ToBot::Unknown), _) => {}
        }
        // It thinks while the frontend shows the last piece falling, and so has its answer when it is asked.
        if let Some(position) = position.as_ref().filter(|it| reveals && it.queue.len() > rules.previews.into()) {
            ready = Some(position.suggest(rules, player)?);
        }
    }
}

/// The game as the frontend has told it.
struct ToldGame {
    /// With all 40 rows, though the player's rules may have fewer.
    well: Well,
    held: Option<u8>,
    queue: VecDeque<u8>,
    /// What follows the queue, if the frontend deals from a bag and has said what is in it.
    bag: Option<Bag>,
    streak: Streak,
}

impl ToldGame {
    fn new(rules: &Rules, start: Start) -> Result<Self> {
        require!(start.board.len() <= ROWS, "the board has {} rows, not {ROWS}", start.board.len());
        let bits = |row: &[Option<char>]| row.iter().rev().fold(0, |bits, cell| bits << 1 | u16::from(cell.is_some()));
        let empty = Well::new(rules.width, ROWS as u8);
        let rows: Vec<u16> = start.board.iter().map(|row| bits(row)).filter(|&row| row != empty.full_row()).collect();
        let letters = start.randomizer["bag_state"].as_array();
        let piece = |letter: &serde_json::Value| rules.piece_lettered(letter.as_str()?.parse().ok()?).ok();
        Ok(Self {
            bag: letters.and_then(|letters| letters.iter().map(piece).collect()),
            well: empty.with_rows(&rows),
            held: start.hold.map(|letter| rules.piece_lettered(letter)).transpose()?,
            queue: start.queue.iter().map(|&letter| rules.piece_lettered(letter)).collect::<Result<_>>()?,
            streak: Streak { combo: start.combo.try_into().unwrap_or(u8::MAX), hard: start.back_to_back },
        })
    }

    fn reveal(&mut self, rules: &Rules, piece: u8) {
        self.queue.push_back(piece);
        self.bag = self.bag.map(|bag| bag.after(rules, piece));
    }

    /// The player's moves, best first. The frontend takes the first that its own rules allow.
    fn suggest(&self, rules: &Rules, player: &dyn Player) -> Result<Vec<BotMove>> {
        let Some(&piece) = self.queue.front() else { return Ok(Vec::new()) };
        let sequence = self.queue.iter().map(|&piece| rules.piece(piece).letter).collect();
        let mut known = rules.edited(|book| (book.randomizer, book.sequence) = (Randomizer::Sequence, sequence))?;
        let mut game = Game::new(&known, crate::base::Seed(0));
        game.well = game.well.with_rows(self.well.rows());
        game.held = self.held;
        game.streak = self.streak;
        if let Some(bag) = self.bag {
            let unseen = self.queue.iter().skip(1 + usize::from(rules.previews));
            game.expect_bag(unseen.rfold(bag, |bag, &piece| bag.before(rules, piece)));
        }
        // The player's own rules may end a game that the frontend plays on.
        if game.well.top() > game.well.height() || game.moves(&known).is_empty() {
            (known, game) = with_full_room(&known, &game)?;
        }
        if game.moves(&known).is_empty() {
            return Ok(Vec::new());
        }
        let mut candidates = player.explain(&known, &game);
        player.fault()?;
        sort_best_first(&mut candidates);
        let mut moves = Vec::new();
        for candidate in candidates {
            let Move::Place(placement) = candidate.choice else { continue };
            // The protocol cannot say that a piece is swapped for the same piece. With a full hold that
            // changes nothing, but with an empty one it would be read as another move.
            let unsayable = placement.hold && placement.pose.piece == piece && self.held.is_none();
            let made = BotMove::of(rules, placement);
            if !unsayable && !moves.contains(&made) {
                moves.push(made);
            }
        }
        Ok(moves)
    }

    fn play(&mut self, rules: &Rules, made: BotMove) -> Result<()> {
        let has_room = |pose: &_| rules.cells(*pose).all(|(x, y)| !self.well.filled(x, y));
        let pose =
            made.pose(rules).filter(has_room).ok_or_else(|| Error::Input(format!("there is no room for {made}")))?;
        let mut piece = self.queue.pop_front();
        if piece != Some(pose.piece) {
            piece = std::mem::replace(&mut self.held, piece).or_else(|| self.queue.pop_front());
        }
        require!(piece == Some(pose.piece), "{made} is neither the current piece nor the one that a hold brings out");
        let lines = rules.land(&mut self.well, pose).lines;
        self.streak.score(rules, lines, made.spin(), &self.well);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        base::Seed,
        bot::messages::board,
        player::{Beam, duelist::Duelist, first_best},
        testing::{player, rules},
    };

    #[test]
    fn a_bot_that_follows_the_bag_plays_as_it_would_in_our_own_game() {
        let (rules, built_in) = (rules("versus"), player("duelist"));
        let duelist =
            Duelist { search: Beam { depth: 5, width: 2 }, ..built_in.downcast::<Duelist>().unwrap().clone() };
        let mut game = Game::new(&rules, Seed(1));
        let letter = |piece: u8| rules.piece(piece).letter;
        let queue = |game: &Game| [game.piece()].into_iter().chain(game.previews(&rules)).collect::<Vec<_>>();
        let bag: Vec<char> = game.bag_after_previews(&rules).pieces(&rules).map(letter).collect();
        let start = Start {
            hold: None,
            queue: queue(&game).into_iter().map(letter).collect(),
            combo: 0,
            back_to_back: false,
            board: board(&game.well),
            randomizer: serde_json::json!({ "type": "seven_bag", "bag_state": bag }),
        };
        let mut told = ToldGame::new(&rules, start).unwrap();
        for _ in 0..40 {
            let best = first_best(duelist.explain(&rules, &game)).choice;
            let Move::Place(placement) = best else { unreachable!() };
            let made = told.suggest(&rules, &duelist).unwrap()[0];
            assert_eq!(made, BotMove::of(&rules, placement));
            told.play(&rules, made).unwrap();
            game.imagine(&rules, best);
            queue(&game).into_iter().skip(told.queue.len()).for_each(|piece| told.reveal(&rules, piece));
        }
    }
}
