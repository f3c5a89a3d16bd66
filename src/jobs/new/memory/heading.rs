//! Choosing the heading that a line belongs under.

use crate::format::markdown;
use crate::language::words;

struct Topic {
    heading: &'static str,
    /// Words that mark an existing heading as this topic's.
    titles: &'static str,
    /// Words that mark a line as this topic's.
    lines: &'static str,
}

#[rustfmt::skip]
const TOPICS: &[Topic] = &[
    Topic { heading: "Testing", titles: "testing 测试 測試 テスト", lines: "test pytest jest vitest mock fixture coverage 测试 測試 テスト" },
    Topic { heading: "Git", titles: "git commits branches pull workflow contributing 提交", lines: "git commit branch merge rebase pr push 提交 分支" },
    Topic {
        heading: "Code style",
        titles: "style formatting conventions standards 风格 風格 规范 規範",
        lines: "indentation indent tabs spaces quotes semicolons naming camelcase snake imports exports comments docstrings \
                const types lint format 缩进 縮排 命名 注释 註解",
    },
    Topic {
        heading: "Commands",
        titles: "commands build setup scripts tooling development 命令 指令",
        lines: "run build install npm pnpm yarn bun cargo make uv pip poetry docker gradle 运行 執行 安装 安裝",
    },
    Topic {
        heading: "Architecture",
        titles: "architecture structure layout overview stack 架构 架構 结构 結構",
        lines: "lives directory folder module monorepo service database backend frontend layer 目录 目錄 架构 架構",
    },
];

const GENERAL: Topic = Topic {
    heading: "Conventions",
    titles: "conventions guidelines rules notes general 约定 約定 规则 規則",
    lines: "",
};

/// The title of the section of `file` that suits `line` best, or a title for a new one.
pub(super) fn fitting(file: &str, line: &str) -> String {
    let said = words::terms(line);
    let shared = |known: &[String], text: &str| {
        words::terms(text)
            .iter()
            .filter(|term| known.contains(term))
            .count()
    };
    let topic = TOPICS
        .iter()
        .rev()
        .map(|topic| (shared(&said, topic.lines), topic))
        .filter(|(hits, _)| *hits > 0)
        .max_by_key(|(hits, _)| *hits);
    let topic = topic.map_or(&GENERAL, |(_, topic)| topic);
    let [titles, general] = [topic.titles, GENERAL.titles].map(words::terms);

    let sections = markdown::sections(file);
    // A lone top heading is the file's title, which says nothing about its subject.
    let is_title = |level| {
        level == 1
            && sections.iter().filter(|section| section.level == 1).count() == 1
            && sections.len() > 2
    };
    let scored = sections
        .iter()
        .rev()
        .filter(|section| section.level > 0 && !is_title(section.level))
        .map(|section| {
            (
                4 * shared(&titles, section.title)
                    + 3 * shared(&said, section.title)
                    + shared(&general, section.title),
                section.title,
            )
        });
    scored
        .filter(|(score, _)| *score > 0)
        .max_by_key(|(score, _)| *score)
        .map_or(topic.heading, |(_, title)| title)
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_goes_where_its_subject_is() {
        let file = "# Billing\n\n## Build\n\n## Coding style\n\n## Invoices\n";
        for (line, heading) in [
            ("Use 2-space indentation.", "Coding style"),
            ("Install with pnpm.", "Build"),
            ("Invoice numbers never repeat.", "Invoices"),
            ("Mock the clock in tests.", "Testing"),
            ("Billing amounts are in cents.", "Conventions"),
        ] {
            assert_eq!(fitting(file, line), heading, "{line}");
        }
    }
}
