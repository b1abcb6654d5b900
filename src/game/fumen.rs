//! Fumen, the text in which Tetris players share wells and games. It is a list of pages. Each has a field, as runs of
//! differences from what the last page left, and perhaps a piece.

use percent_encoding::percent_decode_str;

use super::{Paint, Pose, Rules, Well};
use crate::{
    base::{Error, Result},
    require,
};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const WIDTH: usize = 10;
/// Under these lies one more row, of garbage that may rise.
const ROWS: usize = 23;
/// A cell's colour is one more than its piece's place here. 0 is empty.
const LETTERS: [char; 7] = ['I', 'L', 'O', 'Z', 'T', 'J', 'S'];
const GREY: u8 = 8;
/// The cells of each piece as it appears, from the one that it turns about.
const SHAPES: [[(i32, i32); 4]; 7] = [
    [(-1, 0), (0, 0), (1, 0), (2, 0)],
    [(-1, 0), (0, 0), (1, 0), (1, 1)],
    [(0, 0), (1, 0), (0, 1), (1, 1)],
    [(-1, 1), (0, 1), (0, 0), (1, 0)],
    [(-1, 0), (0, 0), (1, 0), (0, 1)],
    [(-1, 1), (-1, 0), (0, 0), (1, 0)],
    [(-1, 0), (0, 0), (0, 1), (1, 1)],
];
/// A page's flags.
const RISES: usize = 1;
const MIRRORS: usize = 2;
const COLOURED: usize = 4;
const COMMENTED: usize = 8;
const UNLOCKED: usize = 16;

/// From the garbage row up.
type Field = [[u8; WIDTH]; ROWS + 1];

/// One page: a well, and a piece in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    field: Field,
    /// Its place in [`LETTERS`], and its cells, sorted.
    piece: Option<(usize, [(i32, i32); 4])>,
    pub locks: bool,
}

/// The cells of a piece, from the one that the format gives as its place. `facing` 0 is upside down, 1 is turned
/// clockwise, 2 is as it appears, and 3 is turned anticlockwise.
fn cells_of(piece: usize, facing: usize, (x, y): (i32, i32)) -> [(i32, i32); 4] {
    let (dx, dy) = match (LETTERS[piece], facing) {
        ('O', 3) => (1, -1),
        ('O' | 'I', 0) | ('Z', 3) => (1, 0),
        ('O' | 'S' | 'Z', 2) | ('I', 3) => (0, -1),
        ('S', 1) => (-1, 0),
        _ => (0, 0),
    };
    let turned = |(a, b): (i32, i32)| [(-a, -b), (b, -a), (a, b), (-b, a)][facing];
    let mut cells = SHAPES[piece].map(turned).map(|(a, b)| (x + dx + a, y + dy + b));
    cells.sort_unstable();
    cells
}

/// The column and the row of the field's cell number `index`, counted along the rows from the top.
fn cell(index: usize, rows: usize) -> (usize, usize) {
    (index % WIDTH, rows - index / WIDTH)
}

impl Page {
    pub const MOST: usize = 10_000;

    /// Refuses what the format has no way to say.
    pub fn new(rules: &Rules, paint: &Paint, piece: Option<Pose>, locks: bool) -> Result<Self> {
        require!(
            usize::from(rules.width) == WIDTH,
            "a fumen holds a well 10 wide, and this one is {} wide",
            rules.width
        );
        let letter = |piece: u8| rules.pieces.get(usize::from(piece)).map(|_| rules.piece(piece).letter);
        let kind = |piece: u8| LETTERS.iter().position(|&known| Some(known) == letter(piece));
        let mut field = Field::default();
        for (x, y, piece) in paint.cells(usize::MAX) {
            require!(y < ROWS, "a fumen holds {ROWS} rows, and this stack is higher");
            field[y + 1][x] = kind(piece).map_or(GREY, |kind| kind as u8 + 1);
        }
        let placed = |pose: Pose| {
            let mut cells: Vec<_> = rules.cells(pose).map(|(x, y)| (x as i32, y as i32)).collect();
            cells.sort_unstable();
            let found =
                kind(pose.piece).zip(cells.try_into().ok()).filter(|&(kind, cells)| code(kind, cells).is_some());
            let letter = rules.piece(pose.piece).letter;
            found.ok_or_else(|| {
                Error::Input(format!(
                    "a fumen holds the seven tetrominoes in {ROWS} rows, and this {letter} is not one of those"
                ))
            })
        };
        let piece = if locks { piece.map(placed).transpose()? } else { piece.and_then(|pose| placed(pose).ok()) };
        Ok(Self { field, piece, locks })
    }

