//! The move that the Design tab shows: the newest leader's, in a game of its own.

use crate::{
    base::{Result, Seed, Stop, require},
    diagram::Diagram,
    features::Afterstate,
    game::{Game, Move, Pose, Rules, Status},
    learn::Design,
    player::{PLAYERS, SavedPlayer},
    window::shell::LiveRun,
};

/// Before anyone has played, a good player stands in, and misplaces one piece in so many to leave something to sense.
const SLIP_EVERY: u64 = 7;
const OPENING: u64 = 11;

pub struct Sample {
    pub rules: Rules,
    pub game: Game,
    choice: Move,
    pub pose: Pose,
    pub afterstate: Afterstate,
    /// The step whose leader it is. 0 for the stand-in.
    pub step: u64,
    /// The leader with the design on view, or a blank network of that design.
    pub brain: Diagram,
    pub weights: usize,
}

impl Sample {
    /// The work that gives the move after `last`.
    pub fn after(last: Option<&Self>, run: &LiveRun, turn: u64) -> impl FnOnce(&Stop) -> Result<Self> + Send + use<> {
        let leader = run
            .record()
            .progress
            .leaders
            .all()
            .last()
            .map(|it| (it.step, it.judging.world.island, it.individual.player.clone()));
        let home = run.islands.iter().find(|island| leader.as_ref().is_some_and(|it| it.1 == island.id()));
        let (rules, design) = (home.unwrap_or(&run.islands[0]).played(), Design::of(&run.settings));
        let step = leader.as_ref().map_or(0, |it| it.0);
        let last = last
            .filter(|last| last.rules == rules && (last.step == 0) == (step == 0))
            .map(|last| (last.game, last.choice));
        move |_| {
            let width = rules.width.into();
            let own =
                leader.map(|(.., it)| design.as_ref().map_or(it.clone(), |design| design.fitted(&it, width, Seed(0))));
            let player = own
                .clone()
                .map_or_else(|| SavedPlayer::parse(&PLAYERS.built_in("dellacherie")?).map(|it| it.player), Ok)?;
            player.check(&rules)?;
            let mut thinker = player.thinker(&rules);
            let mut choose = |game: &Game| match game.moves(&rules) {
                moves if step == 0 && game.tally.pieces % SLIP_EVERY == 1 => {
                    moves[game.seed().child(game.tally.pieces).below(moves.len())]
                }
                _ => thinker.best(game).choice,
            };
            let going = |mut game: Game, choice: Move| {
                game.play(&rules, choice);
                let is_a_mess = step == 0 && 2 * game.well.top() > rules.height.into();
                (game.status == Status::Playing && !is_a_mess).then_some(game)
            };
            let game = last.and_then(|(game, choice)| going(game, choice)).unwrap_or_else(|| {
                (0..OPENING).fold(Game::new(&rules, Seed(turn)), |game, _| match game.status {
                    Status::Playing => going(game, choose(&game)).unwrap_or(game),
                    _ => game,
                })
            });
            require!(game.status == Status::Playing, "no piece fits into this well");
            let choice = choose(&game);
            let shown = own.or_else(|| design.map(|design| design.blank(width)));
            let brain = shown
                .as_ref()
                .and_then(|it| Some(it.as_inspectable()?.view(&rules, &game, choice)))
                .unwrap_or_default();
            let (pose, weights) = (choice.pose(&game), shown.map_or(0, |it| it.genes().len()));
            let afterstate = Afterstate::new(&rules, &game.well, pose);
            Ok(Self { rules: rules.clone(), game, choice, pose, afterstate, step, brain, weights })
        }
    }
}
