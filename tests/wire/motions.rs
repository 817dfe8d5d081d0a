//! Curves, timings and the motions that are not tweens.

use crate::{read, record};

/// The fields between the type and the values of a `u8` tween.
fn timing(bytes: &str) -> String {
    let fields = read(&record(9, &format!("07 00 {bytes} 0a c8")));
    let fields = fields
        .strip_prefix("channel = 7; type = u8; curve = ")
        .unwrap();
    fields.strip_suffix("; from = 10; to = 200").unwrap().into()
}

/// The fields of a `u8` motion, from its name on.
fn motion(bytes: &str) -> String {
    let fields = read(&record(10, &format!("07 00 {bytes}")));
    fields
        .strip_prefix("channel = 7; type = u8; motion = ")
        .unwrap()
        .into()
}

#[test]
fn a_standard_curve_is_three_times_its_style_plus_its_direction() {
    let styles = "linear sine back quad quart quint bounce elastic exponential circular cubic";
    let names = (styles.split(' '))
        .flat_map(|style| ["in", "out", "in-out"].map(|way| format!("{style}-{way}")));
    for (code, name) in names.enumerate().skip(1) {
        assert_eq!(
            timing(&format!("{code:02x} 64")),
            name + "; duration = 100 ms"
        );
    }
}

#[test]
fn every_other_curve_has_its_code_and_its_parameters() {
    for (bytes, name) in [
        ("00", "linear"),
        ("21", "smoothstep"),
        ("22", "smootherstep"),
        (
            "23 a06a df5d 8032 80fa01",
            "cubic-bezier(0.68, -0.6, 0.32, 1.6)",
        ),
        ("24 04", "steps(4, jump-start)"),
        ("25 904e", "steps(10000, jump-end)"),
        ("26 02", "steps(2, jump-none)"),
        ("27 01", "steps(1, jump-both)"),
        ("28 00", "back-in(0)"),
        ("29 a0cb9801", "back-out(2.5)"),
        ("2a 8087a70e", "back-in-out(30)"),
        ("2b d08603", "elastic-in(0.05)"),
        ("2c e0a712", "elastic-out(0.3)"),
        ("2d 8092f401", "elastic-in-out(4)"),
        ("2e 01", "bounce-in(0.000001)"),
        ("2f d08603", "bounce-out(0.05)"),
        ("30 c0843d", "bounce-in-out(1)"),
    ] {
        assert_eq!(
            timing(&format!("{bytes} 64")),
            format!("{name}; duration = 100 ms")
        );
    }
}

#[test]
fn a_timing_s_flags_share_the_curve_s_byte() {
    #[rustfmt::skip]
    let timings = [
        ("80 ffffffff0f", "linear, reverses; duration = 4294967295 ms"),
        ("40 00 fa01 01", "linear; duration = 0 ms; delay = 250 ms; cycles = 1"),
        ("40 64 00 808004", "linear; duration = 100 ms; delay = 0 ms; cycles = 65536"),
        ("e5 04 64 00 00", "steps(4, jump-end), reverses; duration = 100 ms; delay = 0 ms; cycles = forever"),
    ];
    for (bytes, expected) in timings {
        assert_eq!(timing(bytes), expected);
    }
}

#[test]
fn every_motion_has_its_number_and_its_fields() {
    #[rustfmt::skip]
    let motions = [
        ("00 09 e807 ac02 0a c8",
            "homing; curve = quad-in; duration = 1000 ms; target = 300; from = 10; to = 200"),
        ("01 0c 03 6d5061 0a c8", "flicker; style = full at m; pattern = mPa; dark = 10; full = 200"),
        ("01 39 81 0a c8",
            "flicker; style = full at z, smoothed; pattern = mmnmmommommnonmmonqnmmo; dark = 10; full = 200"),
        ("01 c1 02 ee05 01 62 0a c8",
            "flicker; style = full at b, once; letters = 2; period = 750 ms; pattern = b; dark = 10; full = 200"),
        ("02 ffffffff0f 0a c8", "noise; seed = 4294967295; dim = 10; bright = 200"),
        ("03 ffff03 0a", "track; track = 65535; from = 10"),
        ("04 80e08bb459 80c8d007 c701 ac02 e807",
            "glide; start = 12000000000; velocity = 8000000; goal = -100; speed limit = 300; \
             acceleration limit = 1000"),
        ("05 05 e807 8080808004 0a c8",
            "pulse; curve = sine-in-out; period = 1000 ms; phase = 1073741824; rest = 10; peak = 200"),
        ("06 00 02 01 0a c8",
            "last pulse; curve = linear; period = 2 ms; phase = 1; rest = 10; peak = 200"),
    ];
    for (bytes, expected) in motions {
        assert_eq!(motion(bytes), expected);
    }
}

#[test]
fn the_numbered_patterns_are_those_on_the_page() {
    let page = include_str!("../../docs/wire-format.md");
    for byte in 0x80..=0x8d {
        let (_, row) = page.split_once(&format!("\n| `{byte:x}` | `")).unwrap();
        let (letters, _) = row.split_once('`').unwrap();
        let fields = motion(&format!("01 0c {byte:x} 00 ff")).replace("pattern = 2", "pattern = ");
        assert!(
            fields.contains(&format!("pattern = {letters};")),
            "{fields}"
        );
    }
}
