//! Every limit: the last packet within it is taken, and the first past it is refused.

use microtween::wire::{Packet, PacketError};

use crate::{hex, packet, record};

fn fault(records: &str) -> Option<PacketError> {
    Packet::parse(&packet(records)).err()
}

/// Each row has a kind, a body with a `_` in it, what may stand there and what may not.
fn assert_limits(error: PacketError, rows: &[(u8, &str, &str, &str)]) {
    for &(kind, body, within, past) in rows {
        let [within, past] = [within, past].map(|part| record(kind, &body.replace('_', part)));
        assert_eq!(fault(&within), None, "{within}");
        assert_eq!(fault(&past), Some(error), "{past}");
    }
}

#[test]
fn another_version_is_refused_on_its_first_byte() {
    for version in [0, 2, 3, 4, 5, 6, 7] {
        assert_eq!(
            Packet::parse(&[version << 5]),
            Err(PacketError::Version(version))
        );
    }
}

#[test]
fn a_packet_has_at_most_250_bytes() {
    assert_limits(
        PacketError::TooLong,
        &[(14, "_", &"00".repeat(239), &"00".repeat(240))],
    );
}

#[test]
fn a_packet_that_ends_anywhere_but_between_records_is_refused() {
    let whole = packet("99 07 02 05 dc0b e803 d007");
    for length in (0..whole.len()).filter(|&length| length != 9) {
        assert_eq!(Packet::parse(&whole[..length]), Err(PacketError::Truncated));
    }
    let short_seal = hex("30 0100 cdab e80300 09 04030201 11223344556677");
    assert_eq!(Packet::parse(&short_seal), Err(PacketError::Truncated));
}

#[test]
fn fields_fill_their_record_exactly() {
    assert_limits(PacketError::Truncated, &[(8, "07 02 _", "dc05", "dc")]);
    assert_limits(
        PacketError::Overlong,
        &[(8, "07 02 _", "dc05", "dc0500"), (7, "_", "", "00")],
    );
}

#[test]
fn numbers_keep_to_their_ranges_and_their_shortest_forms() {
    assert_limits(
        PacketError::Number,
        &[
            (8, "_ 00 2a", "07", "8700"),
            (8, "_ 00 2a", "ffff03", "808004"),
            (1, "0100 _", "ffffffffffffffff7f", "80808080808080808001"),
            (8, "07 _ 2a", "07", "09"),
            (8, "07 0f _ 01 2a", "10", "0f"),
            (8, "07 _ 2a", "00", "40 01"),
            (6, "07 _ 00 2a", "00", "10"),
            (12, "07 _", "00", "01"),
            (12, "07 _", "10 00", "20 01"),
            (12, "07 10 _", "ffffffff1f", "8080808020"),
            (8, "07 20 _", "01 2a", "00"),
            (8, "07 2f 10 00 _", "7f", "80"),
            (8, "_ 20 02 2a 2a", "feff03", "ffff03"),
            (
                9,
                "07 40 _ 00 64 0a c8",
                "ffffffffffffff01",
                "8080808080808002",
            ),
            (9, "07 00 00 _ 0a c8", "ffffffff0f", "8080808010"),
            (9, "07 00 40 64 00 _ 0a c8", "808004", "818004"),
            (11, "07 00 00 _", "ffffffff0f", "8080808010"),
        ],
    );
}

#[test]
fn a_motion_must_make_sense() {
    let letters = |count: usize| format!("{count:02x}{}", "61".repeat(count));
    assert_limits(
        PacketError::Motion,
        &[
            (9, "07 80 _ 00 64 0a c8", "80808010", "82808010"),
            (9, "07 00 _ 64 0a c8", "30 00", "31 00"),
            (9, "07 00 23 _ 00 00 00 64 0a c8", "a09c01", "a29c01"),
            (9, "07 00 23 00 00 _ 00 64 0a c8", "00", "01"),
            (9, "07 00 23 00 _ 00 00 64 0a c8", "cff707", "d2f707"),
            (9, "07 00 25 _ 64 0a c8", "904e", "914e"),
            (9, "07 00 25 _ 64 0a c8", "01", "00"),
            (9, "07 00 26 _ 64 0a c8", "02", "01"),
            (9, "07 00 28 _ 64 0a c8", "8087a70e", "8187a70e"),
            (9, "07 00 2b _ 64 0a c8", "d08603", "cf8603"),
            (9, "07 00 2b _ 64 0a c8", "8092f401", "8192f401"),
            (9, "07 00 2e _ 64 0a c8", "c0843d", "c1843d"),
            (10, "07 00 01 _ 80 00 ff", "01", "00"),
            (10, "07 00 01 _ 80 00 ff", "19", "1a"),
            (10, "07 00 01 8c _ 80 00 ff", "05 05", "06 05"),
            (10, "07 00 01 8c _ 80 00 ff", "01 05", "00 05"),
            (10, "07 00 01 0c _ 00 ff", "8d", "8e"),
            (10, "07 00 01 0c _ 00 ff", &letters(1), &letters(0)),
            (10, "07 00 01 0c _ 00 ff", &letters(64), &letters(65)),
            (10, "07 00 01 0c 02 _ 00 ff", "5061", "5050"),
            (10, "07 00 01 0c 02 _ 00 ff", "4161", "3261"),
            (10, "07 00 04 00 00 00 _", "01 01", "00 01"),
            (10, "07 00 04 00 00 00 _", "01 01", "01 00"),
            (10, "07 00 05 00 _ 00 0a c8", "02", "01"),
            (10, "07 00 05 _ 02 00 0a c8", "00", "80"),
        ],
    );
}

#[test]
fn a_message_has_16_bytes_of_utf_8_and_four_parameters() {
    let name = |count: usize| format!("{count:02x}{}", "61".repeat(count));
    assert_limits(
        PacketError::Message,
        &[
            (11, "07 00 _", &name(16), &name(17)),
            (11, "07 00 02 _", "c3a9", "c328"),
            (5, "07 0100 00 _", "01020304", "0102030405"),
        ],
    );
}

#[test]
fn revisions_must_add_up() {
    assert_limits(
        PacketError::Revisions,
        &[
            (0, "_", "ffffffffffffff1f", "8080808080808020"),
            (0, "00 _", "09", "0a"),
            (0, "00 05 _", "05", "06"),
        ],
    );
    // Two channels, in a packet that covers from 4 to 2 revisions back.
    for back in 0..8 {
        let fault = fault(&format!("03 00 05 02  86 07 20 02 {back:02x} 2a 2a"));
        assert_eq!(
            fault,
            (!(3..=4).contains(&back)).then_some(PacketError::Revisions)
        );
    }
    assert_eq!(fault("70 01 00"), Some(PacketError::Revisions));
}

#[test]
fn a_packet_has_at_most_127_states() {
    let run = record(8, &format!("00 20 7f {}", "2a".repeat(127)));
    assert_eq!(fault(&run), None);
    assert_eq!(
        fault(&format!("{run} c2 7f 00")),
        Some(PacketError::Revisions)
    );
}
