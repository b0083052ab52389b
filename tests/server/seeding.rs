use serde_json::{Value, json};

use crate::support::client::{Client, capabilities, range, uri};
use crate::support::project::Project;

const SOURCE: &str = "faults/leap.c";
const FIRST_ID: [usize; 2] = [8, 10];

fn opened(project: &Project, name: &str) -> Client {
    let mut client = Client::start(&[project.root()]);
    client.open(&project.path(name));
    client
}

fn edited_files(edit: &Value) -> Vec<&str> {
    let uris = edit["documentChanges"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| &change["textDocument"]["uri"]);
    uris.filter_map(|uri| uri.as_str()?.rsplit('/').next()).collect()
}

fn about(project: &Project, name: &str) -> Value {
    json!({ "textDocument": { "uri": uri(&project.path(name)) }, "range": range([0, 0, 99, 0]) })
}

#[test]
fn seeding_is_one_edit_to_the_unsaved_text_and_saves_the_columns() {
    let project = Project::from_examples();
    project.write("faults/fault-matrix", "2 listversions\n");
    let mut client = opened(&project, SOURCE);
    let source = project.path(SOURCE);
    let saved_text = project.read(SOURCE);
    client.edit(&source, [17, 0, 17, 0], "    unsaved();\n");

    let action = client.find_action(&source, [17, 0, 18, 0], "Seed a fault");
    client.request("workspace/executeCommand", &action["command"]);

    let edit = &client.wait_for_params("workspace/applyEdit")["edit"];
    assert_eq!(edited_files(edit), ["FaultSeeds.h", "FaultSeeds.org", "leap.c"]);
    assert_eq!(
        edit["documentChanges"][2]["edits"][1]["newText"],
        "\n#else\n    unsaved();\n#endif"
    );
    assert_eq!(project.read(SOURCE), saved_text);
    assert!(project.read("faults/fault-matrix.columns.json").contains("F_AB_2"));
}

#[test]
fn a_removal_is_one_edit_or_says_why_not() {
    let project = Project::from_examples();
    let mut client = opened(&project, SOURCE);
    let source = project.path(SOURCE);
    let action = client.find_action(&source, [8, 10, 8, 10], "Remove fault F_AB_1");
    client.request("workspace/executeCommand", &action["command"]);
    let edit = &client.wait_for_params("workspace/applyEdit")["edit"];
    assert_eq!(edited_files(edit), ["FaultSeeds.h", "FaultSeeds.org", "leap.c"]);

    client.edit(&source, [8, 0, 9, 0], "#if F_AB_1 || DEBUG\n");
    let id = client.send_request("workspace/executeCommand", &action["command"]);
    let response = client.wait_for_response(id);
    assert!(response["error"]["message"].as_str().unwrap().contains("by hand"), "{response}");
}

#[test]
fn a_fix_that_adds_a_header_line_saves_the_columns_from_before_it() {
    let project = Project::new(&[
        ("FaultSeeds.h", "//#define F_1\n"),
        ("a.c", "#include \"FaultSeeds.h\"\n#ifdef F_1\na();\n#endif\n#ifdef F_2\nb();\n#endif\n"),
        ("fault-matrix", "1 listversions\n"),
    ]);
    let mut client = opened(&project, "a.c");
    let actions = client.list_actions(&project.path("a.c"), [4, 8, 4, 8]);
    let fix =
        actions.iter().find(|action| action["edit"].is_object() && action["command"].is_object());
    project.write("FaultSeeds.h", "//#define F_1\n//#define F_2\n");

    client.request("workspace/executeCommand", &fix.unwrap()["command"]);

    let saved: Value = serde_json::from_str(&project.read("fault-matrix.columns.json")).unwrap();
    assert_eq!(saved["columns"], json!(["F_1"]));
}

/// An editor sends a Latin-1 file as UTF-8, and adds a final newline.
#[test]
fn results_have_the_bytes_of_a_saved_file_that_the_editor_re_encoded() {
    let source = b"/* gr\xf6\xdfe */\n#ifdef F_1\nint a;\n#endif\nint b;";
    let project = Project::new(&[("v/FaultSeeds.h", "//#define F_1\n")]);
    project.write("v/a.c", source);
    let mut client = Client::start(&[]);
    let buffer_text: String = source.iter().map(|&byte| char::from(byte)).chain(['\n']).collect();
    client.open_with_text(&project.path("v/a.c"), &buffer_text);

    let argument = json!({ "uri": uri(&project.path("v/a.c")), "id": "F_1" });
    client.execute("faultsmith.diffFault", &argument);
    client.execute("faultsmith.applyFault", &argument);

    project.run("fault diff F_1 -C v -o expected.patch").assert_success();
    assert_eq!(project.bytes("v/F_1.patch"), project.bytes("expected.patch"));
    assert_eq!(project.bytes("v.F_1/a.c"), b"/* gr\xf6\xdfe */\nint a;\nint b;");
}

