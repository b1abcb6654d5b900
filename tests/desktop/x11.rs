//! What a window manager and a file manager say to a window, and what else xdotool cannot do.

use std::collections::BTreeSet;

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, PropMode, SELECTION_NOTIFY_EVENT,
            SelectionNotifyEvent, WindowClass,
        },
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use crate::support::wait_until;

struct Client(RustConnection);

impl Client {
    fn on(display: &str) -> Self {
        Self(RustConnection::connect(Some(display)).unwrap().0)
    }

    fn atom(&self, name: &str) -> u32 {
        self.0.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn send(&self, window: u32, kind: &str, data: [u32; 5]) {
        let message = ClientMessageEvent::new(32, window, self.atom(kind), data);
        self.0.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }
}

/// Whether the top of the screen has the many shades of text.
pub fn is_anything_drawn(display: &str) -> bool {
    let Client(x) = Client::on(display);
    let image = x.get_image(ImageFormat::Z_PIXMAP, x.setup().roots[0].root, 0, 0, 600, 100, u32::MAX).unwrap();
    image.reply().unwrap().data.into_iter().collect::<BTreeSet<u8>>().len() > 50
}

pub fn has_clipboard_owner(display: &str) -> bool {
    let client = Client::on(display);
    client.0.get_selection_owner(client.atom("CLIPBOARD")).unwrap().reply().unwrap().owner != x11rb::NONE
}

pub fn ask_to_close(display: &str, window: u32) {
    let client = Client::on(display);
    client.send(window, "WM_PROTOCOLS", [client.atom("WM_DELETE_WINDOW"), CURRENT_TIME, 0, 0, 0]);
}

/// By the XDND protocol, with the file offered both as a path and as a URI.
pub fn drop_file(display: &str, window: u32, path: &str) {
    let client = Client::on(display);
    let (x, source) = (&client.0, client.0.generate_id().unwrap());
    let root = x.setup().roots[0].root;
    x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &Default::default()).unwrap();
    x.set_selection_owner(source, client.atom("XdndSelection"), CURRENT_TIME).unwrap();
    let [uris, text] = ["text/uri-list", "UTF8_STRING"].map(|name| client.atom(name));
    client.send(window, "XdndEnter", [source, 5 << 24, uris, text, 0]);
    client.send(window, "XdndPosition", [source, 0, 400 << 16 | 400, CURRENT_TIME, client.atom("XdndActionCopy")]);
    client.send(window, "XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
    wait_until(|| {
        let Some(Event::SelectionRequest(asked)) = x.poll_for_event().unwrap() else { return false };
        let answer = if asked.target == uris { format!("file://{path}\r\n") } else { path.into() };
        x.change_property8(PropMode::REPLACE, asked.requestor, asked.property, asked.target, answer.as_bytes())
            .unwrap();
        let done = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: asked.time,
            requestor: asked.requestor,
            selection: asked.selection,
            target: asked.target,
            property: asked.property,
        };
        x.send_event(false, asked.requestor, EventMask::NO_EVENT, done).unwrap().check().unwrap();
        true
    });
}
