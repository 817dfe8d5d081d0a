//! How well boards agree on each kind of link. Clocks are off by up to ±100 ppm.

use microtween::sync::{Link, NodeConfig};
use microtween::{Channel, State};

use crate::medium::{BUS, HOSTILE, Medium, PERFECT, UART, WIFI};
use crate::world::{CHANNELS, World, id};
use crate::{KEY, PROBE, channels, linear, report};

/// Every follower's clock error, read about ten times a second after `settle_s`. Sorted.
fn clock_errors(world: &mut World<50>, settle_s: u64, run_s: u64) -> Vec<u16> {
    world.start_probe(PROBE);
    world.run_ms(settle_s * 1000);
    let mut errors = Vec::new();
    while world.true_us < run_s * 1_000_000 {
        let wait_us = world.rng.u64(..200_000);
        world.run_us(wait_us);
        errors.extend((1..world.boards.len()).map(|index| world.error_ms(index, PROBE)));
    }
    errors.sort_unstable();
    errors
}

fn share(values: &[u16], most: u16) -> f64 {
    100.0 * values.partition_point(|&value| value <= most) as f64 / values.len() as f64
}

/// In the first two runs, the first two boards' clocks are as far apart as they can be.
fn uart(nodes: usize, seeds: u64, run_s: u64) {
    let mut errors = Vec::new();
    for seed in 0..seeds {
        let mut world = World::new(seed, UART, nodes);
        if let Some(ppm) = [100.0, -100.0].get(seed as usize) {
            world.set_ppm(0, *ppm);
            world.set_ppm(1, -ppm);
        }
        errors.extend(clock_errors(&mut world, 1, run_s));
    }
    errors.sort_unstable();
    let worst = errors[errors.len() - 1];
    report(format_args!(
        "UART, {nodes} nodes, {seeds} x {run_s} s: worst error {worst} ms, {:.2}% within 1 ms",
        share(&errors, 1)
    ));
    assert!(worst <= 2);
}

#[test]
fn boards_on_a_uart_stay_within_2_ms() {
    uart(2, 2, 3600);
    uart(2, 200, 100);
    uart(50, 2, 100);
}

#[test]
#[ignore = "long"]
fn boards_on_a_uart_stay_within_2_ms_for_a_day() {
    uart(2, 8, 86_400);
    uart(10, 1, 86_400);
    uart(50, 1, 3600);
}

fn wifi(nodes: usize, seeds: u64, run_s: u64) {
    let (mut errors, mut worst_run) = (Vec::new(), 100.0_f64);
    for seed in 0..seeds {
        let run = clock_errors(&mut World::new(seed, WIFI, nodes), 60, run_s);
        worst_run = worst_run.min(share(&run, 3));
        errors.extend(run);
    }
    errors.sort_unstable();
    report(format_args!(
        "Wi-Fi-like, {nodes} nodes, {seeds} x {run_s} s: {:.3}% within 3 ms (worst run {worst_run:.2}%), worst error {} ms",
        share(&errors, 3),
        errors[errors.len() - 1]
    ));
    assert!(share(&errors, 3) >= 99.0);
}

#[test]
fn boards_on_wifi_stay_within_3_ms_for_99_percent_of_the_time() {
    wifi(2, 40, 300);
    wifi(50, 1, 150);
}

#[test]
#[ignore = "long"]
fn boards_on_wifi_stay_within_3_ms_for_hours() {
    wifi(2, 200, 3600);
    wifi(10, 10, 3600);
    wifi(50, 2, 1800);
}

