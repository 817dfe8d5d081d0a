use fastrand::Rng;
use microtween::{Angle, Fraction, Lerp, Moving};

use crate::{ONCE_A_SECOND, any_f32, any_fraction, assert_exact_ends_and_no_wobble, share};

#[test]
fn every_type_has_exact_ends_and_no_wobble() {
    assert_exact_ends_and_no_wobble(any_f32);
    assert_exact_ends_and_no_wobble(Rng::bool);
    assert_exact_ends_and_no_wobble(|rng| Angle::from_bits(rng.u16(..)));
    assert_exact_ends_and_no_wobble(|rng| (rng.i32(..), any_f32(rng), [rng.u8(..); 2], rng.bool()));
    #[cfg(feature = "rgb")]
    assert_exact_ends_and_no_wobble(|rng| rgb::Rgba::new(rng.u8(..), rng.u8(..), 0, 255));
}

#[test]
fn a_float_follows_the_formula_and_saturates() {
    let mut rng = Rng::with_seed(2);
    let most = f64::from(f32::MAX);
    for _ in 0..100_000 {
        let (from, to, at) = (any_f32(&mut rng), any_f32(&mut rng), any_fraction(&mut rng));
        let (a, b) = (f64::from(from), f64::from(to));
        let exact = (a + (b - a) * share(at)).clamp(-most, most);
        let bound = 4e-7 * a.abs().max(b.abs()) * share(at).abs().max(1.0) + 1e-44;
        assert!(
            (f64::from(from.lerp(to, at)) - exact).abs() <= bound,
            "{from} to {to} at {at:?}"
        );
        assert!(from.velocity(to, at, ONCE_A_SECOND).is_finite());
    }
}

#[test]
fn a_float_never_steps_backwards() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100_000 {
        let (from, to, at) = (any_f32(&mut rng), any_f32(&mut rng), any_fraction(&mut rng));
        let (a, b) = (
            from.lerp(to, at),
            from.lerp(to, Fraction::from_bits(at.to_bits() + 1)),
        );
        assert!(
            if from < to { a <= b } else { a >= b },
            "{from} to {to} at {at:?}"
        );
    }
}

#[test]
fn a_float_pinned_at_its_limit_stands_still() {
    assert_eq!(2.5_f32.velocity(-1.0, Fraction::HALF, ONCE_A_SECOND), -3.5);
    assert_eq!(
        0.0_f32.velocity(f32::MAX, Fraction::from_ratio(3, 2), ONCE_A_SECOND),
        0.0
    );
}

#[test]
fn a_bool_switches_at_one_half() {
    for (bits, switched) in [
        (-1 << 24, false),
        ((1 << 23) - 1, false),
        (1 << 23, true),
        (2 << 24, true),
    ] {
        assert_eq!(false.lerp(true, Fraction::from_bits(bits)), switched);
        assert_eq!(true.lerp(false, Fraction::from_bits(bits)), !switched);
    }
}

#[test]
fn a_tuple_moves_each_element_by_its_own_rules() {
    let (from, to) = ((200_u8, 1.0_f32), (250, -1.0));
    assert_eq!(from.lerp(to, Fraction::from_ratio(2, 1)), (255, -3.0));
    let (level, gain) = from.velocity(to, Fraction::HALF, ONCE_A_SECOND);
    assert_eq!((level.per_second(), gain), (50, -2.0));
}

#[cfg(feature = "rgb")]
#[test]
fn a_colour_saturates_each_component_alone() {
    let (from, to) = (rgb::RGB8::new(100, 150, 0), rgb::RGB8::new(250, 0, 100));
    assert_eq!(
        from.lerp(to, Fraction::from_ratio(11, 10)),
        rgb::RGB8::new(255, 0, 110)
    );
    let speed = from.velocity(to, Fraction::HALF, ONCE_A_SECOND);
    assert_eq!(
        [speed.r, speed.g, speed.b].map(|part| part.per_second()),
        [150, -150, 100]
    );
}

#[test]
fn an_angle_turns_the_short_way() {
    let mut rng = Rng::with_seed(4);
    let short = |steps: f64| 32768.0 - (32768.0 - steps).rem_euclid(65536.0);
    for _ in 0..100_000 {
        let (a, b, at) = (rng.u16(..), rng.u16(..), any_fraction(&mut rng));
        let (from, to) = (Angle::from_bits(a), Angle::from_bits(b));
        let turn = short(f64::from(b) - f64::from(a));
        let exact = f64::from(a) + turn * share(at);
        assert!(short(f64::from(from.lerp(to, at).to_bits()) - exact).abs() <= 0.5);
        let degrees_a_second = f64::from(from.velocity(to, at, ONCE_A_SECOND).to_f32());
        assert!((degrees_a_second - turn * 360.0 / 65536.0).abs() < 1e-4);
    }
}

#[test]
fn opposite_angles_turn_upward() {
    let midway = |a, b| Angle::from_degrees(a).lerp(Angle::from_degrees(b), Fraction::HALF);
    assert_eq!(
        (midway(0, 180).to_degrees(), midway(180, 0).to_degrees()),
        (90, 270)
    );
}

#[test]
fn an_angle_keeps_the_units_that_it_was_given() {
    for turns in [-3, 0, 5] {
        for centidegrees in 0..36_000 {
            let angle = Angle::from_centidegrees(centidegrees + turns * 36_000);
            assert_eq!(i32::from(angle.to_centidegrees()), centidegrees);
            assert_eq!(Angle::from_radians(angle.to_radians()), angle);
        }
    }
    assert_eq!(Angle::from_degrees(i32::MIN).to_degrees(), 232);
    assert_eq!(Angle::from_bits(u16::MAX).to_degrees(), 0);
    assert_eq!(
        Angle::from_radians(-std::f32::consts::FRAC_PI_2).to_degrees(),
        270
    );
    assert_eq!(Angle::from_radians(f32::NAN).to_bits(), 0);
}

#[cfg(all(feature = "defmt", feature = "rgb"))]
const _A_POOL_OF_COLOURS_CAN_BE_LOGGED: () = {
    const fn assert_format<T: defmt::Format>() {}
    assert_format::<microtween::Pool<rgb::Rgb<u8>, 1>>();
};
