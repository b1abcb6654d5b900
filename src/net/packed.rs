//! For `#[serde(with)]` on a long list of weights: numbers in text files, but one block of bytes in
//! checkpoints, which is many times quicker to write and to read.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub fn serialize<S: Serializer>(weights: &[f32], to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() {
        return weights.serialize(to);
    }
    let bytes: Vec<[u8; 4]> = weights.iter().map(|weight| weight.to_le_bytes()).collect();
    to.serialize_bytes(bytes.as_flattened())
}

pub fn deserialize<'de, D: Deserializer<'de>, W: From<Vec<f32>>>(from: D) -> Result<W, D::Error> {
    let weights = if from.is_human_readable() { Vec::deserialize(from) } else { from.deserialize_byte_buf(Unpacker) };
    weights.map(W::from)
}

struct Unpacker;

impl de::Visitor<'_> for Unpacker {
    type Value = Vec<f32>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("four bytes for each weight")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Vec<f32>, E> {
        match bytes.as_chunks() {
            (weights, []) => Ok(weights.iter().copied().map(f32::from_le_bytes).collect()),
            _ => Err(E::invalid_length(bytes.len(), &self)),
        }
    }
}
