//! A shared key: forged, altered and replayed packets are refused.

use microtween::sync::{Link, Message, NodeConfig, NodeEvent, Refusal};

use crate::medium::PERFECT;
use crate::world::World;
use crate::{DOOR, KEY, count};

/// An owner and a follower, and a recording of all that the owner said as it met the follower and
/// opened the door. The door has been closed since.
fn recorded(follower: Link) -> (World, Vec<Vec<u8>>) {
    let mut world = World::configured(1, PERFECT, 2, |index, config: NodeConfig| {
        config.key(KEY).link([Link::TwoWay, follower][index])
    });
    world.set(0, DOOR, 2000);
    let recording = world.capture(0, 2000);
    assert_eq!(world.value(1, DOOR), 2000);
    world.set(0, DOOR, 1000);
    world.run_ms(1000);
    (world, recording)
}

/// Plays a recording to the follower, which must refuse each packet and leave its door alone.
fn assert_refused(world: &mut World, recording: &[Vec<u8>], why: Refusal) {
    let before = world.value(1, DOOR);
    for packet in recording {
        assert_eq!(world.board(1).receive(packet), Err(why));
        world.run_ms(20);
        assert_eq!(world.value(1, DOOR), before);
    }
}

#[test]
fn a_packet_with_another_key_or_none_is_refused() {
    let (mut world, _) = recorded(Link::TwoWay);
    let forgers: [fn(usize, NodeConfig) -> NodeConfig; 2] = [|_, it| it, |_, it| it.key([7; 16])];
    let mut forged = 0;
    for forger in forgers {
        let mut elsewhere = World::<8>::configured(1, PERFECT, 1, forger);
        elsewhere.set(0, DOOR, 2000);
        let packets = elsewhere.capture(0, 2000);
        forged += packets.len() as u32;
        assert_refused(&mut world, &packets, Refusal::Unauthentic);
    }
    assert_eq!(world.boards[1].node.stats().unauthentic, forged);
}

#[test]
fn a_node_with_no_key_refuses_an_authenticated_packet() {
    let (_, recording) = recorded(Link::TwoWay);
    assert_refused(
        &mut World::new(1, PERFECT, 2),
        &recording,
        Refusal::Unauthentic,
    );
}

#[test]
fn a_packet_with_any_bit_altered_or_any_end_cut_off_is_refused() {
    let (mut world, _) = recorded(Link::TwoWay);
    world.boards[1].side = 1;
    world.set(0, DOOR, 2000);
    let packet = world.capture(0, 0).remove(0);
    let board = world.board(1);
    for bit in 0..packet.len() * 8 {
        let mut altered = packet.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(board.receive(&altered).is_err());
        assert!(board.receive(&packet[..bit / 8]).is_err());
    }
    assert_eq!(board.value(DOOR), 1000);
    assert_eq!((board.receive(&packet), board.value(DOOR)), (Ok(()), 2000));
}

#[test]
fn a_replay_is_refused() {
    let (mut world, recording) = recorded(Link::TwoWay);
    assert_refused(&mut world, &recording, Refusal::Replayed);
    assert_eq!(
        world.boards[1].node.stats().replayed,
        recording.len() as u32
    );
}

#[test]
fn a_replay_is_refused_after_the_receiver_restarts() {
    let (mut world, recording) = recorded(Link::TwoWay);
    world.boards[0].is_on = false;
    world.restart(1);
    for _ in 0..3 {
        assert_refused(&mut world, &recording, Refusal::Unproven);
    }
    assert!(world.boards[1].events.is_empty());
    world.boards[0].is_on = true;
    world.run_ms(1500);
    assert_eq!(world.value(1, DOOR), 1000);
}

#[test]
fn a_replay_is_refused_after_the_sender_restarts_or_leaves_or_falls_silent() {
    let (mut world, recording) = recorded(Link::TwoWay);
    world.restart(0);
    world.set(0, DOOR, 1000);
    world.run_ms(4000);
    assert_refused(&mut world, &recording, Refusal::Stale);
    world.restart(0);
    world.set(0, DOOR, 1000);
    world.run_ms(4000);
    assert_refused(&mut world, &recording, Refusal::Unproven);
    assert_eq!(
        count!(world.boards[1].events, NodeEvent::PeerJoined { .. }),
        3
    );

    let (mut world, recording) = recorded(Link::TwoWay);
    world.board(0).leave();
    world.run_ms(1000);
    assert_refused(&mut world, &recording, Refusal::Unproven);

    let (mut world, recording) = recorded(Link::TwoWay);
    world.boards[0].is_on = false;
    world.run_ms(7000);
    assert_refused(&mut world, &recording, Refusal::Unproven);
}

#[test]
fn a_replayed_request_opens_nothing_even_after_the_owner_restarts() {
    let mut world = World::<8>::configured(1, PERFECT, 2, |_, config| config.key(KEY));
    world.set(1, DOOR, 1000);
    let board = world.board(0);
    board
        .node
        .request(DOOR, Message::new("open", &[]).unwrap(), board.now)
        .unwrap();
    let recording = world.capture(0, 2000);
    assert_refused(&mut world, &recording, Refusal::Replayed);
    assert_eq!(count!(world.boards[1].events, NodeEvent::Request { .. }), 1);
    world.boards[0].is_on = false;
    world.restart(1);
    world.set(1, DOOR, 1000);
    assert_refused(&mut world, &recording, Refusal::Unproven);
    assert_eq!(count!(world.boards[1].events, NodeEvent::Request { .. }), 0);
}

#[test]
fn a_listener_refuses_replays_only_until_it_restarts() {
    let (mut world, recording) = recorded(Link::ListenOnly);
    assert_refused(&mut world, &recording, Refusal::Replayed);
    world.boards[0].is_on = false;
    world.run_ms(60_000);
    assert_refused(&mut world, &recording, Refusal::Replayed);
    world.restart(0);
    world.set(0, DOOR, 1000);
    world.run_ms(60_000);
    assert_refused(&mut world, &recording, Refusal::Stale);

    // The manual says that a key does not protect against this.
    world.restart(1);
    assert_eq!(world.board(1).receive(&recording[0]), Ok(()));
    assert_eq!(world.value(1, DOOR), 2000);
}

#[test]
fn a_packet_from_an_old_boot_does_not_lock_a_listener_out() {
    let (mut world, recording) = recorded(Link::ListenOnly);
    world.restart(0);
    world.restart(1);
    world.set(0, DOOR, 1000);
    let live = world.capture(0, 1000);
    assert_eq!(world.board(1).receive(&recording[0]), Ok(()));
    world.run_ms(4500);
    world.set(0, DOOR, 1500);
    world.run_ms(10);
    assert_eq!(world.value(1, DOOR), 1500);
    assert_refused(&mut world, &recording[..1], Refusal::Stale);
    assert_refused(&mut world, &live, Refusal::Replayed);
}
