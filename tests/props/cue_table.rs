use microtween::props::{Area, CueRule, CueTable, PropError};
use microtween::{Channel, Cue, checked};

const LAMP: Channel = Channel::new(3);
const POP: Cue = Cue::new(b'P');
const DICE: CueRule<char> = checked!(CueRule::random(
    POP,
    &[('a', 1), ('x', 0), ('b', 3), ('c', 4)]
));

/// The first seven entries that the rule plays.
fn played(rule: CueRule<char>) -> String {
    let rules = [rule];
    CueTable::new(0, &rules)
        .pick(LAMP, POP, 0)
        .flatten()
        .take(7)
        .collect()
}

fn draws(seed: u32, channel: Channel) -> Vec<char> {
    let table = CueTable::new(seed, &[DICE]);
    (0..8000)
        .flat_map(|count| table.pick(channel, POP, count))
        .flatten()
        .collect()
}

fn assert_weighted(draws: &[char]) {
    for (entry, expected) in [('a', 1000), ('b', 3000), ('c', 4000)] {
        let count = draws.iter().filter(|&&draw| draw == entry).count();
        assert!(count.abs_diff(expected) < 180, "{count} of {entry}"); // four standard deviations
    }
    assert!(!draws.contains(&'x'));
}

#[test]
fn one_entry_or_all_in_turn_play_once_or_loop() {
    let (one, all) = (
        CueRule::one(POP, 'a'),
        CueRule::in_turn(POP, &['a', 'b', 'c']).unwrap(),
    );
    assert_eq!([one, one.looped()].map(played), ["a", "aaaaaaa"]);
    assert_eq!([all, all.looped()].map(played), ["abc", "abcabca"]);
}

#[test]
fn draws_follow_the_weights_from_cue_to_cue_and_within_a_loop() {
    assert_weighted(&draws(7, LAMP));
    let rules = [DICE.looped()];
    let endless = CueTable::new(7, &rules).pick(LAMP, POP, 0).flatten();
    assert_weighted(&endless.take(8000).collect::<Vec<_>>());
}

#[test]
fn a_late_joiner_draws_the_same_and_other_seeds_and_lamps_do_not() {
    let ours = draws(7, LAMP);
    let joiner = CueTable::new(7, &[DICE])
        .pick(LAMP, POP, 5000)
        .flatten()
        .next();
    assert_eq!(joiner, Some(ours[5000]));
    for theirs in [
        draws(8, LAMP),
        draws(7, Channel::new(4)),
        draws(6, Channel::new(2)),
    ] {
        let same = ours.iter().zip(&theirs).filter(|(a, b)| a == b).count();
        assert!(same.abs_diff(8000 * (1 + 9 + 16) / 64) < 180, "{same}");
    }
}

#[test]
fn each_of_a_cues_rules_has_its_own_reach() {
    let rules = [
        CueRule::one(POP, 'r').within(500),
        CueRule::one(Cue::new(b'B'), 'x'),
        CueRule::one(POP, 'z').in_area(Area::cuboid([0, 0, 0], [1000, 100, 0])),
        CueRule::one(POP, 'e'),
    ];
    let heard = |listener| -> String {
        let playlists = CueTable::new(0, &rules).pick(LAMP, POP, 0);
        playlists
            .filter(|list| list.is_heard([1000, 0, 0], listener))
            .flatten()
            .collect()
    };
    let listeners = [[900, 0, 0], [1300, 400, 0], [0, 0, 0], [1301, 400, 0]];
    assert_eq!(listeners.map(heard), ["rze", "re", "ze", "e"]);
}

#[test]
fn a_rule_with_nothing_to_play_is_refused() {
    assert_eq!(CueRule::<u8>::in_turn(POP, &[]), Err(PropError::Entries));
    assert_eq!(CueRule::random(POP, &[(1, 0)]), Err(PropError::Entries));
}
