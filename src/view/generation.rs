//! A generation's life as a function of time: selection, breeding, play and ranking.

use std::{ops::Range, sync::Arc};

use super::{
    About, View,
    crowd::MOVING_SHARE,
    shot::{Cast, Field, Moment, Notes, Shot, is_wide, too_fast},
};
use crate::{
    base::{
        Result, Stop,
        numbers::{count, counted, measure, spread},
    },
    lab::{GenerationPlayback, Phase, PlayedGeneration, lineage::Population},
    play::{Event, EventKind, Timeline},
    require,
    scene::{Align2, Font, Paragraph, Rect, Scene, Style, split, theme, vec2},
};

/// A film shows a sample of a larger population.
pub const MOST_WELLS: usize = 60;
/// The share of a shot that is left for the births of the next generation.
const BIRTHS_SHARE: f64 = 0.32;
/// One is told with each ranking, by turns.
const FACE_KEY: [&str; 4] = [
    "Faces show habits: the eyes look to the side that it builds on.",
    "Faces show habits: the more holes it makes, the more teeth it lacks.",
    "Faces show habits: tall ones build towers, and squat ones build low.",
    "Faces show habits: one that holds a long bar leaves deep gaps for it.",
];
const FACES: &str = "A face is drawn from its player's habits, so those who play alike look alike.";
const PHASES: [(Phase, &str); 4] =
    [(Phase::Play, "Compete"), (Phase::Rank, "Rank"), (Phase::Select, "Select"), (Phase::Breed, "Breed")];

/// A generation competes and is ranked. Then its children are born, if it has any.
pub struct GenerationView {
    own: GenerationPlayback,
    children: Option<GenerationPlayback>,
}

