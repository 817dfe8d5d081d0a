//! Progress in, eased fraction out.

mod bezier;
mod curve;
mod custom;
mod fit;
mod fraction;
mod shape;
mod slope;
mod standard;
mod style;
mod sweep;
mod table;
mod tuned;

pub use curve::Ease;
pub use fraction::{Fraction, Rate};
pub use shape::EaseError;
pub use style::{Direction, Jump, Style};

pub(crate) use custom::Kernel;
pub(crate) use shape::{Packed, Shape};
pub(crate) use standard::Stretch;
pub(crate) use sweep::Sweep;
