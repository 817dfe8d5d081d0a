//! Doors, zones, cue tables and light effects.

mod door;
mod door_properties;
mod zone;

use microtween::Instant;

fn at(ms: u64) -> Instant {
    Instant::from_millis(ms)
}
