//! No text is cut, overlaps other text or leaves its box: in any view, for any kind of player, in any shape of room.

use std::collections::{BTreeSet, HashSet};

use super::*;
use crate::{
    base::names::Choice,
    behaviour::Identity,
    diagram::Diagram,
    film::framing,
    lab::{
        Description, GenerationPlayback, MutantBatch, PRESETS, PlayedGeneration, Probe, Relation, Release, Run,
        lineage::{HUES, Place},
        study::Column,
    },
    play::{Actor, DuelPlayback, MoveExplanation},
    player::PLAYERS,
    scene::{
        Chart, Name, Pos2, Rect, SMALL_PRINT, Scene, Vec2, chart, diagrams, stage::Stage, theme, vec2, wall::Wall,
    },
    testing::{player, rules, stored},
    view::{ChartOptions, card, columns, previews, race, versus::DuelScene, wall, why},
};

/// The window's middle panel, a side panel and its chart, when the window is as small as its zoom can follow.
const STAGE: Vec2 = vec2(540.0, 380.0);
const SIDE: Vec2 = vec2(190.0, 380.0);
const STRIP: Vec2 = vec2(360.0, 130.0);
const HEADING: &str = "Generation 1,024 learns to survive";
const CAPTION: &str = "A typical player of each, on the same pieces. The rising floor ends every game sooner or later.";

/// What has been found wrong, so that one run of the test tells all.
#[derive(Default)]
struct Faults {
    found: BTreeSet<String>,
    drawn: HashSet<ViewKind>,
}

impl Faults {
    fn check(&mut self, what: &str, scene: &Scene, room: Rect, smallest: f32) {
        let texts = scene.texts();
        for (index, one) in texts.iter().enumerate() {
            // Texts on one line need a gap, or they read as one.
            let spaced = one.area.expand2(vec2(one.size * 0.15, -0.05));
            let fault = match texts[..index].iter().find(|other| other.area.intersects(spaced)) {
                Some(other) => format!("overlaps `{}`", other.text),
                None if one.text.contains('…') => "is cut".into(),
                None if !room.intersect(one.clip).expand(0.5).contains_rect(one.area) => "leaves its box".into(),
                None if one.size < smallest - 0.01 => "is too small".into(),
                None => continue,
            };
            self.found.insert(format!("{what} in {:.0?}: `{}` {fault}", room.size(), one.text));
        }
    }

    fn draw(&mut self, what: &str, size: Vec2, smallest: f32, draw: impl FnOnce(&mut Scene, Rect)) {
        let (mut scene, room) = (Scene::with_smallest_text(smallest), Rect::from_min_size(Pos2::ZERO, size));
        draw(&mut scene, room);
        self.check(what, &scene, room, smallest);
    }

    /// A view that refuses its subject, as `tree` does a run with no parents, is passed over.
    fn film(&mut self, run: &str, name: &str, shot: Shot) {
        let view = shot.view;
        let Ok(mut reel) = reel(run, Shot { seconds: Some(1.0), ..shot.saying(HEADING, CAPTION) }) else { return };
        self.drawn.insert(view);
        let smallest = if view.about().small_print { 0.0 } else { framing::SMALLEST_TEXT };
        for time in [0.3, 0.62, 0.97] {
            for size in [WIDE, SQUARE, UPRIGHT] {
                let scene = reel.frame(time, size, &Stop::default()).unwrap().scene;
                let room = framing::safe_room(&mut Scene::default(), size, "");
                self.check(&format!("{} of {name}", view.name()), &scene, room, smallest);
            }
        }
    }

    fn diagram(&mut self, what: &str, diagram: &Diagram) {
        for size in [SIDE, STRIP, vec2(120.0, 380.0), vec2(230.0, 200.0)] {
            for smallest in [SMALL_PRINT, framing::SMALLEST_TEXT] {
                self.draw(&format!("diagram of {what}"), size, smallest, |scene, room| {
                    diagrams::draw(scene, room, diagram)
                });
            }
        }
    }

