//! Editing an entry of `.mcp.json`.

use serde_json::Value;

use super::work::Work;
use super::{EditError, json, references};
use crate::claude::facts::server::SERVERS_KEY;
use crate::format::json::JsonEdit;
use crate::format::lines;
use crate::format::tree::Node;

pub fn edit(work: &mut Work<'_>, server: &Node) -> Result<(), EditError> {
    if let Some(flag) = json::other_flags(work).next() {
        return Err(work.idle(flag));
    }
    let old = work.old;
    let file = work.open(&work.setup.files, &old.path)?;
    let fields = Value::from(json::with_fields(work, server)?);
    let mut text = json::patch(file.text(), server, &fields)?;
    let root = crate::format::json::parse(&text)?;
    if let Some(member) = root.get(SERVERS_KEY).and_then(|it| it.member(&old.name)) {
        let key = text[member.key_span.clone()].replace(&old.name, &work.new.name);
        text = lines::splice(&text, member.key_span.clone(), &key);
    }
    let removal = JsonEdit::RemoveKey {
        at: vec![SERVERS_KEY.to_owned(), old.name.clone()],
        value: server.to_json(),
        prune: 1,
    };
    let addition = JsonEdit::insert(&[SERVERS_KEY, &work.new.name], fields);
    work.rewrite_entries(&text, vec![removal], vec![addition])?;
    references::follow(work, None)
}
