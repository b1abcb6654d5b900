use super::{Landing, MAX_ROWS, MAX_WIDTH, Pose, Rules, Well};

/// Which piece each settled cell came from. Play has no use for it, so it is kept beside the well.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint([[u8; MAX_WIDTH]; MAX_ROWS]);

impl Paint {
    /// The piece of a cell that was there from the start, or rose as garbage. It is drawn grey.
    pub const UNKNOWN: u8 = u8::MAX - 1;
    const EMPTY: u8 = u8::MAX;

    pub fn of(well: &Well) -> Self {
        Self(std::array::from_fn(|y| {
            std::array::from_fn(|x| if well.filled(x, y) { Self::UNKNOWN } else { Self::EMPTY })
        }))
    }

    /// As (column, row, piece), from the floor up.
    pub fn cells(&self, rows: usize) -> impl Iterator<Item = (usize, usize, u8)> {
        let all = self
            .0
            .iter()
            .take(rows)
            .enumerate()
            .filter(|(_, row)| **row != [Self::EMPTY; MAX_WIDTH])
            .flat_map(|(y, row)| row.iter().enumerate().map(move |(x, &piece)| (x, y, piece)));
        all.filter(|&(_, _, piece)| piece != Self::EMPTY)
    }

    /// Takes in a landing, and the `well` that it left.
    pub fn follow(&mut self, rules: &Rules, pose: Pose, landing: Landing, well: &Well) {
        rules.cells(pose).for_each(|(x, y)| self.0[y][x] = pose.piece);
        let mut removed = landing.rows_removed(pose);
        while let Some(y) = removed.checked_ilog2() {
            self.0.copy_within(y as usize + 1.., y as usize);
            removed ^= 1 << y;
        }
        self.raise(landing.raised, well);
    }

    /// Takes in rows of garbage, and the `well` that they left.
    pub fn raise(&mut self, raised: u8, well: &Well) {
        let raised = usize::from(raised);
        if raised > 0 {
            self.0.copy_within(..MAX_ROWS - raised, raised);
            self.0[..raised].copy_from_slice(&Self::of(well).0[..raised]);
        }
    }
}

impl Landing {
    /// One bit for each row that goes, cleared or thrown away, numbered as before the landing.
    pub fn rows_removed(&self, pose: Pose) -> u64 {
        // Adding one carries into the lowest row that is still there.
        (0..self.discarded).fold(u64::from(self.cleared) << pose.row, |gone, _| gone | (gone + 1))
    }
}
