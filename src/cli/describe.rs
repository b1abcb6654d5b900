use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};

use super::{
    options::RulesOptions,
    output::{check_bots, check_target, interruption, print, table},
};
use crate::{
    base::{Result, Stop, names::Choice, numbers::counted},
    behaviour::{HABITS, Habit, Habits, Identity, PlayingStyle, Trait},
    film::{self, Container},
    lab::{Description, Relation, find_in_run, find_named_player},
    player::SavedPlayer,
    require,
    view::card,
};

/// A player's style is seen in this many pieces for each position that it can afford.
const PIECES_A_POSITION: u64 = 4;

#[derive(Args)]
pub struct Describe {
    /// A player file, a run folder, DIR@STEP:RANK, a built-in player or tbp:COMMAND
    player: String,
    /// Also say what it does that this other player does not
    #[arg(long, value_name = "OTHER")]
    against: Option<String>,
    #[command(flatten)]
    rules: RulesOptions,
    /// Write its card: its face, its habits and what is new in it
    #[arg(long, value_name = "FILE.png")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Describe {
    pub fn run(self) -> Result<()> {
        if let Some(out) = &self.out {
            require!(Container::of(out) == Ok(Container::Png), "{} must end in .png", out.display());
            check_target(out, self.force)?;
        }
        let mut saved = find_named_player(&self.player)?;
        saved.rules = self.rules.player(&self.player)?.rules;
        let stop = interruption()?;
        let description = self.describe(&saved, &stop)?;
        let pieces = PIECES_A_POSITION * description.habits.positions().max(1) as u64;
        let style = PlayingStyle::measure(&*saved.player, &saved.rules, pieces, &stop)?;
        check_bots(&[&*saved.player])?;
        if let Some(out) = &self.out {
            film::save_picture(out, card::SIZE, |scene, room| card::draw_alone(scene, room, &description))?;
        }
        if self.json { print(self.as_json(&description, style)) } else { print(as_text(&description, style)) }
    }

    /// A player of a run is set beside its parent, unless other rules or another player are asked for.
    fn describe(&self, saved: &SavedPlayer, stop: &Stop) -> Result<Description> {
        if let Some(other) = &self.against {
            let other = find_named_player(other)?;
            return Description::of(saved, stop)?.against(
                Relation::Stranger,
                Identity::of_saved(&other),
                &other.player,
                stop,
            );
        }
        match find_in_run(&self.player)?.filter(|_| self.rules == RulesOptions::default()) {
            Some((record, lineage, place)) if let Some(mut shown) = record.progress.champion.clone() => {
                shown.individual.player = saved.player.clone();
                Description::in_run(&record, &lineage, place, &shown, stop)
            }
            _ => Description::of(saved, stop),
        }
    }

    fn as_json(
        &self,
        Description { identity, rules, habits, contrast, .. }: &Description,
        style: PlayingStyle,
    ) -> Value {
        // Three decimals are more than the positions can tell.
        let rounded = |value: f32| (f64::from(value) * 1e3).round() / 1e3;
        let measured = Habits::features()
            .filter_map(|feature| Some((feature.name().into(), rounded(habits.habit(feature)?).into())));
        let traits = Trait::ALL.iter().map(|&it| (it.name().into(), rounded(style.of(it)).into()));
        let mut report = json!({
            "name": identity.name,
            "rules": rules.name,
            "positions": habits.positions(),
            "habits": measured.collect::<Map<_, _>>(),
            "style": traits.collect::<Map<_, _>>(),
            "says": ([habits.profile().says(), style.says()].concat()),
        });
        if let Some(other) = contrast.as_ref().filter(|_| self.against.is_some()) {
            let worded = habits.changes_from(&other.habits);
            let plain = Habits::features().filter(|feature| Habit::of(*feature).is_none());
            let changes =
                worded.into_iter().chain(plain.filter_map(|feature| habits.change_from(&other.habits, feature)));
            let changes = changes.map(|it| json!({ "habit": it.feature, "before": rounded(it.before), "after": rounded(it.after), "says": it.says() }));
            let (differing, all) = habits.disagreements(&other.habits);
            report["changes"] = changes.collect();
            report["against"] = json!({ "name": other.identity.name, "different_moves": differing, "positions": all, "says": other.news });
        }
        report
    }
}

fn as_text(Description { identity, origin, rules, habits, contrast }: &Description, style: PlayingStyle) -> String {
    let figure = |habits: &Habits, habit: &Habit| {
        habits
            .habit(habit.feature)
            .map_or("too few tests".into(), |value| format!("{:+.2}", value * habit.good_side + 0.0))
    };
    let row = |habit: &Habit| {
        let others = contrast.iter().map(|other| figure(&other.habits, habit));
        [format!("  {}", habit.way(habit.good_side)), figure(habits, habit)].into_iter().chain(others).collect()
    };
    let names = [identity].into_iter().chain(contrast.iter().map(|other| &other.identity));
    let heading = [String::new()].into_iter().chain(names.map(|who| who.name.clone())).collect();
    let mut sections = vec![
        [std::slice::from_ref(&identity.name), origin].concat().join("\n"),
        [habits.profile().says(), style.says()].concat().join("\n"),
        format!(
            "In {} under the rules `{}`, where +1 is always, 0 is by chance and -1 is never:\n{}",
            counted(habits.positions() as u64, "position"),
            rules.name,
            table([heading].into_iter().chain(HABITS.iter().map(row)))
        ),
    ];
    if let Some(other) = contrast {
        let mut news: Vec<String> =
            habits.changes_from(&other.habits).into_iter().map(|change| change.says()).collect();
        news.extend(news.is_empty().then(|| other.news.clone()));
        sections.push(format!("Beside {}:\n{}", other.identity.name, news.join("\n")));
    }
    sections.join("\n\n")
}
