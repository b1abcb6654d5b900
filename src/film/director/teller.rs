//! What every part of the story needs: the run, its players, their games, and the sentences used so far.

use std::collections::HashMap;

use super::{
    beat::{Beat, FOLLOWABLE, Part, Rank, shot},
    samples::{SampleGames, Sampler},
};
use crate::{
    base::{Result, Stop},
    film::Direction,
    game::Status,
    lab::{
        RunRecord,
        lineage::{Lineage, Place},
    },
    learn::StepKind,
    view::{
        ViewKind,
        shot::{CHAMPION, Happening, Shot, champion, name_of},
    },
};

/// Past players of a run that was more work than this, in pieces times their effort, are used only if it has kept them.
const LONGEST_RERUN: u64 = 60_000_000;
/// A player that clears fewer lines a game cannot be said to have learned Tetris.
const FEWEST_LINES_OF_A_PLAYER: f64 = 10.0;
/// No form of sentence comes more often than this in one film.
const MOST_USES: usize = 2;
/// Good play starts this far into its game, where there is a stack to see.
const OPENING: u64 = 24;

/// A player of the run.
#[derive(Clone)]
pub(super) struct Role {
    /// As a shot is `of` it.
    pub name: String,
    /// What the film calls it.
    pub title: String,
    pub place: Place,
}

pub(super) struct Storyteller<'a> {
    pub record: &'a RunRecord,
    pub lineage: Lineage,
    pub champion: Role,
    /// The one whose discovery the film tells before any other.
    pub first_discoverer: Option<Place>,
    pub sampler: Sampler,
    /// Whether the film is under the run's own rules, so that its recorded games can be shown.
    pub own_games: bool,
    /// Whether only the chief ideas are wanted, as for an upright short.
    pub is_short: bool,
    pub stop: &'a Stop,
    pub beats: Vec<Beat>,
    /// Why something had to be left out.
    pub notice: Option<String>,
    /// How often each set of wordings has been drawn on.
    uses: HashMap<&'static str, usize>,
}

impl<'a> Storyteller<'a> {
    pub fn new(record: &'a RunRecord, direction: &Direction, stop: &'a Stop) -> Result<Self> {
        let sampler = Sampler::new(record, direction.rules.clone(), direction.seed.unwrap_or(record.seed()), stop)?;
        let lineage = Lineage::read(record);
        let notice = lineage.as_ref().err().map(|damage| format!("{damage}. The film shows only its leaders."));
        let lineage = lineage.unwrap_or_default();
        let place = record.champions_place().unwrap_or(Place { step: champion(record)?.step, rank: 0 });
        let title = record.identity(&lineage.tree, place).name;
        Ok(Self {
            record,
            lineage,
            champion: Role { name: CHAMPION.into(), title, place },
            first_discoverer: None,
            sampler,
            own_games: direction.rules.is_none(),
            is_short: false,
            stop,
            beats: Vec::new(),
            notice,
            uses: HashMap::new(),
        })
    }

    pub fn add(&mut self, part: Part, rank: Rank, shot: Shot) {
        self.beats.push(Beat::new(part, rank, shot));
    }

    pub fn last(&self) -> u64 {
        self.record.progress.step
    }

    pub fn evolves(&self) -> bool {
        self.record.experiment.method.step_kind == StepKind::Generation
    }

    /// The champion's place in each generation of its descent, oldest first.
    pub fn champions_line(&self) -> Vec<Place> {
        let mut line: Vec<Place> = self.lineage.tree.ancestry(self.champion.place).collect();
        line.reverse();
        line
    }

    /// The next of several ways to say one thing. `None` once all are worn out.
    pub fn wording<T, const N: usize>(&mut self, topic: &'static str, ways: [T; N]) -> Option<T> {
        let uses = self.uses.entry(topic).or_default();
        *uses += 1;
        ways.into_iter().nth((*uses - 1) % N).filter(|_| *uses <= MOST_USES * N)
    }

    /// The size of a step's population, if it can be had without long work.
    pub fn population(&self, step: u64) -> Option<u32> {
        let size = self.lineage.tree.generation(step).filter(|generation| generation.size > 1)?.size;
        let is_quick = self.record.progress.pieces.saturating_mul(self.sampler.effort) <= LONGEST_RERUN;
        (is_quick || self.is_stored(Place { step, rank: size / 2 })).then_some(size)
    }

    fn is_stored(&self, place: Place) -> bool {
        self.lineage.stored_individual(self.record, place).is_ok_and(|found| found.is_some())
    }

    fn role_at(&self, place: Place) -> Role {
        Role { name: name_of(place), title: self.record.identity(&self.lineage.tree, place).name, place }
    }

    /// The player at `place`, if a script can name it and it can be had without long work. A contender has no rank.
    pub fn role(&self, place: Place) -> Option<Role> {
        let is_ranked = self.lineage.tree.generation(place.step).map_or(place.step > 0, |it| place.rank < it.size);
        (is_ranked && (self.population(place.step).is_some() || self.is_stored(place))).then(|| self.role_at(place))
    }

