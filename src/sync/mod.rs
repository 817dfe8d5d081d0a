//! Keeping pools on several boards the same.

pub use crate::wire::header::NodeId;
pub use crate::wire::message::{Message, MessageError};
