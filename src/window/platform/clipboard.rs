//! The system's clipboard. On X11, miniquad's own offers nothing that a browser will paste, and waits for ever for an
//! owner that hangs. It is used only on Wayland, where the clipboard belongs to the window's own connection.

use std::sync::{Arc, Mutex};

use arboard::ImageData;
use egui::{ColorImage, Context, OutputCommand};
use macroquad::{
    input::{KeyCode, is_key_down, is_key_pressed},
    miniquad::window,
};

use super::is_wayland;
use crate::{
    base::{Error, Result, lock},
    window::{
        jobs::{Job, JobQueue},
        shell::Messages,
    },
};

const CONTROL_KEYS: [KeyCode; 2] = [KeyCode::LeftControl, KeyCode::RightControl];

enum Request {
    CopyText(String),
    CopyPicture(ColorImage),
    Paste,
    /// Notes what is there, before macroquad can empty it.
    Keep,
    PutBack,
}

enum Answer {
    Nothing,
    CopiedPicture,
    Text(String),
}

enum Contents {
    Text(String),
    Picture(ImageData<'static>),
}

impl Contents {
    fn put_on(&self, clipboard: &mut arboard::Clipboard) -> Result<(), arboard::Error> {
        match self {
            Self::Text(text) => clipboard.set_text(text),
            Self::Picture(picture) => clipboard.set_image(picture.clone()),
        }
    }
}

struct System {
    clipboard: arboard::Clipboard,
    kept: Option<Contents>,
}

#[derive(Default)]
pub struct Clipboard {
    /// Opened at its first use. On X11, what was copied lasts only as long as this does.
    system: Arc<Mutex<Option<System>>>,
    queue: JobQueue,
    /// At most one of each kind, so that a key which repeats while an owner hangs does not pile them up.
    waiting: Vec<Request>,
    job: Option<Job<Answer>>,
}

impl Clipboard {
    pub fn ask_for_text(&mut self) {
        self.add(Request::Paste);
    }

    /// Returns the text that was asked for, once it has come.
    pub fn poll(&mut self, messages: &mut Messages) -> Option<String> {
        match messages.check(Job::take(&mut self.job)?)? {
            Answer::Text(text) => return Some(text),
            Answer::CopiedPicture => messages.tell("Copied the picture."),
            Answer::Nothing => {}
        }
        None
    }

    /// Call as a frame ends. It takes what the frame has copied, before egui-macroquad can.
    pub fn serve(&mut self, context: &Context, picture: Option<ColorImage>) {
        context.output_mut(|output| {
            for command in std::mem::take(&mut output.commands) {
                match command {
                    OutputCommand::CopyText(text) => self.add(Request::CopyText(text)),
                    other => output.commands.push(other),
                }
            }
        });
        picture.into_iter().for_each(|picture| self.add(Request::CopyPicture(picture)));
        if CONTROL_KEYS.into_iter().any(is_key_pressed) {
            self.add(Request::Keep);
        }
        if is_being_emptied() {
            self.add(Request::PutBack);
        }
        if self.job.is_none() && !self.waiting.is_empty() && !is_being_emptied() {
            let request = self.waiting.remove(0);
            self.job = Some(self.begin(request));
        }
        if self.job.is_some() || !self.waiting.is_empty() {
            context.request_repaint();
        }
    }

    fn add(&mut self, request: Request) {
        self.waiting.retain(|older| std::mem::discriminant(older) != std::mem::discriminant(&request));
        self.waiting.push(request);
    }

    fn begin(&self, request: Request) -> Job<Answer> {
        if is_wayland() {
            let answer = through_the_window(request);
            return self.queue.run(|_| answer);
        }
        let system = self.system.clone();
        self.queue.run(move |_| {
            through_the_system(request, &mut lock(&system))
                .map_err(|cause| Error::Failure(format!("The clipboard cannot be used: {cause}")))
        })
    }
}

/// macroquad's own widgets empty the clipboard in every frame in which Ctrl+C or Ctrl+X is held.
fn is_being_emptied() -> bool {
    CONTROL_KEYS.into_iter().any(is_key_down)
        && [KeyCode::C, KeyCode::X].into_iter().any(|key| is_key_down(key) || is_key_pressed(key))
}

fn through_the_system(request: Request, system: &mut Option<System>) -> Result<Answer, arboard::Error> {
    let System { clipboard, kept } = match system {
        Some(system) => system,
        None => system.insert(System { clipboard: arboard::Clipboard::new()?, kept: None }),
    };
    match request {
        Request::Paste => match clipboard.get_text() {
            Err(arboard::Error::ContentNotAvailable) => Ok(Answer::Nothing),
            text => text.map(Answer::Text),
        },
        Request::Keep => {
            let text = clipboard.get_text().map(Contents::Text);
            *kept = text.or_else(|_| clipboard.get_image().map(Contents::Picture)).ok();
            Ok(Answer::Nothing)
        }
        Request::CopyText(text) => kept.insert(Contents::Text(text)).put_on(clipboard).map(|()| Answer::Nothing),
        Request::CopyPicture(picture) => {
            let bytes = picture.pixels.iter().flat_map(|pixel| pixel.to_array()).collect();
            let picture = ImageData { width: picture.width(), height: picture.height(), bytes };
            kept.insert(Contents::Picture(picture)).put_on(clipboard).map(|()| Answer::CopiedPicture)
        }
        Request::PutBack => kept.iter().try_for_each(|kept| kept.put_on(clipboard)).map(|()| Answer::Nothing),
    }
}

fn through_the_window(request: Request) -> Result<Answer> {
    match request {
        Request::CopyText(text) => {
            window::clipboard_set(&text);
            Ok(Answer::Nothing)
        }
        Request::CopyPicture(_) => Err(Error::failure("On Wayland, a picture can be copied only through XWayland.")),
        Request::Paste => Ok(window::clipboard_get().map_or(Answer::Nothing, Answer::Text)),
        // Reading waits for the owner on this thread, which is too great a risk to take unasked.
        Request::Keep | Request::PutBack => Ok(Answer::Nothing),
    }
}