#[test]
fn every_request_answers_at_a_fault_and_none_elsewhere() {
    let project = Project::from_examples();
    let (mut client, source) = (opened(&project, SOURCE), project.path(SOURCE));
    let extra =
        json!({ "context": { "includeDeclaration": true, "triggerKind": 1 }, "newName": "F_AB_7" });
    for (method, pointer, expected) in [
        ("hover", "/range", range([8, 8, 8, 14])),
        ("definition", "/0/uri", json!(uri(&project.path("faults/FaultSeeds.h")))),
        ("references", "/2/range", range([8, 8, 8, 14])),
        ("documentHighlight", "/0/range", range([8, 8, 8, 14])),
        ("completion", "/1/label", json!("F_AB_2")),
        ("prepareRename", "", range([8, 8, 8, 14])),
        ("rename", "/documentChanges/2/edits/0/newText", json!("F_AB_7")),
    ] {
        let method = format!("textDocument/{method}");
        assert_eq!(
            client.request_at(&method, &source, FIRST_ID, extra.clone()).pointer(pointer),
            Some(&expected),
            "{method}"
        );
        assert_eq!(
            client.request_at(&method, &source, [9, 12], extra.clone()),
            Value::Null,
            "{method}"
        );
    }
    for (method, pointer, expected) in [
        ("inlayHint", "/0/label", json!("F_AB_1 · order 1 · off")),
        ("documentSymbol", "/1/name", json!("F_AB_2")),
        ("foldingRange", "/0/endLine", json!(9)),
        ("semanticTokens/full", "/data/0", json!(11)),
    ] {
        let answer = client.request(&format!("textDocument/{method}"), &about(&project, SOURCE));
        assert_eq!(answer.pointer(pointer), Some(&expected), "{method}");
    }
    assert_eq!(client.request("workspace/symbol", &json!({ "query": "ab2" }))[0]["name"], "F_AB_2");
}

#[test]
fn an_editor_without_semantic_tokens_gets_the_inactive_arm_as_a_hint() {
    let project = Project::from_examples();
    let mut offer = capabilities();
    offer["textDocument"]["publishDiagnostics"]["tagSupport"] = json!({ "valueSet": [1] });
    let (mut client, source) = (Client::start_with(&[], &offer), project.path(SOURCE));
    client.open(&source);
    let fades = |line: usize| {
        move |shown: &[Value]| {
            shown[0]["range"]["start"]["line"] == line && shown[0]["tags"] == json!([1])
        }
    };
    client.wait_for_diagnostics(&source, fades(11));
    project.run("fault on F_AB_1").assert_success();
    client.wait_for_diagnostics(&source, fades(9));
}

#[test]
fn patches_variants_changes_and_joins_are_written_beside_the_version() {
    let project = Project::new(&[
        ("v0/a.c", "a();\n"),
        ("HD/a.c", "a();\nb();\n"),
        ("AK/a.c", "a();\nb();\n"),
        ("faultsmith.toml", "since = 'v0'"),
    ]);
    for (seeder, line) in [("HD", 1), ("AK", 2)] {
        project
            .run(&format!("fault seed {seeder}/a.c:{line} --initials {seeder}"))
            .assert_success();
    }
    project.write("HD/a.c", project.read("HD/a.c").replacen("a();", "x();", 1));
    let (mut client, record) =
        (opened(&project, "HD/FaultSeeds.org"), project.path("HD/FaultSeeds.org"));
    client.wait_for_codes(&project.path("HD/a.c"), &["fault-outside-change"]);
    client.wait_for_codes(&project.path("AK/a.c"), &["identical-arms"]);

    for (title, file, expected) in [
        ("Show fault F_HD_1 as a patch", "HD/F_HD_1.patch", "-a();\n+x();\n"),
        ("Write a copy with fault F_HD_1 on", "HD.F_HD_1/a.c", "x();\nb();\n"),
        ("List the changes", "HD/changes.txt", "a.c:7: added\n"),
        ("Join with the faults of AK", "HD.joined/FaultSeeds.org", "F_AK_1 2 a.c\n"),
    ] {
        let action = client.find_action(&record, [0; 4], title);
        client.request("workspace/executeCommand", &action["command"]);
        assert!(project.read(file).contains(expected), "{}", project.read(file));
    }
}

#[test]
fn a_java_toggle_writes_the_sibling_unless_it_has_unsaved_edits() {
    let project = Project::new(&[
        ("FaultSeeds.h", "A_1 1 A.cpp\n"),
        ("A.cpp", "a();\n#ifdef A_1\nx();\n#endif\n"),
        ("A.java", "a();"),
    ]);
    let (mut client, sibling) = (opened(&project, "A.java"), project.path("A.java"));
    let toggle = json!({ "uri": uri(&project.path("A.cpp")), "id": "A_1" });
    for expected in ["a();\nx();\n", "a();"] {
        client.execute("faultsmith.toggleFault", &toggle);
        assert_eq!(project.read("A.java"), expected);
    }

    client.edit(&sibling, [0; 4], "  ");
    assert_eq!(
        client.execute("faultsmith.toggleFault", &toggle)["error"]["message"],
        "save A.java first"
    );
    assert_eq!(project.files().len(), 3);
}
