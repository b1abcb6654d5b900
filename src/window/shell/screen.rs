//! How things are shown, whichever tab is on view.

use std::path::PathBuf;

use super::{FilePicker, KeyAction, Stored};
use crate::{
    lab::{RunRecord, study::Findings},
    view::ChartOptions,
};

#[derive(Default)]
pub struct Screen {
    pub presenting: bool,
    pub chart: ChartView,
    /// The words that the settings are searched for.
    pub search: String,
    pub dialog: Option<Dialog>,
    /// Where the file picker opens.
    pub last_folder: Option<PathBuf>,
    /// On its way to the clipboard.
    pub copied: Option<egui::ColorImage>,
}

/// Shown over the rest of the window.
pub enum Dialog {
    Help,
    Explainer(Box<super::Explainer>),
    Limits,
    /// With what the next key that is pressed will do.
    Keys(Option<KeyAction>),
    Study(Box<Findings>),
    /// With the one whose deletion awaits a yes.
    Recent(Vec<Stored>, Option<PathBuf>),
    FilePicker(Box<FilePicker>),
}

/// How the user has set the chart up.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ChartView {
    pub options: ChartOptions,
    pub zoom: Option<(f64, f64)>,
    pub subject: ChartSubject,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ChartSubject {
    #[default]
    Scores,
    /// Those of the leaders.
    Habits,
    /// Those of the rivals.
    Shares,
}

impl ChartView {
    pub fn of(record: &RunRecord) -> Self {
        let is_a_contest = record.experiment.rivals().first().is_some_and(|(since, _)| *since == 1);
        let subject = if is_a_contest { ChartSubject::Shares } else { ChartSubject::Scores };
        Self { options: ChartOptions::usual(record.experiment.method), zoom: None, subject }
    }
}
