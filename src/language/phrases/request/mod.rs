//! Phrases of what a person types to ask for something.

mod chore;
mod fact;
mod lead_in;
mod part_of_speech;
mod signal;
mod subject;
mod task_word;
mod tell_tale;
mod wording;

pub use chore::Chore;
pub use fact::Fact;
pub use lead_in::LeadIn;
pub use part_of_speech::PartOfSpeech;
pub use signal::Signal;
pub use subject::Subject;
pub use task_word::TaskWord;
pub use tell_tale::TellTale;
pub use wording::Wording;
