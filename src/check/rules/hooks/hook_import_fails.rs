//! A hook script that fails while it loads its modules.

use std::path::{Path, PathBuf};

use super::{hook, in_code};
use crate::check::programs::{self, Code, Import, Language, Start};
use crate::check::rules::prelude::*;
use crate::claude::project::{Layout, Site};
use crate::format::{Span, json};
use crate::program::shell;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "hook-import-fails",
    severity: Severity::Warning,
    summary: "A hook script loads a module or a file in a way that fails.",
    explanation: "\
A script that fails as it starts exits 1, which lets the action through. Node
goes by the ending and the nearest package.json: an ES module has no `require`
or `__dirname`, and CommonJS has no `import`. An installed plugin is a copy of
its own folder, under another name, and with only the packages that it locks.",
    bad: &[
        hook!(
            "Stop",
            "",
            r#""type": "command", "command": "node \"$CLAUDE_PROJECT_DIR\"/a.mjs""#
        ),
        file("a.mjs", "const fs = require(\"fs\");\n"),
    ],
    good: &[
        hook!(
            "Stop",
            "",
            r#""type": "command", "command": "node \"$CLAUDE_PROJECT_DIR\"/a.mjs""#
        ),
        file("a.mjs", "import fs from \"fs\";\n"),
    ],
    check,
};

/// The endings that `require` and bundlers try.
const ENDINGS: &[&str] = &["", ".js", ".json", ".cjs", ".mjs", ".ts", ".node"];

#[rustfmt::skip]
const NODE_MODULES: &[&str] = &[
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto",
    "dgram", "diagnostics_channel", "dns", "events", "fs", "http", "http2", "https", "inspector",
    "module", "net", "os", "path", "perf_hooks", "process", "punycode", "querystring", "readline",
    "repl", "stream", "string_decoder", "timers", "tls", "tty", "url", "util", "v8", "vm",
    "worker_threads", "zlib",
];

/// The files from which the client installs a plugin's packages.
const LOCK_FILES: &[&str] = &[
    "package-lock.json",
    "npm-shrinkwrap.json",
    "bun.lock",
    "bun.lockb",
];

/// Names that people give their own Python modules, and that no usual package has.
const OWN_MODULES: &[&str] = &[
    "lib", "utils", "common", "shared", "helpers", "hooks", "core",
];

struct Fault {
    span: Span,
    problem: String,
    mend: &'static str,
}

/// A script, and where it lies.
struct Script<'a, 'c> {
    cx: &'a Context<'c>,
    site: &'a Site,
    command: &'a str,
    start: &'a Start,
    code: &'a Code,
}

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        for start in &program.starts {
            let Some(code) = start.code.as_deref() else {
                continue;
            };
            let script = Script {
                cx,
                site: hook.group.source.site(),
                command: hook.text("command").unwrap_or_default(),
                start,
                code,
            };
            let missing = || code.imports.iter().find_map(|it| script.missing(it));
            if let Some(fault) = script.wrong_module_kind().or_else(missing) {
                let message = format!("{}, so the hook fails", fault.problem);
                in_code(cx, report, hook, code, &fault.span, message).help(fault.mend);
            }
        }
    }
}

fn fault(span: &Span, problem: String, mend: &'static str) -> Option<Fault> {
    Some(Fault {
        span: span.clone(),
        problem,
        mend,
    })
}

impl Script<'_, '_> {
    fn is_run_by(&self, program: &str) -> bool {
        let is_it = |name: &str| shell::program_name(name).starts_with(program);
        match &self.start.interpreter {
            Some(name) => is_it(name),
            None => self
                .code
                .shebang()
                .is_some_and(|line| line.split(' ').nth(1).is_some_and(is_it) || is_it(line)),
        }
    }

    /// The nearest file of this name at or above the script, in the project or plugin.
    fn nearest(&self, name: &str) -> Option<PathBuf> {
        let folders = self.start.path.ancestors().skip(1);
        folders
            .take_while(|folder| folder.starts_with(&self.site.root))
            .map(|folder| folder.join(name))
            .find(|path| self.cx.exists(path))
    }

