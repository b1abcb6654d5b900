//! Where a step is played: the islands that there are, each with its world and its settings.

use super::{
    Change, Experiment,
    keys::{is_about_the_world, key, split_key, world_key},
};
use crate::{
    base::{Error, Result, Seed, names},
    game::{RULES, Rules},
    learn::{Judging, POPULATION, WorldId, garbage},
    require,
    settings::{Settings, Value},
};

const USUAL_SEASON: u64 = 10;
/// Every step goes through these to learn how old its islands are.
const MOST_SPLITS: usize = 200;

/// One population in one step. A run that is not split has one, with no name.
#[derive(Clone, Debug, PartialEq)]
pub struct Island {
    pub name: String,
    pub world: WorldId,
    /// The step in which it first had this name.
    pub founded: u64,
    /// The garbage of `settings` overrides theirs.
    pub rules: Rules,
    pub settings: Settings,
    pub seasons: Option<Seasons>,
    /// The latest, however long ago.
    pub disaster: Option<Disaster>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Seasons {
    /// The world that comes next.
    pub next: Rules,
    pub length: u64,
    /// Whether the season's world is being played, and not the island's own.
    pub is_away: bool,
    /// The step in which the worlds next swap.
    pub turns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disaster {
    pub step: u64,
    pub survivors: usize,
}

impl Disaster {
    /// The survivors double with each generation.
    pub fn room(self, step: u64) -> usize {
        self.survivors.saturating_mul(1 << step.saturating_sub(self.step).min(20))
    }
}

impl Island {
    /// A population that is not split, in one world with its own garbage.
    pub fn whole(rules: Rules, mut settings: Settings) -> Result<Self> {
        garbage::adopt(&mut settings, &rules).map(|()| Self::new(rules, settings))
    }

    fn new(rules: Rules, settings: Settings) -> Self {
        Self {
            name: String::new(),
            world: WorldId::default(),
            founded: 0,
            rules,
            settings,
            seasons: None,
            disaster: None,
        }
    }

    pub fn id(&self) -> u8 {
        self.world.island
    }

    pub fn judging(&self) -> Judging {
        Judging { world: self.world, ..Judging::of(&self.settings, &self.rules) }
    }

    /// The rules that its games are played by.
    pub fn played(&self) -> Rules {
        garbage::applied(&self.settings, &self.rules)
    }

    /// The key that changes `name` on this island alone.
    pub fn key(&self, name: &str) -> String {
        if self.name.is_empty() { name.into() } else { format!("{}.{name}", self.name) }
    }

    /// The name in `metrics.csv` of one of its figures.
    pub fn column(&self, figure: &str) -> String {
        format!("{}_{figure}", self.name)
    }

    /// With no more room for players than there is while it grows back from a disaster.
    pub(super) fn regrowing(mut self, step: u64) -> Self {
        if let Some(room) = self.disaster.map(|it| it.room(step)).filter(|room| *room < self.settings.get(&POPULATION))
        {
            let room = Value::Number(room as f64);
            self.settings.set(POPULATION.declared().name, &room).expect("at least two survive");
        }
        self
    }

    fn is_changed_by<'a>(&self, change: &'a Change) -> Option<&'a str> {
        match split_key(&change.setting) {
            _ if !is_about_the_world(&change.setting, &self.settings) => Some(&change.setting),
            (Some(island), name) => (island == self.name && change.step >= self.founded).then_some(name),
            (None, name) => Some(name),
        }
    }

