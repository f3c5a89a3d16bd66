//! Findings for a person to read.

use anstyle::{AnsiColor, Style};

use crate::check::{self, Diagnostic, Excerpt, Repeated, Rule, Safety, Severity};
use crate::claude::project::Places;
use crate::cli::output::{self, BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::format::terminal;

/// How many further places of a repeated finding are named.
const MOST_NAMED: usize = 3;

/// Prints the findings with the gravest last, where a person is looking, and then a summary.
pub fn print(found: &[Repeated], places: &Places) {
    if found.is_empty() {
        output::aside(paint(GOOD, "Nothing found."));
        return;
    }
    let mut rendered = Vec::new();
    let mut counts = Vec::new();
    for severity in [Severity::Hint, Severity::Warning, Severity::Error] {
        let alike: Vec<_> = found
            .iter()
            .filter(|it| it.first.severity == severity)
            .collect();
        rendered.extend(alike.iter().map(|found| render_repeated(found, places)));
        if !alike.is_empty() {
            counts.insert(0, terminal::count(alike.len(), &severity.to_string()));
        }
    }
    output::result(rendered.join("\n"));
    let mut every: Vec<_> = found.iter().map(|it| it.first).collect();
    every.extend(found.iter().flat_map(|it| &it.others));
    let mut summary = counts.join(", ");
    if every.len() > found.len() {
        summary += &format!(", in {} places that `--all` lists", every.len());
    }
    summary += &format!(".{}", fixes_offered(&every, places));
    output::aside(output::wrap(&summary, "", ""));
}

/// A sentence for each set of flags that would mend something.
fn fixes_offered(found: &[&Diagnostic], places: &Places) -> String {
    let is_personal = |found: &Diagnostic| {
        places
            .config
            .as_ref()
            .is_some_and(|config| found.path.starts_with(config))
    };
    let mut sentences = String::new();
    for safety in [Safety::Safe, Safety::Unsafe] {
        let (flag, caveat) = match safety {
            Safety::Safe => ("--fix", ""),
            Safety::Unsafe => ("--unsafe-fixes", " that may grant a tool or wake a hook"),
        };
        let (personal, own): (Vec<&Diagnostic>, Vec<_>) = found
            .iter()
            .filter(|found| found.fix.as_ref().is_some_and(|fix| fix.safety == safety))
            .partition(|found| is_personal(found));
        for (count, scope) in [(own.len(), ""), (personal.len(), " --scope user")] {
            if count > 0 {
                sentences += &format!(" `{flag}{scope}` mends {count}{caveat}.");
            }
        }
    }
    sentences
}

pub fn print_rules() {
    for group in check::GROUPS {
        output::result(paint(BOLD.underline(), group.title));
        for rule in group.rules {
            output::result(rule_line(rule));
        }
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

fn render_repeated(Repeated { first, others }: &Repeated, places: &Places) -> String {
    let mut text = render(first, places);
    if others.is_empty() {
        return text;
    }
    let gutter = " ".repeat(first.position.line.to_string().len());
    let count = others.len();
    text += &format!("{gutter} {} {count} more like it:\n", paint(DIM, "="));
    for other in others.iter().take(MOST_NAMED) {
        let place = format!("{}:{}", places.show(&other.path), other.position.line);
        text += &format!("{gutter}   {}\n", terminal::clean(&place));
        if other.message != first.message {
            let indent = format!("{gutter}     ");
            text += &output::wrap(&terminal::clean(&other.message), &indent, &indent);
            text.push('\n');
        }
    }
    if count > MOST_NAMED {
        text += &format!("{gutter}   …\n");
    }
    text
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
