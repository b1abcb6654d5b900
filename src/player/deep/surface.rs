//! Inputs that spell out what a convolution would have to discover, so that a small network will do.

use super::encoder::InputWriter;
use crate::game::Well;

/// A slot that lacks more cells than this is no nearer than none.
const FAR: usize = 11;

/// The set bits, lowest first.
#[inline(always)]
pub fn bits(mut row: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (row != 0).then_some(row.trailing_zeros() as usize);
        row &= row.wrapping_sub(1);
        lowest
    })
}

/// Each height, each pair of neighbouring steps, each hole by its column and depth, and some totals.
#[inline(always)]
pub(super) fn shape(well: &Well, height: usize, inputs: &mut InputWriter) {
    let heights = well.heights();
    let width = well.width();
    let step =
        |x: usize, most: i32| ((i32::from(heights[x + 1]) - i32::from(heights[x])).clamp(-most, most) + most) as usize;
    for &column in heights {
        inputs.one_hot(column.into(), height + 1);
    }
    inputs.one_hot(well.top(), height + 1);
    for x in 0..width - 2 {
        inputs.one_hot(7 * step(x, 3) + step(x + 1, 3), 49);
    }

    let mut roofed = 0;
    let mut rows_with_holes = 0;
    let mut sealed = 0;
    let mut burden = 0;
    let mut transitions = 0;
    for (y, &row) in well.rows().iter().enumerate().rev() {
        let holes = roofed & !row;
        let sky = !(roofed | row) & well.full_row();
        // A piece can be tucked into a hole that lies beside the open sky.
        let open = sky << 1 | sky >> 1;
        for x in bits(holes) {
            let depth = usize::from(heights[x]) - y - 1;
            inputs.mark(8 * x + 2 * (depth.min(4) - 1) + usize::from(open >> x & 1));
            burden += depth;
        }
        rows_with_holes += usize::from(holes & !open != 0);
        sealed += (holes & !open).count_ones();
        transitions += ((row ^ row >> 1) & well.full_row() >> 1).count_ones();
        roofed |= row;
    }
    inputs.skip(8 * width);
    inputs.one_hot(rows_with_holes, 8);
    inputs.number(sealed as f32 / 4.0);
    inputs.number(burden as f32 / 16.0);
    inputs.number(transitions as f32 / 16.0);
    inputs.number(well.cells() as f32 / 64.0);
    inputs.number(heights.windows(2).map(|pair| f32::from(pair[0].abs_diff(pair[1]))).sum::<f32>() / 16.0);
}

/// The rows that wait for an upright I, and the cells still missing from the best slots for a T.
#[inline(always)]
pub(super) fn slots(well: &Well, inputs: &mut InputWriter) {
    let floor = well.heights().iter().copied().min().map_or(0, usize::from);
    let gaps = |y: usize| (!well.row(y) & well.full_row()).count_ones() as usize;
    inputs.one_hot((floor..well.top()).take_while(|&y| gaps(y) == 1).count(), 9);
    inputs.one_hot((floor..floor + 4).map(gaps).sum::<usize>().saturating_sub(4), FAR + 1);

    let mut with_roof = FAR;
    let mut without = FAR;
    for_each_slot(well, |_, [roofed, open], missing| {
        if roofed != 0 {
            with_roof = with_roof.min(missing);
        }
        if open != 0 {
            without = without.min(missing);
        }
    });
    inputs.one_hot(with_roof, FAR + 1);
    inputs.one_hot(without, FAR + 1);
}

/// The places for a T that points down. `take` gets the row of its bar, a bit for its centre in each slot that has a
/// roof and in each that has none, and the cells that its two rows lack.
#[inline(always)]
fn for_each_slot(well: &Well, mut take: impl FnMut(usize, [u16; 2], usize)) {
    let gaps = |y: usize| (!well.row(y) & well.full_row()).count_ones() as usize;
    let mut covered = 0;
    for y in (1..=well.top()).rev() {
        let above = well.row(y + 1);
        let free = !well.row(y) & well.full_row();
        let below = well.row(y - 1);
        covered |= above;
        let notches = free & free << 1 & free >> 1 & !below & below << 1 & below >> 1 & !covered;
        let roofs = (above << 1 & !(covered >> 1)) | (above >> 1 & !(covered << 1));
        take(y, [notches & roofs, notches & !(covered << 1 | covered >> 1)], (gaps(y) + gaps(y - 1)).saturating_sub(4));
    }
}

/// The cells of every slot for a T.
pub fn slot_cells(well: &Well) -> Vec<(usize, usize)> {
    let mut cells = Vec::new();
    for_each_slot(well, |y, [roofed, open], _| {
        cells.extend(bits(roofed | open).flat_map(|x| [(x - 1, y), (x, y), (x + 1, y), (x, y - 1)]));
    });
    cells
}

/// The parts of [`shape`] and of [`slots`]: a name, a sentence, and the number of inputs.
pub(super) fn shape_parts(width: usize, height: usize) -> [(&'static str, &'static str, usize); 4] {
    [
        ("heights", "The height of each column, and of the highest.", (width + 1) * (height + 1)),
        ("steps", "The shape of every three neighbouring columns.", (width - 2) * 49),
        ("holes", "Where each hole is, how deep, and whether a piece can be tucked into it.", 8 * width + 10),
        ("roughness", "The cells, the gaps along the rows, and the steps, each added up.", 3),
    ]
}

pub(super) const SLOT_PARTS: [(&str, &str, usize); 2] = [
    ("ready for an I", "The rows that wait for an upright I, and the cells that four of them lack.", 9 + FAR + 1),
    ("ready for a T", "The cells that the best slot for a T-spin lacks.", 2 * (FAR + 1)),
];

#[cfg(test)]
mod tests {
    use super::super::{InputGroup, Observation, StateEncoder};
    use crate::{
        base::files::Source,
        game::{Game, Rules},
        net::deep::Batch,
    };

    /// Rows ready for an I, and the cells missing from four rows, from a roofed slot and from a bare one.
    fn slots(board: &str) -> Vec<u32> {
        let (rules, mut batch) = (Rules::find("modern").unwrap(), Batch::default());
        let game = Game::posed(&rules, rules.empty_well().with_board(&Source::new("board", board)).unwrap(), 0);
        StateEncoder::new(&rules, vec![InputGroup::Slots], 0).write(
            &rules,
            &Observation::of(&rules, &game),
            None,
            &mut batch,
        );
        batch.example(0).1.iter().zip([0, 9, 21, 33]).map(|((input, _), first)| input - first).collect()
    }

    #[test]
    fn slots_count_what_is_missing() {
        assert_eq!(slots("####......\n###...####\n####.#####"), [1, 11, 0, 11]);
        assert_eq!(slots("###...##..\n####.#####"), [1, 11, 11, 2]);
        assert_eq!(slots("####.#....\n###...####\n####.#####"), [1, 11, 11, 11]);
        assert_eq!(slots("#######...\n#########.\n#########.\n#########."), [3, 2, 11, 11]);
    }
}
