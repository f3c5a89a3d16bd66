//! `mine` reads the history and transcripts that an interactive session really writes.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use super::harness::{Answer, Model, isolated};
use crate::support::Sandbox;

const CORRECTION: &str = "indent with tabs, not spaces";
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
#[ignore = "needs the real client"]
fn typed_and_pasted_prompts_count_once_each() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let trust = json!({sandbox.root.to_str().unwrap(): {"hasTrustDialogAccepted": true}});
        let state = json!({"hasCompletedOnboarding": true,
            "customApiKeyResponses": {"approved": ["dummy"]}, "projects": trust});
        sandbox.write("~/.claude.json", state.to_string());
        let (sender, turns) = mpsc::channel();
        let mut turn = 0;
        let model = Model::answering(move |request| {
            turn += usize::from(!request.tools().is_empty());
            let _ = sender.send(turn);
            Answer::Text(format!("REPLY{turn}END"))
        });
        let mut command = sandbox.program(&client.path);
        model.connect(&mut command).env("TERM", "xterm");
        let mut terminal =
            rexpect::session::spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap();
        terminal.exp_string("effort").unwrap();

        let list: String = (1..=40)
            .map(|step| format!("{step}. restore backup table number {step}\n"))
            .collect();
        let paste = format!("\x1b[200~{list}\x1b[201~");
        for (keys, turn) in [CORRECTION, CORRECTION, &paste, "yes", &paste, CORRECTION]
            .into_iter()
            .zip(1..)
        {
            for keys in [keys, "\r"] {
                terminal.send(keys).and_then(|_| terminal.flush()).unwrap();
                // Keys that arrive together are taken for a paste, Enter included.
                std::thread::sleep(Duration::from_millis(400));
            }
            while turns.recv_timeout(PATIENCE).unwrap() < turn {}
            terminal.exp_string("END").unwrap();
        }
        terminal.send_line("/exit\r").unwrap();
        terminal.exp_eof().unwrap();
        client.session(&sandbox).prompt(CORRECTION).run([]);

        let report = sandbox.ok("mine --format json").json();
        let found = report["candidates"]
            .as_array()
            .unwrap()
            .iter()
            .map(|candidate| {
                (
                    candidate["count"].as_u64().unwrap(),
                    candidate["text"].as_str().unwrap(),
                )
            });
        let mut found: Vec<_> = found.collect();
        found.sort_unstable();
        assert_eq!(found, [(2, list.trim()), (3, CORRECTION)], "{report:#}");
        assert_eq!(
            (&report["prompts"], &report["skipped_lines"]),
            (&json!(6), &json!(0))
        );
    });
}
