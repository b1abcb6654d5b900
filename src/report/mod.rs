//! Findings as a page, a table or a picture.

mod class;
mod hand_in;
mod page;
mod svg;

use std::path::Path;

use crate::{
    base::{Error, Result},
    lab::{Class, study::Findings},
    scene::{Align2, Pos2, Rect, Scene, pos2, theme, vec2},
    view,
    view::comparison,
};

pub use hand_in::hand_in;

const WIDTH: f32 = 1_080.0;
const MARGIN: f32 = 12.0;
const MOST_CASES_OF_A_CLASS: usize = 10;

#[derive(Clone, Copy, Debug)]
pub enum ReportKind {
    Html,
    Csv,
    Svg,
}

impl ReportKind {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(Self::Html),
            Some("csv") => Ok(Self::Csv),
            Some("svg") => Ok(Self::Svg),
            _ => Err(Error::Input(format!("{} must end in .html, .csv or .svg", path.display()))),
        }
    }

    /// With a class, a picture leaves out findings of more cases than it could tell apart.
    pub fn write(self, class: Option<&Class>, all: &[Findings]) -> Result<String> {
        let is_legible = |findings: &&Findings| class.is_none() || findings.cases.len() <= MOST_CASES_OF_A_CLASS;
        let drawn: Vec<Findings> = all.iter().filter(is_legible).cloned().collect();
        match self {
            Self::Html => page::of(class, &drawn),
            Self::Csv => csv(all).map_err(Error::failure),
            Self::Svg => Ok(sheet(class, &drawn)),
        }
    }
}

/// Each study's main picture under its title.
fn sheet(class: Option<&Class>, all: &[Findings]) -> String {
    let mut scene = Scene::default();
    let mut top = MARGIN;
    if let Some(class) = class {
        let room = Rect::from_min_size(pos2(MARGIN, top), vec2(WIDTH - 2.0 * MARGIN, view::class::height(class)));
        view::class::draw(&mut scene, room, class);
        top = room.bottom() + MARGIN;
    }
    for findings in all {
        let style = theme::HEADING.sized(16.0);
        let width = WIDTH - 2.0 * MARGIN;
        let title = findings.shortfall().unwrap_or(findings.title.clone());
        let title = scene.text(pos2(MARGIN + 4.0, top), Align2::LEFT_TOP, style.fit(&title, width), style);
        let room = Rect::from_min_size(pos2(MARGIN, title.bottom() + 8.0), vec2(width, comparison::height(findings)));
        comparison::draw(&mut scene, room, findings, findings.cases.len() == 1);
        top = room.bottom() + MARGIN;
        for warning in findings.cap_warnings() {
            let style = theme::QUIET_TEXT;
            top = scene.text(pos2(MARGIN + 4.0, top), Align2::LEFT_TOP, style.fit(&warning, width), style).bottom()
                + MARGIN;
        }
    }
    svg::picture(&scene, vec2(WIDTH, top.ceil()), &title(class, all))
}

/// One picture of a page.
fn figure(height: f32, title: &str, draw: impl Fn(&mut Scene, Rect)) -> String {
    let mut scene = Scene::default();
    let size = vec2(WIDTH, height);
    draw(&mut scene, Rect::from_min_size(Pos2::ZERO, size));
    svg::picture(&scene, size, title)
}

fn title(class: Option<&Class>, all: &[Findings]) -> String {
    let titles = all.iter().map(|findings| findings.title.as_str());
    class.map(|class| &*class.terms.about).into_iter().chain(titles).collect::<Vec<_>>().join(", ")
}

/// A row for each run.
fn csv(all: &[Findings]) -> Result<String, Box<dyn std::error::Error>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["study", "case", "seed", "steps", "games", "pieces", "measure", "result", "training_mean"])?;
    for findings in all {
        for case in &findings.cases {
            for (seed, run) in &case.runs {
                let last = run.history.rows().last().ok_or("a run has no steps")?;
                writer.serialize((
                    inert(&findings.title),
                    inert(run.name.as_ref().unwrap_or(&case.label)),
                    seed,
                    last.step,
                    last.games,
                    last.pieces,
                    &findings.metrics[0].name,
                    run.champion.value,
                    run.training().value,
                ))?;
            }
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet would take a cell that starts with one of these for a formula.
pub fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}
