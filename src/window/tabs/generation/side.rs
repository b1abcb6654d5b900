//! The card beside the generation: the leader's, or that of a player who was clicked or whose line is followed.

use std::collections::BTreeSet;

use egui::{Rect, Ui, vec2};

use super::GenerationTab;
use crate::{
    base::Result,
    diagram::Diagram,
    lab::{
        Description, Leader, TrainerStatus,
        lineage::{Place, Population},
    },
    play::FRAMES_PER_SECOND,
    scene::{Align2, Scene, diagrams, face::Mood, theme, well::Grid},
    view::{card, well::mood},
    window::{
        jobs::{JobQueue, Latest},
        live_game::{LiveGame, Tick},
        shell::{Action, Actions, NamedPlayer, Pick, RunAction, ShelfAction, Shell, TabAction},
        toolkit::{
            canvas,
            widgets::{self, button, button_for, link, only_if, quiet},
        },
    },
};

/// Times the normal speed, for the game that its network plays.
const SPEED: f64 = 1.5;

const LEADER: &str = "The leader did best in this generation's games. The champion is the leader that has done best in the test games, which are the same for all.";

pub enum CardAction {
    /// With none, it goes back to the leader.
    Choose(Option<Place>),
    Follow(Option<Place>),
    StartRenaming,
    StopRenaming,
}

/// One player's descendants, by the parent that gave each more genes.
pub struct Following {
    pub founder: Place,
    /// The newest generation that has been looked at, and their ranks in it.
    step: u64,
    ranks: BTreeSet<u32>,
    has_taken_over: bool,
}

#[derive(Default)]
pub struct Card {
    pub chosen: Option<Place>,
    pub following: Option<Following>,
    pub is_renaming: bool,
    /// By the place, and the name that it has.
    pub shown: Latest<(Place, String), (Place, Leader, Description)>,
    /// Of the player who was born at this place.
    game: Option<(Place, LiveGame)>,
    queue: JobQueue,
}

impl TabAction for CardAction {
    type Tab = GenerationTab;

    fn apply(self, GenerationTab { card, .. }: &mut GenerationTab, shell: &mut Shell) -> Result<()> {
        card.is_renaming = matches!(self, Self::StartRenaming);
        match self {
            Self::Choose(place) => card.chosen = place,
            Self::Follow(place) => {
                let founder = place.zip(shell.runs.status()).map(|(place, run)| run.lineage.tree.birthplace(place));
                card.following = founder.map(Following::of);
                card.chosen = None;
            }
            // The card must not move on to the next leader under the user's hands.
            Self::StartRenaming => card.chosen = card.shown.answer().map(|(place, ..)| *place),
            Self::StopRenaming => {}
        }
        Ok(())
    }
}

impl Following {
    fn of(founder: Place) -> Self {
        Self { founder, step: founder.step, ranks: [founder.rank].into(), has_taken_over: false }
    }

    /// Their ranks in `step`, best first.
    pub fn ranks_in(&self, step: u64) -> impl Iterator<Item = u32> {
        self.ranks.iter().copied().filter(move |_| step == self.step)
    }

    /// Goes on to `step`, and says if they have died out or taken over on the way.
    fn advance(&mut self, step: u64, run: &TrainerStatus) -> Option<String> {
        if step < self.step {
            *self = Self { has_taken_over: self.has_taken_over, ..Self::of(self.founder) };
        }
        while self.step < step {
            let generation = run.lineage.tree.generation(self.step + 1)?;
            let children =
                generation.nodes.iter().filter(|node| node.parent.is_some_and(|rank| self.ranks.contains(&rank)));
            (self.step, self.ranks) = (generation.step, children.map(|node| node.rank).collect());
            let is_everyone = self.ranks.len() == generation.size as usize;
            if self.ranks.is_empty() || (is_everyone && !std::mem::replace(&mut self.has_taken_over, true)) {
                let name = run.record.identity(&run.lineage.tree, self.founder).name;
                let fate = if is_everyone { "has taken over" } else { "has died out" };
                return Some(format!("{name}'s line {fate}, in {}.", run.record.step_title(self.step).to_lowercase()));
            }
        }
        None
    }
}

impl Card {
    /// `population` is the generation on view. Returns news of the line that is followed.
    pub fn advance(&mut self, population: &Population, run: &TrainerStatus, tick: Tick) -> Result<Option<String>> {
        let step = population.step;
        let news = self.following.as_mut().and_then(|following| following.advance(step, run));
        self.following.take_if(|following| following.ranks.is_empty());
        let heir = self.following.iter().flat_map(|following| following.ranks_in(step)).next();
        let place = self.chosen.unwrap_or(Place { step, rank: heir.unwrap_or(0) });
        self.shown.poll()?;
        let question = (place, run.record.identity(&run.lineage.tree, place).name);
        if self.shown.is_new(&question) {
            let index = population.individuals.iter().position(|(rank, _)| Place { step, rank: *rank } == place);
            let (at_hand, TrainerStatus { record, lineage, .. }) =
                (index.and_then(|index| population.entrant(index)), run.clone());
            self.shown.ask(question, move |stop| {
                let shown = at_hand.map_or_else(|| lineage.individual(&record, place, stop), Ok)?;
                Description::in_run(&record, &lineage, place, &shown, stop)
                    .map(|description| (place, shown, description))
            });
        }
        self.play(run, tick).map(|()| news)
    }

