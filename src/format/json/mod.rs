//! Strict JSON, as Claude Code reads its settings, with edits that disturb nothing else.

mod edit;
mod splice;

pub use edit::{JsonEdit, JsonEditError, append_all, remove_all};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast};

use super::lines::{self, Position};
use super::tree::{Member, Node, Value};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{position}: {problem}")]
pub struct SyntaxError {
    pub offset: usize,
    pub position: Position,
    pub problem: String,
}

/// Parses a JSON file. A blank one counts as an empty object, as it does for Claude Code.
pub fn parse(text: &str) -> Result<Node, SyntaxError> {
    let shift = lines::content_start(text);
    let content = lines::without_bom(text);
    let error = |offset: usize, problem: String| SyntaxError {
        offset: offset + shift,
        position: Position::of(text, offset + shift),
        problem,
    };
    let parsed = jsonc_parser::parse_to_ast(content, &CollectOptions::default(), &STRICT)
        .map_err(|fault| error(fault.range().start, fault.kind().to_string().to_lowercase()))?;
    let Some(value) = parsed.value else {
        return Ok(Node {
            value: Value::Map(Vec::new()),
            span: shift..shift,
        });
    };
    // Even at its strictest, jsonc-parser lets raw control characters and Unicode spaces through.
    serde_json::from_str::<serde::de::IgnoredAny>(content).map_err(|fault| {
        let line = lines::with_spans(content).nth(fault.line().saturating_sub(1));
        let offset = line.map_or(0, |(span, _)| span.start) + fault.column().saturating_sub(1);
        let message = fault.to_string();
        error(
            offset,
            message
                .split(" at line ")
                .next()
                .unwrap_or_default()
                .to_owned(),
        )
    })?;
    Ok(convert(value, shift))
}

/// What a file means, were comments and trailing commas allowed.
pub fn parse_extended(text: &str) -> Option<Node> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        ..STRICT
    };
    let parsed = jsonc_parser::parse_to_ast(
        lines::without_bom(text),
        &CollectOptions::default(),
        &options,
    )
    .ok()?;
    Some(convert(parsed.value?, lines::content_start(text)))
}

/// The text without its comments and trailing commas, if that makes it strict JSON.
pub fn without_extensions(text: &str) -> Option<String> {
    let shift = lines::content_start(text);
    let mut scanner = Scanner::new(&text[shift..], &ScannerOptions::default());
    let mut cuts = Vec::new();
    let mut comma = None;
    while let Some(token) = scanner.scan().ok()? {
        let span = scanner.token_start() + shift..scanner.token_end() + shift;
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => {
                cuts.push(text[..span.start].trim_end().len()..span.end)
            }
            Token::CloseBrace | Token::CloseBracket => cuts.extend(comma.take()),
            _ => comma = (token == Token::Comma).then_some(span),
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    let mut strict = String::new();
    let mut copied = 0;
    for cut in cuts {
        strict.push_str(&text[copied..cut.start.max(copied)]);
        copied = cut.end;
    }
    Some(strict + &text[copied..]).filter(|strict| parse(strict).is_ok())
}

fn convert(value: ast::Value<'_>, shift: usize) -> Node {
    let span = value.start() + shift..value.end() + shift;
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
        ast::Value::NumberLit(literal) => literal.value.parse().map_or(Value::Null, Value::Number),
        ast::Value::StringLit(literal) => Value::Text(literal.value.into_owned()),
        ast::Value::Array(array) => Value::List(
            array
                .elements
                .into_iter()
                .map(|item| convert(item, shift))
                .collect(),
        ),
        ast::Value::Object(object) => {
            let member = |property: ast::ObjectProp<'_>| Member {
                key_span: property.name.start() + shift..property.name.end() + shift,
                key: property.name.into_string(),
                node: convert(property.value, shift),
            };
            Value::Map(object.properties.into_iter().map(member).collect())
        }
    };
    Node { value, span }
}

/// The text of a new JSON file.
pub fn render(value: &impl serde::Serialize) -> String {
    splice::pretty(value, "  ") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_what_the_client_refuses_and_says_where() {
        for (text, line) in [
            ("{\n\"a\": 1,\n}", 2),
            ("{\n// no\n}", 2),
            ("{\"a\":\n\"\t\"}", 2),
            ("{} {}", 1),
        ] {
            assert_eq!(parse(text).unwrap_err().position.line, line, "{text}");
        }
        assert!(parse(&"[".repeat(100_000)).is_err());
    }

    #[test]
    fn comments_and_trailing_commas_can_be_taken_out() {
        let text = "{\r\n  // why\r\n  \"a\": [\"//,]\", /* b */], // c\r\n}";
        assert_eq!(
            without_extensions(text).unwrap(),
            "{\r\n  \"a\": [\"//,]\"]\r\n}"
        );
        assert_eq!(without_extensions("{a: 1,}"), None);
    }

    #[test]
    fn the_last_repeated_key_wins_and_spans_count_the_bom() {
        let text = "\u{feff}{\"a\": 1, \"a\": \"畫\"}";
        let root = parse(text).unwrap();
        assert_eq!(&text[root.get("a").unwrap().span.clone()], "\"畫\"");
    }
}
