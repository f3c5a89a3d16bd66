//! Each wrapper's flags, as its manual gives them.

/// Each text is a list of names or flags.
pub struct Wrapper {
    /// A name with a colon, such as `uv:run`, includes its subcommand.
    pub names: &'static str,
    /// The flags that take a value, besides those below.
    pub valued: &'static str,
    /// How many operands of its own come before the command.
    pub own: usize,
    /// If one of these words is there, the command follows it.
    pub marker: &'static str,
    /// The program that gets its operands, if they don't start with one.
    pub program: Option<&'static str>,
    /// The flags whose value is the folder to run in.
    pub folder: &'static str,
    /// The flags whose value is the workspace's package to run in.
    pub package: &'static str,
    /// The flags whose value is a line for a shell.
    pub line: &'static str,
    /// The flags whose value is a file that it loads.
    pub loads: &'static str,
    /// With one of these, it only looks the command up.
    pub lookup: &'static str,
    /// Whether it hands its operands to a shell, rather than run them as they are.
    pub joins: bool,
    /// Whether its operands name what to install, so that only `marker` or `line` gives a command.
    pub lists_tools: bool,
    /// Whether the command is the name of a package.
    pub fetches: bool,
}

const PLAIN: Wrapper = Wrapper {
    names: "",
    valued: "",
    own: 0,
    marker: "",
    program: None,
    package: "",
    folder: "",
    line: "",
    loads: "",
    lookup: "",
    joins: false,
    lists_tools: false,
    fetches: false,
};

/// The exact spellings that only put a project's own tools on the PATH. A flag could make one fetch
/// or run something else, so none is implied. Of two that start alike, the longer is first.
pub const TOOL_RUNNERS: &str = "npx --no-install, npx, bunx, npm exec, pnpm exec, \
    yarn exec, uv run, uvx, poetry run, pipenv run, pdm run, hatch run, rye run, bundle exec, \
    python -m, python3 -m, pnpm, yarn";

const UV_VALUED: &str = "--extra --no-extra --group --no-group --only-group \
    --no-editable-package -w --with --with-editable --with-requirements --package --from -c \
    --constraints -b --build-constraints --overrides --python-platform --torch-backend --index \
    --default-index -i --index-url --extra-index-url -f --find-links --index-strategy \
    --keyring-provider -P --upgrade-package --upgrade-group --resolution --prerelease \
    --prerelease-package --fork-strategy --exclude-newer --exclude-newer-package \
    --no-sources-package --reinstall-package --link-mode -C --config-setting \
    --config-settings-package --no-build-isolation-package --no-build-package \
    --no-binary-package --cache-dir --refresh-package -p --python --python-preference --color \
    --tls-ca-store --allow-insecure-host --project --config-file";

