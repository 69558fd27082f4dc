#![allow(dead_code, reason = "each test file uses its own part")]

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The exit code, and standard output and error together. A `~` is a space within an argument.
pub fn passerby(folder: &Path, arguments: &str) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_passerby"))
        .args(arguments.split(' ').map(|word| word.replace('~', " ")))
        .current_dir(folder)
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

pub fn succeeds(folder: &Path, arguments: &str) -> String {
    let (code, text) = passerby(folder, arguments);
    assert_eq!(code, 0, "{arguments}\n{text}");
    text
}

pub fn refused(folder: &Path, arguments: &str, expected: &str) {
    let (code, text) = passerby(folder, arguments);
    assert!(code == 2 && text.contains(expected), "{arguments}\n{code}: {text}");
}

pub fn summary(run: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(run.as_ref().join("summary.json")).unwrap()).unwrap()
}

pub fn listing(folder: impl AsRef<Path>) -> Vec<String> {
    let mut names: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
