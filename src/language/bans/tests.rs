use proptest::prelude::*;

use super::*;
use crate::language::lexicon::LEXICON;

fn typed(text: &str) -> Vec<&str> {
    let tokens = tokens(text).into_iter();
    tokens.map(|token| &text[token.span]).collect()
}

#[test]
fn a_path_or_a_flag_stays_whole() {
    let text = "no `git add -A`, **never** src/生成/a.ts (or go test ./...).";
    let expected = "no|git add -A|,|never|src/生成/a.ts|(|or|go|test|./...|)|.";
    assert_eq!(typed(text).join("|"), expected);
    assert_eq!(typed("别改dist/，谢").join("|"), "别|改|dist/|，|谢");
}

#[test]
fn the_ban_is_told_from_what_is_offered() {
    let text = "never run pip install, use uv add";
    let tokens = tokens(text);
    let best = &MARKER.markings(text, &tokens, LEXICON)[0];
    let marks = best.marks.iter();
    let marks: Vec<_> = marks.map(|it| (it.part, &text[it.span(&tokens)])).collect();
    assert_eq!(marks, [(Part::Ban, "pip install"), (Part::Offer, "uv add")]);
    assert_eq!(best.marks[0].banned, Some(Banned::Run));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn the_marks_of_any_text_are_in_order_and_its_chances_add_up(
        text in "(never |edit |src/|, |`|\\(|\\)|不要|改|é|\\.|\\n| ){0,10}"
    ) {
        let tokens = tokens(&text);
        let markings = MARKER.markings(&text, &tokens, LEXICON);
        let total: f32 = markings.iter().map(|it| it.chance).sum();
        prop_assert!((total - 1.0).abs() < 0.001);
        for marking in markings {
            let mut free = 0;
            for mark in marking.marks {
                prop_assert!(free <= mark.tokens.start && mark.tokens.end <= tokens.len());
                free = mark.tokens.end;
            }
        }
    }
}
