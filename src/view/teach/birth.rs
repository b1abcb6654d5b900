//! One birth, slowly: the parent is copied, some weights change, and the face follows.

use std::ops::Range;

use super::{Character, LINE, PLAYERS, draw_portrait, events_at, landings::places, phase, pulse};
use crate::{
    base::{
        Result, Stop,
        numbers::{count, counted},
    },
    behaviour::{Looks, Profile},
    lab::genes_like,
    play::{Event, EventKind},
    require,
    scene::{Align2, Colour, Name, Rect, Scene, Shape, Stroke, Vec2, face::Mood, split, theme},
    view::{
        About, View,
        shot::{CAPTION, Cast, Moment, Notes, Shot},
    },
};

/// Shares of the shot.
const COPY: Range<f64> = 0.12..0.3;
const CHANGES: Range<f64> = 0.38..0.66;
const FACE: Range<f64> = 0.68..0.82;
/// More weights than this are too small to see.
pub const MOST_WEIGHTS: usize = 4_096;
/// Smaller squares are plain tiles, with no ring.
const SMALLEST_RINGED: f32 = 6.0;

pub struct BirthView {
    pair: [Character; 2],
    /// The parent's, in the order of the child's.
    inherited: Vec<f32>,
    /// The weights that differ.
    changed: Vec<usize>,
}

impl BirthView {
    /// The share of the shot at which the change of this number comes.
    fn moment_of(&self, change: usize) -> f64 {
        emath::lerp(CHANGES.start..=CHANGES.end, change as f64 / self.changed.len() as f64)
    }

    /// The first `made` changes are shown and ringed.
    fn draw_weights(&self, scene: &mut Scene, room: Rect, made: usize, ring: Colour) {
        let own = self.pair[1].player.genes();
        let scale = own.iter().chain(&self.inherited).fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs()));
        let mut weights = self.inherited.clone();
        self.changed[..made].iter().for_each(|&gene| weights[gene] = own[gene]);
        let squares = places(room, Vec2::splat(1.0), weights.len());
        let colour = |weight: f32| theme::LINE.towards(theme::signed(weight), (weight.abs() / scale).sqrt());
        let tiles = squares.iter().copied().zip(weights.into_iter().map(colour));
        if squares[0].width() < SMALLEST_RINGED {
            scene.shapes.push(Shape::Tiles(tiles.collect()));
        } else {
            tiles.for_each(|(square, colour)| scene.fill(square, 0.18 * square.width(), colour));
        }
        for &gene in &self.changed[..made] {
            let square = squares[gene];
            if square.width() >= SMALLEST_RINGED {
                let stroke = Stroke::new((0.1 * square.width()).min(2.5), ring);
                scene.framed(square, 0.18 * square.width(), Colour::CLEAR, stroke);
            }
            scene.name(Name::Edge { gene }, square);
        }
    }
}

impl View for BirthView {
    fn about() -> About {
        About {
            text: "One birth, slowly: a copy of the parent, and the weights that change",
            fields: PLAYERS,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let pair = Character::parent_and_child(shot, cast, notes, stop)?;
        let [parent, child] = &pair;
        let own = child.player.genes();
        require!(
            (1..=MOST_WEIGHTS).contains(&own.len()),
            "a birth shows from 1 to {} weights, and this child has {}",
            count(MOST_WEIGHTS as u64),
            count(own.len() as u64)
        );
        let inherited = genes_like(&*child.player, &*parent.player, &child.rules);
        require!(inherited.len() == own.len(), "this child's weights have no names by which to find its parent's");
        let changed = (0..own.len()).filter(|&gene| own[gene] != inherited[gene]).collect();
        notes.heading = format!("{} is born", child.title);
        Ok(Self { pair, inherited, changed })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        let changes = (0..self.changed.len()).map(|change| self.moment_of(change));
        Ok(events_at([COPY.start].into_iter().chain(changes), EventKind::Birth, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let ([parent, child], share) = (&self.pair, moment.share());
        let room = moment.below_words(scene, room);
        let (room, foot) = room.split_top_bottom_at_y(room.bottom() - LINE - 4.0);
        let room = Rect::from_center_size(room.center(), room.size().min(Vec2::new(460.0, 290.0)));
        let halves = split(room, true, room.width() * 0.08, &[1.0, 1.0]);
        let parts = |column: Rect| {
            let (head, weights) = column.split_top_bottom_at_fraction(0.42);
            (head, weights.with_min_y(weights.top() + 6.0))
        };
        let made = (0..self.changed.len()).take_while(|change| self.moment_of(*change) <= share).count();

        let (copied, grown) = (phase(share, COPY), phase(share, FACE));
        let (head, weights) = parts(halves[0].lerp_towards(&halves[1], copied));
        let name = if share < COPY.end {
            ""
        } else if grown < 0.5 {
            "A copy"
        } else {
            &child.title
        };
        let looks = parent.looks.zip(child.looks).map(|(old, new)| Looks {
            profile: Profile(std::array::from_fn(|habit| {
                emath::lerp(old.profile.0[habit]..=new.profile.0[habit], grown)
            })),
            family: if grown < 0.5 { old.family } else { new.family },
        });
        draw_portrait(scene, head, looks, Mood::Calm, name, 1);
        self.draw_weights(scene, weights, made, theme::TEXT.faded(pulse(moment.time)));
        scene.name(Name::Diagram, weights);

        let (head, weights) = parts(halves[0]);
        parent.draw(scene, head, 0, Mood::Calm);
        self.draw_weights(scene, weights, 0, Colour::CLEAR);

        let all = counted(self.inherited.len() as u64, "weight");
        let (text, style) = match share < CHANGES.start {
            true => (format!("Its {all}, a square each"), CAPTION),
            false => (format!("{} of {all} changed", count(made as u64)), theme::HEADING.coloured(theme::ACCENT)),
        };
        scene.label(foot, Align2::CENTER_BOTTOM, &text, style);
    }
}
