//! What the fuzz targets require of expressions, library files and instructions.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use passerby_action::expression::{Inputs, Registers};
use passerby_action::file::{ActionFile, Code, CodeList};
use passerby_action::*;
use passerby_sim::{Files, Options, Registry, Scene, World};
use passerby_source::{Problems, Source};

const TICKS: usize = 40;

/// The door example, with a library file, a second person and things to talk about.
fn scene(library: &str) -> Result<Scene, Problems> {
    let more = "[[crowd]]\nname = 'bob'\ncount = 1\ntraits.role = 'officer'\n\
        [[object]]\nkind = 'vending_machine'\nat = [3, 5.5]\n\
        [[object]]\nkind = 'train'\nat = [13, 3]\nplace = 'garden'\n\
        [[event]]\nkind = 'collapse'\nat = 0.5\n";
    let given = if library.contains("ensemble.pastime") { "[[ensemble]]\nname = 'pastime'\nwho = 'bob'\n" } else { "" };
    let text = format!("library = ['fuzzed.toml']\n{}{more}{given}", include_str!("../../examples/door/scene.toml"));
    let files = Files::in_folder(Source::new("scene.toml", text), Path::new("/dev/null"));
    let files = files.with("rooms.wkt", include_str!("../../examples/door/rooms.wkt")).with("fuzzed.toml", library);
    Scene::load(
        files.with("stop_for_music.toml", include_str!("../../examples/busker/stop_for_music.toml")),
        Registry::standard(),
    )
}

/// It runs, and a copy that is saved half way goes on the same.
pub(crate) fn run(scene: Arc<Scene>, instruction: Option<&str>) {
    let options = Options { threads: 1, journal: true, ..Options::default() };
    let mut world = World::new(scene.clone(), 1, &options).expect("one thread can be used");
    if instruction.is_some_and(|text| world.instruct(text).is_err()) {
        return;
    }
    (0..TICKS / 2).for_each(|_| world.step());
    let mut saved = Vec::new();
    world.save(&mut saved).expect("memory can be written");
    let mut copy = World::load(scene, &saved[..], &options).expect("what is saved can be loaded");
    for world in [&mut world, &mut copy] {
        (0..TICKS / 2).for_each(|_| world.step());
    }
    assert_eq!(world.summary().digest, copy.summary().digest);
}

/// The text is refused, or it gives a library that runs.
pub fn library(text: &str) {
    if let Ok(scene) = scene(text) {
        run(scene.into(), None);
    }
}

/// The text is refused as a value and as a step, or it compiles; a value can then be computed.
pub fn expression(text: &str) {
    struct Ones;
    impl Inputs for Ones {
        fn variable(&self, _: usize, _: usize) -> Value {
            1.0.into()
        }
        fn cue(&self, _: usize, _: CueId, _: &[Value]) -> Value {
            1.0.into()
        }
    }
    let cue = |parameters: &[Type]| CueSignature {
        parameters: parameters.into(),
        result: Type::Number.into(),
        draws: false,
        reveals: false,
    };
    let primitive =
        |parameters: &[Type]| PrimitiveSignature { parameters: parameters.into(), channels: Channels::LEGS };
    let vocabulary = Vocabulary {
        cues: [
            ("distance".into(), cue(&[Type::Target])),
            ("speed".into(), cue(&[Type::Me])),
            ("board.count".into(), cue(&[])),
        ]
        .into(),
        primitives: [
            ("go".into(), primitive(&[Type::Target, Type::Number, Type::Number])),
            ("make".into(), primitive(&[Type::Kind])),
            (ASSIGN.into(), primitive(&[Type::Nothing; 3])),
            (ADD.into(), primitive(&[Type::Nothing; 3])),
        ]
        .into(),
        settable: 1..3,
        kinds: vec!["ticket".into()],
    };
    let (source, code) = (Source::new("fuzzed", text), Code::new(text, 0..text.len()));
    let mut compiler = Compiler::new(&vocabulary, Symbols::default());
    if let Ok((value, _)) = compiler.expression(&source, &code, &Scope::new([("seconds", Type::Number)]), true) {
        assert!(!value.value(&Ones, &mut Registers::default()).number().is_some_and(f64::is_nan));
    }
    let action = ActionFile { steps: Some(vec![CodeList(vec![code; 2], 0..0)]), ..ActionFile::default() };
    compiler.unlisted_action(&source, "fuzzed", &action);
}

/// The text is refused, or it can be carried out.
pub fn english(text: &str) {
    static SCENE: LazyLock<Arc<Scene>> = LazyLock::new(|| scene("").expect("the sample is valid").into());
    if SCENE.reading(text).is_ok() {
        run(SCENE.clone(), Some(text));
    }
}
