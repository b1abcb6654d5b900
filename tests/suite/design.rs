//! What `docs/architecture.md` promises of the source.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    slice,
};

use syn::{UseTree, visit::Visit};

const MODULES: [&str; 19] = [
    "base",
    "settings",
    "diagram",
    "game",
    "net",
    "features",
    "player",
    "bot",
    "behaviour",
    "learn",
    "play",
    "scene",
    "lab",
    "view",
    "film",
    "report",
    "window",
    "cli",
    "benchmarks",
];

/// What a file uses, outside its tests.
#[derive(Default)]
struct Survey {
    module: Vec<String>,
    /// From the crate's root, or from an outside crate's name.
    paths: Vec<Vec<String>>,
}

impl Survey {
    fn of(module: &str, source: &str) -> Self {
        let mut survey = Self { module: module.split('/').map(String::from).collect(), ..Self::default() };
        survey.visit_file(&syn::parse_file(source).unwrap());
        survey
    }

    fn add(&mut self, path: Vec<String>) {
        let ups = path.iter().take_while(|name| *name == "super").count();
        self.paths.push(match path[0].as_str() {
            "crate" => path[1..].into(),
            "super" => [&self.module[..self.module.len() - ups], &path[ups..]].concat(),
            "egui" | "macroquad" | "egui_macroquad" => path,
            _ => return,
        });
    }

    fn add_tree(&mut self, mut path: Vec<String>, tree: &UseTree) {
        match tree {
            UseTree::Path(part) => self.add_tree([path, vec![part.ident.to_string()]].concat(), &part.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(path.clone(), tree)),
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
                path.push(ident.to_string());
                self.add(path);
            }
            UseTree::Glob(_) => self.add(path),
        }
    }
}

impl Visit<'_> for Survey {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item(&mut self, item: &syn::Item) {
        if !matches!(item, syn::Item::Mod(inner) if inner.ident == "tests") {
            syn::visit::visit_item(self, item);
        }
    }
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(_) if path.ends_with("tests") => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") => Vec::new(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

fn surveys() -> Vec<Survey> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let survey = |file: PathBuf| {
        let module = file.strip_prefix(&root).unwrap().with_extension("").display().to_string().replace('\\', "/");
        Survey::of(module.trim_end_matches("/mod"), &fs::read_to_string(&file).unwrap())
    };
    MODULES.iter().flat_map(|module| sources(&root.join(module))).map(survey).collect()
}

#[test]
fn each_module_uses_only_those_above_it() {
    let sly = Survey::of("game/well", "use super::super::{lab::Run}; fn f() { crate::net::g(); }");
    assert_eq!(sly.paths, [["lab", "Run"], ["net", "g"]]);
    for Survey { module, paths, .. } in surveys() {
        let rank = |name: &str| MODULES.iter().position(|known| *known == name);
        for path in paths.iter().filter(|path| !path.is_empty()) {
            let of_the_window = path[0].contains("egui") || path[0] == "macroquad";
            assert!(
                rank(&path[0]) <= rank(&module[0]) && (!of_the_window || module[0] == "window"),
                "{module:?} uses {path:?}"
            );
            assert!(module[0] != "net" || path[0] != "diagram", "{module:?} draws");
        }
    }
}

/// The first file or folder within `parent` that `path` goes through.
fn child_of<'a>(parent: &[String], path: &'a [String]) -> Option<&'a String> {
    path.strip_prefix(parent)?.first()
}

#[test]
fn no_folders_import_each_other_in_a_circle() {
    let surveys = surveys();
    let is_folder =
        |path: &[String]| surveys.iter().any(|it| it.module.len() > path.len() && it.module.starts_with(path));
    let mut imports = BTreeSet::new();
    for Survey { module, paths } in &surveys {
        for (parent, path) in (0..module.len()).flat_map(|depth| paths.iter().map(move |path| (&module[..depth], path)))
        {
            let ends =
                [module, path].map(|end| child_of(parent, end).map(|child| [parent, slice::from_ref(child)].concat()));
            if let [Some(from), Some(to)] = ends
                && from != to
                && is_folder(&from)
                && is_folder(&to)
            {
                imports.insert((from.join("/"), to.join("/")));
            }
        }
    }
    assert!(imports.contains(&("window/tabs/race".into(), "window/tabs/compare".into())), "tabs are seen");
    // A folder that imports none of those that are left is on no circle.
    while let Some((_, free)) = imports.iter().find(|(_, to)| imports.iter().all(|(from, _)| from != to)).cloned() {
        imports.retain(|(_, to)| *to != free);
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