impl View for GenerationView {
    fn about() -> About {
        About {
            text: "A generation plays or fights, is ranked, and has children",
            fields: &[Field::Of],
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let (record, lineage, step) = cast.history(shot)?;
        notes.heading = record.step_title(step);
        let playback = |step: u64, parents: Option<Arc<PlayedGeneration>>| {
            let all = lineage.population(&record, step, stop)?;
            require!(all.size > 1, "this run has no population");
            let individuals =
                spread(all.individuals.len(), MOST_WELLS).map(|index| all.individuals[index].clone()).collect();
            let played =
                PlayedGeneration::play(&record, Arc::new(Population { individuals, ..all }), &lineage.tree, stop)?;
            Ok(GenerationPlayback { generation: played.into(), parents, frame: 0.0 })
        };
        let own = playback(step, None)?;
        let has_children = step < record.progress.step && lineage.tree.has_descent();
        let children = has_children.then(|| playback(step + 1, Some(own.generation.clone()))).transpose()?;
        Ok(Self { own, children })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, stop: &Stop) -> Result<Vec<Event>> {
        let births_begin = seconds * if self.children.is_some() { 1.0 - BIRTHS_SHARE } else { 1.0 };
        let frames = |part: Range<f64>, whole: Range<f64>| {
            let frame = |time| emath::remap_clamp(time, part.start..=part.end, whole.start..=whole.end);
            frame(times.start)..frame(times.end)
        };
        let competes = self.own.frames_of(Phase::Play).start;
        let mut events = self.own.events(frames(0.0..births_begin, competes..GenerationPlayback::FRAMES), stop)?;
        if let Some(children) = &mut self.children {
            let born = children.frames_of(Phase::Breed).end - 1.0;
            events.extend(children.events(frames(births_begin..seconds, 0.0..born), stop)?);
        }
        // Only the leader is heard to play, or sixty wells would be noise.
        events.retain(|event| event.game == 0 || matches!(event.kind, EventKind::Loss | EventKind::Birth));
        Ok(events)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let shown = self.children.as_ref().filter(|children| children.frame > 0.0).unwrap_or(&self.own);
        let (wells, foot) = room.split_top_bottom_at_y(room.bottom() - if is_wide(room) { 20.0 } else { 34.0 });
        shown.draw_crowd(scene, wells);
        let (headline, _) = shown.captions();
        let numbers = match (shown.phase().0, shown.generation.is_tournament()) {
            (Phase::Play, false) => " Numbers are lines.",
            (Phase::Play, true) => " Numbers are rows of attack.",
            // The wells fade with their lines, and the new numbers come once the faces have moved.
            (Phase::Rank, _) if shown.phase().1 < MOVING_SHARE => "",
            (Phase::Rank, false) => " Numbers are fitness.",
            (Phase::Rank, true) => " Numbers are % of duels won.",
            (Phase::Select, _) => " Numbers are children.",
            (Phase::Breed, _) => "",
        };
        let speed = self.speed(moment.seconds).map_or(String::new(), |speed| format!(", at {speed:.0}× speed"));
        let style = Style::new(Font::Bold, 14.0, theme::ACCENT);
        scene.paragraph(
            foot.with_min_y(foot.top() + 4.0),
            Align2::CENTER_BOTTOM,
            &format!("{headline}{speed}.{numbers}"),
            style,
        );
    }
}

impl GenerationView {
    /// How many times faster than normal its games pass in a shot of `seconds`, if that is too fast to follow.
    fn speed(&self, seconds: f64) -> Option<f64> {
        // Stills are whole pieces apart, so the pace is taken over many frames.
        const FRAMES: f64 = 20.0;
        let (own, generation) = (&self.own, &self.own.generation);
        let mark = |frame: f64| {
            let then = GenerationPlayback { generation: generation.clone(), parents: None, frame };
            generation.marks[then.mark().0]
        };
        let play = Some(own.frames_of(Phase::Play)).filter(|play| play.contains(&own.frame))?;
        let share = if self.children.is_some() { 1.0 - BIRTHS_SHARE } else { 1.0 };
        let taken = FRAMES / (GenerationPlayback::FRAMES - play.start) * seconds * share;
        let passed = mark(own.frame + FRAMES).saturating_sub(mark(own.frame));
        match &generation.rules.versus {
            Some(versus) if generation.is_tournament() => Some(versus.seconds(passed) / taken).filter(|it| *it >= 1.5),
            _ => too_fast(passed as f64 / taken),
        }
    }
}

impl GenerationPlayback {
    /// The goal, the phase and the players. Each well and each face is named by its index in the generation on view.
    pub fn draw(&self, scene: &mut Scene, room: Rect) {
        let goal = self.generation.population.judging.goal(&self.generation.rules);
        let goal = Paragraph::cut(scene, &goal, theme::QUIET_TEXT.coloured(theme::ACCENT), vec2(room.width(), 42.0));
        let room = room.with_min_y(goal.draw(scene, room, Align2::LEFT_TOP).bottom() + 8.0);
        let (head, area) = room.split_top_bottom_at_y(room.top() + 50.0);
        self.draw_heading(scene, head);
        self.draw_crowd(scene, area);
    }

    fn draw_heading(&self, scene: &mut Scene, room: Rect) {
        let (top, below) = room.split_top_bottom_at_y(room.top() + 22.0);
        let (left, plates) = top.split_left_right_at_x(top.right() - (top.width() * 0.45).min(264.0));
        for ((phase, name), plate) in PHASES.into_iter().zip(split(plates, true, 4.0, &[1.25, 1.0, 1.0, 1.0])) {
            let (fill, ink) = if phase == self.phase().0 {
                (theme::ACCENT, theme::BACKGROUND)
            } else {
                (theme::BACKGROUND, theme::QUIET)
            };
            scene.fill(plate, 11.0, fill);
            scene.label(plate.shrink(3.0), Align2::CENTER_CENTER, name, theme::QUIET_TEXT.coloured(ink));
        }
        let (headline, detail) = self.captions();
        scene.paragraph(
            left.with_max_x(left.right() - 8.0),
            Align2::LEFT_CENTER,
            &headline,
            Style::new(Font::Bold, 17.0, theme::TEXT),
        );
        scene.paragraph(below.shrink2(vec2(0.0, 2.0)), Align2::LEFT_TOP, &detail, theme::QUIET_TEXT);
    }

