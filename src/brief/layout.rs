//! Laying a brief out as the Markdown of a file's body.

use super::{Ability, Brief};
use crate::claude::facts::Kind;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Need;
use crate::language::writing::english::{self, Form};
use crate::language::writing::{self, Lines, Stock, Tongue};

/// What the client replaces with all that is typed after a skill's name.
const ALL_ARGUMENTS: &str = "$ARGUMENTS";

impl Brief {
    /// The body: the opening, the steps with their numbers, then the constraints.
    pub fn instructions(&self) -> String {
        let mut blocks = match &self.body {
            Some(body) => vec![body.clone()],
            None => vec![
                self.opening.clone().unwrap_or_default(),
                list(&self.steps, |index| format!("{}. ", index + 1)),
                list(&self.constraints, |_| "- ".to_owned()),
            ],
        };
        blocks.retain(|block| !block.is_empty());
        match self.kind {
            Kind::Skill => self.add_arguments(&mut blocks),
            Kind::Subagent if !self.is_laid_out() => {
                blocks.extend(self.input.clone());
                blocks.push(self.report_block());
            }
            _ => {}
        }
        blocks.join("\n\n")
    }

    /// The arguments as autocomplete shows them: `<pr> <branch>`.
    pub fn argument_hint(&self) -> Option<String> {
        let names: Vec<_> = self.arguments.iter().map(|it| it.name.as_str()).collect();
        (!names.is_empty()).then(|| format!("<{}>", names.join("> <")))
    }

    /// Whether the body is a document with headings, which says all that it needs to.
    fn is_laid_out(&self) -> bool {
        let mut lines = self.body.iter().flat_map(|body| body.lines());
        lines.any(|line| line.starts_with("# ") || line.starts_with("## "))
    }

    fn add_arguments(&self, blocks: &mut Vec<String>) {
        let Some(hint) = self.argument_hint() else {
            return;
        };
        if !blocks.iter().any(|block| block.contains(ALL_ARGUMENTS)) {
            let hint = format!("`{hint}`");
            blocks.push(Stock::Arguments.say(self.language, &[&hint, ALL_ARGUMENTS]));
        }
    }

    fn report_block(&self) -> String {
        let Some(first) = self.report.first() else {
            return self.usual_report().say(self.language, &[]);
        };
        let is_order = match self.language {
            Tongue::English => {
                english::leading_verb(first).is_some_and(|verb| verb.form == Form::Base)
            }
            tongue => Stock::Report.wordings(tongue).next().is_none(),
        };
        let join = |text: String, line: &String| writing::joined(&text, line);
        let report = self.report.iter().fold(String::new(), join);
        let says_so = self.language.is_unspaced() && Need::Reporting.is_in(first);
        if is_order || says_so || Need::Reporting.starts(first) {
            return report;
        }
        Stock::Report.say(self.language, &[&writing::uncapitalised(&report)])
    }

    fn usual_report(&self) -> Stock {
        let task = self.opening.as_ref().or(self.body.as_ref());
        let task = task.or(self.steps.first());
        if self.abilities.contains(&Ability::Edit) {
            Stock::ReportEdits
        } else if self.abilities.contains(&Ability::Web) {
            Stock::ReportSources
        } else if task.is_some_and(|task| Need::Reviewing.is_in(task)) {
            Stock::ReportFindings
        } else {
            Stock::ReportAnswer
        }
    }
}

/// The items with their markers. A single one is no list.
fn list(items: &[String], marker: impl Fn(usize) -> String) -> String {
    if let [only] = items {
        return only.clone();
    }
    let mut lines = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let marker = marker(index);
        let indented = textwrap::indent(item, &" ".repeat(marker.len()));
        lines.push(marker + indented.trim_start());
    }
    lines.join("\n")
}