    /// The middle player of a step, or else the nearest leader that is kept.
    pub fn typical(&self, step: u64) -> Role {
        self.population(step).map_or_else(|| self.leader(step), |size| self.role_at(Place { step, rank: size / 2 }))
    }

    pub fn leader(&self, step: u64) -> Role {
        let step = self.record.progress.leaders.nearest(step).map_or(step, |leader| leader.step);
        self.role_at(Place { step, rank: 0 })
    }

    /// A shot of two players. Where one player practises all along, they are told apart by their steps.
    pub fn pair(&self, view: ViewKind, roles: [&Role; 2], seconds: f64) -> Shot {
        let label =
            |role: &Role| if self.evolves() { role.title.clone() } else { self.record.step_title(role.place.step) };
        Shot { labels: roles.map(label).into(), ..shot(view, &roles.map(|role| role.name.as_str()), seconds) }
    }

    pub fn plays_well(&self, sample: &SampleGames) -> bool {
        self.sampler.measure.lower_is_better()
            || sample.rules.versus.is_some()
            || sample.mean_lines() >= FEWEST_LINES_OF_A_PLAYER
    }

    /// Has `shot` played under the rules of the figures, where those are not its players' own.
    pub fn under_shared_rules(&self, shot: Shot, players: &[&SampleGames]) -> Shot {
        let moved = players.iter().find(|player| self.own_games && !player.has_own_rules);
        Shot { rules: moved.map(|player| player.rules.clone()), ..shot }
    }

    /// Adds a shot of one player as good play, in a game that the film has not shown.
    pub fn add_play(&mut self, part: Part, rank: Rank, shot: Shot) -> Result<()> {
        let sample = self.sampler.of(&shot.of[0], self.stop)?;
        let game = self.sampler.take_game(&sample);
        let until = SampleGames::worth_watching(&game);
        let shot = Shot {
            game: Some(game.seed()),
            from: Some(OPENING.min(until / 4)),
            speed: shot.speed.or(Some(FOLLOWABLE)),
            ..shot
        };
        self.beats
            .push(Beat { good_until: Some(until), ..Beat::new(part, rank, self.under_shared_rules(shot, &[&sample])) });
        Ok(())
    }

    /// A player under its own rules, among its generation if it has one. A short game is shown to its end.
    pub fn crowd(&mut self, role: &Role, seconds: f64) -> Result<Shot> {
        let view = if self.own_games && self.population(role.place.step).is_some() {
            ViewKind::Population
        } else {
            ViewKind::Well
        };
        let game = self.sampler.new_game(&role.name, self.stop)?;
        let to = (game.status == Status::Lost).then_some(game.tally.pieces);
        Ok(Shot { game: Some(game.seed()), to, ..shot(view, &[&role.name], seconds) })
    }

    /// Two players on the same pieces until one has won, with their figures. `None` if neither is clearly better.
    pub fn contest(&mut self, roles: [&Role; 2]) -> Result<Option<Shot>> {
        let [before, after] =
            [self.sampler.of(&roles[0].name, self.stop)?, self.sampler.of(&roles[1].name, self.stop)?];
        let (shot, winner, figures) = if after.rules.versus.is_some() {
            let duels = self.sampler.duels([&before, &after], self.stop)?;
            let Some((winner, game)) = self.sampler.take_duel(&duels) else { return Ok(None) };
            let (won, all) = (duels.won_by(winner), duels.count());
            let ways = [
                format!("It wins {won} of their {all} duels. Clears send garbage across."),
                format!("Of {all} duels between them, it wins {won}."),
                format!("They fought {all} times, and it won {won} of the duels."),
            ];
            let duel =
                Shot { game: Some(game), until: Some(Happening::Death), ..self.pair(ViewKind::Versus, roles, 8.0) };
            (duel, winner, ways)
        } else {
            let Some((winner, game, to)) = self.sampler.take_race([&before, &after]) else { return Ok(None) };
            let (figures, games) = self.sampler.figures(&[&before, &after]);
            let ways = [
                format!("{figures} a game, on average over {games}"),
                format!("In {games}, the average goes {figures}"),
                format!("Over {games}: {figures}, on average"),
            ];
            let rules = if before.has_own_rules && after.has_own_rules || !self.own_games {
                ""
            } else {
                ", in the champion's world"
            };
            let race =
                Shot { game: Some(game), to: Some(to), speed: Some(1.5), ..self.pair(ViewKind::Race, roles, 6.0) };
            (race, winner, ways.map(|way| format!("{way}{rules}.")))
        };
        let [won, lost] = [winner, 1 - winner].map(|side| &shot.labels[side]);
        let headings = match (self.evolves(), winner) {
            (true, _) => {
                [format!("{won} beats {lost}."), format!("{won} outplays {lost}."), format!("{won} wins this time.")]
            }
            (false, 1) => {
                ["It beats its earlier self.", "Practice pays off.", "More practice, better play."].map(String::from)
            }
            (false, _) => ["Its earlier self wins.", "It was better before.", "It has lost ground."].map(String::from),
        };
        let words = self.wording("contest", headings).zip(self.wording("figures", figures));
        Ok(words.map(|(heading, caption)| self.under_shared_rules(shot.saying(heading, caption), &[&before, &after])))
    }
}
