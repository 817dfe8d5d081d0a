//! What the fields mean: a node writes the page's bytes for a motion, and plays the motion from them.

use microtween::sync::{Message, Node, NodeConfig, NodeEvent, NodeId, Objects, Obstacle, Refusal};
use microtween::wire::MAX_PACKET_BYTES;
use microtween::{
    Channel, Direction, Ease, Flicker, Instant, Keyframe, Limits, Mapping, Noise, Pool, Pulse,
    Speed, State, Style, Target, Timing, Track, checked, pattern,
};

use crate::{hex, packet, record};

const DOOR: Channel = Channel::new(7);
const NOW: Instant = Instant::from_millis(1000);
const LINEAR: Timing = Timing::new(1000, Ease::LINEAR);
const KEY: [u8; 16] = *b"0123456789abcdef";
const NOD: &[Keyframe<u16>] = &[Keyframe::to(3000, 2000, Ease::LINEAR)];
static TRACKS: [Track<u16>; 1] = [checked!(Track::once(300, NOD))];

type Servos = Pool<u16, 2, 1>;

/// Channels 7 and 8 rest on 1,000.
fn board(config: NodeConfig) -> (Node<3, 1>, Servos) {
    let mut pool = Pool::new();
    pool.insert(DOOR, 1000).unwrap();
    pool.insert(Channel::new(8), 1000).unwrap();
    (Node::new(config, 1, NOW).unwrap(), pool)
}

fn transmit(node: &mut Node<3, 1>, pool: &mut Servos, now: Instant) -> Option<Vec<u8>> {
    Some(
        node.poll_transmit(pool, &mut [0; MAX_PACKET_BYTES], now)?
            .to_vec(),
    )
}

/// The first packet of node 1, which owns the door.
fn first_packet(config: NodeConfig, act: impl FnOnce(&mut Servos)) -> Vec<u8> {
    let (mut node, mut pool) = board(config);
    node.own(&mut pool, DOOR, NOW).unwrap();
    act(&mut pool);
    transmit(&mut node, &mut pool, NOW).unwrap()
}

fn follower(records: &str) -> (Node<3, 1>, Servos) {
    let (mut node, mut pool) = board(NodeConfig::new(NodeId::new(2)));
    node.receive(&mut pool.with_tracks(&TRACKS), &packet(records), NOW)
        .unwrap();
    (node, pool)
}

/// `act` sends this record, and a board that gets it has this value that many milliseconds later.
#[track_caller]
fn assert_means<R>(
    act: impl FnOnce(&mut Servos) -> R,
    kind: u8,
    body: &str,
    (ms, value): (i64, u16),
) {
    let records = record(kind, body);
    let sent = first_packet(NodeConfig::new(NodeId::new(1)), |pool| drop(act(pool)));
    assert_eq!(sent[9..], hex(&records));
    assert_eq!(
        follower(&records).1.value_at(DOOR, NOW.plus_millis(ms)),
        Some(value)
    );
}

#[test]
fn the_example_on_the_page_is_what_a_node_sends() {
    let swing = Timing::new(1500, Ease::new(Style::Sine, Direction::InOut));
    let mut sent = first_packet(NodeConfig::new(NodeId::new(1)), |pool| {
        pool.start(DOOR, 2000, swing, NOW).unwrap();
    });
    sent[3..5].copy_from_slice(&hex("cdab"));
    assert_eq!(
        sent,
        hex("20 0100 cdab e80300 01 99 07 02 05 dc0b e803 d007")
    );
}

#[test]
fn a_rest_and_a_tween() {
    assert_means(|pool| pool.set(DOOR, 1500, NOW), 8, "07 02 dc05", (0, 1500));
    let timing = LINEAR.delay(250).repeat(1).reverses(true);
    let start = |pool: &mut Servos| pool.start(DOOR, 2000, timing, NOW);
    assert_means(
        start,
        9,
        "07 02 c0 e807 fa01 02 e803 d007",
        (2250 + 250 + 1300, 1700),
    );
}

#[test]
fn a_position_and_a_pace() {
    let half_speed = |pool: &mut Servos| {
        pool.start(DOOR, 2000, LINEAR, NOW)?;
        pool.seek(DOOR, 250, NOW)?;
        pool.set_speed(DOOR, Speed::from_ratio(1, 2)?, NOW)
    };
    assert_means(
        half_speed,
        9,
        "07 c2 fa01 808004 00 e807 e803 d007",
        (200, 1350),
    );
    let paused = |pool: &mut Servos| half_speed(pool).and(pool.pause(DOOR, NOW));
    assert_means(
        paused,
        9,
        "07 c2 fa01 818004 00 e807 e803 d007",
        (200, 1250),
    );
}

