//! A few moves of practice, kept to show which were exploration.

use serde::{Deserialize, Serialize};

use super::replay_buffer::Sample;
use crate::{
    base::numbers::measure,
    diagram::{Diagram, Thumbnail, Wells},
    game::{MAX_WIDTH, Rules},
};

const MOVES: usize = 8;
const ROWS: usize = 12;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Practice {
    columns: u8,
    /// The percentage of all the step's moves that explored.
    explored_percent: f32,
    moves: Vec<PracticeMove>,
}

#[derive(Clone, Serialize, Deserialize)]
struct PracticeMove {
    rows: Vec<u16>,
    piece: Vec<(usize, usize)>,
    explored: bool,
}

impl Practice {
    /// The moves around the last of `samples` that explored.
    pub fn of(rules: &Rules, samples: &[Sample]) -> Self {
        let last = samples.iter().rposition(Sample::explored).unwrap_or(samples.len());
        let end = (last + MOVES / 2).max(MOVES).min(samples.len());
        let shown = |sample: &Sample| {
            let pose = sample.made.pose;
            let floor = usize::from(pose.row + rules.shape(pose).height).saturating_sub(ROWS);
            PracticeMove {
                rows: sample.observation.game.well.rows().iter().skip(floor).copied().collect(),
                piece: rules.cells(pose).map(|(x, y)| (x, y - floor)).collect(),
                explored: sample.explored(),
            }
        };
        Self {
            columns: rules.width,
            explored_percent: 100.0 * samples.iter().filter(|it| it.explored()).count() as f32 / samples.len() as f32,
            moves: samples[end.saturating_sub(MOVES)..end].iter().map(shown).collect(),
        }
    }

    pub fn view(&self) -> Diagram {
        if self.moves.is_empty() {
            return Diagram::Nothing;
        }
        let thumbnail = |PracticeMove { rows, piece, explored }: &PracticeMove| Thumbnail {
            rows: rows.clone(),
            piece: piece.clone(),
            caption: if *explored { "random" } else { "best Q" }.into(),
            heat: f32::from(*explored),
            marked: !*explored,
        };
        Diagram::Wells(Wells {
            title: format!("Its last practice: {}% of the moves were random", measure(self.explored_percent.into())),
            columns: usize::from(self.columns).min(MAX_WIDTH),
            rows: ROWS,
            places: MOVES,
            wells: self.moves.iter().map(thumbnail).collect(),
        })
    }
}