    /// Gives the settings alone the effect of a change, and returns the part of the world that it is about.
    fn follow(&mut self, change: &Change) -> Option<&'static str> {
        let name = self.is_changed_by(change)?;
        let key = world_key(name, &self.settings);
        let followed = match (key, &change.rules) {
            (None, _) => self.settings.set(name, &change.value),
            (Some(key::RULES), Some(rules)) => garbage::adopt(&mut self.settings, rules),
            _ => Ok(()),
        };
        followed.expect("changes are checked as they are logged");
        key
    }

    fn after(mut self, changes: &[&Change], step: u64) -> Result<Self> {
        let (mut width, mut height, mut season) = (None, None, None);
        let (mut length, mut seasons_began) = (USUAL_SEASON, 0);
        for change in changes {
            let number = change.value.number().unwrap_or(0.0);
            match self.follow(change) {
                Some(key::RULES) => {
                    (self.rules, width, height) = (change.rules.clone().unwrap_or(self.rules), None, None)
                }
                Some(key::WIDTH) => width = Some(number as i64),
                Some(key::HEIGHT) => height = Some(number as i64),
                Some(key::SEASON_RULES) => (season, seasons_began) = (change.rules.clone(), change.step),
                Some(key::SEASON_LENGTH) => {
                    (length, seasons_began) = (number as u64, change.step);
                    continue;
                }
                Some(key::DISASTER) if number > 0.0 && change.step >= self.founded => {
                    self.disaster = Some(Disaster { step: change.step, survivors: number as usize });
                    continue;
                }
                _ => continue,
            }
            self.world.since = self.world.since.max(change.step);
        }
        if width.or(height).is_some() {
            self.rules = self.rules.resized(width, height)?;
        }
        if let Some(season) = season {
            let passed = (step - seasons_began) / length;
            let began = seasons_began + passed * length;
            let is_away = passed.is_multiple_of(2);
            let next = if is_away { self.played() } else { season.clone() };
            if is_away {
                garbage::adopt(&mut self.settings, &season)?;
                self.rules = season;
            }
            self.world.since = self.world.since.max(began);
            self.seasons = Some(Seasons { next, length, is_away, turns: began + length });
        }
        Ok(self)
    }
}

impl Experiment {
    fn as_it_began(&self) -> Island {
        Island::new(self.rules.clone(), self.settings.clone())
    }

    /// The settings that all islands have, unless they have their own.
    pub fn settings_at(&self, step: u64) -> Settings {
        let mut whole = self.as_it_began();
        self.changes.in_force(step).into_iter().for_each(|change| _ = whole.follow(change));
        whole.settings
    }

    /// The id, the name and the first step of each.
    fn founded_by(&self, step: u64) -> Vec<(u8, String, u64)> {
        let mut islands = vec![(0, String::new(), 0)];
        let splits = self.changes.of(key::ISLANDS).filter(|_| world_key(key::ISLANDS, &self.settings).is_some());
        for split in splits.take_while(|split| split.step <= step) {
            let before = std::mem::take(&mut islands);
            let mut unused = (1..).filter(|id| before.iter().all(|(taken, ..)| taken != id));
            let mut names: Vec<String> = split.value.items().iter().map(Value::to_string).collect();
            names.extend(names.is_empty().then(String::new));
            for name in names {
                let known = before.iter().find(|(_, known, _)| *known == name).cloned();
                let new = || (if name.is_empty() { 0 } else { unused.next().unwrap_or(0) }, name.clone(), split.step);
                islands.push(known.unwrap_or_else(new));
            }
        }
        islands
    }

    fn checked_islands_at(&self, step: u64) -> Result<Vec<Island>> {
        let changes = self.changes.in_force(step);
        let island = |(island, name, founded): (u8, String, u64)| {
            Island { name, founded, world: WorldId { since: founded, island }, ..self.as_it_began() }
                .after(&changes, step)
        };
        self.founded_by(step).into_iter().map(island).collect()
    }

    /// Never empty.
    pub fn islands_at(&self, step: u64) -> Vec<Island> {
        // A run with a world that cannot be played is refused before it trains, but it can still be read.
        self.checked_islands_at(step).unwrap_or_else(|_| vec![self.as_it_began()])
    }

    /// The island with this id, or else the first.
    pub fn island_at(&self, step: u64, id: u8) -> Island {
        let mut islands = self.islands_at(step);
        islands.swap_remove(islands.iter().position(|island| island.id() == id).unwrap_or(0))
    }

