//! The part of Tera that a blueprint may use, within limits of size and time.
//!
//! A blueprint may have come with a clone. Tera itself gives it no file, process or environment.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tera::{ErrorKind, Kwargs, State, Tera, TeraResult};

use super::Values;
use crate::format::lines::Position;
use crate::system::disk::MAX_FILE_BYTES;

const NAME: &str = "template";
/// Without `set`, `filter` and components, a template has nowhere to pile text up but its output.
const TAGS: &[&str] = &[
    "if", "elif", "else", "endif", "for", "endfor", "break", "continue", "raw", "endraw",
];
const MAX_NESTED_LOOPS: usize = 3;
const MAX_BYTES: usize = MAX_FILE_BYTES as usize;
/// Real templates take under a millisecond.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, PartialEq)]
pub(super) struct TemplateError {
    pub line: usize,
    pub problem: String,
}

impl From<tera::Error> for TemplateError {
    fn from(error: tera::Error) -> Self {
        if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind() {
            return Self {
                line: report.span().start_line,
                problem: report.message().to_owned(),
            };
        }
        if let ErrorKind::Io(io::ErrorKind::FileTooLarge) = error.kind() {
            return Self {
                line: 1,
                problem: too_large(),
            };
        }
        // An unknown filter or function comes only as a printed report.
        let report = error.to_string();
        let line = report
            .split_once(&format!("{NAME}:"))
            .and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
        let problem = report
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ")
            .to_owned();
        Self {
            line: line.unwrap_or(1),
            problem,
        }
    }
}

pub(super) struct Template<'a> {
    source: &'a str,
    tera: Tera,
}

impl<'a> Template<'a> {
    pub fn compile(source: &'a str) -> Result<Self, TemplateError> {
        check_tags(source)?;
        let mut tera = Tera::new();
        tera.register_filter("replace", replace);
        tera.register_filter("join", join);
        tera.add_raw_template(NAME, source)?;
        Ok(Self { source, tera })
    }

    /// The names that it takes from outside, each with the line that first uses it, in order.
    pub fn variables(&self) -> Vec<(String, usize)> {
        let names = self.tera.get_template_variables(NAME).unwrap_or_default();
        let mut found: Vec<_> = names
            .into_iter()
            .map(|name| (name.to_owned(), self.first_use(name)))
            .collect();
        found.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        found
    }

