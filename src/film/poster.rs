//! A film's thumbnail: the champion's face, its best moment and a few large words.

use std::{path::Path, sync::Arc};

use super::{Film, Raster, Script, Size, framing};
use crate::{
    base::{Error, Result, Stop},
    play::{Actor, EventKind, Playback, Timeline},
    scene::{
        Align2, Font, Paragraph, Rect, Scene, Style, Theme,
        face::{Face, Mood},
        split, theme,
        well::Grid,
    },
    view::{
        ViewKind,
        shot::{CHAMPION, Shot, is_wide},
    },
};

/// The best moment is sought among so many pieces of a game.
const PIECES_SEEN: u64 = 300;
/// The well is cut off this many rows above its stack, so that the stack is large.
const HEADROOM: usize = 3;
const FEWEST_ROWS: usize = 10;
const WORDS: Style = Style::new(Font::Bold, 50.0, theme::TEXT);

pub struct Poster {
    star: Actor,
    words: String,
    theme: Arc<Theme>,
}

impl Poster {
    /// Of the champion of the script's run, or else of its first player. Its words are the script's title, or else
    /// its first heading.
    pub fn of(script: &Script, stop: &Stop) -> Result<Self> {
        let of_champion = |shot: &&Shot| shot.view.has_games() && (shot.subject_count() == 0 || shot.of == [CHAMPION]);
        let solo = || script.shots.iter().filter(|shot| shot.duel.is_none());
        let shot = match script.run.is_empty() {
            true => solo().find(|shot| shot.subject_count() > 0).cloned(),
            false => Some(solo().find(of_champion).cloned().unwrap_or_else(|| Shot::of(ViewKind::Well, []))),
        };
        let shot = shot.ok_or_else(|| Error::input("a thumbnail shows a player, and this film has none"))?;
        let (mut actors, _) = script.cast().actors(&shot, stop).map_err(|error| error.at("the thumbnail"))?;
        let mut star = actors.swap_remove(0);
        seek_best_moment(&mut star.playback, stop)?;
        let headings = script.shots.iter().map(|shot| &shot.heading);
        let words = [&script.title].into_iter().chain(headings).find(|words| !words.is_empty());
        Ok(Self { words: words.unwrap_or(&star.title).clone(), star, theme: script.theme()? })
    }

    pub fn without_words(self) -> Self {
        Self { words: String::new(), ..self }
    }

    pub fn save(&self, path: &Path, size: Size) -> Result<()> {
        let _theme = self.theme.enter();
        let film = Film::start(path, size, 1)?;
        film.add(0, Raster::for_film(size).paint(&self.scene(size)));
        film.finish().map(drop)
    }

    pub(super) fn scene(&self, size: Size) -> Scene {
        let mut scene = Scene::with_smallest_text(framing::SMALLEST_TEXT);
        let room = framing::safe_room(&mut scene, size, "");
        let [words, face, well] = rooms(room);
        Paragraph::cut(&scene, &self.words, WORDS, words.size()).balanced().draw(
            &mut scene,
            words,
            Align2::CENTER_CENTER,
        );
        let playback = &self.star.playback;
        if let Some(looks) = self.star.looks {
            let mood = if playback.is_over() { Mood::Lost } else { Mood::Calm };
            Face { mood, ..Face::of(looks) }.draw(&mut scene, face);
        }
        let whole = Grid::size(&playback.rules);
        let rows = (playback.game().well.top() + HEADROOM).max(FEWEST_ROWS).min(whole.y as usize);
        let cells = emath::vec2(whole.x, rows as f32);
        let cell = (well.size() / (cells + emath::Vec2::splat(0.6))).min_elem();
        let grid = Grid { rect: Rect::from_center_size(well.center(), cells * cell), cell, rows };
        scene.clipped(grid.rect.expand(0.45 * cell), |scene| {
            grid.draw(scene, &playback.rules, &playback.frame(), theme::QUIET);
        });
        scene
    }
}

/// For the words, the face and the well.
fn rooms(room: Rect) -> [Rect; 3] {
    if is_wide(room) {
        let sides = split(room, true, 14.0, &[0.55, 0.45]);
        let left = split(sides[0], false, 4.0, &[0.47, 0.53]);
        return [left[0], left[1], sides[1]];
    }
    let rows = split(room, false, 10.0, &[0.36, 0.64]);
    let below = split(rows[1], true, 8.0, &[0.4, 0.6]);
    [rows[0], below[0], below[1]]
}

/// Goes to the piece that clears the most lines, from the highest stack, just as it lands.
fn seek_best_moment(playback: &mut Playback, stop: &Stop) -> Result<()> {
    let mut best = ((0, 0), 0);
    for piece in 0..PIECES_SEEN {
        let before = *playback.game();
        playback.skip_to(piece + 1, stop)?;
        if playback.is_over() {
            break;
        }
        // A stack near the top is a game about to be lost, which is no best moment.
        let height = (before.well.top() as u32).min(u32::from(playback.rules.height) / 2);
        let merit = (playback.game().tally.lines - before.tally.lines, height);
        best = if merit > best.0 { (merit, piece) } else { best };
    }
    let frames = playback.frame_of_piece(best.1 as f64, stop)?..playback.frame_of_piece(best.1 as f64 + 1.0, stop)?;
    let lock = playback.events(frames.clone(), stop)?.into_iter().find(|event| event.kind == EventKind::Lock);
    playback.seek(lock.map_or(frames.start, |lock| lock.frame), stop)
}
