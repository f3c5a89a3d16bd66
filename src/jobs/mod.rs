//! One folder a command. Each job gives a report or a plan, and neither prints nor asks.

pub mod blueprints;
pub mod context;
pub mod deploy;
pub mod edit;
pub mod init;
pub mod list;
pub mod mine;
pub mod new;
pub mod pack;
pub mod remove;
pub mod review;
pub mod share;
pub mod split;
pub mod test;
