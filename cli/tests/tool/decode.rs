use microtween::wire::{self, MAX_FRAME_BYTES};

use crate::run::{assert_refused, printed, text, tool, with_input};

/// Node 1 says that channel 7 rests at 1500.
const PACKET: [u8; 14] = [0x20, 1, 0, 0xcd, 0xab, 0xe8, 3, 0, 1, 0x84, 7, 2, 0xdc, 5];

fn framed() -> Vec<u8> {
    wire::frame(&PACKET, &mut [0; MAX_FRAME_BYTES])
        .unwrap()
        .to_vec()
}

#[track_caller]
fn decode(input: impl AsRef<[u8]>) -> String {
    let output = with_input(&mut tool("decode"), input.as_ref());
    assert!(
        output.status.success(),
        "{}\n{output:?}",
        String::from_utf8_lossy(input.as_ref())
    );
    text(&output.stdout)
}

fn each(bytes: &[u8], spell: impl Fn(u8) -> String) -> String {
    bytes.iter().copied().map(spell).collect()
}

fn rows(bytes: &[u8], spell: impl Fn(usize, &[u8]) -> String) -> String {
    (bytes.chunks(16).enumerate())
        .map(|(row, bytes)| spell(16 * row, bytes) + "\n")
        .collect()
}

fn spaced(bytes: &[u8]) -> String {
    each(bytes, |byte| format!("{byte:02x} "))
}

#[test]
fn each_field_stands_beside_its_bytes() {
    let lines = printed(&mut tool(
        "decode --hex 20 01 00 cd ab e8 03 00 01 84 07 02 dc 05",
    ));
    let lines: Vec<String> = lines
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    for line in [
        "01 00 sender: 1",
        "e8 03 00 time: 1000 ms",
        "07 channel: 7",
        "dc 05 value: 1500",
        "packets: 1, faults: 0",
    ] {
        assert!(lines.contains(&line.to_owned()), "{line} in {lines:?}");
    }
}

#[test]
fn a_capture_reads_the_same_however_it_was_printed() {
    let bytes = framed().repeat(2);
    let expected = decode(&bytes);
    assert!(
        expected.contains("framed at byte 22") && expected.ends_with("packets: 2, faults: 0\n")
    );
    let letters = |bytes: &[u8]| {
        each(bytes, |byte| {
            char::from(if byte.is_ascii_graphic() { byte } else { b'.' }).into()
        })
    };
    let words = |bytes: &[u8], first: usize| -> String {
        bytes
            .chunks(2)
            .map(|pair| format!("{:02x}{:02x} ", pair[first], pair[1 - first]))
            .collect()
    };
    let captures = [
        spaced(&bytes),
        each(&bytes, |byte| format!("{byte:02X}")),
        each(&bytes, |byte| format!("{byte:X} ")),
        each(&bytes, |byte| format!("{byte:02x}:")),
        each(&bytes, |byte| format!("\\x{byte:02x}")),
        each(&bytes, |byte| format!("{byte:02X}h\r\n")),
        each(&bytes, |byte| format!("uart-1: {byte:02X}\n")),
        format!("{bytes:#04x?}"),
        format!("\0{}", spaced(&bytes)),
        rows(&bytes, |_, row| {
            format!("\x1b[0;32mI (312) uart: {}\x1b[0m", spaced(row))
        }),
        format!("INFO  rx {bytes:02x?}"),
        format!(
            "uint8_t rx[] = {{ {} }}; // two frames",
            each(&bytes, |byte| format!("0x{byte:02X}, "))
        ),
        rows(&bytes, |_, row| format!("12:00:01.250 -> {}", spaced(row))),
        rows(&bytes, |_, row| {
            format!("[2025-03-01 12:00:01] RX {}", spaced(row))
        }),
        rows(&bytes, |at, row| {
            format!("{at:08x}: {:40} {}", words(row, 0), letters(row))
        }),
        rows(&bytes, |at, row| {
            format!("{at:08x}  {:49} |{}|", spaced(row), letters(row))
        }),
        rows(&bytes, |at, row| {
            format!("{at:04x}   {:49} {}", spaced(row), letters(row))
        }),
        rows(&bytes, |at, row| format!("{at:07x} {}", words(row, 1))) + "000002a\n",
        "Time [s],Value,Parity Error,Framing Error\n".to_owned()
            + &each(&bytes, |byte| format!("0.0125,0x{byte:02X},,\n")),
        "name;type;start_time;data\n".to_owned()
            + &each(&bytes, |byte| {
                format!("\"Async Serial\";\"data\";0,01;0x{byte:02X}\n")
            }),
    ];
    for capture in &captures {
        assert_eq!(decode(capture), expected, "{capture}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{}", captures[0])
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(decode(utf16), expected);
}

#[test]
fn two_wires_in_one_export_are_kept_apart() {
    let rows = each(&framed(), |byte| {
        format!("TX,0x{byte:02x}\nRX,0x{byte:02x}\n")
    });
    assert!(decode(format!("name,data\n{rows}")).ends_with("packets: 2, faults: 0\n"));
}

#[test]
fn a_damaged_frame_is_shown_and_the_next_is_found() {
    let mut bytes = framed().repeat(2);
    bytes[6] ^= 0x10;
    let lines = decode(bytes);
    assert!(
        lines.starts_with("bytes 1 to 19: the frame's checksum does not match"),
        "{lines}"
    );
    assert!(
        lines.contains("value: 1500") && lines.ends_with("packets: 1, faults: 1\n"),
        "{lines}"
    );
}

#[test]
fn packets_with_no_frames_are_taken_a_line_each() {
    let lines = decode(format!("{}\n{}\n", spaced(&PACKET), spaced(&PACKET[..13])));
    assert!(
        lines.contains("FAULT: the packet ends in the middle of a field"),
        "{lines}"
    );
    assert!(lines.ends_with("packets: 1, faults: 1\n"), "{lines}");
}

#[test]
fn a_raw_frame_is_found_among_log_text() {
    let lines = decode(["booting\n".repeat(100).into_bytes(), framed()].concat());
    assert!(
        lines.contains("framed at byte 801") && lines.ends_with("packets: 1, faults: 1\n"),
        "{lines}"
    );
}

#[test]
fn a_line_that_is_not_hex_is_reported() {
    let output = with_input(
        &mut tool("decode"),
        format!("booting\n{}", spaced(&framed())).as_bytes(),
    );
    assert!(text(&output.stdout).ends_with("packets: 1, faults: 0\n"));
    assert!(text(&output.stderr).contains("line 1, \"booting\""));
}

#[test]
fn a_capture_with_no_packet_fails() {
    assert_refused(
        &with_input(&mut tool("decode"), &[0x80, 0xf8, 0, 0x80, 0x78, 1]),
        "baud rate",
    );
}
