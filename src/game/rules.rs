use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Deref,
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{
    Kicks, Landing, Piece, PieceShape, Pose, SpinRule, Well, bonuses::SPINNER, frames, piece::is_separator,
    rule_book::*, state::MAX_PREVIEWS,
};
use crate::{
    base::{
        Error, Result,
        files::{Catalogue, Source},
    },
    catalogue, require,
};

pub static RULES: Catalogue = catalogue!("rule set" in "assets/rules":
    "classic",
    "classic-10",
    "rising", "drought", "plenty", "zigzag", "bricks", "crumbs", "bag",
    "keypress",
    "modern",
    "guideline", "versus",
    "odd-pieces",
    "narrow",
    "melax",
    "contour", "nes", "nes-30hz", "nes-30hz-18", "nes-12hz",
);

/// The rules of a game, checked and with their pieces worked out. Cheap to clone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "RuleBook", into = "RuleBook")]
pub struct Rules(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    book: RuleBook,
    pieces: Vec<Piece>,
    /// A 32-bit draw below `thresholds[i]`, and no earlier one, is piece `i`.
    thresholds: Vec<u64>,
    /// By the highest byte of a draw, the first piece that it can be.
    first_pieces: [u8; 256],
    /// For each piece, the chance of each piece after it.
    followers: Vec<Vec<f32>>,
    sequence: Vec<u8>,
    spawns: Vec<Pose>,
}

#[doc(hidden)]
impl TryFrom<RuleBook> for Rules {
    type Error = Error;

    fn try_from(book: RuleBook) -> Result<Self> {
        within("width", book.width.into(), WIDTHS)?;
        within("height", book.height.into(), HEIGHTS)?;
        within("hidden_rows", book.hidden_rows.into(), 0..=(MAX_TOTAL_HEIGHT - book.height).into())?;
        within("spawn_lift", book.spawn_lift.into(), 0..=MAX_TOTAL_HEIGHT.into())?;
        within("previews", book.previews.into(), 0..=MAX_PREVIEWS as i64)?;
        within("the number of pieces", book.pieces.len() as i64, 1..=MAX_PIECES as i64)?;
        book.garbage.check()?;
        require!(
            !book.garbage.rises() || book.overflow != Overflow::Discard,
            "overflow: \"discard\" would throw garbage away as it rises, so the two cannot be combined"
        );
        if let Some(versus) = &book.versus {
            versus.check()?;
            require!(book.movement == Movement::Reach, "versus needs movement: \"reach\"");
            require!(!book.garbage.rises(), "versus has a rising floor of its own, so it cannot have garbage too");
        }
        require!(book.length != Some(0), "length must be at least 1");
        require!(
            book.movement != Movement::Keys || !book.hold,
            "no key holds a piece, so \"keys\" movement cannot have hold"
        );
        require!(
            book.sequence.is_empty() || book.randomizer == Randomizer::Sequence,
            "a sequence needs randomizer: \"sequence\""
        );

        let pieces = book.pieces.iter().map(|spec| Piece::new(spec, &book)).collect::<Result<Vec<_>>>()?;
        frames::check(&book, &pieces)?;
        for (index, piece) in pieces.iter().enumerate() {
            let letter = piece.letter;
            require!(
                !pieces[..index].iter().any(|other| other.answers_to(letter)),
                "two pieces have the letter {letter}"
            );
        }
        let total: f64 = book.pieces.iter().map(|piece| piece.weight).sum();
        require!(total > 0.0, "at least one piece needs a weight above 0");
        let even = book.pieces.iter().all(|piece| piece.weight == book.pieces[0].weight);
        require!(
            even || book.randomizer != Randomizer::Bag,
            "a bag holds each piece once, so their weights must be equal"
        );
        let thresholds = book.pieces.iter().scan(0.0, |sum, piece| {
            *sum += piece.weight;
            Some((*sum / total * 2f64.powi(32)) as u64)
        });
        let thresholds: Vec<u64> = thresholds.collect();
        let first_pieces =
            std::array::from_fn(|byte| thresholds.partition_point(|&below| below <= (byte as u64) << 24) as u8);
        let sequence = letters(&pieces, &book.sequence)?;
        require!(book.randomizer != Randomizer::Sequence || !sequence.is_empty(), "the sequence holds no pieces");

        let spawns = (0..).zip(&pieces).map(|(index, piece)| spawn_pose(&book, index, piece)).collect();
        let followers = book.pieces.iter().map(|piece| followers(&book, piece)).collect::<Result<_>>()?;
        let rules = Self(Arc::new(Checked { thresholds, first_pieces, followers, book, pieces, sequence, spawns }));
        rules.check_reach()?;
        rules.check_spawns().map(|()| rules)
    }
}

