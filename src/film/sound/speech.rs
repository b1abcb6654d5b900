//! Voices from the user's speech program, which reads text on standard input and writes WAV to standard output.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    process::{Child, Command, ExitStatus},
    str::FromStr,
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::{Clip, Narration};
use crate::{
    base::{Error, Result, Stop, command},
    film::Script,
    require,
};

/// For one line.
const PATIENCE: Duration = Duration::from_secs(120);
const MOST_BYTES: u64 = 128 << 20;

/// It cannot be deserialised, so no file can name a program.
#[derive(Clone, Debug)]
pub struct Speaker {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for Speaker {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = command::words(text)?.into_iter();
        let program =
            words.next().ok_or_else(|| Error::input("give a speech program, such as `espeak-ng --stdout`"))?;
        Ok(Self { program, arguments: words.collect() })
    }
}

impl Speaker {
    /// Gives a voice to each shot that has a line to say and no voice of its own. Their files last as long as the
    /// folder that is returned.
    pub fn narrate(&self, script: &mut Script, stop: &Stop) -> Result<TempDir> {
        require!(
            script.shots.iter().any(|shot| !shot.say.trim().is_empty()),
            "no shot of this film has a line to `say`, so the speech program has nothing to read"
        );
        // A bad file among the shots' own voices is refused before any line is spoken.
        Narration::read(script)?;
        let folder = TempDir::new().map_err(|cause| Error::unwritable(&std::env::temp_dir(), cause))?;
        for (shot, number) in script.shots.iter_mut().zip(1..) {
            if shot.voice.is_none() && !shot.say.trim().is_empty() {
                let place = format!("the speech program `{}`, on shot {number}", self.program);
                let wav = self.speak(&shot.say, stop).map_err(|error| error.at(place))?;
                let path = shot.voice.insert(folder.path().join(format!("shot-{number}.wav")));
                fs::write(&path, wav).map_err(|cause| Error::unwritable(path, cause))?;
            }
        }
        Ok(folder)
    }

    /// Files stand in for pipes, so that a program which reads or writes nothing cannot make us wait for ever.
    fn speak(&self, line: &str, stop: &Stop) -> Result<Vec<u8>> {
        let files = || {
            let (mut text, sound) = (tempfile::tempfile()?, tempfile::tempfile()?);
            writeln!(text, "{}", line.split_whitespace().collect::<Vec<_>>().join(" "))?;
            text.rewind()?;
            io::Result::Ok((text, sound.try_clone()?, sound))
        };
        let (text, output, mut sound) = files().map_err(Error::failure)?;
        let child = Command::new(&self.program).args(&self.arguments).stdin(text).stdout(output).spawn();
        let mut child = child.map_err(|cause| Error::Input(format!("it cannot be started: {cause}")))?;
        let status = wait(&mut child, &sound, stop).inspect_err(|_| {
            // There is nothing more to try if this fails.
            let _ = child.kill().and_then(|()| child.wait());
        })?;
        // Ctrl-C ends the program too, so a stop is reported before its failure.
        stop.check()?;
        require!(status.success(), "it failed ({status})");
        let mut wav = Vec::new();
        sound.rewind().and_then(|()| sound.take(MOST_BYTES).read_to_end(&mut wav)).map_err(Error::failure)?;
        require!(!wav.is_empty(), "it wrote nothing to standard output, where it must write WAV");
        Clip::spoken(&wav).map_err(|error| error.at("what it wrote cannot be used"))?;
        Ok(wav)
    }
}

fn wait(child: &mut Child, sound: &File, stop: &Stop) -> Result<ExitStatus> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let status = child.try_wait().map_err(Error::failure)?;
        require!(sound.metadata().map_err(Error::failure)?.len() <= MOST_BYTES, "it wrote more than 128 MiB");
        if let Some(status) = status {
            return Ok(status);
        }
        stop.check()?;
        require!(Instant::now() < deadline, "it had not finished after {} seconds", PATIENCE.as_secs());
        thread::sleep(Duration::from_millis(5));
    }
}
