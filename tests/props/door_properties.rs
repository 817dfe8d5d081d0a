//! Random commands, sensors and meddling with the channels, at random doors.

use std::collections::HashMap;

use fastrand::Rng;
use microtween::props::{Door, DoorConfig, DoorState, Leaf, PropError};
use microtween::{Channel, Ease, Flicker, Instant, Pattern, Pool, Timing};

use crate::at;

type TestPool = Pool<u16, 2, 2>;

const CURVES: [&str; 8] = [
    "linear",
    "sine-in-out",
    "back-in-out",
    "bounce-out",
    "elastic-out",
    "exponential-in",
    "circular-out",
    "steps(3)",
];

fn any_ease(rng: &mut Rng) -> Ease {
    rng.choice(CURVES).unwrap().parse().unwrap()
}

fn any_ends(rng: &mut Rng) -> (u16, u16) {
    let (low, high) = match rng.u8(..4) {
        0 => (0, u16::MAX),
        1 => (1500, 1500 + rng.u16(1..20)),
        _ => (rng.u16(500..1400), rng.u16(1600..2500)),
    };
    if rng.bool() { (low, high) } else { (high, low) }
}

fn command<const L: usize>(
    which: u8,
    door: &mut Door<L>,
    pool: &mut TestPool,
    now: Instant,
) -> Result<(), PropError> {
    match which {
        0 | 1 => door.open(pool, now),
        2 | 3 => door.close(pool, now),
        4 => door.stop(pool, now),
        5 => door.lock(pool, now),
        6 | 7 => door.unlock(pool, now),
        _ => door.toggle(pool, now),
    }
}

/// What a careless application, or a packet, might do to a leaf's channel.
fn meddle(rng: &mut Rng, pool: &mut TestPool, channel: Channel, now: Instant) {
    let value = rng.u16(..) >> rng.u32(..7);
    let timing = Timing::new(rng.u32(..2000), any_ease(rng)).reverses(rng.bool());
    let strobe = Flicker::new(Pattern::FAST_STROBE, 0, value, 'm').unwrap();
    match rng.u8(..5) {
        0 => pool.set(channel, value, now),
        1 => pool.start(channel, value, timing, now).map(drop),
        2 => pool.play(channel, strobe, now).map(drop),
        3 => pool.pause(channel, now),
        _ => pool.resume(channel, now),
    }
    .unwrap();
}

fn exercise<const L: usize>(
    rng: &mut Rng,
    config: DoorConfig<L>,
    ends: [(u16, u16); L],
    seen: &mut HashMap<DoorState, u32>,
) {
    let strokes = [rng.u32(..2000), rng.u32(..2000)];
    let config = config
        .opening(strokes[0], any_ease(rng))
        .closing(strokes[1], any_ease(rng))
        .close_after_ms(rng.u32(..1500));
    let quickest_ms = f64::from((strokes[0].min(strokes[1]) / 4).max(250));
    let mut pool = TestPool::new();
    let mut door = Door::new(config, &mut pool).unwrap();
    let (mut ms, mut blocked) = (rng.u64(..1 << 40), false);
    door.update(&mut pool, at(ms)).unwrap();
    let mut before = door.positions();

    for _ in 0..3000 {
        let tick = if rng.u8(..100) == 0 {
            5000
        } else {
            rng.u64(..40)
        };
        ms += tick;
        let now = at(ms);
        let shut = door.is_locked() && door.state() == DoorState::Closed;
        match rng.u8(..150) {
            0 | 1 => door.set_presence(rng.u8(..3) == 0),
            2..=4 => {
                blocked = rng.u8(..3) == 0;
                door.set_blocked(blocked);
            }
            5 => {
                let channel = Channel::new(rng.u16(..L as u16));
                meddle(rng, &mut pool, channel, now);
            }
            6..=9 => {
                let which = rng.u8(..9);
                let result = command(which, &mut door, &mut pool, now);
                if which < 8 {
                    let all = |door: &Door<L>, pool: &TestPool| {
                        let ids = [0, 1].map(|n| pool.motion_id(Channel::new(n)));
                        (door.state(), door.positions(), ids)
                    };
                    let once = all(&door, &pool);
                    assert_eq!(command(which, &mut door, &mut pool, now), result);
                    assert_eq!(all(&door, &pool), once, "command {which} repeated");
                }
            }
            _ => {}
        }
        if rng.bool() {
            pool.update(now);
        }
        door.update(&mut pool, now).unwrap();

        let state = door.state();
        *seen.entry(state).or_default() += 1;
        assert!(!(shut && door.is_locked()) || state == DoorState::Closed);
        assert_eq!(
            state == DoorState::Blocked,
            blocked && state != DoorState::Closed
        );
        for ((position, before), (closed, open)) in
            door.positions().into_iter().zip(before).zip(ends)
        {
            assert!((closed.min(open)..=closed.max(open)).contains(&position));
            let reach = f64::from(closed.abs_diff(open)) * tick.min(100) as f64 / quickest_ms;
            assert!(
                f64::from(position.abs_diff(before)) <= reach + 1.01,
                "a jump"
            );
            assert!(!blocked || position.abs_diff(closed) >= before.abs_diff(closed));
            assert!(state != DoorState::Closed || position == closed);
            assert!(state != DoorState::Open || position == open);
        }
        before = door.positions();
    }

    // However it was left, it still closes.
    door.set_blocked(false);
    door.set_presence(false);
    door.stop(&mut pool, at(ms)).unwrap();
    door.close(&mut pool, at(ms)).unwrap();
    for ms in (ms..ms + 5000).step_by(20) {
        door.update(&mut pool, at(ms)).unwrap();
    }
    assert_eq!(door.state(), DoorState::Closed);
}

#[test]
fn no_leaf_jumps_passes_a_limit_or_closes_while_blocked() {
    let mut seen = HashMap::new();
    for seed in 0..300 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let ends = [any_ends(rng), any_ends(rng)];
        let [first, second] =
            [0, 1].map(|n| Leaf::new(Channel::new(n as u16), ends[n].0, ends[n].1));
        if seed % 3 == 0 {
            exercise(rng, DoorConfig::single(first), [ends[0]], &mut seen);
        } else {
            let config = DoorConfig::double(first, second).stagger_ms(rng.u32(..400));
            exercise(rng, config, ends, &mut seen);
        }
    }
    assert_eq!(seen.len(), 6);
    assert!(seen.values().all(|&ticks| ticks > 10_000), "{seen:?}");
}
