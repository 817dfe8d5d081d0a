//! A firmware that tweens and plays a track.
#![no_std]
#![no_main]

use microtween_qemu::scene::{NOD, serve};

microtween_qemu::weighed!(run);

fn run() {
    serve::<1, _>(|pool, channel, now| pool.play(channel, NOD, now));
}
