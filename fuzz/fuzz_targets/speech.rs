#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| passerby_fuzz::scenes::speech(text));
