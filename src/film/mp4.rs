//! H.264 and AAC in MP4. The index must come first for browsers, yet is known last, so the encoded frames
//! wait in a temporary file instead of in memory.

use std::{
    io::{self, Read, Seek, SeekFrom, Write},
    num::NonZeroU32,
    path::Path,
    time::SystemTime,
};

use shiguredo_mp4::{
    BoxSize, BoxType, TrackKind,
    bitstream::aac::{Mp4aSampleEntryConfig, build_mp4a_box, parse_audio_specific_config},
    bitstream::h264::{H264SampleEntryConfig, annexb_to_length_prefixed, build_avc1_box_from_annexb},
    boxes::{SampleEntry, UnknownBox},
    mux::{Mp4FileMuxer, Mp4FileMuxerOptions, Sample, estimate_maximum_moov_box_size},
};
use tiny_skia::Pixmap;

use super::{
    FrameRate, Size,
    encoder::{CodedPicture, Encoder, Spool, rewound},
    h264::{Coder, Detail, LENGTH_SIZE},
    sound::{
        Soundtrack,
        aac::{self, BITS_A_SECOND, PACKET},
        mix::RATE,
    },
};
use crate::base::{Result, files};

/// Pictures and sound take turns in the file this often, so that a player can start before it has the whole.
const CHUNKS_A_SECOND: u64 = 2;
/// What a chunk adds to the index: its offset, and its count of samples.
const INDEX_BYTES_A_CHUNK: usize = 20;

struct Written {
    bytes: u32,
    frames: u32,
    keyframe: bool,
}

/// A picture or a packet of sound in the spool. The muxer's own `Sample` is too large to keep for every frame.
struct Spooled {
    chunk: u64,
    track: TrackKind,
    offset: u64,
    bytes: u32,
    duration: u32,
    keyframe: bool,
}

pub(super) struct Mp4 {
    /// For the pictures that come uncoded.
    coder: Coder,
    fps: FrameRate,
    spool: Spool,
    written: Vec<Written>,
    description: Option<SampleEntry>,
    /// The bytes of each packet of sound. They follow the pictures in the spool.
    packets: Vec<u32>,
}

impl Mp4 {
    pub fn new(spool: Spool, size: Size, fps: FrameRate) -> io::Result<Self> {
        Ok(Self {
            coder: Coder::new(size, fps, Detail::Fine)?,
            fps,
            spool,
            written: Vec::new(),
            description: None,
            packets: Vec::new(),
        })
    }

    /// The samples of sound that last as long as the pictures.
    fn samples(&self) -> u64 {
        let frames: u64 = self.written.iter().map(|picture| u64::from(picture.frames)).sum();
        frames * u64::from(self.fps.seconds) * u64::from(RATE) / u64::from(self.fps.frames)
    }

    fn ticks_a_second(&self, track: TrackKind) -> u32 {
        if track == TrackKind::Video { self.fps.frames } else { RATE }
    }

    /// The samples of both tracks in the file's order.
    fn interleaved(&self) -> Vec<Spooled> {
        let total = self.samples();
        let pictures = self.written.iter().map(|it| (it.bytes, it.frames * self.fps.seconds, it.keyframe));
        let sound = (0..total).step_by(PACKET).zip(&self.packets);
        let sound = sound.map(|(start, &bytes)| (bytes, (total - start).min(PACKET as u64) as u32, true));
        let tracks: [(_, Vec<_>); 2] = [(TrackKind::Video, pictures.collect()), (TrackKind::Audio, sound.collect())];
        let mut samples = Vec::new();
        let mut offset = 0;
        for (track, parts) in tracks {
            let mut ticks = 0;
            for (bytes, duration, keyframe) in parts {
                let chunk = ticks * CHUNKS_A_SECOND / u64::from(self.ticks_a_second(track));
                samples.push(Spooled { chunk, track, offset, bytes, duration, keyframe });
                ticks += u64::from(duration);
                offset += u64::from(bytes);
            }
        }
        samples.sort_by_key(|sample| sample.chunk);
        samples
    }

    fn write(mut self, output: &mut dyn Write) -> io::Result<()> {
        let samples = self.interleaved();
        let chunks = samples.chunk_by(|one, next| one.track == next.track).count();
        let options = Mp4FileMuxerOptions {
            reserved_moov_box_size: estimate_maximum_moov_box_size(&[self.written.len(), self.packets.len()])
                + chunks * INDEX_BYTES_A_CHUNK,
            creation_timestamp: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            ..Default::default()
        };
        let mut muxer = Mp4FileMuxer::with_options(options).map_err(io::Error::other)?;
        let mut head = muxer.initial_boxes_bytes().to_vec();
        let mut data_offset = head.len() as u64;
        let mut of_sound = Some(describe_sound()?);
        for &Spooled { track, bytes, duration, keyframe, .. } in &samples {
            let sample = Sample {
                track_kind: track,
                sample_entry: if track == TrackKind::Video { self.description.take() } else { of_sound.take() },
                keyframe,
                timescale: NonZeroU32::try_from(self.ticks_a_second(track)).map_err(io::Error::other)?,
                duration,
                composition_time_offset: None,
                data_offset,
                data_size: bytes as usize,
            };
            muxer.append_sample(&sample).map_err(io::Error::other)?;
            data_offset += u64::from(bytes);
        }
        for (offset, bytes) in muxer.finalize().map_err(io::Error::other)?.offset_and_bytes_pairs() {
            let place = head.get_mut(offset as usize..offset as usize + bytes.len());
            place.ok_or_else(|| io::Error::other("the index outgrew its room, which is a bug"))?.copy_from_slice(bytes);
        }
        output.write_all(&head)?;
        let mut spool = rewound(self.spool)?;
        samples.into_iter().try_for_each(|Spooled { offset, bytes, .. }| {
            spool.seek(SeekFrom::Start(offset))?;
            io::copy(&mut (&mut spool).take(bytes.into()), output).map(drop)
        })
    }
}

impl Encoder for Mp4 {
    fn add_sound(&mut self, sound: &Soundtrack) -> io::Result<()> {
        aac::encode(sound, self.samples() as usize, |packet| {
            self.packets.push(packet.len() as u32);
            self.spool.write_all(packet)
        })
    }

    fn add(&mut self, picture: &Pixmap, start: u64, end: u64) -> io::Result<()> {
        let coded = self.coder.code(picture)?;
        self.add_coded(coded, end - start)
    }

    fn add_coded(&mut self, CodedPicture { stream, keyframe }: CodedPicture, frames: u64) -> io::Result<()> {
        if self.description.is_none() {
            self.description = Some(describe(&stream)?);
        }
        let sample = annexb_to_length_prefixed(&stream, LENGTH_SIZE).map_err(io::Error::other)?;
        self.written.push(Written { bytes: sample.len() as u32, frames: frames as u32, keyframe });
        self.spool.write_all(&sample)
    }

    fn finish(self: Box<Self>, path: &Path) -> Result<()> {
        files::replace(path, |file| self.write(file))
    }
}

fn describe_sound() -> io::Result<SampleEntry> {
    let config =
        parse_audio_specific_config(&rusty_aac::audio_specific_config_bytes(RATE, 2)).map_err(io::Error::other)?;
    let entry =
        Mp4aSampleEntryConfig { es_id: 2, buffer_size_db: 2 * 6_144 / 8, max_bitrate: BITS_A_SECOND, avg_bitrate: 0 };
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
