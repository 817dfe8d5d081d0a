//! A platform shuttles to and fro, and carries a rider who knows only its velocity, as a game's
//! physics or a motor's feed-forward does.
//!
//! Run it with `cargo run --example platform`.

use microtween::{Channel, Direction, Ease, Error, Instant, Pool, Style, Timing, Velocity};

const PLATFORM: Channel = Channel::new(0);
const TRAVEL_UM: i32 = 4_000_000;
const LEG_MS: u32 = 3000;
const SHUTTLE: Timing = Timing::new(LEG_MS, Ease::new(Style::Sine, Direction::InOut))
    .reverses(true)
    .forever();
const CYCLES: u64 = 100;

/// The furthest that the rider ever gets from their spot on the platform, in micrometres.
fn worst_slip_um() -> Result<f64, Error> {
    let mut pool: Pool<i32, 1> = Pool::new();
    pool.insert(PLATFORM, 0)?;
    pool.start(PLATFORM, TRAVEL_UM, SHUTTLE, Instant::from_millis(0))?;

    let (mut rider_um, mut worst_um): (f64, f64) = (0.0, 0.0);
    for ms in 0..CYCLES * 2 * u64::from(LEG_MS) {
        let now: Instant = Instant::from_millis(ms);
        pool.update(now);
        let (platform_um, velocity): (i32, Velocity) = (pool.value(PLATFORM))
            .zip(pool.velocity_at(PLATFORM, now))
            .ok_or(Error::UnknownChannel)?;
        worst_um = worst_um.max((rider_um - f64::from(platform_um)).abs());
        rider_um += f64::from(velocity.to_f32()) / 1000.0;
    }
    Ok(worst_um)
}

fn main() -> Result<(), Error> {
    let share: f64 = worst_slip_um()? / f64::from(TRAVEL_UM);
    println!(
        "Over {CYCLES} cycles in 1 ms steps, the rider slips by at most {:.3}% of the travel.",
        share * 100.0
    );
    Ok(())
}

#[test]
fn the_rider_stays_within_a_thousandth_of_the_travel() {
    assert!(worst_slip_um().unwrap() < f64::from(TRAVEL_UM) / 1000.0);
}
