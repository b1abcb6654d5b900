use clap::Args;
use serde::Serialize;

use super::output::print;
use crate::{
    base::{Result, files::Catalogue, names::Choice},
    game::RULES,
    lab::{CHALLENGES, LESSONS, PRESETS, study::STUDIES},
    player::PLAYERS,
    scene::theme::THEMES,
    view::ViewKind,
};

pub static CATALOGUES: [&Catalogue; 7] = [&PRESETS, &RULES, &PLAYERS, &STUDIES, &LESSONS, &CHALLENGES, &THEMES];

#[derive(Args)]
pub struct List {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    about: String,
}

impl List {
    pub fn run(self) -> Result<()> {
        let mut object = serde_json::Map::new();
        let mut sections = Vec::new();
        let of_catalogue = |catalogue: &Catalogue| -> Result<Vec<Entry>> {
            catalogue.names().map(|name| Ok(Entry { name, about: catalogue.about(name)? })).collect()
        };
        let views = ViewKind::ALL.iter().map(|view| Entry { name: view.name(), about: view.about().text.into() });
        let lists = CATALOGUES.iter().map(|catalogue| (catalogue.prefix(), of_catalogue(catalogue)));
        for (key, entries) in lists.chain([("views", Ok(views.collect()))]) {
            let entries = entries?;
            let lines: Vec<_> = entries.iter().map(|Entry { name, about }| format!("  {name:<24} {about}")).collect();
            sections.extend((!lines.is_empty()).then(|| format!("{key}\n{}", lines.join("\n"))));
            object.insert(key.into(), serde_json::json!(entries));
        }
        if self.json { print(serde_json::Value::Object(object)) } else { print(sections.join("\n\n")) }
    }
}
