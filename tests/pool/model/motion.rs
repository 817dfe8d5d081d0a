//! Each motion as a plain function of its position, with nothing cached.

use microtween::{
    Cue, Ease, Flicker, Fraction, Glide, Instant, Keyframe, Lerp, Limits, Noise, Target, Timing,
    Track, Tween,
};

use crate::input::{Any, Cycles, Input, seeded};

#[derive(Clone, Debug)]
pub enum Motion<T: 'static> {
    /// From, to, and the target if it is homing.
    Tween(T, T, Cycles, Option<Target>),
    Flicker(Flicker<T>, Letters),
    Noise(Noise<T>),
    Track(&'static Recipe<T>, T),
    Glide(Gliding<T>),
    Pulse(Beat<T>),
}

#[derive(Clone, Debug)]
pub struct Letters {
    pub text: String,
    /// This many letters in this many milliseconds.
    pub rate: (u16, u32),
    pub once: bool,
}

#[derive(Clone, Debug)]
pub struct Gliding<T> {
    pub glide: Glide<T>,
    /// The instant of `glide` that is position zero.
    pub start: u64,
    pub goal: T,
    pub limits: Limits,
    /// Only a scalar's glide can be read.
    pub read: fn(&Glide<T>, Instant) -> (T, Instant),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat<T> {
    pub rest: T,
    pub peak: T,
    pub ease: Ease,
    pub period: u32,
    /// In 2³²ths of a beat, at position zero.
    pub phase: u32,
    pub last: bool,
}

#[derive(Debug)]
struct Step<T> {
    goal: Option<T>,
    duration: u32,
    ease: Ease,
    /// With its time into the step.
    cue: Option<(Cue, u32)>,
}

/// A track, and what it was made of.
#[derive(Debug)]
pub struct Recipe<T: 'static> {
    pub track: Track<T>,
    intro: Vec<Step<T>>,
    cycle: Vec<Step<T>>,
}

const fn at(ms: u64) -> Instant {
    Instant::from_millis(ms)
}

impl<T: Lerp> Motion<T> {
    pub fn value(&self, position: u64) -> T {
        match self {
            Self::Tween(from, to, cycles, _) => {
                Tween::new(*from, *to, cycles.timing(), at(0)).value_at(at(position))
            }
            Self::Flicker(flicker, _) => flicker.value_after(position),
            Self::Noise(noise) => noise.value_at(at(position)),
            Self::Track(recipe, from) => recipe.walk(*from, position).0,
            Self::Glide(own) => (own.read)(&own.glide, at(own.start.saturating_add(position))).0,
            Self::Pulse(beat) if self.is_over(position) => beat.rest,
            Self::Pulse(beat) => {
                let away: u32 = (beat.phase_at(position) as i32).unsigned_abs();
                let progress: Fraction = Fraction::from_bits((away >> 7) as i32);
                beat.rest.lerp(beat.peak, beat.ease.apply(progress))
            }
        }
    }

    pub fn is_over(&self, position: u64) -> bool {
        match self {
            Self::Tween(.., cycles, _) => cycles.total_ms().is_some_and(|end| position >= end),
            Self::Flicker(_, letters) => letters.once && letters.laps(position).0 > 0,
            Self::Noise(_) => false,
            Self::Track(recipe, _) => recipe.cycle.is_empty() && position >= length(&recipe.intro),
            Self::Glide(own) => position >= (own.read)(&own.glide, at(0)).1.as_millis() - own.start,
            Self::Pulse(beat) => {
                beat.last && (beat.phase == 0 || beat.phase_at(position) >> 32 > 0)
            }
        }
    }

    pub fn is_delayed(&self, position: u64) -> bool {
        matches!(self, Self::Tween(.., cycles, _) if (position.checked_rem(cycles.cycle_ms()))
            .is_none_or(|into| into < cycles.delay.into()))
    }

    pub fn goal(&self) -> Option<T> {
        match self {
            Self::Tween(_, goal, ..) | Self::Glide(Gliding { goal, .. }) => Some(*goal),
            _ => None,
        }
    }

    /// How many cues fire up to and at `position`.
    pub fn cues(&self, position: u64) -> u128 {
        match self {
            Self::Flicker(_, letters) => letters.cues(position),
            Self::Track(recipe, from) => recipe.walk(*from, position).1,
            _ => 0,
        }
    }

    /// The cue that has `count` before it.
    pub fn cue(&self, count: u128) -> Cue {
        let cues = |steps: &[Step<T>]| steps.iter().filter_map(|step| Some(step.cue?.0)).collect();
        let (once, looped): (Vec<Cue>, Vec<Cue>) = match self {
            Self::Flicker(_, letters) => (Vec::new(), letters.capitals().map(Cue::new).collect()),
            Self::Track(recipe, _) => (cues(&recipe.intro), cues(&recipe.cycle)),
            _ => panic!("only flickers and tracks have cues"),
        };
        match count.checked_sub(once.len() as u128) {
            None => once[count as usize],
            Some(later) => looped[(later % looped.len() as u128) as usize],
        }
    }
}

