//! The family tree, from single births to the shares of whole families, and the weights along one line of it.

use std::{collections::HashMap, ops::Range, sync::Arc};

use emath::remap;

use super::{
    About, View,
    shot::{Cast, Field, Moment, Notes, Shot, growth, steps_passed},
};
use crate::{
    base::{Result, Stop, names::capitalised, numbers::count},
    behaviour::{Identity, Looks},
    lab::{
        RunRecord,
        lineage::{Genealogy, Generation, Place, TreeNode, WeightHistory},
    },
    play::{Event, EventKind},
    require,
    scene::{
        Align2, Colour, Name, Placing, Pos2, Rect, Scene, Shape, Stroke, TSTransform, Vec2, face::Face, pos2, theme,
        vec2,
    },
};

/// With more births than this on view, or generations closer than this, families are drawn as stacked shares.
const MOST_BIRTHS: f64 = 12_000.0;
const NARROWEST_GENERATION: f32 = 4.0;

/// The newest are shown, each with a face this large.
const MOST_DISCOVERERS: usize = 24;
const FACE: f32 = 26.0;

/// A film's units are larger than the window's, for which the tree's lines and dots are sized.
const FILM_SCALE: f32 = 0.6;

pub struct TreeView {
    record: Arc<RunRecord>,
    tree: Genealogy,
    steps: Range<f64>,
    champion: Option<Place>,
}

impl View for TreeView {
    fn about() -> About {
        About { text: "The family tree as it grows", fields: &[Field::Of, Field::From, Field::To], small_print: false }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, _: &mut Notes, _: &Stop) -> Result<Self> {
        let (record, lineage, step) = cast.history(shot)?;
        let to = shot.to.unwrap_or(step);
        lineage.require_step(&record, to)?;
        require!(lineage.tree.has_descent(), "this run's players have no parents, so it has no tree");
        let steps = shot.from.unwrap_or(0).min(to.saturating_sub(1)) as f64..to as f64;
        Ok(Self { tree: lineage.tree, steps, champion: record.champions_place(), record })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        Ok(steps_passed(self.steps.clone(), times, seconds, EventKind::Birth))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let (area, foot) = room.split_top_bottom_at_y(room.bottom() - 18.0);
        let viewport = Viewport { steps: (self.steps.start, self.steps.end), shares: (0.0, 1.0) };
        let layout = TreeLayout { tree: &self.tree, room: area.shrink(3.0) / FILM_SCALE, viewport, fitness: None };
        let reached = emath::lerp(self.steps.start..=self.steps.end, growth(moment.share()));
        let edge = layout.x(reached) * FILM_SCALE;
        let placing = Placing {
            transform: TSTransform::from_scaling(FILM_SCALE),
            clip: area.with_max_x(edge + 3.0),
            opacity: 1.0,
        };
        scene.group(placing, |scene| layout.draw_until(scene, self.champion, reached.ceil() as u64));
        TreeLayout { room: area.shrink(3.0), ..layout }.draw_discoverers(scene, &self.record, reached as u64);
        // The line jumps about from one generation to the next, so a camera follows its mean over a few.
        let line = self.champion.into_iter().flat_map(|end| self.tree.ancestry(end));
        let near = line.map(|place| (place, (1.0 - (place.step as f64 - reached).abs() / 5.0) as f32));
        let near =
            near.filter(|(_, weight)| *weight > 0.0).filter_map(|(it, weight)| Some((layout.position(it)?.y, weight)));
        let start = (layout.room.center().y * 0.1, 0.1);
        let (sum, weights) = near.fold(start, |(sum, all), (y, weight)| (sum + y * weight, all + weight));
        scene.name(Name::Tip, Rect::from_center_size(pos2(edge, sum / weights * FILM_SCALE), Vec2::splat(4.0 * FACE)));
        let text = format!("generation {}", count(reached as u64));
        let style = scene.legible(theme::FIGURE.sized(12.0));
        let half = style.measure(&text).x / 2.0;
        let x = edge.min(foot.right() - half).max(foot.left() + half);
        scene.text(pos2(x, foot.bottom()), Align2::CENTER_BOTTOM, text, style);
    }
}

