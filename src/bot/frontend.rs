//! The frontend's side of a conversation with one bot.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

use super::{
    connection::Connection,
    messages::{BotMove, FromBot, Start, ToBot, board},
};
use crate::{
    base::{Result, Stop},
    game::{Game, Move, Placement, Randomizer, Rules, Status},
};

/// How long a bot has to start up, and to answer after that.
const STARTING_PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(5);
/// Some bots suggest nothing until their search has found a move, so they are asked again.
const RETRY: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct Frontend {
    connection: Connection,
    pub randomizer: &'static str,
    /// The position that the bot is thinking about, and since when.
    thinking: Option<(Game, Instant)>,
}

pub enum Answer {
    Move(Move),
    /// What the bot did instead.
    Forfeit(String),
}

pub fn randomizer(rules: &Rules) -> &'static str {
    match rules.randomizer {
        Randomizer::Bag => "seven_bag",
        Randomizer::Weighted if rules.pieces.iter().all(|piece| piece.weight == rules.pieces[0].weight) => "uniform",
        Randomizer::Weighted | Randomizer::Sequence | Randomizer::Chain => "unknown",
    }
}

impl Frontend {
    pub fn open(program: &str, arguments: &[String], rules: &Rules) -> Result<Self> {
        let mut connection = Connection::open(program, arguments)?;
        let randomizer = randomizer(rules);
        connection
            .expect("info", STARTING_PATIENCE, |message| matches!(message, FromBot::Info { .. }).then_some(()))?;
        connection.send(&ToBot::Rules { randomizer });
        connection.expect("ready", STARTING_PATIENCE, |message| matches!(message, FromBot::Ready).then_some(()))?;
        Ok(Self { connection, randomizer, thinking: None })
    }

    pub fn is_thinking_of(&self, game: &Game) -> bool {
        // A bot is not told of the clock, or of the garbage that waits.
        let told = |game: &Game| (game.seed(), game.tally.pieces, game.falling, game.held, game.streak, game.well);
        self.thinking.is_some_and(|(position, _)| told(&position) == told(game))
    }

    /// How long the bot has been thinking about its position. `None` if it is idle.
    pub fn thinking_time(&self) -> Option<Duration> {
        self.thinking.map(|(_, since)| since.elapsed())
    }

    /// The bot's move once it has had `time` with the position, or why it forfeits the game.
    /// It is told of the move at once, and so thinks on while the piece is shown falling.
    pub fn decide(&mut self, rules: &Rules, game: &Game, time: Duration, stop: &Stop) -> Result<Answer> {
        if !self.is_thinking_of(game) {
            self.start(rules, game);
        }
        let due = self.thinking.map_or_else(Instant::now, |(_, since)| since + time);
        while let Some(left) = due.checked_duration_since(Instant::now()) {
            stop.check()?;
            thread::sleep(left.min(Duration::from_millis(50)));
        }
        let moves = self.suggestion(stop)?;
        let Some((made, placement)) = moves.iter().find_map(|&made| Some((made, legal(rules, game, made)?))) else {
            self.rest();
            let piece = game.tally.pieces + 1;
            return Ok(Answer::Forfeit(match moves.first() {
                Some(first) => format!("suggested only illegal moves for piece {piece}, first {first}"),
                None => format!("suggested no move for piece {piece}"),
            }));
        };
        self.announce(rules, game, made, placement);
        Ok(Answer::Move(Move::Place(placement)))
    }

    /// Has the bot stop thinking.
    pub fn rest(&mut self) {
        if self.thinking.take().is_some() {
            self.connection.send(&ToBot::Stop);
        }
    }

    fn start(&mut self, rules: &Rules, game: &Game) {
        self.rest();
        let letter = |piece: u8| rules.piece(piece).letter;
        let mut randomizer = json!({ "type": self.randomizer });
        if rules.randomizer == Randomizer::Bag {
            randomizer["bag_state"] =
                json!(game.bag_after_previews(rules).pieces(rules).map(letter).collect::<Vec<_>>());
        }
        self.connection.send(&ToBot::Start(Start {
            hold: game.held.map(letter),
            queue: queue(rules, game).collect(),
            combo: game.streak.combo.into(),
            back_to_back: game.streak.hard,
            board: board(&game.well),
            randomizer,
        }));
        self.thinking = Some((*game, Instant::now()));
    }

    fn suggestion(&mut self, stop: &Stop) -> Result<Vec<BotMove>> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.connection.send(&ToBot::Suggest);
            let moves = self.connection.expect("suggestion", PATIENCE, |message| match message {
                FromBot::Suggestion { moves } => Some(moves),
                _ => None,
            })?;
            if !moves.is_empty() || Instant::now() >= deadline {
                return Ok(moves);
            }
            stop.check()?;
            thread::sleep(RETRY);
        }
    }

    fn announce(&mut self, rules: &Rules, game: &Game, made: BotMove, placement: Placement) {
        let mut next = *game;
        next.imagine(rules, Move::Place(placement));
        // A bot that claimed more of a spin than it earned would go on from a wrong position.
        if next.status != Status::Playing || made.spin() != placement.spin {
            return self.rest();
        }
        self.connection.send(&ToBot::Play { made });
        let used = if placement.hold && game.held.is_none() { 2 } else { 1 };
        let known = queue(rules, game).count().saturating_sub(used);
        queue(rules, &next).skip(known).for_each(|piece| self.connection.send(&ToBot::NewPiece { piece }));
        self.thinking = Some((next, Instant::now()));
    }
}

impl Drop for Frontend {
    fn drop(&mut self) {
        self.rest();
    }
}

fn queue<'a>(rules: &'a Rules, game: &Game) -> impl Iterator<Item = char> + use<'a> {
    std::iter::once(game.piece()).chain(game.previews(rules)).map(|piece| rules.piece(piece).letter)
}

/// The placement on offer that a bot's move stands for. Its piece tells whether it takes a hold.
fn legal(rules: &Rules, game: &Game, made: BotMove) -> Option<Placement> {
    let pose = made.pose(rules)?;
    let hold = pose.piece != game.piece();
    let offered = game.placements(rules).find(|offered| (offered.pose, offered.hold) == (pose, hold))?;
    Some(Placement { spin: offered.spin.min(made.spin()), ..offered })
}
