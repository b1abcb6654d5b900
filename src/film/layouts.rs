//! The script that the command line's options stand for.

use std::path::Path;

use super::{Script, director};
use crate::{
    base::{Result, Seed, Stop},
    choices,
    game::Rules,
    lab::{Openable, RunRecord, holds_run},
    require,
    view::{
        ViewKind,
        shot::{Happening, Shot},
    },
};

choices! {
    pub enum FilmLayout as "layout" {
        Well = "well",
        Lab = "lab",
        Learner = "learner",
        Wall = "wall",
        Race = "race",
        Story = "story",
        Chart = "chart",
        Why = "why",
        Versus = "versus",
    }
}

/// The choices of whoever makes the film.
#[derive(Clone, Default)]
pub struct Direction {
    /// By default a race for several, the story for a run, and otherwise the lab.
    pub layout: Option<FilmLayout>,
    pub title: Option<String>,
    pub rules: Option<Rules>,
    pub seed: Option<Seed>,
    pub seconds: Option<f64>,
    /// Times the normal speed of play.
    pub speed: Option<f64>,
    /// Games start with this many pieces placed.
    pub start: Option<u64>,
    /// Whether the frame is higher than wide, for which a story is a short.
    pub upright: bool,
}

impl Direction {
    const DUEL_SECONDS: f64 = 30.0;
    const USUAL_SECONDS: f64 = 10.0;

    pub fn script(self, names: &[String], stop: &Stop) -> Result<Script> {
        let Self { layout, title, rules, seed, seconds, speed, start, .. } = self.clone();
        let first = Path::new(&names[0]);
        let read = |name: &String| {
            Some(Path::new(name)).filter(|path| path.is_file()).and_then(|path| Openable::read(path).ok())
        };
        let files: Vec<Option<Openable>> = names.iter().map(read).collect();
        if let [Some(Openable::Film(path))] = &files[..] {
            require!(
                (layout, seconds, speed, start.unwrap_or(0)) == (None, None, None, 0),
                "a script says these itself, so it takes no --layout, --seconds, --speed or --start"
            );
            let script = Script::read(path)?;
            return Ok(Script {
                title: title.unwrap_or(script.title),
                rules: rules.or(script.rules),
                seed: seed.or(script.seed),
                ..script
            });
        }
        let is_run = names.len() == 1 && holds_run(first);
        let is_duel = matches!(files[0], Some(Openable::Duel(_)));
        let usual = if is_run {
            FilmLayout::Story
        } else if is_duel {
            FilmLayout::Versus
        } else if names.len() == 1 {
            FilmLayout::Lab
        } else {
            FilmLayout::Race
        };
        let view = match layout.unwrap_or(usual) {
            FilmLayout::Story => {
                require!(is_run, "the story layout takes one run folder");
                return director::cut(&RunRecord::read(first)?, &self, stop);
            }
            FilmLayout::Well => ViewKind::Well,
            FilmLayout::Lab => ViewKind::Lab,
            FilmLayout::Learner => ViewKind::Learner,
            FilmLayout::Wall => ViewKind::Wall,
            FilmLayout::Race => ViewKind::Race,
            FilmLayout::Chart => ViewKind::Chart,
            FilmLayout::Why => ViewKind::Why,
            FilmLayout::Versus => ViewKind::Versus,
        };

        require!(
            view != ViewKind::Chart || (rules.is_none() && (seed, speed, start.unwrap_or(0)) == (None, None, 0)),
            "the chart layout shows no game, so it takes no --rules, --seed, --speed or --start"
        );
        let only_replays = is_duel || files.iter().all(|file| matches!(file, Some(Openable::Replay(_))));
        require!(!only_replays || seed.is_none(), "a replay has its own pieces: leave out --seed");
        require!(!is_duel || rules.is_none(), "a duel's replay has its own rules: leave out --rules");
        require!(view != ViewKind::Why || speed.is_none(), "the why layout shows one move, so it takes no --speed");
        let has_own_games =
            only_replays || view == ViewKind::Chart || (view == ViewKind::Wall && is_run && rules.is_none());

        let shot = Shot {
            seconds: seconds.or(Some(Self::USUAL_SECONDS)),
            speed,
            from: start,
            ..Shot::of(view, names.iter().cloned())
        };
        // Unless its speed is given, a duel is shown to its end.
        let shot = match view {
            ViewKind::Versus => Shot {
                until: speed.is_none().then_some(Happening::Death),
                seconds: seconds.or(Some(Self::DUEL_SECONDS)),
                ..shot
            },
            _ => shot,
        };
        let seed = seed.or_else(|| (!has_own_games).then(Seed::fresh));
        Ok(Script { title: title.unwrap_or_default(), rules, seed, shots: vec![shot], ..Script::default() })
    }
}
