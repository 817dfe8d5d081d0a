//! Faults that users have met in other tween, servo and LED libraries.

use microtween::Ending::{Cancelled, Completed, Replaced};
use microtween::{Direction, Ease, Event, Flicker, Speed, State, Style, Timing, Uptime, pattern};

use crate::{A, at, endings, linear, read, resting};

#[test]
fn a_tween_runs_across_the_wrap_of_a_32_bit_counter() {
    let (mut uptime, mut pool) = (Uptime::new(), resting(0_u16));
    let id = pool
        .start(A, 1000, linear(1000), uptime.widen_u32(4_294_966_796))
        .unwrap();
    assert_eq!(
        [0, 500].map(|counter| read(&mut pool, uptime.widen_u32(counter).as_millis())),
        [500, 1000]
    );
    assert_eq!(endings(&mut pool), [(id, Completed)]);
}

#[test]
fn a_16_bit_counter_widens_over_many_wraps() {
    let mut uptime = Uptime::new();
    for ms in (0..1_000_000).step_by(65_535) {
        assert_eq!(uptime.widen_u16(ms as u16), at(ms));
    }
}

#[test]
fn an_unsigned_value_can_fall() {
    let mut pool = resting(9000_u16);
    pool.start(A, 1000, linear(4000), at(0)).unwrap();
    assert_eq!(
        [0, 1000, 2000, 3000, 4000].map(|ms| read(&mut pool, ms)),
        [9000, 7000, 5000, 3000, 1000]
    );
}

#[test]
fn a_zero_duration_completes_at_the_instant_of_its_start() {
    let mut pool = resting(0_u8);
    let id = pool.start(A, 200, linear(0), at(40)).unwrap();
    assert_eq!(read(&mut pool, 40), 200);
    assert_eq!(endings(&mut pool), [(id, Completed)]);
}

#[test]
fn the_end_is_reached_by_an_update_that_is_late() {
    let mut pool = resting(255_u8);
    pool.start(A, 0, linear(100), at(0)).unwrap();
    assert_eq!([99, 103].map(|ms| read(&mut pool, ms)), [3, 0]);
}

#[test]
fn overshoot_saturates() {
    for (from, to, pinned) in [(100_u8, 250, 255), (150, 0, 0)] {
        let mut pool = resting(from);
        pool.start(
            A,
            to,
            Timing::new(1000, Ease::new(Style::Back, Direction::Out)),
            at(0),
        )
        .unwrap();
        assert_eq!(read(&mut pool, 600), pinned);
    }
}

#[test]
fn a_tiny_span_does_not_wobble() {
    let (mut rising, mut still) = (resting(60_u8), resting(90_u8));
    rising.start(A, 62, linear(256), at(0)).unwrap();
    still.start(A, 90, linear(256), at(0)).unwrap();
    assert!((0..=256).map(|ms| read(&mut rising, ms)).is_sorted());
    assert!((0..=256).all(|ms| read(&mut still, ms) == 90));
}

#[test]
fn a_dim_fade_takes_even_steps() {
    let mut pool = resting(0_u16);
    pool.start(A, 1311, linear(10_000), at(0)).unwrap();
    let levels: Vec<u16> = (0..=500).map(|tick| read(&mut pool, tick * 20)).collect();
    assert!(
        levels
            .windows(2)
            .all(|pair| matches!(pair[1] - pair[0], 2 | 3))
    );
}

#[test]
fn a_new_goal_takes_over_from_the_present_value() {
    let mut pool = resting(0_u8);
    pool.start(A, 200, linear(1000), at(0)).unwrap();
    pool.start(A, 0, linear(600), at(300)).unwrap();
    assert_eq!(
        [300, 600, 900, 1000].map(|ms| read(&mut pool, ms)),
        [60, 30, 0, 0]
    );
}

#[test]
fn a_repeated_ensure_starts_one_tween() {
    let mut pool = resting(0_u8);
    let mut ids = Vec::new();
    for ms in (0..=1500).step_by(10) {
        ids.extend(pool.ensure(A, 200, linear(1000), at(ms)).unwrap());
        assert_eq!(u64::from(read(&mut pool, ms)), ms.min(1000) / 5);
    }
    assert_eq!(ids, [ids[0]; 100]);
    assert_eq!(endings(&mut pool), [(ids[0], Completed)]);
}

#[test]
fn a_handler_may_cancel_and_start_on_the_same_channel() {
    let mut pool = resting(0_u8);
    let first = pool.start(A, 200, linear(1000), at(0)).unwrap();
    let second = pool.start(A, 100, linear(1000), at(100)).unwrap();
    let (mut seen, mut third) = (Vec::new(), None);
    while let Some(Event::Ended { id, how, .. }) = pool.poll_event() {
        seen.push((id, how));
        if id == first {
            pool.cancel(A, at(100)).unwrap();
            third = pool.start(A, 220, linear(1000), at(100)).ok();
        }
    }
    assert_eq!(seen, [(first, Replaced), (second, Cancelled)]);
    assert_eq!(read(&mut pool, 600), 120);
    assert_eq!(
        (pool.motion_id(A), pool.state(A)),
        (third, Some(State::Playing))
    );
}

#[test]
fn a_fade_takes_over_from_a_flicker() {
    let mut pool = resting(0_u8);
    pool.play(
        A,
        Flicker::new(pattern!("mgm"), 0, 240, 'm').unwrap(),
        at(0),
    )
    .unwrap();
    pool.start(A, 0, linear(600), at(150)).unwrap();
    let levels: Vec<u8> = (150..=900).map(|ms| read(&mut pool, ms)).collect();
    assert_eq!([levels[0], levels[300], levels[600]], [120, 60, 0]);
    assert!(levels.iter().rev().is_sorted());
}

#[test]
fn a_change_of_speed_does_not_move_the_value() {
    let mut pool = resting(0_u16);
    pool.start(A, 1000, linear(2000).forever(), at(0)).unwrap();
    assert_eq!(read(&mut pool, 500), 250);
    pool.set_speed(A, Speed::from_ratio(2, 1).unwrap(), at(500))
        .unwrap();
    assert_eq!([500, 750].map(|ms| read(&mut pool, ms)), [250, 500]);
}
