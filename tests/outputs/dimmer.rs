use embedded_hal::pwm::ErrorKind;
use microtween::output::{Dimmer, OutputError, Response};

use crate::Pwm;

fn assert_follows(response: Response, light: impl Fn(f64) -> f64) {
    for max in [1, 255, 4095, 19_999, 65_535] {
        let mut before = 0;
        for level in 0..=u16::MAX {
            let duty = response.duty(level, max);
            let exact = light(f64::from(level) / 65535.0) * f64::from(max);
            let bound = 0.5 + 1.5 * f64::from(max) / 65535.0;
            assert!(
                (f64::from(duty) - exact).abs() <= bound,
                "{response:?} at {level}: {duty}, not {exact}"
            );
            assert!(duty >= before, "{response:?} falls at {level}");
            before = duty;
        }
        assert_eq!((response.duty(0, max), before), (0, max));
    }
}

#[test]
fn cie_follows_the_lightness_formula() {
    assert_follows(Response::CIE, |level| match level * 100.0 {
        l if l <= 8.0 => l / 903.3,
        l => ((l + 16.0) / 116.0).powi(3),
    });
}

#[test]
fn gamma_follows_the_power_law() {
    for gamma in [0.25, 0.45, 1.0, 1.8, 2.2, 2.8, 3.33, 4.0] {
        assert_follows(Response::gamma(gamma).unwrap(), |level| {
            level.powf(gamma.into())
        });
    }
}

#[test]
fn linear_passes_a_level_through_a_16_bit_pwm() {
    assert_follows(Response::LINEAR, |level| level);
    assert!((0..=u16::MAX).all(|level| Response::LINEAR.duty(level, u16::MAX) == level));
}

#[test]
fn a_senseless_gamma_is_refused() {
    for gamma in [0.0, -2.2, 4.1, f32::NAN, f32::INFINITY] {
        assert_eq!(Response::gamma(gamma).unwrap_err(), OutputError::Gamma);
    }
}

#[test]
fn active_low_mirrors_the_duty() {
    let pwm = Pwm::new(1000);
    let mut lamp = Dimmer::new(&pwm, Response::LINEAR).active_low(true);
    for level in [0, 16_384, 65_535] {
        lamp.set_level(level).unwrap();
    }
    assert_eq!(pwm.take(), [1000, 750, 0]);
}

#[test]
fn a_fade_writes_each_duty_once() {
    let pwm = Pwm::new(255);
    let mut lamp = Dimmer::new(&pwm, Response::CIE);
    (0..=u16::MAX).for_each(|level| lamp.set_level(level).unwrap());
    assert_eq!(pwm.take(), (0..=255).collect::<Vec<_>>());
}

#[test]
fn a_failed_write_is_reported_and_tried_again() {
    let pwm = Pwm::new(1000);
    let mut lamp = Dimmer::new(&pwm, Response::CIE);
    pwm.broken.set(true);
    assert_eq!(lamp.set_level(65_535), Err(ErrorKind::Other));
    assert_eq!(lamp.level(), None);
    pwm.broken.set(false);
    lamp.set_level(65_535).unwrap();
    assert_eq!(pwm.take(), [1000]);
}
