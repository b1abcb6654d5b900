//! The way a piece travels, for watching it and for steering it by hand.

use std::iter::successors;

use super::{
    Falling, Game, Key, MAX_WIDTH, Move, Movement, Placement, Pose, Rules, Spin, Well,
    reach::{DEEPEST_TURN, has_open_sky},
};

impl Falling {
    /// After a turn or a shift under drop rules. Nothing is ever in the way: the piece keeps inside
    /// the walls and rises over the stack, so there are no tucks.
    pub fn steered(self, rules: &Rules, well: &Well, key: Key) -> Self {
        let (mut next, (dx, dy)) = match key {
            Key::Clockwise | Key::Anticlockwise => {
                let (turned, tries) = self.turned(rules, key == Key::Clockwise);
                (turned, (tries[0].0.into(), tries[0].1.into()))
            }
            Key::Left => (self, (-1, 0)),
            Key::Right => (self, (1, 0)),
            _ => (self, (0, 0)),
        };
        let columns = &rules.piece(next.pose.piece).columns[usize::from(next.pose.rotation)];
        if columns.is_empty() {
            return next.steered(rules, well, if key == Key::Anticlockwise { key } else { Key::Clockwise });
        }
        let shape = rules.shape(next.pose);
        let column = (i32::from(self.pose.column) + dx).clamp(columns.start.into(), (columns.end - 1).into()) as u8;
        let row = (i32::from(self.pose.row) + dy).min(well.height() as i32 - i32::from(shape.height));
        (next.pose.column, next.pose.row) = (column, row.max(well.resting_row(shape, column).into()) as u8);
        next
    }
}

impl Rules {
    /// Whether a piece that falls straight from above the stack comes to rest in this pose.
    #[inline]
    pub(crate) fn is_drop(&self, well: &Well, pose: Pose) -> bool {
        well.resting_row(self.shape(pose), pose.column) == pose.row
    }

    /// The turns and shifts that bring a piece over its place, with nothing in the way.
    #[inline]
    pub(crate) fn keys_to_drop(&self, pose: Pose) -> u64 {
        let turns = &self.piece(pose.piece).turns;
        let spawn = i32::from(self.spawn_pose(pose.piece).column) - i32::from(turns[0].offset.0);
        let alike = turns.iter().enumerate().filter(|(_, turn)| turn.rotation == pose.rotation);
        let keys = alike.map(|(index, turn)| {
            let shifts = (spawn + i32::from(turn.offset.0)).abs_diff(pose.column.into());
            index.min(turns.len() - index) as u64 + u64::from(shifts)
        });
        keys.min().unwrap_or(0)
    }
}

impl Game {
    /// Where the piece is in each frame of a move. A frame is one turn, one shift or one row fallen.
    pub(crate) fn route(&self, rules: &Rules, chosen: Move) -> Vec<Pose> {
        let Move::Place(placement) = chosen else { return vec![self.falling.pose] };
        match rules.movement {
            Movement::Reach | Movement::Frames => self.reach_route(rules, placement),
            _ => self.drop_route(rules, placement),
        }
    }

    /// Under reach rules: the fewest keys that take the piece from its spawn, after any hold, to where a hard drop
    /// makes a placement on offer. Turns and shifts come as early as they can.
    pub(crate) fn keys(&self, rules: &Rules, placement: Placement) -> Vec<Key> {
        const KEYS: [Key; 5] = [Key::Clockwise, Key::Anticlockwise, Key::Left, Key::Right, Key::Down];
        let well = &self.well;
        let target = placement.pose;
        let start = Falling::new(rules.spawn_in(well, target.piece));
        // Breadth first. Each visit holds the one that it came from, and the key between them.
        let mut visits = Vec::with_capacity(1_024);
        visits.push((start, 0, Key::None));
        let mut seen = [[0u64; MAX_WIDTH]; 4];
        let mut index = 0;
        while let Some(&(piece, _, last_key)) = visits.get(index) {
            let Pose { rotation, column, row, .. } = piece.pose;
            if (rotation, column) == (target.rotation, target.column) {
                let dropped = piece.dropped(rules, well);
                if dropped.pose == target && dropped.spin(rules, well) >= placement.spin {
                    let back = successors(Some(index), |&index| Some(visits[index].1)).take_while(|&index| index > 0);
                    let mut keys: Vec<Key> = back.map(|index| visits[index].2).collect();
                    keys.reverse();
                    return keys;
                }
            }
            let rows = &mut seen[usize::from(piece.turn)][usize::from(column)];
            if *rows >> row & 1 == 0 {
                *rows |= 1 << row;
                // High above the stack, a turn or a shift could as well have come before the fall.
                let only_falls = last_key == Key::Down
                    && (well.top() + DEEPEST_TURN..usize::from(start.pose.row).saturating_sub(DEEPEST_TURN))
                        .contains(&row.into());
                let keys: &[Key] = if only_falls { &[Key::Down] } else { &KEYS };
                for &key in keys {
                    visits.extend(piece.pressed(rules, well, key).map(|next| (next, index, key)));
                }
            }
            index += 1;
        }
        Vec::new()
    }

    /// How many [`Self::keys`] there are.
    pub(crate) fn key_count(&self, rules: &Rules, placement: Placement) -> u64 {
        let pose = placement.pose;
        if placement.spin == Spin::None
            && has_open_sky(rules, &self.well, pose.piece)
            && rules.is_drop(&self.well, pose)
        {
            rules.keys_to_drop(pose)
        } else {
            self.keys(rules, placement).len() as u64
        }
    }

    /// The placement that a piece steered by hand makes if it locks where it is, with the spin that it
    /// earned on its way. `None` if that is not on offer.
    pub(crate) fn placement_of(&self, rules: &Rules, falling: Falling, hold: bool) -> Option<Placement> {
        let placement = Placement { spin: falling.spin(rules, &self.well), ..Placement::new(falling.pose, hold) };
        self.allows(rules, Move::Place(placement)).then_some(placement)
    }

    fn reach_route(&self, rules: &Rules, placement: Placement) -> Vec<Pose> {
        let mut keys = self.keys(rules, placement).into_iter().chain(std::iter::repeat(Key::Down));
        let start = Falling::new(rules.spawn_in(&self.well, placement.pose.piece));
        let steps = successors(Some(start), |piece| piece.pressed(rules, &self.well, keys.next()?));
        placement.hold.then_some(self.falling).into_iter().chain(steps).map(|piece| piece.pose).collect()
    }

    fn drop_route(&self, rules: &Rules, placement: Placement) -> Vec<Pose> {
        let target = placement.pose;
        let mut piece = Falling::new(rules.spawn_pose(target.piece)).steered(rules, &self.well, Key::None);
        let mut route = Vec::from_iter(placement.hold.then(|| self.falling.steered(rules, &self.well, Key::None).pose));
        route.push(piece.pose);
        let turn = if target.rotation == 3 { Key::Anticlockwise } else { Key::Clockwise };
        while piece.pose != target {
            if piece.pose.rotation != target.rotation {
                piece = piece.steered(rules, &self.well, turn);
            } else if piece.pose.column != target.column {
                let shift = if piece.pose.column < target.column { Key::Right } else { Key::Left };
                piece = piece.steered(rules, &self.well, shift);
            } else {
                piece.pose.row -= 1;
            }
            route.push(piece.pose);
        }
        route
    }
}
