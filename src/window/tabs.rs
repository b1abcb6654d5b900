//! The tabs, and which of their games are on view and running.

mod play;
mod transport;

use std::time::{Duration, Instant};

pub use play::{PlayAction, PlayTab};
use transport::{HUMAN_SPEED, USUAL_SPEED};
pub use transport::{SPEEDS, TransportAction};

use super::{
    compare::{CompareAction, SideBySide},
    editor::{EditorAction, RulesEditor},
    family::FamilyTab,
    files::DiskJobs,
    generation::{GenerationAction, GenerationShow},
    key_map::KeyMap,
    landscape::LandscapeView,
    live_game::{LiveGame, Tick},
    live_run::LiveRun,
    race::{Lineup, Race},
    shelf::NamedPlayer,
    studio::Studio,
    versus::{LiveMatch, Matchup, VersusAction},
    watch::Watch,
    why::{Why, WhyAction},
    workbench::Workbench,
};
use crate::{
    base::Result,
    game::Rules,
    lab::RunRecord,
    learn::Method,
    play::{Bout, Control, FRAMES_PER_SECOND},
};

/// The longest that replaying moves on the stage may take of one frame.
const STAGE_BUDGET: Duration = Duration::from_millis(6);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Generation,
    Family,
    Watch,
    /// Within Watch.
    Edit,
    Compare,
    /// Within Compare.
    Race,
    Versus,
    Play,
    Rules,
    Film,
}

impl Tab {
    /// In the order of the top bar.
    pub const ALL: [(Self, &str); 8] = [
        (Self::Generation, "Generation"),
        (Self::Family, "Family"),
        (Self::Watch, "Watch"),
        (Self::Compare, "Compare"),
        (Self::Versus, "Versus"),
        (Self::Play, "Play"),
        (Self::Rules, "Rules"),
        (Self::Film, "Film"),
    ];

    /// The one that the top bar lights for it.
    pub fn outer(self) -> Self {
        match self {
            Self::Edit => Self::Watch,
            Self::Race => Self::Compare,
            other => other,
        }
    }
}

pub struct Tabs {
    pub generation: GenerationShow,
    pub family: FamilyTab,
    pub landscape: LandscapeView,
    pub watch: Watch,
    pub workbench: Option<Workbench>,
    pub comparison: Option<SideBySide>,
    pub studio: Studio,
    pub race: Option<Race>,
    pub play: PlayTab,
    pub versus: Option<LiveMatch>,
    pub why: Why,
    pub keys: KeyMap,
    pub editor: Option<RulesEditor>,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    tab: Tab,
    /// Whether the games on view are running. Only `show` writes it.
    playing: bool,
    /// A person's keys since the last frame.
    controls: Vec<Control>,
}

impl Default for Tabs {
    fn default() -> Self {
        Self {
            generation: GenerationShow::default(),
            family: FamilyTab::default(),
            landscape: LandscapeView::default(),
            watch: Watch::default(),
            workbench: None,
            comparison: None,
            studio: Studio::default(),
            race: None,
            play: PlayTab { game: None, gravity: 2.0, hints: false },
            versus: None,
            why: Why::default(),
            keys: KeyMap::default(),
            editor: None,
            speed: USUAL_SPEED,
            tab: Tab::Watch,
            playing: true,
            controls: Vec::new(),
        }
    }
}

impl Tabs {
    pub fn tab(&self) -> Tab {
        self.tab
    }

