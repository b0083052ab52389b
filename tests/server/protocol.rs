//! The server keeps to the protocol's life cycle, and to what the editor has offered.

use serde_json::{Value, json};

use crate::support::client::{Client, uri};
use crate::support::project::Project;

const MODEL: &str = "[Parameter]\nOS (enum) : Linux, macOS\n[Constraint]\nOS = Linx\nOS = Linux\n";

fn opened(project: &Project, name: &str, capabilities: &Value) -> Client {
    let mut client = Client::start_with(&[project.root()], capabilities);
    client.open(&project.path(name));
    client.wait_for_current_diagnostics(&project.path(name));
    client
}

#[test]
fn hover_comes_in_a_form_that_the_editor_named() {
    let project = Project::new(&[("m.acts", MODEL)]);
    let hover = |formats: Value| {
        let capabilities = json!({ "textDocument": { "hover": { "contentFormat": formats } } });
        let mut client = opened(&project, "m.acts", &capabilities);
        client.request_at("textDocument/hover", &project.path("m.acts"), [4, 0], json!({}))
            ["contents"]
            .take()
    };
    let (rich, plain) = (hover(json!(["markdown"])), hover(json!(["plaintext"])));
    assert_eq!((&rich["kind"], &plain["kind"]), (&json!("markdown"), &json!("plaintext")));
    assert!(plain["value"].as_str().unwrap().starts_with("OS (enum)"), "{plain}");
    assert_eq!(hover(Value::Null), rich["value"]);
}

#[test]
fn an_editor_that_names_no_kinds_gets_only_the_first_ones() {
    const LAST_OF_THE_FIRST: u64 = 18;
    let project = Project::from_examples();
    let (name, path) = ("machines/door.dot", project.path("machines/door.dot"));
    let mut client = opened(&project, name, &json!({}));
    for method in ["textDocument/completion", "textDocument/documentSymbol", "workspace/symbol"] {
        let items = client.request_at(method, &path, [4, 12], json!({ "query": "" }));
        let kinds = items.as_array().unwrap().iter().map(|item| item["kind"].as_u64().unwrap());
        assert!(kinds.max().unwrap() <= LAST_OF_THE_FIRST, "{items}");
    }
}

#[test]
fn an_editor_without_action_literals_gets_each_fix_as_a_command() {
    let project = Project::new(&[("m.acts", MODEL)]);
    let mut client = opened(&project, "m.acts", &json!({ "workspace": { "applyEdit": true } }));
    let actions = client.list_actions(&project.path("m.acts"), [3, 6, 3, 6]);
    assert!(actions.iter().all(|action| action["command"].is_string()), "{actions:#?}");

    client.request("workspace/executeCommand", &actions[0]);
    let edit = client.wait_for_params("workspace/applyEdit")["edit"].take();
    assert_eq!(edit["changes"][uri(&project.path("m.acts"))][0]["newText"], "Linux");
}

#[test]
fn an_editor_that_offers_nothing_is_asked_nothing_but_to_show_a_result() {
    let project = Project::from_examples();
    let mut client = opened(&project, "faults/leap.c", &json!({}));
    let get_uri = |name| uri(&project.path(name));
    client.execute(
        "faultsmith.toggleFault",
        &json!({ "uri": get_uri("faults/leap.c"), "id": "F_AB_1" }),
    );
    client.execute("faultsmith.deriveTests", &json!({ "uri": get_uri("machines/door.dot") }));
    client.wait_for_params("window/showDocument");
    client.read_pending_messages();
    assert!(client.log.iter().all(|it| it["method"] == "window/showMessage"), "{:?}", client.log);
    let is_plain = |found: &Value| found["tags"].is_null() && found["relatedInformation"].is_null();
    assert!(client.list_published_diagnostics().all(|(_, found)| is_plain(found)));
}

#[test]
fn each_wrong_request_gets_its_own_error() {
    let mut client = Client::start(&[]);
    client.send_bytes(b"[]");
    assert_eq!(
        client.wait_for_message(|message| message["error"].is_object())["error"]["code"],
        -32600
    );
    let again = json!({ "processId": null, "rootUri": null, "capabilities": {} });
    for (method, params, code) in [
        ("initialize", again, json!(-32600)),
        ("$/unknown", Value::Null, json!(-32601)),
        ("textDocument/hover", json!({}), json!(-32602)),
        ("shutdown", Value::Null, Value::Null),
        ("workspace/symbol", json!({ "query": "" }), json!(-32600)),
    ] {
        let id = client.send_request(method, &params);
        assert_eq!(client.wait_for_response(id)["error"]["code"], code, "{method}");
    }
}
