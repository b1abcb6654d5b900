//! What is special to each kind of learner: NEAT grows a node, a key presser presses keys, and a table fills.
//! Co-evolution's fights are told by `breeding` and `frame`.

use super::{
    beat::{Part, Rank, shot},
    teller::Storyteller,
};
use crate::{
    base::{Result, numbers::spread},
    game::Movement,
    lab::lineage::Place,
    player::GrownNetwork,
    scene::{Name, Target},
    view::{
        ViewKind,
        shot::{CHAMPION, CameraMove, Mark, Pointer, Shot},
        teach::{grown_node, has_table},
    },
};

/// If no ancestor of the champion grew a node, one is sought in so many of the first generations.
const GENERATIONS_SEARCHED: u64 = 6;
const TABLES_SHOWN: usize = 4;

impl Storyteller<'_> {
    pub fn speciality(&mut self) -> Result<()> {
        let player = self.sampler.champion.player.clone();
        if self.sampler.rules.movement == Movement::Keys {
            self.keys()?;
        } else if has_table(&*player) {
            self.table();
        } else if player.downcast::<GrownNetwork>().is_some() && self.own_games {
            self.growth()?;
        }
        Ok(())
    }

    fn keys(&mut self) -> Result<()> {
        let slow = Shot { speed: Some(0.1), ..shot(ViewKind::Keys, &[CHAMPION], 8.0) };
        let slow = slow.saying("It scores every key, and presses the best.", self.what_it_senses().unwrap_or_default());
        self.add_play(Part::Workings, Rank::Speciality, slow)?;
        let quick = Shot { speed: Some(0.6), ..shot(ViewKind::Keys, &[CHAMPION], 5.0) };
        self.add_play(
            Part::Workings,
            Rank::Speciality,
            quick.saying("Key by key, it steers each piece home.", "One choice in every frame."),
        )
    }

    fn table(&mut self) {
        // A table fills fastest at first, and early leaders are kept closer together.
        let leaders = self.record.progress.leaders.all();
        let earlier: Vec<u64> = leaders
            .iter()
            .map(|it| it.step)
            .filter(|step| step.is_power_of_two() && *step < self.champion.place.step)
            .collect();
        let mut roles: Vec<_> =
            spread(earlier.len(), TABLES_SHOWN - 1).map(|index| self.leader(earlier[index])).collect();
        roles.push(self.champion.clone());
        let names: Vec<&str> = roles.iter().map(|role| role.name.as_str()).collect();
        let labels = roles.iter().map(|role| self.record.step_title(role.place.step)).collect();
        let table = Shot { labels, ..shot(ViewKind::Table, &names, 8.0) };
        let table = table
            .saying("As it plays, it fills in a table.", "Each square holds what one shape of stack has been worth.");
        self.add(Part::Breeding, Rank::Speciality, table);
    }

    fn growth(&mut self) -> Result<()> {
        let tree = &self.lineage.tree;
        let line = self.champions_line();
        let others = (2..=GENERATIONS_SEARCHED).filter_map(|step| tree.generation(step)).flat_map(|it| it.places());
        let rules = &self.record.experiment.rules;
        let grows = |place: Place| {
            let parent = tree.parent(place).filter(|it| it.step > 0 && tree.birthplace(place) == place)?;
            let child = self.lineage.stored_individual(self.record, place).ok()??.individual;
            // A node that came from the other parent is not new.
            let nodes: Option<Vec<usize>> =
                child.parents.iter().map(|it| grown_node(&*it.player, &*child.player, rules)).collect();
            Some((self.role(parent)?, self.role(place)?, *nodes?.first()?))
        };
        let found = line.into_iter().chain(others).take_while(|_| !self.stop.requested()).find_map(grows);
        let Some((parent, child, node)) = found else { return self.stop.check() };
        let node = Target(Name::Node(node));
        let growth = Shot {
            camera: vec![CameraMove { zoom: Some(1.8), ..CameraMove::to(node, 4.2) }, CameraMove::to(Target::ALL, 7.0)],
            pointers: vec![Pointer { at: 3.6, until: None, on: node, mark: Mark::Arrow }],
            ..self.pair(ViewKind::Growth, [&parent, &child], 9.0)
        };
        let growth =
            growth.saying("These networks can grow.", "Senses come in on the left. A score comes out on the right.");
        let born = format!("{} is born in {}.", child.title, self.record.step_title(child.place.step).to_lowercase());
        let growth = growth.then(0.36, "A random change adds a node.", born);
        self.add(Part::Breeding, Rank::Speciality, growth.spoken("These networks grow. A random change adds a node."));
        Ok(())
    }
}
