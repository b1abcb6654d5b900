use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};

use super::{
    options::RulesOptions,
    output::{print, tell},
};
use crate::{
    base::{Error, Result, files::Source, names::Choice, numbers::measure},
    features::{Afterstate, Feature},
    game::{Game, Move, Randomizer, RuleBook, Rules, Status, Well, fumen},
    player::{Candidate, Player, SavedPlayer, first_best},
    require,
};

#[derive(Args)]
pub struct Moves {
    /// A built-in player, a file, a run folder, or FOLDER@STEP:RANK
    player: String,
    /// A fumen, or a file with one or with the occupied rows, top first: `.` for empty, `#` or a letter for filled
    #[arg(long, value_name = "FILE|FUMEN")]
    board: PathBuf,
    /// The page of a fumen [default: the first that is not blank]
    #[arg(long, value_name = "N")]
    page: Option<usize>,
    /// The letter of the piece to place [default: the fumen's]
    #[arg(long, value_name = "LETTER")]
    piece: Option<char>,
    /// The letters of the pieces on view after it
    #[arg(long, value_name = "LETTERS")]
    next: Option<String>,
    #[command(flatten)]
    rules: RulesOptions,
    /// Print one JSON object, with every feature of every move
    #[arg(long)]
    json: bool,
}

impl Moves {
    pub fn run(self) -> Result<()> {
        let SavedPlayer { rules, player, .. } = self.rules.player(&self.player)?;
        let rules = self.known_rules(rules, &*player)?;
        let (well, own_piece) = self.position(&rules)?;
        let piece = self.piece.or(own_piece).ok_or_else(|| Error::input("say which piece to place, with --piece"))?;
        let mut game = Game::posed(&rules, well, rules.piece_lettered(piece)?);
        // The question is about this piece, so a player that must have a hold finds the same piece in it.
        game.held = rules.hold.then_some(game.piece());
        let next: String = game.previews(&rules).map(|piece| rules.piece(piece).letter).collect();
        let candidates = if game.status == Status::Playing { player.explain(&rules, &game) } else { Vec::new() };
        player.fault()?;
        player.forfeits().map_or(Ok(()), |forfeit| Err(Error::Failure(forfeit)))?;
        if self.json {
            let moves: Vec<_> = candidates.iter().map(|candidate| as_json(&rules, &game, candidate)).collect();
            return print(json!({ "moves": moves, "next": next }));
        }
        if self.next.is_none() && !next.is_empty() {
            tell(format_args!("this player needs previews, so it was shown {next}; give others with --next"));
        }
        if candidates.is_empty() {
            return print("no move is offered: the game is over");
        }
        let best = first_best(candidates.iter().copied()).choice;
        for Candidate { choice, value } in candidates {
            let what = match choice {
                Move::Press(key) => format!("{:<14}", key.name()),
                Move::Place(placement) => {
                    let pose = placement.pose;
                    let lines = Afterstate::new(&rules, &well, placement.pose).landing.lines;
                    format!("rotation {}  column {:>2}  row {:>2}  lines {lines}", pose.rotation, pose.column, pose.row)
                }
            };
            print(format_args!(
                "{what}  value {:>10}{}",
                measure(value.into()),
                if choice == best { "  best" } else { "" }
            ))?;
        }
        Ok(())
    }

    /// The well, and the piece on a fumen's page if it has one.
    fn position(&self, rules: &Rules) -> Result<(Well, Option<char>)> {
        let typed = self.board.to_string_lossy();
        let is_typed = fumen::is_fumen(&typed) && !self.board.is_file();
        let source = if is_typed { Source::new("--board", &typed) } else { Source::read(&self.board)? };
        if !fumen::is_fumen(&source.text) {
            require!(self.page.is_none(), "--page is for a fumen, and {} is a plain board", source.name);
            return Ok((rules.empty_well().with_board(&source)?, None));
        }
        let pages = fumen::decode(&source.text).map_err(|error| error.at(&source.name))?;
        let number = self.page.unwrap_or(fumen::positions(&pages)[0] + 1);
        require!((1..=pages.len()).contains(&number), "the fumen has pages 1 to {}, not {number}", pages.len());
        if self.page.is_none() && pages.len() > 1 {
            tell(format_args!("this is page {number} of {}; --page picks another", pages.len()));
        }
        let page = &pages[number - 1];
        Ok((page.well(rules).map_err(|error| error.at(&source.name))?, page.letter()))
    }

    /// The rules without the pieces that were not given, as far as the player can do without them.
    fn known_rules(&self, mut rules: Rules, player: &dyn Player) -> Result<Rules> {
        let next = self.next.as_deref().unwrap_or_default();
        let count = rules.pieces_lettered(next)?.len();
        if let Some(previews) = self.rules.previews {
            require!(usize::from(previews) == count, "--previews {previews} needs as many letters in --next");
        }
        let no_hold: fn(&mut RuleBook) = |book| book.hold = false;
        for edit in [no_hold, |book| book.previews = 0] {
            let simpler = rules.edited(edit)?;
            if player.check(&simpler).is_ok() {
                rules = simpler;
            }
        }
        if count > 0 {
            rules = rules.edited(|book| {
                book.previews = count.try_into().unwrap_or(u8::MAX);
                book.randomizer = Randomizer::Sequence;
                book.sequence = next.into();
            })?;
        }
        Ok(rules)
    }
}

fn as_json(rules: &Rules, game: &Game, Candidate { choice, value }: &Candidate) -> Value {
    let pose = match choice {
        Move::Press(key) => return json!({ "key": key, "value": value }),
        Move::Place(placement) => placement.pose,
    };
    let afterstate = Afterstate::new(rules, &game.well, pose);
    let number = |value: f32| if value.fract() == 0.0 { json!(value as i64) } else { json!(value) };
    let feature = |&feature: &Feature| {
        let values: Vec<_> = afterstate.values(feature).map(number).collect();
        (feature.name().into(), if let [single] = &values[..] { single.clone() } else { values.into() })
    };
    json!({
        "rotation": pose.rotation,
        "column": pose.column,
        "row": pose.row,
        "lines": afterstate.landing.lines,
        "value": value,
        "features": Feature::ALL.iter().map(feature).collect::<Map<_, _>>(),
    })
}
