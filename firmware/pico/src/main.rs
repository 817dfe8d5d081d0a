//! A double door, a failing fluorescent lamp and a candle. See `docs/firmware.md`.
#![no_std]
#![no_main]

mod board;
mod show;

use embassy_executor::Spawner;
use embassy_time::Timer;
use microtween::Instant;
use {defmt_rtt as _, panic_probe as _};

use board::{Board, tick_after};
use show::Show;

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let board: Board = Board::new(embassy_rp::init(Default::default())).await;
    let mut show: Show = Show::new(board.outputs, Instant::from_millis(0));
    loop {
        Timer::at(tick_after(embassy_time::Instant::now())).await;
        show.tick(board.inputs.read(), now());
    }
}

fn now() -> Instant {
    Instant::from_millis(embassy_time::Instant::now().as_millis())
}
