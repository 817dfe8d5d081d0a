//! Patterns, played on a channel.

use fastrand::Rng;
use microtween::{Ending, Error, Flicker, Pattern, PatternError};

use crate::Seen::{Cue, Ended};
use crate::{A, at, events, read, resting};

/// Ten counts a letter.
fn flicker(text: &str) -> Flicker<u8> {
    Flicker::new(text.parse().unwrap(), 0, 250, 'z').unwrap()
}

#[test]
fn any_pattern_shows_its_letters_and_fires_its_capitals_on_time() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let mut letters: Vec<char> = (0..rng.usize(..64))
            .map(|_| {
                if rng.u8(..4) == 0 {
                    rng.uppercase()
                } else {
                    rng.lowercase()
                }
            })
            .collect();
        letters.insert(rng.usize(..=letters.len()), rng.lowercase());
        let pace = rng.u64(1..=3);
        let mut pool = resting(0);
        pool.play(
            A,
            flicker(&format!("{pace}{}", String::from_iter(&letters))),
            at(0),
        )
        .unwrap();
        let (mut cues, mut shown) = (Vec::new(), 0);
        for letter in letters.iter().cycle().take(150).map(|&letter| letter as u8) {
            if letter.is_ascii_uppercase() {
                cues.push(Cue(letter));
                continue;
            }
            let (begins, ends) = (
                (shown * 100_u64).div_ceil(pace),
                (shown * 100 + 100).div_ceil(pace),
            );
            assert_eq!(read(&mut pool, begins), (letter - b'a') * 10);
            assert_eq!(events(&mut pool), std::mem::take(&mut cues));
            assert_eq!(pool.next_update(), Some(at(ends)));
            assert_eq!(
                (read(&mut pool, ends - 1), pool.poll_event()),
                ((letter - b'a') * 10, None)
            );
            shown += 1;
        }
    }
}

#[test]
fn letters_past_the_full_one_saturate_and_dark_may_be_the_larger_value() {
    let lamp = Flicker::new("agmz".parse().unwrap(), 1200_u16, 0, 'm').unwrap();
    assert_eq!(
        [0, 100, 200, 300].map(|ms| lamp.value_after(ms)),
        [1200, 600, 0, 0]
    );
}

#[test]
fn an_empty_pattern_is_a_steady_m() {
    assert!((0..500).all(|ms| flicker("").value_after(ms) == 120));
}

#[test]
fn played_once_the_lamp_pops_and_stays_dark() {
    let mut pool = resting(0);
    pool.play(A, flicker("mzaP").once(), at(0)).unwrap();
    assert_eq!((read(&mut pool, 299), pool.poll_event()), (0, None));
    pool.update(at(300));
    assert_eq!(events(&mut pool), [Cue(b'P'), Ended(Ending::Completed)]);
    assert_eq!(read(&mut pool, 99_000), 0);
}

#[test]
fn smoothing_fades_small_changes_and_keeps_sharp_jumps() {
    let lamp = flicker("kpaf").smoothed();
    assert_eq!(
        [0, 50, 100, 199, 200, 220, 350].map(|ms| lamp.value_after(ms)),
        [100, 125, 150, 150, 0, 10, 75]
    );
}

#[test]
fn any_rate_and_phase_stay_exact_for_years() {
    let lamp = flicker("abc").rate(7, 1000).unwrap().offset_ms(143);
    let years = 3000 * 100_000_000;
    assert_eq!(
        [0, 142, 143, years + 142, years + 143].map(|ms| lamp.value_after(ms)),
        [10, 10, 20, 10, 20]
    );
}

#[test]
fn every_built_in_style_is_found_by_its_name_and_prints_as_it_parses() {
    for &(name, pattern) in Pattern::BUILT_IN {
        assert_eq!(
            Pattern::named(&name.to_uppercase().replace('-', "_")),
            Some(pattern)
        );
        assert_eq!(pattern.to_string().parse(), Ok(pattern));
    }
}

#[test]
fn a_bad_pattern_says_what_and_where() {
    let fault = |text: &str| text.parse::<Pattern>().unwrap_err();
    for (text, position) in [("mm m", 2), ("4m", 0), ("22m", 1), ("m1", 1), ("2mé", 2)] {
        assert!(
            matches!(fault(text), PatternError::Character { .. }),
            "{text}"
        );
        assert_eq!(fault(text).position(), position);
    }
    assert!(matches!(
        fault("2PQ"),
        PatternError::OnlyCues { position: 1, .. }
    ));
    assert!(matches!(
        fault(&"mP".repeat(400)),
        PatternError::TooLong { position: 64, .. }
    ));
    assert!(format!("3{}", "mP".repeat(32)).parse::<Pattern>().is_ok());
}

#[test]
fn settings_that_make_no_sense_are_errors() {
    for letter in ['a', 'M', '{'] {
        assert_eq!(
            Flicker::new(Pattern::NORMAL, 0_u8, 1, letter),
            Err(Error::FullLetter)
        );
    }
    for (letters, period_ms) in [(0, 100), (1, 0), (11, 10)] {
        assert_eq!(flicker("m").rate(letters, period_ms), Err(Error::Speed));
    }
}
