//! The costliest packets, built byte by byte from `docs/wire-format.md`.
//!
//! No number in a packet is a loop's count, apart from a run's length. So for each kind of state,
//! this tries many extreme numbers on one channel, and repeats the costliest over the longest run
//! that fits. The other records have no numbers that matter, and fill a packet as they are.

use fastrand::Rng;
use microtween::sync::{Node, NodeConfig, NodeId};
use microtween::wire::{self, MAX_FRAME_BYTES, MAX_PACKET_BYTES, WireValue};
use microtween::{Channel, Instant, Lerp, Pool};
use microtween_qemu::measure::{instructions, report};

type Bytes = heapless::Vec<u8, MAX_PACKET_BYTES>;

const MOST_STATES: usize = 127;
const HEADER_BYTES: usize = 9;
const TRIES: u64 = 400;
/// Glides set the bound, so they are searched harder.
const GLIDE_TRIES: u64 = 4000;

/// A kind of state: its record, the values that each channel has, and the fields that they share.
struct Kind(&'static str, u8, usize, fn(&mut Draft));

#[rustfmt::skip]
const KINDS: [Kind; 7] = [
    Kind("rests", 8, 1, |_| {}),
    Kind("tweens", 9, 2, |draft| draft.timing()),
    Kind("homings", 10, 2, |draft| { draft.put(0); draft.timing(); draft.any(0, 0xffff) }),
    Kind("flickers", 10, 2, |draft| { draft.put(1); draft.flicker() }),
    Kind("candles", 10, 2, |draft| { draft.put(2); draft.any(0, U32) }),
    Kind("glides", 10, 0, |draft| { draft.put(4); draft.glide() }),
    Kind("pulses", 10, 2, |draft| { draft.put(5); draft.curve(0); draft.any(2, U32); draft.any(0, U32) }),
];
const U32: u64 = u32::MAX as u64;

/// The shortest record of each kind that is not a run, which is the most work for its bytes.
const FILLERS: [&[u8]; 9] = [
    &[0x10],
    &[0x13, 2, 0, 0],
    &[0x26, 2, 0, 0, 0, 0, 0],
    &[0x36, 1, 2, 3, 4, 5, 6],
    &[0x54, 0, 1, 0, 0],
    &[0x64, 0, 0, 0, 0],
    &[0x70],
    &[0xd2, 0, 0],
    &[0xe0],
];

pub fn report_all() {
    let mut worst: Cost = Cost::default();
    for kind in &KINDS {
        let costs: [Cost; 3] = [run::<u8>(kind, 0), run::<i32>(kind, 5), run::<f32>(kind, 6)];
        let cost: Cost = costs.into_iter().fold(Cost::default(), Cost::max);
        report(
            format_args!("hostile {}: receiving", kind.0),
            cost.receiving,
        );
        worst = worst.max(cost);
    }
    let filled = FILLERS.map(|record| {
        let room: usize = (MAX_PACKET_BYTES - HEADER_BYTES) / record.len() * record.len();
        cost::<u8, MOST_STATES>(&record.iter().copied().cycle().take(room).collect())
    });
    let cost: Cost = filled.into_iter().fold(Cost::default(), Cost::max);
    report("hostile short records: receiving", cost.receiving);
    worst = worst.max(cost);

    let mut frame: [u8; MAX_FRAME_BYTES] = [0; MAX_FRAME_BYTES];
    let frame: &[u8] = wire::frame(&[0; MAX_PACKET_BYTES], &mut frame).unwrap();
    report("worst packet: deframing", super::deframing(frame));
    report("worst packet: receiving", worst.receiving);
    report("worst packet: the update after it", worst.updating);
}

#[derive(Clone, Copy, Default)]
struct Cost {
    receiving: u32,
    updating: u32,
}

impl Cost {
    fn max(self, other: Self) -> Self {
        Self {
            receiving: self.receiving.max(other.receiving),
            updating: self.updating.max(other.updating),
        }
    }
}

/// The cost of the worst run of this kind, on a pool of the type with this code.
fn run<T: Lerp + WireValue + Default>(kind: &Kind, code: u8) -> Cost {
    let record =
        |seed: u64, most: usize| -> Bytes { state(kind, code, size_of::<T>(), seed, most) };
    let (mut receiving, mut updating): ((u32, u64), (u32, u64)) = Default::default();
    let tries: u64 = if kind.0 == "glides" {
        GLIDE_TRIES
    } else {
        TRIES
    };
    for seed in 0..tries {
        let cost: Cost = cost::<T, 1>(&record(seed, 1));
        receiving = receiving.max((cost.receiving, seed));
        updating = updating.max((cost.updating, seed));
    }
    let [first, second] =
        [receiving.1, updating.1].map(|seed| cost::<T, MOST_STATES>(&record(seed, MOST_STATES)));
    first.max(second)
}

/// The records come from a newcomer, again when their motions are running, and after its restart.
#[inline(never)]
fn cost<T: Lerp + WireValue + Default, const N: usize>(records: &Bytes) -> Cost {
    let mut now: Instant = Instant::from_millis(0);
    let mut node: Node<N, 8> = Node::new(NodeConfig::new(NodeId::new(2)), 0, now).unwrap();
    let mut pool: Pool<T, N, N> = Pool::new();
    (0..N as u16).for_each(|index| pool.insert(Channel::new(index), T::default()).unwrap());
    node.update(&mut pool, now);

    let mut worst: Cost = Cost::default();
    for (boot, time_ms, revision) in [(1, 10, 127), (1, 20, 254), (2, 30, 127)] {
        let header: [u8; HEADER_BYTES] = [0x20, 1, 0, boot, 0, time_ms, 0, 0, revision];
        let packet: Bytes = header.iter().chain(records).copied().collect();
        now = Instant::from_millis(time_ms.into());
        // A packet that was refused would be cheap, and prove nothing.
        let receiving: u32 = instructions(|| node.receive(&mut pool, &packet, now).unwrap());
        let updating: u32 = instructions(|| {
            node.update(&mut pool, now.plus_millis(5));
            pool.update(now.plus_millis(5));
        });
        worst = worst.max(Cost {
            receiving,
            updating,
        });
    }
    assert_eq!(node.stats().type_mismatches, 0);
    worst
}

/// A state record for as many channels as fit, up to `most`, that all have the same numbers.
fn state(
    &Kind(_, record, values, fields): &Kind,
    code: u8,
    size: usize,
    seed: u64,
    most: usize,
) -> Bytes {
    const COUNT_AT: usize = 4;
    let moves: bool = record != 8;
    let mut draft: Draft = Draft {
        bytes: Bytes::from([
            record << 4 | 15,
            0,
            0,
            code | if moves { 0xe0 } else { 0x20 },
            0,
        ]),
        rng: Rng::with_seed(seed),
    };
    if moves {
        draft.any(0, (1 << 50) - 1);
        let speed: u64 = draft.number(0, 1 << 24);
        draft.varint(2 * speed);
    }
    fields(&mut draft);

    let Draft { mut bytes, mut rng } = draft;
    // One bit of a float's exponent stays clear, so that it is finite.
    let each: Bytes = (0..values * size)
        .map(|at| rng.u8(..) & if at % 4 == 2 { 0x7f } else { 0xff })
        .collect();
    let room: usize = MAX_PACKET_BYTES - HEADER_BYTES - bytes.len();
    let count: usize = room.checked_div(each.len()).unwrap_or(most).min(most);
    (0..count).for_each(|_| bytes.extend_from_slice(&each).unwrap());
    (bytes[1], bytes[COUNT_AT]) = (bytes.len() as u8 - 2, count as u8);
    bytes
}

struct Draft {
    bytes: Bytes,
    rng: Rng,
}

impl Draft {
    fn put(&mut self, byte: u8) {
        self.bytes.push(byte).unwrap();
    }

    fn varint(&mut self, mut number: u64) {
        while number > 0x7f {
            self.put(number as u8 | 0x80);
            number >>= 7;
        }
        self.put(number as u8);
    }

    /// Either limit, or a number of any size between them.
    fn number(&mut self, least: u64, most: u64) -> u64 {
        match self.rng.u8(..6) {
            0 => least,
            1 => most,
            _ => (self.rng.u64(least..=most) >> self.rng.u32(..=most.ilog2())).max(least),
        }
    }

    fn any(&mut self, least: u64, most: u64) {
        let number: u64 = self.number(least, most);
        self.varint(number);
    }

    fn curve(&mut self, flags: u8) {
        let code: u8 = if self.rng.bool() {
            self.rng.u8(..33)
        } else {
            self.rng.u8(33..49)
        };
        self.put(code | flags);
        match code {
            35 => (0..2).for_each(|_| {
                let x: u64 = self.number(0, 10_000);
                self.varint(2 * x);
                self.any(0, 130_000);
            }),
            36..=39 => self.any(2, 10_000),
            40..=42 => self.any(0, 30_000_000),
            43..=45 => self.any(50_000, 4_000_000),
            46..=48 => self.any(0, 1_000_000),
            _ => {}
        }
    }

    fn timing(&mut self) {
        let reverses: u8 = self.rng.u8(..) & 0x80;
        self.curve(0x40 | reverses);
        self.any(0, U32);
        self.any(0, U32);
        self.any(0, 65_536);
    }

    fn flicker(&mut self) {
        let style: u8 = 0x80 | self.rng.u8(..) & 0x60 | self.rng.u8(1..=25);
        self.put(style);
        let letters: u64 = self.number(1, 0xffff);
        self.varint(letters);
        self.any(letters, U32);
        // A long pattern costs more for each channel, and leaves room for fewer.
        self.put(64);
        for place in 0..64 {
            let is_cue: bool = place > 0 && self.rng.bool();
            let letter: u8 = self.rng.u8(..26) + if is_cue { b'A' } else { b'a' };
            self.put(letter);
        }
    }

    fn glide(&mut self) {
        [58, 49, 34]
            .into_iter()
            .for_each(|bits| self.any(0, 1 << bits));
        self.any(1, U32);
        self.any(1, U32);
    }
}
