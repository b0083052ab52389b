//! Buffers whose URI is not simply the name of one file.

use std::path::Path;

use serde_json::json;

use crate::support::client::{Client, apply_text_edits, uri};
use crate::support::project::Project;

const MODEL: &str = "[Parameter]\np (int):1\n";

#[cfg(unix)]
#[test]
fn two_buffers_of_one_file_keep_their_own_text() {
    let project = Project::new(&[("real/m.acts", MODEL)]);
    std::os::unix::fs::symlink("real", project.path("link")).unwrap();
    let [first, second] = ["real/m.acts", "link/m.acts"].map(|name| project.path(name));
    let mut client = Client::start(&[project.root()]);
    client.open(&first);
    client.open(&second);
    let format = |client: &mut Client, path: &Path, text: &str| {
        let options = json!({ "tabSize": 4, "insertSpaces": true });
        let params = json!({ "textDocument": { "uri": uri(path) }, "options": options });
        apply_text_edits(text, &client.request("textDocument/formatting", &params))
    };

    client.edit(&first, [1, 0, 1, 0], "typed (int) : 2, 2\n");
    client.wait_for_codes(&first, &["duplicate-value"]);
    client.edit(&second, [2, 0, 2, 0], "q (int):x\n");
    client.wait_for_codes(&second, &["type-mismatch"]);
    client.wait_for_codes(&first, &["duplicate-value"]);

    let formatted = format(&mut client, &first, "[Parameter]\ntyped (int) : 2, 2\np (int):1\n");
    assert_eq!(formatted, "[Parameter]\ntyped (int) : 2, 2\np (int) : 1\n");
    let formatted = format(&mut client, &second, "[Parameter]\np (int):1\nq (int):x\n");
    assert_eq!(formatted, "[Parameter]\np (int) : 1\nq (int) : x\n");

    client.close(&second);
    client.wait_for_codes(&second, &[]);
    client.edit(&first, [1, 17, 1, 18], "y");
    client.wait_for_codes(&first, &["type-mismatch"]);
}

#[test]
fn closing_a_buffer_that_is_named_after_a_directory_keeps_the_workspace() {
    let project = Project::from_examples();
    let mut client = Client::start(&[project.root()]);
    client.wait_for_diagnostics(&project.path("models/checkout.acts"), |all| !all.is_empty());
    for buffer_uri in ["file://".to_owned(), uri(project.root().parent().unwrap())] {
        client.open_uri(&buffer_uri, "c", "\n");
        client.notify("textDocument/didClose", &json!({ "textDocument": { "uri": buffer_uri } }));
        assert_eq!(client.request("faultsmith/faults", &json!({})).as_array().unwrap().len(), 1);
    }
}

#[test]
fn the_language_identifies_a_buffer_whose_name_does_not() {
    let project = Project::new(&[("table.txt", "0 a a 0\n0 a b 1\n")]);
    let mut client = Client::start(&[]);
    let has_conflict =
        |all: &[serde_json::Value]| all.iter().any(|one| one["code"] == "conflicting-transitions");
    client.open_uri("untitled:Untitled-1", "kiss2", &project.read("table.txt"));
    client.wait_for_diagnostics(Path::new("untitled:Untitled-1"), has_conflict);

    let file_uri = uri(&project.path("table.txt"));
    client.open_uri(&file_uri, "kiss2", &project.read("table.txt"));
    client.wait_for_diagnostics(&project.path("table.txt"), has_conflict);
    let response = client.execute("faultsmith.drawMachine", &json!({ "uri": file_uri }));
    assert_eq!(response["result"]["uri"], uri(&project.path("table.svg")), "{response}");
}

#[test]
fn an_untitled_buffer_can_be_rewritten_but_gets_no_files() {
    let mut client = Client::start(&[]);
    let argument = json!({ "uri": "untitled:Untitled-1" });
    client.open_uri("untitled:Untitled-1", "acts", MODEL);
    assert_eq!(
        client.execute("faultsmith.generateTests", &argument)["error"]["message"],
        "save this file first"
    );

    client.execute("faultsmith.rewrite", &json!({ "uri": argument["uri"], "to": "pin-dialect" }));
    let edit = &client.wait_for_params("workspace/applyEdit")["edit"]["documentChanges"][0];
    assert_eq!(edit["textDocument"]["uri"], argument["uri"]);
}

#[test]
fn the_uri_of_a_closed_file_is_escaped() {
    let project = Project::new(&[("a [1]|^.kiss2", "- a a 0\n")]);
    let mut client = Client::start(&[]);
    let response = client
        .execute("faultsmith.drawMachine", &json!({ "uri": uri(&project.path("a [1]|^.kiss2")) }));
    assert!(
        response["result"]["uri"].as_str().unwrap().ends_with("/a%20%5B1%5D%7C%5E.svg"),
        "{response}"
    );
}
