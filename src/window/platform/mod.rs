//! The macroquad loop, and every remedy for a snag of macroquad with egui.

mod clipboard;
mod crash;
mod drops;
mod icon;
mod keyboard;
mod size;
#[cfg(target_os = "linux")]
mod wayland;

use std::{
    io::{self, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use egui::{Key, Modifiers, Vec2, vec2};
use macroquad::{
    conf::{Conf, UpdateTrigger},
    input::utils::{register_input_subscriber, repeat_all_miniquad_input},
    miniquad::{self, conf::LinuxBackend, window},
    prelude as quad,
};

use self::{clipboard::Clipboard, crash::CrashReport, keyboard::Keyboard, size::WindowSize};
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

/// macOS ends the process as the window closes, so there the loop must hear of that first and save. The request
/// wakes no loop that sleeps, so an idle one only slows down, to frames of [`IDLE_FRAME`].
const MUST_HEAR_QUIT: bool = cfg!(target_os = "macos");
const IDLE_FRAME: Duration = Duration::from_millis(80);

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

/// X11 comes first, even through XWayland, since miniquad does more there.
fn is_wayland() -> bool {
    cfg!(target_os = "linux") && !is_set("DISPLAY")
}

/// The app, which a signal or a crash may have to close from outside the loop.
struct Running {
    app: App,
    size: WindowSize,
    has_crashed: bool,
    /// Where the run was saved.
    closed: Option<Result<Option<PathBuf>>>,
}

impl Running {
    /// It calls nothing of miniquad's, which may be what has crashed.
    fn close(&mut self) -> Result<Option<PathBuf>> {
        let Self { app, size, closed, .. } = self;
        let close = || {
            // Bots go first: saving may take a while, and a second signal cuts it short.
            bot::quit_all();
            size.remember(&app.shell.disk.places);
            app.close()
        };
        closed.get_or_insert_with(close).clone()
    }
}

/// Runs until the window is closed or the process is asked to end. Returns where the run was saved.
pub fn run(mut app: App) -> Result<Option<PathBuf>> {
    let report = CrashReport::among(&app.shell.disk.places);
    report.news().into_iter().for_each(|news| app.shell.messages.announce(news));
    let size = WindowSize::at_opening(&app.shell.disk.places);
    let running = Arc::new(Mutex::new(Running { app, size, has_crashed: false, closed: None }));
    // An idle loop sleeps until the next input, so a signal cannot wait for it.
    let interrupted = running.clone();
    signals::on_interrupt(move || {
        let mut running = lock(&interrupted);
        if let Err(error) = running.close() {
            // Standard error may have gone with the terminal.
            let _ = writeln!(io::stderr(), "error: {error}");
        }
        // The usual exit would tear GL down under the drawing thread.
        signal_hook::low_level::exit(signals::exit_code().into());
    })?;
    handle_panics(running.clone(), report.clone());

    let looping = running.clone();
    let outcome = catch_unwind(|| macroquad::Window::from_config(configuration(size), main_loop(looping)));
    let mut running = lock(&running);
    let saved = running.close();
    match outcome {
        Ok(()) if !running.has_crashed => saved,
        // A display that is named but cannot be used shows itself only as a panic before the first frame.
        Err(panic) if !OPENED.load(Ordering::Relaxed) => Err(no_display(panic_message(&*panic))),
        _ => saved.and(Err(Error::Failure(format!(
            "the window crashed, which is a bug; the run is saved, and there is a report in {}",
            report.path.display()
        )))),
    }
}

fn handle_panics(running: Arc<Mutex<Running>>, report: CrashReport) {
    let (usual_hook, drawing_thread) = (std::panic::take_hook(), thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        if !OPENED.load(Ordering::Relaxed) {
            return;
        }
        usual_hook(panic);
        report.add(panic);
        // Between frames the panic is miniquad's. In a call from the system it will abort, so this is the last chance.
        if thread::current().id() == drawing_thread
            && let Ok(mut running) = running.try_lock()
        {
            // `run` gives the outcome, if it is reached.
            let _ = running.close();
        }
    }));
}

