//! Small state machines that turn a pool's channels into props.

mod error;
pub(crate) mod slew;
mod zone;

pub use error::PropError;
pub use zone::{Area, Crossing, Zone};
