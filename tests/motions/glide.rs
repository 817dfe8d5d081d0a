//! Glides, and tweens timed by a speed.

use fastrand::Rng;
use microtween::{Ease, Ending, Error, Glide, Limits, State, Timing};

use crate::{A, B, Seen, any, at, events, read, resting, velocity};

/// The resolution of a velocity, and some for `f64`.
const SLACK: f64 = 1e-6;

fn limits(speed: u32, acceleration: u32) -> Limits {
    Limits::new(speed, acceleration).unwrap()
}

#[test]
fn over_random_interruptions_it_keeps_both_limits_and_arrives_exactly() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let reach = 4 << rng.u32(..24);
        let (speed, acceleration) = (rng.u32(reach..reach * 8), rng.u32(reach..reach * 30));
        let mut pool = resting(0);
        let (mut goal, mut before, mut ms) = (0, (0, 0.0), 0);
        let restless = [1, 10, 300][rng.usize(..3)];
        while ms < 2000 || pool.state(A) != Some(State::AtRest) {
            assert!(ms < 20_000, "seed {seed} never arrives");
            let now = (read(&mut pool, ms), velocity(&pool, ms));
            assert!(now.1.abs() <= f64::from(speed) + SLACK, "seed {seed}");
            assert!(
                (now.1 - before.1).abs() <= f64::from(acceleration) / 1000.0 + SLACK,
                "seed {seed}"
            );
            // Within a millisecond the velocity can turn once, and each value is rounded.
            let expected = (now.1 + before.1) / 2000.0;
            assert!(
                (f64::from(now.0 - before.0) - expected).abs()
                    <= 1.01 + f64::from(acceleration) / 2e6,
                "seed {seed}"
            );
            if ms < 2000 && rng.u32(..restless) == 0 {
                goal = rng.i32(-(reach as i32)..reach as i32);
                pool.glide(A, goal, limits(speed, acceleration), at(ms))
                    .unwrap();
                assert_eq!(pool.value(A), Some(now.0), "seed {seed}");
                assert!((velocity(&pool, ms) - now.1).abs() <= SLACK, "seed {seed}");
            }
            (before, ms) = (now, ms + 1);
        }
        assert_eq!(pool.value(A), Some(goal), "seed {seed}");
    }
}

#[test]
fn from_rest_it_takes_the_least_time_that_the_limits_allow() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let (from, goal) = (any::i32(&mut rng), any::i32(&mut rng));
        let (speed, acceleration) = (
            any::millis(&mut rng, 32).max(1),
            any::millis(&mut rng, 32).max(1),
        );
        let glide = Glide::new(from, goal, limits(speed, acceleration), at(0));
        let (distance, v, a) = (
            f64::from(from.abs_diff(goal)),
            f64::from(speed),
            f64::from(acceleration),
        );
        let least_ms = 1000.0
            * if distance * a > v * v {
                distance / v + v / a
            } else {
                2.0 * (distance / a).sqrt()
            };
        let end = glide.end().as_millis();
        assert!(
            (end as f64 - least_ms).abs() <= 1.01,
            "{glide:?}: {least_ms}"
        );
        let path = [0, end / 7, end / 2, end - end / 9, end].map(|ms| glide.value_at(at(ms)));
        assert!(path.is_sorted() || path.iter().rev().is_sorted());
        assert_eq!(path[4], goal);
    }
}

#[test]
fn it_passes_only_a_goal_that_it_cannot_stop_for() {
    // At 1000 it is at 375, at a full speed that takes 125 to lose.
    for (goal, furthest) in [(501, 501), (500, 500), (499, 500), (0, 500)] {
        let mut glide = Glide::new(0, 9000, limits(500, 1000), at(0));
        glide.retarget(goal, at(1000));
        assert_eq!(
            (1000..5000).map(|ms| glide.value_at(at(ms))).max(),
            Some(furthest)
        );
        assert_eq!(glide.value_at(glide.end()), goal);
    }
}

#[test]
fn speed_inherited_from_a_tween_falls_at_the_acceleration_limit() {
    let mut pool = resting(0);
    pool.start(A, 3000, Timing::new(1000, Ease::LINEAR), at(0))
        .unwrap();
    pool.glide(A, 100_000, limits(1000, 4000), at(500)).unwrap();
    assert_eq!(
        [500, 750, 1000, 2000].map(|ms| velocity(&pool, ms)),
        [3000.0, 2000.0, 1000.0, 1000.0]
    );
    assert_eq!(read(&mut pool, 1000), 1500 + 1000);
}

#[test]
fn a_new_goal_on_every_tick_loses_no_fraction_of_a_count() {
    let crawl = limits(7, 3);
    let (mut pool, undisturbed) = (resting(0), Glide::new(0, 5000, crawl, at(0)));
    for ms in 0..20_000 {
        pool.glide(A, 5000 + ms as i32 % 2, crawl, at(ms)).unwrap();
        assert_eq!(pool.value(A), Some(undisturbed.value_at(at(ms))));
    }
    // Seven a second, less the 49/6 that the ramp costs.
    assert_eq!(read(&mut pool, 20_000), 132);
}

#[test]
fn the_same_goal_again_is_the_same_motion() {
    let mut pool = resting(0);
    let id = pool.glide(A, 1000, limits(500, 1000), at(0));
    assert!((1..2500).all(|ms| pool.glide(A, 1000, limits(500, 1000), at(ms)) == id));
    assert_eq!(read(&mut pool, 2500), 1000);
    assert_eq!(events(&mut pool), [Seen::Ended(Ending::Completed)]);
}

#[test]
fn once_it_has_arrived_the_same_goal_starts_nothing() {
    let mut pool = resting(0);
    for ms in 0..3000 {
        pool.glide(A, 1000, limits(500, 1000), at(ms)).unwrap();
        pool.update(at(ms));
    }
    assert_eq!(events(&mut pool), [Seen::Ended(Ending::Completed)]);
}

#[test]
fn an_overshoot_stops_at_the_end_of_its_type() {
    let mut pool = resting(0_u8);
    pool.start(A, 250, Timing::new(250, Ease::LINEAR), at(0))
        .unwrap();
    pool.glide(A, 100, limits(1000, 1000), at(200)).unwrap();
    let path: Vec<u8> = (200..4000).map(|ms| read(&mut pool, ms)).collect();
    assert!(path.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1));
    assert_eq!((path.iter().max(), path.last()), (Some(&255), Some(&100)));
}

#[test]
fn a_speed_gives_a_duration_and_a_group_takes_that_of_its_slowest() {
    let mut pool = resting(100);
    pool.start_at_speed(A, -200, 600, Ease::LINEAR, at(0))
        .unwrap();
    assert_eq!([250, 500].map(|ms| read(&mut pool, ms)), [-50, -200]);
    assert_eq!(
        pool.start_together(&[(A, 0, 100), (B, 1100, 1000)], Ease::LINEAR, at(500)),
        Ok(2000)
    );
    pool.update(at(1500));
    assert!(pool.values().eq([(A, -100), (B, 600)]));
}

#[test]
fn limits_that_make_no_sense_are_errors() {
    assert_eq!(Limits::new(0, 1), Err(Error::Speed));
    assert_eq!(Limits::new(1, 0), Err(Error::Acceleration));
    assert_eq!(Timing::at_speed(5, 0, Ease::LINEAR), Err(Error::Speed));
    assert_eq!(
        Timing::at_speed(u32::MAX, 999, Ease::LINEAR),
        Err(Error::TooLong)
    );
}
