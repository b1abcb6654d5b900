//! The names and places of what is on view, so that tests and scripts need no pixel positions.

use std::path::Path;

use egui::{Context, Id, LayerId, Rect, Response, Shape, WidgetInfo, WidgetType, epaint::TextShape};

use crate::base::{Result, files};

type NamedAreas = Vec<(String, Rect)>;

/// Names a control that has no text of its own, or whose text is not enough to tell it apart.
pub fn name(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    name_area(&response.ctx, response.rect, || name.into());
    response
}

/// The same for a part of a picture.
pub fn name_area(context: &Context, area: Rect, name: impl FnOnce() -> String) {
    context.data_mut(|data| {
        if let Some(places) = data.get_temp_mut_or_default::<Option<NamedAreas>>(Id::NULL) {
            places.push((name(), area));
        }
    });
}

/// Draws a frame, and returns its named controls and then all its text.
pub fn list(context: &Context, draw: impl FnOnce()) -> NamedAreas {
    context.data_mut(|data| data.insert_temp(Id::NULL, Some(NamedAreas::new())));
    draw();
    let mut places =
        context.data_mut(|data| data.remove_temp::<Option<NamedAreas>>(Id::NULL)).flatten().unwrap_or_default();
    each_text(context, |text| places.push((text.galley.text().into(), text.visual_bounding_rect())));
    places
}

/// Goes through the text that this frame has drawn so far. What is in front comes first.
pub fn each_text(context: &Context, mut visit: impl FnMut(&TextShape)) {
    let mut layers: Vec<LayerId> = context.memory(|memory| memory.layer_ids().collect());
    layers.sort_by_key(|layer| std::cmp::Reverse(layer.order));
    context.graphics(|graphics| {
        for clipped in layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries()) {
            if let Shape::Text(text) = &clipped.shape {
                visit(text);
            }
        }
    });
}

/// One a line: the pixel in its middle, as x and y, and then its name.
pub fn write(path: &Path, areas: &NamedAreas, pixels_per_point: f32) -> Result<()> {
    let line = |(name, area): &(String, Rect)| {
        let middle = area.center() * pixels_per_point;
        format!("{:.0} {:.0} {}\n", middle.x, middle.y, name.replace('\n', " "))
    };
    files::write_text(path, &areas.iter().map(line).collect::<String>())
}
