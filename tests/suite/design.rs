//! What `docs/architecture.md` promises of the source.

use std::{
    fs,
    path::{Path, PathBuf},
};

const MODULES: [&str; 16] = [
    "base", "settings", "diagram", "game", "features", "net", "player", "bot", "learn", "play", "lab", "scene", "film",
    "report", "window", "cli",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// The first name of each path that starts at the crate's root, in `crate::a::…` or `crate::{a::…, b::…}`.
fn modules_used(source: &str) -> Vec<String> {
    let mut used = Vec::new();
    for rest in source.split("crate::").skip(1) {
        let (mut depth, mut name, mut at_start) = (0, String::new(), true);
        for letter in rest.chars().filter(|letter| !letter.is_whitespace()) {
            if letter.is_alphanumeric() || letter == '_' {
                name.push(letter);
                continue;
            }
            used.extend(at_start.then(|| name.clone()));
            name.clear();
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            at_start = depth == 1 && "{,".contains(letter);
            if depth <= 0 {
                break;
            }
        }
    }
    used
}

#[test]
fn each_module_uses_only_those_above_it() {
    assert!(
        modules_used("use crate::{game::{lab, X}, net::Y};").iter().filter(|name| !name.is_empty()).eq(["game", "net"])
    );
    for (rank, module) in MODULES.iter().enumerate() {
        for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
            let source = fs::read_to_string(&file).unwrap();
            let later = modules_used(&source).into_iter().find(|name| MODULES[rank + 1..].contains(&name.as_str()));
            assert_eq!(later, None, "{}", file.display());
            assert!(
                *module == "window" || !(source.contains("egui::") || source.contains("macroquad::")),
                "{}",
                file.display()
            );
        }
    }
}
