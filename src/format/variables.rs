//! References to environment variables in plain text: `$NAME`, `${NAME…}` and `%NAME%`.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    pub span: Span,
    pub name: &'a str,
    pub form: Form<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<'a> {
    Bare,
    /// In braces, with whatever follows the name there, such as `:-default`.
    Braced(&'a str),
    Percent,
}

impl Reference<'_> {
    /// Whether it was surely meant as a variable, unlike the `$x` of a password or the `%C3%` of a
    /// URL.
    pub fn is_deliberate(&self) -> bool {
        matches!(self.form, Form::Braced(_))
            || (self.name.len() >= 3 && !self.name.contains(char::is_lowercase))
    }
}

/// Every reference, in order.
pub fn find(text: &str) -> impl Iterator<Item = Reference<'_>> {
    text.match_indices(['$', '%']).filter_map(|(start, sign)| {
        let after = &text[start + 1..];
        let inner = if sign == "$" {
            after.strip_prefix('{')
        } else {
            None
        };
        let rest = inner.unwrap_or(after);
        let (name, rest) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .unwrap_or(rest.len()),
        );
        let (form, length) = match (sign, inner) {
            _ if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') => return None,
            ("%", _) => (Form::Percent, rest.starts_with('%').then_some(2)?),
            (_, None) => (Form::Bare, 1),
            (_, Some(_)) => {
                let end = rest
                    .find(['}', '$'])
                    .filter(|end| rest[*end..].starts_with('}'))?;
                (Form::Braced(&rest[..end]), end + 3)
            }
        };
        Some(Reference {
            span: start..start + name.len() + length,
            name,
            form,
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_form_is_found() {
        let text = "畫$A/${B:-x}/%CD%/$1/50%";
        let found: Vec<_> = find(text).map(|it| (&text[it.span], it.form)).collect();
        assert_eq!(
            found,
            [
                ("$A", Form::Bare),
                ("${B:-x}", Form::Braced(":-x")),
                ("%CD%", Form::Percent)
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_span_holds_its_name(text in "[$%{}A_畫:-]{0,24}") {
            for it in find(&text) {
                prop_assert!(text.get(it.span).is_some_and(|found| found.contains(it.name)));
            }
        }
    }
}
