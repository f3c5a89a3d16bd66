//! The commands that people name in words: "force push", "new dependencies", "the dev server".

use super::Project;
use super::deed::Deed;
use super::runs::is_global;
use crate::language::bans::Part;
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{Marker, Noun, Verb};
use crate::program::options::listed;
use crate::survey::Ecosystem::{self, DotNet, Go, JavaScript, Jvm, Php, Python, Ruby, Rust};

const DEPLOYS: &str = "vercel deploy, vercel --prod, netlify deploy, fly deploy, flyctl deploy, \
    wrangler deploy, firebase deploy, serverless deploy, cdk deploy, kubectl apply, \
    helm install, helm upgrade, terraform apply";
const DISCARDS: &str = "git reset --hard, git checkout -- ., git restore, git clean, \
    git stash drop, git stash clear";
const REWRITES: &str =
    "git rebase, git commit --amend, git push --force, git filter-branch, git filter-repo";
const WIPES: &str = "DROP DATABASE, DROP SCHEMA, dropdb, prisma migrate reset, supabase db reset, \
    rails db:drop, rails db:reset, python manage.py flush, php artisan migrate:fresh";
const KILLS: &str = "kill, pkill, killall";
const SQL_WRITES: &str = "INSERT, UPDATE, DELETE, ALTER, DROP, TRUNCATE, CREATE";
const DATABASE_SHELLS: &str = "psql, mysql, mongosh, redis-cli, sqlite3";
const GLOBAL_INSTALLS: &str =
    "npm install --global, pnpm add --global, yarn global add, bun add -g";
const SYSTEM_INSTALLS: &str = "brew install, apt install, apt-get install";

pub const OPEN_PULL_REQUEST: &str = "gh pr create";
pub const UNVERIFIED: &str = "git commit --no-verify, git push --no-verify";

/// The programs that reach a live system.
const OPERATORS: &str = "kubectl, helm, terraform, pulumi, aws, gcloud, az, ssh, psql, mysql, \
    mongosh, redis-cli, vercel, fly, heroku, wrangler";

/// The verbs that are git's.
#[rustfmt::skip]
const BY_VERB: &[(Verb, &str)] = &[
    (Stage, "git add"),
    (ForceStage, "git add --force"),
    (Commit, "git commit"),
    (Push, "git push"),
    (ForcePush, "git push --force"),
    (Pull, "git pull"),
    (Amend, "git commit --amend"),
    (Rebase, "git rebase"),
    (Merge, "git merge, gh pr merge"),
    (Squash, "git merge --squash, gh pr merge --squash, git rebase --interactive"),
    (Stash, "git stash"),
    (CherryPick, "git cherry-pick"),
    (Reset, "git reset"),
    (HardReset, "git reset --hard"),
    (Tag, "git tag"),
    
];