    /// What the window draws of one game.
    fn game(&mut self, mut actor: Actor) {
        actor.playback.seek_piece(6, None);
        actor.looks = Some(Default::default());
        let Actor { title, playback, .. } = &actor;
        self.diagram(title, &playback.analysis().view);
        self.draw(&format!("stage of {title}"), STAGE, SMALL_PRINT, |scene, room| {
            _ = Stage::of(playback).draw(scene, room)
        });
        for lanes in [2, 4] {
            let lanes: Vec<_> = (0..lanes).map(|_| (&actor, None)).collect();
            self.draw(&format!("race of {title}"), STAGE, SMALL_PRINT, |scene, room| race::draw(scene, room, &lanes));
        }
        let (player, (game, made)) = playback.player().zip(playback.decision()).unwrap();
        let why = MoveExplanation::new(&**player, &playback.rules, game, made, [None; 2]);
        self.draw(&format!("why of {title}"), STAGE, SMALL_PRINT, |scene, room| why::draw(scene, room, &why, true));
    }

    fn cards(&mut self, name: &str, description: &Description) {
        let what = format!("player's card of {name}");
        self.draw(&what, SIDE, SMALL_PRINT, |scene, room| _ = card::draw(scene, room, description, Default::default()));
        self.draw(&what, STAGE, SMALL_PRINT, |scene, room| card::draw_alone(scene, room, description));
    }

    /// What the window draws of a run.
    fn run(&mut self, name: &str, run: &Run) {
        let (record, lineage, stop) = (&run.record, run.lineage(), Stop::default());
        let actor = record.actor(name.into(), record.progress.champion.as_ref().unwrap(), 0);
        let options = ChartOptions::usual(record.experiment.method);
        let mut chart = Chart::of_run(record.curves(), options);
        chart.flag(record, options, lineage.tree.milestones.iter());
        self.draw(&format!("chart of {name}"), STRIP, SMALL_PRINT, |scene, room| chart::draw(scene, room, &chart));
        self.draw(&format!("card of {name}"), STAGE, SMALL_PRINT, |scene, room| chart::draw_card(scene, room, &chart));

        let leader = record.progress.leaders.all().last().unwrap();
        let description = Description::in_run(record, lineage, Place { step: 3, rank: 0 }, leader, &stop).unwrap();
        self.cards(name, &description);
        let population = |step| std::sync::Arc::new(lineage.population(record, step, &stop).unwrap());
        if population(3).size > 1 {
            let [parents, generation] = [2, 3]
                .map(|step| PlayedGeneration::play(record, population(step), &lineage.tree, &stop).unwrap().into());
            let mut playback = GenerationPlayback { generation, parents: Some(parents), frame: 0.0 };
            for frame in [30.0, 170.0, 300.0, 499.0] {
                playback.frame = frame;
                self.draw(&format!("generation of {name}"), STAGE, SMALL_PRINT, |scene, room| {
                    playback.draw(scene, room)
                });
            }
        }
        let column = [Column {
            population: population(3),
            curve: vec![[3_141.0, 2_000.0, 4_000.0]; 20],
            diversity: Some(0.123),
        }];
        let scales = columns::ColumnScales::of(&column, "mean fitness", "generation", 40);
        self.draw(&format!("column of {name}"), vec2(130.0, 380.0), SMALL_PRINT, |scene, room| {
            columns::draw(scene, room, &column[0], &[&actor.playback; 8], &scales, theme::ACCENT)
        });
        self.game(actor);
    }
}