    /// Whether Node takes it for an ES module, and why. Without a reason it goes by the code.
    fn module_kind(&self) -> Option<(bool, String)> {
        match self.start.path.extension()?.to_str()? {
            "mjs" => Some((true, "its ending".to_owned())),
            "cjs" => Some((false, "its ending".to_owned())),
            "js" => {
                let path = self.nearest("package.json")?;
                let package = json::parse(&self.cx.text(&path)).ok()?;
                let is_module = package.get("type")?.as_str()? == "module";
                Some((is_module, format!("`type` in {}", self.cx.show(&path))))
            }
            _ => None,
        }
    }

    fn wrong_module_kind(&self) -> Option<Fault> {
        let code = self.code;
        if code.language != Language::JavaScript || !self.is_run_by("node") {
            return None;
        }
        let statement = code.imports.iter().find(|it| it.is_statement);
        let by_import = || statement.map(|_| (true, "its `import`".to_owned()));
        let by_await = || {
            let is_at_top = |line: &str| {
                line.starts_with("await ")
                    || (line.starts_with("const ") && line.contains("= await "))
            };
            code.bare
                .lines()
                .any(is_at_top)
                .then(|| (true, "its top-level `await`".to_owned()))
        };
        let (is_module, cause) = self.module_kind().or_else(by_import).or_else(by_await)?;
        if !is_module {
            let problem = format!("{cause} makes this CommonJS, which has no `import`");
            return fault(
                &statement?.span,
                problem,
                "rename the file to end in `.mjs`",
            );
        }
        let is_defined = |name: &str| {
            code.uses(name).any(|(_, rest)| rest.starts_with(" ="))
                || code.mentions(&format!("typeof {name}"))
        };
        let is_call = |(start, rest): &(usize, &str)| {
            rest.starts_with(['(', ',', ')']) && !code.bare[..*start].ends_with(['"', '\'', '`'])
        };
        let (name, start) = ["require", "__dirname"]
            .into_iter()
            .filter(|name| !is_defined(name))
            .find_map(|name| Some((name, code.uses(name).find(is_call)?.0)))?;
        let problem = format!("{cause} makes this an ES module, which has no `{name}`");
        let mend = "use `import` and `import.meta`, or only `require` in a `.cjs` file";
        fault(&(start..start + name.len()), problem, mend)
    }

    fn missing(&self, import: &Import) -> Option<Fault> {
        let name = import.name.as_str();
        let is_plugin = self.site.layout == Layout::Plugin;
        let root = if is_plugin {
            "$CLAUDE_PLUGIN_ROOT/"
        } else {
            "$CLAUDE_PROJECT_DIR/"
        };
        if self.code.language == Language::Python {
            self.missing_in_python(import)
        } else if name.starts_with("./") || name.starts_with("../") {
            self.missing_file(import, &self.start.path.parent()?.join(name))
        } else if let Some(inner) = name
            .strip_prefix(root)
            .filter(|_| self.site.layout != Layout::Config)
        {
            self.missing_file(import, &self.site.root.join(inner))
        } else if is_plugin && self.is_run_by("node") {
            self.missing_package(import)
        } else {
            None
        }
    }

    fn missing_file(&self, import: &Import, path: &Path) -> Option<Fault> {
        let name = &import.name;
        let path = disk::normalise(path);
        if self.site.layout == Layout::Plugin && !path.starts_with(&self.site.root) {
            let problem = format!("`{name}` is outside the plugin, and no installed copy has it");
            return fault(&import.span, problem, "move the file into the plugin");
        }
        if self.cx.exists(&path)
            || programs::is_built(name)
            || name[1..].contains(['$', '*'])
            || name.contains(".env")
        {
            return None;
        }
        let has_twin = ENDINGS.iter().any(|ending| {
            let mut longer = path.clone().into_os_string();
            longer.push(ending);
            self.cx.exists(Path::new(&longer)) || self.cx.exists(&path.with_extension("ts"))
        });
        if !has_twin && !self.cx.is_left_out_of_checkout(&path) {
            let problem = format!("`{name}` doesn't exist");
            return fault(&import.span, problem, "correct the path, or add the file");
        }
        if has_twin && import.is_statement && self.is_run_by("node") {
            let problem = format!("`import` adds no ending to `{name}`");
            return fault(&import.span, problem, "write the file's whole name");
        }
        None
    }

