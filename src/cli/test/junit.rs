//! Results as JUnit XML. A document holds a failure exactly when the command fails.

use std::fmt::Write;

use super::table;
use crate::claude::facts::Kind;
use crate::format::secrets;
use crate::format::{lines, terminal};
use crate::jobs::test::trigger;
use crate::trigger::Verdict;

pub struct Suite {
    pub name: String,
    pub kind: Kind,
    pub file: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub ending: Ending,
    pub detail: String,
}

pub enum Ending {
    Passed,
    Failed(String),
    Error(String),
    Skipped(String),
}

/// One case for each prompt, and one for the rules that judge the suite as a whole.
impl From<&trigger::Suite> for Suite {
    fn from(suite: &trigger::Suite) -> Self {
        let joined = |problems: Vec<trigger::Problem>| {
            problems
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join("; ")
        };
        let whole = Case {
            name: "the suite as a whole".to_owned(),
            ending: match suite.unproven() {
                _ if !suite.passed() => Ending::Failed(joined(suite.failures())),
                Some(reason) => Ending::Skipped(reason.to_string()),
                None => Ending::Passed,
            },
            detail: joined(suite.warnings()),
        };
        let case = |result: &trigger::CaseResult| {
            let label = if result.case.should_trigger {
                "should trigger"
            } else {
                "should not trigger"
            };
            let parts = [table::verdict(&result.estimate), table::explain(result)];
            let estimate = lines::flatten(parts.join("; ").trim_end_matches("; "));
            let rate = result.live.as_ref().map(|rate| {
                format!(
                    "triggered in {} of {} runs; ",
                    rate.triggered, rate.answered
                )
            });
            let detail = format!("{}estimate: {estimate}", rate.unwrap_or_default());
            let ending = match result.verdict() {
                Verdict::Error => Ending::Error(
                    result
                        .live
                        .as_ref()
                        .and_then(|it| it.error.clone())
                        .unwrap_or_default(),
                ),
                _ if result.is_wrong() && (suite.strict || !suite.passed()) => {
                    Ending::Failed(detail.clone())
                }
                _ if result.is_wrong() => {
                    Ending::Skipped("a wrong verdict, which fails only under --strict".into())
                }
                Verdict::Unsure => Ending::Skipped("the estimate is unsure".into()),
                _ if result.proves_nothing() => {
                    Ending::Skipped("it is quoted in the description".into())
                }
                _ => Ending::Passed,
            };
            Case {
                name: format!("{label}: {}", result.case.query),
                ending,
                detail,
            }
        };
        let cases = suite.cases.iter().map(case).chain([whole]).collect();
        Self {
            name: suite.name.clone(),
            kind: suite.kind,
            file: suite.file.clone(),
            cases,
        }
    }
}

pub fn render(suites: &[Suite]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let _ = writeln!(
        xml,
        "<testsuites name=\"claudegen\" {}>",
        totals(suites.iter().flat_map(|suite| &suite.cases))
    );
    for Suite {
        name,
        kind,
        file,
        cases,
    } in suites
    {
        let name = escape(name);
        let file = escape(file);
        let _ = writeln!(
            xml,
            "  <testsuite name=\"{kind} {name}\" file=\"{file}\" {}>",
            totals(cases.iter())
        );
        for case in cases {
            let _ = writeln!(
                xml,
                "    <testcase classname=\"{kind}.{name}\" name=\"{}\">",
                escape(&case.name)
            );
            if let Some((element, message)) = case.ending.element() {
                let _ = writeln!(xml, "      <{element} message=\"{}\"/>", escape(message));
            }
            if !case.detail.is_empty() {
                let _ = writeln!(
                    xml,
                    "      <system-out>{}</system-out>",
                    escape(&case.detail)
                );
            }
            xml.push_str("    </testcase>\n");
        }
        xml.push_str("  </testsuite>\n");
    }
    xml + "</testsuites>"
}

impl Ending {
    fn element(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Passed => None,
            Self::Failed(message) => Some(("failure", message)),
            Self::Error(message) => Some(("error", message)),
            Self::Skipped(message) => Some(("skipped", message)),
        }
    }
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let elements = cases.clone().filter_map(|case| case.ending.element());
    let [failures, errors, skipped] = ["failure", "error", "skipped"].map(|wanted| {
        elements
            .clone()
            .filter(|(element, _)| *element == wanted)
            .count()
    });
    format!(
        r#"tests="{}" failures="{failures}" errors="{errors}" skipped="{skipped}""#,
        cases.count()
    )
}

/// XML can't hold control characters or the two non-characters, even as references.
fn escape(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\n', "&#10;"),
    ];
    let text = terminal::clean(&secrets::mask(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    entities.iter().fold(text, |text, (character, entity)| {
        text.replace(*character, entity)
    })
}
