//! What can be interpolated.

mod array;
mod integer;
mod traits;
mod velocity;

pub use integer::Scalar;
pub use traits::{Lerp, Moving};
pub use velocity::Velocity;
