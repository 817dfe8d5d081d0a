//! How the pool's cost varies with its size, its values and its durations, and what its calls cost.
#![no_std]
#![no_main]

use core::hint::black_box;

use microtween::{Channel, Ease, Instant, Moving, Pool, Timing};
use microtween_qemu::measure::{Cost, check_counter, report, stack_bytes};
use microtween_qemu::work::{self, ALL_CURVES, DURATION_MS, Ours, TICKS, TWEENS};

microtween_qemu::program!(run);

fn run() {
    check_counter();

    variant("u16 values", DURATION_MS, |index| {
        (100, 1000 + 2000 * index as u16)
    });
    variant("full-range i32 spans", DURATION_MS, |index| {
        (i32::MIN, i32::MAX - index as i32)
    });
    variant("100 s durations", 100_100, work::span);
    variant("30-minute durations", 1_800_000, work::span);

    sparse::<8>();
    sparse::<256>();

    scale::<8>();
    scale::<32>();
    scale::<256>();
    scale::<1024>();

    calls();
}

fn standard_eases() -> impl Iterator<Item = Ease> {
    work::in_turn(ALL_CURVES).map(work::ease)
}

/// The standard work with other numbers. The ticks are spread over the whole duration.
fn variant<T: Moving + Default>(name: &str, duration_ms: u32, span: fn(usize) -> (T, T)) {
    let mut ours: Ours<T> = Ours::empty();
    assert!(ours.start(standard_eases(), duration_ms, span));
    let step_ms: u32 = (duration_ms - 1) / TICKS;
    Cost::of_ticks(|| ours.tick(step_ms))
        .report_mean(format_args!("{name}, a tween a tick"), TWEENS);
}

/// Updates of a pool in which little or nothing moves.
#[inline(never)]
fn sparse<const N: usize>() {
    let mut ours: Ours<i32, N> = Ours::empty();
    assert!(ours.start(standard_eases(), 1, work::span));
    ours.tick(1);
    while ours.pool.poll_event().is_some() {}
    let Ours { pool, now, .. } = &mut ours;

    let mut cost: Cost = Cost::default();
    count_updates(pool, now, &mut cost);
    cost.report_mean(format_args!("update, all {N} at rest"), 1);

    // Every curve takes a turn, each on another channel, so that neither choice flatters the mean.
    let mut cost: Cost = Cost::default();
    for curve in 0..ALL_CURVES {
        let channel: Channel = Channel::new((curve * N / ALL_CURVES) as u16);
        let timing: Timing = Timing::new(DURATION_MS, work::ease(curve));
        pool.start(channel, -1000 * curve as i32, timing, *now)
            .unwrap();
        count_updates(pool, now, &mut cost);
        pool.cancel(channel, *now).unwrap();
        while pool.poll_event().is_some() {}
    }
    cost.report_mean(format_args!("update, one moving among {N}"), 1);
}

fn count_updates<const N: usize>(pool: &mut Pool<i32, N>, now: &mut Instant, cost: &mut Cost) {
    for _ in 0..TICKS {
        *now = now.plus_millis(1);
        cost.add(|| pool.update(*now));
    }
}

/// A tick and a look-up in a full pool. The mix of curves is the same at every size.
#[inline(never)]
fn scale<const N: usize>() {
    let mut ours: Ours<i32, N> = Ours::empty();
    let eases = work::in_turn(8).map(|turn| work::ease(4 * turn));
    assert!(ours.start(eases, DURATION_MS, |index| work::span(index % 8)));
    let mut cost: Cost = Cost::default();
    (0..TICKS / 10).for_each(|_| cost.add(|| ours.tick(10)));
    cost.report_mean(format_args!("{N} channels moving, a tween a tick"), N);

    // Scattered numbers, so that a pool cannot find a channel by using its number as an index.
    let scattered = |index: usize| Channel::new((index as u16).wrapping_mul(40_503));
    ours.pool = Pool::new();
    (0..N).for_each(|index| ours.pool.insert(scattered(index), 0).unwrap());
    let mut cost: Cost = Cost::default();
    for channel in (0..N).map(scattered) {
        cost.add(|| assert!(black_box(ours.pool.value(channel)).is_some()));
    }
    report(
        format_args!("finding a channel among {N}, worst"),
        cost.worst,
    );
}

fn calls() {
    let mut ours: Ours<i32> = Ours::empty();
    assert!(ours.start(standard_eases(), 1, work::span));
    ours.tick(1);

    for name in ["a start from rest", "a start in mid-move"] {
        let mut cost: Cost = Cost::default();
        for (index, ease) in standard_eases().take(TWEENS).enumerate() {
            while ours.pool.poll_event().is_some() {}
            let (channel, timing): (Channel, Timing) =
                (Channel::new(index as u16), Timing::new(DURATION_MS, ease));
            cost.add(|| assert!(ours.pool.start(channel, 0, timing, ours.now).is_ok()));
        }
        cost.report_mean(name, 1);
        ours.tick(300);
    }

    let mut cost: Cost = Cost::default();
    for (index, ease) in standard_eases().take(TWEENS).enumerate() {
        while ours.pool.poll_event().is_some() {}
        cost.add(|| {
            let timing: Timing = Timing::new(black_box(DURATION_MS), ease);
            let channel: Channel = Channel::new(index as u16);
            assert!(ours.pool.start(channel, 0, timing, ours.now).is_ok());
        });
    }
    cost.report_mean("a start in mid-move, with Timing::new", 1);

    let timing: Timing = Timing::new(DURATION_MS, work::ease(1));
    let mut start = || {
        assert!(
            ours.pool
                .start(Channel::new(0), 7, timing, ours.now)
                .is_ok()
        )
    };
    report("stack of a start, bytes", stack_bytes(&mut start));
    let mut whole_motion = || (0..=TICKS / 10).for_each(|_| ours.tick(10));
    report("stack of a tick, bytes", stack_bytes(&mut whole_motion));
}
