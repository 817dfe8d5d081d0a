//! Each call, made on the pool and on the model.

use std::rc::Rc;

use microtween::{
    Channel, Direction, Ease, Ending, Error, Flicker, Glide, Instant, Mapping, MotionId, Noise,
    Pulse, Scalar, Style, Target, Timing, Tween, Velocity,
};

use super::motion::{Beat, Gliding, Letters, Motion, Recipe};
use super::state::{Held, Model, NORMAL_SPEED, Running};
use super::{CHANNELS, Run, Value};
use crate::input::{Curve, Cycles, Input};

/// The first few are the likeliest, and there are more than a pool can hold.
fn any_channel(input: &mut Input) -> Channel {
    let number: u32 = input.below(16);
    Channel::new(
        9000 * if number <= CHANNELS as u32 {
            number
        } else {
            number % 3
        } as u16,
    )
}

fn check_group<T: Value>(model: &mut Model<T>, channels: &[Channel]) -> Result<(), Error> {
    for (index, channel) in channels.iter().enumerate() {
        model.held(*channel)?;
        if channels[..index].contains(channel) {
            return Err(Error::DuplicateChannel);
        }
    }
    Ok(())
}

impl<T: Value> Run<T> {
    /// Half of the time, the goal that the channel has already.
    fn any_goal(&self, channel: Channel, input: &mut Input) -> T {
        let present: Option<T> = self.model.channels.get(&channel).and_then(Held::goal);
        (present.filter(|_| input.flag())).unwrap_or_else(|| T::any(input))
    }

    pub(super) fn tween_call(&mut self, input: &mut Input) {
        let (channel, now): (Channel, Instant) = (any_channel(input), self.now());
        let cycles: Cycles = input.cycles(self.bits);
        let tween = |goal: T| move |from: T| Motion::Tween(from, goal, cycles, None);
        match input.below(6) {
            0 => {
                let goal: T = self.any_goal(channel, input);
                let answer = self.pool.ensure(channel, goal, cycles.timing(), now);
                self.expect(channel, answer, |model| {
                    let held = model.held(channel)?;
                    if held.goal() == Some(goal) {
                        return Ok(held.running.as_ref().map(|running| running.id));
                    }
                    model
                        .start(channel, answer.ok().flatten(), 0, tween(goal))
                        .map(Some)
                });
            }
            1 => {
                let channels: [Channel; 2] = [channel, any_channel(input)];
                let group = channels.map(|channel| (channel, T::any(input), cycles.timing()));
                let answer: Result<(), Error> = self.pool.start_group(&group, now);
                let ids = channels.map(|channel| self.pool.motion_id(channel));
                self.expect(channel, answer, |model| {
                    check_group(model, &channels)?;
                    (group.iter().zip(ids)).try_for_each(|(&(channel, goal, _), id)| {
                        model.start(channel, id, 0, tween(goal)).map(drop)
                    })
                });
            }
            _ => {
                let goal: T = T::any(input);
                let answer = self.pool.start(channel, goal, cycles.timing(), now);
                self.expect(channel, answer, |model| {
                    model.start(channel, answer.ok(), 0, tween(goal))
                });
            }
        }
    }

    pub(super) fn control_call(&mut self, input: &mut Input) {
        let (channel, now): (Channel, Instant) = (any_channel(input), self.now());
        match input.below(16) {
            0 => {
                let answer: Result<T, Error> = self.pool.remove(channel, now);
                self.expect(channel, answer, |model| {
                    model.end(channel, Ending::Cancelled)?;
                    Ok(model.channels.remove(&channel).unwrap().value)
                });
            }
            1..4 => self.insert(channel, T::any(input)),
            4 => {
                let answer: Result<(), Error> = self.pool.cancel(channel, now);
                self.expect(channel, answer, |model| {
                    model.end(channel, Ending::Cancelled).map(drop)
                });
            }
            5 => {
                let value: T = T::any(input);
                let answer: Result<(), Error> = self.pool.set(channel, value, now);
                self.expect(channel, answer, |model| {
                    model
                        .end(channel, Ending::Cancelled)
                        .map(|held| held.value = value)
                });
            }
            6..8 => self.pause(channel, true),
            8..11 => self.pause(channel, false),
            11..14 => {
                let bits: u32 = if input.below(16) == 15 {
                    64
                } else {
                    self.bits + 2
                };
                let present: u64 = self.model.running(channel).map_or(0, |it| it.position());
                let anywhere: u64 = input.number(bits);
                let position: u64 = input.pick(&[anywhere, anywhere, present]);
                let answer: Result<(), Error> = self.pool.seek(channel, position, now);
                self.expect(channel, answer, |model| {
                    model.running(channel).map(|running| running.seek(position))
                });
            }
            _ => {
                let (speed, bits) = input.speed();
                let answer: Result<(), Error> = self.pool.set_speed(channel, speed, now);
                self.expect(channel, answer, |model| {
                    if model.running(channel)?.speed != bits {
                        model.find_effect_slot(channel)?;
                        let running: &mut Running<T> = model.running(channel)?;
                        (running.speed, running.has_effect_slot) = (bits, true);
                    }
                    Ok(())
                });
            }
        }
    }

