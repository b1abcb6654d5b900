#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(tetrarium::fuzzing::fumen(text)));
