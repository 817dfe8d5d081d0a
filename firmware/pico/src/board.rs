//! The Pico's pins. `docs/firmware.md` shows how to wire them.

use cortex_m::singleton;
use defmt::unwrap;
use embassy_rp::gpio::{Input, Level, Output, Pull};
use embassy_rp::pwm::{self, Pwm, PwmOutput};
use embassy_rp::{Peripherals, clocks};
use embassy_time::{Duration, Instant, Timer};

/// One servo frame. It also outlasts a button's bounce.
pub const TICK: Duration = Duration::from_millis(20);
/// A PWM takes a new duty when its frame begins, so frames begin just after a tick's work is done.
const FRAME_LAG: Duration = Duration::from_millis(2);
/// 2 kHz at 125 MHz: too fast to see, and with nearly 16 bits.
const LAMP_COUNTS: u16 = 62_500;

/// What the inputs read at one instant.
#[derive(Clone, Copy, Default)]
pub struct Sensors {
    pub pressed: bool,
    pub someone_near: bool,
    pub beam_broken: bool,
}

pub struct Inputs {
    button: Input<'static>,
    presence: Input<'static>,
    beam: Input<'static>,
}

impl Inputs {
    pub fn read(&self) -> Sensors {
        Sensors {
            pressed: self.button.is_low(),
            someone_near: self.presence.is_high(),
            beam_broken: self.beam.is_low(),
        }
    }
}

pub struct Outputs {
    pub leaves: [PwmOutput<'static>; 2],
    pub lamp: PwmOutput<'static>,
    pub candle: PwmOutput<'static>,
    pub pop: Output<'static>,
    pub latch: Output<'static>,
}

pub struct Board {
    pub inputs: Inputs,
    pub outputs: Outputs,
}

impl Board {
    pub async fn new(chip: Peripherals) -> Self {
        let inputs: Inputs = Inputs {
            button: Input::new(chip.PIN_10, Pull::Up),
            presence: Input::new(chip.PIN_11, Pull::Down),
            beam: Input::new(chip.PIN_12, Pull::Up),
        };

        let mut lamps: pwm::Config = pwm::Config::default();
        lamps.top = LAMP_COUNTS - 1;
        let lamps: Pwm<'static> =
            Pwm::new_output_ab(chip.PWM_SLICE2, chip.PIN_4, chip.PIN_5, lamps);
        let [lamp, candle] = halves(singleton!(: Pwm<'static> = lamps));

        // One count is a microsecond.
        let mut servos: pwm::Config = pwm::Config::default();
        servos.divider = ((clocks::clk_sys_freq() / 1_000_000) as u8).into();
        servos.top = TICK.as_micros() as u16 - 1;
        Timer::at(tick_after(Instant::now()) + FRAME_LAG).await;
        let leaves: Pwm<'static> =
            Pwm::new_output_ab(chip.PWM_SLICE1, chip.PIN_2, chip.PIN_3, servos);

        Self {
            inputs,
            outputs: Outputs {
                leaves: halves(singleton!(: Pwm<'static> = leaves)),
                lamp,
                candle,
                pop: Output::new(chip.PIN_6, Level::Low),
                latch: Output::new(chip.PIN_7, Level::Low),
            },
        }
    }
}

/// Ticks fall on whole multiples of [`TICK`], so a late one does not shift the rest.
pub fn tick_after(time: Instant) -> Instant {
    Instant::from_ticks((time.as_ticks() / TICK.as_ticks() + 1) * TICK.as_ticks())
}

/// `Pwm::split` drops the slice, which stops it. So the slice lives for good, and is borrowed.
fn halves(slice: Option<&'static mut Pwm<'static>>) -> [PwmOutput<'static>; 2] {
    let (first, second) = unwrap!(slice).split_by_ref();
    [unwrap!(first), unwrap!(second)]
}
