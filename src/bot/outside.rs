use std::{
    collections::VecDeque,
    sync::{Mutex, OnceLock},
    time::Duration,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{
    check_rules,
    frontend::{Answer, Frontend},
    pool::Pool,
};
use crate::{
    base::{Error, Result, Stop, command, lock, numbers::counted},
    game::{Game, Move, Rules},
    player::{Candidate, Player, Thinker},
    require,
};

const USUAL_TIME: Duration = Duration::from_millis(100);
const LONGEST_TIME: Duration = Duration::from_secs(60);
/// Recent moves are remembered, so that showing one, or stepping back to it, does not ask the bot again.
const REMEMBERED_MOVES: usize = 512;

/// Another program as a player. It is started when first asked for a move, once for each game that
/// is played at the same time.
#[derive(Debug)]
pub struct Outside {
    /// The program, then its arguments.
    words: Vec<String>,
    time: Duration,
    idle: Pool,
    recent: Mutex<VecDeque<(Game, Option<Move>)>>,
    fault: OnceLock<Error>,
    /// How many games it has forfeited, and what it did in the first.
    forfeits: Mutex<Option<(u64, String)>>,
}

impl Outside {
    /// From `tbp:COMMAND` or `tbp@TIME:COMMAND`. `None` for any other name.
    pub fn named(name: &str) -> Option<Result<Self>> {
        let (head, command) = name.split_once(':')?;
        let time = if head == "tbp" { None } else { Some(head.strip_prefix("tbp@")?) };
        Some(Self::new(time, command).map_err(|error| error.at(name)))
    }

    fn new(time: Option<&str>, command: &str) -> Result<Self> {
        let time = time.map_or(Ok(USUAL_TIME), humantime::parse_duration).ok().filter(|&time| time <= LONGEST_TIME);
        let time = time.ok_or_else(|| Error::input("the time for a move must be from 0s to 60s, such as 50ms"))?;
        let words = command::words(command)?;
        require!(!words.is_empty(), "give the bot's command after the colon");
        Ok(Self {
            words,
            time,
            idle: Pool::new(time),
            recent: Mutex::default(),
            fault: OnceLock::new(),
            forfeits: Mutex::default(),
        })
    }

    /// Asks a bot for its move: the one that is thinking about this position, if there is one. `None` if it forfeits,
    /// breaks down or is stopped.
    fn ask(&self, rules: &Rules, game: &Game, stop: &Stop) -> Option<Move> {
        if self.fault.get().is_some() {
            return None;
        }
        let idle = self.idle.take(rules, game);
        let frontend = idle.map_or_else(|| Frontend::open(&self.words[0], &self.words[1..], rules), Ok);
        let answer = frontend.and_then(|mut frontend| {
            let answer = frontend.decide(rules, game, self.time, stop)?;
            self.idle.put(frontend);
            Ok(answer)
        });
        let choice = match answer {
            Ok(Answer::Move(choice)) => Some(choice),
            Ok(Answer::Forfeit(reason)) => {
                lock(&self.forfeits).get_or_insert((0, reason)).0 += 1;
                None
            }
            Err(Error::Stopped) => return None,
            Err(error) => {
                self.fault.get_or_init(|| error.at(format_args!("the bot `{}`", self.words.join(" "))));
                return None;
            }
        };
        let mut recent = lock(&self.recent);
        if recent.len() == REMEMBERED_MOVES {
            recent.pop_front();
        }
        recent.push_back((*game, choice));
        choice
    }
}

#[typetag::serde(name = "outside")]
impl Player for Outside {
    fn check(&self, rules: &Rules) -> Result<()> {
        check_rules(rules)
    }

    /// A bot gives no values, so this is its one move. Once it has failed or given up, it is any move.
    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let is_known = |(position, choice): &&(Game, Option<Move>)| {
            position == game && choice.is_none_or(|it| game.allows(rules, it))
        };
        let known = lock(&self.recent).iter().rfind(is_known).map(|(_, choice)| *choice);
        let choice =
            known.unwrap_or_else(|| self.ask(rules, game, &Stop::default())).unwrap_or_else(|| game.moves(rules)[0]);
        vec![Candidate { choice, value: 0.0 }]
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        Box::new(BotThinker { bot: self, rules })
    }

    fn fault(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    fn forfeits(&self) -> Option<String> {
        let (games, reason) = lock(&self.forfeits).clone()?;
        Some(format!(
            "the bot `{}` forfeited {}; in the first, it {reason}",
            self.words.join(" "),
            counted(games, "game")
        ))
    }
}

/// It borrows a process from the pool for each move, so that the pool can stop one that is left idle.
struct BotThinker<'a> {
    bot: &'a Outside,
    rules: &'a Rules,
}

impl Thinker for BotThinker<'_> {
    fn best(&mut self, game: &Game) -> Candidate {
        self.bot.explain(self.rules, game)[0]
    }

    fn choose(&mut self, game: &Game, stop: &Stop) -> Option<Move> {
        self.bot.ask(self.rules, game, stop)
    }
}

const NOT_IN_FILES: &str = "a file cannot hold an outside bot; name it on the command line as tbp:COMMAND";

impl Serialize for Outside {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom(NOT_IN_FILES))
    }
}

/// Always fails, so that opening a file never starts a program.
impl<'de> Deserialize<'de> for Outside {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom(NOT_IN_FILES))
    }
}
