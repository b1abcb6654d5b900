//! The page that a student hands in: each step with their guess, their answer, and what their run showed.

use std::collections::BTreeMap;

use super::{
    figure,
    page::{document, grid, plain_cells},
    svg::escape,
};
use crate::{
    base::numbers::{count, measure},
    lab::{
        RunRecord,
        lesson::{Notebook, Page, Plot},
    },
    scene::{Chart, Series, chart, theme},
};

const CHART_HEIGHT: f32 = 340.0;

pub fn hand_in(notebook: &Notebook, run: Option<&RunRecord>) -> String {
    let student = if notebook.student.trim().is_empty() { "No name given" } else { &notebook.student };
    let mut html = format!("<h1>{}</h1>\n<p class=\"said\">{}</p>\n", escape(&notebook.title), escape(student));
    html.extend(notebook.pages.iter().zip(1..).map(|(page, number)| step(page, number)));
    html.extend(run.map(of_run));
    document(&format!("{student}: {}", notebook.title), &html, "")
}

fn step(Page { verb, text, answer, outcome, .. }: &Page, number: u64) -> String {
    let mut html = format!("<h2>{number}. {}</h2>\n<p>{}</p>\n", escape(verb), escape(text));
    if ["guess", "write"].contains(&&**verb) {
        html += &format!(
            "<blockquote>{}</blockquote>\n",
            if answer.is_empty() { "(no answer)".into() } else { escape(answer) }
        );
    }
    html.extend(
        outcome
            .iter()
            .map(|it| format!("<p class=\"said\">{}</p>\n{}", escape(&it.sentence), chart_and_data(&it.plot))),
    );
    html
}

fn of_run(record: &RunRecord) -> String {
    let (experiment, progress) = (&record.experiment, &record.progress);
    let facts = format!(
        "{}, seed {}: {}s {}, games {}.",
        experiment.name,
        record.seed().0,
        experiment.method.step,
        count(progress.step),
        count(progress.games)
    );
    let captions = experiment.captions().into_iter().filter(|(step, _)| *step <= progress.step);
    let changes: String = captions
        .map(|(step, what)| format!("<p>{}</p>\n", escape(&format!("{}: {what}", record.step_title(step)))))
        .collect();
    let settings = record.settings();
    let settings = settings.iter().map(|(declared, value)| plain_cells(&[declared.title(), declared.show(value)]));
    format!(
        "<h2>The run</h2>\n<p>{}</p>\n{changes}{}<details><summary>Settings at the end</summary>{}</details>\n",
        escape(&facts),
        chart_and_data(&Plot::of_run(record)),
        grid(&["Setting", "Value"], settings)
    )
}

fn chart_and_data(Plot { title, x_name, series }: &Plot) -> String {
    let line = |(index, (name, points)): (usize, &(String, Vec<[f64; 2]>))| Series {
        name: name.clone(),
        colour: theme::case(index),
        width: 2.0,
        points: points.clone(),
    };
    let drawn = Chart {
        title: title.clone(),
        x_name: x_name.clone(),
        series: series.iter().enumerate().map(line).collect(),
        ..Chart::default()
    };
    let mut rows = BTreeMap::new();
    for (column, (_, points)) in series.iter().enumerate() {
        for &[x, y] in points {
            rows.entry(x as u64).or_insert_with(|| vec![String::new(); series.len()])[column] = measure(y);
        }
    }
    let heading: Vec<&String> = std::iter::once(x_name).chain(series.iter().map(|(name, _)| name)).collect();
    let table = grid(&heading, rows.into_iter().map(|(x, cells)| plain_cells(&[count(x)]) + &plain_cells(&cells)));
    let picture = figure(CHART_HEIGHT, title, |scene, room| chart::draw_card(scene, room, &drawn));
    format!("{picture}<details><summary>The data</summary>{table}</details>\n")
}
