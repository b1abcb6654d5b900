//! Names for the things in a scene, so that a click, a camera or an arrow can find them.

use super::{Rect, Scene};
use crate::game::Move;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Name {
    /// All that a shot shows, apart from its words.
    Picture,
    /// By its place among the games that a view was given.
    Well(usize),
    /// The lower half of a lone well, and in a wide frame what stands beside it.
    Stack,
    /// Where the champion's line has got to, in a tree that grows.
    Tip,
    /// By its player's place among those that a view was given.
    Face(usize),
    /// A player's or a learner's workings.
    Diagram,
    Chart,
    /// An index into a graph's nodes.
    Node(usize),
    Edge {
        gene: usize,
    },
    Individual {
        rank: u32,
    },
    /// By [`super::Flag::id`].
    Flag(usize),
    /// A point of a fitness landscape.
    Point([usize; 2]),
    /// By its number in its batch.
    Mutant(usize),
    /// The button that makes a move the first or the second of two that are compared.
    Pick {
        side: usize,
        choice: Move,
    },
}

impl Scene {
    /// Names what lies in `area`. Returns whether the pointer is on it.
    pub fn name(&mut self, name: Name, area: Rect) -> bool {
        self.name_shape(name, area, self.hovers(area))
    }

    /// The same for something that does not fill its box, such as a curve.
    pub fn name_shape(&mut self, name: Name, area: Rect, is_pointed: bool) -> bool {
        self.names.push((name, area));
        if is_pointed {
            self.pointed = Some(name);
        }
        is_pointed
    }

    /// The topmost named thing under the pointer.
    pub fn pointed(&self) -> Option<Name> {
        self.pointed
    }

    /// The box of the first thing with this name, in the scene's own coordinates however deeply it is grouped.
    pub fn find(&self, name: Name) -> Option<Rect> {
        self.names.iter().find(|(other, _)| *other == name).map(|(_, area)| *area)
    }
}
