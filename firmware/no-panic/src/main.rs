//! The firmware of the no-panic link. It is linked and never run.
#![no_std]
#![no_main]

include!(env!("MICROTWEEN_CALLS"));

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    loop {
        core::hint::black_box(CALLS);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        /// Defined nowhere, so the link fails if the optimiser leaves any way to get here.
        safe fn a_path_to_a_panic_remains() -> !;
    }
    a_path_to_a_panic_remains()
}
