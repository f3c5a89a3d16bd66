//! Each tool's flags, as its manual gives them.

use super::{Role, Tool};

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
    recursive: None,
    folder: "",
    has_one_dash: false,
};
const FORMATTER: Tool = Tool {
    role: Role::Rewrites,
    dry: "--check --diff",
    ..PLAIN
};

/// The flags that mean the same nearly everywhere.
pub const UNLISTED: Tool = Tool {
    role: Role::Unknown,
    in_place: "--write --fix --in-place --inplace --overwrite",
    outputs: "-o --output --out --outfile --out-file --output-file --outputFile \
            --result-file",
    ..PLAIN
};

const PYTHON: &str = "py pyi ipynb";
const WEB: &str = "js jsx mjs cjs ts tsx mts cts vue";
const WEB_AND_DATA: &str = "js jsx mjs cjs ts tsx mts cts vue json jsonc json5 css scss less \
    html md mdx yaml yml graphql";

pub const TOOLS: &[Tool] = &[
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
        valued: "-n -c --lines --bytes -s --sleep-interval --pid",
        ..PLAIN
    },
    Tool {
        names: "sort shuf tac",
        role: Role::Reorders,
        valued: "-k --key -t --field-separator -S --buffer-size -T --temporary-directory",
        outputs: "-o --output",
        ..PLAIN
    },
    Tool {
        names: "uniq",
        role: Role::Converts,
        valued: "-f -s -w --skip-fields --skip-chars --check-chars",
        ..PLAIN
    },
    Tool {
        names: "xxd",
        role: Role::Converts,
        valued: "-c -l -s -g -o -n -cols -len -seek",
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
        valued: "-w --wrap -f --from-code -t --to-code",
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
        valued: "-e --expression -l --line-length -i=",
        script: Some("-e --expression -f --file"),
        in_place: "-i --in-place",
        inputs: "-f --file",
        ..PLAIN
    },
    Tool {
        names: "awk",
        valued: "-F --field-separator -v --assign -i --include -e --source",
        script: Some("-f --file -e --source"),
        in_place: "-i=inplace --include=inplace",
        inputs: "-f --file",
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
        valued: "-o --output-format -p --input-format -I --indent --arg+ --argjson+",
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
        valued: "-f --flags -n --max-replacements",
        script: Some(""),
        dry: "-p --preview",
        ..PLAIN
    },
    Tool {
        names: "ed ex vi vim nvim nano emacs dos2unix unix2dos recode",
        role: Role::Rewrites,
        valued: "-c --cmd -u -S",
        dry: "-R -M",
        ..PLAIN
    },
    Tool {
        names: "truncate shred fallocate",
        role: Role::Overwrites,
        valued: "-s --size -n --iterations -l --length -r --reference",
        ..PLAIN
    },
    Tool {
        names: "sqlite3 duckdb",
        role: Role::Queries,
        valued: "--cmd --separator --newline --nullvalue",
        inputs: "--init",
        has_one_dash: true,
        ..PLAIN
    },
    Tool {
        names: "prettier",
        valued: "--config --config-precedence --parser --plugin --log-level --ignore-path \
            --tab-width --print-width --arrow-parens --end-of-line --trailing-comma \
            --quote-props --prose-wrap --object-wrap --embedded-language-formatting \
            --html-whitespace-sensitivity --experimental-operator-position --range-start \
            --range-end --cursor-offset --cache-location --cache-strategy --stdin-filepath",
        in_place: "--write -w",
        formats: WEB_AND_DATA,
        ..PLAIN
    },
    Tool {
        names: "eslint",
        valued: "-c --config --ext --global --parser --parser-options --plugin --rule --rulesdir \
            --env --fix-type --ignore-path --ignore-pattern --max-warnings -f --format \
            --cache-location --cache-strategy --stdin-filename --concurrency --flag \
            --report-unused-disable-directives-severity \
            --report-unused-inline-configs --cache-file --suppress-rule --suppressions-location",
        in_place: "--fix",
        outputs: "-o --output-file",
        formats: WEB,
        ..PLAIN
    },
    Tool {
        names: "oxlint",
        valued: "-c --config --tsconfig -A --allow -W --warn -D --deny --ignore-path \
            --ignore-pattern --max-warnings -f --format --threads",
        in_place: "--fix --fix-suggestions --fix-dangerously",
        formats: WEB,
        ..PLAIN
    },
    Tool {
        names: "biome:format biome:check biome:lint",
        valued: "--config-path --max-diagnostics --reporter --diagnostic-level --log-level \
            --log-kind --colors --since --only --skip --indent-style --indent-width \
            --line-ending --line-width --quote-properties --trailing-commas --semicolons \
            --stdin-file-path",
        in_place: "--write --fix --apply --apply-unsafe",
        outputs: "--reporter-file",
        formats: "js jsx mjs cjs ts tsx mts cts json jsonc css graphql",
        ..PLAIN
    },
    Tool {
        names: "jsonlint",
        valued: "-t --indent",
        in_place: "-i --in-place",
        inputs: "-V --validate",
        ..PLAIN
    },
    Tool {
        names: "deno:fmt",
        valued: "-c --config --ext --line-width --indent-width --prose-wrap",
        formats: WEB_AND_DATA,
        ..FORMATTER
    },
    Tool {
        names: "dprint:fmt",
        valued: "-c --config --excludes --log-level -L",
        dry: "--stdin",
        formats: WEB_AND_DATA,
        ..FORMATTER
    },
    Tool {
        names: "black",
        valued: "-c --code -l --line-length -t --target-version --python-cell-magics \
            --enable-unstable-feature --line-ranges --required-version --exclude \
            --extend-exclude --force-exclude --include --stdin-filename -W --workers --config \
            --cache-dir",
        dry: "--check --diff -c --code",
        formats: PYTHON,
        ..FORMATTER
    },
    Tool {
        names: "isort",
        valued: "--sp --settings-path --settings-file --settings --profile -s --skip \
            --extend-skip --sg --skip-glob --extend-skip-glob -l -w --line-length --line-width \
            -m --multi-line -i --indent -a --add-import --rm --remove-import -p --project -o \
            --thirdparty --src --src-path --py --python-version -j --jobs --filename",
        dry: "-c --check --check-only --df --diff -d --stdout --show-config --show-files",
        formats: "py pyi",
        ..FORMATTER
    },
    Tool {
        names: "ruff:format",
        valued: "--config --extension --target-version --output-format --cache-dir --exclude \
            --extend-exclude --line-length --color --stdin-filename --range",
        formats: PYTHON,
        ..FORMATTER
    },
    Tool {
        names: "ruff:check",
        valued: "--config --extension --target-version --output-format --cache-dir --exclude \
            --extend-exclude --line-length --color --stdin-filename --select --ignore \
            --extend-select --per-file-ignores --extend-per-file-ignores --fixable --unfixable \
            --extend-fixable",
        in_place: "--fix --fix-only --add-noqa --add-ignore",
        dry: "--diff --no-fix --show-files --show-settings",
        outputs: "-o --output-file",
        formats: PYTHON,
        ..PLAIN
    },
    Tool {
        names: "autopep8 autoflake",
        valued: "--global-config --config -j --jobs -p --pep8-passes --exclude --ignore --select \
            --max-line-length --line-range+ --range+ --imports",
        in_place: "-i --in-place",
        formats: "py",
        recursive: Some("-r --recursive"),
        ..PLAIN
    },
    Tool {
        names: "yapf",
        valued: "-l --lines -e --exclude --style",
        in_place: "-i --in-place",
        formats: "py",
        recursive: Some("-r --recursive"),
        ..PLAIN
    },
    Tool {
        names: "gofmt goimports gofumpt",
        valued: "--r --local --srcdir --lang --modpath",
        in_place: "--w",
        formats: "go",
        has_one_dash: true,
        ..PLAIN
    },
    Tool {
        names: "rustfmt",
        valued: "--edition --style-edition --emit --config --config-path --color --print-config",
        dry: "--check --emit=stdout --print-config",
        formats: "rs",
        ..FORMATTER
    },
    Tool {
        names: "clang-format",
        valued: "--style --fallback-style --assume-filename --lines --offset --length",
        in_place: "--i",
        dry: "--n --dry-run",
        has_one_dash: true,
        ..PLAIN
    },
    Tool {
        names: "shfmt",
        valued: "--i --indent --ln --language-dialect --filename",
        in_place: "--w --write",
        formats: "sh bash",
        has_one_dash: true,
        ..PLAIN
    },
    Tool {
        names: "rubocop",
        valued: "-c --config --only --except -f --format -r --require --plugin --fail-level \
            --cache -C",
        in_place: "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all \
            --fix-layout",
        outputs: "-o --out",
        formats: "rb rake gemspec",
        ..PLAIN
    },
    Tool {
        names: "terraform:fmt tofu:fmt",
        dry: "--check --write=false",
        formats: "tf tfvars",
        recursive: Some("--recursive"),
        folder: "--chdir",
        has_one_dash: true,
        ..FORMATTER
    },
];
