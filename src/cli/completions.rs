use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Call, output::print};
use crate::base::Result;

#[derive(Args)]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // Straight to standard output, `generate` would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Call::command(), "tetrarium", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())
    }
}
