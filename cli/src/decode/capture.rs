//! The bytes in a capture that was saved as text.

use crate::{hex, text};

#[derive(Debug, Default)]
pub struct Capture {
    /// The bytes of each line, or of each dump or each wire of a table.
    pub runs: Vec<Vec<u8>>,
    /// The number of each line that could not be read, and its first word that is not hex.
    pub skipped: Vec<(usize, String)>,
}

pub fn read(text: &str) -> Capture {
    let mut lines = text.lines().enumerate();
    match lines
        .by_ref()
        .find_map(|(_, line)| Table::with_header(line))
    {
        Some(table) => table.read(lines),
        None => read_lines(text),
    }
}

/// A logic analyser's export: a row a byte.
#[derive(Debug)]
struct Table<'a> {
    header: &'a str,
    separator: char,
    data: usize,
    /// The column that tells one wire's bytes from another's.
    wire: Option<usize>,
}

impl<'a> Table<'a> {
    fn with_header(header: &'a str) -> Option<Self> {
        ['\t', ';', ',', '|'].into_iter().find_map(|separator| {
            let names: Vec<&str> = cells(header, separator).collect();
            let column = |known: &[&str]| -> Option<usize> {
                names
                    .iter()
                    .position(|name| known.contains(&name.to_lowercase().as_str()))
            };
            Some(Self {
                header,
                separator,
                data: column(&["data", "value", "byte", "hex"])?,
                wire: column(&["name", "analyzer name"]),
            })
        })
    }

    fn read(&self, rows: impl Iterator<Item = (usize, &'a str)>) -> Capture {
        let mut capture: Capture = Capture::default();
        let mut wires: Vec<String> = Vec::new();
        for (index, row) in rows.filter(|&(_, row)| row != self.header) {
            let cell =
                |column: usize| -> &str { cells(row, self.separator).nth(column).unwrap_or("") };
            let wire: String = self.wire.map_or("", cell).to_lowercase();
            match hex::bytes(cell(self.data)) {
                Err(word) => capture.skipped.push((index + 1, word.to_owned())),
                Ok(bytes) => match wires.iter().position(|known| *known == wire) {
                    Some(known) => capture.runs[known].extend(bytes),
                    None => {
                        wires.push(wire);
                        capture.runs.push(bytes);
                    }
                },
            }
        }
        capture
    }
}

fn cells(row: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut quoted: bool = false;
    let cells = row.split(move |c: char| {
        quoted ^= c == '"';
        c == separator && !quoted
    });
    cells.map(|cell| cell.trim().trim_matches('"').trim())
}

fn read_lines(text: &str) -> Capture {
    let mut capture: Capture = Capture::default();
    let mut in_dump: bool = false;
    for (index, line) in text.lines().enumerate() {
        if let Some((offset, bytes)) = dump_row(line, in_dump) {
            match capture.runs.last_mut() {
                Some(run) if offset != 0 => run.extend(bytes),
                _ => capture.runs.push(bytes),
            }
            in_dump = true;
        } else if line.trim() != "*" && !line.contains("_len = ") {
            // Those are `hexdump`'s mark for repeated rows, and the last line of `xxd -i`.
            match hex::bytes(without_label(text::content(line))) {
                Ok(bytes) => capture.runs.push(bytes),
                Err(word) => capture.skipped.push((index + 1, word.to_owned())),
            }
        }
        capture.runs.pop_if(|run| run.is_empty());
    }
    capture
}

/// A row of `xxd`, `hexdump`, `od` or Wireshark: an offset, the bytes, and perhaps their text.
fn dump_row(line: &str, in_dump: bool) -> Option<(u64, Vec<u8>)> {
    let line: &str = line.trim();
    let (first, rest): (&str, &str) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let digits: &str = first.trim_end_matches(':');
    let offset: u64 = u64::from_str_radix(hex::digits(digits), 16).ok()?;
    let group: usize = rest.split_whitespace().next().map_or(0, str::len);
    let has_colon: bool = digits != first;
    let begins: bool = offset == 0 && group != 0 && (has_colon || group < digits.len());
    if digits.len() < 4 || !(in_dump || begins) {
        return None;
    }
    let gap: &str = if group > 2 { "  " } else { "   " };
    let columns: &str = rest
        .trim_start()
        .split(['|', '>'])
        .next()?
        .split(gap)
        .next()?;
    let groups = columns.split_whitespace().map_while(hex::word);
    // Plain `hexdump` prints little-endian words.
    let swapped: bool = group == 4 && !has_colon;
    let bytes = groups.flat_map(|mut bytes| {
        if swapped {
            bytes.reverse();
        }
        bytes
    });
    // In rows of sixteen, text that happens to be hex may follow closely.
    let most: usize = if columns.split_whitespace().count() < 24 {
        16 * group.div_ceil(4)
    } else {
        64
    };
    Some((offset, bytes.take(most).collect()))
}

/// Drops what a serial monitor puts first: `12:00:01.250 ->`, `[12:00:01]`, `RX:`, `uart-1:`.
fn without_label(mut line: &str) -> &str {
    for end in ["->", ": ", ":\t", "=", "] "] {
        line = line.rsplit_once(end).map_or(line, |(label, rest)| {
            // A list in brackets is no label.
            let is_list: bool =
                end == "] " && !label.contains([':', '.']) && hex::bytes(label).is_ok();
            if is_list { line } else { rest }
        });
    }
    let is_label = |word: &str| -> bool {
        let is_time: bool = word.contains('.') || word.len() == 8 && word.matches(':').count() == 2;
        let is_date: bool = word.len() == 10 && word.matches(['-', '/']).count() == 2;
        is_time || is_date || ["rx", "tx"].contains(&word.to_lowercase().as_str())
    };
    while let Some((_, rest)) =
        (line.trim_start().split_once(char::is_whitespace)).filter(|(word, _)| is_label(word))
    {
        line = rest;
    }
    // A log's words before a list, as in `INFO got [00, 03]`.
    let logged = line
        .split_once('[')
        .filter(|(words, _)| hex::bytes(words).is_err());
    line = logged
        .filter(|(_, list)| list.contains(','))
        .map_or(line, |(_, list)| list);
    // Python's bytes.
    line.trim().strip_prefix("b'").unwrap_or(line)
}
