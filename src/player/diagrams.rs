//! Evolved networks as diagrams. `nodes` are as a network's `forward` left them.

use crate::{
    diagram::{Diagram, Edge, Graph, HeatMap, Node},
    net::{Perceptron, topology::Topology},
};

/// Hidden layers wider than this are shown as heat maps.
const MOST_NODES_DRAWN: usize = 32;

pub fn perceptron(network: &Perceptron, nodes: &[f32], inputs: Vec<String>, outputs: Vec<String>) -> Diagram {
    let sizes = network.sizes();
    let first_node = |layer: usize| sizes[..layer].iter().sum::<usize>();
    let last = sizes.len() - 1;
    if sizes[1..].iter().any(|&size| size > MOST_NODES_DRAWN) {
        let layer = |layer: usize| {
            let values = &nodes[first_node(layer)..first_node(layer + 1)];
            (
                1.0,
                match layer {
                    0 => Diagram::labelled_bars("inputs", &inputs, values),
                    _ if layer == last => Diagram::labelled_bars("output", &outputs, values),
                    _ => Diagram::HeatMap(HeatMap::folded(format!("layer {layer}"), values.to_vec())),
                },
            )
        };
        return Diagram::Across((0..=last).map(layer).collect());
    }

    let mut graph = Graph::default();
    let mut labels =
        inputs.into_iter().chain(std::iter::repeat_n(String::new(), first_node(last) - sizes[0])).chain(outputs);
    for (layer, &size) in sizes.iter().enumerate() {
        let values = &nodes[first_node(layer)..][..size];
        graph.nodes.extend(values.iter().zip(&mut labels).map(|(&activation, label)| Node {
            label,
            layer,
            activation,
            off: false,
        }));
    }
    for (layer, matrix) in network.matrices().into_iter().enumerate() {
        for (row, to) in matrix.step_by(sizes[layer] + 1).zip(first_node(layer + 1)..) {
            let sources = first_node(layer)..first_node(layer + 1);
            let edge = |(from, gene)| Edge { from, to, weight: network.weights()[gene], gene, changed: false };
            graph.edges.extend(sources.zip(row..).map(edge));
        }
    }
    Diagram::Graph(graph)
}

pub fn topology(network: &Topology, nodes: &[f32], inputs: Vec<String>) -> Diagram {
    let hidden = std::iter::repeat_n(String::new(), network.hidden_count());
    let labels = inputs.into_iter().chain(["bias".into()]).chain(hidden).chain(["value".into()]);
    let first_sum = usize::from(network.inputs()) + 1;
    let layers = std::iter::repeat_n(0, first_sum).chain(network.sums().iter().map(|sum| sum.layer));
    let nodes = labels.zip(layers).zip(nodes).map(|((label, layer), &activation)| Node {
        label,
        layer,
        activation,
        off: false,
    });
    // The output goes first, so that its edges can be matched with a parent's that has fewer nodes.
    let mut nodes: Vec<Node> = nodes.collect();
    nodes.rotate_right(1);
    let edges = network.sums().iter().zip(first_sum + 1..).flat_map(|(sum, to)| {
        let to = to % nodes.len();
        let terms = sum.terms.iter().zip(&sum.links);
        terms.map(move |(&(from, weight), &gene)| Edge { from: from + 1, to, weight, gene, changed: false })
    });
    Diagram::Graph(Graph { edges: edges.collect(), nodes, ..Graph::default() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::topology::Link;

    #[test]
    fn only_the_new_links_of_a_grown_child_are_marked() {
        let view = |links: &[(u32, u32, f32)]| {
            let links = links.iter().map(|&(from, to, weight)| Link { from, to, weight, enabled: weight != 0.0 });
            let network = Topology::new(2, links.collect()).unwrap();
            topology(&network, &vec![0.0; 4 + network.hidden_count()], vec!["a".into(), "b".into()])
        };
        let mut child = view(&[(2, 0, 0.5), (3, 0, 0.0), (3, 7, 1.0), (7, 0, -2.0)]);
        child.mark_changes(&[view(&[(2, 0, 0.5), (3, 0, -2.0)])]);
        let Diagram::Graph(Graph { nodes, edges, .. }) = child else { panic!("it was a graph") };
        let told = edges.iter().map(|edge| (&*nodes[edge.from].label, &*nodes[edge.to].label, edge.changed));
        assert_eq!(told.collect::<Vec<_>>(), [("b", "", true), ("a", "value", false), ("", "value", true)]);
    }
}
