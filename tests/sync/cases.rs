//! Faults that other libraries have had, and the rules of time.

use microtween::sync::{Link, NodeConfig, NodeEvent};
use microtween::{Channel, Ending, Noise, State};

use crate::medium::{Medium, PERFECT, UART, WIFI};
use crate::world::World;
use crate::{DOOR, PROBE, PROBE_MS, count, linear, pair};

#[test]
fn noise_is_the_same_on_a_board_that_joins_late_and_ticks_at_another_rate() {
    let values = |seed: u32| -> Vec<u16> {
        let mut world = World::<8>::new(1, PERFECT, 1);
        world.make_exact(0);
        let board = world.board(0);
        board.own(DOOR).unwrap();
        board
            .pool
            .play(DOOR, Noise::candle(seed, 0, 60_000), board.now)
            .unwrap();
        world.run_ms(3000);
        world.join(|config| config);
        world.make_exact(1);
        world.run_ms(100);
        let mut values = Vec::new();
        for ms in (5..=5000).step_by(5) {
            world.run_ms(5);
            for (index, every) in [(0, 10), (1, 25)] {
                if ms % every == 0 {
                    world.board(index).tick();
                }
            }
            if ms % 50 == 0 {
                let [owner, joiner] = [0, 1].map(|it| world.boards[it].pool.value(DOOR).unwrap());
                assert_eq!(owner, joiner);
                values.push(joiner);
            }
        }
        values
    };
    assert_ne!(values(7), values(8));
}

#[test]
fn a_restarted_sender_is_followed_at_once() {
    let mut world = pair();
    world.set(0, DOOR, 700);
    world.run_ms(3_600_000);
    world.restart(0);
    world.make_exact(0);
    world.run_ms(2000);
    world.set(0, DOOR, 0);
    world.start(0, DOOR, 1000, linear(1000));
    world.run_ms(500);
    assert_eq!(world.value(1, DOOR), 500);
    assert_eq!(
        count!(world.boards[1].events, NodeEvent::PeerLeft { .. }),
        1
    );
    assert_eq!(
        count!(world.boards[1].events, NodeEvent::PeerJoined { .. }),
        1
    );
}

#[test]
fn a_repeat_that_comes_late_and_twice_lands_in_mid_move() {
    let mut world = pair();
    world.boards[1].side = 1;
    world.start(0, DOOR, 1000, linear(4000));
    let repeat = world
        .capture(0, 1000)
        .into_iter()
        .filter(|it| it.len() > 19)
        .nth(1)
        .unwrap();
    let board = world.board(1);
    board.receive(&repeat).unwrap();
    assert_eq!(board.value(DOOR), 250);
    let id = board.pool.motion_id(DOOR);
    world.run_ms(200);
    let board = world.board(1);
    board.receive(&repeat).unwrap();
    assert_eq!((board.value(DOOR), board.pool.motion_id(DOOR)), (300, id));
    assert_eq!(board.pool.last_ending(DOOR), None);
}

#[test]
fn a_follower_100_ppm_fast_keeps_a_loop_in_phase_for_an_hour() {
    let mut world = World::<8>::new(1, PERFECT, 2);
    world.set_ppm(0, 0.0);
    world.set_ppm(1, 100.0);
    world.start(0, DOOR, 2000, linear(2000).forever());
    while world.true_us < 3_600_000_000 {
        world.run_us(99_700);
        let apart = world.value(0, DOOR).abs_diff(world.value(1, DOOR));
        assert!(apart.min(2000 - apart) <= 2);
    }
    let drift_ppm = world.boards[1].node.peers().next().unwrap().drift_ppm();
    assert!((-105..=-95).contains(&drift_ppm), "{drift_ppm}");
}

#[test]
fn a_half_hour_fade_survives_the_wire() {
    let mut world = pair();
    world.start(0, DOOR, 60_000, linear(1_800_000));
    world.run_ms(900_000);
    assert_eq!(world.value(1, DOOR), 30_000);
    assert_eq!(world.boards[1].pool.state(DOOR), Some(State::Playing));
}

#[test]
fn a_correction_slews_and_never_runs_a_motion_backwards() {
    for (seed, medium, ppm) in [(1, UART, 100.0), (2, WIFI, 100.0), (3, WIFI, -100.0)] {
        let mut world = World::<8>::new(seed, medium, 2);
        world.set_ppm(0, -ppm);
        world.set_ppm(1, ppm);
        world.start(0, DOOR, PROBE_MS, linear(PROBE_MS.into()));
        world.run_ms(3000);
        let mut shown = world.value(1, DOOR);
        // Three passes of the loop in each millisecond.
        for _ in 0..150_000 {
            world.run_us(333);
            world.board(1).tick();
            let value = world.boards[1].pool.value(DOOR).unwrap();
            assert!((shown..=shown + 3).contains(&value), "{shown} to {value}");
            shown = value;
        }
    }
}

#[test]
fn a_board_that_updates_its_pool_before_its_node_still_keeps_in_step() {
    let mut world = World::<8>::new(1, PERFECT, 2);
    world.set_ppm(0, -100.0);
    world.set_ppm(1, 100.0);
    world.boards[1].updates_pool_first = true;
    world.start_probe(PROBE);
    world.run_ms(600_000);
    assert!(world.error_ms(1, PROBE) <= 2);
}

#[test]
fn latency_is_measured_on_a_two_way_link_and_stated_on_a_one_way_one() {
    let slow = Medium {
        least_us: 80_000,
        ..PERFECT
    };
    let mut world = World::<8>::new(1, slow, 2);
    world.join(|config| config.link(Link::ListenOnly).latency_us(80_000));
    world.join(|config: NodeConfig| config.link(Link::ListenOnly));
    world.start_probe(PROBE);
    world.run_ms(20_000);
    let measured_us = world.boards[1]
        .node
        .peers()
        .next()
        .unwrap()
        .latency_us()
        .unwrap();
    assert!(measured_us.abs_diff(80_000) <= 1000, "{measured_us}");
    assert!(world.error_ms(1, PROBE) <= 2);
    assert!(world.error_ms(2, PROBE) <= 2);
    assert!(world.error_ms(3, PROBE).abs_diff(80) <= 2);
}

#[test]
fn each_motion_completes_once_on_a_follower_whatever_is_repeated() {
    for seed in 0..20 {
        let jittery = Medium {
            jitter_us: 1000.0,
            duplicates: 0.5,
            ..PERFECT
        };
        let mut world = World::<8>::new(seed, jittery, 2);
        world.run_ms(3000);
        // Some of them end just as a repeat goes.
        for duration_ms in 30..160 {
            let channel = Channel::new(duration_ms as u16 % 4);
            world.start(0, channel, duration_ms as u16 * 9, linear(duration_ms));
            world.run_ms(900);
        }
        world.board(1).tick();
        let events = &world.boards[1].pool_events;
        let completed = count!(
            events,
            microtween::Event::Ended {
                how: Ending::Completed,
                ..
            }
        );
        assert_eq!((completed, events.len()), (130, 130));
    }
}
