//! Candle noise.

use microtween::Noise;

use crate::{A, at, read, resting};

fn flame(seed: u32, every_ms: usize, count: usize) -> Vec<f64> {
    let noise = Noise::candle(seed, 1000_u16, 61_000);
    (0..)
        .step_by(every_ms)
        .take(count)
        .map(|ms| noise.value_at(at(ms)).into())
        .collect()
}

#[test]
fn two_boards_with_one_seed_agree_whenever_they_join_and_however_they_tick() {
    let (mut first, mut second, mut other) = (resting(0_u16), resting(0), resting(0));
    first.play(A, Noise::candle(7, 0, 60_000), at(0)).unwrap();
    second
        .play(A, Noise::candle(7, 0, 60_000), at(3000))
        .unwrap();
    other.play(A, Noise::candle(8, 0, 60_000), at(0)).unwrap();
    let every_50 = |pool: &mut _, start: u64, tick| -> Vec<u16> {
        let readings = (start..9000).step_by(tick).map(|ms| (ms, read(pool, ms)));
        readings
            .filter(|(ms, _)| *ms >= 3000 && ms % 50 == 0)
            .map(|(_, value)| value)
            .collect()
    };
    let seen = every_50(&mut first, 0, 10);
    assert_eq!(seen, every_50(&mut second, 3000, 25));
    assert_ne!(seen, every_50(&mut other, 0, 10));
}

#[test]
fn neighbouring_seeds_are_uncorrelated() {
    let centred = |seed| {
        let flame = flame(seed, 700, 4000);
        let mean = flame.iter().sum::<f64>() / 4000.0;
        flame.iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for seed in 0..20 {
        let (a, b) = (centred(seed), centred(seed + 1));
        assert!(
            (dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()).abs() < 0.07,
            "seed {seed}"
        );
    }
}

#[test]
fn a_flame_wanders_widely_within_its_range_and_never_jumps() {
    let flame = flame(0, 1, 200_000);
    assert!(
        flame
            .iter()
            .all(|value| (1000.0..=61_000.0).contains(value))
    );
    assert!(
        flame.iter().any(|&value| value < 25_000.0) && flame.iter().any(|&value| value > 58_000.0)
    );
    assert!(
        flame
            .windows(2)
            .all(|pair| (pair[0] - pair[1]).abs() < 900.0)
    );
}
