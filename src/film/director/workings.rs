//! How the champion picks a move: its landings, its senses and its scores, all in one position.

use super::{
    beat::{Part, Rank, shot},
    teller::Storyteller,
};
use crate::{
    base::{
        Error, Result,
        names::{self, Choice},
    },
    behaviour::HABITS,
    diagram::Diagram,
    features::KeyInput,
    game::{Game, Movement},
    play::Playback,
    player::{CellNetwork, KeyNetwork},
    scene::{Name, Target},
    view::{
        ViewKind,
        shot::{CHAMPION, CameraMove, Shot},
        teach::{Position, Sense, has_table, senses},
    },
};

/// "holes, bumpiness and 5 more".
fn listed(names: &[String]) -> String {
    match names {
        [first, second, _, _, ..] => format!("{first}, {second} and {} more things", names.len() - 2),
        _ => names::listed(names, "and"),
    }
}

impl Storyteller<'_> {
    /// What the champion senses, in a sentence, if that can be put in words.
    pub fn what_it_senses(&self) -> Option<String> {
        let player = &self.sampler.champion.player;
        // Those that habits are made of are the easiest to picture.
        let mut features = player.features().to_vec();
        features.sort_by_key(|feature| HABITS.iter().position(|habit| habit.feature == *feature).unwrap_or(usize::MAX));
        let features: Vec<String> = features.iter().map(|feature| feature.label()).collect();
        if player.downcast::<KeyNetwork>().is_some_and(|it| it.senses.contains(&KeyInput::Landing)) {
            Some("It senses where each key would land the piece.".into())
        } else if player.downcast::<CellNetwork>().is_some() {
            Some("It sees the cells of the well.".into())
        } else if has_table(&**player) {
            Some("It sees only the shape of the stack.".into())
        } else {
            (!features.is_empty()).then(|| format!("It senses {}.", listed(&features)))
        }
    }

    pub fn how_it_plays(&self) -> Option<String> {
        let choice = if self.sampler.rules.movement == Movement::Keys {
            "presses the best key"
        } else {
            "plays the best landing"
        };
        self.what_it_senses().map(|senses| format!("{senses} Then it {choice}."))
    }

    pub fn workings(&mut self) -> Result<()> {
        let (player, rules) = (self.sampler.champion.player.clone(), self.sampler.rules.clone());
        let game = self.sampler.new_seed();
        let position = match Position::clearest(&mut Playback::fresh(&rules, player.clone(), game), self.stop) {
            // A key presser has no landings, and under some rules no piece fits at all.
            Err(Error::Input(_)) => return Ok(()),
            position => position?,
        };
        let from = Some(position.game.tally.pieces);
        let of_it = |view, seconds| Shot { game: Some(game), from, ..shot(view, &[CHAMPION], seconds) };

        let landings = of_it(ViewKind::Landings, 4.5).saying("For each piece, a player tries every landing.", "");
        self.add(Part::Workings, Rank::Landings, landings.spoken("A player tries every landing."));
        let senses = senses(&position);
        if let Some(Sense { label: first, .. }) = senses.iter().find(|it| !it.cells.is_empty()).or(senses.first()) {
            let heading = match senses.len() {
                1 => format!("It senses one thing: {first}."),
                count => format!("It senses {count} things, such as {first}."),
            };
            let sensing = of_it(ViewKind::Senses, 7.5).saying(heading, "Each is a number, measured for every landing.");
            self.add(Part::Workings, Rank::Senses, sensing);
        }
        let start = Game::new(&rules, game);
        let mut view = player.view(&rules, &start, player.choose(&rules, &start));
        let has_network = view.graph_mut().is_some();
        let scorer = if has_network {
            "A network"
        } else if has_table(&*player) {
            "A table"
        } else {
            "It"
        };
        let heading = format!("{scorer} scores each landing. The best is played.");
        let scores = of_it(ViewKind::Scores, 7.0).saying(heading, self.what_it_senses().unwrap_or_default());
        self.add(Part::Workings, Rank::Scores, scores);

        if has_network || matches!(view, Diagram::Bars(_)) {
            // From the well to its network, and back to both.
            let camera = vec![
                CameraMove { seconds: 0.0, ..CameraMove::to(Target(Name::Well(0)), 0.0) },
                CameraMove { zoom: Some(1.0), ..CameraMove::to(Target(Name::Diagram), 1.5) },
                CameraMove::to(Target::ALL, 4.0),
            ];
            let inside = Shot { camera, speed: Some(0.7), ..shot(ViewKind::Network, &[CHAMPION], 7.0) };
            let inside =
                inside.saying("That is all there is inside the champion.", "The same few sums pick every move.");
            self.add_play(Part::Review, Rank::Interlude, inside)?;
        }
        if !senses.is_empty() && position.candidates.len() > 1 {
            let why = Shot { game: Some(self.sampler.new_seed()), ..shot(ViewKind::Why, &[CHAMPION], 8.0) };
            let why = why.saying(
                "Why this move, and not that one?",
                "Each bar is one sense's share of the gap between their scores.",
            );
            self.add(Part::Review, Rank::Deeper, why);
        }
        Ok(())
    }
}
