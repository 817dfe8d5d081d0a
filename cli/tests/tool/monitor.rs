use std::io::ErrorKind;
use std::net::UdpSocket;

use microtween::{Ease, Keyframe, Track, checked};
use serde_json::json;

use crate::board::{Board, CONFIG, Firmware, SERVO};
use crate::run::{Monitor, assert_refused, printed, tool};

/// Node 1 says that channel 7 rests at 1500.
const PACKET: [u8; 14] = [0x20, 1, 0, 0xcd, 0xab, 0xe8, 3, 0, 1, 0x84, 7, 2, 0xdc, 5];

#[test]
fn it_agrees_with_send_over_udp() {
    let mut monitor = Monitor::start("--listen 127.0.0.1:0");
    let send = |order: &str| {
        printed(&mut tool(&format!(
            "send --udp {} --one-way --id 5 {order}",
            monitor.address
        )))
    };
    send("start 300 -500 --from 500 --type i16 --ease linear --time 2s");
    send("flicker 301 aaaaaPz --once --type f32");
    monitor.next(json!({"channel": 300, "type": "i16", "owner": 5, "goal": -500}));
    monitor.next(json!({"channel": 300, "owner": null, "state": "resting", "value": -500}));
    monitor.next(json!({"event": "cue", "channel": 301, "cue": "P"}));
    monitor.any(json!({"channel": 301, "type": "f32", "state": "resting", "value": 1.0}));

    // The line falls by one count every 2 ms, so value + time / 2 is the same all along it.
    let moving = monitor
        .seen
        .iter()
        .filter(|line| line["channel"] == 300 && line["state"] == "playing");
    let mut levels: Vec<i64> = moving
        .map(|line| line["value"].as_i64().unwrap() + line["time_ms"].as_i64().unwrap() / 2)
        .collect();
    levels.sort();
    assert!(
        levels.len() > 10 && levels[levels.len() * 3 / 4] - levels[levels.len() / 4] < 50,
        "{levels:?}"
    );
}

#[test]
fn it_finds_every_channel_of_a_board_that_was_there_first() {
    let board = Board::boot(CONFIG);
    board.wait_until(|it| it.now.as_millis() > 1000);
    let mut monitor = Monitor::start(&format!("--udp {}", board.address));
    monitor.any(json!({"event": "joined", "node": 1}));
    monitor.any(json!({"channel": 1, "type": "rgb8", "owner": 1, "value": [1, 2, 3]}));
    monitor.any(json!({"channel": 2, "type": "object", "owner": 1, "value": {"name": "aiming", "parameters": [90]}}));
    monitor.any(json!({"channel": 3, "type": "other", "state": "unknown", "value": null}));
}

#[test]
fn a_track_has_no_value_to_show_or_to_start_from() {
    const KEYFRAMES: [Keyframe<u16>; 1] = [Keyframe::to(2000, 60_000, Ease::LINEAR)];
    static TRACK: Track<u16> = checked!(Track::once(4, &KEYFRAMES));
    let board = Board::boot(CONFIG);
    let mut monitor = Monitor::start(&format!("--udp {}", board.address));
    {
        let Firmware { pools, now, .. } = &mut *board.lock();
        pools.0.play(SERVO, TRACK, *now).unwrap();
    }
    monitor.next(json!({"channel": 0, "owner": 1, "state": "unknown", "value": null}));
    assert_refused(
        &crate::send::send(&board, "start 0 1500").output().unwrap(),
        "it plays track 4",
    );
    {
        let Firmware { pools, now, .. } = &mut *board.lock();
        pools.0.set(SERVO, 1234, *now).unwrap();
    }
    assert_eq!(monitor.next(json!({"channel": 0}))["value"], 1234);
}

#[test]
fn refused_packets_are_counted_and_show_no_channel() {
    let mut monitor = Monitor::start("--listen 127.0.0.1:0 --group 1");
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    for datagram in [&PACKET[..], b"", &[0x21; 2000]] {
        socket.send_to(datagram, &monitor.address).unwrap();
    }
    monitor.next(json!({"event": "errors", "other_group": 1, "malformed": 2, "bad_frames": 0}));
    assert!(monitor.seen.iter().all(|line| line["event"] != "channel"));
}

#[test]
fn a_monitor_that_only_listens_sends_nothing() {
    let board = UdpSocket::bind("127.0.0.1:0").unwrap();
    board.set_nonblocking(true).unwrap();
    for link in [
        "--listen 127.0.0.1:0".into(),
        format!("--one-way --udp {}", board.local_addr().unwrap()),
    ] {
        let mut monitor = Monitor::start(&format!("{link} --for 1.5s"));
        board.send_to(&PACKET, &monitor.address).unwrap();
        monitor.next(json!({"channel": 7, "owner": 1, "value": 1500}));
        assert_eq!(monitor.process.wait(), Some(0));
        assert_eq!(
            board.recv(&mut [0; 250]).unwrap_err().kind(),
            ErrorKind::WouldBlock
        );
    }
}

#[test]
fn a_port_that_is_in_use_is_named() {
    let first = Monitor::start("--listen 127.0.0.1:0");
    let second = tool(&format!("monitor --for 0 --listen {}", first.address))
        .output()
        .unwrap();
    assert_refused(&second, &format!("cannot listen on {}", first.address));
}
