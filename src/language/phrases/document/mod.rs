//! Phrases of the files that Claude reads: memory files, skills and subagents.
