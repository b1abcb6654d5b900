//! `ahead:PLAYER`.

use crate::{
    base::{Seed, files::Source},
    game::{Game, Rules},
    lab::find_player,
    player::{Candidate, Player},
    testing::rules,
};

fn dealing(sequence: &str, previews: u8) -> Rules {
    let rules = rules("classic-10").with_sequence(&Source::new("pieces", sequence)).unwrap();
    rules.edited(|book| book.previews = previews).unwrap()
}

fn weighed(player: &dyn Player, rules: &Rules) -> Vec<Candidate> {
    player.explain(rules, &Game::new(rules, Seed(0)))
}

#[test]
fn it_uses_the_previews_and_nothing_beyond_them() {
    let [one, two] = ["ahead:dellacherie", "AHEAD2:dellacherie"].map(|name| find_player(name).unwrap().player);
    assert_eq!(weighed(&*one, &dealing("OSI", 0)), weighed(&*one, &dealing("OIS", 0)));
    assert_ne!(weighed(&*one, &dealing("OSI", 1)), weighed(&*one, &dealing("OIS", 1)));
    assert_eq!(weighed(&*two, &dealing("OOI", 1)), weighed(&*two, &dealing("OOS", 1)));
    assert_ne!(weighed(&*two, &dealing("OOI", 2)), weighed(&*two, &dealing("OOS", 2)));
}

#[test]
fn an_unknown_piece_counts_as_the_mean_of_the_known_ones() {
    let player = find_player("ahead:dellacherie").unwrap().player;
    let known = "IOTSZJL".chars().map(|next| weighed(&*player, &dealing(&format!("T{next}"), 1)));
    let (known, unknown): (Vec<_>, _) = (known.collect(), weighed(&*player, &dealing("TT", 0)));
    assert_eq!(unknown.len(), 34);
    for (index, candidate) in unknown.iter().enumerate() {
        let mean = known.iter().map(|candidates| candidates[index].value).sum::<f32>() / 7.0;
        assert!((candidate.value - mean).abs() < 1e-3);
    }
}
