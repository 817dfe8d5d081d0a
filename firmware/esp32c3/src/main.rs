//! A servo gate and a candle on an ESP32-C3. The BOOT button swings the gate, and turns it round.
//!
//! GPIO4 is the servo, GPIO5 the candle's LED and GPIO9 the button.
#![no_std]
#![no_main]

use esp_hal::delay::Delay;
use esp_hal::gpio::interconnect::PeripheralOutput;
use esp_hal::gpio::{DriveMode, Input, InputConfig, Pull};
use esp_hal::ledc::channel::{self, ChannelIFace};
use esp_hal::ledc::timer::{self, Timer, TimerIFace};
use esp_hal::ledc::{LSGlobalClkSource, Ledc, LowSpeed};
use esp_hal::time::{self, Rate};
use esp_println::println;
use microtween::output::{Dimmer, Response, Servo, ServoConfig};
use microtween::{Channel, Direction, Ease, Instant, Noise, Pool, Style, Timing};

esp_bootloader_esp_idf::esp_app_desc!();

const GATE: Channel = Channel::new(0);
const CANDLE: Channel = Channel::new(1);
const CLOSED_US: u16 = 1000;
const OPEN_US: u16 = 2000;
const SWING: Timing = Timing::new(1500, Ease::new(Style::Sine, Direction::InOut));
/// One servo frame, which also outlasts the button's bounce.
const TICK_MS: u32 = 20;

#[esp_hal::main]
fn main() -> ! {
    let board = esp_hal::init(esp_hal::Config::default());
    let button: Input<'_> = Input::new(board.GPIO9, InputConfig::default().with_pull(Pull::Up));

    let mut ledc: Ledc<'_> = Ledc::new(board.LEDC);
    ledc.set_global_slow_clock(LSGlobalClkSource::APBClk);
    let servo_timer: Timer<'_, LowSpeed> = start_timer(&ledc, timer::Number::Timer0, 50);
    let lamp_timer: Timer<'_, LowSpeed> = start_timer(&ledc, timer::Number::Timer1, 2000);
    let servo_pwm = connect(&ledc, channel::Number::Channel0, &servo_timer, board.GPIO4);
    let lamp_pwm = connect(&ledc, channel::Number::Channel1, &lamp_timer, board.GPIO5);
    let mut servo = Servo::new(servo_pwm, ServoConfig::new(CLOSED_US, OPEN_US)).unwrap();
    let mut candle = Dimmer::new(lamp_pwm, Response::CIE);

    let mut pool: Pool<u16, 2, 1> = Pool::new();
    pool.insert(GATE, CLOSED_US).unwrap();
    pool.insert(CANDLE, 0).unwrap();
    pool.play(CANDLE, Noise::candle(1, 24_000, u16::MAX), now())
        .unwrap();

    let (mut open, mut was_pressed): (bool, bool) = (false, false);
    loop {
        let (now, pressed): (Instant, bool) = (now(), button.is_low());
        if pressed && !was_pressed {
            open = !open;
            pool.start(GATE, if open { OPEN_US } else { CLOSED_US }, SWING, now)
                .unwrap();
        }
        was_pressed = pressed;

        pool.update(now);
        servo
            .set_position_us(pool.value(GATE).unwrap(), now)
            .unwrap();
        candle.set_level(pool.value(CANDLE).unwrap()).unwrap();
        while let Some(event) = pool.poll_event() {
            println!("{event:?}");
        }
        Delay::new().delay_millis(TICK_MS);
    }
}

fn now() -> Instant {
    let uptime: time::Duration = time::Instant::now().duration_since_epoch();
    Instant::from_millis(uptime.as_millis())
}

fn start_timer<'d>(ledc: &Ledc<'d>, number: timer::Number, hertz: u32) -> Timer<'d, LowSpeed> {
    let mut timer: Timer<'d, LowSpeed> = ledc.timer(number);
    let config = timer::config::Config {
        duty: timer::config::Duty::Duty14Bit,
        clock_source: timer::LSClockSource::APBClk,
        frequency: Rate::from_hz(hertz),
    };
    timer.configure(config).unwrap();
    timer
}

fn connect<'d>(
    ledc: &Ledc<'d>,
    number: channel::Number,
    timer: &'d Timer<'d, LowSpeed>,
    pin: impl PeripheralOutput<'d>,
) -> channel::Channel<'d, LowSpeed> {
    let mut pwm: channel::Channel<'d, LowSpeed> = ledc.channel(number, pin);
    let config = channel::config::Config {
        timer,
        duty_pct: 0,
        drive_mode: DriveMode::PushPull,
    };
    pwm.configure(config).unwrap();
    pwm
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    println!("{info}");
    loop {}
}