    /// Without its piece, and with any full rows cleared.
    pub fn well(&self, rules: &Rules) -> Result<Well> {
        require!(usize::from(rules.width) == WIDTH, "a fumen is 10 wide, but the well is {} wide", rules.width);
        let empty = rules.empty_well();
        let bits = |row: &[u8; WIDTH]| row.iter().rev().fold(0, |bits, &cell| bits << 1 | u16::from(cell != 0));
        let rows: Vec<u16> = self.field[1..].iter().map(bits).filter(|&row| row != empty.full_row()).collect();
        let well = empty.with_rows(&rows);
        require!(well.top() <= well.height(), "the fumen's stack is higher than the well's {} rows", well.height());
        Ok(well)
    }

    pub fn letter(&self) -> Option<char> {
        self.piece.map(|(kind, _)| LETTERS[kind])
    }

    /// Where its piece lies in [`Self::well`].
    pub fn pose(&self, rules: &Rules) -> Result<Option<Pose>> {
        let Some((kind, cells)) = self.piece else { return Ok(None) };
        let piece = rules.piece_lettered(LETTERS[kind])?;
        let sunk = |y: i32| self.field[1..].iter().take(y as usize).filter(|row| !row.contains(&0)).count() as i32;
        let cells = cells.map(|(x, y)| (x as usize, (y - sunk(y)) as usize));
        let column = cells[0].0 as u8;
        let row = cells.iter().map(|&(_, y)| y as u8).min().unwrap_or(0);
        let poses = (0..rules.piece(piece).shapes.len() as u8).map(|rotation| Pose { piece, rotation, column, row });
        let well = self.well(rules)?;
        let mut fitting =
            poses.filter(|&pose| rules.cells(pose).all(|(x, y)| cells.contains(&(x, y)) && !well.filled(x, y)));
        fitting.next().map(Some).ok_or_else(|| Error::Input(format!("its {} lies on filled cells", LETTERS[kind])))
    }

