use super::Title;
use crate::{
    base::numbers::{brief, measure},
    diagram::Cloud,
    scene::{Align2, Legend, Rect, Scale, Scene, Stroke, Style, Vec2, pos2, range, theme, vec2},
};

const STYLE: Style = theme::QUIET_TEXT.sized(11.0);

pub fn draw(scene: &mut Scene, room: Rect, Cloud { title, axes, dots, arrows, key }: &Cloud) {
    let (title, area) = Title::new(scene, room, title);
    title.draw(scene, area);
    let entries = key.iter().map(String::as_str).zip([theme::QUIET, theme::ACCENT, theme::GOAL]);
    let legend = Legend::new(scene, entries, STYLE, area.size() * vec2(1.0, 0.3));
    let plot = Rect::from_min_max(area.min + vec2(36.0, 0.0), area.max - vec2(4.0, 16.0 + legend.height()));
    if !plot.is_positive() {
        return;
    }
    scene.fill(plot, 4.0, theme::BACKGROUND);
    let points = || dots.iter().map(|(point, _)| point).chain(arrows.as_flattened());
    let ends = [0, 1]
        .map(|axis| range(points().map(|point| point[axis].into())))
        .map(|(low, high)| (low, high.max(low + 1e-9)));
    let across = Scale::new(ends[0].0..=ends[0].1, plot.left() + 6.0..=plot.right() - 6.0);
    let up = Scale::new(ends[1].0..=ends[1].1, plot.bottom() - 6.0..=plot.top() + 6.0);
    let place = |&[x, y]: &[f32; 2]| pos2(across.place(x), up.place(y));
    legend.draw(scene, area, Align2::LEFT_BOTTOM);
    for (at, align, end) in [
        (plot.left_bottom(), Align2::LEFT_TOP, ends[0].0),
        (plot.right_bottom(), Align2::RIGHT_TOP, ends[0].1),
        (plot.left_bottom() - vec2(3.0, 0.0), Align2::RIGHT_BOTTOM, ends[1].0),
        (plot.left_top() - vec2(3.0, 0.0), Align2::RIGHT_TOP, ends[1].1),
    ] {
        scene.annotate(area, at, align, &brief(end), theme::FIGURE.sized(10.0));
    }
    let foot = Rect::from_x_y_ranges(plot.x_range().shrink(36.0), plot.bottom() + 1.0..=plot.bottom() + 15.0);
    scene.label_any(foot, Align2::CENTER_TOP, ["weight of ", ""].map(|of| format!("{of}{} →", axes[0])), STYLE);
    for is_kept in [false, true] {
        for (point, _) in dots.iter().filter(|(_, kept)| *kept == is_kept) {
            let (radius, colour) = if is_kept { (3.0, theme::ACCENT) } else { (2.0, theme::QUIET.faded(0.6)) };
            scene.circle(place(point), radius, colour, Stroke::NONE);
            scene.tip(Rect::from_center_size(place(point), Vec2::splat(8.0)), || {
                let [x, y] = point.map(|weight| measure(weight.into()));
                format!("{}\n{} {x}, {} {y}", key[usize::from(is_kept)], axes[0], axes[1])
            });
        }
    }
    let stroke = Stroke::new(if arrows.len() == 1 { 2.5 } else { 1.2 }, theme::GOAL);
    for [from, to] in arrows.iter().map(|ends| ends.each_ref().map(place)).filter(|[from, to]| from != to) {
        let back = (from - to).normalized() * (3.0 * stroke.width + 2.0);
        scene.line([from, to], stroke);
        scene.line([to + back + back.rot90() * 0.5, to, to + back - back.rot90() * 0.5], stroke);
    }
    scene.label_any(
        plot.shrink(3.0),
        Align2::LEFT_TOP,
        ["weight of ", ""].map(|of| format!("↑ {of}{}", axes[1])),
        STYLE,
    );
}
