//! Counts instructions with `minstret`, which is exact under QEMU's `-icount shift=0`.

use core::arch::asm;

pub use riscv_rt::entry;

#[inline(always)]
fn retired() -> u32 {
    let count;
    // SAFETY: it only reads a register.
    unsafe { asm!("csrr {0}, minstret", out(reg) count, options(nostack)) }
    count
}

/// The instructions of `work`, plus a constant.
#[inline(never)]
pub(crate) fn count(work: &mut dyn FnMut()) -> u32 {
    let before: u32 = retired();
    work();
    retired().wrapping_sub(before)
}

/// Runs exactly two instructions a turn.
pub(crate) fn spin(turns: u32) {
    // SAFETY: it touches only its own register.
    unsafe {
        asm!("2:", "addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) turns => _, options(nomem, nostack));
    }
}

#[inline(always)]
pub(crate) fn stack_pointer() -> *mut u32 {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mv {0}, sp", out(reg) pointer, options(nomem, nostack)) }
    pointer
}