    fn play(&mut self, run: &TrainerStatus, tick: Tick) -> Result<()> {
        let Some((place, shown, _)) = self.shown.answer() else { return Ok(()) };
        let born = run.lineage.tree.birthplace(*place);
        self.game.take_if(|(playing, game)| *playing != born || game.over_for > 2.0);
        let start = || (born, LiveGame::on_queue(run.record.actor(String::new(), shown, 0), self.queue.clone()));
        let (_, game) = self.game.get_or_insert_with(start);
        let frames = tick.seconds * FRAMES_PER_SECOND * SPEED;
        game.think(frames)?;
        game.advance(Tick { frames, ..tick });
        game.analyse(&[])
    }

    pub fn show(&self, ui: &mut Ui, run: &TrainerStatus, actions: &mut Actions) {
        let followed = self.following.as_ref().map(|it| run.record.identity(&run.lineage.tree, it.founder));
        let title = match (&followed, self.chosen) {
            (_, Some(_)) => "A player".into(),
            (Some(founder), None) => format!("Best of {}'s line", founder.first_name()),
            (None, None) => "The leader".into(),
        };
        widgets::header(ui, &title, |ui| match (self.chosen, &self.following) {
            (Some(_), _) => actions.when(link(ui, "back", theme::ACCENT).clicked(), CardAction::Choose(None)),
            (None, Some(following)) => {
                actions.when(link(ui, "stop", theme::ACCENT).clicked(), CardAction::Follow(None));
                quiet(ui, format!("{} alive", following.ranks.len()));
            }
            (None, None) => _ = quiet(ui, "click any face").on_hover_text(LEADER),
        });
        let Some((place, shown, description)) = self.shown.answer() else { return };
        let (area, foot) =
            ui.max_rect().with_min_y(ui.cursor().top()).split_top_bottom_at_y(ui.max_rect().bottom() - 24.0);
        canvas::show(ui, area, 1.0, |scene, room| self.draw(scene, room));
        widgets::part(ui, "foot", foot).horizontal(|ui| {
            if self.is_renaming {
                quiet(ui, "New name");
                // Without the focus, each letter would be a shortcut.
                let id = ui.id().with("name");
                if !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                    ui.memory_mut(|memory| memory.request_focus(id));
                }
                actions.maybe(
                    widgets::field(ui, "name", &description.identity.name).map(|name| RunAction::Rename(*place, name)),
                );
                return actions.when(!ui.memory(|memory| memory.has_focus(id)), CardAction::StopRenaming);
            }
            ui.spacing_mut().button_padding = vec2(6.0, 3.0);
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().interact_size.y = 22.0;
            actions.when(
                button(ui, "Watch", "Step through its game, and see its weights"),
                Pick::Individual(*place, shown.clone()),
            );
            let has_children = only_if(run.lineage.tree.has_descent(), "This learner's players have no children");
            let follow =
                button_for(ui, "Follow", "Stay with its descendants, until they die out or take over", has_children);
            actions.maybe(follow.map(|()| CardAction::Follow(Some(*place))));
            actions.when(button(ui, "Rename", "Give it a name of your own"), CardAction::StartRenaming);
            if button(ui, "Keep", "Pin it, to watch, race or breed from now or another day") {
                actions.push(ShelfAction::Pin(NamedPlayer::in_run(run, *place, shown)));
                actions.push(Action::tell(format!(
                    "{} is kept. Find it in the Watch tab, or release it in the World tab.",
                    description.identity.name
                )));
            }
        });
    }

    /// With its network, as it plays a game of its own, in the room that is left.
    pub fn draw(&self, scene: &mut Scene, room: Rect) {
        let Some((.., description)) = self.shown.answer() else { return };
        let game = self.game.as_ref().map(|(_, game)| game);
        let rest = card::draw(scene, room, description, game.map_or(Mood::Calm, |game| mood(game.playback())));
        if let Some(game) = game.filter(|_| rest.height() >= 70.0) {
            let (rules, view) = (&game.playback().rules, &game.analysis().view);
            let grid = Grid::fit(rules, rest.split_left_right_at_fraction(0.2).0, Align2::LEFT_CENTER);
            grid.draw(scene, rules, &game.playback().frame(), theme::LINE);
            // There is room for a network alone, but not for pictures beside it.
            let network = view.clone().graph_mut().cloned().map(Diagram::Graph);
            diagrams::draw(scene, rest.with_min_x(grid.frame().right() + 6.0), network.as_ref().unwrap_or(view));
        }
    }
}
