use expect_test::expect;

use crate::fixture::Fixture;
use crate::ide::{self, Features};
use crate::text::{Location, file_name};

const LISTS: &str = "//- FaultSeeds.h\n#define F_HD_1\n//#define F_HD_2\n\
                     //- FaultSeeds.org\nF_HD_1 1 a.c variable\nF_HD_2 2 a.c\n";
const SOURCE: &str = "//- a.c
#include \"FaultSeeds.h\"
#ifndef F_HD_1
#ifndef F_HD_2
    a();
#endif
#else
    b();
#endif
#ifdef F_HD_3
    c();
#endif
";

/// Creates the test version with the cursor in the first occurrence of `word`.
fn create_fixture(word: &str) -> Fixture {
    Fixture::new(&[SOURCE, LISTS].concat().replacen(
        word,
        &format!("{}$0{}", &word[..word.len() - 1], &word[word.len() - 1..]),
        1,
    ))
}

fn get_features(fixture: &Fixture) -> Box<dyn Features + '_> {
    ide::features(&fixture.workspace, &fixture.cursor().path)
}

fn format_locations(locations: impl IntoIterator<Item = Location>) -> String {
    let formatted = locations
        .into_iter()
        .map(|location| format!("{}:{}", file_name(&location.path), location.span.start.line + 1));
    formatted.collect::<Vec<_>>().join(" ")
}

fn get_action_titles(fixture: &Fixture) -> String {
    ide::actions(&fixture.workspace, &fixture.cursor())
        .into_iter()
        .map(|action| action.title + "\n")
        .collect()
}

#[test]
fn lenses_and_hints_give_the_id_the_order_and_the_state() {
    let fixture = create_fixture("a();");
    let lenses: String =
        get_features(&fixture).lenses().into_iter().map(|lens| lens.title + "\n").collect();
    expect![[r#"
        F_HD_1 · order 1 · on · switch off
        F_HD_2 · order 2 · off · switch on
        F_HD_3 · order 3 · unlisted
    "#]]
    .assert_eq(&lenses);
    assert_eq!(get_features(&fixture).hints()[0].text, "F_HD_1 · order 1 · on");
}

#[test]
fn inactive_arms_are_faded_and_every_arm_folds() {
    let fixture = create_fixture("a();");
    assert_eq!(get_features(&fixture).inactive_lines(), [2..5, 9..10]);
    assert_eq!(get_features(&fixture).tokens().len(), 4);
    assert_eq!(get_features(&fixture).folds(), [(1, 4), (5, 6), (2, 3), (8, 9)]);
}

#[test]
fn hover_shows_a_diff() {
    let fixture = create_fixture("F_HD_1");
    expect![[r#"
        Fault `F_HD_1`: on, seeded by `HD`, variable

        1st fault of its file, at `a.c:2`

        ```diff
        -    a();
        +    b();
        ```"#]]
    .assert_eq(&get_features(&fixture).hover(fixture.cursor().span.start).unwrap().markdown);
}

#[test]
fn navigation_crosses_between_blocks_and_lists() {
    for (word, definitions) in
        [("F_HD_2", "FaultSeeds.h:2 FaultSeeds.org:2"), ("//#define F_HD_2", "a.c:3")]
    {
        let fixture = create_fixture(word);
        let features = get_features(&fixture);
        let position = fixture.cursor().span.start;
        assert_eq!(format_locations(features.definitions(position)), definitions);
        assert_eq!(
            format_locations(
                features.references(position).into_iter().map(|reference| reference.location)
            ),
            "FaultSeeds.h:2 FaultSeeds.org:2 a.c:3"
        );
    }
    let symbols = ide::workspace_symbols(&create_fixture("a();").workspace, "fh2");
    assert_eq!(format_locations(symbols.into_iter().map(|(location, _)| location)), "a.c:3");
}

#[test]
fn ordinary_code_is_left_to_its_own_server() {
    let fixture = create_fixture("#include");
    let features = get_features(&fixture);
    let position = fixture.cursor().span.start;
    assert!(features.hover(position).is_none() && features.rename(position, "x").is_none());
    assert!(features.completions(position).is_empty() && features.references(position).is_empty());
    assert_eq!(get_action_titles(&fixture), "");
}

#[test]
fn a_block_and_a_list_line_have_their_own_actions() {
    expect![[r#"
        Toggle fault F_HD_2: switch on
        Toggle fault F_HD_1: switch off
        Show fault F_HD_2 as a patch
        Write a copy with fault F_HD_2 on
        Remove fault F_HD_2
        Run the tests on fault F_HD_2
        Run the fault matrix
    "#]]
    .assert_eq(&get_action_titles(&create_fixture("a();")));
    expect![[r#"
        Toggle fault F_HD_1: switch off
        Show fault F_HD_1 as a patch
        Write a copy with fault F_HD_1 on
        Remove fault F_HD_1
        Mark F_HD_1 as DUP
        Mark F_HD_1 as easy
        Mark F_HD_1 as N-EXP
        Give F_HD_1 the kind control-flow
        Give F_HD_1 the kind language
        Make the record agree with the code
        Run the tests on fault F_HD_1
        Run the fault matrix
    "#]]
    .assert_eq(&get_action_titles(&create_fixture("variable")));
}

#[test]
fn completion_depends_on_the_cursor_position() {
    for (typed, expected) in [
        ("//- b.c\n#if defined(F$0)\n", "F_HD_1 | F_HD_2"),
        ("F$0\n", "F_HD_3 3 a.c"),
        ("F_HD_3 3 a.c N-$0\n", "DUP | easy | N-EXP | variable | control-flow | language"),
        ("F_HD_3 $0\n", ""),
    ] {
        let fixture = Fixture::new(&[SOURCE, LISTS, typed].concat());
        let texts = get_features(&fixture)
            .completions(fixture.cursor().span.start)
            .into_iter()
            .map(|item| item.text);
        assert_eq!(texts.collect::<Vec<_>>().join(" | "), expected);
    }
}
