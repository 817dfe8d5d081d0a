use microtween::props::{Light, mix};
use microtween::{Channel, Ease, Flicker, Noise, Pool, Timing, pattern};

use crate::at;

const CHANNELS: [Channel; 4] = [
    Channel::new(0),
    Channel::new(1),
    Channel::new(2),
    Channel::new(3),
];

fn dark_pool() -> Pool<u16, 4, 2> {
    let mut pool = Pool::new();
    for channel in CHANNELS {
        pool.insert(channel, 0).unwrap();
    }
    pool
}

#[test]
fn a_share_is_out_of_65535() {
    for share in 0..=u16::MAX {
        assert_eq!(mix(0, u16::MAX, share), share);
        assert_eq!(mix(u16::MAX, 0, share), u16::MAX - share);
    }
    assert_eq!(mix(i32::MIN, i32::MAX, u16::MAX), i32::MAX);
}

#[test]
fn an_envelope_fades_a_flicker_without_stopping_it() {
    let [source, gain, ..] = CHANNELS;
    let mut pool = dark_pool();
    let flicker = Flicker::new(pattern!("mg"), 0, 60_000, 'm').unwrap();
    pool.play(source, flicker, at(0)).unwrap();
    pool.start(gain, u16::MAX, Timing::new(500, Ease::LINEAR), at(0))
        .unwrap();
    let levels = [0, 100, 200, 300, 400, 500, 600].map(|ms| {
        pool.update(at(ms));
        Light::new(source).envelope(gain).level(&pool).unwrap()
    });
    assert_eq!(levels, [0, 6000, 24_000, 18_000, 48_000, 30_000, 60_000]);
}

#[test]
fn after_an_effect_the_lamp_is_where_it_would_have_been() {
    let [source, _, effect, share] = CHANNELS;
    let (light, candle) = (
        Light::new(source).mix(effect, share),
        Noise::candle(7, 9000, 30_000),
    );
    let mut pool = dark_pool();
    pool.play(source, candle, at(0)).unwrap();
    pool.set(effect, 65_000, at(0)).unwrap();
    pool.set(share, u16::MAX, at(0)).unwrap();
    pool.start(share, 0, Timing::new(1000, Ease::LINEAR).delay(200), at(0))
        .unwrap();
    for ms in 0..2000 {
        pool.update(at(ms));
        let back = ((ms as f64 - 200.0) / 1000.0).clamp(0.0, 1.0);
        let expected = 65_000.0 * (1.0 - back) + f64::from(candle.value_at(at(ms))) * back;
        assert!((f64::from(light.level(&pool).unwrap()) - expected).abs() <= 1.0);
    }
}

#[test]
fn a_missing_channel_gives_no_level() {
    let light = Light::new(CHANNELS[0]).envelope(Channel::new(9));
    assert_eq!(light.level(&dark_pool()), None);
}
