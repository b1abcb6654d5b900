//! Who is on the stage, and whom the wall shows.

use std::{collections::HashMap, sync::Arc, time::Instant};

use crate::{
    base::numbers::count,
    lab::{Leader, RunRecord, Status},
    learn::Snapshot,
    play::{Actor, Playback},
};

/// In seconds: the longest that one leader is followed, and how long a finished game stays on view.
const FOLLOW_FOR: f64 = 8.0;
const LINGER: f64 = 1.0;

/// The individuals on the wall.
#[derive(Clone)]
pub enum Roster {
    Population {
        step: u64,
        snapshot: Arc<Snapshot>,
    },
    /// For a learner with no population. The newest comes first.
    Leaders(Arc<RunRecord>),
}

impl Roster {
    pub fn newest(status: &Status) -> Self {
        match &status.snapshot {
            Some(snapshot) if snapshot.members.len() > 1 => {
                Self::Population { step: status.record.progress.step, snapshot: snapshot.clone() }
            }
            _ => Self::Leaders(status.record.clone()),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Population { snapshot, .. } => snapshot.members.len(),
            Self::Leaders(record) => record.progress.leaders.all().len(),
        }
    }

    pub fn get(&self, rank: usize) -> Option<Leader> {
        match self {
            Self::Population { step, snapshot } => {
                Some(Leader { step: *step, member: snapshot.members.get(rank)?.clone(), trial: snapshot.trial })
            }
            Self::Leaders(record) => record.progress.leaders.all().iter().nth_back(rank).cloned(),
        }
    }
}

/// A small game on the wall. It starts again a moment after it ends.
pub struct Miniature {
    pub individual: Leader,
    pub playback: Playback,
    over_for: f64,
}

#[derive(Default)]
pub struct Watch {
    pub actor: Option<Actor>,
    /// The individual on the stage and which of its games, if it is of this run.
    pub subject: Option<(Leader, usize)>,
    /// Whether the stage moves on to each newest leader.
    pub following: bool,
    /// Whether the edges that no parent had are lit.
    pub show_changes: bool,
    /// The piece that the stage is on its way to.
    pub seeking: Option<u64>,
    pub roster: Option<Roster>,
    /// By rank. Only those on view exist.
    pub wall: HashMap<usize, Miniature>,
    shown_for: f64,
    over_for: f64,
}

impl Watch {
    pub fn following() -> Self {
        Self { following: true, ..Self::default() }
    }

    /// Shows something that is not of this run, and stays on it.
    pub fn show_guest(&mut self, actor: Actor) {
        (self.actor, self.subject, self.following, self.seeking) = (Some(actor), None, false, None);
    }

    /// Shows one of an individual's games, and stays on it.
    pub fn pick(&mut self, record: &RunRecord, title: String, individual: Leader, game: usize) {
        self.show_guest(record.actor(title, &individual, game));
        (self.subject, self.shown_for, self.over_for) = (Some((individual, game)), 0.0, 0.0);
    }

    pub fn pick_rank(&mut self, record: &RunRecord, rank: usize) {
        let Some((roster, individual)) = self.roster.as_ref().and_then(|roster| Some((roster, roster.get(rank)?)))
        else {
            return;
        };
        let title = match roster {
            Roster::Population { step, .. } if rank > 0 => {
                format!("Rank {} of {}", count(rank as u64 + 1), record.step_title(*step).to_lowercase())
            }
            _ => leader_title(record, individual.step),
        };
        self.pick(record, title, individual, 0);
    }

    pub fn pick_leader(&mut self, record: &RunRecord, step: u64) {
        if let Some(leader) = record.progress.leaders.nearest(step) {
            self.pick(record, leader_title(record, leader.step), leader.clone(), 0);
        }
    }

    pub fn pick_game(&mut self, record: &RunRecord, game: usize) {
        if let (Some(actor), Some((individual, _))) = (&self.actor, &self.subject) {
            self.pick(record, actor.title.clone(), individual.clone(), game);
        }
    }

    /// Goes to the newest leader, and on from there.
    pub fn follow(&mut self, status: &Status) {
        self.roster = Some(Roster::newest(status));
        self.wall.clear();
        self.pick_rank(&status.record, 0);
        self.following = true;
    }

    /// Changes who is on the stage, when it is time.
    pub fn direct(&mut self, status: &Status, seconds: f64) {
        let (record, over) = (&status.record, self.actor.as_ref().is_some_and(|actor| actor.playback.is_over()));
        self.shown_for += seconds;
        self.over_for = if over { self.over_for + seconds } else { 0.0 };
        match &self.subject {
            _ if !self.following || record.progress.step == 0 => {}
            None => self.open(status),
            Some((individual, game)) => {
                let (newer, ended) = (record.progress.step > individual.step, self.over_for > LINGER);
                if newer && seconds > 0.0 && (ended || self.shown_for > FOLLOW_FOR || !status.training()) {
                    self.follow(status);
                } else if ended {
                    self.pick_game(record, game + 1);
                    self.following = true;
                }
            }
        }
    }

    /// A run that has just begun opens on a middling member, so that one sees where it starts from.
    fn open(&mut self, status: &Status) {
        self.follow(status);
        let record = &status.record;
        if let Some(novice) = record.progress.novice.clone().filter(|_| status.training() && record.progress.step <= 3)
        {
            let title = match self.roster {
                Some(Roster::Population { .. }) => {
                    format!("A middling member of {}", record.step_title(1).to_lowercase())
                }
                _ => leader_title(record, 1),
            };
            self.pick(record, title, novice, 0);
            self.following = true;
        }
    }

    pub fn advance(&mut self, frames: f64, deadline: Instant) {
        let Some(Actor { playback, .. }) = &mut self.actor else { return };
        match self.seeking {
            Some(piece) => self.seeking = (!playback.seek_piece(piece, Some(deadline))).then_some(piece),
            None => playback.advance(frames, Some(deadline)),
        }
    }
}

impl Miniature {
    pub fn new(record: &RunRecord, individual: Leader) -> Self {
        Self { playback: record.actor(String::new(), &individual, 0).playback, individual, over_for: 0.0 }
    }

    pub fn advance(&mut self, seconds: f64, frames: f64, deadline: Instant) {
        self.playback.advance(frames, Some(deadline));
        if self.playback.is_over() {
            self.over_for += seconds;
            if self.over_for > 3.0 * LINGER {
                self.playback.seek_piece(0, None);
                self.over_for = 0.0;
            }
        }
    }
}

fn leader_title(record: &RunRecord, step: u64) -> String {
    format!("Leader of {}", record.step_title(step).to_lowercase())
}