/// Three owners set their channels to new values at random, `gap_ms` apart on average.
fn changes_under_loss(nodes: usize, changes: u16, gap_ms: u64, key: bool) {
    let configure = |_, config: NodeConfig| if key { config.key(KEY) } else { config };
    let mut world = World::<50>::configured(nodes as u64, HOSTILE, nodes, configure);
    let owner = |channel: Channel| usize::from(channel.get()) % nodes.min(3);
    for channel in channels() {
        world.set(owner(channel), channel, 0);
    }
    world.run_ms(10_000);
    let (mut waiting, mut delays_ms) = (Vec::new(), Vec::new());
    let mut value = 0;
    while value < changes || !waiting.is_empty() {
        if value < changes && world.rng.u64(..gap_ms) < 10 {
            // The channels take turns, so a change is not replaced before its second is up.
            value += 1;
            let channel = Channel::new(value % CHANNELS);
            world.set(owner(channel), channel, value);
            let others = (0..nodes).filter(|&index| index != owner(channel));
            waiting.extend(others.map(|index| (index, channel, value, world.true_us)));
        }
        world.run_ms(10);
        waiting.retain(|&(index, channel, value, since_us)| {
            let delay_ms = (world.true_us - since_us) / 1000;
            assert!(delay_ms < 30_000, "a change never arrived");
            let has_arrived = world.value(index, channel) >= value;
            delays_ms.extend(has_arrived.then_some(delay_ms as u16));
            !has_arrived
        });
    }
    delays_ms.sort_unstable();
    report(format_args!(
        "30% loss, {nodes} nodes{}, {changes} changes {gap_ms} ms apart: {:.3}% within 1 s, median {} ms, worst {} ms",
        if key { " with a key" } else { "" },
        share(&delays_ms, 1000),
        delays_ms[delays_ms.len() / 2],
        delays_ms[delays_ms.len() - 1]
    ));
    assert!(share(&delays_ms, 1000) >= 99.0);
    assert!(world.agrees(0));
}

#[test]
fn changes_get_through_loss_duplicates_and_reordering() {
    changes_under_loss(2, 1000, 2000, false);
    changes_under_loss(5, 1000, 100, true);
    changes_under_loss(50, 100, 300, false);
}

#[test]
#[ignore = "long"]
fn many_changes_get_through_loss_duplicates_and_reordering() {
    changes_under_loss(2, 30_000, 2000, false);
    changes_under_loss(10, 10_000, 100, true);
    changes_under_loss(50, 2000, 1000, false);
}

#[test]
fn a_late_joiner_to_32_channels_is_in_step_within_300_ms() {
    for (name, medium, key) in [
        ("UART", UART, false),
        ("UART with a key", UART, true),
        (
            "2 ms datagrams",
            Medium {
                least_us: 2000,
                ..PERFECT
            },
            false,
        ),
    ] {
        let configure = |config: NodeConfig| if key { config.key(KEY) } else { config };
        let mut worst_ms = 0;
        for seed in 0..100 {
            let nodes = if seed % 25 == 0 { 49 } else { 1 };
            let mut world = World::<50>::configured(seed, medium, nodes, |_, it| configure(it));
            world.start_loops();
            world.run_ms(5000 + seed * 10);
            let joiner = world.join(configure);
            let taken_ms = (1..2000).find(|_| {
                world.run_ms(1);
                world.worst_error_ms(joiner) <= 3
            });
            worst_ms = worst_ms.max(taken_ms.unwrap());
        }
        report(format_args!(
            "late join to 32 loops, {name}, 100 seeds: in step after {worst_ms} ms at worst"
        ));
        assert!(worst_ms <= 300);
    }
}

/// One random act by a random board.
fn disturb(world: &mut World<50>) {
    let index = world.rng.usize(..world.boards.len());
    let channel = Channel::new(world.rng.u16(..4));
    let (goal, duration_ms, side) = (
        world.rng.u16(..1000),
        world.rng.u32(..5000),
        world.rng.u8(..2),
    );
    let act = world.rng.u8(..20);
    let board = world.board(index);
    let owns = board.node.owner(channel) == Some(id(index));
    match act {
        0 => world.restart(index),
        1..=2 => board.side = side,
        3..=5 => drop(board.own(channel)),
        6 => board.take_over(channel).unwrap(),
        7..=8 => drop(board.release(channel)),
        9 => {
            for rival in 0..world.boards.len().min(4) {
                world.board(rival).take_over(channel).unwrap();
            }
        }
        _ if !owns => {}
        10 => board.pool.pause(channel, board.now).unwrap(),
        11 => board.pool.resume(channel, board.now).unwrap(),
        12 => board.pool.cancel(channel, board.now).unwrap(),
        13..=14 => world.start(
            index,
            channel,
            goal,
            linear(10_000).reverses(true).forever(),
        ),
        _ => world.start(index, channel, goal, linear(duration_ms)),
    }
}

