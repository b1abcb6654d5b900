//! A soundtrack as AAC.

use std::io;

use rusty_aac::{AacEncoder, AacEncoderConfig};

use super::{
    Soundtrack,
    mix::{Mix, RATE},
};

pub const BITS_A_SECOND: u32 = 256_000;
/// Samples in one packet.
pub const PACKET: usize = 1_024;
/// The encoder holds all that it is given, so it gets this many packets at a time: three minutes.
const PACKETS_AT_ONCE: usize = 8_192;

/// Gives `write` the packets of the first `length` samples, in order.
pub fn encode(sound: &Soundtrack, length: usize, mut write: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mix = Mix::new(sound, length)?;
    let count = length.div_ceil(PACKET);
    for first in (0..count).step_by(PACKETS_AT_ONCE) {
        let wanted = PACKETS_AT_ONCE.min(count - first);
        let mut encoder = AacEncoder::new(AacEncoderConfig { bitrate_bps: BITS_A_SECOND, ..Default::default() });
        for block in mix.blocks(first * PACKET..(first + wanted + 1) * PACKET) {
            encoder.push_pcm(block.as_flattened(), 2, RATE).map_err(io::Error::other)?;
        }
        encoder.finish();
        // Its first packet is silence, which would make all the rest late.
        let packets = std::iter::repeat_with(|| encoder.next_packet().map_err(io::Error::other));
        packets.skip(1).take(wanted).try_for_each(|packet| write(&packet?.data))?;
    }
    Ok(())
}