fn followers(book: &RuleBook, piece: &super::PieceSpec) -> Result<Vec<f32>> {
    let (letter, count) = (&piece.letter, book.pieces.len());
    require!(
        piece.next.is_empty() || matches!(book.randomizer, Randomizer::Chain | Randomizer::Sequence),
        "the odds after piece {letter} need randomizer: \"chain\""
    );
    require!(
        piece.next.is_empty() || piece.next.len() == count,
        "next of piece {letter} needs {count} odds, one for each piece, not {}",
        piece.next.len()
    );
    require!(
        piece.next.iter().all(|odds| (0.0..=1e6).contains(odds)),
        "the odds after piece {letter} must be from 0 to 1,000,000"
    );
    let odds = |index: usize| book.pieces[index].weight * piece.next.get(index).unwrap_or(&1.0);
    let total: f64 = (0..count).map(odds).sum();
    require!(total > 0.0, "no piece can follow piece {letter}");
    Ok((0..count).map(|index| (odds(index) / total) as f32).collect())
}

fn spawn_pose(book: &RuleBook, piece: u8, turning: &Piece) -> Pose {
    if book.movement == Movement::Frames {
        return frames::spawn_pose(book, piece, turning);
    }
    let shape = &turning.shapes[0];
    let centred = Spawn { column: book.width.saturating_sub(shape.width) / 2, below_top: 0 };
    let Spawn { column, below_top } = book.spawn.unwrap_or(centred);
    let row = (book.height + book.hidden_rows).saturating_sub(below_top).saturating_sub(shape.height);
    let lowered = book.movement == Movement::Reach && book.spawn.is_none();
    Pose { piece, rotation: 0, column, row: if lowered { row.min(book.height - 1) } else { row } }
}

fn letter_index(pieces: &[Piece], letter: char) -> Result<u8> {
    let index = pieces.iter().position(|piece| piece.letter == letter);
    let index = index.or_else(|| pieces.iter().position(|piece| piece.answers_to(letter)));
    index.map(|index| index as u8).ok_or_else(|| {
        let known: String = pieces.iter().map(|piece| piece.letter).collect();
        Error::Input(format!("`{}` is not a piece; these rules have {known}", letter.escape_debug()))
    })
}

fn letters(pieces: &[Piece], text: &str) -> Result<Vec<u8>> {
    text.chars().filter(|&letter| !is_separator(letter)).map(|letter| letter_index(pieces, letter)).collect()
}

