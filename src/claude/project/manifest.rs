//! Where a plugin's manifest says that its parts are.

use std::path::PathBuf;

use heck::ToLowerCamelCase;

use super::JsonFile;
use crate::system::disk;

/// The paths inside the plugin that stand under the key for `folder`; `None` if the manifest has no
/// such key.
pub(super) fn declared(manifest: &JsonFile, folder: &str) -> Option<Vec<PathBuf>> {
    // A plugin ships no rules, whatever its manifest says.
    if folder == "rules" {
        return None;
    }
    let node = manifest.at(&[&folder.to_lower_camel_case()])?;
    // Commands may also be an object of `{"source": path}`.
    let sources = node
        .members()
        .iter()
        .filter_map(|command| command.node.get("source"));
    let written = std::iter::once(node)
        .chain(node.items())
        .chain(sources)
        .filter_map(|path| path.as_str());
    let paths = written.map(|path| disk::normalise(&manifest.site.root.join(path)));
    Some(
        paths
            .filter(|path| path.starts_with(&manifest.site.root))
            .collect(),
    )
}
