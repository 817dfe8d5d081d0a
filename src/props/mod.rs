//! Small state machines that turn a pool's channels into props.
//!
//! | to | use |
//! |---|---|
//! | open and close safely | [`Door`] |
//! | know who is near | [`Zone`] |
//! | fade a flicker, or let an effect take over a lamp | [`Light`] |
//! | choose a sound for a cue | [`CueTable`] |
//! | smooth positions that come over a link | [`Remote`], [`Remotes`] |
//!
//! None of them polls a pool's events: those are the application's.

mod cue_table;
mod door;
mod error;
mod light;
mod remote;
pub(crate) mod slew;
mod zone;

pub use cue_table::{CueRule, CueTable, Playlist};
pub use door::{Door, DoorConfig, DoorState, Leaf};
pub use error::PropError;
pub use light::{Light, mix};
pub use remote::{Reception, Remote, Remotes, Smoothing};
pub use zone::{Area, Crossing, Zone};
