use serde_json::{Value, json};

use crate::support::client::{Client, range, uri};
use crate::support::project::Project;

const MODEL: &str =
    "[Parameter]\nOS (enum):L, W\nn (int) : 1, 2\n[Constraint]\nC1: OS = L && n = 1 || OS = L\n";

fn opened() -> (Project, Client, std::path::PathBuf) {
    let project = Project::new(&[("m.txt", MODEL)]);
    let (mut client, path) = (Client::start(&[]), project.path("m.txt"));
    client.open(&path);
    client.wait_for_codes(&path, &["dead-value", "non-cnf-constraint"]);
    (project, client, path)
}

#[test]
fn solver_diagnostics_stay_in_place_until_they_are_replaced() {
    let (_project, mut client, path) = opened();
    client.edit(&path, [0; 4], "-- a note\n");
    assert_eq!(client.wait_for_current_diagnostics(&path)[0]["range"], range([2, 13, 2, 14]));
    client.edit(&path, [6, 0, 6, 0], "OS = W\n");
    client.wait_for_codes(
        &path,
        &["unsatisfiable-model", "non-cnf-constraint", "unsatisfiable-model"],
    );
}

#[test]
fn fix_all_is_an_edit_on_request_and_a_command_in_the_menu() {
    let (_project, mut client, path) = opened();
    let context = json!({ "diagnostics": [], "only": ["source.fixAll"] });
    let params = json!({ "textDocument": { "uri": uri(&path) }, "range": range([0; 4]), "context": context });
    let on_request = client.request("textDocument/codeAction", &params)[0]["edit"].take();

    let action = client.find_action(&path, [4, 5, 4, 5], "Apply all safe fixes");
    client.request("workspace/executeCommand", &action["command"]);
    assert!(
        on_request.is_object()
            && client.wait_for_params("workspace/applyEdit")["edit"] == on_request
    );
}

#[test]
fn the_lens_shows_the_dialect_and_pins_it() {
    let (_project, mut client, path) = opened();
    let lens = client
        .request("textDocument/codeLens", &json!({ "textDocument": { "uri": uri(&path) } }))[0]
        .take();
    assert_eq!(lens["command"]["title"], "Dialect: ctlog · pin it");
    client.request("workspace/executeCommand", &lens["command"]);
    assert_eq!(
        client.wait_for_params("workspace/applyEdit")["edit"]["documentChanges"][0]["edits"][0]["newText"],
        "-- dialect: ctlog\n"
    );
}

#[test]
fn every_request_answers() {
    let (_project, mut client, path) = opened();
    let extra = json!({ "context": { "includeDeclaration": false, "triggerKind": 1 }, "newName": "Linux", "options": { "tabSize": 4, "insertSpaces": true } });
    for (method, pointer, expected) in [
        ("hover", "/range", range([4, 9, 4, 10])),
        ("definition", "/0/range", range([1, 10, 1, 11])),
        ("references", "/1/range", range([4, 28, 4, 29])),
        ("documentHighlight", "/2/range", range([4, 28, 4, 29])),
        ("completion", "/1/label", json!("W")),
        ("rename", "/documentChanges/0/edits/2/newText", json!("Linux")),
        ("documentSymbol", "/2/name", json!("C1")),
        ("foldingRange", "/1/startLine", json!(3)),
        ("semanticTokens/full", "/data/2", json!(11)),
        ("formatting", "/0/newText", json!("OS (enum) : L, W")),
    ] {
        let answer: Value =
            client.request_at(&format!("textDocument/{method}"), &path, [4, 9], extra.clone());
        assert_eq!(answer.pointer(pointer), Some(&expected), "{method}");
    }
}

#[test]
fn the_lens_counts_pairs_and_generates_a_suite_that_is_replaced_until_it_is_edited() {
    let text =
        "[Parameter]\na (int) : 1, 2\nb (int) : 1, 2\n[Constraint]\na <= b\n[Test Set]\n1, 2\n";
    let project = Project::new(&[("m.acts", text)]);
    let (mut client, model) = (Client::start(&[]), project.path("m.acts"));
    client.open(&model);
    let lenses =
        client.request("textDocument/codeLens", &json!({ "textDocument": { "uri": uri(&model) } }));
    let command = &lenses[1]["command"];
    assert_eq!(command["title"], "3 valid pairs, 1 in the test set · generate tests");

    for _ in 0..2 {
        assert_eq!(
            client.request("workspace/executeCommand", command)["uri"],
            uri(&project.path("m.tests.csv"))
        );
    }
    let suite = project.read("m.tests.csv");
    assert_eq!(suite, project.run("model generate m.acts").stdout);
    project.run("model coverage m.acts m.tests.csv").assert_success();

    project.write("m.tests.csv", suite + "1,1\n");
    assert_eq!(
        client.request("workspace/executeCommand", command)["uri"],
        uri(&project.path("m.tests.2.csv"))
    );
}

#[test]
fn a_suite_with_other_options_gets_another_name() {
    let model = "[Parameter]\na (int) : 1, 2\nb (int) : 1, 2\nc (int) : 1, 2\n";
    let project = Project::new(&[("m.acts", model), ("m.txt", model)]);
    let mut client = Client::start(&[]);
    for (name, mut argument, expected) in [
        ("m.acts", json!({}), "m.tests.csv"),
        ("m.acts", json!({ "strength": 3 }), "m.tests.2.csv"),
        ("m.acts", json!({ "strength": 2 }), "m.tests.csv"),
        ("m.acts", json!({ "strength": 3 }), "m.tests.2.csv"),
        ("m.txt", json!({}), "m.tests.3.csv"),
    ] {
        argument["uri"] = uri(&project.path(name)).into();
        let response = client.execute("faultsmith.generateTests", &argument);
        assert_eq!(response["result"]["uri"], uri(&project.path(expected)), "{argument}");
    }
    assert_eq!(project.read("m.tests.2.csv").lines().count(), 1 + 8);
}

#[test]
fn a_suite_with_a_checksum_line_is_read_and_kept() {
    let stored =
        "# Faultsmith replaces this file only while it is unedited. Checksum: 6d1b8b5c\na\n1\n2\n";
    let project =
        Project::new(&[("m.acts", "[Parameter]\na (int) : 1, 2\n"), ("m.tests.csv", stored)]);
    project.run("model coverage m.acts m.tests.csv").assert_success();
    Client::start(&[])
        .execute("faultsmith.generateTests", &json!({ "uri": uri(&project.path("m.acts")) }));
    assert_eq!(project.read("m.tests.csv"), stored);
}

#[test]
fn a_rewrite_with_nothing_to_change_says_so_and_sends_no_edit() {
    let project = Project::new(&[("m.acts", "-- dialect: acts\n[Parameter]\np (int) : 1, 2\n")]);
    let mut client = Client::start(&[]);
    client.open(&project.path("m.acts"));
    for to in ["fix-all", "pin-dialect", "cnf", "acts"] {
        let response = client.execute(
            "faultsmith.rewrite",
            &json!({ "uri": uri(&project.path("m.acts")), "to": to }),
        );
        assert_eq!(response["result"]["status"], "success", "{response}");
        assert_eq!(
            client.wait_for_params("window/showMessage")["message"],
            "Nothing to change.",
            "{to}"
        );
    }
    assert!(client.log.iter().all(|message| message["method"] != "workspace/applyEdit"));
}
