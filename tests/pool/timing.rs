//! Delays, repeats and reversals, as tables of instant and value. Each holds alone and in a pool.

use microtween::{Direction, Ease, Style, Timing, Tween};

use crate::{A, at, linear, read, resting};

/// A tween from 0 to 100 that starts at instant 1000. The instants count from there.
#[track_caller]
fn assert_timeline(timing: Timing, timeline: &[(u64, u8)]) {
    let tween = Tween::new(0, 100, timing, at(1000));
    let mut pool = resting(0);
    pool.start(A, 100, timing, at(1000)).unwrap();
    for &(ms, value) in timeline {
        assert_eq!(
            (tween.value_at(at(1000 + ms)), read(&mut pool, 1000 + ms)),
            (value, value),
            "at {ms}"
        );
    }
}

#[test]
fn the_first_delay_holds_the_start_and_a_later_one_the_goal() {
    let timing = linear(100).delay(50).repeat(1);
    assert_timeline(
        timing,
        &[
            (0, 0),
            (50, 0),
            (75, 25),
            (150, 100),
            (199, 100),
            (200, 0),
            (260, 60),
            (300, 100),
            (999, 100),
        ],
    );
}

#[test]
fn the_return_leg_is_the_forward_leg_backwards() {
    let timing = Timing::new(100, Ease::new(Style::Quad, Direction::In))
        .delay(50)
        .repeat(1)
        .reverses(true);
    assert_timeline(
        timing,
        &[
            (80, 9),
            (150, 100),
            (160, 81),
            (220, 9),
            (250, 0),
            (299, 0),
            (330, 9),
            (400, 100),
            (500, 0),
            (999, 0),
        ],
    );
}

#[test]
fn a_sawtooth_reads_its_start_where_it_wraps() {
    assert_timeline(
        linear(100).repeat(2),
        &[(99, 99), (100, 0), (200, 0), (299, 99), (300, 100)],
    );
}

#[test]
fn a_zero_duration_jumps_when_its_delay_is_over() {
    assert_timeline(linear(0).delay(50), &[(49, 0), (50, 100)]);
    assert_timeline(
        linear(0).delay(50).forever(),
        &[(49, 0), (50, 100), (1 << 50, 100)],
    );
    assert_timeline(
        linear(0).delay(50).reverses(true),
        &[(49, 0), (50, 0), (51, 0)],
    );
    assert_timeline(linear(0).forever(), &[(0, 100), (1 << 50, 100)]);
    assert_timeline(linear(0).forever().reverses(true), &[(0, 0), (1 << 50, 0)]);
}

#[test]
fn a_loop_is_exact_after_centuries() {
    let cycles = 207 * 40_000_000_000;
    let timing = linear(100).delay(7).reverses(true).forever();
    assert_timeline(
        timing,
        &[
            (cycles + 6, 0),
            (cycles + 8, 1),
            (cycles + 107, 100),
            (2 * cycles - 1, 1),
        ],
    );
}

#[test]
fn the_longest_timing_keeps_time() {
    let longest = u64::from(u32::MAX);
    let timing = linear(u32::MAX)
        .delay(u32::MAX)
        .reverses(true)
        .repeat(u16::MAX);
    let total = 3 * longest * 65_536;
    assert_eq!(timing.total_ms(), Some(total));
    assert_timeline(
        timing,
        &[
            (longest, 0),
            (longest * 5 / 4, 25),
            (longest * 2, 100),
            (total - longest / 2, 50),
            (total, 0),
        ],
    );
}

#[test]
fn the_later_of_repeat_and_forever_wins() {
    assert_eq!(linear(10).forever().repeat(2).total_ms(), Some(30));
    assert_eq!(linear(10).repeat(2).forever().total_ms(), None);
}

#[test]
fn the_default_is_a_second_of_quad_out() {
    assert_eq!(
        Timing::default(),
        Timing::new(1000, Ease::new(Style::Quad, Direction::Out))
    );
}

#[test]
fn a_tween_reads_its_first_value_before_it_starts() {
    assert_eq!(Tween::new(5_u8, 9, linear(0), at(10)).value_at(at(9)), 5);
}

#[test]
fn an_array_moves_element_by_element() {
    let mut pool = resting([0_u8, 255, 7]);
    pool.start(A, [200, 55, 7], linear(100), at(0)).unwrap();
    assert_eq!(read(&mut pool, 25), [50, 205, 7]);
}
