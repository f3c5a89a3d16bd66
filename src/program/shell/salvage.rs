//! Making the most of a text that is not valid bash, since the shell that runs it may be zsh.

use super::nested;

use super::nested::LEADING_WORDS;

const WORD_ENDS: &str = " \t\n;&|()<>";

/// The text with each glob that only zsh knows widened to one that bash takes: `*.js(N)` to `*.js`,
/// and `src/(a|b).js` to `src/*.js`.
pub fn without_zsh_globs(source: &str) -> String {
    let Ok(flat) = nested::hide(source) else {
        return source.to_owned();
    };
    let mut pieces = flat.split('(');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let word = text
            .rsplit(|c| WORD_ENDS.contains(c))
            .next()
            .unwrap_or_default();
        let is_in_word = !word.is_empty() && !word.ends_with('=') && !LEADING_WORDS.contains(&word);
        match piece.split_once(')') {
            Some((group, rest))
                if is_in_word && !group.is_empty() && !group.contains(char::is_whitespace) =>
            {
                let ends_word = rest.chars().next().is_none_or(|c| WORD_ENDS.contains(c));
                let is_qualifier = ends_word && !group.contains('|');
                if !is_qualifier && !text.ends_with('*') {
                    text.push('*');
                }
                text.push_str(rest);
            }
            _ => {
                text.push('(');
                text.push_str(piece);
            }
        }
    }
    nested::reveal(&text)
}

/// A line cut at its operators, less the keywords, so that one bad word spoils only one command.
pub fn loose_commands(line: &str) -> Vec<String> {
    let flat = nested::hide(line).unwrap_or_else(|_| line.to_owned());
    let mut commands = Vec::new();
    for mut command in flat.split([';', '&', '|', '(', ')']).map(str::trim) {
        while let Some((first, rest)) = command.split_once(' ')
            && LEADING_WORDS.contains(&first)
        {
            command = rest.trim_start();
        }
        if !command.is_empty() {
            commands.push(nested::reveal(command));
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_globs_are_widened() {
        for (zsh, bash) in [
            ("ls **/*.js(N.om[1,3]); a", "ls **/*.js; a"),
            ("ls src/(a|b).js *.(c|h)", "ls src/*.js *.*"),
            ("x=(a) f() { (b); } 'c(N)'", "x=(a) f() { (b); } 'c(N)'"),
        ] {
            assert_eq!(without_zsh_globs(zsh), bash);
        }
    }

    #[test]
    fn quoted_operators_do_not_cut() {
        assert_eq!(loose_commands("a 'b; c' || do d"), ["a 'b; c'", "d"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn widening_never_lengthens(source in r#"[a*()|$'" ;=畫\n]{0,24}"#) {
            prop_assert!(without_zsh_globs(&source).len() <= source.len());
        }
    }
}