impl Letters {
    fn capitals(&self) -> impl Iterator<Item = u8> {
        self.text.bytes().filter(u8::is_ascii_uppercase)
    }

    /// Whole passes, and the small letters before the present one.
    fn laps(&self, position: u64) -> (u128, usize) {
        let small: u128 = (self.text.len() - self.capitals().count()) as u128;
        let begun: u128 = u128::from(position) * u128::from(self.rate.0) / u128::from(self.rate.1);
        (begun / small, (begun % small) as usize)
    }

    fn cues(&self, position: u64) -> u128 {
        let (laps, index): (u128, usize) = self.laps(position);
        let each: u128 = self.capitals().count() as u128;
        if self.once && laps > 0 {
            return each;
        }
        let mut small = self.text.match_indices(char::is_lowercase);
        laps * each + (small.nth(index).unwrap().0 - index) as u128
    }
}

impl<T> Beat<T> {
    /// Whole beats are above bit 32.
    pub fn phase_at(&self, position: u64) -> u128 {
        let pace: u128 = (1_u128 << 64).div_ceil(self.period.into());
        u128::from(self.phase) + ((u128::from(position) * pace) >> 32)
    }
}

fn length<T>(steps: &[Step<T>]) -> u64 {
    steps.iter().map(|step| u64::from(step.duration)).sum()
}

impl<T: Lerp> Recipe<T> {
    /// A track's keyframes last for ever, so a fixed set of them is made once.
    pub fn library() -> Vec<Self>
    where
        T: Any,
    {
        let recipe = |id: u16| -> Option<Self> {
            let bytes: Vec<u8> = seeded(id.into(), 400);
            let input: &mut Input = &mut Input::new(&bytes);
            let bits: u32 = input.pick(&[4, 9, 31]);
            let (intro, first) = steps(input, bits);
            let (cycle, looped) = steps(input, bits);
            let track = match looped {
                [] => Track::once(id, first),
                _ => Track::with_intro(id, first, looped),
            };
            track.ok().map(|track| Self {
                track,
                intro,
                cycle,
            })
        };
        (0..).filter_map(recipe).take(64).collect()
    }

    /// The value, and how many cues have fired.
    fn walk(&self, mut value: T, mut left: u64) -> (T, u128) {
        let mut cues: u128 = 0;
        let mut steps: &[Step<T>] = &self.intro;
        loop {
            for step in steps {
                cues += u128::from(step.cue.is_some_and(|(_, ms)| left >= ms.into()));
                let goal: T = step.goal.unwrap_or(value);
                if left < step.duration.into() {
                    let timing: Timing = Timing::new(step.duration, step.ease);
                    return (
                        Tween::new(value, goal, timing, at(0)).value_at(at(left)),
                        cues,
                    );
                }
                (value, left) = (goal, left - u64::from(step.duration));
            }
            if self.cycle.is_empty() {
                return (value, cues);
            }
            // Passes after the first are all alike.
            steps = &self.cycle;
            let skipped: u64 = (left / length(steps)).saturating_sub(1);
            left -= skipped * length(steps);
            cues += u128::from(skipped) * steps.iter().flat_map(|step| step.cue).count() as u128;
        }
    }
}

fn steps<T: Lerp + Any>(input: &mut Input, bits: u32) -> (Vec<Step<T>>, &'static [Keyframe<T>]) {
    let count: u32 = input.below(5);
    let step = |number: u32| -> (Step<T>, Keyframe<T>) {
        let (duration, ease): (u32, Ease) = (input.number(bits) as u32, input.curve().ease());
        let goal: Option<T> = (input.below(4) != 0).then(|| T::any(input));
        let plain: Keyframe<T> = match goal {
            Some(goal) => Keyframe::to(goal, duration, ease),
            None => Keyframe::hold(duration),
        };
        let name: Cue = Cue::new(number as u8);
        let (cue, keyframe) = match input.below(3) {
            0 => (None, plain),
            1 => (Some((name, 0)), plain.cue_at(name, Fraction::ZERO)),
            _ => (Some((name, duration)), plain.cue(name)),
        };
        (
            Step {
                goal,
                duration,
                ease,
                cue,
            },
            keyframe,
        )
    };
    let (steps, keyframes): (Vec<Step<T>>, Vec<Keyframe<T>>) = (0..count).map(step).unzip();
    (steps, keyframes.leak())
}
