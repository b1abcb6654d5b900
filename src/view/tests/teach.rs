//! The views that teach show what the players really do.

use super::*;
use crate::{
    base::numbers::measure,
    features::{Afterstate, Feature},
    lab::find_player,
    play::Playback,
    scene::{Name, Scene},
    view::teach::Position,
};

/// The last frame of a shot of seven seconds, and its texts.
fn ending(run: &str, shot: Shot) -> (Scene, Vec<String>) {
    let mut reel = reel(run, Shot { seconds: Some(7.0), ..shot }).unwrap();
    let scene = reel.frame(6.99, WIDE, &Stop::default()).unwrap().scene;
    let texts = scene.texts().into_iter().map(|written| written.text).collect();
    (scene, texts)
}

#[test]
fn the_landings_senses_and_scores_are_those_of_the_real_position() {
    let saved = find_player("dellacherie").unwrap();
    let mut playback = Playback::fresh(&saved.rules, saved.player.clone(), Seed(4));
    let Position { rules, game, example, .. } = Position::clearest(&mut playback, &Stop::default()).unwrap();
    let of_it = |view| ending("", Shot { game: Some(Seed(4)), ..shot(view, &["dellacherie"]) });

    let moves = game.moves(&rules).len();
    let (scene, texts) = of_it(ViewKind::Landings);
    assert!(texts.contains(&format!("{moves} landings")), "{texts:?}");
    assert!(scene.find(Name::Well(moves - 1)).is_some() && scene.find(Name::Well(moves)).is_none());

    let holes = Afterstate::new(&rules, &game.well, example.choice.pose(&game)).value(Feature::Holes, 0);
    let (_, texts) = of_it(ViewKind::Senses);
    assert!(holes > 0.0 && texts.windows(2).any(|pair| pair == [holes.to_string(), "holes".into()]), "{texts:?}");

    let best = saved.player.thinker(&rules).best(&game).value;
    let (_, texts) = of_it(ViewKind::Scores);
    assert!(texts.windows(2).any(|pair| pair == ["best: played".into(), measure(best.into())]), "{texts:?}");
}

#[test]
fn a_birth_rings_the_weights_that_changed() {
    let (mut run, snapshots, desk) = train(shrunken("quickstart"), "mutation_rate=0.1", 2);
    run.save().unwrap();
    let node =
        *run.lineage().tree.generation(2).unwrap().nodes.iter().find(|it| !it.survivor && it.changed > 0).unwrap();
    let ranks = [node.parent.unwrap(), node.rank];
    let names = [0, 1].map(|who| format!("@{}:{}", who + 1, ranks[who] + 1));
    let (scene, texts) = ending(desk.path().to_str().unwrap(), Shot::of(ViewKind::Birth, names));
    let [old, new] = [0, 1].map(|who| snapshots[who].individuals[ranks[who] as usize].player.genes());
    assert!((0..old.len()).all(|gene| scene.find(Name::Edge { gene }).is_some() == (old[gene] != new[gene])));
    assert!(texts.contains(&format!("{} of 55 weights changed", node.changed)), "{texts:?}");
}

#[test]
fn a_view_that_cannot_teach_its_subject_says_why() {
    for (view, of, cause) in [
        (ViewKind::Senses, &["random"][..], "senses no features"),
        (ViewKind::Keys, &["dt10"], "presses keys"),
        (ViewKind::Table, &["dt10"], "have a table"),
        (ViewKind::Growth, &["dt10", "dt20"], "two NEAT players"),
        (ViewKind::Birth, &["dt10"], "two players"),
        (ViewKind::Moves, &["dt10", "dt10"], "no habit"),
        (ViewKind::Population, &["dt10"], "one player of a run"),
    ] {
        let error = reel("", shot(view, of)).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
