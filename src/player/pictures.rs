//! Pictures of the well that players share in their views.

use super::{Candidate, first_best};
use crate::{
    base::{names::Choice, numbers::counted},
    diagram::{Diagram, Keypad, Overlaid, Shading, WellPicture},
    game::{Game, Key, MAX_ROWS, Move, Placement, Rules, Well},
};

/// The rows that show a stack and some room over it. They grow in steps, so that the picture seldom changes its size.
pub fn rows_to_show(rules: &Rules, well: &Well) -> usize {
    (well.top() + 4).next_multiple_of(6).max(12).min(usize::from(rules.height).max(well.top()))
}

pub fn well(title: impl Into<String>, well: &Well, rows: usize) -> WellPicture {
    WellPicture {
        title: title.into(),
        columns: well.width(),
        rows,
        filled: well.rows().into(),
        ..WellPicture::default()
    }
}

/// The well with one cell emptied or filled, for each cell where that could really be: in the stack or just over it,
/// and not so that a row is full.
pub fn variations(well: &Well, rows: usize) -> Vec<((usize, usize), Well)> {
    let vary = |(x, y): (usize, usize)| {
        let mut cells: Vec<u16> = (0..well.top().max(y + 1)).map(|y| well.row(y)).collect();
        cells[y] ^= 1 << x;
        (y <= well.heights()[x].into() && cells[y] != well.full_row()).then(|| ((x, y), well.with_rows(&cells)))
    };
    (0..rows).flat_map(|y| (0..well.width()).map(move |x| (x, y))).filter_map(vary).collect()
}

impl WellPicture {
    /// With a number on some cells. `ends` say what it means to be below zero, and above.
    pub fn shaded(self, values: impl IntoIterator<Item = ((usize, usize), f32)>, what: &str, ends: [&str; 2]) -> Self {
        let shading = Shading { values: values.into_iter().collect(), what: what.into(), ends: ends.map(String::from) };
        Self { shading: Some(shading), ..self }
    }

    pub fn with(mut self, label: impl Into<String>, cells: impl IntoIterator<Item = (usize, usize)>) -> Self {
        self.overlays.push(Overlaid { label: label.into(), cells: cells.into_iter().collect(), piece: None });
        self
    }

    /// With a piece in its own colour, and `label` on it.
    pub fn with_piece(
        mut self,
        rules: &Rules,
        piece: u8,
        label: &str,
        cells: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let piece = Some((rules.piece(piece).letter, piece));
        self.overlays.push(Overlaid { label: label.into(), cells: cells.into_iter().collect(), piece });
        self
    }
}

/// What filling or emptying each cell of `after` does to its value. `values` gives those of many wells at once.
pub fn worth_of_cells(rules: &Rules, after: &Well, unit: &str, values: impl FnOnce(&[Well]) -> Vec<f32>) -> Diagram {
    let rows = rows_to_show(rules, after);
    let (cells, mut wells): (Vec<_>, Vec<_>) = variations(after, rows).into_iter().unzip();
    wells.push(*after);
    let values = values(&wells);
    let now = values[cells.len()];
    // Always the worth of the cell's being filled, so that one colour means one thing.
    let worth = |(&(x, y), &value): (&(usize, usize), &f32)| {
        ((x, y), if after.filled(x, y) { now - value } else { value - now })
    };
    let what = format!("{unit} if it is filled, against empty");
    let picture = well("Each cell's worth", after, rows);
    Diagram::Well(picture.shaded(cells.iter().zip(&values).map(worth), &what, ["better empty", "better filled"]))
}

/// Numbered pieces on the well as it is now. Those that come after a clear are drawn in the rows that they will rest among.
pub fn plan(rules: &Rules, game: &Game, line: &[Placement]) -> Diagram {
    let mut rows: Vec<usize> = (0..2 * MAX_ROWS).collect();
    let mut after = game.well;
    let title = if line.len() > 1 { "Its plan" } else { "Its move" };
    let mut picture = well(title, &game.well, rows_to_show(rules, &game.well));
    for (placement, number) in line.iter().zip(1..) {
        let pose = placement.pose;
        let cells: Vec<_> = rules.cells(pose).map(|(x, y)| (x, rows[y])).collect();
        picture.rows = cells.iter().map(|&(_, y)| y + 1).fold(picture.rows, usize::max);
        picture = picture.with_piece(rules, pose.piece, &format!("{number}"), cells);
        let removed = rules.land(&mut after, pose).rows_removed(pose);
        (0..64).rev().filter(|y| removed >> y & 1 == 1).for_each(|y| _ = rows.remove(y));
    }
    Diagram::Well(picture)
}

/// The hard clears of the game so far.
fn feats(rules: &Rules, game: &Game) -> Diagram {
    let tally = game.tally;
    let spins = if rules.counts_frames() { String::new() } else { format!("{} and ", counted(tally.spins, "T-spin")) };
    Diagram::Note(format!("So far: {spins}{}, in {}.", counted(tally.fours, "four"), counted(tally.lines, "line")))
}

