//! Each island's world: the odds of its pieces, its best player at play, and the faces of all who live there.

use std::ops::{Range, RangeInclusive};

use emath::easing::cubic_in_out;

use super::{
    About, View,
    crowd::{huddle, ring},
    home_and_away,
    shot::{Cast, Field, Moment, Notes, Shot, is_wide},
};
use crate::{
    base::{
        Result, Stop,
        names::capitalised,
        numbers::{counted, measure},
    },
    game::{Hands, PieceSpec, Rules},
    lab::{Census, HomeAndAway, Island, Outlook},
    play::{Event, FRAMES_PER_SECOND, Playback, Timeline},
    scene::{
        Align2, Colour, Name, Rect, Scene, Stroke, Style,
        face::{Face, Mood},
        pos2, split, theme, vec2,
        well::{Grid, draw_piece},
    },
};

/// The room in an island's place for its name.
pub const HEAD: f32 = 34.0;
/// The weight that fills a bar, unless a piece has more.
const FULL_BAR: f64 = 5.0;
/// The frames between taps, from the slider's left end to its right.
pub const TAPS: RangeInclusive<f32> = 12.0..=Hands::QUICKEST_TAP as f32;
const LARGEST_FACE: f32 = 58.0;
const FADED: f32 = 0.3;
/// Migrants take this many seconds to cross.
pub const CROSSING: f64 = 0.8;
/// Times the normal speed, in a film.
const SPEED: f64 = 3.0;

/// All that is shown of one island.
pub struct IslandPicture<'a> {
    pub island: &'a Island,
    /// Its own, or those that are being tried.
    pub rules: &'a Rules,
    pub census: Option<&'a Census>,
    pub game: Option<&'a Playback>,
    /// How its players would do under `rules`.
    pub outlook: Option<&'a Outlook>,
    pub note: String,
}

/// Where the parts of a world lie.
pub struct IslandLayout {
    /// For each piece, the room of a full bar.
    pub bars: Vec<Rect>,
    /// The track of the slider for the speed of the hands, under rules that have them.
    pub hands: Option<Rect>,
    pub well: Grid,
    crowd: Rect,
}

pub fn full_bar(rules: &Rules) -> f64 {
    rules.pieces.iter().map(|piece| piece.weight).fold(FULL_BAR, f64::max)
}

/// A place for each of `count` islands, as near to square as may be.
pub fn places(room: Rect, count: usize, gap: f32) -> Vec<Rect> {
    let side =
        |columns: &usize| (room.width() / *columns as f32).min(1.2 * room.height() / count.div_ceil(*columns) as f32);
    let columns = (1..=count).max_by(|a, b| side(a).total_cmp(&side(b))).unwrap_or(1);
    let rows = split(room, false, gap, &vec![1.0; count.div_ceil(columns)]);
    rows.into_iter().flat_map(|row| split(row, true, gap, &vec![1.0; columns])).take(count).collect()
}

/// `crossed` is how far the migrants have come, from 0 to 1. Each face is named by its rank.
pub fn draw(scene: &mut Scene, places: &[Rect], pictures: &[IslandPicture], crossed: f32) -> Vec<IslandLayout> {
    let layouts: Vec<_> = pictures
        .iter()
        .zip(places)
        .enumerate()
        .map(|(index, (it, place))| it.draw_world(scene, *place, index))
        .collect();
    // Migrants come last, so that they pass over all else.
    for is_moving in [false, true] {
        for (picture, layout) in pictures.iter().zip(&layouts) {
            let origin =
                |id: u8| pictures.iter().position(|other| other.island.id() == id).map(|index| layouts[index].crowd);
            picture.draw_faces(scene, layout.crowd, is_moving, |id, seat| {
                origin(id).map_or(seat, |from| {
                    Rect::from_center_size(from.center(), seat.size()).lerp_towards(&seat, cubic_in_out(crossed))
                })
            });
        }
    }
    layouts
}

