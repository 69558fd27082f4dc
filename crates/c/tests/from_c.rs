//! Builds C programs against the header and the library, and runs them.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use passerby::{Drive, NewPerson, Settings, Setup, Simulation};

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn build_and_run(source: &str) -> String {
    let (folder, test) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let (program, libraries) = (folder.path().join("program"), test.parent().unwrap());
    let mut build = Command::new("cc");
    build.args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Iinclude", source, "-lpasserby_c"]);
    output_of(
        build.arg("-L").arg(libraries).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(libraries).arg("-o").arg(&program),
    );
    // The path that Cargo sets may lead to the library of an earlier `cargo build`.
    output_of(
        Command::new(program)
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("DYLD_FALLBACK_LIBRARY_PATH")
            .current_dir(&folder),
    )
}

#[test]
fn the_header_is_the_generated_one() {
    let generated = Path::new(env!("OUT_DIR")).join("passerby.h");
    let [now, kept] = [&*generated, Path::new("include/passerby.h")].map(|path| std::fs::read(path).unwrap());
    assert!(now == kept, "copy {} to crates/c/include", generated.display());
}

#[test]
fn each_call_works_and_a_plain_run_has_the_digest_of_rust() {
    let mut station = Simulation::open("station").unwrap();
    (0..40).for_each(|_| station.step());
    assert_eq!(build_and_run("tests/calls.c"), format!("{:016x}", station.digest()));
}

#[test]
fn the_example_plays_the_same_game_as_rust_does_with_no_saving() {
    let mut setup = Setup::open("station").unwrap();
    setup.seed(7);
    let mut station = setup.start(Settings::default()).unwrap();
    let player = NewPerson { name: Some("player"), position: Some([5.0, 75.0, 0.0]), ..NewPerson::default() };
    let player = station.add_person(&player).unwrap();
    for tick in 1..=200 {
        station.drive(player, &Drive::to([5.0 + 1.25 * station.time(), 75.0, 0.0])).unwrap();
        station.step();
        if tick == 100 {
            station.say(player, "Make way, please").unwrap();
        }
    }
    let printed = build_and_run("examples/game.c");
    assert!(printed.contains("player said “Make way, please”"), "{printed}");
    assert!(printed.contains(&format!("x = 29.9. Digest {:016x}", station.digest())), "{printed}");
}