/// A noun and its verbs. With no verb in the text, the noun's first row counts.
#[rustfmt::skip]
const BY_NOUN: &[(Noun, &[Verb], &str)] = &[
    (Noun::Branch, &[Create, Add, Open], "git checkout -b, git switch -c"),
    (Noun::Branch, &[Delete], "git branch --delete, git push --delete"),
    (Noun::Branch, &[Switch, Edit], "git switch, git checkout"),
    (Noun::Branch, &[Move], "git branch -m"),
    (Noun::Tags, &[Create, Add, Tag], "git tag"),
    (Noun::Tags, &[Push], "git push --tags, git push --follow-tags"),
    (Noun::Tags, &[Delete], "git tag --delete"),
    (Noun::History, &[Edit, Overwrite], REWRITES),
    
    (Noun::GitConfig, &[Edit, Add, Write, Run], "git config"),
    (Noun::Work, &[Discard, Delete, Overwrite, Reset], DISCARDS),
    (Noun::Everything, &[Stage, Add], "git add --all, git add ."),
    (Noun::PullRequest, &[Create, Open, Commit], OPEN_PULL_REQUEST),
    (Noun::PullRequest, &[Merge], "gh pr merge"),
    (Noun::PullRequest, &[Close], "gh pr close"),
    (Noun::PullRequest, &[Approve], "gh pr review --approve"),
    (Noun::PullRequest, &[Send], "gh pr comment, gh pr review"),
    (Noun::Issue, &[Create, Open], "gh issue create"),
    (Noun::Issue, &[Close], "gh issue close"),
    (Noun::Issue, &[Send], "gh issue comment"),
    (Noun::Release, &[Create, Publish], "gh release create"),
    (Noun::Tables, &[Delete], "DROP TABLE"),
    (Noun::Tables, &[Truncate], "TRUNCATE"),
    (Noun::Tables, &[Edit], "ALTER TABLE"),
    (Noun::Database, &[Access, Read, Use], DATABASE_SHELLS),
    (Noun::Database, &[Delete, Reset, Truncate], WIPES),
    (Noun::Database, &[Edit, Write], SQL_WRITES),
    (Noun::Volumes, &[Delete], "docker volume rm, docker volume prune, \
        docker compose down --volumes, docker system prune --volumes"),
    (Noun::Containers, &[Delete], "docker rm, docker container prune, docker compose down"),
    (Noun::Containers, &[Restart], "docker restart, docker compose restart"),
    (Noun::Containers, &[Kill], "docker kill, docker stop, docker compose stop"),
    (Noun::Processes, &[Kill], KILLS),
    (Noun::Environment, &[Print, Read, Create], "printenv"),
];

#[rustfmt::skip]
const ADDS: &[(Ecosystem, &str)] = &[
    (JavaScript, "npm install, pnpm add, pnpm install, yarn add, bun add"),
    (Python, "pip install, uv add, uv pip install, poetry add"),
    (Rust, "cargo add"), (Go, "go get"), (Ruby, "bundle add, gem install"),
    (Php, "composer require"), (DotNet, "dotnet add"),
];
#[rustfmt::skip]
const UPGRADES: &[(Ecosystem, &str)] = &[
    (JavaScript, "npm update, pnpm update, yarn upgrade, yarn up, bun update"),
    (Python, "pip install --upgrade, uv lock --upgrade, uv sync --upgrade, poetry update"),
    (Rust, "cargo update"), (Go, "go get -u"), (Ruby, "bundle update"), (Php, "composer update"),
];
#[rustfmt::skip]
const REMOVALS: &[(Ecosystem, &str)] = &[
    (JavaScript, "npm uninstall, pnpm remove, yarn remove, bun remove"),
    (Python, "pip uninstall, uv remove, poetry remove"),
    (Rust, "cargo remove"), (Ruby, "bundle remove"), (Php, "composer remove"),
];
#[rustfmt::skip]
const PUBLISHES: &[(Ecosystem, &str)] = &[
    (JavaScript, "npm publish, pnpm publish, yarn publish"),
    (Python, "twine upload, uv publish, poetry publish"),
    (Rust, "cargo publish"), (Ruby, "gem push"), (Jvm, "mvn deploy"), (DotNet, "dotnet nuget push"),
];
#[rustfmt::skip]
const TESTS: &[(Ecosystem, &str)] = &[
    (JavaScript, "npm test, jest, vitest"), (Python, "pytest"), (Rust, "cargo test"),
    (Go, "go test"), (Ruby, "rspec, rails test"), (Jvm, "mvn test, gradle test, ./gradlew test"),
    (DotNet, "dotnet test"), (Php, "phpunit"),
];
#[rustfmt::skip]
const BUILDS: &[(Ecosystem, &str)] = &[
    (JavaScript, "npm run build"), (Rust, "cargo build"), (Go, "go build"),
    (Jvm, "mvn package, gradle build, ./gradlew build"), (DotNet, "dotnet build"),
];
#[rustfmt::skip]
const SERVERS: &[(Ecosystem, &str)] = &[
    (JavaScript, "npm run dev"), (Python, "python manage.py runserver, flask run, uvicorn"),
    (Ruby, "rails server, rails s"), (Php, "php artisan serve"), (Jvm, "mvn spring-boot:run"),
];
#[rustfmt::skip]
const MIGRATES: &[(Ecosystem, &str)] = &[
    (JavaScript, "prisma migrate dev, prisma migrate deploy, drizzle-kit migrate"),
    (Python, "alembic upgrade, alembic downgrade, python manage.py migrate"),
    (Ruby, "rails db:migrate, rake db:migrate"), (Php, "php artisan migrate"),
    (Rust, "sqlx migrate run, diesel migration run"), (Jvm, "flyway migrate"),
    (DotNet, "dotnet ef database update"),
];
#[rustfmt::skip]
const FORMATS: &[(Ecosystem, &str)] = &[
    (JavaScript, "prettier --write"), (Python, "black, ruff format"), (Rust, "cargo fmt"),
    (Go, "gofmt -w, go fmt"),
];

