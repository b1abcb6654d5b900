//! H.264 and AAC in MP4. The index must come first for browsers, yet is known last, so the encoded frames
//! wait in a temporary file instead of in memory.

use std::{
    io::{self, Write},
    num::NonZeroU32,
};

use rusty_h264_common::YuvFrame;
use rusty_h264_encoder::EncoderConfig;
use shiguredo_mp4::{
    BoxSize, BoxType, TrackKind,
    bitstream::aac::{Mp4aSampleEntryConfig, build_mp4a_box, parse_audio_specific_config},
    bitstream::h264::{H264SampleEntryConfig, LengthSize, annexb_to_length_prefixed, build_avc1_box_from_annexb},
    boxes::{SampleEntry, UnknownBox},
    mux::{Mp4FileMuxer, Mp4FileMuxerOptions, Sample, estimate_maximum_moov_box_size},
};
use tiny_skia::Pixmap;

use super::{
    Size,
    encoder::{Encoder, Spool, copy_spool},
    level::level,
    sound::Sound,
    synth::{self, BITS_A_SECOND, PACKET, RATE},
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
    encoder: rusty_h264_encoder::Encoder,
    yuv: YuvFrame,
    fps: NonZeroU32,
    spool: Spool,
    written: Vec<Written>,
    description: Option<SampleEntry>,
    /// The bytes of each packet of sound. They follow the pictures in the spool.
    packets: Vec<u32>,
}

impl Mp4 {
    pub fn new(spool: Spool, size: Size, fps: u32) -> io::Result<Self> {
        let mut config = EncoderConfig::baseline(size.width as usize, size.height as usize);
        config.level_idc = level(size, fps);
        config.qp = QUANTISER;
        config.framerate = fps as f32;
        config.gop_size = fps * SECONDS_BETWEEN_KEYFRAMES;
        config.min_keyint = config.gop_size;
        Ok(Self {
            yuv: YuvFrame::black(config.width, config.height),
            encoder: rusty_h264_encoder::Encoder::new(config).map_err(io::Error::other)?,
            fps: NonZeroU32::try_from(fps).map_err(io::Error::other)?,
            spool,
            written: Vec::new(),
            description: None,
            packets: Vec::new(),
        })
    }

    /// The samples of sound that last as long as the pictures.
    fn samples(&self) -> u64 {
        self.written.iter().map(|picture| u64::from(picture.frames)).sum::<u64>() * u64::from(RATE)
            / u64::from(self.fps.get())
    }
}

impl Encoder for Mp4 {
    fn add_sound(&mut self, cues: &[(f64, Sound)]) -> io::Result<()> {
        synth::encode(cues, (self.samples() as usize).div_ceil(PACKET), |packet| {
            self.packets.push(packet.len() as u32);
            self.spool.write_all(packet)
        })
    }

    fn add(&mut self, picture: &Pixmap, start: u64, end: u64) -> io::Result<()> {
        convert(picture, &mut self.yuv);
        let stream = self.encoder.try_encode(&self.yuv).map_err(io::Error::other)?;
        if self.description.is_none() {
            self.description = Some(describe(&stream)?);
        }
        let keyframe = self.written.len().is_multiple_of(self.encoder.config().gop_size as usize);
        let sample = annexb_to_length_prefixed(&stream, LENGTH_SIZE).map_err(io::Error::other)?;
        self.written.push(Written { bytes: sample.len() as u32, frames: (end - start) as u32, keyframe });
        self.spool.write_all(&sample)
    }

