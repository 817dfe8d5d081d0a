//! Keyframes and their cues.

use microtween::{
    Cue, Direction, Ease, Ending, Error, Fraction, Keyframe, Style, Timing, Track, checked,
};

use crate::Seen::{self, Cue as Fired, Ended, LostCues};
use crate::{A, B, at, events, read, resting};

const fn step(value: i32, cue: u8) -> Keyframe<i32> {
    Keyframe::to(value, 100, Ease::LINEAR).cue(Cue::new(cue))
}

const STEPS: &[Keyframe<i32>] = &[step(100, 1), step(300, 2), step(0, 3)];
const ONCE: Track<i32> = checked!(Track::once(1, STEPS));
const LOOP: Track<i32> = checked!(Track::looping(2, STEPS));

#[test]
fn no_time_is_lost_between_steps_and_their_cues_fire_once_in_order() {
    let mut pool = resting(0);
    pool.play(A, ONCE, at(0)).unwrap();
    assert_eq!([0, 250, 250].map(|ms| read(&mut pool, ms)), [0, 150, 150]);
    assert_eq!(events(&mut pool), [Fired(1), Fired(2)]);
    assert_eq!(read(&mut pool, 9000), 0);
    assert_eq!(events(&mut pool), [Fired(3), Ended(Ending::Completed)]);
}

#[test]
fn an_intro_begins_from_the_present_value_and_plays_once() {
    const INTRO: &[Keyframe<i32>] = &[step(-100, 9), Keyframe::hold(50)];
    let mut pool = resting(500);
    pool.play(A, Track::with_intro(3, INTRO, STEPS).unwrap(), at(0))
        .unwrap();
    assert_eq!(
        [0, 50, 149, 200, 450, 500].map(|ms| read(&mut pool, ms)),
        [500, 200, -100, 0, 0, 50]
    );
    assert_eq!(events(&mut pool), [9, 1, 2, 3].map(Fired));
}

#[test]
fn channels_share_a_track_out_of_step() {
    let mut pool = resting(0);
    pool.play(A, LOOP, at(0)).unwrap();
    pool.play(B, LOOP.offset_ms(150), at(0)).unwrap();
    assert_eq!(events(&mut pool), []);
    assert!((0..1000).all(|ms| pool.value_at(B, at(ms)) == pool.value_at(A, at(ms + 150))));
}

#[test]
fn a_cue_at_half_travel_fires_there_in_both_directions() {
    const fn throw(to: i32) -> Keyframe<i32> {
        Keyframe::to(to, 1000, Ease::new(Style::Quad, Direction::In))
            .cue_at(Cue::new(1), Fraction::HALF)
    }
    const THERE_AND_BACK: &[Keyframe<i32>] = &[throw(2000), throw(1000)];
    let mut pool = resting(1000);
    pool.play(A, Track::once(4, THERE_AND_BACK).unwrap(), at(0))
        .unwrap();
    let fired: Vec<_> = (0..2000)
        .filter_map(|ms| {
            let value = read(&mut pool, ms);
            (events(&mut pool) == [Fired(1)]).then_some((ms, value))
        })
        .collect();
    // √½ of a second in.
    assert_eq!(fired, [(708, 1501), (1708, 1499)]);
}

#[test]
fn after_a_stall_of_many_loops_the_last_cues_fire_and_the_rest_are_counted() {
    let mut pool = resting(0);
    pool.play(A, LOOP, at(0)).unwrap();
    assert_eq!(read(&mut pool, 300_000_000_150), 200);
    let mut expected = vec![LostCues(3_000_000_001 - 6)];
    expected.extend([2, 3, 1, 2, 3, 1].map(Fired));
    assert_eq!(events(&mut pool), expected);
}

#[test]
fn cues_that_were_due_still_fire_when_the_motion_is_replaced() {
    let mut pool = resting(0);
    pool.play(A, LOOP, at(0)).unwrap();
    pool.play(B, LOOP.offset_ms(100), at(0)).unwrap();
    pool.pause(B, at(0)).unwrap();
    events(&mut pool);
    pool.play(A, ONCE, at(250)).unwrap();
    pool.start(A, 0, Timing::default(), at(350)).unwrap();
    let replaced = || Ended(Ending::Replaced);
    assert_eq!(
        events(&mut pool),
        [Fired(1), Fired(2), Fired(1), replaced(), replaced()]
    );
}

#[test]
fn a_hold_lets_the_firmware_sleep() {
    const DWELL: &[Keyframe<i32>] = &[Keyframe::jump(7), Keyframe::hold(5000), step(0, 1)];
    let mut pool = resting(0);
    pool.play(A, Track::once(5, DWELL).unwrap(), at(10))
        .unwrap();
    assert_eq!(
        (pool.value(A), pool.next_update()),
        (Some(7), Some(at(5010)))
    );
}

#[test]
fn a_seek_skips_cues_and_going_back_fires_them_again() {
    let mut pool = resting(0);
    pool.play(A, ONCE, at(0)).unwrap();
    pool.seek(A, 250, at(0)).unwrap();
    assert_eq!(
        (pool.value(A), events(&mut pool)),
        (Some(150), Vec::<Seen>::new())
    );
    pool.seek(A, 50, at(0)).unwrap();
    pool.update(at(50));
    assert_eq!(events(&mut pool), [Fired(1)]);
}

#[test]
fn tracks_that_make_no_sense_are_errors() {
    const INSTANT: &[Keyframe<u8>] = &[Keyframe::jump(1)];
    const ENDLESS: &[Keyframe<u8>] = &[Keyframe::hold(u32::MAX), Keyframe::hold(1)];
    static MANY: [Keyframe<u8>; 1025] = [Keyframe::hold(1); 1025];
    assert_eq!(Track::<u8>::once(0, &[]), Err(Error::EmptyTrack));
    assert_eq!(Track::looping(0, INSTANT), Err(Error::EmptyTrack));
    assert_eq!(Track::once(0, ENDLESS), Err(Error::TooLong));
    assert_eq!(Track::once(0, &MANY), Err(Error::TooManyKeyframes));
    assert_eq!(Track::once(0, &MANY[1..]).unwrap().total_ms(), Some(1024));
}
