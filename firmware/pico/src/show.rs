//! The door and the lamps: what they do on each tick.

use defmt::{info, unwrap, warn};
use embassy_rp::gpio::Output;
use embassy_rp::pwm::PwmOutput;
use microtween::output::{Dimmer, Response, Servo, ServoConfig};
use microtween::props::{Door, DoorConfig, DoorState, Leaf};
use microtween::{Channel, Cue, Effect, Event, Flicker, Instant, Noise, State, checked, pattern};

use crate::board::{Outputs, Sensors};
use crate::channels::{CANDLE, CLOSED_US, Channels, LEFT, OPEN_US, RIGHT, TUBE};

const LEAF: Leaf = Leaf::new(LEFT, CLOSED_US, OPEN_US);
const ENTRANCE: DoorConfig<2> = DoorConfig::double(LEAF, LEAF.mirrored(RIGHT)).stagger_ms(200);
const SERVO: ServoConfig = ServoConfig::new(CLOSED_US, OPEN_US).release_after_ms(1000);

const POP: Cue = Cue::new(b'P');
const FAILING: Flicker<u16> = checked!(Flicker::new(
    pattern!("mmamammmmmmkmmmgmmmmPaaaaacagamam"),
    0,
    u16::MAX,
    'm'
));
const FLAME: Noise<u16> = Noise::candle(1, 24_000, u16::MAX);

pub struct Show {
    door: Door<2>,
    servos: [Servo<PwmOutput<'static>>; 2],
    lamps: [(Channel, Dimmer<PwmOutput<'static>>); 2],
    pop: Output<'static>,
    latch: Output<'static>,
}

impl Show {
    /// It goes on from where the channels are, and lights the lamps that nothing else has.
    pub fn new(outputs: Outputs, pool: &mut Channels, now: Instant) -> Self {
        pool.update(now);
        let lights: [(Channel, Effect<u16>); 2] = [(TUBE, FAILING.into()), (CANDLE, FLAME.into())];
        for (channel, effect) in lights {
            if pool.state(channel) == Some(State::AtRest) {
                // It is refused if another board owns the lamp, and then that board decides.
                let _ = pool.play(channel, effect, now);
            }
        }
        Self {
            door: unwrap!(Door::new(ENTRANCE, pool)),
            servos: outputs.leaves.map(|pwm| unwrap!(Servo::new(pwm, SERVO))),
            lamps: [(TUBE, outputs.lamp), (CANDLE, outputs.candle)]
                .map(|(channel, pwm)| (channel, Dimmer::new(pwm, Response::CIE))),
            pop: outputs.pop,
            latch: outputs.latch,
        }
    }

    pub fn tick(&mut self, pool: &mut Channels, sensors: Sensors, now: Instant) {
        pool.update(now);
        self.move_door(pool, sensors, now);
        self.light_lamps(pool);
    }

    fn move_door(&mut self, pool: &mut Channels, sensors: Sensors, now: Instant) {
        self.door.set_presence(sensors.someone_near);
        self.door.set_blocked(sensors.beam_broken);
        if let Some(Err(error)) = sensors.pressed.then(|| self.door.toggle(pool, now)) {
            warn!("button refused: {}", error);
        }
        if let Some(state) = unwrap!(self.door.update(pool, now)) {
            info!("door: {}", state);
        }
        let is_closed: bool = self.door.state() == DoorState::Closed;
        self.latch.set_level(is_closed.into());
        for (servo, position_us) in self.servos.iter_mut().zip(self.door.positions()) {
            unwrap!(servo.set_position_us(position_us, now).ok());
        }
    }

    /// A pop keeps its pin high until the next tick.
    fn light_lamps(&mut self, pool: &mut Channels) {
        for (channel, dimmer) in &mut self.lamps {
            unwrap!(dimmer.set_level(unwrap!(pool.value(*channel))).ok());
        }
        let mut popped: bool = false;
        while let Some(event) = pool.poll_event() {
            popped |= matches!(event, Event::Cue { cue: POP, .. });
        }
        self.pop.set_level(popped.into());
    }
}
