//! A firmware that tweens, against which each other feature is weighed.
#![no_std]
#![no_main]

use microtween_qemu::scene::serve;

microtween_qemu::weighed!(run);

fn run() {
    serve::<0, _>(|_, _, _| ());
}
