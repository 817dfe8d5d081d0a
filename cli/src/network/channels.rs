//! A pool for each value type that the tool knows, behind one interface that has no type.

use anyhow::{Context, Result};
use micromath::Quaternion;
use micromath::vector::{F32x2, F32x3};
use microtween::sync::Objects;
use microtween::wire::{ValueType, WireValue};
use microtween::{Angle, Channel, Event, Instant, Lerp, Pattern, Pool, Pose, State, Timing};
use rgb::{Rgb, Rgba};

use super::kind::Kind;
use super::kind::Part::{self, Float, Signed, Unsigned};
use crate::motion::FlickerOptions;

/// Of all types together. It is a DMX universe.
pub const MOST_CHANNELS: usize = 512;

/// What can be done to a channel. Values are in their bytes.
#[derive(Debug)]
pub enum Change<'a> {
    Set(Vec<u8>),
    Start(Vec<u8>, Timing),
    Flicker(Pattern, &'a FlickerOptions, [Vec<u8>; 2]),
    Cancel,
}

#[derive(Debug)]
pub struct Reading {
    pub state: State,
    pub value: Vec<u8>,
    pub goal: Option<Vec<u8>>,
}

pub trait AnyPool {
    fn insert(&mut self, channel: Channel) -> Result<()>;
    fn remove(&mut self, channel: Channel, now: Instant);
    fn change(&mut self, channel: Channel, change: &Change<'_>, now: Instant) -> Result<()>;
    fn update(&mut self, now: Instant, events: &mut Vec<Event>);
    fn read(&self, channel: Channel) -> Option<Reading>;
}

type Store<T> = Pool<T, MOST_CHANNELS, MOST_CHANNELS>;

fn value<T: WireValue>(bytes: &[u8]) -> Result<T> {
    T::read(bytes).with_context(|| format!("that is no {}", T::TYPE))
}

fn bytes<T: WireValue>(value: T) -> Vec<u8> {
    let mut bytes: Vec<u8> = vec![0; T::TYPE.size_bytes()];
    value.write(&mut bytes);
    bytes
}

impl<T: Lerp + WireValue> AnyPool for Store<T> {
    fn insert(&mut self, channel: Channel) -> Result<()> {
        Ok(self.insert(channel, value(&vec![0; T::TYPE.size_bytes()])?)?)
    }

    fn remove(&mut self, channel: Channel, now: Instant) {
        _ = self.remove(channel, now);
    }

    fn change(&mut self, channel: Channel, change: &Change<'_>, now: Instant) -> Result<()> {
        match change {
            Change::Set(goal) => self.set(channel, value(goal)?, now)?,
            Change::Start(goal, timing) => _ = self.start(channel, value(goal)?, *timing, now)?,
            Change::Flicker(pattern, options, [dark, full]) => {
                self.play(
                    channel,
                    options.flicker::<T>(*pattern, value(dark)?, value(full)?)?,
                    now,
                )?;
            }
            Change::Cancel => self.cancel(channel, now)?,
        }
        Ok(())
    }

    fn update(&mut self, now: Instant, events: &mut Vec<Event>) {
        self.update(now);
        while let Some(event) = self.poll_event() {
            events.push(event);
        }
    }

    fn read(&self, channel: Channel) -> Option<Reading> {
        Some(Reading {
            state: self.state(channel)?,
            value: bytes(self.value(channel)?),
            goal: self.goal(channel).map(bytes),
        })
    }
}

/// One at a time on the stack, and kept until the program ends.
fn leak<T: Default>() -> &'static mut T {
    Box::leak(Box::default())
}

/// A list made of nested pairs, which is how a node takes any number of pools.
macro_rules! nest {
    ($last:tt) => { $last };
    ($first:tt $($rest:tt)+) => { ($first, nest!($($rest)+)) };
}

macro_rules! kinds {
    ($($name:ident: $value:ty, $part:expr;)+) => {
        const KINDS: &[Kind] = &[$(Kind::of::<$value>(stringify!($name), $part)),+];

        #[allow(unused_parens)]
        pub type Pools = nest!((&'static mut Objects<MOST_CHANNELS>) $((&'static mut Store<$value>))+);

        #[allow(unused_parens)]
        pub fn new() -> Pools {
            nest!((leak()) $((leak::<Store<$value>>()))+)
        }

        /// In the order of `KINDS`.
        pub fn each(pools: &mut Pools) -> [&mut dyn AnyPool; KINDS.len()] {
            let nest!(_ $($name)+) = pools;
            [$(&mut **$name),+]
        }
    };
}

kinds! {
    u8: u8, Unsigned(1);
    i8: i8, Signed(1);
    u16: u16, Unsigned(2);
    i16: i16, Signed(2);
    u32: u32, Unsigned(4);
    i32: i32, Signed(4);
    f32: f32, Float;
    bool: bool, Part::Bool;
    angle: Angle, Part::Angle;
    rgb8: Rgb<u8>, Unsigned(1);
    rgb16: Rgb<u16>, Unsigned(2);
    rgba8: Rgba<u8>, Unsigned(1);
    u8x3: [u8; 3], Unsigned(1);
    u8x4: [u8; 4], Unsigned(1);
    u16x2: [u16; 2], Unsigned(2);
    u16x3: [u16; 3], Unsigned(2);
    u16x4: [u16; 4], Unsigned(2);
    i16x2: [i16; 2], Signed(2);
    i16x3: [i16; 3], Signed(2);
    f32x2: [f32; 2], Float;
    f32x3: [f32; 3], Float;
    vector2: F32x2, Float;
    vector3: F32x3, Float;
    quaternion: Quaternion, Float;
    pose: Pose, Float;
}

pub fn pool_of(pools: &mut Pools, value_type: ValueType) -> Option<(Kind, &mut dyn AnyPool)> {
    KINDS
        .iter()
        .copied()
        .zip(each(pools))
        .find(|(kind, _)| kind.value_type == value_type)
}

pub fn kind_of(value_type: ValueType) -> Option<Kind> {
    KINDS
        .iter()
        .copied()
        .find(|kind| kind.value_type == value_type)
}

pub fn kind_named(name: &str) -> Result<Kind> {
    let kind: Option<&Kind> = KINDS
        .iter()
        .find(|kind| kind.name.eq_ignore_ascii_case(name.trim()));
    kind.copied().with_context(|| {
        let names: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
        format!("expected one of {}", names.join(", "))
    })
}
