//! Scenes as SVG.

use crate::scene::{Align2, Colour, Font, Placing, Pos2, Rect, Scene, Shape, Stroke, Style, Vec2, theme};

/// A whole picture, fit to be a file or a part of an HTML page.
pub fn picture(scene: &Scene, size: Vec2, title: &str) -> String {
    let Vec2 { x: width, y: height } = size;
    let background = paint("fill", theme::BACKGROUND);
    let shapes: String = scene.shapes.iter().map(|shape| element(shape, 1.0) + "\n").collect();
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

pub fn hex(colour: Colour) -> String {
    let [red, green, blue, _] = colour.0;
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn element(shape: &Shape, opacity: f32) -> String {
    let filled = |fill: Colour| paint("fill", fill.faded(opacity));
    let outline = |stroke: Stroke| outline(Stroke { colour: stroke.colour.faded(opacity), ..stroke });
    match shape {
        Shape::Group { placing, shapes } => {
            group(*placing, shapes.iter().map(|shape| element(shape, opacity * placing.opacity)).collect())
        }
        Shape::Box { rect, radius, fill, stroke } => {
            rectangle(rect.shrink(stroke.width / 2.0), *radius, filled(*fill) + &outline(*stroke))
        }
        Shape::Tiles(tiles) => tiles.iter().map(|&(rect, fill)| rectangle(rect, 0.0, filled(fill))).collect(),
        Shape::Circle { centre: Pos2 { x, y }, radius, fill, stroke } => {
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"{}{}/>", filled(*fill), outline(*stroke))
        }
        Shape::Line { points, stroke } => {
            format!("<polyline points=\"{}\" fill=\"none\"{}/>", list(points.iter().copied()), outline(*stroke))
        }
        Shape::Curve { points: [start, rest @ ..], stroke } => {
            format!("<path d=\"M{} C{}\" fill=\"none\"{}/>", list([*start]), list(*rest), outline(*stroke))
        }
        Shape::Band { pairs, fill } => {
            let round = pairs.iter().map(|pair| pair.0).chain(pairs.iter().rev().map(|pair| pair.1));
            format!("<polygon points=\"{}\"{}/>", list(round), filled(*fill))
        }
        Shape::Text { at, align, text, style } => label(*at, *align, text, style.coloured(style.colour.faded(opacity))),
    }
}

/// An inner `svg` clips without an id, which would have to be unique in a whole page.
fn group(Placing { transform, clip, .. }: Placing, elements: String) -> String {
    let Vec2 { x, y } = transform.translation;
    let moved = format!("<g transform=\"translate({x} {y}) scale({})\">{elements}</g>", transform.scaling);
    if clip == Rect::EVERYTHING {
        return moved;
    }
    let clip = clip.intersect(Rect::from_center_size(Pos2::ZERO, Vec2::splat(1e6)));
    let Pos2 { x, y } = clip.min;
    let Vec2 { x: width, y: height } = clip.size();
    format!(
        "<svg x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\">{moved}</svg>"
    )
}

fn rectangle(rect: Rect, radius: f32, looks: String) -> String {
    let Pos2 { x, y } = rect.min;
    let Vec2 { x: width, y: height } = rect.size().max(Vec2::ZERO);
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
    let x = at.x;
    let size = style.size;
    let fill = paint("fill", style.colour);
    let text = escape(text);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{TSTransform, pos2, vec2};

    #[test]
    fn a_group_is_moved_clipped_and_faded() {
        let clip = Rect::from_min_size(pos2(1.0, 2.0), vec2(3.0, 4.0));
        let placing = Placing { transform: TSTransform::new(vec2(5.0, 6.0), 2.0), clip, opacity: 0.5 };
        let mut scene = Scene::default();
        scene.group(placing, |scene| scene.fill(clip, 0.0, theme::TEXT));
        let svg = picture(&scene, vec2(20.0, 20.0), "");
        let parts = [r#"viewBox="1 2 3 4"><g transform="translate(5 6) scale(2)"><rect"#, r#"fill-opacity="0.50""#];
        assert!(parts.iter().all(|part| svg.contains(part)), "{svg}");
    }
}
