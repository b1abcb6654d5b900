//! Effects, music and voices as one stereo signal of an even loudness. Any stretch of it can be made by itself, so a
//! long film needs no more memory than a short one.

use std::{collections::BTreeMap, io, ops::Range};

use ebur128::{EbuR128, Mode};
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType, WindowFunction,
    audioadapter_buffers::direct::InterleavedSlice,
};

use super::{Clip, Cue, Sound, Soundtrack, synth};

pub const RATE: u32 = 48_000;
/// A sample of the left channel and one of the right.
pub type Stereo = [f32; 2];

/// In LUFS: a film with music or a voice, and each of those before the whole is brought to that.
const FILM: f64 = -15.5;
const VOICE: f64 = -15.0;
const MUSIC: f64 = -17.0;
/// Effects are short and sharp, so they seem louder than they measure.
const EFFECTS_ALONE: f64 = -19.0;
const EFFECTS_AMONG_OTHERS: f64 = -22.0;
/// In decibels. Raising a faint sound further would only raise its noise.
const MOST_GAIN: f64 = 40.0;
/// What is left of music and of effects under a voice.
const DUCKED_MUSIC: f32 = 0.25;
const DUCKED_EFFECTS: f32 = 0.5;
/// In seconds.
const DUCKING: f64 = 0.35;
const FADE_IN: f64 = 0.4;
const FADE_OUT: f64 = 1.5;
/// The end of the music overlaps its next start by this much, so that the joint does not click.
const OVERLAP: f64 = 0.04;
/// A sound at the edge of the picture is this far towards one speaker.
const WIDTH: f32 = 0.7;
/// AAC overshoots, so this is 3 dB under full scale.
const CEILING: f32 = 0.7;
/// The limiter sets its gain once for so many samples, and takes so many of those steps to go from 0 to 1.
const STEP: usize = 256;
const LIMITER_STEPS: usize = 12;
const BLOCK: usize = 1_024 * STEP;

pub struct Mix<'a> {
    length: usize,
    cues: &'a [Cue],
    effects: BTreeMap<Sound, Vec<Stereo>>,
    effects_gain: f32,
    /// One turn of the loop.
    music: Vec<Stereo>,
    /// Each with its first sample.
    voices: Vec<(usize, Vec<Stereo>)>,
    gain: f32,
}

impl<'a> Mix<'a> {
    /// Of the first `length` samples of a soundtrack.
    pub fn new(sound: &'a Soundtrack, length: usize) -> io::Result<Self> {
        let mut effects = BTreeMap::new();
        for cue in &sound.cues {
            effects.entry(cue.sound).or_insert_with(|| synth::samples(cue.sound));
        }
        let (music, voices) = Default::default();
        let mut mix = Self { length, cues: &sound.cues, effects, effects_gain: 1.0, music, voices, gain: 1.0 };
        let is_alone = sound.music.is_none() && sound.voices.is_empty();
        mix.effects_gain = gain_to(if is_alone { EFFECTS_ALONE } else { EFFECTS_AMONG_OTHERS }, mix.blocks(0..length))?;
        if let Some(music) = &sound.music {
            mix.music = looped(levelled(music, length + samples_in(1.0), MUSIC)?);
        }
        for (start, voice) in &sound.voices {
            mix.voices.push((samples_in(*start), levelled(voice, length, VOICE)?));
        }
        // The limiter takes back a little of each gain, which a second round makes up for.
        for _ in 0..if is_alone { 0 } else { 2 } {
            mix.gain *= gain_to(FILM, mix.blocks(0..length))?;
        }
        Ok(mix)
    }

    /// These samples, a few seconds at a time.
    pub fn blocks(&self, numbers: Range<usize>) -> impl Iterator<Item = Vec<Stereo>> {
        numbers.clone().step_by(BLOCK).map(move |start| self.limited(start..numbers.end.min(start + BLOCK)))
    }

    /// The gain sinks before a peak and rises after it, so that nothing passes the ceiling and nothing is cut off.
    fn limited(&self, numbers: Range<usize>) -> Vec<Stereo> {
        let first = (numbers.start / STEP).saturating_sub(LIMITER_STEPS + 1) * STEP;
        let raw = self.summed(first..(numbers.end / STEP + LIMITER_STEPS + 2) * STEP);
        let allowed =
            |step: &[Stereo]| CEILING / step.as_flattened().iter().fold(CEILING, |peak, it| peak.max(it.abs()));
        let allowed: Vec<f32> = raw.chunks(STEP).map(allowed).collect();
        // At the start of each step, where the steps on both sides count in full.
        let gain_at = |edge: usize| {
            let near = edge.saturating_sub(LIMITER_STEPS + 1)..allowed.len().min(edge + LIMITER_STEPS + 1);
            let distance = |step: usize| if step < edge { edge - 1 - step } else { step - edge };
            near.map(|step| allowed[step] + distance(step) as f32 / LIMITER_STEPS as f32).fold(1.0, f32::min)
        };
        let gains: Vec<f32> = (0..=allowed.len()).map(gain_at).collect();
        let limit = |at: usize| {
            let gain = emath::lerp(gains[at / STEP]..=gains[at / STEP + 1], (at % STEP) as f32 / STEP as f32);
            [raw[at][0] * gain, raw[at][1] * gain]
        };
        (numbers.start - first..numbers.end - first).map(limit).collect()
    }

