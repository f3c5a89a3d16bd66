//! What ordinary programs do with the files in their arguments.

use super::options::{Options, row_for};

/// Each field but `role` is a list of names or flags.
pub struct Tool {
    /// A name with a colon, such as `ruff:format`, includes its subcommand.
    names: &'static str,
    pub role: Role,
    /// The flags that take a value, besides `inputs` and `outputs`.
    pub valued: &'static str,
    /// Unless one of these is given, the first operand is a script and not a file.
    pub script: Option<&'static str>,
    /// With one of these, it rewrites its operands.
    pub in_place: &'static str,
    /// With one of these, it doesn't.
    pub dry: &'static str,
    /// The flags whose value it reads.
    pub inputs: &'static str,
    /// The flags whose value it writes.
    pub outputs: &'static str,
    /// The extensions that it looks for in a folder. It expands globs itself.
    pub formats: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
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
    outputs: "-o --output --out --outfile --out-file --output-file --outputFile \
            --result-file",
    ..PLAIN
};

const WEB: &str = "js jsx mjs cjs ts tsx mts cts vue";
const WEB_AND_DATA: &str = "js jsx mjs cjs ts tsx mts cts vue json jsonc json5 css scss less \
    html md mdx yaml yml graphql";

const TOOLS: &[Tool] = &[
    Tool {
        names: "stat du df file tree chmod chown chgrp chattr lsattr getfacl type hash wait \
            sleep kill pkill pgrep printenv seq date man help whereis lsof fuser namei \
            yes expr logger say exa eza inotifywait compgen shopt umask",
        role: Role::Names,
        ..PLAIN
    },
    Tool {
        names: "wc md5sum sha1sum sha256sum shasum cksum",
        role: Role::Counts,
        ..PLAIN
    },
    Tool {
        names: "cut paste join comm cmp diff sdiff diff3 colordiff less more bat batcat nl \
            od hexdump strings rev fold fmt column expand pr look zcat envsubst",
        valued: "--label -d=",
        ..PLAIN
    },
    Tool {
        names: "head tail",
        valued: "-n -c --lines",
        ..PLAIN
    },
    Tool {
        names: "sort shuf tac",
        role: Role::Reorders,
        valued: "-k -t",
        outputs: "-o --output",
        ..PLAIN
    },
    Tool {
        names: "uniq",
        role: Role::Converts,
        valued: "-f -s -w",
        ..PLAIN
    },
    Tool {
        names: "xxd",
        role: Role::Converts,
        valued: "-c -l -s -g",
        ..PLAIN
    },
    Tool {
        names: "json.tool",
        role: Role::Converts,
        valued: "--indent",
        ..PLAIN
    },
    Tool {
        names: "base64 base32 iconv",
        valued: "-w -f -t",
        outputs: "-o --output",
        ..PLAIN
    },
    Tool {
        names: "openssl",
        role: Role::Unknown,
        inputs: "-in",
        outputs: "-out -keyout",
        ..PLAIN
    },
    Tool {
        names: "sed",
        valued: "-e --expression -l -i=",
        script: Some("-e --expression -f --file"),
        in_place: "-i --in-place",
        inputs: "-f --file",
        ..PLAIN
    },
    Tool {
        names: "awk",
        valued: "-F -v -i --include -e",
        script: Some("-f -e"),
        in_place: "-i --include",
        inputs: "-f",
        ..PLAIN
    },
    Tool {
        names: "jq gojq jaq",
        valued: "--arg+ --argjson+ --rawfile+ --slurpfile+ --indent",
        script: Some("-f --from-file"),
        in_place: "-i --in-place",
        inputs: "-f --from-file --rawfile --slurpfile",
        ..PLAIN
    },
    Tool {
        names: "yq",
        valued: "-o -p -I",
        in_place: "-i --inplace --in-place",
        ..PLAIN
    },
    Tool {
        names: "mlr",
        in_place: "-I",
        ..PLAIN
    },
    Tool {
        names: "sd",
        role: Role::Rewrites,
        script: Some(""),
        dry: "-p --preview",
        ..PLAIN
    },
    Tool {
        names: "ed ex vi vim nvim nano emacs dos2unix unix2dos recode",
        role: Role::Rewrites,
        valued: "-c --cmd",
        dry: "-R",
        ..PLAIN
    },
    Tool {
        names: "truncate shred fallocate",
        role: Role::Overwrites,
        valued: "-s --size -n -l -r",
        ..PLAIN
    },
    Tool {
        names: "sqlite3 duckdb",
        role: Role::Queries,
        valued: "-cmd -separator",
        ..PLAIN
    },
    Tool {
        names: "prettier",
        valued: "--config --parser --log-level --ignore-path --tab-width",
        in_place: "--write -w",
        formats: WEB_AND_DATA,
        ..PLAIN
    },
    Tool {
        names: "eslint oxlint",
        valued: "-c --config --ext",
        in_place: "--fix",
        outputs: "-o --output-file",
        formats: WEB,
        ..PLAIN
    },
    Tool {
        names: "biome:format biome:check biome:lint",
        in_place: "--write --fix --apply",
        formats: "js jsx mjs cjs ts tsx json jsonc css",
        ..PLAIN
    },
    Tool {
        names: "jsonlint",
        in_place: "-i --in-place",
        ..PLAIN
    },
    Tool {
        names: "deno:fmt dprint:fmt",
        formats: WEB_AND_DATA,
        ..FORMATTER
    },
    Tool {
        names: "black isort ruff:format",
        formats: "py pyi",
        ..FORMATTER
    },
    Tool {
        names: "ruff:check autopep8 yapf autoflake",
        in_place: "--fix -i --in-place",
        formats: "py pyi",
        ..PLAIN
    },
    Tool {
        names: "gofmt goimports gofumpt",
        in_place: "-w",
        formats: "go",
        ..PLAIN
    },
    Tool {
        names: "rustfmt",
        valued: "--edition",
        ..FORMATTER
    },
    Tool {
        names: "clang-format",
        in_place: "-i",
        ..PLAIN
    },
    Tool {
        names: "shfmt",
        valued: "-i",
        in_place: "-w --write",
        formats: "sh bash",
        ..PLAIN
    },
    Tool {
        names: "rubocop",
        in_place: "-a -A --autocorrect --autocorrect-all",
        formats: "rb",
        ..PLAIN
    },
    Tool {
        names: "terraform:fmt tofu:fmt",
        valued: "-check",
        dry: "-check",
        formats: "tf tfvars",
        ..FORMATTER
    },
];

impl Tool {
    /// The row for the program that [`family`](super::spellings::family) names so, and its
    /// arguments sorted by that row.
    pub fn read(name: &str, arguments: &[String]) -> (&'static Self, Options) {
        let row = row_for(TOOLS, |row| row.names, name, arguments);
        let (tool, arguments) = row.unwrap_or((&UNLISTED, arguments));
        let valued = [tool.valued, tool.inputs, tool.outputs].join(" ");
        let mut options = Options::parse(arguments, &valued);
        // BSD sed takes `-i ''`.
        options.operands.retain(|operand| !operand.is_empty());
        (tool, options)
    }
}
