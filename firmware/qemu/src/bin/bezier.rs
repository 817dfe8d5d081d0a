//! The CSS cubic Bézier keywords, beside the `keyframe` crate.
#![no_std]
#![no_main]

use core::hint::black_box;

use keyframe::EasingFunction;
use keyframe::functions::BezierCurve;
use microtween::{Ease, Fraction};
use microtween_qemu::measure::{Cost, check_counter, report};
use microtween_qemu::work::{self, DURATION_MS, Ours, TICKS, TWEENS};

microtween_qemu::program!(run);

const KEYWORDS: [(Ease, [f32; 2], [f32; 2]); 4] = [
    (Ease::CSS_EASE, [0.25, 0.1], [0.25, 1.0]),
    (Ease::CSS_EASE_IN, [0.42, 0.0], [1.0, 1.0]),
    (Ease::CSS_EASE_OUT, [0.0, 0.0], [0.58, 1.0]),
    (Ease::CSS_EASE_IN_OUT, [0.42, 0.0], [0.58, 1.0]),
];

fn run() {
    check_counter();

    let (mut ours, mut peer): (Cost, Cost) = (Cost::default(), Cost::default());
    for (ease, first, second) in black_box(KEYWORDS) {
        let curve: BezierCurve = BezierCurve::from(first.into(), second.into());
        for tick in 1..=TICKS {
            let progress: f64 = f64::from(tick) / f64::from(DURATION_MS);
            let fraction: Fraction = Fraction::from_f32(progress as f32);
            let (mut our_value, mut peer_value) = (Fraction::ZERO, 0.0);
            ours.add(|| our_value = ease.apply(fraction));
            peer.add(|| peer_value = curve.y(progress));
            assert!((our_value.to_f32() - peer_value as f32).abs() < 0.01);
        }
    }
    ours.report_mean("cubic Bézier, one evaluation", 1);
    report("cubic Bézier, worst evaluation", ours.worst);
    peer.report_mean("keyframe: cubic Bézier, one evaluation", 1);

    let mut pooled: Ours<i32> = Ours::<i32>::empty();
    let eases: [Ease; 4] = black_box(KEYWORDS).map(|(ease, ..)| ease);
    assert!(pooled.start(eases.into_iter().cycle(), DURATION_MS, work::span));
    Cost::of_ticks(|| pooled.tick(1)).report_mean("cubic Bézier in a pool, a tween a tick", TWEENS);
}
