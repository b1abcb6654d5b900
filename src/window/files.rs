//! Opening and saving through the file picker.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Align2, Context, vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::{App, session::Overlay};
use crate::{
    base::{Error, Result, Seed, files},
    film::{Container, Film, Raster, Size},
    game::{Replay, Rules},
    lab::{Experiment, Openable, RunRecord, is_run_file},
    player::SavedPlayer,
    require,
    scene::{Chart, Rect, Scene, chart},
};

/// What the picked path is for. What is to be saved is taken when the user asks, not when they
/// have chosen a place, since training goes on meanwhile.
pub enum FileAction {
    OpenFile,
    OpenRun,
    OverlayRun,
    SaveRun,
    SavePlayer(SavedPlayer),
    SavePreset(Experiment),
    SaveRules(Rules),
    SaveReplay(Replay),
    SaveMetrics(PathBuf),
    SaveChart(Chart),
}

pub struct Picker {
    dialog: FileDialog,
    errand: FileAction,
}

impl App {
    pub(super) fn ask_for_path(&mut self, errand: FileAction) {
        if !matches!(errand, FileAction::OpenFile | FileAction::OpenRun) {
            self.touch();
        }
        let (title, name) = match &errand {
            FileAction::OpenFile => ("Open a preset, player, replay or rules", ""),
            FileAction::OpenRun => ("Open a run folder", ""),
            FileAction::OverlayRun => ("Add a run folder to the chart", ""),
            FileAction::SaveRun => ("Copy the run to a new folder", "my-run"),
            FileAction::SavePlayer(_) => ("Save the player", "player.ron"),
            FileAction::SavePreset(_) => ("Save the settings as a preset", "preset.ron"),
            FileAction::SaveRules(_) => ("Save the rules", "rules.ron"),
            FileAction::SaveReplay(_) => ("Save the game as a replay", "replay.ron"),
            FileAction::SaveMetrics(_) => ("Export every step as CSV", "run.csv"),
            FileAction::SaveChart(_) => ("Export the chart as PNG", "chart.png"),
        };
        let wants_run = matches!(errand, FileAction::OpenRun | FileAction::OverlayRun);
        let folder =
            Some(self.places.runs()).filter(|runs| wants_run && runs.is_dir()).unwrap_or(self.last_folder.clone());
        let mut dialog = FileDialog::new()
            .title(title)
            .initial_directory(folder)
            .default_file_name(name)
            .anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0))
            .default_size(vec2(760.0, 440.0))
            .show_devices(false);
        match errand {
            FileAction::OpenFile => dialog.pick_file(),
            _ if wants_run => dialog.pick_directory(),
            _ => dialog.save_file(),
        }
        self.picker = Some(Picker { dialog, errand });
    }

    pub(super) fn show_picker(&mut self, context: &Context) {
        let Some(mut picker) = self.picker.take() else { return };
        match picker.dialog.update(context).state() {
            DialogState::Open => self.picker = Some(picker),
            DialogState::Picked(path) => {
                self.last_folder = path.with_file_name("");
                let outcome = self.run_errand(picker.errand, &path);
                self.messages.check(outcome);
                context.request_repaint();
            }
            _ => {}
        }
    }

    fn run_errand(&mut self, errand: FileAction, path: &Path) -> Result<()> {
        let opening = matches!(errand, FileAction::OpenFile | FileAction::OpenRun | FileAction::OverlayRun);
        require!(opening || !is_run_file(path), "{} belongs to a run; choose another name", path.display());
        match errand {
            FileAction::OpenFile | FileAction::OpenRun => return self.open(Openable::read(path)?, path, Seed::fresh()),
            FileAction::OverlayRun => {
                return RunRecord::read(path)
                    .map(|record| self.overlay(Overlay { record: Arc::new(record), trainer: None }));
            }
            FileAction::SaveRun => {
                self.copying = self.session.as_mut().map(|session| (session.copy_to(path.into()), false));
                return Ok(());
            }
            FileAction::SavePlayer(player) => files::write_ron(path, &player)?,
            FileAction::SavePreset(experiment) => {
                Experiment { name: files::short_name(path), ..experiment }.write(path)?
            }
            FileAction::SaveRules(rules) => {
                files::write_ron(path, &rules.edited(|book| book.name = files::short_name(path))?)?
            }
            FileAction::SaveReplay(replay) => files::write_ron(path, &replay)?,
            FileAction::SaveMetrics(metrics) => {
                let mut source = File::open(&metrics).map_err(|cause| Error::unreadable(&metrics, cause))?;
                files::replace(path, |file| io::copy(&mut source, file).map(drop))?;
            }
            FileAction::SaveChart(chart) => save_chart(path, &chart)?,
        }
        self.messages.tell(format!("Saved {}", path.display()));
        Ok(())
    }
}

fn save_chart(path: &Path, chart: &Chart) -> Result<()> {
    require!(Container::of(path) == Ok(Container::Png), "{} must end in .png", path.display());
    let (size, mut scene) = (Size::new(1_800, 900)?, Scene::default());
    chart::draw_card(&mut scene, Rect::from_min_size(Default::default(), vec2(900.0, 450.0)).shrink(8.0), chart);
    let film = Film::start(path, size, 1)?;
    film.add(0, Raster::new(size, 2.0).paint(&scene));
    film.finish().map(drop)
}
