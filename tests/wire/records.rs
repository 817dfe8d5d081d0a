//! The header, the seal and every kind of record.

use crate::{fields, hex, packet, read, record, rewritten};

#[test]
fn the_header_takes_nine_bytes() {
    assert_eq!(
        fields(&hex("2e 0201 cdab 563412 fe")).join("; "),
        "format = version 1, group 14; sender = 258; boot = 0xabcd; time = 1193046 ms; revision = 254"
    );
}

#[test]
fn a_group_from_15_takes_one_more() {
    for group in [15, 255] {
        let bytes = hex(&format!("2f {group:02x} 0100 cdab e80300 09"));
        assert_eq!(
            fields(&bytes)[0],
            format!("format = version 1, group {group}")
        );
    }
}

#[test]
fn the_seal_is_the_last_twelve_bytes() {
    let fields = fields(&hex("30 0100 cdab e80300 09 70 04030201 1122334455667788"));
    assert_eq!(fields[0], "format = version 1, group 0, authenticated");
    assert_eq!(
        fields[5..],
        [
            "record = leave, 0 bytes",
            "counter = 16909060",
            "tag = 1122334455667788"
        ]
    );
}

#[test]
fn every_kind_of_record_has_its_number_and_its_fields() {
    #[rustfmt::skip]
    let records = [
        ("01 02", "digest", "revision high = 2"),
        ("03 02 ac02", "digest", "revision high = 2; since back = 300"),
        ("04 02 ac02 05", "digest", "revision high = 2; since back = 300; until back = 5"),
        ("10", "want", ""),
        ("14 0201 ac02", "want", "node = 258; since = 300"),
        ("26 0201 cd 000201", "echo", "node = 258; boot = 0xcd; lag = 66048/256 ms"),
        ("36 010203040506", "challenge", "nonce = 010203040506"),
        ("38 010203040506 0201", "challenge", "nonce = 010203040506; node = 258"),
        ("46 010203040506", "answer", "nonce = 010203040506"),
        ("59 ac02 0201 04 6f70656e", "request", "channel = 300; number = 258; name = open"),
        ("65 07 03 14 9cff", "sample", "channel = 7; type = i16; age = 20 ms; value = -100"),
        ("70", "leave", ""),
        ("84 07 02 dc05", "rest", "channel = 7; type = u16; value = 1500"),
        ("96 07 00 00 64 0a c8", "tween",
            "channel = 7; type = u8; curve = linear; duration = 100 ms; from = 10; to = 200"),
        ("a5 07 00 03 02 0a", "motion", "channel = 7; type = u8; motion = track; track = 2; from = 10"),
        ("b9 07 00 03 61696d b401 1d", "object",
            "channel = 7; flags = 0x00; name = aim; parameter = 90; parameter = -15"),
        ("c2 07 00", "withheld", "channel = 7; flags = 0x00"),
        ("d3 07 10 04", "disowned", "channel = 7; flags = 0x10; claim = owned, term 2"),
    ];
    for (bytes, name, expected) in records {
        assert!(
            fields(&packet(bytes))[5].starts_with(&format!("record = {name},")),
            "{bytes}"
        );
        assert_eq!(read(bytes), expected);
    }
}

#[test]
fn the_optional_fields_of_a_state_come_in_order() {
    assert_eq!(
        read("02 00 05  9f 10 07 f0 02 03 07 fa01 818004 00 64 01 02 03 04"),
        "revision high = 0; since back = 5; channel = 7; type = u8; count = 2; back = 3; \
         claim = nobody's, term 3; position = 250 ms; pace = paused, speed 32768/65536; \
         curve = linear; duration = 100 ms; from = 1; to = 2; from = 3; to = 4"
    );
}

#[test]
fn a_pause_at_normal_speed_takes_one_byte() {
    assert!(read("97 07 80 01 00 64 0a c8").contains("pace = paused, speed 65536/65536"));
}

#[test]
fn a_length_from_15_takes_its_own_byte() {
    for (count, start) in [(11, "8e"), (12, "8f 0f")] {
        let bytes = format!("{start} 00 20 {count:02x} {}", "2a".repeat(count));
        assert_eq!(read(&bytes).matches("value = 42").count(), count);
    }
}

#[test]
fn longer_forms_are_read_and_written_in_the_shortest() {
    assert_eq!(rewritten(&hex("2f 00 0100 cdab e80300 09")), packet(""));
    for (long, short) in [
        ("7f 00", "70"),
        ("03 01 00 00", "01 01"),
        ("84 07 20 01 2a", "83 07 00 2a"),
        ("98 07 c0 00 00 00 64 0a c8", "96 07 00 00 64 0a c8"),
        ("98 07 00 40 64 00 01 0a c8", "96 07 00 00 64 0a c8"),
        (
            "aa 07 00 01 8c 01 64 01 6d 00 ff",
            "a7 07 00 01 0c 80 00 ff",
        ),
    ] {
        assert_eq!(rewritten(&packet(long)), packet(short));
    }
}

#[test]
fn what_a_later_release_may_add_is_passed_over() {
    for later in [
        record(14, "ff 00 ff"),
        record(15, &"ff".repeat(200)),
        record(10, "03 00 07 ff 00 ff"),
        record(10, "03 00 ff"),
        record(8, "03 0f ffff03 02 ffff"),
    ] {
        let fields = read(&format!("{later} 83 07 00 2a"));
        assert!(
            fields.ends_with("; channel = 7; type = u8; value = 42"),
            "{fields}"
        );
    }
}
