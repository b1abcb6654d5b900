//! Picks the vector instructions for a piece of work.

/// As `fearless_simd::dispatch!`, but on x86-64 it builds the work for two levels and not four: AVX2, and the
/// SSE2 that every such CPU has. The other two doubled the build time.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match level.as_avx2() {
            Some(avx2) => $crate::dispatch!(@with avx2, $simd => $work),
            None => $crate::dispatch!(@with level.as_sse2().expect("x86-64 has SSE2"), $simd => $work),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $work);
        result
    }};
    (@with $token:expr, $simd:pat => $work:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $work)
    }};
}
pub(crate) use dispatch;
