//! What it costs to take in a packet: everyday ones, and the worst that can be built.
#![no_std]
#![no_main]

mod hostile;

use core::hint::black_box;

use microtween::sync::{Node, NodeConfig, NodeId};
use microtween::wire::{self, Deframer, MAX_FRAME_BYTES, MAX_PACKET_BYTES, Packet};
use microtween::{Channel, Instant, Pool, Timing};
use microtween_qemu::measure::{Cost, check_counter, instructions, report, stack_bytes};
use microtween_qemu::work::{self, DURATION_MS, TWEENS};

microtween_qemu::program!(run);

const KEY: [u8; 16] = *b"sixteen letters!";

fn run() {
    check_counter();
    idle();
    everyday("one fade", 1, None);
    everyday("one fade with a key", 1, Some(KEY));
    everyday("32 fades", TWEENS, None);
    // The bound is stated for the slowest core, the M0.
    if cfg!(target_abi = "eabi") {
        hostile::report_all();
    }
}

#[derive(Clone)]
struct Board {
    node: Node<TWEENS, 4>,
    pool: Pool<u16, TWEENS>,
}

impl Board {
    fn new(id: u16, key: Option<[u8; 16]>) -> Self {
        let config: NodeConfig = NodeConfig::new(NodeId::new(id));
        let config: NodeConfig = key.map_or(config, |key| config.key(key));
        let mut pool: Pool<u16, TWEENS> = Pool::new();
        channels(TWEENS).for_each(|channel| pool.insert(channel, 1000).unwrap());
        let node: Node<TWEENS, 4> = Node::new(config, id.into(), Instant::from_millis(0)).unwrap();
        Self { node, pool }
    }

    fn send_to(&mut self, other: &mut Self, now: Instant) {
        let mut buffer: [u8; MAX_PACKET_BYTES] = [0; MAX_PACKET_BYTES];
        self.node.update(&mut self.pool, now);
        while let Some(packet) = self.node.poll_transmit(&mut self.pool, &mut buffer, now) {
            // With a key, a sender is refused until it has answered a challenge.
            let _ = other.node.receive(&mut other.pool, packet, now);
        }
    }
}

fn channels(count: usize) -> impl Iterator<Item = Channel> {
    (0..count as u16).map(Channel::new)
}

/// An owner of every channel and its follower, five seconds after they met.
fn settled(key: Option<[u8; 16]>) -> (Board, Board, Instant) {
    let (mut owner, mut follower): (Board, Board) = (Board::new(1, key), Board::new(2, key));
    let mut now: Instant = Instant::from_millis(0);
    channels(TWEENS).for_each(|channel| owner.node.own(&mut owner.pool, channel, now).unwrap());
    for _ in 0..500 {
        now = now.plus_millis(10);
        owner.send_to(&mut follower, now);
        follower.send_to(&mut owner, now);
    }
    (owner, follower, now)
}

/// What a node adds to a tick in which it has nothing to send.
#[inline(never)]
fn idle() {
    let (mut owner, mut follower, mut now): (Board, Board, Instant) = settled(None);
    let mut buffer: [u8; MAX_PACKET_BYTES] = [0; MAX_PACKET_BYTES];
    let mut cost: Cost = Cost::default();
    for _ in 0..100 {
        now = now.plus_millis(20);
        let Board { node, pool } = &mut owner.clone();
        if node.next_update().is_none_or(|due| due > now) {
            cost.add(|| {
                node.update(pool, now);
                assert!(node.poll_transmit(pool, &mut buffer, now).is_none());
                black_box((node.poll_event(), node.next_update()));
            });
        }
        owner.send_to(&mut follower, now);
        follower.send_to(&mut owner, now);
    }
    cost.report_mean("an idle node of 32 channels, a tick", 1);
}

/// One of two settled boards starts some fades.
#[inline(never)]
fn everyday(name: &str, fades: usize, key: Option<[u8; 16]>) {
    let (mut owner, mut follower, now): (Board, Board, Instant) = settled(key);
    let timing: Timing = Timing::new(DURATION_MS, work::ease(15));
    for channel in channels(fades) {
        owner.pool.start(channel, 2000, timing, now).unwrap();
    }
    let (mut packet, mut frame): ([u8; MAX_PACKET_BYTES], [u8; MAX_FRAME_BYTES]) =
        ([0; MAX_PACKET_BYTES], [0; MAX_FRAME_BYTES]);
    let mut size: usize = 0;
    let encoding: u32 = instructions(|| {
        let packet: Option<&[u8]> = owner.node.poll_transmit(&mut owner.pool, &mut packet, now);
        size = packet.map_or(0, <[u8]>::len);
    });
    let packet: &[u8] = &packet[..size];
    let frame: &[u8] = wire::frame(packet, &mut frame).unwrap();

    let Board { node, pool } = &mut follower.clone();
    let stack: u32 = stack_bytes(&mut || node.receive(pool, packet, now).unwrap());
    let Board { node, pool } = &mut follower;
    let receiving: u32 = instructions(|| node.receive(pool, packet, now).unwrap());
    assert!(channels(fades).all(|channel| pool.goal(channel) == Some(2000)));
    let decoding: u32 = instructions(|| assert!(black_box(Packet::parse(packet)).is_ok()));

    report(format_args!("{name}: packet, bytes"), size);
    report(format_args!("{name}: sending"), encoding);
    report(format_args!("{name}: deframing"), deframing(frame));
    report(format_args!("{name}: decoding"), decoding);
    report(format_args!("{name}: receiving"), receiving);
    report(format_args!("{name}: stack of receiving, bytes"), stack);
}

fn deframing(frame: &[u8]) -> u32 {
    let mut deframer: Deframer = Deframer::new();
    instructions(|| {
        let found = frame
            .iter()
            .filter(|&&byte| matches!(deframer.push(byte), Some(Ok(_))));
        assert_eq!(found.count(), 1);
    })
}
