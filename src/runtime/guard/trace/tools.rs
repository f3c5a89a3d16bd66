//! What ordinary programs do with the files in their arguments.

use ignore::gitignore::Gitignore;

use super::{Run, Tracer, code, filters, unknown};
use crate::runtime::guard::options::{Options, listed};
use crate::runtime::guard::policy::Action;
use crate::runtime::guard::spellings::SQL_VERBS;
use crate::system::git;

/// Each field but `role` is a list of names or flags.
struct Tool {
    /// A name with a colon, such as `ruff:format`, includes its subcommand.
    names: &'static str,
    role: Role,
    /// The flags that take a value, besides `inputs` and `outputs`.
    valued: &'static str,
    /// Unless one of these is given, the first operand is a script and not a file.
    script: Option<&'static str>,
    /// With one of these, it rewrites its operands.
    in_place: &'static str,
    /// With one of these, it doesn't.
    dry: &'static str,
    /// The flags whose value it reads, and those whose value it writes.
    inputs: &'static str,
    outputs: &'static str,
    /// The extensions that it looks for in a folder. It expands globs itself.
    formats: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Its operands are not files, or it doesn't open them.
    Names,
    Reads,
    /// It prints only a number for each file.
    Counts,
    /// It prints the lines that it reads, in some order.
    Reorders,
    /// It reads its first operand and writes its second.
    Converts,
    Rewrites,
    Overwrites,
    /// It rewrites its first operand if the rest, or its input, is SQL that changes something.
    Queries,
    /// Nothing is known of it, so only a file that exists is taken for one that it reads.
    Unknown,
}

const PLAIN: Tool = Tool {
    names: "",
    role: Role::Reads,
    valued: "",
    script: None,
    in_place: "",
    dry: "",
    inputs: "",
    outputs: "",
    formats: "",
};
const FORMATTER: Tool = Tool {
    role: Role::Rewrites,
    dry: "--check --diff --dry-run --check-only",
    ..PLAIN
};

/// The flags that mean the same nearly everywhere.
const UNLISTED: Tool = Tool {
    role: Role::Unknown,
    in_place: "--write --fix --in-place --inplace --overwrite",
    outputs: "-o --output --out --outfile --out-file --output-file --outputFile --result-file",
    ..PLAIN
};

const WEB: &str = "js jsx mjs cjs ts tsx mts cts vue";
const WEB_AND_DATA: &str =
    "js jsx mjs cjs ts tsx mts cts vue json jsonc json5 css scss less html md mdx yaml yml graphql";

