//! Tweens and mappings, against the curves' formulas.

use microtween::{Instant, Jump, Mapping, Style, Tween};

use super::Integer;
use crate::input::{Any, Curve, Cycles, Input};
use crate::reference;

/// The least and the greatest fraction that the curve may give, `elapsed` into `duration`.
fn allowed(curve: Curve, elapsed: u32, duration: u32) -> (f64, f64) {
    let t: f64 = f64::from(elapsed) / f64::from(duration);
    // A curve with parameters is close to its formula at a progress that is close.
    let near = |error: f64, formula: &dyn Fn(f64) -> f64| -> (f64, f64) {
        let heights: [f64; 3] = [-1e-6, 0.0, 1e-6].map(|off| formula((t + off).clamp(0.0, 1.0)));
        let [low, high] =
            [f64::min, f64::max].map(|pick| heights.into_iter().reduce(pick).unwrap());
        (low - error, high + error)
    };
    let tuned = |direction, formula: fn(f64, f64) -> f64, parameter: f64| {
        near(2e-5, &|t| {
            reference::directed(direction, t, |t| formula(parameter, t))
        })
    };
    match curve {
        Curve::Steps(steps, jump) => {
            let early: u64 = matches!(jump, Jump::Start | Jump::Both).into();
            let late: u64 = matches!(jump, Jump::End | Jump::Both).into();
            let step: u64 = u64::from(elapsed) * u64::from(steps) / u64::from(duration) + early;
            let height: f64 = (step as f64 / (u64::from(steps) + early + late - 1) as f64).min(1.0);
            (height - 3e-6, height + 3e-6)
        }
        _ if elapsed == 0 || elapsed == duration => (t, t),
        Curve::Standard(style, direction) => {
            let height: f64 = reference::standard(style, direction, t);
            (height, height)
        }
        Curve::Smoothstep => near(2e-6, &|t| t * t * (3.0 - 2.0 * t)),
        Curve::Smootherstep => near(2e-6, &|t| t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t)),
        Curve::Bezier(points) => {
            let reach: f64 = points[1].abs().max(points[3].abs()).max(1.0);
            near(1e-4 * reach, &|t| reference::bezier(points, t))
        }
        Curve::Back(direction, overshoot) => tuned(direction, reference::back, overshoot),
        Curve::Elastic(direction, period) => tuned(direction, reference::elastic, period),
        Curve::Bounce(direction, height) => tuned(direction, reference::bounce, height),
    }
}

fn assert_on_curve<T: Integer>(value: T, ends: (T, T), curve: Curve, elapsed: u32, duration: u32) {
    let (from, span): (f64, f64) = (ends.0.wide() as f64, (ends.1.wide() - ends.0.wide()) as f64);
    let (low, high): (f64, f64) = allowed(curve, elapsed, duration);
    let [a, b]: [i128; 2] = [low, high].map(|at| T::saturate((from + span * at).round() as i128));
    let slack: i128 = match curve {
        Curve::Steps(..) => 1,
        _ if elapsed == 0 || elapsed == duration => 0,
        Curve::Standard(..) => (span.abs() as i128 >> 16).max(1),
        _ => 1,
    };
    assert!(
        (a.min(b) - slack..=a.max(b) + slack).contains(&value.wide()),
        "{ends:?} on {curve:?}, {elapsed} of {duration}: {value:?}, not {a} to {b}"
    );
}

/// Anywhere in a length, and often beside its ends or its middle.
fn any_part(input: &mut Input, length: u32) -> u32 {
    let middle: i64 = i64::from(length / 2);
    let (least, most): (i64, i64) = input.pick(&[(0, middle), (middle, length.into())]);
    input.between(least, most) as u32
}

pub(super) fn tween<T: Integer>(input: &mut Input) {
    let ends: (T, T) = (T::any(input), T::any(input));
    let cycles: Cycles = input.cycles(32);
    let (delay, duration): (u128, u128) = (cycles.delay.into(), cycles.duration.into());
    let cycle: u128 = cycles.cycle_ms().into();
    let start: u64 = input.number(64);
    let tween: Tween<T> = Tween::new(ends.0, ends.1, cycles.timing(), Instant::from_millis(start));
    let end: Option<u64> = cycles.total_ms().map(|total| start.saturating_add(total));
    assert_eq!(tween.end().map(Instant::as_millis), end);

    let phase: u128 = input.pick(&[delay, delay + duration, 0]);
    let position: u128 =
        u128::from(input.number(40)) * cycle + phase + u128::from(any_part(input, cycles.duration));
    let Ok(ms) = u64::try_from(u128::from(start) + position) else {
        return;
    };
    let now: Instant = Instant::from_millis(ms);
    let (value, velocity): (T, i64) = (tween.value_at(now), tween.velocity_at(now).to_bits());
    let (lap, into): (u128, u128) = match cycle {
        0 => (u128::MAX, 0),
        _ => (position / cycle, position % cycle),
    };
    let is_over: bool = cycles.repeat.is_some_and(|repeat| lap > repeat.into());
    if is_over || cycle == 0 || into < delay {
        let held: T = if cycles.reverses || lap == 0 {
            ends.0
        } else {
            ends.1
        };
        return assert_eq!((value, velocity), (held, 0), "{tween:?} at {position}");
    }
    let (elapsed, sign): (u128, i128) = match into - delay {
        forward if forward < duration => (forward, 1),
        returning => (2 * duration - returning, -1),
    };
    assert_on_curve(value, ends, cycles.curve, elapsed as u32, cycles.duration);

    let way: i128 = sign * (ends.1.wide() - ends.0.wide());
    match cycles.curve {
        Curve::Standard(Style::Back | Style::Elastic | Style::Bounce, _) => {}
        Curve::Standard(style, _) => {
            assert!(way * i128::from(velocity) >= 0, "{tween:?} at {position}");
            if (into - delay + 1) % duration != 0 {
                let step: i128 = tween.value_at(now.plus_millis(1)).wide() - value.wide();
                assert!(way * step >= 0, "{tween:?} goes back after {position}");
            }
            if style == Style::Linear {
                let exact: f64 = (((way * 1000) << 24) / duration as i128) as f64;
                let error: f64 = velocity as f64 - exact.clamp(i64::MIN as f64, i64::MAX as f64);
                assert!(error.abs() <= 2.0 + exact.abs() / 1e4, "{tween:?}: {error}");
            }
        }
        _ => {}
    }
}

pub(super) fn mapping<T: Integer>(input: &mut Input) {
    let (ends, curve): ((T, T), Curve) = ((T::any(input), T::any(input)), input.curve());
    let [far, near, measured]: [i32; 3] = Any::any(input);
    let Ok(mapping) = Mapping::new((far, ends.0), (near, ends.1), curve.ease()) else {
        return assert_eq!(far, near);
    };
    let (value, range): (T, u32) = (mapping.value(measured), far.abs_diff(near));
    let approached: i64 = (i64::from(measured) - i64::from(far)) * if near > far { 1 } else { -1 };
    match u32::try_from(approached) {
        Ok(approached) => assert_on_curve(value, ends, curve, approached.min(range), range),
        Err(_) => assert_eq!(value, ends.0),
    }
}
