//! Bad packets, bad settings and full tables.

use microtween::sync::{Node, NodeConfig, NodeEvent, Obstacle, Refusal, SyncError};
use microtween::wire::Packet;
use microtween::{Channel, Instant, Pool};

use crate::medium::{PERFECT, UART};
use crate::world::{COLOUR, World, id};
use crate::{DOOR, KEY, channels, count, linear, pair};

#[test]
fn a_bad_packet_is_counted_and_changes_nothing() {
    let mut world = pair();
    world.boards[1].side = 1;
    world.start(0, DOOR, 1000, linear(1000));
    world.set(0, Channel::new(9), 55);
    let good = world.capture(0, 0).remove(0);
    // Its first state is sound, and must not be applied either.
    let mut bad = vec![good[..good.len() - 1].to_vec(), vec![], vec![0x20; 251]];
    for _ in 0..20_000 {
        let mut packet = good.clone();
        packet[world.rng.usize(..good.len())] = world.rng.u8(..);
        packet.extend((0..world.rng.usize(..4)).map(|_| world.rng.u8(..)));
        bad.extend(Packet::parse(&packet).is_err().then(|| packet.clone()));
    }
    let board = world.board(1);
    let before = (
        board.node.stats().packets_received,
        board.node.next_update(),
    );
    for packet in &bad {
        assert!(matches!(board.receive(packet), Err(Refusal::Malformed(_))));
    }
    assert_eq!(board.node.stats().malformed, bad.len() as u32);
    assert_eq!(
        (
            board.node.stats().packets_received,
            board.node.next_update()
        ),
        before
    );
    board.tick();
    assert!(board.events.is_empty());
    assert!(channels().all(|it| board.pool.goal(it) == Some(0) && board.node.owner(it).is_none()));
}

#[test]
fn boards_recover_from_well_formed_nonsense() {
    for seed in 0..40 {
        let mut world = World::<8>::new(seed, PERFECT, 2);
        world.start_loops();
        let packets = world.capture(0, 2000);
        for _ in 0..300 {
            let mut packet = packets[world.rng.usize(..packets.len())].clone();
            let place = world.rng.usize(..packet.len());
            packet[place] = world.rng.u8(..);
            let _ = world.board(1).receive(&packet);
            world.run_ms(3);
        }
        world.run_ms(20_000);
        // With no key, a state that nonsense has changed is right again at its next change.
        channels().for_each(|channel| world.board(0).take_over(channel).unwrap());
        channels().for_each(|channel| world.set(0, channel, 5));
        world.run_ms(2000);
        assert!(world.agrees(0), "seed {seed}");
    }
}

#[test]
fn a_board_follows_only_its_own_group() {
    let mut world =
        World::<8>::configured(1, PERFECT, 3, |index, it| it.group([200, 200, 3][index]));
    world.set(0, DOOR, 900);
    world.run_ms(3000);
    assert_eq!([1, 2].map(|index| world.value(index, DOOR)), [900, 0]);
    let stranger = &world.boards[2].node;
    assert!(stranger.stats().other_group > 0 && stranger.peers().count() == 0);
}

#[test]
fn a_state_of_another_type_is_counted_and_ignored() {
    let mut world = pair();
    let board = world.board(0);
    board.colours.remove(COLOUR, board.now).unwrap();
    board.pool.insert(COLOUR, 0).unwrap();
    world.set(0, COLOUR, 900);
    world.run_ms(5000);
    let board = &world.boards[1];
    assert_eq!(
        (board.colours.value(COLOUR), board.node.owner(COLOUR)),
        (Some([0; 3]), None)
    );
    assert!(board.node.stats().type_mismatches > 0);
    assert_eq!(
        count!(
            board.events,
            NodeEvent::CannotFollow {
                reason: Obstacle::WrongType,
                ..
            }
        ),
        1
    );
}

