//! A checksum that does not depend on the width of `usize`.

use core::hash::{Hash, Hasher};

use microtween_qemu::println;

/// 64-bit FNV-1a, and a count of what went into it.
pub struct Sum {
    state: u64,
    results: u32,
}

impl Sum {
    pub fn add(&mut self, result: impl Hash) {
        result.hash(self);
        self.results += 1;
    }
}

impl Hasher for Sum {
    fn finish(&self) -> u64 {
        self.state
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.state = (self.state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Lengths and discriminants come this way.
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }
}

/// Prints the sum of one part of the sweep.
pub fn part(name: &str, sweep: impl FnOnce(&mut Sum)) {
    let mut sum: Sum = Sum {
        state: 0xcbf2_9ce4_8422_2325,
        results: 0,
    };
    sweep(&mut sum);
    assert!(sum.results > 1000, "the sweep of {name} is all but empty");
    println!("{name}\t{:016x} over {} results", sum.finish(), sum.results);
}
