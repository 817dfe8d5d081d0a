//! How many bytes it takes.

use microtween::sync::{Node, NodeConfig, NodeEvent, Obstacle};
use microtween::wire::Packet;
use microtween::{Direction, Ease, Flicker, Style, Timing, pattern};

use crate::medium::{BUS, PERFECT, UART, WIFI};
use crate::world::World;
use crate::{DOOR, KEY, channels, count, linear, pair, report};

const FRAMING: usize = 7;

fn keyed(key: bool) -> impl Fn(NodeConfig) -> NodeConfig {
    move |config| if key { config.key(KEY) } else { config }
}

/// The sizes of the packets with states that the first board sends in the next second.
fn state_sizes(world: &mut World) -> Vec<usize> {
    let packets = world.capture(0, 1000).into_iter();
    let with_states = packets.filter(|it| Packet::parse(it).unwrap().channels().count() > 0);
    with_states.map(|packet| packet.len()).collect()
}

#[test]
fn a_plain_fade_takes_20_bytes_at_first_and_28_when_repeated() {
    for (key, seal) in [(false, 0), (true, 12)] {
        let mut world = World::<8>::configured(1, PERFECT, 2, |_, it| keyed(key)(it));
        let (mut first, mut repeated) = (0, 0);
        // Through many changes of owner, and with the node polled a tick after the start.
        for round in 0..50 {
            world.board(1).take_over(DOOR).unwrap();
            world.run_ms(1000);
            world.board(0).take_over(DOOR).unwrap();
            world.run_ms(1000);
            let timing = Timing::new(15_999, Ease::new(Style::Elastic, Direction::InOut));
            world.start(0, DOOR, 60_000 + round, timing);
            world.true_us += 20_000;
            let sizes = state_sizes(&mut world);
            assert!(sizes.len() >= 5);
            first = first.max(sizes[0]);
            repeated = repeated.max(sizes[1..].iter().copied().max().unwrap());
        }
        report(format_args!(
            "a plain fade, {seal} bytes of seal: {first} bytes at first, {repeated} repeated"
        ));
        assert!(first <= 20 + seal && repeated <= 28 + seal);
    }
}

#[test]
fn a_scene_of_32_fades_is_one_packet_of_at_most_200_bytes() {
    let mut world = pair();
    let board = world.board(0);
    channels().for_each(|channel| board.own(channel).unwrap());
    let scene: Vec<_> = channels()
        .map(|it| (it, 1000 + 2 * it.get(), linear(2000)))
        .collect();
    board.pool.start_group(&scene, board.now).unwrap();
    let sizes = state_sizes(&mut world);
    report(format_args!(
        "a scene of 32 fades and its repeats: {sizes:?} bytes"
    ));
    assert!(sizes.len() == 5 && sizes.iter().all(|&size| size <= 200));
    assert!(channels().all(|it| world.value(1, it) == 500 + it.get()));
}

#[test]
fn a_group_shares_one_instant_across_small_packets_on_a_slow_line() {
    let slow = crate::medium::Medium {
        baud: Some(9600),
        ..UART
    };
    let mut world = World::<8>::configured(1, slow, 2, |_, config| config.packet_limit(32));
    world.run_ms(3000);
    world.start_loops();
    let packets = world.capture(0, 20_000);
    assert!(packets.iter().all(|packet| packet.len() <= 32));
    assert!(world.worst_error_ms(1) <= 2);
    assert!(channels().all(|it| world.value(1, it) == world.value(1, DOOR)));
}

