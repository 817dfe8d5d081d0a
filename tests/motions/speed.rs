//! Seeking, and changing speed in flight.

use microtween::{Ease, Error, Speed, State, Timing};

use crate::{A, at, read, resting, velocity};

const RAMP: Timing = Timing::new(1000, Ease::LINEAR);

fn speed(motion_ms: u32, clock_ms: u32) -> Speed {
    Speed::from_ratio(motion_ms, clock_ms).unwrap()
}

#[test]
fn a_slow_speed_keeps_its_fractions_and_scales_the_velocity_and_the_deadline() {
    let mut pool = resting(0);
    pool.start(A, 1000, RAMP.delay(100), at(0)).unwrap();
    pool.set_speed(A, speed(1, 4), at(50)).unwrap();
    assert_eq!(pool.next_update(), Some(at(250)));
    for ms in 250..650 {
        pool.set_speed(A, speed(1 + ms as u32 % 2, 4), at(ms))
            .unwrap();
    }
    assert_eq!((read(&mut pool, 650), velocity(&pool, 650)), (150, 500.0));
}

#[test]
fn a_slowed_motion_moves_by_whole_milliseconds_of_its_own() {
    let mut pool = resting(0);
    pool.start(A, 60_000, RAMP, at(0)).unwrap();
    pool.set_speed(A, speed(1, 4), at(0)).unwrap();
    assert_eq!([3, 4, 7, 8].map(|ms| read(&mut pool, ms)), [0, 60, 60, 120]);
}

#[test]
fn the_next_motion_starts_at_normal_speed() {
    let mut pool = resting(0);
    pool.start(A, 1000, RAMP, at(0)).unwrap();
    pool.set_speed(A, speed(10, 1), at(0)).unwrap();
    pool.start(A, 0, RAMP, at(50)).unwrap();
    assert_eq!(read(&mut pool, 550), 250);
}

#[test]
fn a_paused_motion_can_be_scrubbed_to_its_end_and_back() {
    let mut pool = resting(0);
    pool.start(A, 1000, RAMP.reverses(true).repeat(1), at(0))
        .unwrap();
    pool.pause(A, at(0)).unwrap();
    for (position, value) in [(3250, 750), (u64::MAX, 0), (400, 400)] {
        pool.seek(A, position, at(5)).unwrap();
        assert_eq!(
            (read(&mut pool, 9), pool.state(A)),
            (value, Some(State::Paused))
        );
    }
}

#[test]
fn speeds_that_make_no_sense_are_errors() {
    for (motion_ms, clock_ms) in [(0, 1), (1, 0), (257, 1)] {
        assert_eq!(Speed::from_ratio(motion_ms, clock_ms), Err(Error::Speed));
    }
}
