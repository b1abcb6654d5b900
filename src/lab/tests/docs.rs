//! `docs/settings.md` is made from the declarations.

use std::{fmt::Write, fs, path::Path};

use crate::{
    lab::{Experiment, PRESETS},
    learn::METHODS,
    settings::Declaration,
};

fn table(page: &mut String, settings: impl Iterator<Item = Declaration>) {
    page.push_str("| Setting | In the window | Default | Live | Values | Meaning |\n|---|---|---|---|---|---|\n");
    for declared in settings {
        let (default, live) = (declared.show(&declared.default_value()), if declared.live { "yes" } else { "" });
        let Declaration { name, help, .. } = declared;
        writeln!(page, "| `{name}` | {} | {default} | {live} | {} | {help} |", declared.title(), declared.allowed())
            .unwrap();
    }
}

fn reference() -> String {
    let mut page = String::from(
        "# Settings\n\nGive them in a preset's `settings`, with `--set NAME=VALUE`, or in the window. A live one can change in the\n\
         middle of a run. Presets override these defaults; `tetrarium show PRESET` says how.\n\n\
         This page is made from the source by `WRITE_DOCS=1 cargo test docs`.\n\n## Every learner\n\n",
    );
    let declared = |index: usize| METHODS[index].defaults().iter().map(|(declared, _)| *declared).collect::<Vec<_>>();
    let common = |setting: &Declaration| (0..METHODS.len()).all(|index| declared(index).contains(setting));
    table(&mut page, declared(0).into_iter().filter(common));
    for (index, method) in METHODS.iter().enumerate() {
        let presets: Vec<_> =
            PRESETS.names().filter(|name| Experiment::find(name).unwrap().method.name == method.name).collect();
        write!(page, "\n## `{}`\n\nPresets: {}.\n\n", method.name, presets.join(", ")).unwrap();
        table(&mut page, declared(index).into_iter().filter(|setting| !common(setting)));
    }
    page
}

#[test]
fn the_settings_page_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/settings.md");
    if std::env::var_os("WRITE_DOCS").is_some() {
        fs::write(&path, reference()).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap().lines().eq(reference().lines()), "run `WRITE_DOCS=1 cargo test docs`");
}
