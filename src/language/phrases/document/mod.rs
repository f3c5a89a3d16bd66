//! Phrases of the files that Claude reads: memory files, skills and subagents.

mod call;
mod header;
mod heading;
mod limit;
mod occasion;
mod skill;
mod statement;

pub use call::Call;
pub use header::Header;
pub use heading::Heading;
pub use limit::Limit;
pub use occasion::Occasion;
pub use skill::Skill;
pub use statement::Statement;