pub fn keypad(candidates: &[Candidate], choice: Move) -> Diagram {
    let value = |&key: &Key| candidates.iter().find(|it| it.choice == Move::Press(key)).map(|found| found.value);
    let keys = Key::ALL.iter().map(|key| (key.name(), value(key), choice == Move::Press(*key)));
    Diagram::Keypad(Keypad(keys.collect()))
}

/// The best key other than `choice`.
pub fn runner_up(candidates: &[Candidate], choice: Move) -> Option<Move> {
    let others: Vec<Candidate> = candidates.iter().copied().filter(|it| it.choice != choice).collect();
    (!others.is_empty()).then(|| first_best(others).choice)
}

/// The well that a move leaves, with its columns' tops and its holes marked.
pub fn inputs(rules: &Rules, after: &Well) -> WellPicture {
    let columns = || after.heights().iter().map(|&height| usize::from(height)).enumerate();
    let tops = columns().filter_map(|(x, height)| Some((x, height.checked_sub(1)?)));
    let holes =
        columns().flat_map(|(x, height)| (0..height).map(move |y| (x, y))).filter(|&(x, y)| !after.filled(x, y));
    well("Its inputs", after, rows_to_show(rules, after)).with("heights", tops).with("holes", holes)
}

/// The gaps of the rows that wait for an upright I.
pub fn shaft(well: &Well) -> impl Iterator<Item = (usize, usize)> {
    let floor = well.heights().iter().copied().min().map_or(0, usize::from);
    let gaps = (floor..well.top()).map(|y| (!well.row(y) & well.full_row(), y));
    gaps.take_while(|(gaps, _)| gaps.is_power_of_two()).map(|(gaps, y)| (gaps.ilog2() as usize, y))
}

/// What a value network makes of a move. `sum` is the reward now, and the value of what follows.
pub fn of_values(
    rules: &Rules,
    game: &Game,
    [inputs, worth, plan]: [Diagram; 3],
    [reward, value]: [f32; 2],
    unit: &str,
) -> Diagram {
    let labels = ["reward", "value", "sum"].map(String::from);
    let sum = Diagram::labelled_bars(&format!("Move alone, in {unit}"), &labels, &[reward, value, reward + value]);
    Diagram::Tiled(vec![inputs, worth, plan, Diagram::Down(vec![(1.6, sum), (1.0, feats(rules, game))])])
}

/// A number on some cells.
pub type CellValues = Vec<((usize, usize), f32)>;

/// What a network that presses keys makes of one frame.
pub struct KeyPictures {
    pub wells: Diagram,
    pub keypad: Diagram,
    pub nodes: Diagram,
}

impl KeyPictures {
    pub const NODES: usize = 3;

    /// `drove` is each cell's part in the key's lead over the next best. `nodes` are hidden ones, by their numbers.
    pub fn new(
        rules: &Rules,
        game: &Game,
        candidates: &[Candidate],
        choice: Move,
        drove: CellValues,
        nodes: Vec<(usize, CellValues)>,
    ) -> Self {
        let rows = rules.height.into();
        let with_piece = |title: &str| {
            well(title, &game.well, rows).with_piece(rules, game.piece(), "", rules.cells(game.falling.pose))
        };
        let drove = with_piece("What drove this key").shaded(
            drove,
            "added to this key's lead over the next best",
            ["against", "for"],
        );
        let node = |(node, values): (usize, CellValues)| {
            let picture = well(format!("node {}", node + 1), &rules.empty_well(), rows);
            (1.0, Diagram::Well(picture.shaded(values, "added to the node by a filled cell here", ["", ""])))
        };
        let heading = Diagram::Note("Busiest hidden nodes: blue cells turn them on".into());
        Self {
            wells: Diagram::Across(vec![(1.0, Diagram::Well(with_piece("What it sees"))), (1.0, Diagram::Well(drove))]),
            keypad: keypad(candidates, choice),
            nodes: Diagram::Down(vec![(1.0, heading), (5.0, Diagram::Across(nodes.into_iter().map(node).collect()))]),
        }
    }

    /// The nodes with the largest signals, in order of number.
    pub fn busiest(signals: &[f32]) -> Vec<usize> {
        let mut nodes: Vec<usize> = (0..signals.len()).collect();
        nodes.sort_by(|&one, &other| signals[other].abs().total_cmp(&signals[one].abs()));
        nodes.truncate(Self::NODES);
        nodes.sort_unstable();
        nodes
    }
}

/// How much more `choice` is worth than `rival`. `None` if either is not on offer.
pub fn lead(candidates: &[Candidate], choice: Move, rival: Option<Move>) -> Option<f32> {
    let value = |choice: Move| candidates.iter().find(|it| it.choice == choice).map(|it| it.value);
    Some(value(choice)? - value(rival?)?)
}
