//! What stands for the edited file in a command.

use std::ffi::OsString;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    /// Its full path.
    File,
    /// Its path from the project's root.
    Path,
    /// The full path of its folder.
    Folder,
}

impl Placeholder {
    pub const ALL: [Self; 3] = [Self::File, Self::Path, Self::Folder];

    pub const fn text(self) -> &'static str {
        match self {
            Self::File => "{file}",
            Self::Path => "{path}",
            Self::Folder => "{folder}",
        }
    }

    pub fn is_in(command: &str) -> bool {
        Self::ALL.iter().any(|it| it.split(command).is_some())
    }

    /// The variable that holds its value while the command runs.
    pub(super) const fn variable(self) -> &'static str {
        match self {
            Self::File => "CLAUDEGEN_FILE",
            Self::Path => "CLAUDEGEN_PATH",
            Self::Folder => "CLAUDEGEN_FOLDER",
        }
    }

    /// Its value for a file whose path from the root is `name`.
    pub(super) fn value(self, file: &Path, name: &str) -> OsString {
        match self {
            Self::File => file.into(),
            Self::Path if name.starts_with('-') => format!("./{name}").into(),
            Self::Path => name.into(),
            Self::Folder => file.parent().unwrap_or(file).into(),
        }
    }

    /// The text before and after it. `${path}` is the shell's own, and no placeholder.
    fn split(self, command: &str) -> Option<(&str, &str)> {
        let mut starts = command.match_indices(self.text()).map(|(at, _)| at);
        let at = starts.find(|at| self == Self::File || !command[..*at].ends_with('$'))?;
        Some((&command[..at], &command[at + self.text().len()..]))
    }

    /// The command with a variable in its place, quoted to suit where it stands.
    fn replace_in(self, command: &str) -> String {
        let name = self.variable();
        let variable = if cfg!(windows) {
            format!("%{name}%")
        } else {
            format!("${{{name}}}")
        };
        let mut line = String::new();
        let mut quote = None;
        let mut is_escaped = false;
        let mut rest = command;
        while let Some((piece, after)) = self.split(rest) {
            for c in piece.chars() {
                quote = match (quote, c) {
                    (None, '"' | '\'') if !is_escaped => Some(c),
                    (Some(open), _) if open == c && !is_escaped => None,
                    _ => quote,
                };
                is_escaped = c == '\\' && !is_escaped && quote != Some('\'');
            }
            line += piece;
            match quote {
                Some('"') => line += &variable,
                Some(_) => line += &format!("'\"{variable}\"'"),
                None => line += &format!("\"{variable}\""),
            }
            rest = after;
        }
        line + rest
    }
}

/// The command with a variable for each placeholder, so that the shell never parses a name.
pub(super) fn with_variables(command: &str) -> String {
    let all = Placeholder::ALL.into_iter();
    all.fold(command.to_owned(), |line, it| it.replace_in(&line))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::system::process;

    #[test]
    fn a_file_name_stays_text_however_the_placeholder_is_quoted() {
        let name = "a b'\"$(echo x)`echo y`*畫";
        for placeholder in Placeholder::ALL {
            for command in [
                "printf %s @",
                "printf %s \"@\"",
                "printf %s '@'",
                r"x=\'; printf %s @",
                "path=; printf %s ${path}@",
            ] {
                let command = command.replace('@', placeholder.text());
                let output = process::shell(&with_variables(&command))
                    .env(placeholder.variable(), name)
                    .output()
                    .unwrap();
                assert_eq!(String::from_utf8_lossy(&output.stdout), name, "{command}");
            }
        }
    }
}
