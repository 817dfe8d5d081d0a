//! What the programs in `bin/` share: an entry point, a console and an instruction counter.
//!
//! Each program prints lines of `name<TAB>value`, which the harness collects.
#![no_std]

#[cfg(not(target_os = "none"))]
extern crate std;

#[cfg(target_os = "none")]
#[cfg_attr(target_arch = "arm", path = "machine/arm.rs")]
#[cfg_attr(target_arch = "riscv32", path = "machine/riscv.rs")]
pub mod machine;
#[cfg(target_os = "none")]
pub mod measure;
pub mod scene;
#[path = "../../../benches/standard/work.rs"]
pub mod work;

#[cfg(target_os = "none")]
pub use semihosting::{println, process::exit};
#[cfg(not(target_os = "none"))]
pub use std::println;

/// Makes `$run` the program, on an emulated machine or on the host. A panic fails it.
#[macro_export]
macro_rules! program {
    ($run:path) => {
        #[cfg(target_os = "none")]
        #[$crate::machine::entry]
        fn main() -> ! {
            $run();
            $crate::exit(0)
        }

        #[cfg(target_os = "none")]
        #[panic_handler]
        fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
            $crate::println!("{info}");
            $crate::exit(1)
        }

        #[cfg(not(target_os = "none"))]
        fn main() {
            $run();
        }
    };
}

/// Like [`program!`], for a firmware that is weighed and never run: it has no console, and its
/// panic handler formats nothing.
#[macro_export]
macro_rules! weighed {
    ($run:expr) => {
        #[$crate::machine::entry]
        fn main() -> ! {
            loop {
                $run();
            }
        }

        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
            loop {}
        }
    };
}
