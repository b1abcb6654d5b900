//! What the table players show of themselves.

use super::{
    Addressing, Encoding, SlidingTable, TableEntry, TableMove, TablePlayer, Values, Verdict,
    encoding::{SLOPES, contour, heights_of},
};
use crate::{
    base::{
        maths,
        numbers::{count, counted, measure},
    },
    diagram::{Diagram, HeatMap, WellPicture, Windows},
    game::{Game, Landing, Move, Pose, Rules, Well},
};

/// Past this many states, neighbours share a cell of the map.
const MOST_CELLS: u64 = 4_096;

pub fn of_table(player: &TablePlayer, rules: &Rules, game: &Game, choice: Move) -> Diagram {
    let mut actions = Vec::new();
    player.list_actions(rules, game, &mut actions);
    // A person's move may have less of a spin than the one on offer.
    let pose = choice.pose(game);
    let Some(action) = actions.iter().find(|action| action.placement.pose == pose) else {
        return Diagram::Nothing;
    };
    let Addressing { state: encoding, width, .. } = player.addressing;
    let entries = player.table.iter().map(|(address, entry)| (address.state(), entry));
    let decision = vec![
        (0.27, state("state now", encoding, &game.well)),
        (0.27, state("after the move", encoding, &landed(rules, &game.well, pose))),
        (0.46, worth(player, action)),
    ];
    let maps = maps(encoding, width.into(), entries, [action.address.state()].into_iter());
    Diagram::Down(vec![(0.36, Diagram::Across(decision)), (0.64, maps)])
}

pub fn of_sliding(player: &SlidingTable, rules: &Rules, game: &Game, pose: Pose) -> Diagram {
    let after = landed(rules, &game.well, pose);
    let windows_that_count = player.windows_that_count(rules, pose);
    let entries = player.values.iter().zip(&player.visits).map(|(&value, &visits)| TableEntry { value, visits });
    let seen = windows_that_count.clone().map(|left| contour(&after.heights()[left..left + player.window]));
    let maps = maps(Encoding::Contour, player.window, (0..).zip(entries), seen);
    let change = player.verdict == Verdict::Change;
    let verdict = |left: usize| match windows_that_count.contains(&left) {
        true if change => player.value_at(&after, left) - player.value_at(&game.well, left),
        true => player.value_at(&after, left),
        false => f32::NAN,
    };
    let windows = Windows {
        title: if change { "each window's change in value" } else { "each window's value" }.into(),
        columns: after.width(),
        rows: after.rows().into(),
        piece: surviving_cells(rules, &game.well, pose),
        width: player.window,
        verdicts: (0..=after.width() - player.window).map(verdict).collect(),
    };
    let terms = player.terms_for(rules, &game.well)(pose);
    let labels = ["windows", "new holes", "towers"].map(String::from);
    let terms = Diagram::labelled_bars("the drop's value", &labels, &[terms.windows, terms.holes, terms.towers]);
    Diagram::Across(vec![(0.4, Diagram::Windows(windows)), (0.6, Diagram::Down(vec![(0.35, terms), (0.65, maps)]))])
}

/// Where a piece's cells lie once rows have been cleared and thrown away.
fn surviving_cells(rules: &Rules, well: &Well, pose: Pose) -> Vec<(usize, usize)> {
    let Landing { cleared, discarded, .. } = rules.land(&mut well.clone(), pose);
    let survivor = |(x, y): (usize, usize)| {
        let own_row = y - usize::from(pose.row);
        let sunk = (cleared & ((1 << own_row) - 1)).count_ones() as usize + usize::from(discarded);
        Some((x, y.checked_sub(sunk)?)).filter(|_| cleared >> own_row & 1 == 0)
    };
    rules.cells(pose).filter_map(survivor).collect()
}

fn landed(rules: &Rules, well: &Well, pose: Pose) -> Well {
    let mut after = *well;
    rules.land(&mut after, pose);
    after
}

