//! `record`, as far as it can be checked with no decoder. `tests/desktop` decodes the films.

use tetrarium::{
    base::{Seed, Stop, names::Choice},
    film::{Direction, Layout, Pixmap, Show, Size},
    lab::{PRESETS, Run},
    scene::{Rect, Shape, vec2},
};

use crate::{presets::shrunken, support::Desk};

#[test]
fn a_wrong_call_is_refused_and_leaves_nothing() {
    let desk = Desk::new();
    desk.write("mine.png", "precious");
    desk.refuses("record dt10 --out film.avi", &[".mp4, .gif or .png"]);
    desk.refuses("record dt10 --out film.gif --size 641x360", &["even"]);
    desk.refuses("record dt10 --out film.gif --size 4000x2000", &["3840x2160"]);
    desk.refuses("record dt10 --out nowhere/film.gif", &["cannot write nowhere/film.gif"]);
    desk.refuses("record dt10 --out mine.png", &["--force"]);
    desk.refuses("record dt10 --out mine.png --force --layout story", &["run folder"]);
    desk.refuses("record dt10 --out film.gif --layout race", &["two to four"]);
    desk.refuses("record genetic --out film.gif", &["preset"]);
    assert_eq!(desk.read("mine.png"), "precious");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn one_seed_gives_one_picture() {
    let desk = Desk::new();
    let picture = |options: &str| {
        desk.run(&format!("record dt10 --out still.png --force --size 320x180 --seconds 1 {options}"));
        Pixmap::load_png(desk.path("still.png")).unwrap()
    };
    let first = picture("--seed 0");
    assert_eq!((first.width(), first.height()), (320, 180));
    assert!(picture("--seed 0") == first && picture("--seed 1") != first && picture("--seed 0 --start 50") != first);
}

#[test]
fn no_text_leaves_the_frame_in_any_layout_of_any_preset() {
    for preset in PRESETS.names() {
        let desk = Desk::new();
        let mut run = Run::create(shrunken(preset), &desk.path("run")).unwrap();
        (0..2).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
        run.save().unwrap();
        for &layout in Layout::ALL {
            let names = vec![desk.path("run").display().to_string(); if layout == Layout::Race { 3 } else { 1 }];
            let title = Some("A title far too long for any frame. ".repeat(9));
            let direction = Direction {
                layout: Some(layout),
                title,
                rules: None,
                seed: Seed(0),
                seconds: None,
                speed: 2.0,
                start: 0,
            };
            let mut show = match Show::new(&names, direction, &Stop::default()) {
                Err(refusal) if layout == Layout::Learner && refusal.to_string().contains("a view of its own") => {
                    continue;
                }
                show => show.unwrap(),
            };
            show.advance(0.3);
            for size in [Size::new(1280, 720).unwrap(), Size::new(720, 1280).unwrap()] {
                let frame = Rect::from_min_size(
                    Default::default(),
                    vec2(size.width as f32, size.height as f32) / Show::scale(size),
                );
                let mut texts = 0;
                for shape in show.scene(size).shapes {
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
