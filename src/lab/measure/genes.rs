//! One player's genes in the order of another's.

use std::collections::HashMap;

use crate::{game::Rules, player::Player};

/// Networks that grow stay smaller than this. Larger ones of one size have one shape.
const MOST_NAMED: usize = 4_096;

/// The genes of `player` that have the names of those of `model`. One that it lacks is 0.
pub fn genes_like(model: &dyn Player, player: &dyn Player, rules: &Rules) -> Vec<f32> {
    let genes = player.genes();
    if genes.len() == model.genes().len() && genes.len() > MOST_NAMED {
        return genes.to_vec();
    }
    let named: HashMap<String, &f32> = player.gene_names(rules).into_iter().zip(genes).collect();
    model.gene_names(rules).iter().map(|name| named.get(name).map_or(0.0, |gene| **gene)).collect()
}
