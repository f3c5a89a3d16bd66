//! Finding a policy's text in a file, a commit message or a command.

use regress::Regex;

use super::PolicyError;
use super::text::{Class, Text};
use crate::format::secrets;

/// Pictographs that are drawn as emoji, which `©` and `↔` are not.
const EMOJI: &str = concat!(
    r"\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F",
    r"|(?=[\u2600-\u27BF])\p{Extended_Pictographic}",
);

/// With the subjects that git writes itself.
const CONVENTIONAL_COMMIT: &str = concat!(
    r"^(?:(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\([^)\n]+\))?!?: \S",
    r#"|Merge (?:branch|remote|pull|tag)|Revert "|fixup! |squash! )"#,
);

const ATTRIBUTION: &str =
    r"co-authored-by:[^\n]{0,80}(?:claude|anthropic)|generated (?:with|by) \[?claude";

/// The ways to import the module `MODULE`.
const IMPORTS: &[&str] = &[
    // JavaScript, Ruby, Sass, a single Go import, and Python's import by name.
    concat!(
        r"\b(?:from|import|require|use|import_module|__import__)\s{0,9}\(?\s{0,40}",
        r#"["'`](?:node:)?MODULE(?:/[^"'`\n]*)?["'`]"#,
    ),
    // Python, Java, Rust, C# and PHP. JavaScript's `import name from "other"` is none.
    concat!(
        r"(?:^|;)[ \t]*(?:from|import(?: static)?|(?:pub\S* )?use|using|extern crate)[ \t]+",
        r#"(?:[\w.]+(?: as \w+)?, ?)*MODULE(?![\w-])(?![^\n;]*\bfrom\s*["'])"#,
    ),
    // Go, in a block or under another name.
    r#""MODULE(?:/[^"\n]*)?"(?<=\bimport(?: \([^)]{0,4000}| [\w.]+ "[^"]*"))"#,
    // C and C++.
    r#"#include ?[<"]MODULE(?:[./][^>"\n]*)?[>"]"#,
];

/// Functions whose names many objects also use for a method: `model.eval()` is no `eval(`.
const BUILT_IN_CALLS: &[&str] = &["print(", "eval(", "exec("];

/// What kind of text is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    Code,
    /// A literal may be in either case.
    Words,
    /// As [`Self::Words`], and `^` stands for the start of the whole text, not of a line.
    Whole,
}

impl Text<'_> {
    /// Each place where it stands, as it is written there.
    pub fn find(self, text: &str, within: Within) -> Result<Vec<&str>, PolicyError> {
        let regex = match self {
            Self::Literal(wanted) => return Ok(literal(wanted, text, within)),
            Self::Class(Class::Secrets) => {
                let spans = secrets::find(text).into_iter();
                return Ok(spans.map(|span| &text[span]).collect());
            }
            Self::Class(Class::Emoji) if text.is_ascii() => return Ok(Vec::new()),
            Self::Class(Class::Emoji) => compile(EMOJI, "u")?,
            Self::Class(Class::ConventionalCommit) => compile(CONVENTIONAL_COMMIT, "")?,
            Self::Class(Class::Attribution) => compile(ATTRIBUTION, "i")?,
            Self::Import(module) if !module.split(['.', '/', '*']).all(|it| text.contains(it)) => {
                return Ok(Vec::new());
            }
            Self::Import(module) => compile(&imports(module), "m")?,
            Self::Regex(source) => {
                let lines = if within == Within::Whole { "" } else { "m" };
                let unicode = if source.contains(r"\p{") { "u" } else { "" };
                match source.strip_prefix("(?i)") {
                    Some(rest) => compile(rest, &format!("i{lines}{unicode}"))?,
                    None => compile(source, &format!("{lines}{unicode}"))?,
                }
            }
        };
        Ok(regex.find_iter(text).map(|at| &text[at.range()]).collect())
    }
}

fn compile(source: &str, flags: &str) -> Result<Regex, PolicyError> {
    Regex::with_flags(source, flags).map_err(|error| PolicyError::Regex {
        pattern: source.to_owned(),
        problem: error.to_string(),
    })
}

