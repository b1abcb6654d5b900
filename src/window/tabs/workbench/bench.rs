//! A player whose weights are changed by hand while it plays. A mutation is inspected as a set of such changes.

use std::sync::Arc;

use crate::{
    base::{Error, Result, Seed},
    game::Cap,
    lab::{Experiment, Probe, genes_like},
    learn::{GAMES, Judging, SHARED_GAMES, Stream},
    play::{Actor, Playback},
    player::{Player, SavedPlayer},
    require,
    settings::{Settings, Value},
    window::{
        jobs::{Job, JobQueue, Latest},
        live_game::{LiveGame, Tick},
        shell::{Action, Lineup, NamedPlayer},
    },
};

const MEASURING_GAMES: f64 = 24.0;
const MOST_PIECES: u64 = 5_000;
const MOST_UNDONE: usize = 100;

pub enum WorkbenchAction {
    /// The pointer has taken hold of a weight, or let go.
    Grab(Option<usize>),
    /// Adds to the weight that is held.
    Nudge(f32),
    Set(usize, f32),
    /// Reverts the change of this gene, or makes it again.
    Switch(usize),
    /// A node of the diagram, and the genes of the edges that leave it.
    SwitchNode(usize, Vec<usize>),
    Undo,
    FindDisagreement,
}

#[derive(Clone, Copy)]
pub struct WeightEdit {
    pub gene: usize,
    pub value: f32,
    pub on: bool,
}

#[derive(Clone, Default)]
pub struct Edits {
    pub weights: Vec<WeightEdit>,
    /// Nodes, each with the genes that it silences.
    pub off: Vec<(usize, Vec<usize>)>,
}

pub struct Workbench {
    /// What it is measured against: the player as it was, or a mutant's parent.
    pub original: NamedPlayer,
    pub is_mutation: bool,
    pub names: Vec<String>,
    /// The original's value of each gene.
    pub old: Vec<f32>,
    pub edits: Edits,
    pub player: Arc<dyn Player>,
    pub game: LiveGame,
    pub probe: Probe,
    /// Of the original and of the edited player, by the number of the edit.
    pub fitness: Latest<u64, [f64; 2]>,
    /// The gene, and whether it has moved yet.
    pub held: Option<(usize, bool)>,
    earlier: Vec<Edits>,
    revision: u64,
    search: Option<Job<Action>>,
    queue: JobQueue,
}

impl Workbench {
    /// With a `child`, its changes from `original` are the first edits. It is judged by the run's `settings` if they
    /// rank players, and otherwise as in `quickstart`, where every game ends.
    pub fn new(original: NamedPlayer, child: Option<Arc<dyn Player>>, settings: Option<Settings>) -> Result<Self> {
        let SavedPlayer { player: parent, rules, .. } = &original.saved;
        let player = child.clone().unwrap_or_else(|| parent.clone());
        require!(player.as_evolvable().is_some(), "a {} player has no weights to edit", player.typetag_name());
        let own = settings.filter(|settings| settings.has(&SHARED_GAMES));
        let mut settings =
            own.map_or_else(|| Experiment::find("presets/quickstart").map(|preset| preset.settings), Ok)?;
        settings.set(GAMES.declared().name, &Value::Number(MEASURING_GAMES))?;
        let mut probe = Probe::new(parent.clone(), &[], rules, &settings, Stream::Watching.of(Seed(0)));
        probe.judging.cap.pieces = probe.judging.cap.pieces.min(MOST_PIECES);

        let old = genes_like(&*player, &**parent, rules);
        let changed = player.genes().iter().enumerate().filter(|&(gene, value)| *value != old[gene]);
        let weights = changed.map(|(gene, &value)| WeightEdit { gene, value, on: true }).collect();
        let playback = Playback::fresh(&probe.rules, player.clone(), probe.seeds[0])
            .judged_by(Judging { cap: Cap::NONE, ..probe.judging });
        Ok(Self {
            names: player.gene_names(rules),
            is_mutation: child.is_some(),
            game: LiveGame::new(Actor::new("", playback)),
            edits: Edits { weights, off: Vec::new() },
            original,
            old,
            player,
            probe,
            fitness: Latest::default(),
            held: None,
            earlier: Vec::new(),
            revision: 0,
            search: None,
            queue: JobQueue::default(),
        })
    }

