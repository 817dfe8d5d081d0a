//! Small state machines that turn a pool's channels into props.

mod door;
mod error;
pub(crate) mod slew;
mod zone;

pub use door::{Door, DoorConfig, DoorState, Leaf};
pub use error::PropError;
pub use zone::{Area, Crossing, Zone};
