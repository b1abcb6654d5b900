//! A shot made ready: its games, its run's history, or whatever else it shows.

use std::{ops::RangeInclusive, sync::Arc};

use super::{
    Shot, View,
    cast::{Cast, champion},
    duel_view::DuelFootage,
    lane::{Lane, Tempo, skip_to},
};
use crate::{
    base::{Error, Result, Seed, Stop, numbers::spread},
    diagram::Diagram,
    lab::{
        Contest, Probe, RunRecord, SliderMove,
        landscape::{Directions, Landscape, Plane},
        lineage::{Genealogy, Lineage, Place, Population, gene_changes},
        study::Findings,
    },
    learn::Mutation,
    play::{MoveExplanation, Playback, reviewer},
    player::{Player, sort_best_first},
    require,
    scene::{Chart, ChartOptions, landscape::LandscapeOverlay, theme},
};

pub(super) const MOST_WELLS: usize = 60;
const MOST_RACERS: usize = 5;
const LEADERS_ON_PATH: u64 = 64;
/// Late enough for there to be a stack.
const MOVES_TO_EXPLAIN: RangeInclusive<u64> = 6..=24;

pub(super) enum Content {
    /// With the learner's own view and the run's chart, for a dashboard, and the largest change, for a mutation.
    Games {
        lanes: Vec<Lane>,
        tempo: Tempo,
        learner: Option<Box<Diagram>>,
        chart: Option<Box<Chart>>,
        change: Vec<String>,
    },
    /// And the next, if it has children there.
    Generation(Box<Contest>, Option<Box<Contest>>),
    Tree {
        tree: Genealogy,
        steps: (u64, u64),
        line: Option<Place>,
    },
    Landscape(Landscape, LandscapeOverlay),
    /// With the steps that it is drawn from and to.
    Chart(Box<Chart>, (f64, f64)),
    /// Each with the title of its step.
    Sliders(Vec<(String, SliderMove)>),
    Comparison(Box<Findings>),
    Why(Box<MoveExplanation>),
    Duel(Box<DuelFootage>),
    Title,
}

pub(super) struct Footage {
    pub shot: Shot,
    pub seconds: f64,
    pub content: Content,
    /// What is wrong with the shot, short of making it impossible to film.
    pub warnings: Vec<String>,
}

/// What a view finds to say about its shot.
#[derive(Default)]
struct Remarks {
    /// For a shot that has no words.
    heading: String,
    /// Whose rules the games have. It follows the caption.
    rules: Option<String>,
    warnings: Vec<String>,
}

impl Footage {
    pub fn of(shot: &Shot, cast: &mut Cast, stop: &Stop) -> Result<Self> {
        let mut shot = shot.clone();
        let mut remarks = Remarks { warnings: shot.unused_fields(), ..Remarks::default() };
        let content = match shot.view {
            View::Generation => {
                let (record, lineage, step) = cast.history(&shot)?;
                remarks.heading = record.step_title(step);
                let contest = play(&record, &lineage, step, stop)?;
                let has_children = step < record.progress.step && lineage.tree.has_descent();
                Content::Generation(contest, has_children.then(|| play(&record, &lineage, step + 1, stop)).transpose()?)
            }
            View::Tree => {
                let (record, lineage, step) = cast.history(&shot)?;
                let to = shot.to.unwrap_or(step);
                lineage.require_step(&record, to)?;
                require!(lineage.tree.has_descent(), "this run's players have no parents, so it has no tree");
                Content::Tree {
                    steps: (shot.from.unwrap_or(0).min(to - 1), to),
                    line: record.champions_place(),
                    tree: lineage.tree,
                }
            }
            View::Landscape => {
                let (record, lineage, step) = cast.history(&shot)?;
                landscape(&record, &lineage, &lineage.population(&record, step, stop)?, stop)?
            }
            View::Chart => {
                let chart = chart(cast, &shot)?;
                remarks.heading = format!("{} by {}", chart.title, chart.x_name);
                let end =
                    chart.series.iter().filter_map(|series| series.points.last()).fold(1.0, |end, [x, _]| x.max(end));
                Content::Chart(
                    chart.into(),
                    (shot.from.unwrap_or(0) as f64, shot.to.map_or(end, |to| end.min(to as f64))),
                )
            }
            View::Sliders => {
                let (record, step) = cast.run(cast.names(&shot)?.first().map_or("", String::as_str))?;
                let moves = slider_moves(&record, shot.from.unwrap_or(0)..=shot.to.or(step).unwrap_or(u64::MAX));
                require!(!moves.is_empty(), "no setting was changed in these steps");
                Content::Sliders(moves.into_iter().map(|moved| (record.step_title(moved.step), moved)).collect())
            }
            View::Comparison => {
                let folders: Vec<_> = cast.names(&shot)?.iter().map(|name| cast.in_full(name).into()).collect();
                let findings = Findings::gather(&folders)?.into_iter().next();
                Content::Comparison(
                    findings.ok_or_else(|| Error::input("a comparison is `of` a study's folder"))?.into(),
                )
            }
            View::Title => Content::Title,
            View::Why => why(cast, &shot, &mut remarks.heading, stop)?,
            View::Versus => {
                remarks.rules = cast.whose_duel_rules(&shot)?;
                Content::Duel(DuelFootage::of(&shot, cast, stop)?.into())
            }
            _ => games(cast, &shot, &mut remarks, stop)?,
        };
        if shot.heading.is_empty() && shot.caption.is_empty() {
            shot.heading = remarks.heading;
        }
        show_lone_label(&mut shot);
        if let Some(rules) = remarks.rules {
            shot.caption = format!("{} {rules}", shot.caption).trim_start().into();
        }
        let seconds = match &content {
            Content::Games { tempo, .. } => Some(tempo.seconds),
            Content::Duel(duel) => Some(duel.tempo.seconds),
            _ => shot.seconds,
        };
        Ok(Self { seconds: seconds.unwrap_or(Tempo::USUAL_SECONDS), shot, content, warnings: remarks.warnings })
    }
}

