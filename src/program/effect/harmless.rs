//! The commands that are known to do nothing but check, format or show.

use super::{after, entries, outward, scripts};
use crate::program::options::listed;
use crate::program::shell::{self, Command, Part, Redirect, RedirectKind, Simple};
use crate::program::wrappers::TOOL_RUNNERS;

const CHECKS: &str = "pytest, py.test, unittest, mypy, pyright, basedpyright, ty check, pylint, \
    flake8, bandit, pydocstyle, ruff check, ruff format, jest, vitest, mocha, ava, \
    playwright test, cypress run, node --test, node --check, bun test, deno test, deno lint, \
    deno check, eslint, oxlint, stylelint, markdownlint, markdownlint-cli2, tsc, vue-tsc, \
    svelte-check, biome check, biome lint, biome ci, next lint, ng test, ng lint, cargo test, \
    cargo nextest run, cargo check, cargo clippy, cargo build, cargo doc, cargo audit, \
    cargo deny check, go test, go vet, go build, golangci-lint run, staticcheck, rspec, rubocop, \
    standardrb, rails test, phpunit, pest, phpstan, psalm, phpcs, php -l, php artisan test, \
    dotnet test, dotnet build, swift test, swift build, swiftlint, mix test, mix credo, \
    mix compile, dart analyze, dart test, flutter analyze, flutter test, zig test, ctest, \
    clang-tidy, cppcheck, shellcheck, hadolint, yamllint, actionlint, tflint, \
    terraform validate, tofu validate, helm lint, buf lint, sqlfluff lint, typos, codespell, \
    cspell, vale, gitleaks detect, pre-commit run, claudegen check";

const FORMATTERS: &str = "prettier, oxfmt, biome format, dprint fmt, dprint check, deno fmt, \
    black, isort, autopep8, yapf, rustfmt, cargo fmt, gofmt, gofumpt, goimports, go fmt, \
    golangci-lint fmt, clang-format, shfmt, stylua, ktlint, ktfmt, google-java-format, scalafmt, \
    swiftformat, swift-format, dart format, dotnet format, mix format, zig fmt, pint, phpcbf, \
    php-cs-fixer fix, terraform fmt, tofu fmt, buf format, sqlfluff fix, sqlfluff format, \
    taplo fmt, nixfmt, dotnet csharpier format, dotnet fantomas, stree write";

const SHOWS: &str = "git status, git diff, git log, git show, git shortlog, git describe, \
    git rev-parse, git ls-files, git blame, git stash list, git worktree list, gh pr list, \
    gh pr status, gh pr view, gh pr checks, gh issue list, gh issue view, gh run list, docker ps, \
    docker compose ps, kubectl config current-context, cat, head, tail, ls, pwd, cd, wc, grep, \
    rg, jq, cut, echo, printf, whoami, uname, uptime, df, du, true, notify-send, afplay, paplay, \
    aplay, say, tput bel";

/// Flags with which some command above writes a file, or starts a program of the caller's choice.
const ACTING_FLAGS: &str = "-o --output --output-file --pre --exec -exec -toolexec -vettool \
    --ext-diff --basetemp -target --web";

/// Commands that only show, as long as every argument is one of these. `+` is any `+FORMAT`.
const SHOWS_ONLY_WITH: &[(&str, &str)] = &[
    ("git branch", "--show-current --list -a --all -r -v -vv"),
    ("git tag", "--list -l"),
    ("git remote", "-v"),
    ("npm audit", "--json"),
    ("date", "+ -u -R -I --utc --iso-8601"),
    ("hostname", ""),
    ("sort", "-r -n -u -rn -nr"),
    ("uniq", "-c"),
    ("tree", "-d -L 1 2 3"),
];

/// The tests and options of `find` that neither write nor run anything.
const FIND_TESTS: &str = "-name -iname -path -type -maxdepth -mindepth -not -o -a -newer -print";

/// Variables that change how a check reports, and not what runs.
const VARIABLES: &str = "CI NO_COLOR FORCE_COLOR NODE_ENV RAILS_ENV MIX_ENV RUST_BACKTRACE TZ";

/// Whether every part of a line is known to check, format or show.
pub fn is_harmless(line: &str) -> bool {
    let Ok(script) = shell::parse(line) else {
        return false;
    };
    let is_harmless = |command: &Command| match command {
        Command::Simple(simple) => is_plain(simple) && is_known(&simple.arguments()),
        _ => false,
    };
    !script.steps.is_empty()
        && script.steps.iter().all(|step| !step.background)
        && script
            .steps
            .iter()
            .flat_map(|step| &step.pipeline)
            .all(is_harmless)
}

