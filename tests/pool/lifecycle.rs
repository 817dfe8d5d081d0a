//! States, events and deadlines.

use microtween::Ending::{Cancelled, Completed, Replaced};
use microtween::{Channel, Event, Pool, State, Velocity};

use crate::{A, B, at, endings, linear, read, resting};

#[test]
fn a_channel_says_what_it_is_doing_and_how_its_last_motion_ended() {
    let mut pool = resting(0_u8);
    let status = |pool: &Pool<u8, 4, 1>| (pool.state(A).unwrap(), pool.last_ending(A));
    assert_eq!(status(&pool), (State::AtRest, None));
    pool.start(A, 100, linear(100).delay(50), at(0)).unwrap();
    assert_eq!(status(&pool), (State::Delayed, None));
    pool.update(at(50));
    assert_eq!(status(&pool), (State::Playing, None));
    pool.start(A, 100, linear(100), at(60)).unwrap();
    pool.pause(A, at(70)).unwrap();
    assert_eq!(status(&pool), (State::Paused, Some(Replaced)));
    pool.cancel(A, at(80)).unwrap();
    assert_eq!(status(&pool), (State::AtRest, Some(Cancelled)));
}

#[test]
fn a_pause_keeps_the_progress_of_a_delay() {
    let mut pool = resting(0_u8);
    pool.start(A, 100, linear(100).delay(50), at(0)).unwrap();
    pool.pause(A, at(20)).unwrap();
    pool.resume(A, at(1 << 40)).unwrap();
    assert_eq!(
        [30, 31, 130].map(|ms| read(&mut pool, (1 << 40) + ms)),
        [0, 1, 100]
    );
}

#[test]
fn velocity_is_zero_in_a_pause_and_at_rest() {
    let mut pool = resting(0_u8);
    let velocity =
        |pool: &Pool<u8, 4, 1>, ms| pool.velocity_at(A, at(ms)).map(Velocity::per_second);
    pool.start(A, 100, linear(100), at(0)).unwrap();
    assert_eq!(
        [99, 100].map(|ms| velocity(&pool, ms)),
        [Some(1000), Some(0)]
    );
    pool.pause(A, at(10)).unwrap();
    assert_eq!(velocity(&pool, 20), Some(0));
}

#[test]
fn ensure_leaves_a_paused_motion_paused_whatever_the_timing() {
    let mut pool = resting(0_u8);
    let id = pool.start(A, 100, linear(100), at(0)).unwrap();
    pool.pause(A, at(30)).unwrap();
    assert_eq!(pool.ensure(A, 100, linear(5), at(40)), Ok(Some(id)));
    assert_eq!(
        (read(&mut pool, 500), pool.state(A)),
        (30, Some(State::Paused))
    );
}

#[test]
fn a_motion_that_was_over_has_completed_though_no_update_saw_it() {
    let mut pool = resting(0_u8);
    let first = pool.start(A, 100, linear(100), at(0)).unwrap();
    let second = pool.start(A, 0, linear(100), at(100)).unwrap();
    assert_eq!(pool.remove(A, at(200)), Ok(0));
    assert_eq!(
        endings(&mut pool),
        [(first, Completed), (second, Completed)]
    );
}

#[test]
fn an_earlier_instant_counts_as_the_latest() {
    let mut pool = resting(0_u8);
    pool.update(at(500));
    pool.start(A, 100, linear(100), at(0)).unwrap();
    assert_eq!([550, 510].map(|ms| read(&mut pool, ms)), [50, 50]);
}

#[test]
fn no_ending_is_lost_when_every_channel_ends_at_once() {
    let mut pool = Pool::<u8, 300>::new();
    let group: Vec<_> = (0..300)
        .map(|n| (Channel::new(n * 200), 1, linear(10)))
        .collect();
    for (channel, ..) in group.iter().rev() {
        pool.insert(*channel, 0).unwrap();
    }
    pool.start_group(&group, at(0)).unwrap();
    pool.start_group(&group, at(5)).unwrap();
    assert_eq!(
        endings(&mut pool)
            .iter()
            .filter(|(_, how)| *how == Replaced)
            .count(),
        300
    );
    pool.update(at(15));
    assert_eq!(
        endings(&mut pool)
            .iter()
            .filter(|(_, how)| *how == Completed)
            .count(),
        300
    );
}

#[test]
fn endings_that_are_never_polled_are_counted() {
    let mut pool = resting(0_u8);
    let ids: Vec<_> = (0..11)
        .map(|ms| pool.start(A, 1, linear(99), at(ms)).unwrap())
        .collect();
    assert!(matches!(
        pool.poll_event(),
        Some(Event::Lost {
            endings: 6,
            cues: 0,
            ..
        })
    ));
    assert!(endings(&mut pool).iter().map(|(id, _)| id).eq(&ids[6..10]));
}

#[test]
fn an_id_differs_from_the_one_before_however_many_starts_come_between() {
    let mut pool = resting(0_u8);
    pool.insert(B, 0).unwrap();
    for between in 16_380..16_388 {
        let before = pool.start(A, 1, linear(9), at(0));
        for _ in 0..between {
            pool.start(B, 1, linear(9), at(0)).unwrap();
        }
        assert_ne!(pool.start(A, 1, linear(9), at(0)), before);
    }
}

#[test]
fn the_next_update_is_the_first_instant_at_which_anything_can_change() {
    let mut pool = resting(0_u8);
    pool.insert(B, 0).unwrap();
    assert_eq!(pool.next_update(), None);
    pool.start(A, 100, linear(100).delay(700), at(0)).unwrap();
    pool.start(B, 100, linear(100).delay(300), at(0)).unwrap();
    for (ms, next) in [(0, 300), (300, 301), (400, 700)] {
        pool.update(at(ms));
        assert_eq!(pool.next_update(), Some(at(next)));
    }
    pool.pause(A, at(400)).unwrap();
    assert_eq!(pool.next_update(), None);
    pool.start(B, 0, linear(0).forever(), at(400)).unwrap();
    assert_eq!(pool.next_update(), None);
}

#[test]
fn a_call_on_one_channel_does_not_hide_that_another_is_overdue() {
    for lap_end in (8..40).map(|bits| 1 << bits) {
        let mut pool = resting(0_u8);
        pool.insert(B, 0).unwrap();
        pool.start(A, 100, linear(100).delay(100).forever(), at(lap_end - 200))
            .unwrap();
        pool.update(at(lap_end - 50));
        pool.set(B, 1, at(lap_end + 10)).unwrap();
        let is_due = pool.next_update() <= Some(at(lap_end + 11));
        assert!(is_due || pool.value(A) == Some(100), "{lap_end}");
        assert_eq!(read(&mut pool, lap_end + 11), 100);
        assert_eq!(pool.next_update(), Some(at(lap_end + 100)));
    }
}

#[test]
fn a_pool_can_be_a_static_and_takes_at_most_48_bytes_a_channel() {
    static POOL: Pool<u16, 32> = Pool::new();
    assert!(size_of_val(&POOL) <= 32 * 48);
    assert_eq!(POOL.values().len(), 0);
}
