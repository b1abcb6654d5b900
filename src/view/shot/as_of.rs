//! What keeps a script's footage the same when its run trains on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CHAMPION, Shot, champion, of_run};
use crate::{
    base::{Error, Result, Seed, is_default},
    lab::{
        Leader, RunRecord, find_named_player,
        lineage::{Lineage, Place},
    },
    learn::{Id, Individual, Judging, StepKind},
    player::SavedPlayer,
    require,
};

/// The players that are written out weigh at most this much, apart from the champion. Heavier ones keep only their
/// step and rank, which never come to mean another player.
const MOST_BYTES: usize = 4 << 20;

/// A script's run as it stood when the script was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AsOf {
    /// The run's, to tell it from another run in the same folder.
    seed: Seed,
    pub step: u64,
    /// Ranks count from 0 here.
    champion: Place,
    /// The id of the champion's island.
    #[serde(default, skip_serializing_if = "is_default")]
    island: u8,
    /// By their names in the shots. A run replaces its champion and thins out its past, so it cannot be asked later.
    pub players: BTreeMap<String, SavedPlayer>,
}

impl AsOf {
    /// `latest` as it stood then.
    pub(super) fn record(&self, latest: &RunRecord) -> Result<RunRecord> {
        require!(
            latest.seed() == self.seed,
            "this script is of a run with seed {}, but the run now in {} has seed {}",
            self.seed.0,
            latest.folder.display(),
            latest.seed().0
        );
        let mut record = latest.up_to(self.step)?;
        let saved = self.players.get(CHAMPION).ok_or_else(|| Error::input("`as_of` lacks the player `@champion`"))?;
        let Place { step, rank } = self.champion;
        let individual = Individual::newborn(Id { step, index: rank as usize }, saved.player.clone(), Vec::new());
        let world = record.experiment.island_at(self.step, self.island);
        let judging = match champion(latest)?.judging {
            judging if judging.world == world.world => judging,
            _ if record.experiment.method.step_kind == StepKind::Generation => world.judging(),
            judging => Judging { world: world.world, ..judging },
        };
        record.progress.champion = Some(Leader { step, individual, judging, rank });
        Ok(record)
    }

    /// `record` as it stands, with every player that an `@` name of `shots` means. `run` is its name in the script.
    pub fn new(record: &RunRecord, run: &str, shots: &[Shot]) -> Result<Self> {
        let best = champion(record)?;
        let champion = record.champions_place().unwrap_or(Place { step: best.step, rank: 0 });
        let tree = Lineage::read(record).unwrap_or_default().tree;
        let mut players =
            BTreeMap::from([(CHAMPION.to_owned(), record.named_player(&tree, champion, best, "Champion"))]);
        let mut bytes = 0;
        let names = shots.iter().filter(|shot| shot.view.has_games()).flat_map(|shot| &shot.of);
        for name in names.filter(|name| name.starts_with('@')) {
            if bytes <= MOST_BYTES && !players.contains_key(name) {
                let saved = find_named_player(&of_run(run, name))?;
                bytes += saved.player.bytes();
                players.extend((bytes <= MOST_BYTES).then(|| (name.clone(), saved)));
            }
        }

        Ok(Self {
            seed: record.seed(),
            step: record.progress.step,
            champion,
            island: best.judging.world.island,
            players,
        })
    }
}
