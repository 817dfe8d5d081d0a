//! Easing and interpolation for microcontrollers.
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations, unreachable_pub)]
#![cfg_attr(
    not(test),
    warn(
        clippy::panic,
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::unreachable
    )
)]

mod ease;
mod error;
mod math;
mod motion;
pub mod output;
mod pool;
pub mod props;
pub mod sync;
mod time;
mod value;
#[allow(dead_code, unused_imports)]
pub mod wire;

#[cfg(feature = "libm")]
pub use ease::libm_curves;
#[cfg(feature = "micromath")]
pub use ease::micromath_curves;
pub use ease::{Direction, Ease, EaseError, Fraction, Jump, ParseEaseError, Rate, Style};
pub use error::Error;
pub use motion::{
    Cue, Effect, Flicker, Glide, Keyframe, Limits, Mapping, Noise, Pattern, PatternError, Pulse,
    Speed, Target, Timing, Track, Tween,
};
pub use pool::{Channel, Ending, Event, MotionId, Pool, State};
pub use time::{Instant, Uptime};
pub use value::{Angle, Lerp, Moving, Scalar, Velocity};
#[cfg(feature = "micromath")]
pub use value::{Pose, PoseVelocity};

/// Unwraps one of this crate's `const` constructors at compile time.
///
/// A bad argument stops the build with the error's message, so the firmware carries neither the
/// check nor a panic.
#[macro_export]
macro_rules! checked {
    ($result:expr) => {
        const {
            match $result {
                ::core::result::Result::Ok(value) => value,
                ::core::result::Result::Err(error) => ::core::panic!("{}", error.message()),
            }
        }
    };
}
