//! Music or a voice, read from WAV, MP3, FLAC or Ogg Vorbis.

use std::{io, path::Path};

use symphonia::core::{
    codecs::audio::AudioDecoderOptions,
    errors::Error as SoundError,
    formats::{FormatOptions, TrackType, probe::Hint},
    io::{MediaSourceStream, MediaSourceStreamOptions, ReadOnlySource},
    meta::MetadataOptions,
};

use crate::{
    base::{Error, Result, files},
    require,
};

const LONGEST_MUSIC_MINUTES: u64 = 20;
const LONGEST_VOICE_MINUTES: u64 = 5;
/// A program that writes WAV to a pipe cannot know its length, and states at least this many bytes instead.
const UNKNOWN_LENGTH: u64 = 0x7ff0_0000;
/// In samples. A smaller gap between two packets' times is too short to be heard as a skip.
const LONGEST_GAP: i64 = 2_048;
/// The ends of a piece of music that are this many times fainter than its peak count as silence.
const FAINT: u16 = 50;

#[derive(Clone)]
pub struct Clip {
    /// Samples a second.
    pub(super) rate: u32,
    /// Left and right.
    pub(super) samples: Vec<[i16; 2]>,
}

impl Clip {
    /// Without the silence at its ends, which would be a gap at each turn of the loop.
    pub fn music(path: &str) -> Result<Self> {
        let mut clip = Self::read(Path::new(path), "music", LONGEST_MUSIC_MINUTES)?;
        let level = |[left, right]: &[i16; 2]| left.unsigned_abs().max(right.unsigned_abs());
        let floor = (clip.samples.iter().map(level).max().unwrap_or(0) / FAINT).max(2);
        let is_heard = |pair: &[i16; 2]| level(pair) > floor;
        let heard = clip.samples.iter().position(is_heard).zip(clip.samples.iter().rposition(is_heard));
        let (first, last) = heard.ok_or_else(|| Error::Input(format!("{path} holds only silence")))?;
        clip.samples.truncate(last + 1);
        clip.samples.drain(..first);
        Ok(clip)
    }

    pub fn voice(path: &Path) -> Result<Self> {
        Self::read(path, "a voice", LONGEST_VOICE_MINUTES)
    }

    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }

    fn read(path: &Path, what: &str, most_minutes: u64) -> Result<Self> {
        Self::decode(files::open_plain(path)?, what, most_minutes).map_err(|cause| Error::unreadable(path, cause))
    }

    pub(super) fn spoken(wav: &[u8]) -> Result<Self> {
        Self::decode(wav, "a voice", LONGEST_VOICE_MINUTES)
    }

    fn decode(source: impl io::Read + Send + Sync, what: &str, most_minutes: u64) -> Result<Self> {
        let unknown = || Error::input("it is not WAV, MP3, FLAC or Ogg Vorbis, or it is damaged");
        let damaged = |cause: SoundError| Error::Input(format!("it is damaged ({cause})"));
        // Given a source that can seek, the MP3 reader would guess a length where the file states none.
        let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(source)), MediaSourceStreamOptions::default());
        let mut reader = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(|_| unknown())?;
        let track = reader.default_track(TrackType::Audio).ok_or_else(unknown)?.clone();
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(unknown)?;
        let mut decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &AudioDecoderOptions::default())
            .map_err(|_| unknown())?;
        let rate = codec.sample_rate.ok_or_else(unknown)?;
        require!((4_000..=192_000).contains(&rate), "its rate must be from 4,000 to 192,000 Hz, not {rate}");
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count() as u64);
        let bytes_a_sample = channels * u64::from(codec.bits_per_sample.unwrap_or(0)) / 8;
        let stated = track.num_frames.filter(|samples| samples.saturating_mul(bytes_a_sample) < UNKNOWN_LENGTH);
        let is_piped = stated.is_none() && codec.bits_per_sample.is_some();

        // Packets tell their lengths, so one that is too long is refused before any is decoded.
        let (mut packets, mut length, mut end) = (Vec::new(), 0, None);
        loop {
            match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == track.id => {
                    // The readers pass over what fails its checksum, which leaves a gap in time.
                    let gap = end.map_or(0, |end| packet.pts.get().saturating_sub(end));
                    require!(gap < LONGEST_GAP, "it is damaged at second {}", length / u64::from(rate));
                    end = Some(packet.pts.get().saturating_add_unsigned(packet.dur.get()));
                    length += packet.dur.get();
                    packets.push(packet);
                }
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(SoundError::IoError(cause)) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                    require!(is_piped, "it is cut short");
                    break;
                }
                Err(cause) => return Err(damaged(cause)),
            }
            require!(
                length.max(stated.unwrap_or(0)) <= (most_minutes * 60 + 1) * u64::from(rate),
                "it is longer than the limit of {most_minutes} minutes for {what}"
            );
        }

        let (mut samples, mut interleaved) = (Vec::new(), Vec::<i16>::new());
        for packet in packets {
            let decoded = decoder.decode(&packet).map_err(damaged)?;
            decoded.copy_to_vec_interleaved(&mut interleaved);
            samples.extend(interleaved.chunks_exact(decoded.spec().channels().count().max(1)).map(in_stereo));
        }
        require!(!samples.is_empty(), "it holds no sound");
        // Encoders pad their ends, and do not all count that alike.
        require!(stated.is_none_or(|stated| stated <= samples.len() as u64 + u64::from(rate) / 4), "it is cut short");
        Ok(Self { rate, samples })
    }
}

/// One channel goes to both sides, and so does the mean of more than two.
fn in_stereo(channels: &[i16]) -> [i16; 2] {
    match *channels {
        [left, right] => [left, right],
        _ => [(channels.iter().map(|&sample| i32::from(sample)).sum::<i32>() / channels.len() as i32) as i16; 2],
    }
}
