use std::{fmt::Display, io, path::Path};

/// A result whose error is ready to show to the user.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was refused, failed or was stopped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A wrong call or a bad file: the user can mend it.
    #[doc(hidden)]
    #[error("{0}")]
    Input(String),
    #[doc(hidden)]
    #[error("{0}")]
    Failure(String),
    #[doc(hidden)]
    #[error("stopped")]
    Stopped,
}

impl Error {
    /// For a mistake that the user can correct, such as a bad setting. The command exits with code 2.
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// For anything else. The command exits with code 1.
    pub fn failure(message: impl Display) -> Self {
        Self::Failure(message.to_string())
    }
}

impl Error {
    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn unwritable(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::Failure(format!("cannot write {}: {}", path.display(), cause.into()))
    }

    /// Says where the error arose.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::Failure(message) => Self::Failure(format!("{place}: {message}")),
            Self::Stopped => Self::Stopped,
        }
    }
}

/// What a caught panic said.
pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Returns an [`Error::Input`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::base::Error::Input(format!($($message)+)));
        }
    }};
}
pub(crate) use require;