    pub fn edited(&self) -> NamedPlayer {
        let how = if self.is_mutation && !self.can_undo() { "mutated" } else { "edited" };
        let name = format!("{}, {how}", self.original.name.trim_end_matches(", edited"));
        self.original.relative(
            name,
            format!("{}, with weights changed", self.original.saved.about),
            self.player.clone(),
        )
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn apply(&mut self, action: WorkbenchAction) {
        match action {
            WorkbenchAction::Grab(gene) => return self.held = gene.map(|gene| (gene, false)),
            WorkbenchAction::FindDisagreement => return self.find_disagreement(),
            WorkbenchAction::Undo => self.earlier.pop().into_iter().for_each(|edits| self.edits = edits),
            WorkbenchAction::Nudge(change) => {
                let Some((gene, has_moved)) = self.held else { return };
                if !has_moved {
                    self.remember();
                }
                self.held = Some((gene, true));
                self.set(gene, self.value(gene) + change);
            }
            WorkbenchAction::Set(gene, value) => {
                self.remember();
                self.set(gene, value);
            }
            WorkbenchAction::Switch(gene) => {
                self.remember();
                self.edits.weights.iter_mut().filter(|edit| edit.gene == gene).for_each(|edit| edit.on ^= true);
            }
            WorkbenchAction::SwitchNode(node, genes) => {
                self.remember();
                if self.edits.off.extract_if(.., |(other, _)| *other == node).count() == 0 {
                    self.edits.off.push((node, genes));
                }
            }
        }
        let mut genes = self.old.clone();
        self.edits.weights.iter().filter(|edit| edit.on).for_each(|edit| genes[edit.gene] = edit.value);
        self.edits.off.iter().flat_map(|(_, silenced)| silenced).for_each(|&gene| genes[gene] = 0.0);
        self.player = self.player.with_genes(genes).expect("it has genes, and all are finite");
        self.revision += 1;
        self.game.hand_to(self.player.clone());
    }

    /// As it is, or would be if its node were on.
    pub fn value(&self, gene: usize) -> f32 {
        self.edits.weights.iter().find(|edit| edit.gene == gene && edit.on).map_or(self.old[gene], |edit| edit.value)
    }

    fn remember(&mut self) {
        self.earlier.push(self.edits.clone());
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
    }

    fn set(&mut self, gene: usize, value: f32) {
        let new = WeightEdit { gene, value: value.clamp(-1e6, 1e6), on: true };
        match self.edits.weights.iter_mut().find(|edit| edit.gene == gene) {
            Some(edit) => *edit = new,
            None => self.edits.weights.push(new),
        }
    }

    fn find_disagreement(&mut self) {
        let (probe, original, edited) = (self.probe.clone(), self.original.clone(), self.edited());
        self.search = Some(self.queue.run(move |stop| {
            let found = probe.first_disagreement(&*edited.saved.player, stop)?;
            let none = || Error::Input(format!("The two make the same moves in all {} games.", probe.seeds.len()));
            let (seed, start) = found.ok_or_else(none)?;
            Ok(Lineup { seed, start: Some(start), ..Lineup::of_kin(original, edited, &probe) }.into())
        }));
    }

    /// The race that shows the first disagreement, once that is found.
    pub fn poll(&mut self) -> Option<Action> {
        Job::take(&mut self.search).map(|found| found.unwrap_or_else(|error| Action::tell(error.to_string())))
    }

    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        self.fitness.poll()?;
        // During a drag each measurement finishes, or none would.
        if self.held.is_none() || !self.fitness.is_busy() {
            let (probe, player, known) =
                (self.probe.clone(), self.player.clone(), self.fitness.answer().map(|both| both[0]));
            self.fitness.ask(self.revision, move |stop| {
                let before = known.map_or_else(|| probe.score(&*probe.player, stop).map(|score| score.fitness), Ok)?;
                Ok([before, probe.score(&*player, stop)?.fitness])
            });
        }
        if let Some(next) = self.game.playback().next_game().filter(|_| self.game.over_for > 1.5) {
            self.game.jump(next);
        }
        self.game.think(tick.frames)?;
        // The piece waits while a weight is held, so that its move can be seen to change.
        self.game.advance(if self.held.is_some() { Tick { frames: 0.0, ..tick } } else { tick });
        self.game.analyse(std::slice::from_ref(&self.original.saved.player))
    }
}
