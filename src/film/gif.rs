//! Looping GIF. One fixed palette serves the whole film, and each frame holds only what changed.

use std::{io, path::Path};

use tiny_skia::Pixmap;

use super::{
    FrameRate, Size,
    encoder::{Encoder, Spool, rewound},
    logo,
};
use crate::{
    base::{Result, files},
    scene::{Colour, Theme, theme},
};

const UNCHANGED: u8 = u8::MAX;
/// In hundredths of a second. Browsers slow down any frame that asks for less.
const SHORTEST_DELAY: u64 = 2;

pub(super) struct Gif {
    writer: gif::Encoder<Spool>,
    width: usize,
    fps: FrameRate,
    palette: Vec<Colour>,
    /// The palette's index for each colour met so far, at six bits a channel.
    nearest: Vec<u8>,
    on_screen: Vec<u8>,
    /// In hundredths of a second.
    written_until: Option<u64>,
}

impl Gif {
    pub fn new(spool: Spool, size: Size, fps: FrameRate) -> io::Result<Self> {
        let palette = palette();
        let mut bytes: Vec<u8> = palette.iter().flat_map(|colour| &colour.0[..3]).copied().collect();
        bytes.resize(3 * 256, 0);
        let mut writer = gif::Encoder::new(spool, size.width as u16, size.height as u16, &bytes).map_err(io_error)?;
        writer.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        Ok(Self {
            writer,
            width: size.width as usize,
            fps,
            palette,
            nearest: vec![UNCHANGED; 1 << 18],
            on_screen: vec![UNCHANGED; (size.width * size.height) as usize],
            written_until: None,
        })
    }

    fn index(&mut self, pixel: &[u8]) -> u8 {
        let slot = &mut self.nearest[pixel[..3].iter().fold(0, |key, channel| key << 6 | usize::from(channel >> 2))];
        if *slot == UNCHANGED {
            let distance = |colour: &Colour| {
                (0..3).map(|channel| u32::from(colour.0[channel].abs_diff(pixel[channel] | 2)).pow(2)).sum::<u32>()
            };
            *slot =
                self.palette.iter().zip(0..).min_by_key(|(colour, _)| distance(colour)).map_or(0, |(_, index)| index);
        }
        *slot
    }
}

impl Encoder for Gif {
    fn add(&mut self, picture: &Pixmap, start: u64, end: u64) -> io::Result<()> {
        let [start, end] = [start, end].map(|frame| self.fps.time_of(frame * 100).round() as u64);
        let delay = match self.written_until {
            None => (end - start).max(SHORTEST_DELAY),
            Some(written) if end >= written + SHORTEST_DELAY => end - written,
            Some(_) => return Ok(()),
        };
        self.written_until = Some(self.written_until.unwrap_or(start) + delay);

        let mut changes = vec![UNCHANGED; self.on_screen.len()];
        for (place, pixel) in picture.data().chunks_exact(4).enumerate() {
            let index = self.index(pixel);
            if std::mem::replace(&mut self.on_screen[place], index) != index {
                changes[place] = index;
            }
        }
        let row_of = |place: Option<usize>| place.unwrap_or(0) / self.width;
        let changed = |index: &u8| *index != UNCHANGED;
        let top = row_of(changes.iter().position(changed));
        let bottom = row_of(changes.iter().rposition(changed)) + 1;
        let frame = gif::Frame {
            top: top as u16,
            width: self.width as u16,
            height: (bottom - top) as u16,
            delay: delay.min(u16::MAX.into()) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: changes[top * self.width..bottom * self.width].into(),
            ..gif::Frame::default()
        };
        self.writer.write_frame(&frame).map_err(io_error)
    }

    fn finish(self: Box<Self>, path: &Path) -> Result<()> {
        files::replace(path, |file| {
            io::copy(&mut rewound(self.writer.into_inner().map_err(io_error)?)?, file).map(drop)
        })
    }
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}

/// Every colour of the theme, and its blends with the ground, which smoothed edges and text are made of.
fn palette() -> Vec<Colour> {
    let blends = |ground: Colour, ink: Colour, steps: u8| {
        (1..=steps).map(move |step| ground.towards(ink, f32::from(step) / f32::from(steps)))
    };
    let mut palette = vec![theme::BACKGROUND, theme::PANEL, theme::LINE, theme::QUIET];
    palette.extend(blends(theme::BACKGROUND, theme::TEXT, 20));
    palette.extend(blends(theme::PANEL, theme::QUIET, 10));
    for ink in [theme::ACCENT, theme::POSITIVE, theme::NEGATIVE] {
        palette.extend(blends(theme::PANEL, ink, 17));
    }
    for ink in theme::PIECES {
        palette.extend(blends(theme::BACKGROUND, ink, 12).chain(blends(ink, theme::FLASH, 4).take(3)));
    }
    palette.extend((0..=theme::FAMILIES.len() as u32).map(theme::family));
    let theme = Theme::current();
    palette.extend(logo::commonest_colours(&theme).take(usize::from(UNCHANGED) - palette.len()));
    palette.into_iter().map(|colour| theme.palette.resolve(colour)).collect()
}