fn configuration(size: WindowSize) -> Conf {
    let mut miniquad_conf = miniquad::conf::Conf {
        window_title: "Tetrarium".into(),
        window_width: size.width.into(),
        window_height: size.height.into(),
        high_dpi: true,
        icon: Some(miniquad::conf::Icon { small: icon::pixels(), medium: icon::pixels(), big: icon::pixels() }),
        ..Default::default()
    };
    miniquad_conf.platform.linux_wm_class = "tetrarium";
    miniquad_conf.platform.linux_backend = if is_wayland() { LinuxBackend::WaylandOnly } else { LinuxBackend::X11Only };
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

/// What comes in from the rest of the desktop.
#[derive(Default)]
struct Input {
    keyboard: Keyboard,
    clipboard: Clipboard,
}

async fn main_loop(running: Arc<Mutex<Running>>) {
    OPENED.store(true, Ordering::Relaxed);
    lock(&running).size.suit_display();
    #[cfg(windows)]
    drops::refuse();
    if MUST_HEAR_QUIT {
        quad::prevent_quit();
    }
    // Subscribers are numbered in order, and egui-macroquad becomes one at its first use.
    let subscriber = register_input_subscriber();
    let eguis_subscriber = subscriber + 1;
    egui_macroquad::cfg(|context| {
        App::prepare(context);
        // egui-macroquad divides the wheel by 90, which is right only where a notch is 120.
        if cfg!(target_os = "linux") {
            context.options_mut(|options| options.line_scroll_speed *= 90.0);
        }
    });
    let font = quad::load_ttf_font_from_bytes(Font::Mono.bytes()).ok();
    let mut last_needed = None;
    let mut input = Input::default();
    loop {
        let started = Instant::now();
        repeat_all_miniquad_input(&mut input.keyboard, subscriber);
        if std::mem::take(&mut input.keyboard.wants_paste) {
            input.clipboard.ask_for_text();
            // If egui-macroquad saw the key, it would wait on this thread for the clipboard's owner.
            repeat_all_miniquad_input(&mut Keyboard::default(), eguis_subscriber);
        }
        let Some(moving) = guarded_frame(&mut lock(&running), &mut input, font.as_ref()) else { return };
        if moving || last_needed.is_none() {
            last_needed = Some(Instant::now());
        }
        let is_idle = last_needed.is_some_and(|time| time.elapsed() > WAKEFUL);
        if is_idle && !MUST_HEAR_QUIT {
            last_needed = None;
        } else {
            window::schedule_update();
        }
        let length = if is_idle && MUST_HEAR_QUIT { IDLE_FRAME } else { SHORTEST_FRAME };
        thread::sleep(length.saturating_sub(started.elapsed()));
        quad::next_frame().await;
    }
}

/// Returns whether another frame is needed, or `None` if it has closed the app.
fn guarded_frame(running: &mut Running, input: &mut Input, font: Option<&quad::Font>) -> Option<bool> {
    running.size.follow();
    // The system may be the caller, and a panic cannot unwind through that.
    let outcome = catch_unwind(AssertUnwindSafe(|| frame(&mut running.app, input, font)));
    running.has_crashed = outcome.is_err();
    let moving = outcome.ok().filter(|_| !quad::is_quit_requested());
    if moving.is_none() {
        // `run` gives the outcome, if it is reached.
        let _ = running.close();
    }
    moving
}

/// Returns whether another is needed.
fn frame(app: &mut App, Input { keyboard, clipboard }: &mut Input, font: Option<&quad::Font>) -> bool {
    app.shell.next.maybe(drops::take());
    clipboard.poll(&mut app.shell.messages).into_iter().for_each(|text| keyboard.paste(text));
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
                let is_doomed = context.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::F12));
                assert!(!is_doomed, "a test asked for a crash");
                let list = controls::list(context, || app.update(context));
                app.shell.messages.check(controls::write(file.as_ref(), &list, context.pixels_per_point()));
            }
            None => app.update(context),
        }
        clipboard.serve(context, app.shell.screen.copied.take());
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
