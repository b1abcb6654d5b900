//! How much work a player's games are. It is counted and never timed, so a run has one film on any machine.

use crate::{
    game::{Movement, Rules},
    player::{Beam, LookAhead, Player, deep::StateValues, duelist::Duelist, maxout::Maxout, table::TablePlayer},
};

/// Roughly the work of placing one piece, where that of a small network with no search is 1.
pub(super) fn effort(player: &dyn Player, rules: &Rules) -> u64 {
    /// Each piece of look-ahead tries every move of every piece that might come.
    const PER_PIECE_AHEAD: u64 = 200;
    const BYTES_OF_A_SMALL_NETWORK: u64 = 1_000;

    if let Some(LookAhead { pieces, player }) = player.downcast() {
        return effort(&**player, rules).saturating_mul(PER_PIECE_AHEAD.saturating_pow((*pieces).into()));
    }
    let beam =
        player.downcast::<Duelist>().map(|it| it.search).or(player.downcast::<StateValues>().map(|it| it.search));
    let Beam { depth, width } = beam.or(player.downcast::<Maxout>().map(|it| it.search)).unwrap_or(Beam::NONE);
    let positions = 1 + u64::from(depth.saturating_sub(1)) * width as u64;
    // A table is looked up, however large it is.
    let bytes = if player.downcast::<TablePlayer>().is_some() { 0 } else { player.bytes() as u64 };
    let moves = if rules.movement == Movement::Drop { 1 } else { 5 };
    (1 + bytes / BYTES_OF_A_SMALL_NETWORK) * positions * moves
}