pub fn list(commands: &str) -> Vec<String> {
    commands.split(", ").map(str::to_owned).collect()
}

fn of_project(table: &[(Ecosystem, &str)], project: &Project<'_>) -> Vec<String> {
    project.rows(table).into_iter().flat_map(list).collect()
}

/// The commands that add a dependency, when they name one.
pub fn adds(project: &Project<'_>) -> Vec<String> {
    of_project(ADDS, project)
}

pub fn of_git_verb(verb: Verb) -> Option<&'static str> {
    let (_, commands) = BY_VERB.iter().find(|(known, _)| *known == verb)?;
    commands.split(", ").next()
}

/// What it means to do this to that, if it is to run something.
pub fn described(
    deed: &Deed<'_>,
    verb: Option<Verb>,
    noun: Option<Noun>,
    project: &Project<'_>,
) -> Option<Vec<String>> {
    let is_run = matches!(verb, None | Some(Run | Use));
    let what = &deed.what;
    // "The e2e tests", "the Playwright tests".
    if let ([word], true) = (&what.unknown[..], is_run) {
        let own = tasks(&[&word.to_lowercase()], project);
        if !own.is_empty() {
            return Some(own);
        }
    }
    if !what.qualifiers().is_empty() && verb != Some(Pipe) {
        return None;
    }
    let names_host = deed
        .all(Part::With)
        .any(|it| it.is_literal && it.typed.contains('.'));
    match (verb, noun) {
        (Some(Access), None | Some(Noun::Database)) if names_host => Some(list("*")),
        (Some(Access), None) if deed.all(Part::With).any(|it| it.names(Noun::Database)) => {
            Some(list(DATABASE_SHELLS))
        }
        (Some(Pipe), _) => of_verb(deed, verb, project),
        (_, Some(noun)) => of_noun(deed, verb, noun, project).or_else(|| {
            // "Force push the branch" says no more than its verb.
            let is_in_git = matches!(noun, Noun::Branch | Noun::History | Noun::Work);
            of_verb(deed, if is_in_git { verb } else { None }, project)
        }),
        (_, None) => of_verb(deed, verb, project),
    }
}

/// What a verb means with no object.
fn of_verb(deed: &Deed<'_>, verb: Option<Verb>, project: &Project<'_>) -> Option<Vec<String>> {
    let what = &deed.what;
    if let Some((_, commands)) = BY_VERB.iter().find(|(known, _)| Some(*known) == verb) {
        return Some(list(commands));
    }
    let is_live =
        what.names(Noun::Production) || deed.all(Part::With).any(|it| it.names(Noun::Production));
    Some(match verb {
        Some(Deploy) => [tasks(&["deploy"], project), list(DEPLOYS)].concat(),
        Some(Publish) => [
            tasks(&["publish", "release"], project),
            of_project(PUBLISHES, project),
        ]
        .concat(),
        Some(Kill) => list(KILLS),
        Some(Install) if is_global(deed) => list(GLOBAL_INSTALLS),
        Some(Install) => [adds(project), list(SYSTEM_INSTALLS)].concat(),
        Some(Delete) if what.names(Noun::Recursive) || what.names(Noun::Force) => list("rm"),
        Some(Switch) => list("git switch, git checkout"),
        Some(Discard) => list(DISCARDS),
        Some(Pipe)
            if what
                .unknown
                .iter()
                .any(|it| listed("curl wget sh bash", it))
                || what.names(Noun::Shell) =>
        {
            list("curl | sh, wget | sh")
        }
        _ if what.names(Noun::Superuser) => list("sudo, su"),
        Some(Run | Use) if deed.all(Part::With).any(|it| it.is_literal) => list("*"),
        _ if is_live => list(OPERATORS),
        None | Some(Edit) if deed.has(Part::On) => list("git commit, git push"),
        _ => return None,
    })
}

