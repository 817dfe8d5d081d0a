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
    let text: &str = text.trim_end_matches('\x1a');
    let is_binary = |c: char| -> bool { c.is_ascii_control() && !c.is_ascii_whitespace() };
    let lines: String = text.replace("\r\n", "\n").replace('\r', "\n");
    (!text.contains(is_binary)).then(|| lines.replace('\u{feff}', ""))
}

/// The line without its comment or the space round it.
pub fn content(line: &str) -> &str {
    let line: &str = line.split('#').next().unwrap_or(line);
    line.split("//").next().unwrap_or(line).trim()
}
