//! Projects and histories of any size, worded from the classifier's corpus.

use std::fmt::Write;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::Sandbox;

static SENTENCES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let corpus = [
        include_str!("../../tests/corpus/card/typed-english.jsonl"),
        include_str!("../../tests/corpus/card/file-lines-2.jsonl"),
    ];
    let rows = corpus
        .into_iter()
        .flat_map(str::lines)
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.map(|row| {
        row["text"]
            .as_str()
            .unwrap()
            .replace(['\n', '@', '!', '$', '`'], " ")
            .replace("---", "")
    })
    .collect()
});

fn sentence(seed: usize) -> &'static str {
    &SENTENCES[xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()) as usize % SENTENCES.len()]
}

/// Two sentences, so that few texts repeat.
fn text(seed: usize) -> String {
    format!("{}. {}", sentence(2 * seed), sentence(2 * seed + 1))
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    let mut all = String::new();
    for number in 0..count {
        writeln!(all, "{}", line(number)).unwrap();
    }
    all
}

pub fn project(skills: usize) -> Sandbox {
    let sandbox = memory(40)
        .with(
            ".claude/settings.json",
            json!({"permissions": {"deny": ["Read(.env)"]}, "skillListingBudgetFraction": 1})
                .to_string(),
        )
        .with(
            ".claude/agents/reviewer.md",
            "---\nname: reviewer\ndescription: Reviews a diff\ntools: Read\n---\nReview it.\n",
        )
        // agnix takes quadratic time on this one rule.
        .with(".agnix.toml", "[rules]\ndisabled_rules = [\"CC-SK-025\"]\n");
    for skill in 0..skills {
        let body = lines(20, |step| {
            format!("{}. {}", step + 1, sentence(skill * 20 + step))
        });
        let file = format!(
            "---\nname: skill-{skill}\ndescription: {}\n---\n\n{body}",
            json!(text(skill))
        );
        sandbox.write(&format!(".claude/skills/skill-{skill}/SKILL.md"), file);
    }
    sandbox
}

pub fn tested(skills: usize) -> Sandbox {
    let sandbox = project(skills);
    for skill in 0..skills {
        let cases: Value = (0..20)
            .map(|case| json!({"query": text(skill * 20 + case), "should_trigger": case < 10}))
            .collect();
        sandbox.write(
            &format!(".claude/skills/skill-{skill}/evals/trigger-evals.json"),
            cases.to_string(),
        );
    }
    sandbox
}

pub fn memory(length: usize) -> Sandbox {
    let line = |number| {
        if number % 10 == 0 {
            format!("## Topic {number}")
        } else {
            format!("- {}", sentence(number))
        }
    };
    Sandbox::new().with("CLAUDE.md", lines(length, line))
}

pub fn batch() -> Sandbox {
    Sandbox::new().with(
        "batch.jsonl",
        lines(20_000, |number| {
            json!({"text": sentence(number)}).to_string()
        }),
    )
}

/// Ten guards, eight of them on names at any depth, in a project of ten files a folder. One file in
/// a hundred is protected.
pub fn ten_guards(files: usize) -> Sandbox {
    let sandbox = guarded(10);
    for number in 0..files {
        let folder = format!("p{}/m{}/d{}", number / 1000, number / 100, number / 10);
        let extension = if number % 100 == 0 { "pb.go" } else { "go" };
        sandbox.write(&format!("{folder}/{number}.{extension}"), "");
    }
    let anchored = "data/*.json db/migrations";
    let anywhere = "*.lock *.pb.go *.min.js *.pem .env dist/ vendor/ generated/";
    for path in anchored.split(' ').chain(anywhere.split(' ')) {
        sandbox.ok(&format!("new hook --no-edit '{path}' --yes"));
    }
    let after = sandbox
        .read("before.json")
        .replace("PreToolUse", "PostToolUse");
    sandbox.with("after.json", after)
}

/// A shell call that is let through, so that the tripwire has to look at every protected file.
pub fn guarded(files: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..files {
        sandbox.write(&format!("data/{number}.json"), "[]");
    }
    let command = "cd src && grep -rl total . | xargs sed -i 's/total/sum/' && pnpm test";
    let call = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "tool_use_id": "t",
        "cwd": sandbox.root,
        "tool_name": "Bash",
        "tool_input": {"command": command},
    });
    sandbox.with("before.json", call.to_string())
}

pub fn history(prompts: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |number: usize| {
        json!({
            "display": text(number),
            "pastedContents": {},
            "timestamp": number * 60_000,
            "project": sandbox.root,
            "sessionId": (number / 20).to_string(),
        })
    };
    sandbox.write(
        "~/.claude/history.jsonl",
        lines(prompts, |number| row(number).to_string()),
    );
    sandbox
}

/// 200 conversations of 5 MB, in which tool results take most of the room.
pub fn transcripts() -> Sandbox {
    let sandbox = Sandbox::new();
    let output = lines(24, |number| sentence(number).to_owned());
    let folder = sandbox
        .root
        .to_string_lossy()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let result = json!({
        "type": "user",
        "cwd": sandbox.root,
        "message": {"content": [{"type": "tool_result", "content": output}]},
        "toolUseResult": {"stdout": output},
    })
    .to_string();
    for session in 0..200 {
        let row = |number: usize| {
            if !number.is_multiple_of(25) {
                return result.clone();
            }
            let prompt = json!({
                "type": "user",
                "cwd": sandbox.root,
                "sessionId": session.to_string(),
                "origin": {"kind": "human"},
                "promptSource": "typed",
                "message": {"content": text(session * 10_000 + number)},
            });
            prompt.to_string()
        };
        sandbox.write(
            &format!("~/.claude/projects/{folder}/{session}.jsonl"),
            lines(5_200_000 / result.len(), row),
        );
    }
    sandbox
}

/// A workspace of a hundred files a package. One file in fifty is generated.
pub fn repository(files: usize) -> Sandbox {
    let manifest = json!({
        "scripts": {"test": "vitest run", "format": "prettier --write ."},
        "devDependencies": {"prettier": "3", "vitest": "3"},
    });
    let sandbox = Sandbox::new()
        .with(".git/HEAD", "ref: refs/heads/main\n")
        .with(".gitignore", ".env\n.env.*\n")
        .with("package.json", manifest.to_string())
        .with("pnpm-lock.yaml", "");
    let code = "let a = 1;\n".repeat(200);
    for number in 0..files {
        let package = format!("packages/p{}", number / 100);
        if number.is_multiple_of(100) {
            sandbox.write(&format!("{package}/package.json"), "{}");
        }
        let header = match number % 50 {
            0 => "Code generated by gen. DO NOT EDIT.",
            _ => "Licensed under the MIT licence.",
        };
        let file = format!("{package}/d{}/{number}.ts", number / 10);
        sandbox.write(&file, format!("// {header}\n{code}"));
    }
    sandbox
}