fn imports(module: &str) -> String {
    let module = module.trim_end_matches("/*").trim_end_matches('/');
    let mut source = IMPORTS.join("|").replace("MODULE", &regex::escape(module));
    if let Some((package, name)) = module.rsplit_once('.') {
        let [package, name] = [package, name].map(regex::escape);
        source += &format!(r"|^[ \t]*from {package} import (?:[^\n#]*|\([^)]*)\b{name}\b");
    }
    source
}

/// `name()` stands for any call of it.
fn literal<'a>(wanted: &str, text: &'a str, within: Within) -> Vec<&'a str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_call = wanted
        .strip_suffix("()")
        .is_some_and(|name| name.ends_with(is_word));
    let wanted = &wanted[..wanted.len() - usize::from(is_call)];
    // `/home/` starts a path, so it is not in `./pages/home/`.
    let starts_path = wanted.starts_with('/') && wanted[1..].starts_with(is_word);
    let is_joined_before = |before: &str| {
        ((wanted.starts_with(is_word) || starts_path) && before.ends_with(is_word))
            || ((starts_path || BUILT_IN_CALLS.contains(&wanted)) && before.ends_with('.'))
    };
    let is_joined_after = |after: &str| wanted.ends_with(is_word) && after.starts_with(is_word);
    let fold = |text: &str| match within {
        Within::Code => text.to_owned(),
        Within::Words | Within::Whole => text.to_ascii_lowercase(),
    };
    fold(text)
        .match_indices(&fold(wanted))
        .map(|(start, _)| start..start + wanted.len())
        .filter(|at| !is_joined_before(&text[..at.start]) && !is_joined_after(&text[at.end..]))
        .map(|at| &text[at])
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_text_is_found_and_its_near_misses_are_not() {
        #[rustfmt::skip]
        let rows: &[(&str, &[&str], &[&str])] = &[
            ("print()", &["print(1)", "x;print()"],
                &["pprint(1)", "console.print(1)", "print_all()"]),
            ("unwrap()", &["a.unwrap()"], &["a.unwrap_or(1)"]),
            ("TODO", &["// TODO: x", "//TODO修复"], &["todos", "TODOS", "MY_TODO"]),
            (".only", &["it.only("], &["it.onlyOne"]),
            ("/home/", &["cd /home/sam", "'/home/a'"], &["./pages/home/a", "../home/a"]),
            ("text:regex:a", &["regex:a"], &["a"]),
            ("regex:(?i)^ *select \\*", &["a\n SELECT * FROM b"], &["a select *"]),
            ("class:emoji", &["✅", "🚀", "⚠ a", "❤️"], &["café © → ✓ 画 1#"]),
            ("class:conventional-commit", &["fix(a)!: b", "feat: a"], &["Fix a", "a\nfix: b"]),
            ("class:attribution", &["Co-Authored-By: Claude <a>", "Generated with [Claude Code]"],
                &["Co-Authored-By: Sam", "Update CLAUDE.md"]),
            ("import:lodash", &["import _ from 'lodash'", "require(\"lodash/fp\")",
                "import('lodash')",
                "export {a} from 'lodash'", "import 'lodash'"],
                &["import _ from 'lodash-es'", "import lodash from './a'", "f('lodash')"]),
            ("import:requests", &["import os, requests", "from requests.auth import a",
                "  import requests as r", "use requests::get;"],
                &["import requests_mock", "from a import requests", "# use requests"]),
            ("import:os.path", &["from os import a, path", "import os.path"], &["import os"]),
            ("import:log", &["import (\n\t\"fmt\"\n\t\"log\"\n)", "import l \"log\"",
                "#include <log.h>"],
                &["import (\n\t\"fmt\"\n)\nvar a = \"log\""]),
        ];
        for (typed, found, missed) in rows {
            let has = |text| {
                let found = Text::parse(typed).unwrap().find(text, Within::Code);
                !found.unwrap().is_empty()
            };
            for text in *found {
                assert!(has(text), "{typed} is in {text}");
            }
            for text in *missed {
                assert!(!has(text), "{typed} is not in {text}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_literal_finds_itself_and_any_module_compiles(wanted in "[!-~画É]{1,8}") {
            let spelt = Text::Literal(&wanted).to_string();
            let text = format!("画 {wanted} É");
            let found = Text::parse(&spelt).unwrap().find(&text, Within::Words);
            prop_assert!(!found.unwrap().is_empty());
            prop_assert!(Text::Import(&wanted).find(&text, Within::Code).is_ok());
        }
    }
}
