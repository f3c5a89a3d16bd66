//! The tagger with its embedded weights.

use proptest::prelude::*;

use super::*;
use crate::language::lexicon::LEXICON;

fn tag(text: &str) -> Tagged {
    TAGGER.tag(&Reading::of(text, LEXICON), "skill")
}

#[test]
fn a_complaint_is_left_out_and_each_step_stands_alone() {
    let text = "I keep telling it to build the image, run make smoke-test, then push the tag";
    let tagged = tag(text);
    let kept = tagged.stretches.iter().filter(|it| !it.role.is_left_out());
    let kept: Vec<_> = kept.map(|it| text[it.span.clone()].trim()).collect();
    assert_eq!(
        kept,
        ["build the image,", "run make smoke-test,", "push the tag"]
    );
    let code: Vec<_> = tagged.code.into_iter().map(|span| &text[span]).collect();
    assert_eq!(code, ["make smoke-test"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn the_stretches_are_the_whole_text(text in "run(git|push|a/b\\.c|[ ,.:()\"'`<>「」é畫\n\
     ]|-x){0,24}") {
        let tagged = tag(&text);
        let joined: String = tagged.stretches.iter().map(|it| &text[it.span.clone()]).collect();
        prop_assert_eq!(&joined, &text);
        for token in tagged.stretches.iter().flat_map(|it| it.tokens.clone()) {
            prop_assert!((tagged.chance(token, |_| true) - 1.0).abs() < 0.001);
        }
        for span in tagged.code.into_iter().chain(tagged.values) {
            prop_assert!(text.get(span).is_some_and(|marked| !marked.is_empty()));
        }
    }
}
