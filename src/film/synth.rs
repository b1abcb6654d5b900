//! Sounds as samples, and those as AAC.

use std::{f32::consts::TAU, io, ops::Range};

use rusty_aac::{AacEncoder, AacEncoderConfig};

use super::sound::Sound;

pub(super) const RATE: u32 = 48_000;
pub(super) const BITS_A_SECOND: u32 = 256_000;
/// Samples in one packet.
pub(super) const PACKET: usize = 1_024;
/// The encoder holds all that it is given, so it gets this many packets at a time: three minutes.
const PACKETS_AT_ONCE: usize = 8_192;
/// The mean square of the parts that are not silent. It comes to about -19 LUFS.
const LOUDNESS: f32 = 0.016;
const CEILING: f32 = 0.7;
/// In seconds. No sound lasts longer.
const LONGEST: f64 = 3.0;

/// A sine that dies away, and may glide from one pitch to another.
struct Tone {
    delay: f32,
    hertz: (f32, f32),
    decay: f32,
    volume: f32,
}

fn tones(sound: Sound) -> Vec<Tone> {
    /// A pentatonic scale from C5, so that any two clears agree.
    const NOTES: [f32; 6] = [523.3, 659.3, 784.0, 880.0, 1_046.5, 1_318.5];
    let note = |index: usize, delay: f32, decay: f32, volume: f32| Tone {
        delay,
        hertz: (NOTES[index], NOTES[index]),
        decay,
        volume,
    };
    match sound {
        Sound::Tick => vec![Tone { delay: 0.0, hertz: (620.0, 520.0), decay: 0.03, volume: 0.35 }],
        Sound::Lock => vec![Tone { delay: 0.0, hertz: (340.0, 210.0), decay: 0.035, volume: 0.45 }],
        Sound::Clear(4) => (1..6).map(|index| note(index, 0.05 * (index - 1) as f32, 0.25, 0.4)).collect(),
        Sound::Clear(lines) => (0..lines.into()).map(|index| note(index, 0.05 * index as f32, 0.11, 0.45)).collect(),
        Sound::Death => vec![Tone { delay: 0.0, hertz: (260.0, 85.0), decay: 0.22, volume: 0.6 }],
        Sound::Milestone => [0, 2, 4].map(|index| note(index, 0.03 * index as f32, 0.45, 0.25)).into(),
    }
}

/// The samples with these numbers, at an even loudness and never above the ceiling.
fn samples(cues: &[(f64, Sound)], numbers: Range<usize>) -> Vec<f32> {
    let rate = f64::from(RATE);
    let mut mix = vec![0.0; numbers.len()];
    let span = numbers.start as f64 / rate - LONGEST..numbers.end as f64 / rate;
    for (time, sound) in cues.iter().filter(|(time, _)| span.contains(time)) {
        for Tone { delay, hertz: (high, low), decay, volume } in tones(*sound) {
            let first = ((time + f64::from(delay)) * rate) as usize;
            for number in first.max(numbers.start)..(first + (6.0 * decay * RATE as f32) as usize).min(numbers.end) {
                let age = (number - first) as f32 / RATE as f32;
                let left = (-age / decay).exp();
                let turns = low * age + (high - low) * decay * (1.0 - left);
                mix[number - numbers.start] += volume * (age / 0.004).min(1.0) * left * (TAU * turns).sin();
            }
        }
    }
    // As EBU R 128 measures it: in blocks of 0.4 s, leaving out those far quieter than the rest.
    let powers: Vec<f32> = mix
        .chunks(RATE as usize * 2 / 5)
        .map(|block| block.iter().map(|it| it * it).sum::<f32>() / block.len() as f32)
        .collect();
    let mean_above = |gate: f32| {
        let loud = || powers.iter().filter(|power| **power > gate);
        loud().sum::<f32>() / loud().count().max(1) as f32
    };
    let gain = (LOUDNESS / mean_above(mean_above(1e-7) / 10.0).max(1e-4)).sqrt();
    mix.into_iter().map(|sample| CEILING * (gain * sample / CEILING).tanh()).collect()
}

/// Gives `count` packets to `write`, in order.
pub(super) fn encode(
    cues: &[(f64, Sound)],
    count: usize,
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    for first in (0..count).step_by(PACKETS_AT_ONCE) {
        let wanted = PACKETS_AT_ONCE.min(count - first);
        let mut encoder = AacEncoder::new(AacEncoderConfig { bitrate_bps: BITS_A_SECOND, ..Default::default() });
        let pcm = samples(cues, first * PACKET..(first + wanted + 1) * PACKET);
        encoder.push_pcm(&pcm, 1, RATE).map_err(io::Error::other)?;
        encoder.finish();
        // Its first packet is silence, which would make all the rest late.
        let packets = std::iter::repeat_with(|| encoder.next_packet().map_err(io::Error::other));
        packets.skip(1).take(wanted).try_for_each(|packet| write(&packet?.data))?;
    }
    Ok(())
}
