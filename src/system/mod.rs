//! The operating system: reading files, running children, and our own state folder.
//!
//! What differs between platforms is kept here.

pub mod disk;
pub mod git;
pub mod privacy;
pub mod process;
pub mod state;
