//! Versions of Claude Code.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    /// The release that these tables describe and the real-client tests run.
    pub const PROBED: Self = Self(2, 1, 358);

    /// From here on, commas and spaces may part the names in a matcher.
    pub const MATCHER_COMMAS: Self = Self(2, 1, 191);

    /// From here on, `manual` is a permission mode.
    pub const MANUAL_MODE: Self = Self(2, 1, 200);
}

#[derive(Debug, thiserror::Error)]
#[error("expected a version such as {}", Version::PROBED)]
pub struct InvalidVersion;

impl FromStr for Version {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, InvalidVersion> {
        let digits = text.trim_start_matches('v');
        let numbers: Vec<_> = digits.split('.').map(str::parse).collect();
        match numbers[..] {
            [Ok(major), Ok(minor), Ok(patch)] => Ok(Self(major, minor, patch)),
            _ => Err(InvalidVersion),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}
