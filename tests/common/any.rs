//! Random inputs that favour the edges.

use fastrand::Rng;
use microtween::{Direction, Ease, Jump, Style, Timing};

pub fn standard_ease(rng: &mut Rng) -> Ease {
    Ease::new(*rng.choice(Style::ALL).unwrap(), direction(rng))
}

pub fn direction(rng: &mut Rng) -> Direction {
    *rng.choice(Direction::ALL).unwrap()
}

/// Any curve that starts at zero.
pub fn ease(rng: &mut Rng) -> Ease {
    let y = |rng: &mut Rng| rng.f32() * 4.0 - 1.5;
    match rng.u8(..16) {
        0 => Ease::cubic_bezier(rng.f32(), y(rng), rng.f32(), y(rng)),
        1 => Ease::steps(rng.u16(2..40), [Jump::End, Jump::None][rng.usize(..2)]),
        2 => Ease::back(direction(rng), rng.f32() * 30.0),
        3 => Ease::elastic(direction(rng), 0.05 + rng.f32() * 3.9),
        4 => Ease::bounce(direction(rng), rng.f32()),
        5 => Ok([Ease::SMOOTHSTEP, Ease::SMOOTHERSTEP, Ease::CSS_EASE][rng.usize(..3)]),
        _ => Ok(standard_ease(rng)),
    }
    .unwrap()
}

/// Up to `bits` bits, every length equally often, and often next to a power of two.
pub fn millis(rng: &mut Rng, bits: u32) -> u32 {
    let most = u32::MAX >> (32 - rng.u32(1..=bits));
    match rng.u8(..8) {
        0 => most,
        1 => most / 2 + 1,
        _ => rng.u32(..=most),
    }
}

pub fn timing(rng: &mut Rng, bits: u32) -> Timing {
    let timing = Timing::new(millis(rng, bits), ease(rng))
        .delay(if rng.bool() { 0 } else { millis(rng, bits) })
        .reverses(rng.bool());
    match rng.u8(..8) {
        0 | 1 => timing.forever(),
        2 | 3 => timing.repeat(rng.u16(..4)),
        4 => timing.repeat(u16::MAX - rng.u16(..2)),
        _ => timing,
    }
}

pub fn i32(rng: &mut Rng) -> i32 {
    match rng.u8(..6) {
        0 => i32::MIN + rng.i32(0..3),
        1 => i32::MAX - rng.i32(0..3),
        _ => rng.i32(..) >> rng.u32(..32),
    }
}