    fn first_use(&self, name: &str) -> usize {
        let uses = |code: &str| {
            code.split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == name)
        };
        let in_braces = |line: &str| {
            line.split('{')
                .skip(1)
                .filter_map(|rest| rest.split('}').next())
                .any(uses)
        };
        let lines = || self.source.lines();
        lines()
            .position(in_braces)
            .or_else(|| lines().position(uses))
            .map_or(1, |index| index + 1)
    }

    pub fn render(self, values: &Values) -> Result<String, TemplateError> {
        let context = tera::Context::from_serialize(values)?;
        let tera = self.tera;
        let (sender, receiver) = mpsc::channel();
        // Tera can't be interrupted, so a runaway is left behind, and ends with the process.
        thread::spawn(move || {
            let mut output = Capped::default();
            let _ = sender.send(
                tera.render_to(NAME, &context, &mut output)
                    .map(|()| output.0),
            );
        });
        let bytes = receiver
            .recv_timeout(PATIENCE)
            .map_err(|_| TemplateError {
                line: tags(self.source)
                    .find(|(_, tag)| *tag == "for")
                    .map_or(1, |(at, _)| Position::of(self.source, at).line),
                problem: format!("it did not finish within {} seconds", PATIENCE.as_secs()),
            })??;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// The offset and the first word of each `{% … %}`.
fn tags(source: &str) -> impl Iterator<Item = (usize, &str)> {
    source.match_indices("{%").filter_map(|(at, opening)| {
        let inside = source[at + opening.len()..]
            .trim_start_matches('-')
            .trim_start();
        Some((
            at,
            inside
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()?,
        ))
    })
}

fn check_tags(source: &str) -> Result<(), TemplateError> {
    let mut depth = 0;
    for (at, tag) in tags(source) {
        depth = (depth + usize::from(tag == "for")).saturating_sub(usize::from(tag == "endfor"));
        let problem = match tag {
            _ if depth > MAX_NESTED_LOOPS => {
                format!("loops may be nested at most {MAX_NESTED_LOOPS} deep")
            }
            _ if TAGS.contains(&tag) => continue,
            _ => format!("a blueprint can't use `{{% {tag} %}}`; it has `if`, `for` and `raw`"),
        };
        return Err(TemplateError {
            line: Position::of(source, at).line,
            problem,
        });
    }
    Ok(())
}

fn too_large() -> String {
    format!("it would come to more than {} MiB", MAX_BYTES >> 20)
}

fn check_size(pieces: usize, bytes_each: usize) -> TeraResult<()> {
    if pieces.saturating_mul(bytes_each) > MAX_BYTES {
        Err(tera::Error::message(too_large()))
    } else {
        Ok(())
    }
}

/// Tera's own `replace` and `join` would multiply a text without bound.
fn replace(text: &str, arguments: Kwargs, _: &State) -> TeraResult<String> {
    let from = arguments.must_get::<&str>("from")?;
    let to = arguments.must_get::<&str>("to")?;
    check_size(text.matches(from).count(), to.len())?;
    Ok(text.replace(from, to))
}

fn join(items: &[tera::Value], arguments: Kwargs, _: &State) -> TeraResult<String> {
    let separator = arguments.get::<&str>("sep")?.unwrap_or_default();
    check_size(items.len(), separator.len())?;
    Ok(items
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(separator))
}

#[derive(Default)]
struct Capped(Vec<u8>);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn render(source: &str, text: &str) -> Result<String, TemplateError> {
        Template::compile(source)?.render(
            json!({"text": text, "list": ["a", "b"]})
                .as_object()
                .unwrap(),
        )
    }

    #[test]
    fn nothing_outside_the_values_is_in_reach_and_nothing_grows_without_bound() {
        for (source, problem) in [
            (
                r#"{{ get_env(name="HOME") }}"#,
                "Unknown function `get_env`",
            ),
            (
                r#"{% include "/etc/passwd" %}"#,
                "can't use `{% include %}`",
            ),
            ("{%- set text = text ~ text %}", "can't use `{% set %}`"),
            (
                "{% for a in list %}{% for b in list %}{% for c in list %}{% for d in list %}",
                "nested",
            ),
            (r#"{{ text | replace(from="x", to=text) }}"#, "16 MiB"),
            (r#"{{ range(end=9999) | join(sep=text) }}"#, "16 MiB"),
        ] {
            let error = render(&format!("one\n{source}"), &"x".repeat(5000)).unwrap_err();
            assert!(
                error.line == 2 && error.problem.contains(problem),
                "{source}: {error:?}"
            );
        }
        let flood = render(
            "{% for i in range(end=9999) %}{{ text }}{% endfor %}",
            &"x".repeat(5000),
        );
        assert!(flood.unwrap_err().problem.contains("16 MiB"));
    }

    #[test]
    fn a_variable_is_placed_at_its_use_and_not_at_the_same_word_in_prose() {
        let template = Template::compile(
            "a tone\n{% for item in list %}{{ item }}{% endfor %}\n{% if tone %}{% endif %}",
        );
        assert_eq!(
            template.unwrap().variables(),
            [("list".to_owned(), 2), ("tone".to_owned(), 3)]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_value_is_never_read_as_a_template(text in "[{}%#<&\"a畫 \n]{0,24}") {
            let rendered = render(r#"{{ text }}{{ list | join(sep=",") }}"#, &text);
            prop_assert_eq!(rendered, Ok(format!("{text}a,b")));
        }
    }
}
