use std::path::PathBuf;

use clap::Args;

use super::{
    options::duration,
    output::{check_target, interruption, print, progress_bar, seed_or_fresh, tell},
};
use crate::{
    base::{Result, Seed, names::Choice},
    film::{Container, Direction, Film, Layout, Raster, Show, Size},
    game::Rules,
    require,
};

const LONGEST_SECONDS: f64 = 86_400.0;

#[derive(Args)]
pub struct Record {
    /// Players, replays or run folders
    #[arg(required = true, num_args = 1..=64, value_name = "THING")]
    things: Vec<String>,
    /// The file to write: .mp4, .gif or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// well, lab, learner, wall, race, story or chart [default: race for several things, story for a run, else lab]
    #[arg(long, value_name = "NAME", value_parser = Layout::named)]
    layout: Option<Layout>,
    /// The film's length. A PNG is its last frame [default: 10, or 30 for a story]
    #[arg(long, value_name = "N", value_parser = duration)]
    seconds: Option<std::time::Duration>,
    /// In pixels, up to 3840x2160. Higher than wide gives an upright layout
    #[arg(long, default_value = "1280x720")]
    size: Size,
    /// Frames a second [default: 30, or 25 for a GIF]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=120))]
    fps: Option<u32>,
    /// Times the normal speed of play, which is about three pieces a second
    #[arg(long, value_name = "X", default_value_t = 2.0)]
    speed: f64,
    /// Begin each game with this many pieces placed
    #[arg(long, value_name = "PIECES", default_value_t = 0)]
    start: u64,
    /// A line of text across the top
    #[arg(long)]
    title: Option<String>,
    /// A built-in rule set or a file [default: the first player's]
    #[arg(long)]
    rules: Option<String>,
    /// The seed of the pieces [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Record {
    pub fn run(self) -> Result<()> {
        let container = self.check()?;
        let (stop, fps) = (interruption()?, self.fps.unwrap_or(container.usual_fps()));
        // Started first, since that finds out whether the file can be written.
        let film = Film::start(&self.out, self.size, fps)?;
        let mut show = match self.direction().and_then(|direction| Show::new(&self.things, direction, &stop)) {
            Ok(show) => show,
            // A film of no frames fails, and leaves no file.
            Err(error) => return film.finish().map(drop).or(Err(error)),
        };

        let mut raster = Raster::new(self.size, Show::scale(self.size));
        let frames = ((show.seconds * f64::from(fps)).round() as u64).max(1);
        let (bar, mut frame) = (progress_bar(frames), 0);
        loop {
            let encoding = container == Container::Png || film.add(frame, raster.paint(&show.scene(self.size)));
            frame += 1;
            bar.set_position(frame);
            if frame == frames || !encoding || stop.requested() || show.fault().is_err() {
                break;
            }
            show.advance(1.0 / f64::from(fps));
        }
        if container == Container::Png {
            film.add(0, raster.paint(&show.scene(self.size)));
        }
        film.finish()?;
        bar.finish_and_clear();
        if !stop.requested() {
            show.fault()?;
        }

        let (path, seconds) = (self.out.display().to_string(), frame as f64 / f64::from(fps));
        if frame < frames {
            tell(format_args!("stopped early; the film is {seconds:.1} s long"));
        }
        if self.json {
            print(serde_json::json!({ "file": path, "frames": frame, "seconds": seconds }))
        } else {
            print(path)
        }
    }

    fn check(&self) -> Result<Container> {
        let container = Container::of(&self.out)?;
        check_target(&self.out, self.force)?;
        require!((0.01..=1_000.0).contains(&self.speed), "speed must be from 0.01 to 1,000, not {}", self.speed);
        require!(
            self.seconds.is_none_or(|seconds| seconds.as_secs_f64() <= LONGEST_SECONDS),
            "seconds must be at most 86,400"
        );
        Ok(container)
    }

    fn direction(&self) -> Result<Direction> {
        Ok(Direction {
            layout: self.layout,
            title: self.title.clone(),
            rules: self.rules.as_deref().map(Rules::find).transpose()?,
            seed: seed_or_fresh(self.seed.map(Seed)),
            seconds: self.seconds.map(|seconds| seconds.as_secs_f64()),
            speed: self.speed,
            start: self.start,
        })
    }
}
