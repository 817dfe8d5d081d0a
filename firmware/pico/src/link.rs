//! The sync node on a UART.

use defmt::{unwrap, warn};
use embassy_futures::select::{Either, select};
use embassy_rp::clocks::RoscRng;
use embassy_rp::uart::BufferedUart;
use embassy_time::Timer;
use embedded_io_async::{Read, Write};
use microtween::Instant;
use microtween::sync::{NodeConfig, NodeId};
use microtween::wire::{self, Deframer, MAX_FRAME_BYTES, MAX_PACKET_BYTES};

use crate::board::BAUD;
use crate::channels::{self, Channels};
use crate::now;

/// The other board, a computer, and room to spare.
pub type Node = microtween::sync::Node<{ channels::COUNT }, 4>;

pub struct Link {
    pub node: Node,
    uart: BufferedUart,
    deframer: Deframer,
}

impl Link {
    pub fn new(uart: BufferedUart, id: NodeId) -> Self {
        let config: NodeConfig = NodeConfig::new(id).baud(BAUD);
        Self {
            node: unwrap!(Node::new(config, RoscRng.next_u64(), now())),
            uart,
            deframer: Deframer::new(),
        }
    }

    /// Sends and receives until `end`, and sleeps whenever there is nothing to do.
    pub async fn serve_until(&mut self, pool: &mut Channels, end: embassy_time::Instant) {
        let mut bytes: [u8; 32] = [0; 32];
        while embassy_time::Instant::now() < end {
            self.transmit(pool).await;
            let wake: embassy_time::Instant = self.node.next_update().map_or(end, |due| {
                end.min(embassy_time::Instant::from_millis(due.as_millis()))
            });
            match select(Timer::at(wake), self.uart.read(&mut bytes)).await {
                Either::First(()) => {}
                Either::Second(Ok(count)) => self.receive(pool, &bytes[..count]),
                // The frame that lost a byte will fail its checksum.
                Either::Second(Err(error)) => warn!("UART: {}", error),
            }
            self.node.update(pool, now());
        }
    }

    async fn transmit(&mut self, pool: &mut Channels) {
        let (mut packet, mut frame): ([u8; MAX_PACKET_BYTES], [u8; MAX_FRAME_BYTES]) =
            ([0; MAX_PACKET_BYTES], [0; MAX_FRAME_BYTES]);
        while let Some(packet) = self.node.poll_transmit(pool, &mut packet, now()) {
            let frame: &[u8] = unwrap!(wire::frame(packet, &mut frame));
            unwrap!(self.uart.write_all(frame).await);
        }
    }

    fn receive(&mut self, pool: &mut Channels, bytes: &[u8]) {
        let arrived: Instant = now();
        for &byte in bytes {
            match self.deframer.push(byte) {
                // The node counts what it refuses.
                Some(Ok(packet)) => _ = self.node.receive(pool, packet, arrived),
                Some(Err(error)) => warn!("bad frame: {}", error),
                None => {}
            }
        }
    }
}