    /// A headline, and a line of detail.
    fn captions(&self) -> (String, String) {
        let generation = self.on_view();
        let shown = generation.games.len();
        let size = count(generation.population.size as u64);
        let sample = if shown < generation.population.size {
            format!(" These are {shown} of {size}, from best to worst.")
        } else {
            String::new()
        };
        let games = generation.population.individuals[0].1.games.len();
        let (headline, detail) = match self.phase().0 {
            Phase::Select => {
                let chosen = count(self.generation.children.len() as u64);
                let how = if generation.is_tied() {
                    "All did alike, so it hardly matters which."
                } else {
                    "The others fade away. Under each face: its children."
                };
                (format!("{chosen} of {size} live on or become parents"), how.into())
            }
            Phase::Breed if generation.children.is_empty() => (format!("{size} new players"), FACES.into()),
            Phase::Breed if generation.population.step == 1 => (format!("{size} copies of one ancestor"), FACES.into()),
            Phase::Breed if generation.games.iter().all(|game| game.survivor) => {
                (format!("No one is born: {size} play again"), "Their children come in the next generation.".into())
            }
            Phase::Breed => {
                let novel = generation.games.iter().filter(|child| child.novelty.is_some()).count() as u64;
                let how = "Each child is its parent with a few changes, made at random.";
                match novel {
                    0 => ("The children take after their parents".into(), how.into()),
                    1 => ("1 child has a habit of its own".into(), format!("{how} A ring marks a new habit.")),
                    _ => (
                        format!("{novel} children have a habit of their own"),
                        format!("{how} A ring marks a new habit."),
                    ),
                }
            }
            Phase::Play if generation.is_tournament() => {
                let (mark, _) = self.mark();
                let fighting = generation.games.iter().filter(|it| it.lost && it.is_alive(mark)).count();
                let round = if sample.is_empty() { "The tournament's last round" } else { "A round among these" };
                (
                    format!("{} still on", counted(fighting.min(shown / 2) as u64, "duel")),
                    format!("{round}: players with similar scores are paired. Over each well: its attack."),
                )
            }
            Phase::Rank if generation.is_tournament() => (
                "Ranked by duels won, best first".into(),
                "Under each face: the percentage of its duels that it won.".into(),
            ),
            Phase::Play => {
                let (mark, _) = self.mark();
                let alive = generation.games.iter().filter(|game| game.is_alive(mark)).count();
                let games = match generation.groups.len() {
                    1 => "all in the very same game".into(),
                    games => format!("in {games} different games"),
                };
                let note = "Those who play the very same game share a well. Numbers are lines cleared.";
                (
                    format!("{alive} of {shown} alive, {games}"),
                    format!("Piece {}. {note}", count(generation.marks[mark])),
                )
            }
            Phase::Rank if generation.is_tied() => {
                ("All played alike".into(), format!("Everyone's fitness is {}.", measure(generation.games[0].fitness)))
            }
            Phase::Rank if !generation.population.islands.is_empty() => (
                "All islands, best first".into(),
                "Each player competes for children only with those on its own island.".into(),
            ),
            Phase::Rank
                if let Some(hint) = FACE_KEY.get(generation.population.step as usize % (FACE_KEY.len() + 1)) =>
            {
                ("Ranked by fitness, best first".into(), (*hint).into())
            }
            Phase::Rank if games > 1 => (
                "Ranked by fitness, best first".into(),
                "Fitness is the mean of this game and the others that each played.".into(),
            ),
            Phase::Rank => ("Ranked by fitness, best first".into(), "Under each face: its fitness.".into()),
        };
        (headline, detail + &sample)
    }
}