impl Rules {
    /// Whether they differ in nothing but their name and description.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        let unnamed = |rules: &Self| RuleBook { name: String::new(), about: String::new(), ..rules.0.book.clone() };
        unnamed(self) == unnamed(other)
    }

    /// A built-in name or a file.
    pub(crate) fn find(name: &str) -> Result<Self> {
        RULES.find(name)?.parse()
    }

    pub(crate) fn edited(&self, edit: impl FnOnce(&mut RuleBook)) -> Result<Self> {
        let mut book = self.0.book.clone();
        edit(&mut book);
        book.try_into()
    }

    pub(crate) fn resized(&self, width: Option<i64>, height: Option<i64>) -> Result<Self> {
        let width = within("width", width.unwrap_or(self.width.into()), WIDTHS)?;
        let height = within("height", height.unwrap_or(self.height.into()), HEIGHTS)?;
        self.edited(|book| (book.width, book.height) = (width, height))
    }

    /// These rules, dealing the pieces of a sequence file.
    pub(crate) fn with_sequence(&self, file: &Source) -> Result<Self> {
        for (line, number) in file.text.lines().zip(1..) {
            letters(&self.0.pieces, line).map_err(|error| file.blame_line(number, error))?;
        }
        self.edited(|book| (book.randomizer, book.sequence) = (Randomizer::Sequence, file.text.clone()))
            .map_err(|error| error.at(&file.name))
    }

    pub(crate) fn piece_lettered(&self, letter: char) -> Result<u8> {
        letter_index(&self.0.pieces, letter)
    }

    pub(crate) fn pieces_lettered(&self, text: &str) -> Result<Vec<u8>> {
        letters(&self.0.pieces, text)
    }

    #[inline]
    pub(crate) fn piece(&self, index: u8) -> &Piece {
        &self.0.pieces[usize::from(index)]
    }

    #[inline]
    pub(crate) fn shape(&self, pose: Pose) -> &PieceShape {
        &self.piece(pose.piece).shapes[usize::from(pose.rotation)]
    }

    /// The (column, row) of each cell.
    pub(crate) fn cells(&self, pose: Pose) -> impl Iterator<Item = (usize, usize)> {
        self.shape(pose).cells().map(move |(x, y)| (x + usize::from(pose.column), y + usize::from(pose.row)))
    }

    pub(crate) fn empty_well(&self) -> Well {
        Well::new(self.width, self.height + self.hidden_rows)
    }

    /// Where a new piece appears in an empty well.
    #[inline]
    pub(crate) fn spawn_pose(&self, piece: u8) -> Pose {
        self.0.spawns[usize::from(piece)]
    }

    /// Where a new piece appears in `well`. If it has no room even when lifted, it overlaps the stack.
    #[inline(always)]
    pub(crate) fn spawn_in(&self, well: &Well, piece: u8) -> Pose {
        let usual = self.spawn_pose(piece);
        if self.spawn_lift == 0 {
            return usual;
        }
        let shape = self.shape(usual);
        let highest = (usual.row + self.spawn_lift).min(well.height() as u8 - shape.height);
        let row = (usual.row..=highest).find(|&row| well.has_room(shape, usual.column.into(), row.into()));
        Pose { row: row.unwrap_or(usual.row), ..usual }
    }

    /// Locks a piece into `well`, with all that follows: cleared lines, and rows thrown away.
    #[inline(always)]
    pub(crate) fn land(&self, well: &mut Well, pose: Pose) -> Landing {
        let mut landing = well.land(self.shape(pose), pose.column, pose.row);
        if self.overflow == Overflow::Discard {
            landing.discarded = well.discard_overflow();
        }
        landing
    }

    /// The drops of `piece` that fit, lowest rotation first, then leftmost column.
    pub(crate) fn drops<'a>(&'a self, well: &'a Well, piece: u8) -> impl Iterator<Item = Pose> + 'a {
        let orientations = self.piece(piece).shapes.iter().zip(&self.piece(piece).columns).zip(0..);
        let all = orientations.flat_map(move |((shape, columns), rotation)| {
            columns.clone().map(move |column| Pose { piece, rotation, column, row: well.resting_row(shape, column) })
        });
        all.filter(move |&pose| self.fits(well, pose))
    }

    /// Whether the drops of each piece, seen in a mirror, are dealt as often as they are themselves.
    pub(crate) fn has_symmetric_pieces(&self) -> bool {
        let [plain, mirrored] = [false, true].map(|mirrored| {
            let mut odds = BTreeMap::new();
            for (spec, piece) in self.pieces.iter().zip(0..).filter(|(spec, _)| spec.weight > 0.0) {
                *odds.entry(self.cells_of_drops(piece, mirrored)).or_insert(0.0) += spec.weight;
            }
            odds
        });
        plain == mirrored
    }

    /// For each piece, the one that it looks like in a mirror. `None` unless the pieces are symmetric.
    pub(crate) fn mirror_images(&self) -> Option<Vec<u8>> {
        let pieces = 0..self.pieces.len() as u8;
        let image =
            |piece| pieces.clone().find(|&it| self.cells_of_drops(it, false) == self.cells_of_drops(piece, true));
        self.has_symmetric_pieces().then(|| pieces.clone().map(image).collect())?
    }

    fn cells_of_drops(&self, piece: u8, mirrored: bool) -> BTreeSet<BTreeSet<(usize, usize)>> {
        let empty = self.empty_well();
        let seen = |(x, y)| (if mirrored { empty.width() - 1 - x } else { x }, y);
        self.drops(&empty, piece).map(|pose| self.cells(pose).map(seen).collect()).collect()
    }

    fn fits(&self, well: &Well, pose: Pose) -> bool {
        let reach = usize::from(pose.row + self.shape(pose).height);
        reach <= well.height()
            || match self.overflow {
                Overflow::Refuse => false,
                Overflow::ClearFirst => reach - usize::from(self.land(&mut well.clone(), pose).lines) <= well.height(),
                Overflow::Discard => true,
            }
    }

    #[inline]
    pub(crate) fn points_for(&self, lines: u8) -> u32 {
        let index = usize::from(lines).min(self.points.len()).wrapping_sub(1);
        self.points.get(index).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn weighted_piece(&self, draw: u32) -> u8 {
        let mut piece = self.0.first_pieces[(draw >> 24) as usize];
        while self.0.thresholds[usize::from(piece)] <= draw.into() {
            piece += 1;
        }
        piece
    }

    /// The chance of each piece after this one, leaving aside what a bag or a sequence holds.
    #[inline]
    pub(crate) fn chances_after(&self, piece: u8) -> &[f32] {
        &self.0.followers[usize::from(piece)]
    }

    pub(super) fn piece_after(&self, last: u8, draw: u32) -> u8 {
        let mut left = f64::from(draw) / 2f64.powi(32);
        let mut drawn = 0;
        for (piece, &chance) in (0..).zip(self.chances_after(last)).filter(|(_, chance)| **chance > 0.0) {
            drawn = if left >= 0.0 { piece } else { drawn };
            left -= f64::from(chance);
        }
        drawn
    }

    pub(super) fn sequence_piece(&self, index: u64) -> Option<u8> {
        self.0.sequence.get(index as usize).copied()
    }

    /// Whether a new piece must have room where it appears.
    #[inline]
    pub(super) fn needs_spawn_room(&self) -> bool {
        self.ending != Ending::NoMove || matches!(self.movement, Movement::Keys | Movement::Reach)
    }

    /// What counts as a spin for this piece.
    #[inline]
    pub(crate) fn spin_rule(&self, piece: u8) -> SpinRule {
        if self.piece(piece).letter.eq_ignore_ascii_case(&SPINNER) { self.bonuses.spins } else { SpinRule::None }
    }

    fn check_reach(&self) -> Result<()> {
        if self.movement != Movement::Reach {
            require!(self.kicks == Kicks::None, "kicks need movement: \"reach\"");
            require!(self.spawn_lift == 0, "spawn_lift needs movement: \"reach\"");
            require!(self.bonuses.is_none(), "bonuses need movement: \"reach\"");
            require!(self.ending != Ending::LockOut, "the ending \"lock-out\" needs movement: \"reach\"");
            return Ok(());
        }
        require!(
            self.overflow == Overflow::Refuse,
            "no piece can reach above the well, so overflow must be \"refuse\""
        );
        for piece in (0..self.pieces.len() as u8).filter(|&piece| self.spin_rule(piece) == SpinRule::Corners) {
            let upright = self.piece(piece).shapes[0].rows() == [0b111, 0b010];
            require!(
                upright && self.pieces[usize::from(piece)].orientations.is_empty(),
                "spins by \"corners\" need the piece {SPINNER} to be .#./###, with no listed orientations"
            );
        }
        Ok(())
    }

    fn check_spawns(&self) -> Result<()> {
        for piece in (0..self.pieces.len() as u8).filter(|_| self.needs_spawn_room()) {
            let pose = self.spawn_pose(piece);
            let room = self.empty_well().has_room(self.shape(pose), pose.column.into(), pose.row.into());
            let letter = self.piece(piece).letter;
            require!(room, "piece {letter} has no room to appear in a well {} wide", self.width);
            require!(
                self.movement != Movement::Reach || self.shape(pose).height <= self.height + self.hidden_rows,
                "piece {letter} has no room to appear in a well {} high",
                self.height
            );
        }
        Ok(())
    }
}

