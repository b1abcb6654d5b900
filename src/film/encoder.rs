//! A film being written. Encoding has a thread of its own.

use std::{
    fmt,
    fs::{self, File},
    io::{self, BufWriter, Seek},
    path::{Path, PathBuf},
    str::FromStr,
    sync::mpsc::{self, Receiver, SyncSender},
    thread::{self, JoinHandle},
};

use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use super::{FrameRate, sequence::Sequence, sound::Soundtrack, surface};
use crate::{
    base::{Error, Result, files, names::Choice},
    choices, require,
    scene::{Theme, theme},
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
        let short = width.min(height);
        let long = width.max(height);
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

/// One frame of H.264.
#[cfg_attr(not(feature = "mp4"), expect(dead_code))]
pub(super) struct CodedPicture {
    /// In the standard's Annex B form.
    pub stream: Vec<u8>,
    pub keyframe: bool,
}

/// A frame on its way to the file. Those of one film are all of one kind.
pub(super) enum Frame {
    Painted(Pixmap),
    #[cfg_attr(not(feature = "mp4"), expect(dead_code))]
    Coded(CodedPicture),
}

pub(super) trait Encoder: Send {
    /// The picture stays on view from frame `start` until frame `end`.
    fn add(&mut self, picture: &Pixmap, start: u64, end: u64) -> io::Result<()>;
    fn add_coded(&mut self, _: CodedPicture, _frames: u64) -> io::Result<()> {
        Err(io::Error::other("only an MP4 can hold H.264"))
    }

    /// Only an MP4 can hold any.
    fn add_sound(&mut self, _: &Soundtrack) -> io::Result<()> {
        Ok(())
    }
    /// Writes the whole film, in place of any that `path` has.
    fn finish(self: Box<Self>, path: &Path) -> Result<()>;
}

/// Where encoded frames wait. It is a file with no name, so it is gone however the process ends.
pub(super) type Spool = BufWriter<File>;

fn spool_for(path: &Path) -> Result<Spool> {
    spool_beside(path).map_err(|cause| Error::Input(format!("cannot write {}: {cause}", path.display())))
}

/// Beside the film, as the system's folder for temporary files may itself be memory.
fn spool_beside(path: &Path) -> io::Result<Spool> {
    // This finds out a name that is too long.
    path.try_exists()?;
    let folder = std::path::absolute(path)?.with_file_name("");
    // A kill in the moment that a film is copied into place leaves the copy. One still being made is recent.
    for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(files::UNFINISHED)
            && age().is_some_and(|age| age.as_secs() > 600)
        {
            // Litter that will not go does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
    tempfile::tempfile_in(folder).map(BufWriter::new)
}

/// All that was written to `spool`, to be read from its start.
pub(super) fn rewound(spool: Spool) -> io::Result<File> {
    let mut file = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
    file.rewind().map(|()| file)
}

struct PngFile(Vec<u8>);

impl Encoder for PngFile {
    fn add(&mut self, picture: &Pixmap, _: u64, _: u64) -> io::Result<()> {
        self.0 = picture.encode_png()?;
        Ok(())
    }

    fn finish(self: Box<Self>, path: &Path) -> Result<()> {
        files::replace(path, |file| file.write_all(&self.0))
    }
}

/// Nothing in the folder changes until [`Film::finish`], so dropping a film abandons it.
pub struct Film {
    pub path: PathBuf,
    pub sound: Option<Soundtrack>,
    pictures: SyncSender<(u64, Frame)>,
    encoding: JoinHandle<io::Result<Box<dyn Encoder>>>,
}

impl Film {
    /// Fails if the file cannot be written.
    pub fn check_path(path: &Path) -> Result<()> {
        spool_for(path).map(drop)
    }

    /// For pictures in the theme that has been entered. A PNG takes one. Fails at once if the file cannot be written.
    pub fn start(path: &Path, size: Size, fps: impl Into<FrameRate>) -> Result<Self> {
        let (container, fps) = (Container::of(path)?, fps.into());
        Self::with_encoder(path, size, move |spool| {
            Ok(match container {
                #[cfg(feature = "mp4")]
                Container::Mp4 => Box::new(super::mp4::Mp4::new(spool, size, fps)?),
                Container::Png => Box::new(PngFile(Vec::new())),
                _ => Box::new(super::gif::Gif::new(spool, size, fps)?),
            })
        })
    }

    /// A film that is a numbered picture for each frame.
    pub fn start_numbered(path: &Path, size: Size) -> Result<Self> {
        Self::with_encoder(path, size, |spool| Ok(Box::new(Sequence::new(spool))))
    }

    fn with_encoder(
        path: &Path,
        size: Size,
        start: impl FnOnce(Spool) -> io::Result<Box<dyn Encoder>> + Send + 'static,
    ) -> Result<Self> {
        let spool = spool_for(path)?;
        let theme = Theme::current();
        let (pictures, inbox) = mpsc::sync_channel(2);
        let encoding = thread::spawn(move || {
            let _theme = theme.enter();
            let mut encoder = start(spool)?;
            encode(&mut *encoder, size, &inbox)?;
            Ok(encoder)
        });
        Ok(Self { path: path.into(), sound: None, pictures, encoding })
    }

    /// Waits for the encoder. Returns false if that has failed; `finish` says why.
    pub fn add(&self, frame: u64, picture: Pixmap) -> bool {
        self.add_frame(frame, Frame::Painted(picture))
    }

    pub(super) fn add_frame(&self, number: u64, frame: Frame) -> bool {
        self.pictures.send((number, frame)).is_ok()
    }

    /// Drops the picture if the encoder is busy. The one before then stays longer, so time runs true.
    pub fn offer(&self, frame: u64, picture: Pixmap) -> bool {
        !matches!(self.pictures.try_send((frame, Frame::Painted(picture))), Err(mpsc::TrySendError::Disconnected(_)))
    }

    pub fn finish(self) -> Result<PathBuf> {
        drop(self.pictures);
        let encoded = self.encoding.join().map_err(|_| Error::failure("the encoder crashed, which is a bug"))?;
        let encoded = encoded
            .and_then(|mut encoder| self.sound.map_or(Ok(()), |sound| encoder.add_sound(&sound)).map(|()| encoder));
        let encoder = encoded.map_err(|cause| Error::unwritable(&self.path, cause))?;
        encoder.finish(&self.path)?;
        Ok(self.path)
    }
}

fn encode(encoder: &mut dyn Encoder, size: Size, inbox: &Receiver<(u64, Frame)>) -> io::Result<()> {
    let (mut start, mut picture) = inbox.recv().map_err(|_| io::Error::other("no frame was recorded"))?;
    let mut add = |frame: Frame, start: u64, end: u64| match frame {
        Frame::Painted(picture) => encoder.add(&fitted(picture, size), start, end),
        Frame::Coded(picture) => encoder.add_coded(picture, end - start),
    };
    for (frame, next) in inbox {
        if frame > start {
            add(picture, start, frame)?;
            start = frame;
            picture = next;
        }
    }
    add(picture, start, start + 1)
}

/// A window can be resized while it is filmed, but the film cannot.
fn fitted(picture: Pixmap, size: Size) -> Pixmap {
    let width = picture.width();
    let height = picture.height();
    if (width, height) == (size.width, size.height) {
        return picture;
    }
    let mut canvas = size.pixmap();
    canvas.fill(surface::colour(Theme::current().palette.resolve(theme::BACKGROUND)));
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
