//! One HTML page that needs no other file and runs no script.

use super::{
    figure,
    svg::{escape, hex},
    title,
};
use crate::{
    base::{Result, names},
    lab::study::{Findings, Metric},
    scene::theme,
    view::comparison,
};

const KEY: &str = "Bands and intervals are 95%, over seeds. A case is set against the best seed by seed, \
    and that interval is widened for the number of pairs of cases. A case is called worse only if it leaves out zero.";

pub fn of(all: &[Findings]) -> Result<String> {
    let sections = all.iter().map(section).collect::<Result<String>>()?;
    let colours = [theme::BACKGROUND, theme::PANEL, theme::LINE, theme::TEXT, theme::QUIET, theme::NEGATIVE];
    let [background, panel, line, text, quiet, warning] = colours.map(hex);
    let title = escape(&title(all));
    let version = env!("CARGO_PKG_VERSION");
    Ok(format!(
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
details, footer {{ margin-top: 16px }}
summary {{ cursor: pointer }}
pre, footer {{ font-size: 13px }}
</style>
{sections}<footer>{KEY}<br>Tetrarium {version}</footer>
</html>
"#
    ))
}

fn section(findings: &Findings) -> Result<String> {
    let mut html = format!("<section>\n<h1>{}</h1>\n", escape(&findings.title));
    html.extend(findings.notes.iter().map(|note| format!("<p>{}</p>\n", escape(note))));
    html.extend(
        findings
            .cap_warning()
            .into_iter()
            .chain(findings.shortfall())
            .map(|note| format!("<p class=\"warning\">{}</p>\n", escape(&note))),
    );
    let [champion, training] = &findings.metrics;
    let alone = findings.cases.len() == 1;
    html += &figure(findings, &champion.name, |scene, room| comparison::draw(scene, room, findings, alone));
    html += &table(findings, champion);
    html += &figure(findings, &training.name, |scene, room| comparison::draw_more(scene, room, findings));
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
    let heading: String = rows[0].iter().map(|cell| format!("<th>{}</th>", escape(&names::title(cell)))).collect();
    let row = |(case, cells): (usize, &Vec<String>)| {
        let rest: String = cells[1..].iter().map(|cell| format!("<td>{}</td>", escape(cell))).collect();
        format!("<tr><td style=\"color: {}\">{}</td>{rest}</tr>\n", hex(theme::case(case)), escape(&cells[0]))
    };
    let body: String = rows[1..].iter().enumerate().map(row).collect();
    format!("<div class=\"table\"><table>\n<tr>{heading}</tr>\n{body}</table></div>\n")
}
