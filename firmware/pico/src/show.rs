//! The door and the lamps: what they do on each tick.

use defmt::{info, unwrap, warn};
use embassy_rp::gpio::Output;
use embassy_rp::pwm::PwmOutput;
use microtween::output::{Dimmer, Response, Servo, ServoConfig};
use microtween::props::{Door, DoorConfig, DoorState, Leaf};
use microtween::{Channel, Cue, Event, Flicker, Instant, Noise, Pool, checked, pattern};

use crate::board::{Outputs, Sensors};

const LEFT: Channel = Channel::new(0);
const RIGHT: Channel = Channel::new(1);
const LAMP: Channel = Channel::new(2);
const CANDLE: Channel = Channel::new(3);

const LEAF: Leaf = Leaf::new(LEFT, 1000, 2000);
const ENTRANCE: DoorConfig<2> = DoorConfig::double(LEAF, LEAF.mirrored(RIGHT)).stagger_ms(200);
const SERVO: ServoConfig = ServoConfig::new(1000, 2000).release_after_ms(1000);

const POP: Cue = Cue::new(b'P');
const FAILING_TUBE: Flicker<u16> = checked!(Flicker::new(
    pattern!("mmamammmmmmkmmmgmmmmPaaaaacagamam"),
    0,
    u16::MAX,
    'm'
));
const FLAME: Noise<u16> = Noise::candle(1, 24_000, u16::MAX);

/// Any of the four channels may be given a motion that needs an effect slot.
pub type Channels = Pool<u16, 4, 4>;

pub struct Show {
    pub pool: Channels,
    door: Door<2>,
    servos: [Servo<PwmOutput<'static>>; 2],
    lamps: [(Channel, Dimmer<PwmOutput<'static>>); 2],
    pop: Output<'static>,
    latch: Output<'static>,
    was_pressed: bool,
}

impl Show {
    pub fn new(outputs: Outputs, now: Instant) -> Self {
        let mut pool: Channels = Pool::new();
        unwrap!(pool.insert(LAMP, 0));
        unwrap!(pool.insert(CANDLE, 0));
        unwrap!(pool.play(LAMP, FAILING_TUBE, now));
        unwrap!(pool.play(CANDLE, FLAME, now));
        Self {
            door: unwrap!(Door::new(ENTRANCE, &mut pool)),
            pool,
            servos: outputs.leaves.map(|pwm| unwrap!(Servo::new(pwm, SERVO))),
            lamps: [(LAMP, outputs.lamp), (CANDLE, outputs.candle)]
                .map(|(channel, pwm)| (channel, Dimmer::new(pwm, Response::CIE))),
            pop: outputs.pop,
            latch: outputs.latch,
            was_pressed: false,
        }
    }

    pub fn tick(&mut self, sensors: Sensors, now: Instant) {
        self.pool.update(now);
        self.move_door(sensors, now);
        self.light_lamps();
    }

    fn move_door(&mut self, sensors: Sensors, now: Instant) {
        self.door.set_presence(sensors.someone_near);
        self.door.set_blocked(sensors.beam_broken);
        let was_pressed: bool = core::mem::replace(&mut self.was_pressed, sensors.pressed);
        if sensors.pressed && !was_pressed {
            self.toggle(now);
        }
        if let Some(state) = unwrap!(self.door.update(&mut self.pool, now)) {
            info!("door: {}", state);
        }
        self.latch
            .set_level((self.door.state() == DoorState::Closed).into());
        for (servo, position_us) in self.servos.iter_mut().zip(self.door.positions()) {
            unwrap!(servo.set_position_us(position_us, now).ok());
        }
    }

    fn toggle(&mut self, now: Instant) {
        if let Err(error) = self.door.toggle(&mut self.pool, now) {
            warn!("button refused: {}", error);
        }
    }

    /// A pop keeps its pin high until the next tick.
    fn light_lamps(&mut self) {
        for (channel, dimmer) in &mut self.lamps {
            unwrap!(dimmer.set_level(unwrap!(self.pool.value(*channel))).ok());
        }
        let mut popped: bool = false;
        while let Some(event) = self.pool.poll_event() {
            popped |= matches!(event, Event::Cue { cue: POP, .. });
        }
        self.pop.set_level(popped.into());
    }
}
