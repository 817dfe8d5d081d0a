//! A stand-in for a board's PWM pin, so that the examples run on the host.

use std::convert::Infallible;

use embedded_hal::pwm::{ErrorType, SetDutyCycle};

/// Counts to 20,000, so a servo's duty is its pulse in microseconds.
#[derive(Debug, Default)]
pub struct Pin {
    pub duty: u16,
}

impl ErrorType for Pin {
    type Error = Infallible;
}

impl SetDutyCycle for Pin {
    fn max_duty_cycle(&self) -> u16 {
        20_000
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.duty = duty;
        Ok(())
    }
}
