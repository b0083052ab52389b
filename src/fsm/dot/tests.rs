use expect_test::{Expect, expect};
use proptest::prelude::*;

use crate::fixture::{Fixture, check_quick, seeded_config};
use crate::fsm::{Drawing, MachineFile};
use crate::ide;
use crate::task::Task;
use crate::text::{Span, TextFile};

fn file(text: &str) -> MachineFile {
    MachineFile::new(TextFile::new("m.dot", text))
}

fn check_read(text: &str, expected: &Expect) {
    let Drawing { states, initial, edges } = file(text).drawing().unwrap();
    let edges = edges.iter().map(|e| {
        format!(
            "{} -> {}: {:?} {:?}\n",
            states[e.from.index()],
            states[e.to.index()],
            e.input,
            e.output
        )
    });
    expected.assert_eq(&format!(
        "{states:?} from {}\n{}",
        states[initial.index()],
        edges.collect::<String>()
    ));
}

#[test]
fn the_whole_syntax_is_read() {
    check_read(
        r#"# 1 "made by cpp"
           STRICT DiGraph "a name"
           {
             graph [rankdir=LR]; fontsize = 9.5 /* a -> z [label="no/no"]
             */ NODE [shape=point] entry; node [shape=circle]
             entry -> "é\"" // -> z
             "é\"":port:ne
               -> -1.5 -> <b> [color=blue; weight=2,]
               [label = "x" +
                        "/\
0"]
             subgraph cluster { Edge [label="y/1"] { b -> "node" } {b "node"} -> {c} }
             c, -1.5 -> c [label="z /
                           2"]
           }"#,
        &expect![[r#"
            ["é\"", "-1.5", "b", "node", "c"] from é"
            é" -> -1.5: "x" "0"
            -1.5 -> b: "x" "0"
            b -> node: "y" "1"
            b -> c: "y" "1"
            node -> c: "y" "1"
            c -> c: "z" "2"
            -1.5 -> c: "z" "2"
        "#]],
    );
}

#[test]
fn every_form_of_label_is_read() {
    check_read(
        r#"digraph {
             __start0 -> a [label=<ignored<br/>too>]
             a -> a [label=" in/A/B "]
             a -> a [label="GET /x / A / B"]
             a -> a [label="p | q/"]
             a -> a [label="one/1\ntwo/2\l"]
             a -> a [label=<r | s<BR />A / B &amp; C & D>]
             a -> a [label=<<b>t</b> / &#x3c;>]
             a -> a [label=<<table border="0"><tr>
                              <td port="p">u/v</td> <td>/</td> <td><i>w</i></td>
                            </tr></table>>]
           }"#,
        &expect![[r#"
            ["a"] from a
            a -> a: "in" "A/B"
            a -> a: "GET /x" "A / B"
            a -> a: "p | q" ""
            a -> a: "one" "1"
            a -> a: "two" "2"
            a -> a: "r" "A / B & C & D"
            a -> a: "s" "A / B & C & D"
            a -> a: "t" "<"
            a -> a: "u/v" "w"
        "#]],
    );
}

#[test]
fn a_broken_statement_says_what_was_expected_and_spares_the_next() {
    check_quick(
        r#"
//- m.dot
digraph { __start0 -> a
a -> b [label="p/0]
              ^^^^^ syntax-error: expected `"` to close this
b -> c [label="p/0"
              ^^^^^ syntax-error: expected `]` after this
c -> d [label=<<b>p/0</b>]
              ^^^^^^^^^^^^ syntax-error: expected `>` to close this
d -> e [label=
             ^ syntax-error: expected a value after this
e -> f [label "p/0"]
              ^^^^^ syntax-error: expected `=`, but found `p/0`
f -- g [label="p/0"]
  ^^ syntax-error: expected `->`, since a transition has a direction
g -> h [label="p"]
              ^^^ syntax-error: expected a label of the form `input / output`
h -> a; a -> ; ]
^^^^^^ syntax-error: expected `[label="input / output"]` after this edge
             ^ syntax-error: expected a state, but found `;`
               ^ syntax-error: expected a node or an edge, but found `]`
__start0 -> b }
            ^ syntax-error: expected one initial state, but this is a second
              ^ syntax-error: expected nothing after this `}`, which ends the graph
a -> a [label="q/0"] /* the end
                     ^^^^^^^^^^ syntax-error: expected `*/` to close this
"#,
    );
}

#[test]
fn a_graph_needs_its_frame() {
    check_quick(
        r#"
//- a.dot
digraph g {
^^^^^^^^^^^ syntax-error: expected `}` to close this
__start0 -> a; a -> a [label="p/0"]
//- b.gv
__start0 -> a; a -> a [label="p/0"]
^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ syntax-error: expected `digraph {` first
"#,
    );
}

#[test]
fn other_graphs_are_left_alone_and_refused_with_a_reason() {
    for (text, reason) in [
        ("digraph { main -> parse -> lex [", "no edges between states"),
        ("digraph { main -> parse -> lex; a -> b [label=\"r/w\"] }", "not labelled"),
        ("digraph { __start0 -> a; a [label=\"a|beep\"]; a -> a [label=coin] }", "Moore"),
        ("digraph { a -> b [label=\"src/a.c\"]; a -> c [label=\"lib/x/y\"] }", "look like paths"),
        ("graph { a -- b [label=\"x/0\"] }", "no direction"),
        ("digraph { a -> a [label=\"x/0\"] } digraph {}", "several graphs"),
        ("", "no edges"),
    ] {
        let fixture = Fixture::from_files([("m.dot", text)]);
        assert_eq!(fixture.codes(), [""; 0], "{text}");
        assert!(
            ide::actions(&fixture.workspace, &fixture.file("m.dot").at(Span::default())).is_empty()
        );
        let refusal = file(text).load(&[], &Task::default()).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
}

#[test]
fn deep_nesting_and_huge_products_are_refused() {
    let refusal = |statement: String| {
        let text = format!("digraph {{ a -> a [label=\"x/0\"]\n{statement} }}");
        file(&text).drawing().unwrap_err().to_string()
    };
    assert!(
        refusal("{".repeat(100_000) + &"}".repeat(100_000)).contains("at most 64 nested subgraphs")
    );
    let nodes: String = (0..400).map(|node| format!("n{node} ")).collect();
    assert!(
        refusal(format!("{{{nodes}}} -> {{{nodes}}} [label=\"x/0\"]"))
            .contains("at most 100000 transitions")
    );
}

#[test]
fn a_loaded_machine_has_sorted_inputs_and_mentions_a_guess() {
    let text = r#"digraph { a -> a [label="stop/1"]; a -> a [label="go/-"] }"#;
    let loaded = file(text).load(&[], &Task::default()).unwrap();
    let [(_, first, go), (_, _, stop)] = loaded.machine.transitions().collect::<Vec<_>>()[..]
    else {
        panic!("{loaded:?}");
    };
    assert_eq!(loaded.machine.input_name(first), "go");
    assert!(loaded.machine.outputs_differ(go.output, stop.output));
    assert!(loaded.remarks[0].starts_with("nothing marks the initial state"));
}

proptest! {
    #![proptest_config(seeded_config(500))]

    #[test]
    fn what_is_written_reads_back(
        names in prop::collection::btree_set(symbol(), 3),
        edges in prop::collection::btree_set((0..3_usize, 0..3_usize, symbol(), symbol()), 1..6),
    ) {
        use crate::fsm::{Edge, State};
        let edges = edges.into_iter().map(|(from, to, input, output)| Edge {
            from: State::new(from), input: input.into(), output: output.into(), to: State::new(to),
        });
        let states = names.into_iter().map(Into::into).collect();
        let drawing = Drawing { states, initial: State::new(1), edges: edges.collect() };
        for text in [drawing.to_dot(), drawing.to_joined_dot()] {
            prop_assert_eq!(&file(&text).drawing().unwrap(), &drawing, "{}", text);
            prop_assert!(!Fixture::from_files([("m.dot", &*text)]).codes().contains(&"conflicting-transitions"));
        }
    }
}

fn symbol() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "a", "n", "1", "node", " ", "/", " / ", " | ", "\"", "\\", "<", ">", "->", "&", "&lt;",
        "\n", "\r", "\t", "#", "é", "\u{a0}",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 0..4).prop_map(|pieces| pieces.concat())
}
