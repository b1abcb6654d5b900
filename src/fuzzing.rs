//! What `cargo fuzz` calls: each of our own parsers, and a little use of whatever it accepts.

use crate::{
    base::{Result, Seed, files::Source},
    bot,
    film::Script,
    game::{DuelReplay, Game, Move, Replay, Rules, fumen},
    lab::{Assignment, Experiment, Lesson, study::Study},
    play::{DuelPlayback, Playback},
    player::{PLAYERS, SavedPlayer},
    scene::{Rect, Scene, stage::Stage, vec2},
    view::versus::DuelScene,
};

fn room() -> Rect {
    Rect::from_min_size(Default::default(), vec2(900.0, 500.0))
}

fn watch(mut playback: Playback) {
    playback.advance(200.0, None);
    Stage::of(&playback).draw(&mut Scene::default(), room());
}

fn random_player() -> Result<SavedPlayer> {
    SavedPlayer::parse(&PLAYERS.built_in("random")?)
}

/// Any file in RON. Its fields say which kind.
pub fn files(text: &str) -> Result<()> {
    let source = Source::new("fuzzed", text);
    let fields = source.fields();
    let has = |name: &str| fields.iter().any(|field| field == name);
    if has("question") {
        Lesson::parse(&source)?;
    } else if has("shots") {
        source.parse::<Script>()?.check()?;
    } else if has("preset") {
        Study::parse(&source, "".as_ref())?;
    } else if has("player") {
        let saved = SavedPlayer::parse(&source)?;
        watch(Playback::fresh(&saved.rules, saved.player, Seed(0)));
    } else if has("moves") {
        watch(Playback::of_replay(source.parse::<Replay>()?));
    } else if has("sides") {
        let mut duel = DuelPlayback::of_replay(&source.parse::<DuelReplay>()?)?;
        duel.tick = duel.duel().now as f64;
        DuelScene::of(&duel).draw(&mut Scene::default(), room());
    } else if has("learner") {
        Experiment::parse(&source)?.check()?;
    } else {
        watch(Playback::fresh(&source.parse()?, random_player()?.player, Seed(0)));
    }
    Ok(())
}

pub fn fumen(text: &str) -> Result<()> {
    let pages = fumen::decode(text)?;
    fumen::decode(&fumen::encode(&pages)).expect("what was written can be read");
    if let Some(playback) = Playback::of_fumen(&pages)? {
        watch(playback);
    }
    Ok(())
}

/// What is typed or piped in. The first letter says whether it is a board, a sequence, a move, a setting or a frontend.
pub fn typed(text: &str) -> Result<()> {
    let Some((kind, text)) = text.split_at_checked(1) else { return Ok(()) };
    let source = Source::new("fuzzed", text);
    let rules = Rules::find("rules/guideline")?;
    match kind {
        "b" => watch(Playback::new(
            rules.clone(),
            Some(random_player()?.player),
            Game::posed(&rules, rules.empty_well().with_board(&source)?, 0),
        )),
        "q" => drop(rules.with_sequence(&source)?),
        "m" => drop(text.parse::<Move>()?),
        "s" => {
            let assignment: Assignment = text.parse()?;
            Experiment::find("presets/quickstart")?.assign(&[assignment], "".as_ref())?;
        }
        _ => bot::serve("fuzzed", &*random_player()?.player, &rules, text.as_bytes(), std::io::sink())?,
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    /// `tests/data/fuzz` has inputs to start a fuzzer from, and those that once made it panic.
    #[test]
    fn no_kept_input_panics_and_some_of_each_kind_are_accepted() {
        for (kind, read) in [("files", super::files as fn(&str) -> _), ("fumen", super::fumen), ("typed", super::typed)]
        {
            let inputs =
                crate::testing::contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/fuzz").join(kind));
            let accepted = inputs.iter().filter(|(_, bytes)| read(str::from_utf8(bytes).unwrap()).is_ok()).count();
            assert!(accepted > 0, "{kind}");
        }
    }
}
