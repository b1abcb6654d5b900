//! One position, with a parent's move beside its child's.

use std::ops::Range;

use super::{Character, LINE, PLAYERS, alert, events_at, phase, pulse};
use crate::{
    base::{Error, Result, Stop, names::Choice, numbers::measure},
    behaviour::{Example, HabitChange, Habits},
    features::{Afterstate, Feature},
    lab::lineage::{Genealogy, Lineage, Place},
    play::{Event, EventKind},
    scene::{Align2, Name, Rect, Scene, StillWell, face::Mood, split, theme, vec2},
    view::{
        About, View,
        shot::{Cast, Moment, Notes, Shot},
    },
};

/// The share of the shot in which the first piece falls, and how much later the second does.
const FALL: Range<f64> = 0.1..0.24;
const LATER: f64 = 0.2;

/// The habit that best tells `later` from `earlier`, with a position that shows it. One that a run's history credits
/// it with comes first, and then one that counts as learning.
pub fn telling_change(later: &Habits, earlier: &Habits, credited: Option<Feature>) -> Option<(HabitChange, Example)> {
    let mut changes = later.changes_from(earlier);
    changes.sort_by_key(|change| (Some(change.feature) != credited, !change.is_learned()));
    changes.into_iter().find_map(|change| Some((change, later.example(earlier, change)?)))
}

/// The habit that the player at `place` discovered, if it did.
pub fn credited_habit(tree: &Genealogy, place: Place) -> Option<Feature> {
    tree.milestones.iter().filter(|it| it.place() == place).find_map(|it| Some(it.discovery?.change.feature))
}

pub struct MovesView {
    pair: [Character; 2],
    feature: Feature,
    example: Example,
}

fn fall(who: usize) -> Range<f64> {
    let delay = LATER * who as f64;
    FALL.start + delay..FALL.end + delay
}

impl View for MovesView {
    fn about() -> About {
        About {
            text: "One position in which two players' moves show how their habits differ",
            fields: PLAYERS,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let pair = Character::pair(shot, cast, stop)?;
        let place = shot.of.get(1).and_then(|name| cast.place(name));
        let credited = place.and_then(|(record, place)| credited_habit(&Lineage::read(&record).ok()?.tree, place));
        let [earlier, later] = pair.each_ref().map(|it| Habits::of(&it.player, &it.rules, stop));
        let (change, example) = telling_change(&*later?, &*earlier?, credited)
            .ok_or_else(|| Error::input("no habit of these two clearly differs, so no position shows one"))?;
        notes.heading = format!("{} {} than {}.", pair[1].title, change.comparison(), pair[0].title);
        Ok(Self { pair, feature: change.feature, example })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        Ok(events_at([0, 1].map(|who| fall(who).end), EventKind::Lock, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let Example { well, poses, lit } = &self.example;
        let rules = &self.pair[1].rules;
        let still = StillWell::new(rules, well, *poses);
        let room = Rect::from_center_size(room.center(), vec2(room.width().min(480.0), room.height()));
        for (who, column) in split(room, true, 14.0, &[1.0, 1.0]).into_iter().enumerate() {
            // The face stands on its well, however low that is.
            let tallest = (column.width() * still.size().y / still.size().x).min(column.height() * 0.62);
            let head = (column.height() - tallest - LINE - 8.0).min(110.0);
            let top = column.center().y - (head + tallest + LINE + 8.0) / 2.0;
            let (head, rest) = column.with_min_y(top).split_top_bottom_at_y(top + head);
            let grid =
                still.fit(rest.with_min_y(rest.top() + 4.0).with_max_y(rest.top() + 4.0 + tallest), Align2::CENTER_TOP);
            let fallen = phase(moment.share(), fall(who));
            let has_landed = fallen >= 1.0;
            let is_glad = who == 1 && (fall(who).end..fall(who).end + 0.12).contains(&moment.share());
            self.pair[who].draw(scene, head, who, if is_glad { Mood::Glad } else { Mood::Calm });
            still.draw(scene, &grid, poses[who], fallen.max(0.001));
            scene.name(Name::Well(who), grid.frame());
            if has_landed {
                let ink = [alert(rules, poses[0].piece), theme::ACCENT][who];
                grid.light(scene, &lit[who], ink.faded(pulse(moment.time)));
                let value = Afterstate::new(rules, well, poses[who]).value(self.feature, 0);
                let text = format!("{}: {}", self.feature.label(), measure(value.into()));
                let foot =
                    column.with_min_y(grid.frame().bottom() + 4.0).with_max_y(grid.frame().bottom() + 4.0 + LINE);
                scene.label(foot, Align2::CENTER_CENTER, &text, theme::HEADING.sized(16.0).coloured(ink));
            }
        }
    }
}
