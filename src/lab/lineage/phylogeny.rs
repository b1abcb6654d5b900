//! Every birth as CSV, in the phylogeny format of the ALife Data Standards.

use std::{collections::HashMap, io};

use super::{Genealogy, TreeNode};

/// An individual whose last generation has yet to come.
struct Living {
    id: u64,
    ancestors: Vec<u64>,
    origin: u64,
    node: TreeNode,
}

impl Genealogy {
    /// Rows come in order of death, which the standard allows, so only one generation is held at a time.
    pub fn write_phylogeny(&self, to: impl io::Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(to);
        writer.write_record([
            "id",
            "ancestor_list",
            "origin_time",
            "destruction_time",
            "fitness",
            "rank",
            "family",
            "genes_changed",
        ])?;
        let mut write = |ended: HashMap<u32, Living>, death: &str| {
            let mut ended: Vec<Living> = ended.into_values().collect();
            ended.sort_by_key(|it| it.id);
            ended.into_iter().try_for_each(|Living { id, ancestors, origin, node }| {
                let ancestors =
                    if ancestors.is_empty() { "[none]".into() } else { serde_json::json!(ancestors).to_string() };
                writer.serialize((id, ancestors, origin, death, node.fitness, node.rank + 1, node.family, node.changed))
            })
        };
        let mut living = HashMap::<u32, Living>::new();
        for generation in self.generations() {
            let ids: HashMap<u32, u64> = living.iter().map(|(rank, it)| (*rank, it.id)).collect();
            let enter = |node: &TreeNode| {
                let survivor = node.parent.filter(|_| node.survivor).and_then(|rank| living.remove(&rank));
                let ancestors = [node.parent, node.other_parent]
                    .iter()
                    .flatten()
                    .filter_map(|rank| ids.get(rank).copied())
                    .collect();
                let id = generation.first_number + u64::from(node.rank);
                (node.rank, survivor.unwrap_or(Living { id, ancestors, origin: generation.step, node: *node }))
            };
            let next = generation.nodes.iter().map(enter).collect();
            write(std::mem::replace(&mut living, next), &generation.step.to_string())?;
        }
        write(living, "")?;
        writer.flush()
    }
}
