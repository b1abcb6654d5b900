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
    base::{Error, Result, Stop, lock, numbers::counted},
    game::{Game, Move, Rules},
    player::{Candidate, Player, Thinker},
    require,
};

const USUAL_TIME: Duration = Duration::from_millis(100);
const LONGEST_TIME: Duration = Duration::from_secs(60);
/// So that showing a move, or stepping back to one, does not ask the bot again.
const REMEMBERED_MOVES: usize = 512;

/// Another program as a player. It is started when first asked for a move, once for each game that
/// is played at the same time.
#[derive(Debug)]
pub struct Outside {
    /// The program, then its arguments.
    words: Vec<String>,
    time: Duration,
    idle: Pool,
    recent: Mutex<VecDeque<(Game, Move)>>,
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
        // On Windows a backslash parts folders, and escapes nothing.
        let command = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
        let words = shlex::split(&command).ok_or_else(|| Error::input("the command has an unclosed quote"))?;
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

    /// Lends `work` a bot: the one that is thinking about this position, if there is one.
    fn consult<T>(&self, rules: &Rules, game: &Game, work: impl FnOnce(&mut Frontend) -> Result<T>) -> Option<T> {
        if self.fault.get().is_some() {
            return None;
        }
        let idle = self.idle.take(rules, game);
        let frontend = idle.map_or_else(|| Frontend::open(&self.words[0], &self.words[1..], rules), Ok);
        match frontend.and_then(|mut frontend| Ok((work(&mut frontend)?, frontend))) {
            Ok((outcome, frontend)) => {
                self.idle.put(frontend);
                return Some(outcome);
            }
            Err(Error::Stopped) => {}
            Err(error) => drop(self.fault.set(error.at(format_args!("the bot `{}`", self.words.join(" "))))),
        }
        None
    }
}

#[typetag::serde(name = "outside")]
impl Player for Outside {
    fn check(&self, rules: &Rules) -> Result<()> {
        check_rules(rules)
    }

    /// A bot gives no values, so this is its one move. Once it has failed or given up, it is any move.
    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let remembered =
            |&(position, choice): &(Game, Move)| (position == *game && game.allows(rules, choice)).then_some(choice);
        let known = lock(&self.recent).iter().rev().find_map(remembered);
        let choice = known.unwrap_or_else(|| {
            let ask = |frontend: &mut Frontend| match frontend.decide(rules, game, self.time, &Stop::default())? {
                Answer::Move(choice) => Ok(choice),
                Answer::Forfeit(reason) => Err(Error::Failure(reason)),
            };
            let choice = self.consult(rules, game, ask).unwrap_or_else(|| game.moves(rules)[0]);
            let mut recent = lock(&self.recent);
            if recent.len() == REMEMBERED_MOVES {
                recent.pop_front();
            }
            recent.push_back((*game, choice));
            choice
        });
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
        match self.bot.consult(self.rules, game, |frontend| frontend.decide(self.rules, game, self.bot.time, stop))? {
            Answer::Move(choice) => Some(choice),
            Answer::Forfeit(reason) => {
                lock(&self.bot.forfeits).get_or_insert((0, reason)).0 += 1;
                None
            }
        }
    }
}

const NOT_IN_FILES: &str = "a file cannot hold an outside bot; name it on the command line as tbp:COMMAND";

impl Serialize for Outside {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom(NOT_IN_FILES))
    }
}

/// So that opening a file never starts a program.
impl<'de> Deserialize<'de> for Outside {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom(NOT_IN_FILES))
    }
}
