//! Phrases of what a person types to ask for something.

mod area;
mod chore;
mod fact;
mod file_type;
mod lead_in;
mod need;
mod outgoing;
mod part;
mod part_of_speech;
mod signal;
mod subject;
mod task_word;
mod tell_tale;
mod wording;

pub use area::Area;
pub use chore::Chore;
pub use fact::Fact;
pub use file_type::FileType;
pub use lead_in::LeadIn;
pub use need::Need;
pub use outgoing::Outgoing;
pub use part::Part;
pub use part_of_speech::PartOfSpeech;
pub use signal::Signal;
pub use subject::Subject;
pub use task_word::TaskWord;
pub use tell_tale::TellTale;
pub use wording::Wording;