    pub fn island_named(&self, step: u64, name: &str) -> Result<Island> {
        let mut islands = self.islands_at(step);
        require!(
            islands.len() > 1,
            "there is no island `{name:.80}`: in step {step} this run is not split into islands"
        );
        let index = names::position("island", name, islands.iter().map(|island| &*island.name))?;
        Ok(islands.swap_remove(index))
    }

    /// The island as it was when its world began.
    pub fn island_of(&self, WorldId { since, island }: WorldId) -> Island {
        self.island_at(since, island)
    }

    /// The rules of the games that were judged so.
    pub fn rules_of(&self, judging: &Judging) -> Rules {
        judging.rules(&self.island_of(judging.world).rules)
    }

    /// The seed of the luck in `step`. A branch may have changed it from the run's own.
    pub(super) fn luck_at(&self, step: u64) -> Option<Seed> {
        let changes = self.changes.of(key::SEED).filter(|_| world_key(key::SEED, &self.settings).is_some());
        let latest = changes.take_while(|change| change.step <= step).last();
        latest.and_then(|change| change.value.to_string().parse().ok()).map(Seed).or(self.seed)
    }

    /// Gives each new island that is named after built-in rules those rules, unless it is given others.
    pub(super) fn give_islands_their_rules(&mut self) -> Result<()> {
        require!(
            self.changes.of(key::ISLANDS).count() <= MOST_SPLITS,
            "a run can be split or joined at most {MOST_SPLITS} times"
        );
        for split in self.changes.of(key::ISLANDS).cloned().collect::<Vec<_>>() {
            for (_, name, _) in self.founded_by(split.step).into_iter().filter(|(.., founded)| *founded == split.step) {
                let key = format!("{name}.{}", key::RULES);
                if let Ok(source) = RULES.built_in(&name)
                    && self.changes.of(&key).all(|change| change.step != split.step)
                {
                    self.changes
                        .push(Change { logged: split.logged, ..Change::of_rules(split.step, &key, source.parse()?) });
                }
            }
        }
        Ok(())
    }

    /// Refuses a change for an island that is not there in its step.
    pub(super) fn check_island_of(&self, change: &Change) -> Result<()> {
        match split_key(&change.setting) {
            (Some(name), _) if is_about_the_world(&change.setting, &self.settings) => {
                self.island_named(change.step, name).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Checks the worlds, the settings and the chosen players of `step`, and of every later step in which they change.
    pub(super) fn check_from(&self, step: u64) -> Result<()> {
        let later = &self.changes[self.changes.partition_point(|change| change.step <= step)..];
        let steps = later.chunk_by(|a, b| a.step == b.step).map(|changes| changes[0].step);
        for step in std::iter::once(step).chain(steps) {
            let islands = self.checked_islands_at(step).map_err(|error| error.at("that world cannot be played"))?;
            self.method.check_all(islands.iter().map(|island| (&island.rules, &island.settings)))?;
            for island in &islands {
                self.check_follows(&island.rules, &island.settings)?;
                self.check_design(step, island)?;
                if let Some(Seasons { next, .. }) = &island.seasons {
                    let mut settings = island.settings.clone();
                    garbage::adopt(&mut settings, next)?;
                    self.method.check(next, &settings).and_then(|()| self.check_follows(next, &settings))?;
                }
            }
        }
        self.chosen_parents.iter().filter(|it| it.step >= step).try_for_each(|it| self.check_chosen_parent(it))?;
        self.check_terms()
    }

    fn check_follows(&self, rules: &Rules, settings: &Settings) -> Result<()> {
        let followed = if *rules == self.rules { Ok(()) } else { (self.method.follows)(&self.rules, rules, settings) };
        followed.map_err(|cause| {
            let learner = self.method.name;
            Error::Input(format!("the {learner} learner cannot follow into that world: {cause}. It takes a new run"))
        })
    }
}