#[rustfmt::skip]
const TOOLS: &[Tool] = &[
    Tool { names: "stat du df file tree chmod chown chgrp chattr lsattr getfacl type hash wait sleep \
                   kill pkill pgrep printenv seq date man help whereis lsof fuser namei yes expr logger say exa eza \
                   inotifywait compgen shopt umask",
           role: Role::Names, ..PLAIN },
    Tool { names: "wc md5sum sha1sum sha256sum shasum cksum", role: Role::Counts, ..PLAIN },
    Tool { names: "cut paste join comm cmp diff sdiff diff3 colordiff less more bat batcat nl od hexdump strings rev \
                   fold fmt column expand pr look zcat envsubst",
           valued: "--label -d=", ..PLAIN },
    Tool { names: "head tail", valued: "-n -c --lines", ..PLAIN },
    Tool { names: "sort shuf tac", role: Role::Reorders, valued: "-k -t", outputs: "-o --output", ..PLAIN },
    Tool { names: "uniq", role: Role::Converts, valued: "-f -s -w", ..PLAIN },
    Tool { names: "xxd", role: Role::Converts, valued: "-c -l -s -g", ..PLAIN },
    Tool { names: "json.tool", role: Role::Converts, valued: "--indent", ..PLAIN },
    Tool { names: "base64 base32 iconv", valued: "-w -f -t", outputs: "-o --output", ..PLAIN },
    Tool { names: "openssl", role: Role::Unknown, inputs: "-in", outputs: "-out -keyout", ..PLAIN },
    Tool { names: "sed", valued: "-e --expression -l -i=", script: Some("-e --expression -f --file"),
           in_place: "-i --in-place", inputs: "-f --file", ..PLAIN },
    Tool { names: "awk", valued: "-F -v -i --include -e", script: Some("-f -e"), in_place: "-i --include",
           inputs: "-f", ..PLAIN },
    Tool { names: "jq gojq jaq", valued: "--arg+ --argjson+ --rawfile+ --slurpfile+ --indent",
           script: Some("-f --from-file"), in_place: "-i --in-place",
           inputs: "-f --from-file --rawfile --slurpfile", ..PLAIN },
    Tool { names: "yq", valued: "-o -p -I", in_place: "-i --inplace --in-place", ..PLAIN },
    Tool { names: "mlr", in_place: "-I", ..PLAIN },
    Tool { names: "sd", role: Role::Rewrites, script: Some(""), dry: "-p --preview", ..PLAIN },
    Tool { names: "ed ex vi vim nvim nano emacs dos2unix unix2dos recode", role: Role::Rewrites, valued: "-c --cmd",
           dry: "-R", ..PLAIN },
    Tool { names: "truncate shred fallocate", role: Role::Overwrites, valued: "-s --size -n -l -r", ..PLAIN },
    Tool { names: "sqlite3 duckdb", role: Role::Queries, valued: "-cmd -separator", ..PLAIN },
    Tool { names: "prettier", valued: "--config --parser --log-level --ignore-path --tab-width", in_place: "--write -w",
           formats: WEB_AND_DATA, ..PLAIN },
    Tool { names: "eslint oxlint", valued: "-c --config --ext", in_place: "--fix", outputs: "-o --output-file",
           formats: WEB, ..PLAIN },
    Tool { names: "biome:format biome:check biome:lint", in_place: "--write --fix --apply",
           formats: "js jsx mjs cjs ts tsx json jsonc css", ..PLAIN },
    Tool { names: "jsonlint", in_place: "-i --in-place", ..PLAIN },
    Tool { names: "deno:fmt dprint:fmt", formats: WEB_AND_DATA, ..FORMATTER },
    Tool { names: "black isort ruff:format", formats: "py pyi", ..FORMATTER },
    Tool { names: "ruff:check autopep8 yapf autoflake", in_place: "--fix -i --in-place", formats: "py pyi", ..PLAIN },
    Tool { names: "gofmt goimports gofumpt", in_place: "-w", formats: "go", ..PLAIN },
    Tool { names: "rustfmt", valued: "--edition", ..FORMATTER },
    Tool { names: "clang-format", in_place: "-i", ..PLAIN },
    Tool { names: "shfmt", valued: "-i", in_place: "-w --write", formats: "sh bash", ..PLAIN },
    Tool { names: "rubocop", in_place: "-a -A --autocorrect --autocorrect-all", formats: "rb", ..PLAIN },
    Tool { names: "terraform:fmt tofu:fmt", valued: "-check", dry: "-check", formats: "tf tfvars", ..FORMATTER },
];

