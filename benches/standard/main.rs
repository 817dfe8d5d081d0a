//! Times the standard work on this computer, beside the `tween` crate.

mod work;

use std::time::{Duration, Instant};

use work::{ALL_CURVES, DURATION_MS, Ours, POLYNOMIALS, Peer, TICKS, TWEENS};

const RUNS: usize = 300;

/// Nanoseconds a tween a tick in the fastest run, which is the one least disturbed.
fn fastest<E>(start: impl Fn() -> E, tick: impl Fn(&mut E, u32)) -> f64 {
    let run = |_| {
        let mut engine = start();
        let began: Instant = Instant::now();
        (0..TICKS).for_each(|_| tick(&mut engine, 1));
        began.elapsed()
    };
    let best: Duration = (0..RUNS).map(run).min().unwrap_or(Duration::ZERO);
    best.as_secs_f64() * 1e9 / f64::from(TICKS) / TWEENS as f64
}

fn main() {
    println!(
        "{:<22}{:>12}{:>8}",
        "ns a tween a tick", "microtween", "tween"
    );
    for (name, curves) in [
        ("all 31 curves", ALL_CURVES),
        ("Linear to Quint", POLYNOMIALS),
    ] {
        let start_ours = || {
            let mut ours: Ours<i32> = Ours::<i32>::empty();
            assert!(ours.start(
                work::in_turn(curves).map(work::ease),
                DURATION_MS,
                work::span
            ));
            ours
        };
        let ours = fastest(start_ours, Ours::tick);
        let peer = fastest(|| Peer::start(curves), Peer::tick);
        println!("{name:<22}{ours:>12.2}{peer:>8.2}");
    }
}
