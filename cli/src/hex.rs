//! Bytes in hex, in the spellings that tools and languages print.

/// The words of a list, whatever separates or encloses them.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;:-_|[]{}()<>\\\"'“”‘’".contains(c))
        .filter(|word| !word.is_empty())
}

/// The word without its `0x`, `x`, `$` or `h`.
pub fn digits(word: &str) -> &str {
    let prefixed = ["0x", "0X", "x", "$"]
        .iter()
        .find_map(|prefix| word.strip_prefix(prefix));
    prefixed.or(word.strip_suffix(['h', 'H'])).unwrap_or(word)
}

/// One byte for each pair of digits. A lone digit is a byte too, as Arduino prints it.
pub fn word(word: &str) -> Option<Vec<u8>> {
    let nibbles = digits(word)
        .chars()
        .map(|digit| Some(digit.to_digit(16)? as u8));
    match nibbles.collect::<Option<Vec<u8>>>()?.as_slice() {
        [] => None,
        &[lone] => Some(vec![lone]),
        all if all.len() % 2 == 0 => {
            Some(all.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect())
        }
        _ => None,
    }
}

/// All the bytes of a list, or its first word that is not hex.
pub fn bytes(text: &str) -> Result<Vec<u8>, &str> {
    let words = words(text).map(|text| word(text).ok_or(text));
    Ok(words.collect::<Result<Vec<Vec<u8>>, &str>>()?.concat())
}

pub fn show(bytes: &[u8]) -> String {
    let pairs: Vec<String> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    pairs.join(" ")
}
