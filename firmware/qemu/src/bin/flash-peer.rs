//! A firmware that does the standard work with the `tween` crate.
#![no_std]
#![no_main]

use microtween_qemu::work::{ALL_CURVES, Peer, TICKS};

microtween_qemu::weighed!(run);

fn run() {
    let mut peer: Peer = Peer::start(ALL_CURVES);
    (0..TICKS).for_each(|_| peer.tick(1));
}
