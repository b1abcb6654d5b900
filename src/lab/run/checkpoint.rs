//! The checkpoint is two CBOR values, a [`Head`] and the learner's state, in a gzip wrapper. It is
//! not compressed, since weights hardly shrink: the wrapper is there for its checksum.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Read},
    path::Path,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};

use super::Progress;
use crate::{
    base::{
        Error, Result, cbor,
        files::{self, Format},
    },
    learn::Stepper,
};

#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    pub format: Format,
    /// The text of `experiment.ron`, to notice if that was edited.
    pub experiment: String,
    pub progress: Progress,
}

pub(super) fn write(path: &Path, head: &Head, learner: &dyn Stepper) -> Result<()> {
    files::replace(path, |file| {
        let mut writer = BufWriter::new(GzEncoder::new(file, Compression::none()));
        cbor::write(head, &mut writer)?;
        learner.save(&mut writer)?;
        writer.into_inner().map_err(io::IntoInnerError::into_error)?.finish().map(drop)
    })
}

/// The head, and a reader that stands at the learner's state.
pub(super) fn read(path: &Path) -> Result<(Head, impl Read + use<>)> {
    let open = || {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
        Ok(BufReader::new(GzDecoder::new(file)))
    };
    // The checksum comes last, so the whole file is read once before any of it is parsed.
    io::copy(&mut open()?, &mut io::sink()).map_err(|cause| damaged(path, cause))?;
    let mut reader = open()?;
    let head = cbor::read(&mut reader).map_err(|cause| Error::unreadable(path, cause))?;
    Ok((head, reader))
}

pub(super) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!(
        "{} is damaged ({cause}); `train` on the experiment.ron beside it repeats the run",
        path.display()
    ))
}
