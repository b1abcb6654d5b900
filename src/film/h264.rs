//! Pictures to H.264. Each coder starts with a keyframe, so the stretches of a film can be coded side by side.

use std::io;

use rusty_h264_common::Profile;
use rusty_h264_encoder::{Encoder, EncoderConfig};
use shiguredo_mp4::bitstream::h264::LengthSize;
use tiny_skia::Pixmap;

use super::{FrameRate, Size, encoder::CodedPicture, level::level, stretch::LONGEST_SECONDS, yuv::YuvPicture};

pub(super) const LENGTH_SIZE: LengthSize = LengthSize::FourBytes;
/// Low enough that small text stays crisp.
const KEYFRAME_QUANTISER: u8 = 17;

/// The quantiser between keyframes.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    /// For pictures in which text may appear at any time.
    Fine = 20,
    /// For a stretch, whose words are in its keyframe, so that only what moves is coded coarsely.
    OfMotion = 30,
}

pub(super) struct Coder {
    encoder: Encoder,
    yuv: YuvPicture,
    coded: u32,
}

impl Coder {
    pub fn new(size: Size, fps: FrameRate, detail: Detail) -> io::Result<Self> {
        let whole_fps = fps.per_second().ceil() as u32;
        let gop_size = whole_fps * LONGEST_SECONDS;
        let config = EncoderConfig {
            profile: Profile::Main,
            cabac: true,
            level_idc: level(size, whole_fps),
            qp: detail as u8,
            i_qp_offset: i32::from(KEYFRAME_QUANTISER) - detail as i32,
            framerate: fps.per_second() as f32,
            gop_size,
            min_keyint: gop_size,
            // These are for camera footage. On flat colours they take half the time, and gain nothing.
            aq_strength: 0.0,
            weightp: false,
            tune_satd_q: 0.0,
            tune_lme_hi: None,
            cabac_rdoq: 0.0,
            cabac_rdoq_p: 0.0,
            ..EncoderConfig::baseline(size.width as usize, size.height as usize)
        };
        Ok(Self { encoder: Encoder::new(config).map_err(io::Error::other)?, yuv: YuvPicture::new(size), coded: 0 })
    }

    pub fn code(&mut self, picture: &Pixmap) -> io::Result<CodedPicture> {
        let stream = self.encoder.try_encode(self.yuv.of(picture)).map_err(io::Error::other)?;
        let keyframe = self.coded.is_multiple_of(self.encoder.config().gop_size);
        self.coded += 1;
        Ok(CodedPicture { stream, keyframe })
    }
}