pub fn apply(tracer: &mut Tracer, run: Run) -> String {
    let with_subcommand = format!(
        "{}:{}",
        run.name,
        run.arguments.first().map_or("", String::as_str)
    );
    let find = |name: &str| TOOLS.iter().find(|tool| listed(tool.names, name));
    let (tool, arguments) = match find(&with_subcommand) {
        Some(tool) => (tool, run.arguments.get(1..).unwrap_or_default()),
        None => (find(run.name).unwrap_or(&UNLISTED), run.arguments),
    };
    let mut options = Options::parse(
        arguments,
        &[tool.valued, tool.inputs, tool.outputs].join(" "),
    );
    // BSD sed takes `-i ''`.
    options.operands.retain(|operand| !operand.is_empty());
    options
        .values(tool.inputs)
        .for_each(|file| tracer.read(file));
    options
        .values(tool.outputs)
        .for_each(|file| tracer.write(file));
    let has_script = tool.script.is_some_and(|flags| !options.has(flags));
    if let (Some(program), "awk") = (options.operands.first().filter(|_| has_script), run.name) {
        code::trace(tracer, code::Language::Awk, program, &[]);
    }
    let files = options.after(usize::from(has_script));
    let is_rewriting =
        (tool.role == Role::Rewrites || options.has(tool.in_place)) && !options.has(tool.dry);
    match tool.role {
        Role::Names => {}
        Role::Counts if tracer.is_sweep(files) => {}
        _ if is_rewriting => tool.rewrite(tracer, files),
        Role::Overwrites => files.iter().for_each(|file| tracer.write(file)),
        Role::Converts => {
            files.iter().take(1).for_each(|file| tracer.read(file));
            files.iter().skip(1).for_each(|file| tracer.write(file));
            return if files.is_empty() && run.name == "uniq" {
                run.stdin.to_owned()
            } else {
                unknown()
            };
        }
        Role::Queries => {
            let sql = [options.after(1).join(" "), run.stdin.to_owned()]
                .join(" ")
                .to_uppercase();
            let changes = sql.split(';').any(|one| {
                one.split_whitespace()
                    .next()
                    .is_some_and(|verb| listed(SQL_VERBS, verb))
            });
            files.iter().take(1).for_each(|file| tracer.read(file));
            files
                .iter()
                .take(usize::from(changes))
                .for_each(|file| tracer.write(file));
        }
        Role::Unknown => {
            let values = options.flags.iter().filter_map(|(_, value)| value.as_ref());
            // `@file` and `name=@file` are how many programs take a file's content.
            for word in files
                .iter()
                .chain(values)
                .filter_map(|word| word.rsplit(['@', '=']).next())
            {
                if tracer.watch.has(Action::Read) && tracer.exists(word) {
                    tracer.load(word);
                }
            }
        }
        Role::Reads | Role::Counts | Role::Reorders | Role::Rewrites => {
            files.iter().for_each(|file| tracer.read(file));
            if run.name == "diff" && options.has("-r --recursive") {
                files
                    .iter()
                    .for_each(|folder| tracer.touch_all(Action::Read, &tracer.path(folder)));
            }
        }
    }
    if tool.role == Role::Reorders {
        filters::input(tracer, files, run.stdin)
    } else {
        unknown()
    }
}

impl Tool {
    fn rewrite(&self, tracer: &mut Tracer, operands: &[String]) {
        if self.formats.is_empty() {
            for file in operands {
                tracer.read(file);
                tracer.write(file);
            }
            return;
        }
        let ignored = git::read_patterns(&tracer.path("."), &tracer.path(".prettierignore"))
            .unwrap_or_else(Gitignore::empty);
        let operands = if operands.is_empty() {
            &[".".to_owned()][..]
        } else {
            operands
        };
        for word in operands
            .iter()
            .flat_map(|operand| tracer.own_glob(operand))
            .collect::<Vec<_>>()
        {
            let (path, is_folder) = (tracer.path(&word), tracer.is_folder(&word));
            for file in if is_folder {
                tracer.protected(Action::Edit, &path)
            } else {
                vec![path]
            } {
                let is_its_kind = file
                    .extension()
                    .is_some_and(|extension| listed(self.formats, &extension.to_string_lossy()));
                let is_ignored = self.names == "prettier"
                    && file.starts_with(ignored.path())
                    && ignored
                        .matched_path_or_any_parents(&file, false)
                        .is_ignore();
                if (is_its_kind || !is_folder) && !is_ignored {
                    tracer.write(&file.to_string_lossy());
                }
            }
        }
    }
}
