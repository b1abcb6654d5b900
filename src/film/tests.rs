use std::fs;

use tempfile::TempDir;

use super::{Direction, Film, FilmLayout, Pixmap, Script, Size};
use crate::{
    base::{Stop, names::Choice},
    lab::{PRESETS, Run},
    scene::{Rect, Shape, vec2},
    testing::shrunken,
};

#[test]
fn runs_of_one_name_get_different_titles() {
    let desk = TempDir::new().unwrap();
    let names = ["low/run", "high/run"].map(|name| {
        let folder = desk.path().join(name);
        let mut run = Run::create(shrunken("q-table"), &folder).unwrap();
        (0..2).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
        run.save().unwrap();
        folder.display().to_string()
    });
    let script = Script::new(&names, Direction::default(), &Stop::default()).unwrap();
    let scene = format!("{:?}", script.scene(Size::new(1280, 720).unwrap()));
    assert!(scene.contains("Champion of low") && scene.contains("Champion of high"));
}

#[test]
fn no_text_leaves_the_frame_in_any_layout_of_any_preset() {
    for preset in PRESETS.names() {
        let desk = TempDir::new().unwrap();
        let mut run = Run::create(shrunken(preset), &desk.path().join("run")).unwrap();
        (0..2).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
        run.save().unwrap();
        for &layout in FilmLayout::ALL {
            let names =
                vec![desk.path().join("run").display().to_string(); if layout == FilmLayout::Race { 3 } else { 1 }];
            let title = Some("A title far too long for any frame. ".repeat(9));
            let direction = Direction { layout: Some(layout), title, ..Direction::default() };
            let mut script = match Script::new(&names, direction, &Stop::default()) {
                Err(refusal) if layout == FilmLayout::Learner && refusal.to_string().contains("a view of its own") => {
                    continue;
                }
                script => script.unwrap(),
            };
            script.advance(0.3);
            for size in [Size::new(1280, 720).unwrap(), Size::new(720, 1280).unwrap()] {
                let frame = Rect::from_min_size(
                    Default::default(),
                    vec2(size.width as f32, size.height as f32) / Script::scale(size),
                );
                let mut texts = 0;
                for shape in script.scene(size).shapes {
                    let Shape::Text { at, align, text, style } = shape else { continue };
                    assert!(
                        frame.contains_rect(align.anchor_size(at, style.measure(&text))),
                        "{preset}, {layout:?}, {size}: {text}"
                    );
                    texts += 1;
                }
                assert!(texts > 3, "{preset}, {layout:?}");
            }
        }
    }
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
    let decoder = gif::Decoder::new(&bytes[..]).unwrap();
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
