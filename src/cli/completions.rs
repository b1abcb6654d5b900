use clap::{Args, Command, CommandFactory, builder::PossibleValuesParser};
use clap_complete::Shell;

use super::{Call, list::CATALOGUES, output::print};
use crate::{
    base::{Result, files::Catalogue, names::Choice},
    film::FilmLayout,
    game::RULES,
    lab::{PRESETS, study::STUDIES},
    player::PLAYERS,
};

#[derive(Args)]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// The built-in names that an argument takes, beside files.
fn names(command: &str, argument: &str) -> Vec<&'static str> {
    let catalogues: &[&Catalogue] = match (command, argument) {
        ("show", "name") => &CATALOGUES,
        (_, "layout") => return FilmLayout::NAMES.into(),
        (_, "thing") => &[&PRESETS, &PLAYERS],
        (_, "preset") => &[&PRESETS],
        (_, "player" | "players" | "things" | "from") if command != "branch" && command != "report" => &[&PLAYERS],
        (_, "rules") => &[&RULES],
        (_, "study") => &[&STUDIES],
        _ => &[],
    };
    let mut names: Vec<_> = catalogues.iter().flat_map(|catalogue| catalogue.names()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let offer_names = |command: Command| {
            let name = command.get_name().to_owned();
            command.mut_args(|argument| match names(&name, argument.get_id().as_str()) {
                names if names.is_empty() => argument,
                names => argument.value_parser(PossibleValuesParser::new(names)),
            })
        };
        let mut call = Call::command().mut_subcommands(offer_names);
        // Straight to standard output, `generate` would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut call, "tetrarium", &mut script);
        let mut script = String::from_utf8_lossy(&script).into_owned();

        for command in call.get_subcommands() {
            for argument in command.get_arguments() {
                let names = names(command.get_name(), argument.get_id().as_str()).join(" ");
                match self.shell {
                    _ if names.is_empty() => {}
                    // The generator offers zsh either names or files, and fish no names but an option's.
                    Shell::Zsh => {
                        script = script.replace(&format!(":({names})"), &format!(":{{compadd {names}; _files}}"))
                    }
                    Shell::Fish if argument.is_positional() => {
                        script += &format!(
                            "complete -c tetrarium -n '__fish_seen_subcommand_from {}' -a '{names}'\n",
                            command.get_name()
                        );
                    }
                    Shell::Fish => script += &format!("complete -c tetrarium -l {} -F\n", argument.get_id()),
                    _ => {}
                }
            }
        }
        print(script.trim_end())
    }
}
