use std::{f32::consts::TAU, fs};

use tempfile::TempDir;

use super::*;
use crate::{
    base::Stop,
    film::{Reel, Script},
};

fn tone(hertz: f32, seconds: f32, rate: u32) -> Vec<i16> {
    let sample = |number| (8_000.0 * (TAU * hertz * number as f32 / rate as f32).sin()) as i16;
    (0..(seconds * rate as f32) as usize).map(sample).collect()
}

/// Mono, with a header that states `stated` bytes of samples.
fn wav_stating(stated: u32, samples: &[i16], rate: u32) -> Vec<u8> {
    let format = [16, 0x1_0001, rate, 2 * rate, 0x10_0002].map(u32::to_le_bytes).concat();
    let head = [b"RIFF", &(stated + 36).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &stated.to_le_bytes()];
    head.concat().into_iter().chain(samples.iter().flat_map(|sample| sample.to_le_bytes())).collect()
}

fn wav(samples: &[i16], rate: u32) -> Vec<u8> {
    wav_stating(2 * samples.len() as u32, samples, rate)
}

#[test]
fn a_wav_from_a_pipe_is_read_to_its_end_and_one_that_is_cut_or_too_long_is_refused() {
    let second = tone(440.0, 1.0, 8_000);
    assert_eq!(Clip::spoken(&wav_stating(0x7fff_f000, &second, 8_000)).unwrap().seconds(), 1.0);
    let refusal = |stated| Clip::spoken(&wav_stating(stated, &second, 8_000)).err().unwrap().to_string();
    assert_eq!(refusal(2 * 16_000), "it is cut short");
    assert_eq!(refusal(400 * 16_000), "it is longer than the limit of 5 minutes for a voice");
}

#[test]
fn a_shot_lasts_as_long_as_its_voice_needs_and_its_line_is_its_subtitle() {
    let desk = TempDir::new().unwrap();
    fs::write(desk.path().join("line.wav"), wav(&tone(300.0, 2.7, 8_000), 8_000)).unwrap();
    let text = r#"(kind: "film", shots: [
        (view: "title", heading: "Seen", say: "Said", voice: "line.wav"),
        (view: "title", seconds: 1, voice: "line.wav", heading: "A", captions: [(at: 0.5, heading: "B")]),
        (view: "title", seconds: 8, voice: "line.wav"),
        (view: "well", of: ["dt10"], to: 6, voice: "line.wav"),
        (view: "well", of: ["dt10"], to: 24, voice: "line.wav"),
    ])"#;
    fs::write(desk.path().join("film.ron"), text).unwrap();
    let reel = Reel::new(&Script::read(&desk.path().join("film.ron")).unwrap(), &Stop::default()).unwrap();
    let lengths = reel.starts.windows(2).map(|span| ((span[1] - span[0]) * 10.0).round() / 10.0);
    assert_eq!(lengths.collect::<Vec<_>>(), [3.0, 3.0, 8.0, 3.0, 5.0]);
    let subtitles = reel.subtitles();
    let cues: Vec<_> = subtitles.split("\n\n").take(3).map(|cue| (&cue[8..12], &cue[32..])).collect();
    assert_eq!(cues, [("00,0", "Said"), ("03,0", "A"), ("04,5", "B")], "{subtitles}");
}

#[cfg(feature = "mp4")]
mod mixing {
    use super::*;
    use crate::film::sound::mix::{Mix, RATE, Stereo};

    fn mixed(sound: &Soundtrack, seconds: usize) -> Vec<Stereo> {
        let length = seconds * RATE as usize;
        Mix::new(sound, length).unwrap().blocks(0..length).flatten().collect()
    }

    /// The amplitude of one pitch in the left channel, over a tenth of a second.
    fn strength(mix: &[Stereo], hertz: f32, at: f32) -> f32 {
        let window = &mix[(at * RATE as f32) as usize..][..RATE as usize / 10];
        let along = |wave: fn(f32) -> f32| {
            window.iter().zip(0u16..).map(|(it, n)| it[0] * wave(TAU * hertz * f32::from(n) / RATE as f32)).sum::<f32>()
        };
        2.0 * along(f32::sin).hypot(along(f32::cos)) / window.len() as f32
    }

    #[test]
    fn music_keeps_its_pitch_loops_with_no_gap_fades_and_dips_under_a_voice() {
        let desk = TempDir::new().unwrap();
        let path = desk.path().join("music.wav");
        let silence = vec![0; 2 * 22_050];
        fs::write(&path, wav(&[&silence[..], &tone(500.0, 2.0, 22_050), &silence].concat(), 22_050)).unwrap();
        let music = Clip::music(&path.display().to_string()).unwrap();
        let voice = Clip::spoken(&wav(&tone(1_200.0, 1.0, 16_000), 16_000)).unwrap();
        let mix = mixed(&Soundtrack::over(Some(music.into()), vec![(6.0, voice.into())]), 12);

        let music_at = |second| strength(&mix, 500.0, second) / strength(&mix, 500.0, 1.0);
        assert!((5..55).chain(82..104).all(|tenth| music_at(tenth as f32 / 10.0) > 0.4));
        assert!(music_at(0.0) < 0.2 && music_at(11.89) < 0.1);
        assert!((music_at(6.5) - 0.25).abs() < 0.02, "{}", music_at(6.5));
        assert!(strength(&mix, 1_200.0, 6.5) > 3.0 * strength(&mix, 500.0, 6.5) && strength(&mix, 1_200.0, 5.8) < 0.01);
    }

    #[test]
    fn a_well_is_heard_on_its_side_and_a_birth_on_both() {
        let power = |kind, side: f32| {
            let mut sound = Soundtrack::default();
            sound.listen(0.1, &[Event { frame: 0.0, game: 0, kind }], |_| side);
            let mix = mixed(&sound, 2);
            assert!(mix.iter().any(|[left, right]| left != right));
            [0, 1].map(|channel| mix.iter().map(|it| it[channel] * it[channel]).sum::<f32>())
        };
        let [left, right] = power(EventKind::Lock, -0.8);
        assert!(left > 4.0 * right);
        let [left, right] = power(EventKind::Birth, -0.8);
        assert!((0.7..1.4).contains(&(left / right)));
    }

    #[test]
    fn no_peak_passes_the_ceiling_and_any_stretch_is_the_same_by_itself() {
        // A murmur with a shout in it. Raising the murmur would clip the shout.
        let mut samples: Vec<i16> = tone(300.0, 8.0, RATE).iter().map(|sample| sample / 30).collect();
        samples[100_000..100_050].fill(i16::MAX);
        let sound = Soundtrack::over(None, vec![(0.0, Clip::spoken(&wav(&samples, RATE)).unwrap().into())]);
        let whole = mixed(&sound, 8);
        let peak = whole.as_flattened().iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()));
        assert!((0.69..0.701).contains(&peak), "{peak}");
        let part: Vec<_> = Mix::new(&sound, whole.len()).unwrap().blocks(100_300..110_000).flatten().collect();
        assert_eq!(part, whole[100_300..110_000]);
    }
}
