//! Which beats a film has time for, how long each lasts, and how each leads into the next.

use super::beat::{Beat, Part, Rank};
use crate::{
    scene::{Name, Target},
    view::{
        ViewKind,
        shot::{Entrance, Flow, NORMAL_PACE, Shot},
    },
};

/// Of the film, the least that is good play.
const PLAY_SHARE: f64 = 0.26;
/// A shot that explains may last this many times its usual length. Good play takes up any time beyond that.
const SLOWEST: f64 = 1.3;
/// In seconds. A film too short for its essential shots to have this much each leaves out the early ones.
const SHORTEST_SHOT: f64 = 1.0;
/// Besides its hook and its ending, a short has this many shots.
const SHOTS_OF_AN_IDEA: usize = 2;

/// The beats of a short: the learner's own idea, or else a birth and what came of it, or else how a move is picked.
pub(super) fn one_idea(mut beats: Vec<Beat>) -> Vec<Beat> {
    let ideas: [&[Rank]; 3] =
        [&[Rank::Speciality], &[Rank::FirstDiscovery, Rank::Birth], &[Rank::Scores, Rank::Landings]];
    let idea = ideas.into_iter().find(|ranks| beats.iter().any(|beat| beat.rank == ranks[0])).unwrap_or_default();
    let mut left = SHOTS_OF_AN_IDEA;
    beats.retain(|beat| {
        let is_told = idea.contains(&beat.rank) && left > 0;
        left -= usize::from(is_told);
        is_told || matches!(beat.part, Part::Hook | Part::Ending)
    });
    beats
}

/// The shots of a film that lasts `limit` seconds if `is_exact`, and otherwise as long as its story needs up to that.
pub(super) fn fitted(mut beats: Vec<Beat>, limit: f64, is_exact: bool) -> Vec<Shot> {
    let mut kept = vec![false; beats.len()];
    let mut by_rank: Vec<usize> = (0..beats.len()).collect();
    by_rank.sort_by_key(|index| beats[*index].rank);
    for index in by_rank {
        let rank = beats[index].rank;
        kept[index] = true;
        let length = if rank <= Rank::Ancestors { Beat::least_seconds } else { Beat::usual_seconds };
        let needed = seconds_needed(beats.iter().zip(&kept).filter(|(_, kept)| **kept).map(|(beat, _)| beat), length);
        kept[index] = rank == Rank::Essential || (needed <= limit && (is_exact || rank < Rank::Deeper));
    }
    let mut kept = kept.into_iter();
    beats.retain(|_| kept.next() == Some(true));
    let seconds = if is_exact { limit } else { seconds_needed(beats.iter(), Beat::usual_seconds).ceil().min(limit) };
    beats.sort_by_key(|beat| beat.part);
    beats.drain(..beats.len().saturating_sub(((seconds / SHORTEST_SHOT) as usize).max(1)));
    set_lengths(&mut beats, seconds);
    in_order(beats)
}

/// The length of a film of these beats, with its share of good play.
fn seconds_needed<'a>(beats: impl Iterator<Item = &'a Beat>, length: fn(&Beat) -> f64) -> f64 {
    let (play, rest): (Vec<&Beat>, Vec<&Beat>) = beats.partition(|beat| beat.good_until.is_some());
    let [play, rest] = [play, rest].map(|beats| beats.into_iter().map(length).sum::<f64>());
    (play + rest).max(rest / (1.0 - PLAY_SHARE))
}

/// A length for each of `beats`, so that they come to `total`. None is under its least, if that can be.
fn share_out(beats: &[&Beat], total: f64) -> Vec<f64> {
    let [least, usual] =
        [Beat::least_seconds, Beat::usual_seconds].map(|length| beats.iter().map(|it| length(it)).sum::<f64>());
    let own = |beat: &&Beat| match total {
        _ if total >= usual => beat.usual_seconds() * total / usual,
        _ if total <= least => beat.least_seconds() * total / least,
        _ => emath::remap(total, least..=usual, beat.least_seconds()..=beat.usual_seconds()),
    };
    beats.iter().map(own).collect()
}

fn set_lengths(beats: &mut [Beat], seconds: f64) {
    let all: Vec<&Beat> = beats.iter().collect();
    let (play, rest): (Vec<&Beat>, Vec<&Beat>) = all.iter().partition(|beat| beat.good_until.is_some());
    let even = share_out(&all, seconds).into_iter().zip(&all).filter(|(_, beat)| beat.good_until.is_none());
    let slowest = SLOWEST * rest.iter().map(|beat| beat.usual_seconds()).sum::<f64>();
    let explaining = even.map(|(length, _)| length).sum::<f64>().min(slowest).min((1.0 - PLAY_SHARE) * seconds);
    let mut lengths = [share_out(&rest, explaining), share_out(&play, seconds - explaining)].map(Vec::into_iter);

    let mut left = seconds;
    let last = beats.len() - 1;
    for (index, Beat { shot, good_until, .. }) in beats.iter_mut().enumerate() {
        let length = lengths[usize::from(good_until.is_some())].next().unwrap_or(0.0);
        let length = if index < last { (length * 100.0).round() / 100.0 } else { (left * 1e6).round() / 1e6 }.max(1e-6);
        shot.set_seconds(length);
        left -= length;
        good_until.iter().for_each(|until| keep_alive(shot, *until, length));
    }
}

/// Starts a shot of good play earlier, or else slows it, so that it ends by the piece `until`.
fn keep_alive(shot: &mut Shot, until: u64, seconds: f64) {
    let pieces = (shot.pieces_a_second() * seconds).ceil() as u64;
    if shot.slow.is_none() {
        shot.from = shot.from.map(|from| from.min(until.saturating_sub(pieces)));
    }
    let fastest = until.saturating_sub(shot.from.unwrap_or(0)) as f64 / seconds / NORMAL_PACE;
    shot.speed = shot.speed.map(|speed| speed.min((fastest * 100.0).floor() / 100.0).max(0.01));
}

/// The shots in the order of the film, each flowing from the one before where they share a shape.
pub(super) fn in_order(mut beats: Vec<Beat>) -> Vec<Shot> {
    beats.sort_by_key(|beat| beat.part);
    let mut shots: Vec<Shot> = beats.into_iter().map(|beat| beat.shot).collect();
    for index in 1..shots.len() {
        if let Some((from, into)) = shared_shape(&shots[index - 1], &shots[index]) {
            shots[index].flow = Some(Flow { from: Target(from), into: Target(into) });
            shots[index].transition = Entrance::Cut;
        }
    }
    shots[0].transition = Entrance::Cut;
    shots
}

fn shared_shape(before: &Shot, after: &Shot) -> Option<(Name, Name)> {
    use Name::{Face, Well};
    use ViewKind as View;
    let same_child = before.of.get(1) == after.of.get(1);
    match (before.view, after.view) {
        (View::Well, View::Population) if !after.camera.is_empty() => Some((Face(0), Face(0))),
        (
            View::Well | View::Population | View::Landings | View::Senses,
            View::Landings | View::Senses | View::Scores,
        ) => Some((Well(0), Well(0))),
        (View::Birth, View::Moves) if same_child => Some((Face(1), Face(1))),
        (View::Moves, View::Race) if same_child => Some((Well(1), Well(1))),
        (View::Ancestors, View::Well) => Some((Face(before.of.len() - 1), Face(0))),
        _ => None,
    }
}
