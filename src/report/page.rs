//! One HTML page that needs no other file and runs no script.

use super::{
    figure,
    svg::{escape, hex},
    title,
};
use crate::{
    base::{Result, names},
    lab::{
        Class,
        study::{Findings, Metric},
    },
    scene::theme,
    view::comparison,
};

const KEY: &str = "Bands and intervals are 95%, over seeds. A case is set against the best seed by seed, \
    and that interval is widened for the number of pairs of cases. A case is called worse only if it leaves out zero.";

pub fn of(class: Option<&Class>, all: &[Findings]) -> Result<String> {
    let sections = class.map(super::class::section).into_iter().map(Ok).chain(all.iter().map(section));
    Ok(document(&title(class, all), &sections.collect::<Result<String>>()?, if all.is_empty() { "" } else { KEY }))
}

/// `sections` and `key` are HTML.
pub fn document(title: &str, sections: &str, key: &str) -> String {
    let colours = [theme::BACKGROUND, theme::PANEL, theme::LINE, theme::TEXT, theme::QUIET, theme::NEGATIVE];
    let [background, panel, line, text, quiet, warning] = colours.map(hex);
    let title = escape(title);
    let version = env!("CARGO_PKG_VERSION");
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: dark }}
body {{ max-width: 1080px; margin: 0 auto; padding: 8px 20px 40px; background: {background}; color: {text}; font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: break-word }}
h1 {{ margin: 36px 0 4px; font-size: 26px }}
p, footer, summary, th {{ color: {quiet} }}
p {{ margin: 2px 0 }}
.warning {{ color: {warning} }}
svg {{ display: block; width: 100%; height: auto; margin: 20px 0 12px }}
.table, pre {{ overflow-x: auto; padding: 8px 16px; border-radius: 10px; background: {panel} }}
table {{ width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; white-space: nowrap }}
th, td {{ padding: 6px 20px 6px 0; text-align: left }}
th {{ font-weight: 500 }}
td {{ border-top: 1px solid {line} }}
td svg {{ width: 34px; margin: 0 }}
h2 {{ margin: 22px 0 2px; font-size: 13px; text-transform: uppercase; color: {quiet} }}
.said {{ color: {text} }}
blockquote {{ margin: 6px 0; padding: 8px 16px; border-radius: 10px; background: {panel}; white-space: pre-wrap }}
td.long {{ white-space: normal }}
details, footer {{ margin-top: 16px }}
summary {{ cursor: pointer }}
pre, footer {{ font-size: 13px }}
</style>
{sections}<footer>{key}<br>Tetrarium {version}</footer>
</html>
"#
    )
}

fn section(findings: &Findings) -> Result<String> {
    let mut html = format!("<section>\n<h1>{}</h1>\n", escape(&findings.title));
    html.extend(findings.notes.iter().map(|note| format!("<p>{}</p>\n", escape(note))));
    html.extend(
        findings
            .cap_warnings()
            .into_iter()
            .chain(findings.shortfall())
            .map(|note| format!("<p class=\"warning\">{}</p>\n", escape(&note))),
    );
    let [champion, training] = &findings.metrics;
    let alone = findings.cases.len() == 1;
    html += &figure(comparison::height(findings), &champion.name, |scene, room| {
        comparison::draw(scene, room, findings, alone)
    });
    html += &table(findings, champion);
    html += &figure(comparison::height(findings), &training.name, |scene, room| {
        comparison::draw_more(scene, room, findings)
    });
    html += &table(findings, training);
    for (name, experiment) in &findings.experiments {
        let name = escape(name);
        let settings = escape(&experiment.to_ron()?);
        html += &format!("<details><summary>Settings of {name}</summary><pre>{settings}</pre></details>\n");
    }
    Ok(html + "</section>\n")
}

fn table(findings: &Findings, metric: &Metric) -> String {
    let rows = findings.table(metric);
    let heading: Vec<String> = rows[0].iter().map(|cell| names::title(cell)).collect();
    let row = |(case, cells): (usize, &Vec<String>)| {
        format!(
            "<td style=\"color: {}\">{}</td>{}",
            hex(theme::case(case)),
            escape(&cells[0]),
            plain_cells(&cells[1..])
        )
    };
    grid(&heading, rows[1..].iter().enumerate().map(row))
}

pub fn plain_cells(texts: &[String]) -> String {
    texts.iter().map(|text| format!("<td>{}</td>", escape(text))).collect()
}

/// Each row is its cells, as HTML.
pub fn grid(heading: &[impl AsRef<str>], rows: impl Iterator<Item = String>) -> String {
    let heading: String = heading.iter().map(|cell| format!("<th>{}</th>", escape(cell.as_ref()))).collect();
    let body: String = rows.map(|cells| format!("<tr>{cells}</tr>\n")).collect();
    format!("<div class=\"table\"><table>\n<tr>{heading}</tr>\n{body}</table></div>\n")
}
