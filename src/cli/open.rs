use clap::Args;

use super::{
    options::{RulesOptions, StartOptions, TrainingOptions},
    output::tell,
};
use crate::{
    base::{Error, Result, Seed},
    lab::{Openable, Run},
    require,
    window::{self, App, Places},
};

#[derive(Args, Default)]
pub struct Open {
    /// A preset, run or study folder, player, replay, duel, rules file, lesson, challenge, script or tbp:COMMAND [default: quickstart]
    thing: Option<String>,
    /// night, paper, colour-blind, or a theme's file [default: the one last chosen in the window]
    #[arg(long)]
    theme: Option<String>,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    training: TrainingOptions,
    #[command(flatten)]
    rules: RulesOptions,
}

impl Open {
    pub fn run(self) -> Result<()> {
        let Self { thing: name, theme, start, training, rules } = self;
        let thing = Openable::find(name.as_deref().unwrap_or("presets/quickstart"))?;
        let thing = match thing {
            _ if rules == RulesOptions::default() => thing,
            Openable::Player(mut saved) => {
                saved.rules = rules.player(name.as_deref().unwrap_or_default())?.rules;
                Openable::Player(saved)
            }
            _ => {
                return Err(Error::input(
                    "--rules, --width, --height and --previews are for a player; a preset takes --set rules=NAME",
                ));
            }
        };
        let limited = training.steps.is_some() || training.time.is_some();
        let for_a_new_run = start.out.is_some() || !start.from.is_empty();
        let mut app = App::new(Places::of_user()?);
        theme.iter().try_for_each(|name| app.use_theme(name))?;
        match thing {
            Openable::Preset(experiment) => {
                let experiment = start.prepare(experiment, &training)?;
                window::require_display()?;
                if name.is_none() && !limited && !for_a_new_run && start.seed.is_none() && training.set.is_empty() {
                    app.start_default_run(experiment)?;
                } else {
                    app.start_run(experiment, start.out)?;
                }
            }
            Openable::Run(folder) => {
                require!(
                    !for_a_new_run && start.seed.is_none(),
                    "--out, --seed and --from are for a new run, and this one exists"
                );
                window::require_display()?;
                let mut run = Run::open(&folder)?;
                training.change(&mut run)?;
                app.adopt(run)?;
            }
            Openable::Lesson(mut lesson) if !limited && start.from.is_empty() => {
                lesson.experiment = start.prepare(lesson.experiment, &training)?;
                window::require_display()?;
                app.start_lesson(*lesson, start.out)?;
            }
            other => {
                require!(
                    !for_a_new_run && !limited && training.set.is_empty(),
                    "of the options, only --seed and a player's rules apply to something that does not train"
                );
                require!(
                    start.seed.is_none() || matches!(other, Openable::Player(_)),
                    "--seed picks the pieces of a new game or run, and this opens neither"
                );
                window::require_display()?;
                app.open(other, name.unwrap_or_default().as_ref(), start.seed.map_or_else(Seed::fresh, Seed))?;
            }
        }
        if limited {
            app.train_for(training.steps, training.time);
        }
        if let Some(folder) = window::run(app)? {
            tell(format_args!("the run is saved in {}", folder.display()));
        }
        Ok(())
    }
}
