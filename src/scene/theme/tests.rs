use std::{collections::HashSet, fs, sync::Arc};

use tempfile::TempDir;

use super::*;
use crate::{base::Result, scene::text::unwrapped};

/// The theme of a file with this text, beside a font.
fn read(text: &str) -> Result<Theme> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("mono.ttf"), Font::Mono.bytes()).unwrap();
    fs::write(folder.path().join("theme.ron"), text).unwrap();
    Theme::find(&folder.path().join("theme.ron").display().to_string())
}

fn palette(name: &str) -> Palette {
    Theme::find(name).unwrap().palette
}

/// From 0 to 1, in linear light.
fn light(colour: Colour) -> [f32; 3] {
    [0, 1, 2].map(|channel| ((f32::from(colour.0[channel]) / 255.0 + 0.055) / 1.055).powf(2.4))
}

fn dot(one: [f32; 3], other: [f32; 3]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

const LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];

#[test]
fn no_two_curves_share_a_colour() {
    for palette in THEMES.names().map(palette) {
        let distinct =
            |colours: Vec<Colour>| colours.iter().map(|it| palette.resolve(*it)).collect::<HashSet<_>>().len();
        assert_eq!(distinct((0..256).map(case).collect()), 256);
        assert_eq!(distinct((0..64).map(overlay).chain([ACCENT, POSITIVE, QUIET]).collect()), 67);
    }
}

#[test]
fn a_blend_of_roles_is_the_blend_of_the_themes_colours_and_a_plain_colour_stays() {
    let paper = palette("paper");
    let blend = |look: &dyn Fn(Colour) -> Colour| {
        look(PANEL).towards(look(PIECES[2]).towards(Colour::hex(0x808080), 0.3), 0.6).faded(0.5)
    };
    let (late, early) = (paper.resolve(blend(&|role| role)), blend(&|role| paper.resolve(role)));
    assert!(late.0.iter().zip(early.0).all(|(late, early)| late.abs_diff(early) <= 2), "{late:?} {early:?}");
    assert_eq!(paper.resolve(BACKGROUND), Colour::hex(0xf3efe4));
    assert_eq!(paper.resolve(Colour::hex(0x0e1117)), Colour::hex(0x0e1117));
    assert_eq!(palette("night"), Palette::default());
}

#[test]
fn text_has_the_contrast_that_wcag_asks_for() {
    let own = read(r##"(colors: (background: "FFF", text: "#000000", accent: "#036"))"##).unwrap().palette;
    let cases = THEMES.names().map(|name| (palette(name), &[TEXT, SOFT, QUIET, ACCENT, POSITIVE, ALERT][..]));
    for (palette, inks) in cases.chain([(own, &[TEXT, SOFT, QUIET, ACCENT][..])]) {
        let luminance = |role| dot(light(palette.resolve(role)), LUMINANCE) + 0.05;
        for (ink, ground) in inks.iter().flat_map(|ink| [(*ink, BACKGROUND), (*ink, PANEL)]) {
            let ratio = luminance(ink) / luminance(ground);
            assert!(ratio.max(1.0 / ratio) >= 4.5, "{:?}: {ratio}", palette.resolve(ink));
        }
    }
}

#[test]
fn pieces_and_faces_stay_apart_for_colour_blind_viewers() {
    // Protanopia, deuteranopia and tritanopia, by Machado, Oliveira and Fernandes (2009).
    const EYES: [[[f32; 3]; 3]; 3] = [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    const XYZ: [[f32; 3]; 3] = [[0.434, 0.376, 0.190], LUMINANCE, [0.018, 0.109, 0.873]];
    // The least distance in CIELAB between any two, to any of those eyes.
    let closest = |theme: &str, roles: &[Colour]| {
        let mut least = f32::MAX;
        for eye in EYES {
            let lab = |role: &Colour| {
                let seen = eye.map(|row| dot(row, light(palette(theme).resolve(*role))).clamp(0.0, 1.0));
                let [x, y, z] = XYZ.map(|row| dot(row, seen).cbrt());
                [116.0 * y, 500.0 * (x - y), 200.0 * (y - z)]
            };
            let seen: Vec<_> = roles.iter().map(lab).collect();
            for (one, other) in (0..seen.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
                let gap = [0, 1, 2].map(|axis| seen[one][axis] - seen[other][axis]);
                least = least.min(dot(gap, gap).sqrt());
            }
        }
        least
    };
    for roles in [[&PIECES[..7], &[QUIET]].concat(), (0..13).map(family).collect()] {
        let (night, own) = (closest("night", &roles), closest("colour-blind", &roles));
        assert!(night < 10.0 && own > 15.0, "{night} {own}");
    }
}

#[test]
fn text_is_measured_in_the_font_of_the_theme_that_this_thread_has_entered() {
    let width = |font| Style::new(font, 10.0, TEXT).measure("iiii").x;
    let (usual, mono) = (width(Font::Bold), width(Font::Mono));
    let scope = Arc::new(read(r#"(font: "mono.ttf")"#).unwrap()).enter();
    assert!(usual < mono && width(Font::Bold) == mono);
    assert_eq!(std::thread::spawn(move || width(Font::Bold)).join().unwrap(), usual);
    drop(scope);
    assert_eq!(width(Font::Bold), usual);
}

#[test]
fn japanese_breaks_between_characters_but_not_before_its_punctuation() {
    let text = "誰にも教わらず、Tetrisを覚えた。";
    let lines = BODY.wrap(text, BODY.measure("誰にも教わらず").x + 1.0);
    assert!(lines[0] == "誰にも教わら" && lines.iter().any(|line| line.contains("Tetris")), "{lines:?}");
    assert_eq!(unwrapped(&lines), text);
    assert_eq!(BODY.wrap("co-evolution wins", 1.0), ["co-evolution", "wins"]);
}

#[test]
fn a_mistake_in_a_theme_is_named_with_its_line() {
    let six = r##"colours: (heat: ["#000", "#000", "#000", "#000", "#000", "#000"])"##;
    let cases = [
        (r#"colours: (text: "bluish")"#, "`bluish` is not a colour"),
        (r##"colours: (backgrund: "#fff")"##, "did you mean `background`"),
        (six, "at most 5 colours"),
        (r#"base: "papr""#, "did you mean `paper`"),
        (r#"font: "gone.ttf""#, "gone.ttf"),
        (r#"font: "theme.ron""#, "not a TrueType or OpenType font"),
        (r#"logo: "mono.ttf""#, "mono.ttf: it is damaged, or is not a PNG"),
    ];
    for (field, expected) in cases {
        let message = read(&format!("(\n{field},\n)")).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("theme.ron, line 2"), "{message}");
    }
}
