use super::{Key, Movement, Pose, Rules, Well};

/// A piece under the control of keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Falling {
    pub pose: Pose,
    /// Quarter turns clockwise. Unlike the pose's rotation, it tells an I from the same I upside down.
    pub turn: u8,
    /// The frames since the piece appeared.
    pub frames: u8,
    pub last_key: Key,
    /// If its last move was a turn, which try found room: 1 in place, more after a kick. Otherwise 0.
    pub(super) turned_by_try: u8,
}

impl Falling {
    #[inline]
    pub fn new(pose: Pose) -> Self {
        Self { pose, turn: 0, frames: 0, last_key: Key::None, turned_by_try: 0 }
    }

    /// After the key but before gravity, or `None` if something is in the way.
    #[inline(always)]
    pub fn pressed(self, rules: &Rules, well: &Well, key: Key) -> Option<Self> {
        match key {
            Key::None => Some(self),
            Key::Down => self.moved(rules, well, 0, -1),
            Key::HardDrop => Some(self.dropped(rules, well)),
            Key::Left => self.moved(rules, well, -1, 0),
            Key::Right => self.moved(rules, well, 1, 0),
            Key::Clockwise | Key::Anticlockwise => {
                let (turned, tries) = self.turned(rules, key == Key::Clockwise);
                tries.iter().zip(1..).find_map(|(&(dx, dy), turned_by_try)| {
                    Some(Self { turned_by_try, ..turned.moved(rules, well, dx.into(), dy.into())? })
                })
            }
        }
    }

    /// As far down as it can fall.
    #[inline]
    pub fn dropped(mut self, rules: &Rules, well: &Well) -> Self {
        if usize::from(self.pose.row) > well.top() {
            (self.pose.row, self.turned_by_try) = (well.top() as u8, 0);
        }
        while let Some(lower) = self.moved(rules, well, 0, -1) {
            self = lower;
        }
        self
    }

    /// In its next orientation, and the shifts that it then tries. The first turns it about its centre.
    #[inline]
    pub(super) fn turned(mut self, rules: &Rules, clockwise: bool) -> (Self, &[(i8, i8)]) {
        let turns = &rules.piece(self.pose.piece).turns;
        let way = &turns[usize::from(self.turn)].ways[usize::from(!clockwise)];
        (self.turn, self.pose.rotation) = (way.to, turns[usize::from(way.to)].rotation);
        (self, &way.tries)
    }

    #[inline(always)]
    pub(super) fn moved(mut self, rules: &Rules, well: &Well, dx: i32, dy: i32) -> Option<Self> {
        let shape = rules.shape(self.pose);
        let column = i32::from(self.pose.column) + dx;
        let row = i32::from(self.pose.row) + dy;
        (self.pose.column, self.pose.row, self.turned_by_try) = (column as u8, row as u8, 0);
        // Kicks could climb for ever under an open sky.
        let too_high = rules.movement == Movement::Reach && row + i32::from(shape.height) > well.height() as i32;
        (!too_high && well.has_room(shape, column, row)).then_some(self)
    }
}
