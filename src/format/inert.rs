//! Keeping pasted text from turning into a substitution, a command or an import.

use super::{Span, markdown};

/// The text for a CLAUDE.md or a rule: each `@path` is put in backticks.
pub fn for_memory(text: &str) -> String {
    let quoted = markdown::imports(text).into_iter().flat_map(|import| {
        let written =
            text[import.span.clone()].trim_end_matches(['.', ',', ';', ':', ')', '!', '?']);
        let Span { start, .. } = import.span;
        // A backtick beside another would pair up wrongly; an escape has no partner.
        if written.contains('`') || written.len() == 1 {
            vec![(start, '\\')]
        } else {
            vec![(start, '`'), (start + written.len(), '`')]
        }
    });
    insert(text, quoted)
}

/// The text for a skill's body, where code fences give no protection, so each is escaped.
/// With `has_arguments`, `$0` and `$1` are meant. `$ARGUMENTS` always is.
pub fn for_skill(text: &str, has_arguments: bool) -> String {
    for_skill_among(text, has_arguments, |_| false)
}

/// Like [`for_skill`], where `exists` knows of files such as `notes` that don't look like one.
pub fn for_skill_among(text: &str, has_arguments: bool, exists: impl Fn(&str) -> bool) -> String {
    let escapes = text
        .match_indices(['$', '!', '@'])
        .filter_map(|(offset, mark)| {
            let before = &text[..offset];
            let after = &text[offset + 1..];
            let starts_word = before
                .chars()
                .next_back()
                .is_none_or(|c| c.is_whitespace() || "。、？！".contains(c));
            match mark {
                "$" if !has_arguments
                    && after.starts_with(|c: char| c.is_ascii_digit())
                    && !before.ends_with('\\') =>
                {
                    Some((offset, '\\'))
                }
                "!" if starts_word && after.starts_with('`') => Some((offset, '\\')),
                "!" if before.ends_with("```") => Some((offset, ' ')),
                "@" if starts_word && may_name_a_file(after, &exists) => Some((offset, '\\')),
                _ => None,
            }
        });
    insert(text, escapes)
}

/// Decorators and CSS rules are left readable: they attach nothing unless a file has that very
/// name.
fn may_name_a_file(after_mark: &str, exists: impl Fn(&str) -> bool) -> bool {
    let word = after_mark
        .split(char::is_whitespace)
        .next()
        .unwrap_or_default();
    let is_bare_file =
        word.ends_with("file") || (word.len() > 1 && word.chars().all(|c| c.is_ascii_uppercase()));
    let is_path = word.trim_end_matches('.').contains(['.', '/', '"']) && !word.contains('(');
    let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    is_path || is_bare_file || (!name.is_empty() && exists(name))
}

fn insert(text: &str, marks: impl Iterator<Item = (usize, char)>) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for (offset, mark) in marks {
        if let Some(before) = text.get(copied..offset) {
            result.push_str(before);
            result.push(mark);
            copied = offset;
        }
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_skill_keeps_only_what_was_meant() {
        let pasted = "echo $1 $HOME $ARGUMENTS\n!`rm x` hi!`y`\n```!\nls\n```\n\
            @notes.md me@x.test @Override";
        assert_eq!(
            for_skill(pasted, false),
            "echo \\$1 $HOME $ARGUMENTS\n\\!`rm x` hi!`y`\n``` !\nls\n```\n\
             \\@notes.md me@x.test @Override"
        );
        assert_eq!(for_skill("tag $0", true), "tag $0");
    }

    #[test]
    fn memory_quotes_a_path_and_not_its_full_stop() {
        assert_eq!(
            for_memory("Use @types/node. See `@a` too."),
            "Use `@types/node`. See `@a` too."
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn memory_imports_nothing(text in "(@a\\.md|@~/b|@|畫| |\n|\\*\\*|\\.|- ){0,10}") {
            prop_assert_eq!(markdown::imports(&for_memory(&text)), []);
        }
    }
}
