//! The macroquad loop, and every remedy for a snag of macroquad with egui.

mod icon;
mod keyboard;

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use egui::{Context, Key, OutputCommand, Vec2, vec2};
use macroquad::{
    conf::{Conf, UpdateTrigger},
    input::utils::{register_input_subscriber, repeat_all_miniquad_input},
    miniquad::{self, conf::LinuxBackend, window},
    prelude as quad,
};

use self::keyboard::Keyboard;
use super::{app::App, toolkit::controls};
use crate::{
    base::{Error, Result, lock, panic_message, signals},
    bot,
    film::Pixmap,
    scene::{Colour, Font, Theme, theme},
};

/// For displays that do not pace the loop themselves.
const SHORTEST_FRAME: Duration = Duration::from_micros(16_000);

/// On X11, input that comes during the last frame before a sleep is held back until there is more. So
/// the loop stays awake for this long after it was woken or was last needed.
const WAKEFUL: Duration = Duration::from_millis(300);

const OPENING_SIZE: (u16, u16) = (1280, 800);

static OPENED: AtomicBool = AtomicBool::new(false);

/// With no display, miniquad would panic in `XOpenDisplay`.
pub fn require_display() -> Result<()> {
    if cfg!(all(unix, not(target_os = "macos"))) && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(no_display("neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    Ok(())
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|name| !name.is_empty())
}

fn no_display(cause: &str) -> Error {
    Error::Failure(format!(
        "there is no display to open a window on ({cause}). `tetrarium train quickstart` needs none, nor do resume, eval and record"
    ))
}

/// Runs until the window is closed or the process is asked to end. Returns where the run was saved.
pub fn run(app: App) -> Result<Option<PathBuf>> {
    let app = Arc::new(Mutex::new(app));
    // An idle loop sleeps until the next input, so a signal cannot wait for it.
    let interrupted = app.clone();
    signals::on_interrupt(move || {
        let mut app = lock(&interrupted);
        if let Err(error) = close(&mut app) {
            // Standard error may have gone with the terminal.
            let _ = writeln!(io::stderr(), "error: {error}");
        }
        // The usual exit would tear GL down under the drawing thread.
        signal_hook::low_level::exit(signals::exit_code().into());
    })?;

    // A display that is named but cannot be used shows itself only as a panic before the first frame.
    let looping = app.clone();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if OPENED.load(Ordering::Relaxed) {
            usual_hook(panic);
        }
    }));
    let outcome = std::panic::catch_unwind(|| macroquad::Window::from_config(configuration(), main_loop(looping)));
    let saved = close(&mut lock(&app));
    match outcome {
        Ok(()) => saved,
        Err(_) if OPENED.load(Ordering::Relaxed) => {
            saved.and(Err(Error::failure("the window crashed, which is a bug; the run is saved")))
        }
        Err(panic) => Err(no_display(panic_message(&*panic))),
    }
}

/// Bots go first: saving may take a while, and a second signal cuts it short.
fn close(app: &mut App) -> Result<Option<PathBuf>> {
    bot::quit_all();
    app.close()
}

fn configuration() -> Conf {
    let mut miniquad_conf = miniquad::conf::Conf {
        window_title: "Tetrarium".into(),
        window_width: OPENING_SIZE.0.into(),
        window_height: OPENING_SIZE.1.into(),
        high_dpi: true,
        icon: Some(miniquad::conf::Icon { small: icon::pixels(), medium: icon::pixels(), big: icon::pixels() }),
        ..Default::default()
    };
    miniquad_conf.platform.linux_wm_class = "tetrarium";
    // X11 comes first, even through XWayland, since miniquad does more there.
    miniquad_conf.platform.linux_backend =
        if is_set("DISPLAY") { LinuxBackend::X11Only } else { LinuxBackend::WaylandOnly };
    // With libdecor 0.1 no window opens, and the frame that miniquad draws crashes a full screen.
    miniquad_conf.platform.wayland_decorations = miniquad::conf::WaylandDecorations::ServerOnly;
    // Otherwise an idle window spins a core.
    miniquad_conf.platform.blocking_event_loop = true;
    let any_input = UpdateTrigger {
        key_down: true,
        mouse_down: true,
        mouse_up: true,
        mouse_motion: true,
        mouse_wheel: true,
        specific_key: None,
        touch: true,
    };
    Conf { miniquad_conf, update_on: Some(any_input), ..Default::default() }
}

