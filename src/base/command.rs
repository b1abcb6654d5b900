//! A program that the user names, to be started with no shell.

use super::{Error, Result};

/// The program and its arguments, parted and quoted as in a shell.
pub fn words(command: &str) -> Result<Vec<String>> {
    // On Windows a backslash parts folders, and escapes nothing. A NUL, which no command can hold, keeps its place.
    let command = if cfg!(windows) { command.replace('\\', "\0") } else { command.into() };
    let words = shlex::split(&command).ok_or_else(|| Error::input("the command has an unclosed quote"))?;
    Ok(words.into_iter().map(|word| if cfg!(windows) { word.replace('\0', "\\") } else { word }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_escapes_nothing_on_windows() {
        let wanted = [r"C:\My bots\bot.exe", if cfg!(windows) { r"\\host\book" } else { r"\hostbook" }];
        assert_eq!(words(r#""C:\My bots\bot.exe" \\host\book"#).unwrap(), wanted);
    }
}
