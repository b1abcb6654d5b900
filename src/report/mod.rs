//! Findings as a page, a table or a picture.

mod page;
mod svg;

use std::path::Path;

use crate::{
    base::{Error, Result},
    lab::study::Findings,
    scene::{Align2, Pos2, Rect, Scene, pos2, theme, vec2},
    view::comparison,
};

const WIDTH: f32 = 1_080.0;
const MARGIN: f32 = 12.0;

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

    pub fn write(self, all: &[Findings]) -> Result<String> {
        match self {
            Self::Html => page::of(all),
            Self::Csv => csv(all).map_err(Error::failure),
            Self::Svg => Ok(sheet(all)),
        }
    }
}

/// Each study's main picture under its title.
fn sheet(all: &[Findings]) -> String {
    let mut scene = Scene::default();
    let mut top = MARGIN;
    for findings in all {
        let style = theme::HEADING.sized(16.0);
        let width = WIDTH - 2.0 * MARGIN;
        let title = findings.shortfall().unwrap_or(findings.title.clone());
        let title = scene.text(pos2(MARGIN + 4.0, top), Align2::LEFT_TOP, style.fit(&title, width), style);
        let room = Rect::from_min_size(pos2(MARGIN, title.bottom() + 8.0), vec2(width, comparison::height(findings)));
        comparison::draw(&mut scene, room, findings, findings.cases.len() == 1);
        top = room.bottom() + MARGIN;
        if let Some(warning) = findings.cap_warning() {
            let style = theme::QUIET_TEXT;
            top = scene.text(pos2(MARGIN + 4.0, top), Align2::LEFT_TOP, style.fit(&warning, width), style).bottom()
                + MARGIN;
        }
    }
    svg::picture(&scene, vec2(WIDTH, top.ceil()), &title(all))
}

/// One picture of a page.
fn figure(findings: &Findings, title: &str, draw: impl Fn(&mut Scene, Rect)) -> String {
    let mut scene = Scene::default();
    let size = vec2(WIDTH, comparison::height(findings));
    draw(&mut scene, Rect::from_min_size(Pos2::ZERO, size));
    svg::picture(&scene, size, title)
}

fn title(all: &[Findings]) -> String {
    all.iter().map(|findings| findings.title.as_str()).collect::<Vec<_>>().join(", ")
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
