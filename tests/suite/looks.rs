//! Themes, thumbnails, and the refusal of sounds that cannot be used.

use tiny_skia::{Color, Pixmap};

use crate::support::Desk;

const FILM: &str = "record dt10 --layout well --seed 1 --seconds 0.2 --size 320x180 --force";

fn count(picture: &Pixmap, rgb: [u8; 3]) -> usize {
    picture.pixels().iter().filter(|pixel| [pixel.red(), pixel.green(), pixel.blue()] == rgb).count()
}

fn save_logo(desk: &Desk, name: &str, width: u32) {
    let mut logo = Pixmap::new(width, 200).unwrap();
    logo.fill(Color::from_rgba8(255, 0, 170, 255));
    logo.save_png(desk.path(name)).unwrap();
}

#[test]
fn a_scripts_theme_gives_its_colours_font_and_logo_to_the_film_and_its_thumbnail() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("mine")).unwrap();
    save_logo(&desk, "mine/logo.png", 400);
    desk.write("mine/font.ttf", include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"));
    let theme = r##"(colours: (background: "#123456"), font: "font.ttf", logo: "logo.png")"##;
    desk.write("mine/look.ron", format!("\u{feff}{theme}\r\n"));
    let shot = r#"(view: "well", of: ["dt10"], seconds: 0.2, heading: "┼", say: "Hello")"#;
    desk.write("mine/film.ron", format!(r#"(kind: "film", theme: "look.ron", subtitles: true, shots: [{shot}])"#));

    desk.refuses("record mine/film.ron --out film.png --theme paper", &["no `┼`", "--theme"]);
    desk.run("record mine/film.ron --out film.png --size 320x180 --thumbnail poster.png");
    let [film, poster] = ["film.png", "poster.png"].map(|name| Pixmap::load_png(desk.path(name)).unwrap());
    for picture in [&film, &poster] {
        assert!(count(picture, [0x12, 0x34, 0x56]) > 30_000 && count(picture, [0x0e, 0x11, 0x17]) == 0);
        assert!((200..300).contains(&count(picture, [255, 0, 170])), "the logo is 24 by 12 pixels");
    }
    let whites_of_eyes = [&film, &poster].map(|picture| count(picture, [255; 3]));
    assert!(whites_of_eyes[1] > 4 * whites_of_eyes[0].max(10), "{whites_of_eyes:?}");
    assert!(desk.read("film.srt").contains("\nHello\n"));

    desk.run("record mine/film.ron --out film.gif --size 320x180 --force");
    let palette = std::fs::read(desk.path("film.gif")).unwrap()[13..13 + 768].to_vec();
    assert!([[0x12, 0x34, 0x56], [255, 0, 170]].iter().all(|rgb| palette.as_chunks().0.contains(rgb)));
}

#[test]
fn a_built_in_theme_is_the_same_by_name_and_as_the_file_that_show_prints() {
    let desk = Desk::new();
    let film = |options: &str| {
        desk.run(&format!("{FILM} --out film.png {options}"));
        std::fs::read(desk.path("film.png")).unwrap()
    };
    desk.write("copy.ron", desk.run("show paper"));
    assert!(film("--theme Paper") == film("--theme copy.ron") && film("--theme night") == film(""));
    assert!(film("--theme paper") != film("") && film("--theme colour-blind") != film(""));
}

#[test]
fn what_cannot_be_used_is_refused_by_name_and_leaves_no_film() {
    let desk = Desk::new();
    desk.write("noise.mp3", "This is no sound.");
    save_logo(&desk, "wide.png", 5_000);
    desk.write("wide.ron", r#"(logo: "wide.png")"#);
    desk.write("film.ron", "(kind: \"film\", shots: [\n(view: \"title\", voice: \"espeak-ng --stdout\")])");
    desk.refuses("record film.ron --out film.gif", &["film.ron, line 2", "cannot read", "espeak-ng --stdout"]);
    let refuses = |options: &str, parts: &[&str]| desk.refuses(&format!("{FILM} {options}"), parts);
    refuses("--out film.gif --theme nihgt", &["did you mean `night`"]);
    refuses("--out film.gif --theme wide.ron", &["wide.png", "4096x4096"]);
    refuses("--out film.gif --music noise.mp3", &["only an MP4 has sound"]);
    refuses("--out film.gif --thumbnail poster.jpg", &["poster.jpg must end in .png"]);
    refuses("--out film.png --thumbnail ./film.png", &["is the film itself"]);
    if cfg!(feature = "mp4") {
        refuses("--out film.mp4 --music gone.mp3", &["cannot read gone.mp3"]);
        refuses("--out film.mp4 --music noise.mp3", &["noise.mp3", "not WAV, MP3, FLAC or Ogg"]);
        refuses("--out film.mp4 --voice cat", &["no shot", "`say`"]);
    }
    assert!(["film.gif", "film.png", "film.mp4"].iter().all(|name| !desk.path(name).exists()));
}

#[cfg(all(unix, feature = "mp4"))]
#[test]
fn a_speech_program_gets_its_line_as_text_with_no_shell_and_its_failures_are_named() {
    let desk = Desk::new();
    desk.write(
        "film.ron",
        r#"(kind: "film", shots: [(view: "title"), (view: "title", say: "It's $(touch a) --help")])"#,
    );
    let cases = [
        ("tee heard ; b", "not WAV"),
        ("false", "it failed"),
        ("true", "wrote nothing"),
        ("no-such-speaker", "cannot be started"),
    ];
    for (program, cause) in cases {
        let mut command = desk.command("record film.ron --out film.mp4 --voice");
        command.arg(program);
        crate::support::fails(command, 2, &["on shot 2", cause]);
    }
    assert!(desk.read("heard") == "It's $(touch a) --help\n" && desk.path(";").exists() && !desk.path("a").exists());
}
