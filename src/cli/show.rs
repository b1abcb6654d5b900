use clap::Args;

use super::{
    list::CATALOGUES,
    output::{print, tell},
};
use crate::base::{Result, names};

#[derive(Args)]
pub struct Show {
    /// A name from `list`. Where two share one, say which: rules/NAME, players/NAME
    name: String,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let mut found = CATALOGUES.iter().filter_map(|catalogue| {
            Some((catalogue.prefix(), catalogue.prefixed(&self.name).or_else(|| catalogue.built_in(&self.name).ok())?))
        });
        let Some((_, source)) = found.next() else {
            let known: Vec<_> = CATALOGUES.iter().flat_map(|catalogue| catalogue.names()).collect();
            return Err(names::unknown("built-in", &self.name, &known));
        };
        for (key, other) in found {
            tell(format_args!("there is also `tetrarium show {key}/{}`", other.name));
        }
        print(source.text.trim_end())
    }
}
