//! The history of a search among linear players: each weight's mean and spread, step by step.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    base::numbers::spread,
    diagram::{Bell, Cloud, Diagram, Spread, Spreads},
    learn::Individual,
};

/// More dots than this only blur.
const MOST_SAMPLES_SHOWN: usize = 200;
const MOST_STEPS_SHOWN: usize = 12;

/// Each weight's mean and deviation in the steps 1, 2, 4, 8… and the last one. Scaling all weights
/// alike changes no move, so they are given as shares of a typical sample's length.
#[derive(Clone, Serialize, Deserialize)]
pub struct SpreadLog {
    labels: Vec<String>,
    stages: Vec<StepSpread>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StepSpread {
    step: u64,
    length: f64,
    bells: Arc<[(f64, f64)]>,
}

impl SpreadLog {
    pub fn new(labels: Vec<String>) -> Self {
        Self { labels, stages: Vec::new() }
    }

    pub fn record(&mut self, step: u64, means: &[f64], deviations: &[f64]) {
        let length = means.iter().chain(deviations).map(|part| part * part).sum::<f64>().sqrt().max(1e-30);
        let bells = means.iter().zip(deviations).map(|(mean, deviation)| (mean / length, deviation / length));
        self.stages.retain(|stage| stage.step.is_power_of_two());
        self.stages.push(StepSpread { step, length, bells: bells.collect() });
    }

    /// Whether it, and the individuals to be shown with it, have this many weights.
    pub fn is_of(&self, weights: usize, individuals: &[Individual]) -> bool {
        self.labels.len() == weights
            && self.stages.iter().all(|stage| stage.bells.len() == weights)
            && individuals.iter().all(|individual| individual.player.genes().len() == weights)
    }

    /// 1 if the search has no direction yet, and 0 if it has settled on one.
    pub fn spread(&self) -> f64 {
        self.stages
            .last()
            .map_or(1.0, |stage| stage.bells.iter().map(|(_, deviation)| deviation.powi(2)).sum::<f64>().sqrt())
    }

    /// The means that the last step's samples were drawn around.
    pub fn last_means(&self) -> Option<Vec<f32>> {
        self.stages.last().map(|stage| stage.bells.iter().map(|(mean, _)| (mean * stage.length) as f32).collect())
    }

    /// Samples, and steps from one set of weights to another, by the two weights that the steps change most.
    pub fn cloud(&self, title: &str, samples: Vec<(&[f32], bool)>, steps: Vec<[&[f32]; 2]>, key: [&str; 3]) -> Cloud {
        let change = |weight: usize| steps.iter().map(|[from, to]| (to[weight] - from[weight]).abs()).sum::<f32>();
        let mut weights: Vec<usize> = (0..self.labels.len()).collect();
        weights.sort_by(|&one, &other| change(other).total_cmp(&change(one)));
        let axes = [weights[0], weights[weights.len().min(2) - 1]];
        let point = |genes: &[f32]| axes.map(|weight| genes[weight]);
        Cloud {
            title: title.into(),
            axes: axes.map(|weight| self.labels[weight].clone()),
            dots: spread(samples.len(), MOST_SAMPLES_SHOWN)
                .map(|index| (point(samples[index].0), samples[index].1))
                .collect(),
            arrows: spread(steps.len(), MOST_STEPS_SHOWN).map(|index| steps[index].map(point)).collect(),
            key: key.map(String::from),
        }
    }

    /// With the last step's individuals, of which the first `kept` steer the search.
    pub fn view(&self, ranked: &[Individual], kept: usize) -> Diagram {
        let length = self.stages.last().map_or(1.0, |stage| stage.length);
        let stride = ranked.len().div_ceil(MOST_SAMPLES_SHOWN);
        let row = |(weight, label): (usize, &String)| {
            let bell = |stage: &StepSpread| {
                let (mean, deviation) = stage.bells[weight];
                Bell { mean: mean as f32, deviation: deviation as f32 }
            };
            let sample = |individual: &Individual| (f64::from(individual.player.genes()[weight]) / length) as f32;
            Spread {
                label: label.clone(),
                bells: self.stages.iter().map(bell).collect(),
                samples: ranked.iter().step_by(stride).map(sample).collect(),
            }
        };
        Diagram::Spreads(Spreads {
            title: "Weights being tried, and their means".into(),
            rows: self.labels.iter().enumerate().map(row).collect(),
            kept: kept.div_ceil(stride),
        })
    }
}

pub fn beside(cloud: Option<Cloud>, spreads: Diagram) -> Diagram {
    match cloud {
        Some(cloud) => Diagram::Across(vec![(1.0, Diagram::Cloud(cloud)), (1.1, spreads)]),
        None => spreads,
    }
}

/// Each gene's mean and standard deviation.
pub fn moments(genomes: &[&[f32]]) -> (Vec<f64>, Vec<f64>) {
    let of_gene = |gene: usize| {
        let values = || genomes.iter().map(move |genes| f64::from(genes[gene]));
        let mean = values().sum::<f64>() / genomes.len() as f64;
        (mean, (values().map(|value| (value - mean).powi(2)).sum::<f64>() / genomes.len() as f64).sqrt())
    };
    (0..genomes[0].len()).map(of_gene).unzip()
}
