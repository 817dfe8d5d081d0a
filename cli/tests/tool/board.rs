//! A board for the tool to talk to: a real node on a thread, on loopback UDP.
//!
//! It also passes each datagram on to everyone else that it has heard, as a broadcast would.

use std::collections::BTreeSet;
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{self, Duration};

use microtween::sync::{Message, Node, NodeConfig, NodeEvent, NodeId, Objects};
use microtween::wire::MAX_PACKET_BYTES;
use microtween::{Channel, Instant, Pool};
use rgb::Rgb;

use crate::run::PATIENCE;

pub const SERVO: Channel = Channel::new(0);
pub const COLOUR: Channel = Channel::new(1);
pub const TURRET: Channel = Channel::new(2);
pub const STRIP: Channel = Channel::new(3);

type Pools = (
    Pool<u16, 1, 1>,
    Pool<Rgb<u8>, 1, 1>,
    Objects<1>,
    Pool<[u8; 9], 1>,
);

pub struct Firmware {
    pub node: Node<4, 8>,
    pub pools: Pools,
    pub now: Instant,
    pub events: Vec<NodeEvent>,
    /// The servo's values, without repeats.
    pub pulses: Vec<u16>,
}

pub struct Board {
    pub address: SocketAddr,
    firmware: Arc<Mutex<Firmware>>,
}

pub const CONFIG: NodeConfig = NodeConfig::new(NodeId::new(1));

impl Board {
    /// It owns all its channels, and its servo rests at 1200.
    pub fn boot(config: NodeConfig) -> Self {
        let now = Instant::from_millis(0);
        let mut pools = Pools::default();
        pools.0.insert(SERVO, 1200).unwrap();
        pools.1.insert(COLOUR, Rgb::new(1, 2, 3)).unwrap();
        pools.2.insert(TURRET).unwrap();
        pools
            .2
            .set(TURRET, Message::new("aiming", &[90]).unwrap())
            .unwrap();
        pools.3.insert(STRIP, [0; 9]).unwrap();
        let mut node = Node::new(config, 1, now).unwrap();
        for channel in [SERVO, COLOUR, TURRET, STRIP] {
            node.own(&mut pools, channel, now).unwrap();
        }
        let firmware = Arc::new(Mutex::new(Firmware {
            node,
            pools,
            now,
            events: Vec::new(),
            pulses: Vec::new(),
        }));

        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket
            .set_read_timeout(Some(Duration::from_millis(2)))
            .unwrap();
        let (address, weak) = (socket.local_addr().unwrap(), Arc::downgrade(&firmware));
        thread::spawn(move || {
            let (began, mut peers, mut buffer) =
                (time::Instant::now(), BTreeSet::new(), [0; MAX_PACKET_BYTES]);
            while let Some(firmware) = weak.upgrade() {
                let arrival = socket.recv_from(&mut buffer);
                let Firmware {
                    node,
                    pools,
                    now,
                    events,
                    pulses,
                } = &mut *firmware.lock().unwrap();
                *now = Instant::from_millis(began.elapsed().as_millis() as u64);
                if let Ok((count, from)) = arrival {
                    peers.insert(from);
                    for peer in peers.iter().filter(|&&peer| peer != from) {
                        _ = socket.send_to(&buffer[..count], peer);
                    }
                    _ = node.receive(pools, &buffer[..count], *now);
                }
                node.update(pools, *now);
                pools.0.update(*now);
                pools.1.update(*now);
                pulses.extend(pools.0.value(SERVO));
                pulses.dedup();
                events.extend(std::iter::from_fn(|| node.poll_event()));
                while let Some(packet) = node.poll_transmit(pools, &mut buffer, *now) {
                    peers
                        .iter()
                        .for_each(|peer| _ = socket.send_to(packet, peer));
                }
            }
        });
        Self { address, firmware }
    }

    pub fn lock(&self) -> MutexGuard<'_, Firmware> {
        self.firmware.lock().unwrap()
    }

    #[track_caller]
    pub fn wait_until(&self, is_so: impl Fn(&Firmware) -> bool) {
        let began = time::Instant::now();
        while !is_so(&self.lock()) {
            assert!(
                began.elapsed() < PATIENCE,
                "the board saw only {:?}",
                self.lock().events
            );
            thread::sleep(Duration::from_millis(5));
        }
    }
}
