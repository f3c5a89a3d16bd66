use super::*;
use crate::claude::facts::Kind;

const FILES: &str = "frontend/src/App.tsx frontend/src/components/ui/button.tsx main.go \
    store/store_test.go test/helpers.go scripts/build.py install.sh models/orders.sql adhoc.sql \
    firmware/drivers/spi.c paper/main.tex 理財/ETF.md src/UserController.java out/chart.png";

fn files() -> Vec<String> {
    FILES.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn words_for_files_become_the_projects_own_globs() {
    for (words, globs) in [
        ("the frontend", "frontend/**"),
        ("the frontend use components/ui", "frontend/**"),
        ("_test.go files", "**/*_test.go"),
        ("tests", "**/*_test.go"),
        ("LaTeX files", "**/*.tex"),
        ("shell scripts", "**/*.sh"),
        ("the SQL in models/", "models/**/*.sql"),
        ("components/ui", "frontend/src/components/ui/**"),
        ("理財資料夾裡的筆記", "理財/**"),
        ("controllers", "**/*Controller.java"),
        (
            "`.c` and `.h` under firmware/drivers",
            "firmware/drivers/**/*.c firmware/drivers/**/*.h",
        ),
        ("patient leaflets", ""),
    ] {
        let found = Phrase::read(words, &files(), Trust::Named).globs(&files());
        assert_eq!(found.join(" "), globs, "{words}");
    }
}

#[test]
fn a_place_for_output_or_an_example_is_no_scope() {
    for text in [
        "use a log scale, and save the result in out/",
        "name things like in scripts/build.py",
    ] {
        assert_eq!(
            of(&Clauses::of_kind(text, Kind::Rule), &files()).globs,
            [""; 0],
            "{text}"
        );
    }
}
