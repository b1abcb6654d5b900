//! Relatives that get the same pieces mostly make the same moves. Until they part, they share one game and its features.

use std::sync::OnceLock;

use fearless_simd::Level;
use rayon::Scope;

use super::{FeatureNetwork, Player, greedy::VectorThinker};
use crate::{
    base::Stop,
    dispatch,
    features::MOST_READ,
    game::{Cap, Game, Move, Movement, Overflow, Rules},
};

/// Networks that differ only in their weights.
pub struct Relatives<'a> {
    networks: Vec<&'a FeatureNetwork>,
    rules: &'a Rules,
}

/// One game of each of them.
struct SharedGame<'a> {
    relatives: &'a Relatives<'a>,
    cap: Cap,
    stop: &'a Stop,
    ends: Vec<OnceLock<Game>>,
}

impl<'a> Relatives<'a> {
    /// `None` unless they are such networks, and all of a piece's moves are read at once.
    pub fn new(players: impl Iterator<Item = &'a dyn Player>, rules: &'a Rules) -> Option<Self> {
        let networks: Vec<&FeatureNetwork> = players.map(|player| player.downcast()).collect::<Option<_>>()?;
        let first = networks.first()?;
        let are_alike =
            networks.iter().all(|it| it.inputs == first.inputs && it.network.sizes() == first.network.sizes());
        let only_drops = rules.movement == Movement::Drop && rules.overflow != Overflow::Discard && !rules.hold;
        let are_few =
            (0..rules.pieces.len() as u8).all(|piece| super::greedy::lanes(&rules.piece(piece).batches) <= MOST_READ);
        (are_alike && only_drops && are_few).then_some(Self { networks, rules })
    }

    /// How the game ends for each of them, just as if it had played alone.
    pub fn play(&self, start: Game, cap: Cap, stop: &Stop) -> Vec<Game> {
        let shared = SharedGame { relatives: self, cap, stop, ends: vec![OnceLock::new(); self.networks.len()] };
        rayon::scope(|scope| shared.follow(scope, (0..self.networks.len()).collect(), start));
        shared.ends.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}

impl SharedGame<'_> {
    /// Plays on with `members`. Those who make another move than the first go on in a job of their own.
    fn follow<'s>(&'s self, scope: &Scope<'s>, mut members: Vec<usize>, mut game: Game) {
        let Relatives { networks, rules } = self.relatives;
        let mut choices: Vec<(Move, usize)> = Vec::new();
        if members.len() > 1 {
            dispatch!(Level::new(), simd => {
                let mut thinker = VectorThinker::new(simd, networks[members[0]], rules);
                while members.len() > 1 && !self.cap.ends(&game) && !self.stop.requested() {
                    thinker.read_drops(&game);
                    let kept = thinker.choice_of(networks[members[0]], &game);
                    let mut staying = 1;
                    for place in 1..members.len() {
                        let choice = thinker.choice_of(networks[members[place]], &game);
                        if choice == kept {
                            members[staying] = members[place];
                            staying += 1;
                        } else {
                            choices.push((choice, members[place]));
                        }
                    }
                    members.truncate(staying);
                    if !choices.is_empty() {
                        self.part(scope, &mut choices, &game);
                    }
                    game.play(rules, kept);
                }
            });
        }
        // This does nothing if the game has ended.
        (networks[members[0]] as &dyn Player).play(rules, &mut game, self.cap, self.stop);
        self.stop.advance(members.len() as u64);
        members.into_iter().for_each(|member| _ = self.ends[member].set(game));
    }

    #[cold]
    fn part<'s>(&'s self, scope: &Scope<'s>, choices: &mut Vec<(Move, usize)>, game: &Game) {
        while let Some(&(choice, _)) = choices.first() {
            let members = choices.extract_if(.., |(other, _)| *other == choice).map(|(_, member)| member).collect();
            let mut game = *game;
            game.play(self.relatives.rules, choice);
            scope.spawn(move |scope| self.follow(scope, members, game));
        }
    }
}