async fn main_loop(app: Arc<Mutex<App>>) {
    OPENED.store(true, Ordering::Relaxed);
    // On X11 the size asked for is in pixels, whatever the display's scale.
    if cfg!(target_os = "linux") && quad::screen_dpi_scale() > 1.0 {
        quad::request_new_screen_size(OPENING_SIZE.0.into(), OPENING_SIZE.1.into());
    }
    egui_macroquad::cfg(|context| {
        App::prepare(context);
        // egui-macroquad divides the wheel by 90, which is right only where a notch is 120.
        if cfg!(target_os = "linux") {
            context.options_mut(|options| options.line_scroll_speed *= 90.0);
        }
    });
    let font = quad::load_ttf_font_from_bytes(Font::Mono.bytes()).ok();
    let mut copied = None;
    let mut last_needed = None;
    let mut keyboard = Keyboard::default();
    let subscriber = register_input_subscriber();
    loop {
        let started = Instant::now();
        repeat_all_miniquad_input(&mut keyboard, subscriber);
        if frame(&mut lock(&app), &mut keyboard, &mut copied, font.as_ref()) || last_needed.is_none() {
            last_needed = Some(Instant::now());
        }
        if last_needed.take_if(|time| time.elapsed() > WAKEFUL).is_none() {
            window::schedule_update();
        }
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(started.elapsed()));
        quad::next_frame().await;
    }
}

/// Returns whether another is needed.
fn frame(app: &mut App, keyboard: &mut Keyboard, copied: &mut Option<String>, font: Option<&quad::Font>) -> bool {
    let _theme = app.shell.look.theme.enter();
    let mut moving = false;
    quad::clear_background(colour(theme::BACKGROUND));
    egui_macroquad::ui(|context| {
        // Left alone, egui stays at 1x on a HiDPI screen.
        let points = vec2(quad::screen_width(), quad::screen_height());
        context.set_pixels_per_point(quad::screen_dpi_scale() * zoom(points));
        keyboard.correct(context);
        match std::env::var_os("TETRARIUM_CONTROLS").filter(|_| context.input(|input| input.key_pressed(Key::F12))) {
            Some(file) => {
                let list = controls::list(context, || app.update(context));
                app.shell.messages.check(controls::write(file.as_ref(), &list, context.pixels_per_point()));
            }
            None => app.update(context),
        }
        keep_clipboard(context, copied);
        moving = context.has_requested_repaint();
    });
    egui_macroquad::draw();
    app.shell.recorder.capture(&mut app.shell.messages, screen);
    // Drawn after the capture, so that it stays out of the film.
    if let Some(elapsed) = app.shell.recorder.elapsed().filter(|_| app.shell.screen.presenting) {
        let right = quad::screen_width();
        quad::draw_circle(right - 84.0, 27.0, 6.0, colour(theme::ALERT));
        quad::draw_text_ex(
            &elapsed,
            right - 72.0,
            33.0,
            quad::TextParams { font, font_size: 16, color: colour(theme::ALERT), ..Default::default() },
        );
    }
    moving
}

/// macroquad's own widgets empty the clipboard for as long as Ctrl+C is held.
fn keep_clipboard(context: &Context, copied: &mut Option<String>) {
    context.output(|output| {
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command {
                *copied = Some(text.clone());
            }
        }
    });
    if let Some(text) = copied {
        window::clipboard_set(text);
        context.request_repaint();
    }
    if !context.input(|input| input.modifiers.ctrl || input.modifiers.command) {
        *copied = None;
    }
}

/// What is on view. `None` while the window has no size.
fn screen() -> Option<Pixmap> {
    let (width, height) = window::screen_size();
    let mut picture = Pixmap::new(width as u32, height as u32)?;
    let image = quad::get_screen_data();
    // It comes upside down, and not opaque.
    let row = 4 * usize::from(image.width).max(1);
    for (to, from) in picture.data_mut().chunks_exact_mut(row).zip(image.bytes.chunks_exact(row).rev()) {
        to.copy_from_slice(from);
        to.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
    }
    Some(picture)
}

fn colour(colour: Colour) -> quad::Color {
    let [red, green, blue, alpha] = Theme::current().palette.resolve(colour).0;
    quad::Color::from_rgba(red, green, blue, alpha)
}

/// How much to enlarge everything in a window of this size, so that it neither crowds nor dwindles.
fn zoom(window: Vec2) -> f32 {
    if window.x < 1_240.0 || window.y < 760.0 {
        return ((window / vec2(1_170.0, 730.0)).min_elem() * 16.0).floor().clamp(8.0, 14.0) / 16.0;
    }
    ((window / vec2(1_420.0, 890.0)).min_elem() * 8.0).round().clamp(8.0, 32.0) / 8.0
}
