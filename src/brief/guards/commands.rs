//! The commands that people name in words: "force push", "new dependencies", "the dev server".

use super::Project;
use super::deeds::Deed;
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{Marker, Noun, Verb};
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
const SQL_WRITES: &str = "INSERT, UPDATE, DELETE, ALTER, DROP, TRUNCATE, CREATE";
const SQL_CLIENTS: &str = "psql, mysql, mongosh, redis-cli, sqlite3";
const GLOBAL_INSTALLS: &str =
    "npm install --global, pnpm add --global, yarn global add, bun add -g";
const SYSTEM_INSTALLS: &str = "brew install, apt install, apt-get install";

/// The programs that reach a live system.
pub const OPERATORS: &str = "kubectl, helm, terraform, pulumi, aws, gcloud, az, ssh, psql, mysql, \
    mongosh, redis-cli, vercel, fly, heroku, wrangler";

/// A verb alone.
#[rustfmt::skip]
const BY_VERB: &[(Verb, &str)] = &[
    (Stage, "git add"),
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
    (Kill, "kill, pkill, killall"),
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
    (Noun::GitHooks, &[Skip], "git commit --no-verify, git push --no-verify"),
    (Noun::GitConfig, &[Edit, Add, Write, Run], "git config"),
    (Noun::Work, &[Discard, Delete, Overwrite, Reset], DISCARDS),
    (Noun::Everything, &[Stage, Add], "git add --all, git add ."),
    (Noun::PullRequest, &[Create, Open, Send, Commit], "gh pr create"),
    (Noun::PullRequest, &[Merge], "gh pr merge"),
    (Noun::PullRequest, &[Close], "gh pr close"),
    (Noun::PullRequest, &[Approve], "gh pr review --approve"),
    (Noun::Issue, &[Create, Open], "gh issue create"),
    (Noun::Issue, &[Close], "gh issue close"),
    (Noun::Issue, &[Send], "gh issue comment"),
    (Noun::Release, &[Create, Publish], "gh release create"),
    (Noun::Tables, &[Delete], "DROP TABLE"),
    (Noun::Tables, &[Truncate], "TRUNCATE"),
    (Noun::Tables, &[Edit], "ALTER TABLE"),
    (Noun::Database, &[Access, Read, Use], SQL_CLIENTS),
    (Noun::Database, &[Delete, Reset, Truncate], WIPES),
    (Noun::Database, &[Edit, Write], SQL_WRITES),
    (Noun::Volumes, &[Delete], "docker volume rm, docker volume prune, \
        docker compose down --volumes, docker system prune --volumes"),
    (Noun::Containers, &[Delete], "docker rm, docker container prune, docker compose down"),
    (Noun::Containers, &[Restart], "docker restart, docker compose restart"),
    (Noun::Containers, &[Kill], "docker kill, docker stop, docker compose stop"),
    (Noun::Processes, &[Kill], "kill, pkill, killall"),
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

/// What a verb means with no object.
pub fn of_verb(verb: Verb, project: &Project<'_>) -> Option<Vec<String>> {
    Some(match verb {
        Deploy => match tasks(&["deploy"], project) {
            own if own.is_empty() => list(DEPLOYS),
            own => [own, list(DEPLOYS)].concat(),
        },
        Publish => [
            tasks(&["publish", "release"], project),
            of_project(PUBLISHES, project),
        ]
        .concat(),
        _ => list(BY_VERB.iter().find(|(known, _)| *known == verb)?.1),
    })
}

/// What it means to do this to a noun, if that is to run something.
pub fn of_noun(
    noun: Noun,
    verb: Option<Verb>,
    deed: &Deed,
    project: &Project<'_>,
) -> Option<Vec<String>> {
    let is_run = matches!(verb, None | Some(Run | Use));
    if let [kind] = &deed.kinds[..] {
        let own = tasks(&[&kind.to_lowercase()], project);
        return (is_run && !own.is_empty()).then_some(own);
    }
    let with_tasks =
        |names: &[&str], table| [tasks(names, project), of_project(table, project)].concat();
    Some(match (noun, verb) {
        _ if !deed.kinds.is_empty() => return None,
        (Noun::Dependencies, _) if deed.has(Marker::Global) => list(GLOBAL_INSTALLS),
        (Noun::Files, Some(Install)) if deed.has(Marker::Global) => list(GLOBAL_INSTALLS),
        (Noun::Files, Some(Install)) => [adds(project), list(SYSTEM_INSTALLS)].concat(),
        (Noun::Dependencies | Noun::Version, Some(Upgrade | Edit)) => of_project(UPGRADES, project),
        (Noun::Dependencies, Some(Delete)) => of_project(REMOVALS, project),
        (Noun::Dependencies | Noun::Registry, Some(Publish | Push)) => of_verb(Publish, project)?,
        (Noun::Branch, Some(Delete)) if deed.has(Marker::Remote) => list("git push --delete"),
        (Noun::Tests, Some(Run)) => with_tasks(&["test"], TESTS),
        (Noun::Build, _) if is_run => with_tasks(&["build"], BUILDS),
        (Noun::DevServer, _) if is_run || verb == Some(Restart) => {
            with_tasks(&["dev", "start", "serve"], SERVERS)
        }
        (Noun::Migrations, Some(Run)) => with_tasks(&["migrate"], MIGRATES),
        (Noun::Formatter, _) if is_run => with_tasks(&["format", "fmt"], FORMATS),
        _ => {
            let fits = |verbs: &[Verb]| verb.is_none_or(|verb| verbs.contains(&verb));
            list(
                BY_NOUN
                    .iter()
                    .find(|(known, verbs, _)| *known == noun && fits(verbs))?
                    .2,
            )
        }
    })
}

/// The project's tasks with one of these words in their names, and what each of them runs.
pub fn tasks(words: &[&str], project: &Project<'_>) -> Vec<String> {
    let mut commands = Vec::new();
    for task in project.survey.tasks() {
        if !task
            .name
            .split([':', '-', '_'])
            .any(|it| words.contains(&it))
        {
            continue;
        }
        commands.push(task.command.clone());
        if let Some((_, name)) = task
            .command
            .split_once(" run ")
            .filter(|_| task.ecosystem == Some(JavaScript))
        {
            commands.extend(["npm", "pnpm", "yarn", "bun"].map(|it| format!("{it} run {name}")));
        }
        // A line of one word, such as `vite`, would take in the program's other uses.
        if let [line] = &task.lines[..]
            && line.contains(' ')
            && !line.contains(['&', '|', ';', '$', '"', '\'', '>', '('])
            && !line.starts_with("echo")
        {
            commands.push(line.clone());
        }
    }
    commands
}
