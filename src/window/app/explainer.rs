//! How it works: the part of the help that shows the run's own players at work.

use egui::{Button, Context, Rect, vec2};

use super::dialog;
use crate::{
    base::Stop,
    film::{Size, framing},
    scene::theme,
    window::{
        shell::{Actions, Explainer},
        toolkit::{canvas, widgets::quiet},
    },
};

const PICTURE: Size = Size { width: 640, height: 360 };
/// A shot holds its last picture for this many seconds, and then plays again.
const HOLD: f64 = 1.5;

pub fn show(context: &Context, explainer: &mut Explainer, actions: &mut Actions) {
    explainer.poll();
    let Explainer { reel, shot, time, .. } = explainer;
    let size = vec2(PICTURE.width as f32, PICTURE.height as f32);
    dialog::frame(context, "How it works", size.x, theme::BACKGROUND, actions, |ui, _| {
        let reel = match reel {
            Some(Ok(reel)) => reel,
            Some(Err(error)) => return drop(quiet(ui, error.to_string())),
            None => return drop(quiet(ui, "Looking at this run's players…")),
        };
        let (start, end) = (reel.starts[*shot], reel.starts[*shot + 1]);
        *time = (*time + f64::from(ui.input(|input| input.stable_dt))) % (end - start + HOLD);
        if let Ok(frame) = reel.frame((start + *time).min(end - 1e-3), PICTURE, &Stop::default()) {
            let area = Rect::from_min_size(ui.cursor().min, size);
            canvas::show(ui, area, framing::scale(PICTURE), |scene, _| *scene = frame.scene);
        }
        context.request_repaint();
        let count = reel.starts.len() - 1;
        ui.horizontal(|ui| {
            for (name, to) in [("Back", shot.checked_sub(1)), ("Next", Some(*shot + 1).filter(|next| *next < count))] {
                if let (true, Some(to)) = (ui.add_enabled(to.is_some(), Button::new(name)).clicked(), to) {
                    (*shot, *time) = (to, 0.0);
                }
            }
            quiet(ui, format!("Step {} of {count}, with this run's own players", *shot + 1));
        });
    });
}