#[test]
fn homing_and_a_track() {
    let home = |pool: &mut Servos| pool.home(DOOR, Target::new(3), 2000, LINEAR, NOW);
    assert_means(home, 10, "07 02 00 00 e807 03 e803 d007", (100, 1100));
    let nod = |pool: &mut Servos| pool.play(DOOR, TRACKS[0].offset_ms(250), NOW);
    assert_means(nod, 10, "07 42 fa01 03 ac02 e803", (50, 1300));
}

#[test]
fn a_flicker_s_digit_travels_as_its_rate() {
    let lamp = Flicker::new(pattern!("2agPm"), 0, 2000, 'm').unwrap();
    let play = |pool: &mut Servos| pool.play(DOOR, lamp, NOW);
    assert_means(
        play,
        10,
        "07 02 01 8c 02 64 04 6167506d 0000 d007",
        (50, 1000),
    );
}

#[test]
fn a_glide() {
    // 300 ms to reach 300 a second, which costs 45 counts.
    let glide = |pool: &mut Servos| pool.glide(DOOR, 3000, Limits::new(300, 1000)?, NOW);
    assert_means(
        glide,
        10,
        "07 02 04 8080cab5ee01 00 f02e ac02 e807",
        (1000, 1255),
    );
    // From 375 at 500 a second, it takes 125 counts to stop.
    let (_, pool) = follower(&record(10, "07 02 04 80e08bb459 80c8d007 00 f403 e807"));
    assert_eq!(pool.value_at(DOOR, NOW.plus_millis(500)), Some(500));
}

#[test]
fn a_pulse() {
    let periods = Mapping::new((1, 1000), (0, 1000), Ease::LINEAR).unwrap();
    let beat = Pulse::new(0, 2000, Ease::LINEAR, periods).unwrap();
    let start = |pool: &mut Servos| pool.pulse(DOOR, &beat, 0, NOW);
    assert_means(start, 10, "07 02 05 00 e807 00 0000 d007", (1600, 1600));
    let (_, pool) = follower(&record(10, "07 02 06 00 e807 8080808004 0000 d007"));
    let values = [0, 250, 700, 900].map(|ms| pool.value_at(DOOR, NOW.plus_millis(ms)).unwrap());
    assert_eq!(values, [1000, 2000, 200, 0]);
}

#[test]
fn noise_follows_the_page_s_recipe() {
    let mix = |x: u32| {
        let x = (x ^ x >> 16).wrapping_mul(0x85eb_ca6b);
        let x = (x ^ x >> 13).wrapping_mul(0xc2b2_ae35);
        x ^ x >> 16
    };
    for ms in (0..40).map(|power| (1 << power) + 3 * power) {
        let (mut key, mut sum) = (300_u32, 0);
        for (shift, lead, weight) in [(10, 0, 3), (8, 85, 3), (6, 21, 2)] {
            key = mix(key.wrapping_add(0x9e37_79b9));
            let p: i64 = 1000 + ms + lead;
            let level = |cell: i64| i64::from(mix((cell as u32).wrapping_mul(key | 1) ^ key) >> 17);
            let (a, b, x) = (
                level(p >> shift),
                level((p >> shift) + 1),
                (p << (10 - shift)) & 1023,
            );
            sum += weight * (a + (((b - a) * ((x * x * (3072 - 2 * x)) >> 15)) >> 15));
        }
        let share = 1.0 - (((sum >> 3) * (sum >> 3)) >> 6) as f64 / f64::from(1 << 24);
        let play = |pool: &mut Servos| pool.play(DOOR, Noise::candle(300, 0, 65_535), NOW);
        let value = (65_535.0 * share).round() as u16;
        assert_means(play, 10, "07 42 e807 02 ac02 0000 ffff", (ms, value));
    }
}

#[test]
fn noise_has_the_page_s_value() {
    let (_, pool) = follower(&record(10, "07 42 e807 02 ac02 0000 ffff"));
    assert_eq!(pool.value(DOOR), Some(53_423));
}

