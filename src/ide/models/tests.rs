use expect_test::expect;

use crate::fixture::Fixture;
use crate::ide::{self, Features};

const MODEL: &str = "//- m.acts
[Parameter]
OS (enum) : [Linux], Mac OS
size (int) : -1, 2
kind (enum) : Linux, other
[Relation]
R1 : (OS, size, 2)
[Constraint]
C1: os = \"Linux\" => size > 0
kind = \"Linux\" || size < 0
[Test Set]
size, OS
2, linux
";

fn create_fixture(word: &str) -> Fixture {
    Fixture::new(&MODEL.replacen(word, &format!("$0{word}"), 1))
}

fn get_features(fixture: &Fixture) -> Box<dyn Features + '_> {
    ide::features(&fixture.workspace, &fixture.cursor().path)
}

fn apply_rename(mut fixture: Fixture, new_name: &str) -> String {
    let result = get_features(&fixture).rename(fixture.cursor().span.start, new_name).unwrap();
    result
        .map(|change| fixture.apply(&change))
        .map_or_else(|reason| reason, |()| fixture.text("m.acts"))
}

#[test]
fn rename_updates_relations_and_test_rows() {
    let model = MODEL.trim_start_matches("//- m.acts\n");
    let expected = model
        .replace("OS (", "System (")
        .replace("(OS", "(System")
        .replace("os =", "System =")
        .replace(", OS", ", System");
    assert_eq!(apply_rename(create_fixture("os ="), "System"), expected);
    let expected = model
        .replace("[Linux]", "[Free BSD]")
        .replace("os = \"Linux", "os = \"Free BSD")
        .replace("linux", "Free BSD");
    assert_eq!(apply_rename(create_fixture("linux"), "Free BSD"), expected);
}

#[test]
fn rename_rejects_names_that_change_the_semantics() {
    assert_eq!(apply_rename(create_fixture("OS ("), "SIZE"), "`SIZE` is already a parameter");
    assert_eq!(
        apply_rename(create_fixture("Linux]"), "mac os"),
        "`mac os` is already a value of this parameter"
    );
    let compared =
        Fixture::new(&MODEL.replace("size < 0", "kind = OS").replace("[Linux", "[$0Linux"));
    assert!(apply_rename(compared, "BSD").contains("by the text of their values"));
}

#[test]
fn a_value_has_a_definition_and_references() {
    let fixture = create_fixture("Linux\" =>");
    let features = get_features(&fixture);
    let position = fixture.cursor().span.start;
    assert_eq!(
        features.definitions(position).iter().map(|item| item.span.start.line).collect::<Vec<_>>(),
        [1]
    );
    assert_eq!(
        features
            .references(position)
            .iter()
            .map(|item| item.location.span.start.line)
            .collect::<Vec<_>>(),
        [1, 7, 11]
    );
}

#[test]
fn hover_gives_a_domain_and_a_forbidden_combination() {
    let fixture = create_fixture("os =");
    expect![[r#"
        ```acts
        OS (enum) : [Linux], Mac OS
        ```

        A parameter with 2 values, named in 1 constraint, 1 relation and 1 test row.

        This constraint forbids, for example, `OS = Linux, size = -1`."#]]
    .assert_eq(&get_features(&fixture).hover(fixture.cursor().span.start).unwrap().markdown);
    let fixture = create_fixture("C1");
    let markdown = get_features(&fixture).hover(fixture.cursor().span.start).unwrap().markdown;
    assert_eq!(markdown, "This constraint forbids, for example, `OS = Linux, size = -1`.");
}

#[test]
fn completion_depends_on_the_cursor_position() {
    for (section, typed, expected) in [
        (
            "[Relation]",
            "[Co$0",
            "[System]|[Parameter]|[Auxiliar]|[Relation]|[Constraint]|[Test Set]",
        ),
        ("[Relation]", "p ($0", "int|enum|boolean"),
        ("[Constraint]", "R2 : (OS, s$0", "OS|size"),
        ("[Test Set]", "size > 0 => ki$0", "kind"),
        ("[Test Set]", "(OS) != $0", "\"Linux\"|\"Mac OS\""),
        ("[Test Set]", "OS = \"Mac $0\" && size = 2", "\"Linux\"|\"Mac OS\""),
        ("[Test Set]", "size == -$0", "-1|2"),
        ("2, linux", "2, $0", "Linux|Mac OS"),
        ("[Test Set]", "-- OS = $0", ""),
        ("[Relation]", "[System]$0", ""),
        ("[Relation]", "[System] $0", ""),
        ("[Test Set]", "OS = \"$0\"", "\"Linux\"|\"Mac OS\""),
        ("[Test Set]", "OS = \"Linux\"$0", ""),
        ("[Test Set]", "OS = \"Linux\" $0", ""),
        ("[Test Set]", "OS = \"Linux\" && ki$0", "kind"),
        ("2, linux", "2, \"Linux\"$0", ""),
    ] {
        let fixture = Fixture::new(&MODEL.replace(section, &format!("{typed}\n{section}")));
        let texts = get_features(&fixture)
            .completions(fixture.cursor().span.start)
            .into_iter()
            .map(|item| item.text);
        assert_eq!(texts.collect::<Vec<_>>().join("|"), expected, "{typed}");
    }
}

#[test]
fn the_outline_has_symbols_folds_and_tokens() {
    let fixture = create_fixture("OS");
    let features = get_features(&fixture);
    assert_eq!(
        features.symbols().into_iter().map(|symbol| symbol.name).collect::<Vec<_>>(),
        ["OS", "size", "kind", "R1", "C1"]
    );
    assert_eq!(features.folds(), [(0, 3), (4, 5), (6, 8), (9, 11)]);
    let on_line = features.tokens().into_iter().filter(|token| token.span.start.line == 7);
    assert_eq!(
        on_line.map(|token| format!("{:?}", token.kind)).collect::<Vec<_>>(),
        ["Label", "Parameter", "Value", "Parameter"]
    );
}
