//! A short name for what the text asks for.

use super::{Action, Slots, Stance};
use crate::format::name::Name;
use crate::language::lexicon::Concept;
use crate::language::reading::{Reading, Shape};
use crate::language::words::is_stop_word;

const MOST_WORDS: usize = 3;

/// Words about asking for something, rather than about the thing.
const FRAMING: &[Concept] = &[
    Concept::Plain,
    Concept::Repeat,
    Concept::Paste,
    Concept::Not,
    Concept::Each,
    Concept::If,
    Concept::And,
    Concept::Or,
    Concept::May,
    Concept::Use,
    Concept::Via,
    Concept::Only,
    Concept::Must,
    Concept::Complaint,
    Concept::Needless,
    Concept::Sequence,
    Concept::Delegate,
];

/// English words for what a text in another script is about, since a name is ASCII.
#[rustfmt::skip]
const TRANSLATIONS: &[(&str, &[&str])] = &[
    ("release", &["发版", "發版", "发布", "發布", "發佈", "リリース", "릴리스"]),
    ("deploy", &["部署", "上线", "上線", "デプロイ", "배포"]),
    ("test", &["测试", "測試", "テスト", "테스트"]),
    ("security", &["安全", "資安", "セキュリティ", "보안"]),
    ("review", &["审查", "審查", "审核", "審核", "レビュー", "리뷰"]),
    ("audit", &["审计", "稽核", "監査", "감사"]),
    ("research", &["调研", "研究", "調査", "조사"]),
    ("logs", &["日志", "日誌", "ログ", "로그"]),
    ("chart", &["图表", "圖表", "画图", "畫圖", "グラフ", "차트"]),
    ("report", &["周报", "週報", "报告", "報告", "보고서"]),
    ("translate", &["翻译", "翻譯", "翻訳", "번역"]),
    ("migration", &["迁移", "遷移", "マイグレーション", "마이그레이션"]),
    ("concise", &["简洁", "簡潔", "简短", "簡短", "간결", "짧게"]),
    ("checklist", &["清单", "清單", "チェックリスト", "체크리스트"]),
];

pub fn name(reading: &Reading<'_>, slots: &Slots) -> Option<Name> {
    if let Some(policy) = slots.policies.first() {
        let verb = match (policy.stance, policy.action) {
            (Stance::Deny, Action::Edit) => "no-edit",
            (Stance::Deny, Action::Read) => "no-read",
            (Stance::Deny, Action::Run) => "no",
            (Stance::Ask, _) => "ask",
            (Stance::Allow, _) => "allow",
        };
        let words = policy
            .targets
            .first()?
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        return Name::from_words(
            &[verb]
                .into_iter()
                .chain(words.take(MOST_WORDS))
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    let is_telling = |&index: &usize| {
        let (shape, word) = (reading.tokens[index].shape, reading.word(index));
        matches!(shape, Shape::Word | Shape::Path)
            && word.is_ascii()
            && word.len() > 1
            && !is_stop_word(word)
            && !reading.at(index).has_any(FRAMING)
    };
    let first = (0..reading.tokens.len())
        .find(is_telling)
        .unwrap_or(reading.tokens.len());
    let phrase =
        (first..reading.tokens.len()).take_while(|&index| !reading.tokens[index].is_break());
    let own = phrase
        .filter(is_telling)
        .flat_map(|index| reading.word(index).split(|c: char| !c.is_alphanumeric()));
    let opening = reading.text.trim_start().lines().next().unwrap_or_default();
    let translated = TRANSLATIONS.iter().filter(|(_, words)| {
        !opening.is_ascii() && words.iter().any(|word| opening.contains(word))
    });
    let words = translated
        .map(|(english, _)| *english)
        .chain(own)
        .filter(|word| !word.is_empty());
    Name::from_words(&words.take(MOST_WORDS).collect::<Vec<_>>().join(" "))
}
