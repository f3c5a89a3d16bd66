//! Reading a blueprint's files, from the binary or from a folder.

use std::collections::BTreeMap;
use std::path::Path;

use include_dir::{Dir, DirEntry};

use super::{BlueprintError, MANIFEST, Origin};
use crate::claude::project::Setup;
use crate::format::lines;
use crate::system::disk;

const MAX_FILES: usize = 200;
const MAX_BYTES: usize = 4 * 1024 * 1024;

pub(super) fn embedded(folder: &Dir<'_>) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let mut pending = Vec::from_iter(folder.entries());
    while let Some(entry) = pending.pop() {
        match (entry, entry.path().strip_prefix(folder.path())) {
            (DirEntry::File(file), Ok(path)) => files.extend(
                file.contents_utf8()
                    .map(|text| (disk::slashed(path), plain(text))),
            ),
            _ => pending.extend(entry.children()),
        }
    }
    files
}

/// Hidden files and the blueprint's own README are no part of it.
pub(super) fn read(
    folder: &Path,
    origin: Origin,
    setup: &Setup,
) -> Result<BTreeMap<String, String>, BlueprintError> {
    let places = &setup.places;
    let fault = |path: &Path, problem: &str| BlueprintError {
        file: places.show(path),
        line: 1,
        problem: problem.into(),
    };
    let real = |path: &Path| disk::real_path(path).map_err(|error| fault(path, &error.to_string()));
    // A link to anywhere else would copy that file into what is generated.
    // Dotfile managers link file by file.
    let tops = [
        real(folder)?,
        real(&folder.join(MANIFEST))?.with_file_name(""),
    ];
    let project = places.git_root.as_ref().unwrap_or(&places.root);
    let tops = match origin {
        Origin::Project if tops[0].starts_with(project) => &tops[..1],
        Origin::Project => return Err(fault(folder, "it is a link that leads out of the project")),
        _ => &tops[..],
    };
    let mut files = BTreeMap::new();
    let mut bytes = 0;
    for path in setup.files.walk(folder) {
        let name = disk::slashed(path.strip_prefix(folder).unwrap_or(&path));
        if name == "README.md" || name.split('/').any(|part| part.starts_with('.')) {
            continue;
        }
        let target = real(&path)?;
        if !tops.iter().any(|top| target.starts_with(top)) {
            return Err(fault(&path, "it is a link that leads out of the blueprint"));
        }
        let text = disk::read_text(&path)
            .map_err(|error| fault(&path, &error.to_string()))?
            .unwrap_or_default();
        bytes += text.len();
        if files.len() == MAX_FILES || bytes > MAX_BYTES {
            return Err(fault(
                &path,
                &format!(
                    "a blueprint holds at most {MAX_FILES} files and {} MiB",
                    MAX_BYTES >> 20
                ),
            ));
        }
        files.insert(name, plain(&text));
    }
    Ok(files)
}

/// A blueprint gives the same files however it was saved or checked out.
fn plain(text: &str) -> String {
    lines::without_bom(text).replace("\r\n", "\n")
}
