//! Who is to race or to fight.

use super::NamedPlayer;
use crate::{
    base::{Error, Result, Seed},
    game::Rules,
    lab::Probe,
    learn::Mutation,
    play::DuelPlayback,
    player::SavedPlayer,
    require,
    settings::Settings,
};

/// Mutation can leave every gene as it was; a race against a twin would show nothing.
const MUTATION_TRIES: u64 = 1_000;

/// Who races, and on what.
#[derive(Clone)]
pub struct Lineup {
    /// `None` is the person.
    pub entrants: Vec<Option<NamedPlayer>>,
    pub rules: Rules,
    /// Of the game itself.
    pub seed: Seed,
    /// In pieces.
    pub finish: u64,
    /// The piece at which it opens, paused.
    pub start: Option<u64>,
    /// Whether the second entrant is a mutated copy of the first.
    pub mutant: bool,
}

impl Lineup {
    pub const MOST: usize = 4;
    pub const FINISHES: [u64; 4] = [100, 500, 2_000, 10_000];

    fn new(entrants: Vec<Option<NamedPlayer>>, rules: Rules) -> Self {
        Self { entrants, rules, seed: Seed::fresh(), finish: Self::FINISHES[1], start: None, mutant: false }
    }

    /// In the first of the games in which they were measured.
    pub fn of_kin(parent: NamedPlayer, child: NamedPlayer, probe: &Probe) -> Self {
        let lineup = Self::new(vec![Some(parent), Some(child)], probe.rules.clone());
        Self { seed: probe.seeds[0], finish: probe.judging.cap.pieces, mutant: true, ..lineup }
    }

    /// The watched player against a strong one, or against the person if that cannot play its rules.
    pub fn first(watched: Option<NamedPlayer>) -> Result<Self> {
        let first = watched.map_or_else(|| NamedPlayer::built_in("dt20"), Ok)?;
        let rules = first.saved.rules.clone();
        let rival =
            Some(NamedPlayer::built_in("dellacherie")?).filter(|rival| rival.saved.player.check(&rules).is_ok());
        Ok(Self::new(vec![Some(first), rival], rules))
    }

    pub fn against_mutant(parent: NamedPlayer, settings: Option<&Settings>) -> Result<Self> {
        let defaults = Settings::defaults(Mutation::SETTINGS.into());
        let SavedPlayer { player, rules, .. } = parent.saved.clone();
        let mutation = Mutation::new(settings.unwrap_or(&defaults)).suited_to(player.genes());
        let seed = Seed::fresh();
        let child = (0..MUTATION_TRIES)
            .map(|attempt| mutation.apply(player.genes().to_vec(), &mut seed.child(attempt).rng()))
            .find(|genes| genes != player.genes())
            .and_then(|genes| player.with_genes(genes))
            .ok_or_else(|| Error::input("Mutation changed nothing: raise its rate or its size."))?;
        let child = parent.mutant(child);
        Ok(Self { mutant: true, ..Self::new(vec![Some(parent), Some(child)], rules) })
    }

    /// With `entrant` in this lane, which may be the first empty one.
    pub fn with(mut self, lane: usize, entrant: Option<NamedPlayer>) -> Self {
        self.entrants.splice(lane..(lane + 1).min(self.entrants.len()), [entrant]);
        self
    }

    pub fn has_person(&self) -> bool {
        self.entrants.iter().any(Option::is_none)
    }

    pub fn parent_and_mutant(&self) -> Option<(&NamedPlayer, &NamedPlayer)> {
        let [Some(parent), Some(child)] = &self.entrants[..] else { return None };
        self.mutant.then_some((parent, child))
    }
}

/// Who fights, and how.
#[derive(Clone)]
pub struct Matchup {
    /// `None` is the person.
    pub sides: [Option<NamedPlayer>; 2],
    /// The ticks that each program waits with every piece.
    pub handicaps: [u64; 2],
    pub rules: Rules,
    pub seed: Seed,
}

impl Matchup {
    pub const HANDICAPS: [u64; 6] = [0, 10, 25, 50, 100, 200];
    /// A program then places about a piece a second.
    const AGAINST_A_PERSON: u64 = 50;

    pub fn of(sides: [NamedPlayer; 2], rules: Rules, seed: Seed) -> Self {
        Self { sides: sides.map(Some), handicaps: [0; 2], rules, seed }
    }

    /// The user's champion against a strong player, or else two built-in ones if it cannot fight.
    pub fn first(champion: Option<NamedPlayer>) -> Result<Self> {
        let (duelist, rival) = (NamedPlayer::built_in("duelist")?, NamedPlayer::built_in("dt20")?);
        let usual = duelist.saved.rules.clone();
        let own = champion.as_ref().map(|it| it.saved.rules.clone()).filter(|rules| rules.versus.is_some());
        let rules = own.unwrap_or(usual.clone());
        Ok(match champion.filter(|champion| champion.saved.player.check(&rules).is_ok()) {
            Some(champion) => Self::of([champion, rival], rules, Seed::fresh()),
            None => Self::of([duelist, NamedPlayer::built_in("fitted-value-pro")?], usual, Seed::fresh()),
        })
    }

    pub fn with(mut self, side: usize, entrant: Option<NamedPlayer>) -> Self {
        let had_person = self.has_person();
        self.sides[side] = entrant;
        if self.has_person() != had_person {
            self.handicaps = [if had_person { 0 } else { Self::AGAINST_A_PERSON }; 2];
        }
        self
    }

    pub fn has_person(&self) -> bool {
        self.sides.iter().any(Option::is_none)
    }

    pub fn playback(&self) -> Result<DuelPlayback> {
        for NamedPlayer { name, saved } in self.sides.iter().flatten() {
            saved.player.check(&self.rules).map_err(|error| error.at(name))?;
        }
        require!(self.sides.iter().any(Option::is_some), "only one side can be a person");
        let names = self.sides.each_ref().map(|side| side.as_ref().map_or("You", |named| &named.name).into());
        DuelPlayback::new(self.rules.clone(), self.seed, names)
    }
}
