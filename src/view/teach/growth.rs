//! A network that grows: the parent's, and then its child's with one more node.

use std::ops::Range;

use super::{Character, PLAYERS, events_at, phase, pulse, scoring};
use crate::{
    base::{Error, Result, Seed, Stop, numbers::counted},
    diagram::Graph,
    game::{Game, Rules},
    play::{Event, EventKind},
    player::{GrownNetwork, Player},
    scene::{Align2, Name, Rect, Scene, Stroke, diagrams, face::Mood, split, theme},
    view::{
        About, View,
        shot::{Cast, Moment, Notes, Shot, is_wide},
    },
};

/// The share of the shot at which the child takes its parent's place.
const BIRTH: f64 = 0.35;
/// The networks are lit by the child's move after this many pieces, so that there is a stack to sense.
const PIECES: usize = 6;

/// Both networks, with the child's new links marked. `None` unless the child has more nodes.
fn networks(parent: &dyn Player, child: &dyn Player, rules: &Rules) -> Option<[Graph; 2]> {
    let [old, new] = [parent, child].map(|it| it.downcast::<GrownNetwork>().map(|it| it.network.hidden_count()));
    if new? <= old? {
        return None;
    }
    let mut game = Game::new(rules, Seed(0));
    for _ in 0..PIECES {
        let mut next = game;
        next.play(rules, child.choose(rules, &game));
        game = if next.status == game.status { next } else { game };
    }
    let [before, after] =
        [parent, child].map(|it| it.view(rules, &game, child.choose(rules, &game)).graph_mut().cloned());
    let known = parent.gene_names(rules);
    let genes = child.gene_names(rules).into_iter().enumerate().filter(|(_, name)| !known.contains(name));
    Some([before?, Graph { growth: Some(("new".into(), genes.map(|(gene, _)| gene).collect())), ..after? }])
}

/// The index of a node that `child` has and `parent` lacks.
pub fn grown_node(parent: &dyn Player, child: &dyn Player, rules: &Rules) -> Option<usize> {
    let [_, graph] = networks(parent, child, rules)?;
    (0..graph.nodes.len()).find(|node| graph.has_grown(*node))
}

pub struct GrowthView {
    pair: [Character; 2],
    networks: [Graph; 2],
}

impl View for GrowthView {
    fn about() -> About {
        About { text: "A parent's network, and the node that its child grows", fields: PLAYERS, small_print: false }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let pair = Character::parent_and_child(shot, cast, notes, stop)?;
        let networks = networks(&*pair[0].player, &*pair[1].player, &pair[1].rules)
            .ok_or_else(|| Error::input("this view is of two NEAT players, of which the second has more nodes"))?;
        notes.heading = format!("{} grows a node", pair[1].title);
        Ok(Self { pair, networks })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        Ok(events_at([BIRTH], EventKind::Birth, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let who = usize::from(moment.share() >= BIRTH);
        let parts = split(room, is_wide(room), 8.0, &[0.22, 0.78]);
        let (portrait, tally) = match is_wide(room) {
            true => parts[0].shrink2(parts[0].size() * emath::vec2(0.0, 0.2)).split_top_bottom_at_fraction(0.8),
            false => parts[0].split_left_right_at_fraction(0.5),
        };
        let is_newborn = (BIRTH..BIRTH + 0.1).contains(&moment.share());
        self.pair[who].draw(scene, portrait, who, if is_newborn { Mood::Glad } else { Mood::Calm });
        let hidden = self.networks[who].nodes.iter().filter(|node| node.label.is_empty()).count();
        let style = theme::HEADING.coloured([theme::QUIET, theme::GOAL][who]);
        scene.label(tally, Align2::CENTER_CENTER, &counted(hidden as u64, "hidden node"), style);

        // The signal runs through each network as it comes on.
        let mut graph = self.networks[who].clone();
        let layers = graph.nodes.iter().map(|node| node.layer + 1).max().unwrap_or(1) as f32;
        let reached = phase(moment.share() - BIRTH * who as f64, 0.0..0.2) * layers;
        graph.nodes.iter_mut().filter(|node| node.layer as f32 > reached).for_each(|node| node.activation = 0.0);
        scene.name(Name::Diagram, parts[1]);
        diagrams::draw(scene, parts[1], &scoring(graph));
        for node in (0..self.networks[who].nodes.len()).filter(|node| self.networks[who].has_grown(*node)) {
            if let Some(place) = scene.find(Name::Node(node)) {
                let glow = theme::GOAL.faded(pulse(moment.time) - 0.55);
                scene.circle(place.center(), place.width(), glow, Stroke::NONE);
            }
        }
    }
}
