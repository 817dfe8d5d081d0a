//! Frames, and a byte stream's way back to them.

use fastrand::Rng;
use microtween::wire::{self, Deframer, FrameError, MAX_FRAME_BYTES};

use crate::{framing, hex};

const FADE: &str = "20 0100 cdab e80300 01 99 07 02 05 dc0b e803 d007";

fn frame(packet: &[u8]) -> Vec<u8> {
    (wire::frame(packet, &mut [0; MAX_FRAME_BYTES]).unwrap()).to_vec()
}

fn deframe(stream: &[u8]) -> Vec<Result<Vec<u8>, FrameError>> {
    let mut deframer = Deframer::new();
    let push = |&byte| Some(deframer.push(byte)?.map(<[u8]>::to_vec));
    let found: Vec<_> = stream.iter().filter_map(push).collect();
    let refused = found.iter().filter(|frame| frame.is_err()).count();
    assert_eq!(deframer.bad_frames() as usize, refused);
    found
}

/// With none, some or many zeros.
fn any_bytes(rng: &mut Rng, length: usize) -> Vec<u8> {
    let range = [1..=255, 0..=255, 0..=2][rng.usize(..3)].clone();
    (0..length).map(|_| rng.u8(range.clone())).collect()
}

#[test]
fn the_checksum_is_crc_32c() {
    assert_eq!(
        frame(b"123456789"),
        hex("00 0e 313233343536373839 839206e3 00")
    );
}

#[test]
fn the_example_on_the_page_has_its_frame() {
    let expected = "00 03 20 01 05 cd ab e8 03 10 01 99 07 02 05 dc 0b e8 03 d0 07 c8 2b c7 5b 00";
    assert!(include_str!("../../docs/wire-format.md").contains(expected));
    assert_eq!(frame(&hex(FADE)), hex(expected));
}

#[test]
fn a_packet_of_any_length_grows_by_seven_bytes_and_comes_back() {
    let mut rng = Rng::with_seed(1);
    for length in (1..=250).cycle().take(2500) {
        let packet = any_bytes(&mut rng, length);
        let frame = frame(&packet);
        assert_eq!(
            (frame.len(), &frame),
            (length + 7, &framing::frame(&packet))
        );
        assert_eq!(deframe(&frame), [Ok(packet)]);
    }
}

#[test]
fn a_full_piece_may_end_in_an_empty_one_as_some_cobs_encoders_write_it() {
    let mut stream = frame(&[1; 250]);
    assert_eq!(stream[1], 0xff);
    stream.insert(256, 0x01);
    assert_eq!(deframe(&stream), [Ok(vec![1; 250])]);
}

#[test]
fn frames_may_share_a_delimiter_or_have_many() {
    let frame = frame(&hex(FADE));
    let stream = [&frame[1..], &frame[1..], &[0; 9], &frame].concat();
    assert_eq!(deframe(&stream), vec![Ok(hex(FADE)); 3]);
}

#[test]
fn the_next_frame_is_found_after_any_garbage() {
    let (mut rng, frame) = (Rng::with_seed(2), frame(&hex(FADE)));
    let noise = (0..700)
        .chain([70_000])
        .map(|length| any_bytes(&mut rng, length));
    let cut_frames = (0..frame.len() - 1).map(|length| frame[..length].to_vec());
    for garbage in noise.chain(cut_frames) {
        let mut found = deframe(&[&garbage[..], &frame].concat());
        assert_eq!(found.pop(), Some(Ok(hex(FADE))));
        assert!(found.iter().all(Result::is_err));
    }
}

#[test]
fn a_frame_with_any_byte_changed_lost_or_added_is_refused() {
    let frame = frame(&hex(FADE));
    let assert_refused = |spoilt: Vec<u8>| {
        let found = deframe(&spoilt);
        assert!(
            !found.is_empty() && found.iter().all(Result::is_err),
            "{spoilt:02x?}"
        );
    };
    for at in 1..frame.len() - 1 {
        assert_refused([&frame[..at], &frame[at + 1..]].concat());
        for byte in 1..=255 {
            assert_refused([&frame[..at], &[frame[at] ^ byte], &frame[at + 1..]].concat());
            assert_refused([&frame[..at], &[byte], &frame[at..]].concat());
        }
    }
}

#[test]
fn a_frame_with_any_two_bits_flipped_is_refused() {
    let frame = frame(&hex(FADE));
    for (first, second) in (0..8 * frame.len()).flat_map(|n| (0..n).map(move |m| (m, n))) {
        let mut spoilt = frame.clone();
        spoilt[first / 8] ^= 1 << (first % 8);
        spoilt[second / 8] ^= 1 << (second % 8);
        assert!(deframe(&spoilt).iter().all(Result::is_err), "{spoilt:02x?}");
    }
}

#[test]
fn each_fault_of_a_frame_is_named() {
    let faults = [
        (framing::frame(&[]), FrameError::TooShort),
        (
            hex("00 0f 313233343536373839 839206e3 00"),
            FrameError::TooShort,
        ),
        (
            hex("00 0e 313233343536373839 839206e4 00"),
            FrameError::Checksum,
        ),
        (framing::frame(&[0; 251]), FrameError::TooLong),
    ];
    for (stream, fault) in faults {
        assert_eq!(deframe(&stream), [Err(fault)]);
    }
    assert_eq!(wire::frame(&[], &mut [0; 300]), Err(FrameError::TooShort));
    assert_eq!(
        wire::frame(&[1; 251], &mut [0; 300]),
        Err(FrameError::TooLong)
    );
    assert_eq!(
        wire::frame(&[1; 9], &mut [0; 15]),
        Err(FrameError::BufferTooSmall)
    );
}

#[test]
fn a_stream_of_frames_and_noise_reads_as_the_page_says() {
    let mut rng = Rng::with_seed(3);
    let mut stream = Vec::new();
    for length in (1..=250).cycle().take(1000) {
        stream.extend(frame(&any_bytes(&mut rng, length)));
        let at = rng.usize(..stream.len());
        stream[at] = rng.u8(..);
    }
    let found: Vec<_> = deframe(&stream).into_iter().map(Result::ok).collect();
    assert_eq!(found, framing::deframe(&stream));
    assert!(found.iter().flatten().count() > 300);
}
