//! Random calls on random clocks: a pool is a set of plain tweens, bit for bit, whatever it caches.

use std::collections::BTreeMap;
use std::fmt::Debug;

use fastrand::Rng;
use microtween::{Channel, Ending, Lerp, MotionId, Pool, Timing, Tween};

use crate::{any, at, endings};

const CAPACITY: usize = 6;

struct Running<T> {
    id: MotionId,
    /// It starts at zero, and is read at `position`.
    tween: Tween<T>,
    goal: T,
    position: u64,
    paused: bool,
}

struct Model<T> {
    channels: BTreeMap<Channel, (T, Option<Running<T>>)>,
    endings: Vec<(MotionId, Ending)>,
}

impl<T: Lerp> Model<T> {
    fn pass(&mut self, ms: u64) {
        for (value, motion) in self.channels.values_mut() {
            let Some(running) = motion else { continue };
            if !running.paused {
                running.position += ms;
            }
            *value = running.tween.value_at(at(running.position));
            if !running.paused
                && running
                    .tween
                    .end()
                    .is_some_and(|end| end <= at(running.position))
            {
                self.endings.push((running.id, Ending::Completed));
                *motion = None;
            }
        }
    }

    fn running(&mut self, channel: Channel) -> Option<&mut Running<T>> {
        self.channels.get_mut(&channel)?.1.as_mut()
    }

    fn end(&mut self, channel: Channel, how: Ending) {
        let ended = self.channels.get_mut(&channel).unwrap().1.take();
        self.endings.extend(ended.map(|running| (running.id, how)));
    }

    fn start(&mut self, channel: Channel, goal: T, timing: Timing, id: MotionId) {
        self.end(channel, Ending::Replaced);
        let (value, motion) = self.channels.get_mut(&channel).unwrap();
        let tween = Tween::new(*value, goal, timing, at(0));
        *motion = Some(Running {
            id,
            tween,
            goal,
            position: 0,
            paused: false,
        });
    }
}

/// One random call on both. `bits` sizes the durations.
fn call<T: Lerp + PartialEq + Debug>(
    pool: &mut Pool<T, CAPACITY>,
    model: &mut Model<T>,
    goal: T,
    ms: u64,
    bits: u32,
    rng: &mut Rng,
) {
    let (channel, now) = (Channel::new(rng.u16(..8) * 9000), at(ms));
    let Some(&(value, _)) = model.channels.get(&channel) else {
        let room = model.channels.len() < CAPACITY;
        assert_eq!(pool.insert(channel, goal).is_ok(), room);
        model
            .channels
            .extend(room.then_some((channel, (goal, None))));
        return;
    };
    let timing = any::timing(rng, bits);
    match rng.u8(..16) {
        0 => {
            assert_eq!(pool.remove(channel, now), Ok(value));
            model.end(channel, Ending::Cancelled);
            model.channels.remove(&channel);
        }
        1 => {
            pool.cancel(channel, now).unwrap();
            model.end(channel, Ending::Cancelled);
        }
        kind @ 2..=6 => {
            let paused = kind < 4;
            if paused {
                pool.pause(channel, now)
            } else {
                pool.resume(channel, now)
            }
            .unwrap();
            if let Some(running) = model.running(channel) {
                running.paused = paused;
            }
        }
        7 => {
            let position = any::millis(rng, bits).into();
            let running = model
                .running(channel)
                .map(|running| running.position = position);
            assert_eq!(pool.seek(channel, position, now).ok(), running);
        }
        8 | 9 => {
            let present = model.running(channel).map_or(value, |running| running.goal);
            let goal = if rng.bool() { present } else { goal };
            let started = pool.ensure(channel, goal, timing, now).unwrap();
            assert_eq!(started.is_some(), goal != present);
            if let Some(id) = started {
                model.start(channel, goal, timing, id);
            }
        }
        _ => model.start(
            channel,
            goal,
            timing,
            pool.start(channel, goal, timing, now).unwrap(),
        ),
    }
}

fn assert_agreement<T: Lerp + PartialEq + Debug>(any_value: impl Fn(&mut Rng) -> T) {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut pool = Pool::<T, CAPACITY>::new();
        let mut model = Model {
            channels: BTreeMap::new(),
            endings: Vec::new(),
        };
        let mut reported = Vec::new();
        let bits = [6, 10, 18, 32][rng.usize(..4)];
        let mut ms = (1 << rng.u32(12..50)) - rng.u64(..4000);
        for _ in 0..1500 {
            let gap = match rng.u8(..40) {
                0 => u64::from(any::millis(&mut rng, bits)) << (rng.u32(..16) / 15 * 9),
                1..8 => any::millis(&mut rng, bits - 3).into(),
                _ => rng.u64(..3),
            };
            ms += gap;
            model.pass(gap);
            for (&channel, (value, _)) in &model.channels {
                assert_eq!(pool.value_at(channel, at(ms)), Some(*value), "seed {seed}");
            }
            if rng.u8(..8) == 0 {
                call(
                    &mut pool,
                    &mut model,
                    any_value(&mut rng),
                    ms,
                    bits,
                    &mut rng,
                );
                model.pass(0);
            } else {
                pool.update(at(ms));
                let values = model
                    .channels
                    .iter()
                    .map(|(&channel, &(value, _))| (channel, value));
                assert!(pool.values().eq(values), "seed {seed}: {pool:?}");
                for (&channel, (_, running)) in &model.channels {
                    assert_eq!(
                        pool.motion_id(channel),
                        running.as_ref().map(|running| running.id)
                    );
                }
            }
            reported.extend(endings(&mut pool));
        }
        pool.update(at(ms));
        reported.extend(endings(&mut pool));
        assert_eq!(reported.len(), model.endings.len(), "seed {seed}");
        assert!(
            model.endings.iter().all(|ending| reported.contains(ending)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_pool_of_i32_agrees_with_plain_tweens() {
    assert_agreement(any::i32);
}

#[test]
fn a_pool_of_u16_agrees_with_plain_tweens() {
    assert_agreement(|rng| rng.u16(..));
}

#[test]
fn a_pool_of_arrays_agrees_with_plain_tweens() {
    assert_agreement(|rng| [rng.i8(..), rng.i8(..), 5]);
}
