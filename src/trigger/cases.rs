//! The trigger-test file: skill-creator's `[{"query", "should_trigger"}]`.

use serde::Serialize;

use crate::format::frontmatter::parse_bool;
use crate::format::json::{self, SyntaxError};
use crate::format::lines::Position;
use crate::format::tree::Node;

/// What the file may be called in a skill's `evals/`. New files get the first name.
pub const FILE_NAMES: [&str; 5] = [
    "trigger-evals.json",
    "trigger-eval.json",
    "trigger_eval.json",
    "trigger_evals.json",
    "eval_queries.json",
];

const QUERY_KEYS: [&str; 2] = ["query", "prompt"];
const LABEL_KEYS: [&str; 3] = ["should_trigger", "shouldTrigger", "should-trigger"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Case {
    pub query: String,
    pub should_trigger: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CasesError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(r#"it must hold a list such as [{{"query": "…", "should_trigger": true}}]"#)]
    NotAList,
    #[error("{0}: this case needs a `query` with some text")]
    NoQuery(Position),
    #[error("{0}: this case needs `should_trigger`, true or false")]
    NoLabel(Position),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaseFile {
    /// The key of the list, in a file that wraps it in an object.
    pub key: Option<String>,
    pub cases: Vec<Case>,
}

/// Reads the list, bare or under any key of an object. Keys that other tools add are passed over.
pub fn parse(text: &str) -> Result<CaseFile, CasesError> {
    let root = json::parse(text)?;
    let holds_cases = |list: &Node| {
        list.items()
            .first()
            .is_some_and(|case| first_of(case, &QUERY_KEYS).is_some())
    };
    let lists = || root.members().iter().filter(|member| member.node.is_list());
    let wrapped = lists()
        .find(|member| holds_cases(&member.node))
        .or_else(|| lists().next());
    let is_blank = root.span.is_empty();
    if wrapped.is_none() && !root.is_list() && !is_blank {
        return Err(CasesError::NotAList);
    }
    let case = |node: &Node| {
        let here = || Position::of(text, node.span.start);
        let query = first_of(node, &QUERY_KEYS)
            .and_then(Node::as_str)
            .filter(|query| !query.trim().is_empty());
        let label = first_of(node, &LABEL_KEYS)
            .and_then(|label| label.as_bool().or_else(|| parse_bool(label.as_str()?)));
        Ok(Case {
            query: query.ok_or_else(|| CasesError::NoQuery(here()))?.to_owned(),
            should_trigger: label.ok_or_else(|| CasesError::NoLabel(here()))?,
        })
    };
    let cases = wrapped
        .map_or(&root, |member| &member.node)
        .items()
        .iter()
        .map(case);
    Ok(CaseFile {
        key: wrapped.map(|member| member.key.clone()),
        cases: cases.collect::<Result<_, CasesError>>()?,
    })
}

/// The text of a new file.
pub fn render(cases: &[Case]) -> String {
    json::render(&cases)
}

fn first_of<'a>(case: &'a Node, keys: &[&str]) -> Option<&'a Node> {
    keys.iter().find_map(|key| case.get(key))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_the_shapes_that_people_publish() {
        for text in [
            r#"[{"query": "畫圖", "should_trigger": true, "note": "kept"}]"#,
            "\u{feff}{\"tags\": [\"x\"],\r\n\
             \"evals\": [{\"prompt\": \"畫圖\", \"shouldTrigger\": \"yes\"}]}\r\n",
        ] {
            assert_eq!(
                parse(text).unwrap().cases,
                [Case {
                    query: "畫圖".into(),
                    should_trigger: true
                }]
            );
        }
    }

    #[test]
    fn a_case_without_a_label_is_refused_with_its_line() {
        let Err(CasesError::NoLabel(position)) = parse("[\n{\"query\": \"a\"}]") else {
            panic!()
        };
        assert_eq!(position.line, 2);
        assert_eq!(parse("{\"query\": \"a\"}"), Err(CasesError::NotAList));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn what_is_written_reads_back(
            rows in prop::collection::vec(("a[\"\\\\\n\t畫😀 ]{0,8}", any::<bool>()), 0..4)
        ) {
            let case = |(query, should_trigger)| Case { query, should_trigger };
            let cases: Vec<_> = rows.into_iter().map(case).collect();
            prop_assert_eq!(parse(&render(&cases)).unwrap().cases, cases);
        }
    }
}
