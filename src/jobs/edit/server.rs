//! Editing an entry of `.mcp.json`.

use super::work::Work;
use super::{EditError, json, references};
use crate::claude::facts::server::SERVERS_KEY;
use crate::format::lines;
use crate::format::tree::Node;

pub fn edit(work: &mut Work<'_>, server: &Node) -> Result<(), EditError> {
    if let Some(flag) = json::other_flags(work).next() {
        return Err(work.idle(flag));
    }
    let old = work.old;
    let file = work.open(&work.setup.files, &old.path)?;
    let fields = json::with_fields(work, server)?;
    let mut text = json::patch(file.text(), server, &fields.into())?;
    let root = crate::format::json::parse(&text)?;
    if let Some(member) = root.get(SERVERS_KEY).and_then(|it| it.member(&old.name)) {
        let key = text[member.key_span.clone()].replace(&old.name, &work.new.name);
        text = lines::splice(&text, member.key_span.clone(), &key);
    }
    work.rewrite(&old.path, &file, &text);
    references::follow(work, None)
}
