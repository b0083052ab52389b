use serde_json::{Value, json};

use crate::support::client::{Client, capabilities, range, uri};
use crate::support::project::Project;

const MODEL: &str = "[Parameter]\np (enum) : 😀, b\n[Constraint]\np = \"😀\" || q\n";

#[test]
fn columns_count_in_the_agreed_encoding() {
    let project = Project::new(&[("m.txt", MODEL)]);
    let path = project.path("m.txt");
    for (offered, agreed, column) in
        [(json!(["utf-16", "utf-8"]), "utf-8", 14), (Value::Null, "utf-16", 12)]
    {
        let mut offer = capabilities();
        offer["general"] = json!({ "positionEncodings": offered });
        let mut client = Client::start_with(&[], &offer);
        assert_eq!(client.capabilities["positionEncoding"], agreed);

        client.open(&path);
        let name = [3, column, 3, column + 1];
        assert_eq!(client.wait_for_current_diagnostics(&path)[0]["range"], range(name));
        let fix = client.find_action(&path, name, "Change to `p`");
        assert_eq!(fix["edit"]["documentChanges"][0]["edits"][0]["range"], range(name));
        client.edit(&path, name, "p = \"b\"");
        client.wait_for_codes(&path, &["redundant-constraint"]);
    }
}

#[test]
fn a_burst_of_edits_keeps_its_order() {
    let project = Project::new(&[]);
    let (mut client, path) = (Client::start(&[]), project.path("m.acts"));
    client.open_with_text(&path, "[Parameter]\n[Constraint]\nx");
    let digits: String = (0..300).map(|index| char::from(b'0' + (index % 10) as u8)).collect();
    for (index, digit) in digits.char_indices() {
        client.edit(&path, [2, index + 1, 2, index + 1], &digit.to_string());
    }
    assert_eq!(
        client.wait_for_current_diagnostics(&path)[0]["message"],
        format!("there is no parameter `x{digits}`")
    );
}

#[test]
fn a_uri_may_be_spelt_in_two_ways() {
    let project = Project::new(&[("m.txt", MODEL)]);
    let (mut client, path) = (Client::start(&[]), project.path("m.txt"));
    client.open(&path);
    let escaped = uri(&path).replace('[', "%5B").replace("m.txt", "%6D.txt");
    let params = json!({ "textDocument": { "uri": escaped, "version": 1 }, "contentChanges": [{ "text": "[Parameter]\np (int) : x" }] });
    client.notify("textDocument/didChange", &params);
    client.wait_for_codes(&path, &["type-mismatch"]);
}

#[test]
fn unrelated_files_get_nothing() {
    let files = [("a.c", "#ifdef F_1\n"), ("notes.txt", "[System]\nname=x\n"), ("m.acts", MODEL)];
    let project = Project::new(&files);
    let mut client = Client::start(&[project.root()]);
    files.iter().for_each(|(name, _)| client.open(&project.path(name)));
    client.wait_for_current_diagnostics(&project.path("m.acts"));

    assert!(!client.has_published(&project.path("notes.txt")));
    assert_eq!(client.wait_for_current_diagnostics(&project.path("a.c")), [Value::Null; 0]);
    for name in ["a.c", "notes.txt"] {
        assert_eq!(client.list_actions(&project.path(name), [0; 4]), [Value::Null; 0]);
    }
}

#[test]
fn slow_diagnostics_follow_the_quick_ones() {
    let project = Project::new(&[("m.kiss2", ".s 2\n0 a a 0\n")]);
    let (mut client, path) = (Client::start(&[]), project.path("m.kiss2"));
    client.open(&path);
    client.wait_for_codes(&path, &["header-mismatch", "incomplete-state"]);
    client.edit(&path, [1, 0, 1, 1], "-");
    client.wait_for_codes(&path, &["header-mismatch"]);
}

#[test]
fn the_editors_settings_apply_at_once() {
    let project = Project::new(&[("m.txt", MODEL)]);
    let (mut client, path) = (Client::start(&[]), project.path("m.txt"));
    client.open(&path);
    client.wait_for_codes(&path, &["undefined-parameter"]);
    let settings = json!({ "faultsmith": { "rules": { "undefined-parameter": "off" } } });
    client.notify("workspace/didChangeConfiguration", &json!({ "settings": settings }));
    client.wait_for_codes(&path, &[]);
}

#[test]
fn the_exit_status_says_whether_shutdown_came_first() {
    let mut client = Client::start(&[]);
    client.request("shutdown", &Value::Null);
    assert_eq!(client.exit(), Some(0));
    assert_eq!(Client::start(&[]).exit(), Some(1));
}

#[test]
fn a_message_that_cannot_be_decoded_does_not_end_the_server() {
    let project = Project::new(&[]);
    let (mut client, path) = (Client::start(&[]), project.path("m.acts"));
    client.send_bytes(b"{ not JSON");
    assert_eq!(
        client.wait_for_message(|message| message["error"].is_object())["error"]["code"],
        -32700
    );

    let document = json!({ "uri": uri(&path), "languageId": "", "version": 1, "text": "[Parameter]\np (int) : BYTE HALF" });
    let open = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } });
    let open = open.to_string().replace("HALF", r"\ud83d");
    let (before, after) = open.split_once("BYTE").unwrap();
    client.send_bytes(&[before.as_bytes(), b"\xe9", after.as_bytes()].concat());
    client.wait_for_codes(&path, &["type-mismatch"]);
}
