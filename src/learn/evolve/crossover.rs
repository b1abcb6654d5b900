use std::ops::Range;

use rand::RngExt;
use rand_distr::Geometric;

use crate::{
    base::Rng,
    choices,
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    enum CrossoverKind as "crossover" {
        OnePoint = "one-point",
        Uniform = "uniform",
        Blend = "blend",
        Switching = "switching",
        None = "none",
    }
}

const fn kind(default: &'static str) -> Setting<CrossoverKind> {
    Setting::choice("crossover", default)
        .live_in(Category::Breeding)
        .help("How two parents combine: cut once in each weight matrix, weight by weight at random, as a random mix of the two, in runs of random length, or not at all")
}

const SWITCH_CHANCE: Setting<f64> = Setting::share("switch_chance", 0.01)
    .slider(0.0, 0.5)
    .live_in(Category::Breeding)
    .only_if(|settings| settings.get(&kind("none")) == CrossoverKind::Switching)
    .help("Under switching crossover, the chance at each weight that the other parent takes over");

/// Swapping the parents and repeating the random numbers gives the complementary child.
pub struct Crossover {
    kind: CrossoverKind,
    switch_chance: f64,
    /// The runs of genes that belong together, such as weight matrices.
    blocks: Vec<Range<usize>>,
}

impl Crossover {
    pub const fn settings(default: &'static str) -> [Declaration; 2] {
        [kind(default).declared(), SWITCH_CHANCE.declared()]
    }

    pub fn new(settings: &Settings, blocks: Vec<Range<usize>>) -> Self {
        Self { kind: settings.get(&kind("none")), switch_chance: settings.get(&SWITCH_CHANCE), blocks }
    }

    /// How many of its two parents have a part in a child.
    pub fn parent_count(&self) -> usize {
        if self.kind == CrossoverKind::None { 1 } else { 2 }
    }

    pub fn combine(&self, mother: &[f32], father: &[f32], rng: &mut Rng) -> Vec<f32> {
        let pairs = mother.iter().zip(father);
        match self.kind {
            CrossoverKind::OnePoint => {
                let mut child = mother.to_vec();
                for block in &self.blocks {
                    let after_cut = rng.random_range(block.clone()) + 1..block.end;
                    child[after_cut.clone()].copy_from_slice(&father[after_cut]);
                }
                child
            }
            CrossoverKind::Uniform => pairs.map(|(&hers, &his)| if rng.random() { hers } else { his }).collect(),
            CrossoverKind::Blend => {
                let share: f32 = rng.random();
                pairs.map(|(hers, his)| hers + (his - hers) * share).collect()
            }
            CrossoverKind::Switching => {
                let stays = Geometric::new(self.switch_chance).expect("a share is a probability");
                let mut child = Vec::with_capacity(mother.len());
                let mut sources = [mother, father];
                while child.len() < mother.len() {
                    let run = rng.sample(stays).min((mother.len() - child.len() - 1) as u64) as usize + 1;
                    child.extend_from_slice(&sources[0][child.len()..][..run]);
                    sources.reverse();
                }
                child
            }
            CrossoverKind::None => mother.to_vec(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Seed, names::Choice};

    /// How much of each gene comes from the father, on average.
    fn assert_fathers_share(kind: CrossoverKind, expected: [f32; 6]) {
        let (mut rng, mut shares) = (Seed(2).rng(), [0.0; 6]);
        for _ in 0..20_000 {
            let child = Crossover { kind, switch_chance: 0.25, blocks: vec![0..4, 4..6] }
                .combine(&[0.0; 6], &[1.0; 6], &mut rng);
            shares.iter_mut().zip(child).for_each(|(share, gene)| *share += gene / 20_000.0);
        }
        assert!(shares.iter().zip(expected).all(|(share, expected)| (share - expected).abs() < 0.015), "{shares:?}");
    }

    #[test]
    fn each_crossover_has_its_distribution() {
        assert_fathers_share(CrossoverKind::OnePoint, [0.0, 0.25, 0.5, 0.75, 0.0, 0.5]);
        assert_fathers_share(CrossoverKind::Uniform, [0.5; 6]);
        assert_fathers_share(CrossoverKind::Blend, [0.5; 6]);
        assert_fathers_share(CrossoverKind::None, [0.0; 6]);
        assert_fathers_share(CrossoverKind::Switching, [0, 1, 2, 3, 4, 5].map(|gene| 0.5 - 0.5 * 0.5f32.powi(gene)));
    }

    #[test]
    fn swapped_parents_give_the_complementary_child() {
        for &kind in CrossoverKind::ALL {
            let child = |mother, father| {
                Crossover { kind, switch_chance: 0.1, blocks: vec![0..9, 9..99] }.combine(
                    &[mother; 99],
                    &[father; 99],
                    &mut Seed(6).rng(),
                )
            };
            let mut twins = child(0.0, 1.0).into_iter().zip(child(1.0, 0.0));
            assert!(twins.all(|(one, other)| (one + other - 1.0).abs() < 1e-6), "{kind:?}");
        }
    }
}
