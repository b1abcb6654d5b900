//! Functions that give the same bits on every platform, which those of `f32` and `f64` do not.
//!
//! Whatever can reach a result uses these, and `clippy.toml` sees to that. Arithmetic and `sqrt` are the same
//! everywhere already.

/// An `f32` is worked on as an `f64`, so that its result is all but always the nearest one.
pub trait Real: Copy + Into<f64> + std::ops::MulAssign + From<u8> {
    fn nearest(value: f64) -> Self;
}

impl Real for f32 {
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    fn nearest(value: f64) -> Self {
        value
    }
}

pub fn exp<T: Real>(x: T) -> T {
    T::nearest(libm::exp(x.into()))
}

pub fn ln<T: Real>(x: T) -> T {
    T::nearest(libm::log(x.into()))
}

pub fn log10<T: Real>(x: T) -> T {
    T::nearest(libm::log10(x.into()))
}

pub fn powf<T: Real>(base: T, exponent: T) -> T {
    T::nearest(libm::pow(base.into(), exponent.into()))
}

/// By squaring. The standard `powi` will do for a square or an exact power, but Windows rounds others in its own way.
#[inline]
pub fn powi<T: Real>(mut base: T, mut exponent: u32) -> T {
    let mut power = T::from(1);
    while exponent > 0 {
        if exponent & 1 == 1 {
            power *= base;
        }
        base *= base;
        exponent >>= 1;
    }
    power
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_platforms_own_but_for_rounding() {
        for x in (1..200).map(|x| f64::from(x) / 7.0) {
            let pairs = [(exp(x), x.exp()), (ln(x), x.ln()), (log10(x), x.log10()), (powf(x, 0.3), x.powf(0.3))];
            for (ours, theirs) in pairs.into_iter().chain((0..12).map(|n| (powi(x, n), x.powi(n as i32)))) {
                assert!((ours - theirs).abs() <= 1e-14 * theirs.abs(), "{x}");
            }
        }
    }
}
