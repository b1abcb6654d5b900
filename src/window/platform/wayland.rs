//! The sizes of Wayland's screens.
//!
//! When a compositor makes the window fill a screen, miniquad shows one more frame at the old size. If that is larger
//! than the screen, the compositor ends the connection. So the window must never open larger than a screen.

use wayland_client::{
    Connection, Dispatch, QueueHandle, WEnum,
    protocol::{
        wl_output::{self, Mode, Transform, WlOutput},
        wl_registry::{self, WlRegistry},
    },
};

#[derive(Default)]
struct Screen {
    pixels: (i32, i32),
    scale: i32,
    is_on_its_side: bool,
}

struct Screens(Vec<Screen>);

/// Both are in points.
pub fn fitted_to_screens(size: (u16, u16)) -> (u16, u16) {
    screens().unwrap_or_default().iter().fold(size, |(width, height), screen| {
        let (across, up) = screen.pixels;
        let (across, up) = if screen.is_on_its_side { (up, across) } else { (across, up) };
        let within = |side: u16, pixels: i32| match u16::try_from(pixels / screen.scale.max(1)) {
            Ok(points @ 1..) => side.min(points),
            _ => side,
        };
        (within(width, across), within(height, up))
    })
}

/// A display that cannot be reached is reported when the window fails to open.
fn screens() -> Option<Vec<Screen>> {
    let connection = Connection::connect_to_env().ok()?;
    let mut queue = connection.new_event_queue();
    connection.display().get_registry(&queue.handle(), ());
    let mut screens = Screens(Vec::new());
    // The first brings the screens, and the second their sizes.
    queue.roundtrip(&mut screens).ok()?;
    queue.roundtrip(&mut screens).ok()?;
    Some(screens.0)
}

impl Dispatch<WlRegistry, ()> for Screens {
    fn event(
        screens: &mut Self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        _: &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_registry::Event::Global { name, interface, version } = event
            && interface == "wl_output"
        {
            registry.bind::<WlOutput, _, _>(name, version.min(2), queue, screens.0.len());
            screens.0.push(Screen::default());
        }
    }
}

impl Dispatch<WlOutput, usize> for Screens {
    fn event(
        screens: &mut Self,
        _: &WlOutput,
        event: wl_output::Event,
        index: &usize,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let screen = &mut screens.0[*index];
        match event {
            wl_output::Event::Mode { flags: WEnum::Value(flags), width, height, .. }
                if flags.contains(Mode::Current) =>
            {
                screen.pixels = (width, height);
            }
            wl_output::Event::Scale { factor } => screen.scale = factor,
            wl_output::Event::Geometry { transform: WEnum::Value(turn), .. } => {
                screen.is_on_its_side =
                    matches!(turn, Transform::_90 | Transform::_270 | Transform::Flipped90 | Transform::Flipped270);
            }
            _ => {}
        }
    }
}