fn chaos(seeds: std::ops::Range<u64>) {
    let mut worst_s = 0;
    for seed in seeds.clone() {
        let nodes = if seed % 100 == 99 {
            50
        } else {
            2 + seed as usize % 7
        };
        let medium = [WIFI, HOSTILE, BUS][seed as usize % 3];
        let configure = |_, config: NodeConfig| {
            if seed % 5 == 0 {
                config.key(KEY)
            } else {
                config
            }
        };
        let mut world = World::<50>::configured(seed, medium, nodes, configure);
        for _ in 0..60 {
            disturb(&mut world);
            let longest_ms = if world.rng.u8(..15) == 0 { 9000 } else { 300 };
            let wait_ms = world.rng.u64(..longest_ms);
            world.run_ms(wait_ms);
        }
        world.boards.iter_mut().for_each(|board| board.side = 0);
        // The loops move at most a count in 10 ms.
        let is_settled = |world: &World<50>| {
            let states = |index: usize| {
                let pool = &world.boards[index].pool;
                channels().map(|it| (pool.goal(it), pool.state(it) == Some(State::Paused)))
            };
            world.agrees(2) && (1..nodes).all(|index| states(index).eq(states(0)))
        };
        let mut settled_s = 0;
        for second in 1..=60 {
            world.run_ms(1000);
            settled_s = if is_settled(&world) {
                settled_s
            } else {
                second
            };
            if second >= settled_s + 10 {
                break;
            }
        }
        assert!(settled_s <= 50, "seed {seed} never settles");
        worst_s = worst_s.max(settled_s + 1);
    }
    report(format_args!(
        "restarts, partitions and rival claims, {} seeds: one owner and equal state {worst_s} s after the last, at worst",
        seeds.count()
    ));
}

#[test]
fn restarts_partitions_and_rival_claims_end_in_one_owner_and_equal_state() {
    chaos(0..100);
}

#[test]
#[ignore = "long"]
fn restarts_partitions_and_rival_claims_end_well_on_3000_seeds() {
    chaos(0..3000);
}

#[test]
fn listeners_on_a_one_way_link_agree_in_the_end() {
    let medium = Medium {
        is_one_way: true,
        least_us: 5000,
        loss: 0.1,
        ..PERFECT
    };
    let listener = |config: NodeConfig| config.link(Link::ListenOnly).latency_us(5000);
    let mut worst_s = 0;
    for seed in 0..10 {
        let mut world = World::<50>::configured(seed, medium, 1, |_, it| it.link(Link::SendOnly));
        world.start_loops();
        world.run_ms(5000);
        let listeners: Vec<usize> = (0..49).map(|_| world.join(listener)).collect();
        let taken_s = (1..600).find(|_| {
            world.run_ms(1000);
            listeners
                .iter()
                .all(|&index| world.worst_error_ms(index) <= 2)
        });
        worst_s = worst_s.max(taken_s.unwrap());
        assert!(
            listeners
                .iter()
                .all(|&it| world.boards[it].node.stats().packets_sent == 0)
        );
    }
    report(format_args!(
        "one-way, 10% loss, 49 late listeners to 32 loops: all within 2 ms after {worst_s} s at worst"
    ));
}

#[test]
fn boards_on_a_shared_bus_agree_in_the_end() {
    for nodes in [2, 10, 50] {
        let mut world = World::<50>::new(7, BUS, nodes);
        for round in 1..=20 {
            // Every owner speaks at the same instant.
            for channel in channels() {
                world.start(
                    usize::from(channel.get()) % nodes,
                    channel,
                    round * 100,
                    linear(100),
                );
            }
            world.run_ms(500);
        }
        let taken_s = (1..120).find(|_| {
            world.run_ms(1000);
            world.agrees(0)
        });
        report(format_args!(
            "shared bus, {nodes} nodes, {} frames lost to overlaps: all agree {} s after the last change",
            world.collisions / (nodes as u64 - 1),
            taken_s.unwrap()
        ));
        assert!(world.collisions > 0);
        assert!(channels().all(|channel| world.value(0, channel) == 2000));
    }
}
