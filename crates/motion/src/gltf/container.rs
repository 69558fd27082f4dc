//! The binary container, and the files that a glTF file leads to.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Refusal;

const MAGIC: &[u8; 4] = b"glTF";
const JSON: &[u8; 4] = b"JSON";
const BINARY: &[u8; 4] = b"BIN\0";
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

pub(crate) fn is_gltf(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || without_mark(bytes).trim_ascii_start().starts_with(b"{")
}

fn number_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The JSON, and the binary chunk if there is one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Refusal> {
    if !bytes.starts_with(MAGIC) {
        return Ok((without_mark(bytes), None));
    }
    let cut_short = || format!("it is cut short, at {} bytes", bytes.len());
    let chunk = |at: usize| Some((bytes.get(at + 4..at + 8)?, bytes.get(at + 8..)?.get(..number_at(bytes, at)?)?));
    match number_at(bytes, 4).ok_or_else(cut_short)? {
        2 => {}
        version => return Err(format!("it is glTF {version}, and only glTF 2 is read")),
    }
    let (kind, json) = chunk(12).ok_or_else(cut_short)?;
    if kind != JSON {
        return Err("its first chunk is not JSON".into());
    }
    if number_at(bytes, 8) > Some(bytes.len()) {
        return Err(cut_short());
    }
    Ok((without_mark(json), chunk(20 + json.len()).filter(|chunk| chunk.0 == BINARY).map(|chunk| chunk.1)))
}

/// All of a binary file that comes before the content of its binary chunk, whose length is a multiple of 4.
pub(super) fn head(json: &[u8], binary: u64) -> Option<Vec<u8>> {
    let padded = json.len().next_multiple_of(4);
    let whole = u32::try_from(20 + padded as u64 + if binary > 0 { 8 + binary } else { 0 }).ok()?;
    let mut head = [*MAGIC, 2u32.to_le_bytes(), whole.to_le_bytes(), (padded as u32).to_le_bytes(), *JSON].concat();
    head.extend(json);
    head.resize(20 + padded, b' ');
    if binary > 0 {
        head.extend([(binary as u32).to_le_bytes(), *BINARY].concat());
    }
    Some(head)
}

pub(super) fn embedded(uri: &str) -> Result<Vec<u8>, Refusal> {
    let data = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let (_, text) =
        data.ok_or_else(|| format!("it needs `{}`, which is not in it", uri.chars().take(80).collect::<String>()))?;
    STANDARD_NO_PAD.decode(text.trim_end_matches('=')).map_err(|error| format!("its embedded data is damaged: {error}"))
}

/// The same file with every buffer and image in it. `read` gives a file by its path from this one.
pub(crate) fn pack(
    bytes: &[u8],
    mut read: impl FnMut(&str) -> Result<Vec<u8>, Refusal>,
) -> Result<Cow<'_, [u8]>, Refusal> {
    let (json, binary) = split(bytes)?;
    // Reading it will say what is wrong.
    let Ok(mut root) = serde_json::from_slice::<Value>(json) else { return Ok(bytes.into()) };
    let mut changed = false;
    for list in ["buffers", "images"] {
        let items = root.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for uri in items.filter_map(|item| item.get_mut("uri")) {
            let Some(path) = uri.as_str().filter(|uri| !uri.starts_with("data:")) else { continue };
            if path.contains(':') || path.starts_with(['/', '\\']) {
                return Err(format!("it needs `{path}`, and only paths from the file itself are followed"));
            }
            let content = read(&percent_decode_str(path).decode_utf8_lossy().replace('\\', "/"))?;
            let kind = media_type(&content).filter(|_| list == "images").unwrap_or("application/octet-stream");
            (*uri, changed) = (format!("data:{kind};base64,{}", STANDARD.encode(content)).into(), true);
        }
    }
    if !changed {
        return Ok(bytes.into());
    }
    let (json, mut binary) = (root.to_string().into_bytes(), binary.unwrap_or_default().to_vec());
    if !bytes.starts_with(MAGIC) {
        return Ok(json.into());
    }
    binary.resize(binary.len().next_multiple_of(4), 0);
    Ok([head(&json, binary.len() as u64).ok_or("it is too large")?, binary].concat().into())
}

pub(super) fn media_type(image: &[u8]) -> Option<&'static str> {
    let kinds = [(&b"\x89PNG"[..], "image/png"), (b"\xFF\xD8\xFF", "image/jpeg")];
    kinds.into_iter().find(|kind| image.starts_with(kind.0)).map(|kind| kind.1)
}