    /// The step up to which results may be shown, if the Generation tab has yet to come to the newest.
    pub fn revealed(&self) -> Option<f64> {
        self.generation.revealed().filter(|_| self.tab == Tab::Generation)
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    fn show(&mut self, tab: Tab, playing: bool) {
        self.tab = tab;
        self.playing = playing;
    }

    pub fn on_view(&self) -> &[LiveGame] {
        match self.tab {
            Tab::Generation | Tab::Family | Tab::Compare | Tab::Versus | Tab::Film => &[],
            Tab::Edit => self.workbench.as_ref().map_or(&[], |bench| std::slice::from_ref(&bench.game)),
            Tab::Watch => self.watch.game.as_slice(),
            Tab::Race => self.race.as_ref().map_or(&[], |race| &race.lanes),
            Tab::Play => self.play.game.as_slice(),
            Tab::Rules => self.editor.as_ref().map_or(&[], |editor| std::slice::from_ref(&editor.position)),
        }
    }

    fn on_view_mut(&mut self) -> &mut [LiveGame] {
        match self.tab {
            Tab::Generation | Tab::Family | Tab::Compare | Tab::Versus | Tab::Film => &mut [],
            Tab::Edit => self.workbench.as_mut().map_or(&mut [], |bench| std::slice::from_mut(&mut bench.game)),
            Tab::Watch => self.watch.game.as_mut_slice(),
            Tab::Race => self.race.as_mut().map_or(&mut [], |race| &mut race.lanes),
            Tab::Play => self.play.game.as_mut_slice(),
            Tab::Rules => self.editor.as_mut().map_or(&mut [], |editor| std::slice::from_mut(&mut editor.position)),
        }
    }

    pub fn match_on_view(&self) -> Option<&LiveMatch> {
        self.versus.as_ref().filter(|_| self.tab == Tab::Versus)
    }

    /// The rules that a person is playing under, if one is.
    pub fn persons_rules(&self) -> Option<&Rules> {
        let duel = self.match_on_view().filter(|live| live.person_is_playing()).map(|live| &live.bout.rules);
        duel.or(self.on_view().iter().find(|game| game.person_is_playing()).map(|game| &game.playback().rules))
    }

    pub fn person_is_playing(&self) -> bool {
        self.persons_rules().is_some()
    }

    pub fn is_asking_why(&self) -> bool {
        self.why.is_open && self.tab == Tab::Watch
    }

    pub fn is_moving(&self) -> bool {
        let plays = match self.tab {
            Tab::Generation => self.generation.is_moving(),
            Tab::Family => self.family.duel.is_some(),
            Tab::Compare => self.comparison.is_some(),
            Tab::Film => !self.studio.script.shots.is_empty(),
            Tab::Watch | Tab::Edit | Tab::Race | Tab::Versus | Tab::Play => true,
            Tab::Rules => false,
        };
        let keeps_time = self.tab != Tab::Generation && self.generation.is_moving();
        (self.playing && plays) || keeps_time || self.on_view().iter().any(|game| game.seeking.is_some())
    }

    /// Opens a tab. An empty one starts from the player and the rules of the Watch tab.
    pub fn enter(&mut self, tab: Tab, run: Option<&RunRecord>) -> Result<()> {
        let watched = self.watch.game.as_ref().map(|game| game.playback().rules.clone());
        let rules = || watched.map_or_else(|| Rules::find("rules/classic"), Ok);
        match tab {
            Tab::Generation | Tab::Family | Tab::Watch | Tab::Edit | Tab::Compare | Tab::Film => self.show(tab, true),
            Tab::Race if self.race.is_none() => self.start_race(Lineup::first(self.watch.player.clone())?, run)?,
            Tab::Race => self.show(tab, self.playing),
            Tab::Versus if self.versus.is_none() => {
                self.fight(VersusAction::Start(Matchup::first(self.watch.player.clone())?))?
            }
            Tab::Versus => self.show_match(),
            Tab::Play if self.play.game.is_none() => self.play(PlayAction::NewGame(rules()?)),
            Tab::Play => self.show(tab, false),
            Tab::Rules if self.editor.is_none() => self.edit(EditorAction::StartFrom(rules()?)),
            Tab::Rules => self.edit(EditorAction::Consult(self.advisers().next())),
        }
        Ok(())
    }

    pub fn follow_new_run(&mut self, method: &Method) {
        self.generation.restart();
        self.family = FamilyTab::default();
        self.landscape = LandscapeView::default();
        self.watch.start_following();
        let tab = if method.step == "generation" { Tab::Generation } else { Tab::Watch };
        self.show(if self.tab == Tab::Family { self.tab } else { tab }, true);
    }

    pub fn compare(&mut self, action: CompareAction, run: Option<&LiveRun>, disk: &mut DiskJobs) -> Result<()> {
        match (action, &mut self.comparison, run) {
            (CompareAction::Try(proposal), _, Some(run)) => {
                self.comparison = Some(SideBySide::start(proposal, run)?);
                self.show(Tab::Compare, true);
            }
            (CompareAction::Keep(column), Some(comparison), _) => comparison.keep(column, disk),
            (CompareAction::SaveTo(path), Some(comparison), _) => comparison.save_to(path, disk),
            _ => {}
        }
        Ok(())
    }

    pub fn direct_show(&mut self, action: GenerationAction) {
        self.generation.apply(action);
        let shows_the_past = matches!(action, GenerationAction::GoTo(Some(_))) && self.tab != Tab::Family;
        match action {
            GenerationAction::Pace(_) => {}
            _ => self.show(if shows_the_past { Tab::Generation } else { self.tab }, true),
        }
    }

    /// Lets `seconds` pass, if the games are running. Returns a player's failure.
    pub fn advance(&mut self, seconds: f64, live: Option<&LiveRun>, wall_is_shown: bool) -> Result<()> {
        let run = live.map(|live| &live.status);
        let compared = self.comparison.iter_mut().try_for_each(|comparison| comparison.work.poll());
        // Training keeps its pace under a paused game, but waits for a frozen show.
        let seen = self.tab == Tab::Generation;
        let show_seconds = if seen && !self.playing { 0.0 } else { seconds };
        let show = run.map_or(Ok(()), |run| self.generation.advance(run, show_seconds, seen));
        let seconds = if self.playing { seconds } else { 0.0 };
        let controls = std::mem::take(&mut self.controls);
        let tick = Tick {
            seconds,
            frames: seconds * FRAMES_PER_SECOND * SPEEDS[self.speed],
            handling: self.keys.handling(self.play.gravity),
            controls: &controls,
            deadline: Instant::now() + STAGE_BUDGET,
        };
        let has_wall =
            !matches!(self.tab, Tab::Generation | Tab::Family | Tab::Edit | Tab::Compare | Tab::Versus | Tab::Film);
        match (run, self.generation.life().filter(|_| !has_wall)) {
            (Some(run), Some(life)) => self.watch.keep_up_with(&run.record, &life.on_view().population),
            (Some(run), None) => self.watch.direct(run, if self.tab == Tab::Watch { seconds } else { 0.0 }),
            (None, _) => {}
        }
        let stage = match self.tab {
            Tab::Generation => Ok(()),
            Tab::Family => {
                live.map_or(Ok(()), |live| self.family.advance(&live.status, tick).and(self.landscape.advance(live)))
            }
            Tab::Edit => self.workbench.iter_mut().try_for_each(|bench| bench.advance(tick)),
            Tab::Compare => self.comparison.iter_mut().try_for_each(|comparison| comparison.advance(seconds)),
            Tab::Film => self.studio.advance(seconds),
            Tab::Watch => {
                self.watch.advance(run, tick).and(self.watch.game.iter().try_for_each(|game| self.why.advance(game)))
            }
            Tab::Versus => self.versus.iter_mut().try_for_each(|live| live.advance(tick, SPEEDS[self.speed])),
            Tab::Race => self.race.iter_mut().try_for_each(|race| race.advance(tick)),
            Tab::Play => self.play.advance(tick),
            Tab::Rules => self.editor.iter_mut().try_for_each(RulesEditor::think),
        };
        let wall = run
            .filter(|_| wall_is_shown && has_wall)
            .map_or(Ok(()), |run| self.watch.wall.advance(&run.record, seconds));
        show.and(stage).and(wall).and(compared)
    }

    pub fn inquire(&mut self, action: WhyAction) {
        self.why.apply(action);
        self.show(self.tab, self.playing && !self.why.is_open);
    }

    pub fn fight(&mut self, action: VersusAction) -> Result<()> {
        match (action, &mut self.versus) {
            (VersusAction::Start(matchup), _) => self.versus = Some(LiveMatch::new(matchup)?),
            (VersusAction::Replay(replay), _) => self.versus = Some(LiveMatch::of(Bout::of_replay(&replay)?)),
            (VersusAction::NextGame, Some(live)) => live.next_game()?,
            (VersusAction::Seek(tick), Some(live)) => {
                live.seek(tick);
                self.show(Tab::Versus, false);
                return Ok(());
            }
            _ => {}
        }
        self.show_match();
        Ok(())
    }

    /// A person starts with their first key.
    fn show_match(&mut self) {
        self.show(Tab::Versus, !self.versus.as_ref().is_some_and(LiveMatch::person_is_playing));
    }

    pub fn start_race(&mut self, mut lineup: Lineup, run: Option<&RunRecord>) -> Result<()> {
        let has_person = lineup.has_person();
        if has_person {
            lineup.rules = self.keys.for_person(&lineup.rules);
        }
        let waits = has_person || lineup.start.is_some();
        let earlier = self.race.replace(Race::new(lineup, run)?);
        if has_person && !earlier.is_some_and(|race| race.lineup.has_person()) {
            self.speed = HUMAN_SPEED;
        }
        // A person starts the race with their first key.
        self.show(Tab::Race, !waits);
        Ok(())
    }

    pub fn edit(&mut self, action: EditorAction) {
        match (&mut self.editor, action) {
            (Some(editor), action) => editor.apply(action),
            (None, EditorAction::StartFrom(rules)) => {
                self.editor = Some(RulesEditor::new(rules, self.advisers().next()))
            }
            (None, EditorAction::Study(rules, well, piece)) => {
                let editor = RulesEditor::new(rules, self.advisers().next());
                self.editor.insert(editor).apply(EditorAction::Pose(well, piece));
            }
            (None, _) => {}
        }
        self.show(Tab::Rules, self.playing);
    }

    /// Who may give hints: the player in the Watch tab, or else a strong one.
    fn advisers(&self) -> impl Iterator<Item = NamedPlayer> + use<> {
        self.watch.player.clone().into_iter().chain(std::iter::once("dt20").flat_map(NamedPlayer::built_in))
    }
}
