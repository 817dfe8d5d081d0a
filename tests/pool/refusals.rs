//! Bad input gets an error and changes nothing.

use microtween::{Channel, Ease, Error, Noise, Pool, Speed, State};

use crate::{A, B, at, linear, read};

const UNKNOWN: Channel = Channel::new(8);

type Full = Pool<u8, 2, 1>;

/// The call is made late in the tween on `A`, which must carry on as if nothing had happened.
#[track_caller]
fn assert_refused<R>(error: Error, call: impl FnOnce(&mut Full) -> Result<R, Error>) {
    let mut pool = Full::new();
    pool.insert(A, 0).unwrap();
    pool.insert(B, 0).unwrap();
    let id = pool.start(A, 100, linear(1000), at(0)).ok();
    pool.play(B, Noise::candle(1, 0, 9), at(0)).unwrap();
    assert_eq!(call(&mut pool).err(), Some(error));
    assert_eq!((read(&mut pool, 100), pool.motion_id(A)), (10, id));
    assert_eq!(
        (pool.state(B), pool.values().count(), pool.poll_event()),
        (Some(State::Playing), 2, None)
    );
}

#[test]
fn a_full_pool_and_a_second_insert() {
    assert_refused(Error::Full, |pool| pool.insert(UNKNOWN, 0));
    assert_refused(Error::DuplicateChannel, |pool| pool.insert(A, 0));
}

#[test]
fn an_unknown_channel() {
    let (error, late) = (Error::UnknownChannel, at(900));
    assert_refused(error, |pool| pool.start(UNKNOWN, 1, linear(1), late));
    assert_refused(error, |pool| pool.ensure(UNKNOWN, 1, linear(1), late));
    assert_refused(error, |pool| pool.set(UNKNOWN, 1, late));
    assert_refused(error, |pool| pool.cancel(UNKNOWN, late));
    assert_refused(error, |pool| pool.pause(UNKNOWN, late));
    assert_refused(error, |pool| pool.resume(UNKNOWN, late));
    assert_refused(error, |pool| pool.remove(UNKNOWN, late));
    assert_refused(error, |pool| pool.seek(UNKNOWN, 0, late));
    assert_refused(error, |pool| {
        pool.play(UNKNOWN, Noise::candle(1, 0, 9), late)
    });
}

#[test]
fn a_group_with_one_bad_member() {
    let member = |channel| (channel, 1, linear(1));
    assert_refused(Error::UnknownChannel, |pool| {
        pool.start_group(&[A, B, UNKNOWN].map(member), at(900))
    });
    assert_refused(Error::DuplicateChannel, |pool| {
        pool.start_group(&[A, B, A].map(member), at(900))
    });
    assert_refused(Error::Speed, |pool| {
        pool.start_together(&[(A, 1, 5), (B, 1, 0)], Ease::LINEAR, at(900))
    });
}

#[test]
fn no_free_effect_slot() {
    assert_refused(Error::NoEffectSlot, |pool| {
        pool.play(A, Noise::candle(1, 0, 9), at(900))
    });
    assert_refused(Error::NoEffectSlot, |pool| {
        pool.set_speed(A, Speed::from_ratio(1, 2)?, at(900))
    });
}

#[test]
fn a_seek_on_a_motion_that_is_over() {
    assert_refused(Error::AtRest, |pool| pool.seek(A, 0, at(1000)));
}
