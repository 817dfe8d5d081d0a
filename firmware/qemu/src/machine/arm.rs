//! Counts instructions with SysTick, which QEMU's `-icount shift=7` advances 128 ns for each.

use core::arch::asm;

use cortex_m::peripheral::{SYST, syst::SystClkSource};
pub use cortex_m_rt::entry;

/// The clock of mps2-an386 (the M4F), or of the micro:bit (the M0).
const MEGAHERTZ: u64 = if cfg!(target_abi = "eabihf") { 25 } else { 16 };
const INSTRUCTION_NS: u64 = 128;
const TOP: u32 = 0x00ff_ffff;

/// The instructions of `work`, plus a constant.
#[inline(never)]
pub(crate) fn count(work: &mut dyn FnMut()) -> u32 {
    // SAFETY: nothing else uses SysTick, and there are no interrupts.
    let mut timer: SYST = unsafe { cortex_m::Peripherals::steal() }.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(TOP);
    timer.clear_current();
    timer.enable_counter();
    while SYST::get_current() == 0 {}
    timer.has_wrapped();

    let before: u32 = SYST::get_current();
    work();
    let ticks: u64 = u64::from(before.wrapping_sub(SYST::get_current()));

    assert!(!timer.has_wrapped(), "too much work for one count");
    let ticks_a_thousand: u64 = MEGAHERTZ * INSTRUCTION_NS;
    ((ticks * 1000 + ticks_a_thousand / 2) / ticks_a_thousand) as u32
}

/// Runs exactly two instructions a turn.
pub(crate) fn spin(turns: u32) {
    // SAFETY: it touches only its own register and the flags.
    unsafe { asm!("2:", "subs {0}, #1", "bne 2b", inout(reg) turns => _, options(nomem, nostack)) }
}

#[inline(always)]
pub(crate) fn stack_pointer() -> *mut u32 {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {0}, sp", out(reg) pointer, options(nomem, nostack)) }
    pointer
}
