//! Where changes come from: selection, one birth, the family tree and the landscape.

use super::{
    beat::{Order, Part, Rank, shot},
    teller::Storyteller,
};
use crate::{
    base::{Result, numbers::count},
    lab::{lineage::Place, statistics::interval_of_share},
    scene::{Name, Target},
    view::{
        ViewKind,
        generation::MOST_WELLS,
        shot::{CameraMove, Shot},
        teach::MOST_WEIGHTS,
    },
};

/// A tree of more generations than this has no single births to see.
const TREE_STEPS: u64 = 30;
/// A landscape of more weights than this takes long to play.
const MOST_WEIGHTS_OF_A_LANDSCAPE: usize = 2_000;

impl Storyteller<'_> {
    pub fn breeding(&mut self) -> Result<()> {
        self.selection();
        let weights = self.sampler.champion.player.genes().len();
        if self.lineage.tree.has_descent() {
            if (1..=MOST_WEIGHTS).contains(&weights) {
                self.birth(weights);
            }
            self.tree();
        }
        if (2..MOST_WEIGHTS_OF_A_LANDSCAPE).contains(&weights)
            && self.sampler.is_light()
            && self.population(self.last()).is_some()
        {
            let map = shot(ViewKind::Landscape, &[], 7.0).saying(
                "Evolution is a climb in the dark.",
                "Each square is a player, and brighter is fitter. Dots are the population.",
            );
            self.add(Part::Review, Rank::Deeper, map);
        }
        self.stop.check()
    }

    /// How the players of `step` led to those of the next, as far as the history shows it.
    fn succession(&self, step: u64, size: u32) -> Option<&'static str> {
        let next = self.lineage.tree.generation(step + 1).filter(|next| next.is_whole());
        let children = next.iter().flat_map(|next| &next.nodes).filter(|node| !node.survivor);
        let parents: Vec<u32> = children.flat_map(|node| [node.parent, node.other_parent]).flatten().collect();
        let of_the_better_half = parents.iter().filter(|rank| **rank < size / 2).count();
        if next.is_some() && self.record.progress.contender.is_some() {
            Some("The next are drawn at random, near the best.")
        } else {
            let is_clear = interval_of_share(of_the_better_half as u64, parents.len() as u64).0 > 0.5;
            is_clear.then_some("The fitter tend to have more children, with some luck.")
        }
    }

    /// The first generation in which the players clearly differ, and for a long film, a later one.
    fn selection(&mut self) {
        let rows = self.record.history.rows();
        let differs = rows.iter().find(|row| row.quartiles.1 > row.worst && row.best > row.worst + row.worst.abs());
        let first = differs.map_or(1, |row| row.step);
        let fights = self.record.experiment.method.fights;
        let later = (first + self.last()) / 2;
        for step in [first].into_iter().chain((later > first + 1).then_some(later)) {
            let Some(size) = self.population(step) else { continue };
            let sample = if size as usize > MOST_WELLS { format!("{MOST_WELLS} of ") } else { String::new() };
            let who = format!("{}: {sample}{} players.", self.record.step_title(step), count(size.into()));
            let life = shot(ViewKind::Generation, &[&format!("@{step}")], 8.0);
            if step != first {
                self.add(
                    Part::Step(step, Order::Aftermath),
                    Rank::Deeper,
                    life.saying("And the contest goes on.", who),
                );
                continue;
            }
            let heading = if fights { "They fight each other in duels." } else { "They all play, and are ranked." };
            let life = match self.succession(step, size) {
                Some(then) => life.saying(heading, &who).then(0.55, then, who).spoken(format!("{heading} {then}")),
                None => life.saying(heading, who),
            };
            // With no births to show, this is the shot that says where changes come from.
            let rank = match () {
                () if fights => Rank::Speciality,
                () if self.lineage.tree.has_descent() => Rank::Selection,
                () => Rank::Birth,
            };
            self.add(Part::Breeding, rank, life);
        }
    }

    /// That of the film's first discoverer, or else an early one on the champion's line.
    fn birth(&mut self, weights: usize) {
        let tree = &self.lineage.tree;
        let line = self.champions_line();
        let second = tree.generation(2).into_iter().flat_map(|it| it.places());
        let birth = |place: Place| {
            let node = tree.node(place).filter(|node| !node.survivor && node.changed > 0)?;
            let parent = tree.parent(place).filter(|parent| parent.step > 0)?;
            Some((self.role(parent)?, self.role(place)?, *node))
        };
        let Some((parent, child, node)) = self.first_discoverer.into_iter().chain(line).chain(second).find_map(birth)
        else {
            return;
        };
        let heading = match node.other_parent {
            Some(other) if Some(other) != node.parent => "A child mixes two parents, with random changes.",
            _ if 4 * node.changed as usize <= weights => "A child is a copy, with a few random changes.",
            _ => "A child is a copy, changed at random.",
        };
        let birth = self.pair(ViewKind::Birth, [&parent, &child], 6.5);
        self.add(
            Part::Breeding,
            Rank::Birth,
            birth.saying(heading, "Its weights are the numbers that turn senses into scores."),
        );
    }

    /// The camera follows the champion's line, and then shows the whole.
    fn tree(&mut self) {
        let Some(steps) = self.lineage.steps().filter(|_| self.last() >= 3) else { return };
        let from = steps.start() - 1;
        let to = (from + TREE_STEPS).min(*steps.end());
        let follow = CameraMove { seconds: 0.0, zoom: Some(1.7), ..CameraMove::to(Target(Name::Tip), 0.0) };
        let camera = vec![follow, CameraMove { seconds: 1.5, ..CameraMove::to(Target::ALL, 3.5) }];
        let tree = Shot { from: Some(from), to: Some(to), camera, ..shot(ViewKind::Tree, &[], 7.0) };
        let tree = tree.saying(
            "Families rise, and families die out.",
            "A colour is a family. The thick line leads to the champion.",
        );
        self.add(Part::Step(to, Order::Aftermath), Rank::Tree, tree);
    }
}