pub const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        names: "nohup builtin setsid chronic unbuffer busybox corepack cross-env shx noglob \
            nocorrect winpty pipenv:run bundle:exec rbenv:exec pyenv:exec asdf:exec rtk \
            rtk:proxy",
        ..PLAIN
    },
    Wrapper {
        names: "rtk:err rtk:test rtk:summary cross-env-shell",
        joins: true,
        ..PLAIN
    },
    Wrapper {
        names: "rtk:read",
        valued: "-l --level -m --max-lines --tail-lines",
        program: Some("cat"),
        ..PLAIN
    },
    Wrapper {
        names: "command",
        lookup: "-v -V",
        ..PLAIN
    },
    Wrapper {
        names: "exec",
        valued: "-a",
        ..PLAIN
    },
    Wrapper {
        names: "env",
        valued: "-u --unset -a --argv0 -P",
        folder: "-C --chdir",
        line: "-S --split-string",
        ..PLAIN
    },
    Wrapper {
        names: "sudo doas",
        valued: "-u --user -g --group -p --prompt -C --close-from -R --chroot -r --role -t \
            --type -T --command-timeout -U --other-user --host",
        folder: "-D --chdir",
        lookup: "-l --list",
        ..PLAIN
    },
    Wrapper {
        names: "su runuser",
        valued: "-u --user -g --group -G --supp-group -s --shell -w --whitelist-environment",
        own: 1,
        marker: "--",
        line: "-c --command --session-command",
        ..PLAIN
    },
    Wrapper {
        names: "script",
        valued: "-I --log-in -O --log-out -B --log-io -T --log-timing -m --logging-format -E \
            --echo -o --output-limit",
        own: 1,
        line: "-c --command",
        ..PLAIN
    },
    Wrapper {
        names: "timeout gtimeout",
        valued: "-s --signal -k --kill-after",
        own: 1,
        ..PLAIN
    },
    Wrapper {
        names: "time gtime",
        valued: "-f --format -o --output",
        ..PLAIN
    },
    Wrapper {
        names: "strace ltrace",
        valued: "-e -E --env -p -u --user -b -I -P -a -o --output -s --string-limit -X -O -S -U",
        ..PLAIN
    },
    Wrapper {
        names: "nice ionice",
        valued: "-n -c --adjustment --class --classdata",
        ..PLAIN
    },
    Wrapper {
        names: "stdbuf",
        valued: "-i -o -e --input --output --error",
        ..PLAIN
    },
    Wrapper {
        names: "flock",
        valued: "-w --timeout --wait -E --conflict-exit-code",
        own: 1,
        line: "-c --command",
        ..PLAIN
    },
    Wrapper {
        names: "taskset chrt direnv:exec nvm:exec rustup:run",
        valued: "-T --sched-runtime -P --sched-period -D --sched-deadline",
        own: 1,
        ..PLAIN
    },
    Wrapper {
        names: "caffeinate",
        valued: "-t -w",
        ..PLAIN
    },
    Wrapper {
        names: "xvfb-run",
        valued: "-e --error-file -f --auth-file -n --server-num -p --xauth-protocol -s \
            --server-args -w --wait",
        ..PLAIN
    },
    Wrapper {
        names: "watch",
        valued: "-n --interval -q --equexit",
        joins: true,
        ..PLAIN
    },
    Wrapper {
        names: "npx pnpx bunx",
        valued: "-p --package --prefix --registry --cache --userconfig --loglevel --node-options \
            --script-shell --allow-scripts --allow-build --reporter",
        package: "-w --workspace",
        line: "-c --call",
        fetches: true,
        ..PLAIN
    },
    Wrapper {
        names: "uvx uv:tool:run",
        valued: UV_VALUED,
        folder: "--directory",
        loads: "--env-file",
        fetches: true,
        ..PLAIN
    },
    Wrapper {
        names: "uv:run",
        valued: UV_VALUED,
        folder: "--directory",
        loads: "--env-file",
        ..PLAIN
    },
    Wrapper {
        names: "pipx:run",
        valued: "--spec --with --python --python-args --fetch-python -i --index-url --pip-args \
            --cooldown --backend",
        fetches: true,
        ..PLAIN
    },
    Wrapper {
        names: "poetry:run",
        valued: "-P --project",
        folder: "-C --directory",
        ..PLAIN
    },
    Wrapper {
        names: "pdm:run hatch:run rye:run pixi:run",
        valued: "-p --project -c --config -e --env --environment --venv -k --skip --pyproject \
            --manifest-path",
        ..PLAIN
    },
    Wrapper {
        names: "composer:exec",
        folder: "-d --working-dir",
        ..PLAIN
    },
    Wrapper {
        names: "conda:run mamba:run micromamba:run",
        valued: "-n --name -p --prefix -r --root-prefix -e --env -a --attach --label",
        folder: "--cwd",
        ..PLAIN
    },
    Wrapper {
        names: "volta:run fnm:exec",
        valued: "--node --npm --pnpm --yarn --env --using --fnm-dir --log-level --arch",
        ..PLAIN
    },
    Wrapper {
        names: "mise:exec mise:x",
        valued: "-E --env -j --jobs",
        marker: "--",
        folder: "-C --cd",
        line: "-c --command",
        lists_tools: true,
        ..PLAIN
    },
    Wrapper {
        names: "dotenv dotenv:run dotenvx:run env-cmd",
        valued: "-v -p -c --env --environments",
        loads: "-e -f --file --env-file",
        ..PLAIN
    },
    Wrapper {
        names: "op:run doppler:run infisical:run aws-vault:exec devbox:run",
        marker: "--",
        line: "--command",
        loads: "--env-file",
        ..PLAIN
    },
    Wrapper {
        names: "nix:develop nix:shell",
        marker: "-c --command",
        ..PLAIN
    },
    Wrapper {
        names: "nix-shell",
        valued: "-A --attr -I --arg+ --argstr+",
        line: "--run --command",
        lists_tools: true,
        ..PLAIN
    },
];
