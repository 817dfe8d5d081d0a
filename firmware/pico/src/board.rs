//! The Pico's pins. `docs/firmware.md` shows how to wire them.

use cortex_m::singleton;
use defmt::unwrap;
use embassy_rp::gpio::{Input, Level, Output, Pull};
use embassy_rp::peripherals::UART0;
use embassy_rp::pwm::{self, Pwm, PwmOutput};
use embassy_rp::uart::{self, BufferedInterruptHandler, BufferedUart};
use embassy_rp::{Peripherals, bind_interrupts, clocks};
use embassy_time::{Duration, Instant, Timer};
use microtween::wire::MAX_FRAME_BYTES;

/// One servo frame. It also outlasts a button's bounce.
pub const TICK: Duration = Duration::from_millis(20);
/// A PWM takes a new duty when its frame begins, so frames begin just after a tick's work is done.
const FRAME_LAG: Duration = Duration::from_millis(2);
/// 2 kHz at 125 MHz: too fast to see, and with nearly 16 bits.
const LAMP_COUNTS: u16 = 62_500;

pub const BAUD: u32 = 115_200;
/// Room for two of the longest frames.
const UART_BYTES: usize = 2 * MAX_FRAME_BYTES;

bind_interrupts!(struct Interrupts {
    UART0_IRQ => BufferedInterruptHandler<UART0>;
});

/// What the inputs read at one instant.
#[derive(Clone, Copy)]
pub struct Sensors {
    /// The button has gone down since the last reading.
    pub pressed: bool,
    pub someone_near: bool,
    pub beam_broken: bool,
}

pub struct Inputs {
    button: Input<'static>,
    presence: Input<'static>,
    beam: Input<'static>,
    was_down: bool,
}

impl Inputs {
    pub fn read(&mut self) -> Sensors {
        let was_down: bool = core::mem::replace(&mut self.was_down, self.button.is_low());
        Sensors {
            pressed: self.was_down && !was_down,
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
    pub uart: BufferedUart,
    /// The strap pin is grounded.
    pub is_second: bool,
}

impl Board {
    pub async fn new(chip: Peripherals) -> Self {
        let inputs: Inputs = Inputs {
            button: Input::new(chip.PIN_10, Pull::Up),
            presence: Input::new(chip.PIN_11, Pull::Down),
            beam: Input::new(chip.PIN_12, Pull::Up),
            was_down: false,
        };
        let strap: Input<'static> = Input::new(chip.PIN_13, Pull::Up);

        let mut line: uart::Config = uart::Config::default();
        line.baudrate = BAUD;
        let [sent, received] = unwrap!(singleton!(: [[u8; UART_BYTES]; 2] = [[0; UART_BYTES]; 2]));
        let uart: BufferedUart = BufferedUart::new(
            chip.UART0, chip.PIN_0, chip.PIN_1, Interrupts, sent, received, line,
        );

        let mut lamps: pwm::Config = pwm::Config::default();
        lamps.top = LAMP_COUNTS - 1;
        let lamps: Pwm<'static> =
            Pwm::new_output_ab(chip.PWM_SLICE2, chip.PIN_4, chip.PIN_5, lamps);
        let [lamp, candle] = halves(singleton!(: Pwm<'static> = lamps));

        // One count is a microsecond.
        let mut servos: pwm::Config = pwm::Config::default();
        servos.divider = ((clocks::clk_sys_freq() / 1_000_000) as u8).into();
        servos.top = TICK.as_micros() as u16 - 1;
        Timer::at(next_tick() + FRAME_LAG).await;
        let leaves: Pwm<'static> =
            Pwm::new_output_ab(chip.PWM_SLICE1, chip.PIN_2, chip.PIN_3, servos);

        Self {
            inputs,
            uart,
            // Read last, when its pull-up has had time to act.
            is_second: strap.is_low(),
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
pub fn next_tick() -> Instant {
    Instant::from_ticks((Instant::now().as_ticks() / TICK.as_ticks() + 1) * TICK.as_ticks())
}

/// `Pwm::split` drops the slice, which stops it. So the slice lives for good, and is borrowed.
fn halves(slice: Option<&'static mut Pwm<'static>>) -> [PwmOutput<'static>; 2] {
    let (first, second) = unwrap!(slice).split_by_ref();
    [unwrap!(first), unwrap!(second)]
}
