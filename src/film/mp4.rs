//! H.264 in MP4. The index must come first for browsers, yet is known last, so the encoded frames
//! wait in a temporary file instead of in memory.

use std::{
    fs::File,
    io::{self, Seek, Write},
    num::NonZeroU32,
    path::Path,
};

use openh264::{
    OpenH264API, Timestamp,
    encoder::{
        self, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange, RateControlMode, UsageType, VuiConfig,
    },
    formats::{RgbaSliceU8, YUVBuffer},
};
use shiguredo_mp4::{
    TrackKind,
    bitstream::h264::{H264SampleEntryConfig, LengthSize, annexb_to_length_prefixed, build_avc1_box_from_annexb},
    boxes::SampleEntry,
    mux::{Mp4FileMuxer, Mp4FileMuxerOptions, Sample, estimate_maximum_moov_box_size},
};
use tiny_skia::Pixmap;

use super::{
    Size,
    encoder::{Encoder, Output},
};

/// Low enough that small text stays crisp.
const QUANTISER: u8 = 20;
const SECONDS_BETWEEN_KEYFRAMES: u32 = 4;
const LENGTH_SIZE: LengthSize = LengthSize::FourBytes;

struct Written {
    bytes: u32,
    frames: u32,
    keyframe: bool,
}

pub(super) struct Mp4 {
    output: Output,
    encoder: encoder::Encoder,
    yuv: YUVBuffer,
    fps: NonZeroU32,
    spool: File,
    written: Vec<Written>,
    description: Option<SampleEntry>,
}

impl Mp4 {
    pub fn new(output: Output, path: &Path, size: Size, fps: u32) -> io::Result<Self> {
        let config = EncoderConfig::new()
            .usage_type(UsageType::CameraVideoRealTime)
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            // The one mode that keeps to a range of quantisers, and aims at no bitrate.
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(QpRange::new(QUANTISER, QUANTISER))
            .skip_frames(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .scene_change_detect(false)
            .intra_frame_period(IntraFramePeriod::from_num_frames(fps * SECONDS_BETWEEN_KEYFRAMES))
            // The crate converts with the BT.601 matrix, and players assume BT.709 unless told.
            .vui(VuiConfig::bt709().matrix_coefficients(encoder::MatrixCoefficients::Smpte170M));
        Ok(Self {
            output,
            encoder: encoder::Encoder::with_api_config(OpenH264API::from_source(), config).map_err(io::Error::other)?,
            yuv: YUVBuffer::new(size.width as usize, size.height as usize),
            fps: NonZeroU32::try_from(fps).map_err(io::Error::other)?,
            // Beside the film: the system's folder for temporary files may itself be memory.
            spool: tempfile::tempfile_in(std::path::absolute(path)?.with_file_name(""))?,
            written: Vec::new(),
            description: None,
        })
    }
}

impl Encoder for Mp4 {
    fn add(&mut self, picture: &Pixmap, start: u64, end: u64) -> io::Result<()> {
        self.yuv.read_rgba8(RgbaSliceU8::new(picture.data(), (picture.width() as usize, picture.height() as usize)));
        let time = Timestamp::from_millis(start * 1_000 / u64::from(self.fps.get()));
        let encoded = self.encoder.encode_at(&self.yuv, time).map_err(io::Error::other)?;
        let (stream, keyframe) = (encoded.to_vec(), encoded.frame_type() == FrameType::IDR);
        if self.description.is_none() {
            let described = build_avc1_box_from_annexb(&stream, &H264SampleEntryConfig { length_size: LENGTH_SIZE });
            self.description = Some(SampleEntry::Avc1(described.map_err(io::Error::other)?));
        }
        let sample = annexb_to_length_prefixed(&stream, LENGTH_SIZE).map_err(io::Error::other)?;
        self.written.push(Written { bytes: sample.len() as u32, frames: (end - start) as u32, keyframe });
        self.spool.write_all(&sample)
    }

    fn finish(mut self: Box<Self>) -> io::Result<Output> {
        let reserved_moov_box_size = estimate_maximum_moov_box_size(&[self.written.len()]);
        let options = Mp4FileMuxerOptions { reserved_moov_box_size, ..Default::default() };
        let mut muxer = Mp4FileMuxer::with_options(options).map_err(io::Error::other)?;
        self.output.write_all(muxer.initial_boxes_bytes())?;
        let mut data_offset = muxer.initial_boxes_bytes().len() as u64;
        for Written { bytes, frames, keyframe } in self.written {
            let sample = Sample {
                track_kind: TrackKind::Video,
                sample_entry: self.description.take(),
                keyframe,
                timescale: self.fps,
                duration: frames,
                composition_time_offset: None,
                data_offset,
                data_size: bytes as usize,
            };
            muxer.append_sample(&sample).map_err(io::Error::other)?;
            data_offset += u64::from(bytes);
        }
        self.spool.rewind()?;
        io::copy(&mut self.spool, &mut self.output)?;
        for (offset, bytes) in muxer.finalize().map_err(io::Error::other)?.offset_and_bytes_pairs() {
            self.output.seek(io::SeekFrom::Start(offset))?;
            self.output.write_all(bytes)?;
        }
        Ok(self.output)
    }
}