    fn missing_package(&self, import: &Import) -> Option<Fault> {
        let name = import.name.as_str();
        let is_built_in =
            name.contains([':', '#']) || NODE_MODULES.contains(&name.split('/').next()?);
        if is_built_in
            || name.starts_with('/')
            || LOCK_FILES.iter().any(|it| self.nearest(it).is_some())
            || self.nearest("node_modules").is_some()
        {
            return None;
        }
        let problem = format!("the plugin has no npm or bun lock file to install `{name}` from");
        fault(&import.span, problem, "commit one, or bundle the script")
    }

    fn missing_in_python(&self, import: &Import) -> Option<Fault> {
        let name = import.name.as_str();
        let code = self.code;
        if name == "." {
            let problem = "a script that is run by its path can't import relatively".to_owned();
            return fault(&import.span, problem, "leave out the dot");
        }
        let is_declared = code.text.contains("# /// script")
            && code
                .text
                .lines()
                .any(|line| line.starts_with('#') && line.contains(&format!("\"{name}")));
        if is_declared && self.is_run_by("python") {
            let problem = format!("python doesn't install `{name}` from the script's own list");
            return fault(&import.span, problem, "start it with `uv run`");
        }
        let folder = self.start.path.parent()?;
        let is_beside = || {
            [name.to_owned(), format!("{name}.py")]
                .iter()
                .any(|it| self.cx.exists(&folder.join(it)))
        };
        if OWN_MODULES.contains(&name)
            && self.is_run_by("python")
            && !self.command.contains("PYTHONPATH")
            && !code.mentions("sys.path")
            && !is_beside()
        {
            let problem = format!("there is no `{name}` beside the script, where Python looks");
            return fault(
                &import.span,
                problem,
                "move it there, or add its folder to `sys.path`",
            );
        }
        let is_own_folder = self.site.layout == Layout::Plugin
            && self
                .site
                .root
                .file_name()
                .is_some_and(|folder| folder == name)
            && code.bare[import.span.end..].starts_with('.');
        let has_package = || {
            let files = self.cx.setup.files.walk(&self.site.root);
            let mut inner = files
                .iter()
                .filter_map(|it| it.strip_prefix(&self.site.root).ok());
            inner.any(|path| path.iter().any(|part| part == name))
        };
        if is_own_folder && !has_package() {
            let problem = format!("an installed plugin's folder is not called `{name}`");
            return fault(
                &import.span,
                problem,
                "import from the plugin's root, without its name",
            );
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn what_a_script_loads_must_be_there() {
        let module = r#"{"type": "module"}"#;
        for (command, name, text, package, words) in [
            (
                "node",
                "a.js",
                "const a = require('fs')",
                module,
                "no `require`",
            ),
            ("node", "a.js", "const a = require('fs')", "{}", ""),
            ("node", "a.cjs", "const a = require('fs')", module, ""),
            ("bun", "a.js", "const a = require('fs')", module, ""),
            ("node", "a.cjs", "import a from 'fs'", "{}", "no `import`"),
            (
                "node",
                "a.js",
                "const a = require('./gone')",
                "{}",
                "doesn't exist",
            ),
            ("node", "a.js", "const a = require('./lib')", "{}", ""),
            ("node", "a.mjs", "import a from './lib'", "{}", "no ending"),
            (
                "node",
                "a.js",
                "try {\n  require('./gone')\n} catch {}",
                "{}",
                "",
            ),
            (
                "bash",
                "a.sh",
                ". \"$(dirname \"$0\")/gone.sh\"",
                "{}",
                "doesn't exist",
            ),
            (
                "bash",
                "a.sh",
                ". \"$(dirname \"$0\")/gone.sh\" || true",
                "{}",
                "",
            ),
            ("python3", "a.py", "from .lib import a", "{}", "relatively"),
        ] {
            let command = format!("{command} $CLAUDE_PROJECT_DIR/{name}");
            let handler = serde_json::json!({"type": "command", "command": command});
            let settings = serde_json::json!({"hooks": {"Stop": [{"hooks": [handler]}]}});
            let settings = settings.to_string();
            let files = [
                (".claude/settings.json", settings.as_str()),
                ("package.json", package),
                ("lib.js", ""),
                (name, text),
            ];
            assert_finding(&RULE, &files, words);
        }
    }
}
