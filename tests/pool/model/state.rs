//! What a pool should hold, and what it owes its user in events.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::Range;
use std::rc::Rc;

use microtween::{Channel, Ending, Error, Event, Lerp, MotionId, State};

use super::motion::Motion;
use super::{CHANNELS, EFFECT_SLOTS};

pub const NORMAL_SPEED: u32 = 1 << 16;

#[derive(Clone, Debug)]
pub struct Running<T: 'static> {
    pub id: MotionId,
    pub motion: Rc<Motion<T>>,
    /// In 65,536ths of a millisecond.
    pub playhead: u128,
    pub speed: u32,
    pub paused: bool,
    pub has_effect_slot: bool,
    cues_fired: u128,
}

#[derive(Clone, Debug)]
pub struct Held<T: 'static> {
    pub value: T,
    pub running: Option<Running<T>>,
    pub last_ending: Option<Ending>,
}

/// Unlike a pool, it brings every channel to every instant that it hears of.
#[derive(Clone, Debug)]
pub struct Model<T: 'static> {
    pub now: u64,
    pub channels: BTreeMap<Channel, Held<T>>,
    /// A homing motion has ended at this very instant, which the pool may not have seen.
    pub just_landed: bool,
    pub owed: Owed<T>,
}

/// Events since the pool was last updated and polled.
#[derive(Clone, Debug)]
pub struct Owed<T: 'static> {
    endings: Vec<(Channel, MotionId, Ending)>,
    cues: Vec<(Channel, Running<T>, Range<u128>)>,
    /// Those due, less those given or said to be lost.
    ending_balance: i64,
    cue_balance: i128,
    cues_due: u128,
    /// A call went by with no poll after it.
    pub neglected: bool,
}

impl<T: Lerp> Running<T> {
    pub fn position(&self) -> u64 {
        u64::try_from(self.playhead >> 16).unwrap_or(u64::MAX)
    }

    /// Cues before `position` do not fire.
    pub fn jump(&mut self, position: u64) {
        self.playhead = u128::from(position) << 16;
        self.cues_fired = (position.checked_sub(1)).map_or(0, |before| self.motion.cues(before));
    }

    pub fn seek(&mut self, position: u64) {
        if position == self.position() {
            self.playhead &= !0xffff;
        } else {
            self.jump(position);
        }
    }
}

impl<T: Lerp> Held<T> {
    pub fn state(&self) -> State {
        match &self.running {
            None => State::AtRest,
            Some(running) if running.paused => State::Paused,
            Some(running) if running.motion.is_delayed(running.position()) => State::Delayed,
            Some(_) => State::Playing,
        }
    }

    pub fn goal(&self) -> Option<T> {
        (self.running.as_ref()).map_or(Some(self.value), |running| running.motion.goal())
    }
}

impl<T: Lerp> Model<T> {
    pub fn new() -> Self {
        Self {
            now: 0,
            channels: BTreeMap::new(),
            just_landed: false,
            owed: Owed::new(),
        }
    }

    pub fn pass_to(&mut self, now: u64) {
        let gap: u64 = now.saturating_sub(self.now);
        self.now += gap;
        for (&channel, held) in &mut self.channels {
            let Some(running) = &mut held.running else {
                continue;
            };
            if !running.paused {
                running.playhead += u128::from(gap) * u128::from(running.speed);
            }
            let position: u64 = running.position();
            held.value = running.motion.value(position);
            let fired: Range<u128> = running.cues_fired..running.motion.cues(position);
            running.cues_fired = fired.end;
            self.owed.add_cues(channel, running, fired);
            if !running.paused && running.motion.is_over(position) {
                self.just_landed |= matches!(*running.motion, Motion::Tween(.., cycles, Some(_))
                    if cycles.total_ms() == Some(position));
                self.owed.end(channel, held, Ending::Completed);
            }
        }
    }

    /// Whether a motion has run for so long that the pool may stop counting: 9 million years.
    pub fn is_past_counting(&self) -> bool {
        let mut running = self.channels.values().flat_map(|held| &held.running);
        running.any(|running| running.position() >> 58 != 0)
    }

    pub fn insert(&mut self, channel: Channel, value: T) -> Result<(), Error> {
        if self.channels.contains_key(&channel) {
            return Err(Error::DuplicateChannel);
        }
        if self.channels.len() == CHANNELS {
            return Err(Error::Full);
        }
        self.channels.insert(
            channel,
            Held {
                value,
                running: None,
                last_ending: None,
            },
        );
        Ok(())
    }

    pub fn held(&mut self, channel: Channel) -> Result<&mut Held<T>, Error> {
        self.channels.get_mut(&channel).ok_or(Error::UnknownChannel)
    }

    pub fn running(&mut self, channel: Channel) -> Result<&mut Running<T>, Error> {
        self.held(channel)?.running.as_mut().ok_or(Error::AtRest)
    }

