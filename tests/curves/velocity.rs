//! A tween's velocity, against the slope of its formula.

use microtween::{Direction, Ease, Instant, Jump, Style, Timing, Tween, Velocity};

use crate::any;
use crate::reference::{self, directed};

fn velocity(span: i32, timing: Timing, ms: u64) -> f64 {
    let tween = Tween::new(0, span, timing, Instant::default());
    tween.velocity_at(Instant::from_millis(ms)).to_bits() as f64 / f64::from(1 << 24)
}

fn assert_slope(ease: Ease, formula: impl Fn(f64) -> f64) {
    // A prime, so that no instant is on one of Bounce's corners.
    const DURATION: u32 = 1009;
    let timing = Timing::new(DURATION, ease).reverses(true);
    for ms in 1..DURATION {
        let t = f64::from(ms) / f64::from(DURATION);
        let slope = (formula(t + 1e-7) - formula(t - 1e-7)) / 2e-7;
        let forward = velocity(-50_000, timing, ms.into());
        let measured = forward * f64::from(DURATION) / 1000.0 / -50_000.0;
        assert!(
            (measured - slope).abs() < 1e-3 * slope.abs().max(1.0),
            "{ease} at {ms}: {measured}, not {slope}"
        );
        assert_eq!(
            velocity(-50_000, timing, (2 * DURATION - ms).into()),
            -forward
        );
    }
}

#[test]
fn it_is_the_derivative_and_changes_sign_on_the_return_leg() {
    for (style, direction, ease) in reference::standard_curves() {
        assert_slope(ease, |t| reference::standard(style, direction, t));
    }
    for &way in Direction::ALL {
        assert_slope(Ease::back(way, 4.0).unwrap(), |t| {
            directed(way, t, |t| reference::back(4.0, t))
        });
        assert_slope(Ease::elastic(way, 0.2).unwrap(), |t| {
            directed(way, t, |t| reference::elastic(0.2, t))
        });
        assert_slope(Ease::bounce(way, 0.1).unwrap(), |t| {
            directed(way, t, |t| reference::bounce(0.1, t))
        });
    }
    assert_slope(Ease::SMOOTHSTEP, |t| t * t * (3.0 - 2.0 * t));
    assert_slope(Ease::SMOOTHERSTEP, |t| {
        t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t)
    });
    assert_slope(Ease::CSS_EASE, |t| {
        reference::bezier([0.25, 0.1, 0.25, 1.0], t)
    });
    assert_slope(Ease::cubic_bezier(0.68, -0.6, 0.32, 1.6).unwrap(), |t| {
        reference::bezier([0.68, -0.6, 0.32, 1.6], t)
    });
}

#[test]
fn it_is_zero_in_a_delay_on_a_step_and_at_the_end() {
    let timing = Timing::new(100, Ease::LINEAR).delay(50).repeat(1);
    assert_eq!(
        [0, 49, 50, 149, 150, 200, 300].map(|ms| velocity(7, timing, ms).round()),
        [0.0, 0.0, 70.0, 70.0, 0.0, 70.0, 0.0]
    );
    let stairs = Timing::new(100, Ease::steps(4, Jump::Both).unwrap());
    assert!((0..=100).all(|ms| velocity(1000, stairs, ms) == 0.0));
}

#[test]
fn it_has_no_spike_where_a_loop_wraps() {
    let sawtooth = Timing::new(250, Ease::LINEAR).forever();
    assert!((0..1000).all(|ms| velocity(1000, sawtooth, ms) == 4000.0));
}

#[test]
fn it_is_fine_enough_for_one_count_in_an_hour() {
    let measured = velocity(1, Timing::new(3_600_000, Ease::LINEAR), 5);
    assert!((measured * 3600.0 - 1.0).abs() < 1e-3);
}

#[test]
fn where_the_curve_is_vertical_it_is_finite_and_points_the_right_way() {
    let vertical = [
        (Ease::new(Style::Circular, Direction::Out), 0),
        (Ease::new(Style::Circular, Direction::InOut), 500),
        (Ease::cubic_bezier(0.0, 1.0, 0.5, 1.0).unwrap(), 0),
        (Ease::cubic_bezier(1.0, 0.0, 0.0, 1.0).unwrap(), 500),
    ];
    for (ease, ms) in vertical {
        // At most the whole travel in one millisecond.
        let measured = velocity(1000, Timing::new(1000, ease), ms);
        assert!(
            (10_000.0..=1_000_000.0).contains(&measured),
            "{ease}: {measured}"
        );
    }
}

#[test]
fn it_is_zero_while_an_overshoot_is_pinned_at_the_type_s_limit() {
    let timing = Timing::new(1000, Ease::new(Style::Back, Direction::Out));
    let tween = Tween::new(100_u8, 250, timing, Instant::default());
    assert_eq!(tween.velocity_at(Instant::from_millis(500)), Velocity::ZERO);
}

#[test]
fn swapping_the_ends_negates_it_for_any_timing() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..50_000 {
        let (span, timing) = (any::i32(&mut rng) / 16, any::timing(&mut rng, 32));
        let ms = rng.u64(..) >> rng.u32(..64);
        assert_eq!(velocity(span, timing, ms), -velocity(-span, timing, ms));
    }
}