#[test]
fn a_node_ignores_its_own_echo_and_reports_a_twin() {
    let mut world = pair();
    world.set(0, DOOR, 900);
    let packet = world.capture(0, 0).remove(0);
    assert_eq!(world.board(0).receive(&packet), Ok(()));
    world.restart(0);
    assert_eq!(world.board(0).receive(&packet), Err(Refusal::DuplicateId));
    assert_eq!(world.value(0, DOOR), 0);
}

#[test]
fn a_late_packet_does_not_undo_a_later_one_or_a_restart() {
    let mut world = pair();
    world.set(0, DOOR, 1);
    let old = world.capture(0, 1000);
    for restarts in [false, true] {
        if restarts {
            world.restart(0);
        }
        world.set(0, DOOR, 2);
        world.run_ms(1);
        for packet in &old {
            let _ = world.board(1).receive(packet);
            assert_eq!(world.value(1, DOOR), 2);
        }
    }
}

#[test]
fn a_full_peer_table_is_reported_and_an_idle_peer_makes_way_for_an_owner() {
    let mut world = World::<2>::configured(1, UART, 6, |_, config| config.spectator());
    world.run_ms(5000);
    for board in &world.boards {
        assert_eq!(board.node.peers().count(), 2);
        assert_eq!(count!(board.events, NodeEvent::PeerTableFull { .. }), 1);
        assert!(board.node.stats().peer_table_full > 0);
    }
    let value = |world: &World<2>, number: u16| world.value(0, Channel::new(number));
    for index in [3, 4, 5] {
        world.set(index, Channel::new(index as u16), 900);
        world.run_ms(100);
    }
    world.run_ms(20_000);
    // The two that it follows keep their places.
    assert_eq!([3, 4, 5].map(|number| value(&world, number)), [900, 900, 0]);
    world.boards[3].is_on = false;
    world.run_ms(10_000);
    assert_eq!(value(&world, 5), 900);
}

#[test]
fn every_peer_that_joins_and_leaves_is_an_event() {
    let mut world = World::<50>::new(1, PERFECT, 41);
    world.run_ms(2000);
    world.boards[0].side = 1;
    // The board sleeps, so they all fall silent at once.
    world.boards[0].is_on = false;
    world.run_ms(10_000);
    world.boards[0].is_on = true;
    world.run_ms(100);
    let events = &world.boards[0].events;
    assert_eq!(count!(events, NodeEvent::PeerJoined { .. }), 40);
    assert_eq!(
        (count!(events, NodeEvent::PeerLeft { .. }), events.len()),
        (40, 80)
    );
}

#[test]
fn channels_past_the_nodes_capacity_are_reported() {
    let now = Instant::from_millis(0);
    let mut node = Node::<2, 1>::new(NodeConfig::new(id(0)), 1, now).unwrap();
    let mut pool = Pool::<u8, 3>::new();
    let [first, second, third] = [1, 2, 3].map(Channel::new);
    for channel in [first, second, third] {
        pool.insert(channel, 0).unwrap();
    }
    assert_eq!(
        node.own(&mut pool, third, now),
        Err(SyncError::ChannelTableFull)
    );
    let event = node.poll_event();
    assert!(matches!(event, Some(NodeEvent::ChannelTableFull { channel, .. }) if channel == third));
    pool.remove(first, now).unwrap();
    node.update(&mut pool, now);
    assert_eq!(node.own(&mut pool, third, now), Ok(()));
}

#[test]
fn settings_out_of_range_are_refused() {
    let config = NodeConfig::new(id(0));
    for (config, error) in [
        (config.packet_limit(27), SyncError::PacketLimit),
        (config.packet_limit(39).key(KEY), SyncError::PacketLimit),
        (config.packet_limit(251), SyncError::PacketLimit),
        (config.period_ms(99), SyncError::Period),
        (config.period_ms(u32::MAX), SyncError::Period),
        (config.silence_ms(1999), SyncError::Silence),
        (config.latency_us(10_000_001), SyncError::Latency),
        (config.baud(0), SyncError::Latency),
    ] {
        assert_eq!(
            Node::<1, 1>::new(config, 1, Instant::default()).err(),
            Some(error)
        );
    }
}
