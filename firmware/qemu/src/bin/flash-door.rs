//! A firmware that tweens and works an automatic door.
#![no_std]
#![no_main]

use microtween::props::{Door, DoorConfig};
use microtween_qemu::scene::{LEAF, input, serve};

microtween_qemu::weighed!(run);

fn run() {
    const CONFIG: DoorConfig<1> = DoorConfig::single(LEAF);
    let mut door: Option<Door<1>> = None;
    serve::<0, _>(|pool, _, now| {
        if door.is_none() {
            door = Door::new(CONFIG, pool).ok();
        }
        let door: &mut Door<1> = door.as_mut()?;
        door.set_presence(input());
        door.set_blocked(input());
        Some((door.update(pool, now), door.positions()))
    });
}
