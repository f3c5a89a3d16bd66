//! Findings for a person to read.

use anstyle::{AnsiColor, Style};

use crate::check::{self, Diagnostic, Excerpt, Rule, Safety, Severity};
use crate::claude::project::Places;
use crate::cli::output::{self, BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::format::terminal;

/// Prints the findings with the gravest last, where a person is looking, and then their sum.
pub fn print(found: &[Diagnostic], places: &Places) {
    let of = |severity| found.iter().filter(move |found| found.severity == severity);
    let order = [Severity::Hint, Severity::Warning, Severity::Error];
    if found.is_empty() {
        return output::aside(paint(GOOD, "Nothing found."));
    }
    output::result(
        order
            .into_iter()
            .flat_map(of)
            .map(|found| render(found, places))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let counts = order
        .into_iter()
        .rev()
        .map(|severity| (severity, of(severity).count()))
        .filter(|(_, count)| *count > 0);
    let mut sum = counts
        .map(|(severity, count)| terminal::count(count, &severity.to_string()))
        .collect::<Vec<_>>()
        .join(", ")
        + ".";
    for (safety, flag, caveat) in [
        (Safety::Safe, "--fix", ""),
        (
            Safety::Unsafe,
            "--unsafe-fixes",
            " that may grant a tool or wake a hook",
        ),
    ] {
        let (personal, own): (Vec<_>, Vec<_>) = found
            .iter()
            .filter(|found| found.fix.as_ref().is_some_and(|fix| fix.safety == safety))
            .partition(|found| {
                places
                    .config
                    .as_ref()
                    .is_some_and(|config| found.path.starts_with(config))
            });
        for (fixes, scope) in [(own, ""), (personal, " --scope user")]
            .iter()
            .filter(|(fixes, _)| !fixes.is_empty())
        {
            sum += &format!(" `{flag}{scope}` mends {}{caveat}.", fixes.len());
        }
    }
    output::aside(output::wrap(&sum, "", ""));
}

pub fn print_rules() {
    for group in check::GROUPS {
        output::result(paint(BOLD.underline(), group.title));
        group
            .rules
            .iter()
            .for_each(|rule| output::result(rule_line(rule)));
        output::result("");
    }
}

fn rule_line(rule: &Rule) -> String {
    let label = format!(
        "{} {} ",
        paint(BOLD, format_args!("{:30}", rule.name)),
        paint(style(rule.severity), format_args!("{:7}", rule.severity))
    );
    output::wrap(rule.summary, &label, &" ".repeat(39))
}

fn style(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD.bold(),
        Severity::Warning => DOUBT.bold(),
        Severity::Hint => AnsiColor::Cyan.on_default().bold(),
    }
}

/// One finding with its source line and its mend, ending in a blank line.
pub fn render(found: &Diagnostic, places: &Places) -> String {
    let style = style(found.severity);
    let number = found.position.line.to_string();
    let gutter = " ".repeat(number.len());
    let label = paint(style, format_args!("{}[{}]: ", found.severity, found.rule));
    let mut lines = vec![output::wrap(&terminal::clean(&found.message), &label, "  ")];
    let place = format!(
        "{}:{number}:{}",
        places.show(&found.path),
        found.position.column
    );
    lines.push(format!(
        "{gutter}{} {}",
        paint(DIM, "-->"),
        terminal::clean(&place)
    ));
    if let Some(Excerpt { text, marked }) = &found.excerpt {
        let shown = |text: &str| text.replace('\t', "    ");
        let [before, fault] = [&text[..marked.start], &text[marked.clone()]]
            .map(|part| terminal::width(&shown(part)));
        lines.push(
            format!("{} {}", paint(DIM, format_args!("{number} |")), shown(text))
                .trim_end()
                .to_owned(),
        );
        lines.push(format!(
            "{gutter} {} {}{}",
            paint(DIM, "|"),
            " ".repeat(before),
            paint(style, "^".repeat(fault.max(1)))
        ));
    }
    if let Some(help) = &found.help {
        let label = format!("{gutter} {} {} ", paint(DIM, "="), paint(BOLD, "help:"));
        lines.push(output::wrap(
            &terminal::clean(help),
            &label,
            &format!("{gutter}   "),
        ));
    }
    lines.join("\n") + "\n"
}
