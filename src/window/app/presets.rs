//! The menu of presets: a few to begin with, and the rest under headings.

use egui::{ColorImage, Id, Image, Label, Rect, Sense, TextureHandle, Ui, UiBuilder, Vec2, text::LayoutJob, vec2};

use crate::{
    film::Pixmap,
    lab::{PRESETS, RunRecord},
    scene::{Style, theme},
    window::{
        shell::{Action, Actions},
        toolkit::{
            controls,
            style::{colour, font, styled},
            widgets::{self, entry, menu, quiet, section},
        },
    },
};

struct Featured {
    name: &'static str,
    title: &'static str,
    sentence: &'static str,
    /// A frame of one of its runs, as a PNG.
    picture: &'static [u8],
}

macro_rules! featured {
    ($($name:literal, $title:literal, $sentence:literal;)+) => {
        [$(Featured {
            name: $name,
            title: $title,
            sentence: $sentence,
            picture: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/presets/", $name, ".png")),
        }),+]
    };
}

const FEATURED: [Featured; 6] = featured! {
    "quickstart", "Start here", "Sixty blank players learn, by mutation alone, to outlast a rising floor.";
    "four-lines", "Four at once", "Players learn first to survive, and then to clear four lines with one piece.";
    "coevolution", "Fighters", "Players evolve by fighting each other, and learn to attack.";
    "neat", "Growing brains", "Networks begin as small as can be, and grow new nodes as they evolve.";
    "map-elites", "Many styles", "Keeps the best player of each style, on a grid that fills as it runs.";
    "fitted-value-pro", "By practice", "One network teaches itself from its own games, with no evolution.";
};

/// Each with how the names of its presets begin. Any that a program has added go under the last.
const HEADINGS: [(&str, &[&str]); 6] = [
    ("Evolving networks", &["islands", "nes", "genetic", "single-parent", "keypress"]),
    ("Tuning a few weights", &["differential", "cross-entropy", "cma-es"]),
    ("Tables that learn by practice", &["melax", "contour", "q-table"]),
    ("Networks that learn by practice", &["fitted-value", "dqn"]),
    ("Record holders", &["risk", "duelist", "maxout"]),
    ("Others", &[]),
];

const PICTURE: Vec2 = vec2(128.0, 72.0);
const CARD: Vec2 = vec2(380.0, 84.0);

/// The index of the heading that a preset goes under, unless it is featured.
fn group_of(preset: &str) -> Option<usize> {
    let group = HEADINGS.iter().position(|(_, starts)| starts.iter().any(|start| preset.starts_with(start)));
    FEATURED.iter().all(|featured| featured.name != preset).then_some(group.unwrap_or(HEADINGS.len() - 1))
}

pub fn show(ui: &mut Ui, record: Option<&RunRecord>, actions: &mut Actions) {
    let current = record.map_or("Choose a preset", |record| &record.experiment.name);
    menu(ui, &theme::BODY.fit(current, 104.0), |ui| {
        let mut picked = None;
        for featured in &FEATURED {
            picked = card(ui, featured, featured.name == current).then_some(featured.name).or(picked);
        }
        section(ui, "More");
        for (index, (heading, _)) in HEADINGS.iter().enumerate() {
            let names: Vec<_> = PRESETS.names().filter(|name| group_of(name) == Some(index)).collect();
            if !names.is_empty() {
                ui.menu_button(*heading, |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    for name in names {
                        let text = described(name, &widgets::about(ui, &PRESETS, name));
                        picked = entry(ui, text, name == current).then_some(name).or(picked);
                    }
                });
            }
        }
        if let Some(name) = picked {
            actions.push(Action::open_named(format!("presets/{name}")));
            ui.close_menu();
        }
    });
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, Featured { name, title, sentence, picture }: &Featured, is_current: bool) -> bool {
    let (place, response) = ui.allocate_exact_size(CARD, Sense::click());
    if is_current || response.hovered() {
        ui.painter().rect_filled(place, 6.0, colour(theme::LINE));
    }
    let frame = Rect::from_min_size(place.min + Vec2::splat(6.0), PICTURE);
    let texture = ui.data(|data| data.get_temp::<TextureHandle>(Id::new(name))).unwrap_or_else(|| {
        let pixmap = Pixmap::decode_png(picture).expect("it is built in");
        let size = [pixmap.width() as usize, pixmap.height() as usize];
        let texture =
            ui.ctx().load_texture(*name, ColorImage::from_rgba_premultiplied(size, pixmap.data()), Default::default());
        ui.data_mut(|data| data.insert_temp(Id::new(name), texture.clone()));
        texture
    });
    Image::new(&texture).corner_radius(4).paint_at(ui, frame);
    let words = &mut ui.new_child(
        UiBuilder::new().layout(egui::Layout::default()).max_rect(place.shrink(6.0).with_min_x(frame.right() + 10.0)),
    );
    words.spacing_mut().interact_size.y = 20.0;
    widgets::row(words, |ui| _ = quiet(ui, *name), |ui| _ = ui.label(styled(*title, theme::HEADING)));
    words.add(Label::new(styled(*sentence, theme::QUIET_TEXT)).wrap());
    controls::name(response, &format!("preset {name}")).clicked()
}

/// A name, with a quiet line about it.
fn described(name: &str, about: &str) -> LayoutJob {
    let format = |style: Style| egui::TextFormat::simple(font(style.font, style.size), colour(style.colour));
    let gap = (170.0 - theme::BODY.measure(name).x).max(12.0);
    let mut job = LayoutJob::default();
    job.append(name, 0.0, format(theme::BODY));
    job.append(&theme::QUIET_TEXT.fit(about, 620.0), gap, format(theme::QUIET_TEXT));
    job
}