#[test]
fn all_text_fits() {
    let mut faults = Faults::default();
    for preset in PRESETS.names() {
        let (mut run, snapshots, desk) = train(shrunken(preset), "", 3);
        faults.diagram(preset, &snapshots[2].view);
        run.save().unwrap();
        faults.run(preset, &run);
        for &view in ViewKind::ALL {
            let folder = desk.path().display().to_string();
            let of: &[&str] = match view {
                ViewKind::Versus if !run.record.experiment.method.fights => continue,
                ViewKind::Wall | ViewKind::Race | ViewKind::Mutation | ViewKind::Birth | ViewKind::Versus => {
                    &["@2", "@champion"]
                }
                _ => &[],
            };
            faults.film(&folder, preset, Shot { labels: vec!["The best so far".into(); of.len()], ..shot(view, of) });
        }
        faults.film("", preset, shot(ViewKind::Wall, &[&desk.path().display().to_string()]));
    }
    for name in PLAYERS.names() {
        let saved = crate::lab::find_player(&format!("players/{name}")).unwrap();
        faults.game(Actor::fresh(name, &saved.rules, saved.player, Seed(1)));
        for view in [ViewKind::Network, ViewKind::Why] {
            faults.film(
                "",
                name,
                Shot { speed: Some(0.3).filter(|_| view == ViewKind::Network), from: Some(6), ..shot(view, &[name]) },
            );
        }
    }
    let [careful, careless] = ["dt20", "random"].map(|name| crate::lab::find_named_player(name).unwrap());
    let alone = Description::of(&careful, &Stop::default()).unwrap();
    let other = Identity::of_birth(Seed(0), 0, 300);
    faults.cards("dt20", &alone.against(Relation::LastDiscoverer, other, &careless.player, &Stop::default()).unwrap());
    let study = stored("study").display().to_string();
    faults.film(&run_with_a_change().path().display().to_string(), "a change", shot(ViewKind::Sliders, &[]));
    let mut eventful = shrunken("islands");
    let rival = crate::player::SavedPlayer::new(
        String::new(),
        rules("rising"),
        train(eventful.clone(), "", 1).1[0].individuals[0].player.clone(),
    );
    eventful.release(&rival, Release { step: 2, copies: Some(2), ..Release::default() }).unwrap();
    for islands in ["islands=drought,plenty", "islands=6"] {
        let (mut run, _, desk) = train(eventful.clone(), islands, 3);
        run.save().unwrap();
        for view in [ViewKind::Islands, ViewKind::Shares, ViewKind::Tree, ViewKind::Chart, ViewKind::Generation] {
            faults.film(&desk.path().display().to_string(), islands, shot(view, &[]));
        }
    }
    faults.film("", "built-ins", shot(ViewKind::Moves, &["random", "dt20"]));
    let (mut grown, _, desk) = train(shrunken("neat"), "new_node_chance=1", 2);
    grown.save().unwrap();
    for rank in 1..=8 {
        faults.film(&desk.path().display().to_string(), "neat", shot(ViewKind::Growth, &["@1", &format!("@2:{rank}")]));
    }
    faults.film("", "a study", shot(ViewKind::Comparison, &[&study]));
    faults.film("", "forty games", shot(ViewKind::Wall, &["dt10"]));
    faults.film("", "five", shot(ViewKind::Race, &["dellacherie"; 5]));
    faults.film("", "built-ins", Shot { from: Some(30), ..shot(ViewKind::Versus, &["fitted-value-pro", "dt20"]) });
    assert_eq!(faults.drawn.len(), ViewKind::ALL.len(), "only {:?} could be drawn", faults.drawn);

    let duel =
        DuelPlayback::new(rules("versus"), Seed(1), ["Leader of generation 12", "dt20"].map(String::from)).unwrap();
    let mut duel = duel.fought([&*player("dt20"), &*player("bcts")], &Stop::default()).unwrap();
    let view = player("dt20").view(&duel.rules, duel.game_at(0, 0.0), duel.game_at(0, 0.0).moves(&duel.rules)[0]);
    for tick in (0..duel.duel().now + 50).step_by(47) {
        duel.tick = tick as f64;
        let scene = DuelScene { views: Some([&view; 2]), score: Some([12, 10]), ..DuelScene::of(&duel) };
        faults.draw("duel", STAGE, SMALL_PRINT, |picture, room| _ = scene.draw(picture, room));
    }

    let (run, snapshots, _desk) = train(shrunken("quickstart"), "", 1);
    let (leader, settings) = (&snapshots[0].individuals[0], run.record.settings());
    let probe = Probe::new(leader.player.clone(), &leader.games, &run.record.experiment.rules, &settings, Seed(0));
    let batch = MutantBatch::new(probe, &settings, Some(12), Seed(0), &Stop::default()).unwrap();
    let batch = batch.play(&Stop::default(), |_| ()).unwrap();
    let sample = batch.sample(24, &run.record.experiment.rules, &Stop::default()).unwrap();
    let panel = vec2(SIDE.x, STRIP.y);
    faults.draw("mutants", panel, SMALL_PRINT, |scene, room| previews::draw_mutants(scene, room, &batch, &sample, 1));
    faults.draw("children", panel, SMALL_PRINT, |scene, room| previews::draw_children(scene, room, &[12.0, 1.0, 0.0]));
    faults.draw("ranking", panel, SMALL_PRINT, |scene, room| previews::draw_ranking(scene, room, &[2, 0, 1]));

    assert!(faults.found.is_empty(), "{}", Vec::from_iter(faults.found).join("\n"));
}

