//! The keys behind a placement. They are found by trying them, so they cannot disagree with the game.

use super::{
    Buttons, Descent,
    hands::{Rhythm, TURN_PRESSES},
    landings::way,
};
use crate::game::{Game, Key, Placement, Pose, Rules, Travel};

/// A piece's time in play.
#[derive(Clone)]
pub struct KeyRun {
    /// The keys that are already down as it appears.
    pub before: Buttons,
    /// The keys of each frame, and where they leave the piece.
    pub frames: Vec<(Buttons, Pose)>,
    pub(super) end: Descent,
}

#[derive(Clone, Copy)]
struct KeySearch<'a> {
    rules: &'a Rules,
    game: &'a Game,
    target: Pose,
}

impl Game {
    /// The keys with which the rules' hands make a placement. `None` if they cannot, or if a person made it.
    pub(crate) fn key_run(&self, rules: &Rules, placement: Placement) -> Option<KeyRun> {
        let search = KeySearch { rules, game: self, target: placement.pose };
        let (hands, timing) = (rules.hands, &rules.timing);
        let fresh = hands.fresh(timing);
        let charge = if self.charged { timing.repeating_charge() } else { 0 };
        let mut start =
            KeyRun { before: Buttons::NONE, frames: Vec::new(), end: Descent::new(rules, self, Buttons::NONE, charge) };
        let rhythms = match placement.travel {
            Travel::Direct => [hands.charged(timing, self.charged), Some(fresh)],
            Travel::Via(premove) if hands.reaction > 0 && usize::from(premove / 16) < search.turns() => {
                let (shifts, turns) = way(search.place(start.end.falling.pose), premove, search.turns());
                let ready = search.steady(&mut start, fresh, shifts, turns)?;
                search.wait(&mut start, ready.max(hands.reaction.into()))?;
                [None, Some(fresh)]
            }
            _ => return None,
        };
        let (shifts, turns) = way(search.place(start.end.falling.pose), search.place(placement.pose), search.turns());
        // Each late move as its shift and its clockwise turns, the plainest first.
        let late_turns = [0, 1, 3].into_iter().filter(|&late| late < search.turns());
        let mut late_moves = late_turns.flat_map(|turn| [0, -1, 1].map(|shift| (shift, turn)));
        let found = late_moves.find_map(|(late_shift, late_turn)| {
            rhythms.into_iter().flatten().find_map(|rhythm| {
                let mut run = start.clone();
                let turns = (turns + search.turns() - late_turn) % search.turns();
                let ready = search.steady(&mut run, rhythm, shifts - late_shift, turns)?;
                if (late_shift, late_turn) == (0, 0) {
                    return search.arrives(&run.end).then_some(run);
                }
                search.wait(&mut run, ready)?;
                search.late(run, shift_key(late_shift), turn_key(late_turn))
            })
        });
        found.map(|run| search.finish(run))
    }
}

fn shift_key(shifts: i32) -> Buttons {
    [Buttons::of(Key::Left), Buttons::NONE, Buttons::of(Key::Right)][(shifts.signum() + 1) as usize]
}

fn turn_key(turns: usize) -> Buttons {
    let clockwise = Buttons::of(Key::Clockwise);
    [Buttons::NONE, clockwise, clockwise, Buttons::of(Key::Anticlockwise)][turns]
}

impl KeySearch<'_> {
    fn turns(self) -> usize {
        self.rules.piece(self.target.piece).turns.len()
    }

    fn place(self, pose: Pose) -> u8 {
        self.rules.spot(pose).place
    }

    /// One frame. `None` if the piece has locked already, or the keys find no room.
    fn press(self, run: &mut KeyRun, buttons: Buttons) -> Option<()> {
        if run.end.locked {
            return None;
        }
        run.end.step(self.rules, &self.game.well, buttons);
        run.frames.push((buttons, run.end.falling.pose));
        (!run.end.bumped).then_some(())
    }

    /// Presses nothing until `frame` begins. `None` if the piece locks first.
    fn wait(self, run: &mut KeyRun, frame: u32) -> Option<()> {
        (run.end.frames..frame).try_for_each(|_| self.press(run, Buttons::NONE)).filter(|()| !run.end.locked)
    }

    /// Gives the frame from which the hands are free again.
    fn steady(self, run: &mut KeyRun, rhythm: Rhythm, shifts: i32, turns: usize) -> Option<u32> {
        let from = run.end.frames;
        let turn_presses = TURN_PRESSES[turns];
        let presses = shifts.unsigned_abs().max(turn_presses);
        if rhythm.frame(0) > 0 {
            (run.before, run.end.buttons) = (shift_key(shifts), shift_key(shifts));
        }
        for press in 0..presses {
            let shift = if press < shifts.unsigned_abs() { shift_key(shifts) } else { Buttons::NONE };
            let between = if self.rules.hands.tap.is_none() { shift } else { Buttons::NONE };
            (run.end.frames..from + rhythm.frame(press)).try_for_each(|_| self.press(run, between))?;
            self.press(run, shift | if press < turn_presses { turn_key(turns) } else { Buttons::NONE })?;
        }
        Some(from + rhythm.frame(presses))
    }

    /// Makes the late move in the first frame in which it leads to the target.
    fn late(self, mut run: KeyRun, shift: Buttons, turn: Buttons) -> Option<KeyRun> {
        let orders: [&[Buttons]; 3] = [&[shift | turn], &[shift, turn], &[turn, shift]];
        loop {
            for order in orders {
                let mut trial = KeyRun { frames: Vec::new(), ..run };
                if order.iter().all(|&keys| self.press(&mut trial, keys).is_some()) && self.arrives(&trial.end) {
                    run.frames.append(&mut trial.frames);
                    return Some(KeyRun { end: trial.end, ..run });
                }
            }
            let next = run.end.frames + 1;
            self.wait(&mut run, next)?;
        }
    }

    fn arrives(self, descent: &Descent) -> bool {
        descent.falling.dropped(self.rules, &self.game.well).pose == self.target
    }

    /// Hands that hold keys push the piece down, where that is quicker than gravity.
    fn finish(self, mut run: KeyRun) -> KeyRun {
        let rules = self.rules;
        let pushes = rules.hands.tap.is_none() && self.game.pace(rules).frames > rules.timing.soft_drop_repeat.into();
        while self.press(&mut run, if pushes { Buttons::of(Key::Down) } else { Buttons::NONE }).is_some() {}
        run
    }
}
