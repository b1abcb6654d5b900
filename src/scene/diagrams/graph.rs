use super::largest;
use crate::{
    base::numbers::{brief, measure},
    diagram::{Edge, Graph},
    scene::{Align2, Font, Legend, Name, Pos2, Rect, Scene, Shape, Stroke, Style, Vec2, pos2, theme, vec2},
};

/// The share of the width that the names of the inputs and the outputs may take: as a rule, and at a pinch.
const LABEL_SHARES: [f32; 2] = [0.45, 0.62];

pub fn draw(scene: &mut Scene, room: Rect, graph: &Graph) {
    let layers = graph.nodes.iter().map(|node| node.layer + 1).max().unwrap_or(0).max(2);
    let in_layer = |layer: usize| graph.nodes.iter().filter(move |node| node.layer == layer);
    let counts: Vec<usize> = (0..layers).map(|layer| in_layer(layer).count()).collect();
    let area = room.with_max_y(room.bottom() - draw_legend(scene, room, graph) - 7.0);
    let pitch = (area.height() / counts.iter().copied().max().unwrap_or(1) as f32).min(100.0);
    let (label, [left, right]) = labels(scene, graph, layers, vec2(area.width(), pitch));
    let radius = (pitch * 0.34).min((area.width() - left - right) / layers as f32 * 0.25).clamp(1.5, 22.0);
    let first = area.left() + left + radius;
    let last = area.right() - right - radius;

    // Edges that skip a layer crowd the middle, so the nodes then take all the height, and hidden ones step aside.
    let skips = graph.edges.iter().any(|edge| graph.nodes[edge.to].layer > graph.nodes[edge.from].layer + 1);
    let mut placed = vec![0; layers];
    let mut place = |layer: usize| {
        let pitch = (area.height() / counts[layer] as f32).min(if skips { f32::MAX } else { pitch * 1.15 });
        let aside = if skips && (1..layers - 1).contains(&layer) { [0.14, -0.3, 0.3, -0.14][layer % 4] } else { 0.0 };
        let y = area.center().y + (placed[layer] as f32 - (counts[layer] - 1) as f32 / 2.0 + aside) * pitch;
        placed[layer] += 1;
        pos2(emath::lerp(first..=last, layer as f32 / (layers - 1) as f32), y)
    };
    let centres: Vec<Pos2> = graph.nodes.iter().map(|node| place(node.layer)).collect();
    draw_edges(scene, graph, &centres, layers, radius);

    let brightest: Vec<f32> = (0..layers).map(|layer| largest(in_layer(layer).map(|node| node.activation))).collect();
    // Values are shown in all nodes or in none, so that they do not come and go as they change.
    let value_style = Style::new(Font::Mono, 12.0, theme::TEXT);
    let value_style = scene.fitting(value_style, ["0.00"], Vec2::splat(radius * 1.8)).map(|_| value_style);
    for (index, (node, &centre)) in graph.nodes.iter().zip(&centres).enumerate() {
        let light = if node.off { 0.0 } else { (node.activation.abs() / brightest[node.layer]).clamp(0.0, 1.0) };
        if light > 0.0 {
            scene.circle(centre, radius * 1.3, theme::ACCENT.faded(0.14 * light), Stroke::NONE);
        }
        let rim = Stroke::new(1.3, if light > 0.0 { theme::ACCENT } else { theme::LINE });
        scene.circle(centre, radius, theme::BACKGROUND.towards(theme::ACCENT, light * 0.88), rim);
        if graph.has_grown(index) {
            scene.circle(centre, radius + 3.0, theme::Colour::CLEAR, Stroke::new(2.5, theme::GOAL));
        }
        if node.off {
            for arm in [vec2(0.5, 0.5), vec2(0.5, -0.5)] {
                scene.line([centre - arm * radius, centre + arm * radius], Stroke::new(2.0, theme::ALERT));
            }
        } else if let Some(style) = value_style {
            let ink = if light > 0.53 { theme::BACKGROUND } else { theme::TEXT };
            let inside = Rect::from_center_size(centre, Vec2::splat(radius * 1.8));
            scene.label(inside, Align2::CENTER_CENTER, &brief(node.activation.into()), style.coloured(ink));
        }
        let (offset, align) = match node.layer {
            0 => (vec2(-radius - 9.0, 0.0), Align2::RIGHT_CENTER),
            layer if layer + 1 == layers && counts[layer] > 1 => (vec2(radius + 9.0, 0.0), Align2::LEFT_CENTER),
            _ => (vec2(0.0, radius + 6.0), Align2::CENTER_TOP),
        };
        if let Some(style) = label.filter(|_| !node.label.is_empty()) {
            let mut at = centre + offset;
            if align == Align2::CENTER_TOP {
                at.x = at.x.min(area.right() - style.measure(&node.label).x / 2.0);
            }
            scene.annotate(area, at, align, &node.label, style);
        }
        let hidden = || format!("node {}", graph.nodes[..=index].iter().filter(|node| node.label.is_empty()).count());
        if scene.name(Name::Node(index), Rect::from_center_size(centre, Vec2::splat(radius * 2.0))) {
            let name = if node.label.is_empty() { hidden() } else { node.label.clone() };
            scene.tip = Some(format!(
                "{name} {} {}",
                if graph.is_difference { "differs by" } else { "has the value" },
                measure(node.activation.into())
            ));
        }
    }
}

