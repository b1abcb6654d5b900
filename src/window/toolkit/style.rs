//! The theme, in egui's terms.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, RichText, Shadow, Stroke, TextStyle,
    Visuals, vec2,
};

use crate::scene::{Colour, Font, Style, Theme, theme};

/// As the theme that has been entered shows it.
pub fn colour(colour: Colour) -> Color32 {
    premultiplied(Theme::current().palette.resolve(colour))
}

/// egui blends premultiplied sRGB, as tiny-skia does.
pub fn premultiplied(resolved: Colour) -> Color32 {
    let [red, green, blue, alpha] = resolved.0;
    let [red, green, blue] = [red, green, blue].map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8);
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

pub fn font(font: Font, size: f32) -> FontId {
    FontId::new(size, family(font))
}

pub fn styled(text: impl Into<String>, style: Style) -> RichText {
    RichText::new(text).font(font(style.font, style.size)).color(colour(style.colour))
}

fn family(font: Font) -> FontFamily {
    match font {
        Font::Regular => FontFamily::Proportional,
        Font::Bold => FontFamily::Name("bold".into()),
        Font::Mono => FontFamily::Monospace,
    }
}

/// Gives egui the fonts and colours of the theme that has been entered.
pub fn install(context: &Context) {
    // egui's own fonts stay behind ours for the file picker's icons.
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let theme = Theme::current();
    for font in Font::ALL {
        let mut names = Vec::new();
        for typeface in theme.fonts.typefaces(font) {
            // Several fonts may share a typeface, of which egui should keep one copy.
            let name = format!("{:p}", typeface.bytes());
            let data = || FontData { index: typeface.index, ..FontData::from_owned(typeface.bytes().into()) };
            fonts.font_data.entry(name.clone()).or_insert_with(|| Arc::new(data()));
            names.push(name);
        }
        fonts.families.insert(family(font), [names, fallbacks.clone()].concat());
    }
    context.set_fonts(fonts);
    let base = if theme.is_dark() { egui::Theme::Dark } else { egui::Theme::Light };
    context.set_theme(base);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // As on any desktop, a click counts however long the button was down.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, font(Font::Regular, 11.0)),
            (TextStyle::Body, font(Font::Regular, 13.0)),
            (TextStyle::Button, font(Font::Regular, 13.0)),
            (TextStyle::Heading, font(Font::Bold, 15.0)),
            (TextStyle::Monospace, font(Font::Mono, 12.0)),
        ]
        .into();
        style.spacing.item_spacing = vec2(7.0, 6.0);
        style.spacing.button_padding = vec2(11.0, 5.0);
        style.spacing.interact_size = vec2(28.0, 26.0);
        style.spacing.menu_margin = 8.into();
        style.spacing.window_margin = 14.into();
        style.spacing.tooltip_width = 340.0;
        style.spacing.scroll = egui::style::ScrollStyle {
            dormant_handle_opacity: 0.35,
            floating_allocated_width: 0.0,
            bar_outer_margin: -9.0,
            bar_width: 6.0,
            ..egui::style::ScrollStyle::floating()
        };
        style.spacing.icon_width = 17.0;
        style.interaction.selectable_labels = false;
        style.visuals = visuals(base.default_visuals());
    });
}

fn visuals(base: Visuals) -> Visuals {
    let line = Stroke::new(1.0, colour(theme::LINE));
    let shadow = Shadow {
        offset: [0, 6],
        blur: 20,
        spread: 0,
        color: Color32::from_black_alpha(if base.dark_mode { 120 } else { 45 }),
    };
    let mut visuals = Visuals {
        panel_fill: colour(theme::PANEL),
        window_fill: colour(theme::PANEL),
        window_stroke: Stroke::new(1.0, colour(theme::LINE.towards(theme::QUIET, 0.2))),
        window_corner_radius: CornerRadius::same(10),
        menu_corner_radius: CornerRadius::same(8),
        window_shadow: shadow,
        popup_shadow: shadow,
        extreme_bg_color: colour(theme::BACKGROUND),
        faint_bg_color: colour(theme::LINE.faded(0.3)),
        error_fg_color: colour(theme::ALERT),
        warn_fg_color: colour(theme::NEGATIVE),
        hyperlink_color: colour(theme::ACCENT),
        ..base
    };
    visuals.selection.bg_fill = colour(theme::PANEL.towards(theme::ACCENT, 0.22));
    visuals.selection.stroke = Stroke::new(1.0, colour(theme::ACCENT));
    visuals.text_cursor.stroke.color = colour(theme::ACCENT);
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, 0.0),
        (&mut widgets.inactive, 0.0),
        (&mut widgets.hovered, 0.18),
        (&mut widgets.active, 0.3),
        (&mut widgets.open, 0.06),
    ];
    for (state, light) in states {
        state.bg_fill = colour(theme::LINE.towards(theme::QUIET, light));
        state.weak_bg_fill = state.bg_fill;
        state.bg_stroke = Stroke::NONE;
        state.expansion = 0.0;
        state.fg_stroke = Stroke::new(1.4, colour(theme::TEXT));
        state.corner_radius = CornerRadius::same(6);
    }
    widgets.noninteractive.bg_stroke = line;
    visuals
}
