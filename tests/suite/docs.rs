//! The docs' links lead somewhere, and their way to install works.

use std::{fs, path::Path};

#[test]
fn every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = ["", "docs", "docs/learners"].into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let mut links = 0;
    for page in pages.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md"))
    {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{}: {target}", page.display());
            links += 1;
        }
    }
    assert!(links > 20);
}

/// `cargo install --git` searches the whole repository, and refuses if it finds two packages with binaries. It skips
/// hidden folders, which is why the fuzz targets are in one.
#[test]
fn cargo_install_finds_one_package() {
    fn packages(folder: &Path) -> usize {
        let is_searched = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            entry.file_type().unwrap().is_dir() && name != "target" && !name.to_string_lossy().starts_with('.')
        };
        let inner = fs::read_dir(folder).unwrap().map(Result::unwrap).filter(is_searched);
        usize::from(folder.join("Cargo.toml").exists()) + inner.map(|entry| packages(&entry.path())).sum::<usize>()
    }
    assert_eq!(packages(Path::new(env!("CARGO_MANIFEST_DIR"))), 1);
}