    fn finish(mut self: Box<Self>, output: &mut dyn Write) -> io::Result<()> {
        let reserved_moov_box_size = estimate_maximum_moov_box_size(&[self.written.len(), self.packets.len()]);
        let mut samples_left = self.samples();
        let options = Mp4FileMuxerOptions { reserved_moov_box_size, ..Default::default() };
        let mut muxer = Mp4FileMuxer::with_options(options).map_err(io::Error::other)?;
        let mut head = muxer.initial_boxes_bytes().to_vec();
        let mut data_offset = head.len() as u64;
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
        let mut description = Some(describe_sound()?);
        for bytes in self.packets {
            let duration = samples_left.min(PACKET as u64);
            let sample = Sample {
                track_kind: TrackKind::Audio,
                sample_entry: description.take(),
                keyframe: true,
                timescale: NonZeroU32::try_from(RATE).map_err(io::Error::other)?,
                duration: duration as u32,
                composition_time_offset: None,
                data_offset,
                data_size: bytes as usize,
            };
            muxer.append_sample(&sample).map_err(io::Error::other)?;
            data_offset += u64::from(bytes);
            samples_left -= duration;
        }
        for (offset, bytes) in muxer.finalize().map_err(io::Error::other)?.offset_and_bytes_pairs() {
            let place = head.get_mut(offset as usize..offset as usize + bytes.len());
            place.ok_or_else(|| io::Error::other("the index outgrew its room, which is a bug"))?.copy_from_slice(bytes);
        }
        output.write_all(&head)?;
        copy_spool(self.spool, output)
    }
}

fn describe_sound() -> io::Result<SampleEntry> {
    let config =
        parse_audio_specific_config(&rusty_aac::audio_specific_config_bytes(RATE, 1)).map_err(io::Error::other)?;
    let entry =
        Mp4aSampleEntryConfig { es_id: 2, buffer_size_db: 6_144 / 8, max_bitrate: BITS_A_SECOND, avg_bitrate: 0 };
    build_mp4a_box(&config, &entry).map(SampleEntry::Mp4a).map_err(io::Error::other)
}

/// From the first frame. The encoder writes no colour tags, and without them players guess by the film's size.
fn describe(stream: &[u8]) -> io::Result<SampleEntry> {
    // BT.709 primaries, transfer and matrix, in the limited range.
    const COLOURS: &[u8] = b"nclx\0\x01\0\x01\0\x01\0";
    let config = H264SampleEntryConfig { length_size: LENGTH_SIZE };
    let mut entry = build_avc1_box_from_annexb(stream, &config).map_err(io::Error::other)?;
    let box_type = BoxType::Normal(*b"colr");
    let box_size = BoxSize::with_payload_size(box_type, COLOURS.len() as u64);
    entry.unknown_boxes.push(UnknownBox { box_type, box_size, payload: COLOURS.into() });
    Ok(SampleEntry::Avc1(entry))
}

/// By the BT.709 matrix, in units of 2^-16. Each two by two pixels share their colour.
fn convert(picture: &Pixmap, yuv: &mut YuvFrame) {
    let weigh = |rgb: [i32; 3], weights: [i32; 3]| rgb[0] * weights[0] + rgb[1] * weights[1] + rgb[2] * weights[2];
    let (pixels, _) = picture.data().as_chunks::<4>();
    for (y, &[red, green, blue, _]) in yuv.y.iter_mut().zip(pixels) {
        *y = ((weigh([red.into(), green.into(), blue.into()], [11_966, 40_254, 4_064]) + (33 << 15)) >> 16) as u8;
    }
    let squares = pixels.chunks_exact(2 * yuv.width).flat_map(|rows| {
        let (upper, lower) = rows.split_at(rows.len() / 2);
        upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0)
    });
    for ((u, v), ([a, b], [c, d])) in yuv.u.iter_mut().zip(&mut yuv.v).zip(squares) {
        let total = |at: usize| i32::from(a[at]) + i32::from(b[at]) + i32::from(c[at]) + i32::from(d[at]);
        let sum = [total(0), total(1), total(2)];
        *u = ((weigh(sum, [-6_596, -22_188, 28_784]) + (257 << 17)) >> 18) as u8;
        *v = ((weigh(sum, [28_784, -26_145, -2_639]) + (257 << 17)) >> 18) as u8;
    }
}
