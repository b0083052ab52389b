use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Content, Document, Language, Workspace};
use crate::fixture::{Fixture, seeded_config};
use crate::fsm::MachineFile;
use crate::text::{Position, Span, TextEdit, TextFile};

const MODEL: &str = "[System]\nName: m\n[Parameter]\nOS (enum) : L, W, n\nn (int) : 1, 2\non (bool) : true, false\n\
                     [Relation]\nR1 : (OS, n, 2)\n[Constraint]\nC1: OS = L => n > 1\nC2: on || OS != \"W\" && n = 2\n\
                     OS = n\n[Test Set]\nOS, n\nL, 1\n";
const MODEL_FRAGMENTS: &[&str] = &[
    "\n[Parameter]\n",
    "\n[Constraint]\n",
    "\n[Auxiliar]\n",
    "\nOS (enum) : L, x\n",
    "\nos (int) : 1\n",
    "\nC1: on\n",
    "\n-- dialect: acts\n",
    "\nOS = W\n",
    "\nx (bool) : true\n",
    "\"L\"",
    " && ",
    " || ",
    "(",
    ")",
    "[",
    "n",
    "OS",
    "--",
    ",",
];
const MACHINE: &str = ".i 2\n.o 1\n.s 3\n.r a\n0- a b 0\n1- a c 1\n-- b a 0\n00 c c 1\n";
const MACHINE_FRAGMENTS: &[&str] = &[
    "\n11 a b 0\n",
    "\n-- d a 0\n",
    "\n1- * a 1\n",
    "\n.e\n",
    "\n.r d\n",
    "#",
    "# nondeterministic",
    "-",
    "0",
    "b",
    "*",
];
const GRAPH: &str = "digraph g {\n__start0 -> a\na -> b [label=\"x/0\"];\na -> c\n  [label=\"y/1\"]\n\n\
                     b -> a [label=<x | y<br/>0>] // back\nsubgraph {\nc -> c [label=\"x/1\"]\n}\n\
                     c -> b [label=\"y/1\"]\nd -> a [label=\"x/0\"]\nd -> d [label=\"y/0\"]\n}\n";
const GRAPH_FRAGMENTS: &[&str] = &[
    "\na -> d [label=\"x/1\"]\n",
    "\nedge [label=\"z/0\"]\n",
    "\ne [color=red]\n",
    "\n-> b",
    "// nondeterministic",
    "/*",
    "*/",
    "\"",
    "\\",
    "<",
    ">",
    "[",
    "]",
    "{",
    "}",
    "=",
    ";",
    "b",
];
const XML: &str = r#"<System name="m">
 <Parameters>
  <Parameter name="OS" type="1"><values>
   <value>L</value><value>W</value></values></Parameter>
  <!-- é -->
  <Parameter name="n" type="0"><values><value>1</value></values></Parameter>
  <Parameter name="n" type="0"><values><value>1</value><value>1</value></values></Parameter>
 </Parameters>
 <Constraints>
  <Constraint text="OS = &quot;L&quot; =&gt; n &gt; 1"/>
  <Constraint text="OS != x"/>
 </Constraints>
</System>
"#;
const XML_FRAGMENTS: &[&str] =
    &["n", "OS", "1", "\n", "\n", "&amp;", "<!-- -->", " Default=\"true\"", "<value>2</value>"];
const UNIVERSE: &str = "-P[a]\nsetenv A 1\n-P['b]\n\n# c\nraw 'd\n-Q[e]\nraw\n";
const UNIVERSE_FRAGMENTS: &[&str] = &["\n-P[x]\n", "\nraw\n", "\nsetenv B 2\n", "'", "]", "#"];
const SOURCE: &str =
    "#include \"FaultSeeds.h\"\n#ifndef F_1\na();\n#else\nb();\n#endif\n#ifdef F_2\nc();\n#endif\n";
const FAULT_FRAGMENTS: &[&str] = &[
    "\n#ifdef F_3\nd();\n#endif\n",
    "\n#ifdef ODD\n",
    "\n#endif\n",
    "\n#else\n",
    "\n#define F_3\n",
    "\nODD 1 a.c\n",
    "\nF_1 2 b.c\n",
    "/*",
    "*/",
    "//",
    "\"",
    "\\",
    "F_2",
    "1",
];
const ANY_FRAGMENTS: &[&str] = &["", "", "", "\n", "\r\n", "\r", " ", "é", "😀", "\u{c}", "\0"];

