fn main() {
    // For a build by plain `cargo` on macOS; maturin adds these itself.
    pyo3_build_config::add_extension_module_link_args();
}
