use std::fs;
use std::net::UdpSocket;

use microtween::sync::{Message, NodeEvent, NodeId};
use microtween::{Ease, State, Timing};
use rgb::Rgb;
use serde_json::json;

use crate::board::{Board, COLOUR, CONFIG, Firmware, SERVO, TURRET};
use crate::run::{Monitor, Running, assert_refused, printed, scratch, tool};

const KEY: [u8; 16] = [0xab; 16];
pub const TOOL: Option<NodeId> = Some(NodeId::new(99));

pub fn send(board: &Board, arguments: &str) -> std::process::Command {
    tool(&format!("send --udp {} --id 99 {arguments}", board.address))
}

#[test]
fn a_tween_goes_from_where_the_channel_is_and_the_monitor_agrees() {
    let board = Board::boot(CONFIG);
    let mut monitor = Monitor::start(&format!("--udp {}", board.address));
    monitor.next(json!({"channel": 0, "type": "u16", "owner": 1, "value": 1200}));

    assert_eq!(
        printed(&mut send(
            &board,
            "start 0 1800 --time 1.5s --ease easeInOutSine"
        )),
        "channel 0: taken from node 1, at 1200\nchannel 0: released, at rest at 1800\n"
    );
    monitor.next(json!({"channel": 0, "owner": 99, "state": "playing", "goal": 1800}));
    monitor.next(json!({"channel": 0, "owner": null, "state": "resting", "value": 1800}));
    monitor.any(json!({"event": "left", "node": 99}));
    board.wait_until(|it| it.node.owner(SERVO).is_none() && it.pulses.last() == Some(&1800));
    let pulses = board.lock().pulses.clone();
    assert!(
        pulses.is_sorted() && pulses[0] == 1200 && pulses.len() > 5,
        "{pulses:?}"
    );

    // The board keeps the state for the next to come.
    let mut late = Monitor::start(&format!("--udp {}", board.address));
    late.next(json!({"channel": 0, "owner": null, "value": 1800}));
}

#[test]
fn a_flicker_plays_on_after_its_release_until_it_is_cancelled() {
    let board = Board::boot(CONFIG);
    assert!(
        printed(&mut send(
            &board,
            "flicker 0 amz --from 1000 --to 2000 --for 0"
        ))
        .contains("still playing")
    );
    board.wait_until(|it| {
        it.node.owner(SERVO).is_none() && it.pulses.ends_with(&[1000, 1480, 2000])
    });
    printed(&mut send(&board, "cancel 0"));
    board.wait_until(|it| it.pools.0.state(SERVO) == Some(State::AtRest));
}

#[test]
fn the_channels_type_is_learned_from_the_board() {
    let board = Board::boot(CONFIG);
    printed(&mut send(&board, "set 1 #ff8000"));
    board.wait_until(|it| it.pools.1.value(COLOUR) == Some(Rgb::new(255, 128, 0)));
}

#[test]
fn a_request_reaches_the_owner_once() {
    let board = Board::boot(CONFIG);
    assert_eq!(
        printed(&mut send(&board, "request 2 aim 45 -10")),
        "channel 2: asked node 1 for aim(45, -10)\n"
    );
    board.wait_until(|it| {
        it.events
            .iter()
            .any(|event| matches!(event, NodeEvent::PeerLeft { .. }))
    });
    let firmware = board.lock();
    let requests = firmware.events.iter().filter_map(|event| match *event {
        NodeEvent::Request {
            channel, message, ..
        } => Some((channel, message)),
        _ => None,
    });
    assert!(requests.eq([(TURRET, Message::new("aim", &[45, -10]).unwrap())]));
    assert_eq!(firmware.node.owner(TURRET), Some(NodeId::new(1)));
}

#[test]
fn an_order_that_does_not_suit_the_channel_changes_nothing() {
    let cases = [
        ("start 0 70000", "0 to 65535"),
        ("set 0 1 --type f32", "is of type u16, not f32"),
        ("set 2 1", "is an object"),
        ("set 3 1", "array of 9 u8"),
        ("start 9 1000", "give it with --from"),
        ("request 9 open", "no board owns channel 9"),
        ("set 0 1000 --group 3", "another --group"),
    ];
    std::thread::scope(|scope| {
        for (arguments, cause) in cases {
            scope.spawn(move || {
                let board = Board::boot(CONFIG);
                assert_refused(&send(&board, arguments).output().unwrap(), cause);
                let firmware = board.lock();
                assert_eq!(firmware.pulses, [1200]);
                assert!(
                    !firmware
                        .events
                        .iter()
                        .any(|event| matches!(event, NodeEvent::OwnerChanged { .. }))
                );
            });
        }
    });
}

#[test]
fn silence_is_an_error() {
    let nobody = UdpSocket::bind("127.0.0.1:0").unwrap();
    let arguments = format!(
        "send set 0 1 --timeout 300ms --udp {}",
        nobody.local_addr().unwrap()
    );
    assert_refused(&tool(&arguments).output().unwrap(), "no board answered");
}

#[test]
fn losing_the_channel_is_an_error() {
    let board = Board::boot(CONFIG);
    let mut sender = Running::start(&mut send(&board, "flicker 0 candle"));
    board.wait_until(|it| it.node.owner(SERVO) == TOOL);
    {
        let Firmware {
            node, pools, now, ..
        } = &mut *board.lock();
        node.take_over(pools, SERVO, *now).unwrap();
        pools
            .0
            .start(SERVO, 0, Timing::new(100, Ease::LINEAR), *now)
            .unwrap();
    }
    assert_eq!(sender.wait(), Some(1));
    assert_eq!(sender.complaint(), "error: node 1 took channel 0 over\n");
}

#[test]
fn the_key_comes_from_a_file_or_the_environment() {
    let board = Board::boot(CONFIG.key(KEY));
    for wrong in ["", &"cd".repeat(16)] {
        let output = send(&board, "set 0 1")
            .env("MICROTWEEN_KEY", wrong)
            .output()
            .unwrap();
        assert_refused(&output, "the key does not match");
    }
    let mut monitor = Monitor::of(
        tool(&format!("monitor --udp {}", board.address)).env("MICROTWEEN_KEY", "ab".repeat(16)),
    );
    fs::write(scratch("key"), KEY).unwrap();
    printed(
        send(&board, "set 0 1500 --key-file")
            .arg(scratch("key"))
            .env("MICROTWEEN_KEY", "overruled"),
    );
    board.wait_until(|it| it.pulses == [1200, 1500]);
    monitor.next(json!({"channel": 0, "value": 1500}));
}
