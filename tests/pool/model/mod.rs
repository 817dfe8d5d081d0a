//! Any calls on any clock: a pool is a set of plain motions, bit for bit, whatever it caches.
//!
//! The calls come from bytes, which are seeded in the tests and chosen by the fuzzer in `fuzz/`.

mod calls;
mod motion;
mod state;

use std::fmt::Debug;
use std::sync::LazyLock;

use microtween::{Channel, Error, Instant, Lerp, Pool, Scalar};

use crate::input::{Any, Input};
use motion::Recipe;
use state::Model;

const CHANNELS: usize = 5;
const EFFECT_SLOTS: usize = 2;

type Subject<T> = Pool<T, CHANNELS, EFFECT_SLOTS>;

trait Value: Lerp + Any + PartialEq + Debug {}

impl<T: Lerp + Any + PartialEq + Debug> Value for T {}

struct Run<T: 'static> {
    pool: Subject<T>,
    model: Model<T>,
    tracks: &'static [Recipe<T>],
    /// The size of durations and gaps.
    bits: u32,
    /// The `now` of the next call, which may be before that of the last.
    ms: u64,
}

/// Makes the calls that `bytes` stand for, and panics where the pool and the model differ.
pub fn check(bytes: &[u8]) {
    macro_rules! run {
        ($value:ty, $input:expr, $more_calls:expr) => {{
            static TRACKS: LazyLock<Vec<Recipe<$value>>> = LazyLock::new(Recipe::library);
            Run::all(&TRACKS, $input, $more_calls)
        }};
    }
    let input: &mut Input = &mut Input::new(bytes);
    match input.below(3) {
        0 => run!(i32, input, Run::scalar_call),
        1 => run!(u16, input, Run::scalar_call),
        _ => run!([i8; 3], input, Run::tween_call),
    }
}

impl<T: Value> Run<T> {
    fn all(tracks: &'static [Recipe<T>], input: &mut Input, more: fn(&mut Self, &mut Input)) {
        let mut run: Self = Self {
            pool: Pool::new(),
            model: Model::new(),
            tracks,
            bits: input.pick(&[6, 10, 18, 32]),
            ms: input.number(64).saturating_sub(input.number(12)),
        };
        for number in 0..3 {
            run.insert(Channel::new(number * 9000), T::any(input));
        }
        while !input.is_empty() && run.wait(input) {
            match input.below(16) {
                0..6 => run.update(),
                6..9 => run.tween_call(input),
                9..12 => run.control_call(input),
                12..14 => run.effect_call(input),
                _ => more(&mut run, input),
            }
            if input.below(16) == 15 {
                run.model.owed.neglected = true;
            } else {
                run.poll();
            }
            if !run.model.is_past_counting() {
                run.check_sleep(input);
            }
        }
        if run.wait(input) {
            run.update();
        }
    }

    fn now(&self) -> Instant {
        Instant::from_millis(self.ms)
    }

    /// Moves the clock, and says whether the model can follow it there.
    fn wait(&mut self, input: &mut Input) -> bool {
        let kind: u32 = input.below(256);
        self.ms = match kind {
            ..176 => self.ms.saturating_add((kind % 4).into()),
            176..224 => self.ms.saturating_add(input.number(self.bits - 3)),
            224..236 => self.ms.saturating_add(input.number(self.bits)),
            236..244 => self.pool.next_update().map_or(self.ms, Instant::as_millis),
            244..252 => self.ms.saturating_sub(input.number(self.bits)),
            252..255 => self.ms.saturating_add(input.number(42)),
            _ => self.ms.saturating_add(input.number(64)),
        };
        let mut later: Model<T> = self.model.clone();
        later.pass_to(self.ms);
        if later.is_past_counting() {
            self.pool.update(self.now());
            assert!(std::iter::from_fn(|| self.pool.poll_event()).count() < 300);
            return false;
        }
        for (&channel, held) in &later.channels {
            let value: Option<T> = self.pool.value_at(channel, self.now());
            assert_eq!(value, Some(held.value), "{held:?}");
        }
        true
    }

    fn poll(&mut self) {
        while let Some(event) = self.pool.poll_event() {
            self.model.owed.receive(event);
        }
    }

    fn update(&mut self) {
        self.pool.update(self.now());
        self.model.pass_to(self.ms);
        self.model.just_landed = false;
        self.poll();
        self.model.owed.settle();
        let values = self.model.channels.iter();
        let values = values.map(|(&channel, held)| (channel, held.value));
        assert!(
            self.pool.values().eq(values),
            "{:?} {:?}",
            self.pool,
            self.model
        );
        for (&channel, held) in &self.model.channels {
            let id = held.running.as_ref().map(|running| running.id);
            assert_eq!(self.pool.motion_id(channel), id, "{held:?}");
            assert_eq!(self.pool.state(channel), Some(held.state()), "{held:?}");
            assert_eq!(self.pool.goal(channel), held.goal(), "{held:?}");
            assert_eq!(self.pool.last_ending(channel), held.last_ending, "{held:?}");
        }
        let spins: bool = self.pool.next_update() == Some(Instant::from_millis(self.model.now));
        assert!(!spins || self.model.now == u64::MAX, "{:?}", self.model);
    }

    /// Firmware that sleeps until `next_update` misses no change and no event.
    fn check_sleep(&self, input: &mut Input) {
        let wake: u64 = self.pool.next_update().map_or(u64::MAX, Instant::as_millis);
        let Some(spare @ 1..) = wake.saturating_sub(1).checked_sub(self.model.now) else {
            return;
        };
        let mut sleeper: Subject<T> = self.pool.clone();
        while sleeper.poll_event().is_some() {}
        // Far enough for any delay, and not so far that a motion stops counting.
        let last: u64 = self.model.now + spare.min(1 << 40);
        for ms in [last.saturating_sub(input.number(self.bits)), last] {
            sleeper.update(Instant::from_millis(ms));
            assert!(
                sleeper.values().eq(self.pool.values()),
                "{wake} {:?}",
                self.model
            );
            assert_eq!(sleeper.poll_event(), None, "{wake} {:?}", self.model);
        }
    }

    /// Checks the pool's answer to a call against the model's. A refused call changes nothing, not
    /// even the clock.
    fn expect<R: PartialEq + Debug>(
        &mut self,
        channel: Channel,
        answer: Result<R, Error>,
        call: impl FnOnce(&mut Model<T>) -> Result<R, Error>,
    ) {
        let mut model: Model<T> = self.model.clone();
        model.pass_to(self.ms);
        assert_eq!(answer, call(&mut model), "{:?}", self.model);
        if answer.is_ok() {
            model.pass_to(self.ms);
            let value: Option<T> = model.channels.get(&channel).map(|held| held.value);
            assert!(
                self.pool.value(channel) == value || model.is_past_counting(),
                "{model:?}"
            );
            self.model = model;
        }
    }

    fn insert(&mut self, channel: Channel, value: T) {
        assert_eq!(
            self.pool.insert(channel, value),
            self.model.insert(channel, value)
        );
    }
}

impl<T: Value + Scalar> Run<T> {
    fn scalar_call(&mut self, input: &mut Input) {
        match input.below(4) {
            0 => self.start_together(input),
            1 => self.check_velocities(),
            _ => self.glide(input),
        }
    }
}
