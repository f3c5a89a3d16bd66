//! Turning a file's bytes into text, and edited text back into the file's own bytes.
//!
//! A byte order mark names the encoding, and stays in the text as U+FEFF. Without one, it is UTF-8.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Span;

/// Each of these takes as many bytes in UTF-8 as U+FFFD does.
const PRIVATE_USE: std::ops::RangeInclusive<char> = '\u{e000}'..='\u{f8ff}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not UTF-8 text, nor UTF-16 with a byte order mark; save it as UTF-8")]
pub struct NotText;

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding)
}

/// Whether the bytes start with the mark of UTF-16, in either byte order.
pub fn is_utf16(bytes: &[u8]) -> bool {
    encoding_of(bytes) != UTF_8
}

/// Whether they start with the mark that Windows PowerShell writes.
pub fn is_little_endian_utf16(bytes: &[u8]) -> bool {
    encoding_of(bytes) == UTF_16LE
}

/// The text, if every byte is valid.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    encoding_of(bytes)
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or(NotText)
}

/// The text, with U+FFFD for whatever is invalid.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode_without_bom_handling(bytes).0
}

/// A file's text, which can be edited and then written in the file's encoding.
///
/// Invalid bytes become private-use characters that the file doesn't use, and are written back as
/// they were. Offsets are the same as in the text from [`decode_lossy`].
#[derive(Clone, Debug)]
pub struct Editable {
    text: String,
    encoding: &'static Encoding,
    invalid_bytes: FxHashMap<char, Vec<u8>>,
}

impl Editable {
    pub fn decode(bytes: &[u8]) -> Result<Self, NotText> {
        let encoding = encoding_of(bytes);
        match decode(bytes) {
            Ok(text) => Ok(Self {
                text: text.into_owned(),
                encoding,
                invalid_bytes: FxHashMap::default(),
            }),
            Err(NotText) if encoding == UTF_8 => Self::with_placeholders(bytes),
            Err(NotText) => Err(NotText),
        }
    }

    fn with_placeholders(bytes: &[u8]) -> Result<Self, NotText> {
        let used: FxHashSet<char> = decode_lossy(bytes).chars().collect();
        let mut unused = PRIVATE_USE.filter(|c| !used.contains(c));
        let mut placeholders = FxHashMap::default();
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            let invalid = chunk.invalid();
            if invalid.is_empty() {
                continue;
            }
            if !placeholders.contains_key(invalid) {
                placeholders.insert(invalid, unused.next().ok_or(NotText)?);
            }
            text.push(placeholders[invalid]);
        }
        let invalid_bytes = placeholders
            .into_iter()
            .map(|(invalid, placeholder)| (placeholder, invalid.to_vec()))
            .collect();
        Ok(Self {
            text,
            encoding: UTF_8,
            invalid_bytes,
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes that the file has with this text in it.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        // encoding_rs reads UTF-16 but doesn't write it.
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encode_as_utf8(text)
        }
    }

    /// The bytes for a new file that takes over some of this one's text.
    pub fn encode_as_utf8(&self, text: &str) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(text.len());
        for c in text.chars() {
            match self.invalid_bytes.get(&c) {
                Some(invalid) => bytes.extend(invalid),
                None => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        bytes
    }

    /// A replacement for `span` that was worked out from the lossy text, with each U+FFFD standing
    /// again for the bytes that it came from. `None` if it drops or repeats one of them.
    pub fn adopt(&self, span: Span, replacement: &str) -> Option<String> {
        let replaced = self.text.get(span)?;
        if self.invalid_bytes.is_empty() {
            return Some(replacement.to_owned());
        }
        let mut originals = replaced
            .chars()
            .filter(|c| *c == char::REPLACEMENT_CHARACTER || self.invalid_bytes.contains_key(c));
        let mut adopted = String::with_capacity(replacement.len());
        for c in replacement.chars() {
            let is_lossy = c == char::REPLACEMENT_CHARACTER;
            adopted.push(if is_lossy { originals.next()? } else { c });
        }
        (originals.next().is_none() || replacement.is_empty()).then_some(adopted)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_byte_order_mark_names_the_encoding() {
        for bytes in [
            &b"\xef\xbb\xbf\xc3\xa9"[..],
            b"\xff\xfe\xe9\0",
            b"\xfe\xff\0\xe9",
        ] {
            assert_eq!(decode(bytes).unwrap(), "\u{feff}é");
        }
        assert_eq!(decode(b"caf\xe9"), Err(NotText));
        assert_eq!(decode_lossy(b"caf\xe9"), "caf\u{fffd}");
    }

    #[test]
    fn a_replacement_from_the_lossy_text_keeps_the_bytes() {
        let file = Editable::decode(b"\xe9: \xe8").unwrap();
        let quoted = file.adopt(0..8, "'\u{fffd}: \u{fffd}'").unwrap();
        assert_eq!(file.encode(&quoted), b"'\xe9: \xe8'");
        assert_eq!(file.adopt(0..8, "\u{fffd}"), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn an_insertion_keeps_every_other_byte(
            start in prop::sample::select(vec![&b"a"[..], b"\xef\xbb\xbf", "\u{e000}".as_bytes()]),
            rest in prop::collection::vec(any::<u8>(), 0..40),
        ) {
            let bytes = [start, &rest].concat();
            let file = Editable::decode(&bytes).unwrap();
            prop_assert_eq!(file.text().len(), decode_lossy(&bytes).len());
            let edited = file.encode(&format!("{}\n畫", file.text()));
            prop_assert_eq!(edited, [&bytes[..], "\n畫".as_bytes()].concat());
        }

        #[test]
        fn utf16_stays_utf16(text in "\u{feff}\\PC{0,12}", is_little in any::<bool>()) {
            let unit = if is_little { u16::to_le_bytes } else { u16::to_be_bytes };
            let bytes: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
            let file = Editable::decode(&bytes).unwrap();
            prop_assert_eq!(file.text(), &text);
            prop_assert_eq!(file.encode(&text), bytes);
        }
    }
}