    /// What the next page starts from.
    fn left_behind(&self, flags: usize) -> Field {
        let mut field = self.field;
        if !self.locks {
            return field;
        }
        for (kind, cells) in self.piece.iter() {
            cells.iter().for_each(|&(x, y)| field[y as usize + 1][x as usize] = *kind as u8 + 1);
        }
        let mut rows: Vec<_> = field[1..].iter().copied().filter(|row| row.contains(&0)).collect();
        if flags & RISES != 0 {
            rows.insert(0, std::mem::take(&mut field[0]));
        }
        rows.resize(ROWS, [0; WIDTH]);
        if flags & MIRRORS != 0 {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        field[1..].copy_from_slice(&rows);
        field
    }
}

/// The piece, its facing and its place as one number, if a tetromino of that kind can lie on those cells.
fn code(kind: usize, cells: [(i32, i32); 4]) -> Option<usize> {
    let places = cells.into_iter().flat_map(|place| [2, 1, 0, 3].map(|facing| (facing, place)));
    let (facing, (x, y)) = places.into_iter().find(|&(facing, place)| cells_of(kind, facing, place) == cells)?;
    let index = (ROWS - 1).checked_sub(y as usize)? * WIDTH + x as usize;
    cells.iter().all(|&(_, y)| y < ROWS as i32).then_some(kind + 1 + 8 * (facing + 4 * index))
}

/// What follows the version in a fumen or a link to one, and the rows of that version. A link may have `%` escapes.
fn body(text: &str) -> Option<(String, usize)> {
    let text = percent_decode_str(text).decode_utf8_lossy();
    let after = |(mark, rows): (&str, usize)| {
        let start = text.match_indices(mark).find(|(at, _)| text[..*at].ends_with(['v', 'm', 'd', 'V', 'M', 'D']))?.0;
        Some((text[start + mark.len()..].split(['&', '#']).next()?.into(), rows))
    };
    [("115@", ROWS), ("110@", 21)].into_iter().find_map(after)
}

/// The indices of the pages that have something to show: not blank, and not the same as the page before. If all are
/// blank, the first.
pub fn positions(pages: &[Page]) -> Vec<usize> {
    let is_blank = |page: &Page| page.piece.is_none() && page.field[1..] == [[0; WIDTH]; ROWS];
    let is_new = |index: usize| index == 0 || pages[index] != pages[index - 1];
    let found: Vec<usize> = (0..pages.len()).filter(|&index| !is_blank(&pages[index]) && is_new(index)).collect();
    if found.is_empty() { vec![0] } else { found }
}

pub fn is_fumen(text: &str) -> bool {
    body(text).is_some()
}

/// There is at least one page.
pub fn decode(text: &str) -> Result<Vec<Page>> {
    let (body, rows) =
        body(text).ok_or_else(|| Error::input("that is not a fumen, which has `v115@` near its start"))?;
    let blocks = (rows + 1) * WIDTH;
    let mut letters = body.chars().filter(|&letter| letter != '?' && !letter.is_whitespace()).peekable();
    let mut pages: Vec<Page> = Vec::new();
    let mut field = Field::default();
    let mut unchanged = 0;
    while letters.peek().is_some() || pages.is_empty() {
        require!(pages.len() < Page::MOST, "a fumen may have at most 10,000 pages");
        let broken = |why: &str| Error::Input(format!("the fumen is broken on page {}: {why}", pages.len() + 1));
        let mut take = |digits: u32| {
            (0..digits).try_fold(0, |number, place| {
                let letter = letters.next().ok_or_else(|| broken("it ends too soon"))?;
                let digit = DIGITS.iter().position(|&digit| char::from(digit) == letter);
                let digit = digit.ok_or_else(|| broken(&format!("`{}` has no place in one", letter.escape_debug())))?;
                Ok::<_, Error>(number + (digit << (6 * place)))
            })
        };
        let mut index = if unchanged > 0 { blocks } else { 0 };
        unchanged -= usize::from(unchanged > 0);
        while index < blocks {
            let run = take(2)?;
            let (difference, length) = (run / blocks, run % blocks + 1);
            for (x, y) in (index..index + length).map(|index| cell(index.min(blocks - 1), rows)) {
                let colour = (usize::from(field[y][x]) + difference).checked_sub(8);
                let colour = colour.filter(|&colour| colour <= GREY.into() && index + length <= blocks);
                field[y][x] = colour.ok_or_else(|| broken("its field makes no sense"))? as u8;
            }
            index += length;
            if (difference, length) == (8, blocks) {
                unchanged = take(1)?;
            }
        }
        let action = take(3)?;
        let (x, y) = cell(action / 32 % blocks, rows);
        let flags = action / 32 / blocks;
        let piece =
            (action % 8).checked_sub(1).map(|kind| (kind, cells_of(kind, action / 8 % 4, (x as i32, y as i32 - 1))));
        let is_inside = |&(x, y): &(i32, i32)| (0..WIDTH as i32).contains(&x) && (0..ROWS as i32).contains(&y);
        if !piece.iter().flat_map(|(_, cells)| cells).all(is_inside) {
            return Err(broken("its piece lies outside the field"));
        }
        if flags & COMMENTED != 0 {
            (0..take(2)?.div_ceil(4)).try_for_each(|_| take(5).map(drop))?;
        }
        let page = Page { field, piece, locks: flags & UNLOCKED == 0 };
        field = page.left_behind(flags);
        pages.push(page);
    }
    Ok(pages)
}

pub fn encode(pages: &[Page]) -> String {
    const BLOCKS: usize = (ROWS + 1) * WIDTH;
    let mut digits: Vec<usize> = Vec::new();
    let put = |digits: &mut Vec<usize>, number: usize, length: u32| {
        digits.extend((0..length).map(|place| number >> (6 * place) & 63))
    };
    let mut field = Field::default();
    // Where the count of further pages with an unchanged field stands.
    let mut counter: Option<usize> = None;
    for (number, page) in pages.iter().enumerate() {
        let is_unchanged = page.field == field;
        if let Some(at) = counter.filter(|&at| is_unchanged && digits[at] < 63) {
            digits[at] += 1;
        } else {
            let cells = (0..BLOCKS).map(|index| cell(index, ROWS));
            let differences: Vec<u8> = cells.map(|(x, y)| page.field[y][x] + 8 - field[y][x]).collect();
            for run in differences.chunk_by(|one, next| one == next) {
                put(&mut digits, usize::from(run[0]) * BLOCKS + run.len() - 1, 2);
            }
            counter = is_unchanged.then_some(digits.len());
            digits.extend(counter.map(|_| 0));
        }
        let flags = if number == 0 { COLOURED } else { 0 } | if page.locks { 0 } else { UNLOCKED };
        let piece = page.piece.and_then(|(kind, cells)| code(kind, cells)).unwrap_or(0);
        put(&mut digits, piece + 32 * BLOCKS * flags, 3);
        field = page.left_behind(flags);
    }
    "v115@".chars().chain(digits.into_iter().map(|digit| char::from(DIGITS[digit]))).collect()
}