/// The part of the tree that is on view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub steps: (f64, f64),
    /// The part of a generation's height, from 0 at the top to 1.
    pub shares: (f64, f64),
}

impl Viewport {
    /// All of a run of this many steps, on the same axis as its chart.
    pub fn whole(steps: u64) -> Self {
        Self { steps: (0.0, steps.max(10) as f64), shares: (0.0, 1.0) }
    }
}

/// Where each individual is drawn.
#[derive(Clone, Copy)]
pub struct TreeLayout<'a> {
    pub tree: &'a Genealogy,
    pub room: Rect,
    pub viewport: Viewport,
    /// The lowest and highest fitness, where no one has parents and so fitness gives the height.
    pub fitness: Option<(f64, f64)>,
}

impl TreeLayout<'_> {
    pub fn x(&self, step: f64) -> f32 {
        let (first, last) = self.viewport.steps;
        remap(step, first..=last, self.room.left().into()..=self.room.right().into()) as f32
    }

    pub fn step_at(&self, x: f32) -> f64 {
        let (first, last) = self.viewport.steps;
        remap(x.into(), self.room.left().into()..=self.room.right().into(), first..=last)
    }

    fn y(&self, share: f64) -> f32 {
        let (top, bottom) = self.viewport.shares;
        remap(share, top..=bottom, self.room.top().into()..=self.room.bottom().into()) as f32
    }

    /// Where the room of another viewport lies in this one.
    pub fn area_of(&self, Viewport { steps, shares }: Viewport) -> Rect {
        Rect::from_x_y_ranges(self.x(steps.0)..=self.x(steps.1), self.y(shares.0)..=self.y(shares.1))
    }

    fn point(&self, generation: &Generation, node: &TreeNode) -> Pos2 {
        let by_slot = (f64::from(node.slot) + 0.5) / f64::from(generation.size);
        let share = self.fitness.map_or(by_slot, |(low, high)| remap(node.fitness, low..=high, 0.97..=0.03));
        pos2(self.x(generation.step as f64), self.y(share))
    }

    pub fn position(&self, place: Place) -> Option<Pos2> {
        let generation = self.tree.generation(place.step)?;
        Some(self.point(generation, generation.node(place.rank)?))
    }

    /// The individual nearest to a point, in the nearest generation.
    pub fn nearest(&self, point: Pos2) -> Option<Place> {
        let generation = self.tree.generation(self.step_at(point.x).round() as u64)?;
        let distance = |node: &&TreeNode| (self.point(generation, node).y - point.y).abs().to_bits();
        generation.nodes.iter().min_by_key(distance).map(|node| Place { step: generation.step, rank: node.rank })
    }

    fn pitch(&self) -> f32 {
        self.x(1.0) - self.x(0.0)
    }

    /// The generations on view and one beyond each side, thinned to about one a pixel.
    fn generations(&self) -> Vec<&Generation> {
        let Some(steps) = self.tree.steps() else { return Vec::new() };
        let first = (self.viewport.steps.0.floor() as u64).max(*steps.start());
        let last = (self.viewport.steps.1.ceil() as u64).min(*steps.end());
        let stride = (self.pitch().recip() as usize).max(1);
        (first..last).step_by(stride).chain([last]).filter_map(|step| self.tree.generation(step)).collect()
    }

    /// Whether single births can be told apart.
    fn shows_births(&self) -> bool {
        let size = self
            .tree
            .generation(self.viewport.steps.1 as u64)
            .or(self.tree.generations().next_back())
            .map_or(0, |it| it.size);
        let Viewport { steps, shares } = self.viewport;
        self.pitch() >= NARROWEST_GENERATION
            && f64::from(size) * (steps.1 - steps.0) * (shares.1 - shares.0) <= MOST_BIRTHS
    }

    /// `line` is drawn over the rest in white.
    pub fn draw(&self, scene: &mut Scene, line: Option<Place>) {
        self.draw_until(scene, line, u64::MAX);
    }

    /// The same, without single births after the step `last`.
    fn draw_until(&self, scene: &mut Scene, line: Option<Place>, last: u64) {
        match self.fitness {
            Some(_) => self.draw_scatter(scene),
            None if self.shows_births() => self.draw_births(scene, last),
            None => self.draw_shares(scene, 0.75),
        }
        self.draw_shores(scene);
        let Some(end) = line.filter(|_| self.fitness.is_none()) else { return };
        let on_view =
            |place: &Place| (self.viewport.steps.0 - 1.0..=self.viewport.steps.1 + 1.0).contains(&(place.step as f64));
        let stride = (self.pitch().recip() as usize).max(1);
        let points: Vec<Pos2> =
            self.tree.ancestry(end).filter(on_view).step_by(stride).filter_map(|place| self.position(place)).collect();
        if self.pitch() >= NARROWEST_GENERATION {
            points.windows(2).for_each(|pair| link(scene, pair[1], pair[0], Stroke::new(2.2, theme::TEXT)));
        } else {
            scene.line(points, Stroke::new(1.2, theme::TEXT));
        }
    }

    /// The share of a generation's height at which each of its islands begins.
    fn shores(generation: &Generation) -> impl Iterator<Item = (u8, f64)> {
        generation.island_sizes().into_iter().scan(0, |above, (island, size)| {
            *above += size;
            Some((island, f64::from(*above - size) / f64::from(generation.size)))
        })
    }

    /// A line between islands, which only migrants cross.
    fn draw_shores(&self, scene: &mut Scene) {
        let half = self.pitch().max(1.0) / 2.0;
        let mut tiles = Vec::new();
        for generation in self.generations() {
            let x = self.x(generation.step as f64);
            let shore =
                |(_, share): (u8, f64)| Rect::from_center_size(pos2(x, self.y(share)), vec2(2.0 * half + 1.0, 1.5));
            tiles.extend(Self::shores(generation).skip(1).map(|it| (shore(it).intersect(self.room), theme::QUIET)));
        }
        tiles.retain(|(tile, _)| tile.is_positive());
        scene.shapes.extend((!tiles.is_empty()).then_some(Shape::Tiles(tiles)));
    }

    fn name_islands(&self, scene: &mut Scene, record: &RunRecord, last: u64) {
        let is_split = |generation: &&Generation| generation.step <= last && !generation.islands.is_empty();
        let Some(generation) = self.generations().into_iter().rfind(is_split) else { return };
        for (id, share) in Self::shores(generation) {
            let name = capitalised(&record.experiment.island_at(generation.step, id).name);
            let right = self
                .x(generation.step as f64)
                .clamp(self.room.left() + 70.0, self.room.right().max(self.room.left() + 70.0));
            let room =
                Rect::from_min_max(pos2(self.room.left(), self.y(share) + 3.0), pos2(right, self.y(share) + 30.0));
            let style = theme::HEADING.sized(12.0).coloured(theme::island(id));
            scene.plate(room.intersect(self.room), Align2::RIGHT_TOP, &name, style, theme::BACKGROUND.faded(0.85));
        }
    }

    /// Each one up to the step `last`, with its face and, where there is room, its name and what it found.
    pub fn draw_discoverers(&self, scene: &mut Scene, record: &RunRecord, last: u64) {
        self.name_islands(scene, record, last);
        let milestones = self.tree.milestones.iter().filter(|milestone| milestone.step <= last);
        let found = milestones.filter_map(|it| Some((it, it.discovery?, self.position(it.place())?)));
        let found: Vec<_> = found.filter(|(.., at)| self.room.expand(1.0).contains(*at)).collect();
        for &(milestone, discovery, at) in &found[found.len().saturating_sub(MOST_DISCOVERERS)..] {
            let Identity { name, family } = record.identity(self.tree, milestone.place());
            let place = Rect::from_center_size(self.room.shrink(FACE / 2.0).clamp(at), Vec2::splat(FACE));
            scene.fill(place.expand(2.0), 7.0, theme::BACKGROUND.faded(0.85));
            Face::of(Looks { profile: discovery.profile, family }).draw(scene, place);
            let style = scene.legible(theme::CAPTION.coloured(theme::family(family)));
            let text = format!("{name} {}", discovery.change.phrase());
            let sides = [(1.0, Align2::LEFT_CENTER), (-1.0, Align2::RIGHT_CENTER)];
            let spots = [0.0, 1.0, -1.0, 2.0, -2.0].into_iter().flat_map(|line| {
                sides.map(|(side, align)| {
                    align.anchor_size(
                        place.center() + vec2(side * FACE * 0.62, line * FACE),
                        style.measure(&text) + vec2(8.0, 0.0),
                    )
                })
            });
            let is_free = |plate: &Rect| {
                let covers_a_face = found
                    .iter()
                    .any(|(other, _, at)| other.step != milestone.step && plate.expand(FACE / 2.0).contains(*at));
                self.room.contains_rect(*plate) && scene.is_clear(plate.expand(2.0)) && !covers_a_face
            };
            if let Some(plate) = spots.into_iter().find(is_free) {
                scene.fill(plate, 4.0, theme::BACKGROUND.faded(0.85));
                scene.text(plate.center(), Align2::CENTER_CENTER, text, style);
            }
        }
    }

    /// A Muller plot.
    fn draw_shares(&self, scene: &mut Scene, strength: f32) {
        let generations = self.generations();
        let mut tiles = Vec::new();
        for (index, generation) in generations.iter().enumerate().filter(|(_, it)| strength > 0.5 || !it.is_whole()) {
            let step = generation.step as f64;
            let across = self.x(step - 0.5)
                ..=self.x(generations.get(index + 1).map_or(step + 1.0, |next| next.step as f64) - 0.5);
            let mut above = 0;
            for &(family, length) in &generation.bands {
                let [top, bottom] =
                    [above, above + length].map(|slot| self.y(f64::from(slot) / f64::from(generation.size)));
                above += length;
                tiles.push((
                    Rect::from_x_y_ranges(across.clone(), top..=bottom).intersect(self.room),
                    theme::PANEL.towards(theme::family(family), strength),
                ));
            }
        }
        tiles.retain(|(tile, _)| tile.is_positive());
        scene.shapes.push(Shape::Tiles(tiles));
    }

    fn draw_births(&self, scene: &mut Scene, last: u64) {
        // Where extinct lines were pruned, their families' shares stand behind what is left.
        self.draw_shares(scene, 0.15);
        let generations = self.generations();
        let mut dots = Vec::new();
        // For each rank, how many generations its line lasts beyond this one. Long lines are drawn bolder.
        let mut lasting = HashMap::<u32, u32>::new();
        for (index, generation) in generations.iter().enumerate().rev() {
            let before = index.checked_sub(1).map(|index| generations[index]);
            let spacing = (self.y(1.0) - self.y(0.0)) / generation.size as f32;
            let radius = (spacing.min(self.pitch()) * 0.3).clamp(0.8, 6.0);
            let mut inherited = HashMap::<u32, u32>::new();
            for node in &generation.nodes {
                let lasts =
                    if index + 1 == generations.len() { 2 } else { lasting.get(&node.rank).copied().unwrap_or(0) };
                let boldness = (lasts.min(4) as f32 / 4.0).sqrt();
                let colour = theme::family(node.family).faded(0.35 + 0.65 * boldness);
                let at = self.point(generation, node);
                if let Some((before, parent)) = before.and_then(|before| Some((before, before.node(node.parent?)?))) {
                    inherited.entry(parent.rank).and_modify(|most| *most = (*most).max(lasts + 1)).or_insert(lasts + 1);
                    let from = self.point(before, parent);
                    if generation.step <= last && Rect::from_two_pos(from, at).intersects(self.room) {
                        link(scene, from, at, Stroke::new(0.7 + boldness * radius.min(2.5) * 0.4, colour));
                    }
                }
                dots.extend((generation.step <= last && self.room.expand(radius).contains(at)).then_some((
                    at,
                    radius * (0.7 + 0.4 * boldness),
                    colour,
                )));
            }
            lasting = inherited;
        }
        dots.into_iter().for_each(|(at, radius, colour)| scene.circle(at, radius, colour, Stroke::NONE));
    }

    fn draw_scatter(&self, scene: &mut Scene) {
        let mut tiles = Vec::new();
        for generation in self.generations() {
            let size = Vec2::splat((self.pitch() * 0.3).clamp(if generation.size == 1 { 3.0 } else { 1.5 }, 5.0));
            for node in generation.nodes.iter().step_by(generation.nodes.len().div_ceil(400).max(1)).rev() {
                let colour = if node.rank == 0 { theme::ACCENT } else { theme::POSITIVE.faded(0.5) };
                tiles.push((Rect::from_center_size(self.point(generation, node), size), colour));
            }
        }
        scene.shapes.push(Shape::Tiles(tiles));
    }

    /// Rings `place`, and shows its link to each parent. The one that gave fewer genes has dashes.
    pub fn draw_choice(&self, scene: &mut Scene, place: Place, colour: Colour) {
        let Some(at) = self.position(place) else { return };
        if let Some(from) = self.tree.parent(place).and_then(|parent| self.position(parent)) {
            link(scene, from, at, Stroke::new(2.0, colour));
        }
        if let Some(from) = self.tree.other_parent(place).and_then(|parent| self.position(parent)) {
            scene.dashes(from, at, Stroke::new(1.5, colour));
            scene.circle(from, 4.0, Colour::CLEAR, Stroke::new(1.5, colour));
        }
        scene.circle(at, 6.0, Colour::CLEAR, Stroke::new(2.0, colour));
    }

    /// A row for each weight, on the same steps as the tree, with a tick where it changed.
    pub fn draw_weights(&self, scene: &mut Scene, room: Rect, weights: &WeightHistory) {
        let pitch = room.height() / weights.names.len().max(1) as f32;
        let scale = weights
            .columns
            .iter()
            .flat_map(|(_, genes)| genes)
            .fold(f32::MIN_POSITIVE, |most, gene| most.max(gene.abs()));
        let mut tiles = Vec::new();
        let mut ticks = Vec::new();
        let mut drawn_to = room.left();
        for (index, (step, genes)) in weights.columns.iter().enumerate() {
            let end = self
                .x(weights.columns.get(index + 1).map_or(weights.last_step as f64 + 0.5, |(next, _)| *next as f64))
                .min(room.right());
            let start = self.x(*step as f64);
            if end - drawn_to.max(start - 1.0) < 1.0 {
                continue;
            }
            let left = if index == 0 { start.max(room.left()) } else { drawn_to };
            drawn_to = end;
            for (row, &gene) in genes.iter().enumerate() {
                let cell = Rect::from_x_y_ranges(
                    left..=end,
                    room.top() + pitch * row as f32..=room.top() + pitch * (row + 1) as f32,
                );
                tiles.push((cell, theme::BACKGROUND.towards(theme::signed(gene), (gene.abs() / scale).sqrt())));
                let changed = index > 0 && weights.columns[index - 1].1[row] != gene;
                ticks.extend(
                    (changed && start >= room.left() && end - left >= 3.0)
                        .then(|| (cell.with_max_x(left + 1.5), theme::TEXT)),
                );
            }
        }
        scene.shapes.push(Shape::Tiles([tiles, ticks].concat()));
    }
}

/// A number in a disc, as key mutations have in the tree and in their list.
pub fn draw_badge(scene: &mut Scene, at: Pos2, number: usize) {
    scene.circle(at, 9.5, theme::TEXT, Stroke::new(1.5, theme::PANEL));
    scene.text(at, Align2::CENTER_CENTER, number.to_string(), theme::CAPTION.coloured(theme::BACKGROUND));
}

fn link(scene: &mut Scene, from: Pos2, to: Pos2, stroke: Stroke) {
    let bend = vec2((to.x - from.x) / 2.0, 0.0);
    scene.shapes.push(Shape::Curve { points: [from, from + bend, to - bend, to], stroke });
}