/// A `RandomEdit` is a file, a position, the number of characters to delete, and the text to
/// insert.
type RandomEdit = (Index, Index, usize, &'static str);

fn generate_edits(fragments: &[&'static str]) -> impl Strategy<Value = Vec<RandomEdit>> + use<> {
    let deleted_count = prop_oneof![3 => Just(0), 3 => 1..4_usize, 1 => 4..60_usize];
    prop::collection::vec(
        (
            any::<Index>(),
            any::<Index>(),
            deleted_count,
            select([fragments, ANY_FRAGMENTS].concat()),
        ),
        1..25,
    )
}

fn check_edits(files: &[(&str, &str)], edits: Vec<RandomEdit>) -> Result<(), TestCaseError> {
    let mut edited = Fixture::from_files(files.iter().copied());
    for (file, position, deleted_count, inserted) in edits {
        let name = file.get(files).0;
        let text = edited.file(name).text.clone();
        let string = edited.text(name);
        let boundaries: Vec<_> =
            string.char_indices().map(|(index, _)| index).chain([string.len()]).collect();
        let start = position.index(boundaries.len());
        let [start, end] = [start, (start + deleted_count).min(boundaries.len() - 1)]
            .map(|index| text.position(boundaries[index]));

        let before: Vec<_> = files.iter().map(|(name, _)| edited.diagnostics_of(name)).collect();
        let changed = edited.edit(name, &TextEdit::replace(Span::new(start, end), inserted));

        let texts: Vec<_> = files.iter().map(|&(name, _)| (name, edited.text(name))).collect();
        let fresh = Fixture::from_files(texts.iter().map(|(name, text)| (*name, text.as_str())));
        prop_assert_eq!(edited.diagnostics(), fresh.diagnostics(), "{:#?}", texts);
        for ((name, _), before) in files.iter().zip(before) {
            let is_reported = changed.contains(&edited.file(name).path);
            prop_assert!(
                is_reported || before == edited.diagnostics_of(name),
                "{} changed silently",
                name
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded_config(150))]

    #[test]
    fn an_edited_model_has_the_diagnostics_of_a_fresh_one(edits in generate_edits(MODEL_FRAGMENTS), name in select(&["m.acts", "m.txt"])) {
        check_edits(&[(name, MODEL)], edits)?;
    }

    #[test]
    fn an_edited_machine_has_the_diagnostics_of_a_fresh_one(edits in generate_edits(MACHINE_FRAGMENTS)) {
        check_edits(&[("m.kiss2", MACHINE)], edits)?;
    }

    #[test]
    fn an_edited_graph_has_the_diagnostics_of_a_fresh_one(edits in generate_edits(GRAPH_FRAGMENTS)) {
        check_edits(&[("m.dot", GRAPH)], edits)?;
    }

    #[test]
    fn edited_xml_has_the_diagnostics_of_fresh_xml(mut edits in generate_edits(XML_FRAGMENTS), count in 1..4_usize) {
        // More edits would rarely leave the XML well formed.
        edits.truncate(count);
        check_edits(&[("m.xml", XML)], edits)?;
    }

    #[test]
    fn an_edited_universe_has_the_diagnostics_of_a_fresh_one(edits in generate_edits(UNIVERSE_FRAGMENTS)) {
        check_edits(&[("universe", UNIVERSE)], edits)?;
    }

    #[test]
    fn an_edited_version_has_the_diagnostics_of_a_fresh_one(edits in generate_edits(FAULT_FRAGMENTS)) {
        let files = [
            ("FaultSeeds.h", "/* #define F_1 */\n/* #define F_2 */\n"),
            ("FaultSeeds.org", "F_1 1 a.c\nF_2 2 a.c\n"),
            ("a.c", SOURCE),
            ("lib/b.c", "#ifdef ODD\n#endif\n"),
        ];
        check_edits(&files, edits)?;
    }
}

#[test]
fn an_editor_gets_the_nearest_hundred_of_a_rule_and_a_count() {
    let fixture =
        Fixture::new(&format!("//- m.acts\n[Parameter]\n[Constraint]\n{}", "x\n".repeat(300)));
    let shown = fixture.workspace.diagnostics_near(&fixture.file("m.acts").path, 301);
    assert_eq!((fixture.diagnostics().len(), shown.len()), (300, 101));
    assert_eq!(shown[0].location.span.start.line, 201);
    assert!(shown[0].message.starts_with("200 more diagnostics of `undefined-parameter`"));
}

#[test]
fn background_diagnostics_move_with_the_text_until_they_are_replaced() {
    let mut fixture = Fixture::new("//- m.kiss2\n0 a a 0\n");
    let path = fixture.file("m.kiss2").path.clone();
    fixture.workspace.edit(&path, &TextEdit::insert(Position::default(), "# new\n  "));
    fixture.workspace.propagate_changes();
    assert_eq!(fixture.diagnostics()[0].location.span.start, Position::new(1, 4));
}

#[test]
fn a_new_inner_version_takes_its_sources_from_the_outer_one() {
    let mut fixture =
        Fixture::new("//- FaultSeeds.org\nF_1 1 a.c\n//- lib/a.c\n#ifdef F_1\na();\n#endif\n");
    assert_eq!(fixture.codes(), [""; 0]);

    let mut change = crate::text::Change::default();
    change.write(Fixture::path("lib/FaultSeeds.org"), "");
    fixture.apply(&change);
    assert_eq!(fixture.codes(), ["orphaned-fault-id", "orphaned-fault-block"]);

    change.delete(Fixture::path("lib/FaultSeeds.org"));
    fixture.apply(&change);
    assert_eq!(fixture.codes(), [""; 0]);
}

const UNTITLED_NAME: &str = "untitled:Untitled-1";

fn create_document(name: &str, language_id: &str, text: &str) -> Document {
    Document::with_language(TextFile::new(name, text), Language::from_id(language_id))
}

fn get_kind_name(document: &Document) -> &'static str {
    match document.content() {
        Content::Model(_) => "model",
        Content::XmlModel(_) => "xml",
        Content::Machine(MachineFile::Kiss2(_)) => "kiss2",
        Content::Machine(MachineFile::Dot(_)) => "dot",
        Content::Faults(_) => "faults",
        Content::Matrix(_) => "matrix",
        Content::SavedColumns(_) => "columns",
        Content::Universe(_) => "universe",
        Content::Shard => "shard",
        Content::Settings(_) => "settings",
        Content::Unrelated => "unrelated",
    }
}

#[test]
fn the_name_identifies_a_document_before_the_language_and_the_content() {
    for (name, language_id, text, expected) in [
        (UNTITLED_NAME, "acts", "", "model"),
        (UNTITLED_NAME, "kiss2", MODEL, "kiss2"),
        (UNTITLED_NAME, "dot", GRAPH, "dot"),
        (UNTITLED_NAME, "universe", UNIVERSE, "universe"),
        (UNTITLED_NAME, "faultmatrix", "", "matrix"),
        (UNTITLED_NAME, "plaintext", MODEL, "model"),
        (UNTITLED_NAME, "plaintext", MACHINE, "unrelated"),
        ("m.txt", "dot", MODEL, "dot"),
        ("fault-matrix.1", "faultmatrix", "{\"faultsmithShard\":1}", "shard"),
        ("a.c", "acts", MODEL, "faults"),
        ("a.md", "acts", MODEL, "unrelated"),
        ("a.json", "acts", MODEL, "unrelated"),
        ("m.kiss2", "dot", GRAPH, "kiss2"),
        ("m.acts", "kiss2", MACHINE, "model"),
        ("v0.universe", "acts", MODEL, "universe"),
    ] {
        let document = create_document(name, language_id, text);
        assert_eq!(get_kind_name(&document), expected, "{name} as {language_id}");
    }
}

#[test]
fn the_language_persists_across_edits() {
    let path = std::path::Path::new(UNTITLED_NAME);
    let mut workspace = Workspace::default();
    workspace.insert(create_document(UNTITLED_NAME, "dot", ""));
    let graph = "digraph {\n__start0 -> a\na -> a [label=\"x/0\"]\na -> a [label=\"x/1\"]\n}\n";
    workspace.edit(path, &TextEdit::insert(Position::default(), graph));
    workspace.propagate_changes();
    let codes: Vec<_> =
        workspace.diagnostics(path).iter().map(|diagnostic| diagnostic.rule.code).collect();
    assert_eq!(codes, ["conflicting-transitions"]);
}

#[test]
fn inserting_equal_text_replaces_a_document_only_if_the_language_differs() {
    let mut workspace = Workspace::default();
    for (name, language_id, is_replaced, expected_kind) in [
        (UNTITLED_NAME, "plaintext", true, "unrelated"),
        (UNTITLED_NAME, "kiss2", true, "kiss2"),
        (UNTITLED_NAME, "kiss2", false, "kiss2"),
        (UNTITLED_NAME, "plaintext", true, "unrelated"),
        ("m.kiss2", "plaintext", true, "kiss2"),
        ("m.kiss2", "kiss2", false, "kiss2"),
    ] {
        workspace.insert(create_document(name, language_id, MACHINE));
        assert_eq!(!workspace.propagate_changes().files.is_empty(), is_replaced);
        assert_eq!(get_kind_name(workspace.document(name.as_ref()).unwrap()), expected_kind);
    }
}
