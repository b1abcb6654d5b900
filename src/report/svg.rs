//! Scenes as SVG.

use crate::scene::{Align2, Colour, Font, Pos2, Rect, Scene, Shape, Stroke, Style, Vec2, theme};

/// A whole picture, fit to be a file or a part of an HTML page.
pub fn picture(scene: &Scene, size: Vec2, title: &str) -> String {
    let (Vec2 { x: width, y: height }, background) = (size, paint("fill", theme::BACKGROUND));
    let shapes: String = scene.shapes.iter().map(|shape| element(shape) + "\n").collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" stroke-linejoin=\"round\" font-family=\"Inter, system-ui, sans-serif\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\"{background}/>\n{shapes}</svg>\n",
        escape(title)
    )
}

/// Keeps text as text, in XML and in HTML, between tags or in quotes.
pub fn escape(text: &str) -> String {
    let safe = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(letter)),
        // XML has no way to write these.
        '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => letter.into(),
    };
    text.chars().map(safe).collect()
}

pub fn hex(Colour([red, green, blue, _]): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Box { rect, radius, fill, stroke } => {
            rectangle(rect.shrink(stroke.width / 2.0), *radius, paint("fill", *fill) + &outline(*stroke))
        }
        Shape::Tiles(tiles) => tiles.iter().map(|&(rect, fill)| rectangle(rect, 0.0, paint("fill", fill))).collect(),
        Shape::Circle { centre: Pos2 { x, y }, radius, fill, stroke } => {
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"{}{}/>", paint("fill", *fill), outline(*stroke))
        }
        Shape::Line { points, stroke } => {
            format!("<polyline points=\"{}\" fill=\"none\"{}/>", list(points.iter().copied()), outline(*stroke))
        }
        Shape::Curve { points: [start, rest @ ..], stroke } => {
            format!("<path d=\"M{} C{}\" fill=\"none\"{}/>", list([*start]), list(*rest), outline(*stroke))
        }
        Shape::Band { pairs, fill } => {
            let round = pairs.iter().map(|pair| pair.0).chain(pairs.iter().rev().map(|pair| pair.1));
            format!("<polygon points=\"{}\"{}/>", list(round), paint("fill", *fill))
        }
        Shape::Text { at, align, text, style } => label(*at, *align, text, *style),
    }
}

fn rectangle(rect: Rect, radius: f32, looks: String) -> String {
    let (Pos2 { x, y }, Vec2 { x: width, y: height }) = (rect.min, rect.size().max(Vec2::ZERO));
    format!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{radius}\"{looks}/>")
}

/// Anchored at its aligned side, so that it stays in place if the reader has another font.
fn label(at: Pos2, align: Align2, text: &str, style: Style) -> String {
    let baseline =
        align.anchor_size(at, style.measure(text)).top() + ab_glyph::ScaleFont::ascent(&style.font.sized(style.size));
    let anchor = match align.x() {
        emath::Align::Min => "start",
        emath::Align::Center => "middle",
        emath::Align::Max => "end",
    };
    let face = match style.font {
        Font::Regular => "",
        Font::Bold => " font-weight=\"600\"",
        Font::Mono => " font-family=\"JetBrains Mono, monospace\"",
    };
    let (x, size, fill, text) = (at.x, style.size, paint("fill", style.colour), escape(text));
    format!(
        "<text x=\"{x:.1}\" y=\"{baseline:.1}\" font-size=\"{size}\" text-anchor=\"{anchor}\"{face}{fill}>{text}</text>"
    )
}

fn list(points: impl IntoIterator<Item = Pos2>) -> String {
    points.into_iter().map(|Pos2 { x, y }| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

fn paint(property: &str, colour: Colour) -> String {
    match colour.0[3] {
        u8::MAX => format!(" {property}=\"{}\"", hex(colour)),
        alpha => format!(" {property}=\"{}\" {property}-opacity=\"{:.2}\"", hex(colour), f32::from(alpha) / 255.0),
    }
}

fn outline(Stroke { width, colour }: Stroke) -> String {
    if width > 0.0 { format!("{} stroke-width=\"{width}\"", paint("stroke", colour)) } else { String::new() }
}
