//! A double door, a failing fluorescent lamp and a candle, on one Pico or on two in step.
//!
//! Board 1 owns every channel that nobody else has, and board 2 follows. See `docs/firmware.md`.
#![no_std]
#![no_main]

mod board;
mod channels;
mod link;
mod relay;
mod show;

use defmt::{info, unwrap};
use embassy_executor::Spawner;
use microtween::Instant;
use microtween::sync::NodeId;
use {defmt_rtt as _, panic_probe as _};

use board::{Board, Sensors, next_tick};
use channels::Channels;
use link::{Link, Node};
use relay::Relay;
use show::Show;

/// On a link too bad to catch up on, a board begins with what it has at this time after power-up.
const LATEST_START: Instant = Instant::from_millis(3000);

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let mut board: Board = Board::new(embassy_rp::init(Default::default())).await;
    let id: NodeId = NodeId::new(1 + u16::from(board.is_second));
    let mut link: Link = Link::new(board.uart, id);
    let mut pool: Channels = channels::at_power_up();
    info!("board {}", id);

    // After a restart the door may be anywhere, so the servos get no pulse until the link has said.
    while now() < LATEST_START && !link.node.is_caught_up(now()) {
        link.serve_until(&mut pool, next_tick()).await;
    }
    let mut show: Show = Show::new(board.outputs, &mut pool, now());
    let mut relay: Relay = Relay::new();

    loop {
        if !board.is_second {
            own_what_is_free(&mut link.node, &mut pool);
        }
        let now: Instant = now();
        let sensors: Sensors = relay.exchange(&mut link.node, board.inputs.read(), now);
        show.tick(&mut pool, sensors, now);
        link.serve_until(&mut pool, next_tick()).await;
    }
}

fn own_what_is_free(node: &mut Node, pool: &mut Channels) {
    for channel in channels::ALL {
        if node.owner(channel).is_none() {
            unwrap!(node.own(pool, channel, now()));
        }
    }
}

fn now() -> Instant {
    Instant::from_millis(embassy_time::Instant::now().as_millis())
}
