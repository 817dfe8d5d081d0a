//! The smoothsteps, and Back, Elastic and Bounce with a chosen parameter.

use microtween::{Direction, Ease, EaseError, Fraction};

use crate::reference::{back, bounce, directed, elastic};
use crate::{ONE, tween, worst_error};

type Make = fn(Direction, f32) -> Result<Ease, EaseError>;

fn assert_family(
    name: &str,
    make: Make,
    formula: fn(f64, f64) -> f64,
    parameters: &[f64],
    bound: f64,
) {
    let mut worst: f64 = 0.0;
    for &parameter in parameters {
        for &direction in Direction::ALL {
            let ease = make(direction, parameter as f32).unwrap();
            let error = worst_error(ease, 997, |t| {
                directed(direction, t, |t| formula(parameter, t))
            });
            assert!(error < bound, "{ease}: {error}");
            worst = worst.max(error);
        }
    }
    println!("integer {name}: {worst:.1e}");
}

#[test]
fn tuned_curves_keep_their_bounds() {
    assert_family(
        "back(s)",
        Ease::back,
        back,
        &[0.0, 0.5, 1.70158, 2.59491, 10.0, 30.0],
        1e-5,
    );
    assert_family(
        "elastic(p)",
        Ease::elastic,
        elastic,
        &[0.05, 0.1, 0.3, 0.45, 1.0, 4.0],
        2e-5,
    );
    assert_family(
        "bounce(h)",
        Ease::bounce,
        bounce,
        &[0.0, 0.001, 0.05, 0.25, 0.8, 1.0],
        1e-5,
    );
}

#[test]
fn the_smoothsteps_keep_their_bound_and_never_step_back() {
    type Formula = fn(f64) -> f64;
    let formulas: [(Ease, Formula); 2] = [
        (Ease::SMOOTHSTEP, |t| t * t * (3.0 - 2.0 * t)),
        (Ease::SMOOTHERSTEP, |t| {
            t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t)
        }),
    ];
    for (ease, formula) in formulas {
        let error = worst_error(ease, 97, formula);
        println!("integer {ease}: {error:.1e}");
        assert!(error < 2e-6);
        assert!(
            (0..=1 << 20).map(tween(0, ONE, 1 << 20, ease)).is_sorted(),
            "{ease}"
        );
    }
}

#[test]
fn a_bounce_rebounds_by_its_height() {
    let arm = tween(0, 10_000, 1000, Ease::bounce(Direction::Out, 0.05).unwrap());
    let landed = (0..1000).position(|ms| arm(ms + 1) < arm(ms)).unwrap() as u32;
    assert_eq!((landed..=1000).map(&arm).min(), Some(9500));
    assert!((0..=1000).all(|ms| arm(ms) <= 10_000));
}

#[test]
fn a_parameter_out_of_range_is_named() {
    let families: [(Make, f32, f32, EaseError); 3] = [
        (Ease::back, -0.01, 30.01, EaseError::Overshoot),
        (Ease::elastic, 0.049, 4.01, EaseError::Period),
        (Ease::bounce, -0.01, 1.01, EaseError::Height),
    ];
    for (make, low, high, error) in families {
        for bad in [low, high, f32::NAN, f32::MAX, f32::MIN] {
            assert_eq!(make(Direction::In, bad), Err(error));
        }
    }
}

#[test]
fn a_progress_of_nan_is_zero() {
    assert_eq!(
        Ease::SMOOTHSTEP.apply(Fraction::from_f32(f32::NAN)),
        Fraction::ZERO
    );
}