/// A view of one subject has no place for a name, so its label joins the shot's words.
fn show_lone_label(shot: &mut Shot) {
    let is_alone = shot.view.has_games() && shot.view != View::Versus && shot.subject_count() <= 1;
    let Some(label) = shot.labels.first().filter(|label| is_alone && !shot.heading.starts_with(*label)) else { return };
    match (shot.heading.is_empty(), shot.caption.is_empty()) {
        (true, _) => shot.heading.clone_from(label),
        (false, true) => shot.caption.clone_from(label),
        (false, false) => shot.caption = format!("{label}: {}", shot.caption),
    }
}

fn games(cast: &mut Cast, shot: &Shot, remarks: &mut Remarks, stop: &Stop) -> Result<Content> {
    let view = shot.view;
    let mut actors;
    (actors, remarks.rules) = cast.actors(shot)?;
    if view == View::Wall {
        (remarks.heading, actors) = cast.wall(shot, actors, stop)?;
    }
    let mut change = Vec::new();
    match (view, &actors[..]) {
        (View::Wall, _) => {}
        (View::Race, _) => require!(
            (2..=MOST_RACERS).contains(&actors.len()),
            "a race takes two to five players, not {}",
            actors.len()
        ),
        (View::Mutation, [parent, child])
            if let Some((old, new)) = parent.playback.player().zip(child.playback.player()) =>
        {
            if !cast.are_parent_and_child(shot) {
                remarks.warnings.push(
                    "no run's history has these two as parent and child, so they are filmed with no change of weights"
                        .into(),
                );
            } else if let [largest, others @ ..] = &gene_changes(&**old, &**new, &child.playback.rules)[..] {
                let lead_in = if others.is_empty() { "" } else { "Most of all, " };
                change =
                    vec![format!("{lead_in}{}", largest.name), format!("{:+.2} → {:+.2}", largest.old, largest.new)];
            }
        }
        (View::Mutation, _) => return Err(Error::input("a mutation is of two players: the parent, then the child")),
        (_, [only]) => remarks.heading.clone_from(&only.title),
        _ => return Err(Error::input("this view shows one game; race and wall show several")),
    }
    let run = cast.names(shot)?.first().filter(|_| view.is_dashboard()).and_then(|name| cast.run(name).ok());
    let chart = run.as_ref().map(|(record, step)| {
        let options = ChartOptions::usual(record.experiment.method);
        let mut chart = Chart::of_run(record.curves(), options);
        chart.point_at(&record.history, options, step.unwrap_or(champion(record)?.step));
        Ok(chart.into())
    });
    let snapshot = |(record, step): (Arc<RunRecord>, Option<u64>)| {
        record.up_to(step.unwrap_or(record.progress.step))?.snapshot(stop)
    };
    let last = run.filter(|_| view == View::Learner).map(snapshot).transpose()?;
    let learner = last.flatten().map(|last| last.view).filter(|view| *view != Diagram::Nothing);
    require!(
        view != View::Learner || learner.is_some(),
        "the learner layout takes a run folder whose learner has a view of its own, such as cma-es or neat"
    );
    let tempo = Tempo::of(shot, &actors[0].playback, stop)?;
    let again = actors.len() == 1 && view != View::Wall && (shot.to, shot.until) == (None, None);
    let lanes = actors.into_iter().map(|actor| Lane::new(actor, again)).collect();
    Ok(Content::Games { lanes, tempo, learner: learner.map(Box::new), chart: chart.transpose()?, change })
}