#[test]
fn a_motion_that_cannot_fit_is_reported_at_both_ends_and_never_cut_short() {
    let mut world = World::<8>::configured(1, PERFECT, 2, |_, config| config.packet_limit(32));
    world.set(0, DOOR, 77);
    world.run_ms(1000);
    let long = Flicker::new(pattern!("zyxwvutsrqponmlkjihgfedcb"), 500, 900, 'z').unwrap();
    let board = world.board(0);
    board.pool.play(DOOR, long, board.now).unwrap();
    assert!(world.capture(0, 10_000).iter().all(|it| it.len() <= 32));
    assert_eq!(
        count!(
            world.boards[0].events,
            NodeEvent::TooLarge { channel: DOOR, .. }
        ),
        1
    );
    let events = &world.boards[1].events;
    assert_eq!(
        count!(
            events,
            NodeEvent::CannotFollow {
                reason: Obstacle::Withheld,
                ..
            }
        ),
        1
    );
    assert_eq!(world.value(1, DOOR), 77);
    world.set(0, DOOR, 88);
    world.run_ms(10);
    assert_eq!(world.value(1, DOOR), 88);
}

#[test]
fn a_settled_owner_of_32_loops_sends_at_most_40_bytes_a_second() {
    for (nodes, key) in [(2, false), (50, false), (2, true), (50, true)] {
        let mut world = World::<50>::configured(1, UART, nodes, |_, it| keyed(key)(it));
        world.start_loops();
        world.run_ms(if key { 150_000 } else { 10_000 });
        let bytes: usize = world
            .capture(0, 50_000)
            .iter()
            .map(|it| it.len() + FRAMING)
            .sum();
        let with = if key { " with a key" } else { "" };
        report(format_args!(
            "a settled owner of 32 loops, {nodes} nodes{with}: {} framed bytes a second",
            bytes as f64 / 50.0
        ));
        assert!(bytes <= 40 * 50);
    }
}

#[test]
fn traffic_grows_no_faster_than_the_number_of_nodes() {
    for key in [false, true] {
        let each = [2, 5, 10, 25, 50].map(|nodes| {
            let mut world = World::<50>::configured(1, WIFI, nodes, |_, it| keyed(key)(it));
            world.start_loops();
            for second in 0..60 {
                world.start(0, DOOR, second, linear(500));
                world.run_ms(1000);
            }
            world.framed_bytes / 60 / nodes as u64
        });
        let with = if key { " with a key" } else { "" };
        report(format_args!(
            "framed bytes a second a node{with}, at 2, 5, 10, 25 and 50 nodes, with 10% loss and a change a second: {each:?}"
        ));
        assert!(each.iter().all(|&bytes| bytes <= each[0]));
    }
}

#[test]
fn a_hundred_joiners_at_once_cause_no_storm() {
    for (name, medium, key) in [
        ("Wi-Fi-like", WIFI, false),
        ("Wi-Fi-like with a key", WIFI, true),
        ("shared bus", BUS, false),
    ] {
        let mut world = World::<8>::configured(1, medium, 1, |_, it| keyed(key)(it));
        world.start_loops();
        world.run_ms(5000);
        world.log = Some(Vec::new());
        let joiners: Vec<usize> = (0..100).map(|_| world.join(keyed(key))).collect();
        let mut taken_ms = None;
        for ms in (50..=10_000).step_by(50) {
            world.run_ms(50);
            let follows =
                |&index: &usize| channels().all(|it| world.boards[index].node.is_in_step(it));
            taken_ms = taken_ms.or(joiners.iter().all(follows).then_some(ms));
        }
        let log = world.log.take().unwrap();
        let states =
            |sent: &crate::world::Sent| Packet::parse(&sent.packet).unwrap().channels().count();
        let copies = log.iter().map(states).sum::<usize>() / 32;
        report(format_args!(
            "100 joiners, {name}: all follow after {taken_ms:?} ms; in 10 s {} packets, and {copies} copies of the state",
            log.len()
        ));
        // Their digests alone are 1,000 packets.
        assert!(taken_ms.is_some() && log.len() <= 2000 && copies <= 20);
    }
}

#[test]
fn a_node_takes_at_most_40_bytes_a_channel_and_200_a_peer() {
    let bare = size_of::<Node<0, 0>>();
    let channel = (size_of::<Node<100, 0>>() - bare) / 100;
    let peer = (size_of::<Node<0, 100>>() - bare) / 100;
    report(format_args!(
        "a node: {bare} bytes, {channel} a channel and {peer} a peer"
    ));
    assert!(channel <= 40 && peer <= 200);
}
