//! What a file holds. The journal and the ledger store these types, so their shape is a format.

use std::fmt;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3;

use crate::format::{encoding, lines};
use crate::system::disk::{self, Access, ReadError};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    pub bytes: Bytes,
    pub executable: bool,
    #[serde(default)]
    pub access: Access,
}

impl Content {
    /// What the disk holds at `path`.
    pub fn read(path: &Path) -> Result<Option<Self>, ReadError> {
        Ok(disk::read(path)?.map(|bytes| Self {
            bytes: Bytes(bytes),
            executable: cfg!(unix) && disk::is_executable(path),
            access: Access::of(path),
        }))
    }
}

/// A file's bytes, stored as a string where they are text, and else as `{"base64": ...}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

#[derive(Serialize, Deserialize)]
struct Binary {
    base64: String,
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Ok(text) = str::from_utf8(&self.0) {
            return text.serialize(serializer);
        }
        let base64 = BASE64_STANDARD.encode(&self.0);
        Binary { base64 }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BytesVisitor).map(Self)
    }
}

/// Unlike an untagged enum, it doesn't first build a tree that is 32 times the size of the file.
struct BytesVisitor;

impl<'de> Visitor<'de> for BytesVisitor {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a file's bytes")
    }

    fn visit_str<E>(self, text: &str) -> Result<Vec<u8>, E> {
        Ok(text.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<u8>, A::Error> {
        let binary = Binary::deserialize(de::value::MapAccessDeserializer::new(map))?;
        BASE64_STANDARD
            .decode(binary.base64)
            .map_err(de::Error::custom)
    }

    /// The first format stored a binary file as a list of numbers.
    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Vec<u8>, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(numbers))
    }
}

/// Recognises a file without keeping it. For text, it leaves out what an editor or a checkout
/// changes: the byte order mark and the line endings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = Xxh3::new();
        match str::from_utf8(bytes) {
            Ok(text) => {
                for line in lines::without_bom(text).lines() {
                    hasher.update(line.as_bytes());
                    hasher.update(b"\n");
                }
            }
            Err(_) => hasher.update(bytes),
        }
        Self(format!("{:032x}", hasher.digest128()))
    }
}

impl Bytes {
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.0)
    }

    /// Whether it is text in any encoding, rather than a binary file.
    pub fn is_text(&self) -> bool {
        encoding::is_utf16(&self.0) || memchr::memchr(0, &self.0).is_none()
    }

    /// Whether the two differ at most by a byte order mark and line endings.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self == other || self.fingerprint() == other.fingerprint()
    }
}

/// What we wrote to a file: its bytes where they will be needed again, and else their fingerprint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<Bytes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<Fingerprint>,
}

impl Written {
    pub fn whole(bytes: &Bytes) -> Self {
        Self {
            bytes: Some(bytes.clone()),
            fingerprint: None,
        }
    }

    pub fn fingerprinted(bytes: &Bytes) -> Self {
        Self {
            bytes: None,
            fingerprint: Some(bytes.fingerprint()),
        }
    }

    pub fn bytes(&self) -> Option<&Bytes> {
        self.bytes.as_ref()
    }

    /// Whether a file with these bytes still says what we wrote.
    pub fn matches(&self, bytes: &Bytes) -> bool {
        match &self.bytes {
            Some(ours) => ours.says_the_same(bytes),
            None => self.fingerprint == Some(bytes.fingerprint()),
        }
    }
}
