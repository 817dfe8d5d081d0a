//! Choices made from a string of bytes: the fuzzer's, or seeded ones in a test. Numbers favour the
//! edges, and every choice is still possible once the bytes have run out.

use microtween::{Direction, Ease, Jump, Limits, Speed, Style, Timing};

pub struct Input<'a>(&'a [u8]);

/// A curve, as the numbers that it was made from.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    Standard(Style, Direction),
    Smoothstep,
    Smootherstep,
    Bezier([f64; 4]),
    Steps(u16, Jump),
    Back(Direction, f64),
    Elastic(Direction, f64),
    Bounce(Direction, f64),
}

/// A timing, as the numbers that it was made from.
#[derive(Clone, Copy, Debug)]
pub struct Cycles {
    pub curve: Curve,
    pub duration: u32,
    pub delay: u32,
    /// `None` is forever.
    pub repeat: Option<u16>,
    pub reverses: bool,
}

/// A value that can be drawn.
pub trait Any {
    fn any(input: &mut Input) -> Self;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Any for $integer {
            fn any(input: &mut Input) -> Self {
                let from: Self = input.pick(&[0, Self::MIN, Self::MAX, Self::MAX / 2]);
                let step: Self = input.number(Self::BITS) as Self;
                if input.flag() { from.wrapping_sub(step) } else { from.wrapping_add(step) }
            }
        }
    )*};
}

integers!(u8, i8, u16, i16, u32, i32);

impl<T: Any, const N: usize> Any for [T; N] {
    fn any(input: &mut Input) -> Self {
        std::array::from_fn(|_| T::any(input))
    }
}

/// `length` bytes that depend on `seed` alone.
pub fn seeded(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes: Vec<u8> = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// At most `length` bytes, as they are.
    pub fn bytes(&mut self, length: usize) -> &'a [u8] {
        let taken: &[u8];
        (taken, self.0) = self.0.split_at(length.min(self.0.len()));
        taken
    }

    /// Any number of this many bits.
    pub fn bits(&mut self, bits: u32) -> u64 {
        let bytes: &[u8] = self.bytes(bits.div_ceil(8) as usize);
        let word: u64 = (bytes.iter()).rfold(0, |word, &byte| word << 8 | u64::from(byte));
        word & u64::MAX.unbounded_shr(64 - bits)
    }

    pub fn below(&mut self, count: u32) -> u32 {
        self.bits(count.ilog2() + 1) as u32 % count
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// Up to `bits` bits, every length equally often, and often next to a power of two.
    pub fn number(&mut self, bits: u32) -> u64 {
        let length: u32 = self.below(bits + 1);
        let most: u64 = u64::MAX.unbounded_shr(64 - length);
        match self.below(8) {
            1 => most,
            2 => most - most / 2,
            _ => self.bits(length),
        }
    }

    /// From `least` to `most`, and often next to one of them or to zero.
    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        if least < 0 && most > 0 {
            let (least, most): (i64, i64) = self.pick(&[(0, most), (least, 0)]);
            return self.between(least, most);
        }
        let span: u64 = most.abs_diff(least);
        let step: i64 = (self.number(span.max(1).ilog2() + 1) % (span + 1)) as i64;
        if self.flag() {
            most - step
        } else {
            least + step
        }
    }

    pub fn curve(&mut self) -> Curve {
        let direction: Direction = self.pick(Direction::ALL);
        let kind: u32 = self.below(16);
        let mut decimal = |least: i64, most: i64| self.between(least, most) as f64 / 1e4;
        match kind {
            1 => {
                let (x, y): ((i64, i64), (i64, i64)) = ((0, 10_000), (-65_000, 65_000));
                Curve::Bezier([x, y, x, y].map(|(least, most)| decimal(least, most)))
            }
            2 => Curve::Back(direction, decimal(0, 300_000)),
            3 => Curve::Elastic(direction, decimal(500, 40_000)),
            4 => Curve::Bounce(direction, decimal(0, 10_000)),
            5 => {
                let jump: Jump = self.pick(&[Jump::End, Jump::Start, Jump::None, Jump::Both]);
                let least: i64 = 1 + i64::from(jump == Jump::None);
                Curve::Steps(self.between(least, 10_000) as u16, jump)
            }
            6 => self.pick(&[Curve::Smoothstep, Curve::Smootherstep]),
            _ => Curve::Standard(self.pick(Style::ALL), direction),
        }
    }

    /// `bits` sizes the duration and the delay.
    pub fn cycles(&mut self, bits: u32) -> Cycles {
        Cycles {
            curve: self.curve(),
            duration: self.number(bits) as u32,
            delay: if self.flag() {
                self.number(bits) as u32
            } else {
                0
            },
            repeat: match self.below(4) {
                1 => None,
                2 => Some(self.number(16) as u16),
                _ => Some(0),
            },
            reverses: self.flag(),
        }
    }

    /// Limits, with their speed and their acceleration.
    pub fn limits(&mut self) -> (Limits, u32, u32) {
        let [speed, acceleration]: [u32; 2] = [(); 2].map(|()| self.number(32).max(1) as u32);
        (
            Limits::new(speed, acceleration).unwrap(),
            speed,
            acceleration,
        )
    }

    /// A speed, and the same in 65,536ths.
    pub fn speed(&mut self) -> (Speed, u32) {
        let bits: u32 = match self.below(4) {
            0 => 1 << 16,
            1 => self.between(1, 1 << 24) as u32,
            _ => 1 + self.bits(18) as u32,
        };
        (Speed::from_ratio(bits, 1 << 16).unwrap(), bits)
    }

    /// A flicker pattern with no digit and at least one small letter.
    pub fn letters(&mut self) -> String {
        let length: usize = self.between(0, 63) as usize;
        let letter = |&byte: &u8| char::from(if byte < 208 { b'a' } else { b'A' } + byte % 26);
        let mut letters: String = self.bytes(length).iter().map(letter).collect();
        let place: usize = self.below(letters.len() as u32 + 1) as usize;
        letters.insert(place, char::from(b'a' + self.below(26) as u8));
        letters
    }
}

impl Curve {
    pub fn ease(self) -> Ease {
        match self {
            Self::Standard(style, direction) => Ok(Ease::new(style, direction)),
            Self::Smoothstep => Ok(Ease::SMOOTHSTEP),
            Self::Smootherstep => Ok(Ease::SMOOTHERSTEP),
            Self::Bezier([x1, y1, x2, y2]) => {
                Ease::cubic_bezier(x1 as f32, y1 as f32, x2 as f32, y2 as f32)
            }
            Self::Steps(steps, jump) => Ease::steps(steps, jump),
            Self::Back(direction, overshoot) => Ease::back(direction, overshoot as f32),
            Self::Elastic(direction, period) => Ease::elastic(direction, period as f32),
            Self::Bounce(direction, height) => Ease::bounce(direction, height as f32),
        }
        .unwrap()
    }
}

impl Cycles {
    pub fn timing(&self) -> Timing {
        let timing: Timing = Timing::new(self.duration, self.curve.ease())
            .delay(self.delay)
            .reverses(self.reverses);
        (self.repeat).map_or(timing.forever(), |repeat| timing.repeat(repeat))
    }

    pub fn cycle_ms(&self) -> u64 {
        u64::from(self.delay) + (u64::from(self.duration) << u32::from(self.reverses))
    }

    pub fn total_ms(&self) -> Option<u64> {
        Some(self.cycle_ms() * (u64::from(self.repeat?) + 1))
    }
}