    pub fn end(&mut self, channel: Channel, how: Ending) -> Result<&mut Held<T>, Error> {
        let held: &mut Held<T> = (self.channels.get_mut(&channel)).ok_or(Error::UnknownChannel)?;
        self.owed.end(channel, held, how);
        Ok(held)
    }

    pub fn find_effect_slot(&self, channel: Channel) -> Result<(), Error> {
        let others = self.channels.iter().filter(|(other, _)| **other != channel);
        let taken: usize = (others.flat_map(|(_, held)| &held.running))
            .filter(|running| running.has_effect_slot)
            .count();
        (taken < EFFECT_SLOTS)
            .then_some(())
            .ok_or(Error::NoEffectSlot)
    }

    /// `id` is the one that the pool gave, since the model cannot make one.
    pub fn start(
        &mut self,
        channel: Channel,
        id: Option<MotionId>,
        position: u64,
        describe: impl FnOnce(T) -> Motion<T>,
    ) -> Result<MotionId, Error> {
        let motion: Motion<T> = describe(self.held(channel)?.value);
        let has_effect_slot: bool = !matches!(motion, Motion::Tween(.., None));
        if has_effect_slot {
            self.find_effect_slot(channel)?;
        }
        let id: MotionId = id.expect("the pool should have started a motion");
        assert_ne!(self.running(channel).map(|running| running.id), Ok(id));
        let mut running: Running<T> = Running {
            id,
            motion: Rc::new(motion),
            playhead: 0,
            speed: NORMAL_SPEED,
            paused: false,
            has_effect_slot,
            cues_fired: 0,
        };
        running.jump(position);
        self.end(channel, Ending::Replaced)?.running = Some(running);
        Ok(id)
    }
}

impl<T: Lerp> Owed<T> {
    fn new() -> Self {
        Self {
            endings: Vec::new(),
            cues: Vec::new(),
            ending_balance: 0,
            cue_balance: 0,
            cues_due: 0,
            neglected: false,
        }
    }

    fn end(&mut self, channel: Channel, held: &mut Held<T>, how: Ending) {
        if let Some(running) = held.running.take() {
            held.last_ending = Some(how);
            self.endings.push((channel, running.id, how));
            self.ending_balance += 1;
        }
    }

    fn add_cues(&mut self, channel: Channel, running: &Running<T>, counts: Range<u128>) {
        if !counts.is_empty() {
            self.cues_due += counts.end - counts.start;
            self.cue_balance += (counts.end - counts.start) as i128;
            self.cues.push((channel, running.clone(), counts));
        }
    }

    /// Checks that `event` is owed, and comes in its turn.
    pub fn receive(&mut self, event: Event) {
        match event {
            Event::Ended {
                channel, id, how, ..
            } => {
                let place = self
                    .endings
                    .iter()
                    .position(|owed| *owed == (channel, id, how));
                let place: usize = place.unwrap_or_else(|| panic!("{event:?} is not owed"));
                let mut earlier = self.endings[..place].iter();
                assert!(self.neglected || earlier.all(|owed| owed.0 != channel));
                self.endings.remove(place);
                self.ending_balance -= 1;
            }
            Event::Cue {
                channel,
                id,
                cue,
                count,
                ..
            } => {
                let is_owed: bool = self.cues.iter_mut().any(|(owner, running, counts)| {
                    // The event has the count's low 32 bits, and it is the latest cues that stay.
                    let back: u32 = (counts.end as u32).wrapping_sub(count).wrapping_sub(1);
                    let count: u128 = counts.end.wrapping_sub(u128::from(back) + 1);
                    let fits: bool = (*owner, running.id) == (channel, id)
                        && counts.contains(&count)
                        && running.motion.cue(count) == cue;
                    counts.start = if fits { count + 1 } else { counts.start };
                    fits
                });
                assert!(is_owed || self.cues_due >> 32 != 0, "{event:?} is not owed");
                self.cue_balance -= 1;
            }
            Event::Lost { endings, cues, .. } => {
                assert!(endings == 0 || self.neglected, "{event:?}");
                assert!(cues == 0 || self.cues_due > 2, "{event:?}");
                self.ending_balance -= i64::from(endings);
                self.cue_balance -= i128::from(cues);
            }
            _ => panic!("{event:?}"),
        }
    }

    /// After an update and a poll, each event has been given or counted as lost, exactly once.
    pub fn settle(&mut self)
    where
        T: Debug,
    {
        assert_eq!(self.ending_balance, 0, "{self:?}");
        // The count of lost cues stops at `u32::MAX`.
        assert!(
            self.cue_balance == 0 || self.cues_due >> 32 != 0,
            "{self:?}"
        );
        *self = Self::new();
    }
}