/// Whether the words are all there is to it: nothing is expanded, and no file is written.
fn is_plain(command: &Simple) -> bool {
    let writes_nothing = |redirect: &Redirect| match redirect.kind {
        RedirectKind::Read | RedirectKind::Duplicate => true,
        _ => redirect.target.source == "/dev/null",
    };
    let values = command.assignments.iter().map(|it| &it.value);
    let targets = command.redirects.iter().map(|it| &it.target);
    let mut parts = values
        .chain(targets)
        .chain(&command.words)
        .flat_map(|word| &word.parts);
    parts.all(|part| matches!(part, Part::Bare(_) | Part::Quoted(_)))
        && command.redirects.iter().all(writes_nothing)
        && command
            .assignments
            .iter()
            .all(|it| listed(VARIABLES, &it.name))
}

fn is_known(words: &[String]) -> bool {
    let behind_runner = entries(TOOL_RUNNERS).find_map(|runner| after(words, runner));
    is_in_table(words)
        || is_harmless_script(words)
        || behind_runner.is_some_and(|tool| is_in_table(tool) || is_harmless_script(tool))
}

fn is_in_table(words: &[String]) -> bool {
    if let Some(arguments) = after(words, "find") {
        return arguments
            .iter()
            .all(|word| !word.starts_with('-') || listed(FIND_TESTS, word));
    }
    for (start, allowed) in SHOWS_ONLY_WITH {
        if let Some(arguments) = after(words, start) {
            let is_allowed =
                |word: &String| listed(allowed, if word.starts_with('+') { "+" } else { word });
            return arguments.iter().all(is_allowed);
        }
    }
    let mut starts = [CHECKS, FORMATTERS, SHOWS].into_iter().flat_map(entries);
    let arguments = starts.find_map(|start| after(words, start));
    arguments.is_some_and(|arguments| !arguments.iter().any(|word| is_acting_flag(word)))
}

fn is_acting_flag(word: &str) -> bool {
    let flag = word.split(['=', ':']).next().unwrap_or(word);
    // MSBuild takes the target to run as `-t:Publish`.
    listed(ACTING_FLAGS, flag) || word.starts_with("-t:") || word.starts_with("/t:")
}

fn is_harmless_script(words: &[String]) -> bool {
    let Some(started) = scripts::started(words) else {
        return false;
    };
    let acts = |word: &String| is_acting_flag(word) || outward::of_name(word).is_some();
    !started.names.is_empty()
        && started
            .names
            .iter()
            .all(|name| scripts::is_named_harmless(name))
        && !started.arguments.iter().any(acts)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HARMLESS: &str = "git status, git log --oneline -10 | head -5, cargo test 2>&1, \
        git branch --show-current, npx --no-install eslint --fix {file}, uv run ruff format, \
        CI=1 npm test, npm run lint:fix, yarn test:unit -- --bail, make -j4 lint test, \
        ./gradlew spotlessCheck, ./scripts/run-tests.sh, python -m pytest -q, date +%F, \
        cd web && pnpm typecheck, find . -name '*.md', terraform fmt >/dev/null, bin/rails test";

    const NOT_KNOWN_TO_BE: &str = "git push, git commit -m test, git branch -D x, git tag v1, \
        terraform apply, npm publish, npm audit fix, find . -delete, find . -exec rm {} +, \
        git status > out, git diff --output=a, npm run test-and-deploy, npm run test:nuke, make, \
        make test deploy, make test CMD=x, make -f other test, mvn test deploy, npm ci, \
        cargo test && git push, echo $(git push), cat x | sh, sudo make test, date -s now, \
        npx -p other prettier, ./deploy.sh, ./check.sh --deploy, /tmp/test.sh, pytest &, \
        LD_PRELOAD=x ls, sort -o a, git $X, dotnet build -t:Publish, uv run deploy.py, rm -rf x";

    #[test]
    fn only_what_checks_formats_or_shows_is_harmless() {
        for line in entries(HARMLESS) {
            assert!(is_harmless(line), "{line}");
        }
        for line in entries(NOT_KNOWN_TO_BE).chain(["", "# note", "ls \""]) {
            assert!(!is_harmless(line), "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn one_unknown_part_spoils_a_line(
            harmless in prop::sample::select(Vec::from_iter(entries(HARMLESS))),
            other in prop::sample::select(Vec::from_iter(entries(NOT_KNOWN_TO_BE))),
            joint in prop::sample::select(vec![" && ", " || ", "; ", " | ", "\n"]),
        ) {
            prop_assert!(!is_harmless(&[harmless, other].join(joint)));
            prop_assert!(!is_harmless(&[other, harmless].join(joint)));
        }
    }
}
