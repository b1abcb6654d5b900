use std::{fs, path::Path};

use tempfile::TempDir;

use super::*;
use crate::{
    base::{Seed, Stop, files, names::Choice},
    lab::{Experiment, PRESETS, Run},
    scene::{Placing, Rect, Shape, vec2},
    testing::shrunken,
};

const WIDE: Size = Size { width: 1_280, height: 720 };

fn trained(experiment: Experiment, steps: u64, folder: &Path) -> String {
    let mut run = Run::create(experiment, folder).unwrap();
    (0..steps).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
    run.save().unwrap();
    folder.display().to_string()
}

fn story(run: &str, seconds: f64) -> Script {
    Direction { seconds: Some(seconds), ..Direction::default() }.script(&[run.into()], &Stop::default()).unwrap()
}

fn quickstart(changes: &[(u64, &str)]) -> Experiment {
    let mut experiment = Experiment { seed: Some(Seed(1)), ..Experiment::find("presets/quickstart").unwrap() };
    changes.iter().for_each(|(step, change)| experiment.assign_from(*step, &[change.parse().unwrap()]).unwrap());
    experiment
}

/// Each text of a frame with its place and its size, in pixels.
fn texts(reel: &mut Reel, time: f64, size: Size) -> Vec<(String, Rect, f32)> {
    fn gather(shapes: Vec<Shape>, around: Placing) -> Vec<(String, Rect, f32)> {
        let found = |shape| match shape {
            Shape::Group { placing, shapes } => gather(shapes, around.nested(placing)),
            Shape::Text { at, align, text, style } => {
                let place = around.transform * align.anchor_size(at, style.measure(&text));
                vec![(text, place, style.size * around.transform.scaling)]
            }
            _ => Vec::new(),
        };
        shapes.into_iter().flat_map(found).collect()
    }
    let transform = crate::scene::TSTransform::from_scaling(framing::scale(size));
    gather(reel.frame(time, size, &Stop::default()).unwrap().scene.shapes, Placing { transform, ..Placing::default() })
}

#[test]
fn runs_of_one_name_get_different_titles() {
    let desk = TempDir::new().unwrap();
    let names = ["low/run", "high/run"].map(|name| trained(shrunken("q-table"), 2, &desk.path().join(name)));
    let script = Direction::default().script(&names, &Stop::default()).unwrap();
    let texts = format!("{:?}", texts(&mut Reel::new(&script, &Stop::default()).unwrap(), 0.0, WIDE));
    assert!(texts.contains("Champion of low") && texts.contains("Champion of high"));
}

#[test]
fn text_is_large_and_within_the_safe_part_of_every_layout_of_every_preset() {
    for preset in PRESETS.names() {
        let desk = TempDir::new().unwrap();
        let run = trained(shrunken(preset), 3, &desk.path().join("run"));
        for &layout in FilmLayout::ALL {
            let names = vec![
                run.clone();
                match layout {
                    FilmLayout::Race => 3,
                    FilmLayout::Versus => 2,
                    _ => 1,
                }
            ];
            if layout == FilmLayout::Versus && preset != "coevolution" {
                continue;
            }
            let title = Some("A title far too long for any frame. ".repeat(9));
            let script =
                Direction { layout: Some(layout), title, ..Direction::default() }.script(&names, &Stop::default());
            let mut reel = match Reel::new(&script.unwrap(), &Stop::default()) {
                Err(refusal) if layout == FilmLayout::Learner && refusal.to_string().contains("a view of its own") => {
                    continue;
                }
                reel => reel.unwrap_or_else(|error| panic!("{preset}, {layout:?}: {error}")),
            };
            let smallest = if matches!(layout, FilmLayout::Lab | FilmLayout::Learner | FilmLayout::Why) {
                0.0
            } else {
                720.0 / 30.0 - 0.01
            };
            for (width, height, top, bottom) in [(1_280, 720, 0.0, 1.0), (720, 720, 0.0, 1.0), (720, 1_280, 0.12, 0.8)]
            {
                let frame = Rect::from_min_size(Default::default(), vec2(width as f32, height as f32));
                let safe = Rect::from_min_max(frame.lerp_inside(vec2(0.0, top)), frame.lerp_inside(vec2(1.0, bottom)));
                for start in reel.starts.clone().into_iter().rev().skip(1) {
                    let texts = texts(&mut reel, start + 0.6, Size { width, height });
                    let misfit = texts.iter().find(|(_, place, size)| !safe.contains_rect(*place) || *size < smallest);
                    assert!(texts.len() > 1 && misfit.is_none(), "{preset}, {layout:?}, {width}x{height}: {misfit:?}");
                }
            }
        }
    }
}

#[test]
fn the_story_fills_its_time_names_every_change_and_draws_any_frame_alone() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[(14, "mutation_rate=0.05"), (17, "population=30")]), 24, desk.path());
    for seconds in [0.5, 15.0, 45.0, 300.0] {
        let script = story(&run, seconds);
        let mut reel = Reel::new(&script, &Stop::default()).unwrap();
        assert!((reel.seconds() - seconds).abs() < 1e-3 && script.seed == Some(Seed(1)));
        assert_eq!(script.shots.last().unwrap().labels, ["Before", "After"]);
        if seconds == 15.0 || seconds == 45.0 {
            let times: Vec<f64> = (0..60).map(|moment| seconds * f64::from(moment) / 60.0).collect();
            let shown: Vec<_> =
                times.iter().flat_map(|&time| texts(&mut reel, time, WIDE)).map(|(text, ..)| text).collect();
            assert!(
                ["1.5 % → 5 %", "60 → 30", "Generation 1"].iter().all(|text| shown.iter().any(|it| it == text)),
                "{shown:?}"
            );

            let mut scene = |time: &f64| reel.frame(*time, WIDE, &Stop::default()).unwrap().scene;
            let forwards: Vec<_> = times.iter().map(&mut scene).collect();
            assert!(times.iter().rev().map(scene).eq(forwards.into_iter().rev()));
        }
    }
    let views: Vec<View> = story(&run, 60.0).shots.iter().map(|shot| shot.view).collect();
    assert!(
        [View::Generation, View::Mutation, View::Tree, View::Chart].iter().all(|view| views.contains(view)),
        "{views:?}"
    );
}

