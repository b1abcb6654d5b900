//! Many small games in a grid.

use std::{ops::Range, path::Path};

use super::{
    About, View,
    shot::{CHAMPION, Cast, Field, Lanes, Moment, Notes, Shot},
};
use crate::{
    base::{Result, Seed, Stop, numbers::spread},
    game::Rules,
    lab::{Leader, RunRecord, holds_run},
    play::{Actor, Event, Playback},
    scene::{
        Align2, Colour, Name, Rect, Scene, theme,
        wall::{Wall, draw_number},
        well::Grid,
    },
};

const PLACES: usize = 40;

/// What stands under a small well.
#[derive(Clone)]
pub enum Label {
    /// With fewer digits where there is little room.
    Number(f64),
    Text(String),
}

pub struct SmallGame<'a> {
    pub playback: &'a Playback,
    pub label: Label,
    /// A colour that picks it out.
    pub mark: Option<Colour>,
}

pub struct WallView {
    lanes: Lanes,
    labels: Vec<Label>,
}

impl View for WallView {
    fn about() -> About {
        About {
            text: "Many small games: a population, a run's leaders, or one player's games",
            fields: Field::SOLO_GAMES,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let actors;
        (actors, notes.rules) = cast.actors(shot, stop)?;
        let is_a_run = |name: &&String| holds_run(Path::new(&cast.in_full(name))) && shot.of != [CHAMPION];
        let games;
        (notes.heading, games) = match (&actors[..], cast.names(shot)?.first().filter(is_a_run)) {
            ([actor], Some(run)) => {
                let seed = shot.game.or(cast.seed).or(cast.given_rules(shot).map(|_| Seed(0)));
                of_run(&cast.run(run)?.0, &actor.playback.rules, seed, stop)?
            }
            ([Actor { title, playback, .. }], None) if let Some(player) = playback.player() => {
                let seed = shot.game.or(cast.seed).unwrap_or(Seed(0));
                let game = |index: u64| {
                    (
                        Actor::fresh("", &playback.rules, player.clone(), seed.child(index)),
                        Label::Number(index as f64 + 1.0),
                    )
                };
                (format!("{title} in {PLACES} games"), (0..PLACES as u64).map(game).collect())
            }
            (all, _) => {
                let heading = if let [only] = all { &only.title } else { "Side by side" };
                (heading.into(), all.iter().map(|actor| (actor.clone(), Label::Text(actor.title.clone()))).collect())
            }
        };
        let (actors, labels) = games.into_iter().unzip();
        Ok(Self { lanes: Lanes::new(actors, shot, notes, stop)?, labels })
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.lanes.play(times, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.lanes.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let count = self.labels.len();
        let mut wall = Wall::fitting(&self.lanes.first().rules, room.size(), count);
        // A single row is spread over the whole width, which leaves its names more room.
        wall.pitch.x *= (wall.columns as f32 / count as f32).max(1.0);
        let wall = wall.within(room, Align2::CENTER_CENTER, count);
        let games = self.lanes.actors().zip(self.labels.clone());
        draw(
            scene,
            wall.places(),
            games.map(|(actor, label)| SmallGame { playback: &actor.playback, label, mark: None }),
        );
    }
}

/// A heading, and a run's population or else its leaders. With no seed, each plays a game that earned its fitness.
fn of_run(record: &RunRecord, rules: &Rules, seed: Option<Seed>, stop: &Stop) -> Result<(String, Vec<(Actor, Label)>)> {
    let game = |leader: &Leader, number: f64| {
        let player = &leader.individual.player;
        let actor = match seed {
            Some(seed) => player.check(rules).map(|()| Actor::fresh("", rules, player.clone(), seed))?,
            None => record.actor(String::new(), leader, 0),
        };
        Ok((actor, Label::Number(number)))
    };
    let step = record.progress.step;
    if let Some(last) = record.snapshot(stop)?.filter(|last| last.individuals.len() > 1) {
        let games = spread(last.individuals.len(), PLACES).map(|rank| {
            let it = &last.individuals[rank];
            game(&Leader { step, individual: it.clone(), judging: last.judging_of(it), rank: rank as u32 }, it.fitness)
        });
        return Ok((format!("{}, from best to worst", record.step_title(step)), games.collect::<Result<_>>()?));
    }
    let leaders: Vec<_> = record.progress.leaders.all().iter().filter(|leader| leader.step <= step).collect();
    let games = spread(leaders.len(), PLACES).map(|index| game(leaders[index], leaders[index].step as f64));
    Ok((format!("Leaders by {}", record.experiment.method.step), games.collect::<Result<_>>()?))
}

/// Each game in its place, named by its index.
pub fn draw<'a>(scene: &mut Scene, places: impl Iterator<Item = Rect>, games: impl Iterator<Item = SmallGame<'a>>) {
    for (index, (SmallGame { playback, label, mark }, place)) in games.zip(places).enumerate() {
        let mark = mark.or(scene.name(Name::Well(index), place).then_some(theme::TEXT));
        let grid = Grid::fit(&playback.rules, Wall::well_room(place), Align2::CENTER_BOTTOM);
        grid.draw(scene, &playback.rules, &playback.ready_frame(), mark.unwrap_or(theme::LINE));
        if playback.cap().lost(playback.game()) {
            scene.fill(grid.rect, 0.0, theme::BACKGROUND.faded(0.6));
        }
        let style = theme::FIGURE.coloured(mark.unwrap_or(theme::QUIET));
        match label {
            Label::Number(number) => draw_number(scene, place, number, style),
            Label::Text(text) => _ = scene.title(Wall::label_room(place), Align2::CENTER_CENTER, &text, style),
        }
    }
}
