//! Up to `N` channels, each at rest or running one motion.
//!
//! A [`slot`] is a channel: its value, and room for a plain tween. Any other motion runs in a
//! [`runner`], in one of the pool's few effect slots. The logic is in [`view`] and [`reader`],
//! which do not know the capacities, so pools of different sizes share one copy of it.

mod effect_slot;
mod effects;
mod event;
mod playback;
mod queries;
mod reader;
mod replica;
mod runner;
mod slot;
mod storage;
mod tweens;
mod view;

pub use event::{Channel, Ending, Event, MotionId, State};
pub use storage::Pool;

pub(crate) use reader::Reader;
pub(crate) use replica::{Run, Snapshot};
pub(crate) use storage::{lift_to_last, sink_last_to};
pub(crate) use view::View;
