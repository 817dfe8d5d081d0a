//! Files as editors, shells and Windows save them.

/// The file's text, or `None` if it is binary. It takes UTF-8, UTF-16 and Latin-1.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| -> Option<String> {
        let pairs = bytes.chunks(2).map(|pair| pair.try_into().ok().map(unit));
        let text: String = String::from_utf16(&pairs.collect::<Option<Vec<u16>>>()?).ok()?;
        // Nearly any bytes are valid UTF-16.
        (2 * text.chars().filter(char::is_ascii).count() >= text.chars().count()).then_some(text)
    };
    let text: String = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    };
    let text: String = without_colours(&text)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    // A serial monitor's log has a stray byte or two from each reset.
    let is_stray = |c: char| -> bool { c.is_ascii_control() && !c.is_ascii_whitespace() };
    (20 * text.matches(is_stray).count() <= text.len())
        .then(|| text.replace(is_stray, "").replace('\u{feff}', ""))
}

/// Without the escape sequences that colour a log.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first: Option<&str> = pieces.next();
    let rest = pieces.map(|piece| {
        piece
            .split_once(|c: char| c.is_ascii_alphabetic())
            .map_or(piece, |(_, rest)| rest)
    });
    first.into_iter().chain(rest).collect()
}

/// The line without its comment or the space round it.
pub fn content(line: &str) -> &str {
    let line: &str = line.split('#').next().unwrap_or(line);
    line.split("//").next().unwrap_or(line).trim()
}

/// Text from a link, with no character that could command the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
