//! A film being written. Encoding has a thread of its own.

use std::{
    fmt,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    str::FromStr,
    sync::mpsc::{self, Receiver, SyncSender},
    thread::{self, JoinHandle},
};

use atomic_write_file::AtomicWriteFile;
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use crate::{
    base::{Error, Result, names::Choice},
    choices, require,
    scene::theme,
};

choices! {
    pub enum Container as "extension" {
        Mp4 = "mp4",
        Gif = "gif",
        Png = "png",
    }
}

impl Container {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().display().to_string();
        let container = Self::named(&extension)
            .map_err(|_| Error::Input(format!("{} must end in .mp4, .gif or .png", path.display())))?;
        require!(
            container != Self::Mp4 || cfg!(feature = "mp4"),
            "this build has no MP4 encoder: record a .gif, or build with the `mp4` feature"
        );
        Ok(container)
    }

    /// A GIF counts time in hundredths of a second, which 30 does not divide.
    pub fn usual_fps(self) -> u32 {
        if self == Self::Gif { 25 } else { 30 }
    }
}

/// In pixels. Both sides are even, as H.264 needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    const SMALLEST: u32 = 16;

    pub fn new(width: u32, height: u32) -> Result<Self> {
        let (short, long) = (width.min(height), width.max(height));
        require!(
            (Self::SMALLEST..=2160).contains(&short) && long <= 3840,
            "size must be from 16x16 to 3840x2160, either way up, not {width}x{height}"
        );
        require!(
            width.is_multiple_of(2) && height.is_multiple_of(2),
            "size must be even both ways, not {width}x{height}"
        );
        Ok(Self { width, height })
    }

    /// The nearest allowed size to that of a window.
    pub fn nearest(width: u32, height: u32) -> Self {
        let scale = (2160.0 / f64::from(width.min(height))).min(3840.0 / f64::from(width.max(height))).min(1.0);
        let side = |side: u32| ((f64::from(side) * scale) as u32 & !1).max(Self::SMALLEST);
        Self { width: side(width), height: side(height) }
    }

    pub(super) fn pixmap(self) -> Pixmap {
        Pixmap::new(self.width, self.height).expect("a size is never zero")
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some((width.trim().parse().ok()?, height.trim().parse().ok()?)));
        let (width, height) =
            sides.ok_or_else(|| Error::input("size must be written like 1280x720, and be at most 3840x2160"))?;
        Self::new(width, height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

pub(super) type Output = BufWriter<AtomicWriteFile>;

pub(super) trait Encoder {
    /// The picture stays on view from frame `start` until frame `end`.
    fn add(&mut self, picture: &Pixmap, start: u64, end: u64) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<Output>;
}

struct Still(Output);

impl Encoder for Still {
    fn add(&mut self, picture: &Pixmap, _: u64, _: u64) -> io::Result<()> {
        self.0.write_all(&picture.encode_png()?)
    }

    fn finish(self: Box<Self>) -> io::Result<Output> {
        Ok(self.0)
    }
}

/// Nothing is at `path` until [`Film::finish`] has succeeded.
pub struct Film {
    pictures: SyncSender<(u64, Pixmap)>,
    encoding: JoinHandle<Result<PathBuf>>,
}

impl Film {
    /// A PNG takes one picture. Fails at once if the file cannot be written.
    pub fn start(path: &Path, size: Size, fps: u32) -> Result<Self> {
        let (container, path) = (Container::of(path)?, path.to_owned());
        let output = BufWriter::new(
            AtomicWriteFile::open(&path)
                .map_err(|cause| Error::Input(format!("cannot write {}: {cause}", path.display())))?,
        );
        let (pictures, inbox) = mpsc::sync_channel(2);
        let encoding = thread::spawn(move || {
            let encoder: io::Result<Box<dyn Encoder>> = match container {
                #[cfg(feature = "mp4")]
                Container::Mp4 => super::mp4::Mp4::new(output, &path, size, fps).map(|encoder| Box::new(encoder) as _),
                Container::Png => Ok(Box::new(Still(output))),
                _ => super::gif::Gif::new(output, size, fps).map(|encoder| Box::new(encoder) as _),
            };
            encoder
                .and_then(|encoder| encode(encoder, size, &inbox))
                .map_err(|cause| Error::unwritable(&path, cause))?;
            Ok(path)
        });
        Ok(Self { pictures, encoding })
    }

    /// Waits for the encoder. Returns false if that has failed; `finish` says why.
    pub fn add(&self, frame: u64, picture: Pixmap) -> bool {
        self.pictures.send((frame, picture)).is_ok()
    }

    /// Drops the picture if the encoder is busy. The one before then stays longer, so time runs true.
    pub fn offer(&self, frame: u64, picture: Pixmap) -> bool {
        !matches!(self.pictures.try_send((frame, picture)), Err(mpsc::TrySendError::Disconnected(_)))
    }

    pub fn finish(self) -> Result<PathBuf> {
        drop(self.pictures);
        self.encoding.join().map_err(|_| Error::failure("the encoder crashed, which is a bug"))?
    }
}

fn encode(mut encoder: Box<dyn Encoder>, size: Size, inbox: &Receiver<(u64, Pixmap)>) -> io::Result<()> {
    let (mut start, mut picture) = inbox.recv().map_err(|_| io::Error::other("no frame was recorded"))?;
    for (frame, next) in inbox {
        if frame > start {
            encoder.add(&fitted(picture, size), start, frame)?;
            (start, picture) = (frame, next);
        }
    }
    encoder.add(&fitted(picture, size), start, start + 1)?;
    encoder.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
}

/// A window can be resized while it is filmed, but the film cannot.
fn fitted(picture: Pixmap, size: Size) -> Pixmap {
    let (width, height) = (picture.width(), picture.height());
    if (width, height) == (size.width, size.height) {
        return picture;
    }
    let mut canvas = size.pixmap();
    let [red, green, blue, alpha] = theme::BACKGROUND.0;
    canvas.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
    // An odd row or column is cut off: scaling by one pixel would blur all the text.
    let (transform, quality) = if (width & !1, height & !1) == (size.width, size.height) {
        (Transform::identity(), FilterQuality::Nearest)
    } else {
        let scale = (size.width as f32 / width as f32).min(size.height as f32 / height as f32);
        let margin = |side: u32, used: u32| (side as f32 - used as f32 * scale) / 2.0;
        (
            Transform::from_row(scale, 0.0, 0.0, scale, margin(size.width, width), margin(size.height, height)),
            FilterQuality::Bilinear,
        )
    };
    canvas.draw_pixmap(0, 0, picture.as_ref(), &PixmapPaint { quality, ..PixmapPaint::default() }, transform, None);
    canvas
}
