//! The families of languages that the survey knows, and what marks a package of each.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ecosystem {
    JavaScript,
    Python,
    Go,
    Rust,
    Ruby,
    Jvm,
    DotNet,
    Php,
}

struct Row {
    ecosystem: Ecosystem,
    name: &'static str,
    /// What a text may call it, in lower case.
    languages: &'static str,
    /// A folder with one of these is a package. The first that it has is its manifest.
    manifests: &'static str,
    /// Further files that name its dependencies and plugins.
    declarations: &'static str,
    sources: &'static str,
}

const ROWS: &[Row] = &[
    Row {
        ecosystem: Ecosystem::JavaScript,
        name: "JavaScript",
        languages: "javascript, typescript, js, ts, node",
        manifests: "package.json, deno.json, deno.jsonc",
        declarations: "",
        sources: "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}",
    },
    Row {
        ecosystem: Ecosystem::Python,
        name: "Python",
        languages: "python, py",
        manifests: "pyproject.toml, setup.py, setup.cfg, Pipfile, requirements*.txt, manage.py, \
            pytest.ini, tox.ini, ruff.toml, .ruff.toml",
        declarations: "*-requirements.txt, *_requirements.txt",
        sources: "*.{py,pyi}",
    },
    Row {
        ecosystem: Ecosystem::Go,
        name: "Go",
        languages: "go, golang",
        manifests: "go.mod",
        declarations: "",
        sources: "*.go",
    },
    Row {
        ecosystem: Ecosystem::Rust,
        name: "Rust",
        languages: "rust",
        manifests: "Cargo.toml",
        declarations: "",
        sources: "*.rs",
    },
    Row {
        ecosystem: Ecosystem::Ruby,
        name: "Ruby",
        languages: "ruby, rails",
        manifests: "Gemfile, *.gemspec",
        declarations: "",
        sources: "*.{rb,rake}",
    },
    Row {
        ecosystem: Ecosystem::Jvm,
        name: "JVM",
        languages: "java, kotlin",
        manifests: "pom.xml, build.gradle.kts, build.gradle, settings.gradle.kts, settings.gradle",
        declarations: "",
        sources: "*.{java,kt,kts}",
    },
    Row {
        ecosystem: Ecosystem::DotNet,
        name: ".NET",
        languages: "dotnet, csharp",
        manifests: "*.sln, *.slnx, *.csproj, *.fsproj",
        declarations: "Directory.Build.props, Directory.Packages.props, dotnet-tools.json",
        sources: "*.{cs,fs}",
    },
    Row {
        ecosystem: Ecosystem::Php,
        name: "PHP",
        languages: "php, laravel",
        manifests: "composer.json",
        declarations: "",
        sources: "*.php",
    },
];

impl Ecosystem {
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.ecosystem)
    }

    /// The one that has a language of this lower-case name.
    pub fn of_language(name: &str) -> Option<Self> {
        Self::all().find(|it| super::entries(it.row().languages).any(|known| known == name))
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The glob of its source files.
    pub fn sources(self) -> &'static str {
        self.row().sources
    }

    pub(super) fn manifests(self) -> &'static str {
        self.row().manifests
    }

    pub(super) fn declarations(self) -> &'static str {
        self.row().declarations
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_are_in_the_order_of_the_enum() {
        for ecosystem in Ecosystem::all() {
            assert_eq!(ecosystem.row().ecosystem, ecosystem);
        }
    }
}