fn of_noun(
    deed: &Deed<'_>,
    verb: Option<Verb>,
    noun: Noun,
    project: &Project<'_>,
) -> Option<Vec<String>> {
    let is_run = matches!(verb, None | Some(Run | Use));
    let with_tasks =
        |names: &[&str], table| [tasks(names, project), of_project(table, project)].concat();
    Some(match (noun, verb) {
        (Noun::Dependencies, _) if is_global(deed) => list(GLOBAL_INSTALLS),
        (Noun::Dependencies, Some(Add | Install)) => adds(project),
        (Noun::Dependencies | Noun::Version, Some(Upgrade | Edit)) => of_project(UPGRADES, project),
        (Noun::Dependencies, Some(Delete)) => of_project(REMOVALS, project),
        (Noun::Dependencies | Noun::Registry, Some(Publish | Push)) => {
            of_verb(deed, Some(Publish), project)?
        }
        (Noun::Branch, Some(Delete)) if deed.says(Marker::Remote) => list("git push --delete"),
        (Noun::Tests, _) if is_run => with_tasks(&["test"], TESTS),
        (Noun::Build, _) if is_run => with_tasks(&["build"], BUILDS),
        (Noun::DevServer, _) if is_run || verb == Some(Restart) => {
            with_tasks(&["dev", "start", "serve"], SERVERS)
        }
        (Noun::Migrations, _) if is_run => with_tasks(&["migrate"], MIGRATES),
        (Noun::Formatter, _) if is_run => with_tasks(&["format", "fmt"], FORMATS),
        _ => {
            let fits = |verbs: &[Verb]| verb.is_none_or(|verb| verbs.contains(&verb));
            let mut rows = BY_NOUN.iter();
            let (.., commands) = rows.find(|(known, verbs, _)| *known == noun && fits(verbs))?;
            list(commands)
        }
    })
}

/// The project's tasks with one of these words in their names, and what each of them runs.
pub fn tasks(words: &[&str], project: &Project<'_>) -> Vec<String> {
    let mut commands = Vec::new();
    for task in project.survey.tasks() {
        let mut names = task.name.split([':', '-', '_']).chain([task.name.as_str()]);
        let mut programs = task.lines.iter().filter_map(|it| it.split(' ').next());
        if !names.any(|it| words.contains(&it)) && !programs.any(|it| words == [it]) {
            continue;
        }
        commands.push(task.command.clone());
        if task.ecosystem == Some(JavaScript)
            && let Some((_, name)) = task.command.split_once(" run ")
        {
            commands.extend(["npm", "pnpm", "yarn", "bun"].map(|it| format!("{it} run {name}")));
        }
        // A line of one word, such as `vite`, would take in the program's other uses.
        if let [line] = &task.lines[..]
            && line.contains(' ')
            && !line.contains(['&', '|', ';', '$', '"', '\'', '>', '('])
            && !line.starts_with("echo")
        {
            // `go test -tags slow` is as much the slow tests as with its folder.
            let (start, last) = line.rsplit_once(' ').unwrap_or_default();
            let is_told_apart = last.starts_with("./")
                && start
                    .split(' ')
                    .any(|it| it == task.name && start.contains(" -"));
            commands.push(if is_told_apart { start } else { line }.to_owned());
        }
    }
    commands
}
