//! Finding credentials in text, so that they reach neither a screen nor a shared file.
//!
//! Each submodule finds one form, in linear time and with nothing to compile first. The scanning
//! crates don't fit: `ripsecrets` takes paths and prints, `secretscan` compiles its regexes in each
//! process, and `kingfisher-scanner` needs a newer Rust. We also need passwords in prose.

mod arguments;
mod flags;
mod logins;
mod named;
mod private_keys;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod urls;
mod value;
mod words;

use super::{Span, encoding};

/// What stands in a secret's place.
pub const MASK: &str = "[secret]";

/// Between two invalid bytes, fewer bytes than this hold no credential.
const SHORTEST_SCRAP: usize = 8;

/// Something in the place of a credential.
struct Found {
    span: Span,
    /// A stock example such as `password123`: masked on screen, but no reason to refuse a file.
    is_stock: bool,
}

impl Found {
    fn secret(span: Span) -> Self {
        Self {
            span,
            is_stock: false,
        }
    }

    /// `password`, which stands at `start` where only a password can, unless it is a placeholder.
    fn password(start: usize, password: &str) -> Option<Self> {
        if password.is_empty() || value::is_placeholder(password) {
            return None;
        }
        Some(Self {
            span: start..start + password.len(),
            is_stock: value::is_stock(password),
        })
    }
}

/// Whether a header, variable or flag with this name usually holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    words::announced_by(name).is_some()
}

/// The spans of everything that looks like a real credential, in order.
pub fn find(text: &str) -> Vec<Span> {
    let mut found = candidates(text);
    found.retain(|found| !found.is_stock);
    merged(found)
}

/// Like [`find`], but only what is a credential by its own form, whatever is said around it: a
/// well-known token, a private key, or a key in an address.
pub fn find_evident(text: &str) -> Vec<Span> {
    let mut found = evident(text);
    found.retain(|found| !found.is_stock);
    merged(found)
}

/// What [`find`] should search in a file of any kind: text in any encoding, or binary data.
pub fn searchable(bytes: &[u8]) -> String {
    if encoding::is_utf16(bytes) {
        return without_zeros(&encoding::decode_lossy(bytes));
    }
    let mut readable = String::new();
    for chunk in bytes.utf8_chunks() {
        let piece = chunk.valid();
        if piece.len() >= SHORTEST_SCRAP {
            readable.push_str(piece);
            if !chunk.invalid().is_empty() {
                readable.push(char::REPLACEMENT_CHARACTER);
            }
        } else if piece.as_bytes().contains(&b'\n') {
            // Compressed data is mostly scraps between invalid bytes. Line numbers stay the same.
            readable.extend(piece.matches('\n'));
        }
    }
    without_zeros(&readable)
}

/// Without its zero bytes, wide text that has no byte order mark shows its ASCII too.
fn without_zeros(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut previous = "";
    for piece in text.split('\0') {
        // Between longer strings, a zero byte ends a word.
        if previous.len() > 1 && piece.len() > 1 {
            joined.push(' ');
        }
        joined.push_str(piece);
        previous = piece;
    }
    joined
}

/// Whether a configuration value, under this name, gives a credential away.
pub fn is_in_value(name: &str, value: &str) -> bool {
    if is_secret_name(name) {
        return !find(&format!("{name}=\"{value}\"")).is_empty();
    }
    !find(value).is_empty()
}

/// The text with every credential replaced by [`MASK`].
pub fn mask(text: &str) -> String {
    replace(text, merged(candidates(text)))
}

/// Like [`mask`], for private text, where any long random-looking word is a credential too.
pub fn mask_private(text: &str) -> String {
    let is_random = |part: &str| part.len() >= 20 && value::digit_changes(part) >= 4;
    let mut found = candidates(text);
    for span in runs(text, |c| {
        c.is_ascii_alphanumeric() || "-_./+~!@#$%^*".contains(c)
    }) {
        let word = text[span.clone()].trim_end_matches('.');
        if word.split(['.', '/']).any(is_random) {
            found.push(Found::secret(span.start..span.start + word.len()));
        }
    }
    replace(text, merged(found))
}

fn evident(text: &str) -> Vec<Found> {
    let mut found = tokens::find(text);
    found.extend(private_keys::find(text));
    found.extend(urls::find_keys(text));
    found
}

fn candidates(text: &str) -> Vec<Found> {
    let mut found = evident(text);
    found.extend(urls::find_passwords(text));
    for line in arguments::of(text).chunk_by(|_, next| !next.starts_line()) {
        found.extend(flags::find(line));
        found.extend(statements::find(line));
    }
    found.extend(named::find(text));
    found.extend(logins::find(text));
    found
}

fn merged(mut found: Vec<Found>) -> Vec<Span> {
    found.sort_by_key(|found| found.span.start);
    let mut spans: Vec<Span> = Vec::new();
    for Found { span, .. } in found {
        match spans.last_mut() {
            Some(last) if span.start < last.end => last.end = last.end.max(span.end),
            _ => spans.push(span),
        }
    }
    spans
}

fn replace(text: &str, spans: Vec<Span>) -> String {
    let mut masked = String::new();
    let mut copied = 0;
    for span in spans {
        masked.extend([&text[copied..span.start], MASK]);
        copied = span.end;
    }
    masked + &text[copied..]
}

/// The longest stretches of characters that `is_part` accepts.
fn runs(text: &str, is_part: impl Fn(char) -> bool) -> impl Iterator<Item = Span> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(&is_part)?;
        end = start + leading(&text[start..], &is_part).len();
        Some(start..end)
    })
}

/// The start of the text, as far as `is_part` accepts its characters.
fn leading(text: &str, is_part: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())]
}
