//! CBOR with errors that can be shown: ciborium's own print as Rust source.

use std::io::{self, Read, Write};

use ciborium::{de, ser};
use serde::{Serialize, de::DeserializeOwned};

pub fn write(value: &impl Serialize, to: impl Write) -> io::Result<()> {
    ciborium::into_writer(value, to).map_err(|error| match error {
        ser::Error::Io(cause) => cause,
        ser::Error::Value(reason) => io::Error::other(reason),
    })
}

pub fn read<T: DeserializeOwned>(from: impl Read) -> io::Result<T> {
    ciborium::from_reader(from).map_err(|error| match error {
        de::Error::Io(cause) => cause,
        de::Error::Semantic(_, reason) => io::Error::other(reason),
        de::Error::Syntax(_) | de::Error::RecursionLimitExceeded => io::Error::other("it is not valid CBOR"),
    })
}