#[test]
fn even_a_short_story_shows_a_generation_at_play() {
    let desk = TempDir::new().unwrap();
    let script = story(&trained(quickstart(&[]), 4, desk.path()), 15.0);
    assert_eq!(
        script.shots.iter().map(|shot| shot.view).collect::<Vec<_>>(),
        [View::Well, View::Generation, View::Race]
    );
}

#[test]
fn a_run_that_learned_nothing_says_so() {
    let desk = TempDir::new().unwrap();
    let script = story(&trained(quickstart(&[(1, "mutation_rate=0")]), 8, desk.path()), 30.0);
    assert_eq!(script.shots[0].heading, "Can it learn Tetris?");
    assert!(script.shots.last().unwrap().caption.starts_with("No clear gain"));
}

fn read(text: &str) -> crate::base::Result<Reel> {
    let desk = TempDir::new().unwrap();
    files::write_text(&desk.path().join("mine.ron"), text)?;
    Reel::new(&Script::read(&desk.path().join("mine.ron"))?, &Stop::default())
}

#[test]
fn a_wrong_script_is_refused_with_its_line_and_its_cause() {
    for (shot, cause) in [
        (r#"(view: "wel", of: ["dt10"])"#, "did you mean `well`"),
        (r#"(view: "well", of: ["dt1O"])"#, "did you mean `dt10`"),
        (r#"(view: "well", of: ["ahead:tbp:sh"])"#, "cannot start a program"),
        (r#"(view: "well", of: ["tbp@1s:sh"])"#, "cannot start a program"),
        (r#"(view: "well")"#, "`run`"),
        (r#"(view: "tree", of: ["dt10"])"#, "run folders"),
        (r#"(view: "race", of: ["dt10"])"#, "two to five"),
        (r#"(view: "well", of: ["dt10"], seconds: -1)"#, "above 0"),
        (r#"(view: "well", of: ["random"], until: "four")"#, "no four comes"),
        (r#"(view: "title", heading: "テトリス")"#, "fonts have no `テ`"),
    ] {
        let text = format!("(kind: \"film\", shots: [\r\n(view: \"title\"),\r\n{shot},\r\n])");
        let error = read(&text).err().unwrap().to_string();
        assert!(error.contains("mine.ron, line 3:") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_shot_ends_a_second_after_its_event_and_its_words_stay_text_in_subtitles() {
    let shots = r#"(view: "title", seconds: 61.5, heading: "<b>a\n\nb", caption: "1 --> {\\an8}"), (view: "well", of: ["random"], until: "death")"#;
    let mut reel = read(&format!(r#"(kind: "film", shots: [{shots}])"#)).unwrap();
    let end = reel.seconds();
    assert_eq!([1.05, 0.95].map(|early| reel.frame(end - early, WIDE, &Stop::default()).unwrap().pulse.deaths), [0, 1]);
    let subtitles = reel.subtitles().replace('\u{2060}', "|");
    assert!(subtitles.starts_with("1\n00:00:00,000 --> 00:01:01,500\n<|b>a b\n1 --|> {|\\|an8}\n\n2\n"), "{subtitles}");
}

/// Three seconds at 25 frames a second and 64x48, of which only five frames arrive, in any size.
fn patchy_film(name: &str) -> Vec<u8> {
    let desk = TempDir::new().unwrap();
    let path = desk.path().join(name);
    let film = Film::start(&path, Size::new(64, 48).unwrap(), 25).unwrap();
    for (frame, (width, height)) in [(0, (64, 48)), (1, (65, 49)), (30, (1, 1)), (31, (900, 20)), (74, (64, 48))] {
        assert!(film.add(frame, Pixmap::new(width, height).unwrap()));
    }
    film.finish().unwrap();
    fs::read(path).unwrap()
}

#[test]
fn dropped_frames_and_other_sizes_leave_a_gifs_timing_true() {
    let bytes = patchy_film("film.gif");
    let decoder = ::gif::Decoder::new(&bytes[..]).unwrap();
    assert_eq!(decoder.width(), 64);
    let hundredths: Vec<u16> = decoder.into_iter().map(|frame| frame.unwrap().delay).collect();
    assert_eq!((hundredths.len(), hundredths.iter().sum::<u16>()), (5, 300));
}

#[cfg(feature = "mp4")]
#[test]
fn dropped_frames_and_other_sizes_leave_an_mp4s_timing_true() {
    let bytes = patchy_film("film.mp4");
    // The 32 bits that are so many bytes past the start of a box's name.
    let field = |name: &[u8], offset: usize| {
        let start = bytes.windows(4).position(|window| window == name).unwrap() + offset;
        u32::from_be_bytes(bytes[start..start + 4].try_into().unwrap())
    };
    assert_eq!(field(b"mvhd", 20), 3 * field(b"mvhd", 16), "the duration, in ticks of its time scale");
    assert_eq!(field(b"stsz", 12), 5, "the number of frames");
    assert_eq!(field(b"stsd", 44), 64 << 16 | 48, "the width and the height");
}
