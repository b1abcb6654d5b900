#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| _ = tetrarium::fuzzing::files(text));