#[doc(hidden)]
impl Deref for Rules {
    type Target = RuleBook;

    #[inline]
    fn deref(&self) -> &RuleBook {
        &self.0.book
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

#[doc(hidden)]
impl From<Rules> for RuleBook {
    fn from(rules: Rules) -> Self {
        rules.0.book.clone()
    }
}

/// For a field that holds either the name of built-in rules or rules written out.
pub fn name_or_rules<'de, D: Deserializer<'de>>(from: D) -> Result<Rules, D::Error> {
    struct Either;

    impl<'de> de::Visitor<'de> for Either {
        type Value = Rules;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("the name of built-in rules in quotes, or rules in brackets")
        }

        fn visit_str<E: de::Error>(self, name: &str) -> Result<Rules, E> {
            RULES.built_in(name).and_then(|source| source.parse()).map_err(E::custom)
        }

        fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Rules, A::Error> {
            Rules::deserialize(de::value::MapAccessDeserializer::new(fields))
        }
    }

    from.deserialize_any(Either)
}

#[cfg(test)]
mod tests {

    #[test]
    fn a_draw_gives_the_piece_whose_share_it_falls_in() {
        let weights = [0.0, 1.0, 0.001, 0.0, 0.002, 3.0, 0.0];
        let rules = crate::testing::rules("classic")
            .edited(|book| book.pieces.iter_mut().zip(weights).for_each(|(piece, weight)| piece.weight = weight))
            .unwrap();
        let edges = rules.0.thresholds.iter().flat_map(|&edge| [edge.saturating_sub(1), edge]);
        for draw in edges.chain((0..1 << 32).step_by(1_000_003)).filter(|&draw| draw < 1 << 32) {
            let below = rules.0.thresholds.iter().filter(|&&edge| edge <= draw).count();
            assert_eq!(usize::from(rules.weighted_piece(draw as u32)), below);
        }
    }
}
