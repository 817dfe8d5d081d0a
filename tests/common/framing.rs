//! Frames as `docs/wire-format.md` describes them, with none of the crate's code.

pub fn crc_32c(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0x82f6_3b78);
    !(bytes.iter()).fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

/// The frame of a packet of at most 250 bytes.
pub fn frame(packet: &[u8]) -> Vec<u8> {
    let content: Vec<u8> = [packet, &crc_32c(packet).to_le_bytes()].concat();
    let mut frame: Vec<u8> = vec![0];
    for block in content.split(|&byte| byte == 0) {
        frame.push(block.len() as u8 + 1);
        frame.extend(block);
    }
    frame.push(0);
    frame
}

/// For each frame that has ended, its packet, or `None` if it is refused.
pub fn deframe(stream: &[u8]) -> Vec<Option<Vec<u8>>> {
    let mut frames: Vec<&[u8]> = stream.split(|&byte| byte == 0).collect();
    frames.pop();
    frames.retain(|blocks| !blocks.is_empty());
    frames.into_iter().map(packet).collect()
}

fn packet(mut blocks: &[u8]) -> Option<Vec<u8>> {
    let mut content: Vec<u8> = Vec::new();
    while let Some((&code, rest)) = blocks.split_first() {
        let block: &[u8];
        (block, blocks) = rest.split_at_checked(usize::from(code) - 1)?;
        content.extend(block);
        content.extend((code < 255 && !blocks.is_empty()).then_some(0));
    }
    let (packet, &checksum) = content.split_last_chunk()?;
    ((1..=250).contains(&packet.len()) && crc_32c(packet) == u32::from_le_bytes(checksum))
        .then(|| packet.to_vec())
}
