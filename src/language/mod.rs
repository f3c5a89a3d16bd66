//! All that reads human language. No other module knows a human word.
//!
//! Every word stands in a `.txt` file of this module, and is compared in its [folded](fold) form.

pub mod background;
pub mod bans;
pub mod clauses;
pub mod endings;
pub mod fold;
pub mod lead_in;
pub mod learnt;
mod letters;
pub mod lexicon;
pub mod negation;
pub mod phrases;
pub mod preferences;
pub mod reading;
pub mod roles;
mod simplified;
pub mod table;
pub mod tasks;
pub mod vocabulary;
pub mod words;
pub mod writing;

/// The languages that the lexicon and the classifier's corpus cover, for messages.
pub const KNOWN: &str =
    "English, Chinese, Japanese, Korean, Malay, Indonesian, Spanish, German or French";
