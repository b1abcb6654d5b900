use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    options::duration,
    output::{check_target, interruption, print, progress_bar, tell},
};
use crate::{
    base::{Error, Result, Seed, files, names::Choice},
    film::{Container, Direction, Export, Film, FilmLayout, FrameRate, Reel, Size, sequence},
    game::Rules,
    require,
    view::shot::LONGEST_SECONDS,
};

#[derive(Args)]
pub struct Record {
    /// Players, replays or run folders, or one script
    #[arg(required = true, num_args = 1..=64, value_name = "THING")]
    things: Vec<String>,
    /// The file to write: .mp4, .gif or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// well, lab, learner, wall, race, story, chart, why or versus [default: race for several things, story for a run, versus for a duel, else lab]
    #[arg(long, value_name = "NAME", value_parser = FilmLayout::named)]
    layout: Option<FilmLayout>,
    /// The film's length. A PNG is its last frame [default: 10, 30 for a duel, or as long as a story needs]
    #[arg(long, value_name = "N", value_parser = duration)]
    seconds: Option<std::time::Duration>,
    /// In pixels, up to 3840x2160. Higher than wide gives an upright layout
    #[arg(long, default_value = "1280x720")]
    size: Size,
    /// Frames a second, such as 24 or 29.97: up to 120, or 50 for a GIF [default: 30, or 25 for a GIF]
    #[arg(long, value_name = "N")]
    fps: Option<FrameRate>,
    /// Times the normal speed of play, which is about three pieces a second [default: 2]
    #[arg(long, value_name = "X")]
    speed: Option<f64>,
    /// Begin each game with this many pieces placed
    #[arg(long, value_name = "PIECES")]
    start: Option<u64>,
    /// A line of text across the top
    #[arg(long)]
    title: Option<String>,
    /// A built-in rule set or a file [default: the first trained player's]
    #[arg(long)]
    rules: Option<String>,
    /// The seed of the pieces [default: a new one; a story takes the run's, and a run's wall shows its own games]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Leave the sound out
    #[arg(long)]
    mute: bool,
    /// Leave all text out
    #[arg(long)]
    no_text: bool,
    /// Also write each shot's words as subtitles
    #[arg(long, value_name = "FILE.srt")]
    subtitles: Option<PathBuf>,
    /// Write every frame as NAME-00001.png and so on, with no background
    #[arg(long)]
    transparent: bool,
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
        let stop = interruption()?;
        let fps = self.fps.unwrap_or(container.usual_fps().into());
        // Started first, since that finds out whether the file can be written.
        let mut film = if self.transparent {
            Film::start_numbered(&self.out, self.size)
        } else {
            Film::start(&self.out, self.size, fps)
        }?;
        let script = self.direction()?.script(&self.things, &stop)?;
        script.notice.iter().for_each(tell);
        let mut reel = if self.no_text { Reel::in_any_language(&script, &stop) } else { Reel::new(&script, &stop) }?;
        reel.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        let export =
            Export { size: self.size, fps, mute: self.mute, no_text: self.no_text, transparent: self.transparent };
        let frames = export.frames(&reel);
        if let Some(Seed(seed)) = script.seed.filter(|_| self.seed.is_none() && script.source.is_none()) {
            tell(format_args!("seed {seed}"));
        }

        let bar = progress_bar(frames);
        let frame = export.shoot(&mut reel, &mut film, &stop, |frame| bar.set_position(frame));
        bar.finish_and_clear();
        let frame = frame?;
        reel.forfeits().for_each(tell);
        let cut_short = frame < frames && stop.requested();
        if cut_short && self.is_taken(&self.out) {
            film.path = self.spare_name();
        }
        let path = film.finish()?;
        let path = if self.transparent { sequence::numbered(&path, 0) } else { path }.display().to_string();
        if let Some(subtitles) = self.subtitles.as_ref().filter(|_| !cut_short) {
            files::write_text(subtitles, &reel.subtitles())?;
        }

        let seconds = fps.time_of(frame);
        if cut_short {
            tell(format_args!("stopped early; {path} is {seconds:.1} s long"));
        }
        let object = serde_json::json!({ "file": path, "frames": frame, "seconds": seconds });
        print(if self.json { object.to_string() } else { path })?;
        if cut_short { Err(Error::Stopped) } else { Ok(()) }
    }

    fn check(&self) -> Result<Container> {
        let container = Container::of(&self.out)?;
        require!(
            !self.transparent || container == Container::Png,
            "--transparent writes PNG frames, so --out must end in .png"
        );
        check_target(&self.out, self.force || self.transparent)?;
        if self.transparent {
            sequence::existing(&self.out).iter().try_for_each(|picture| check_target(picture, self.force))?;
        }
        if let Some(subtitles) = &self.subtitles {
            let shown = subtitles.display();
            require!(
                subtitles.extension().is_some_and(|it| it.eq_ignore_ascii_case("srt")),
                "{shown} must end in .srt"
            );
            require!(
                std::path::absolute(subtitles).is_ok_and(|it| it.with_file_name("").is_dir()),
                "cannot write {shown}: there is no such folder"
            );
            check_target(subtitles, self.force)?;
        }
        if let Some(speed) = self.speed {
            require!((0.01..=1_000.0).contains(&speed), "speed must be from 0.01 to 1,000, not {speed}");
        }
        require!(
            container != Container::Gif || self.fps.is_none_or(|fps| fps.per_second() <= 50.0),
            "a GIF cannot show more than 50 frames a second; record an .mp4"
        );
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
            seed: self.seed.map(Seed),
            seconds: self.seconds.map(|seconds| seconds.as_secs_f64()),
            speed: self.speed,
            start: self.start,
            upright: self.size.height > self.size.width,
        })
    }

    /// Whether there is a film of this name already.
    fn is_taken(&self, path: &Path) -> bool {
        if self.transparent { !sequence::existing(path).is_empty() } else { path.symlink_metadata().is_ok() }
    }

    /// A free name for an unfinished film, which must not replace a whole one.
    fn spare_name(&self) -> PathBuf {
        let extension = self.out.extension().unwrap_or_default().display();
        let mut names = (1u64..).map(|number| self.out.with_extension(format!("part{number}.{extension}")));
        names.find(|name| !self.is_taken(name)).expect("there is no last number")
    }
}