impl IslandPicture<'_> {
    fn draw_world(&self, scene: &mut Scene, place: Rect, index: usize) -> IslandLayout {
        scene.fill(place, 10.0, theme::PANEL);
        let margin = (place.width() * 0.04).min(14.0);
        let inner = place.shrink2(vec2(margin, 0.0)).with_min_y(place.top() + HEAD.min(place.height() * 0.2));
        let (odds, rest) = inner.split_top_bottom_at_y(inner.top() + (inner.height() * 0.2).min(84.0));
        let foot = if self.note.is_empty() { margin } else { (rest.height() * 0.16).min(48.0) };
        let (body, foot) = rest.split_top_bottom_at_y(rest.bottom() - foot);
        scene.paragraph(foot.with_max_y(foot.bottom() - 6.0), Align2::LEFT_CENTER, &self.note, self.note_style());

        let body = body.shrink2(vec2(0.0, (body.height() * 0.04).min(12.0)));
        let well = Grid::fit(self.rules, body.split_left_right_at_fraction(0.46).0, Align2::LEFT_BOTTOM);
        match self.game.filter(|game| game.rules == *self.rules) {
            Some(game) => well.draw(scene, self.rules, &game.frame(), theme::LINE),
            None => scene.framed(well.frame(), 4.0, theme::BACKGROUND, Stroke::new(1.0, theme::LINE)),
        }
        scene.name(Name::Well(index), well.frame());
        let crowd = body.with_min_x(well.frame().right() + 1.4 * margin);
        let (bars, hands) = odds.split_left_right_at_fraction(if self.rules.counts_frames() { 0.64 } else { 1.0 });
        let hands = self.rules.counts_frames().then(|| self.draw_hands(scene, hands.with_min_x(hands.left() + margin)));
        IslandLayout { bars: self.draw_odds(scene, bars), hands, well, crowd }
    }

    /// Returns the slider's track.
    fn draw_hands(&self, scene: &mut Scene, room: Rect) -> Rect {
        let Hands { tap, .. } = self.rules.hands;
        let (words, below) = room.with_max_x(room.right().min(room.left() + 240.0)).split_top_bottom_at_fraction(0.45);
        let wordings = match tap.map(Hands::rate) {
            Some(rate) => {
                [format!("Hands: {rate} taps a second"), format!("{rate} taps a second"), format!("{rate}/s")]
            }
            None => ["Hands: held keys", "Held keys", "Held"].map(String::from),
        };
        scene.label_any(words, Align2::LEFT_BOTTOM, wordings, theme::BODY);
        let knob = (below.height() * 0.4).min(14.0);
        let track =
            Rect::from_center_size(below.center_top() + vec2(0.0, knob), vec2(below.width() - knob, knob * 0.3));
        let interval = f32::from(self.rules.hands.interval(&self.rules.timing));
        let x = emath::remap_clamp(interval, TAPS, track.x_range());
        scene.fill(track, 2.0, theme::LINE);
        scene.fill(track.with_max_x(x), 2.0, theme::ACCENT);
        scene.fill(Rect::from_center_size(pos2(x, track.center().y), vec2(knob, knob)), knob / 2.0, theme::TEXT);
        track
    }

    fn note_style(&self) -> Style {
        if self.outlook.is_some() { theme::BODY.coloured(theme::GOAL) } else { theme::QUIET_TEXT }
    }

    fn draw_odds(&self, scene: &mut Scene, room: Rect) -> Vec<Rect> {
        let pieces = &self.rules.pieces;
        let room = room.with_max_x(room.right().min(room.left() + 68.0 * pieces.len() as f32));
        let columns =
            split(room, true, (room.width() / pieces.len() as f32 * 0.25).min(14.0), &vec![1.0; pieces.len()]);
        let draw = |((spec, column), piece): ((&PieceSpec, Rect), u8)| {
            let (full, below) = column.split_top_bottom_at_fraction(0.68);
            let height = (full.height() * (spec.weight / full_bar(self.rules)) as f32).max(1.0);
            scene.fill(full, 3.0, theme::BACKGROUND.faded(0.5));
            scene.fill(full.with_min_y(full.bottom() - height), 3.0, theme::QUIET);
            draw_piece(scene, self.rules, piece, below.with_min_y(below.top() + 3.0));
            if spec.weight == 0.0 {
                scene.fill(below.with_min_y(below.top() + 2.0), 0.0, theme::PANEL.faded(0.8));
            }
            scene.tip(column, || {
                format!("{} % of pieces are {}", measure((100.0 * self.rules.odds(&spec.letter)).round()), spec.letter)
            });
            full
        };
        pieces.iter().zip(columns).zip(0..).map(draw).collect()
    }

    fn draw_faces(&self, scene: &mut Scene, room: Rect, migrants: bool, on_its_way: impl Fn(u8, Rect) -> Rect) {
        let Some(census) = self.census.filter(|it| !it.players.is_empty()) else { return };
        let mut seats = huddle(room, census.players.len() + census.dead.len(), LARGEST_FACE);
        for ((index, player), seat) in census.players.iter().enumerate().zip(&mut seats) {
            if player.came_from.is_some() != migrants {
                continue;
            }
            let fitness =
                self.outlook.and_then(|it| it.fitness.get(index).copied()).unwrap_or(player.shown.individual.fitness);
            // Beside the dead, a survivor must look alive.
            let face = if fitness < census.fading && census.dead.is_empty() {
                Face { mood: Mood::Worried, light: FADED, looks: player.looks }
            } else {
                Face::of(player.looks)
            };
            let square = face.draw(scene, player.came_from.map_or(seat, |id| on_its_way(id, seat)));
            let edge = player.came_from.filter(|id| *id != 0).map_or(Colour::CLEAR, theme::island);
            if scene.name(Name::Face(player.shown.rank as usize), square) {
                let heading = format!("{}: fitness {}", player.identity.name, measure(fitness));
                scene.tip = Some(
                    [heading]
                        .into_iter()
                        .chain(player.looks.profile.says().into_iter().take(3))
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
                ring(scene, square, theme::TEXT);
            } else if edge != Colour::CLEAR {
                ring(scene, square, edge);
            }
        }
        for (looks, seat) in census.dead.iter().zip(seats).filter(|_| !migrants) {
            Face { mood: Mood::Lost, light: FADED, looks: *looks }.draw(scene, seat);
        }
    }
}

