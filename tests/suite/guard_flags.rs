//! A guard can be written from flags alone.

use claudegen::internals::{Action, BanKind};

use crate::support::Sandbox;

#[test]
fn any_ban_s_flag_alone_writes_a_guard_that_passes_its_tests() {
    let sandbox = Sandbox::new();
    for (number, kind) in BanKind::all().enumerate() {
        let flag = kind.name();
        let target = if kind.action() == Action::Tool {
            "mcp__a__b"
        } else {
            "word"
        };
        sandbox.ok(&format!("new hook guard-{number} --{flag} {target} --yes"));
        sandbox.ok(&format!("test guard-{number}"));
        sandbox.ok("undo --yes");
    }
    sandbox.ok("new hook limited --no-run 'git commit' --on-branch main --directly --yes");
    sandbox.ok("test limited");
}
