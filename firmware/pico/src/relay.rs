//! Takes a follower's button and sensors to the door's owner, so that either side works the door.

use defmt::{info, unwrap, warn};
use microtween::sync::{Message, NodeEvent};
use microtween::{Instant, checked};

use crate::board::Sensors;
use crate::channels::LEFT;
use crate::link::Node;

const TOGGLE: Message = checked!(Message::new("toggle", &[]));
/// Its parameters are 1 or 0: someone is near, and the beam is broken.
const SENSORS: &str = "sensors";
const QUIET: [i32; 2] = [0; 2];
/// An active sensor is reported this often.
const REPORT_MS: i64 = 500;
/// A report lapses, so that a board that dies cannot keep the door open.
const LAPSE_MS: i64 = 3 * REPORT_MS;

/// A reading of the sensors, and until when it stands.
type Report = ([i32; 2], Instant);

pub struct Relay {
    sent: Report,
    heard: Report,
}

impl Relay {
    pub const fn new() -> Self {
        let nothing: Report = (QUIET, Instant::from_millis(0));
        Self {
            sent: nothing,
            heard: nothing,
        }
    }

    /// What this board's door must act on. It also takes the node's events.
    pub fn exchange(&mut self, node: &mut Node, mut sensors: Sensors, now: Instant) -> Sensors {
        if node.owner(LEFT).is_some_and(|owner| owner != node.id()) {
            self.tell_owner(node, sensors, now);
            sensors.pressed = false;
        }
        while let Some(event) = node.poll_event() {
            match event {
                NodeEvent::Request { message, .. } => {
                    match (message.name(), message.parameters()) {
                        (SENSORS, &[near, broken]) => {
                            self.heard = ([near, broken], now.plus_millis(LAPSE_MS));
                        }
                        _ if message == TOGGLE => sensors.pressed ^= true,
                        _ => warn!("unknown request: {}", message),
                    }
                }
                event => info!("link: {}", event),
            }
        }
        let ([near, broken], lapses): Report = self.heard;
        sensors.someone_near |= near != 0 && now < lapses;
        sensors.beam_broken |= broken != 0 && now < lapses;
        sensors
    }

    fn tell_owner(&mut self, node: &mut Node, sensors: Sensors, now: Instant) {
        let mut ask = |message: Message| {
            if let Err(error) = node.request(LEFT, message, now) {
                warn!("cannot ask for {}: {}", message, error);
            }
        };
        let reading: [i32; 2] = [sensors.someone_near, sensors.beam_broken].map(i32::from);
        let (last, due): Report = self.sent;
        if reading != last || reading != QUIET && now >= due {
            ask(unwrap!(Message::new(SENSORS, &reading)));
            self.sent = (reading, now.plus_millis(REPORT_MS));
        }
        if sensors.pressed {
            ask(TOGGLE);
        }
    }
}