/// The style in which every input and output can be named, and the margins that the names need on the two sides.
fn labels(scene: &Scene, graph: &Graph, layers: usize, room: Vec2) -> (Option<Style>, [f32; 2]) {
    let names = |layer: usize| graph.nodes.iter().filter(move |node| node.layer == layer).map(|node| &node.label);
    // A lone output has its name underneath.
    let outputs = names(layers - 1).filter(|_| names(layers - 1).count() > 1);
    let usual = theme::QUIET_TEXT.sized(13.0);
    let widths = [usual.widest(names(0)), usual.widest(outputs)];
    let share = widths[0] / (widths[0] + widths[1]).max(1.0);
    let within = |most: f32| scene.fitting(usual, names(0), room * vec2(most * share, 0.95));
    let style = within(LABEL_SHARES[0]).filter(|style| style.size >= 9.0).or_else(|| within(LABEL_SHARES[1]));
    let scale = style.map_or(0.0, |style| style.size / usual.size);
    (style, widths.map(|width| if width * scale > 0.0 { width * scale + 10.0 } else { 4.0 }))
}

/// Returns the height that it takes at the foot of `room`.
fn draw_legend(scene: &mut Scene, room: Rect, graph: &Graph) -> f32 {
    let changed = graph.edges.iter().any(|edge| edge.changed).then_some(("changed", theme::TEXT));
    let grown =
        graph.growth.iter().filter(|(_, genes)| !genes.is_empty()).map(|(name, _)| (name.as_str(), theme::GOAL));
    let signs =
        if graph.is_difference { ["A minus B: higher with A", "lower with A"] } else { ["pushes up", "pulls down"] };
    let entries = signs.into_iter().zip([theme::POSITIVE, theme::NEGATIVE]).chain(changed).chain(grown);
    let legend = Legend::new(scene, entries, theme::QUIET_TEXT, room.size() * vec2(1.0, 0.2));
    legend.draw(scene, room, Align2::RIGHT_BOTTOM);
    legend.height()
}

/// An edge is as strong as its weight times its input. The strongest are drawn last.
fn draw_edges(scene: &mut Scene, graph: &Graph, centres: &[Pos2], layers: usize, radius: f32) {
    let signal = |edge: &Edge| edge.weight * graph.nodes[edge.from].activation;
    // Each layer has its own scale, or the small sums near the output would never show.
    let mut strongest = vec![f32::MIN_POSITIVE; layers];
    for edge in &graph.edges {
        let slot = &mut strongest[graph.nodes[edge.to].layer];
        *slot = largest([*slot, signal(edge)].into_iter());
    }
    let mut edges: Vec<&Edge> = graph.edges.iter().collect();
    edges.sort_by(|a, b| signal(a).abs().total_cmp(&signal(b).abs()));
    for edge in edges {
        let from = centres[edge.from] + vec2(radius, 0.0);
        let to = centres[edge.to] - vec2(radius, 0.0);
        let bend = vec2((to.x - from.x) / 2.0, 0.0);
        let points = [from, from + bend, to - bend, to];
        let strength = (signal(edge).abs() / strongest[graph.nodes[edge.to].layer]).clamp(0.0, 1.0).max(0.0).sqrt();
        let width = 0.7 + strength * (radius * 0.19).max(1.2);
        let halo = if graph.is_new(edge) { Some(theme::GOAL) } else { edge.changed.then_some(theme::TEXT) };
        if let Some(halo) = halo {
            scene.shapes.push(Shape::Curve { points, stroke: Stroke::new(width + 3.0, halo.faded(0.85)) });
        }
        let colour = theme::signed(if signal(edge) == 0.0 { edge.weight } else { signal(edge) });
        scene.shapes.push(Shape::Curve { points, stroke: Stroke::new(width, colour.faded(0.1 + 0.9 * strength)) });
        let is_pointed = scene.pointer().is_some_and(|pointer| passes_near(points, pointer));
        if scene.name_shape(Name::Edge { gene: edge.gene }, Rect::from_two_pos(from, to), is_pointed) {
            let [weight, input, product] =
                [edge.weight, graph.nodes[edge.from].activation, signal(edge)].map(|value| measure(value.into()));
            scene.tip = Some(format!("weight {weight} × input {input} = {product}"));
        }
    }
}

fn passes_near(points: [Pos2; 4], pointer: Pos2) -> bool {
    let at = |t: f32| {
        let [a, b, c] = [0, 1, 2].map(|index| points[index].lerp(points[index + 1], t));
        a.lerp(b, t).lerp(b.lerp(c, t), t)
    };
    Rect::from_points(&points).expand(4.0).contains(pointer)
        && (0..=64u8).any(|step| at(f32::from(step) / 64.0).distance(pointer) < 4.0)
}
