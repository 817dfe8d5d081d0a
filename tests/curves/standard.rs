//! The eleven styles in their three directions, on integers.

use std::fmt::Debug;

use fastrand::Rng;
use microtween::{Direction, Ease, Scalar, Style};

use crate::{any, reference, tween, worst_error};

#[test]
fn styles_and_directions_have_roblox_s_numbers() {
    use Style::*;
    let styles = [
        Linear,
        Sine,
        Back,
        Quad,
        Quart,
        Quint,
        Bounce,
        Elastic,
        Exponential,
        Circular,
        Cubic,
    ];
    assert_eq!(
        styles.map(|style| style as u8),
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    );
    assert_eq!(Style::ALL, styles);
    assert_eq!(
        [Direction::In, Direction::Out, Direction::InOut].map(|d| d as u8),
        [0, 1, 2]
    );
}

#[test]
fn every_fraction_is_within_half_of_a_16_bit_count() {
    for (style, direction, ease) in reference::standard_curves() {
        let error = worst_error(ease, 97, |t| reference::standard(style, direction, t));
        println!("integer {ease}: {error:.1e}");
        assert!(error < 0.5 / 65536.0, "{ease}");
    }
}

/// An instant of a tween, often right beside an end or the middle.
fn any_elapsed(rng: &mut Rng, duration: u32) -> u32 {
    let near = any::millis(rng, 32).min(duration);
    match rng.u8(..5) {
        0 => near,
        1 => duration - near,
        2 => duration / 2 + near / 2,
        3 => duration / 2 - near / 2,
        _ => rng.u32(..=duration),
    }
}

fn assert_within_a_count<T: Scalar + Debug>(least: T, most: T, any: impl Fn(&mut Rng) -> T) {
    let wide = |value: T| value.into() as f64;
    let mut rng = Rng::with_seed(2);
    for (style, direction, ease) in reference::standard_curves() {
        for _ in 0..1500 {
            let (from, to) = match rng.u8(..4) {
                0 => (least, most),
                1 => (most, least),
                _ => (any(&mut rng), any(&mut rng)),
            };
            let duration = any::millis(&mut rng, 32).max(1);
            let value = tween(from, to, duration, ease);
            let span = wide(to) - wide(from);
            for ms in (0..4).map(|_| any_elapsed(&mut rng, duration)) {
                let eased =
                    reference::standard(style, direction, f64::from(ms) / f64::from(duration));
                let exact = (wide(from) + span * eased)
                    .round()
                    .clamp(wide(least), wide(most));
                assert!(
                    (wide(value(ms)) - exact).abs() <= (span.abs() / 65536.0).max(1.0),
                    "{ease}, {from:?} to {to:?}, {ms} of {duration}: {:?}, not {exact}",
                    value(ms)
                );
            }
        }
    }
}

#[test]
fn every_integer_is_within_a_count_or_a_65536th_of_its_span() {
    assert_within_a_count(u8::MIN, u8::MAX, |rng| rng.u8(..));
    assert_within_a_count(i8::MIN, i8::MAX, |rng| rng.i8(..));
    assert_within_a_count(u16::MIN, u16::MAX, |rng| rng.u16(..));
    assert_within_a_count(i16::MIN, i16::MAX, |rng| rng.i16(..));
    assert_within_a_count(u32::MIN, u32::MAX, |rng| any::i32(rng) as u32);
    assert_within_a_count(i32::MIN, i32::MAX, any::i32);
}

#[test]
fn circular_is_within_a_count_at_its_vertical_end() {
    for duration in [1000, 65_535, 65_536, 1_800_000, 1 << 28, u32::MAX] {
        let value = tween(
            0,
            u16::MAX,
            duration,
            Ease::new(Style::Circular, Direction::In),
        );
        for left in (0..1000)
            .chain((10..32).map(|bits| 1 << bits))
            .filter(|&left| left <= duration)
        {
            let left_share = f64::from(left) / f64::from(duration);
            let exact = 65535.0 * (1.0 - (left_share * (2.0 - left_share)).sqrt());
            assert!((f64::from(value(duration - left)) - exact.round()).abs() <= 1.0);
        }
    }
}

#[test]
fn a_whole_number_on_a_line_comes_out_exactly() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100_000 {
        let steps = any::millis(&mut rng, 16).max(1);
        let (rise, step_ms) = (
            rng.u32(..=65535 / steps),
            rng.u32(1..=u32::MAX / steps) >> rng.u32(..32),
        );
        let (step, step_ms) = (rng.u32(..=steps), step_ms.max(1));
        let ease = Ease::new(Style::Linear, any::direction(&mut rng));
        let (low, high) = (-7, (rise * steps) as i32 - 7);
        let gone = (rise * step) as i32;
        assert_eq!(
            tween(low, high, steps * step_ms, ease)(step * step_ms),
            low + gone
        );
        assert_eq!(
            tween(high, low, steps * step_ms, ease)(step * step_ms),
            high - gone
        );
    }
}

#[test]
fn a_curve_that_never_goes_back_never_steps_back() {
    let mut rng = Rng::with_seed(4);
    for (style, _, ease) in reference::standard_curves() {
        if matches!(style, Style::Back | Style::Bounce | Style::Elastic) {
            continue;
        }
        // The widest span shows every bit of the fraction.
        let check = |duration: u32, first: u32, length: u32| {
            let (rising, falling) = (
                tween(i32::MIN, i32::MAX, duration, ease),
                tween(9000_u16, 1, duration, ease),
            );
            let instants = first..=first.saturating_add(length).min(duration);
            assert!(
                instants.clone().map(rising).is_sorted(),
                "{ease} over {duration}"
            );
            assert!(
                instants.rev().map(falling).is_sorted(),
                "{ease} over {duration}"
            );
        };
        for duration in (1..100).chain([1001, 65_535, 65_536]) {
            check(duration, 0, duration);
        }
        for _ in 0..300 {
            let duration = any::millis(&mut rng, 32).max(1);
            // Some of these straddle a join between two pieces, however many a curve has.
            let pieces = rng.u64(1..=64);
            let join = (u64::from(duration) * rng.u64(..=pieces) / pieces) as u32;
            check(duration, join.saturating_sub(100), 200);
            check(duration, any_elapsed(&mut rng, duration), 100);
        }
    }
}
