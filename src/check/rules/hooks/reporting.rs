//! Placing a finding, or its fix, in a file that declares hooks or in a hook's script.

use crate::check::Diagnostic;
use crate::check::programs::Code;
use crate::check::rules::prelude::{Context, Fix, Report, Source};
use crate::check::rules::settings::respell;
use crate::claude::client::hooks::{self, Hook};
use crate::format::Span;
use crate::format::tree::{Member, Node};

/// Reports on a node of a file that declares hooks.
pub(in crate::check::rules) fn at<'r>(
    report: &'r mut Report,
    source: hooks::Source,
    node: &Node,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    let span = narrow(source, &node.span, node.as_str());
    at_span(report, source, &span, message)
}

pub(super) fn at_key<'r>(
    report: &'r mut Report,
    source: hooks::Source,
    member: &Member,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    let span = narrow(source, &member.key_span, Some(&member.key));
    at_span(report, source, &span, message)
}

pub(super) fn at_span<'r>(
    report: &'r mut Report,
    source: hooks::Source,
    span: &Span,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    let file = Source {
        path: source.path(),
        text: source.text(),
    };
    report.at(file, span, message)
}

/// Reports on one of a handler's fields.
pub(in crate::check::rules) fn at_field<'r>(
    report: &'r mut Report,
    hook: Hook,
    key: &str,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    let node = hook.node.get(key).unwrap_or(hook.node);
    at(report, hook.group.source, node, message)
}

/// Reports on a place in a script, or on the hook's command if the code stands there or its file
/// wasn't asked about.
pub(in crate::check::rules) fn in_code<'r>(
    cx: &Context,
    report: &'r mut Report,
    hook: Hook,
    code: &Code,
    span: &Span,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    let Some(path) = code.file.as_deref() else {
        return at_field(report, hook, "command", message);
    };
    if cx.reports(path) {
        let text = &code.text;
        return report.at(Source { path, text }, span, message);
    }
    let message = format!("in {}: {}", cx.show(path), message.as_ref());
    at_field(report, hook, "command", message)
}

/// Replaces a span of a script, if [`in_code`] reports on that script.
pub(super) fn edit_code(
    cx: &Context,
    code: &Code,
    span: &Span,
    text: impl Into<String>,
) -> Option<Fix> {
    let path = code.file.as_deref()?;
    cx.reports(path).then(|| Fix::replace(span, text).waking())
}

/// Rewrites a key or a string. In frontmatter, only a plain word that stands there once.
pub(super) fn rewrite(source: hooks::Source, span: &Span, old: &str, new: &str) -> Option<Fix> {
    if matches!(source, hooks::Source::Settings(_)) {
        return Some(respell(span, new).waking());
    }
    let hooks = source.text().get(source.node()?.span.clone())?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "|_".contains(c);
    if hooks.matches(old).count() != 1 || !new.chars().all(is_plain) {
        return None;
    }
    Some(Fix::replace(&narrow(source, span, Some(old)), new).waking())
}

/// In frontmatter every span is that of the whole `hooks` value, so the text is looked for in it.
fn narrow(source: hooks::Source, span: &Span, text: Option<&str>) -> Span {
    let whole = source.node().map_or(span, |hooks| &hooks.span);
    if !matches!(source, hooks::Source::Settings(_))
        && let Some(text) = text
        && let Some(hooks) = source.text().get(whole.clone())
        && let Some(offset) = hooks.find(text)
    {
        let start = whole.start + offset;
        return start..start + text.len();
    }
    span.clone()
}