#[test]
fn a_bad_value_stops_only_its_own_channel() {
    let (mut node, _) = board(NodeConfig::new(NodeId::new(2)));
    let mut relays = Pool::<bool, 2>::new();
    relays.insert(DOOR, false).unwrap();
    relays.insert(Channel::new(8), false).unwrap();
    let states = packet("83 07 07 02  83 08 07 01");
    assert_eq!(node.receive(&mut relays, &states, NOW), Ok(()));
    assert!(relays.values().map(|(_, on)| on).eq([false, true]));
}

#[test]
fn neighbours_share_a_record_and_a_repeat_says_when_each_changed() {
    let (mut node, mut pool) = board(NodeConfig::new(NodeId::new(1)));
    for (channel, value) in [(DOOR, 1500), (Channel::new(8), 2000)] {
        node.own(&mut pool, channel, NOW).unwrap();
        pool.set(channel, value, NOW).unwrap();
    }
    let sent: Vec<Vec<u8>> = (0..500)
        .filter_map(|ms| Some(transmit(&mut node, &mut pool, NOW.plus_millis(ms))?.split_off(8)))
        .collect();
    assert_eq!(sent[0], hex("02  87 07 22 02 dc05 d007"));
    assert!(sent.contains(&hex("02  01 00  10")), "a greeting");
    assert!(sent.contains(&hex("02  02 00 02  88 07 22 02 01 dc05 d007")));
}

#[test]
fn an_object_and_a_claim() {
    let (mut node, _) = board(NodeConfig::new(NodeId::new(2)));
    let mut objects = Objects::<1>::new();
    objects.insert(DOOR).unwrap();
    let aiming = packet("ba 07 10 04 03 61696d b401 1d");
    node.receive(&mut objects, &aiming, NOW).unwrap();
    assert_eq!(objects.state(DOOR), Message::new("aim", &[90, -15]).ok());

    node.take_over(&mut objects, DOOR, NOW).unwrap();
    let mut buffer = [0; MAX_PACKET_BYTES];
    let sent = node.poll_transmit(&mut objects, &mut buffer, NOW).unwrap();
    assert_eq!(sent[9..], hex("ba 07 10 06 03 61696d b401 1d"));
}

#[test]
fn a_later_release_s_motion_is_reported_and_its_neighbour_is_followed() {
    let (mut node, pool) = follower("e2 0102  a5 07 02 07 0102  84 08 02 dc05");
    assert_eq!(node.owner(DOOR), Some(NodeId::new(1)));
    assert_eq!(pool.state(DOOR), Some(State::AtRest));
    assert_eq!(pool.value(Channel::new(8)), Some(1500));
    assert!(
        std::iter::from_fn(|| node.poll_event()).any(|event| matches!(
            event,
            NodeEvent::CannotFollow {
                channel: DOOR,
                reason: Obstacle::Unsupported,
                ..
            }
        ))
    );
}

/// The standard library's own SipHash-2-4.
#[allow(deprecated)]
fn tag(signed: &[u8]) -> [u8; 8] {
    use std::hash::{Hasher, SipHasher};
    let key = u128::from_le_bytes(KEY);
    let mut hasher = SipHasher::new_with_keys(key as u64, (key >> 64) as u64);
    hasher.write(signed);
    hasher.finish().to_le_bytes()
}

#[test]
fn the_tag_is_siphash_of_all_before_it() {
    let sent = first_packet(NodeConfig::new(NodeId::new(1)).key(KEY), |_| ());
    let (signed, given) = sent.split_last_chunk().unwrap();
    assert_eq!(
        (signed[0], &signed[9..]),
        (0x30, &hex("84 07 02 e803  01000000")[..])
    );
    assert_eq!(*given, tag(signed));

    let listener = NodeConfig::new(NodeId::new(2))
        .key(KEY)
        .link(microtween::sync::Link::ListenOnly);
    let (mut node, mut pool) = board(listener);
    let mut sealed = hex("30 0100 cdab e80300 01  84 07 02 dc05  01000000");
    sealed.extend(hex("0f83178902ededa4"));
    for bit in 0..8 * sealed.len() {
        let mut altered = sealed.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(node.receive(&mut pool, &altered, NOW).is_err());
    }
    assert_eq!(pool.value(DOOR), Some(1000));
    assert_eq!(node.receive(&mut pool, &sealed, NOW), Ok(()));
    assert_eq!(pool.value(DOOR), Some(1500));
    assert_eq!(
        node.receive(&mut pool, &sealed, NOW),
        Err(Refusal::Replayed)
    );
}
