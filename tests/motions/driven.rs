//! Motions that follow a measurement.

use fastrand::Rng;
use microtween::{Direction, Ease, Ending, Error, Mapping, Pulse, State, Style, Timing};

use crate::{A, Seen, at, events, read, resting};

/// A beat takes 2 s at 5000 and 200 ms at 500.
fn heart() -> Pulse<i32> {
    let period_ms = Mapping::new((5000, 2000), (500, 200), Ease::LINEAR).unwrap();
    Pulse::new(0, 1000, Ease::LINEAR, period_ms).unwrap()
}

#[test]
fn a_mapping_follows_its_curve_in_either_direction_over_any_range() {
    let quad = Ease::new(Style::Quad, Direction::In);
    let wall = Mapping::new((3000, 0_u16), (1000, 400), quad).unwrap();
    assert_eq!(
        [i32::MAX, 3000, 2000, 1500, 1000, i32::MIN].map(|mm| wall.value(mm)),
        [0, 0, 100, 225, 400, 400]
    );
    let widest = Mapping::new((i32::MIN, 0_u16), (i32::MAX, 400), quad).unwrap();
    assert_eq!(
        [i32::MIN, 0, i32::MAX].map(|reading| widest.value(reading)),
        [0, 100, 400]
    );
}

#[test]
fn a_pulse_has_no_jump_in_phase_however_its_rate_changes() {
    let (mut rng, mut pool) = (Rng::with_seed(1), resting(0));
    let (mut phase, mut distance) = (0.0_f64, 5000);
    for ms in 0..30_000 {
        if rng.u8(..3) == 0 {
            distance = rng.i32(100..=1000) * 5;
        }
        pool.pulse(A, &heart(), distance, at(ms)).unwrap();
        let expected = 2000.0 * (phase - phase.round()).abs();
        assert!(
            (f64::from(read(&mut pool, ms)) - expected).abs() < 0.6,
            "at {ms}"
        );
        phase += 1.0 / (f64::from(distance) * 0.4);
    }
    assert_eq!(events(&mut pool), []);
}

#[test]
fn out_of_range_a_pulse_finishes_its_beat_and_rests() {
    let mut pool = resting(0);
    pool.pulse(A, &heart(), 500, at(0)).unwrap();
    pool.pulse(A, &heart(), 5001, at(450)).unwrap();
    assert_eq!(
        [500, 599, 600, 700].map(|ms| read(&mut pool, ms)),
        [1000, 10, 0, 0]
    );
    assert_eq!(events(&mut pool), [Seen::Ended(Ending::Completed)]);
    assert_eq!(pool.pulse(A, &heart(), 5001, at(800)), Ok(None));
}

#[test]
fn out_of_range_it_leaves_another_motion_alone() {
    let mut pool = resting(0);
    pool.start(A, 100, Timing::new(100, Ease::LINEAR), at(0))
        .unwrap();
    pool.pulse(A, &heart(), 9000, at(10)).unwrap();
    assert_eq!(
        (read(&mut pool, 40), pool.state(A)),
        (40, Some(State::Playing))
    );
}

#[test]
fn ranges_that_make_no_sense_are_errors() {
    assert_eq!(
        Mapping::new((5, 0_u8), (5, 1), Ease::LINEAR),
        Err(Error::EmptyRange)
    );
    let too_fast = Mapping::new((9, 1000), (0, 1), Ease::LINEAR).unwrap();
    assert_eq!(
        Pulse::new(0_u8, 1, Ease::LINEAR, too_fast),
        Err(Error::Period)
    );
}
