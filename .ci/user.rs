//! A user's first program, which the packaging step builds outside the checkout.
#![cfg_attr(target_os = "none", no_std, no_main)]

use microtween::{Ease, Instant, Timing, Tween};

#[cfg_attr(target_os = "none", unsafe(export_name = "_start"))]
fn main() {
    let timing = Timing::new(1000, Ease::LINEAR);
    let tween = Tween::new(1000_u16, 2000, timing, Instant::from_millis(0));
    assert_eq!(tween.value_at(Instant::from_millis(250)), 1250);
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
