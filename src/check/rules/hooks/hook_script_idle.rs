//! A hook script that defines its work and never starts it.

use super::{hook, in_code, script};
use crate::check::programs::{Code, Language};
use crate::check::rules::prelude::*;
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "hook-script-idle",
    severity: Severity::Warning,
    summary: "A hook script only defines or exports a function, which nothing calls.",
    explanation: "\
Claude Code runs a hook as a program, from top to bottom. It calls no `main` and
no exported function, so such a script exits 0 having done nothing.",
    bad: &[
        hook!("PostToolUse", "Edit|Write"),
        script!("main() { make fmt; }"),
    ],
    good: &[
        hook!("PostToolUse", "Edit|Write"),
        script!("main() { make fmt; }\nmain"),
    ],
    check,
};

const EXPORTS: &[&str] = &["module.exports", "export default"];

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        for code in program.codes() {
            if let Some(span) = uncalled_main(code) {
                let message = "nothing calls `main`, so the hook never does its work";
                in_code(cx, report, hook, code, &span, message)
                    .help("call it at the end of the script");
            } else if let Some(span) = sole_export(code) {
                let message = "Claude Code calls no exported function, so the hook does nothing";
                let mend =
                    "read the event from stdin, and answer with an exit status or JSON on stdout";
                in_code(cx, report, hook, code, &span, message).help(mend);
            }
        }
    }
}

fn uncalled_main(code: &Code) -> Option<Span> {
    let mut uses = code.uses("main");
    let (start, rest) = uses.next()?;
    if uses.next().is_some() {
        return None;
    }
    let before = code.text.get(..start)?;
    let is_definition = match code.language {
        Language::Shell => before.ends_with('\n') && rest.starts_with("()"),
        // A decorator may register it.
        Language::Python => before.ends_with("\ndef ") && !code.mentions("\n@"),
        _ => before.ends_with("\nfunction ") || before.ends_with("\nasync function "),
    };
    is_definition.then(|| start..start + "main".len())
}

fn sole_export(code: &Code) -> Option<Span> {
    let is_inert = !code.reads_stdin
        && !code.delegates
        && !code.mentions("require.main")
        && !code.mentions("argv");
    let found = EXPORTS
        .iter()
        .find_map(|mark| code.bare.find(mark).map(|start| start..start + mark.len()))?;
    let value = code.bare[found.end..].trim_start_matches([' ', '=']);
    let is_function = ["async", "function", "("]
        .iter()
        .any(|opening| value.starts_with(opening));
    (code.language == Language::JavaScript && is_inert && is_function).then_some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_definition_is_told_from_a_call() {
        assert_findings(
            &RULE,
            &[
                (
                    "Stop",
                    "#!/usr/bin/env python3\ndef main():\n    exit(2)",
                    "nothing calls",
                ),
                (
                    "Stop",
                    "#!/usr/bin/env python3\ndef main():\n    exit(2)\nrun(main)",
                    "",
                ),
                (
                    "Stop",
                    "#!/usr/bin/env node\n(async function main() { go() })()",
                    "",
                ),
                (
                    "Stop",
                    "#!/usr/bin/env node\nmodule.exports = async (event) => false",
                    "no exported function",
                ),
                (
                    "Stop",
                    "#!/usr/bin/env node\ngo()\nmodule.exports = { go }",
                    "",
                ),
            ],
        );
    }
}
