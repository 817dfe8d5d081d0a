//! Tweens to a target that moves.

use microtween::{Direction, Ease, Ending, Style, Target, Timing, Tween};

use crate::{A, B, Seen, at, events, read, resting};

const PLAYER: Target = Target::new(1);
const FLIGHT: Timing = Timing::new(800, Ease::new(Style::Back, Direction::In));

#[test]
fn it_keeps_its_curve_and_arrival_and_lands_on_the_target() {
    let mut pool = resting([5, -5, 0]);
    let player = |ms: u64| [1000 + ms as i32, (ms * ms / 100) as i32, 40];
    pool.home(A, PLAYER, player(0), FLIGHT, at(0)).unwrap();
    for ms in (0..=800).step_by(16) {
        assert_eq!(events(&mut pool), []);
        pool.move_target(PLAYER, player(ms), at(ms));
        assert_eq!(
            read(&mut pool, ms),
            Tween::new([5, -5, 0], player(ms), FLIGHT, at(0)).value_at(at(ms))
        );
    }
    assert_eq!(pool.value(A), Some(player(800)));
    assert_eq!(events(&mut pool), [Seen::Ended(Ending::Completed)]);
}

#[test]
fn a_target_moves_neither_what_has_landed_nor_what_chases_another() {
    let mut pool = resting(0);
    pool.home(A, PLAYER, 100, FLIGHT, at(0)).unwrap();
    pool.home(B, Target::new(2), 200, FLIGHT.delay(500), at(0))
        .unwrap();
    pool.move_target(PLAYER, 999, at(801));
    pool.update(at(2000));
    assert!(pool.values().eq([(A, 100), (B, 200)]));
}
