//! What a heading says about when its section is needed.
//!
//! A keyword matches at the start of a word, or anywhere in text without spaces. `_` stands for a space.

use crate::language::words;

/// A kind of work that comes up now and then.
#[derive(Debug, PartialEq)]
pub struct Occasion {
    /// The skill's name, where the title gives none.
    pub name: &'static str,
    /// How the description ends, in the words that people ask with.
    pub when: &'static str,
    pub content: Content,
    keywords: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Steps or commands.
    Procedure,
    /// Prose or tables to look things up in.
    Record,
    /// Either, under a heading that as often holds everyday facts.
    Mixed,
}

const fn occasion(
    name: &'static str,
    content: Content,
    when: &'static str,
    keywords: &'static str,
) -> Occasion {
    Occasion {
        name,
        when,
        content,
        keywords,
    }
}

/// For a section whose title is the task.
pub const FOR_ITS_TASK: &str = "when a task calls for this";

#[rustfmt::skip]
const OCCASIONS: &[Occasion] = {
    use Content::{Mixed, Procedure, Record};
    &[
        occasion("troubleshooting", Record, "when something fails and you need the cause or the fix",
            "troubleshoot debugging common_issues common_problems common_errors problem_solutions faq 故障 排查 排错 \
             常见问题 常見問題 疑難排解 トラブル 문제_해결 dépannage fehlerbeheb solución_de_problemas solução_de_problemas \
             устранение"),
        occasion("history", Record, "when asked what was done or decided earlier, and why",
            "version_history release_history project_history change_history historical previous_update previous_achievement \
             alternatives_considered acknowledg 更新日志 更新記錄 更新履歴 変更履歴"),
        occasion("incident", Procedure, "when production is down or a change must be rolled back",
            "incident runbook on_call_ rollback roll_back rolling_back hotfix 回滚 回滾 障害対応"),
        occasion("release", Procedure, "when asked to release, tag or publish a version",
            "releas publishing publish_ version_bump bumping 发布 發布 發佈 发版 リリース 릴리스 veröffentlich publicación \
             publicação релиз"),
        occasion("deploy", Procedure, "when asked to deploy or ship, or how deployment works",
            "deploy going_to_production 部署 上线 デプロイ 배포 despliegue déploiement implantação bereitstell деплой развёртыв"),
        occasion("backup", Procedure, "when asked to back up or restore", "backup back_up restoring 备份 備份 バックアップ"),
        occasion("onboarding", Procedure, "when setting the project up on a new machine",
            "onboarding first_time initial_setup one_time_setup 初次 首次 初回"),
        occasion("how-to", Procedure, FOR_ITS_TASK,
            "adding_ add_a_ add_an_ add_new_ creating_ create_a_ create_an_ how_to_add how_to_create removing_a deleting_a \
             updating_a upgrading_ rotating_ regenerating_ 添加新 新增 如何添加 を追加 の追加 추가 añadir agregar ajouter \
             adicionar hinzufügen добавлени"),
        occasion("setup", Mixed, "when installing or setting this up", "setup installation 安装 安裝 セットアップ 環境構築"),
        occasion("migration", Mixed, "when asked to write or run a migration", "migrat 迁移 遷移 マイグレーション"),
        occasion("reference", Mixed, "to look one of these up",
            "api_reference endpoints glossary error_codes appendix changelog 术语表 術語表 错误码"),
    ]
};

/// Words of a section that tells Claude where it is, before it has read any file.
const ORIENTING: &str = "overview architecture structure layout map_ directories stack commands_ \
    概述 概览 架构 架構 结构 結構 目录 命令 指令 概要 構成 コマンド";

/// Words of a section about the work of most days.
const FREQUENT: &str = "build test lint run_ running develop commit feature branch before_ after_ convention \
    guideline principle gotcha 规范 規範 约定 开发流程 测试 測試 构建 規約 テスト 新功能 新機能 функционал фич funcionalidad fonctionnalit";

/// Words by which the author insists that Claude always has a section in mind.
const INSISTENT: &str = "critical important mandatory always never must required non_negotiable every_ binding rules_ \
    constraints do_not_ don_t_ read_first read_before security safety \
    重要 必须 必須 禁止 务必 務必 严禁 注意 규칙 필수 obligatoire obligatorio obrigatóri wichtig важно";

pub fn occasion_of(title: &str) -> Option<&'static Occasion> {
    OCCASIONS
        .iter()
        .find(|occasion| has(title, occasion.keywords))
}

pub fn is_orienting(title: &str) -> bool {
    has(title, ORIENTING)
}

pub fn is_everyday(title: &str) -> bool {
    is_orienting(title) || has(title, FREQUENT)
}

pub fn is_insistent(title: &str) -> bool {
    has(title, INSISTENT)
}

fn has(title: &str, keywords: &str) -> bool {
    // A word in a path or in code names a thing of the project, not the work.
    let prose = title
        .split('`')
        .step_by(2)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase();
    let spaced: String = words::words(&prose)
        .flat_map(|word| ["_", word.text])
        .chain(["_"])
        .collect();
    keywords.split_whitespace().any(|keyword| {
        spaced
            .match_indices(keyword)
            .any(|(at, _)| keyword.starts_with(words::is_unspaced) || spaced[..at].ends_with('_'))
    })
}
