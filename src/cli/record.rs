use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    options::duration,
    output::{check_target, interruption, print, progress_bar, tell},
};
use crate::{
    base::{Error, Result, Seed, Stop, files, names::Choice},
    film::{
        Asset, Container, Direction, Export, Film, FilmLayout, FrameRate, Poster, Reel, Script, Size, sequence,
        sound::{Clip, Speaker},
    },
    game::Rules,
    require,
    scene::Theme,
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
    /// night, paper, colour-blind, or a file with colours, a font and a logo [default: the script's, or night]
    #[arg(long)]
    theme: Option<String>,
    /// WAV, MP3, FLAC or Ogg Vorbis to lay under the film, looped and faded
    #[arg(long, value_name = "FILE", conflicts_with = "mute")]
    music: Option<String>,
    /// A speech program for each shot's line, such as "espeak-ng --stdout". It reads text on standard input and writes WAV to standard output
    #[arg(long, value_name = "COMMAND", conflicts_with = "mute")]
    voice: Option<Speaker>,
    /// Also write a poster of the champion's face, its best moment and the title
    #[arg(long, value_name = "FILE.png")]
    thumbnail: Option<PathBuf>,
    /// Leave the sound out
    #[arg(long)]
    mute: bool,
    /// Leave all text out
    #[arg(long)]
    no_text: bool,
    /// Also write each shot's line, or else its words, as subtitles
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
        let mut script = self.script(&stop)?;
        script.notice.iter().for_each(tell);
        let beside = (script.subtitles && self.subtitles.is_none()).then(|| self.out.with_extension("srt"));
        beside.iter().try_for_each(|path| check_target(path, self.force))?;
        let _voices = self.voice.as_ref().map(|speaker| speaker.narrate(&mut script, &stop)).transpose()?;
        let mut reel = if self.no_text { Reel::in_any_language(&script, &stop) } else { Reel::new(&script, &stop) }?;
        let poster = self.thumbnail.as_ref().map(|_| Poster::of(&script, &stop)).transpose()?;
        if let Some(asked) =
            self.seconds.filter(|asked| self.voice.is_some() && reel.seconds() > asked.as_secs_f64() + 0.05)
        {
            tell(format_args!("the voice makes the film {:.1} s long, not {}", reel.seconds(), asked.as_secs_f64()));
        }
        reel.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        let export =
            Export { size: self.size, fps, mute: self.mute, no_text: self.no_text, transparent: self.transparent };
        let mut film = export.start(&self.out, &reel)?;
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
        if let Some(subtitles) = self.subtitles.as_ref().or(beside.as_ref()).filter(|_| !cut_short) {
            files::write_text(subtitles, &reel.subtitles())?;
        }
        if let Some((poster, path)) = poster.zip(self.thumbnail.as_ref()).filter(|_| !cut_short) {
            if self.no_text { poster.without_words() } else { poster }.save(path, self.size)?;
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
        for (path, extension) in [(&self.subtitles, "srt"), (&self.thumbnail, "png")] {
            path.iter().try_for_each(|path| self.check_extra(path, extension))?;
        }
        require!(
            container == Container::Mp4 || (self.music.is_none() && self.voice.is_none()),
            "only an MP4 has sound, so --music and --voice need --out to end in .mp4"
        );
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
        Film::check_path(&self.out).map(|()| container)
    }

    /// For a file that is written besides the film.
    fn check_extra(&self, path: &Path, extension: &str) -> Result<()> {
        let shown = path.display();
        require!(files::has_extension(path, extension), "{shown} must end in .{extension}");
        let folder = |path: &Path| std::path::absolute(path).and_then(|it| it.with_file_name("").canonicalize()).ok();
        require!(folder(path).is_some(), "cannot write {shown}: there is no such folder");
        require!(
            (folder(path), path.file_name()) != (folder(&self.out), self.out.file_name()),
            "{shown} is the film itself; choose another name"
        );
        check_target(path, self.force).and_then(|()| Film::check_path(path))
    }

    /// The theme and the music are read first, since the director may take a while.
    fn script(&self, stop: &Stop) -> Result<Script> {
        let theme = self.theme.as_deref().map(|name| Asset::read(name, Theme::find)).transpose()?;
        let music = self.music.as_deref().map(|path| Asset::read(path, Clip::music)).transpose()?;
        let script = self.direction()?.script(&self.things, stop)?;
        let script = Script { theme: theme.or(script.theme), music: music.or(script.music), ..script };
        script.theme().and_then(|_| script.music()).map(|_| script)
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
