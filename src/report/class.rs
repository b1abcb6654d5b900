//! A class's picture, and its ranking as a table with faces.

use super::{
    figure,
    page::{grid, plain_cells},
    svg::{self, escape},
};
use crate::{
    base::numbers::{count, counted},
    behaviour::Looks,
    lab::{Class, Entry},
    scene::{Pos2, Rect, Scene, Vec2, face::Face},
    view,
};

pub fn section(class: &Class) -> String {
    let terms = &class.terms;
    let runs = counted(class.entries.len() as u64, "run");
    let method = format!("{runs}. Each champion played {}.", terms.exam_in_words(class.exam));
    let picture = figure(view::class::height(class), &terms.about, |scene, room| view::class::draw(scene, room, class));
    let row = |(entry, rank): (&Entry, u64)| {
        let rating = entry.rating.as_ref().ok();
        let (champion, looks) = entry.champion.clone().unwrap_or_default();

        let name =
            if entry.student.is_empty() { entry.name.clone() } else { format!("{} ({})", entry.student, entry.name) };
        format!(
            "{}<td>{}</td>{}<td class=\"long\">{}</td>",
            plain_cells(&[rating.map_or(String::new(), |_| count(rank)), name]),
            looks.map(|looks| face(looks, &champion)).unwrap_or_default(),
            plain_cells(&[champion, count(entry.games), terms.stars_in_signs(entry.stars())]),
            escape(&class.result_in_words(entry)),
        )
    };
    let stars = if terms.goal.stars.is_empty() { "" } else { "Stars" };
    let table =
        grid(&["Rank", "Name", "", "Champion", "Games", stars, "Result"], class.entries.iter().zip(1..).map(row));
    format!("<section>\n<h1>{}</h1>\n<p>{}</p>\n{picture}{table}</section>\n", escape(&terms.about), escape(&method))
}

fn face(looks: Looks, name: &str) -> String {
    let (mut scene, size) = (Scene::default(), Vec2::splat(68.0));
    Face::of(looks).draw(&mut scene, Rect::from_min_size(Pos2::ZERO, size).shrink(2.0));
    svg::picture(&scene, size, name)
}