/// The move that follows `from` pieces, or else a clear one. A replay's is weighed by a strong player.
fn why(cast: &Cast, shot: &Shot, heading: &mut String, stop: &Stop) -> Result<Content> {
    let [actor] = &mut cast.actors(shot)?.0[..] else {
        return Err(Error::input("this view is of one player or replay"));
    };
    let playback = &mut actor.playback;
    let player;
    (*heading, player) = match playback.player() {
        Some(player) => ("Why this move?".into(), player.clone()),
        None => reviewer(&playback.rules).map(|(name, player)| (format!("What {name} makes of this move"), player))?,
    };
    let from = shot.from.map_or_else(|| clearest_move(playback.clone(), &*player, stop), Ok)?;
    skip_to(playback, from, stop)?;
    let (game, made) = playback.decision().ok_or_else(|| Error::input("this game has no move"))?;
    let inquiry = MoveExplanation::new(&*player, &playback.rules, game, made, [None; 2]);
    player.fault().map(|()| Content::Why(inquiry.into()))
}

/// Of the game's first moves, the one at which the best is furthest ahead of the next best.
fn clearest_move(mut playback: Playback, player: &dyn Player, stop: &Stop) -> Result<u64> {
    let mut clearest = (0.0, 0);
    for piece in MOVES_TO_EXPLAIN {
        skip_to(&mut playback, piece, stop)?;
        let Some((game, _)) = playback.decision().filter(|_| !playback.is_over()) else { break };
        let mut candidates = player.explain(&playback.rules, game);
        sort_best_first(&mut candidates);
        if let [best, next, ..] = candidates[..]
            && (clearest.0..f32::MAX).contains(&(best.value - next.value))
        {
            clearest = (best.value - next.value, piece);
        }
    }
    Ok(clearest.1)
}

fn play(record: &RunRecord, lineage: &Lineage, step: u64, stop: &Stop) -> Result<Box<Contest>> {
    let all = lineage.population(record, step, stop)?;
    require!(all.size > 1, "this run has no population");
    let individuals = spread(all.individuals.len(), MOST_WELLS).map(|index| all.individuals[index].clone()).collect();
    Ok(Contest::play(record, Arc::new(Population { individuals, ..all }), &lineage.tree, stop)?.into())
}

fn landscape(record: &RunRecord, lineage: &Lineage, population: &Population, stop: &Stop) -> Result<Content> {
    let leader = &population.individuals[0].1;
    require!(population.size > 1 && leader.player.as_evolvable().is_some(), "this run has no population with genes");
    let settings = record.experiment.settings_at(population.step);
    let centre = Probe::new(leader.player.clone(), &leader.games, &record.experiment.rules, &settings, Seed(0));
    let players: Vec<_> = population.individuals.iter().map(|(_, it)| it.player.clone()).collect();
    let plane = Plane::new(centre, &players, Directions::Main, Mutation::new(&settings).size);
    // From the history, as the leaders that a run keeps are thinned out when it goes on.
    let last = population.step;
    let stride = last.div_ceil(LEADERS_ON_PATH).next_power_of_two();
    let steps = (1..=last).filter(|step| step.is_power_of_two() || step.is_multiple_of(stride) || *step == last);
    let leaders = steps.filter_map(|step| lineage.stored_individual(record, Place { step, rank: 0 }).transpose());
    let path = leaders.map(|leader| Ok(plane.project(&*leader?.individual.player))).collect::<Result<_>>()?;
    let wanderers =
        LandscapeOverlay { dots: players.iter().map(|player| plane.project(&**player)).collect(), path, reach: None };
    Ok(Content::Landscape(Landscape::play(plane, stop, |_| {})?, wanderers))
}

fn chart(cast: &mut Cast, shot: &Shot) -> Result<Chart> {
    let names = cast.names(shot)?;
    // Later steps would stretch the axes.
    let shown = |name: &String| {
        let (record, step) = cast.run(name)?;
        record.up_to(shot.to.or(step).unwrap_or(u64::MAX).clamp(1, record.progress.step))
    };
    let runs = names.iter().map(shown).collect::<Result<Vec<_>>>()?;
    let first = runs.first().ok_or_else(|| Error::input("a chart is of run folders"))?;
    // Other learners have other columns, so runs are compared by their scores.
    let options = if runs.len() == 1 { ChartOptions::usual(first.experiment.method) } else { ChartOptions::default() };
    let mut chart = Chart::of_run(first.curves(), options);
    chart.series.retain(|series| series.name != "worst");
    chart.series.iter_mut().for_each(|series| series.width *= 0.8);
    chart.marks.iter_mut().for_each(|(_, caption)| caption.clear());
    chart.level = None;
    if let Some((label, series)) = shot.labels.first().zip(chart.series.first_mut()) {
        series.name = format!("{label} {}", series.name).trim_end().into();
    }
    for (index, (record, name)) in runs.iter().zip(cast.titles(&names, &shot.labels)).skip(1).enumerate() {
        chart.overlay(&record.history, options, name, theme::overlay(index));
    }
    Ok(chart)
}

/// Those that have taken effect.
pub(super) fn slider_moves(record: &RunRecord, steps: RangeInclusive<u64>) -> Vec<SliderMove> {
    let all = record.experiment.slider_moves().into_iter();
    all.filter(|moved| moved.step <= record.progress.step && steps.contains(&moved.step)).collect()
}
