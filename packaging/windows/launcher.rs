//! `tetrarium-window`, for a double-click on Windows. A program there either always has a console or can never print
//! to one, so this one starts the `tetrarium` beside it with its console hidden. Its arguments are those of `open`.
#![windows_subsystem = "windows"]

use std::{
    env, fs, io,
    process::{Command, ExitCode, Output},
};

fn main() -> ExitCode {
    let message = match open_window() {
        Ok(output) if output.status.success() => return ExitCode::SUCCESS,
        Ok(output) => format!("Tetrarium stopped ({}).\n\n{}", output.status, String::from_utf8_lossy(&output.stderr)),
        Err(cause) => format!("tetrarium.exe cannot be started: {cause}\n\nUnpack the whole archive into one folder."),
    };
    // With no console, Notepad shows it. If that fails too, there is nowhere left to say so.
    let file = env::temp_dir().join("tetrarium-error.txt");
    let _ = fs::write(&file, message).and_then(|()| Command::new("notepad").arg(&file).spawn());
    ExitCode::FAILURE
}

fn open_window() -> io::Result<Output> {
    let mut command = Command::new(env::current_exe()?.with_file_name(format!("tetrarium{}", env::consts::EXE_SUFFIX)));
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.arg("open").args(env::args_os().skip(1)).output()
}