impl Census {
    /// What the faces' marks mean, as far as there are any.
    pub fn key(&self) -> String {
        let faded = self.players.iter().filter(|it| it.shown.individual.fitness < self.fading).count();
        let migrants = self.players.iter().filter(|it| it.came_from.is_some_and(|id| id != 0)).count();
        let mut sentences = vec![counted(self.size as u64, "player") + "."];
        sentences.extend((!self.dead.is_empty()).then(|| "The dead make way as the survivors breed.".into()));
        sentences.extend((faded > 0 && self.dead.is_empty()).then(|| "The faded ones are doing badly here.".into()));
        sentences.extend((migrants > 0).then(|| "A ring marks a migrant.".into()));
        sentences.join(" ")
    }
}

/// One generation on its islands, with each island's best at home and away.
pub struct IslandsView {
    islands: Vec<(Census, Playback)>,
    table: Option<HomeAndAway>,
}

impl View for IslandsView {
    fn about() -> About {
        About {
            text: "A generation in its world or on its islands, at home and away",
            fields: &[Field::Of],
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let (record, lineage, step) = cast.history(shot)?;
        notes.heading = record.step_title(step);
        let all = Census::of(&record, &lineage, &lineage.population(&record, step, stop)?, stop)?;
        let led = all.into_iter().filter_map(|census| Some((census.leader()?.shown.clone(), census)));
        let (leaders, all): (Vec<_>, Vec<_>) = led.unzip();
        let table =
            (leaders.len() > 1).then(|| HomeAndAway::of(&record, &lineage.tree, step, &leaders, stop)).transpose()?;
        // Before anyone can clear a line, it would only hold zeros.
        let table = table.filter(|table| table.0.iter().enumerate().any(|(home, it)| it.mean_lines(home) >= 1.0));
        let games = leaders.iter().map(|leader| record.actor(String::new(), leader, 0).playback);
        Ok(Self { islands: all.into_iter().zip(games).collect(), table })
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        let frames = times.start * FRAMES_PER_SECOND * SPEED..times.end * FRAMES_PER_SECOND * SPEED;
        let events = self.islands.iter_mut().map(|(_, game)| game.events(frames.clone(), stop));
        Ok(events.collect::<Result<Vec<_>>>()?.concat())
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let mut room = moment.below_words(scene, room);
        if let Some(table) = &self.table {
            let parts = split(room, is_wide(room), 10.0, &[0.68, 0.32]);
            let (head, rest) = parts[1].split_top_bottom_at_y(parts[1].top() + 18.0);
            scene.label(head, Align2::CENTER_CENTER, "Lines a game, of each best", theme::QUIET_TEXT);
            home_and_away::draw(scene, rest, table);
            room = parts[0];
        }
        let pictures = self.islands.iter().map(|(census, game)| IslandPicture {
            island: &census.island,
            rules: &game.rules,
            census: Some(census),
            game: Some(game),
            outlook: None,
            note: String::new(),
        });
        let pictures: Vec<_> = pictures.collect();
        let places = places(room, pictures.len(), 8.0);
        draw(scene, &places, &pictures, ((moment.time - 0.5) / (2.0 * CROSSING)).clamp(0.0, 1.0) as f32);
        for (IslandPicture { island, rules, .. }, place) in pictures.iter().zip(places) {
            let head = place.with_max_y(place.top() + HEAD.min(place.height() * 0.2)).shrink2(vec2(8.0, 0.0));
            let (name, ink) =
                if island.id() == 0 { (&rules.name, theme::TEXT) } else { (&island.name, theme::island(island.id())) };
            let title = scene.label(head, Align2::LEFT_CENTER, &capitalised(name), theme::HEADING.coloured(ink));
            let rest = head.with_min_x(title.map_or(head.left(), |title| title.right() + 8.0));
            scene.label(rest, Align2::RIGHT_CENTER, &format!("{SPEED}× speed"), theme::QUIET_TEXT);
        }
    }
}
