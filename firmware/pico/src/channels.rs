//! The values that the boards share.

use defmt::unwrap;
use microtween::{Channel, Pool};

/// The leaves, in microseconds of servo pulse.
pub const LEFT: Channel = Channel::new(0);
pub const RIGHT: Channel = Channel::new(1);
/// The lamps, from 0 to 65,535.
pub const TUBE: Channel = Channel::new(2);
pub const CANDLE: Channel = Channel::new(3);

pub const COUNT: usize = 4;
pub const ALL: [Channel; COUNT] = [LEFT, RIGHT, TUBE, CANDLE];

pub const CLOSED_US: u16 = 1000;
pub const OPEN_US: u16 = 2000;

/// Each channel has an effect slot, since the network may give it any motion.
pub type Channels = Pool<u16, COUNT, COUNT>;

/// A closed door, whose right leaf mirrors the left, and dark lamps.
pub fn at_power_up() -> Channels {
    let mut pool: Channels = Pool::new();
    for (channel, value) in ALL.into_iter().zip([CLOSED_US, OPEN_US, 0, 0]) {
        unwrap!(pool.insert(channel, value));
    }
    pool
}
