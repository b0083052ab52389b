use expect_test::expect;

use crate::fixture::Fixture;
use crate::ide::{self, Features};
use crate::text::Position;

const TABLE: &str = "//- m.kiss2
.r idle
1--------------- *    idle 0
0--------------- idle busy 1
00-------------- busy done 0
01-------------- lost busy 1
";

const GRAPH: &str = r#"//- m.dot
digraph {
  __start0 -> idle
  note [shape=none]
  idle -> "is busy" -> idle:n [label="go / `ok`"] // idle
  idle [label="idle"]
}
"#;

fn create_fixture(text: &str, word: &str) -> Fixture {
    Fixture::new(&text.replacen(word, &format!("$0{word}"), 1))
}

fn send_request<R>(fixture: &Fixture, request: impl FnOnce(&dyn Features, Position) -> R) -> R {
    let cursor = fixture.cursor();
    request(&*ide::features(&fixture.workspace, &cursor.path), cursor.span.start)
}

fn apply_rename(mut fixture: Fixture, new_name: &str) -> String {
    let result =
        send_request(&fixture, |features, position| features.rename(position, new_name)).unwrap();
    let name = fixture.names().remove(0);
    result
        .map(|change| fixture.apply(&change))
        .map_or_else(|reason| reason, |()| format!("//- {name}\n{}", fixture.text(&name)))
}

fn get_hover(text: &str, word: &str) -> String {
    send_request(&create_fixture(text, word), |features, position| features.hover(position))
        .unwrap()
        .markdown
}

fn get_completions(fixture: &str) -> Vec<String> {
    let completions =
        send_request(&Fixture::new(fixture), |features, position| features.completions(position));
    completions.into_iter().map(|completion| completion.text).collect()
}

#[test]
fn a_state_is_defined_by_its_declaration_or_else_its_first_transition() {
    let get_reference_lines = |text, word| {
        let references = send_request(&create_fixture(text, word), |features, position| {
            features.references(position)
        });
        let line = |reference: &ide::Reference| {
            format!(
                "{}{}",
                reference.location.span.start.line + 1,
                if reference.is_definition { "!" } else { "" }
            )
        };
        references.iter().map(line).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(get_reference_lines(TABLE, "idle"), "1 2 3!");
    assert_eq!(get_reference_lines(TABLE, "done"), "4!");
    assert_eq!(get_reference_lines(GRAPH, "idle"), "2 4 4 5! 5");
    assert_eq!(get_reference_lines(GRAPH, "is busy"), "4!");
    assert_eq!([get_reference_lines(TABLE, "*"), get_reference_lines(GRAPH, "__start0")], ["", ""]);
}

#[test]
fn hover_shows_the_shortest_path() {
    expect![[r#"
        State `done`: 0 rows

        Shortest path from `idle`, 2 steps:

        1. `0--------------- / 1` → `busy`
        2. `00-------------- / 0` → `done`"#]]
    .assert_eq(&get_hover(TABLE, "done"));
    expect![[r#"
        State `is busy`: 1 outgoing edge

        Shortest path from `idle`, 1 step:

        1. `` go / `ok` `` → `is busy`"#]]
    .assert_eq(&get_hover(GRAPH, "is busy"));
    assert!(get_hover(TABLE, "lost").ends_with("It cannot be reached from `idle`."));
    assert!(get_hover(GRAPH, "idle").ends_with("It is the initial state."));
}

#[test]
fn rename_quotes_what_dot_needs_quoted() {
    assert_eq!(apply_rename(create_fixture(TABLE, "idle"), "0-1"), TABLE.replace("idle", "0-1"));
    let expected = GRAPH.replace("\"idle\"", "idle").replacen("idle", "\"node\"", 3);
    let expected = expected.replace("idle [label=idle]", "\"node\" [label=\"node\"]");
    assert_eq!(apply_rename(create_fixture(GRAPH, "idle"), "node"), expected);
    assert_eq!(
        apply_rename(create_fixture(GRAPH, "is busy"), "\"busy\""),
        GRAPH.replace("\"is busy\"", "busy")
    );
}

#[test]
fn rename_follows_a_state_to_its_code_in_blif() {
    let netlist = "//- m.blif\n.start_kiss\n- idle idle 0\n.end_kiss\n.code idle 0\n";
    assert_eq!(
        apply_rename(create_fixture(netlist, "idle"), "off"),
        netlist.replace("idle", "off")
    );
}

#[test]
fn rename_rejects_conflicting_and_invalid_names() {
    assert_eq!(apply_rename(create_fixture(TABLE, "idle"), "done"), "`done` is already a state");
    assert_eq!(apply_rename(create_fixture(TABLE, "idle"), "ANY"), "`ANY` stands for any state");
    assert!(
        apply_rename(create_fixture(TABLE, "idle"), "a#b").contains("cannot name a state in KISS2")
    );
    assert_eq!(
        apply_rename(create_fixture(GRAPH, "idle"), "note"),
        "`note` names a node that is no state"
    );
    assert_eq!(apply_rename(create_fixture(GRAPH, "idle"), ""), "a state needs a name");
}

#[test]
fn states_are_offered_only_where_the_syntax_allows_one() {
    assert_eq!(get_completions(&format!("{TABLE}1 busy d$0\n")), ["idle", "done"]);
    assert_eq!(get_completions(&TABLE.replace(".r idle", ".r bu$0")), ["busy"]);
    assert_eq!(get_completions(&GRAPH.replace('}', "idle -> $0\n}")), ["idle", "\"is busy\""]);
    assert_eq!(get_completions(&GRAPH.replace('}', "idle -> bu$0\n}")), ["\"is busy\""]);
    for elsewhere in
        [format!("{TABLE}1 a b $0\n"), format!("{TABLE}# a $0\n"), GRAPH.replace("go", "g$0")]
    {
        assert_eq!(get_completions(&elsewhere), [""; 0]);
    }
}

#[test]
fn the_outline_lists_the_states() {
    let get_outline = |text| {
        let symbols = send_request(&create_fixture(text, "idle"), |features, _| features.symbols());
        symbols.into_iter().map(|symbol| symbol.name).collect::<Vec<_>>()
    };
    assert_eq!(get_outline(TABLE), ["idle", "busy", "done", "lost"]);
    assert_eq!(get_outline(GRAPH), ["is busy", "idle"]);
}
