//! The firmware whose size is taken off the other two.
#![no_std]
#![no_main]

microtween_qemu::weighed!(core::hint::spin_loop);
