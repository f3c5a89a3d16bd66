//! Taking off the words with which people lead up to an instruction.

use super::phrases::Phrases;
use super::phrases::request::LeadIn;

/// The instruction without the greeting or complaint before it.
pub fn instruction(mut text: &str) -> &str {
    while let Some(rest) = LeadIn::Opener.after(text).or_else(|| after_complaint(text)) {
        text = rest;
    }
    text
}

fn after_complaint(text: &str) -> Option<&str> {
    let said = LeadIn::Saying.after(LeadIn::Habit.after(text)?)?;
    Some(LeadIn::Link.after(said).unwrap_or(said))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn greetings_and_complaints_come_off() {
        for (text, left) in [
            ("Hey Claude, please use pnpm", "use pnpm"),
            ("I keep telling you to use pnpm", "use pnpm"),
            ("I keep secrets in Vault", "I keep secrets in Vault"),
            ("Claude writes the tests", "Claude writes the tests"),
            ("記住：請幫我用 pnpm", "用 pnpm"),
        ] {
            assert_eq!(instruction(text), left);
        }
    }
}
