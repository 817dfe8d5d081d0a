//! A firmware that does the standard work and nothing else.
#![no_std]
#![no_main]

use microtween_qemu::work::{self, ALL_CURVES, DURATION_MS, Ours, TICKS};

microtween_qemu::weighed!(run);

fn run() {
    let mut ours: Ours<i32> = Ours::<i32>::empty();
    if ours.start(
        work::in_turn(ALL_CURVES).map(work::ease),
        DURATION_MS,
        work::span,
    ) {
        (0..TICKS).for_each(|_| ours.tick(1));
    }
}
