//! What is done to a run from outside, in words: a few for a chart, and a sentence for the story.

use super::{
    Change, ChosenParent, Experiment, Island, Rival, key,
    keys::{is_about_the_world, split_key},
};
use crate::{
    base::names::{capitalised, listed},
    game::RULES,
    lab::history::MilestoneKind,
    learn::POPULATION,
};

pub struct WorldEvent {
    pub kind: MilestoneKind,
    /// 0 if it is about all of them.
    pub island: u8,
    pub caption: String,
    pub sentence: String,
}

impl Island {
    /// The sentence, with where it happens if that is an island.
    pub fn here(&self, sentence: &str) -> String {
        if self.name.is_empty() { capitalised(sentence) } else { format!("On {}, {sentence}", capitalised(&self.name)) }
    }

    pub(super) fn event(&self, kind: MilestoneKind, caption: String, sentence: String) -> WorldEvent {
        let caption = if self.name.is_empty() { caption } else { format!("{}: {caption}", self.name) };
        WorldEvent { kind, island: self.id(), caption, sentence: self.here(&sentence) }
    }

    fn change_of_world(&self, before: &Self) -> Option<WorldEvent> {
        let (old, new) = (before.played(), self.played());
        let clauses = new.differences_from(&old);
        let is_named = new.name != old.name && RULES.built_in(&new.name).is_ok();
        let caption = if is_named { new.name.clone() } else { clauses.first()?.clone() };
        let what = if self.seasons.is_some() { "the season" } else { "the world" };
        let how = if is_named { format!("turns to {}", new.name) } else { "changes".into() };
        let sentence = format!("{what} {how}: {}", new.news_since(&old)?);
        Some(self.event(MilestoneKind::World, caption, sentence))
    }

    fn disaster_in(&self, step: u64) -> Option<WorldEvent> {
        let survivors = self.disaster.filter(|disaster| disaster.step == step)?.survivors;
        let sentence = format!("a disaster leaves {survivors} alive, drawn by chance");
        (survivors < self.settings.get(&POPULATION))
            .then(|| self.event(MilestoneKind::Disaster, "disaster".into(), sentence))
    }
}

impl Experiment {
    /// What happens to the world, the islands, the design and the rivals in `step`.
    pub fn world_events(&self, step: u64) -> Vec<WorldEvent> {
        let (before, now) = (self.islands_at(step.saturating_sub(1)), self.islands_at(step));
        let mut events = Vec::from_iter(regrouping(step, &before, &now));
        for island in &now {
            let earlier =
                before.iter().find(|it| it.name == island.name).filter(|it| step > 1 && it.world != island.world);
            events.extend(earlier.and_then(|earlier| island.change_of_world(earlier)));
            let same = before.iter().find(|it| it.name == island.name).filter(|_| step > 1);
            events.extend(same.and_then(|earlier| island.change_of_design(earlier)));
            events.extend(island.disaster_in(step));
        }
        events.extend(self.release_in(step));
        events
    }

    fn release_in(&self, step: u64) -> Option<WorldEvent> {
        let released =
            || self.chosen_parents.iter().filter(|it| it.step == step).filter_map(|it| Some((it, it.rival.as_ref()?)));
        let mut names: Vec<String> = Vec::new();
        released().for_each(|(_, rival)| names.extend((!names.contains(&rival.name)).then(|| rival.name.clone())));
        let (first, _) = released().next()?;
        let arrival = |(chosen, rival): (&ChosenParent, &Rival)| {
            let copies = rival
                .copies
                .map_or("copies".into(), |copies| format!("{copies} {}", if copies == 1 { "copy" } else { "copies" }));
            let place =
                if chosen.island.is_empty() { String::new() } else { format!(" on {}", capitalised(&chosen.island)) };
            format!("{copies} of {}{place}", rival.name)
        };
        let sentence = match first.is_founder() {
            true => format!("The run starts from {}", listed(&names, "and")),
            false => format!("Released: {}", listed(&released().map(arrival).collect::<Vec<_>>(), "and")),
        };
        Some(WorldEvent {
            kind: MilestoneKind::Release,
            island: 0,
            caption: format!("{} released", listed(&names, "and")),
            sentence,
        })
    }

    /// Each step in which something was done by hand or by plan, with a caption such as "mutation rate 5 % → 10 %".
    pub fn captions(&self) -> Vec<(u64, String)> {
        let mut captions: Vec<_> = self.slider_moves().iter().map(|moved| (moved.step, moved.caption())).collect();
        let of_the_world = || {
            self.changes
                .iter()
                .filter(|change| change.is_of_design() || is_about_the_world(&change.setting, &self.settings))
        };
        captions.extend(of_the_world().filter_map(|change| Some((change.step, self.caption_of(change)?))));
        let (released, picked): (Vec<_>, Vec<_>) =
            self.chosen_parents.iter().filter(|chosen| chosen.step > 1).partition(|chosen| chosen.rival.is_some());
        captions.extend(picked.iter().map(|chosen| {
            (chosen.step, if chosen.joins { "an edited player joins" } else { "parents picked by hand" }.into())
        }));
        let mut steps: Vec<u64> = of_the_world().map(|it| it.step).chain(released.iter().map(|it| it.step)).collect();
        steps.sort_unstable();
        steps.dedup();
        for step in steps.into_iter().filter(|step| *step > 1) {
            captions.extend(self.world_events(step).into_iter().map(|event| (step, event.caption)));
        }
        captions.sort_by_key(|(step, _)| *step);
        captions.dedup();
        captions
    }

    /// For the changes that make no [`WorldEvent`].
    fn caption_of(&self, Change { step, setting, rules, .. }: &Change) -> Option<String> {
        let (island, name) = split_key(setting);
        let caption = match name {
            key::SEED => "new luck",
            key::SEASON_RULES if rules.is_some() => "seasons begin",
            key::SEASON_RULES => "seasons end",
            _ => return None,
        };
        (*step > 1).then(|| island.map_or(caption.into(), |island| format!("{island}: {caption}")))
    }
}

fn regrouping(step: u64, before: &[Island], now: &[Island]) -> Option<WorldEvent> {
    let only = |ours: &[Island], theirs: &[Island]| {
        let alone = ours.iter().filter(|ours| theirs.iter().all(|theirs| theirs.name != ours.name));
        listed(&alone.map(|island| capitalised(&island.name)).collect::<Vec<_>>(), "and")
    };
    let (new, gone) = (only(now, before), only(before, now));
    let (caption, sentence) = match (before.len(), now.len()) {
        _ if new.is_empty() && gone.is_empty() => return None,
        (1, _) if step == 1 => ("islands", format!("The run starts on the islands {new}")),
        (1, _) => ("split into islands", format!("The population is split between the islands {new}")),
        (_, 1) => ("islands joined", format!("The islands {gone} are joined")),
        _ if new.is_empty() => ("an island is left", format!("The players of {gone} move to the other islands")),
        _ => ("a new island", format!("Players settle on {new}")),
    };
    Some(WorldEvent { kind: MilestoneKind::Islands, island: 0, caption: caption.into(), sentence })
}
