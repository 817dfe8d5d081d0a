use std::collections::BTreeMap;

use microtween::props::{PropError, Reception, Remote, Remotes, Smoothing};
use microtween::{Instant, checked};

const QUARTERS: Smoothing = checked!(Smoothing::new(250, 0)).silence_ms(3000);

fn at(ms: u64) -> Instant {
    Instant::from_millis(ms)
}

#[test]
fn a_steady_source_at_3_hz_is_followed_with_no_jump_and_stalls_only_after_two_losses() {
    const SPEED: i32 = 100; // counts a millisecond
    let (mut stalls, mut single_losses) = (0, 0);
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let lost: Vec<bool> = (0..300).map(|n| n > 1 && rng.u8(..10) == 0).collect();
        let arrivals: BTreeMap<u64, usize> = (0..298)
            .filter(|&n| !lost[n])
            .map(|n| (n as u64 * 1000 / 3 + rng.u64(..=50), n))
            .collect();
        let mut remote = Remote::<i32>::new(Smoothing::new(334, 50).unwrap());
        let (mut latest, mut goal) = (0, 0);
        for ms in 0..98_000 {
            let before = remote.value_at(at(ms));
            if let Some(&n) = arrivals.get(&ms) {
                single_losses += u32::from(n == latest + 2);
                (latest, goal) = (n, n as i32 * 1000 / 3 * SPEED);
                remote.receive(n as u32, goal, at(ms));
            }
            if latest == 0 {
                continue;
            }
            assert_eq!(remote.value_at(at(ms)), before, "seed {seed}, {ms} ms");
            let step = remote.value_at(at(ms + 1)).unwrap() - before.unwrap();
            assert!(before.unwrap() + step <= goal);
            // Catching up after a run of losses takes the same 718 ms as any other move.
            assert!((0..4 * SPEED).contains(&step), "seed {seed}, {ms} ms");
            if step == 0 {
                assert!(lost[latest + 1] && lost[latest + 2], "seed {seed}, {ms} ms");
                stalls += 1;
            }
        }
    }
    assert!(stalls > 0 && single_losses > 300);
}

#[test]
fn it_trails_a_steady_source_by_the_stated_lag_at_any_update_rate() {
    let smoothing = Smoothing::new(334, 50).unwrap();
    assert_eq!(smoothing.lag_ms(), 718);
    for tick in [1, 97] {
        let mut remote = Remote::<i32>::new(smoothing);
        for ms in 0..20_000 {
            if ms % 334 == 0 {
                remote.receive(ms, ms as i32 * 10, at(ms.into()));
            }
            if ms > 10_000 && ms % tick == 0 {
                let value = remote.value_at(at(ms.into())).unwrap();
                assert!(value.abs_diff((ms as i32 - 718) * 10) <= 2);
            }
        }
    }
}

#[test]
fn it_lands_exactly_on_a_source_that_has_stopped_but_keeps_sending() {
    let mut remote = Remote::<u8>::new(Smoothing::new(100, 50).unwrap());
    for n in 0..5 {
        remote.receive(n, n.min(1) as u8, at(u64::from(n) * 100));
    }
    assert_eq!(remote.value_at(at(400)), Some(1));
}

#[test]
fn stale_samples_are_dropped_across_the_counters_wrap() {
    let mut remote = Remote::<u8>::new(QUARTERS);
    let receptions = [(u32::MAX - 1, 0), (0, 100), (u32::MAX, 7), (0, 7)]
        .map(|(sequence, value)| remote.receive(sequence, value, at(0)));
    use Reception::{Accepted, Appeared, Stale};
    assert_eq!(receptions, [Appeared, Accepted, Stale, Stale]);
    assert_eq!(remote.value_at(at(500)), Some(100));
}

#[test]
fn a_sender_that_restarts_is_followed_again_with_no_jump() {
    let mut remote = Remote::<u8>::new(QUARTERS);
    remote.receive(900, 200, at(0));
    assert_eq!(remote.receive(0, 0, at(3000)), Reception::Stale);
    assert!(remote.is_silent(at(3001)));
    assert_eq!(remote.receive(1, 0, at(3250)), Reception::Accepted);
    assert_eq!(remote.value_at(at(3500)), Some(100));
}

#[test]
fn senders_come_and_go() {
    let mut set = Remotes::<char, u8, 2>::new(QUARTERS);
    assert_eq!(set.receive('a', 0, 10, at(0)), Ok(Reception::Appeared));
    assert_eq!(set.receive('b', 0, 20, at(1000)), Ok(Reception::Appeared));
    assert_eq!(set.receive('c', 0, 30, at(3000)), Err(PropError::Full));
    assert_eq!(set.poll_silent(at(3000)), None);

    assert!(set.values_at(at(3001)).eq([('b', 20)]));
    assert_eq!(set.receive('c', 0, 30, at(3001)), Ok(Reception::Appeared));
    assert_eq!(set.receive('c', 1, 80, at(3500)), Ok(Reception::Accepted));
    assert_eq!(set.velocity_at('c', at(3500)).unwrap().per_second(), 100);
    assert_eq!([0; 2].map(|_| set.poll_silent(at(4001))), [Some('b'), None]);

    assert_eq!([0; 2].map(|_| set.remove('c')), [true, false]);
    set.receive('a', 0, 5, at(5000)).unwrap();
    assert_eq!(set.value_at('a', at(5000)), Some(5));
    set.clear();
    assert_eq!(set.values_at(at(5000)).count(), 0);
}

#[test]
fn a_period_of_zero_is_refused() {
    assert_eq!(Smoothing::new(0, 50), Err(PropError::Period));
}
