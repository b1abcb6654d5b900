use std::io;

use clap::Args;

use crate::{
    base::{Result, files},
    bot,
    game::Rules,
    lab::find_player,
};

#[derive(Args)]
pub struct Bot {
    /// A built-in player, a file, a run folder, or FOLDER@STEP:RANK
    player: String,
    /// The rules to think by [default: the player's own if the protocol can carry them, else guideline]
    #[arg(long)]
    rules: Option<String>,
}

impl Bot {
    pub fn run(self) -> Result<()> {
        let saved = find_player(&self.player)?;
        let rules = match &self.rules {
            None if bot::check_moves(&saved.rules).is_ok() => saved.rules,
            name => Rules::find(name.as_deref().unwrap_or("rules/guideline"))?,
        };
        saved.player.check(&rules).map_err(|error| error.at(&self.player))?;
        let name = files::short_name(self.player.as_ref());
        bot::serve(&name, &*saved.player, &rules, io::stdin().lock(), io::stdout().lock())
    }
}
