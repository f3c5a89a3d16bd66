//! Editing the lines that claudegen has added to a memory file, or such a file as a whole.

use super::EditError;
use super::work::Work;
use crate::change::plan::Edit;
use crate::format::markdown::Entry;
use crate::format::{inert, lines};
use crate::jobs::new::{Opt, local, memory};

pub fn edit_lines(work: &mut Work<'_>, old: &[Entry]) -> Result<(), EditError> {
    let changes = work.changes;
    let heading_flag = Opt::Heading.row().key;
    let others = changes.flags.keys().filter(|flag| *flag != heading_flag);
    if let Some(flag) = others.chain(&changes.unset).next() {
        return Err(work.idle(flag));
    }
    let heading = changes.flags.get(heading_flag).and_then(|it| it.last());
    let texts = match &changes.body {
        Some(body) => vec![inert::for_memory(&memory::as_block(&lines::tidy(body)))],
        None => old.iter().map(|entry| entry.text.clone()).collect(),
    };
    let path = &work.old.path;
    let file = work.open(&work.setup.files, path)?;
    let stays = heading.is_none() && !work.changes_scope();
    let in_place = match &changes.body {
        Some(_) => replaced(file.text(), old, &texts[0]),
        None => file.text().to_owned(),
    };
    if stays && in_place == file.text() {
        if work.is_renamed() {
            return Err(EditError::LineName);
        }
        return Ok(());
    }

    // Only an added entry goes on record, so even one that stays is taken out and added.
    for entry in old {
        work.plan.push(path, Edit::RemoveEntry(entry.clone()));
    }
    let without = work.setup_now()?;
    let first = work.plan.steps.len();
    for text in texts {
        if stays {
            let entry = Entry {
                text,
                ..old[0].clone()
            };
            work.plan.push(path, Edit::AddEntry(entry));
        } else {
            // The record has no heading that was there before the line.
            let heading = heading.unwrap_or(&old[0].heading);
            let heading = Some(heading.as_str()).filter(|it| !it.is_empty());
            memory::add_line(&mut work.plan, &without, work.new.scope, &text, heading)?;
        }
    }
    local::ignore_local_files(&mut work.plan, &work.setup.places);
    work.own_steps_from(first);
    if stays {
        let reordered = work.open(&work.files()?, path)?;
        work.rewrite(path, &reordered, &in_place);
    }
    Ok(())
}

/// The file with `text` where the first entry stood, and without the others.
fn replaced(file: &str, old: &[Entry], text: &str) -> String {
    let mut file = file.to_owned();
    for entry in &old[1..] {
        file = entry.remove_from(&file).unwrap_or(file);
    }
    match old[0].place_in(&file) {
        Some(span) => lines::splice(&file, span, &text.replace('\n', lines::ending(&file))),
        None => file,
    }
}

/// A file has no fields, and the client finds it by its name and place.
pub fn edit_file(work: &mut Work<'_>) -> Result<(), EditError> {
    let path = &work.old.path;
    let (Some(text), false) = (&work.changes.text, work.is_moved()) else {
        let file = work.show(path);
        return Err(EditError::PlainFile { file });
    };
    let file = work.open(&work.setup.files, path)?;
    work.rewrite(path, &file, text);
    Ok(())
}
