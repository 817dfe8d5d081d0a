//! A firmware that tweens and flickers.
#![no_std]
#![no_main]

use microtween_qemu::scene::{TUBE, serve};

microtween_qemu::weighed!(run);

fn run() {
    serve::<1, _>(|pool, channel, now| pool.play(channel, TUBE, now));
}
