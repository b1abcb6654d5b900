//! Rules being edited, and a position painted under them.

use crate::{
    base::{Error, Result},
    game::{Bonuses, Drawing, Game, Kicks, MAX_PIECE_SIZE, Movement, PieceSpec, Randomizer, RuleBook, Rules, Well},
    play::{Actor, Playback},
    window::{live_game::LiveGame, shell::NamedPlayer},
};

/// A piece's cells, from the top. While it is being drawn it need not be a valid piece.
pub type PieceCells = [[bool; MAX_PIECE_SIZE]; MAX_PIECE_SIZE];

#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum EditorAction {
    Revise(RulesDraft),
    Pose(Well, u8),
    /// One of the pages of a fumen.
    Page(usize),
    Paint {
        x: usize,
        y: usize,
        filled: bool,
    },
}

/// Rules as the form has them, sound or not.
#[derive(Clone, PartialEq)]
pub struct RulesDraft {
    pub book: RuleBook,
    /// One for each of the book's pieces.
    pub cells: Vec<PieceCells>,
}

impl RulesDraft {
    fn of(rules: Rules) -> Self {
        let centred = |piece: &PieceSpec| {
            let shape = piece.shape.shape();
            let left = (MAX_PIECE_SIZE - usize::from(shape.width)) / 2;
            let top = (MAX_PIECE_SIZE + usize::from(shape.height)) / 2 - 1;
            let mut cells = PieceCells::default();
            shape.cells().for_each(|(x, y)| cells[top - y][left + x] = true);
            cells
        };
        let book = RuleBook::from(rules);
        Self { cells: book.pieces.iter().map(centred).collect(), book }
    }

    pub fn add_piece(&mut self) {
        let taken =
            |letter: &char| self.book.pieces.iter().any(|piece| piece.letter.eq_ignore_ascii_case(&letter.to_string()));
        let Some(letter) = ('A'..='Z').chain('0'..='9').find(|letter| !taken(letter)) else { return };
        let mut cells = PieceCells::default();
        cells[2][2] = true;
        let first = &self.book.pieces[0];
        self.book.add_piece(PieceSpec { weight: first.weight, ..PieceSpec::new(letter.into(), first.shape.clone()) });
        self.cells.push(cells);
    }

    pub fn remove_piece(&mut self, index: usize) {
        self.book.remove_piece(index);
        self.cells.remove(index);
    }

    fn compile(&mut self) -> Result<Rules> {
        for (piece, cells) in self.book.pieces.iter_mut().zip(&self.cells) {
            let rows = cells.map(|row| String::from_iter(row.map(|filled| if filled { '#' } else { '.' })));
            let drawing =
                Drawing::try_from(rows.join("/")).map_err(|error| error.at(format_args!("piece {}", piece.letter)))?;
            if drawing.shape() != piece.shape.shape() {
                piece.shape = drawing;
                piece.orientations.clear();
                piece.states.clear();
            }
        }
        self.book.name = "custom".into();
        self.book.about.clear();
        // The form has no way to clear these. The draft keeps them, for a return to the choice that needs them.
        let mut book = self.book.clone();
        if book.movement != Movement::Reach {
            (book.kicks, book.bonuses, book.spawn_lift) = (Kicks::None, Bonuses::default(), 0);
        }
        if book.movement == Movement::Frames {
            book.hidden_rows = book.hidden_rows.max(MAX_PIECE_SIZE as u8 / 2);
        } else {
            (book.timing, book.hands) = Default::default();
            book.pieces.iter_mut().for_each(|piece| piece.states.clear());
        }
        if book.randomizer != Randomizer::Chain {
            book.pieces.iter_mut().for_each(|piece| piece.next.clear());
        }
        book.try_into()
    }
}

pub struct RulesEditor {
    pub draft: RulesDraft,
    /// What is wrong with the draft.
    pub fault: Option<Error>,
    pub adviser: Option<NamedPlayer>,
    /// Under the last rules that were sound, with the adviser about to move if it can play them.
    pub position: LiveGame,
    /// The positions that were opened together, and which is on view.
    pub pages: (Vec<(Well, u8)>, usize),
}

impl RulesEditor {
    pub fn new(rules: Rules, adviser: Option<NamedPlayer>) -> Self {
        let playback = posed(&rules, adviser.as_ref(), rules.empty_well(), 0);
        let position = LiveGame::new(Actor::new("", playback));
        Self { draft: RulesDraft::of(rules), fault: None, adviser, position, pages: (Vec::new(), 0) }
    }

    pub fn rules(&self) -> &Rules {
        &self.position.playback().rules
    }

    pub fn game(&self) -> &Game {
        self.position.playback().game()
    }

    pub fn think(&mut self) -> Result<()> {
        self.position.think(0.0)?;
        self.position.analyse(&[])
    }

    pub fn apply(&mut self, action: EditorAction) {
        match action {
            EditorAction::Revise(draft) => {
                self.draft = draft;
                self.pages.0.clear();
                self.fault = self.draft.compile().map(|rules| self.carry_position_to(&rules)).err();
            }
            EditorAction::Pose(well, piece) => self.pose(well, piece),
            EditorAction::Page(page) => {
                self.pages.1 = page;
                let (well, piece) = self.pages.0[page];
                self.pose(well, piece);
            }
            EditorAction::Paint { x, y, filled } => self.paint(x, y, filled),
        }
    }

    pub fn consult(&mut self, adviser: Option<NamedPlayer>) {
        self.adviser = adviser;
        self.carry_position_to(&self.rules().clone());
    }

    fn carry_position_to(&mut self, rules: &Rules) {
        // Cutting columns off can leave a row full, and cutting rows off must leave none above the well.
        let empty = rules.empty_well();
        let rows = self.game().well.rows().iter().map(|row| row & empty.full_row());
        let rows: Vec<_> = rows.filter(|&row| row != empty.full_row()).take(empty.height()).collect();
        let piece = self.game().piece().min(rules.pieces.len() as u8 - 1);
        let playback = posed(rules, self.adviser.as_ref(), empty.with_rows(&rows), piece);
        self.position = LiveGame::new(Actor::new("", playback));
    }

    /// A row cannot be painted full, since it would have been cleared.
    fn paint(&mut self, x: usize, y: usize, filled: bool) {
        let well = self.game().well;
        let mut rows: Vec<u16> = (0..well.height()).map(|y| well.row(y)).collect();
        let Some(row) = rows.get_mut(y) else { return };
        *row = *row & !(1 << x) | u16::from(filled) << x;
        if *row != well.full_row() {
            self.pose(well.with_rows(&rows), self.game().piece());
        }
    }

    fn pose(&mut self, well: Well, piece: u8) {
        if well != self.game().well || piece != self.game().piece() {
            self.position.jump(posed(self.rules(), self.adviser.as_ref(), well, piece));
        }
    }
}

fn posed(rules: &Rules, adviser: Option<&NamedPlayer>, well: Well, piece: u8) -> Playback {
    let player = adviser.map(|named| named.saved.player.clone()).filter(|player| player.check(rules).is_ok());
    Playback::new(rules.clone(), player, Game::posed(rules, well, piece))
}
