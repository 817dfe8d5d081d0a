//! Named states, requests and live samples.

use microtween::props::{Remote, Smoothing};
use microtween::sync::{Message, NodeEvent, ObjectEvent, SyncError};

use crate::medium::{HOSTILE, PERFECT};
use crate::world::{TURRET, World, id};
use crate::{DOOR, KEY, count, crowd, pair};

fn message(name: &str, parameters: &[i32]) -> Message {
    Message::new(name, parameters).unwrap()
}

fn enter(world: &mut World, state: Message) {
    let board = world.board(0);
    board.own(TURRET).unwrap();
    board.objects.set(TURRET, state).unwrap();
}

#[test]
fn a_new_state_is_entered_at_once_and_by_a_late_joiner_too() {
    let mut world = pair();
    let (aiming, firing) = (message("aiming", &[90, -15]), message("firing", &[3]));
    for state in [aiming, firing] {
        enter(&mut world, state);
        world.run_ms(1);
        let events = std::mem::take(&mut world.boards[1].object_events);
        assert!(matches!(events[..], [ObjectEvent::Entered { state: it, .. }] if it == state));
    }
    let refused = world.board(1).objects.set(TURRET, aiming);
    assert_eq!(refused, Err(microtween::Error::NotOwner));
    let joiner = world.join(|config| config);
    world.run_ms(5000);
    let events = &world.boards[joiner].object_events;
    assert!(matches!(events[..], [ObjectEvent::Entered { state, .. }] if state == firing));
    assert!(world.boards[1].object_events.is_empty());
}

#[test]
fn parameters_go_together_once_a_period() {
    for (period_ms, refreshes) in [(None, 11), (Some(250), 41)] {
        let mut world = World::<8>::configured(1, PERFECT, 2, |_, config| {
            period_ms.map_or(config, |period_ms| config.parameter_period_ms(period_ms))
        });
        world.make_exact(0);
        enter(&mut world, message("aiming", &[0, 0]));
        world.run_ms(3000);
        for step in 1..=1000 {
            enter(&mut world, message("aiming", &[step, -step]));
            world.run_ms(10);
        }
        world.run_ms(2000);
        let board = &world.boards[1];
        assert_eq!(board.object_events.len(), 1 + refreshes);
        let whole = count!(
            board.object_events,
            ObjectEvent::ParametersChanged { state, .. } if state.parameters().iter().sum::<i32>() == 0
        );
        assert_eq!(whole, refreshes);
        assert_eq!(
            board.objects.state(TURRET),
            Some(message("aiming", &[1000, -1000]))
        );
    }
}

#[test]
fn a_request_reaches_only_the_owner_and_at_most_once() {
    let mut world = World::<8>::new(1, HOSTILE, 3);
    world.set(0, DOOR, 0);
    for number in 0..500 {
        let board = world.board(1);
        board
            .node
            .request(DOOR, message("open", &[number]), board.now)
            .unwrap();
        world.run_ms(400);
    }
    let mut numbers: Vec<i32> = (world.boards[0].events.iter())
        .filter_map(|event| match event {
            NodeEvent::Request {
                from,
                channel: DOOR,
                message,
                ..
            } if *from == id(1) => Some(message.parameters()[0]),
            _ => None,
        })
        .collect();
    numbers.sort_unstable();
    assert!(numbers.windows(2).all(|pair| pair[0] < pair[1]));
    assert!(numbers.len() >= 495, "{}", numbers.len());
    assert_eq!(count!(world.boards[2].events, NodeEvent::Request { .. }), 0);
}

#[test]
fn a_stranger_with_the_key_gets_its_first_request_through() {
    let mut world = World::<8>::configured(1, PERFECT, 1, |_, config| config.key(KEY));
    world.set(0, DOOR, 0);
    world.run_ms(3000);
    let button = world.join(|config| config.key(KEY));
    let board = world.board(button);
    board
        .node
        .request(DOOR, message("open", &[]), board.now)
        .unwrap();
    world.run_ms(200);
    assert_eq!(count!(world.boards[0].events, NodeEvent::Request { .. }), 1);
}

#[test]
fn requests_that_cannot_go_are_errors_and_an_owners_own_is_an_event() {
    let mut world = World::<8>::configured(1, PERFECT, 2, |_, config| config.packet_limit(28));
    world.set(0, DOOR, 0);
    let board = world.board(0);
    board
        .node
        .request(DOOR, message("open", &[]), board.now)
        .unwrap();
    let board = world.board(1);
    let long = message("a very long name", &[]);
    assert_eq!(
        board.node.request(DOOR, long, board.now),
        Err(SyncError::TooLarge)
    );
    let results =
        [1, 2, 3, 4, 5].map(|it| board.node.request(DOOR, message("go", &[it]), board.now));
    assert_eq!(
        results,
        [Ok(()), Ok(()), Ok(()), Ok(()), Err(SyncError::Busy)]
    );
    world.run_ms(1000);
    let asked = world.boards[0]
        .events
        .iter()
        .filter_map(|event| match event {
            NodeEvent::Request { message, .. } => Some(message.to_string()),
            _ => None,
        });
    assert!(asked.eq(["open()", "go(1)", "go(2)", "go(3)", "go(4)"]));
}

#[test]
fn live_samples_feed_remote_smoothing() {
    let mut world = crowd(2);
    world.set(0, DOOR, 0);
    world.run_ms(10);
    let board = world.board(1);
    assert_eq!(
        board.node.send_sample(DOOR, 1_u16, board.now),
        Err(SyncError::NotOwner)
    );
    let board = world.board(0);
    assert_eq!(
        board.node.send_sample(DOOR, [0_u32; 8], board.now),
        Err(SyncError::TooLarge)
    );

    let smoothing = Smoothing::new(100, 0).unwrap();
    let mut remote = Remote::<i32>::new(smoothing);
    // A source that moves a count a millisecond.
    for ms in (0..=5000).step_by(100) {
        world.run_ms(100);
        let board = world.board(0);
        board.node.send_sample(DOOR, ms, board.now).unwrap();
        world.run_ms(0);
        let board = world.board(1);
        for event in board.events.drain(..) {
            if let NodeEvent::Sample {
                channel: DOOR,
                sample,
                ..
            } = event
            {
                assert_eq!((sample.value::<u32>(), sample.taken()), (None, board.now));
                remote.receive(sample.sequence(), sample.value().unwrap(), board.now);
            }
        }
    }
    let shown = remote.value_at(world.board(1).now).unwrap();
    assert!(
        shown.abs_diff(5000 - smoothing.lag_ms() as i32) <= 1,
        "{shown}"
    );
    assert_eq!(world.value(1, DOOR), 0);
}

#[test]
fn a_name_is_shown_without_its_control_characters() {
    assert_eq!(message("a\x1b[2J", &[1]).to_string(), "a?[2J(1)");
}
