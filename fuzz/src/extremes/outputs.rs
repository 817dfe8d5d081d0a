//! Servos, dimmers and zones with any settings.

use std::convert::Infallible;

use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use microtween::Instant;
use microtween::output::{Response, Servo, ServoConfig};
use microtween::props::Area;

use crate::input::{Any, Input};

struct Pwm {
    max: u16,
    duty: u16,
}

impl ErrorType for Pwm {
    type Error = Infallible;
}

impl SetDutyCycle for Pwm {
    fn max_duty_cycle(&self) -> u16 {
        self.max
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.duty = duty;
        Ok(())
    }
}

/// The pulse is the one asked for, within the limits and the slew rate.
pub(super) fn servo(input: &mut Input) {
    let [first, last, least, most, frame, max]: [u16; 6] = Any::any(input);
    let (travel, slew, inverted): (u16, u32, bool) =
        (u16::any(input), u32::any(input), input.flag());
    let config: ServoConfig = ServoConfig::new(first, last)
        .limits_us(least, most)
        .frame_us(frame)
        .travel_degrees(travel)
        .inverted(inverted)
        .slew_us_per_s(slew);
    let Ok(mut servo) = Servo::new(Pwm { max, duty: 0 }, config) else {
        return;
    };
    let counts_per_us: f64 = f64::from(max) / f64::from(frame);
    let (mut now, mut before): (Instant, Option<f64>) =
        (Instant::from_millis(input.number(64)), None);
    for _ in 0..4 {
        let (gap, centidegrees): (u64, u32) = (input.number(33), u32::any(input));
        now = now.plus_millis(gap as i64);
        let Ok(()) = servo.set_centidegrees(centidegrees, now);
        let share: f64 = (f64::from(centidegrees) / 100.0 / f64::from(travel)).min(1.0);
        let share: f64 = if inverted { 1.0 - share } else { share };
        let goal: f64 = f64::from(first) + f64::from(last - first) * share;
        let pulse: f64 = f64::from(servo.pwm().duty) / counts_per_us;
        let story = || format!("{config:?} on {max}: {pulse} after {before:?}, for {goal}");
        // A count of the PWM, another for its scale, and the rounding to a microsecond.
        let slack: f64 = 2.0 / counts_per_us + 1.0;
        assert!(servo.pwm().duty <= max, "{}", story());
        assert!(
            pulse >= f64::from(least) - slack && pulse <= f64::from(most) + 0.5,
            "{}",
            story()
        );
        if servo.has_arrived() {
            let error: f64 = pulse - goal.clamp(least.into(), most.into());
            assert!(error.abs() <= slack, "{}", story());
        }
        let step: f64 = before.map_or(0.0, |before| (pulse - before).abs());
        let reach: f64 = f64::from(slew) * gap.min(100) as f64 / 1000.0;
        assert!(step <= reach + slack || slew >= 65_535_000, "{}", story());
        before = Some(pulse);
    }
}

pub(super) fn dimmer(input: &mut Input) {
    let [level, max]: [u16; 2] = Any::any(input);
    let share: f64 = f64::from(level) / 65535.0;
    let gamma: f32 = input.between(1 << 13, 1 << 17) as f32 / 32768.0;
    let (response, light): (Response, f64) = match input.below(3) {
        0 => (Response::LINEAR, share),
        1 if share <= 0.08 => (Response::CIE, share / 9.033),
        1 => (Response::CIE, ((share + 0.16) / 1.16).powi(3)),
        _ => (Response::gamma(gamma).unwrap(), share.powf(gamma.into())),
    };
    let duty: u16 = response.duty(level, max);
    let error: f64 = f64::from(duty) - light * f64::from(max);
    assert!(
        error.abs() <= 2.0,
        "{gamma} {response:?}, {level} on {max}: {error}"
    );
    assert!((duty..=max).contains(&response.duty(level.saturating_add(1), max)));
}

pub(super) fn zone(input: &mut Input) {
    let ([centre, position], radius): ([[i32; 3]; 2], u32) = (Any::any(input), u32::any(input));
    let squares = (0..3).map(|axis| u128::from(centre[axis].abs_diff(position[axis])).pow(2));
    let inside: bool = squares.sum::<u128>() <= u128::from(radius).pow(2);
    assert_eq!(Area::sphere(centre, radius).contains(position), inside);
}
