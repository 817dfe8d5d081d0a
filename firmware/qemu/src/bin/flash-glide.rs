//! A firmware that tweens and glides.
#![no_std]
#![no_main]

use microtween_qemu::scene::{GENTLE, input, serve};

microtween_qemu::weighed!(run);

fn run() {
    serve::<1, _>(|pool, channel, now| pool.glide(channel, input(), GENTLE, now));
}
