//! A program that the user names, to be started with no shell.

use super::{Error, Result};

/// The program and its arguments, parted and quoted as in a shell.
pub fn words(command: &str) -> Result<Vec<String>> {
    // On Windows a backslash parts folders, and escapes nothing.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
    shlex::split(&command).ok_or_else(|| Error::input("the command has an unclosed quote"))
}