fn shown(scene: &Scene) -> Vec<String> {
    scene.texts().into_iter().map(|written| written.text).collect()
}

/// Leaving text out would also make it fit, so this test and the next hold what must be there.
#[test]
fn a_network_names_all_its_inputs_unless_they_are_too_many_for_the_frames_height() {
    for (preset, size) in
        [("quickstart", WIDE), ("quickstart", SQUARE), ("quickstart", UPRIGHT), ("keypress-pro", UPRIGHT)]
    {
        let (mut run, _, desk) = train(shrunken(preset), "", 1);
        run.save().unwrap();
        let actor = run.record.actor(String::new(), run.record.progress.champion.as_ref().unwrap(), 0);
        let nodes = actor.playback.analysis().view.clone().graph_mut().unwrap().nodes.clone();
        let shot = shot(ViewKind::Network, &[]).saying("Inside the champion", "Its network");
        let mut reel = reel(&desk.path().display().to_string(), shot).unwrap();
        let scene = reel.frame(0.5, size, &Stop::default()).unwrap().scene;
        let inputs = nodes.iter().filter(|node| node.layer == 0).map(|node| node.label.as_str());
        for text in inputs.chain(["pushes up", "pulls down"]) {
            assert!(shown(&scene).iter().any(|shown| shown == text), "{size}: no `{text}` in {:?}", shown(&scene));
        }
        let [well, diagram] = [Name::Well(0), Name::Diagram].map(|name| scene.find(name).unwrap());
        assert!(!well.intersects(diagram) && diagram.contains_rect(scene.find(Name::Node(0)).unwrap()));
    }
}

#[test]
fn a_goal_of_many_rewards_is_shown_whole_and_a_duels_queues_keep_off_its_wells() {
    let (run, ..) = &train(shrunken("quickstart"), "reward_lines=10 reward_fours=50 reward_pieces=2", 1);
    let population = run.lineage().population(&run.record, 1, &Stop::default()).unwrap();
    let goal = population.judging.goal(&run.record.experiment.rules);
    let generation =
        PlayedGeneration::play(&run.record, population.into(), &run.lineage().tree, &Stop::default()).unwrap();
    let mut scene = Scene::default();
    GenerationPlayback { generation: generation.into(), parents: None, frame: 0.0 }
        .draw(&mut scene, Rect::from_min_size(Pos2::ZERO, STAGE));
    assert!(goal.matches(',').count() >= 2 && shown(&scene).join(" ").contains(&goal), "{goal}");

    let mut reel = reel("", shot(ViewKind::Versus, &["dt20", "random"]).saying(HEADING, "")).unwrap();
    let scene = reel.frame(0.5, WIDE, &Stop::default()).unwrap().scene;
    let holds: Vec<_> = scene.texts().into_iter().filter(|written| written.text == "HOLD").collect();
    assert_eq!(holds.len(), 2);
    assert!((0..2).all(|side| !scene.find(Name::Well(side)).unwrap().expand(4.0).intersects(holds[side].area)));
}

#[test]
fn a_walls_numbers_lose_digits_before_they_touch() {
    let playback = Actor::fresh("", &rules("classic"), player("dt10"), Seed(1)).playback;
    for (width, expected) in [(40.0, "3,141"), (28.0, "3.1k"), (24.0, "3k")] {
        let mut scene = Scene::with_smallest_text(framing::SMALLEST_TEXT);
        let game = |_| wall::SmallGame { playback: &playback, label: wall::Label::Number(3_141.0), mark: None };
        wall::draw(&mut scene, Wall::with_columns(&playback.rules, 2.0 * width + 5.0, 2).places(), (0..2).map(game));
        let texts = scene.texts();
        assert!(shown(&scene) == [expected; 2] && texts[1].area.left() - texts[0].area.right() >= 5.0, "{texts:?}");
    }
}

#[test]
fn there_is_a_colour_for_each_hue_that_families_are_given() {
    assert_eq!(theme::FAMILIES.len(), HUES as usize);
}
