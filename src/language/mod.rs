//! All that reads human language. No other module knows a human word.
//!
//! Every word stands in a `.txt` file of this module, and is compared in its [folded](fold) form.

pub mod clauses;
pub mod fold;
pub mod lead_in;
pub mod lexicon;
pub mod negation;
pub mod phrases;
pub mod reading;
pub mod table;
pub mod words;
