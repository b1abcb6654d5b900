use std::{fs, path::Path};

use tempfile::TempDir;

use super::*;
use crate::{
    base::{Error, Seed, Stop, files},
    lab::{Experiment, PRESETS, Run, RunRecord, lineage::Lineage},
    play::EventKind,
    scene::{Rect, vec2},
    testing::{shrunken, stored},
    view::{ViewKind, shot::Shot},
};

pub(super) const WIDE: Size = Size { width: 1_280, height: 720 };

pub(super) fn trained(experiment: Experiment, steps: u64, folder: &Path) -> String {
    let mut run = Run::create(experiment, folder).unwrap();
    (0..steps).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
    run.save().unwrap();
    folder.display().to_string()
}

pub(super) fn story(run: &str, seconds: f64) -> Script {
    Direction { seconds: Some(seconds), ..Direction::default() }.script(&[run.into()], &Stop::default()).unwrap()
}

pub(super) fn quickstart(changes: &[(u64, &str)]) -> Experiment {
    let mut experiment = Experiment { seed: Some(Seed(1)), ..Experiment::find("presets/quickstart").unwrap() };
    changes.iter().for_each(|(step, change)| experiment.assign_from(*step, &[change.parse().unwrap()]).unwrap());
    experiment
}

/// Each text of a frame with its place and its size, in pixels.
pub(super) fn texts(reel: &mut Reel, time: f64, size: Size) -> Vec<(String, Rect, f32)> {
    let scale = framing::scale(size);
    let texts = reel.frame(time, size, &Stop::default()).unwrap().scene.texts();
    texts.into_iter().map(|written| (written.text, written.area * scale, written.size * scale)).collect()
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
fn the_story_of_every_preset_has_large_text_within_the_safe_part_of_the_frame() {
    for preset in PRESETS.names() {
        let desk = TempDir::new().unwrap();
        let script = story(&trained(shrunken(preset), 3, desk.path()), 30.0);
        let script = Script { title: "A title far too long for any frame. ".repeat(9), ..script };
        // What the camera is close on runs off the frame, so it is taken at the end of its moves.
        let mut reel = Reel::new(&script, &Stop::default()).unwrap();
        for (width, height, top, bottom) in [(1_280, 720, 0.0, 1.0), (720, 720, 0.0, 1.0), (720, 1_280, 0.12, 0.8)] {
            let frame = Rect::from_min_size(Default::default(), vec2(width as f32, height as f32));
            let safe = Rect::from_min_max(frame.lerp_inside(vec2(0.0, top)), frame.lerp_inside(vec2(1.0, bottom)));
            for end in reel.starts.clone().into_iter().skip(1) {
                let texts = texts(&mut reel, end - 0.05, Size { width, height });
                let misfit =
                    texts.iter().find(|(_, place, size)| !safe.contains_rect(*place) || *size < 720.0 / 30.0 - 0.01);
                assert!(texts.len() > 2 && misfit.is_none(), "{preset}, {width}x{height}: {misfit:?}");
            }
        }
    }
}

#[test]
fn a_shot_that_needs_long_play_can_be_stopped_before_its_first_frame() {
    let desk = TempDir::new().unwrap();
    let stop = Stop::default();
    stop.request();
    for (field, frames) in [("slow", Err(Error::Stopped)), ("from", Err(Error::Stopped)), ("to", Ok(1))] {
        let shot = format!(r#"(view: "well", of: ["dt20"], seconds: 2, {field}: 9000000)"#);
        let mut reel = read(&format!(r#"(kind: "film", shots: [{shot}])"#)).unwrap();
        let export =
            Export { size: Size::new(64, 48).unwrap(), fps: 30.into(), mute: true, no_text: false, transparent: false };
        let mut film = Film::start(&desk.path().join("film.gif"), export.size, 30).unwrap();
        assert_eq!(export.shoot(&mut reel, &mut film, &stop, drop), frames, "{field}");
    }
}

#[test]
fn sounds_are_those_of_real_events() {
    let heard = |shot: &str| {
        let run = stored("runs/quickstart").display().to_string();
        let mut reel = read(&format!(r#"(kind: "film", run: {run:?}, shots: [{shot}])"#)).unwrap();
        let mut soundtrack = sound::Soundtrack::default();
        for time in (0..(reel.seconds() * 30.0) as u32).map(|frame| f64::from(frame) / 30.0) {
            soundtrack.listen(time, &reel.play(time - 1.0 / 30.0..time, &Stop::default()).unwrap(), |_| 0.0);
        }
        soundtrack.cues.into_iter().map(|cue| cue.sound).collect::<Vec<_>>()
    };
    use sound::Sound::*;
    assert_eq!(heard(r#"(view: "tree", to: 4)"#), [Birth; 4]);
    assert_eq!(heard(r#"(view: "well", of: ["random"], until: "death")"#).last(), Some(&Death));
    // Fast play is many small clears in a frame, which must not be taken for a large one.
    let fast = heard(r#"(view: "well", of: ["dellacherie"], speed: 100, to: 120, seconds: 2)"#);
    assert!(fast.iter().any(|sound| matches!(sound, Clear(_))) && !fast.contains(&Clear(4)), "{fast:?}");
}

pub(super) fn train_on(run: &str, changes: &[&str], steps: u64) {
    let mut run = Run::open(Path::new(run)).unwrap();
    let next = run.record.progress.step + 1;
    changes.iter().for_each(|change| run.record.experiment.assign_from(next, &[change.parse().unwrap()]).unwrap());
    (0..steps).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
    run.save().unwrap();
}

/// Two moments of each shot.
fn scenes(script: &Script) -> Vec<crate::scene::Scene> {
    let mut reel = Reel::new(script, &Stop::default()).unwrap();
    assert_eq!(reel.warnings, [""; 0]);
    let starts = reel.starts.clone();
    let times = starts.windows(2).flat_map(|span| [0.4, 0.9].map(|share| span[0] + share * (span[1] - span[0])));
    times.map(|time| reel.frame(time, WIDE, &Stop::default()).unwrap().scene).collect()
}

#[test]
fn a_script_keeps_its_footage_when_its_run_trains_on() {
    for (preset, history, extra) in [
        (
            "quickstart",
            256,
            &[ViewKind::Wall, ViewKind::Lab, ViewKind::Tree, ViewKind::Generation, ViewKind::Landscape][..],
        ),
        ("cma-es", 256, &[ViewKind::Learner]),
        ("genetic", 0, &[ViewKind::Wall]),
    ] {
        let desk = TempDir::new().unwrap();
        let mut experiment = shrunken(preset);
        experiment.assign(&[format!("history_budget={history}").parse().unwrap()], desk.path()).unwrap();
        let run = trained(experiment, 19, &desk.path().join("run"));
        let mut script = story(&run, 60.0);
        script.shots.extend(extra.iter().map(|view| Shot::of(*view, [])));
        // A run of over 64 steps keeps no leader of this one.
        script.shots.push(Shot::of(ViewKind::Well, ["@19".into()]));
        script.fix_to(&RunRecord::read(Path::new(&run)).unwrap()).unwrap();
        let file = desk.path().join("film.ron");
        files::write_ron(&file, &script).unwrap();
        let before = scenes(&script);

        train_on(&run, &["games=1"], 47);
        let after = scenes(&Script::read(&file).unwrap());
        let changed = before.iter().zip(&after).position(|(before, after)| before != after);
        assert_eq!(changed.map(|moment| script.shots[moment / 2].view), None, "{preset}");
    }
}

#[test]
fn a_script_refuses_another_run_in_its_runs_folder() {
    let desk = TempDir::new().unwrap();
    let folder = desk.path().join("run");
    let script = story(&trained(shrunken("genetic"), 3, &folder), 30.0);
    fs::remove_dir_all(&folder).unwrap();
    trained(Experiment { seed: Some(Seed(9)), ..shrunken("genetic") }, 3, &folder);
    assert!(Reel::new(&script, &Stop::default()).err().unwrap().to_string().contains("has seed 9"));
}

/// The reel of one shot of `run`, and all the text in its first second.
fn one_shot(run: &str, shot: Shot) -> (Reel, String) {
    let script = Script { run: run.into(), shots: vec![shot], ..Script::default() };
    let mut reel = Reel::new(&script, &Stop::default()).unwrap();
    let shown: Vec<_> = texts(&mut reel, 1.0, WIDE).into_iter().map(|(text, ..)| text).collect();
    (reel, shown.join(" "))
}

#[test]
fn a_race_says_whose_rules_it_has_where_they_differ() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[]), 1, &desk.path().join("ann"));
    for view in [ViewKind::Race, ViewKind::Wall] {
        let (_, shown) = one_shot("", Shot::of(view, ["dt10".into(), run.clone()]));
        assert!(shown.contains("Played by the rising rules of ") && shown.contains("(Champion of ann)."), "{shown}");
    }
    assert!(!one_shot(&run, Shot::of(ViewKind::Race, ["@1:1".into(), "@1:2".into()])).1.contains("rules"));
}

#[test]
fn only_a_parent_and_its_child_are_told_to_differ_by_a_mutation() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[(1, "mutation_rate=0.5")]), 2, desk.path());
    let tree = Lineage::read(&RunRecord::read(Path::new(&run)).unwrap()).unwrap().tree;
    let child = tree.generation(2).unwrap().nodes.iter().find(|node| node.changed > 0 && !node.survivor).unwrap();
    let parent = child.parent.unwrap();
    for (elder, is_parent) in [(parent, true), ((parent + 1) % 60, false)] {
        let pair = [format!("@1:{}", elder + 1), format!("@2:{}", child.rank + 1)];
        let (reel, shown) = one_shot(&run, Shot::of(ViewKind::Mutation, pair));
        assert_eq!((shown.contains("weights changed"), reel.warnings.is_empty()), (is_parent, is_parent), "{shown}");
    }
}

#[test]
fn a_label_is_shown_in_every_view_that_has_a_subject_to_name() {
    let desk = TempDir::new().unwrap();
    let run = trained(shrunken("cma-es"), 2, desk.path());
    for view in [
        ViewKind::Well,
        ViewKind::Network,
        ViewKind::Wall,
        ViewKind::Lab,
        ViewKind::Learner,
        ViewKind::Why,
        ViewKind::Chart,
    ] {
        for (heading, caption) in [("", ""), ("Look", ""), ("", "Look"), ("Look", "here")] {
            let shot = Shot { labels: vec!["Zelda".into()], ..Shot::of(view, []) }.saying(heading, caption);
            let (reel, shown) = one_shot(&run, shot);
            assert!(shown.contains("Zelda") && reel.warnings.is_empty(), "{view:?}: {shown}");
        }
    }
}

#[test]
fn a_field_that_has_no_effect_is_warned_of_with_its_line() {
    for (shot, warning) in [
        (r#"(view: "title", labels: ["a"])"#, "`labels` has no effect"),
        (r#"(view: "title", of: ["dt10"])"#, "`of` has no effect"),
        (r#"(view: "title", to: 3)"#, "`to` has no effect"),
        (r#"(view: "why", of: ["dt10"], speed: 3)"#, "`speed` has no effect"),
        (r#"(view: "well", of: ["dt10"], labels: ["a", "b"])"#, "2 `labels`"),
        (r#"(view: "versus", of: ["random", "random"], slow: 3)"#, "`slow` has no effect"),
        (r#"(view: "versus", of: ["random", "random"], until: "four")"#, "no `until` but `death`"),
    ] {
        let warnings = read(&format!("(kind: \"film\", shots: [\n{shot}])")).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains("line 2:") && only.contains(warning)), "{warnings:?}");
    }
}

#[test]
fn a_shot_with_no_words_has_a_subtitle_of_what_it_shows() {
    let shots = r#"(view: "versus", of: ["dt10", "random"]), (view: "race", of: ["dt10", "dt10"], labels: ["A", "B"])"#;
    let subtitles = read(&format!(r#"(kind: "film", shots: [{shots}])"#)).unwrap().subtitles();
    assert!(subtitles.contains("\ndt10 against random\n") && subtitles.contains("\nA, B\n"), "{subtitles}");
}

pub(super) fn read(text: &str) -> crate::base::Result<Reel> {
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
        (r#"(view: "well", of: ["dt10"], slow: 1000000000000)"#, "at most piece 10,000,000"),
        (r#"(view: "well", of: ["dt10"], from: 10000001)"#, "at most piece 10,000,000"),
        (r#"(view: "well", of: ["dt10"], to: 10000001, seconds: 1)"#, "at most piece 10,000,000"),
        (r#"(view: "well", of: ["dt10"], speed: 1000, seconds: 86400)"#, "at most piece 10,000,000"),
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
    let mut is_lost = |times| reel.play(times, &Stop::default()).unwrap().iter().any(|it| it.kind == EventKind::Loss);
    assert_eq!([end - 2.0..end - 1.05, end - 1.05..end - 0.95].map(&mut is_lost), [false, true]);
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

#[cfg(feature = "mp4")]
#[test]
fn an_mp4_is_dated_keeps_a_fractional_rate_and_has_its_sound_among_its_pictures() {
    const FROM_1904_TO_1970: u64 = 2_082_844_800;
    let now = || std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + FROM_1904_TO_1970;
    let desk = TempDir::new().unwrap();
    let path = desk.path().join("film.mp4");
    let started = now();
    let mut film = Film::start(&path, Size::new(16, 16).unwrap(), "29.97".parse::<FrameRate>().unwrap()).unwrap();
    assert!((0..59).all(|frame| film.add(frame, Pixmap::new(16, 16).unwrap())));
    film.sound = Some(sound::Soundtrack::default());
    film.finish().unwrap();

    let bytes = fs::read(path).unwrap();
    let boxes = |name: &'static [u8]| (0..bytes.len()).filter(|at| bytes[*at..].starts_with(name)).collect::<Vec<_>>();
    let number = |at: usize| u64::from(u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()));
    assert!((started..=now()).contains(&number(boxes(b"mvhd")[0] + 8)));
    let mut clocks = boxes(b"mdhd").into_iter().map(|at| (number(at + 16), number(at + 20)));
    assert!(clocks.any(|clock| clock == (30_000, 59 * 1_001)), "ticks a second, and in all");

    let offsets = |at: usize| (0..number(at + 8) as usize).map(move |chunk| (number(at + 12 + 4 * chunk), at));
    let mut chunks: Vec<_> = boxes(b"stco").into_iter().flat_map(offsets).collect();
    chunks.sort();
    assert!(chunks.len() == 8 && chunks.windows(2).all(|pair| pair[0].1 != pair[1].1), "{chunks:?}");
}

#[test]
fn a_script_calls_its_players_what_their_run_does() {
    let desk = TempDir::new().unwrap();
    let run = trained(quickstart(&[]), 12, desk.path());
    let record = RunRecord::read(Path::new(&run)).unwrap();
    let shots = [Shot::of(ViewKind::Well, ["@1:31".into()])];
    let players = crate::view::shot::AsOf::new(&record, &run, &shots).unwrap().players;
    let tree = Lineage::read(&record).unwrap().tree;
    let places = [crate::lab::lineage::Place { step: 1, rank: 30 }, record.champions_place().unwrap()];
    assert!(players.values().map(crate::behaviour::Identity::of_saved).eq(places.map(|it| record.identity(&tree, it))));
}
