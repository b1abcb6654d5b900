//! Picks the vector instructions for a piece of work.

/// As `fearless_simd::dispatch!`, but on x86-64 it builds the work for three levels and not four: AVX-512, AVX2,
/// and the SSE2 that every such CPU has. Each level lengthens the build, and few CPUs stop at SSE4.2.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx512(), level.as_avx2()) {
            (Some(avx512), _) => $crate::dispatch!(@with avx512, $simd => $work),
            (_, Some(avx2)) => $crate::dispatch!(@with avx2, $simd => $work),
            _ => $crate::dispatch!(@with level.as_sse2().expect("x86-64 has SSE2"), $simd => $work),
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
