//! A haunted corridor. Three failing tubes fade up when a visitor enters, and buzz at whoever is
//! near. The last one pops as the visitor reaches it, and stays dark. Lightning takes over the
//! candle at the far end for a moment.
//!
//! Run it with `cargo run --example corridor`.

mod common;

use std::error::Error;

use common::Pin;
use microtween::output::{Dimmer, Response};
use microtween::props::{Area, Crossing, CueRule, CueTable, Light, Zone};
use microtween::{
    Channel, Cue, Ease, Event, Flicker, Instant, Noise, Pool, Timing, checked, pattern,
};

/// Each tube's channel, and where it hangs in millimetres.
const TUBES: [(Channel, [i32; 3]); 3] = [
    (Channel::new(0), [2000, 0, 0]),
    (Channel::new(1), [5000, 0, 0]),
    (Channel::new(2), [8000, 0, 0]),
];
const MAINS: Channel = Channel::new(3);
const FLAME: Channel = Channel::new(4);
const LIGHTNING: Channel = Channel::new(5);
const LIGHTNING_SHARE: Channel = Channel::new(6);
const LIGHTS: [Light; 4] = [
    Light::new(TUBES[0].0).envelope(MAINS),
    Light::new(TUBES[1].0).envelope(MAINS),
    Light::new(TUBES[2].0).envelope(MAINS),
    Light::new(FLAME).mix(LIGHTNING, LIGHTNING_SHARE),
];

const FAILING: Flicker<u16> = checked!(Flicker::new(
    pattern!("mmmmBamammmlkmmmaamm"),
    0,
    u16::MAX,
    'm'
));
const DYING: Flicker<u16> = checked!(Flicker::new(pattern!("2mamazzPa"), 0, u16::MAX, 'z')).once();
const CANDLE: Noise<u16> = Noise::candle(7, 12_000, 40_000);
const FADE: Timing = Timing::new(1000, Ease::LINEAR);

const CORRIDOR: Area = Area::cuboid([0, -600, 0], [10_000, 600, 0]);
static SOUNDS: CueTable<&str> = CueTable::new(
    1,
    &[
        checked!(CueRule::random(
            Cue::new(b'B'),
            &[("buzz", 3), ("crackle", 1)]
        ))
        .within(1500),
        checked!(CueRule::in_turn(Cue::new(b'P'), &["pop", "falling glass"])).in_area(CORRIDOR),
    ],
);

/// The visitor walks through at a metre a second.
const fn visitor(ms: u64) -> [i32; 3] {
    [ms as i32 - 1000, 0, 0]
}