    fn pause(&mut self, channel: Channel, paused: bool) {
        let answer: Result<(), Error> = match paused {
            true => self.pool.pause(channel, self.now()),
            false => self.pool.resume(channel, self.now()),
        };
        self.expect(channel, answer, |model| {
            let running = model.held(channel)?.running.iter_mut();
            running.for_each(|running| running.paused = paused);
            Ok(())
        });
    }

    pub(super) fn effect_call(&mut self, input: &mut Input) {
        let (channel, now): (Channel, Instant) = (any_channel(input), self.now());
        let (low, high): (T, T) = (T::any(input), T::any(input));
        let offset: u32 = if input.flag() {
            input.number(self.bits) as u32
        } else {
            0
        };
        let target: Target = Target::new(input.below(2) as u16);
        match input.below(8) {
            0 | 1 => {
                let (flicker, letters): (Flicker<T>, Letters) = self.any_flicker(low, high, input);
                let answer = self.pool.play(channel, flicker.offset_ms(offset), now);
                self.expect(channel, answer, |model| {
                    let motion = |_| Motion::Flicker(flicker, letters);
                    model.start(channel, answer.ok(), offset.into(), motion)
                });
            }
            2 => {
                let noise: Noise<T> = Noise::candle(offset, low, high);
                let answer = self.pool.play(channel, noise, now);
                self.expect(channel, answer, |model| {
                    model.start(channel, answer.ok(), model.now, |_| Motion::Noise(noise))
                });
            }
            3 => {
                let recipe: &Recipe<T> = &self.tracks[input.below(64) as usize];
                let answer = self.pool.play(channel, recipe.track.offset_ms(offset), now);
                self.expect(channel, answer, |model| {
                    let motion = |from: T| Motion::Track(recipe, from);
                    model.start(channel, answer.ok(), offset.into(), motion)
                });
            }
            4 => {
                let cycles: Cycles = input.cycles(self.bits);
                let answer = self.pool.home(channel, target, high, cycles.timing(), now);
                self.expect(channel, answer, |model| {
                    let motion = |from: T| Motion::Tween(from, high, cycles, Some(target));
                    model.start(channel, answer.ok(), 0, motion)
                });
            }
            5 => self.move_target(target, high),
            _ => self.pulse(channel, low, high, input),
        }
    }

    fn any_flicker(&self, dark: T, full: T, input: &mut Input) -> (Flicker<T>, Letters) {
        let count: u16 = input.number(self.bits / 2).max(1) as u16;
        let letters: Letters = Letters {
            text: input.letters(),
            rate: (count, (input.number(self.bits) as u32).max(count.into())),
            once: input.flag(),
        };
        let full_letter: char = char::from(b'b' + input.below(25) as u8);
        let flicker: Flicker<T> =
            Flicker::new(letters.text.parse().unwrap(), dark, full, full_letter)
                .and_then(|flicker| flicker.rate(letters.rate.0, letters.rate.1))
                .unwrap();
        let flicker: Flicker<T> = if letters.once {
            flicker.once()
        } else {
            flicker
        };
        (
            if input.flag() {
                flicker.smoothed()
            } else {
                flicker
            },
            letters,
        )
    }

    fn move_target(&mut self, target: Target, position: T) {
        let mut later: Model<T> = self.model.clone();
        later.pass_to(self.ms);
        // At the very instant of arrival, whichever of this and an update comes first decides.
        if later.just_landed {
            self.update();
        }
        self.pool.move_target(target, position, self.now());
        self.model.pass_to(self.ms);
        for running in self
            .model
            .channels
            .values_mut()
            .flat_map(|held| &mut held.running)
        {
            if let Motion::Tween(from, _, cycles, Some(own)) = *running.motion {
                if own == target
                    && cycles
                        .total_ms()
                        .is_none_or(|end| running.position() <= end)
                {
                    running.motion = Rc::new(Motion::Tween(from, position, cycles, Some(own)));
                }
            }
        }
        self.model.pass_to(self.ms);
    }

