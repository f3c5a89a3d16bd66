//! How chezmoi names the files that it will put in the home folder.

/// Each says how the file is installed, and is no part of its name.
const ATTRIBUTES: &[&str] = &[
    "create_",
    "empty_",
    "encrypted_",
    "exact_",
    "executable_",
    "modify_",
    "private_",
    "readonly_",
    "symlink_",
];

/// The name that a file or folder gets once installed: `exact_dot_claude` becomes `.claude`.
pub fn target_name(source: &str) -> String {
    let mut name = source.strip_suffix(".tmpl").unwrap_or(source);
    while let Some(rest) = ATTRIBUTES.iter().find_map(|it| name.strip_prefix(it)) {
        name = rest;
    }
    match name.strip_prefix("dot_") {
        Some(rest) => format!(".{rest}"),
        None => name.to_owned(),
    }
}

/// Whether the source is installed as it stands, and is no template, script or link.
pub fn is_verbatim(source: &str) -> bool {
    let changes = ["encrypted_", "modify_", "symlink_"];
    !source.ends_with(".tmpl") && !changes.iter().any(|it| source.contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_are_no_part_of_the_name() {
        for (source, target) in [
            ("exact_private_dot_claude", ".claude"),
            ("private_executable_guard.sh.tmpl", "guard.sh"),
            ("my_notes.md", "my_notes.md"),
        ] {
            assert_eq!(target_name(source), target);
        }
    }
}