    fn summed(&self, numbers: Range<usize>) -> Vec<Stereo> {
        let mut sum = vec![[0.0; 2]; numbers.len()];
        for cue in self.cues {
            let gains = synth::panned(WIDTH * cue.side).map(|gain| gain * self.effects_gain * self.gain);
            add(&mut sum, numbers.start, &self.effects[&cue.sound], samples_in(cue.time), gains);
        }
        if !(self.music.is_empty() && self.voices.is_empty()) {
            let fade = |samples: usize, seconds: f64| {
                (samples as f32 / samples_in(seconds).min(self.length / 4).max(1) as f32).min(1.0)
            };
            for ((number, [left, right]), duck) in numbers.clone().zip(&mut sum).zip(self.ducking(numbers.clone())) {
                let music = number.checked_rem(self.music.len()).map_or([0.0; 2], |at| self.music[at]);
                let faded = fade(number, FADE_IN) * fade(self.length.saturating_sub(number), FADE_OUT);
                let of_music = self.gain * faded * emath::lerp(1.0..=DUCKED_MUSIC, duck);
                let of_effects = emath::lerp(1.0..=DUCKED_EFFECTS, duck);
                *left = *left * of_effects + music[0] * of_music;
                *right = *right * of_effects + music[1] * of_music;
            }
        }
        for (start, voice) in &self.voices {
            add(&mut sum, numbers.start, voice, *start, [self.gain; 2]);
        }
        sum
    }

    /// For each sample, from 0 far from any voice to 1 under one.
    fn ducking(&self, numbers: Range<usize>) -> Vec<f32> {
        let ramp = samples_in(DUCKING);
        let mut depths = vec![0.0f32; numbers.len()];
        for (start, voice) in &self.voices {
            let end = start + voice.len();
            // It comes back more slowly than it sank, so that it does not swell between two lines.
            for number in start.saturating_sub(ramp).max(numbers.start)..(end + 3 * ramp).min(numbers.end) {
                let away = start.saturating_sub(number) + number.saturating_sub(end) / 3;
                let depth = &mut depths[number - numbers.start];
                *depth = depth.max(1.0 - away as f32 / ramp as f32);
            }
        }
        depths
    }
}

fn samples_in(seconds: f64) -> usize {
    (seconds * f64::from(RATE)) as usize
}

/// Adds `sound`, which starts at sample `start`, to `sum`, which starts at sample `first`.
fn add(sum: &mut [Stereo], first: usize, sound: &[Stereo], start: usize, gains: Stereo) {
    let sum = sum.get_mut(start.saturating_sub(first)..).unwrap_or_default();
    for ([left, right], sample) in sum.iter_mut().zip(sound.get(first.saturating_sub(start)..).unwrap_or_default()) {
        *left += gains[0] * sample[0];
        *right += gains[1] * sample[1];
    }
}

/// What brings a signal to `target` LUFS, as EBU R 128 measures it.
fn gain_to(target: f64, blocks: impl IntoIterator<Item: AsRef<[Stereo]>>) -> io::Result<f32> {
    let mut meter = EbuR128::new(2, RATE, Mode::I).map_err(io::Error::other)?;
    let mut blocks = blocks.into_iter();
    blocks.try_for_each(|block| meter.add_frames_f32(block.as_ref().as_flattened())).map_err(io::Error::other)?;
    // The meter says nothing of less than 0.4 seconds.
    meter.add_frames_f32(&vec![0.0; 2 * samples_in(0.4)]).map_err(io::Error::other)?;
    let loudness = meter.loudness_global().map_err(io::Error::other)?;
    Ok(if loudness.is_finite() { 10f64.powf((target - loudness).min(MOST_GAIN) / 20.0) as f32 } else { 1.0 })
}

/// At most about `length` samples of a clip, at the film's rate and at `target` LUFS.
fn levelled(clip: &Clip, length: usize, target: f64) -> io::Result<Vec<Stereo>> {
    let ratio = f64::from(RATE) / f64::from(clip.rate);
    let needed = clip.samples.iter().take((length as f64 / ratio) as usize + 1);
    let mut samples: Vec<Stereo> = needed.map(|pair| pair.map(|sample| f32::from(sample) / 32_768.0)).collect();
    if clip.rate != RATE {
        let filter = SincInterpolationParameters::new(64, WindowFunction::BlackmanHarris2)
            .oversampling_factor(256)
            .interpolation(SincInterpolationType::Linear);
        let mut resampler =
            Async::new_sinc(ratio, 1.0, &filter, 1_024, 2, FixedAsync::Input).map_err(io::Error::other)?;
        let input = InterleavedSlice::new(samples.as_flattened(), 2, samples.len()).map_err(io::Error::other)?;
        let output = resampler.process_all(&input, samples.len(), None).map_err(io::Error::other)?;
        samples = output.take_data().as_chunks().0.into();
    }
    let gain = gain_to(target, [&samples])?;
    samples.as_flattened_mut().iter_mut().for_each(|sample| *sample *= gain);
    Ok(samples)
}

/// With its end faded into its start.
fn looped(mut music: Vec<Stereo>) -> Vec<Stereo> {
    let tail = music.split_off(music.len() - samples_in(OVERLAP).min(music.len() / 2));
    for (number, (head, end)) in music.iter_mut().zip(&tail).enumerate() {
        let share = number as f32 / tail.len() as f32;
        *head = [0, 1].map(|channel| emath::lerp(end[channel]..=head[channel], share));
    }
    music
}
