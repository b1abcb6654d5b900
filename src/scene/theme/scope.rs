//! A theme as a value, and how work comes to be done in it.

use std::{
    cell::RefCell,
    marker::PhantomData,
    sync::{Arc, LazyLock},
};

use tiny_skia::Pixmap;

use super::{BACKGROUND, Palette, TEXT};
use crate::scene::Fonts;

thread_local! {
    static ENTERED: RefCell<Option<Arc<Theme>>> = const { RefCell::new(None) };
}

/// By default, `night`.
#[derive(Clone, Debug, Default)]
pub struct Theme {
    pub palette: Palette,
    pub fonts: Fonts,
    pub logo: Option<Pixmap>,
}

/// Until it is dropped, its thread works in a theme.
#[must_use]
pub struct ThemeScope {
    outer: Option<Arc<Theme>>,
    on_one_thread: PhantomData<*const ()>,
}

impl Theme {
    /// Text is measured all through a view's layout, so the theme is entered once and not handed to every call. A
    /// painter keeps the theme in which it was made.
    pub fn enter(self: &Arc<Self>) -> ThemeScope {
        ThemeScope { outer: ENTERED.replace(Some(self.clone())), on_one_thread: PhantomData }
    }

    /// The one that this thread has entered, or else `night`.
    pub fn current() -> Arc<Self> {
        static NIGHT: LazyLock<Arc<Theme>> = LazyLock::new(Arc::default);
        ENTERED.with_borrow(|entered| entered.as_ref().unwrap_or(&NIGHT).clone())
    }

    pub fn is_dark(&self) -> bool {
        let brightness = |role| self.palette.resolve(role).0.map(u32::from).iter().sum::<u32>();
        brightness(BACKGROUND) < brightness(TEXT)
    }
}

impl Drop for ThemeScope {
    fn drop(&mut self) {
        ENTERED.set(self.outer.take());
    }
}