/// The outputs after one tick.
#[derive(Debug)]
struct Frame {
    ms: u64,
    duties: [u16; 4],
    sounds: Vec<(Channel, &'static str)>,
}

fn run() -> Result<Vec<Frame>, Box<dyn Error>> {
    let boot: Instant = Instant::from_millis(0);
    let mut pool: Pool<u16, 7, 4> = Pool::new();
    for number in 0..7 {
        pool.insert(Channel::new(number), 0)?;
    }
    for ((tube, _), offset_ms) in TUBES.into_iter().zip([0, 700, 1300]) {
        pool.play(tube, FAILING.smoothed().offset_ms(offset_ms), boot)?;
    }
    pool.play(FLAME, CANDLE, boot)?;
    pool.set(LIGHTNING, u16::MAX, boot)?;
    let mut corridor: Zone<1> = Zone::new(CORRIDOR, 300);
    let mut trap: Zone<1> = Zone::new(Area::sphere(TUBES[2].1, 500), 300);
    let mut dimmers: [Dimmer<Pin>; 4] = LIGHTS.map(|_| Dimmer::new(Pin::default(), Response::CIE));

    let mut frames: Vec<Frame> = Vec::new();
    for ms in (0..14_000).step_by(20) {
        let now: Instant = Instant::from_millis(ms);
        corridor.observe_position(0, visitor(ms))?;
        let mains: u16 = if corridor.is_occupied() { u16::MAX } else { 0 };
        pool.ensure(MAINS, mains, FADE, now)?;
        if trap.observe_position(0, visitor(ms))? == Some(Crossing::Entered) {
            pool.play(TUBES[2].0, DYING, now)?;
            pool.set(LIGHTNING_SHARE, u16::MAX, now)?;
            pool.start(LIGHTNING_SHARE, 0, FADE.delay(200), now)?;
        }
        pool.update(now);

        let mut sounds: Vec<(Channel, &str)> = Vec::new();
        while let Some(event) = pool.poll_event() {
            if let Event::Cue {
                channel,
                cue,
                count,
                ..
            } = event
            {
                let source: [i32; 3] = TUBES[usize::from(channel.get())].1;
                let playlists = SOUNDS.pick(channel, cue, count);
                let heard = playlists.filter(|playlist| playlist.is_heard(source, visitor(ms)));
                sounds.extend(heard.flatten().map(|sound| (channel, sound)));
            }
        }
        for (dimmer, light) in dimmers.iter_mut().zip(LIGHTS) {
            dimmer.set_level(light.level(&pool).unwrap_or(0))?;
        }
        let duties: [u16; 4] = dimmers.each_ref().map(|dimmer| dimmer.pwm().duty);
        frames.push(Frame { ms, duties, sounds });
    }
    Ok(frames)
}

fn main() -> Result<(), Box<dyn Error>> {
    for frame in run()? {
        if frame.ms % 1000 == 0 {
            let [tubes @ .., candle]: [u16; 4] = frame.duties.map(|duty| duty / 200);
            println!(
                "{:>6} ms  tubes {tubes:>3?}%  candle {candle:>3}%",
                frame.ms
            );
        }
        for (tube, sound) in frame.sounds {
            println!("{:>6} ms  tube {}: {sound}", frame.ms, tube.get());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tubes_burn_only_for_a_visitor_and_the_last_stays_dark_after_its_pop() {
        let frames = run().unwrap();
        let lit = |tube: usize| {
            frames
                .iter()
                .filter(move |f| f.duties[tube] > 0)
                .map(|f| f.ms)
        };
        // The visitor is in from 1,000 to 11,300 ms, and springs the trap at 8,500.
        assert_eq!(lit(0).next(), Some(1020));
        assert_eq!(lit(0).next_back(), Some(12_300));
        assert_eq!(lit(2).next_back(), Some(8780));
        assert_eq!(frames[2000 / 20].duties[0], 20_000);
    }

    #[test]
    fn a_buzz_is_heard_only_near_its_tube_and_the_pop_plays_its_list() {
        let frames = run().unwrap();
        let sounds: Vec<_> = frames
            .iter()
            .flat_map(|f| {
                f.sounds
                    .iter()
                    .map(|(tube, sound)| (f.ms, tube.get(), *sound))
            })
            .map(|(ms, tube, sound)| (ms, tube, sound.replace("crackle", "buzz")))
            .collect();
        // Each tube buzzes 400 ms into its 1,900 ms pattern.
        let expected = [
            (2300, 0, "buzz"),
            (4200, 0, "buzz"),
            (5400, 1, "buzz"),
            (7300, 1, "buzz"),
            (8800, 2, "pop"),
            (8800, 2, "falling glass"),
        ];
        assert_eq!(
            sounds,
            expected.map(|(ms, tube, sound)| (ms, tube, sound.to_owned()))
        );
    }

    #[test]
    fn the_candle_comes_back_in_step_after_the_lightning() {
        for frame in run().unwrap() {
            let flame = CANDLE.value_at(Instant::from_millis(frame.ms));
            match frame.ms {
                8500..=8700 => assert_eq!(frame.duties[3], 20_000),
                8701..9700 => assert!(frame.duties[3] > Response::CIE.duty(flame, 20_000)),
                _ => assert_eq!(frame.duties[3], Response::CIE.duty(flame, 20_000)),
            }
        }
    }
}
