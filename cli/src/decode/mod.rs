//! `microtween decode`: captured bytes, field by field.

mod capture;

use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use microtween::wire::{self, Deframer, Packet, PacketError};

use crate::{complain, hex, text};
use capture::Capture;

/// How many bytes fit beside a field's name.
const BYTES_A_LINE: usize = 8;

#[derive(Debug, Args)]
pub struct Arguments {
    /// A capture: raw bytes, hex, a hex dump or a logic analyser's CSV [default: standard input]
    file: Option<PathBuf>,
    /// The bytes themselves, in place of a file
    #[arg(long, value_name = "BYTES", num_args = 1.., conflicts_with = "file")]
    hex: Vec<String>,
    /// Take each line as one packet with no frame, as on UDP or a radio, even if it is damaged
    #[arg(long)]
    packets: bool,
}

impl Arguments {
    fn input(&self) -> Result<Vec<u8>> {
        match &self.file {
            _ if !self.hex.is_empty() => Ok(self.hex.join(" ").into_bytes()),
            Some(path) if path.as_os_str() != "-" => {
                std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
            }
            None if io::stdin().is_terminal() => {
                bail!("give a file or --hex, or pipe a capture in")
            }
            _ => {
                let mut bytes: Vec<u8> = Vec::new();
                io::stdin()
                    .read_to_end(&mut bytes)
                    .context("cannot read standard input")?;
                Ok(bytes)
            }
        }
    }
}

#[derive(Debug, Default)]
struct Tally {
    packets: usize,
    faults: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let input: Vec<u8> = arguments.input()?;
    let Capture { mut runs, skipped } = match text::decode(&input).filter(|_| !has_frame(&input)) {
        Some(text) => capture::read(&text),
        None => Capture {
            runs: vec![input],
            skipped: Vec::new(),
        },
    };
    let unread: Option<String> = skipped.first().map(|(line, word)| {
        let word: String = word.chars().take(24).collect();
        format!("on line {line}, {word:?} is not hex")
    });
    runs.retain(|run| !run.is_empty());
    if runs.is_empty() {
        bail!(
            "no bytes to decode: {}",
            unread.as_deref().unwrap_or("the input has none")
        );
    }

    let stream: Vec<u8> = runs.concat();
    let is_packet = |bytes: &Vec<u8>| -> bool { Packet::parse(bytes).is_ok() };
    let mut out: io::BufWriter<io::StdoutLock<'_>> = io::BufWriter::new(io::stdout().lock());
    let mut tally: Tally = Tally::default();
    if arguments.packets || !has_frame(&stream) && runs.iter().any(is_packet) {
        let wrapped: bool = !arguments.packets && !runs.iter().all(is_packet) && is_packet(&stream);
        for packet in if wrapped { vec![stream] } else { runs } {
            explain(&packet, "", &mut tally, &mut out)?;
        }
    } else if !has_frame(&stream) && is_packet(&stream) {
        explain(&stream, "", &mut tally, &mut out)?;
    } else {
        deframe(&stream, &mut tally, &mut out)?;
    }
    writeln!(out, "packets: {}, faults: {}", tally.packets, tally.faults)?;
    out.flush()?;
    ensure!(
        tally.packets > 0,
        "no sound packet: {}",
        unread
            .as_deref()
            .unwrap_or("check the baud rate, and that numbers are in hex")
    );
    if let Some(unread) = unread {
        complain(&format!(
            "warning: lines skipped: {} ({unread})",
            skipped.len()
        ));
    }
    Ok(())
}

fn has_frame(stream: &[u8]) -> bool {
    let mut deframer: Deframer = Deframer::new();
    stream
        .iter()
        .chain(&[0])
        .any(|&byte| matches!(deframer.push(byte), Some(Ok(_))))
}

fn deframe(stream: &[u8], tally: &mut Tally, out: &mut impl Write) -> io::Result<()> {
    let mut deframer: Deframer = Deframer::new();
    let mut start: usize = 0;
    // The capture may stop just short of its last delimiter.
    for (offset, &byte) in stream.iter().chain(&[0]).enumerate() {
        match deframer.push(byte) {
            None => {}
            Some(Ok(packet)) => explain(packet, &format!(", framed at byte {start}"), tally, out)?,
            Some(Err(error)) => {
                tally.faults += 1;
                let bytes: &[u8] = &stream[start..offset];
                let more: &str = if bytes.len() > 24 { " …" } else { "" };
                writeln!(out, "bytes {start} to {}: {error}", offset - 1)?;
                writeln!(
                    out,
                    "  {}{more}\n",
                    hex::show(&bytes[..bytes.len().min(24)])
                )?;
            }
        }
        if byte == 0 {
            start = offset + 1;
        }
    }
    Ok(())
}

fn explain(packet: &[u8], place: &str, tally: &mut Tally, out: &mut impl Write) -> io::Result<()> {
    let mut lines: Vec<String> = Vec::new();
    let mut explained: usize = 0;
    let mut row = |bytes: &[u8], meaning: String| {
        let mut chunks = bytes.chunks(BYTES_A_LINE).map(hex::show);
        let first: String = chunks.next().unwrap_or_default();
        lines.push(format!(
            "  {first:width$} {meaning}",
            width = 3 * BYTES_A_LINE
        ));
        lines.extend(chunks.map(|more| format!("  {more}")));
    };
    let outcome: Result<(), PacketError> = wire::explain(packet, |field| {
        let nested: bool = field.record().is_some() && field.name() != "record";
        let indent: &str = if nested { "  " } else { "" };
        row(
            &packet[field.range()],
            text::printable(&format!("{indent}{}: {field}", field.name())),
        );
        explained = field.range().end;
    });
    match outcome {
        Ok(()) => tally.packets += 1,
        Err(error) => {
            tally.faults += 1;
            row(&packet[explained..], format!("FAULT: {error}"));
        }
    }
    writeln!(
        out,
        "packet of {} bytes{place}\n{}\n",
        packet.len(),
        lines.join("\n")
    )
}
