//! A skill's files: its body, its references and its script.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use crate::claude::facts::limits::SKILL_BODY_LINES;
use crate::format::{Span, inert, lines, markdown};
use crate::jobs::new::fields::Fields;
use crate::jobs::new::{Draft, GenerateError, Job, Opt, Question};

/// Room under the limit for the frontmatter and what the blueprint adds.
const LINES_KEPT: usize = SKILL_BODY_LINES - 50;
const OVERFLOW_FILE: &str = "references/details.md";

/// For each language of a code fence, the script's extension and the program that runs it.
const RUNNERS: &[(&[&str], &str, &str)] = &[
    (&["sh", "bash", "shell", "zsh"], "sh", "bash"),
    (&["py", "python"], "py", "python3"),
    (&["js", "mjs", "javascript", "node"], "js", "node"),
    (&["rb", "ruby"], "rb", "ruby"),
    (&["ps1", "powershell", "pwsh"], "ps1", "pwsh"),
];

struct Script {
    file_name: String,
    bytes: Vec<u8>,
    /// The block of the text that it was taken from.
    block: Option<Span>,
}

fn wants_script(job: &Job<'_>) -> bool {
    job.blueprint.manifest.bundles_script || job.request.options.script.is_some()
}

pub(super) fn ask_script(job: &Job<'_>) -> Option<Question> {
    if !wants_script(job) || fenced_script(job).is_some() {
        return None;
    }
    Some(Question::line(Opt::Script, "Which script file should it bundle?", "").required())
}

pub(super) fn add(job: &Job<'_>, fields: &Fields, draft: &mut Draft) -> Result<(), GenerateError> {
    let folder = job.file()?.with_file_name("");
    let script = wants_script(job).then(|| script(job)).transpose()?;
    let text = match script.as_ref().and_then(|script| script.block.clone()) {
        Some(block) => {
            let before = job.text()[..block.start].trim_end();
            let after = job.text()[block.end..].trim_start();
            format!("{before}\n\n{after}").trim().to_owned()
        }
        None => job.text().to_owned(),
    };
    let sections = markdown::sections(&text);
    let topics: Vec<_> = sections
        .iter()
        .filter(|section| (1..=3).contains(&section.level))
        .map(|section| inert::for_skill(section.title, false))
        .take(50)
        .collect();
    let has_heading = text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
    let mut values = job.template_values([
        ("has_heading", has_heading.into()),
        ("has_arguments", text.contains("$ARGUMENTS").into()),
        ("as_written", job.brief.body.is_some().into()),
        ("material", text.as_str().into()),
        ("topics", topics.into()),
        (
            "run_script",
            script
                .as_ref()
                .map(|script| run_line(&script.file_name))
                .into(),
        ),
    ]);
    job.set_body(&mut values, text.clone());
    let extra_files = job.blueprint.extra_files(&values)?;
    let holds_text = !extra_files
        .iter()
        .any(|(_, content)| content.contains(&text));

    let (kept, overflow) = text.split_at(if holds_text { cut(&text) } else { text.len() });
    let mut body = if job.request.options.expand == Some(true) {
        kept.to_owned()
    } else {
        job.inert(kept)
    };
    if holds_text && body != kept && job.request.options.expand.is_none() {
        draft.decide(
            "The $1, !`command` or @path in the text is escaped, so Claude reads it as text.",
            "--expand",
        );
    }
    if !overflow.is_empty() {
        body = format!(
            "{}\n\nThis continues in [{OVERFLOW_FILE}]({OVERFLOW_FILE}); read that next.",
            body.trim_end()
        );
        draft.decide(
            format!("The text is too long for one skill, so it continues in {OVERFLOW_FILE}."),
            "--blueprint reference",
        );
    }
    job.set_body(&mut values, body);
    draft.add_document(job, fields, &values)?;

    for (path, content) in extra_files {
        draft.add_file(&folder.join(path), content);
    }
    if !overflow.is_empty() {
        draft.add_file(&folder.join(OVERFLOW_FILE), format!("{overflow}\n"));
    }
    if let Some(script) = script {
        draft.add_file(&folder.join("scripts").join(script.file_name), script.bytes);
    }
    Ok(())
}

/// Where an overlong text breaks: at the last heading that fits, else the last line outside code.
fn cut(text: &str) -> usize {
    let Some((limit, _)) = lines::with_spans(text).nth(LINES_KEPT) else {
        return text.len();
    };
    let mut headings = markdown::sections(text)
        .into_iter()
        .map(|section| section.span.start);
    let heading = headings.rfind(|start| (limit.start / 2..=limit.start).contains(start));
    let code = markdown::code_spans(text)
        .into_iter()
        .find(|span| span.contains(&limit.start));
    heading.unwrap_or(code.map_or(limit.start, |span| lines::line_start(text, span.start)))
}

fn script(job: &Job<'_>) -> Result<Script, GenerateError> {
    let Some(given) = &job.request.options.script else {
        return fenced_script(job)
            .ok_or_else(|| GenerateError::Missing(ask_script(job).into_iter().collect()));
    };
    let path = given.clone();
    let bytes = match job.setup.files.read(&job.setup.places.cwd.join(given)) {
        Ok(Some(bytes)) => bytes,
        Ok(None) => return Err(GenerateError::NoScript { path }),
        Err(source) => return Err(GenerateError::UnreadableScript { path, source }),
    };
    // A shell takes a carriage return for part of the command, and a BOM hides the `#!` line.
    let bytes = str::from_utf8(&bytes).map_or_else(
        |_| bytes.clone(),
        |text| lines::without_bom(text).replace("\r\n", "\n").into_bytes(),
    );
    Ok(Script {
        file_name: Path::new(given)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        bytes,
        block: None,
    })
}

/// The first code block of the text in a language that we know how to run.
fn fenced_script(job: &Job<'_>) -> Option<Script> {
    let mut events = markdown::events(job.text());
    let (extension, block) = events.find_map(|(event, span)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
            Some((runner(&language)?.0, span))
        }
        _ => None,
    })?;
    let mut code = String::new();
    while let Some((Event::Text(text), _)) = events.next() {
        code.push_str(&text);
    }
    Some(Script {
        file_name: format!("{}.{extension}", job.name),
        bytes: code.into(),
        block: Some(block),
    })
}

fn runner(language: &str) -> Option<(&'static str, &'static str)> {
    RUNNERS
        .iter()
        .find(|(languages, ..)| languages.contains(&language))
        .map(|(_, extension, program)| (*extension, *program))
}

fn run_line(file_name: &str) -> String {
    let mut quoted = String::new();
    for c in file_name.chars() {
        if "\"$`\\".contains(c) {
            quoted.push('\\');
        }
        quoted.push(c);
    }
    let path = format!("\"${{CLAUDE_SKILL_DIR}}/scripts/{quoted}\"");
    match file_name
        .rsplit_once('.')
        .and_then(|(_, extension)| runner(extension))
    {
        Some((_, program)) => format!("{program} {path}"),
        None => path,
    }
}
