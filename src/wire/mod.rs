//! Packets to bytes and back, and framing for byte streams.
//!
//! Firmware on a UART needs only [`frame`] and [`Deframer`]; the packets themselves are made and
//! read by a [`Node`](crate::sync::Node). [`Packet`] and [`explain`] are for tools that watch a
//! link, and [`WireValue`] is for value types of your own. `docs/wire-format.md` specifies the
//! bytes.

mod action;
mod curve;
mod decimal;
mod error;
mod explain;
mod frame;
pub(crate) mod header;
pub(crate) mod message;
mod packet;
mod reader;
mod record;
mod seal;
mod state;
mod value;
mod value_type;
mod writer;

pub use error::{FrameError, PacketError};
pub use explain::{Field, explain};
pub use frame::{Deframer, MAX_FRAME_BYTES, frame};
pub use packet::Packet;
pub use value::WireValue;
pub use value_type::ValueType;

pub(crate) use action::{Action, LAST_POSITION, Letters, Playback};
pub(crate) use frame::FRAMING_BYTES;
pub(crate) use header::{Header, NodeId};
pub(crate) use message::Message;
pub(crate) use record::{Digest, Echo, Nonce, Record};
pub(crate) use seal::{SEAL_BYTES, Seal};
pub(crate) use state::{Body, Claim, StateRecord};
pub(crate) use value::take;
pub(crate) use writer::{Writer, copy};

/// The size of the largest packet. It is what ESP-NOW carries, and one COBS block with the checksum.
pub const MAX_PACKET_BYTES: usize = 250;

/// The most channels in one packet. It bounds the work that a packet can cause, and is under half
/// the range of the header's revision.
pub(crate) const MOST_STATES: u8 = 127;
