//! Key pictures, held in `tests/data/snapshots`. After a change that is meant, renew them with
//! `WRITE_SNAPSHOTS=1 cargo test snapshots`, and look at them.

use std::{env, fs};

use super::*;
use crate::{
    base::names::Choice,
    film::{Pixmap, Raster, framing},
    testing::stored,
};

/// CPUs round the edges of shapes differently, so a channel may be this far out, and a few pixels further.
const TOLERANCE: u8 = 24;
const MOST_ODD_PIXELS: usize = 20;

#[test]
fn key_pictures_are_as_they_were() {
    use ViewKind::*;
    let [run, study, duel] = ["runs/quickstart", "study", "duel.ron"].map(|name| stored(name).display().to_string());
    let changed = run_with_a_change();
    // Stored runs and players with few weights, whose games are the same on any CPU.
    for (view, of, size) in [
        (Well, &["dellacherie"][..], WIDE),
        (Network, &["@champion"], UPRIGHT),
        (Race, &["dellacherie", "dt10", "random"], SQUARE),
        (Wall, &[&run], WIDE),
        (Generation, &["@2"], WIDE),
        (Tree, &[], WIDE),
        (Chart, &[], SQUARE),
        (Sliders, &[changed.path().to_str().unwrap()], SQUARE),
        (Comparison, &[&study], WIDE),
        (Lab, &["dellacherie"], WIDE),
        (Why, &["dellacherie"], UPRIGHT),
        (Senses, &["dellacherie"], UPRIGHT),
        (Scores, &["dellacherie"], WIDE),
        (Versus, &[&duel], WIDE),
    ] {
        let shot = Shot { seconds: Some(5.0), ..shot(view, of).saying("A heading", "And its caption.") };
        let scene = reel(&run, shot).unwrap().frame(3.1, size, &Stop::default()).unwrap().scene;
        let picture = Raster::new(size, framing::scale(size)).paint(&scene);
        let path = stored("../snapshots").join(view.name()).with_extension("png");
        if env::var_os("WRITE_SNAPSHOTS").is_some() {
            fs::write(&path, picture.encode_png().unwrap()).unwrap();
        }
        let held = Pixmap::load_png(&path).unwrap();
        let pixels = picture.data().chunks(4).zip(held.data().chunks(4));
        let odd =
            pixels.filter(|(new, old)| new.iter().zip(*old).any(|(new, old)| new.abs_diff(*old) > TOLERANCE)).count();
        assert!(held.width() == size.width && odd <= MOST_ODD_PIXELS, "{odd} pixels differ from {}", path.display());
    }
}
