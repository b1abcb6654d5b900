//! The effects as samples.

use std::f32::consts::{FRAC_PI_4, SQRT_2, TAU};

use super::{
    Sound,
    mix::{RATE, Stereo},
};

/// A sine that dies away, and may glide from one pitch to another.
struct Tone {
    delay: f32,
    hertz: (f32, f32),
    decay: f32,
    volume: f32,
    /// From -1, on the left, to 1.
    side: f32,
}

/// A pentatonic scale from C5, so that any two sounds agree.
const NOTES: [f32; 6] = [523.3, 659.3, 784.0, 880.0, 1_046.5, 1_318.5];

fn tones(sound: Sound) -> Vec<Tone> {
    // As on a piano, the low notes are on the left.
    let note = |index: usize, delay: f32, decay: f32, volume: f32| Tone {
        delay,
        hertz: (NOTES[index], NOTES[index]),
        decay,
        volume,
        side: 0.22 * index as f32 - 0.45,
    };
    let thud = |hertz, decay, volume| vec![Tone { delay: 0.0, hertz, decay, volume, side: 0.0 }];
    let bubble = |(turn, index): (u8, usize)| Tone {
        hertz: (0.55 * NOTES[index], NOTES[index]),
        side: if turn % 2 == 0 { -0.6 } else { 0.6 },
        ..note(index, 0.11 * f32::from(turn), 0.05, 0.4)
    };
    match sound {
        Sound::Tick => thud((620.0, 520.0), 0.03, 0.35),
        Sound::Lock => thud((340.0, 210.0), 0.035, 0.45),
        Sound::Birth => (0..).zip([0, 2, 1, 3, 2, 4, 3, 5]).map(bubble).collect(),
        Sound::Clear(4) => (1..6).map(|index| note(index, 0.05 * (index - 1) as f32, 0.25, 0.4)).collect(),
        Sound::Clear(lines) => (0..lines.into()).map(|index| note(index, 0.05 * index as f32, 0.11, 0.45)).collect(),
        Sound::Death => thud((260.0, 85.0), 0.22, 0.6),
        Sound::Milestone => [0, 2, 4].map(|index| note(index, 0.03 * index as f32, 0.45, 0.25)).into(),
    }
}

/// The gains of the two channels for a sound on one side. Their power is the same on any side.
pub(super) fn panned(side: f32) -> Stereo {
    let angle = (side + 1.0) * FRAC_PI_4;
    [SQRT_2 * angle.cos(), SQRT_2 * angle.sin()]
}

pub(super) fn samples(sound: Sound) -> Vec<Stereo> {
    let mut mix = Vec::new();
    for Tone { delay, hertz: (start, end), decay, volume, side } in tones(sound) {
        let [first, length] = [delay, 6.0 * decay].map(|seconds| (seconds * RATE as f32) as usize);
        mix.resize(mix.len().max(first + length), [0.0; 2]);
        let gains = panned(side);
        for (number, [left, right]) in mix[first..first + length].iter_mut().enumerate() {
            let age = number as f32 / RATE as f32;
            let remains = (-age / decay).exp();
            let turns = end * age + (start - end) * decay * (1.0 - remains);
            let sample = volume * (age / 0.004).min(1.0) * remains * (TAU * turns).sin();
            *left += gains[0] * sample;
            *right += gains[1] * sample;
        }
    }
    mix
}
