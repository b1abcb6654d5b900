//! RGB to BT.709, for one picture after another. Only what has changed is converted again.

use fearless_simd::Level;
use rusty_h264_common::YuvFrame;
use tiny_skia::Pixmap;

use super::Size;
use crate::dispatch;

/// The pixels of a row that are compared at a time.
const SPAN: usize = 64;

type Pixel = [u8; 4];

pub(super) struct YuvPicture {
    frame: YuvFrame,
    /// What `frame` shows.
    pixels: Vec<Pixel>,
}

impl YuvPicture {
    pub fn new(size: Size) -> Self {
        let (width, height) = (size.width as usize, size.height as usize);
        let mut frame = YuvFrame::black(width, height);
        frame.y.fill(luma(0));
        Self { frame, pixels: vec![[0; 4]; width * height] }
    }

    pub fn of(&mut self, picture: &Pixmap) -> &YuvFrame {
        dispatch!(Level::new(), _ => self.follow(picture.data().as_chunks().0));
        &self.frame
    }

    #[inline(always)]
    fn follow(&mut self, pixels: &[Pixel]) {
        let YuvFrame { width, height, y, u, v } = &mut self.frame;
        for row in (0..*height).step_by(2) {
            for column in (0..*width).step_by(SPAN) {
                let length = SPAN.min(*width - column);
                let spans = [row, row + 1].map(|row| row * *width + column..row * *width + column + length);
                if spans.iter().all(|span| pixels[span.clone()] == self.pixels[span.clone()]) {
                    continue;
                }
                for span in spans.clone() {
                    self.pixels[span.clone()].copy_from_slice(&pixels[span.clone()]);
                    for (y, pixel) in y[span.clone()].iter_mut().zip(&pixels[span]) {
                        *y = luma(u32::from_le_bytes(*pixel));
                    }
                }
                // Each two by two pixels share their colour.
                let [upper, lower] = spans.map(|span| pixels[span].as_chunks::<2>().0);
                let first = (row / 2 * *width + column) / 2;
                for (((u, v), [a, b]), [c, d]) in u[first..].iter_mut().zip(&mut v[first..]).zip(upper).zip(lower) {
                    (*u, *v) = chroma([*a, *b, *c, *d].map(u32::from_le_bytes));
                }
            }
        }
    }
}

#[inline(always)]
fn channel(pixel: u32, index: u32) -> i32 {
    (pixel >> (8 * index) & 255) as i32
}

/// The weights are in units of 2^-16.
#[inline(always)]
fn luma(pixel: u32) -> u8 {
    ((11_966 * channel(pixel, 0) + 40_254 * channel(pixel, 1) + 4_064 * channel(pixel, 2) + (33 << 15)) >> 16) as u8
}

#[inline(always)]
fn chroma([a, b, c, d]: [u32; 4]) -> (u8, u8) {
    let total = |index| channel(a, index) + channel(b, index) + channel(c, index) + channel(d, index);
    let (red, green, blue) = (total(0), total(1), total(2));
    let u = -6_596 * red - 22_188 * green + 28_784 * blue;
    let v = 28_784 * red - 26_145 * green - 2_639 * blue;
    (((u + (257 << 17)) >> 18) as u8, ((v + (257 << 17)) >> 18) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_pixel_is_converted_and_the_rest_stays_right() {
        let size = Size::new(70, 16).unwrap();
        let (mut yuv, mut picture) = (YuvPicture::new(size), size.pixmap());
        let black = yuv.of(&picture);
        assert_eq!((black.y[0], black.u[0], black.v[0]), (16, 128, 128));
        picture.fill(tiny_skia::Color::from_rgba8(255, 0, 0, 255));
        yuv.of(&picture);
        picture.data_mut()[4 * (3 * 70 + 69)..][..4].fill(255);
        let frame = yuv.of(&picture);
        assert_eq!((frame.y[0], frame.u[0], frame.v[0], frame.y[3 * 70 + 69]), (63, 102, 240, 235));
        assert_eq!((frame.v[35 + 33], frame.v[35 + 34]), (240, 212));
    }
}
