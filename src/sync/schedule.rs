//! When a node says its state again, and from which revision.
//!
//! A *pass* sends every state that changed after some revision, in as many packets as that takes.
//! Repeats and the answers to wants are both passes.

use super::NodeConfig;
use super::random::Random;
use crate::Instant;

/// With the first packet that makes five tries, and at 30% loss all fail 0.24% of the time.
pub(super) const REPEATS: usize = 4;
const FIRST_GAP_MS: u32 = 40;
const LEAST_REST_MS: u32 = 50;

/// The wait before a repeat, after so many others. The four add up to at most 750 ms.
pub(super) fn repeat_gap_ms(earlier: usize, random: &mut Random) -> u64 {
    let gap_ms: u32 = FIRST_GAP_MS << earlier.min(REPEATS);
    u64::from(gap_ms) + random.up_to(gap_ms / 4)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// This node's latest. Each new state that it sends takes the next.
    pub(super) revision: u64,
    /// The pass under way has sent everything up to this revision.
    pub(super) pass: Option<u64>,
    /// The latest revision at each of the last repeats, oldest first. So a repeat from the first
    /// of these holds each change that has not had all its repeats.
    repeated: [u64; REPEATS],
    repeat_at: Option<Instant>,
    /// The oldest revision that was asked for, and when to answer.
    wanted: Option<(u64, Instant)>,
    answered: Option<Instant>,
    /// It grows while wants keep coming, so a crowd cannot fill the link with answers.
    rest_ms: u32,
}

impl Schedule {
    /// New states have just been sent, and are off the line at `sent`.
    pub(super) fn announce(&mut self, states: u8, random: &mut Random, sent: Instant) {
        self.revision += u64::from(states);
        let soon: Instant = sent.after(repeat_gap_ms(0, random));
        self.repeat_at = Some(self.repeat_at.map_or(soon, |due| due.min(soon)));
    }

    /// The answer goes no sooner than `soonest`.
    pub(super) fn hear_want(&mut self, since: u64, soonest: Instant) {
        let since: u64 = since.min(self.revision);
        if self.revision == 0 || self.pass.is_some_and(|sent| sent <= since) {
            return;
        }
        let rested: Instant = (self.answered).map_or(soonest, |at| at.after(self.rest_ms.into()));
        let (oldest, due): (u64, Instant) = self.wanted.unwrap_or((since, rested.max(soonest)));
        self.wanted = Some((oldest.min(since), due));
    }

    /// Begins a pass if one is due and none is under way.
    pub(super) fn begin_pass(&mut self, config: &NodeConfig, random: &mut Random, now: Instant) {
        if self.pass.is_some() {
            return;
        }
        if self.repeat_at.is_some_and(|due| due <= now) {
            let [since, second, third, fourth] = self.repeated;
            self.repeated = [second, third, fourth, self.revision];
            let done: usize = (self.repeated.iter().filter(|&&at| at == self.revision)).count();
            self.repeat_at = (done < REPEATS).then(|| now.after(repeat_gap_ms(done, random)));
            self.pass = Some(since);
        }
        if let Some((since, _)) = self.wanted.take_if(|(_, due)| *due <= now) {
            let quiet_ms: u64 = self.answered.map_or(u64::MAX, |at| now.elapsed_since(at));
            self.rest_ms = if quiet_ms > 2 * u64::from(self.rest_ms) {
                LEAST_REST_MS
            } else {
                self.rest_ms.saturating_mul(2).min(config.period_ms / 2)
            };
            // A bare digest is too short to need a rest after it.
            if since < self.revision {
                self.answered = Some(now);
            }
            self.pass = Some(self.pass.map_or(since, |repeat| repeat.min(since)));
        }
    }

    /// Whether every change has had all its repeats.
    pub(super) const fn is_settled(&self) -> bool {
        self.repeat_at.is_none() && self.pass.is_none()
    }

    pub(super) fn due(&self, now: Instant) -> Option<Instant> {
        let wanted: Option<Instant> = self.wanted.map(|(_, due)| due);
        earliest([self.pass.map(|_| now), self.repeat_at, wanted])
    }
}

pub(super) fn earliest(instants: impl IntoIterator<Item = Option<Instant>>) -> Option<Instant> {
    instants.into_iter().flatten().min()
}