    fn pulse(&mut self, channel: Channel, rest: T, peak: T, input: &mut Input) {
        let (ease, period): (Ease, u32) =
            (input.curve().ease(), input.number(self.bits).max(2) as u32);
        let periods: Mapping<u32> = Mapping::new((1, period), (0, period), Ease::LINEAR).unwrap();
        let pulse: Pulse<T> = Pulse::new(rest, peak, ease, periods).unwrap();
        let in_range: bool = input.below(3) != 2;
        let answer = (self.pool).pulse(channel, &pulse, if in_range { 0 } else { 2 }, self.now());
        let fresh: Beat<T> = Beat {
            rest,
            peak,
            ease,
            period,
            phase: 0,
            last: false,
        };
        self.expect(channel, answer, |model| {
            if let Some(running) = &mut model.held(channel)?.running {
                if let Motion::Pulse(old) = *running.motion {
                    let new: Beat<T> = if in_range {
                        fresh
                    } else {
                        Beat { last: true, ..old }
                    };
                    if (Beat {
                        phase: old.phase,
                        ..new
                    }) != old
                    {
                        let phase: u32 = old.phase_at(running.position()) as u32;
                        running.motion = Rc::new(Motion::Pulse(Beat { phase, ..new }));
                        running.playhead &= 0xffff;
                    }
                    return Ok(Some(running.id));
                }
            }
            let id: Option<MotionId> = answer.ok().flatten();
            (in_range.then(|| model.start(channel, id, 0, |_| Motion::Pulse(fresh)))).transpose()
        });
    }
}

impl<T: Value + Scalar> Run<T> {
    pub(super) fn start_together(&mut self, input: &mut Input) {
        let channels: [Channel; 2] = [any_channel(input), any_channel(input)];
        let group = channels.map(|channel| (channel, T::any(input), input.number(32) as u32));
        let curve: Curve = Curve::Standard(Style::Quad, Direction::InOut);
        let answer: Result<u32, Error> = self.pool.start_together(&group, curve.ease(), self.now());
        let ids = channels.map(|channel| self.pool.motion_id(channel));
        self.expect(channels[0], answer, |model| {
            check_group(model, &channels)?;
            let mut duration: u32 = 0;
            for (channel, goal, per_second) in group {
                let distance: u64 = goal.into().abs_diff(model.held(channel)?.value.into());
                if per_second == 0 {
                    return Err(Error::Speed);
                }
                let needed: u64 = (1000 * distance).div_ceil(per_second.into());
                duration = duration.max(needed.try_into().map_err(|_| Error::TooLong)?);
            }
            let cycles: Cycles = Cycles {
                curve,
                duration,
                delay: 0,
                repeat: Some(0),
                reverses: false,
            };
            for ((channel, goal, _), id) in group.into_iter().zip(ids) {
                model.start(channel, id, 0, |from| {
                    Motion::Tween(from, goal, cycles, None)
                })?;
            }
            Ok(duration)
        });
    }

    pub(super) fn glide(&mut self, input: &mut Input) {
        let channel: Channel = any_channel(input);
        let goal: T = self.any_goal(channel, input);
        // A plain `Glide` can take its velocity from itself alone, so anything else is paused first.
        let own = self
            .model
            .running(channel)
            .ok()
            .and_then(|running| match &*running.motion {
                Motion::Glide(own) if running.speed == NORMAL_SPEED => Some(own.limits),
                _ => None,
            });
        if own.is_none() {
            self.pause(channel, true);
        }
        let limits = own.unwrap_or_else(|| input.limits().0);
        let answer = self.pool.glide(channel, goal, limits, self.now());
        self.expect(channel, answer, |model| {
            let held: &mut Held<T> = model.held(channel)?;
            let mut next: Gliding<T> = Gliding {
                glide: Glide::new(held.value, goal, limits, Instant::from_millis(0)),
                start: 0,
                goal,
                limits,
                read: |glide, now| (glide.value_at(now), glide.end()),
            };
            match held
                .running
                .as_ref()
                .map(|running| (running, &*running.motion))
            {
                None if held.value == goal => return Ok(None),
                Some((running, Motion::Glide(own))) if !running.paused => {
                    if own.goal == goal {
                        return Ok(Some(running.id));
                    }
                    (next.glide, next.start) = (own.glide, own.start + running.position());
                    next.glide.retarget(goal, Instant::from_millis(next.start));
                }
                _ => {}
            }
            model
                .start(channel, answer.ok().flatten(), 0, |_| Motion::Glide(next))
                .map(Some)
        });
    }

    pub(super) fn check_velocities(&self) {
        let mut later: Model<T> = self.model.clone();
        later.pass_to(self.ms);
        for (&channel, held) in &later.channels {
            let velocity: Velocity = self.pool.velocity_at(channel, self.now()).unwrap();
            let Some(running) = held.running.as_ref().filter(|running| !running.paused) else {
                assert_eq!(velocity, Velocity::ZERO);
                continue;
            };
            let at = |start: u64| Instant::from_millis(start + running.position());
            let plain: Velocity = match &*running.motion {
                _ if running.speed != NORMAL_SPEED => continue,
                Motion::Tween(from, to, cycles, _) => {
                    let timing: Timing = cycles.timing();
                    Tween::new(*from, *to, timing, Instant::from_millis(0)).velocity_at(at(0))
                }
                Motion::Glide(own) => own.glide.velocity_at(at(own.start)),
                _ => continue,
            };
            assert_eq!(velocity, plain, "{held:?}");
        }
    }
}