fn worth(player: &TablePlayer, action: &TableMove) -> Diagram {
    let TableEntry { value, visits } = player.table.get(action.address);
    let (label, value) = match player.addressing.values {
        Values::Afterstates => ("later value", player.discount * value),
        Values::Actions | Values::Transitions => ("Q, with reward", value),
    };
    let title = format!("this move, made {}", counted(visits.into(), "time"));
    Diagram::labelled_bars(&title, &["reward".into(), label.into()], &[action.reward, value])
}

/// All that the table knows of a well.
fn state(title: &str, encoding: Encoding, well: &Well) -> Diagram {
    Diagram::Well(picture_of_state(title, encoding, well.width(), encoding.state(well, false)))
}

/// A state as the cells or the surface that it stands for.
pub fn picture_of_state(title: &str, encoding: Encoding, width: usize, state: u32) -> WellPicture {
    let (rows, filled): (u8, Vec<u16>) = match encoding {
        Encoding::Well { height: rows } | Encoding::TopRows { rows } => {
            (rows, (0..usize::from(rows)).map(|y| (state >> (y * width) & ((1 << width) - 1)) as u16).collect())
        }
        Encoding::Contour => {
            let heights = heights_of(state, width);
            let rows = heights.iter().fold(width as u8, |rows, height| rows.max(height + 1));
            let row = |y: u8| heights.iter().rev().fold(0, |row, &height| row << 1 | u16::from(y <= height));
            (rows, (0..rows).map(row).collect())
        }
    };
    WellPicture { title: title.into(), columns: width, rows: rows.into(), filled, ..WellPicture::default() }
}

/// Each state's value and visits. Where a cell stands for several entries, the most visited count most.
fn maps(
    encoding: Encoding,
    width: usize,
    entries: impl Iterator<Item = (u32, TableEntry)>,
    marked: impl Iterator<Item = u32>,
) -> Diagram {
    let states = encoding.states(width).expect("the player was checked");
    // Whole digits of the state run along each axis, so that like states line up.
    let base = if encoding == Encoding::Contour { SLOPES.into() } else { 2 };
    let digits = states.min(MOST_CELLS).ilog(base);
    let cells = base.pow(digits);
    let columns = base.pow(digits.div_ceil(2)) as usize;
    let cell = |state: u32| (u64::from(state) * cells / states).min(cells - 1) as usize;

    let mut sums = vec![(0.0, 0.0); cells as usize];
    let mut visited = Vec::new();
    for (state, TableEntry { value, visits }) in entries {
        visited.extend((visits > 0).then_some(state));
        let sum = &mut sums[cell(state)];
        *sum = (sum.0 + f64::from(value) * f64::from(visits), sum.1 + f64::from(visits));
    }
    // An unvisited cell is 0 / 0, which leaves it blank.
    let values: Vec<f64> = sums.iter().map(|(weighted, visits)| weighted / visits).collect();
    let known = || values.iter().filter(|value| value.is_finite());
    let mean = known().sum::<f64>() / known().count().max(1) as f64;
    let visits = sums.iter().map(|&(_, visits)| if visits > 0.0 { maths::log10(visits) as f32 } else { f32::NAN });
    let marked: Vec<usize> = marked.map(cell).collect();
    let map = |title: String, unit: &str, values| {
        (
            1.0,
            Diagram::HeatMap(HeatMap {
                title,
                columns,
                values,
                marked: marked.clone(),
                unit: unit.into(),
                ..HeatMap::default()
            }),
        )
    };
    let maps = vec![
        map(
            format!("Value: blue is above {}", measure(mean)),
            "above the mean",
            values.iter().map(|value| (value - mean) as f32).collect(),
        ),
        map("Visits: brighter is more".into(), "as a power of ten", visits.collect()),
    ];
    visited.sort_unstable();
    visited.dedup();
    let share = measure(100.0 * visited.len() as f64 / states as f64);
    let each = if states > cells { "a group of states" } else { "a state" };
    let note = format!(
        "The table: {} of {} states visited ({share}%). A square is {each}.",
        count(visited.len() as u64),
        count(states)
    );
    let maps = if digits.is_multiple_of(2) { Diagram::Across(maps) } else { Diagram::Down(maps) };
    Diagram::Down(vec![(1.0, Diagram::Note(note)), (3.5, maps)])
}
