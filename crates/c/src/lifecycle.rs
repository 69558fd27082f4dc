//! Setting up, starting, stepping, saving and freeing.

use std::ffi::c_char;

use passerby::{Settings, Setup, Simulation};

use crate::boundary::*;

/// A scene that has not started.
pub struct PasserbySetup(Setup);

/// Where one is asked for, null means every core, with explanations.
#[repr(C)]
pub struct PasserbySettings {
    /// 0 uses every core, and 1 only the caller's thread.
    threads: u32,
    /// Whether to keep what `PASSERBY_REPORT_WHY` needs.
    explains: bool,
}

unsafe fn settings_of(given: *const PasserbySettings) -> Settings {
    let own = |given: &PasserbySettings| Settings {
        threads: given.threads as usize,
        explains: given.explains,
        ..Settings::default()
    };
    given.as_ref().map_or_else(Settings::default, own)
}

unsafe fn make<T>(result: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> PasserbyStatus {
    guarded(|| {
        needed((!result.is_null()).then_some(()), "the place for the handle")?;
        result.write(std::ptr::null_mut());
        store(result, Box::into_raw(Box::new(make()?)))
    })
}

unsafe fn take<T>(handle: *mut T) -> Option<Box<T>> {
    (!handle.is_null()).then(|| Box::from_raw(handle))
}

unsafe fn free<T>(handle: *mut T) {
    guarded(|| {
        drop(take(handle));
        Ok(())
    });
}

unsafe fn change(setup: *mut PasserbySetup, call: impl FnOnce(&mut Setup) -> Outcome<&mut Setup>) -> PasserbyStatus {
    guarded(|| call(&mut needed(setup.as_mut(), "the setup")?.0).map(drop))
}

/// From a scene file, a folder that holds `scene.toml`, or the name of a shipped scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_setup_open(scene: *const c_char, setup: *mut *mut PasserbySetup) -> PasserbyStatus {
    make(setup, || Ok(PasserbySetup(Setup::open(text(scene)?)?)))
}

/// From a scene's TOML.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_setup_from_text(
    toml: *const c_char,
    setup: *mut *mut PasserbySetup,
) -> PasserbyStatus {
    make(setup, || Ok(PasserbySetup(Setup::from_text(text(toml)?))))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_setup_seed(setup: *mut PasserbySetup, seed: u64) -> PasserbyStatus {
    change(setup, |setup| Ok(setup.seed(seed)))
}

/// As `--set KEY=VALUE` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_setup_set(setup: *mut PasserbySetup, assignment: *const c_char) -> PasserbyStatus {
    change(setup, |setup| Ok(setup.set(text(assignment)?)?))
}

/// Supplies a file that the scene names, in place of one on the disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_setup_file(
    setup: *mut PasserbySetup,
    path: *const c_char,
    content: *const c_char,
) -> PasserbyStatus {
    change(setup, |setup| Ok(setup.file(text(path)?, text(content)?)))
}

/// Supplies the `.wkt` plan at `path` as a navigation mesh: x and y for each vertex, and three vertices for each
/// triangle. The floor reaches `agent_radius` beyond them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_setup_triangles(
    setup: *mut PasserbySetup,
    path: *const c_char,
    vertices: *const f64,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    agent_radius: f64,
) -> PasserbyStatus {
    change(setup, |setup| {
        let (vertices, triangles) = (slice(vertices.cast(), vertex_count)?, slice(triangles.cast(), triangle_count)?);
        Ok(setup.triangles(text(path)?, vertices, triangles, agent_radius)?)
    })
}

/// For one that is never started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_setup_free(setup: *mut PasserbySetup) {
    free(setup);
}

/// It frees the setup, whether or not it succeeds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_start(
    setup: *mut PasserbySetup,
    settings: *const PasserbySettings,
    simulation: *mut *mut PasserbySimulation,
) -> PasserbyStatus {
    let setup = take(setup);
    make(simulation, || Ok(needed(setup, "the setup")?.0.start(settings_of(settings))?.into()))
}

/// Advances by a tenth of a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_step(simulation: *mut PasserbySimulation) -> PasserbyStatus {
    with_handle(simulation, |handle| {
        handle.happenings = None;
        handle.simulation.step();
        Ok(())
    })
}

/// Writes one file that stands alone. One that is there is replaced only once the new one is whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_save(simulation: *mut PasserbySimulation, path: *const c_char) -> PasserbyStatus {
    with(simulation, |it| Ok(it.save(text(path)?)?))
}

/// From a file of `passerby_save`, or from a run folder where it ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_load(
    path: *const c_char,
    settings: *const PasserbySettings,
    simulation: *mut *mut PasserbySimulation,
) -> PasserbyStatus {
    make(simulation, || Ok(Simulation::load(text(path)?, settings_of(settings))?.into()))
}

/// The bytes that `passerby_save` would write.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_to_bytes(
    simulation: *mut PasserbySimulation,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> PasserbyStatus {
    with(simulation, |it| fill(&it.to_bytes()?, buffer, capacity, length))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_from_bytes(
    bytes: *const u8,
    length: usize,
    settings: *const PasserbySettings,
    simulation: *mut *mut PasserbySimulation,
) -> PasserbyStatus {
    make(simulation, || Ok(Simulation::from_bytes(slice(bytes, length)?, settings_of(settings))?.into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_free(simulation: *mut PasserbySimulation) {
    free(simulation);
}
