//! Rules being edited, and a position painted under them.

use std::sync::Arc;

use crate::{
    base::{Error, Result},
    game::{Drawing, Game, MAX_PIECE_SIZE, PieceSpec, RuleBook, Rules, Well},
    play::Playback,
    player::Player,
};

/// A piece's cells, from the top. While it is being drawn it need not be a valid piece.
pub type Sketch = [[bool; MAX_PIECE_SIZE]; MAX_PIECE_SIZE];

pub struct Editor {
    pub book: RuleBook,
    /// One for each of the book's pieces.
    pub sketches: Vec<Sketch>,
    /// The last rules that were sound, and what is wrong with the present ones.
    pub rules: Rules,
    pub fault: Option<Error>,
    pub well: Well,
    pub piece: u8,
    /// The player's answer to the painted position, until that changes.
    answer: Option<Playback>,
}

impl Editor {
    pub fn new(rules: Rules) -> Self {
        let sketch = |piece: &PieceSpec| {
            let (shape, mut sketch) = (piece.shape.shape(), Sketch::default());
            let (left, top) =
                ((MAX_PIECE_SIZE - usize::from(shape.width)) / 2, (MAX_PIECE_SIZE + usize::from(shape.height)) / 2 - 1);
            shape.cells().for_each(|(x, y)| sketch[top - y][left + x] = true);
            sketch
        };
        let book = RuleBook::from(rules.clone());
        Self {
            sketches: book.pieces.iter().map(sketch).collect(),
            book,
            well: rules.empty_well(),
            rules,
            fault: None,
            piece: 0,
            answer: None,
        }
    }

    pub fn add_piece(&mut self) {
        let taken =
            |letter: &char| self.book.pieces.iter().any(|piece| piece.letter.eq_ignore_ascii_case(&letter.to_string()));
        let Some(letter) = ('A'..='Z').chain('0'..='9').find(|letter| !taken(letter)) else { return };
        let mut sketch = Sketch::default();
        sketch[2][2] = true;
        let spec = PieceSpec { letter: letter.into(), orientations: Vec::new(), ..self.book.pieces[0].clone() };
        self.book.pieces.push(spec);
        self.sketches.push(sketch);
    }

    pub fn remove_piece(&mut self, index: usize) {
        self.book.pieces.remove(index);
        self.sketches.remove(index);
    }

    /// Checks the book and the sketches after an edit.
    pub fn revise(&mut self) {
        match self.compile() {
            Ok(rules) => {
                // Cutting columns off can leave a row full, and cutting rows off must leave none above the well.
                let empty = rules.empty_well();
                let rows =
                    self.well.rows().iter().map(|row| row & empty.full_row()).filter(|&row| row != empty.full_row());
                self.well = empty.with_rows(&rows.take(empty.height()).collect::<Vec<_>>());
                self.piece = self.piece.min(rules.pieces.len() as u8 - 1);
                (self.rules, self.fault, self.answer) = (rules, None, None);
            }
            Err(fault) => self.fault = Some(fault),
        }
    }

    fn compile(&mut self) -> Result<Rules> {
        for (piece, sketch) in self.book.pieces.iter_mut().zip(&self.sketches) {
            let rows = sketch.map(|row| String::from_iter(row.map(|filled| if filled { '#' } else { '.' })));
            let drawing =
                Drawing::try_from(rows.join("/")).map_err(|error| error.at(format_args!("piece {}", piece.letter)))?;
            if drawing.shape() != piece.shape.shape() {
                (piece.shape, piece.orientations) = (drawing, Vec::new());
            }
        }
        (self.book.name, self.book.about) = ("custom".into(), String::new());
        self.book.clone().try_into()
    }

    /// A row cannot be painted full, since it would have been cleared.
    pub fn paint(&mut self, x: usize, y: usize, filled: bool) {
        let mut rows: Vec<u16> = (0..self.well.height()).map(|y| self.well.row(y)).collect();
        let Some(row) = rows.get_mut(y) else { return };
        *row = *row & !(1 << x) | u16::from(filled) << x;
        if *row != self.well.full_row() {
            self.pose(self.well.with_rows(&rows), self.piece);
        }
    }

    pub fn pose(&mut self, well: Well, piece: u8) {
        if (well, piece) != (self.well, self.piece) {
            (self.well, self.piece, self.answer) = (well, piece, None);
        }
    }

    /// The painted position, with `player` about to move if it can play these rules.
    pub fn answer(&mut self, player: Option<Arc<dyn Player>>) -> &Playback {
        let player = player.filter(|player| player.check(&self.rules).is_ok());
        let address = |player: Option<&Arc<dyn Player>>| player.map(|player| Arc::as_ptr(player).addr());
        self.answer.take_if(|answer| address(answer.player()) != address(player.as_ref()));
        self.answer.get_or_insert_with(|| {
            Playback::new(self.rules.clone(), player, Game::posed(&self.rules, self.well, self.piece))
        })
    }
}
