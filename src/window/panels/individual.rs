//! What can be done with the individual on the stage.

use egui::Ui;

use super::{play, race};
use crate::{
    base::{
        Seed,
        numbers::{count, measure},
    },
    lab::Leader,
    learn::Individual,
    play::Actor,
    window::{
        App,
        widgets::{entry, menu, primary},
    },
};

const MOST_GAMES_LISTED: usize = 100;

pub fn toolbar(app: &mut App, ui: &mut Ui) {
    if let Some(session) = &app.session
        && !app.watch.following
        && ui.add(primary("Follow")).on_hover_text("Go back to the newest leader").clicked()
    {
        app.watch.follow(&session.status);
        app.playing = true;
    }
    games(app, ui);
    parents(app, ui);
    if let Some(watched) = app.watched() {
        if ui.button("Pin").on_hover_text("Keep this player at hand, to watch, race or breed from later").clicked() {
            app.pin(watched.clone());
        }
        if !watched.saved.player.genes().is_empty()
            && ui.button("Mutate").on_hover_text("Race it against a mutated copy of itself").clicked()
        {
            race::against_mutant(app, watched.clone());
        }
        let welcome =
            app.session.as_ref().is_some_and(|session| session.accepts_parent(&*watched.saved.player).is_ok());
        if welcome
            && ui.button("Mark as parent").on_hover_text("Choose the parents of the next generation by hand").clicked()
        {
            watched.put_on(&mut app.parents);
        }
    }
    if app.watch.actor.is_some() && ui.button("Take over").on_hover_text("Play on from here yourself").clicked() {
        play::take_over(app);
    }
}

fn games(app: &mut App, ui: &mut Ui) {
    let (Some(session), Some((individual, current))) = (&app.session, &app.watch.subject) else {
        if let Some(Actor { title, playback }) = &app.watch.actor
            && let Some(player) = playback.player()
            && ui.button("New game").clicked()
        {
            app.watch.show_guest(Actor::fresh(title, &playback.rules, player.clone(), Seed::fresh()));
            app.playing = true;
        }
        return;
    };
    let (records, mut picked) = (&individual.member.games, None);
    let label = if *current < records.len() {
        format!("Game {} of {}", current + 1, records.len())
    } else {
        "A new game".into()
    };
    menu(ui, &label, |ui| {
        for (index, record) in records.iter().enumerate().take(MOST_GAMES_LISTED) {
            let text =
                format!("Game {}: fitness {} in {} pieces", index + 1, measure(record.fitness), count(record.pieces));
            picked = picked.or(entry(ui, text, index == *current).then_some(index));
        }
        picked = picked.or(entry(ui, "A new game", false).then_some(records.len().max(current + 1)));
    });
    if let Some(game) = picked {
        app.watch.pick_game(session.record(), game);
        app.playing = true;
    }
}

fn parents(app: &mut App, ui: &mut Ui) {
    let (Some(session), Some((individual, _))) = (&app.session, &app.watch.subject) else { return };
    let (member, mut picked) = (&individual.member, None);
    if member.parents.is_empty() {
        return;
    }
    menu(ui, "Parents", |ui| {
        for parent in &member.parents {
            let name = parent.id.map_or("A player picked by hand".into(), |id| id.to_string());
            let shared =
                parent.player.genes().iter().zip(member.player.genes()).filter(|(theirs, ours)| theirs == ours).count();
            let total = member.player.genes().len();
            let text = if total == 0 {
                name.clone()
            } else {
                format!("{name}: {} of {} weights in common", count(shared as u64), count(total as u64))
            };
            if entry(ui, text, false) {
                let member = Individual::newborn(parent.id.unwrap_or(member.id), parent.player.clone(), Vec::new());
                picked = Some((
                    format!("{name}, a parent of {}", individual.member.id),
                    Leader { step: member.id.step, member, trial: individual.trial },
                ));
            }
        }
        ui.checkbox(&mut app.watch.show_changes, "Light the weights that mutation changed");
    });
    if let Some((title, parent)) = picked {
        app.watch.pick(session.record(), title, parent, 0);
    }
}
