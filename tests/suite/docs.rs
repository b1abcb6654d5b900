//! The docs' links lead somewhere.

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
