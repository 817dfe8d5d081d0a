//! Gives the linker the memory map of the emulated machine.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=memory");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("none") {
        let arch: String = env::var("CARGO_CFG_TARGET_ARCH").expect("cargo sets it");
        let root: &str = env!("CARGO_MANIFEST_DIR");
        println!("cargo::rustc-link-search={root}/memory/{arch}");
        println!("cargo::rustc-link-arg=-Tlink.x");
    }
}
