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
    /// Whether it shows the leaders' habits, in place of the scores.
    pub habits: bool,
}

impl ChartView {
    pub fn of(record: &RunRecord) -> Self {
        Self { options: ChartOptions::usual(record.experiment.method), zoom: None, habits: false }
    }
}
